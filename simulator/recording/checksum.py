"""A short checksum of what the game asked to draw in each frame.

Version 1 covers, for each sprite, text and shape in order: its tag (name or text, and size), its position to a
quarter of a point, its rotation to a quarter of a degree and its colour; then the frame's notes (transforms, clips,
tile maps and controls). It covers nothing of glyphs, textures or how quads are laid out.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from zlib import crc32

import numpy as np

from engine.graphics.display_list import QUAD, DisplayList
from engine.graphics.quads import QUAD_SIZE, ROUNDING, STEPS

VERSION = 1

_WEIGHTS = np.array([[0x9E3779B1], [0x85EBCA6B], [0xC2B2AE35]], np.uint32)  # of x, y and rotation
_TAG_WEIGHT = np.uint32(0x27D4EB2F)
_STEPS, _ROUNDING = np.float32(STEPS), np.float32(ROUNDING)


def checksums(frames: Sequence[DisplayList]) -> str:
    """Four hex digits for each frame. Many are done at once, since numpy's cost for a call outweighs a frame's work."""
    datas: list[bytes | bytearray] = []
    notes: list[bytes | bytearray] = []
    repeats: list[int] = []
    data = note = None
    for frame in frames:
        if frame.data == data and frame.notes == note:
            repeats[-1] += 1
        else:
            data, note = frame.data, frame.notes
            datas.append(data)
            notes.append(note)
            repeats.append(1)

    quads = np.frombuffer(b"".join(datas), QUAD)
    tagged = (quads["tag"] != 0).nonzero()[0]
    words = _words(quads if len(tagged) == len(quads) else quads.take(tagged)).data
    ends = tagged.searchsorted([size // QUAD_SIZE for size in accumulate(map(len, datas))]).tolist()
    return "".join(
        [
            f"{crc32(note, crc32(words[start:end])) & 0xFFFF:04x}" * count
            for start, end, note, count in zip([0, *ends], ends, notes, repeats, strict=False)
        ]
    )


def look_alike(one: DisplayList, other: DisplayList) -> bool:
    """Whether two frames are certain to give the same pixels, which equal checksums do not promise."""
    return (
        one.data == other.data
        and one.textures is other.textures
        and one.states == other.states
        and one.size == other.size
    )


def _words(quads: np.ndarray) -> np.ndarray:
    """32 bits for each thing drawn."""
    places = np.array((quads["x"], quads["y"], quads["rotation"]))
    places *= _STEPS
    places += _ROUNDING
    steps = np.floor(places, out=places).astype(np.int32).view(np.uint32)
    steps *= _WEIGHTS
    words = quads["tag"].astype(np.uint32) * _TAG_WEIGHT
    for part in (quads["color"].view("<u4")[:, 0], *steps):
        words += part
    return words.astype("<u4", copy=False)
