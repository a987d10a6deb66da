"""`Journey`: a recording's input, the target of each touch, and the layers that it led through."""

from __future__ import annotations

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.frame.scene import PlacedControl
from engine.geometry.vectors import Vec
from engine.input.controls import DRAG_DISTANCE
from simulator.device.events import HardwareEvent
from simulator.recording.format import EventLine
from simulator.recording.recording import Recording
from simulator.recording.targets import BOARD, TouchTarget


class Arrival(NamedTuple):
    """A layer that came onto the stack."""

    frame: int
    name: str
    stack: Sequence[str]


class TargetedTouch(NamedTuple):
    """A finger's targets, and how far it travelled on the panel."""

    landing: TouchTarget
    lift: TouchTarget | None
    length: float


@dataclass(frozen=True)
class Journey:
    """What a recording's player did, and where that led."""

    events: Sequence[EventLine]
    length: int
    paths: dict[int, TargetedTouch] = field(default_factory=dict)  # by the index of the event at which the finger lands
    arrivals: Sequence[Arrival] = ()
    known_until: int = 0  # the last frame whose layers are known
    last_stack: Sequence[str] | None = None  # None if it is not known

    @classmethod
    def of(cls, recording: Recording) -> Journey:
        """The journey that a recording holds."""
        events = list(recording.event_lines())
        known = 0
        for line in recording.checks_lines():
            if line.start <= known:  # a deleted line takes its layers with it
                known = line.frame
        known -= recording.ends_in_crash
        history = [(frame, stack) for frame, stack in recording.layer_history().items() if frame <= known]
        arrivals: list[Arrival] = []
        before: Sequence[str] = []
        for frame, stack in history:
            arrivals += arrivals_between(frame, before, stack)
            before = stack
        return cls(
            events=events,
            length=recording.length,
            paths=_finger_paths(events, recording.targets()),
            arrivals=arrivals,
            known_until=known if history else 0,
            last_stack=before if history and known == recording.length else None,
        )

    def without_checks(self) -> Journey:
        """The input alone, which is played exactly as it was recorded."""
        return Journey(self.events, self.length)

    def with_events(self, change: Callable[[EventLine], HardwareEvent | None]) -> Journey:
        """The same journey with each event changed, or left out if `change` gives None."""
        events: list[EventLine] = []
        paths = {}
        for index, line in enumerate(self.events):
            event = change(line)
            if event is None:
                continue
            if index in self.paths:
                paths[len(events)] = self.paths[index]
            events.append(EventLine(line.frame, event))
        return replace(self, events=events, paths=paths)

    @property
    def has_untargeted_touches(self) -> bool:
        """Whether a touch has no target, as in a recording from 0.2, or one that was typed or edited."""
        return len(self.paths) < sum(line.event.kind == "down" for line in self.events)


def arrivals_between(frame: int, before: Sequence[str], after: Sequence[str]) -> list[Arrival]:
    """Arrivals alone make a journey, since how long two screens overlap depends on their transitions."""
    new = Counter(after) - Counter(before)
    return [Arrival(frame, name, after) for name in new.elements()]


def _finger_paths(events: Sequence[EventLine], noted: Iterable[TouchTarget]) -> dict[int, TargetedTouch]:
    """Pairs each finger with its targets. A target is dropped if its event has been edited."""
    by_event: dict[tuple[int, int, bool], deque[TouchTarget]] = defaultdict(deque)
    for target in noted:
        by_event[target.key].append(target)

    def target_of(line: EventLine, position: Vec) -> TouchTarget | None:
        waiting = by_event.get((line.frame, line.event.data["finger"], line.event.kind != "down"))
        return waiting.popleft() if waiting and waiting[0].panel == position else None

    paths = {}
    down: dict[int, tuple[int, Vec]] = {}  # each finger's landing, and where it is
    together: set[int] = set()
    for index, line in enumerate(events):
        kind, data = line.event
        if kind == "down":
            position = Vec(data["x"], data["y"])
            down.pop(data["finger"], None)
            if landing := target_of(line, position):
                paths[index] = TargetedTouch(landing, lift=None, length=0)
                down[data["finger"]] = index, position
                on_items = [start for start, _ in down.values() if _is_on_an_item(paths[start])]
                if len(on_items) > 1:
                    together.update(on_items)
        elif kind == "move" and data["finger"] in down:
            start, before = down[data["finger"]]
            position = Vec(data["x"], data["y"])
            paths[start] = paths[start]._replace(length=paths[start].length + math.dist(before, position))
            down[data["finger"]] = start, position
        elif kind in ("up", "cancel") and data["finger"] in down:
            start, position = down.pop(data["finger"])
            paths[start] = paths[start]._replace(lift=target_of(line, position))
    for index in together:  # the fingers of a pinch aim at a place, and not at what happens to be there
        path = paths[index]
        if path.length >= DRAG_DISTANCE:
            paths[index] = TargetedTouch(path.landing._replace(role=BOARD), lift=None, length=path.length)
    return paths


def _is_on_an_item(path: TargetedTouch) -> bool:
    return path.landing.locator.kind not in ("", PlacedControl.kind)
