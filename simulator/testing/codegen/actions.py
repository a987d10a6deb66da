"""Cuts a recording into actions, and plays it once to learn what each one meant and what came of it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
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
    actions: list[Action] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)  # of each action
    crash: Crash | None = None  # that ends it
    redraws: bool = False  # the game was asked to draw before its first frame

    def add(self, action: Action) -> None:
        """Keys in a row are one action, and so are the halves of a double tap."""
        latest = self.actions[-1] if self.actions else Action([])
        if latest.events and ((latest.is_typing and action.is_typing) or action.heard_as("on_double_tap")):
            latest.events += action.events
            latest.heard += action.heard
            latest.scenes = action.scenes
            return
        if self.actions:
            self.conclude(is_last=False)
        self.actions.append(action)

    def conclude(self, *, is_last: bool) -> None:
        action, before = self.actions[-1], self.outcomes[-1] if self.outcomes else None
        self.outcomes.append(Outcome(action.scenes, action.end, before, is_last))
        action.scenes = []


def study(playback: Playback, heard: list[tuple[str, Any]]) -> Story:
    """`heard` is filled by the playback's observer, `listener(heard)`."""
    events = [line for line in playback.recording.lines() if isinstance(line, EventLine)]
    actions = _cut([line for line in events if line.event.kind != "redraw"])
    story, recent = Story(redraws=any(line.event.kind == "redraw" for line in events)), dict[int, Scene]()
    stops = [*(action.start for action in actions[1:]), playback.length]
    looks = iter(sorted({max(stop - back, 0) for stop in stops for back in LOOK_BACK}))
    for action, stop in zip(actions, stops, strict=True):
        _note_start(action, playback)
        try:
            while stop not in recent:
                frame = next(looks)
                playback.advance(frame - playback.frame)
                recent[frame] = Scene.of(playback.session)
            action.scenes = [recent[stop - back] for back in LOOK_BACK if stop - back > 0] or [recent[stop]]
        except DivergenceError:
            raise
        except (Exception, SystemExit) as error:
            story.crash = crash_of(error)
            action.events = [line for line in action.events if line.frame < playback.frame]
            action.scenes = [Scene.of(playback.session)]
        action.heard, heard[:] = list(heard), []
        story.add(action)
        if story.crash:
            break
        recent = {frame: scene for frame, scene in recent.items() if frame >= stop - LOOK_BACK[0]}
    story.conclude(is_last=True)
    return story


def listener(heard: list[tuple[str, Any]]) -> Callable[[Any, str, Any, bool], None]:
    def observe(layer: Any, handler: str, event: Any, kept: bool) -> None:
        if handler in _GESTURES and not (heard and heard[-1][1] is event):  # several layers may hear one event
            heard.append((handler, event))

    return observe


def _cut(events: list[EventLine]) -> list[Action]:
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
