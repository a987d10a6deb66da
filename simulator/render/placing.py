"""The rasteriser's first step: `placement`, compiled, for all of a frame's quads."""

from __future__ import annotations

from types import FunctionType

import numpy as np

from engine.graphics import placement
from engine.graphics.placement import Placement, clip_edge, locate
from simulator.render.jit import Array, Record, inlined
from simulator.render.workspace import BLOCK

for _function in vars(placement).values():
    if isinstance(_function, FunctionType) and _function.__module__ == placement.__name__:
        inlined(_function)  # numba compiles only those that are called


def place_quads(quads: Array, states: Array, scale: float, width: int, height: int, placed: Array) -> None:
    """A loop of its own with no branches, so that LLVM places several quads at a time."""
    start = 0
    for index in range(len(states)):
        state = states[index]
        stop = min(max(int(state[1]), start), len(quads))
        matrix = state[2], state[3], state[4], state[5], state[6], state[7]
        left, top = max(clip_edge(state[8], scale), 0), max(clip_edge(state[9], scale), 0)
        right, bottom = min(clip_edge(state[10], scale), width), min(clip_edge(state[11], scale), height)
        while start < stop:
            out, first = placed[start // BLOCK], start // BLOCK * BLOCK
            for i in range(np.uint64(start - first), np.uint64(min(stop - first, BLOCK))):
                quad = quads[np.uint64(first) + i]
                box = quad.left * 1.0, quad.top * 1.0, quad.width * 1.0, quad.height * 1.0  # 1.0 widens to float64
                columns, rows, flags = np.int64(quad.source[2]), np.int64(quad.source[3]), np.int64(quad.flags)
                p = locate(quad.x * 1.0, quad.y * 1.0, quad.rotation * 1.0, box, columns, rows, flags, matrix, scale)
                out.left[i], out.right[i] = max(p.left, left), min(p.right, right)
                out.top[i], out.bottom[i] = max(p.top, top), min(p.bottom, bottom)
                out.upright[i], out.smooth[i] = p.upright, p.smooth
                out.xs[0, i], out.xs[1, i], out.xs[2, i], out.xs[3, i] = p.xs
                out.ys[0, i], out.ys[1, i], out.ys[2, i], out.ys[3, i] = p.ys
                out.u[i], out.u_x[i], out.u_y[i] = p.u, p.u_x, p.u_y
                out.v[i], out.v_x[i], out.v_y[i] = p.v, p.v_x, p.v_y
            start = min(stop, first + BLOCK)


@inlined
def placement_of(quad: Record, placed: Array, number: int) -> Placement:
    b, i = placed[np.uint64(number // BLOCK)], np.uint64(number % BLOCK)
    xs, ys = (b.xs[0, i], b.xs[1, i], b.xs[2, i], b.xs[3, i]), (b.ys[0, i], b.ys[1, i], b.ys[2, i], b.ys[3, i])
    return Placement(
        b.left[i], b.top[i], b.right[i], b.bottom[i], b.upright[i], xs, ys, b.smooth[i],
        b.u[i], b.u_x[i], b.u_y[i], b.v[i], b.v_x[i], b.v_y[i], np.int64(quad.source[2]), np.int64(quad.source[3]),
    )  # fmt: skip
