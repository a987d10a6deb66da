"""Whether colliders touch. Each question goes to the cheapest method that can answer it exactly.

1. Both have a mask on the screen's pixel grid (`mask_cache.py`): shift and compare bits.
2. Their contact, or the gap between them, is too plain for rounding to matter (`estimate.py`).
3. Sample the pixels that they share as the rasteriser would (`sampling.py`).
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from engine.collision import estimate
from engine.collision.collider import Bounds, Collider
from engine.collision.mask_cache import MaskCache
from engine.collision.sampling import Sampler

MAX_ESTIMATES = 12  # more colliders are quicker to sample all at once


def is_solid_at(collider: Collider, x: float, y: float, scale: float) -> bool:
    """Whether the collider is solid on the pixel in which this point lies."""
    cache = MaskCache.of(collider.image, scale)
    if not (math.isfinite(x * scale) and math.isfinite(y * scale)):
        return False
    column = math.floor(x * scale)
    row = math.floor(y * scale)
    if mask := cache.find(collider):
        return mask[0].is_solid(column - mask[1], row - mask[2])
    if not _meet(collider.bounds(), (x, y, 1 / scale, 1 / scale)):
        return False
    answer = estimate.at_pixel(collider, cache, column, row)
    if answer is None:
        return bool(Sampler([collider], scale).picture(cache.source, (column, row, column + 1, row + 1))[0, 0])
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
        if not (own_mask and mask):
            undecided.append((index, other, cache, mask))
        elif own_mask[0].overlaps_at(mask[0], mask[1] - own_mask[1], mask[2] - own_mask[2]):
            hits.append(index)
    if not undecided:
        return hits

    to_sample: dict[MaskCache, list[int]] = {}
    own_bounds = own.bounds() if len(undecided) > MAX_ESTIMATES else None
    for index, other, cache, mask in undecided:
        if own_bounds:
            answer = None if _meet(own_bounds, other.bounds()) else False
        else:
            answer = estimate.touching((own, own_cache, own_mask), (other, cache, mask))
        if answer:
            hits.append(index)
        elif answer is None:
            to_sample.setdefault(cache, []).append(index)
    for cache, indices in to_sample.items():
        sampler = Sampler([own, *(others[index] for index in indices)], scale)
        hits += [indices[quad - 1] for quad in sampler.meeting_first(own_cache.source, cache.source)]
    return sorted(hits)


def _meet(a: Bounds, b: Bounds) -> bool:
    return abs(a[0] - b[0]) < a[2] + b[2] and abs(a[1] - b[1]) < a[3] + b[3]
