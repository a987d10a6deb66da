"""Fills a rectangle or a circle with a gradient, by turning its pieces into triangles with a colour at each corner."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.cache import FrameCache
from engine.frame.checks import in_range, require_finite
from engine.frame.color import rgba
from engine.frame.looks import LocalBox, Look
from engine.frame.passes import SMOOTH, SOLID, TRIANGLE
from engine.frame.placement import sin_cos
from engine.frame.resources import NO_REGION, Region
from engine.geometry.matrix import Matrix
from engine.graphics.painter import Description, Painter
from engine.graphics.shapes.basic import Gradient
from engine.graphics.shapes.vertices import Points, transformed

Corner = tuple[float, ...]  # x, y, u, v, and how far along the gradient
Pieces = tuple[tuple[LocalBox, Region | None], ...]

_UNIT_SQUARE = (0, 0), (1, 0), (1, 1), (0, 1)

_made = FrameCache(spare=256)  # the triangles of recent shapes about their origin, as most only move


def draw_gradient(
    painter: Painter,
    describe: Callable[..., Description],
    lengths: tuple[float, ...],
    position: tuple[float, float],
    gradient: Gradient,
    alpha: float,
) -> None:
    """Draw the shape that `describe` gives for these lengths."""
    key: Any = describe, gradient, painter.detail, lengths
    try:
        known = painter.cache[key]
    except TypeError:  # `describe` will say which length is wrong
        known = None
        key = None
    if known is None:
        shape = describe(painter, "white", 1, *lengths)
        pieces = []
        for box, corner in shape.pieces:
            region = corner and painter.resources.place(corner, corner.width, corner.height, corner.paint)  # type: ignore[union-attr]
            pieces.append((box, region))
        known = shape.look._replace(gradient=(gradient.start, gradient.end, gradient.degrees)), tuple(pieces)
        painter.cache.keep(key, known)
    look, placed = known
    if not in_range(*position):
        require_finite(f"a {look.name}", x=position[0], y=position[1])
    if placed:
        drawn = _GradientShape(look, placed, position, painter.matrix)
        painter.add_content(look, drawn, rgba("white", alpha), position=position)


class _GradientShape(NamedTuple):
    look: Look
    pieces: Pieces
    position: tuple[float, float]
    matrix: Matrix

    @property
    def content(self) -> None:
        return None

    @property
    def nbytes(self) -> int:
        return 200

    def primitives(self) -> NDArray[np.void]:
        key = self.look, self.pieces
        made = _made[key]
        if made is None:
            made = _triangles(*key)
            _made.keep(key, made)
        points, template = made
        triangles: NDArray[np.void] = template.copy()
        triangles["xy"] = transformed(points + self.position, self.matrix).reshape(-1, 3, 2)
        return triangles


def _triangles(look: Look, pieces: Pieces) -> tuple[Points, NDArray[np.void]]:
    """The triangles' corners about the shape's origin, and all the rest of them.

    A shape has a few dozen corners, for which plain Python is several times as quick as numpy.
    """
    assert look.gradient is not None
    start, end, degrees = look.gradient
    x, y, width, height = look.box
    sin, cos = _direction(degrees)
    length = width if look.name == "circle" else abs(width * cos) + abs(height * sin)
    fans: list[Corner] = []
    regions = []
    for (left, top, across, down), region in pieces:
        polygon: list[Corner] = []
        for u, v in _UNIT_SQUARE:
            corner_x = u * across + left
            corner_y = v * down + top
            along = ((corner_x - x - width / 2) * cos + (corner_y - y - height / 2) * sin) / length + 0.5
            polygon.append((corner_x, corner_y, u, v, along))
        for band in _bands(polygon):
            for index in range(1, len(band) - 1):
                fans += band[0], band[index], band[index + 1]
                regions.append((*(region or NO_REGION), SMOOTH if region else SOLID))
    corners = np.array(fans, np.float64).reshape(-1, 3, 5)
    sources = np.array(regions, np.uint16).reshape(-1, 6)
    triangles = np.zeros(len(corners), TRIANGLE)
    triangles["uv"] = corners[..., 2:4]
    triangles["color"] = _mixed(start, end, corners[..., 4:].clip(0, 1))
    triangles["texture"] = sources[:, 0]
    triangles["source"] = sources[:, 1:5]
    triangles["flags"] = sources[:, 5]
    return corners[..., :2].reshape(-1, 2), triangles


@lru_cache(maxsize=64)
def _direction(degrees: float) -> tuple[float, float]:
    sin, cos = sin_cos(np.float64(degrees))
    return float(sin), float(cos)


def _mixed(start: tuple[int, ...], end: tuple[int, ...], along: NDArray[np.float64]) -> NDArray[np.float64]:
    """Straight colours, mixed as premultiplied ones are, so that a clear end lends no colour."""
    first = (1 - along) * start[3]
    second = along * end[3]
    alpha = first + second
    rgb = (first * start[:3] + second * end[:3]) / np.maximum(alpha, 1e-9)
    return np.concatenate([rgb, alpha], axis=-1) + 0.5


def _bands(polygon: list[Corner]) -> list[list[Corner]]:
    """The parts of a convex polygon that lie before the gradient's start, within it, and past its end."""
    if all(-1e-6 < corner[4] < 1 + 1e-6 for corner in polygon):
        return [polygon]
    return [_part(polygon, 0, -1), _part(_part(polygon, 0, 1), 1, -1), _part(polygon, 1, 1)]


def _part(polygon: list[Corner], level: float, side: int) -> list[Corner]:
    """The part of a convex polygon that is past `level` along the gradient, or with a `side` of -1 before it."""
    kept = []
    for corner, following in pairwise(polygon + polygon[:1]):
        here = (corner[4] - level) * side
        there = (following[4] - level) * side
        if here >= 0:
            kept.append(corner)
        if here * there < 0:
            share = here / (here - there)
            kept.append(tuple([low + (high - low) * share for low, high in zip(corner, following, strict=True)]))
    return kept
