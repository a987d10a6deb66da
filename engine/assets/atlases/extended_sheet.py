"""Atlas frames that cannot be drawn as a plain rectangle of their page.

A polygon-packed frame's rectangle overlaps its neighbours, and libGDX turns frames the other way. Such frames get
an upright, masked copy below the page, so that drawing and collision need not know of either. The device is charged
for the page alone, as a phone would draw straight from it.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.assets.atlases.sheet import AtlasRegion
from engine.assets.images.image import Image
from engine.assets.limits import MAX_PIXELS, MAX_SIDE, DecodeError

MAX_COVERED_PIXELS = 8 * MAX_PIXELS  # by the bounding boxes of all a page's triangles


class Copy(NamedTuple):
    """Where a frame's copy lies, and which pixels of its stored rectangle are its own."""

    x: int
    y: int
    inside: NDArray[np.bool_] | None


@dataclass(frozen=True, eq=False, kw_only=True)
class ExtendedSheet(Image):
    """An atlas's page, with the copies in rows below it."""

    page: Image = field(repr=False)
    copies: dict[AtlasRegion, Copy] = field(repr=False)

    @property
    def stored(self) -> Image:
        return self.page

    def from_stored(self, array: NDArray[Any]) -> NDArray[Any]:
        return _extend(array, self.copies)


def with_copies(page: Image, regions: list[AtlasRegion]) -> Image:
    """`page` itself if none of the regions, which must lie within it, needs a copy."""
    regions = [region for region in dict.fromkeys(regions) if region.triangles or region.turns > 1]
    boxes = (np.ptp(np.reshape(each.triangles, (-1, 3, 2)), axis=1).prod(axis=1).sum() for each in regions)
    if sum(boxes) + sum(each.width * each.height for each in regions) > MAX_COVERED_PIXELS:
        raise _too_large()
    copies: dict[AtlasRegion, Copy] = {}
    x = 0
    y = page.height
    row_height = 0
    for region in sorted(regions, key=lambda region: -region.height):
        inside = _coverage(region) if region.triangles else None
        if inside is not None and region.turns <= 1 and not _stored_area(page.pixels, region)[~inside, 3].any():
            continue
        if x + region.width > page.width:
            x = 0
            y = y + row_height
            row_height = 0
        copies[region] = Copy(x, y, inside)
        x = x + region.width
        row_height = max(row_height, region.height)
        if y + row_height > MAX_SIDE or max(x, page.width) * (y + row_height) > 3 * MAX_PIXELS:
            raise _too_large()
    if not copies:
        return page
    return ExtendedSheet(
        _extend(page.pixels, copies),
        page.format,
        page.container,
        page.mip_levels,
        page.path,
        page.premultiplied,
        page=page,
        copies=copies,
    )


def _extend(array: NDArray[Any], copies: dict[AtlasRegion, Copy]) -> NDArray[Any]:
    height = max(copy.y + region.height for region, copy in copies.items())
    width = max(array.shape[1], *(copy.x + region.width for region, copy in copies.items()))
    result = np.zeros((height, width, *array.shape[2:]), array.dtype)
    result[: array.shape[0], : array.shape[1]] = array
    for region, (x, y, inside) in copies.items():
        area = _stored_area(array, region).copy()
        if inside is not None:
            area[~inside] = 0
        result[y : y + region.height, x : x + region.width] = np.rot90(area, region.turns)
    result.flags.writeable = False
    return result


def _stored_area(array: NDArray[Any], region: AtlasRegion) -> NDArray[Any]:
    across, down = region.stored_size
    return array[region.y : region.y + down, region.x : region.x + across]


def _coverage(region: AtlasRegion) -> NDArray[np.bool_]:
    """Which pixels of a region's stored rectangle have their centre in one of its triangles."""
    inside = np.zeros(region.stored_size[::-1], bool)
    for corners in np.array(region.triangles) - (region.x, region.y):
        left, top = np.floor(corners.min(axis=0)).clip(0, region.stored_size).astype(np.int64)
        right, bottom = np.ceil(corners.max(axis=0)).clip(0, region.stored_size).astype(np.int64)
        x = np.arange(left, right) + 0.5
        y = np.arange(top, bottom)[:, None] + 0.5
        a, b, c = corners.tolist()
        if area := (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]):
            edges = (
                ((q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0])) * area for p, q in ((a, b), (b, c), (c, a))
            )
            inside[top:bottom, left:right] |= np.logical_and.reduce([edge >= 0 for edge in edges])
    return inside


def _too_large() -> DecodeError:
    return DecodeError("has polygon-packed or turned frames that pass the limit when set apart. Use smaller pages.")
