"""The PVRTC decoder, at 2 and 4 bits a pixel, bit for bit with Imagination's.

A texture is two small pictures, A and B, enlarged bilinearly, and a weight for each pixel that mixes them.
This is a hot path: it works on bands of rows that stay in the processor's cache, and holds a pixel's four
channels in one 64-bit word where it moves them. Differences wrap around in 16 bits, and come right in the sums.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Pixels
from engine.assets.images.pixel_formats import twiddled, widened

Words = NDArray[np.uint32]
Channels = NDArray[np.uint16]  # the last axis is R, G, B, A

BLOCK_HEIGHT = 4
BLOCK_WIDTH = {4: 4, 2: 8}
WEIGHTS = (0, 3, 5, 8)  # eighths of B, by a pixel's code
PUNCH_WEIGHTS = (0, 4, 4, 8)  # in a 4-bit block of mode 1, where code 2 is transparent
CLEAR = 16  # added to a weight: the pixel's alpha is 0
# A 2-bit pixel with no code: its quarters of its own weight, and of each neighbour across and down, by direction.
SHARES = ((4, 0, 0, 0), (0, 1, 2, 0), (0, 1, 0, 2))
BAND_PIXELS = 1 << 15


def padded_size(width: int, height: int, bits: int) -> tuple[int, int]:
    """Every level is stored as at least 2×2 blocks."""
    return max(width, 2 * BLOCK_WIDTH[bits]), max(height, 2 * BLOCK_HEIGHT)


def decode(data: bytes | memoryview, width: int, height: int, bits: int, has_alpha: bool = True) -> Pixels:
    """One level of PVRTC at 2 or 4 bits a pixel, as RGBA."""
    full_width, full_height = padded_size(width, height, bits)
    order = twiddled(full_width // BLOCK_WIDTH[bits], full_height // BLOCK_HEIGHT)
    blocks = np.frombuffer(data, "<u8", order.size).take(order)
    modulation = blocks.astype(np.uint32)
    colours = (blocks >> np.uint64(32)).astype(np.uint32)
    pixels = _mix(*endpoints(colours), pixel_weights(modulation, colours & 1, bits), bits)
    if not has_alpha:
        pixels[..., 3] = 255
    return pixels[:height, :width]


def endpoints(colours: Words) -> tuple[Channels, Channels]:
    """Each block's A and B: colours of 5 bits and alpha of 4."""
    table_a, table_b = _endpoint_tables()
    return table_a.take((colours & 0xFFFF) >> 1, axis=0), table_b.take(colours >> 16, axis=0)


def pixel_weights(modulation: Words, mode: Words, bits: int) -> NDArray[np.uint8]:
    """Each pixel's eighths of B, plus CLEAR where it is punched through."""
    return (_weights_4 if bits == 4 else _weights_2)(modulation, mode)


@cache
def _endpoint_tables() -> tuple[Channels, Channels]:
    def table(dropped: int) -> Channels:
        """Every half of a colour word. A lends its lowest bit to the mode, so its blue is `dropped` bits shorter."""
        clear = np.empty((8, 16, 16, 16 >> dropped, 4), np.uint16)
        opaque = np.empty((32, 32, 32 >> dropped, 4), np.uint16)
        for part, bits in ((clear, 4), (opaque, 5)):
            part[..., 0] = widened(bits, 5)[:, None, None]
            part[..., 1] = widened(bits, 5)[:, None]
            part[..., 2] = widened(bits - dropped, 5)
        clear[..., 3] = np.arange(0, 16, 2)[:, None, None, None]
        opaque[..., 3] = 15
        return np.concatenate([clear.reshape(-1, 4), opaque.reshape(-1, 4)])

    return table(1), table(0)


def _codes(bits: int) -> NDArray[np.intp]:
    """The codes of `bits` each in every byte, lowest first."""
    return np.arange(256)[:, None] >> np.arange(0, 8, bits) & (1 << bits) - 1


def _rows(modulation: Words) -> NDArray[np.uint8]:
    """The byte that holds each row of each block, as pixel rows × block columns."""
    down, across = modulation.shape
    by_block = modulation.astype("<u4", copy=False).view(np.uint8).reshape(down, across, BLOCK_HEIGHT)
    return by_block.transpose(0, 2, 1).reshape(down * BLOCK_HEIGHT, across)


def _weights_4(modulation: Words, mode: Words) -> NDArray[np.uint8]:
    punch = np.add(PUNCH_WEIGHTS, (0, 0, CLEAR, 0))
    table = np.concatenate([np.take(WEIGHTS, _codes(2)), punch[_codes(2)]]).astype(np.uint8)
    index = (mode << 8).astype(np.uint16).repeat(BLOCK_HEIGHT, axis=0) | _rows(modulation)
    return table.take(index, axis=0).reshape(len(index), -1)


