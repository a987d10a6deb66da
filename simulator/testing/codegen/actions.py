"""Cuts a recording into actions, and plays it once to learn what each one meant and what came of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from engine.geometry import Vec
from simulator.driver.playback import DivergenceError, Playback
from simulator.recording.format import EventLine
from simulator.testing.codegen.scene import Outcome, Scene
from simulator.testing.crashes import Crash, crash_of
from simulator.testing.targets import name_at

LOOK_BACK = (41, 23, 9, 1, 0)  # frames before a moment; uneven, so that no animation's period fits them all
STREAM_GAP = 8  # frames; readings closer than this are one movement of the phone

_STREAMS = {"tilt", "sense"}
_GESTURES = {"on_stroke", "on_text", "on_double_tap", "on_long_press", "on_swipe"}


@dataclass
class Action:
    """The events from a finger's landing until none is down, or a system event. The first action is the launch."""

    events: list[EventLine]
    orientation: str = "portrait"
    layer: str = ""  # on top, as it began
    target: str | None = None  # the text or sprite under its first finger
    is_typing: bool = False
    heard: list[tuple[str, Any]] = field(default_factory=list)  # the gesture handlers that it reached, and their events
    scenes: list[Scene] = field(default_factory=list)  # up to the next action

    @property
    def start(self) -> int:
        return self.events[0].frame if self.events else 0

    @property
    def end(self) -> int:
        return self.events[-1].frame + 1 if self.events else 0

    @property
    def kinds(self) -> set[str]:
        return {line.event.kind for line in self.events}

    def heard_as(self, handler: str) -> list[Any]:
        return [event for name, event in self.heard if name == handler]


@dataclass
class Story:
    actions: list[Action]
    outcomes: list[Outcome]  # of each action
    crash: Crash | None  # that ends it


def study(playback: Playback, heard: list[tuple[str, Any]], progress: Callable[[], None]) -> Story:
    """`heard` is filled by the playback's observer, `listener(heard)`."""
    actions = _cut(line for line in playback.recording.lines() if isinstance(line, EventLine))
    session, crash, recent = playback.session, None, dict[int, Scene]()
    stops = [*(action.start for action in actions[1:]), playback.length]
    looks = iter(sorted({max(stop - back, 0) for stop in stops for back in LOOK_BACK}))
    for index, (action, stop) in enumerate(zip(actions, stops, strict=True)):
        _note_start(action, playback)
        try:
            while stop not in recent:
                frame = next(looks)
                playback.advance(frame - playback.frame)
                recent[frame] = Scene.of(session)
        except DivergenceError:
            raise
        except (Exception, SystemExit) as error:
            crash = crash_of(error)
            action.events = [line for line in action.events if line.frame < playback.frame]
            action.scenes, actions = [Scene.of(session)], actions[: index + 1]
            break
        finally:
            action.heard, heard[:] = list(heard), []
        action.scenes = [recent[stop - back] for back in LOOK_BACK if stop - back > 0] or [recent[stop]]
        recent = {frame: scene for frame, scene in recent.items() if frame >= stop - LOOK_BACK[0]}
        progress()
    actions, outcomes = _joined(actions), list[Outcome]()
    for action in actions:
        outcomes.append(Outcome(action.scenes, action.end, outcomes[-1] if outcomes else None, action is actions[-1]))
        action.scenes = []
    return Story(actions, outcomes, crash)


def listener(heard: list[tuple[str, Any]]) -> Callable[[Any, str, Any, bool], None]:
    def observe(layer: Any, handler: str, event: Any, kept: bool) -> None:
        if handler in _GESTURES and not (heard and heard[-1][1] is event):  # several layers may hear one event
            heard.append((handler, event))

    return observe


def _cut(lines: Iterable[EventLine]) -> list[Action]:
    events = list(lines)
    # A finger is busy until its last event, even if the recording never lifts it.
    last_of: dict[int, int] = {}
    until = {}
    for index, (_, (kind, data)) in reversed(list(enumerate(events))):
        if "finger" in data:
            last_of.setdefault(data["finger"], index)
            until[index] = last_of.pop(data["finger"]) if kind == "down" else index
    actions, busy_until = [Action([])], -1
    for index, line in enumerate(events):
        latest = actions[-1]
        is_stream = line.frame - latest.end < STREAM_GAP and latest.events and line.event.kind in _STREAMS
        goes_on = index <= busy_until or line.frame < latest.end or (is_stream and latest.kinds == {line.event.kind})
        if line.event.kind == "redraw":
            continue
        if goes_on and latest.events:
            latest.events.append(line)
        else:
            actions.append(Action([line]))
        busy_until = max(busy_until, until.get(index, index))
    return actions


def _note_start(action: Action, playback: Playback) -> None:
    device = playback.session.device
    action.orientation = device.orientation
    action.layer = type(device.layers[-1]).__name__ if device.layers else ""
    action.is_typing = action.kinds == {"text"}
    if action.events and (first := action.events[0].event).kind == "down":
        point: Vec = device.panel.to_game(device.orientation, first.data["x"], first.data["y"])
        action.is_typing = device.keyboard.visible and device.keyboard.rect.contains(point)
        action.target = None if action.is_typing else name_at(playback.session, point)


def _joined(actions: list[Action]) -> list[Action]:
    """Keys in a row are one action, and so are the halves of a double tap."""
    joined = actions[:1]
    for before, action in pairwise(actions):
        if before.events and ((before.is_typing and action.is_typing) or action.heard_as("on_double_tap")):
            joined[-1].events += action.events
            joined[-1].heard += action.heard
            joined[-1].scenes = action.scenes
        else:
            joined.append(action)
    return joined
