"""The reference rasteriser: the display list's rules in plain numpy, one primitive at a time.

The other renderers are tested against it. Colours are held channels first, as 16-bit integers: a product of two bytes
fits, and numpy is fastest along a long last axis.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.frame.display_list import QUAD, SOLID, Batch, DisplayList, Texture
from engine.frame.placement import Numbers, Placement, covers, place, position
from engine.graphics.shapes.tessellation import ranges
from simulator.render.clipping import PixelBox, pixel_clip
from simulator.render.software import triangles

Colors = NDArray[np.uint16]  # premultiplied RGBA, or RGB, along the first axis
Pixels = tuple[Any, Any]  # rows and columns: two slices, or two arrays
Axis = tuple[Numbers, Numbers, Numbers]  # the two texels that a pixel lies between, and the second's weight in 256ths


def rasterise(frame: DisplayList) -> NDArray[np.uint8]:
    """The frame as a new array, height × width × RGB."""
    width, height = frame.pixel_size
    picture = np.empty((3, height, width), np.uint16)
    picture[:] = np.reshape(frame.background, (3, 1, 1))
    with np.errstate(all="ignore"):
        for batch in frame.batches:
            shade = _shade_quads if batch.primitives.dtype == QUAD else _shade_triangles
            for (y, x), colors in shade(batch, frame, pixel_clip(batch.clip, frame.scale, frame.pixel_size)):
                picture[:, y, x] = blend(colors, picture[:, y, x], batch.blend)
    return np.stack([*picture.astype(np.uint8)], axis=-1)


def blend(source: Colors, under: Colors, mode: str) -> Colors:
    """Every mode keeps a share of what is under the source, and adds something to it."""
    color = source[:3]
    alpha = source[3]
    if mode == "multiply":
        return times(under, np.minimum(color + (255 - alpha), 255))
    kept = under if mode == "additive" else times(under, 255 - (color if mode == "screen" else alpha))
    return np.minimum(kept + color, 255)


def times(one: Numbers, other: Numbers) -> Numbers:
    """The product of two bytes that stand for 0 to 1, rounded to nearest."""
    return (one * other + 127) // 255


def _shade_quads(batch: Batch, frame: DisplayList, clip: PixelBox) -> Iterator[tuple[Pixels, Colors]]:
    quads = batch.primitives
    placed = place(quads, batch.matrix, frame.scale)
    placed = placed._replace(
        left=placed.left.clip(clip[0]), top=placed.top.clip(clip[1]),
        right=placed.right.clip(max=clip[2]), bottom=placed.bottom.clip(max=clip[3]),
        xs=np.transpose(placed.xs), ys=np.transpose(placed.ys),  # type: ignore[arg-type]
    )  # fmt: skip
    tints = quads["color"].astype(np.uint16)
    tints[:, :3] = times(tints[:, :3], tints[:, 3:])
    for index in np.flatnonzero((placed.left < placed.right) & (placed.top < placed.bottom)):
        quad = quads[index]
        p = Placement(*[field[index] for field in placed])
        x = np.arange(p.left, p.right, dtype=np.int64)
        y = np.arange(p.top, p.bottom, dtype=np.int64)[:, None]
        pixels: Pixels = slice(p.top, p.bottom), slice(p.left, p.right)
        if not p.upright:
            rows, columns = np.nonzero(covers(p, x, y))
            y, x = pixels = y[rows].T, x[None, columns]
        tint = tints[index, :, None, None]
        if quad["flags"] & SOLID:
            yield pixels, tint
        elif (area := _source_area(quad, frame.textures)) is not None:
            # A coordinate that does not vary along an axis is worked out once for that axis.
            across = _quad_axis(position(p, x if p.u_x else 0, y if p.u_y else 0)[0], p.columns, p.smooth)
            down = _quad_axis(position(p, x if p.v_x else 0, y if p.v_y else 0)[1], p.rows, p.smooth)
            texels = _sample(area, across, down)
            yield pixels, texels if tint.min() == 255 else times(texels, tint)


def _quad_axis(positions: Numbers, size: int, smooth: bool) -> Axis:
    positions = np.atleast_2d(np.minimum(np.maximum(positions, 0), (size - 1) * 256))
    return positions >> 8, (positions + 255) >> 8, positions & (255 if smooth else 0)


def _shade_triangles(batch: Batch, frame: DisplayList, clip: PixelBox) -> Iterator[tuple[Pixels, Colors]]:
    for triangle in batch.primitives:
        corners = triangles.corners_of(triangle, batch.matrix, frame.scale)
        flags = int(triangle["flags"])
        rows = np.arange(*triangles.rows_of(corners, clip[1], clip[3]))
        if not corners.area or not len(rows):
            continue
        starts, stops = triangles.span_of(corners, rows, clip[0], clip[2])
        which, columns = ranges(starts, np.maximum(stops - starts, 0))  # a sliver may cover little of its box
        if not len(columns):
            continue
        y = rows[None, which]
        x = columns[None]
        planes = [triangles.color_plane(triangle, corners, channel) for channel in range(4)]
        tint = np.array([triangles.color_at(plane, x, y) for plane in planes], np.uint16)
        if flags & SOLID:
            yield (y, x), tint
        elif (area := _source_area(triangle, frame.textures)) is not None:
            across, down = (
                triangles.texels_at(plane, x, y, size, flags)
                for plane, size in zip(triangles.texel_planes(triangle, corners), area.shape[::-1], strict=True)
            )
            yield (y, x), times(_sample(area, across, down), tint)


def _source_area(primitive: np.void, textures: Sequence[Texture]) -> NDArray[np.uint32] | None:
    """Its texels, a word each. None unless it names some, and all of them are in its texture."""
    left, top, columns, rows = primitive["source"].tolist()
    if primitive["texture"] >= len(textures) or not columns or not rows:
        return None
    area = textures[primitive["texture"]].texels[top : top + rows, left : left + columns]
    return area.view(np.uint32)[..., 0] if area.shape[:2] == (rows, columns) else None


def _sample(area: NDArray[np.uint32], across: Axis, down: Axis) -> Colors:
    """Bilinear: along the row first, then down."""
    left, right, across_weight = across
    upper, lower, down_weight = down

    def fetch(row: Numbers, column: Numbers) -> Colors:
        return area[row, column][..., None].view(np.uint8).transpose(2, 0, 1).astype(np.uint16, order="C")

    def along(row: Numbers) -> Colors:
        return _mix(fetch(row, left), fetch(row, right), across_weight) if across_weight.any() else fetch(row, left)

    return _mix(along(upper), along(lower), down_weight) if down_weight.any() else along(upper)


def _mix(first: Colors, second: Colors, weight: Numbers) -> Colors:
    weight = weight.astype(np.uint16)
    return (first * (256 - weight) + second * weight + 128) >> 8
