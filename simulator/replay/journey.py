"""`Journey`: a recording's input, the target of each touch, and the layers that it led through."""

from __future__ import annotations

import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.frame.scene import PlacedControl
from engine.geometry.vectors import Vec
from engine.input.controls import DRAG_DISTANCE
from simulator.device.events import HardwareEvent
from simulator.device.network.events import REPLY, REQUEST
from simulator.recording.checksums.visible import PlainEffect
from simulator.recording.detail import MAX_TEXT
from simulator.recording.format import EventLine
from simulator.recording.recording import Recording
from simulator.recording.targets import BOARD, TouchTarget

_KEYBOARD = "keyboard"  # the effect of showing or hiding it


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
    requests: Mapping[str, int] | None = None  # how often the game made each, by `request_name`
    typing_frames: Collection[int] = ()  # at which text was typed while the keyboard was up

    @classmethod
    def of(cls, recording: Recording) -> Journey:
        """The journey that a recording holds."""
        events = list(recording.event_lines())
        effects = [entry for entry in recording.effects() if entry[1][0] in (REQUEST.kind, _KEYBOARD)]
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
            requests=_requests(events, effects),
            typing_frames=_typing_frames(events, effects),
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


def request_name(method: str, url: str) -> str:
    """What tells one request from another on a changed game. The query is left out, as it may hold a score."""
    return f"{method} {url}"[:MAX_TEXT].partition("?")[0]


def _requests(events: Sequence[EventLine], effects: Sequence[tuple[int, PlainEffect]]) -> Counter[str]:
    """A request that was still on its way has no reply, and one that was typed into the file has nothing else."""
    answered: Counter[str] = Counter()
    for _, (kind, data) in events:
        if kind == REPLY.kind:
            answered[request_name(data["method"], data["url"])] += 1
    made: Counter[str] = Counter()
    for _, (kind, name, _) in effects:
        if kind == REQUEST.kind:
            method, _, url = name.partition(" ")
            made[request_name(method, url)] += 1
    return answered | made


def _typing_frames(events: Sequence[EventLine], effects: Sequence[tuple[int, PlainEffect]]) -> set[int]:
    changes = deque((frame, is_shown) for frame, (kind, _, is_shown) in effects if kind == _KEYBOARD)
    is_up = False
    frames = set()
    for line in events:
        while changes and changes[0][0] <= line.frame:
            is_up = changes.popleft()[1]
        if is_up and line.event.kind == "text":
            frames.add(line.frame)
    return frames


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
