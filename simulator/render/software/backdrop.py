"""Keeps the pixels of the tile layers that a frame begins with, for as long as they only scroll.

A layer's quads stay the same while the view moves. If each has a texel to every pixel, and they move by whole pixels,
then a part of an earlier, larger picture has exactly the bytes that drawing them again would give.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.passes import QUAD, Batch, KeptTarget, Pass, Target, Texture, is_any_resampled

MIN_QUADS = 64  # in a batch. Fewer are quick to draw, and are seldom scenery
MARGIN = 128  # pixels around the view
REPEATS = 2  # frames that are drawn as usual first, since the larger picture costs about as much as two
WHOLE = 1e-9  # pixels: nearer than this to a whole number is the rounding of a camera's arithmetic

Picture = NDArray[np.uint8]


class _Kept(NamedTuple):
    picture: Picture
    left: int  # where the quads' origin lies in it
    top: int
    textures: list[tuple[int, weakref.ref[Any], int]]  # each one's index in the pass, and its revision


class Backdrop:
    """Remembers how the last frame began. `draw` makes the RGB pixels of an opaque pass."""

    def __init__(self, draw: Callable[[Pass], Picture]) -> None:
        self._draw = draw
        self._key: object = None
        self._repeats = 0
        self._kept: _Kept | None = None

    def find(self, render_pass: Pass) -> tuple[Picture, int] | None:
        """A view of the pixels that an opaque pass's first batches give, and how many batches those are."""
        batches = _first_batches(render_pass)
        if not batches:
            return None
        target = render_pass.target
        matrix = batches[0].matrix
        x = matrix[4] * render_pass.scale
        y = matrix[5] * render_pass.scale
        if not (abs(x) + abs(y) < 1e6 and abs(x - round(x)) + abs(y - round(y)) < WHOLE):
            return None
        contents = [(batch.blend, batch.primitives.tobytes()) for batch in batches]
        key = target.size, target.background, render_pass.scale, matrix[:4], contents
        if key != self._key:
            self._key = key
            self._repeats = 0
            self._kept = None
        kept = self._kept
        if kept and not _holds(kept, render_pass, round(x), round(y)):
            self._repeats = 0
            self._kept = kept = None
        if kept is None:
            self._repeats += 1
            if self._repeats != REPEATS + 1:
                return None
            self._kept = kept = self._keep(render_pass, batches, round(x) + MARGIN, round(y) + MARGIN)
            if kept is None:
                return None
        left = kept.left - round(x)
        top = kept.top - round(y)
        return kept.picture[top : top + target.size[1], left : left + target.size[0]], len(batches)

    def _keep(self, render_pass: Pass, batches: list[Batch], left: int, top: int) -> _Kept | None:
        """None if the batches would not give the same bytes elsewhere, or in a later frame."""
        scale = render_pass.scale
        linear = batches[0].matrix[:4]
        textures = []
        for batch in batches:
            if is_any_resampled(batch.primitives, [number * scale for number in batch.matrix]):
                return None
            for index in {index for _, _, index in batch.texture_runs() if index is not None}:
                texture = _lasting_texture(render_pass, index)
                if texture is None:
                    return None
                textures.append((index, weakref.ref(texture), texture.revision))
        width, height = render_pass.target.size
        target = Target((width + 2 * MARGIN, height + 2 * MARGIN), render_pass.target.background)
        moved = [batch._replace(matrix=(*linear, left / scale, top / scale)) for batch in batches]
        return _Kept(self._draw(Pass(target, moved, render_pass.textures, scale)), left, top, textures)


def _first_batches(render_pass: Pass) -> list[Batch]:
    """The large batches of quads that it begins with, under one matrix and no clip."""

    def is_like_first(batch: Batch) -> bool:
        is_large = len(batch.primitives) >= MIN_QUADS and batch.primitives.itemsize == QUAD.itemsize
        return is_large and batch.clip is None and batch.matrix == render_pass.batches[0].matrix

    return list(takewhile(is_like_first, render_pass.batches))


def _lasting_texture(render_pass: Pass, index: int) -> Texture | KeptTarget | None:
    texture = render_pass.textures[index] if index < len(render_pass.textures) else None
    return None if isinstance(texture, Target) else texture


def _holds(kept: _Kept, render_pass: Pass, x: int, y: int) -> bool:
    """Whether it has the pass's textures, and all of the view that puts the quads' origin at (x, y)."""
    for index, reference, revision in kept.textures:
        texture = _lasting_texture(render_pass, index)
        if texture is None or texture.revision != revision or texture is not reference():
            return False
    return 0 <= kept.left - x <= 2 * MARGIN and 0 <= kept.top - y <= 2 * MARGIN
