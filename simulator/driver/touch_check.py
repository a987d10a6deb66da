"""Finds out whether a gesture reached the thing that it was aimed at, and if not, what took it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from engine.events import GESTURE, TOUCH
from engine.frame.scene import Drawn, Scene, topmost_at
from engine.layers.delivery import Delivery, RoutedFinger
from engine.layers.handlers import HANDLERS
from engine.layers.router import TouchRouter
from simulator.driver import queries
from simulator.session.session import Session

_ENDS_THE_FINGER_BELOW = ("on_touch_moved", "on_touch_ended")  # for the layers below one that consumes it


@contextmanager
def requiring_touch(session: Session, thing: Drawn | None, *, on_it: bool = True) -> Iterator[None]:
    """Around a gesture: raise TargetError if `thing` never gets it. `on_it` is false if fingers land around it."""
    runtime = session.device.runtime
    if thing is None or runtime is None:
        yield
        return
    watcher = _TouchWatcher(session.device.scene, runtime.touches, thing, on_it=on_it)
    observers = session.device.observers
    observers.append(watcher.observe)
    try:
        yield
    finally:
        observers.remove(watcher.observe)
    if problem := watcher.problem():
        raise queries.TargetError(f"{thing.name!r} never got the touch: {problem}. {queries.situation(session)}")


class _TouchWatcher:
    """A control must get the finger itself. For a text or a sprite, the layer that drew it must."""

    def __init__(self, scene: Scene, router: TouchRouter, thing: Drawn, *, on_it: bool) -> None:
        layer = scene.layer_of(thing.layer)
        self._router = router
        self._layer = thing.layer
        self._is_control = on_it and bool(scene.controls_of(thing))
        handlers = layer.handlers if layer else ()
        self._handlers = {name for name in handlers if HANDLERS[name].flag & (TOUCH | GESTURE)}
        has_control_there = layer is not None and topmost_at(layer.controls, thing.point) is not None
        self._only_draws = not self._handlers and not has_control_there
        self._fingers: list[RoutedFinger] = []
        self._was_received = False
        self._cause = ""

    def problem(self) -> str:
        """Why the target did not get the gesture. Empty if it did."""
        if not self._fingers:
            return "the screen ignored the finger, as it does when too many are down or the proximity sensor is covered"
        if self._was_received or self._only_draws:  # another layer may handle the touches of one that only draws
            return ""
        return self._cause

    def observe(self, delivery: Delivery) -> None:
        """Take note of one event's way down the stack."""
        handler = delivery.handler
        own = next((hop for hop in delivery.hops if hop.layer is self._layer), None)
        if handler == "on_touch_began":
            self._note_landing(self._router.fingers[delivery.value.id])
        if own is None or not self._is_about_the_gesture(delivery):
            return
        above = delivery.hops[: delivery.hops.index(own)]
        consumer = next((hop.layer for hop in above if hop.outcome == "consumed"), None)
        if own.outcome in ("handled", "consumed"):
            self._was_received |= not self._is_control and handler != "on_input"  # which is called with no finger too
        elif consumer is not None and self._needs(handler):
            self._blame(f"the layer {type(consumer).__name__} claimed the finger, by returning True from {handler}")
        elif own.outcome == "filtered" and handler == "on_touch_ended" and self._handlers == {"on_click"}:
            self._blame(f"the layer {type(own.by).__name__} began to block touches while the finger was down")

    def _note_landing(self, finger: RoutedFinger) -> None:
        self._fingers.append(finger)
        holder = finger.control_layer
        if holder is None:
            return
        is_shared = any(sharer.layer is self._layer for sharer in (*finger.owners, *finger.watchers))
        if holder.layer is self._layer:
            self._was_received |= not self._is_control
        elif self._is_control or not is_shared:
            self._blame(f"a {type(finger.control).__name__} of the layer {type(holder.layer).__name__} took the finger")

    def _is_about_the_gesture(self, delivery: Delivery) -> bool:
        """A finger that the test put down earlier has events of its own."""
        if delivery.handler not in HANDLERS or not HANDLERS[delivery.handler].flag & (TOUCH | GESTURE):
            return False
        if delivery.handler.startswith("on_touch_"):
            is_ours = any(finger.id == delivery.value.id for finger in self._fingers)
            return is_ours and delivery.handler != "on_touch_cancelled"
        return bool(self._fingers)

    def _needs(self, handler: str) -> bool:
        """Whether the target loses something when a layer above consumes this event."""
        if handler == "on_touch_began" or handler in _ENDS_THE_FINGER_BELOW:
            return True
        if self._is_control:
            return False
        return handler in self._handlers or (handler == "on_click" and "on_input" in self._handlers)

    def _blame(self, cause: str) -> None:
        self._cause = self._cause or cause
