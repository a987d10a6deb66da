"""A tour of a game's screens that can be repeated on any device and in any orientation.

A layout that fills the screen puts its buttons somewhere else on each device. So each touch is remembered by the
control or the drawn item that it landed on, and is aimed at the same part of that thing again.
"""

from __future__ import annotations

from typing import NamedTuple

from engine.frame.scene import Locator, outline_of
from engine.geometry.orientation import ORIENTATIONS, turn
from engine.geometry.vectors import Rect
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.replay.other_device import Areas, FingerMover, Panel


class TouchTarget(NamedTuple):
    """What a finger landed on, and where that was."""

    locator: Locator
    outline: Rect


class TourEvent(NamedTuple):
    """One event, with all that is needed to repeat it on another screen."""

    frame: int  # how many frames ran before it
    event: HardwareEvent
    panel: Panel
    target: TouchTarget | None  # of a finger that comes down on something


class Tour:
    """Notes the events that a device gets."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.events: list[TourEvent] = []
        device.event_listeners.append(self._note)

    def _note(self, event: HardwareEvent | None) -> None:
        if event is None or event.type.changes_screen:  # each repeat keeps to one screen size
            return
        device = self._device
        target = self._target_of(event) if event.kind == "down" else None
        self.events.append(TourEvent(device.frame - 1, event, Panel(device.profile, device.mapping), target))

    def _target_of(self, event: HardwareEvent) -> TouchTarget | None:
        scene = self._device.scene
        thing = scene.thing_at(self._device.mapping.to_game(event.data["x"], event.data["y"]))
        if thing is None:
            return None
        return TouchTarget(scene.locator(thing), outline_of(thing))


class TourPlayer:
    """Turns a tour's events into the events of one device."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._fingers = FingerMover()

    def events_for(self, noted: TourEvent) -> list[HardwareEvent]:
        """Call it when the device has run `noted.frame` frames."""
        device = self._device
        if noted.event.kind == "tilt":
            return [self._tilt_for(noted)]
        areas = self._find_again(noted) if noted.event.kind == "down" else None
        here = Panel(device.profile, device.mapping)
        return self._fingers.move(noted.event, noted.panel, here, device.keyboard, areas)

    def _tilt_for(self, noted: TourEvent) -> HardwareEvent:
        """The same tilt along the interface, whichever way that is turned here."""
        data = noted.event.data
        along_interface = turn(noted.panel.mapping.orientation, data["x"], -data["y"])
        back = ORIENTATIONS[-ORIENTATIONS.index(self._device.orientation)]
        x, down = turn(back, *along_interface)
        return make_event("tilt", {**data, "x": x, "y": -down})

    def _find_again(self, noted: TourEvent) -> Areas:
        """Where the target was and where it is; or the two viewports, if it is not drawn here."""
        if noted.target:
            thing = self._device.scene.locate(noted.target.locator)
            if thing is not None:
                return Areas(noted.target.outline, outline_of(thing))
        return Areas(noted.panel.mapping.viewport, self._device.viewport)
