"""Quick answers for rotated and scaled colliders, where rounding cannot change them; otherwise None.

A table says whether a pixel that falls between four texels is surely clear, surely solid or unsure, so plain floating
point is enough to look many pixels up at once. The few that are unsure are then interpolated one at a time.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.collision.bitmask import BitMask
from engine.collision.collider import Collider
from engine.frame.passes import ROTATED, SMOOTH
from engine.frame.placement import NUDGE_X, NUDGE_Y, ONE_TO_ONE, SUBPIXELS

CLEAR = 0
UNSURE = 1
SOLID = 2
MAX_TEXELS = 1 << 22  # in a picture that has a table
MAX_WINDOW = 256  # pixels on a side; the sampler skips the clear parts of a larger overlap
MAX_UNSURE = 200  # more pixels are quicker to sample all at once
MAX_POSITION = 1e6  # pixels
SLACK = 0.25  # texels: a sample that lies this far outside a sure cell still has the same answer
SNAPPING = 0.71 / SUBPIXELS  # pixels: the most that the rasteriser's snapping moves a corner
ROUNDING = 0.007  # more than the rasteriser's integers change an alpha of 0 to 1

Table = NDArray[np.uint8]
Pixels = NDArray[np.complex64]  # each is x + iy, from a window's top left
Window = tuple[int, int, int, int]  # left, top, right and bottom, in pixels

_STEPS = np.arange(MAX_WINDOW, dtype=np.float32)
PIXELS: Pixels = (_STEPS + 1j * _STEPS[:, None]).astype(np.complex64)


def make_table(solid: NDArray[np.bool_], margin: int = 0) -> Table:
    """The cells between the texels' centres, with clear ones all round. Each also heeds texels `margin` further off."""
    some = np.pad(solid, 2 + 2 * margin)
    every = some
    for _ in range(1 + 2 * margin):
        some = some[1:] | some[:-1]
        some = some[:, 1:] | some[:, :-1]
        every = every[1:] & every[:-1]
        every = every[:, 1:] & every[:, :-1]
    return some.view(np.uint8) + every.view(np.uint8)


class Lookup:
    """Where a collider's pixels lie in its source area, to within `error` texels. Its size must not be zero."""

    __slots__ = ("_area", "_is_smooth", "_mask", "_u", "_v", "error", "shrink")

    def __init__(self, collider: Collider, axes: Sequence[float], mask: BitMask, scale: float) -> None:
        a, b, c, d, x, y = axes
        _, area, flags, _ = collider.geometry
        if flags & ROTATED:  # the source's rows then run up the picture
            a, b, c, d, x, y = -c, -d, a, b, x + c, y + d
        across = area[2] / ((a * d - b * c) * scale)
        down = area[3] / ((a * d - b * c) * scale)
        u_x = d * across
        u_y = -c * across
        v_x = -b * down
        v_y = a * down
        x = 0.5 - x * scale
        y = 0.5 - y * scale
        self._u = u_x, u_y, x * u_x + y * u_y
        self._v = v_x, v_y, x * v_x + y * v_y
        self._area = area
        self._mask = mask
        self._is_smooth = bool(flags & SMOOTH)
        self.shrink = max(math.hypot(u_x, u_y), math.hypot(v_x, v_y))
        """The most texels that a move of one pixel crosses, along either side."""
        self.error = self.shrink * SNAPPING + 0.001
        if abs(u_x * u_y) < 2 * ONE_TO_ONE:
            straight = abs(abs(u_x) - 1) + abs(abs(v_y) - 1) + abs(u_y) + abs(v_x)
            sideways = abs(abs(u_y) - 1) + abs(abs(v_x) - 1) + abs(u_x) + abs(v_y)
            deviation = min(straight, sideways)
            if deviation < 0.9 * ONE_TO_ONE:  # the rasteriser rounds the steps, and takes the nearest texel
                self._is_smooth = False
                self.error += deviation * (area[2] + area[3])
            elif deviation < 1.1 * ONE_TO_ONE:
                self.error = math.inf
        if not self._is_smooth:
            self.error += self.shrink * (NUDGE_X + NUDGE_Y)

    @classmethod
    def of(cls, collider: Collider, axes: Sequence[float], mask: BitMask, scale: float) -> Lookup | None:
        """None if the collider is too small or too far away for plain floating point."""
        a, b, c, d, x, y = axes
        has_texels = min(collider.geometry.source[2:]) > 0
        if not ((a * d - b * c) * scale and (abs(x) + abs(y)) * scale < MAX_POSITION and has_texels):
            return None
        lookup = cls(collider, axes, mask, scale)
        return lookup if lookup.error < SLACK / 2 else None

    def cells(self, table: Table, pixels: Pixels, left: int, top: int) -> Table:
        """What the table says of each pixel."""
        u_x, u_y, u = self._u
        v_x, v_y, v = self._v
        first_cell = (len(table) - self._area[3]) / 2  # where the source area's corner lies in the table
        at = pixels.view(np.float32).reshape(-1, 2) @ np.array(((v_x, u_x), (v_y, u_y)), np.float32)
        corner = complex(v + left * v_x + top * v_y + first_cell, u + left * u_x + top * u_y + first_cell)
        at.view(np.complex64)[:] += corner
        rows_and_columns = at.astype(np.intp)
        indices = np.ravel_multi_index((rows_and_columns[:, 0], rows_and_columns[:, 1]), table.shape, "clip")
        return table.take(indices)

    def is_solid(self, x: float, y: float) -> bool | None:
        """Whether the collider is solid on one pixel."""
        u_x, u_y, u = self._u
        v_x, v_y, v = self._v
        left, top, columns, rows = self._area
        error = self.error
        u += x * u_x + y * u_y
        v += x * v_x + y * v_y
        depth = min(u, v, columns - u, rows - v)
        if depth < -error:
            return False
        column, across = divmod(min(max(u - 0.5, 0), columns - 1), 1)
        row, down = divmod(min(max(v - 0.5, 0), rows - 1), 1)
        doubt = 2 * error + ROUNDING
        if not self._is_smooth:  # so near a boundary that it may take either texel, both must agree
            across = 0.5 if abs(across - 0.5) < error else round(across)
            down = 0.5 if abs(down - 0.5) < error else round(down)
            doubt = 0.4
        above, below = self._mask.pairs_at(left + int(column), top + int(row))
        upper = (above & 1) * (1 - across) + (above >> 1) * across
        lower = (below & 1) * (1 - across) + (below >> 1) * across
        alpha = upper + (lower - upper) * down
        if alpha < 0.5 - doubt:
            return False
        return True if alpha > 0.5 + doubt and depth > error else None


