"""Arcs: a part of a disc or of a ring, drawn as a smooth polygon."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.checks import require_finite
from engine.frame.color import RGBA
from engine.frame.looks import Look, Outline, PolygonContent
from engine.frame.placement import sin_cos
from engine.geometry.matrix import Matrix
from engine.graphics.painter import Painter
from engine.graphics.shapes.polygons import DrawnPolygon

DEGREES_AT_ONE_PIXEL = 36  # a side's angle, divided by the root of the radius, keeps it 1/20 pixel from the circle
MAX_SIDES = 1000


def draw_arc(
    painter: Painter,
    center: tuple[float, float],
    radius: float,
    angles: tuple[float, float],
    color: RGBA,
    outline: float,
) -> None:
    """Draw what lies between two angles, which may come in either order."""
    require_finite("an arc", x=center[0], y=center[1], radius=radius, start=angles[0], end=angles[1], outline=outline)
    radius = float(radius)
    sweep = min(abs(float(angles[1] - angles[0])), 360)
    if radius <= 0 or not sweep:
        return
    look = Look(
        kind="shape",
        name="arc",
        box=(-radius, -radius, 2 * radius, 2 * radius),
        details=Outline(radius, float(outline) if 0 < outline < radius else 0),
        angles=(float(min(angles)) % 360 if sweep < 360 else 0, sweep),
    )
    drawn = _Arc(look, center, painter.matrix, color[:3], painter.viewport[2:], painter.scale, painter.detail)
    painter.add_content(look, drawn, color, position=center)


class _Arc(NamedTuple):
    look: Look
    center: tuple[float, float]
    matrix: Matrix
    rgb: tuple[int, ...]
    viewport_size: tuple[float, float]
    scale: float
    detail: float

    @property
    def content(self) -> None:
        return None

    @property
    def nbytes(self) -> int:
        return 200

    def primitives(self) -> NDArray[np.void]:
        assert isinstance(self.look.details, Outline) and self.look.angles
        radius, thickness = self.look.details
        start, sweep = self.look.angles
        sides = math.ceil(sweep * math.sqrt(radius * self.scale * self.detail) / DEGREES_AT_ONE_PIXEL)
        sin, cos = sin_cos(np.linspace(start, start + sweep, min(max(sides, 4), MAX_SIDES) + 1))
        directions = np.column_stack([cos, sin])
        inner = directions[::-1] * (radius - thickness) if thickness else np.zeros((1, 2))
        points = np.concatenate([directions * radius, inner]) + self.center
        content = PolygonContent(points.tobytes(), filled=True, width=0, closed=True, smooth=True)
        return DrawnPolygon(content, self.matrix, self.rgb, self.viewport_size, self.scale).primitives()
