"""The arithmetic of `canvas.transform`."""

from __future__ import annotations

from engine.geometry import Rect, cos_sin
from engine.graphics.display_list import Matrix


def placed(outer: Matrix, x: float, y: float, rotation: float, scale_x: float, scale_y: float) -> Matrix:
    """The matrix that scales, turns, moves and then applies `outer`."""
    cos, sin = cos_sin(rotation) if rotation else (1.0, 0.0)
    a, b, c, d, _, _ = outer
    return (
        (a * cos + c * sin) * scale_x,
        (b * cos + d * sin) * scale_x,
        (c * cos - a * sin) * scale_y,
        (d * cos - b * sin) * scale_y,
        *apply(outer, x, y),
    )


def apply(matrix: Matrix, x: float, y: float) -> tuple[float, float]:
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def inverse(matrix: Matrix) -> Matrix:
    """One that flattens everything has none, and gets a matrix that sends every point far away."""
    a, b, c, d, e, f = matrix
    area = a * d - b * c
    if abs(area) < 1e-18:
        return 0.0, 0.0, 0.0, 0.0, -1e18, -1e18
    return d / area, -b / area, -c / area, a / area, (c * f - d * e) / area, (b * e - a * f) / area


def bounds(matrix: Matrix, rect: Rect) -> Rect:
    """The upright rectangle around a transformed one."""
    corners = [apply(matrix, x, y) for x in (rect.x, rect.right) for y in (rect.y, rect.bottom)]
    xs, ys = zip(*corners, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def detail(matrix: Matrix) -> int:
    """How many times finer text and curves must be made to stay sharp under it: 1, 2 or 4."""
    area = abs(matrix[0] * matrix[3] - matrix[1] * matrix[2])
    return 1 if area < 1.3**2 else 2 if area < 2.6**2 else 4
