"""`Group`: things that move, rotate, scale and fade together."""

from __future__ import annotations

import reprlib
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

from engine.errors import UsageError
from engine.frame.checks import in_range, require_finite
from engine.geometry import matrix
from engine.geometry.matrix import IDENTITY, Matrix
from engine.geometry.vectors import Point, Vec, xy
from engine.graphics.canvas import Canvas, Drawable
from engine.graphics.sprites.sprite import Scale, Sprite, own_state
from engine.host import context

MAX_DEPTH = 200  # drawing takes three of Python's 1,000 stack frames for each group


class GroupState:
    """What the engine keeps about a `Group`: its place in the tree of groups, which collision reads."""

    kind = "group"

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
            elif isinstance(child, Sprite):
                yield child


class Group:
    """Sprites, other groups and anything else that can be drawn, placed relative to the group's (`x`, `y`).

    They are drawn in order. A game may add attributes of its own.
    """

    def __init__(
        self,
        *children: Sprite | Drawable,
        x: float = 0,
        y: float = 0,
        rotation: float = 0,
        scale: Scale = 1,
        alpha: float = 1,
        visible: bool = True,
    ) -> None:
        self._pocketsim = GroupState(self)
        self.__serial = context.next_serial()
        self.x = x
        self.y = y
        self.rotation = rotation
        self.scale = scale
        self.alpha = alpha
        self.visible = visible
        self.add(*children)

    @property
    def position(self) -> Vec:
        """Its `x` and `y`. Assign any point to move it."""
        return Vec(self.x, self.y)

    @position.setter
    def position(self, point: Point) -> None:
        self.x, self.y = xy(point)

    def add(self, *children: Sprite | Drawable) -> None:
        """Put these on top. A sprite or group is in one group at a time, so it leaves the one that it was in."""
        for child in children:
            if isinstance(child, type) or not (isinstance(child, Sprite) or hasattr(child, "draw")):
                fix = "Unpack it: Group(*things)." if isinstance(child, (list, tuple)) else "Add a Sprite or a Group."
                raise UsageError(f"A group holds things that can be drawn, not {reprlib.repr(child)}. {fix}")
            state: Any = own_state(child) if isinstance(child, Sprite) else getattr(child, "_pocketsim", None)
            if isinstance(state, GroupState):
                self._pocketsim.require_room_for(state)
            if hasattr(state, "parent"):
                if state.parent:
                    state.parent.group.remove(child)
                state.parent = self._pocketsim
            self._pocketsim.append(child)

    def remove(self, *children: Sprite | Drawable) -> None:
        """Take these out of the group."""
        for child in children:
            if not self._pocketsim.discard(child):
                raise UsageError(f"{child!r} is not in this group. Ask first: if thing in group.")
            if hasattr(state := getattr(child, "_pocketsim", None), "parent"):
                state.parent = None  # type: ignore[union-attr]

    def sort(self, key: Callable[[Any], Any], *, reverse: bool = False) -> None:
        """Change the drawing order: `group.sort(lambda thing: thing.y)` draws what is lower in front."""
        self._pocketsim.children.sort(key=key, reverse=reverse)

    def to_world(self, point: Point) -> Vec:
        """Where a point of the group lies outside it and all the groups around it."""
        return Vec(*matrix.apply(self._pocketsim.world_matrix(), *xy(point)))

    def to_local(self, point: Point) -> Vec:
        """Where a point of the world lies in the group."""
        return Vec(*matrix.apply(matrix.inverse(self._pocketsim.world_matrix()), *xy(point)))

    def draw(self, canvas: Canvas) -> None:
        """Draw its children. `canvas.draw(group)` calls this."""
        if self.visible:
            with canvas.transform(self.x, self.y, rotation=self.rotation, scale=self.scale, alpha=self.alpha):
                canvas.draw(self._pocketsim.children)

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self._pocketsim.children))  # a copy, so that a loop may remove

    def __contains__(self, thing: object) -> bool:
        state: Any = getattr(thing, "_pocketsim", None)
        return state.parent is self._pocketsim if hasattr(state, "parent") else thing in self._pocketsim.children

    def __len__(self) -> int:
        return len(self._pocketsim.children)

    def __getitem__(self, index: int) -> Any:
        return self._pocketsim.children[index]

    def __hash__(self) -> int:
        return self.__serial

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self)}>"
