"""Polygons and polylines as triangles that cover each pixel once."""

from __future__ import annotations

from collections.abc import Iterable, Sized
from itertools import islice
from operator import length_hint
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.errors import InvalidValueError
from engine.frame.cache import FrameCache
from engine.frame.color import RGBA
from engine.frame.looks import Look, PolygonContent
from engine.frame.passes import SOLID, TRIANGLE
from engine.geometry.matrix import IDENTITY, Matrix
from engine.graphics.painter import Painter
from engine.graphics.shapes.antialiasing import smooth_quads
from engine.graphics.shapes.tessellation import Floats, cover_pixels, tessellate
from engine.graphics.shapes.vertices import Points, as_points, bounding_box, require_drawable, transformed

MAX_POINTS = 10_000
MITER_LIMIT = 4  # as in SVG: a sharper corner is cut off

_made = FrameCache(spare=64, max_load=2048)  # the primitives and corners of recent shapes, weighed by the thousand


def draw_polygon(
    painter: Painter, points: Any, color: RGBA, *, filled: bool, width: float, closed: bool, smooth: bool
) -> None:
    """Draw the inside of `points`, a line of `width` along them, or with both the part of that line which is inside."""
    name = "polygon" if filled else "polyline"
    if isinstance(points, Iterable) and not isinstance(points, Sized):  # it may never end
        points = list(islice(points, MAX_POINTS + 1))
    if (count := length_hint(points)) > MAX_POINTS:
        raise InvalidValueError(f"A {name} has at most {MAX_POINTS:,} points, not {count:,}. Split it, or use a Mesh.")
    corners = as_points(points, f"The points of a {name}")
    require_drawable(corners, f"a {name}", "points")
    if len(corners) < 2 + filled:
        return
    look = Look("shape", name, bounding_box(corners, 0 if filled else width / 2))
    polygon = DrawnPolygon(
        content=PolygonContent(corners.tobytes(), filled, width, bool(closed), bool(smooth)),
        matrix=painter.matrix,
        rgb=color[:3],
        viewport_size=painter.viewport[2:],
        scale=painter.scale,
    )
    painter.add_content(look, polygon, color)


class DrawnPolygon(NamedTuple):
    """A polygon or a polyline as a frame keeps it."""

    content: PolygonContent
    matrix: Matrix
    rgb: tuple[int, ...]
    viewport_size: tuple[float, float]
    scale: float

    @property
    def nbytes(self) -> int:
        return len(self.content.points)

    def primitives(self) -> NDArray[np.void]:
        made: NDArray[np.void] | None = _made[self]
        if made is None:
            made = self._smooth_quads() if self.content.smooth else None
            if made is None:
                made = self._triangles()
            _made.keep(self, made, weight=1 + len(made) // 1000)
        return made

    def _smooth_quads(self) -> NDArray[np.void] | None:
        quads = smooth_quads(_areas(self.content, self.matrix), self.viewport_size, self.scale)
        if quads is not None:
            quads["color"][:, :3] = self.rgb
        return quads

    def _triangles(self) -> NDArray[np.void]:
        # Its bands must run across the screen, or seams would open. They still do once it is moved or scaled.
        is_upright = not (self.matrix[1] or self.matrix[2])
        corners = _tessellated(self.content, IDENTITY if is_upright else self.matrix)
        if corners is None:
            corners = cover_pixels(_areas(self.content, self.matrix), self.viewport_size, self.scale)
        elif is_upright:
            corners = transformed(corners.reshape(-1, 2), self.matrix).reshape(corners.shape)
        triangles = np.zeros(len(corners), TRIANGLE)
        triangles["xy"] = corners
        triangles["color"] = (*self.rgb, 255)
        triangles["flags"] = SOLID
        triangles["source"] = 0, 0, 1, 1
        return triangles


def _tessellated(content: PolygonContent, matrix: Matrix) -> Floats | None:
    """It is kept, since a shape in a world that scrolls has another matrix in each frame."""
    known: tuple[Floats | None] | None = _made[content, matrix]
    if known is None:
        corners = tessellate(_areas(content, matrix))
        known = (corners,)
        _made.keep((content, matrix), known, weight=1 if corners is None else 1 + len(corners) // 1000)
    return known[0]


def _areas(content: PolygonContent, matrix: Matrix) -> list[Floats]:
    """The areas whose shared part is the shape."""
    points = np.frombuffer(content.points).reshape(-1, 2)
    areas = [points[None]] if content.filled else []
    if content.width:
        areas.append(_stroke(points, content.width / 2, content.closed))
    return [transformed(area.reshape(-1, 2), matrix).reshape(area.shape) for area in areas]


def _stroke(points: Points, half_width: float, closed: bool) -> NDArray[np.float64]:
    """Quadrilaterals that all wind the same way, and together cover a line: one for each segment and each joint."""
    path = np.concatenate([points, points[:1]]) if closed else points
    path = path[np.concatenate([[True], (path[1:] != path[:-1]).any(axis=1)])]
    starts = path[:-1]
    ends = path[1:]
    along = ends - starts
    normals = along[:, ::-1] * (1, -1) / np.sqrt((along * along).sum(axis=1, keepdims=True))
    offsets = normals * half_width
    segments = np.stack([starts + offsets, ends + offsets, ends - offsets, starts - offsets], axis=1)

    count = len(normals) if closed else max(len(normals) - 1, 0)
    before = normals[:count]
    after = np.roll(normals, -1, axis=0)[:count]
    joints = ends[:count]
    turns_left = before[:, :1] * after[:, 1:] < before[:, 1:] * after[:, :1]
    first = np.where(turns_left, -after, before)
    second = np.where(turns_left, -before, after)
    cosine = (before * after).sum(axis=1, keepdims=True)
    tip = (first + second) / np.where(1 + cosine < 2 / MITER_LIMIT**2, 2, 1 + cosine)
    wedges = joints[:, None] + np.stack([0 * first, first, tip, second], axis=1) * half_width
    return np.concatenate([segments, wedges])
