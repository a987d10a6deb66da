"""`CollisionMap`: the solid pixels of a picture."""

from __future__ import annotations

import math
import reprlib
import warnings
from dataclasses import replace
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets.images.image import Frame, Image
from engine.assets.images.masks import SOLID_FROM, load_mask
from engine.collision.bitmask import BitMask
from engine.errors import InvalidValueError, PocketsimWarning, UsageError
from engine.files import shell_path
from engine.host import context

# A launch loads its own Image objects, so it sees a mask file as it is then.
_maps: WeakKeyDictionary[Image, dict[float, CollisionMap]] = WeakKeyDictionary()
_pending_warnings: WeakSet[Image] = WeakSet()


class CollisionMap:
    """The solid pixels of a picture. It never changes."""

    def __init__(self, solid: ArrayLike) -> None:
        """`solid` is height × width, true where the picture is solid."""
        grid = np.asarray(solid)
        if grid.ndim != 2:
            raise InvalidValueError(
                "A CollisionMap is made from rows of true and false, or by CollisionMap.from_image."
            )
        self.height: int = grid.shape[0]
        self.width: int = grid.shape[1]
        self.count = int(np.count_nonzero(grid))
        """How many pixels are solid."""
        self._pocketsim = BitMask(grid)

    @classmethod
    def from_image(cls, image: Image | Frame, threshold: float = SOLID_FROM) -> CollisionMap:
        """The map of an image or an atlas frame: its mask file if it has one, else where alpha reaches `threshold`."""
        if not (isinstance(threshold, int | float | np.number) and 0 <= threshold <= 255) or 0 < threshold < 1:
            raise InvalidValueError(f"threshold is the least alpha that is solid, from 0 to 255, not {threshold!r}.")
        if isinstance(image, Frame):
            sheet = cls.from_image(image.image, threshold).solid.view(np.uint8)
            as_pixels = Image(np.broadcast_to(sheet[..., None], (*sheet.shape, 4)))
            return cls(replace(image, image=as_pixels).pixels[..., 3])
        if not isinstance(image, Image):
            raise UsageError(f"from_image takes an image from load_image(path), not {reprlib.repr(image)}.")
        found = map_of(image, threshold)
        if image in _pending_warnings:
            _pending_warnings.remove(image)
            warnings.warn(
                f"{image.name} is PVRTC, which the phone never decompresses, so it could not make a collision map "
                f"from it. Run `pocketsim mask {shell_path(image.path or 'IMAGE')}` and keep the mask beside it.",
                PocketsimWarning,
                stacklevel=context.game_stack_level(),
            )
        return found

    @property
    def solid(self) -> NDArray[np.bool_]:
        """A copy of the map as an array, height × width."""
        return self._pocketsim.area(0, 0, self.width, self.height)

    def overlaps(self, other: CollisionMap, offset: tuple[float, float] = (0, 0)) -> bool:
        """Whether the two share a solid pixel when `other`'s top left lies at `offset` from this map's."""
        if not isinstance(other, CollisionMap):
            raise UsageError(f"overlaps takes another CollisionMap, not {reprlib.repr(other)}.")
        try:
            dx, dy = (math.ceil(part - 0.5) for part in offset)  # the pixel on which it would be drawn
        except (TypeError, ValueError, OverflowError):
            raise InvalidValueError(f"The offset must be two numbers, (dx, dy), not {reprlib.repr(offset)}.") from None
        return self._pocketsim.overlaps_at(other._pocketsim, dx, dy)

    def __repr__(self) -> str:
        return f"<CollisionMap {self.width}×{self.height}, {self.count} solid>"


def mask_for_collision(image: Image) -> BitMask:
    """The bits of the map that sprites of this image collide by."""
    return CollisionMap.from_image(image)._pocketsim


def map_of(image: Image, threshold: float = SOLID_FROM) -> CollisionMap:
    """The image's one map, with no warning: for looking at, rather than for a game to use."""
    maps = _maps.setdefault(image, {})
    if threshold not in maps:
        mask = load_mask(image)
        if mask is None and not maps and image.format.startswith("pvrtc"):
            _pending_warnings.add(image)
        maps[threshold] = CollisionMap(image.pixels[..., 3] >= threshold if mask is None else mask)
    return maps[threshold]
