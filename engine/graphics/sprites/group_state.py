"""`GroupState`: a group's place in the tree of groups, which collision reads."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from engine.errors import UsageError
from engine.frame.checks import in_range, require_finite
from engine.geometry import matrix
from engine.geometry.matrix import IDENTITY, Matrix
from engine.geometry.vectors import xy

MAX_DEPTH = 200  # drawing takes three of Python's 1,000 stack frames for each group


class GroupState:
    """What the engine keeps about a `Group`."""

    def __init__(self, group: Any) -> None:
        self.group = group
        self.children: list[Any] = []
        self.parent: GroupState | None = None
        # A child is found by bisection: the ranks ascend as the children do, and do not shift when one is removed.
        self._ranks: list[int] = []
        self._rank_by_id: dict[int, int] = {}

    def append(self, child: Any) -> None:
        """Put `child` on top."""
        rank = self._ranks[-1] + 1 if self._ranks else 0
        self._ranks.append(rank)
        self._rank_by_id.setdefault(id(child), rank)
        self.children.append(child)

    def discard(self, child: Any) -> bool:
        """Take `child` out. Returns whether it was there."""
        index = bisect_left(self._ranks, self._rank_by_id.get(id(child), 0))
        has_duplicates = len(self._rank_by_id) != len(self.children)
        if has_duplicates or index == len(self.children) or self.children[index] is not child:  # as after a sort
            self._ranks = list(range(len(self.children)))
            self._rank_by_id = {id(self.children[rank]): rank for rank in reversed(self._ranks)}
            index = self._rank_by_id.get(id(child), -1)
        if index < 0:
            return False
        del self.children[index]
        del self._ranks[index]
        self._rank_by_id.pop(id(child), None)
        return True

    def require_room_for(self, inner: GroupState) -> None:
        """Refuse a group that would make a cycle, or nest too deep."""
        depth = 0
        outer: GroupState | None = self
        while outer:
            if outer is inner:
                raise UsageError("A group cannot hold itself, or a group that it is in.")
            outer = outer.parent
            depth += 1
        level = [inner]
        while level:
            depth += 1
            states = (getattr(child, "_pocketsim", None) for group in level for child in group.children)
            level = [state for state in states if isinstance(state, GroupState)]
        if depth > MAX_DEPTH:
            raise UsageError(
                f"Groups nest at most {MAX_DEPTH} deep, and this would make {depth}. "
                "Add things to one group, not each to a new group around the last."
            )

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
