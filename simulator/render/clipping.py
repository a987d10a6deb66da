"""A batch's clip in whole pixels."""

from __future__ import annotations

from functools import lru_cache

from engine.frame.display_list import Box
from engine.frame.placement import clip_edge

PixelBox = tuple[int, int, int, int]  # left, top, right, bottom


@lru_cache(maxsize=256)
def pixel_clip(clip: Box | None, scale: float, size: tuple[int, int]) -> PixelBox:
    """The pixels that may be drawn. Every edge lies within a frame of that size."""
    if clip is None:
        return 0, 0, *size
    left, top, right, bottom = (
        min(max(int(clip_edge(edge, scale)), 0), limit) for edge, limit in zip(clip, size * 2, strict=True)
    )
    return left, top, right, bottom
