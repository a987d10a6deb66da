"""Routes each key to a button, or to the layers. It belongs to those that saw it go down, and goes up once in each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.events import KEYBOARD, TOUCH
from engine.frame.scene import PlacedControl
from engine.geometry.vectors import Vec
from engine.input.controls import Capture, is_same
from engine.input.keys import ARROWS, WASD
from engine.layers.delivery import DeliveryLog
from engine.layers.state import LayerRuntime, LayerState

KEY_FINGER = -1  # a button's `finger` while a key holds it


@dataclass
class _Press:
    """A key that is down."""

    owners: list[LayerState] = field(default_factory=list)  # the layers that saw it go down, top first
    denied: list[LayerState] = field(default_factory=list)  # those that a button or a handler kept it from
    capture: Capture | None = None  # of the button that it holds
    button_layer: LayerState | None = None


def working_controls(state: LayerState) -> list[PlacedControl]:
    """The controls that keys may work. They stand in for a finger, so a layer that blocks touches stops them too."""
    return state.shown_controls if state.event_mask & KEYBOARD and state.event_mask & TOUCH else []


class KeyRouter:
    """The host reports each key here, and calls `update` in each frame until it `is_idle`."""

    def __init__(self, runtime: LayerRuntime, deliveries: DeliveryLog) -> None:
        self._runtime = runtime
        self._deliveries = deliveries
        self.held: dict[str, _Press] = {}
        self.stick = Vec()
        self._steered: list[PlacedControl] = []

    @property
    def is_idle(self) -> bool:
        """Whether nothing is held or pushed."""
        return not (self.held or self.stick or self._steered)

    def down(self, key: str) -> None:
        """A key went down."""
        if key in self.held:
            return
        press = self.held[key] = _Press()
        receivers = self._runtime.table.receivers[KEYBOARD]
        with self._deliveries.dispatch("on_key_down", key):
            for index, state in enumerate(receivers):
                if self._press_button(state, key, press):
                    press.denied = receivers[index:]
                    break
                press.owners.append(state)
                if state.call("on_key_down", key):
                    press.denied = receivers[index + 1 :]
                    break
        self._runtime.apply_pending()

    def up(self, key: str, *, cancelled: bool = False) -> None:
        """A key came up. If it is `cancelled`, its button lets go without calling its action."""
        press = self.held.pop(key, None)
        if press is None:
            return
        with self._deliveries.dispatch("on_key_up", key):
            for state in press.owners:
                if state.on_stack:
                    state.call("on_key_up", key)
            is_shared = any(other.capture is press.capture for other in self.held.values())
            if press.capture and press.button_layer and not is_shared:
                self._runtime.current = press.button_layer
                self._deliveries.note_control(press.button_layer, press.capture.control)
                press.capture.end([] if cancelled else working_controls(press.button_layer))
        self._runtime.apply_pending()

    def update(self) -> None:
        """Release each key in the layers that it no longer reaches, and push the joysticks."""
        for key, press in self.held.items():
            for state in [state for state in press.owners if not state.event_mask & KEYBOARD]:
                press.owners.remove(state)
                if state.on_stack:
                    state.call("on_key_up", key)
            if press.capture and press.button_layer and not working_controls(press.button_layer):
                self._runtime.current = press.button_layer
                press.capture.cancel()
                press.capture = None
        self._runtime.apply_pending()
        self._steer_joysticks()

    def _press_button(self, state: LayerState, key: str, press: _Press) -> bool:
        buttons = [placed for placed in working_controls(state) if key in placed.keys and placed.control.enabled]
        if not buttons:
            return False
        placed = buttons[-1]
        self._runtime.current = state
        self._deliveries.note_control(state, placed.control)
        press.button_layer = state
        for other in filter(None, map(self.held.get, placed.keys)):
            if other.capture and other.button_layer is state and is_same(other.capture.control, placed.control):
                press.capture = other.capture
                return True
        if placed.control.finger is None:
            # Without its scroll view, which would take the press for the start of a drag.
            press.capture = Capture(replace(placed, parent=None), KEY_FINGER, placed.bounds.center, drag_distance=1)
        return True

    def _steer_joysticks(self) -> None:
        """Those of the top layer that has any. Of two, the left has WASD and the stick, the right the arrows."""
        for placed in self._steered:
            assert placed.steer
            placed.steer(Vec())
        self._steered = []
        for state in self._runtime.table.receivers[KEYBOARD]:
            joysticks = [placed for placed in working_controls(state) if placed.steer and placed.control.enabled]
            joysticks.sort(key=lambda placed: placed.bounds.x)
            if len(joysticks) == 1:
                self._steer(joysticks[0], self._direction(state, ARROWS | WASD) or self.stick)
            elif joysticks:
                self._steer(joysticks[0], self._direction(state, WASD) or self.stick)
                self._steer(joysticks[-1], self._direction(state, ARROWS))
            if joysticks:
                return

    def _direction(self, state: LayerState, directions: Mapping[str, Vec]) -> Vec:
        pushes = {
            directions[key] for key, press in self.held.items() if key in directions and state not in press.denied
        }
        return sum(pushes, Vec())

    def _steer(self, placed: PlacedControl, push: Vec) -> None:
        if push and placed.steer:
            placed.steer(push.limited(1))
            self._steered.append(placed)
