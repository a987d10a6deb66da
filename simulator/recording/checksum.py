"""A short checksum of what the game asked to draw in each frame.

Version 1 covers, for each sprite, text and shape in order: its tag (name or text, and size), its position to a
quarter of a point, its rotation to a quarter of a degree and its colour; then the frame's notes (transforms, clips,
tile maps and controls). It covers nothing of glyphs, textures or how quads are laid out.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np

from engine.graphics.display_list import DisplayList
from engine.graphics.items import ItemTable

VERSION = 1
BATCH_BYTES = 1024 * 1024  # of frames waiting for their checksums; a larger batch gains no more
STEPS = 4  # to a point or a degree
ROUNDING = 0.5137  # not a half, so that no round number sits on a boundary between two steps

_WEIGHTS = np.array([[0x9E3779B1], [0x85EBCA6B], [0xC2B2AE35]], np.uint32)  # of x, y and rotation
_TAG_WEIGHT = np.uint32(0x27D4EB2F)


class Checksums:
    """Works on many frames at once, since numpy's cost for a call outweighs a frame's work."""

    def __init__(self) -> None:
        self._done = ""
        self._frames: list[DisplayList] = []
        self._bytes = 0

    def add(self, frame: DisplayList) -> None:
        self._frames.append(frame)
        self._bytes += len(frame.data)
        if self._bytes > BATCH_BYTES:
            self._done = self.take()

    def take(self) -> str:
        """Four hex digits for each frame added since they were last taken."""
        digits, frames = self._done, self._frames
        self._done, self._frames, self._bytes = "", [], 0
        if not frames:
            return digits
        table = ItemTable(frames)
        tags = np.zeros(len(table), np.uint32)
        for frame, start, end in zip(frames, [0, *table.ends], table.ends, strict=False):
            used, which = np.unique(table.look[start:end], return_inverse=True)
            requests = [frame.looks[index].request for index in used.tolist()]
            tags[start:end] = np.array([_tag(*request) if request else 0 for request in requests], np.uint32)[which]
        steps = np.floor(np.array(table.local) * np.float32(STEPS) + np.float32(ROUNDING)).astype(np.int32)
        mixed = (steps.view(np.uint32) * _WEIGHTS).sum(axis=0, dtype=np.uint32)
        mixed += tags * _TAG_WEIGHT + table.color.view("<u4")[:, 0]
        tagged = np.flatnonzero((tags != 0) & ~table.builtin)
        words, ends = mixed.take(tagged).data, tagged.searchsorted(table.ends).tolist()
        for frame, start, end in zip(frames, [0, *ends], ends, strict=False):
            notes = b"".join(_tag(call[0], *map(float, call[1:])).to_bytes(2, "little") for call in frame.calls)
            digits += f"{crc32(notes, crc32(words[start:end])) & 0xFFFF:04x}"
        return digits


@lru_cache(maxsize=4096)
def _tag(text: str, *numbers: Any) -> int:
    """16 bits, never 0, that ignore the last digits of `numbers`."""
    steps = ",".join([str(math.floor(number * STEPS + ROUNDING)) for number in numbers])
    return crc32(f"{text}|{steps}".encode(errors="replace")) % 0xFFFF + 1
