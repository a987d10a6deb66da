"""Compiling the rasteriser, or loading it from numba's cache on disk."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba import float64, int64, types, uint8, uint32
from numba.core import config, event

from engine.graphics import display_list, placement
from simulator.render import lanes, vectors, workspace

Kernel = Callable[..., None]

QUADS = types.Array(numba.from_dtype(display_list.QUAD), 1, "C", readonly=True)
PLACED = numba.from_dtype(workspace.PLACED)[::1]
PLACE = types.void(QUADS, float64[:, ::1], float64, int64, int64, PLACED)
DRAW = types.void(QUADS, PLACED, int64[:, ::1], int64, uint32[:, ::1], uint32[:, ::1], int64[:, ::1], uint8[:, :, ::1])


class Announcement(event.Listener):
    """Explains the wait. numba sends the event only when its cache has nothing."""

    made = False

    def on_start(self, event: Any) -> None:
        if not self.made:
            self.made = True
            print("pocketsim: compiling the rasteriser for this CPU, which takes a few seconds.", file=sys.stderr)

    def on_end(self, event: Any) -> None:
        pass


def compile_kernels() -> tuple[Kernel, Kernel]:
    # Projects turn numba off to measure their own coverage, but vectors cannot be interpreted.
    disabled, config.DISABLE_JIT = config.DISABLE_JIT, False
    try:
        from simulator.render.kernel import OPTIONS, draw_quads, place_quads

        with event.install_listener("numba:compile", Announcement()):
            return _compile(place_quads, PLACE, OPTIONS), _compile(draw_quads, DRAW, OPTIONS)
    finally:
        config.DISABLE_JIT = disabled


def _compile(function: Kernel, signature: Any, options: dict[str, Any]) -> Kernel:
    # numba watches only the function's own file, so the name that it caches under covers the others.
    modules = display_list, placement, lanes, vectors, workspace
    sources = b"".join(Path(str(module.__file__)).read_bytes() for module in modules)
    function.__qualname__ = f"{function.__name__}_{zlib.crc32(sources):08x}"
    with suppress(Exception):  # a fault that is not the cache's comes again on the last line
        try:
            return numba.njit(signature, cache=True, **options)(function)
        except Exception:
            numba.njit(cache=True)(function).recompile()  # empties a damaged cache; fails if none can be written
            return numba.njit(signature, cache=True, **options)(function)
    return numba.njit(signature, **options)(function)
