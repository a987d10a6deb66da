"""The reference rasteriser: the rules of `engine.frame.passes` in plain numpy, one primitive at a time.

The other renderers are tested against it. Colours are held channels first, as 16-bit integers: a product of two bytes
fits, and numpy is fastest along a long last axis.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.frame import triangles
from engine.frame.passes import QUAD, SOLID, Batch, Drawing, KeptTarget, Pass, Target
from engine.frame.placement import Numbers, PixelBox, Placement, covers, pixel_clip, place, position
from engine.graphics.shapes.tessellation import ranges

Colors = NDArray[np.uint16]  # premultiplied RGBA, or RGB, along the first axis
Pixels = tuple[Any, Any]  # rows and columns: two slices, or two arrays
Axis = tuple[Numbers, Numbers, Numbers]  # the two texels that a pixel lies between, and the second's weight in 256ths
Picture = NDArray[np.uint8]  # height × width × premultiplied RGBA, or RGB
Shaded = Iterator[tuple[Pixels, Colors]]  # each primitive's pixels, and its colours there
AreaOf = Callable[[np.void], NDArray[np.uint32] | None]  # the texels that a primitive samples

PIXELS_AT_ONCE = 1 << 16  # a larger primitive is drawn in parts, whose arrays stay in the processor's cache

_kept: WeakKeyDictionary[KeptTarget, Picture] = WeakKeyDictionary()


def rasterise(drawing: Drawing, *, alpha: bool = False) -> Picture:
    """The last pass's target as a new array: height × width × RGB, or with `alpha` premultiplied RGBA."""
    *earlier, last = drawing.passes
    drawn: dict[Target, Picture] = {}
    for each in earlier:
        drawn[each.target] = _draw(each, drawn, channels=4)
    if alpha:
        return _draw(last, drawn, channels=4)
    picture = _draw(last, drawn, channels=3 if last.is_opaque else 4)
    return np.ascontiguousarray(picture[..., :3])


def _draw(render_pass: Pass, drawn: dict[Target, Picture], channels: int) -> Picture:
    target = render_pass.target
    width, height = target.size
    picture = np.empty((channels, height, width), np.uint8)
    picture[:] = np.reshape(target.background[:channels], (channels, 1, 1))
    planes = picture.reshape(channels, -1)
    area_of = partial(_source_area, render_pass, drawn)
    with np.errstate(all="ignore"):
        for batch in render_pass.batches:
            shade = _shade_quads if batch.primitives.dtype == QUAD else _shade_triangles
            clip = pixel_clip(batch.clip, render_pass.scale, target.size)
            for (y, x), colors in shade(batch, render_pass.scale, clip, area_of):
                if isinstance(y, slice):
                    picture[:, y, x] = blend(colors, picture[:, y, x], batch.blend)
                    continue
                at = y * width + x  # one index for one plane is several times as quick as two for all
                blended = blend(colors, planes.take(at, axis=1), batch.blend).astype(np.uint8)
                for plane, values in zip(planes, blended, strict=True):
                    plane[at] = values
    return np.stack([*picture], axis=-1)


def blend(source: Colors, under: Numbers, mode: str) -> Colors:
    """Every mode keeps a share of what is under the source, and adds something to it. With no alpha, that is opaque."""
    color = source[: len(under)]
    alpha = source[3]
    if mode == "destination_in":
        return times(under, alpha)
    if mode == "destination_out":
        return times(under, 255 - alpha)
    if mode == "multiply":
        kept = times(under, np.minimum(color + (255 - alpha), 255))
        if len(under) == 3:
            return kept
        color = times(color, 255 - under[3])  # where there is nothing to multiply, the source shows
    elif mode == "normal" and alpha.min(initial=255) == 255:
        return color
    elif mode == "additive":
        kept = under
    elif mode == "screen":
        kept = times(under, 255 - color)
    else:
        kept = times(under, 255 - alpha)
    return np.minimum(kept + color, 255)


def times(one: Numbers, other: Numbers) -> Numbers:
    """The product of two bytes that stand for 0 to 1, rounded to nearest."""
    return (one * other + 127) // 255


