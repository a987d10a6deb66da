"""The compiled rasteriser: the reference's bytes, from numba. Importing this module needs numba."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from inspect import isfunction
from pathlib import Path
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from engine.frame import display_list, placement
from engine.frame.display_list import BLENDS, QUAD, DisplayList, Texture
from simulator.render.clipping import pixel_clip
from simulator.render.software import kernels, loops, reference, triangles
from simulator.render.software.kernels import Source
from simulator.render.software.loops import MAX_WIDTH, STEP

ENABLED = not numba.config.DISABLE_JIT  # projects turn it off to measure their own coverage

_MODULES = placement, triangles, loops, kernels
_NO_SOURCE: Source = np.zeros(1, np.uint32), np.zeros((2, 1), np.uint8), 0, 0
_sources: WeakKeyDictionary[Texture, tuple[int, Source]] = WeakKeyDictionary()

# Let the kernels call these modules' functions. The loops are faster as calls, where each has the registers to itself.
for _module in _MODULES:
    for _function in vars(_module).values():
        if isfunction(_function) and _function.__module__ == _module.__name__:
            register_jitable(forceinline=_module is not loops, error_model="numpy")(_function)


def rasterise(frame: DisplayList) -> NDArray[np.uint8]:
    """The frame as a new array, height × width × RGB."""
    size = frame.pixel_size
    scale = float(frame.scale)
    if size[0] > MAX_WIDTH:
        return reference.rasterise(frame)
    target = kernels.new_target(*size)
    picture = target[0][:-STEP].reshape(size[1], size[0] * 3)
    picture[:] = np.frombuffer(bytes(frame.background) * size[0], np.uint8)
    texture = -1
    source = _NO_SOURCE
    for primitives, blend, matrix, clip in frame.batches:
        draw = _kernel(primitives.dtype)
        settings = tuple(map(float, matrix)), scale, pixel_clip(clip, scale, size), BLENDS[blend]
        done = 0
        while (done := draw(primitives, done, texture, source, settings, target)) < len(primitives):
            texture = int(primitives[done]["texture"])
            source = _source_of(frame.textures[texture]) if texture < len(frame.textures) else _NO_SOURCE
    return picture.reshape(size[1], size[0], 3)


def _source_of(texture: Texture) -> Source:
    """A texture as the kernels read it, kept for as long as it lives."""
    revision, source = _sources.get(texture, (None, _NO_SOURCE))
    if revision != texture.revision:
        height, width, _ = texture.texels.shape
        texels = np.pad(texture.texels.reshape(-1, 4), ((0, width + STEP), (0, 0)))
        terms = np.stack([(255 - texels[:, 3]).repeat(3), texels[:, :3].ravel()])  # as `loops.to_terms` gives them
        source = texels.view(np.uint32).ravel(), terms, width, height
        _sources[texture] = texture.revision, source
    return source


@cache
def _kernel(dtype: np.dtype[np.void]) -> Callable[..., int]:
    """The kernel for these records, from numba's cache on disk or else compiled into it."""
    function = kernels.draw_quads if dtype == QUAD else kernels.draw_triangles
    example = np.frombuffer(b"", dtype), 0, 0, _NO_SOURCE, ((0.0,) * 6, 0.0, (0,) * 4, 0), kernels.new_target(1, 1)
    signature = numba.int64(*map(numba.typeof, example))
    # The cache watches only the function's own file, so the name that it is cached under covers the others.
    sources = b"".join(Path(str(module.__file__)).read_bytes() for module in (display_list, *_MODULES))
    function.__qualname__ = f"{function.__name__}_{zlib.crc32(sources):08x}"
    try:
        return numba.njit(signature, cache=True, error_model="numpy")(function)
    except Exception:  # the cache is damaged or cannot be written; any other fault comes again below
        with suppress(RuntimeError, OSError):
            numba.njit(cache=True)(function).recompile()  # empties it
            return numba.njit(signature, cache=True, error_model="numpy")(function)
    return numba.njit(signature, error_model="numpy")(function)
