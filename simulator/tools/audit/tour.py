"""A tour of a game's screens that can be repeated on any device and in any orientation.

A layout that fills the screen puts its buttons somewhere else on each device. So each touch is remembered by the
control or the drawn item that it landed on, and is aimed at the same part of that thing again.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from engine.frame.display_list import DisplayList
from engine.frame.items import drawn_items
from engine.geometry import matrix
from engine.geometry.orientation import ORIENTATIONS, turn
from engine.geometry.vectors import Rect, Vec
from engine.input.controls import PlacedControl
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event

Name = tuple[str, str, str]  # a thing's layer, kind, and label or name


class TouchTarget(NamedTuple):
    """What a finger landed on."""

    name: Name | None  # None for the viewport
    ordinal: int  # among the things of that name
    rect: Rect
    viewport: Rect


class TourEvent(NamedTuple):
    """One event, in terms that hold on any screen."""

    frame: int  # how many frames ran before it
    event: HardwareEvent  # a finger's x and y are in game units, and a tilt's along the interface
    target: TouchTarget | None = None  # of a finger that comes down


class Tour:
    """Notes the events that a device gets."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.events: list[TourEvent] = []
        self._on_bars: set[int] = set()
        device.event_listeners.append(self._note)

    def _note(self, event: HardwareEvent | None) -> None:
        if event is None or event.kind in ("rotate", "resize"):  # each repeat keeps to one screen size
            return
        device = self._device
        kind, data = event
        target = None
        if kind == "down":
            (self._on_bars.discard if device.mapping.contains(data["x"], data["y"]) else self._on_bars.add)(
                data["finger"]
            )
        if data.get("finger") in self._on_bars:
            return
        if kind in ("down", "move", "tilt"):
            x = data["x"]
            y = data["y"]
            point = turn(device.orientation, x, -y) if kind == "tilt" else device.mapping.to_game(x, y)
            event = HardwareEvent(kind, {**data, "x": point.x, "y": point.y})
            target = _target_at(device, point) if kind == "down" else None
        self.events.append(TourEvent(device.frame - 1, event, target))


class TourPlayer:
    """Turns a tour's events into the events of one device."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._moves: dict[int, tuple[Rect, Rect]] = {}  # by finger: where its target was, and where it is here

    def event_for(self, noted: TourEvent) -> HardwareEvent:
        """Call it when the device has run `noted.frame` frames."""
        device = self._device
        kind, data = noted.event
        if noted.target:
            self._moves[data["finger"]] = _find_again(device, noted.target)
        if kind == "tilt":
            x, down = turn(ORIENTATIONS[-ORIENTATIONS.index(device.orientation)], data["x"], data["y"])
            return make_event(kind, {**data, "x": x, "y": -down})
        if kind in ("down", "move") and data["finger"] in self._moves:
            there, here = self._moves[data["finger"]]
            point = here.at((data["x"] - there.x) / there.width, (data["y"] - there.y) / there.height)
            x, y = device.mapping.to_panel(*device.viewport.clamp(point))
            return make_event(kind, {**data, "x": x, "y": y})
        return noted.event


def _target_at(device: Device, point: Vec) -> TouchTarget:
    """The control that takes a finger there, or else the smallest item under it."""
    if frame := device.display_list:
        controls = [(_control_name(placed), placed.touch_bounds) for placed in frame.controls]
        touched = [control for control, placed in zip(controls, frame.controls, strict=True) if placed.wants(point)]
        things = controls if touched else list(_items(frame))
        under = touched[-1:] or [thing for thing in things if thing[1].contains(point)]
        if under:
            name, rect = min(under, key=lambda thing: thing[1].width * thing[1].height)
            return TouchTarget(
                name, [other for named, other in things if named == name].index(rect), rect, device.viewport
            )
    return TouchTarget(None, 0, device.viewport, device.viewport)


def _find_again(device: Device, target: TouchTarget) -> tuple[Rect, Rect]:
    """Where the target was and where it is; or the two viewports, if it is not drawn here."""
    frame = device.display_list
    name = target.name
    if frame and name:
        rects = [placed.touch_bounds for placed in frame.controls if _control_name(placed) == name]
        rects = rects or [rect for other, rect in _items(frame, name) if other == name]
        if target.ordinal < len(rects):
            return target.rect, rects[target.ordinal]
    return target.viewport, device.viewport


def _control_name(placed: PlacedControl) -> Name:
    return type(placed.layer).__name__, type(placed.control).__name__, placed.label


def _items(frame: DisplayList, like: Name | None = None) -> Iterator[tuple[Name, Rect]]:
    """Hidden ones too, so that their order does not depend on what fits the screen."""
    for item in drawn_items(frame, lambda look: not like or (look.kind, look.name) == like[1:], hidden=True):
        yield (type(item.layer).__name__, item.kind, item.name), matrix.bounds(item.transform, (0, 0, 1, 1))
