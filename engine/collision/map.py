"""Which pixels of a picture are solid, one bit each."""

from __future__ import annotations

import math
import reprlib
import shlex
import sys
import warnings
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.assets.image import Frame, Image
from engine.assets.masks import SOLID_FROM, load_mask
from engine.errors import InvalidValueError, PocketsimWarning, UsageError

SMALL = 128  # a map no larger each way also lives in one integer, so that a test is one shift and one AND
STRIDE = 2 * SMALL  # bits to a row there: room for a row to be shifted without running into the next

# A launch loads its own Image objects, so it sees a mask file as it is then.
_maps: WeakKeyDictionary[Image, dict[float, CollisionMap]] = WeakKeyDictionary()
_owed_a_warning: WeakSet[Image] = WeakSet()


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
        # With a spare row and byte, so that every pixel has a neighbour below and to its right.
        self._bits = np.zeros((self.height + 1, (self.width + 7) // 8 + 1), np.uint8)
        self._bits[:-1, :-1] = np.packbits(grid.astype(bool, copy=False), axis=1, bitorder="little")
        self._small = None
        if self.width <= SMALL and self.height <= SMALL:
            spaced = np.zeros((self.height + 1, STRIDE // 8), np.uint8)
            spaced[:, : self._bits.shape[1]] = self._bits
            self._small = int.from_bytes(spaced.tobytes(), "little")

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
        if image in _owed_a_warning:
            _owed_a_warning.remove(image)
            warnings.warn(
                f"{image.name} is PVRTC, which the phone never decompresses, so it could not make a collision map "
                f"from it. Run `pocketsim mask {shlex.quote(str(image.path or 'IMAGE'))}` and keep the mask beside it.",
                PocketsimWarning,
                stacklevel=_levels_up_to_the_game(),
            )
        return found

    @property
    def solid(self) -> NDArray[np.bool_]:
        """A copy of the map as an array, height × width."""
        return self._area(0, 0, self.width, self.height)

    def overlaps(self, other: CollisionMap, offset: tuple[float, float] = (0, 0)) -> bool:
        """Whether the two share a solid pixel when `other`'s top left lies at `offset` from this map's."""
        if not isinstance(other, CollisionMap):
            raise UsageError(f"overlaps takes another CollisionMap, not {reprlib.repr(other)}.")
        try:
            dx, dy = (math.ceil(part - 0.5) for part in offset)  # the pixel on which it would be drawn
        except (TypeError, ValueError, OverflowError):
            raise InvalidValueError(f"The offset must be two numbers, (dx, dy), not {reprlib.repr(offset)}.") from None
        return self._meets(other, dx, dy)

    def __repr__(self) -> str:
        return f"<CollisionMap {self.width}×{self.height}, {self.count} solid>"

    # What follows serves the rest of this package.

    def _meets(self, other: CollisionMap, dx: int, dy: int) -> bool:
        """`overlaps`, unchecked. A hot path."""
        if not (-other.width < dx < self.width and -other.height < dy < self.height):
            return False
        ours, theirs = self._small, other._small
        if ours is not None and theirs is not None:
            shift = dy * STRIDE + dx
            return (ours >> shift & theirs if shift >= 0 else theirs >> -shift & ours) != 0
        if dx < 0:
            return other._meets(self, -dx, -dy)
        top, bottom = max(dy, 0), min(dy + other.height, self.height)
        return any(
            a >> dx & b for a, b in zip(self._rows[top:bottom], other._rows[top - dy : bottom - dy], strict=True)
        )

    def _any_in(self, left: int, top: int, right: int, bottom: int) -> bool:
        columns = (1 << right) - (1 << left)
        return any(row & columns for row in self._rows[top:bottom])

    def _area(self, left: int, top: int, width: int, height: int) -> NDArray[np.bool_]:
        packed = self._bits[top : top + height, left // 8 : (left + width + 7) // 8]
        return np.unpackbits(packed, axis=1, bitorder="little")[:, left % 8 : left % 8 + width].view(bool)

    def _pairs(self, columns: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bit of each of these pixels with its right neighbour's above it; and the same one row down."""
        stride = self._bits.shape[1]
        words = np.ndarray(self._bits.size - 1, "<u2", self._bits.data, strides=(1,))
        at, shift = rows * stride + (columns >> 3), columns & 7
        return words[at] >> shift & 3, words[at + stride] >> shift & 3

    @cached_property
    def _rows(self) -> list[int]:
        return [int.from_bytes(row.tobytes(), "little") for row in self._bits[:-1]]


def map_of(image: Image, threshold: float = SOLID_FROM) -> CollisionMap:
    """The image's one map, with no warning: for looking at, rather than for a game to use."""
    maps = _maps.setdefault(image, {})
    if threshold not in maps:
        mask = load_mask(image)
        if mask is None and not maps and image.format.startswith("pvrtc"):
            _owed_a_warning.add(image)
        maps[threshold] = CollisionMap(image.pixels[..., 3] >= threshold if mask is None else mask)
    return maps[threshold]


def _levels_up_to_the_game() -> int:
    frame, levels = sys._getframe(1), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("engine."):
        frame, levels = frame.f_back, levels + 1
    return levels
