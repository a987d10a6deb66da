"""Routes fingers to the controls that a layer drew, which get each before the layer does, and defines typed text."""

from __future__ import annotations

from collections.abc import Sequence

from engine.frame.scene import PlacedControl, Touchable, topmost_at
from engine.geometry.vectors import Vec
from engine.host.actions import call_action
from engine.text.unicode import graphemes

# UIKit's thresholds inside a scroll view, in points and frames.
DRAG_DISTANCE = 10
PRESS_DELAY_FRAMES = 9
LIFT_FRAMES = 18  # a finger that rests this long picks up a draggable, whichever way it then goes


class Text(str):
    """One typed character. Backspace is "\\b" and return is "\\n"."""

    __slots__ = ()

    def edit(self, text: str, limit: int | None = None) -> str:
        """`text` after this key: one character longer, up to `limit`, or one shorter. Return changes nothing.

        A character is what a reader sees as one, such as a flag or a letter with its accents.
        """
        if self == "\b":
            return "".join(graphemes(text)[:-1])
        if self == "\n":
            return text
        return text + self if limit is None else "".join(graphemes(text + self)[:limit])


def is_same(first: Touchable, second: Touchable) -> bool:
    """Whether they are one control, which a game may make anew for each frame."""
    return first is second or first.identity() == second.identity()


def _is_still_offered(control: Touchable, controls: Sequence[PlacedControl]) -> bool:
    """Whether it is among `controls`, or an enabled one has been made in its place."""
    for placed in controls:
        if placed.control is control or (placed.control.enabled and is_same(control, placed.control)):
            return True
    return False


def capture(controls: Sequence[PlacedControl], finger: int, point: Vec, points_per_unit: float) -> Capture | None:
    """Offer a new finger to a layer's controls, given in the order in which they were drawn."""
    placed = topmost_at(controls, point)
    return Capture(placed, finger, point, DRAG_DISTANCE / points_per_unit) if placed else None


class Capture:
    """One finger on a control, from its landing to its end.

    In containers, such as scroll views, the control and they are all candidates until one of them wants the drag.
    The containers hear of the finger at once, and the control after a delay, so that scrolling does not highlight it.
    A control that takes drags hears nothing until the finger has shown its direction, or has lifted.
    """

    def __init__(self, placed: PlacedControl, finger: int, point: Vec, drag_distance: float) -> None:
        self.control = placed.control
        self.exclusive = not placed.is_container
        """Whether layers are denied the finger. They share a tap on a container's plain content."""
        self._finger = finger
        self._start = point
        self._point = point
        self._drag_distance = drag_distance
        self._candidates = list(placed.with_parents())
        self._begun: list[PlacedControl] = []
        self._delay = PRESS_DELAY_FRAMES
        self._decided = False
        if any(each.control.finger is not None for each in self._candidates):  # one finger at a time
            self._candidates = []
            self.exclusive = True
        for each in self._candidates:
            each.control.finger = finger
        if placed.parent is None and not placed.is_container:
            self._decided = True
        else:
            self._decide(Vec(), self._candidates[::-1])  # a list that is still moving takes the finger at once
        self._begin(everyone=self._decided)

    def move(self, point: Vec) -> None:
        """The finger has moved."""
        delta = point - self._start
        self._point = point
        if not self._decided and delta.length >= self._drag_distance:
            self._decide(delta, self._candidates)
            turned = Vec(delta.y, delta.x)
            if not self._decided and any(each.is_container and self._wants(each, turned) for each in self._candidates):
                self._keep([each for each in self._candidates if each.is_container])  # a drag across a list is no tap
        self._begin(everyone=self._decided)
        self._report_move()

    def hold(self) -> None:
        """A frame has passed with the finger down."""
        self._delay -= 1
        if self._delay == 0 and not self._decided and not self._may_take_drag():
            self._begin_late()
        if self._delay == PRESS_DELAY_FRAMES - LIFT_FRAMES and not self._decided:
            for placed in self._candidates[:1]:
                if placed.control.enabled and getattr(placed.control, "_lifts_when_held", False):
                    self._give_to(placed)
                    self._begin_late()

    def end(self, controls: Sequence[PlacedControl]) -> None:
        """The finger has lifted. A control that is no longer among the layer's `controls` is cancelled."""
        self._keep([each for each in self._candidates if _is_still_offered(each.control, controls)])
        if not self._decided:
            self._begin_late()
        for placed in self._candidates:
            placed.control.finger = None
        for placed in self._begun:
            call_action(placed.control.on_touch_ended, placed.local(self._point))

    def cancel(self) -> None:
        """The finger was cancelled, or no longer reaches the layer."""
        self._keep([])

    def _wants(self, placed: PlacedControl, delta: Vec) -> bool:
        local = placed.local(self._start + delta) - placed.local(self._start)
        return bool(placed.control.enabled) and placed.control.wants_drag(local)

    def _may_take_drag(self) -> bool:
        """Whether the control takes drags, as a slider does, and so would act on a finger that may yet scroll."""
        distance = self._drag_distance
        drags = Vec(distance, 0), Vec(-distance, 0), Vec(0, distance), Vec(0, -distance)
        controls = [placed for placed in self._candidates if not placed.is_container]
        return any(self._wants(placed, drag) for placed in controls for drag in drags)

    def _decide(self, delta: Vec, candidates: list[PlacedControl]) -> None:
        if winner := next((placed for placed in candidates if self._wants(placed, delta)), None):
            self._give_to(winner)

    def _give_to(self, winner: PlacedControl) -> None:
        self._keep([winner])
        self.control = winner.control
        self._decided = True
        self.exclusive = True

    def _begin(self, everyone: bool) -> None:
        for placed in self._candidates:
            if placed not in self._begun and placed.control.enabled and (everyone or placed.is_container):
                self._begun.append(placed)
                call_action(placed.control.on_touch_began, placed.local(self._start))

    def _begin_late(self) -> None:
        """Tell the waiting control where the finger landed, and where it has gone since."""
        before = len(self._begun)
        self._begin(everyone=True)
        if len(self._begun) > before and self._point != self._start:
            self._report_move()

    def _report_move(self) -> None:
        for placed in self._begun:
            if self._decided or not placed.is_container:
                call_action(placed.control.on_touch_moved, placed.local(self._point))

    def _keep(self, kept: list[PlacedControl]) -> None:
        """Cancel the finger for every other candidate."""
        dropped = [placed for placed in self._candidates if placed not in kept]
        self._candidates = kept
        for placed in dropped:
            placed.control.finger = None
            if placed in self._begun:
                self._begun.remove(placed)
                call_action(placed.control.on_touch_cancelled)
