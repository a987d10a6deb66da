"""The geometry of strokes: reading points, reducing a path to its outline, and the distance between outlines.

A point is a complex number, x + yi, so that turning a stroke is one multiplication.
"""

from __future__ import annotations

import math
import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from engine.errors import InvalidValueError

Points = Iterable[Any]  # of (x, y), (x, y, t), or objects with .x and .y

SEGMENTS = 31  # pieces of equal length in an outline
BAND = 4  # a segment may pair with those up to this many places before or after its own
POSITION_WEIGHT = 0.5  # beside a weight of 1 for direction

# For each segment, the segments that it may pair with; past either end, the end itself, at a prohibitive cost.
_PARTNERS = np.arange(SEGMENTS)[:, None] + np.arange(-BAND, BAND + 1)
_PAST_THE_ENDS = np.where((_PARTNERS < 0) | (_PARTNERS >= SEGMENTS), 1e3, 0.0)[:, :, None]
_FRACTIONS = np.linspace(0, 1, SEGMENTS + 1)


def as_path(points: Points) -> np.ndarray:
    """The points as an array of complex numbers."""
    try:
        if isinstance(points, str | bytes):
            raise TypeError
        if isinstance(points, np.ndarray) and points.ndim == 2 and points.shape[1] >= 2:
            pairs = np.array(points[:, :2], float, order="C")
        else:
            pairs = np.array([(p.x, p.y) if hasattr(p, "x") else (p[0], p[1]) for p in points], float)
        if pairs.ndim > 2:
            raise TypeError
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError):
        raise InvalidValueError(
            f"A stroke is a list of points, such as [(0, 0), (40, 90), (80, 0)], not {reprlib.repr(points)}."
        ) from None
    if not (np.abs(pairs) < 1e100).all():
        raise InvalidValueError("A stroke's coordinates must be finite numbers. Leave out the points that are not.")
    return pairs.reshape(-1).view(complex)


def _travelled(path: np.ndarray) -> np.ndarray:
    return np.concatenate(([0.0], np.abs(path[1:] - path[:-1]).cumsum()))


def resample(path: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """The points that lie at these fractions of the path's length."""
    travelled = _travelled(path)
    return np.interp(fractions * travelled[-1], travelled, path)


def outline_of(path: np.ndarray) -> np.ndarray | None:
    """Two rows, the direction and the position of each segment, free of size, place and speed. None for a dot."""
    if len(path) < 2:
        return None
    corners = resample(path - path[0], _FRACTIONS)
    steps = corners[1:] - corners[:-1]
    positions = corners[1:] + corners[:-1]
    positions -= positions.mean()
    radius = math.sqrt(np.vdot(positions, positions).real / SEGMENTS)
    if radius == 0:
        return None
    directions = steps / np.maximum(np.abs(steps), radius * 1e-9)
    return np.array([directions, positions * (POSITION_WEIGHT / radius)])


def lost_detail(path: np.ndarray) -> float:
    """A cost for how far a path strays from its own outline: 0 for any shape, more for a dense scribble.

    Sampled in step with its swings, a scribble can have the outline of a clean line or circle.
    """
    path = path - path[0]
    travelled = _travelled(path)
    corners = resample(path, _FRACTIONS)
    strays = path - np.interp(travelled, _FRACTIONS * travelled[-1], corners)
    return 4 * max(0.0, float(np.abs(strays).mean() / np.abs(corners - corners.mean()).mean()) - 0.15)


def template_outline(name: str, path: np.ndarray) -> np.ndarray:
    """The outline of an example, which must have a name and a length."""
    if not (isinstance(name, str) and name.strip()):
        raise InvalidValueError(f"A stroke's name must be some text, such as 'bolt', not {reprlib.repr(name)}.")
    outline = outline_of(path)
    if outline is None:
        raise InvalidValueError(f"The example of {name!r} is a dot. A stroke needs at least two different points.")
    return outline


class Outlines:
    """Many outlines, laid out so that a stroke is compared with all of them at once."""

    def __init__(self, outlines: list[np.ndarray]) -> None:
        stacked = np.stack(outlines, axis=-1)
        self._positions = stacked[1]
        self._partners = np.ascontiguousarray(stacked[:, _PARTNERS.clip(0, SEGMENTS - 1)])

    def distances(self, outline: np.ndarray, max_turn: float) -> np.ndarray:
        """The mean cost of the best pairing of segments with each, once turned by up to `max_turn` radians to fit."""
        turns = np.angle((outline[1, :, None].conj() * self._positions).sum(axis=0)).clip(-max_turn, max_turn)
        gaps = np.abs(outline[:, :, None, None] * np.exp(1j * turns) - self._partners)
        return _cheapest_pairing(gaps[0] + gaps[1] + _PAST_THE_ENDS) / SEGMENTS


def _cheapest_pairing(costs: np.ndarray) -> np.ndarray:
    """Dynamic time warping over costs[segment, place in the band, template].

    The steps along a row are a running minimum taken beneath the row's running sum, which leaves no inner loop.
    """
    sums = costs.cumsum(axis=1)
    entries = costs - sums
    totals = np.full((2 * BAND + 2, costs.shape[2]), np.inf)
    totals[BAND] = 0
    diagonal = totals[:-1]
    above = totals[1:]
    for entry, row_sums in zip(entries, sums, strict=True):
        best = np.minimum(diagonal, above)
        best += entry
        np.add(np.minimum.accumulate(best), row_sums, out=diagonal)
    return totals[BAND]
