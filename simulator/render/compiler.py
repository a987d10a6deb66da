"""Compiling the rasteriser, or loading it from numba's cache on disk."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba import types
from numba.core import event

from engine.graphics import display_list, placement
from simulator.render import kernel, lanes
from simulator.render.kernel import draw_frame

SIGNATURE = types.void(
    types.Array(numba.from_dtype(display_list.QUAD), 1, "C", readonly=True),
    types.float64[:, ::1],
    types.int64[:, ::1],
    types.float64,
    types.int64,
    types.uint32[:, ::1],
    types.uint8[:, :, ::1],
)


class Announcement(event.Listener):
    """Explains the wait. numba sends the event only when its cache has nothing."""

    made = False

    def on_start(self, event: Any) -> None:
        if not self.made:
            self.made = True
            print("pocketsim: compiling the rasteriser for this CPU, which takes a few seconds.", file=sys.stderr)

    def on_end(self, event: Any) -> None:
        pass


def compile_kernel() -> Callable[..., None]:
    # numba watches this file alone, but it also keys its cache on what a function closes over.
    sources = _digest(display_list, placement, lanes, kernel)

    def draw(quads: Any, states: Any, textures: Any, scale: float, background: int, frame: Any, picture: Any) -> None:
        _ = sources
        draw_frame(quads, states, textures, scale, background, frame, picture)

    with event.install_listener("numba:compile", Announcement()):
        try:
            return numba.njit(SIGNATURE, cache=True, error_model="numpy", _nrt=False)(draw)
        except Exception:  # no folder can be written, or the cache is damaged; any other fault comes again below
            return numba.njit(SIGNATURE, error_model="numpy", _nrt=False)(draw)


def _digest(*modules: Any) -> int:
    return zlib.crc32(b"".join(Path(module.__file__).read_bytes() for module in modules))
