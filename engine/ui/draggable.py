"""`Draggable`: something that a finger picks up, and drops elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from engine.assets.images.image import Frame, Image
from engine.errors import UsageError
from engine.frame.scene import PlacedControl, Touchable
from engine.geometry import matrix
from engine.geometry.matrix import Matrix
from engine.geometry.vectors import Rect, Vec, as_rect
from engine.graphics.canvas import Canvas
from engine.graphics.sprites.sprite import Sprite
from engine.host import context
from engine.host.actions import call_action
from engine.input.controls import DRAG_DISTANCE
from engine.layers.state import LayerState, state_of
from engine.layers.timers import checked_action
from engine.ui.control import Control
from engine.ui.labels import checked_label
from engine.ui.style import DISABLED_ALPHA, current_frame

RETURN_FRAMES = 15
SCROLL_SLOPE = 0.6  # a drag within about 30 degrees of a list's axis scrolls it


@dataclass(eq=False)
class _Drag:
    """One drag, until the thing is back. Its layer keeps it, since a game may make the control anew for each frame."""

    control: Draggable
    ordinal: int  # among the layer's draggables with its label
    matrix: Matrix  # that it was drawn under when it was picked up
    center: Vec  # this and the next two are in the viewport
    start: Vec
    point: Vec
    has_moved: bool = False
    is_kept: bool = False  # the game draws the same object again
    let_go_at: int | None = None  # by the device's clock, so that it never hangs over a pause menu

    @property
    def remaining(self) -> float:
        """How much of the way back is left, from 1 to 0."""
        if self.let_go_at is None:
            return 1
        return max(1 - (current_frame() - self.let_go_at) / RETURN_FRAMES, 0) ** 3


class Draggable(Control):
    """A control that shows `thing` in `rect`, and follows a finger above everything else, even out of a scroll view.

    `drop(point)` is given the place on the screen where the finger lifted. Unless it returns true, the thing springs
    back. `thing` is a sprite, an image's name, anything that the canvas draws, or a function of a canvas.
    """

    carried_by_drag = True
    _lifts_when_held = True

    def __init__(
        self,
        label: str,
        thing: Any,
        drop: Callable[[Vec], object],
        *,
        rect: Sequence[float],
        enabled: bool = True,
    ) -> None:
        checked_label(label, "Draggable")
        if not (callable(thing) or hasattr(thing, "draw") or isinstance(thing, (Sprite, str, Frame, Image, list))):
            raise UsageError(
                f"The draggable {label!r} cannot draw {thing!r}. "
                "Give a sprite, an image's name, anything that canvas.draw takes, or a function of a canvas."
            )
        self.label = label
        self.thing = Sprite(thing) if isinstance(thing, (str, Frame, Image)) else thing
        self.drop = checked_action(drop, f"The draggable {label!r}")
        self.rect = rect
        self.enabled = enabled
        self._placed: PlacedControl | None = None  # as it was last drawn, or when its finger landed
        self._drag: _Drag | None = None  # that it is drawn with
        self._finger_drag: _Drag | None = None  # that its own finger began

    @property
    def point(self) -> Vec | None:
        """Where on the screen its finger is, while it is being dragged; otherwise None."""
        drag = self._drag
        return drag.point if drag and drag.let_go_at is None else None

    def draw(self, canvas: Canvas) -> None:
        """Draw it in its `rect`, or where it has been dragged."""
        placed = self._place(canvas, as_rect(self.rect), None, None)
        if self.finger is None:
            self._placed = placed
        state = None if placed.layer is None else state_of(placed.layer)
        self._drag = self._own_drag(state) if state and state.drags else None
        if self._drag and state and state.runtime:
            state.runtime.drawn_last.append((state, partial(self._draw_lifted, self._drag, placed)))
        elif not canvas.painter.is_far(placed.local_rect):
            with canvas.transform(*placed.local_rect.center, alpha=1 if self.enabled else DISABLED_ALPHA):
                self._draw_thing(canvas, placed.local_rect)

    def wants_drag(self, delta: Vec) -> bool:
        """Whether the finger goes some other way than a scroll view around it scrolls."""
        placed = self._placed
        if placed is None or not delta.length:
            return False
        start = matrix.apply(placed.matrix, 0, 0)
        end = matrix.apply(placed.matrix, *delta)
        for outer in placed.with_parents():
            if outer.is_container and _scrolls(outer.control, outer.local(end) - outer.local(start)):
                return False
        return True

    def on_touch_began(self, point: Vec) -> None:
        """Pick the thing up, unless another finger took it from a control that was drawn in this one's place."""
        self._finger_drag = None
        if self.point is not None:
            return
        placed = self._placed
        assert placed is not None
        state = state_of(placed.layer)
        alike = self._alike(state)
        ordinal = next((index for index, each in enumerate(alike) if each.local_rect == placed.local_rect), 0)
        state.drags = [drag for drag in state.drags if drag is not self._drag]
        start = Vec(*matrix.apply(placed.matrix, *point))
        self._drag = _Drag(self, ordinal, placed.matrix, center=placed.bounds.center, start=start, point=start)
        self._finger_drag = self._drag
        state.drags.append(self._drag)

    def on_touch_moved(self, point: Vec) -> None:
        """Keep the thing under the finger."""
        if drag := self._finger_drag:
            drag.point = Vec(*matrix.apply(drag.matrix, *point))
            points_per_unit = context.runtime_for("A drag").host.mapping.points_per_unit
            if drag.point.distance_to(drag.start) * points_per_unit >= DRAG_DISTANCE:
                drag.has_moved = True

    def on_touch_ended(self, point: Vec) -> None:
        """Offer the thing to `drop`, unless this was only a tap."""
        if drag := self._finger_drag:
            drag.let_go_at = current_frame()
            if drag.has_moved and self.enabled and call_action(self.drop, drag.point):
                drag.let_go_at -= RETURN_FRAMES

    def on_touch_cancelled(self) -> None:
        """Let the thing spring back."""
        if drag := self._finger_drag:
            drag.let_go_at = current_frame()

    def _alike(self, state: LayerState) -> list[PlacedControl]:
        """The draggables with its label that the layer has drawn."""
        return [each for each in state.controls if each.label == self.label and isinstance(each.control, Draggable)]

    def _own_drag(self, state: LayerState) -> _Drag | None:
        state.drags = [drag for drag in state.drags if drag.remaining]
        drag: _Drag
        for drag in reversed(state.drags):
            if drag.control is self:
                drag.is_kept = True
                return drag
            if not drag.is_kept and drag.control.label == self.label and drag.ordinal == len(self._alike(state)) - 1:
                return drag
        return None

    def _draw_lifted(self, drag: _Drag, placed: PlacedControl, canvas: Canvas) -> None:
        held_at = drag.center + drag.point - drag.start
        x, y = placed.bounds.center.lerp(held_at, drag.remaining)
        a, b, c, d, _, _ = placed.matrix
        with canvas.painter.state((a, b, c, d, x, y), None):
            self._draw_thing(canvas, placed.local_rect)

    def _draw_thing(self, canvas: Canvas, room: Rect) -> None:
        """Draw it about the origin. What has a `rect` is centred there, and shrinks to fit `room`."""
        thing = self.thing
        box = getattr(thing, "rect", None)
        if isinstance(box, Rect):
            scale = min(1, room.width / (box.width or 1), room.height / (box.height or 1))
            with canvas.transform(-box.center.x * scale, -box.center.y * scale, scale=scale):
                canvas.draw(thing)
        elif callable(thing):
            thing(canvas)
        else:
            canvas.draw(thing)


def _scrolls(container: Touchable, delta: Vec) -> bool:
    """Whether a finger that has moved by `delta`, in the container's coordinates, is meant to scroll it."""
    if not container.enabled:
        return False
    if container.wants_drag(Vec(1, 0)) and container.wants_drag(Vec(0, 1)):
        return True
    if abs(delta.y) <= abs(delta.x) * SCROLL_SLOPE:
        return container.wants_drag(Vec(delta.x, 0))
    if abs(delta.x) <= abs(delta.y) * SCROLL_SLOPE:
        return container.wants_drag(Vec(0, delta.y))
    return False
