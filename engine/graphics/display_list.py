"""The display list: one frame as packed textured quads, and the contract that both renderers keep.

A quad is the box (`left`, `top`, `width`, `height`), turned clockwise by `rotation` degrees about the origin,
moved to (`x`, `y`), put through its state's matrix, and multiplied by the list's `scale` to give pixels.
A negative width or height mirrors it: the source's first column always lies at `left`, its first row at `top`.

- A pixel is drawn if its centre is inside the quad and the clip. Left and top edges count and right and
  bottom ones do not, so neighbours neither overlap nor leave a seam.
- Sampling is clamped to `source`, so nothing bleeds in from the rest of an atlas.
- SMOOTH samples bilinearly, except that a quad which maps texels one to one onto pixels (unturned, or turned
  by right angles) takes the nearest texel, so that art and text at fractional positions stay sharp.
- Texels are premultiplied. `color` is straight RGBA and multiplies them.
- The frame starts as `background`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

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
        ("label", "<u2"),  # an index into `labels`; renderers ignore it
        ("tag", "<u2"),  # a digest of what the game asked for, on one quad of each thing drawn; else 0
    ]
)

SMOOTH = 1
ADDITIVE = 2  # add to the picture, saturating, instead of covering it
SOLID = 4  # plain `color`: the texture is not sampled
ROTATED = 8  # the source area holds the picture turned 90° clockwise
FIRST = 16  # the first quad of a sprite, text or shape; renderers ignore it

MAX_COORDINATE = 1e7  # the canvas refuses positions and lengths beyond this, and NaN

Matrix = tuple[float, float, float, float, float, float]  # x' = a·x + c·y + e, y' = b·x + d·y + f
Box = tuple[float, float, float, float]  # left, top, right, bottom
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class Texture(Protocol):
    """Pixels to sample. Hashable by identity and weakly referable, so that a renderer can cache its upload."""

    @property
    def texels(self) -> NDArray[np.uint8]:
        """Height × width × 4, premultiplied RGBA, C-contiguous."""

    @property
    def revision(self) -> int:
        """Goes up when `texels` gains content. Areas that earlier quads sample never change."""


class State(NamedTuple):
    """The transform and clip of the quads from `start` up to the next state's."""

    start: int
    matrix: Matrix = IDENTITY
    clip: Box | None = None  # in points, after the matrix


class Label(NamedTuple):
    kind: str  # "sprite", "text" or "shape"
    name: str


@dataclass(slots=True, eq=False)
class DisplayList:
    """All that one frame draws, bottom first. It never changes once made."""

    data: bytes | bytearray
    textures: Sequence[Texture]
    size: tuple[int, int]  # the viewport, in points
    scale: float = 1  # pixels to a point
    states: Sequence[State] = (State(0),)  # ascending, from quad 0; a state may hold no quads
    background: tuple[int, int, int] = (0, 0, 0)
    labels: Sequence[Label] = ()
    owners: Sequence[tuple[int, object]] = ()  # (first quad, the layer that drew from there on, or None: the system)
    notes: bytes | bytearray = b""  # a digest of what the game asked for that no quad's tag covers

    @property
    def quads(self) -> NDArray[np.void]:
        return np.frombuffer(self.data, QUAD)

    @property
    def pixel_size(self) -> tuple[int, int]:
        return round(self.size[0] * self.scale), round(self.size[1] * self.scale)


def look_alike(one: DisplayList, other: DisplayList) -> bool:
    """Whether two frames are certain to give the same pixels, which equal checksums do not promise."""
    return (
        one.data == other.data
        and one.textures is other.textures
        and (one.states, one.size, one.background) == (other.states, other.size, other.background)
    )
