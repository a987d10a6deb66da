"""The PVRTC encoder: it chooses the weights for the colours, then the colours for the weights, in turn."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.images import pvrtc
from engine.assets.images.image import Pixels
from engine.assets.images.pixel_formats import twiddled
from engine.assets.images.pvrtc import CLEAR, PUNCH_WEIGHTS, WEIGHTS, Words
from simulator.pipeline.pvrtc_endpoints import BlockCells, Floats, colour_words, first_guess, refine

ROUNDS = 8
ALPHA_CARE = 2.0  # an error in alpha shows in all three colours, by as much as the background differs
CLEAR_ALPHA_WEIGHT = 3.0  # and most where there should be nothing at all
UNSEEN_CARE = 0.1  # for the colour of a transparent pixel, which the phone's filtering blends into edges
TRUNCATION = 0.5  # the decoder rounds down


def encode(pixels: Pixels, bits: int, advance: Callable[[float], None] = lambda _: None) -> bytes:
    """One level, whose sides are powers of two. `advance` is told how much is done, from 0 to 1."""
    height, width = pixels.shape[:2]
    full_width, full_height = pvrtc.padded_size(width, height, bits)
    picture = np.tile(pixels, (full_height // height, full_width // width, 1)).transpose(2, 0, 1).astype(np.float32)
    cells = BlockCells(full_width, full_height, pvrtc.BLOCK_WIDTH[bits])

    # Transparent pixels can be punched through at 4 bits, so the colours need not reach them.
    ends = first_guess(cells, picture, np.where((picture[3] > 0) | (bits == 2), 1, 1e-3).astype(np.float32))
    target = cells.by_cell(picture)
    colour_care = np.maximum((target[3] / 255) ** 2, UNSEEN_CARE)
    alpha_care = np.where(target[3] == 0, CLEAR_ALPHA_WEIGHT, ALPHA_CARE).astype(np.float32)
    target[:3] += TRUNCATION

    modulation, mode = _choose_weights(cells, ends, target, colour_care, alpha_care, bits)
    for done in range(1, ROUNDS + 1):
        weights = cells.by_cell(pvrtc.pixel_weights(modulation, mode, bits))
        care = (colour_care, alpha_care * (weights < CLEAR))
        ends = refine(cells, ends, target, care, (weights % CLEAR).astype(np.float32) / 8)
        modulation, mode = _choose_weights(cells, ends, target, colour_care, alpha_care, bits)
        advance(done / ROUNDS)

    blocks = np.empty((modulation.size, 2), "<u4")
    blocks[twiddled(*cells.shape[::-1])] = np.stack([modulation, colour_words(ends) | mode], axis=-1)
    return blocks.tobytes()


def _choose_weights(
    cells: BlockCells, ends: Floats, target: Floats, colour_care: Floats, alpha_care: Floats, bits: int
) -> tuple[Words, Words]:
    """Each block's modulation and mode. A pixel's error is steepness · (weight − ideal)², plus what no weight fixes."""
    steepness = np.full_like(target[0], 1e-6)
    pull = np.zeros_like(target[0])
    for channel, care in enumerate((colour_care, colour_care, colour_care, alpha_care)):
        wanted = target[channel] - cells.enlarge(ends[0, channel])
        step = cells.enlarge((ends[1, channel] - ends[0, channel]) / 8)
        steepness += care * step * step
        pull += care * step * wanted
    ideal = cells.picture(pull / steepness)
    if bits == 2:
        return _choose_2(cells, ideal, cells.picture(steepness))
    # Punching a pixel through swaps the alpha that weight 4 gives it for none. The loop ended on alpha.
    punching = alpha_care * (target[3] ** 2 - (wanted - 4 * step) ** 2)
    return _choose_4(*map(cells.by_block, (ideal, cells.picture(steepness), cells.picture(punching))))


def _choose_4(ideal: Floats, steepness: Floats, punching: Floats) -> tuple[Words, Words]:
    plain = _nearest_code(ideal)
    plain_error = steepness * (_values(WEIGHTS, plain) - ideal) ** 2
    punch = (ideal > 2).astype(np.uint8) + (ideal > 6) * np.uint8(2)
    punch_error = steepness * (_values(PUNCH_WEIGHTS, punch) - ideal) ** 2
    clear_error = steepness * (4 - ideal) ** 2 + punching
    punch[clear_error <= punch_error] = 2
    mode = np.minimum(punch_error, clear_error).sum(-1) <= plain_error.sum(-1)
    return _word(np.where(mode[..., None], punch, plain), 2), mode.astype(np.uint32)


def _choose_2(cells: BlockCells, ideal: Floats, steepness: Floats) -> tuple[Words, Words]:
    """Try one bit a pixel, and a chequerboard of codes filled in from all round, across and down."""
    chequer = np.flatnonzero(np.indices((4, 8)).sum(axis=0) % 2 == 0)
    plain = cells.by_block(ideal) > 4
    codes = _nearest_code(cells.by_block(_for_neighbours(ideal, steepness))[..., chequer])
    # Codes 0 and 10 lend their low bits to say the direction.
    all_round = _word(codes, 2) & ~np.uint32(1)
    across = all_round & ~np.uint32(1 << 20) | 1
    options = np.stack([_word(plain, 1), all_round, across, across | 1 << 20]).astype(np.uint32)
    errors = []
    for index, option in enumerate(options):
        weights = pvrtc.pixel_weights(option, np.full_like(option, index > 0), 2)
        errors.append(cells.by_block(steepness * (weights - ideal) ** 2).sum(-1))
    best = np.argmin(errors, axis=0)
    return np.take_along_axis(options, best[None], 0)[0], (best > 0).astype(np.uint32)


def _for_neighbours(ideal: Floats, steepness: Floats) -> Floats:
    """Shift the coded pixels' weights to allow for the pixels between them, which take their mean."""

    def around(values: Floats) -> Floats:
        return np.mean([np.roll(values, step, axis) for step in (1, -1) for axis in (0, 1)], axis=0)

    own = np.clip(ideal, 0, 8)
    pull = steepness * (ideal - own) + around(steepness * (ideal - around(own)))
    return (own + pull / (steepness + around(steepness))).astype(np.float32)


def _nearest_code(ideal: Floats) -> NDArray[np.uint8]:
    return (ideal > 1.5).astype(np.uint8) + (ideal > 4) + (ideal > 6.5)


def _values(weights: tuple[int, ...], codes: NDArray[np.uint8]) -> Floats:
    return np.array(weights, np.float32).take(codes)


def _word(codes: NDArray[Any], bits: int) -> Words:
    return (codes.astype(np.uint32) << np.arange(0, 32, bits, dtype=np.uint32)).sum(-1, dtype=np.uint32)
