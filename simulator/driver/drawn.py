"""Reads back from a display list which texts and sprites are on the screen, where, and whose they are."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from engine.assets.masks import SOLID_FROM
from engine.geometry import Rect, Vec
from engine.graphics import matrix
from engine.graphics.display_list import FIRST, ROTATED, SOLID, DisplayList, Label, Matrix
from engine.layer import Layer


@dataclass(frozen=True)
class Drawn:
    kind: str  # "text", "sprite" or "shape"
    name: str  # the text, or the sprite's image
    rect: Rect  # the part in view, in game coordinates
    layer: Layer
    _solid_point: Callable[[], Vec | None] = field(repr=False, compare=False, default=lambda: None)

    @property
    def point(self) -> Vec:
        """Where to tap it: its middle or, if a sprite is clear there, its nearest solid pixel."""
        point = self._solid_point()
        return point if point is not None and self.rect.contains(point) else self.rect.center


def drawn_things(
    frame: DisplayList, wanted: Callable[[Label], bool] = lambda label: True, *, shapes: bool = False
) -> list[Drawn]:
    """Bottom first. What is off the screen, clipped away or fully clear is left out, as is the keyboard."""
    quads = frame.quads
    starts = np.flatnonzero(quads["flags"] & FIRST)
    labels = quads["label"][starts].tolist()
    chosen = {
        index
        for index in set(labels)
        if (shapes or frame.labels[index].kind != "shape") and wanted(frame.labels[index])
    }
    if not chosen:
        return []
    # Each thing's box, about its own position.
    left, top = quads["left"], quads["top"]
    right, bottom = left + quads["width"], top + quads["height"]
    columns = [quads[name][starts] for name in ("x", "y", "rotation")] + [
        np.minimum.reduceat(np.minimum(left, right), starts),
        np.minimum.reduceat(np.minimum(top, bottom), starts),
        np.maximum.reduceat(np.maximum(left, right), starts),
        np.maximum.reduceat(np.maximum(top, bottom), starts),
        quads["color"][starts, 3],
    ]
    state_starts, owner_starts = [state.start for state in frame.states], [start for start, _ in frame.owners]
    things = []
    for start, label, row in zip(starts.tolist(), labels, np.column_stack(columns).tolist(), strict=True):
        x, y, rotation, x0, y0, x1, y1, alpha = row
        layer = frame.owners[bisect_right(owner_starts, start) - 1][1]
        if label not in chosen or not alpha or not isinstance(layer, Layer):
            continue
        state = frame.states[bisect_right(state_starts, start) - 1]
        placement = matrix.placed(state.matrix, x, y, rotation, 1, 1)
        clip_left, clip_top, clip_right, clip_bottom = state.clip or (0, 0, *frame.size)
        rect = matrix.bounds(placement, Rect(x0, y0, x1 - x0, y1 - y0))
        rect = rect.intersection((clip_left, clip_top, clip_right - clip_left, clip_bottom - clip_top))
        if rect.width > 0 and rect.height > 0:
            kind, name = frame.labels[label]
            things.append(Drawn(kind, name, rect, layer, _solid_finder(frame, start, placement)))
    return things


def _solid_finder(frame: DisplayList, index: int, placement: Matrix) -> Callable[[], Vec | None]:
    def find() -> Vec | None:
        quad = frame.quads[index]
        if frame.labels[quad["label"]].kind != "sprite" or quad["flags"] & SOLID:
            return None
        x, y, width, height = quad["source"].tolist()
        solid = frame.textures[quad["texture"]].texels[y : y + height, x : x + width, 3] >= SOLID_FROM
        solid = np.rot90(solid) if quad["flags"] & ROTATED else solid
        height, width = solid.shape
        if not solid.any() or solid[height // 2, width // 2]:
            return None
        # Prefer a pixel whose neighbours are solid too, since a tap on the very edge may round off it.
        inner = solid.copy()
        for axis, shift in ((0, 1), (0, -1), (1, 1), (1, -1)):
            inner &= np.roll(solid, shift, axis)
        rows, columns = np.nonzero(inner if inner.any() else solid)
        best = np.argmin((rows - height / 2) ** 2 + (columns - width / 2) ** 2)
        across, down = (columns[best] + 0.5) / width, (rows[best] + 0.5) / height
        local = float(quad["left"] + across * quad["width"]), float(quad["top"] + down * quad["height"])
        return Vec(*matrix.apply(placement, *local))

    return find
