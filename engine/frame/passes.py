"""What renderers draw: passes, each a target and its batches of quads or triangles, and the rules that they follow.

A frame is a sequence of passes. The last one's target is the screen, and a pass may sample the target of an earlier one
as a texture. Targets and textures both hold premultiplied RGBA.

A quad is the box (`left`, `top`, `width`, `height`), rotated clockwise by `rotation` degrees about the origin, moved to
(`x`, `y`), put through its batch's matrix, and multiplied by the pass's `scale` to give pixels. A negative width or
height mirrors it: the source's first column always lies at `left`, its first row at `top`. A triangle's corners go
through the same matrix and scale.

- A pixel is drawn if its centre is inside the primitive and the clip. Left and top edges count and right and bottom
  ones do not, so neighbours neither overlap nor leave a seam. No blend changes a pixel that is not drawn.
- Sampling is clamped to `source`, or with REPEAT wraps within it, so nothing bleeds in from the rest of an atlas.
- SMOOTH samples bilinearly, except that a quad which maps texels one to one onto pixels (unrotated, or rotated by right
  angles) takes the nearest texel, so that art and text at fractional positions stay sharp.
- `color` is straight RGBA, and multiplies the texels.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.geometry.matrix import IDENTITY, Matrix

# The order of a record's bytes stands only here. Packers, shaders and the trace work out their offsets from it.
QUAD = np.dtype(
    [
        ("x", "<f4"),
        ("y", "<f4"),
        ("rotation", "<f4"),
        ("left", "<f4"),
        ("top", "<f4"),
        ("width", "<f4"),
        ("height", "<f4"),
        ("source", "<u2", 4),  # x, y, width and height of the area in the texture
        ("color", "u1", 4),
        ("texture", "<u2"),  # an index into `textures`
        ("flags", "<u2"),
        ("look", "<u4"),  # on the first quad of a drawn item, an index into `looks`; otherwise 0
    ]
)

TRIANGLE = np.dtype(
    [
        ("xy", "<f4", (3, 2)),
        ("uv", "<f4", (3, 2)),  # from 0 to 1 across the picture in `source`
        ("color", "u1", (3, 4)),
        ("source", "<u2", 4),
        ("texture", "<u2"),
        ("flags", "<u2"),
    ]
)

SMOOTH = 1
SOLID = 4  # plain `color`: the texture is not sampled
ROTATED = 8  # the source area holds the picture rotated 90° clockwise
REPEAT = 16  # triangles only

# With `s` the source, `d` what is under it, and `sa` and `da` their alphas, each channel and alpha itself becomes:
BLEND_MODES = (
    "normal",  # s + d·(1 − sa)
    "additive",  # s + d
    "multiply",  # s·(1 − da) + d·(s + 1 − sa)
    "screen",  # s + d·(1 − s)
    "destination_in",  # d·sa, which is a mask
    "destination_out",  # d·(1 − sa), which is an inverted mask
)
_ERASING = ("destination_in", "destination_out")  # not for the screen, since a browser's canvas has no alpha

Box = tuple[float, float, float, float]  # left, top, right, bottom


class Texture(Protocol):
    """Pixels to sample. Hashable by identity and weakly referable, so that a renderer can cache its upload."""

    @property
    def texels(self) -> NDArray[np.uint8]:
        """Height × width × 4, premultiplied RGBA, C-contiguous."""

    @property
    def revision(self) -> int:
        """Goes up when `texels` gains content. Areas that earlier frames sample never change."""


@dataclass(slots=True, eq=False)
class Target:
    """A picture that a pass draws, and that the later passes of the same frame may sample.

    Its pixels last for that frame only, and renderers reuse the memory. The object holds none, so it may serve in many
    frames. A primitive that samples it before a pass has drawn it is left out.
    """

    size: tuple[int, int]  # in pixels, at least 1 × 1
    background: tuple[int, int, int, int] = (0, 0, 0, 0)  # premultiplied; each pass into it starts from this


@dataclass(eq=False)
class KeptTarget:
    """The picture that some passes end with, as a texture.

    A renderer draws it when something first samples it, and keeps the pixels as it keeps those of any texture. It has
    its own passes, so that any frame can be drawn alone: after a seek, or when a browser has lost its context.
    """

    passes: Sequence[Pass]

    revision = 0  # it never changes


Sampled = Texture | Target | KeptTarget


class Batch(NamedTuple):
    """Primitives of one kind that share a blend mode, a transform and a clip."""

    primitives: NDArray[np.void]  # QUAD or TRIANGLE records, never empty
    blend: str = "normal"  # one of BLEND_MODES
    matrix: Matrix = IDENTITY
    clip: Box | None = None  # in game units, after the matrix

    def texture_runs(self) -> list[tuple[int, int, int | None]]:
        """The first primitive of each run of one texture, the one after its last, and that texture's index.

        Solid primitives sample nothing, so they join the run that they are in. If all are solid, the index is None.
        """
        primitives = self.primitives
        flags = primitives["flags"]
        textures = primitives["texture"]
        if not (flags.item(0) & SOLID or np.count_nonzero(textures != textures[0])):
            return [(0, len(primitives), textures.item(0))]
        textured = (flags & SOLID == 0).nonzero()[0]
        if not len(textured):
            return [(0, len(primitives), None)]
        textures = textures[textured]
        changes = (textures[1:] != textures[:-1]).nonzero()[0] + 1
        starts = [0, *textured[changes].tolist()]
        stops = [*starts[1:], len(primitives)]
        indices = [int(textures[0]), *textures[changes].tolist()]
        return list(zip(starts, stops, indices, strict=True))


def copy_of(primitives: NDArray[np.void]) -> NDArray[np.void]:
    """Their own `copy` goes field by field, and for a thousand takes about ten times as long."""
    return np.ascontiguousarray(primitives).view(np.uint8).copy().view(primitives.dtype)


def is_any_resampled(quads: NDArray[np.void], to_pixels: Sequence[float], among: Any = True) -> bool:
    """False only if each quad, of those that `among` picks, is unrotated and has exactly a texel to each pixel."""
    across, skew_y, skew_x, down, _, _ = to_pixels
    if skew_x or skew_y:
        return True
    source = quads["source"]
    for field, factor, texels in (("width", across, source[:, 2]), ("height", down, source[:, 3])):
        with np.errstate(all="ignore"):
            is_stretched = np.abs(quads[field] * factor) != texels.astype(np.float32)
        if np.count_nonzero(is_stretched & among):
            return True
    is_turned = (quads["rotation"] != 0) | (quads["flags"] & ROTATED != 0)
    return bool(np.count_nonzero(is_turned & among))


@dataclass(slots=True, eq=False)
class Pass:
    """A target, and the batches that are drawn into it in order. It never changes once made."""

    target: Target
    batches: Sequence[Batch]
    textures: Sequence[Sampled] = ()  # what the primitives' `texture` is an index into
    scale: float = 1  # pixels to a game unit

    @property
    def is_opaque(self) -> bool:
        """Whether every pixel is sure to stay opaque, so that a renderer need not work out alpha."""
        return self.target.background[3] == 255 and not any(batch.blend in _ERASING for batch in self.batches)


class Drawing(Protocol):
    """All that a renderer reads of a frame or a kept target."""

    @property
    def passes(self) -> Sequence[Pass]:
        """In the order that they are drawn. The last one's target is the result."""
