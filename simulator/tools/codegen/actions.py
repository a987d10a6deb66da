"""Cuts a recording into actions, and plays it once to learn what each one meant and what came of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from engine.geometry.screen_mapping import ScreenMapping
from engine.layers.delivery import Delivery
from engine.ui.joystick import Joystick
from engine.ui.slider import Slider
from simulator.device.steps import Step
from simulator.recording.format import EventLine
from simulator.recording.targets import may_be_carried
from simulator.replay.playback import DivergenceError, Playback
from simulator.tools.codegen.routes import routes_by_action
from simulator.tools.codegen.snapshot import Outcome, Snapshot
from simulator.tools.targets import named_thing_at
from simulator.tools.trial import Crash, crash_of

LOOK_BACK = (41, 23, 9, 1, 0)  # frames before a moment; uneven, so that no animation's period fits them all
STREAM_GAP = 8  # frames; readings closer than this are one movement of the phone

_ANY_SCREEN = ScreenMapping((320, 480))
_GESTURES = {"on_stroke", "on_double_tap", "on_long_press", "on_swipe"}


@dataclass
class Action:
    """The events while any finger or key is down, or a system event. The first action is the launch."""

    events: list[EventLine]
    mapping: ScreenMapping = _ANY_SCREEN  # as it began
    layer: str = ""  # on top, as it began
    target: str | None = None  # the control, text or sprite under its first finger
    may_carry: bool = False  # whether a drag may be taking that somewhere
    is_precise: bool = False  # it is on a control that follows the finger, so its very places matter
    is_typing: bool = False
    gestures: list[tuple[str, Any]] = field(default_factory=list)  # each handler that it reached, with its event
    snapshots: list[Snapshot] = field(default_factory=list)  # up to the next action
    routes: list[Step] = field(default_factory=list)  # for the requests that are made before the next action

    @property
    def start(self) -> int:
        """The frame of its first event."""
        return self.events[0].frame if self.events else 0

    @property
    def end(self) -> int:
        """The frame that delivers its last event."""
        return self.events[-1].frame + 1 if self.events else 0

    @property
    def kinds(self) -> set[str]:
        """The kinds of its events."""
        return {line.event.kind for line in self.events}

    def gestures_for(self, handler: str) -> list[Any]:
        """The events that it brought to a handler of this name."""
        return [event for name, event in self.gestures if name == handler]


@dataclass
class AnalysedRecording:
    """A recording as a list of actions, each with its outcome."""

    actions: list[Action] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)  # of each action
    crash: Crash | None = None  # that ends it
    redraws: bool = False  # the game was asked to draw before its first frame
    drawn: list[int] = field(default_factory=list)  # how many items, at each outcome

    @property
    def mean_items(self) -> int:
        """How many items a frame draws, as a measure of what it costs."""
        return sum(self.drawn) // len(self.drawn)

    def add(self, action: Action) -> None:
        """Keys in a row are one action, and so are the halves of a double tap."""
        latest = self.actions[-1] if self.actions else Action([])
        if latest.events and ((latest.is_typing and action.is_typing) or action.gestures_for("on_double_tap")):
            latest.events += action.events
            latest.gestures += action.gestures
            latest.snapshots = action.snapshots
            return
        if self.actions:
            self.finish_action(is_last=False)
        self.actions.append(action)

    def finish_action(self, *, is_last: bool) -> None:
        """Work out the latest action's outcome."""
        action = self.actions[-1]
        before = self.outcomes[-1] if self.outcomes else None
        self.outcomes.append(Outcome(action.snapshots, action.end, before, is_last))
        self.drawn.append(len(action.snapshots[-1].items))
        action.snapshots = []


def analyse(playback: Playback) -> AnalysedRecording:
    """Play the recording to its end, or to a crash."""
    gestures: list[tuple[str, Any]] = []
    playback.compares_at_once = False
    playback.session.device.observers.append(partial(_note_gesture, gestures))
    events = list(playback.recording.event_lines())
    actions = _cut([line for line in events if line.event.kind not in ("redraw", "reply")])
    analysis = AnalysedRecording(redraws=any(line.event.kind == "redraw" for line in events))
    recent = dict[int, Snapshot]()
    stops = [*(action.start for action in actions[1:]), playback.length]
    looks = iter(sorted({max(stop - back, 0) for stop in stops for back in LOOK_BACK}))
    for action, stop in zip(actions, stops, strict=True):
        _note_start(action, playback)
        try:
            while stop not in recent:
                frame = next(looks)
                playback.advance(frame - playback.frame)
                recent[frame] = Snapshot.of(playback.session)
            action.snapshots = [recent[stop - back] for back in LOOK_BACK if stop - back > 0] or [recent[stop]]
        except DivergenceError:
            raise
        except (Exception, SystemExit) as error:
            analysis.crash = crash_of(error)
            action.events = [line for line in action.events if line.frame < playback.frame]
            action.snapshots = [Snapshot.of(playback.session)]
        action.gestures = list(gestures)
        gestures[:] = []
        analysis.add(action)
        if analysis.crash:
            break
        recent = {frame: snapshot for frame, snapshot in recent.items() if frame >= stop - LOOK_BACK[0]}
    analysis.finish_action(is_last=True)
    routes = routes_by_action(playback.session.device.network.exchanges, [action.start for action in analysis.actions])
    for action, steps in zip(analysis.actions, routes, strict=True):
        action.routes = steps
    return analysis


def _note_gesture(gestures: list[tuple[str, Any]], delivery: Delivery) -> None:
    is_handled = any(hop.outcome in ("handled", "consumed") for hop in delivery.hops)
    if delivery.handler == "on_text" or (delivery.handler in _GESTURES and is_handled):  # a text field has no handler
        gestures.append((delivery.handler, delivery.value))


def _cut(events: list[EventLine]) -> list[Action]:
    # A finger is busy until its last event, even if the recording never lifts it.
    last_of: dict[int, int] = {}
    released_at: dict[str, int] = {}
    until = {}
    for index, (_, (kind, data)) in reversed(list(enumerate(events))):
        if "finger" in data:
            last_of.setdefault(data["finger"], index)
            until[index] = last_of.pop(data["finger"]) if kind == "down" else index
        elif kind == "key_up":
            released_at[data["key"]] = index
        elif kind == "key_down":
            until[index] = released_at.pop(data["key"], index)
    actions = [Action([])]
    busy_until = -1
    for index, line in enumerate(events):
        latest = actions[-1]
        is_stream = line.frame - latest.end < STREAM_GAP and latest.events and line.event.type.is_stream
        goes_on = index <= busy_until or line.frame < latest.end or (is_stream and latest.kinds == {line.event.kind})
        if goes_on and latest.events:
            latest.events.append(line)
        else:
            actions.append(Action([line]))
        busy_until = max(busy_until, until.get(index, index))
    return actions


def _note_start(action: Action, playback: Playback) -> None:
    device = playback.session.device
    action.mapping = device.mapping
    action.layer = type(device.layers[-1]).__name__ if device.layers else ""
    action.is_typing = action.kinds == {"text"}
    if action.events and (first := action.events[0].event).kind == "down":
        point = device.mapping.to_game(first.data["x"], first.data["y"])
        action.is_typing = device.keyboard.visible and device.keyboard.rect.contains(point)
        thing = None if action.is_typing else named_thing_at(device.scene, point)
        under = device.scene.control_at(point)
        action.is_precise = under is not None and isinstance(under.control, (Slider, Joystick))
        action.target = thing.name if thing and not action.is_precise else None
        action.may_carry = may_be_carried(thing)
