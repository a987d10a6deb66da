"""Version 1 of the checksum, kept so that old recordings verify by the rules that they were made with.

It covers, for each sprite, text and shape in order: its name or text and its size, its position before any transform to
a quarter of a point, its rotation to a quarter of a degree and its colour; then the frame's calls for transforms,
clips, tile maps and controls. Nothing here may ever change.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any
from zlib import crc32

import numpy as np

from engine.frame.display_list import DisplayList
from engine.frame.items import ItemTable
from engine.frame_cache import FrameCache

STEPS = 4  # to a point or a degree
ROUNDING = 0.5137  # not a half, so that no round number sits on a boundary between two steps

_WEIGHTS = np.array([[0x9E3779B1], [0x85EBCA6B], [0xC2B2AE35]], np.uint32)  # of x, y and rotation
_TAG_WEIGHT = np.uint32(0x27D4EB2F)
_tags = FrameCache(4096)


def checksums(pictures: Sequence[DisplayList | None]) -> list[str]:
    """Four hex digits for each picture; empty where there is none."""
    frames = [picture for picture in pictures if picture]
    if not frames:
        return [""] * len(pictures)
    table = ItemTable(frames)
    tags = np.zeros(len(table), np.uint32)
    spans = zip(frames, [0, *table.ends], table.ends, strict=False)
    for looks, group in groupby(spans, lambda span: span[0].looks):
        (_, start, stop), *rest = group
        rows = slice(start, rest[-1][2] if rest else stop)
        used, which = np.unique(table.look[rows], return_inverse=True)
        requests = [looks[index].request for index in used.tolist()]
        tags[rows] = np.array([_tag(*request) if request else 0 for request in requests], np.uint32)[which]
    steps = np.floor(np.array(table.local) * np.float32(STEPS) + np.float32(ROUNDING)).astype(np.int32)
    mixed = (steps.view(np.uint32) * _WEIGHTS).sum(axis=0, dtype=np.uint32)
    mixed += tags * _TAG_WEIGHT + table.color.view("<u4")[:, 0]
    tagged = np.flatnonzero((tags != 0) & ~table.builtin)
    words = mixed.take(tagged).data
    ends = tagged.searchsorted(table.ends).tolist()
    digits = (
        f"{crc32(_calls_bytes(frame), crc32(words[start:end])) & 0xFFFF:04x}"
        for frame, start, end in zip(frames, [0, *ends], ends, strict=False)
    )
    return [next(digits) if picture else "" for picture in pictures]


def _calls_bytes(frame: DisplayList) -> bytes:
    return b"".join([_tag(call[0], *map(float, call[1:])).to_bytes(2, "little") for call in frame.calls])


def _tag(text: str, *numbers: Any) -> int:
    """16 bits, never 0, that ignore the last digits of `numbers`."""
    tag: int | None = _tags[text, numbers]
    if tag is None:
        steps = ",".join([str(math.floor(number * STEPS + ROUNDING)) for number in numbers])
        tag = crc32(f"{text}|{steps}".encode(errors="replace")) % 0xFFFF + 1
        _tags.keep((text, numbers), tag, weight=1 + len(text) // 256)
    return tag
