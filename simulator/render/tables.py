"""What the renderers work out from a display list before they draw it. Needs neither GL nor numba."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.graphics.display_list import SOLID, DisplayList, State

NO_CLIP = (-1e9, -1e9, 1e9, 1e9)
NO_END = 2**31


def state_table(display_list: DisplayList) -> NDArray[np.float64]:
    """A row for each state: its first quad, the one after its last, its matrix and its clip."""
    states = display_list.states
    return _table(states) if states and states != _PLAIN_STATES else _PLAIN


def _table(states: Sequence[State]) -> NDArray[np.float64]:
    stops = [state.start for state in states[1:]] + [NO_END]
    rows = [
        (start, stop, *matrix, *(clip or NO_CLIP)) for (start, matrix, clip), stop in zip(states, stops, strict=True)
    ]
    return np.array(rows, np.float64).reshape(-1, 12)


_PLAIN_STATES = [State(0)]
_PLAIN = _table(_PLAIN_STATES)  # most frames' table


def runs(display_list: DisplayList) -> list[tuple[int, int, int]]:
    """The first quad, the one after the last, and the texture of each draw call.

    Only a change of texture ends a run. Solid quads sample none, and an additive quad is a premultiplied one
    that hides nothing, so both join the run that they are in.
    """
    quads = display_list.quads
    if not len(quads):
        return []
    textures = quads["texture"].copy()
    if not np.count_nonzero(textures - textures[0]) or not len(textured := np.flatnonzero(quads["flags"] & SOLID == 0)):
        return [(0, len(quads), int(textures[0]))]
    textures = textures[textured]
    changes = np.flatnonzero(textures[1:] != textures[:-1]) + 1
    starts = [0, *textured[changes].tolist()]
    return list(zip(starts, [*starts[1:], len(quads)], [int(textures[0]), *textures[changes].tolist()], strict=True))


def count_draw_calls(display_list: DisplayList) -> int:
    """How many draw calls OpenGL needs for this frame."""
    return len(runs(display_list))
