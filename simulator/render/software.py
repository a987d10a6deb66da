"""The software rasteriser: a display list to pixels, in integers, with no GL and no display."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.graphics.display_list import DisplayList
from simulator.render.tables import state_table
from simulator.render.texels import ENTRY, NOTHING, prepared
from simulator.render.workspace import BLOCK, PLACED, workspace


def rasterise(display_list: DisplayList) -> NDArray[np.uint8]:
    """The frame as a new array, height × width × RGB."""
    place_quads, draw_quads = _kernels()
    quads, (width, height) = display_list.quads, display_list.pixel_size
    placed = np.empty(len(quads) // BLOCK + 1, PLACED)
    place_quads(quads, state_table(display_list), float(display_list.scale), width, height, placed)
    copies = [prepared(texture) for texture in display_list.textures]  # the kernel has only their addresses
    textures = np.frombuffer(b"".join([copy.entry for copy in copies]) or NOTHING, ENTRY)
    red, green, blue = map(int, display_list.background)
    picture = np.empty((height, width, 3), np.uint8)
    draw_quads(quads, placed, textures, red | green << 8 | blue << 16, picture, *workspace(width))
    return picture


@cache
def _kernels() -> tuple[Callable[..., None], Callable[..., None]]:
    from simulator.render.compiler import compile_kernels

    return compile_kernels()
