"""A decoded picture, and the part of one that a sprite shows."""

from __future__ import annotations

import hashlib
import math
import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.assets.limits import MAX_SIDE
from engine.errors import InvalidValueError, UsageError

Pixels = NDArray[np.uint8]


def premultiply(pixels: Pixels) -> Pixels:
    """Straight RGBA to premultiplied, rounded to nearest."""
    result = pixels.copy()
    alpha = np.ascontiguousarray(pixels[..., 3])
    if alpha.min(initial=255) < 255:
        for channel in range(3):  # numpy is slow along an axis as short as the channels'
            result[..., channel] = (pixels[..., channel].astype(np.uint16) * alpha + 127) // 255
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
    """A picture from `load_image`, or made in code with `Image(array)`.

    The array is height × width × 4 (straight RGBA), × 3 (RGB) or height × width (grey), with whole numbers from 0 to
    255, top row first. A Pillow image will do. The image keeps a read-only copy, and never changes.
    """

    pixels: Pixels = field(repr=False)  # height × width × 4
    format: str = "rgba8888"  # as the GPU holds it; a key of BITS_PER_PIXEL
    container: str = "png"  # "pvr" is uploaded as it is; any other is padded to powers of two
    mip_levels: int = 1  # counts level 0
    path: Path | None = None
    premultiplied: bool = False  # the file was; `pixels` are straight all the same
    cached_source: Image | None = field(default=None, repr=False)  # the cache's copy, which shares its texels
    name: str = ""  # by default the file's name, or "image"

    revision = 0  # an image never changes
    density = 1.0  # pixels to a unit. One from `render_image` has the screen's

    def __post_init__(self) -> None:
        object.__setattr__(self, "pixels", _read_only_rgba(self.pixels))
        object.__setattr__(self, "name", self.name or (self.path.name if self.path else "image"))

    @property
    def width(self) -> int:
        """The width in pixels."""
        return int(self.pixels.shape[1])

    @property
    def height(self) -> int:
        """The height in pixels."""
        return int(self.pixels.shape[0])

    @cached_property
    def digest(self) -> int:
        """64 bits that stand for the size and pixels, the same on every host."""
        content = hashlib.blake2b(f"{self.width}x{self.height}".encode(), digest_size=8)
        content.update(np.ascontiguousarray(self.pixels).data)
        return int.from_bytes(content.digest(), "little")

    @cached_property
    def texels(self) -> Pixels:
        """The premultiplied pixels, which the renderers sample."""
        if self.cached_source is not None and self.cached_source.pixels is self.pixels:
            return self.cached_source.texels
        return premultiply(np.ascontiguousarray(self.pixels))

    @property
    def stored(self) -> Image:
        """The texture as the device holds it, whose size decides its cost. See `ExtendedSheet`."""
        return self

    def from_stored(self, array: NDArray[Any]) -> NDArray[Any]:
        """Rearrange an array with the size of `stored`, such as a mask, to match `pixels`."""
        return array


# The name of the font that each bitmap font's page was loaded for, since a page that is too large has another fix.
font_of_page: WeakKeyDictionary[Image, str] = WeakKeyDictionary()
# Why `pocketsim pack` leaves an image alone, as the start of a sentence, since it is then no fix for one too large.
never_packed: WeakKeyDictionary[Image, str] = WeakKeyDictionary()


