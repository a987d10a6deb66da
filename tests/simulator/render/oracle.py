"""The display list's contract in plain numpy, one whole picture for each quad: slow, and easy to check by eye."""

import numpy as np

from engine.graphics.display_list import ADDITIVE, SOLID
from engine.graphics.placement import clip_edge, covers, nearest_texel, place, position


def times(a, b):
    return (a * b + 127) // 255


def mix(a, b, weight):
    return (a * (256 - weight) + b * weight + 128) // 256


def sample(area, placement, x, y):
    if not placement.smooth:
        column, row = nearest_texel(placement, x, y)
        return area[row, column]
    u, v = position(placement, x, y)
    column, across = np.divmod(np.clip(u, 0, (placement.columns - 1) * 256), 256)
    row, down = np.divmod(np.clip(v, 0, (placement.rows - 1) * 256), 256)
    area = np.pad(area, ((0, 1), (0, 1), (0, 0)))
    upper, lower = (mix(area[r, column], area[r, column + 1], across[:, None]) for r in (row, row + 1))
    return mix(upper, lower, down[:, None])


def source_area(quad, textures):
    """None unless the source has texels, and all of them are in its texture."""
    left, top, columns, rows = quad["source"].tolist()
    if quad["texture"] < len(textures) and columns and rows:
        area = textures[quad["texture"]].texels[top : top + rows, left : left + columns]
        if area.shape[:2] == (rows, columns):
            return area.astype(int)
    return None


def draw(display_list):
    width, height = display_list.pixel_size
    picture = np.full((height, width, 3), display_list.background)
    ys, xs = np.mgrid[:height, :width]
    for index, quad in enumerate(display_list.quads):
        state = [state for state in display_list.states if state.start <= index][-1]
        placement = place(quad, state.matrix, display_list.scale)
        inside = covers(placement, xs, ys[:, :1])
        if state.clip:
            left, top, right, bottom = clip_edge(np.array(state.clip), display_list.scale)
            inside &= (left <= xs) & (xs < right) & (top <= ys) & (ys < bottom)
        x, y = xs[inside], ys[inside]
        if quad["flags"] & SOLID:
            texels = np.full((len(x), 4), 255)
        elif (area := source_area(quad, display_list.textures)) is not None:
            texels = sample(area, placement, x, y)
        else:
            continue
        *color, alpha = quad["color"].tolist()
        texels = times(texels, times(np.array([*color, 255]), alpha))
        under = picture[y, x] if quad["flags"] & ADDITIVE else times(picture[y, x], 255 - texels[:, 3:])
        picture[y, x] = np.minimum(under + texels[:, :3], 255)
    return picture.astype(np.uint8)
