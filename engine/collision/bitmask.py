"""`BitMask`: which pixels are solid, one bit each."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

SMALL = 128  # a mask no larger each way also lives in one integer, so that a test is one shift and one AND
STRIDE = 2 * SMALL  # bits to a row there: room for a row to be shifted without running into the next
# A larger mask has such an integer for each step this long, which holds all that a small one could meet.
BLOCK_STEP = 64


class BitMask:
    """Made from a height × width array. It never changes."""

    def __init__(self, grid: NDArray[np.generic]) -> None:
        self.height: int = grid.shape[0]
        self.width: int = grid.shape[1]
        # With a spare row and byte, so that every pixel has a neighbour below and to its right.
        self._bits = np.zeros((self.height + 1, (self.width + 7) // 8 + 1), np.uint8)
        self._bits[:-1, :-1] = np.packbits(grid.astype(bool, copy=False), axis=1, bitorder="little")
        self.as_integer: int | None = None
        self._blocks: dict[tuple[int, int], int] = {}  # by the left and top of each
        if self.width <= SMALL and self.height <= SMALL:
            self.as_integer = self._block(0, 0)

    def is_solid(self, column: int, row: int) -> bool:
        """Whether this pixel is solid; those outside are not."""
        return 0 <= column < self.width and 0 <= row < self.height and bool(self.rows[row] >> column & 1)

    def overlaps_at(self, other: BitMask, dx: int, dy: int) -> bool:
        """Whether they share a solid pixel with `other`'s top left at (dx, dy). A hot path."""
        if not (-other.width < dx < self.width and -other.height < dy < self.height):
            return False
        ours = self.as_integer
        theirs = other.as_integer
        if ours is not None:
            if theirs is None:
                return other._overlaps_small(ours, -dx, -dy)
            shift = dy * STRIDE + dx
            return (ours >> shift & theirs if shift >= 0 else theirs >> -shift & ours) != 0
        if theirs is not None:
            return self._overlaps_small(theirs, dx, dy)
        if dx < 0:
            return other.overlaps_at(self, -dx, -dy)
        top = max(dy, 0)
        bottom = min(dy + other.height, self.height)
        return any(a >> dx & b for a, b in zip(self.rows[top:bottom], other.rows[top - dy : bottom - dy], strict=True))

    def any_in(self, left: int, top: int, right: int, bottom: int) -> bool:
        """Whether any pixel of this window is solid."""
        columns = (1 << right) - (1 << left)
        return any(row & columns for row in self.rows[top:bottom])

    def area(self, left: int, top: int, width: int, height: int) -> NDArray[np.bool_]:
        """A copy of a rectangle, as booleans."""
        packed = self._bits[top : top + height, left // 8 : (left + width + 7) // 8]
        return np.unpackbits(packed, axis=1, bitorder="little")[:, left % 8 : left % 8 + width].view(bool)

    def pairs(self, columns: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bit of each of these pixels with its right neighbour's above it; and the same one row down."""
        stride = self._bits.shape[1]
        words = np.ndarray(self._bits.size - 1, "<u2", self._bits.data, strides=(1,))
        at = rows * stride + (columns >> 3)
        shift = columns & 7
        return words[at] >> shift & 3, words[at + stride] >> shift & 3

    def pairs_at(self, column: int, row: int) -> tuple[int, int]:
        """`pairs`, for one pixel."""
        rows = self.rows
        return rows[row] >> column & 3, rows[row + 1] >> column & 3

    def _overlaps_small(self, small: int, dx: int, dy: int) -> bool:
        across = dx % BLOCK_STEP
        down = dy % BLOCK_STEP
        corner = dx - across, dy - down
        block = self._blocks.get(corner)
        if block is None:
            block = self._blocks[corner] = self._block(*corner)
        return block != 0 and (small << (down * STRIDE + across)) & block != 0

    def _block(self, left: int, top: int) -> int:
        """The pixels from there on, as an integer with STRIDE bits to a row. `left` is a multiple of 8."""
        side = BLOCK_STEP + SMALL
        part = self._bits[max(top, 0) : top + side, max(left, 0) // 8 : (left + side) // 8]
        row = max(-top, 0)
        column = max(-left, 0) // 8
        spaced = np.zeros((row + len(part), STRIDE // 8), np.uint8)
        spaced[row:, column : column + part.shape[1]] = part
        return int.from_bytes(spaced.tobytes(), "little")

    @cached_property
    def rows(self) -> list[int]:
        """Each row as an integer, whose lowest bit is its first pixel, and then the spare row."""
        return [int.from_bytes(row.tobytes(), "little") for row in self._bits]

    @cached_property
    def unpacked(self) -> NDArray[np.bool_]:
        """All of it as booleans."""
        return self.area(0, 0, self.width, self.height)


# A collider on the screen's grid: an outer mask, an inner one of the same size, and the pixel of their top left. It is
# solid on all of the inner and on nothing outside the outer. If it is exact, they are one object.
PlacedMask = tuple[BitMask, BitMask, int, int]


def overlap(one: PlacedMask, other: PlacedMask) -> bool | None:
    """Whether they share a solid pixel; None if they are too close to tell. A hot path."""
    outer, inner, left, top = one
    other_outer, other_inner, x, y = other
    if not outer.overlaps_at(other_outer, x - left, y - top):
        return False
    return (inner is outer and other_inner is other_outer) or inner.overlaps_at(other_inner, x - left, y - top) or None
