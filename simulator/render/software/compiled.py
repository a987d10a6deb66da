"""The compiled rasteriser: the reference's bytes, from numba. Importing this module needs numba."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from inspect import isfunction
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from engine.frame import passes, placement, triangles
from engine.frame.passes import BLEND_MODES, QUAD, Drawing, KeptTarget, Pass, Target, Texture
from engine.frame.placement import pixel_clip
from engine.graphics import reference
from simulator.render.software import kernels, loops
from simulator.render.software.backdrop import MARGIN, Backdrop
from simulator.render.software.kernels import NO_TERMS, Source, Surface
from simulator.render.software.loops import MAX_WIDTH, STEP

ENABLED = not numba.config.DISABLE_JIT  # projects turn it off to measure their own coverage

_MODULES = placement, triangles, loops, kernels
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}  # nothing is allocated, so no references are counted
_NO_SOURCE: Source = np.zeros(1, np.uint32), NO_TERMS, 0, 0
_sources: WeakKeyDictionary[Texture | KeptTarget, tuple[int, Source]] = WeakKeyDictionary()

# Let the kernels call these modules' functions. The loops are faster as calls, where each has the registers to itself.
for _module in _MODULES:
    for _function in vars(_module).values():
        if isfunction(_function) and _function.__module__ == _module.__name__:
            register_jitable(forceinline=_module is not loops, **_OPTIONS)(_function)


def rasterise(drawing: Drawing, *, alpha: bool = False) -> NDArray[np.uint8]:
    """The last pass's target as a new array: height × width × RGB, or with `alpha` premultiplied RGBA."""
    *earlier, last = drawing.passes
    width, height = last.target.size
    if width + 2 * MARGIN > MAX_WIDTH:
        return reference.rasterise(drawing, alpha=alpha)
    drawn: dict[Target, Source] = {}
    for each in earlier:
        drawn[each.target] = _draw_rgba(each, drawn), NO_TERMS, *each.target.size
    if last.is_opaque and not alpha:
        return _draw_rgb(last, drawn, _backdrop.find(last))
    picture = _draw_rgba(last, drawn)[: width * height].view(np.uint8).reshape(height, width, 4)
    return picture if alpha else np.ascontiguousarray(picture[..., :3])


def _draw_rgb(
    render_pass: Pass, drawn: dict[Target, Source], begun: tuple[NDArray[np.uint8], int] | None = None
) -> NDArray[np.uint8]:
    """An opaque target needs no alpha, and is then what a screenshot wants, with no copy.

    `begun` is the picture after so many of its batches.
    """
    width, height = render_pass.target.size
    surface = kernels.new_surface(width, height, has_alpha=False)
    picture = surface[0][:-STEP].reshape(height, width, 3)
    if begun:
        picture[:] = begun[0]
        render_pass = replace(render_pass, batches=render_pass.batches[begun[1] :])
    else:
        row = np.frombuffer(bytes(render_pass.target.background[:3]) * width, np.uint8)
        picture[:] = row.reshape(width, 3)
    _draw_batches(render_pass, drawn, surface)
    return picture


_backdrop = Backdrop(partial(_draw_rgb, drawn={}))


def _draw_rgba(render_pass: Pass, drawn: dict[Target, Source]) -> NDArray[np.uint32]:
    """The target's pixels, a word each, as a later pass can sample them."""
    surface = kernels.new_surface(*render_pass.target.size, has_alpha=True)
    words = surface[1]
    words[:] = int.from_bytes(bytes(render_pass.target.background), "little")
    _draw_batches(render_pass, drawn, surface)
    return words


def _draw_batches(render_pass: Pass, drawn: dict[Target, Source], surface: Surface) -> None:
    scale = float(render_pass.scale)
    size = render_pass.target.size
    texture = -1
    source = _NO_SOURCE
    for primitives, blend, matrix, clip in render_pass.batches:
        draw = _kernel(primitives.dtype)
        settings = tuple(map(float, matrix)), scale, pixel_clip(clip, scale, size), BLEND_MODES.index(blend)
        done = draw(primitives, 0, texture, source, settings, surface)
        while done < len(primitives):
            texture = int(primitives[done]["texture"])
            source = _source_of(render_pass, drawn, texture)
            done = draw(primitives, done, texture, source, settings, surface)


def _source_of(render_pass: Pass, drawn: dict[Target, Source], index: int) -> Source:
    """One of a pass's textures as the kernels read it, which is kept for as long as the texture lives."""
    if index >= len(render_pass.textures):
        return _NO_SOURCE
    texture = render_pass.textures[index]
    if isinstance(texture, Target):
        return drawn.get(texture, _NO_SOURCE)
    revision, source = _sources.get(texture, (None, _NO_SOURCE))
    if revision != texture.revision:
        texels = rasterise(texture, alpha=True) if isinstance(texture, KeptTarget) else texture.texels
        source = _prepared(texels)
        _sources[texture] = texture.revision, source
    return source


def _prepared(texels: NDArray[np.uint8]) -> Source:
    height, width, _ = texels.shape
    padded = np.pad(texels.reshape(-1, 4), ((0, width + STEP), (0, 0)))
    kept = (255 - padded[:, 3]).repeat(3)
    added = padded[:, :3].ravel()
    return padded.view(np.uint32).ravel(), (kept, added), width, height


@cache
def _kernel(dtype: np.dtype[np.void]) -> Callable[..., int]:
    """The kernel for these records, from numba's cache on disk or else compiled into it."""
    function = kernels.draw_quads if dtype == QUAD else kernels.draw_triangles
    settings = (0.0,) * 6, 0.0, (0,) * 4, 0
    example = np.frombuffer(b"", dtype), 0, 0, _NO_SOURCE, settings, kernels.new_surface(1, 1, has_alpha=False)
    signature = numba.int64(*map(numba.typeof, example))
    # The cache watches only the function's own file, so the name that it is cached under covers the others.
    sources = b"".join(Path(str(module.__file__)).read_bytes() for module in (passes, *_MODULES))
    function.__qualname__ = f"{function.__name__}_{zlib.crc32(sources):08x}"
    try:
        return numba.njit(signature, cache=True, **_OPTIONS)(function)
    except Exception:  # the cache is damaged or cannot be written; any other fault comes again below
        with suppress(RuntimeError, OSError):
            numba.njit(cache=True)(function).recompile()  # empties it
            return numba.njit(signature, cache=True, **_OPTIONS)(function)
    return numba.njit(signature, **_OPTIONS)(function)
