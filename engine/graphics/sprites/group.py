"""`Group`: things that move, rotate, scale and fade together."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterator
from typing import Any

from engine.errors import UsageError
from engine.geometry import matrix
from engine.geometry.vectors import Point, Vec, xy
from engine.graphics.canvas import Canvas, Drawable
from engine.graphics.sprites.group_state import GroupState
from engine.graphics.sprites.sprite import Sprite
from engine.graphics.sprites.state import Scale
from engine.host import context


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
            state: Any = getattr(child, "_pocketsim", None)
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
