"""How a button or a joystick gets its finger: a layer that draws one offers it each new touch first."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from engine.geometry import Rect, Vec
from engine.graphics import matrix

if TYPE_CHECKING:
    from engine.graphics.display_list import Matrix
    from engine.layer_state import LayerState


class Control:
    """Takes one finger at a time, which its layer and those below then never hear of."""

    _finger: int | None = None

    def _key(self) -> object:
        """Equal for a control and the one drawn in its place on a later frame."""
        return self

    def _drag(self, point: Vec) -> None:
        """The finger came down or moved."""

    def _release(self, point: Vec | None) -> None:
        """The finger lifted at `point`, or with None was cancelled."""


class PlacedControl(NamedTuple):
    control: Control
    entry: LayerState
    area: Rect  # where a finger may land, in the control's own coordinates
    matrix: Matrix
    visible: Rect

    def local(self, point: Vec) -> Vec:
        return Vec(*matrix.apply(matrix.inverse(self.matrix), *point))

    def wants(self, point: Vec) -> bool:
        return self.visible.contains(point) and self.area.contains(self.local(point))

    def still_drawn(self) -> bool:
        key = self.control._key()
        return any(placed.control is self.control or placed.control._key() == key for placed in self.entry.controls)
