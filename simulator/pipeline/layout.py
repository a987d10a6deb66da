"""Placing rectangles on as few, and then as small, power-of-two pages as will hold them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from simulator.device.services.texture_rules import next_power_of_two

Size = tuple[int, int]

LARGE = 512 * 256  # pixels: a rectangle that may have a page to itself
WORTH_A_PAGE = 256 * 256  # the pixels that this must save


class PageLayout(NamedTuple):
    """One page's size, and what lies where on it."""

    width: int
    height: int
    places: dict[int, tuple[int, int]]  # the top left corner of each rectangle, by its index


def lay_out(sizes: list[Size], largest: int, gap: int, *, grid: int = 1, square_from: int = 0) -> list[PageLayout]:
    """Rectangles lie on multiples of `grid`, at least `gap` apart; a page's edge needs no gap.

    With `square_from`, pages are square and no smaller than that.
    """
    sides = [1 << power for power in range(largest.bit_length()) if 1 << power >= max(square_from, grid)]
    shapes = [(width, height) for width in sides for height in sides if width == height or not square_from]
    shapes.sort(key=lambda shape: (shape[0] * shape[1], max(shape), shape[1]))
    cells = {index: (-(-(w + gap) // grid) * grid, -(-(h + gap) // grid) * grid) for index, (w, h) in enumerate(sizes)}
    waiting = dict(sorted(cells.items(), key=lambda item: (-item[1][1], -item[1][0])))
    padded = ([next_power_of_two(side) for side in size] for size in sizes)
    alone = [max(size) ** 2 if square_from else size[0] * size[1] for size in padded]

    pages = []
    while waiting:
        fitting = _fill(waiting, sides[-1] + gap, sides[-1] + gap)
        if not fitting:
            raise ValueError(f"A rectangle is larger than {largest}×{largest}.")
        page = _smallest({index: waiting[index] for index in fitting}, shapes, gap)
        # A backdrop of 512×512 and one button would double a page, and cost more than they did loose.
        first = max(fitting, key=alone.__getitem__)
        wasted = page.width * page.height - sum(alone[index] for index in fitting)
        if alone[first] >= LARGE and wasted >= WORTH_A_PAGE:
            page = _smallest({first: waiting[first]}, shapes, gap)
        pages.append(page)
        waiting = {index: cell for index, cell in waiting.items() if index not in page.places}
    return pages


def _smallest(cells: dict[int, Size], shapes: list[Size], gap: int) -> PageLayout:
    area = sum(width * height for width, height in cells.values())
    roomy = ((width, height) for width, height in shapes if (width + gap) * (height + gap) >= area)
    pages = (PageLayout(width, height, _fill(cells, width + gap, height + gap)) for width, height in roomy)
    return next(page for page in pages if len(page.places) == len(cells))


def _fill(cells: dict[int, Size], page_width: int, page_height: int) -> dict[int, tuple[int, int]]:
    """Skyline packing: give the highest free gap the first cell that fits it, and close a gap that none fits."""
    indices = list(cells)
    widths, heights = np.array(list(cells.values()), np.int32).T.copy()
    skyline = np.zeros(page_width + 1, np.int32)  # the first free row of each column
    skyline[-1] = page_height
    places: dict[int, tuple[int, int]] = {}
    while len(places) < len(cells):
        y = int(skyline.min())
        if y >= page_height:
            break
        x = int(skyline.argmin())
        gap = int((skyline[x:] > y).argmax())
        fits = (widths <= gap) & (heights <= page_height - y)
        best = int(fits.argmax())
        if fits[best]:
            places[indices[best]] = x, y
            skyline[x : x + widths[best]] += heights[best]
            widths[best] = page_width + 1
        else:
            skyline[x : x + gap] = min(skyline[x - 1], skyline[x + gap])
    return places
