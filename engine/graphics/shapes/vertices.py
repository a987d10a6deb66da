"""Arrays of points, as meshes and polygons take them."""

from __future__ import annotations

import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import UsageError
from engine.frame.checks import require_finite
from engine.frame.display_list import MAX_COORDINATE
from engine.frame.looks import LocalBox
from engine.geometry.matrix import IDENTITY, Matrix
from engine.geometry.vectors import xy

Points = NDArray[np.float64]  # count × 2


def as_points(points: Any, what: str) -> Points:
    """A new array of these points."""
    try:
        array = np.array(points if isinstance(points, np.ndarray) else [xy(point) for point in points])
    except UsageError:
        raise
    except (TypeError, ValueError):
        array = np.array(None)
    if not array.size and array.ndim:
        return np.zeros((0, 2))
    if array.dtype.kind not in "iuf" or array.shape[1:] != (2,):
        raise UsageError(f"{what} must be a list of points, [(x, y), …], not {reprlib.repr(points)}.")
    return array.astype(np.float64, copy=False)


def require_drawable(points: Points, what: str, name: str) -> None:
    """Raise an error that names the first coordinate which cannot be drawn."""
    if not np.abs(points).max(initial=0) <= MAX_COORDINATE:
        index, axis = np.argwhere(~(np.abs(points) <= MAX_COORDINATE))[0]
        require_finite(what, **{f"{name}[{index}]": float(points[index, axis])})


def transformed(points: Points, matrix: Matrix) -> Points:
    """A copy of the points, put through the matrix."""
    if matrix is IDENTITY:
        return points.copy()
    return points[:, :1] * matrix[0:2] + points[:, 1:] * matrix[2:4] + matrix[4:6]


def bounding_box(points: Points, margin: float = 0) -> LocalBox:
    """The x, y, width and height of the box around the points."""
    # For a few hundred points, `argmin` takes a third of the time of `min`.
    xs = points[:, 0]
    ys = points[:, 1]
    left = xs.item(xs.argmin())
    top = ys.item(ys.argmin())
    right = xs.item(xs.argmax())
    bottom = ys.item(ys.argmax())
    return left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin
