"""Compiling the rasteriser, or loading it from numba's cache on disk."""

from __future__ import annotations

import gc
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba import float64, int64, types, uint8
from numba.core import config, event

from engine.graphics import display_list, placement
from simulator.render import texels, workspace

Kernel = Callable[..., None]

COMPILED = (
    "bits", "blending", "jit", "kernel", "lanes", "placing", "sampling", "spans", "strips", "texels", "vectors",
    "workspace",
)  # fmt: skip
QUADS = types.Array(numba.from_dtype(display_list.QUAD), 1, "C", readonly=True)
PLACED = numba.from_dtype(workspace.PLACED)[::1]
PLACE = types.void(QUADS, float64[:, ::1], float64, int64, int64, PLACED)
TEXTURES = types.Array(numba.from_dtype(texels.ENTRY), 1, "C", readonly=True)
DRAW = types.void(QUADS, PLACED, TEXTURES, int64, uint8[:, :, ::1], *map(numba.typeof, workspace.workspace(1)))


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
    collecting = gc.isenabled()
    gc.disable()  # the collector would add a fifth to the wait
    try:
        from simulator.render.jit import OPTIONS
        from simulator.render.kernel import draw_quads
        from simulator.render.placing import place_quads

        with event.install_listener("numba:compile", Announcement()):
            place, draw = _compile(place_quads, PLACE, OPTIONS), _compile(draw_quads, DRAW, OPTIONS)
        return place.get_overload(PLACE), draw.get_overload(DRAW)  # which skip numba's slow check of each record type
    finally:
        config.DISABLE_JIT = disabled
        if collecting:
            gc.enable()


def _compile(function: Kernel, signature: Any, options: dict[str, Any]) -> Any:
    # numba watches only the function's own file, so the name that it caches under covers the others.
    files = [Path(__file__).with_name(f"{name}.py") for name in COMPILED]
    files += Path(display_list.__file__), Path(placement.__file__)
    sources = b"".join(file.read_bytes() for file in files)
    function.__qualname__ = f"{function.__name__}_{zlib.crc32(sources):08x}"
    with suppress(Exception):  # a fault that is not the cache's comes again on the last line
        try:
            return numba.njit(signature, cache=True, **options)(function)
        except Exception:
            numba.njit(cache=True)(function).recompile()  # empties a damaged cache; fails if none can be written
            return numba.njit(signature, cache=True, **options)(function)
    return numba.njit(signature, **options)(function)
