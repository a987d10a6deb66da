"""The compiled rasteriser's entry points, as plain Python. `compiled.py` compiles and calls them.

Each draws primitives from `first` on, until one needs another texture than the one that it was given, and returns that
one's index. Nothing checks an index here, so pixels are bounded by the clip and texels by `_has_source`.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from engine.frame import triangles
from engine.frame.passes import ROTATED, SOLID
from engine.frame.placement import PixelBox, locate, locate_copy
from engine.geometry.matrix import Matrix
from simulator.render.software import loops
from simulator.render.software.loops import NORMAL, SAMPLES, Array, Terms, Word, blend_row, times, to_terms

WHITE = 0xFFFFFFFF

# Plain tuples, which numba takes from Python far more quickly than named ones.
Settings = tuple[Matrix, float, PixelBox, int]  # a batch's matrix, scale, clip and index in BLEND_MODES
Source = tuple[Array, Terms, int, int]  # texels as words, their terms for "normal" or NO_TERMS, width and height
Surface = tuple[Array, Array, int, Array, Array, tuple[Array, Array], Terms, Array]  # see `new_surface`

NO_TERMS: Terms = np.zeros(0, np.uint8), np.zeros(0, np.uint8)


def new_surface(width: int, height: int, has_alpha: bool) -> Surface:
    """What the kernels draw on: the picture as RGB bytes, or else as RGBA words, its width, and working memory.

    The words have the spare row that a `Source` needs. The working memory is work, its samples as bytes, fetched,
    terms and spans.
    """
    picture = np.empty(0 if has_alpha else width * height * 3 + loops.STEP, np.uint8)
    words = np.empty(width * (height + 1) + loops.STEP if has_alpha else 0, np.uint32)
    pixels = (loops.GROUP + width) // 64 * 64 + 64 + loops.STEP
    work = np.empty((loops.WORK_ROWS, pixels), np.uint32)
    samples = work[SAMPLES].view(np.uint8)
    fetched = np.empty((2, pixels), np.uint64)
    terms = np.empty(pixels * 3, np.uint8), np.empty(pixels * 3, np.uint8)
    spans = np.empty((2, height + 8), np.int32)
    return picture, words, width, work, samples, (fetched, fetched.view(np.uint32)), terms, spans


def draw_quads(quads: Array, first: int, texture: int, source: Source, settings: Settings, surface: Surface) -> int:
    """Draw QUAD records."""
    matrix, scale, clip, blend = settings
    picture, words, width, work, samples, fetched, terms, spans = surface
    texels, ready_terms, stride, height = source
    has_alpha = len(words) > 0
    has_terms = blend == NORMAL and len(ready_terms[0]) > 0 and not has_alpha
    for index in range(first, len(quads)):
        quad = quads[index]
        solid = quad.flags & SOLID
        if not solid and quad.texture != texture:
            return index
        if not (solid or _has_source(quad, stride, height)):
            continue
        x = quad.x * 1.0  # 1.0 widens to float64
        y = quad.y * 1.0
        box = quad.left * 1.0, quad.top * 1.0, quad.width * 1.0, quad.height * 1.0
        columns = np.int64(quad.source[2])
        rows = np.int64(quad.source[3])
        flags = np.int64(quad.flags)
        corner = quad.source[1] * stride + quad.source[0]

        if has_terms and not flags & (SOLID | ROTATED) and quad.rotation == 0 and _is_white(quad):
            is_copy, column, row = locate_copy(x, y, box, columns, rows, matrix, scale)
            if is_copy:
                left, top, right, bottom = _clipped((column, row, column + columns, row + rows), clip)
                if left < right and top < bottom:
                    at = corner + (top - row) * stride + left - column
                    size = right - left, bottom - top
                    loops.blend_box(picture, top * width + left, width, ready_terms, at, stride, size)
                continue

        p = locate(x, y, quad.rotation * 1.0, box, columns, rows, flags, matrix, scale)
        left, top, right, bottom = _clipped((p.left, p.top, p.right, p.bottom), clip)
        if left >= right or top >= bottom:
            continue
        color = _premultiplied(quad)
        loops.find_spans(p, left, top, right, bottom, spans)
        if solid:
            for i in range(right - left):
                work[SAMPLES, i] = color
            if has_alpha:
                loops.blend_rgba_spans(words, top * width, width, work, spans, (0, bottom - top), 0, blend)
            else:
                to_terms(samples, right - left, blend, terms)
                loops.blend_spans(picture, top * width, width, terms, spans, (0, bottom - top), 0)
            continue

        drawn = 0
        while drawn < bottom - top:
            sampled, count = loops.find_positions(p, top, spans, drawn, bottom - top, work)
            loops.sample(texels, corner, stride, p, count, work, fetched)
            if color != WHITE:
                loops.tint_samples(color, count, work)
            if has_alpha:
                loops.blend_rgba_spans(words, top * width, width, work, spans, (drawn, sampled), 1, blend)
            else:
                to_terms(samples, count, blend, terms)
                loops.blend_spans(picture, top * width, width, terms, spans, (drawn, sampled), 1)
            drawn = sampled
    return len(quads)


def draw_triangles(
    records: Array, first: int, texture: int, source: Source, settings: Settings, surface: Surface
) -> int:
    """Draw TRIANGLE records, a pixel at a time."""
    matrix, scale, clip, blend = settings
    picture, words, width, work, samples, _, terms, _ = surface
    texels, _, stride, height = source
    for index in range(first, len(records)):
        triangle = records[index]
        solid = triangle.flags & SOLID
        flags = np.int64(triangle.flags)
        if not solid and triangle.texture != texture:
            return index
        corners = triangles.corners_of(triangle, matrix, scale)
        if not corners.area or not (solid or _has_source(triangle, stride, height)):
            continue
        red = triangles.color_plane(triangle, corners, 0)
        green = triangles.color_plane(triangle, corners, 1)
        blue = triangles.color_plane(triangle, corners, 2)
        alpha = triangles.color_plane(triangle, corners, 3)
        across, down = triangles.texel_planes(triangle, corners)
        corner = triangle.source[1] * stride + triangle.source[0]
        columns = np.int64(triangle.source[2])
        rows = np.int64(triangle.source[3])
        top, bottom = triangles.rows_of(corners, clip[1], clip[3])
        for y in range(top, bottom):
            start, stop = triangles.span_of(corners, y, clip[0], clip[2])
            count = max(stop - start, 0)
            for i in range(count):
                x = start + i
                color = triangles.color_at(red, x, y) | triangles.color_at(green, x, y) << 8
                work[SAMPLES, i] = color | triangles.color_at(blue, x, y) << 16 | triangles.color_at(alpha, x, y) << 24
            for i in range(0 if solid else count):
                left, right, across_weight = triangles.texels_at(across, start + i, y, columns, flags)
                upper, lower, down_weight = triangles.texels_at(down, start + i, y, rows, flags)
                upper = corner + upper * stride
                lower = corner + lower * stride
                four = texels[upper + left], texels[upper + right], texels[lower + left], texels[lower + right]
                work[SAMPLES, i] = loops.tinted(loops.bilinear(four, across_weight, down_weight), work[SAMPLES, i])
            if len(words):
                loops.blend_rgba_row(words, y * width + start, work, 0, count, blend)
            else:
                to_terms(samples, count, blend, terms)
                blend_row(picture, y * width + start, terms, 0, count)
    return len(records)


def _clipped(box: PixelBox, clip: PixelBox) -> PixelBox:
    return max(box[0], clip[0]), max(box[1], clip[1]), min(box[2], clip[2]), min(box[3], clip[3])


def _is_white(quad: Any) -> bool:
    return quad.color[0] & quad.color[1] & quad.color[2] & quad.color[3] == 255


def _has_source(primitive: Any, width: int, height: int) -> bool:
    """Whether it names some texels, and all of them are in a texture of that size."""
    source = primitive.source
    return 0 < source[2] <= width - source[0] and 0 < source[3] <= height - source[1]


def _premultiplied(quad: Any) -> Word:
    red = quad.color[0]
    green = quad.color[1]
    blue = quad.color[2]
    alpha = quad.color[3]
    return times(red, alpha) | times(green, alpha) << 8 | times(blue, alpha) << 16 | alpha << 24
