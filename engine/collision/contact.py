"""Whether colliders touch. Each question goes to the cheapest method that can answer it exactly.

1. Both have masks on the screen's pixel grid (`mask_cache.py`): shift and compare bits.
2. Their contact, or the gap between them, is too plain for rounding to matter (`estimate.py`).
3. Sample the pixels that they share as the rasteriser would (`sampling.py`).
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from engine.collision import estimate
from engine.collision.bitmask import PlacedMask, overlap
from engine.collision.collider import Bounds, Collider
from engine.collision.mask_cache import MaskCache
from engine.collision.sampling import Sampler

MAX_ESTIMATES = 30  # more colliders are quicker to sample all at once

Side = tuple[Collider, MaskCache, PlacedMask | None]


def is_solid_at(collider: Collider, x: float, y: float, scale: float) -> bool:
    """Whether the collider is solid on the pixel in which this point lies."""
    cache = MaskCache.of(collider.image, scale)
    if not (math.isfinite(x * scale) and math.isfinite(y * scale)):
        return False
    column = math.floor(x * scale)
    row = math.floor(y * scale)
    if mask := cache.natural(collider) or cache.posed(collider):
        solid, _, left, top = mask
        return solid.is_solid(column - left, row - top)
    if not _meet(collider.bounds(), (x, y, 1 / scale, 1 / scale)):
        return False
    lookup = estimate.Lookup.of(collider, collider.axes(), cache.source, scale)
    answer = lookup.is_solid(column, row) if lookup else None
    if answer is None:
        return bool(Sampler([collider], scale).picture(cache.source, (column, row, column + 1, row + 1))[0, 0])
    return answer


def touches(own: Collider, other: Collider, scale: float) -> bool:
    """Whether two colliders share a solid pixel. A hot path."""
    if own.is_far_from(other):
        return False
    own_cache = MaskCache.of(own.image, scale)
    cache = MaskCache.of(other.image, scale)
    own_mask = own_cache.find(own)
    mask = cache.find(other)
    answer = overlap(own_mask, mask) if own_mask and mask else None
    if answer is None:
        return bool(_touching_closely((own, own_cache, own_mask), [(0, (other, cache, mask))]))
    return answer


def touching(own: Collider, others: Sequence[Collider], scale: float) -> list[int]:
    """The indices of the `others` that share a solid pixel with `own`. A hot path."""
    own_cache = MaskCache.of(own.image, scale)
    own_mask = own_cache.find(own)
    cache = own_cache
    image = own.image
    hits = []
    undecided = []
    for index, other in enumerate(others):
        if other.image is not image:
            cache = MaskCache.of(other.image, scale)
            image = other.image
        mask = cache.find(other)
        answer = overlap(own_mask, mask) if own_mask and mask else None
        if answer:
            hits.append(index)
        elif answer is None:
            undecided.append((index, (other, cache, mask)))
    if undecided:
        hits += _touching_closely((own, own_cache, own_mask), undecided)
        hits.sort()
    return hits


def _touching_closely(own_side: Side, others: list[tuple[int, Side]]) -> list[int]:
    """The indices that come with those of the `others` which touch."""
    own, own_cache, own_mask = own_side
    own_mask = own_cache.exact(own, own_mask)
    own_bounds = own.bounds() if len(others) > MAX_ESTIMATES else None
    hits = []
    to_sample: dict[MaskCache, list[tuple[int, Collider]]] = {}
    for index, (other, cache, found) in others:
        mask = cache.exact(other, found)
        if own_mask and mask:
            answer = overlap(own_mask, mask)
        elif own_bounds:
            answer = None if _meet(own_bounds, other.bounds()) else False
        else:
            answer = estimated((own, own_cache, own_mask), (other, cache, mask))
        if answer:
            hits.append(index)
        elif answer is None:
            to_sample.setdefault(cache, []).append((index, other))
    for cache, chosen in to_sample.items():
        sampler = Sampler([own, *(other for _, other in chosen)], cache.scale)
        hits += [chosen[quad - 1][0] for quad in sampler.meeting_first(own_cache.source, cache.source)]
    return hits


def estimated(first: Side, second: Side) -> bool | None:
    """Whether two colliders share a solid pixel, or None if only sampling can tell. One may have an exact mask."""
    (collider, cache, _), (other, other_cache, mask) = (second, first) if first[2] else (first, second)
    scale = cache.scale
    axes = collider.axes()
    unmasked = [(collider, cache, axes)]
    window = estimate.window_of(axes, scale)
    if mask:
        solid, _, left, top = mask
        shared = estimate.shared_pixels(window, (left, top, left + solid.width, top + solid.height), solid)
    else:
        other_axes = other.axes()
        unmasked.append((other, other_cache, other_axes))
        shared = estimate.shared_pixels(window, estimate.window_of(other_axes, scale))
    if shared is None:
        return None
    if not len(shared[0]):
        return False
    sides = []
    for collider, cache, axes in unmasked:
        lookup = estimate.Lookup.of(collider, axes, cache.source, scale)
        table = cache.table(collider.geometry.source)
        if lookup is None or table is None:
            return None
        sides.append((lookup, table))
    return estimate.all_solid_at_any(sides, *shared)


def _meet(a: Bounds, b: Bounds) -> bool:
    return abs(a[0] - b[0]) < a[2] + b[2] and abs(a[1] - b[1]) < a[3] + b[3]