def _shade_quads(batch: Batch, scale: float, clip: PixelBox, area_of: AreaOf) -> Shaded:
    quads = batch.primitives
    placed = place(quads, batch.matrix, scale)
    placed = placed._replace(
        left=placed.left.clip(min=clip[0]),
        top=placed.top.clip(min=clip[1]),
        right=placed.right.clip(max=clip[2]),
        bottom=placed.bottom.clip(max=clip[3]),
        xs=np.transpose(placed.xs),  # type: ignore[arg-type]
        ys=np.transpose(placed.ys),  # type: ignore[arg-type]
    )
    tints = quads["color"].astype(np.uint16)
    tints[:, :3] = times(tints[:, :3], tints[:, 3:])
    for index in np.flatnonzero((placed.left < placed.right) & (placed.top < placed.bottom)):
        quad = quads[index]
        p = Placement(*[field[index] for field in placed])
        area = None
        if not quad["flags"] & SOLID:
            area = area_of(quad)
            if area is None:
                continue
        rows = max(PIXELS_AT_ONCE // (p.right - p.left), 1)
        for top in range(p.top, p.bottom, rows):
            yield _shade_band(p, top, min(top + rows, p.bottom), area, tints[index, :, None, None])


def _shade_band(
    p: Placement, top: int, bottom: int, area: NDArray[np.uint32] | None, tint: Colors
) -> tuple[Pixels, Colors]:
    """Some rows of a quad, which is solid if it has no `area`."""
    x = np.arange(p.left, p.right, dtype=np.int64)
    y = np.arange(top, bottom, dtype=np.int64)[:, None]
    pixels: Pixels = slice(top, bottom), slice(p.left, p.right)
    if not p.upright:
        rows, columns = np.nonzero(covers(p, x, y))
        y = y[rows].T
        x = x[None, columns]
        pixels = y, x
    if area is None:
        return pixels, tint
    # A coordinate that does not vary along an axis is worked out once for that axis.
    across = _quad_axis(position(p, x if p.u_x else 0, y if p.u_y else 0)[0], p.columns, p.smooth)
    down = _quad_axis(position(p, x if p.v_x else 0, y if p.v_y else 0)[1], p.rows, p.smooth)
    sample = _sample_upright if p.upright and not (p.u_y or p.v_x) else _sample
    texels = sample(area, across, down)
    return pixels, texels if tint.min() == 255 else times(texels, tint)


def _quad_axis(positions: Numbers, size: int, smooth: bool) -> Axis:
    positions = np.atleast_2d(np.minimum(np.maximum(positions, 0), (size - 1) * 256))
    return positions >> 8, (positions + 255) >> 8, positions & (255 if smooth else 0)


def _shade_triangles(batch: Batch, scale: float, clip: PixelBox, area_of: AreaOf) -> Shaded:
    for triangle in batch.primitives:
        corners = triangles.corners_of(triangle, batch.matrix, scale)
        rows = np.arange(*triangles.rows_of(corners, clip[1], clip[3]))
        if not corners.area or not len(rows):
            continue
        starts, stops = triangles.span_of(corners, rows, clip[0], clip[2])
        which, columns = ranges(starts, np.maximum(stops - starts, 0))  # a sliver may cover little of its box
        area = None
        if len(columns) and not triangle["flags"] & SOLID:
            area = area_of(triangle)
            if area is None:
                continue
        for first in range(0, len(columns), PIXELS_AT_ONCE):
            y = rows[None, which[first : first + PIXELS_AT_ONCE]]
            x = columns[None, first : first + PIXELS_AT_ONCE]
            yield (y, x), _triangle_colors(triangle, corners, area, x, y)


def _triangle_colors(
    triangle: np.void, corners: triangles.Corners, area: NDArray[np.uint32] | None, x: Numbers, y: Numbers
) -> Colors:
    planes = [triangles.color_plane(triangle, corners, channel) for channel in range(4)]
    is_even = not any(plane[1] or plane[2] for plane in planes)
    at = (x[:, :1], y[:, :1]) if is_even else (x, y)
    tint = np.array([triangles.color_at(plane, *at) for plane in planes], np.uint16)
    if area is None:
        return tint
    flags = int(triangle["flags"])
    across_plane, down_plane = triangles.texel_planes(triangle, corners)
    across = triangles.texels_at(across_plane, x, y, area.shape[1], flags)
    down = triangles.texels_at(down_plane, x, y, area.shape[0], flags)
    return times(_sample(area, across, down), tint)


def _source_area(render_pass: Pass, drawn: dict[Target, Picture], primitive: np.void) -> NDArray[np.uint32] | None:
    """Its texels, a word each. None unless it names some, and all of them are in its texture."""
    left, top, columns, rows = primitive["source"].tolist()
    texels = _texels(render_pass, drawn, int(primitive["texture"]))
    if texels is None or not columns or not rows:
        return None
    area = texels[top : top + rows, left : left + columns]
    return area.view(np.uint32)[..., 0] if area.shape[:2] == (rows, columns) else None


def _texels(render_pass: Pass, drawn: dict[Target, Picture], index: int) -> Picture | None:
    if index >= len(render_pass.textures):
        return None
    texture = render_pass.textures[index]
    if isinstance(texture, Target):
        return drawn.get(texture)
    if isinstance(texture, KeptTarget):
        if texture not in _kept:
            _kept[texture] = rasterise(texture, alpha=True)
        return _kept[texture]
    return texture.texels


def _sample(area: NDArray[np.uint32], across: Axis, down: Axis) -> Colors:
    """Bilinear: along the row first, then down."""
    upper, lower, weight = down
    first = _sample_rows(area, upper, across)
    return _mix(first, _sample_rows(area, lower, across), weight) if weight.any() else first


def _sample_upright(area: NDArray[np.uint32], across: Axis, down: Axis) -> Colors:
    """`_sample`, where `across` is one row and `down` one column. Each row of texels is then sampled only once."""
    upper, lower, weight = down
    first = upper.min()
    count = lower.max() + 1 - first
    if count > len(upper):
        return _sample(area, across, down)
    rows = _sample_rows(area, np.arange(first, first + count)[:, None], across)
    above = rows.take(upper[:, 0] - first, axis=1)
    return _mix(above, rows.take(lower[:, 0] - first, axis=1), weight) if weight.any() else above


def _sample_rows(area: NDArray[np.uint32], rows: Numbers, across: Axis) -> Colors:
    left, right, weight = across
    first = _fetch(area, rows, left)
    return _mix(first, _fetch(area, rows, right), weight) if weight.any() else first


def _fetch(area: NDArray[np.uint32], rows: Numbers, columns: Numbers) -> Colors:
    is_grid = rows.shape[1] == 1 and len(columns) == 1
    words = area[rows[:, 0]].take(columns[0], axis=1) if is_grid else area[rows, columns]
    return words[..., None].view(np.uint8).transpose(2, 0, 1).astype(np.uint16, order="C")


def _mix(first: Colors, second: Colors, weight: Numbers) -> Colors:
    weight = weight.astype(np.uint16)
    return (first * (256 - weight) + second * weight + 128) >> 8
