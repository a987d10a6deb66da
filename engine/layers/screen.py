"""`Screen`: a layer that takes the input, hides the screens below, and comes and goes with a transition."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.errors import InvalidValueError
from engine.events import DT, RENDER, Event
from engine.host import overshoot
from engine.layers.handlers import handler
from engine.layers.layer import Layer, reserve_properties, reserved_method

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas
    from engine.layers.state import LayerState


@reserve_properties
class Screen(Layer):
    """A layer that takes all input, hides the screens below it, and comes and goes with a transition."""

    event_filter = Event.INPUT

    popup: bool = False
    """A popup leaves the screens below in view."""

    transition_on: float = 0
    """Seconds to appear."""

    transition_off: float = 0
    """Seconds to disappear, when it exits or is covered."""

    @property
    def transition(self) -> float:
        """How far the screen has appeared: from 0, off, to 1, on."""
        return self._pocketsim.transition

    @property
    def covered(self) -> bool:
        """Whether a screen above, other than a popup, hides this one."""
        return self._pocketsim.covered

    @reserved_method
    def exit(self, result: object = None) -> None:
        """Play the transition off, and then leave the stack. The screen below is live at once.

        `result` goes to the script that pushed the screen with `ask`.
        """
        stack = self.stack
        state = self._pocketsim
        state.answer(result)
        if _seconds(self, "transition_off") == 0 or not state.on_stack:
            stack -= self
        elif state.runtime:
            state.exiting = True
            state.runtime.stack_changed()

    @handler(RENDER)
    def on_transition(self, canvas: Canvas) -> None:
        """Draw the screen, in place of `on_render`, while it is part way on. By default it fades."""
        if render := self._pocketsim.handlers.get("on_render"):
            with canvas.transform(alpha=self.transition):
                render(canvas)


def start_transition(state: LayerState) -> None:
    """Start a screen that is being added from fully off."""
    state.covered = False
    state.exiting = False
    if isinstance(state.layer, Screen):
        state.transition = 0.0


def skip_instant_transition(state: LayerState) -> None:
    """Show at once a screen that takes no time to appear, since it may be drawn before its first update."""
    if isinstance(state.layer, Screen) and _seconds(state.layer, "transition_on") == 0:
        state.transition = 1.0


def mark_covered(screens: Sequence[LayerState]) -> None:
    """Work out which of `screens`, top first, are hidden by one above."""
    covered = False
    for state in screens:
        state.covered = covered
        covered = covered or not (state.layer.popup or state.exiting)


def advance_transitions(screens: Sequence[LayerState]) -> None:
    """Move each transition on by a frame, and remove the screens that have finished their exit."""
    for state in screens:
        going = state.covered or state.exiting
        if state.transition != (0 if going else 1):
            seconds = _seconds(state.layer, "transition_off" if going else "transition_on")
            change = DT / seconds if seconds else 1.0
            position = state.transition + (-change if going else change)
            # Sixtieths do not sum exactly, and must not cost an extra frame.
            if position < 1e-9:
                position = 0.0
            elif position > 1 - 1e-9:
                position = 1.0
            state.transition = position
        if state.exiting and state.transition == 0:
            stack = state.layer.stack
            stack -= state.layer


def _seconds(screen: Layer, name: str) -> float:
    seconds = overshoot.limited(getattr(screen, name))
    if not isinstance(seconds, (int, float)) or not seconds >= 0:
        raise InvalidValueError(f"{type(screen).__name__}.{name} is {seconds!r}. It takes seconds, from 0 up.")
    return seconds
