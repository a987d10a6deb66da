"""Half of the PVRTC encoder: the colours A and B of every block, given each pixel's weight.

Pixels are held by cell, the square between the centres of four blocks, since all of a cell's pixels are mixed from
the same four pairs of colours. Arrays of pixels are [channel ×] cell row × cell column × pixel; those of endpoints
are A or B × channel × block row × block column.
"""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.pixel_formats import widened
from engine.assets.images.pvrtc import BLOCK_HEIGHT, Words

Floats = NDArray[np.float32]

CORNERS = ((0, 0), (0, 1), (1, 0), (1, 1))
COLOUR_STEP = 255 / 31
ALPHA_STEP = 34  # a translucent colour has 3 bits of alpha, and stops at 238
DAMPING = 1e-4  # keeps a colour that no pixel depends on where it is


class BlockCells:
    """The layout of one level."""

    def __init__(self, width: int, height: int, block_width: int) -> None:
        self.block_width = block_width
        self.shape = (height // BLOCK_HEIGHT, width // block_width)
        down = np.arange(BLOCK_HEIGHT) / BLOCK_HEIGHT
        across = np.arange(block_width) / block_width
        shares = [np.outer((1 - down, down)[y], (1 - across, across)[x]).ravel() for y, x in CORNERS]
        self.shares = np.array(shares, np.float32)  # corner × pixel

    def by_block(self, picture: NDArray[Any]) -> NDArray[Any]:
        """Regroup a picture's pixels by block."""
        split = picture.reshape(*picture.shape[:-2], self.shape[0], BLOCK_HEIGHT, self.shape[1], self.block_width)
        return split.swapaxes(-3, -2).reshape(*picture.shape[:-2], *self.shape, -1)

    def by_cell(self, picture: NDArray[Any]) -> NDArray[Any]:
        """Regroup them by the cells that lie between four blocks' centres."""
        return self.by_block(np.roll(picture, (-BLOCK_HEIGHT // 2, -self.block_width // 2), (-2, -1)))

    def picture(self, cells: NDArray[Any]) -> NDArray[Any]:
        """The inverse of `by_cell`."""
        rows = cells.reshape(*self.shape, BLOCK_HEIGHT, -1).swapaxes(1, 2).reshape(self.shape[0] * BLOCK_HEIGHT, -1)
        return np.roll(rows, (BLOCK_HEIGHT // 2, self.block_width // 2), (0, 1))

    def enlarge(self, grid: Floats) -> Floats:
        """Interpolate one value for each block to one for each pixel, by cell."""
        return np.stack([np.roll(grid, (-y, -x), (-2, -1)) for y, x in CORNERS], axis=-1) @ self.shares

    def gather(self, values: Floats) -> Floats:
        """For each block, the sum of the pixels' values, each by that block's share in it."""
        sums = values @ self.shares.T
        return np.sum([np.roll(sums[..., i], corner, (-2, -1)) for i, corner in enumerate(CORNERS)], axis=0)

    def couple(self, values: Floats) -> Floats:
        """As `gather`, but also by the share of each of the 3×3 blocks around it."""
        pairs = list(product(range(4), repeat=2))
        sums = np.array([self.shares[i] * self.shares[j] for i, j in pairs]) @ values.reshape(-1, values.shape[-1]).T
        result = np.zeros((3, 3, *self.shape), np.float32)
        for (i, j), part in zip(pairs, sums, strict=True):
            y, x = CORNERS[i]
            other_y, other_x = CORNERS[j]
            result[1 + other_y - y, 1 + other_x - x] += np.roll(part.reshape(self.shape), (y, x), (0, 1))
        return result


def first_guess(cells: BlockCells, picture: Floats, counted: Floats) -> Floats:
    """The two ends of the line that best fits each block's `counted` pixels, the darker one first."""
    pixels = cells.by_block(picture)
    counted = cells.by_block(counted)
    mean = (pixels * counted).sum(-1) / counted.sum(-1)
    spread = (pixels - mean[..., None]) * counted
    covariance = np.einsum("iyxp,jyxp->ijyx", spread, spread)
    axis = np.ones_like(mean) * np.array((1, 1.3, 0.7, 0.9), np.float32)[:, None, None]
    for _ in range(6):
        axis = (covariance * axis).sum(1) + 1e-3
        axis /= np.sqrt((axis * axis).sum(0))
    along = (spread * axis[..., None]).sum(0)
    ends = np.stack([mean + axis * along.min(-1), mean + axis * along.max(-1)])
    # A flat block lies between two steps of 5 bits, and its weights can then reach the values between.
    ends[:, :3] += np.array((-3, 3), np.float32)[:, None, None, None]
    return np.stack([_nearest(ends[end], np.ones_like(mean), end) for end in (0, 1)])


def refine(cells: BlockCells, ends: Floats, target: Floats, care: tuple[Floats, Floats], mix: Floats) -> Floats:
    """Move the endpoints towards the least squared error, staying on colours that a block can hold.

    `care` weighs each pixel's colour and its alpha, and `mix` is its share of B. Blocks two apart have no pixel
    in common, so a quarter of them at a time are solved exactly, with the rest held still.
    """
    parts = (1 - mix, mix)
    pull = np.stack([[cells.gather(care[c == 3] * part * target[c]) for c in range(4)] for part in parts])
    # By AA, AB or BB, then by colour or alpha, then by neighbour.
    coupling = np.array(
        [[cells.couple(each * parts[i] * parts[j]) for each in care] for i, j in ((0, 0), (0, 1), (1, 1))]
    )
    ends = ends.copy()
    for y, x in CORNERS * 2:
        own = (..., slice(y, None, 2), slice(x, None, 2))
        near = coupling[own].take((0, 0, 0, 1), axis=1)
        wrapped = np.pad(ends, ((0, 0), (0, 0), (1, 1), (1, 1)), "wrap")
        slope = pull[own].copy()
        for down, across in product(range(3), repeat=2):
            a, b = wrapped[..., down : down + cells.shape[0], across : across + cells.shape[1]][own]
            slope -= near[:2, :, down, across] * a + near[1:, :, down, across] * b
        ends[own] = _best_pair(ends[own], slope, *near[:, :, 1, 1])
    return ends


def _best_pair(ends: Floats, slope: Floats, aa: Floats, ab: Floats, bb: Floats) -> Floats:
    """Minimise aa·a² + 2·ab·a·b + bb·b² − 2·slope·(a, b), where a and b are the steps that A and B take."""
    aa = aa * (1 + DAMPING) + DAMPING
    bb = bb * (1 + DAMPING) + DAMPING
    free = aa - ab * ab / bb  # what a step of A costs when B may follow it
    a = _nearest(ends[0] + (slope[0] - ab / bb * slope[1]) / free, free, 0) - ends[0]
    b = _nearest(ends[1] + (slope[1] - ab * a) / bb, bb, 1) - ends[1]
    a = _nearest(ends[0] + (slope[0] - ab * b) / aa, aa, 0) - ends[0]
    change = aa * a * a + 2 * ab * a * b + bb * b * b - 2 * (slope[0] * a + slope[1] * b)
    return (ends + np.stack([a, b]) * (change.sum(0) < 0)).astype(np.float32)


def _bits(opaque: bool, end: int) -> list[int]:
    """Of red, green and blue. A gives up a bit of blue to the block's mode."""
    return [4 + opaque, 4 + opaque, 3 + opaque + end]


def _levels(bits: int) -> Floats:
    return (widened(bits, 5) * COLOUR_STEP).astype(np.float32)


# For each depth, the nearest level to every byte.
_NEAREST = {bits: np.abs(np.arange(256)[:, None] - _levels(bits)).argmin(1) for bits in (3, 4, 5)}
_ROUNDED = {bits: _levels(bits)[codes] for bits, codes in _NEAREST.items()}


def _nearest(colour: Floats, cost: Floats, end: int) -> Floats:
    """The opaque or the translucent colour that a block can hold, whichever is nearer by each channel's `cost`."""
    whole = np.clip(colour + 0.5, 0, 255).astype(np.uint8)
    options = []
    for opaque in (False, True):
        alpha = np.full_like(colour[3], 255) if opaque else np.clip(np.rint(colour[3] / ALPHA_STEP), 0, 7) * ALPHA_STEP
        options.append(np.stack([*(_ROUNDED[bits][whole[c]] for c, bits in enumerate(_bits(opaque, end))), alpha]))
    errors = [(cost * (option - colour) ** 2).sum(0) for option in options]
    return np.where(errors[0] < errors[1], *options)


def colour_words(ends: Floats) -> Words:
    """Each block's two colours, packed as the format stores them."""
    words = np.zeros(ends.shape[2:], np.int64)
    for end, opaque in product((0, 1), (False, True)):
        whole = np.rint(ends[end]).astype(np.int64)
        half = np.ones_like(words) if opaque else whole[3] // ALPHA_STEP
        for channel, bits in enumerate(_bits(opaque, end)):
            half = half << bits | _NEAREST[bits][whole[channel]]
        words |= np.where((whole[3] == 255) == opaque, half << (1, 16)[end], 0)
    return words.astype(np.uint32)
