"""Fills a rectangle or a circle with a gradient, by turning its pieces into triangles with a colour at each corner."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.cache import FrameCache
from engine.frame.checks import require_finite
from engine.frame.color import rgba
from engine.frame.looks import LocalBox, Look
from engine.frame.passes import SMOOTH, SOLID, TRIANGLE
from engine.frame.placement import sin_cos
from engine.frame.resources import Region
from engine.geometry.matrix import Matrix
from engine.graphics.painter import Description, Painter
from engine.graphics.shapes.basic import Gradient
from engine.graphics.shapes.vertices import transformed

Corners = NDArray[np.float64]  # count × 5: x, y, u, v, and how far along the gradient

_UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)

_made = FrameCache(spare=256)  # the triangles of recent shapes, as most stay as they are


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
    require_finite(f"a {look.name}", x=position[0], y=position[1])
    if placed:
        drawn = _GradientShape(look, placed, position, painter.matrix)
        painter.add_content(look, drawn, rgba("white", alpha), position=position)


class _GradientShape(NamedTuple):
    look: Look
    pieces: tuple[tuple[LocalBox, Region | None], ...]
    position: tuple[float, float]
    matrix: Matrix

    @property
    def content(self) -> None:
        return None

    @property
    def nbytes(self) -> int:
        return 200

    def primitives(self) -> NDArray[np.void]:
        triangles: NDArray[np.void] | None = _made[self]
        if triangles is None:
            triangles = self._triangles()
            _made.keep(self, triangles)
        return triangles

    def _triangles(self) -> NDArray[np.void]:
        assert self.look.gradient is not None
        start, end, degrees = self.look.gradient
        x, y, width, height = self.look.box
        sin, cos = sin_cos(np.float64(degrees))
        length = width if self.look.name == "circle" else abs(width * cos) + abs(height * sin)
        fans = []
        regions = []
        for box, region in self.pieces:
            points = _UNIT_SQUARE * box[2:] + box[:2]
            along = ((points[:, 0] - x - width / 2) * cos + (points[:, 1] - y - height / 2) * sin) / length + 0.5
            for band in _bands(np.column_stack([points, _UNIT_SQUARE, along])):
                for index in range(1, len(band) - 1):
                    fans.append(band[[0, index, index + 1]])
                    regions.append(region)
        corners = np.array(fans).reshape(-1, 3, 5)
        triangles = np.zeros(len(corners), TRIANGLE)
        triangles["xy"] = transformed(corners[..., :2].reshape(-1, 2) + self.position, self.matrix).reshape(-1, 3, 2)
        triangles["uv"] = corners[..., 2:4]
        triangles["color"] = _mixed(start, end, corners[..., 4:].clip(0, 1))
        for index, region in enumerate(regions):
            triangles["texture"][index] = region[0] if region else 0
            triangles["source"][index] = region[1:] if region else (0, 0, 1, 1)
            triangles["flags"][index] = SMOOTH if region else SOLID
        return triangles


def _mixed(start: tuple[int, ...], end: tuple[int, ...], along: NDArray[np.float64]) -> NDArray[np.float64]:
    """Straight colours, mixed as premultiplied ones are, so that a clear end lends no colour."""
    first = (1 - along) * start[3]
    second = along * end[3]
    alpha = first + second
    rgb = (first * start[:3] + second * end[:3]) / np.maximum(alpha, 1e-9)
    return np.concatenate([rgb, alpha], axis=-1) + 0.5


def _bands(polygon: Corners) -> list[Corners]:
    """The parts of a convex polygon that lie before the gradient's start, within it, and past its end."""
    along = polygon[:, 4]
    if along.min() > -1e-6 and along.max() < 1 + 1e-6:
        return [polygon]
    return [_part(polygon, 0, -1), _part(_part(polygon, 0, 1), 1, -1), _part(polygon, 1, 1)]


def _part(polygon: Corners, level: float, side: int) -> Corners:
    """The part of a convex polygon that is past `level` along the gradient, or with a `side` of -1 before it."""
    kept = []
    for corner, following in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
        here = (corner[4] - level) * side
        there = (following[4] - level) * side
        if here >= 0:
            kept.append(corner)
        if here * there < 0:
            kept.append(corner + (following - corner) * (here / (here - there)))
    return np.array(kept).reshape(-1, 5)