def window_of(axes: Sequence[float], scale: float) -> Window:
    """The pixels that a quad may cover."""
    a, b, c, d, x, y = axes
    x = (x + (a + c) / 2) * scale
    y = (y + (b + d) / 2) * scale
    across = (abs(a) + abs(c)) * scale / 2
    down = (abs(b) + abs(d)) * scale / 2
    try:
        return math.floor(x - across), math.floor(y - down), math.ceil(x + across), math.ceil(y + down)
    except (ValueError, OverflowError):
        return 0, 0, 0, 0  # at NaN or infinity, it is not drawn


def shared_pixels(one: Window, other: Window, mask: BitMask | None = None) -> tuple[Pixels, int, int] | None:
    """Those in both windows, and solid in the second's mask if it has one, with the left and top that they count from.

    None if there are too many to look up.
    """
    left = max(one[0], other[0])
    top = max(one[1], other[1])
    width = min(one[2], other[2]) - left
    height = min(one[3], other[3]) - top
    if width <= 0 or height <= 0:
        return PIXELS[0, :0], 0, 0
    if width > MAX_WINDOW or height > MAX_WINDOW:
        return None
    pixels = PIXELS[:height, :width]
    if mask is None:
        return pixels.ravel(), left, top
    row = top - other[1]
    column = left - other[0]
    return pixels[mask.unpacked[row : row + height, column : column + width]], left, top


def all_solid_at_any(sides: Sequence[tuple[Lookup, Table]], pixels: Pixels, left: int, top: int) -> bool | None:
    """Whether there is a pixel among these on which every side, of one or two, is solid."""
    lookup, table = sides[0]
    cells = lookup.cells(table, pixels, left, top)
    for lookup, table in sides[1:]:
        cells = np.minimum(cells, lookup.cells(table, pixels, left, top))
    found = cells.tobytes()  # searching bytes is quicker than numpy's max
    if SOLID in found:
        return True
    if UNSURE not in found:
        return False
    unsure = pixels[cells.view(bool)]
    answer = False if len(unsure) <= MAX_UNSURE else None
    for pixel in unsure[:MAX_UNSURE].tolist():
        is_solid: bool | None = True
        for lookup, _ in sides:
            own = lookup.is_solid(left + pixel.real, top + pixel.imag)
            if own is False:
                break
            is_solid = is_solid and own
        else:
            if is_solid:
                return True
            answer = None
    return answer
