"""Smooth edges for any area: works out how much of each pixel it covers, and draws each run of equal pixels as a quad.

No pixel is drawn twice, so a translucent shape stays even. The cost grows with the outline, not with the area.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.frame.passes import QUAD, SOLID
from engine.graphics.shapes.tessellation import Floats, PixelEdges, ranges

LINES = 8  # that are measured in each row of pixels
STEPS = 32  # to a pixel, along such a line
MAX_CROSSINGS = 1_000_000  # of edges and lines. A shape with more is not smoothed


def smooth_quads(areas: Sequence[Floats], size: tuple[float, float], scale: float) -> NDArray[np.void] | None:
    """Solid quads, whose alpha is their coverage by what lies in all of `areas`. None if those are too intricate.

    The areas are as `tessellate` takes them. Only a viewport of `size` is covered, with `scale` pixels to a unit.
    """
    width = int(np.ceil(size[0] * scale))
    height = int(np.ceil(size[1] * scale))
    outlines = [PixelEdges(area * (scale * STEPS, scale * LINES), width * STEPS, height * LINES) for area in areas]
    if sum(int((outline.stop - outline.first).sum(dtype=np.int64)) for outline in outlines) > MAX_CROSSINGS:
        return None
    parts = []
    for number, outline in enumerate(outlines):
        edges, lines = ranges(outline.first, outline.stop - outline.first)
        parts.append([lines, outline.columns(edges, lines), outline.direction[edges], np.full(len(lines), number)])
    lines, places, directions, of_area = np.concatenate(parts, axis=1).astype(np.int64)
    order = np.argsort(lines * (width * STEPS + 1) + places, kind="stable")
    inside = np.ones(len(order), bool)
    for number in range(len(areas)):
        inside &= np.cumsum((directions * (of_area == number))[order]) != 0
    signs = np.diff(inside.astype(np.int64), prepend=0)  # 1 where a line enters the shape, and -1 where it leaves
    crossings = order[signs != 0]
    signs = signs[signs != 0]

    # A crossing changes the coverage of its own pixel in part, and that of all the pixels after it in full.
    stride = width + 2
    columns, steps = np.divmod(places[crossings], STEPS)
    pixels = lines[crossings] // LINES * stride + columns
    starts, which = np.unique(np.concatenate([pixels, pixels + 1]), return_inverse=True)
    changes = np.bincount(which, np.concatenate([signs * (STEPS - steps), signs * steps]), len(starts))
    starts = starts[changes != 0]
    alphas = changes[changes != 0].cumsum() * 255 // (LINES * STEPS)
    runs = np.flatnonzero(alphas)

    quads = np.zeros(len(runs), QUAD)
    quads["left"] = starts[runs] % stride / scale
    quads["top"] = starts[runs] // stride / scale
    quads["width"] = (starts[runs + 1] - starts[runs]) / scale
    quads["height"] = 1 / scale
    quads["color"][:, 3] = alphas[runs]
    quads["source"] = 0, 0, 1, 1
    quads["flags"] = SOLID
    return quads
