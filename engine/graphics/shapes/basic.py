"""Rectangles, circles and lines as quads: solid ones, and smooth corners from the glyph atlas."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from engine.assets.images.image import Pixels
from engine.frame.checks import in_range, require_finite
from engine.frame.color import RGBA
from engine.frame.looks import Look
from engine.frame.quads import LocalBox, Piece, QuadRun, pack_run
from engine.frame.resources import ResourceTable
from engine.graphics.painter import Painter

MAX_CORNER = 510  # pixels; a larger one is stretched

Shape = tuple[LocalBox, tuple[float, ...], list[Piece]]  # the box and details of its look, and its quads
_NOTHING: Shape = (0, 0, 0, 0), (), []


def pack_shape(painter: Painter, name: str, color: RGBA, sizes: tuple[Any, ...]) -> QuadRun:
    """The quads of a "rect", "circle" or "line" at the origin."""
    build, size_names = _BUILDERS[name]
    if not in_range(*sizes):
        require_finite(f"a {name}", **dict(zip(size_names, sizes, strict=False)))
    lengths = tuple(map(float, sizes))
    box, details, pieces = build(painter.resources, painter.scale * painter.detail, *lengths)
    return pack_run(pieces, color, painter.looks.index(Look("shape", name, box, details, (name, *lengths))))


def _rect(resources: ResourceTable, scale: float, width: float, height: float, radius: float, outline: float) -> Shape:
    """A rectangle at the origin. An outline lies inside it."""
    if width <= 0 or height <= 0:
        return _NOTHING
    if 2 * outline >= min(width, height):
        outline = 0
    radius = min(radius, width / 2, height / 2)
    details = max(radius, 0) / min(width, height), outline / min(width, height)
    radius = math.floor(radius * scale) / scale
    inset = max(radius, outline)
    band = min(radius, outline)
    boxes: list[LocalBox]
    if outline:
        boxes = [(radius, y, width - 2 * radius, band) for y in (0, height - band)]
        boxes += [(0, y, width, outline - radius) for y in (radius, height - outline)]  # where it is the thicker
        boxes += [(x, inset, outline, height - 2 * inset) for x in (0, width - outline)]
    else:
        boxes = [(0, radius, width, height - 2 * radius)]
        boxes += [(radius, y, width - 2 * radius, radius) for y in (0, height - radius)]
    pieces: list[Piece] = [(box, None) for box in boxes if box[2] > 0 and box[3] > 0]
    if radius > 0:
        pieces += _corners(resources, scale, radius, outline, (radius, width - radius), (radius, height - radius))
    return (0, 0, width, height), details, pieces


def _circle(resources: ResourceTable, scale: float, radius: float, outline: float) -> Shape:
    if radius <= 0:
        return _NOTHING
    details = (outline / radius if outline < radius else 0,)
    return (
        (-radius, -radius, 2 * radius, 2 * radius),
        details,
        _corners(resources, scale, radius, outline, (0, 0), (0, 0)),
    )


def _line(resources: ResourceTable, scale: float, length: float, width: float, axis_aligned: bool) -> Shape:
    """A line from the origin to the right. One that runs along the pixels needs no smoothing."""
    if length <= 0 or width <= 0:
        return _NOTHING
    box = (0, -width / 2, length, width)
    pixels = _quarters(width * scale)
    if axis_aligned or pixels > MAX_CORNER:
        return box, (), [(box, None)]
    rows = math.ceil(pixels) + 2
    region = resources.place(("line", pixels), 1, rows, partial(_paint_line, pixels, rows))
    return box, (), [((0, -rows / scale / 2, length, rows / scale), region)]


_BUILDERS: dict[str, tuple[Callable[..., Shape], tuple[str, ...]]] = {
    "rect": (_rect, ("width", "height", "radius", "outline")),
    "circle": (_circle, ("radius", "outline")),
    "line": (_line, ("length", "width")),
}


def _corners(
    resources: ResourceTable,
    scale: float,
    radius: float,
    outline: float,
    xs: tuple[float, float],
    ys: tuple[float, float],
) -> list[Piece]:
    """One quarter of a disc or ring, mirrored outwards from four centres."""
    scale = min(scale, MAX_CORNER / radius)
    outer = _quarters(radius * scale)
    inner = max(0.0, outer - _quarters(outline * scale)) if outline else 0.0
    side = math.ceil(outer) + 1
    region = resources.place(("corner", outer, inner), side, side, partial(_paint_corner, outer, inner, side))
    reach = side / scale
    return [
        ((x, y, reach * across, reach * down), region)
        for x, across in zip(xs, (-1, 1), strict=True)
        for y, down in zip(ys, (-1, 1), strict=True)
    ]


def _quarters(pixels: float) -> float:
    return max(round(pixels * 4), 1) / 4


def _paint_corner(outer: float, inner: float, side: int) -> Pixels:
    squares = (np.arange(side) + 0.5) ** 2
    distance = np.sqrt(squares + squares[:, None])
    coverage = np.clip(outer - distance + 0.5, 0, 1)
    if inner:
        coverage -= np.clip(inner - distance + 0.5, 0, 1)
    return (coverage * 255 + 0.5).astype(np.uint8)


def _paint_line(width: float, rows: int) -> Pixels:
    distance = np.abs(np.arange(rows) + 0.5 - rows / 2)
    return (np.clip(width / 2 - distance + 0.5, 0, min(width, 1)) * 255 + 0.5).astype(np.uint8)[:, None]
