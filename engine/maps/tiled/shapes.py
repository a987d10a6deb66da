"""Reads the objects of Tiled's collision editor as convex polygons."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from engine.assets.limits import DecodeError
from engine.frame.placement import sin_cos
from engine.geometry.vectors import Vec
from engine.graphics.shapes.tessellation import tessellate
from engine.maps.tiled.fields import Fields

Shape = tuple[Vec, ...]

CURVE_SIDES = 4  # to a quarter of an ellipse
MAX_POINTS = 256  # in one polygon or polyline


def read_shapes(tile: Fields) -> list[Shape]:
    """A tile's shapes, from the top left of its picture. Points and texts have none."""
    shapes = []
    for values in tile.child("objectgroup").items("objects"):
        fields = Fields(values, f"a collision shape of {tile.what}")
        position = Vec(fields.number("x", 0), fields.number("y", 0))
        rotation = fields.number("rotation", 0)
        for part in _parts(fields):
            shapes.append(tuple(turned(point, rotation) + position for point in part))
    return shapes


def turned(point: Vec, degrees: float) -> Vec:
    """A point rotated clockwise about the origin, exactly at right angles, and alike on every machine."""
    if not degrees:
        return point
    sin, cos = map(float, sin_cos(np.float64(degrees)))
    return Vec(point.x * cos - point.y * sin, point.x * sin + point.y * cos)


def _parts(fields: Fields) -> list[list[Vec]]:
    if fields.values.get("polygon"):
        return _convex_parts(_points(fields, "polygon"), fields.what)
    if fields.values.get("polyline"):
        return [[start, end] for start, end in pairwise(_points(fields, "polyline"))]
    width = fields.number("width", 0)
    height = fields.number("height", 0)
    if not (width or height) or fields.values.get("text") or "gid" in fields:
        return []
    if fields.values.get("ellipse"):
        return [_rounded(width, height, Vec(width, height) / 2)]
    if fields.values.get("capsule"):
        return [_rounded(width, height, Vec(1, 1) * min(width, height) / 2)]
    return [[Vec(0, 0), Vec(width, 0), Vec(width, height), Vec(0, height)]]


def _points(fields: Fields, key: str) -> list[Vec]:
    """Without any that repeats the one before."""
    if len(fields.items(key)) > MAX_POINTS:
        count = len(fields.items(key))
        raise DecodeError(f"gives {fields.what} {count:,} points; the limit is {MAX_POINTS}. Simplify it.")
    points: list[Vec] = []
    for values in fields.items(key):
        entry = Fields(values, f"a point of {fields.what}")
        point = Vec(entry.number("x"), entry.number("y"))
        if not points or point != points[-1]:
            points.append(point)
    return points


def _rounded(width: float, height: float, radii: Vec) -> list[Vec]:
    """A box whose corners are quarters of an ellipse."""
    points = []
    centers = Vec(width, height) - radii, Vec(radii.x, height - radii.y), radii, Vec(width - radii.x, radii.y)
    for quarter, center in enumerate(centers):
        for step in range(CURVE_SIDES + 1):
            x, y = turned(Vec(1, 0), 90 * (quarter + step / CURVE_SIDES))
            points.append(center + (x * radii.x, y * radii.y))
    return list(dict.fromkeys(points))


def _convex_parts(points: list[Vec], what: str) -> list[list[Vec]]:
    """The polygon itself if it is convex, or else triangles that cover it."""
    corners = np.array(points, np.float64)
    sides = np.roll(corners, -1, axis=0) - corners
    offsets = corners[None] - corners[:, None]
    across = sides[:, :1] * offsets[..., 1] - sides[:, 1:] * offsets[..., 0]  # of each corner, from each side
    if across.min() > -1e-9 or across.max() < 1e-9:
        return [list(dict.fromkeys(points))] if len(points) > 1 else []
    triangles = tessellate([corners[None]])
    if triangles is None:
        raise DecodeError(f"has {what} whose sides cross too often. Simplify it.")
    parts = [list(dict.fromkeys(Vec(x, y) for x, y in triangle)) for triangle in triangles.tolist()]
    return [part for part in parts if len(part) == 3]
