"""Placing rectangles on as few, and then as small, power-of-two pages as will hold them."""

from __future__ import annotations

from typing import NamedTuple

from simulator.device.texture_rules import next_power_of_two

Size = tuple[int, int]

LARGE = 512 * 256  # pixels: a rectangle that may have a page to itself
WORTH_A_PAGE = 256 * 256  # the pixels that this must save


class Layout(NamedTuple):
    width: int
    height: int
    places: dict[int, tuple[int, int]]  # the top left corner of each rectangle, by its index


def lay_out(sizes: list[Size], largest: int, gap: int, *, grid: int = 1, square_from: int = 0) -> list[Layout]:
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


def _smallest(cells: dict[int, Size], shapes: list[Size], gap: int) -> Layout:
    area = sum(width * height for width, height in cells.values())
    roomy = ((width, height) for width, height in shapes if (width + gap) * (height + gap) >= area)
    pages = (Layout(width, height, _fill(cells, width + gap, height + gap)) for width, height in roomy)
    return next(page for page in pages if len(page.places) == len(cells))


def _fill(cells: dict[int, Size], page_width: int, page_height: int) -> dict[int, tuple[int, int]]:
    """Put each cell that fits as high as it will go, against the outline of those before it."""
    outline = [(0, 0)]  # from each x up to the next, the first free row
    places = {}
    for index, (width, height) in cells.items():
        best: tuple[int, int, int, int] | None = None
        for first, (x, y) in enumerate(outline):
            if x + width > page_width:
                break
            end = first + 1
            while end < len(outline) and outline[end][0] < x + width:
                y, end = max(y, outline[end][1]), end + 1
            if y + height <= page_height and (best is None or y < best[0]):
                best = (y, x, first, end)
        if best:
            y, x, first, end = best
            places[index] = (x, y)
            flush = end < len(outline) and outline[end][0] == x + width
            outline[first:end] = [(x, y + height)] + ([] if flush else [(x + width, outline[end - 1][1])])
            outline = [step for i, step in enumerate(outline) if not i or step[1] != outline[i - 1][1]]
    return places
