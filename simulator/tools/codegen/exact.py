"""An action event by event, each in its own frame."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from simulator.device.events import HardwareEvent
from simulator.tools.codegen.actions import Action
from simulator.tools.steps import Step, by_finger, call, wait

# Each has a method that sends it and steps one frame.
_METHODS = {"rotate", "tilt", "sense", "home", "lock", "call", "answer", "resume", "memory_warning", "relaunch"}
_MAY_TURN = {"rotate", "resize", "resume", "relaunch"}


def as_events(action: Action) -> list[Step]:
    """The recording's own events, which never fail to reproduce it."""
    steps: list[Step] = []
    for frames, events in _by_frame(action):
        steps += [wait(frames), *(call("send", kind, **data) for kind, data in events), wait(1)]
    return steps


def as_moves(action: Action, digits: int | None = None) -> list[Step]:
    """With `digits`, places are rounded to that many and readings to two more, and a finger moves once a frame."""
    kinds = [line.event.kind for line in action.events]
    raw = any(kind in _MAY_TURN and "down" in kinds[index:] for index, kind in enumerate(kinds) if kind != "move")
    tidy = digits is not None
    steps: list[Step] = []
    places: dict[int, tuple[float, ...]] = {}  # of the fingers that are down
    for frames, events in _by_frame(action):
        steps.append(wait(frames))
        for index, (kind, data) in enumerate(events):
            finger = data.get("finger")
            later = events[index + 1 :]
            if finger is None:
                steps.append(_system_step(kind, data, digits, is_last=not later))
            elif kind in ("up", "cancel"):
                steps += [by_finger(finger, kind)] if places.pop(finger, None) else []
            elif kind == "down" or (finger in places and not (tidy and _moves_again(finger, later))):
                point = (data["x"], data["y"]) if raw else action.mapping.to_game(data["x"], data["y"])
                place = tuple(value if digits is None else round(value, digits) for value in point)
                if kind == "down":
                    steps.append(by_finger(finger, "touch_down", *place, **({"raw": True} if raw else {})))
                elif place != places[finger]:
                    steps.append(by_finger(finger, "move", *place))
                places[finger] = place
        if steps[-1].method not in _METHODS:
            steps.append(wait(1))
    return steps


def _system_step(kind: str, data: dict[str, Any], digits: int | None, *, is_last: bool) -> Step:
    data = dict(data)
    if digits is not None:
        data |= {key: round(value, digits + 2) for key, value in data.items() if isinstance(value, float)}
    if not is_last or kind not in _METHODS:
        return call("send", kind, **data)
    return call(kind, data.pop("sensor"), **data) if kind == "sense" else call(kind, *data.values())


def _moves_again(finger: int, events: list[HardwareEvent]) -> bool:
    return any(kind == "move" and data["finger"] == finger for kind, data in events)


def _by_frame(action: Action) -> Iterator[tuple[int, list[HardwareEvent]]]:
    """Each frame's events, after the count of empty frames before it."""
    reached = action.start
    for frame, lines in groupby(action.events, lambda line: line.frame):
        yield frame - reached, [line.event for line in lines]
        reached = frame + 1
