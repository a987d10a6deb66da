"""`on_input`: the fingers that a layer owns, latched once a frame."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.events import TOUCH
from engine.geometry.vectors import Vec, as_rect
from engine.input.touch import Touch, TrackedFinger
from engine.layers.state import LayerRuntime


@dataclass(frozen=True, slots=True)
class InputState:
    """A layer's fingers in one frame."""

    touches: tuple[Touch, ...] = ()  # oldest first

    @property
    def is_touched(self) -> bool:
        """Whether any finger is down."""
        return bool(self.touches)

    @property
    def location(self) -> Vec | None:
        """Where the oldest finger is."""
        return self.touches[0].position if self.touches else None


@dataclass(frozen=True, slots=True)
class Input:
    """What `on_input` receives: the layer's fingers in this frame and in the one before."""

    current: InputState = InputState()
    previous: InputState = InputState()
    _released: tuple[Touch, ...] = ()

    def pressed(self, rect: Sequence[float]) -> bool:
        """Whether a finger was released inside `rect` in this frame."""
        return any(map(as_rect(rect).contains, self._released))

    def held(self, rect: Sequence[float]) -> bool:
        """Whether a finger is inside `rect` in this frame."""
        return any(map(as_rect(rect).contains, self.current.touches))


_NO_FINGERS = InputState()
_IDLE = Input()


def poll(runtime: LayerRuntime, down: Collection[TrackedFinger], lifted: list[TrackedFinger]) -> None:
    """Call each `on_input` with the layer's own fingers: those that are `down`, and those `lifted` in this frame."""
    frame = runtime.host.frame
    for state in runtime.table.receivers[TOUCH]:
        if "on_input" not in state.handlers:
            continue
        released = [finger for finger in lifted if state in finger.owners]
        # A tap within one frame is shown as down for that frame, so that no way of polling misses it.
        seen = [finger for finger in down if state in finger.owners]
        seen += [finger for finger in released if finger.began == frame]
        previous = state.input.current if state.input and state.polled_at == frame - 1 else _NO_FINGERS
        if seen or released or previous.touches:
            current = InputState(tuple(finger.touch(frame) for finger in seen))
            state.input = Input(current, previous, tuple(finger.touch(frame) for finger in released))
        else:
            state.input = _IDLE
        state.polled_at = frame
        if state.call("on_input", state.input):
            break
        if state.exiting or state not in runtime.table.planned:  # a press that closed a layer goes no further
            lifted = [finger for finger in lifted if finger not in released]