def _weights_2(modulation: Words, mode: Words) -> NDArray[np.uint8]:
    """In mode 1 a chequerboard of pixels have codes, and the rest take the mean of their neighbours."""
    one_way = modulation & mode & 1
    direction = mode + one_way + (one_way & modulation >> 20)  # 0: none, 1: all four, 2: across, 3: down
    borrowed = mode | one_way << 20  # these bits held the direction, and take the value of the next
    modulation = (modulation & ~borrowed | modulation >> 1 & borrowed).astype(np.uint32)

    table = np.concatenate([_codes(1) * 8, np.take(WEIGHTS, _codes(2)).repeat(2, axis=1)]).astype(np.uint8)
    index = (mode << 8).astype(np.uint16).repeat(BLOCK_HEIGHT, axis=0) | _rows(modulation)
    stored = table.take(index, axis=0).reshape(len(index), -1)

    coded = np.indices((BLOCK_HEIGHT, 8)).sum(axis=0) % 2 == 0
    shares = np.where(coded, np.reshape((4, 0, 0), (3, 1, 1, 1)), np.reshape(SHARES, (3, 4, 1, 1))).astype(np.uint8)
    row = direction.astype(np.uint8).repeat(BLOCK_HEIGHT, axis=0) * BLOCK_HEIGHT
    row = row + (np.arange(len(row)) % BLOCK_HEIGHT)[:, None]
    own, across, down = (share.reshape(-1, 8).take(row, axis=0).reshape(stored.shape) for share in shares)
    own *= stored
    own += across * (np.roll(stored, 1, 1) + np.roll(stored, -1, 1))
    own += down * (np.roll(stored, 1, 0) + np.roll(stored, -1, 0))
    return (own + 2) >> 2


def _widen(grid: Channels, block_width: int) -> Channels:
    """Enlarge blocks across, wrapping, to rows of pixels' channels. The sums are left unscaled."""
    half = block_width // 2
    own = grid * np.uint16(block_width)
    before = np.roll(grid, 1, axis=1) - grid
    after = np.roll(grid, -1, axis=1) - grid
    result = np.empty((*grid.shape[:2], block_width), np.uint64)
    for x in range(block_width):
        result[..., x] = (own + (before if x < half else after) * np.uint16(abs(x - half))).view(np.uint64)[..., 0]
    return result.view(np.uint16).reshape(len(grid), -1)


def _enlarge(wide: Channels) -> Channels:
    """Enlarge widened rows down, from the centre of the first to that of the last. Each row of a block is a plane."""
    step = wide[1:] - wide[:-1]
    sums = np.empty((BLOCK_HEIGHT, *step.shape), np.uint16)
    np.left_shift(wide[:-1], 2, out=sums[0])
    for y in range(1, BLOCK_HEIGHT):
        np.add(sums[y - 1], step, out=sums[y])
    return sums


def _mix(a: Channels, b: Channels, weights: NDArray[np.uint8], bits: int) -> Pixels:
    height, width = weights.shape
    block_width = BLOCK_WIDTH[bits]
    # With alpha's sums doubled, the two rules for reaching 8 bits differ only in their second shift:
    # colour is (S >> 1) + (S >> 6) and alpha (S >> 1) + (S >> 5), each one further at 2 bits a pixel.
    doubling = np.tile(np.array((1, 1, 1, 2), np.uint16), width)
    shift = 1 if bits == 4 else 2
    spread = np.arange(2 * CLEAR, dtype=np.uint16)[:, None].repeat(4, axis=1) % CLEAR
    punched = bool(weights.max() >= CLEAR)

    # Bands run from one block's centre to another's, so the picture is made two rows too high, then rolled.
    weights = np.roll(weights, -2, axis=0)
    pixels = np.empty((height + 2, width, 4), np.uint8)
    band = max(BAND_PIXELS // (width * BLOCK_HEIGHT), 1)
    wide_a, wide_b = (_widen(np.concatenate([grid, grid[:1]]) * doubling[:4], block_width) for grid in (a, b))
    for first in range(0, len(a), band):
        top = first * BLOCK_HEIGHT
        bottom = min((first + band) * BLOCK_HEIGHT, height)
        low, high = (_enlarge(wide[first : first + band + 1]) for wide in (wide_a, wide_b))
        for sums in (low, high):
            fine = sums * doubling
            fine >>= shift + 5
            sums >>= shift
            sums += fine
        by_row = weights[top:bottom].reshape(-1, BLOCK_HEIGHT, width).transpose(1, 0, 2)
        high -= low
        high *= spread.take(by_row, axis=0).reshape(high.shape)
        low <<= 3
        low += high
        low >>= 3
        pixels[top + 2 : bottom + 2].reshape(-1, BLOCK_HEIGHT, 4 * width)[:] = low.transpose(1, 0, 2)
    if punched:
        pixels[2:, :, 3] *= weights < CLEAR
    pixels[:2] = pixels[height:]
    return pixels[:height]
