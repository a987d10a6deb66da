"""Which layers hear of each finger. It belongs to those that saw it begin, and ends exactly once in each."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.events import GESTURE, TOUCH
from engine.geometry import Vec
from engine.input.touch import DOUBLE_TAP_FRAMES, LONG_PRESS_FRAMES, TAP_DISTANCE, Finger, Touch

if TYPE_CHECKING:
    from engine.layer_state import LayerState
    from engine.runtime import Runtime


class TouchRouter:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.fingers: dict[int, Finger] = {}
        self.lifted: list[Finger] = []  # in this frame, for polling
        self._taps: list[Finger] = []  # recent ones, which a new finger may follow

    def began(self, id: int, point: Vec, raw: Vec) -> None:
        self._catch_up()
        frame = self._runtime.host.frame
        self._taps = [tap for tap in self._taps if frame - tap.last_frame <= DOUBLE_TAP_FRAMES]
        previous = next((tap for tap in self._taps if tap.point.distance_to(point) <= TAP_DISTANCE), None)
        if previous:
            self._taps.remove(previous)
        finger = self.fingers[id] = Finger(id, point, raw, frame, previous)
        touch = finger.touch(frame)
        for entry in self._runtime.stack._entries[::-1]:
            if entry.event_mask & TOUCH and self._offer_to_controls(entry, finger):
                break
            if entry.event_mask & GESTURE and entry.gestures:
                finger.watchers.append(entry)
                entry.gestures.add(finger)
            if entry.event_mask & TOUCH:
                finger.owners.append(entry)
                if entry.call("on_touch_began", touch):
                    break
        self._runtime.apply_pending()

    def moved(self, id: int, point: Vec, raw: Vec) -> None:
        finger = self.fingers[id]
        delta = point - finger.point
        finger.move(point, raw)
        if finger.control:
            finger.control.control._drag(finger.control.local(point))
        self._tell_owners(finger, "on_touch_moved", finger.touch(self._runtime.host.frame, delta))
        self._runtime.apply_pending()

    def ended(self, id: int) -> None:
        self._catch_up()
        finger = self.fingers.pop(id)
        frame = finger.last_frame = self._runtime.host.frame
        touch = finger.touch(frame)
        self._tell_owners(finger, "on_touch_ended", touch)
        if finger.control:
            self._release_control(finger, finger.control.local(finger.point) if finger.control.still_drawn() else None)
        kept: set[str] = set()
        for entry in finger.watchers:
            assert entry.gestures
            entry.gestures.lift(finger, frame, kept)
        if finger.point.distance_to(finger.start) <= TAP_DISTANCE:
            self._click(finger, touch)
        self.lifted.append(finger)
        self._runtime.apply_pending()
        for index, entry in enumerate(finger.owners):
            if not entry.on_stack or entry.exiting:  # a press that closed a layer is spent
                del finger.owners[index:]
                break

    def cancelled(self, ids: list[int]) -> None:
        for id in ids:
            finger = self.fingers[id]
            self._withdraw(finger, list(finger.owners), list(finger.watchers))
            self._release_control(finger, None)
            del self.fingers[id]
        self._runtime.apply_pending()

    def cut_off(self) -> None:
        """Cancel each finger in the layers that it no longer reaches."""
        for finger in self.fingers.values():
            self._withdraw(
                finger,
                [entry for entry in finger.owners if not entry.event_mask & TOUCH],
                [entry for entry in finger.watchers if not entry.event_mask & GESTURE],
            )
            if finger.control and not finger.control.entry.event_mask & TOUCH:
                self._release_control(finger, None)

    def recognise(self) -> None:
        """Look for gestures. Waiting until every finger has moved keeps a pinch from reading as a pan."""
        kept: set[str] = set()
        for entry in self._runtime.stack._receivers[GESTURE]:
            if entry.gestures and entry.gestures.fingers:
                entry.gestures.update(self._runtime.host.frame, kept)
        self._runtime.apply_pending()

    def _catch_up(self) -> None:
        if self.fingers:
            self.recognise()

    def _click(self, finger: Finger, touch: Touch) -> None:
        for index, entry in enumerate(finger.owners):
            if entry not in finger.taken_by and entry.call("on_click", touch):
                del finger.owners[index + 1 :]
                break
        if touch.tap_count and finger.last_frame - finger.began < LONG_PRESS_FRAMES:
            self._taps.append(finger)
            kept: set[str] = set()
            for entry in finger.watchers:
                assert entry.gestures
                entry.gestures.tapped(finger, touch, kept)

    def _tell_owners(self, finger: Finger, handler: str, touch: Touch) -> None:
        for entry in finger.owners:
            if entry.call(handler, touch):
                entries = self._runtime.stack._entries
                below = set(entries[: entries.index(entry)])
                self._withdraw(
                    finger,
                    [owner for owner in finger.owners if owner in below],
                    [watcher for watcher in finger.watchers if watcher in below],
                )
                self._release_control(finger, None)
                return

    def _withdraw(self, finger: Finger, owners: list[LayerState], watchers: list[LayerState]) -> None:
        for entry in watchers:
            finger.watchers.remove(entry)
            assert entry.gestures
            entry.gestures.drop(finger)
        for entry in owners:
            finger.owners.remove(entry)
            entry.call("on_touch_cancelled", finger.touch(self._runtime.host.frame))

    def _offer_to_controls(self, entry: LayerState, finger: Finger) -> bool:
        placed = next((placed for placed in reversed(entry.controls) if placed.wants(finger.point)), None)
        if placed and placed.control._finger is None:
            finger.control, placed.control._finger = placed, finger.id
            self._runtime.current = entry
            placed.control._drag(placed.local(finger.point))
        return placed is not None

    def _release_control(self, finger: Finger, point: Vec | None) -> None:
        placed, finger.control = finger.control, None
        if placed:
            placed.control._finger = None
            self._runtime.current = placed.entry
            placed.control._release(point)
            if point is not None and self._runtime.observer:
                self._runtime.observer(placed.entry.layer, "control", placed.control, True)
