"""The shapes that are recognised without teaching, each in the ways that people usually draw it."""

from __future__ import annotations

import math
from collections.abc import Callable

from engine.errors import choose
from engine.frame.checks import require_finite

Polyline = list[tuple[float, float]]


def _open(*strokes: Polyline) -> list[Polyline]:
    """Each stroke, drawn from either end."""
    return [*strokes, *(stroke[::-1] for stroke in strokes)]


def _closed(*polygons: Polyline, every: int = 1) -> list[Polyline]:
    """Each polygon, begun at every corner and drawn either way round."""
    return _open(*(ring[start:] + ring[: start + 1] for ring in polygons for start in range(0, len(ring), every)))


def _curve(at: Callable[[float], tuple[float, float]], count: int = 48) -> Polyline:
    return [at(index / count) for index in range(count + 1)]


def _polar(turns: float, radius: float = 1) -> tuple[float, float]:
    """The point this far anticlockwise from the top of a circle."""
    return -radius * math.sin(turns * math.tau), -radius * math.cos(turns * math.tau)


def _box(width: float, height: float) -> Polyline:
    return [(0, 0), (0, height), (width, height), (width, 0)]


def _mirrored(stroke: Polyline) -> Polyline:
    return [(-x, y) for x, y in stroke]


def _zigzag(legs: int, first: int) -> Polyline:
    return [(leg * 0.5, (leg + first) % 2) for leg in range(legs + 1)]


def _spiral(turns: float, start: float) -> Polyline:
    return _curve(lambda t: _polar(start + turns * t, 1 - 0.85 * t), 64)


def _heart(t: float) -> tuple[float, float]:
    angle = t * math.tau
    return -(math.sin(angle) ** 3), 0.32 * math.cos(2 * angle) + 0.12 * math.cos(3 * angle) - 0.85 * math.cos(angle)


def _pigtail(t: float) -> tuple[float, float]:
    return 1.6 * t + 0.5 * math.sin(t * math.tau), 0.6 * math.cos(t * math.tau)


def _in_unit_box(stroke: Polyline) -> Polyline:
    """Centred in the square from (0, 0) to (1, 1), with its proportions kept."""
    xs, ys = zip(*stroke, strict=True)
    side = max(max(xs) - min(xs), max(ys) - min(ys))
    left = (min(xs) + max(xs) - side) / 2
    top = (min(ys) + max(ys) - side) / 2
    return [(round((x - left) / side, 4) + 0.0, round((y - top) / side, 4) + 0.0) for x, y in stroke]


def _shapes() -> dict[str, list[Polyline]]:
    cross: Polyline = [(0, 0), (1, 1), (1, 0), (0, 1)]  # one stroke, so two of its arms are joined
    crosses = [cross, _mirrored(cross), [(y, x) for x, y in cross], [(y, -x) for x, y in cross]]
    spirals = [_spiral(turns, quarter / 4) for turns in (2, 2.75) for quarter in range(4)]
    return {
        "left": [[(1, 0), (0, 0)]],
        "right": [[(0, 0), (1, 0)]],
        "up": [[(0, 1), (0, 0)]],
        "down": [[(0, 0), (0, 1)]],
        "circle": _closed([_polar(step / 48) for step in range(48)], every=6),
        "triangle": _closed([(0.5, 0), (0, 0.8), (1, 0.8)]),
        "rectangle": _closed(_box(1.5, 1), _box(1, 1), _box(1, 1.5)),
        "star": _closed([_polar(0.4 - 0.4 * tip) for tip in range(5)]),
        "heart": _closed(_curve(_heart)[:-1], every=24),
        "check": [[(0, 0.55), (0.3, 1), (1, 0)]],
        "caret": _open([(0, 1), (0.5, 0), (1, 1)], [(0, 0.6), (0.5, 0), (1, 0.6)]),
        "v": _open([(0, 0), (0.5, 1), (1, 0)], [(0, 0), (0.5, 0.6), (1, 0)]),
        "x": _open(*crosses),
        "z": _open([(0, 0), (1, 0), (0, 1), (1, 1)]),
        "zigzag": _open(*(_zigzag(legs, first) for legs in (5, 4, 6) for first in (1, 0))),
        "spiral": _open(*spirals, *map(_mirrored, spirals)),
        "pigtail": _open(_curve(_pigtail)),
    }


STROKE_SHAPES = {name: [_in_unit_box(stroke) for stroke in variants] for name, variants in _shapes().items()}


def stroke_shape(name: str, x: float = 0, y: float = 0, size: float = 1) -> Polyline:
    """The points of a built-in shape, in the square of side `size` whose top left is (x, y)."""
    require_finite("a stroke's shape", x=x, y=y, size=size)
    return [(x + u * size, y + v * size) for u, v in STROKE_SHAPES[choose("stroke shape", name, STROKE_SHAPES)][0]]
