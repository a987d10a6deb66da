"""`InputConverter`: turns the events of a recording into the same play on another device."""

from __future__ import annotations

import warnings

from engine.errors import PocketsimWarning
from engine.geometry.vectors import Rect, Vec
from engine.runtime.game import Game
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.device.profile import Profile
from simulator.device.services.keyboard import Keyboard
from simulator.recording.format import EventLine
from simulator.recording.recording import Recording


class InputConverter:
    """A touch lands on the same point in game units, or on the same key of the keyboard."""

    def __init__(self, recording: Recording, target: Profile) -> None:
        self._source = recording.header.profile
        self._target = target
        self._orientation: str | None = None  # of the interface on the recorded device
        self._on_bars: set[int] = set()
        self._on_keyboard: set[int] = set()
        events = (line.event for line in recording.lines() if isinstance(line, EventLine))
        used = {event.type.hardware_for(event.data) for event in events}
        if missing := [name for name in self._source.hardware if name in used and name not in target.hardware]:
            message = f"{recording.path} uses the {' and the '.join(missing)}, which the {target.name} lacks."
            warnings.warn(message, PocketsimWarning, stacklevel=2)

    def convert(self, event: HardwareEvent, device: Device) -> list[HardwareEvent]:
        """What to send to `device` in place of a recorded event."""
        kind, data = event
        if kind == "resize":
            self._source = self._source.resized(**{key: data[key] for key in data if key != "orientation"})
            return [make_event("rotate", {"orientation": data["orientation"]})] if "orientation" in data else []
        if device.game is None:
            return [event]
        # A rotation that is queued for the same frame is delivered first.
        turns = [queued.data["orientation"] for queued in device.pending if queued.kind == "rotate"]
        held = [device.held, *turns][-1]
        game = device.game
        self._orientation = _allowed(held, game, self._source) or self._orientation or device.orientation
        if "x" not in data or "finger" not in data:
            return [event]
        source = self._source.mapping(self._orientation, game.size, game.fit)
        target = self._target.mapping(_allowed(held, game, self._target) or device.orientation, game.size, game.fit)
        finger = data["finger"]
        point = source.to_game(data["x"], data["y"])
        if kind == "down":
            self._on_bars.discard(finger)
            self._on_keyboard.discard(finger)
            if not source.contains(data["x"], data["y"]):
                self._on_bars.add(finger)
            elif device.keyboard.as_on(self._source, source).covers(point):
                self._on_keyboard.add(finger)
        if finger in self._on_keyboard:
            old = _keys(device.keyboard.as_on(self._source, source))
            new = _keys(device.keyboard.as_on(self._target, target))
            point = new.at((point.x - old.x) / old.width, (point.y - old.y) / old.height)
        x, y = target.to_panel(*point)
        return [] if finger in self._on_bars else [make_event(kind, {"finger": finger, "x": x, "y": y})]


def _allowed(held: str | None, game: Game, profile: Profile) -> str | None:
    """The orientation that the interface takes when the device is held like this; None if it stays as it is."""
    return held if held in game.orientations and (profile.upside_down or held != "portrait_upside_down") else None


def _keys(keyboard: Keyboard) -> Rect:
    """The area that the keys cover."""
    first, *_, last = keyboard.keys().values()
    return Rect(first.x, first.y, *(Vec(last.right, last.bottom) - (first.x, first.y)))
