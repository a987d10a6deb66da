"""A short checksum of what the game asked to draw in each frame.

Version 1 covers, for each sprite, text and shape in order: its tag (name or text, and size), its position to a
quarter of a point, its rotation to a quarter of a degree and its colour; then the frame's notes (transforms, clips,
tile maps and controls). It covers nothing of glyphs, textures or how quads are laid out.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import numpy as np

from engine.graphics.display_list import QUAD, DisplayList
from engine.graphics.quads import ROUNDING, STEPS

VERSION = 1

_WEIGHTS = {"x": 0x9E3779B1, "y": 0x85EBCA6B, "rotation": 0xC2B2AE35, "tag": 0x27D4EB2F}


def checksums(frames: Sequence[DisplayList]) -> list[int]:
    """16 bits for each frame. Many are done at once, since numpy's cost for a call outweighs a frame's work."""
    distinct: list[DisplayList] = []
    indices = []
    for frame in frames:
        if not distinct or frame.data != distinct[-1].data or frame.notes != distinct[-1].notes:
            distinct.append(frame)
        indices.append(len(distinct) - 1)

    quads = np.frombuffer(b"".join([frame.data for frame in distinct]), QUAD)
    tags = quads["tag"].astype(np.uint32)
    mixed = quads["color"].view("<u4")[:, 0] + tags * np.uint32(_WEIGHTS["tag"])
    for name in ("x", "y", "rotation"):
        steps = np.floor(quads[name] * np.float32(STEPS) + np.float32(ROUNDING)).astype(np.int32)
        mixed += steps.view(np.uint32) * np.uint32(_WEIGHTS[name])
    tagged = np.flatnonzero(tags != 0)
    words = mixed[tagged].astype("<u4", copy=False).data
    ends = np.searchsorted(tagged, np.cumsum([len(frame.data) // QUAD.itemsize for frame in distinct])).tolist()
    sums = [
        zlib.crc32(frame.notes, zlib.crc32(words[start:end])) & 0xFFFF
        for frame, start, end in zip(distinct, [0, *ends], ends, strict=False)
    ]
    return [sums[index] for index in indices]
