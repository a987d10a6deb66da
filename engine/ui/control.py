"""`Control`: the base of everything that takes its own touches by being drawn."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from engine.frame.checks import in_range, require_finite
from engine.frame.scene import PlacedControl
from engine.geometry.vectors import Anchor, Rect, Vec, anchor_fractions, as_rect
from engine.graphics.canvas import Canvas
from engine.host import context
from engine.input.controls import Text
from engine.layers.state import as_runtime
from engine.ui.style import FINGER, MARGIN, safe_area


class _Focused:
    """Whether typing goes to it."""

    # Not a property, so that a subclass may keep a `focused` of its own.
    def __get__(self, control: Control | None, owner: type) -> Any:
        if control is None:
            return self
        launch = as_runtime(context.runtime_or_none())
        return launch is not None and launch.text_focus.is_on(control)


class Control:
    """The base of buttons, sliders and a game's own controls.

    A subclass calls `place` in its `draw`, and overrides the handlers that it needs. It gets one finger at a time,
    which no layer then hears of. Points are in the coordinates that it was drawn in.
    """

    label: str = ""
    """The name by which `sim.tap` finds it, whether or not it is drawn."""
    enabled: bool = True
    """While this is false, the control blocks touches and hears of none."""
    finger: int | None = None
    """The id of the finger that is on it, or None. The engine sets it."""
    carried_by_drag: bool | None = None
    """Whether a drag takes it to what the layer draws: True, False, or None for perhaps. Tools aim drags by this."""
    focused = _Focused()
    _serial: int

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        control = super().__new__(cls)
        control._serial = context.next_serial()
        return control

    def draw(self, canvas: Canvas) -> None:
        """Draw the control, and call `place`."""
        raise NotImplementedError(
            f"{type(self).__name__} needs a draw(self, canvas) that calls self.place(canvas, rect)."
        )

    def place(
        self, canvas: Canvas, rect: Sequence[float], *, area: Sequence[float] | None = None, label: str | None = None
    ) -> Rect:
        """Take touches until the layer draws again, and return `rect` as a Rect.

        They may land in `area`, which by default is `rect` grown to at least 44 units on each side.
        """
        return self._place(canvas, rect, area, label).local_rect

    @contextmanager
    def enclose(self, canvas: Canvas, rect: Sequence[float]) -> Iterator[Rect]:
        """`with self.enclose(canvas, rect):` places a container, and clips what is drawn in the block to it.

        A container also hears of fingers that land on the controls in it. See `wants_drag`.
        """
        container = self._place(canvas, rect, rect, None)
        controls = canvas.painter.controls
        container.is_container = True
        first = len(controls)
        with canvas.clip(container.local_rect):
            yield container.local_rect
        for placed in controls[first:]:
            placed.parent = placed.parent or container

    def anchored(self, canvas: Canvas, anchor: Anchor, width: float, height: float, margin: float = MARGIN) -> Rect:
        """A rectangle of this size in a corner of the safe area, at an edge, or anywhere between.

        One that would lie in a half-open phone's fold moves to the nearer side of it.
        """
        across, down = anchor_fractions(anchor)
        if not in_range(across, down, width, height):
            require_finite(repr(self), anchor=across, anchor_y=down, width=width, height=height)
        launch = canvas.painter.launch
        fold = launch.host.mapping.fold if launch else None
        return _anchored(safe_area(canvas), fold, across, down, width, height, margin)

    def identity(self) -> object:
        """A value that is equal for this control and one that is drawn in its place on a later frame."""
        return (type(self), self.label) if self.label else self

    def wants_drag(self, delta: Vec) -> bool:
        """Whether it takes a finger that has moved by `delta`, from a container around it or a control in it.

        It is asked only where there is a container: with no `delta` when the finger lands, and again once it has
        moved 10 points. When one says yes, the finger is cancelled for the others. A control that would say yes to
        some direction hears of the finger only then, or when it lifts.
        """
        return False

    def on_touch_began(self, point: Vec) -> None:
        """A finger has come down on it."""

    def on_touch_moved(self, point: Vec) -> None:
        """Its finger has moved, perhaps off it."""

    def on_touch_ended(self, point: Vec) -> None:
        """Its finger has lifted."""

    def on_touch_cancelled(self) -> None:
        """Its finger was lost: to a phone call, a scroll view or a layer above, or because it is no longer drawn."""

    def on_text(self, text: Text) -> None:
        """A character was typed while it had the focus."""

    def focus(self) -> None:
        """Show the keyboard, and send typing to `on_text`."""
        as_runtime(context.runtime_for("The keyboard")).text_focus.give(self)

    def blur(self) -> None:
        """Give up the focus and hide the keyboard, if it has the focus."""
        if self.focused:
            as_runtime(context.runtime_for("The keyboard")).text_focus.clear()

    def _place(
        self, canvas: Canvas, rect: Sequence[float], area: Sequence[float] | None, label: str | None
    ) -> PlacedControl:
        painter = canvas.painter
        rect = as_rect(rect)
        x, y, width, height = rect
        if not in_range(x, y, width, height):
            require_finite(repr(self), **rect._asdict())
        if area is not None:
            area = as_rect(area)
        elif width < FINGER or height < FINGER:
            area = Rect.around(rect.center, max(width, FINGER), max(height, FINGER))
        else:
            area = rect
        name = str(self.label if label is None else label)
        owner: Any = painter.owner
        layer = owner and owner.layer
        placed = PlacedControl(self, name, layer, rect, area, painter.matrix, painter.visible, painter.in_camera)
        if owner:
            owner.controls.append(placed)
            painter.controls.append(placed)
        return placed

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.label!r}>" if self.label else f"<{type(self).__name__}>"


@lru_cache(maxsize=256, typed=True)
def _anchored(
    safe: Rect, fold: Rect | None, across: float, down: float, width: float, height: float, margin: float
) -> Rect:
    room = safe.inset(margin)
    left = room.x + (room.width - width) * across
    top = room.y + (room.height - height) * down
    rect = Rect(round(left), round(top), width, height)
    if fold is None or not rect.overlaps(fold):
        return rect
    if fold.width > fold.height:
        return rect._replace(y=math.floor(fold.y - height) if down < 0.5 else math.ceil(fold.bottom))
    return rect._replace(x=math.floor(fold.x - width) if across < 0.5 else math.ceil(fold.right))
