"""Drawing a frame without a display: by the reference rasteriser at first, and by the compiled one once that pays."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from engine.frame.passes import QUAD, TRIANGLE, Drawing
from engine.graphics import reference

Rasteriser = Callable[..., NDArray[np.uint8]]

# Changing over when the reference has cost as much as the change never takes more than twice the best choice.
SECONDS_TO_LOAD = 1.0  # numba and its cached machine code
SECONDS_TO_COMPILE = 5.0
# The least that the reference needs for a primitive, by which a huge frame is known beforehand.
SECONDS_PER_PRIMITIVE = {QUAD: 50e-6, TRIANGLE: 150e-6}

_seconds_spent = 0.0


def rasterise(drawing: Drawing, *, alpha: bool = False) -> NDArray[np.uint8]:
    """A frame or a kept target as a new array: height × width × RGB, or with `alpha` premultiplied RGBA.

    Both rasterisers give the same bytes.
    """
    global _seconds_spent
    expected = 0.0
    for render_pass in drawing.passes:
        for batch in render_pass.batches:
            expected += SECONDS_PER_PRIMITIVE[batch.primitives.dtype] * len(batch.primitives)
    if _seconds_spent + expected >= _seconds_to_change():
        _seconds_spent = float("inf")
        return _fastest()(drawing, alpha=alpha)
    start = perf_counter()
    picture = reference.rasterise(drawing, alpha=alpha)
    _seconds_spent += perf_counter() - start
    return picture


def expect_many_frames() -> None:
    """Use the compiled rasteriser from the next frame on, if numba is installed."""
    global _seconds_spent
    _seconds_spent = float("inf")


@cache
def _seconds_to_change() -> float:
    is_cached = any(Path(__file__).parent.glob("__pycache__/kernels.*.nbi"))
    return SECONDS_TO_LOAD if is_cached else SECONDS_TO_COMPILE


@cache
def _fastest() -> Rasteriser:
    try:
        from simulator.render.software import compiled  # numba is slow to import
    except ImportError:  # numba is missing, or does not support this numpy
        return reference.rasterise
    return compiled.rasterise if compiled.ENABLED else reference.rasterise
