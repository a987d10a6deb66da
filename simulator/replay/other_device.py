"""Moves touches from one screen to another, for `--device` and for the audit."""

from __future__ import annotations

import warnings
from typing import NamedTuple

from engine.errors import PocketsimWarning
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Rect, Vec
from engine.runtime.game import Game
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.device.profile import Profile
from simulator.device.services.keyboard import Keyboard
from simulator.recording.format import EventLine
from simulator.recording.recording import Recording


class Panel(NamedTuple):
    """A device's screen as a game has it."""

    profile: Profile
    mapping: ScreenMapping


class Areas(NamedTuple):
    """Where one thing is on each of two screens, in game units."""

    source: Rect
    target: Rect

    def move(self, point: Vec) -> Vec:
        """The point of `target` that lies as `point` does in `source`."""
        across = (point.x - self.source.x) / self.source.width
        down = (point.y - self.source.y) / self.source.height
        return self.target.at(across, down)


class FingerMover:
    """Moves each finger from one screen to another, by a rule that is chosen when it lands.

    A finger on the keyboard keeps to its key, and one on a bar beside the viewport is dropped. Any other keeps its
    place in the `areas` that came with its landing or, without them, its point in game units.
    """

    def __init__(self) -> None:
        self._on_bars: set[int] = set()
        self._areas: dict[int, Areas | None] = {}

    def move(
        self, event: HardwareEvent, source: Panel, target: Panel, keyboard: Keyboard, areas: Areas | None = None
    ) -> list[HardwareEvent]:
        """What to send to `target` in place of an event of `source`. One that places no finger stays as it is."""
        kind, data = event
        if "x" not in data or "finger" not in data:
            return [event]
        finger = data["finger"]
        point = source.mapping.to_game(data["x"], data["y"])
        if kind == "down":
            self._on_bars.discard(finger)
            if not source.mapping.contains(data["x"], data["y"]):
                self._on_bars.add(finger)
            elif keyboard.as_on(*source).covers(point):
                areas = Areas(_keys(keyboard.as_on(*source)), _keys(keyboard.as_on(*target)))
            self._areas[finger] = areas
        if finger in self._on_bars:
            return []
        if chosen := self._areas.get(finger):
            point = target.mapping.viewport.clamp(chosen.move(point))
        x, y = target.mapping.to_panel(*point)
        return [make_event(kind, {"finger": finger, "x": x, "y": y})]


class InputConverter:
    """Turns the events of a recording into the same play on another device."""

    def __init__(self, recording: Recording, target: Profile) -> None:
        self._source = recording.header.profile
        self._closed_source = self._source
        self._closed_target = target
        self._target = target
        self._orientation: str | None = None  # of the interface on the recorded device
        self._fingers = FingerMover()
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
        if kind in ("fold", "unfold"):
            self._source = self._closed_source if kind == "fold" else self._closed_source.unfolded()
            self._target = self._closed_target if kind == "fold" else self._closed_target.unfolded()
        if device.game is None:
            return [event]
        # A rotation that is queued for the same frame is delivered first.
        turns = [queued.data["orientation"] for queued in device.pending if queued.kind == "rotate"]
        held = [device.held, *turns][-1]
        game = device.game
        self._orientation = _taken([held, self._orientation, device.orientation], game, self._source)
        if "finger" not in data:
            return [event]
        orientation = _taken([held, device.orientation], game, self._target)
        source = _panel(self._source, self._orientation, game)
        target = _panel(self._target, orientation, game)
        return self._fingers.move(event, source, target, device.keyboard)


def _taken(wanted: list[str | None], game: Game, profile: Profile) -> str:
    """The first of these orientations that the interface takes, or else the game's own first."""
    allowed = profile.orientations_for(game.orientations)
    return next((name for name in wanted if name and name in allowed), allowed[0])


def _panel(profile: Profile, orientation: str, game: Game) -> Panel:
    return Panel(profile, profile.mapping(orientation, game.size, game.fit, allowed=game.orientations))


def _keys(keyboard: Keyboard) -> Rect:
    """The area that the keys cover."""
    first, *_, last = keyboard.keys().values()
    return Rect(first.x, first.y, *(Vec(last.right, last.bottom) - (first.x, first.y)))
