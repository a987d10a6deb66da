"""Runs of primitives that share a texture, and so can be drawn by one call."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from engine.frame.display_list import SOLID


def texture_runs(primitives: NDArray[np.void]) -> list[tuple[int, int, int | None]]:
    """The first primitive of each run, the one after its last, and its texture, or None if they are all solid.

    Solid primitives sample no texture, so they join the run that they are in.
    """
    textured = np.flatnonzero(primitives["flags"] & SOLID == 0)
    if not len(textured):
        return [(0, len(primitives), None)]
    textures = primitives["texture"][textured]
    changes = np.flatnonzero(textures[1:] != textures[:-1]) + 1
    starts = [0, *textured[changes].tolist()]
    return list(
        zip(starts, [*starts[1:], len(primitives)], [int(textures[0]), *textures[changes].tolist()], strict=True)
    )
