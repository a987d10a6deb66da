"""`Screen`: a layer that takes the input, hides the screens below, and comes and goes with a transition."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from engine.errors import InvalidValueError
from engine.events import DT, Event
from engine.layer import Layer, OwnName

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas
    from engine.layer_state import LayerState


class Screen(Layer):
    event_filter = Event.INPUT

    popup: bool = False
    """A popup leaves the screens below in view."""

    transition_on: float = 0
    """Seconds to appear."""

    transition_off: float = 0
    """Seconds to disappear, when it exits or is covered."""

    @OwnName
    def transition(self) -> float:
        """From 0, off, to 1, on."""
        return self._pocketsim.transition

    @OwnName
    def covered(self) -> bool:
        """Whether a screen above, other than a popup, hides this one."""
        return self._pocketsim.covered

    @OwnName
    def exit(self) -> Callable[[], None]:
        """`exit()` plays the transition off and then leaves the stack. The screen below is live at once."""
        return partial(_exit, self)

    def on_transition(self, canvas: Canvas) -> None:
        """Draws the screen, in place of `on_render`, while it is part way on. By default it fades."""
        with canvas.transform(alpha=self.transition):
            self._pocketsim.call("on_render", canvas)


def _exit(screen: Screen) -> None:
    stack = screen.stack
    if _seconds(screen, "transition_off") == 0:
        stack -= screen
    else:
        screen._pocketsim.exiting = True
        stack._changed()


def start_transition(entry: LayerState) -> None:
    entry.covered = entry.exiting = False
    if isinstance(entry.layer, Screen):
        entry.transition = 0.0


def skip_instant_transition(entry: LayerState) -> None:
    """A screen that takes no time to appear is in view even to a look before its first update."""
    if isinstance(entry.layer, Screen) and _seconds(entry.layer, "transition_on") == 0:
        entry.transition = 1.0


def mark_covered(screens: Sequence[LayerState]) -> None:
    """`screens` is top first."""
    covered = False
    for entry in screens:
        entry.covered = covered
        covered = covered or not (entry.layer.popup or entry.exiting)  # type: ignore[attr-defined]


def advance_transitions(screens: Sequence[LayerState]) -> None:
    for entry in screens:
        going = entry.covered or entry.exiting
        if entry.transition != (0 if going else 1):
            seconds = _seconds(entry.layer, "transition_off" if going else "transition_on")
            change = DT / seconds if seconds else 1.0
            position = entry.transition + (-change if going else change)
            # Sixtieths do not sum exactly, and must not cost an extra frame.
            entry.transition = 0.0 if position < 1e-9 else 1.0 if position > 1 - 1e-9 else position
        if entry.exiting and entry.transition == 0:
            entry.layer.stack.__isub__(entry.layer)


def _seconds(screen: Layer, name: str) -> float:
    seconds = getattr(screen, name)
    if not isinstance(seconds, (int, float)) or not seconds >= 0:
        raise InvalidValueError(f"{type(screen).__name__}.{name} is {seconds!r}. It takes seconds, from 0 up.")
    return seconds
