"""Packs quads. Apart from the renderers, only this module knows the order of a quad's bytes.

A quad's position and rotation change on most frames, and the rest, its body, seldom does. So sprites, texts and shapes
keep their bodies packed, and drawing is little more than joining bytes.
"""

from __future__ import annotations

from collections.abc import Iterable
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from engine.frame.color import RGBA
from engine.frame.display_list import QUAD, SMOOTH, SOLID
from engine.frame.resources import Region

QUAD_SIZE = QUAD.itemsize

_BODY = Struct("<4f4H4B2HI")
pack_position = Struct("<3f").pack  # x, y, rotation
pack_quad = Struct(f"3f{_BODY.size}s").pack  # x, y, rotation, body. Native floats pack faster

LocalBox = tuple[float, float, float, float]  # x, y, width and height about an item's position
Piece = tuple[LocalBox, Region | None]  # None for plain colour
QuadRun = list[bytes]  # an empty string and then bodies, so that `pack_position(…).join(run)` is whole quads

_NO_REGION = (0, 0, 0, 1, 1)
_BOX_WORD, _ROTATION_WORD, _COLOR_WORD = (QUAD.fields[name][1] // 4 for name in ("left", "rotation", "color"))  # type: ignore[index]

# The last byte of every float32 within ±2²³, which is a little short of MAX_COORDINATE.
_SMALL_EXPONENTS = bytes(byte for byte in range(256) if byte & 0x7F < 0x4B)


def pack_body(box: LocalBox, region: Region | None, color: RGBA, flags: int, look: int) -> bytes:
    """All of a quad but its position and rotation."""
    texture, x, y, width, height = region or _NO_REGION
    return _BODY.pack(*box, x, y, width, height, *color, texture, flags if region else flags | SOLID, look)


def pack_run(pieces: Iterable[Piece], color: RGBA, look: int, flags: int = SMOOTH) -> QuadRun:
    """The bodies of one drawn item."""
    run = [b""]
    for box, region in pieces:
        run.append(pack_body(box, region, color, flags, look))
        look = 0
    return run


def pack_placeholder(box: LocalBox, color: RGBA, blend: int, look: int) -> bytes:
    """A quad that is not drawn, and gives a mesh or a tile layer its row among the drawn items."""
    return pack_quad(0, 0, 0, pack_body(box, None, color, blend, look))


def positions_in_range(quads: bytes) -> bool:
    """A quick test of many quads. If it fails, a position or rotation may be NaN or huge."""
    return not (quads[3::QUAD_SIZE] + quads[7::QUAD_SIZE] + quads[11::QUAD_SIZE]).translate(None, _SMALL_EXPONENTS)


class QuadArray:
    """Copies of one body, each with its own position, rotation, scale and colour. It rewrites only what has changed."""

    def __init__(self) -> None:
        self._words = np.zeros((0, QUAD_SIZE // 4), np.uint32)
        self._body = b""
        self._written: dict[str, bytes] = {}

    def pack(
        self,
        body: bytes,
        positions: NDArray[np.float32],
        rotations: NDArray[np.float32],
        scales: NDArray[np.float32],
        colors: NDArray[np.uint8],
    ) -> NDArray[np.uint32]:
        """A row for each quad, valid until the next call. The arrays must be contiguous."""
        if body != self._body or len(positions) != len(self._words):
            self._body = body
            self._written = {}
            self._words = np.frombuffer(bytearray(pack_quad(0, 0, 0, body) * len(positions)), np.uint32)
            self._words = self._words.reshape(-1, QUAD_SIZE // 4)
        words = self._words
        words.view(np.uint64)[:, 0] = positions.view(np.uint64)[:, 0]
        if self._changed("rotations", rotations):
            words[:, _ROTATION_WORD] = rotations.view(np.uint32)
        if self._changed("colors", colors):
            words[:, _COLOR_WORD] = colors.view(np.uint32)[:, 0]
        if self._changed("scales", scales):
            boxes = words.view(np.float32)[:, _BOX_WORD : _BOX_WORD + 4]
            np.multiply(np.frombuffer(body, np.float32, 4)[:, None], scales, out=boxes.T, order="C")
        return words

    def _changed(self, name: str, values: NDArray[np.generic]) -> bool:
        """Comparing a column is far cheaper than spreading it over the quads."""
        before = self._written.get(name)
        self._written[name] = values.tobytes()
        return before != self._written[name]
