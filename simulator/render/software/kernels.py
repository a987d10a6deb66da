"""The compiled rasteriser's entry points, as plain Python. `compiled.py` compiles and calls them.

Each draws primitives from `first` on, until one needs another texture than the one that it was given, and returns that
one's index. Nothing checks an index here, so pixels are bounded by the clip and texels by `_has_source`.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from engine.frame import triangles
from engine.frame.passes import SOLID
from engine.frame.placement import TEXEL, PixelBox, locate
from engine.geometry.matrix import Matrix
from simulator.render.software import loops
from simulator.render.software.loops import NORMAL, SAMPLES, Array, Word, blend_row, times, to_terms

WHITE = 0xFFFFFFFF

# Plain tuples, which numba takes from Python far more quickly than named ones.
Settings = tuple[Matrix, float, PixelBox, int]  # a batch's matrix, scale, clip and index in BLEND_MODES
Source = tuple[Array, Array, int, int]  # texels as words, their terms for "normal" or NO_TERMS, width and height
Surface = tuple[Array, Array, int, Array, Array, Array, Array, Array]  # see `new_surface`

NO_TERMS = np.zeros((2, 0), np.uint8)


def new_surface(width: int, height: int, has_alpha: bool) -> Surface:
    """What the kernels draw on: the picture as RGB bytes, or else as RGBA words, its width, and working memory.

    The words have the spare row that a `Source` needs. The working memory is work, fetched, terms as words and as
    bytes, and spans.
    """
    picture = np.empty(0 if has_alpha else width * height * 3 + loops.STEP, np.uint8)
    words = np.empty(width * (height + 1) + loops.STEP if has_alpha else 0, np.uint32)
    pixels = (loops.GROUP + width) // 64 * 64 + 64 + loops.STEP
    work = np.empty((loops.WORK_ROWS, pixels), np.uint32)
    fetched = np.empty(pixels * 4, np.uint32)
    terms = np.empty((2, pixels), np.uint32)
    spans = np.empty((2, height + 8), np.int32)
    return picture, words, width, work, fetched, terms, terms.view(np.uint8), spans


def draw_quads(quads: Array, first: int, texture: int, source: Source, settings: Settings, surface: Surface) -> int:
    """Draw QUAD records."""
    matrix, scale, clip, blend = settings
    picture, words, width, work, fetched, terms, term_bytes, spans = surface
    texels, ready_terms, stride, height = source
    has_alpha = len(words) > 0
    has_terms = blend == NORMAL and ready_terms.size > 0 and not has_alpha
    for index in range(first, len(quads)):
        quad = quads[index]
        solid = quad.flags & SOLID
        if not solid and quad.texture != texture:
            return index
        box = quad.left * 1.0, quad.top * 1.0, quad.width * 1.0, quad.height * 1.0  # 1.0 widens to float64
        columns = np.int64(quad.source[2])
        rows = np.int64(quad.source[3])
        flags = np.int64(quad.flags)
        p = locate(quad.x * 1.0, quad.y * 1.0, quad.rotation * 1.0, box, columns, rows, flags, matrix, scale)
        left = max(p.left, clip[0])
        top = max(p.top, clip[1])
        right = min(p.right, clip[2])
        bottom = min(p.bottom, clip[3])
        if left >= right or top >= bottom or not (solid or _has_source(quad, stride, height)):
            continue
        color = _premultiplied(quad)
        corner = quad.source[1] * stride + quad.source[0]

        column = (p.u + left * TEXEL) // TEXEL
        row = (p.v + top * TEXEL) // TEXEL
        one_to_one = p.upright and not p.smooth and p.u_x == p.v_y == TEXEL and p.u_y == p.v_x == 0
        inside = 0 <= column <= columns - (right - left) and 0 <= row <= rows - (bottom - top)
        if one_to_one and inside and color == WHITE and not solid and has_terms:
            at = corner + row * stride + column
            loops.blend_box(picture, top * width + left, width, ready_terms, at, stride, (right - left, bottom - top))
            continue

        loops.find_spans(p, left, top, right, bottom, spans)
        if solid:
            for x in range(right - left):
                work[SAMPLES, x] = color
            if has_alpha:
                loops.blend_rgba_spans(words, top * width, width, work, spans, (0, bottom - top), 0, blend)
            else:
                to_terms(work, right - left, blend, terms)
                loops.blend_spans(picture, top * width, width, term_bytes, spans, (0, bottom - top), 0)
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
                to_terms(work, count, blend, terms)
                loops.blend_spans(picture, top * width, width, term_bytes, spans, (drawn, sampled), 1)
            drawn = sampled
    return len(quads)


def draw_triangles(
    records: Array, first: int, texture: int, source: Source, settings: Settings, surface: Surface
) -> int:
    """Draw TRIANGLE records, a pixel at a time."""
    matrix, scale, clip, blend = settings
    picture, words, width, work, _, terms, term_bytes, _ = surface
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
                to_terms(work, count, blend, terms)
                blend_row(picture, y * width + start, term_bytes, 0, count)
    return len(records)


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
