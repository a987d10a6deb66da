"""The software rasteriser: a display list to pixels, in integers, with no GL and no display."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.graphics.display_list import DisplayList, Texture

NO_CLIP = (-math.inf, -math.inf, math.inf, math.inf)
SLACK = 16  # the kernel works on this many pixels at a time, and may run that far past the end of a row


def rasterise(display_list: DisplayList) -> NDArray[np.uint8]:
    """The frame as a new array, height × width × RGB."""
    width, height = display_list.pixel_size
    picture = np.empty((height, width, 3), np.uint8)
    states = np.array([(start, *matrix, *(clip or NO_CLIP)) for start, matrix, clip in display_list.states], float)
    copies = [_copy(texture) for texture in display_list.textures]
    textures = np.array([copy.entry for copy in copies], np.int64)
    red, green, blue = display_list.background
    _kernel()(
        display_list.quads,
        states.reshape(-1, 11),
        textures.reshape(-1, 3),
        float(display_list.scale),
        red | green << 8 | blue << 16,
        _frame(width, height),
        picture,
    )
    return picture


@cache
def _kernel() -> Callable[..., None]:
    from simulator.render.compiler import compile_kernel

    return compile_kernel()


@lru_cache(maxsize=2)
def _frame(width: int, height: int) -> NDArray[np.uint32]:
    """Room to draw in. Threads can share it, since the kernel holds the GIL."""
    return np.empty((height, (width // SLACK + 2) * SLACK), np.uint32)


class _Copy(NamedTuple):
    """A texture with room after it, so that the kernel can read past the end of any source."""

    revision: int
    memory: NDArray[np.uint8]
    entry: tuple[int, int, int]  # address, width and height


_copies: WeakKeyDictionary[Texture, _Copy] = WeakKeyDictionary()


def _copy(texture: Texture) -> _Copy:
    copy = _copies.get(texture)
    if copy is None or copy.revision != texture.revision:
        height, width, _ = texture.texels.shape
        memory = np.concatenate([texture.texels.ravel(), np.zeros((width + SLACK) * 4, np.uint8)])
        copy = _copies[texture] = _Copy(texture.revision, memory, (memory.ctypes.data, width, height))
    return copy
