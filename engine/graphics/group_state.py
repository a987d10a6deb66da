"""`GroupState`: a group's place in the tree of groups, which collision reads."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from engine.display import matrix
from engine.display.checks import in_range, require_finite
from engine.display.matrix import IDENTITY, Matrix
from engine.geometry import xy


class GroupState:
    """What the engine keeps about a `Group`."""

    def __init__(self, group: Any) -> None:
        self.group = group
        self.children: list[Any] = []
        self.parent: GroupState | None = None

    def world_matrix(self) -> Matrix:
        """From the group's coordinates to those that its outermost group is drawn in."""
        group = self.group
        across, down = xy(group.scale) if isinstance(group.scale, (tuple, list)) else (group.scale, group.scale)
        if not in_range(group.x, group.y, group.rotation, across, down):
            require_finite(repr(group), x=group.x, y=group.y, rotation=group.rotation, scale=across, scale_y=down)
        outer = self.parent.world_matrix() if self.parent else IDENTITY
        return matrix.placed(outer, group.x, group.y, group.rotation, across, down)

    def is_shown(self) -> bool:
        """Whether it and all the groups around it are visible."""
        return bool(self.group.visible) and (self.parent is None or self.parent.is_shown())

    def sprites(self) -> Iterator[Any]:
        """The sprites in it and in the groups within it."""
        for child in self.children:
            state = getattr(child, "_pocketsim", None)
            if isinstance(state, GroupState):
                yield from state.sprites()
            elif hasattr(state, "geometries"):
                yield child
