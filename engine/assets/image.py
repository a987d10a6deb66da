"""A decoded picture, and the part of one that a sprite shows."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]


def premultiply(pixels: Pixels) -> Pixels:
    """Straight RGBA to premultiplied, rounded to nearest."""
    result = pixels.copy()
    result[..., :3] = (pixels[..., :3].astype(np.uint16) * pixels[..., 3:] + 127) // 255
    return result


def unpremultiply(pixels: Pixels) -> Pixels:
    """Premultiplied RGBA to straight, rounded to nearest; black where it is transparent."""
    alpha = pixels[..., 3:].astype(np.uint16)
    straight = (pixels[..., :3].astype(np.uint16) * 255 + alpha // 2) // np.maximum(alpha, 1)
    result = pixels.copy()
    result[..., :3] = np.minimum(straight, 255) * (alpha > 0)
    return result


@dataclass(frozen=True, eq=False)
class Image:
    """A picture, with the facts that decide what it costs on the device."""

    pixels: Pixels = field(repr=False)  # height × width × 4, straight RGBA, top row first
    format: str = "rgba8888"  # as the GPU holds it; a key of BITS_PER_PIXEL
    container: str = "png"  # "pvr" is uploaded as it is; any other is padded to powers of two
    mip_levels: int = 1  # counts level 0
    path: Path | None = None
    premultiplied: bool = False  # the file was; `pixels` are straight all the same
    twin: Image | None = field(default=None, repr=False)  # an earlier load of the same content, which lends its texels

    revision = 0  # an image never changes; see display_list.Texture

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        return int(self.pixels.shape[0])

    @property
    def name(self) -> str:
        return self.path.name if self.path else "image"

    @cached_property
    def texels(self) -> Pixels:
        """The premultiplied pixels, which the renderers sample."""
        if self.twin is not None and self.twin.pixels is self.pixels:
            return self.twin.texels
        return premultiply(np.ascontiguousarray(self.pixels))


# What the GPU stores: it widens RGB888 to four bytes.
BITS_PER_PIXEL = {
    "rgba8888": 32, "bgra8888": 32, "rgb888": 32,
    "rgba4444": 16, "argb4444": 16, "rgba5551": 16, "argb1555": 16, "rgb565": 16, "ai88": 16,
    "a8": 8, "i8": 8, "pvrtc4": 4, "pvrtc2": 2,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Frame:
    """A named picture within an image: all of it, or one entry of an atlas. Lengths are in texels."""

    name: str
    image: Image
    x: int  # the top left corner in the image
    y: int
    width: int  # the trimmed size, upright
    height: int
    source_width: float  # the size before trimming
    source_height: float
    left: float = 0  # where the trimmed picture lies in the untrimmed one
    top: float = 0
    rotated: bool = False  # stored turned 90° clockwise, so that it covers height × width
    scale: float = 1  # texels to a point: 2 for @2x art

    @classmethod
    def whole(cls, image: Image, name: str | None = None, scale: float = 1) -> Frame:
        return cls(name or image.name, image, 0, 0, image.width, image.height, image.width, image.height, scale=scale)

    def _cut(self, sheet: NDArray[Any]) -> NDArray[Any]:
        """Its part of an array that has its image's size, upright."""
        across, down = (self.height, self.width) if self.rotated else (self.width, self.height)
        return np.rot90(sheet[self.y : self.y + down, self.x : self.x + across], int(self.rotated))

    @property
    def pixels(self) -> Pixels:
        """A copy of the picture, upright and at its untrimmed size. An offset of half a texel is rounded down."""
        trimmed = self._cut(self.image.pixels)
        result = np.zeros((math.ceil(self.source_height), math.ceil(self.source_width), 4), np.uint8)
        left, top = math.floor(self.left), math.floor(self.top)
        trimmed = trimmed[max(-top, 0) :, max(-left, 0) :]
        place = result[max(top, 0) :, max(left, 0) :][: trimmed.shape[0], : trimmed.shape[1]]
        place[:] = trimmed[: place.shape[0], : place.shape[1]]
        return result