def _read_only_rgba(picture: Any) -> Pixels:
    expected = "Image takes an array of height × width × 4 (RGBA) or × 3 (RGB), with whole numbers from 0 to 255"
    if isinstance(picture, str | os.PathLike):
        raise UsageError(f"{expected}. To read a file, write load_image({os.fspath(picture)!r}).")
    try:
        pixels = np.asarray(picture.convert("RGBA") if hasattr(picture, "convert") else picture)
    except ValueError:
        raise UsageError(f"{expected}, and its rows must all have one length.") from None
    if pixels.dtype.kind not in "iu" or pixels.ndim < 2 or pixels.shape[2:] not in ((), (3,), (4,)):
        fix = " Convert values from 0 to 1 with (array * 255).round().astype('uint8')."
        raise UsageError(f"{expected}, not {pixels.dtype} {pixels.shape}.{fix if pixels.dtype.kind in 'fb' else ''}")
    if not pixels.size or max(pixels.shape) > MAX_SIDE:
        raise InvalidValueError(f"An image's sides are from 1 to {MAX_SIDE}, not {pixels.shape[1]}×{pixels.shape[0]}.")
    if pixels.dtype != np.uint8 and not 0 <= pixels.min() <= pixels.max() <= 255:
        raise InvalidValueError(f"{expected}, not from {pixels.min()} to {pixels.max()}.")
    if pixels.dtype == np.uint8 and pixels.shape[2:] == (4,) and not pixels.flags.writeable:
        return pixels
    rgba = np.empty((*pixels.shape[:2], 4), np.uint8)
    if pixels.shape[2:] == (4,):
        rgba[:] = pixels
    else:
        rgba[..., :3] = np.atleast_3d(pixels)
        rgba[..., 3] = 255
    rgba.flags.writeable = False
    return rgba


# What the GPU stores: it widens RGB888 to four bytes.
BITS_PER_PIXEL = {
    "rgba8888": 32,
    "bgra8888": 32,
    "rgb888": 32,
    "rgba4444": 16,
    "argb4444": 16,
    "rgba5551": 16,
    "argb1555": 16,
    "rgb565": 16,
    "ai88": 16,
    "a8": 8,
    "i8": 8,
    "pvrtc4": 4,
    "pvrtc2": 2,
}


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
    pivot: tuple[float, float] | None = None  # from its atlas: fractions of the untrimmed size, from the top left
    duration: float | None = None  # from its atlas: seconds on screen in an animation
    parent: tuple[Frame, tuple[float, float, float, float]] | None = field(default=None, repr=False)  # see `part`

    @classmethod
    def whole(cls, image: Image, name: str | None = None, scale: float = 1) -> Frame:
        """The frame that shows all of an image."""
        return cls(
            name=name or image.name,
            image=image,
            x=0,
            y=0,
            width=image.width,
            height=image.height,
            source_width=image.width,
            source_height=image.height,
            scale=scale,
        )

    def part(self, x: float, y: float, width: float, height: float, name: str) -> Frame:
        """The frame that shows a rectangle of the untrimmed picture, given in points."""
        area = x, y, width, height
        x, y, width, height = (length * self.scale for length in area)
        # Its edges within the trimmed picture, on whole texels.
        left, right = (min(max(math.floor(edge - self.left + 0.5), 0), self.width) for edge in (x, x + width))
        top, bottom = (min(max(math.floor(edge - self.top + 0.5), 0), self.height) for edge in (y, y + height))
        across = self.height - bottom if self.rotated else left
        down = left if self.rotated else top
        empty = left == right or top == bottom
        return replace(
            self,
            name=name,
            x=self.x + across,
            y=self.y + down,
            width=right - left,
            height=bottom - top,
            source_width=width,
            source_height=height,
            pivot=None,
            duration=None,
            parent=(self, area),
            left=0 if empty else self.left + left - x,
            top=0 if empty else self.top + top - y,
        )

    def cut(self, sheet: NDArray[Any]) -> NDArray[Any]:
        """The frame's part of an array that has its image's size, upright."""
        across = self.height if self.rotated else self.width
        down = self.width if self.rotated else self.height
        return np.rot90(sheet[self.y : self.y + down, self.x : self.x + across], int(self.rotated))

    @property
    def pixels(self) -> Pixels:
        """A copy of the picture, upright and at its untrimmed size. An offset of half a texel is rounded down."""
        trimmed = self.cut(self.image.pixels)
        result = np.zeros((math.ceil(self.source_height), math.ceil(self.source_width), 4), np.uint8)
        left = math.floor(self.left)
        top = math.floor(self.top)
        trimmed = trimmed[max(-top, 0) :, max(-left, 0) :]
        place = result[max(top, 0) :, max(left, 0) :][: trimmed.shape[0], : trimmed.shape[1]]
        place[:] = trimmed[: place.shape[0], : place.shape[1]]
        return result
