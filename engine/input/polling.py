"""`on_input`: the fingers that a layer owns, latched once a frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.events import TOUCH
from engine.geometry import Vec, as_rect
from engine.input.touch import Touch

if TYPE_CHECKING:
    from engine.runtime import Runtime


@dataclass(frozen=True, slots=True)
class InputState:
    touches: tuple[Touch, ...] = ()  # oldest first

    @property
    def is_touched(self) -> bool:
        return bool(self.touches)

    @property
    def location(self) -> Vec | None:
        """Where the oldest finger is."""
        return self.touches[0].position if self.touches else None


@dataclass(frozen=True, slots=True)
class Input:
    current: InputState = InputState()
    previous: InputState = InputState()
    _released: tuple[Touch, ...] = ()

    def pressed(self, rect: Sequence[float]) -> bool:
        """Whether a finger was released inside `rect` in this frame."""
        return any(map(as_rect(rect).contains, self._released))

    def held(self, rect: Sequence[float]) -> bool:
        """Whether a finger is inside `rect` in this frame."""
        return any(map(as_rect(rect).contains, self.current.touches))


def poll(runtime: Runtime) -> None:
    router, frame = runtime.touches, runtime.host.frame
    lifted = router.lifted
    if lifted:
        router.lifted = []
    if not runtime.host.active:
        return
    for entry in runtime.stack._receivers[TOUCH]:
        if "on_input" not in entry.handlers:
            continue
        released = [finger for finger in lifted if entry in finger.owners]
        # A tap within one frame is shown as down for that frame, so that no way of polling misses it.
        seen = [finger for finger in router.fingers.values() if entry in finger.owners]
        seen += [finger for finger in released if finger.began == frame]
        previous = entry.input.current if entry.input and entry.polled_at == frame - 1 else InputState()
        current = InputState(tuple(finger.touch(frame) for finger in seen))
        entry.input = Input(current, previous, tuple(finger.touch(frame) for finger in released))
        entry.polled_at = frame
        if entry.call("on_input", entry.input):
            break
        if entry.exiting or entry not in runtime.stack._planned:  # a press that closed a layer is spent
            lifted = [finger for finger in lifted if finger not in released]
    runtime.apply_pending()
