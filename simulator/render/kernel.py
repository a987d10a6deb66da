"""The rasteriser's loops, which numba compiles. Images are addresses: `software` keeps their arrays alive."""

from __future__ import annotations

from typing import Any

from numba.extending import register_jitable

from engine.graphics import placement
from engine.graphics.display_list import ADDITIVE, SOLID
from engine.graphics.placement import TEXEL, clip_edge, locate, span
from simulator.render import lanes
from simulator.render.lanes import LANES

WHITE = 0xFFFFFFFF

compiled = register_jitable(error_model="numpy", _nrt=False)
for _name in ("locate", "span", "clip_edge", "sin_cos", "extent", "first_pixel", "snap", "fixed", "clamp"):
    compiled(getattr(placement, _name))


@compiled
def draw_frame(quads: Any, states: Any, textures: Any, scale: float, background: int, frame: Any, picture: Any) -> None:
    height, width = picture.shape[0], picture.shape[1]
    pixels, pitch = frame.ctypes.data, frame.strides[0]
    for offset in range(0, height * pitch, LANES * 4):
        lanes.store(pixels + offset, lanes.repeat(background))
    for index in range(len(states)):
        state = states[index]
        matrix = state[1], state[2], state[3], state[4], state[5], state[6]
        clip = (
            max(clip_edge(state[7], scale), 0),
            max(clip_edge(state[8], scale), 0),
            min(clip_edge(state[9], scale), width),
            min(clip_edge(state[10], scale), height),
        )
        stop = int(states[index + 1, 0]) if index + 1 < len(states) else len(quads)
        for number in range(max(int(state[0]), 0), min(stop, len(quads))):
            draw_quad(quads[number], matrix, scale, clip, textures, pixels, pitch)
    rgb = picture.ctypes.data
    for y in range(height):
        for x in range(0, width - LANES + 1, LANES):
            lanes.store_rgb(rgb + (y * width + x) * 3, lanes.load(pixels + y * pitch + x * 4))
        for x in range(width - width % LANES, width):
            for channel in range(3):
                picture[y, x, channel] = frame[y, x] >> 8 * channel


@compiled
def draw_quad(quad: Any, matrix: Any, scale: float, clip: Any, textures: Any, pixels: int, pitch: int) -> None:
    columns, rows, flags = int(quad.source[2]), int(quad.source[3]), int(quad.flags)
    box = quad.left * 1.0, quad.top * 1.0, quad.width * 1.0, quad.height * 1.0
    p = locate(quad.x * 1.0, quad.y * 1.0, quad.rotation * 1.0, box, columns, rows, flags, matrix, scale)
    source = stride = 0
    if not flags & SOLID:
        if quad.texture >= len(textures):
            return
        stride, height = textures[quad.texture, 1], textures[quad.texture, 2]
        if not (0 < columns <= stride - quad.source[0] and 0 < rows <= height - quad.source[1]):
            return
        source = textures[quad.texture, 0] + (quad.source[1] * stride + quad.source[0]) * 4
    alpha = int(quad.color[3])
    color = lanes.tint(
        lanes.repeat(quad.color[0] | quad.color[1] << 8 | quad.color[2] << 16 | 255 << 24),
        lanes.repeat(alpha * 0x01010101),
    )
    tinted = (quad.color[0] & quad.color[1] & quad.color[2] & alpha) != 255
    left, right = max(p.left, clip[0]), min(p.right, clip[2])
    straight = p.upright and not p.smooth and p.u_x == TEXEL and p.v_x == 0
    for y in range(max(p.top, clip[1]), min(p.bottom, clip[3])):
        start, stop = left, right
        if not p.upright:
            start, stop = span(p, y)
            start, stop = max(start, left), min(stop, right)
        for x in range(start, stop, LANES):
            u, v = p.u + x * p.u_x + y * p.u_y, p.v + x * p.v_x + y * p.v_y
            address = source + ((v >> 32) * stride + (u >> 32)) * 4
            if flags & SOLID:
                texels = color
            else:
                if straight and 0 <= v >> 32 < rows and u >= 0 and (u >> 32) + stop - x <= columns:
                    texels = lanes.load(address)
                elif p.smooth:
                    texels = lanes.sample_smooth(
                        source, stride, columns, rows, lanes.positions(u, p.u_x), lanes.positions(v, p.v_x)
                    )
                else:
                    texels = lanes.sample_nearest(
                        source, stride, columns, rows, lanes.positions(u, p.u_x), lanes.positions(v, p.v_x)
                    )
                if tinted:
                    texels = lanes.tint(texels, color)
            texels = lanes.keep_first(texels, stop - x)
            target = pixels + y * pitch + x * 4
            under = lanes.load(target)
            lanes.store(target, lanes.add(under if flags & ADDITIVE else lanes.cover(under, texels), texels))
