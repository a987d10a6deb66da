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
    inside = np.zeros(len(order) + 1, np.int64)
    inside[1:] = 1
    for number in range(len(areas)):
        inside[1:] &= (directions * (of_area == number))[order].cumsum() != 0
    signs = inside[1:] - inside[:-1]  # 1 where a line enters the shape, and -1 where it leaves
    changing = signs.nonzero()[0]
    crossings = order[changing]
    signs = signs[changing]

    # A crossing changes the coverage of its own pixel in part, and that of all the pixels after it in full.
    stride = width + 2
    columns, steps = np.divmod(places[crossings], STEPS)
    pixels = lines[crossings] // LINES * stride + columns
    starts = np.concatenate([pixels, pixels + 1])
    order = starts.argsort(kind="stable")
    starts = starts[order]
    coverage = np.concatenate([signs * (STEPS - steps), signs * steps])[order].cumsum()
    lasts = np.append(starts[1:] != starts[:-1], True)[: len(starts)].nonzero()[0]  # of each pixel's changes
    coverage = coverage[lasts]
    changing = (coverage != np.append(0, coverage[:-1])).nonzero()[0]
    starts = starts[lasts[changing]]
    alphas = coverage[changing] * 255 // (LINES * STEPS)
    runs = alphas.nonzero()[0]
    rows, columns = np.divmod(starts[runs], stride)

    quads = np.zeros(len(runs), QUAD)
    quads["left"] = columns / scale
    quads["top"] = rows / scale
    quads["width"] = (starts[runs + 1] - starts[runs]) / scale
    quads["height"] = 1 / scale
    quads["color"][:, 3] = alphas[runs]
    quads["source"] = 0, 0, 1, 1
    quads["flags"] = SOLID
    return quads
