"""Routes each finger to its layers. It belongs to those that saw it begin, and ends exactly once in each."""

from __future__ import annotations

from engine.events import GESTURE, TOUCH
from engine.geometry.vectors import Vec
from engine.input import controls
from engine.input.touch import DOUBLE_TAP_FRAMES, LONG_PRESS_FRAMES, TAP_DISTANCE, Input, InputState, Touch
from engine.layers.delivery import DeliveryLog, RoutedFinger
from engine.layers.state import LayerRuntime, LayerState

_NO_FINGERS = InputState()
_IDLE = Input()


class TouchRouter:
    """The host reports each finger here. `point` is in game units, and `raw` on the portrait panel."""

    def __init__(self, runtime: LayerRuntime, deliveries: DeliveryLog) -> None:
        self._runtime = runtime
        self._deliveries = deliveries
        self._table = runtime.table
        self.fingers: dict[int, RoutedFinger] = {}
        self._lifted: list[RoutedFinger] = []  # in this frame, for polling
        self._taps: list[RoutedFinger] = []  # recent ones, which a new finger may follow

    def began(self, id: int, point: Vec, raw: Vec) -> None:
        """A finger came down."""
        self._recognise()
        host = self._runtime.host
        self._taps = [tap for tap in self._taps if host.frame - tap.last_frame <= DOUBLE_TAP_FRAMES]
        previous = next((tap for tap in self._taps if tap.points_from(point) <= TAP_DISTANCE), None)
        if previous:
            self._taps.remove(previous)
        finger = RoutedFinger(id, point, raw, host.frame, host.mapping.points_per_unit, previous_tap=previous)
        self.fingers[id] = finger
        touch = finger.touch(host.frame)
        with self._deliveries.dispatch("on_touch_began", touch, finger):
            for state in self._table.states[::-1]:
                if state.event_mask & TOUCH and state.controls and self._offer_to_controls(state, finger):
                    break
                if state.event_mask & GESTURE and state.gestures:
                    finger.watchers[state] = state.gestures
                    state.gestures.add(finger)
                if state.event_mask & TOUCH:
                    finger.owners.append(state)
                    if state.call("on_touch_began", touch):
                        break
        self._runtime.apply_pending()

    def moved(self, id: int, point: Vec, raw: Vec) -> None:
        """A finger moved."""
        finger = self.fingers[id]
        delta = point.x - finger.point.x, point.y - finger.point.y
        finger.move(point, raw)
        touch = finger.touch(self._runtime.host.frame, delta)
        with self._deliveries.dispatch("on_touch_moved", touch, finger):
            if finger.capture:
                self._runtime.current = finger.control_layer
                finger.capture.move(point)
                self._yield_to_control(finger)
            self._tell_owners(finger, "on_touch_moved", touch)
        self._runtime.apply_pending()

    def ended(self, id: int) -> None:
        """A finger lifted."""
        self._recognise()
        finger = self.fingers.pop(id)
        frame = self._runtime.host.frame
        finger.last_frame = frame
        touch = finger.touch(frame)
        with self._deliveries.dispatch("on_touch_ended", touch, finger):
            self._tell_owners(finger, "on_touch_ended", touch)
            if finger.capture and finger.control_layer:
                capture = finger.capture
                finger.capture = None
                self._runtime.current = finger.control_layer
                capture.end(finger.control_layer.shown_controls)
            consumed: set[str] = set()
            for gestures in list(finger.watchers.values()):
                gestures.lift(finger, frame, consumed)
            if finger.points_from(finger.start) <= TAP_DISTANCE:
                self._click(finger, touch)
        self._lifted.append(finger)
        self._runtime.apply_pending()
        for index, state in enumerate(finger.owners):
            if not state.on_stack or state.exiting:  # a press that closed a layer goes no further
                del finger.owners[index:]
                break

    def cancelled(self, ids: list[int]) -> None:
        """The system took these fingers away."""
        for id in ids:
            finger = self.fingers[id]
            self._withdraw(finger, list(finger.owners), list(finger.watchers))
            self._cancel_capture(finger)
            del self.fingers[id]
        self._runtime.apply_pending()

    def cut_off(self) -> None:
        """Cancel each finger in the layers that it no longer reaches."""
        for finger in self.fingers.values():
            self._withdraw(
                finger,
                [state for state in finger.owners if not state.event_mask & TOUCH],
                [state for state in finger.watchers if not state.event_mask & GESTURE],
            )
            if finger.control_layer and not finger.control_layer.event_mask & TOUCH:
                self._cancel_capture(finger)

    def update(self) -> None:
        """Once a frame, after its events: run the held controls, look for gestures, and poll."""
        runtime = self._runtime
        lifted = self._lifted
        for finger in self.fingers.values():
            if finger.capture:
                runtime.current = finger.control_layer
                finger.capture.hold()
                self._yield_to_control(finger)
        self._recognise()
        if lifted:
            self._lifted = []
        if "on_input" in self._table.handled and runtime.host.active:
            with self._deliveries.dispatch():
                self._poll(lifted)
            runtime.apply_pending()

    def _poll(self, lifted: list[RoutedFinger]) -> None:
        """Call each `on_input` with the layer's own fingers: those that are down, and those `lifted` in this frame."""
        frame = self._runtime.host.frame
        for state in self._table.receivers[TOUCH]:
            if "on_input" not in state.handlers:
                continue
            released = [finger for finger in lifted if state in finger.owners]
            # A tap within one frame is shown as down for that frame, so that no way of polling misses it.
            seen = [finger for finger in self.fingers.values() if state in finger.owners]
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
            if state.exiting or state not in self._table.planned:  # a press that closed a layer goes no further
                lifted = [finger for finger in lifted if finger not in released]

    def _recognise(self) -> None:
        """Look for gestures. Waiting until every finger has moved keeps a pinch from reading as a pan."""
        if self.fingers:
            consumed: set[str] = set()
            with self._deliveries.dispatch():
                for state in self._table.receivers[GESTURE]:
                    if state.gestures and state.gestures.fingers:
                        state.gestures.update(self._runtime.host.frame, consumed)
            self._runtime.apply_pending()

    def _click(self, finger: RoutedFinger, touch: Touch) -> None:
        for index, state in enumerate(finger.owners):
            if state not in finger.taken_by and state.call("on_click", touch):
                del finger.owners[index + 1 :]
                break
        if touch.tap_count and finger.last_frame - finger.began < LONG_PRESS_FRAMES:
            self._taps.append(finger)
            consumed: set[str] = set()
            for gestures in list(finger.watchers.values()):
                gestures.tapped(finger, touch, consumed)

    def _tell_owners(self, finger: RoutedFinger, handler: str, touch: Touch) -> None:
        for state in finger.owners:
            if state.call(handler, touch):
                states = self._table.states
                below = states[: states.index(state)]
                self._withdraw(
                    finger,
                    [owner for owner in finger.owners if owner in below],
                    [watcher for watcher in finger.watchers if watcher in below],
                )
                if finger.control_layer in below:
                    self._cancel_capture(finger)
                return

    def _withdraw(self, finger: RoutedFinger, owners: list[LayerState], watchers: list[LayerState]) -> None:
        for state in watchers:
            finger.watchers.pop(state).drop(finger)
        for state in owners:
            finger.owners.remove(state)
            state.call("on_touch_cancelled", finger.touch(self._runtime.host.frame))

    def _offer_to_controls(self, state: LayerState, finger: RoutedFinger) -> bool:
        """Returns whether a control of this layer keeps the finger from the layer and those below."""
        if finger.capture:
            return False
        self._runtime.current = state
        capture = controls.capture(state.shown_controls, finger.id, finger.point, finger.points_per_unit)
        if capture is None:
            return False
        finger.capture = capture
        finger.control = capture.control
        finger.control_layer = state
        return capture.exclusive

    def _yield_to_control(self, finger: RoutedFinger) -> None:
        """Once a control wants the finger for itself, cancel it in the control's layer and those below."""
        assert finger.capture
        finger.control = finger.capture.control
        if finger.capture.exclusive and finger.control_layer and (finger.owners or finger.watchers):
            states = self._table.states
            lower = states[: states.index(finger.control_layer) + 1]
            self._withdraw(
                finger,
                [owner for owner in finger.owners if owner in lower],
                [watcher for watcher in finger.watchers if watcher in lower],
            )

    def _cancel_capture(self, finger: RoutedFinger) -> None:
        capture = finger.capture
        state = finger.control_layer
        finger.capture = None
        finger.control = None
        finger.control_layer = None
        if capture:
            self._runtime.current = state
            capture.cancel()
