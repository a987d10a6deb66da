"""A short checksum of what the game asked to draw in each frame.

Version 1 covers, for each sprite, text and shape in order: its tag (name or text, and size), its position to a
quarter of a point, its rotation to a quarter of a degree and its colour; then the frame's notes (transforms, clips,
tile maps and controls). It covers nothing of glyphs, textures or how quads are laid out.
"""

from __future__ import annotations

from zlib import crc32

import numpy as np

from engine.graphics.display_list import QUAD, DisplayList
from engine.graphics.quads import QUAD_SIZE, ROUNDING, STEPS

VERSION = 1
BATCH_BYTES = 1024 * 1024  # of quads waiting for their checksums; a larger batch gains no more

_WEIGHTS = np.array([[0x9E3779B1], [0x85EBCA6B], [0xC2B2AE35]], np.uint32)  # of x, y and rotation
_TAG_WEIGHT = np.uint32(0x27D4EB2F)
_STEPS, _ROUNDING = np.float32(STEPS), np.float32(ROUNDING)


class Checksums:
    """Works on many frames at once, since numpy's cost for a call outweighs a frame's work."""

    def __init__(self) -> None:
        self._done = ""
        # Copying into one buffer costs less than keeping each frame's own, which makes the allocator find fresh pages.
        self._buffer = np.empty(BATCH_BYTES, np.uint8).data
        self._filled = 0
        self._latest: bytes | bytearray | None = None
        # For each run of identical frames:
        self._ends: list[int] = []  # in quads
        self._notes: list[bytes | bytearray] = []
        self._repeats: list[int] = []

    def add(self, frame: DisplayList) -> None:
        data = frame.data
        if data == self._latest and frame.notes == self._notes[-1]:
            self._repeats[-1] += 1
            return
        if self._filled + len(data) > len(self._buffer):
            self._done = self.take()
        start, self._latest = self._filled, data
        end = self._filled = start + len(data)
        if end <= len(self._buffer):  # a frame too large for it is alone, and is read where it lies
            self._buffer[start:end] = data
        self._ends.append(end // QUAD_SIZE)
        self._notes.append(frame.notes)
        self._repeats.append(1)

    def take(self) -> str:
        """Four hex digits for each frame added since they were last taken."""
        digits, self._done = self._done, ""
        if self._latest is None:
            return digits
        quads = np.frombuffer(self._latest if len(self._ends) == 1 else self._buffer[: self._filled], QUAD)
        tags = quads["tag"].astype(np.uint32)
        mixed, ends = _words(quads, tags), self._ends
        if np.count_nonzero(tags) < len(tags):
            tagged = (tags != 0).nonzero()[0]
            mixed, ends = mixed.take(tagged), tagged.searchsorted(ends).tolist()
        words = mixed.data
        for start, end, notes, count in zip([0, *ends], ends, self._notes, self._repeats, strict=False):
            digits += f"{crc32(notes, crc32(words[start:end])) & 0xFFFF:04x}" * count
        self._filled, self._latest, self._ends, self._notes, self._repeats = 0, None, [], [], []
        return digits


def _words(quads: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """32 bits for each quad. One begins with its x, y and rotation."""
    places = quads.view("<f4").reshape(-1, QUAD_SIZE // 4).T[:3].copy()
    places *= _STEPS
    places += _ROUNDING
    steps = np.floor(places, out=places).astype(np.int32).view(np.uint32)
    steps *= _WEIGHTS
    words = tags * _TAG_WEIGHT
    for part in (quads["color"].view("<u4")[:, 0], steps[0], steps[1], steps[2]):
        words += part
    return words.astype("<u4", copy=False)
