"""Quick answers for rotated and scaled colliders, where rounding cannot change them; otherwise None.

Each texel of a picture is divided into cells, and a table says whether a pixel that falls in a cell is surely clear,
surely solid or unsure. Plain floating point is then enough to look pixels up.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from engine.collision.collider import Collider
from engine.collision.mask_cache import MaskCache, PlacedMask, weight_of
from engine.frame.passes import ROTATED, SMOOTH

CLEAR = 0
UNSURE = 1
SOLID = 2
MAX_CELLS = 1 << 20  # in one table
MAX_WINDOW = 256  # pixels on a side; the sampler skips the clear parts of a larger overlap
ERROR = 1 / 16  # texels: more than the rasteriser's snapping and fixed point move a sample, within MAX_SHRINK
MAX_SHRINK = 8  # texels to a pixel
MAX_POSITION = 1e6  # pixels
BORDER = 2  # cells on each side of a table: an unsure one for the quad's edge, and a clear one for all beyond

Side = tuple[Collider, MaskCache, PlacedMask | None]
Table = NDArray[np.uint8]

_PIXELS = (
    np.mgrid[:MAX_WINDOW, :MAX_WINDOW]
    .astype(np.float32)
    .transpose(1, 2, 0)[..., ::-1]
    .copy()
    .view(np.complex64)[..., 0]
)


def at_pixel(collider: Collider, cache: MaskCache, column: int, row: int) -> bool | None:
    """Whether the collider is solid on one pixel."""
    return _answer(_look_up(collider, collider.axes(), cache, _PIXELS[0, :1], column, row))


def touching(first: Side, second: Side) -> bool | None:
    """Whether two colliders share a solid pixel. At most one of them has a mask."""
    (collider, cache, _), (other, other_cache, mask) = (second, first) if first[2] else (first, second)
    axes = collider.axes()
    scale = cache.scale
    if mask:
        other_window = mask[1], mask[2], mask[1] + mask[0].width, mask[2] + mask[0].height
    else:
        other_axes = other.axes()
        other_window = _window(other_axes, scale)
    window = _window(axes, scale)
    left = max(window[0], other_window[0])
    top = max(window[1], other_window[1])
    right = min(window[2], other_window[2])
    bottom = min(window[3], other_window[3])
    if left >= right or top >= bottom:
        return False
    if right - left > MAX_WINDOW or bottom - top > MAX_WINDOW:
        return None
    pixels = _PIXELS[: bottom - top, : right - left]
    if mask:
        pixels = pixels[mask[0].unpacked[top - mask[2] : bottom - mask[2], left - mask[1] : right - mask[1]]]
        return _answer(_look_up(collider, axes, cache, pixels, left, top)) if len(pixels) else False
    pixels = pixels.ravel()
    ours = _look_up(collider, axes, cache, pixels, left, top)
    theirs = _look_up(other, other_axes, other_cache, pixels, left, top)
    return None if ours is None or theirs is None else _answer(np.minimum(ours, theirs))


def _answer(cells: Table | None) -> bool | None:
    if cells is None:
        return None
    found = cells.tobytes()  # searching bytes is quicker than numpy's max
    if SOLID in found:
        return True
    if UNSURE in found:
        return None
    return False


def _window(axes: tuple[float, ...], scale: float) -> tuple[int, int, int, int]:
    """The pixels that a quad may cover: left, top, right and bottom."""
    a, b, c, d, x, y = axes
    x = (x + (a + c) / 2) * scale
    y = (y + (b + d) / 2) * scale
    across = (abs(a) + abs(c)) * scale / 2
    down = (abs(b) + abs(d)) * scale / 2
    try:
        return math.floor(x - across), math.floor(y - down), math.ceil(x + across), math.ceil(y + down)
    except (ValueError, OverflowError):
        return 0, 0, 0, 0  # at NaN or infinity, it is not drawn


def _look_up(
    collider: Collider, axes: tuple[float, ...], cache: MaskCache, pixels: NDArray[np.complex64], left: int, top: int
) -> Table | None:
    """The cell of each pixel, given as x + iy from (`left`, `top`)."""
    a, b, c, d, x, y = axes
    _, source, flags, _ = collider.geometry
    found = cache.tables[source, flags] or _make_table(cache, source, flags)
    area = a * d - b * c
    scale = cache.scale
    if found is None or not area or abs(left) + abs(top) > MAX_POSITION:
        return None
    table, columns, rows, cells = found
    across = columns / (area * scale)
    down = rows / (area * scale)
    u_x = d * across
    u_y = -c * across
    v_x = -b * down
    v_y = a * down
    steps = abs(u_x) + abs(u_y), abs(v_x) + abs(v_y)
    if not max(steps) <= MAX_SHRINK * cells:
        return None
    if flags & SMOOTH and abs(steps[0] - cells) + abs(steps[1] - cells) + abs(u_x * u_y) < 1e-3 * cells:
        return None  # nearly one texel to a pixel, where the rasteriser takes the nearest instead
    x = left + 0.5 - x * scale
    y = top + 0.5 - y * scale
    at = pixels.view(np.float32).reshape(-1, 2) @ np.array(((u_x, v_x), (u_y, v_y)), np.float32)
    at.view(np.complex64)[:] += complex(x * u_x + y * u_y + BORDER, x * v_x + y * v_y + BORDER)
    # As unsigned numbers, those before the table also end up in its last row or column, which are clear.
    indices = np.minimum(at.astype(np.int32).view(np.uint32), len(table) - 1)
    return table[indices[:, 1], indices[:, 0]]


def _make_table(cache: MaskCache, source: tuple[int, int, int, int], flags: int) -> tuple[Table, int, int, int] | None:
    """A square table for the upright picture, the picture's size in cells, and the cells to a texel."""
    cells = min(8, int(math.sqrt(MAX_CELLS) / max(*source[2:], 1)))
    if cells < 2 or not min(source[2:]):
        return None
    solid = np.rot90(cache.source.area(*source), bool(flags & ROTATED)).astype(np.float32)
    rows = solid.shape[0] * cells
    columns = solid.shape[1] * cells
    # Alpha changes monotonically across a cell, so its extremes lie at the corners, moved a little either way.
    low = solid
    high = solid
    for axis, count in enumerate((rows, columns)):
        edges = np.arange(count) / cells
        places = [edges + offset for offset in (-ERROR, 0, 0.5 / cells, 1 / cells, 1 / cells + ERROR)]
        low = np.minimum.reduce([_sample(low, place, axis, flags) for place in places])
        high = np.maximum.reduce([_sample(high, place, axis, flags) for place in places])
    table = np.zeros((max(rows, columns) + 2 * BORDER,) * 2, np.uint8)
    inner = np.where(low > 0.52, SOLID, np.where(high < 0.48, CLEAR, UNSURE))
    table[BORDER - 1 : BORDER + rows + 1, BORDER - 1 : BORDER + columns + 1] = np.minimum(
        np.pad(inner, 1, "edge"), UNSURE
    )
    table[BORDER + 1 : BORDER + rows - 1, BORDER + 1 : BORDER + columns - 1] = inner[1:-1, 1:-1]
    found = table, columns, rows, cells
    cache.tables.keep((source, flags), found, weight_of(8 * table.size))
    return found


def _sample(values: NDArray[np.float32], places: NDArray[np.float64], axis: int, flags: int) -> NDArray[np.float32]:
    """Sample along one axis, at `places` in texels."""
    if not flags & SMOOTH:
        return values.take(np.floor(places).astype(np.intp), axis, mode="clip")
    before = np.floor(places - 0.5).astype(np.intp)
    weights = np.expand_dims((places - 0.5 - before).astype(np.float32), 1 - axis)
    return values.take(before, axis, mode="clip") * (1 - weights) + values.take(before + 1, axis, mode="clip") * weights
