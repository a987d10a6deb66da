"""Packs quads. Outside this package and the renderers, nothing knows the order of a quad's bytes.

A quad's position and rotation change on most frames, and the rest, its body, seldom does. So sprites, texts and shapes
keep their bodies packed, and drawing is little more than joining bytes.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.frame.color import RGBA
from engine.frame.looks import LocalBox
from engine.frame.passes import QUAD, SOLID
from engine.frame.resources import NO_REGION, Region

QUAD_SIZE = QUAD.itemsize

_BODY = Struct("<4f4H4B2HI")
_POINT = Struct("<2f")  # with which a quad begins
pack_position = Struct("<3f").pack  # x, y, rotation
pack_quad = Struct(f"3f{_BODY.size}s").pack  # x, y, rotation, body. Native floats pack faster

QuadRun = list[bytes]  # an empty string and then bodies, so that `pack_position(…).join(run)` is whole quads

_OFFSETS = {name: field[1] for name, field in (QUAD.fields or {}).items()}
_BOX_WORD = _OFFSETS["left"] // 4
_ROTATION_WORD = _OFFSETS["rotation"] // 4
_COLOR_WORD = _OFFSETS["color"] // 4
_COLOR_IN_BODY = _OFFSETS["color"] - _OFFSETS["left"]
_AFTER_COLOR = _COLOR_IN_BODY + 4
_COLOR_BYTES = slice(_OFFSETS["color"], _OFFSETS["color"] + 4)
_BODY_PARTS = Struct("<16x8s4x4sI")
pack_before_color = Struct("<4f8s").pack  # a body's box, and its packed source
pack_color = Struct("4B").pack
pack_after_color = Struct("<4sI").pack  # its packed texture and flags, and its look
_HALF = np.array(0.5, np.float32)

# The last byte of every float32 within ±2²³, which is a little short of MAX_COORDINATE.
_SMALL_EXPONENTS = bytes(byte for byte in range(256) if byte & 0x7F < 0x4B)


def pack_body(box: LocalBox, region: Region | None, color: RGBA, flags: int, look: int) -> bytes:
    """All of a quad but its position and rotation."""
    texture, x, y, width, height = region or NO_REGION
    left, top, across, down = box
    red, green, blue, alpha = color
    if region is None:
        flags |= SOLID
    return _BODY.pack(left, top, across, down, x, y, width, height, red, green, blue, alpha, texture, flags, look)


def recolored(body: bytes, color: RGBA) -> bytes:
    """The same body in another colour."""
    return body[:_COLOR_IN_BODY] + pack_color(*color) + body[_AFTER_COLOR:]


def split_at_color(body: bytes) -> tuple[bytes, bytes]:
    """What a packed colour joins into a body."""
    return body[:_COLOR_IN_BODY], body[_AFTER_COLOR:]


def unpack_body(body: bytes) -> tuple[bytes, bytes, int]:
    """Its packed source, its packed texture and flags, and the index of its look."""
    return _BODY_PARTS.unpack(body)


def pack_particles(
    body: bytes,
    positions: NDArray[np.float32],
    rotations: NDArray[np.float32],
    scales: NDArray[np.float32],
    colors: NDArray[np.float32],
) -> memoryview:
    """Copies of a body whose every value is new in each frame. `positions` is 2 × count, and `colors` 4 × count."""
    template, box = _template_of(body)
    quads = template.repeat(len(scales), axis=0)
    # With a row for each field, numpy's inner loops run over the particles.
    floats = quads.view(np.float32).T
    floats[0] = positions[0]
    floats[1] = positions[1]
    floats[_ROTATION_WORD] = rotations
    np.multiply(box, scales, out=floats[_BOX_WORD : _BOX_WORD + 4], order="C")
    np.add(colors, _HALF, out=quads.T[_COLOR_BYTES], casting="unsafe", order="C")
    return quads.data


@lru_cache(maxsize=64)
def _template_of(body: bytes) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """The quad of this body at the origin, as one row of bytes, and its box as a column."""
    return np.frombuffer(pack_quad(0, 0, 0, body), np.uint8)[None], np.frombuffer(body, np.float32, 4)[:, None]


def quads_at(quads: bytes | bytearray, point: tuple[float, float], start: int, stop: int) -> list[int]:
    """The indices, from `start` up to `stop`, of the quads whose position is `point`."""
    position = _POINT.pack(*point)
    end = stop * QUAD_SIZE
    found = []
    at = quads.find(position, start * QUAD_SIZE, end)
    while at >= 0:
        if at % QUAD_SIZE == 0:
            found.append(at // QUAD_SIZE)
        at = quads.find(position, (at // QUAD_SIZE + 1) * QUAD_SIZE, end)
    return found


def positions_of(quads: NDArray[np.void]) -> NDArray[np.float32]:
    """Count × 2: a view of their x and y."""
    return quads.view(np.float32).reshape(-1, QUAD_SIZE // 4)[:, :2]


def positions_in_range(quads: bytes) -> bool:
    """A quick test of many quads. If it fails, a position or rotation may be NaN or huge."""
    return not (quads[3::QUAD_SIZE] + quads[7::QUAD_SIZE] + quads[11::QUAD_SIZE]).translate(None, _SMALL_EXPONENTS)


def pack_tiles(
    templates: bytes,
    indices: NDArray[np.integer],
    columns: NDArray[Any],
    rows: NDArray[Any],
    cell: Sequence[float],
    overlap: bool,
) -> NDArray[np.void]:
    """Copies of the quads in `templates`: that of `indices[i]` is moved by (`columns[i]`, `rows[i]`) × `cell`.

    If they do not `overlap`, they are put in the order that takes the fewest draw calls.
    """
    quads = np.frombuffer(templates, np.uint8).reshape(-1, QUAD_SIZE).take(indices, axis=0).view(QUAD)[:, 0]
    placed = (quads["x"] != 0) | (quads["y"] != 0) | (quads["rotation"] != 0)
    if placed.any():  # such a tile keeps its box about its own position
        quads["x"] += columns * float(cell[0]) * placed
        quads["y"] += rows * float(cell[1]) * placed
        columns = columns * ~placed
        rows = rows * ~placed
    _move(quads["left"], quads["width"], columns, cell[0])
    _move(quads["top"], quads["height"], rows, cell[1])
    textures = quads["texture"]
    if overlap or (textures == textures[:1]).all():
        return quads
    return quads[np.argsort(textures, kind="stable")]


def _move(starts: NDArray[np.float32], lengths: NDArray[np.float32], cells: NDArray[Any], side: float) -> None:
    """Move tiles to their cells along one axis. Neighbours round their shared edge alike, so no seam opens."""
    offsets = cells * float(side)
    to_edge = np.abs(starts + lengths - side) <= 1e-5 * side
    ends = np.where(to_edge, (cells + 1) * float(side), offsets + starts + lengths).astype(np.float32)
    starts[:] = offsets + starts
    lengths[:] = ends - starts


def box_factors(scales: NDArray[np.float32]) -> NDArray[np.float32]:
    """What multiplies boxes that are held as 4 × count, given one scale for each, or one for each axis."""
    return scales if scales.ndim == 1 else np.tile(scales.T, (2, 1))


class QuadArray:
    """Copies of some bodies, each with its own position, rotation, scale and colour. It rewrites only what changed."""

    def __init__(self) -> None:
        self._words = np.zeros((0, QUAD_SIZE // 4), np.uint32)
        self._body = b""
        self._boxes = np.zeros((4, 1), np.float32)  # before scaling: of all the quads, or of each
        self._written: dict[str, bytes] = {}

    def pack(
        self,
        body: bytes,
        positions: NDArray[np.float32],
        rotations: NDArray[np.float32],
        scales: NDArray[np.float32],
        colors: NDArray[np.uint8],
        choices: NDArray[np.int32] | None = None,
    ) -> NDArray[np.uint32]:
        """A row for each quad, valid until the next call. The arrays must be contiguous.

        With `choices`, `body` is several joined, and each quad takes the one with its index.
        """
        is_stale = body != self._body or len(positions) != len(self._words)
        if is_stale or (choices is not None and choices.tobytes() != self._written["choices"]):
            choices = np.zeros(len(positions), np.int32) if choices is None else choices
            bodies = np.frombuffer(body, np.uint32).reshape(-1, _BODY.size // 4)
            self._body = body
            self._written = {"choices": choices.tobytes()}
            self._words = np.empty((len(positions), QUAD_SIZE // 4), np.uint32)
            self._words[:, _BOX_WORD:] = bodies if len(bodies) == 1 else bodies.take(choices, axis=0, mode="clip")
            boxes = bodies[:, :4].view(np.float32).T
            self._boxes = boxes if len(bodies) == 1 else boxes.take(choices, axis=1, mode="clip")
        words = self._words
        words.view(np.uint64)[:, 0] = positions.view(np.uint64)[:, 0]
        if self._changed("rotations", rotations):
            words[:, _ROTATION_WORD] = rotations.view(np.uint32)
        if self._changed("colors", colors):
            words[:, _COLOR_WORD] = colors.view(np.uint32)[:, 0]
        if self._changed("scales", scales):
            boxes = words.view(np.float32)[:, _BOX_WORD : _BOX_WORD + 4]
            np.multiply(self._boxes, box_factors(scales), out=boxes.T, order="C")
        return words

    def _changed(self, name: str, values: NDArray[np.generic]) -> bool:
        """Comparing a column is far cheaper than spreading it over the quads."""
        before = self._written.get(name)
        self._written[name] = values.tobytes()
        return before != self._written[name]
