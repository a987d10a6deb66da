"""Rectangles, circles and lines as quads: solid ones, and smooth corners from the catalog's sheet."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from engine.assets.image import Pixels
from engine.graphics.catalog import Catalog, Place
from engine.graphics.color import RGBA
from engine.graphics.display_list import FIRST, SMOOTH, SOLID
from engine.graphics.quads import TAIL, Stamp

MAX_CORNER = 510  # pixels; a larger one is stretched

Piece = tuple[tuple[float, float, float, float], Place | None]  # a box, and its picture or None for plain colour


def stamp(pieces: list[Piece], color: RGBA, tag: int, label: int = 0) -> Stamp:
    result = [b""]
    for box, place in pieces:
        texture, *source = place or (0, 0, 0, 1, 1)
        is_first = len(result) == 1
        flags = (SMOOTH if place else SOLID) | FIRST * is_first
        result.append(TAIL.pack(*box, *source, *color, texture, flags, label, tag * is_first))
    return result


def rect(catalog: Catalog, scale: float, width: float, height: float, radius: float, outline: float) -> list[Piece]:
    """A rectangle at the origin. An outline lies inside it."""
    if width <= 0 or height <= 0:
        return []
    if 2 * outline >= min(width, height):
        outline = 0
    radius = math.floor(min(radius, width / 2, height / 2) * scale) / scale
    inset, band = max(radius, outline), min(radius, outline)
    boxes: list[tuple[float, float, float, float]]
    if outline:
        boxes = [(radius, y, width - 2 * radius, band) for y in (0, height - band)]
        boxes += [(0, y, width, outline - radius) for y in (radius, height - outline)]  # where it is the thicker
        boxes += [(x, inset, outline, height - 2 * inset) for x in (0, width - outline)]
    else:
        boxes = [(0, radius, width, height - 2 * radius)]
        boxes += [(radius, y, width - 2 * radius, radius) for y in (0, height - radius)]
    pieces: list[Piece] = [(box, None) for box in boxes if box[2] > 0 and box[3] > 0]
    if radius > 0:
        pieces += _corners(catalog, scale, radius, outline, (radius, width - radius), (radius, height - radius))
    return pieces


def circle(catalog: Catalog, scale: float, radius: float, outline: float) -> list[Piece]:
    return _corners(catalog, scale, radius, outline, (0, 0), (0, 0)) if radius > 0 else []


def line(catalog: Catalog, scale: float, length: float, width: float, upright: bool) -> list[Piece]:
    """A line from the origin to the right. One that runs along the pixels needs no smoothing."""
    if length <= 0 or width <= 0:
        return []
    pixels = _quarters(width * scale)
    if upright or pixels > MAX_CORNER:
        return [((0, -width / 2, length, width), None)]
    rows = math.ceil(pixels) + 2
    place = catalog.place(("line", pixels), 1, rows, partial(_paint_line, pixels, rows))
    return [((0, -rows / scale / 2, length, rows / scale), place)]


def _corners(
    catalog: Catalog, scale: float, radius: float, outline: float, xs: tuple[float, float], ys: tuple[float, float]
) -> list[Piece]:
    """One quarter of a disc or ring, mirrored outwards from four centres."""
    scale = min(scale, MAX_CORNER / radius)
    outer = _quarters(radius * scale)
    inner = max(0.0, outer - _quarters(outline * scale)) if outline else 0.0
    side = math.ceil(outer) + 1
    place = catalog.place(("corner", outer, inner), side, side, partial(_paint_corner, outer, inner, side))
    reach = side / scale
    return [
        ((x, y, reach * across, reach * down), place)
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
