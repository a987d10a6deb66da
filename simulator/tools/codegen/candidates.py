"""The ways to write an action: as a gesture, finger by finger, or event by event. A trial decides which holds."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from engine.geometry.vectors import Vec
from engine.input.gestures import SWIPE_FRAMES, TOGETHER_FRAMES
from engine.input.strokes.recognizer import STROKE_SHAPES
from engine.input.touch import LONG_PRESS_FRAMES
from simulator.device.events import HardwareEvent
from simulator.device.steps import Step, by_finger, call, wait
from simulator.tools.codegen.actions import Action
from simulator.tools.source import seconds

TAP_SLOP = 10  # points that a tap may wander
PRECISE_SLOP = 2  # and one on a slider or a joystick
BUTTON_SLOP = 20  # and a careless click on a button
USUAL_PRESS_SECONDS = 0.1  # the default of `sim.press`
THINNED_FRAMES = 6  # between the readings kept of a stream


class Candidate(NamedTuple):
    """One way to write an action."""

    steps: list[Step]
    lead: int = 0  # frames to wait first, so that the finger lifts when it did

    @property
    def is_short(self) -> bool:
        """Whether it uses whole gestures alone."""
        return all(step.finger is None and step.method != "send" for step in self.steps)

    @property
    def waits_for_its_target(self) -> bool:
        """Whether it begins with a gesture on a name."""
        first = self.steps[0] if self.steps else wait(0)
        return first.method in ("tap", "double_tap", "long_press", "drag") and isinstance(first.args[0], str)

    @property
    def is_untimed_drag(self) -> bool:
        """Whether it drags a name for the default length of time."""
        return self.waits_for_its_target and self.steps[0].method == "drag" and not self.steps[0].options


class FingerPath(NamedTuple):
    """One finger, in game coordinates."""

    start: int
    points: list[Vec]  # where it is in each frame

    @property
    def travel(self) -> float:
        return max(point.distance_to(self.points[0]) for point in self.points)

    def at(self, frame: int) -> Vec:
        return self.points[min(max(frame - self.start, 0), len(self.points) - 1)]


def short_candidates(action: Action, *, cut_short: bool, has_few_trials: bool) -> list[Candidate]:
    """The candidates, shortest first. `cut_short` says that a crash ended the action, perhaps with fingers down.

    With `has_few_trials` a named drag keeps its duration, since the default second seldom holds where time matters.
    """
    candidates = [*_guesses(action, cut_short), *(Candidate(as_moves(action, digits)) for digits in (0, 2))]
    if has_few_trials:
        candidates = [candidate for candidate in candidates if not candidate.is_untimed_drag]
    return [candidate for index, candidate in enumerate(candidates) if candidate not in candidates[:index]]


def as_events(action: Action) -> list[Step]:
    """The recording's own events, which never fail to reproduce it."""
    steps: list[Step] = []
    for frames, events in _by_frame(action):
        steps.append(wait(frames))
        steps += [call("send", kind, **data) for kind, data in events]
        steps.append(wait(1))
    return steps


def as_moves(action: Action, digits: int | None = None) -> list[Step]:
    """With `digits`, places are rounded to that many and readings to two more, and a finger moves once a frame."""
    kinds = [line.event.kind for line in action.events]
    turns = [index for index, line in enumerate(action.events) if line.event.type.may_turn]
    raw = bool(turns) and "down" in kinds[turns[0] :]
    tidy = digits is not None
    steps: list[Step] = []
    places: dict[int, tuple[float, ...]] = {}  # of the fingers that are down
    for frames, events in _by_frame(action):
        steps.append(wait(frames))
        for index, (kind, data) in enumerate(events):
            finger = data.get("finger")
            later = events[index + 1 :]
            if finger is None:
                steps.append(_system_step(events[index], digits, is_last=not later))
            elif kind in ("up", "cancel"):
                if places.pop(finger, None):
                    steps.append(by_finger(finger, kind))
            elif kind == "down" or (finger in places and not (tidy and _moves_again(finger, later))):
                point = (data["x"], data["y"]) if raw else action.mapping.to_game(data["x"], data["y"])
                place = tuple(value if digits is None else round(value, digits) for value in point)
                if kind == "down":
                    steps.append(by_finger(finger, "touch_down", *place, **({"raw": True} if raw else {})))
                elif place != places[finger]:
                    steps.append(by_finger(finger, "move", *place))
                places[finger] = place
        if not events[-1].type.has_method:  # which has stepped the frame
            steps.append(wait(1))
    return steps


def _system_step(event: HardwareEvent, digits: int | None, *, is_last: bool) -> Step:
    data = dict(event.data)
    if digits is not None:
        data |= {key: round(value, digits + 2) for key, value in data.items() if isinstance(value, float)}
    own_call = event.type.as_call(data) if is_last else None
    return own_call or call("send", event.kind, **data)


def _moves_again(finger: int, events: list[HardwareEvent]) -> bool:
    return any(kind == "move" and data["finger"] == finger for kind, data in events)


def _by_frame(action: Action) -> Iterator[tuple[int, list[HardwareEvent]]]:
    """Each frame's events, after the count of empty frames before it."""
    reached = action.start
    for frame, lines in groupby(action.events, lambda line: line.frame):
        yield frame - reached, [line.event for line in lines]
        reached = frame + 1


def _guesses(action: Action, cut_short: bool) -> Iterator[Candidate]:
    kinds = [line.event.kind for line in action.events]
    only_type = action.events[0].event.type if len(action.kinds) == 1 else None
    typed = "".join(map(str, action.gestures_for("on_text")))
    if action.is_typing and typed:
        yield Candidate([call("type", typed)])
    elif kinds == ["key_down", "key_up"]:
        down, up = action.events
        held = seconds(max(up.frame - down.frame, 1))
        options = {} if held == USUAL_PRESS_SECONDS else {"seconds": held}
        yield Candidate([call("press", down.event.data["key"], **options)])
    elif only_type and only_type.guess and len(kinds) == 1:
        yield Candidate([only_type.guess])
    elif only_type and only_type.is_stream:
        yield from _stream(action)
    elif action.kinds <= {"down", "move", "up"} and (cut_short or kinds.count("down") == kinds.count("up")):
        tracks = _tracks(action)
        if len(tracks) == 1:
            yield from _one_finger(action, tracks[0])
        elif len(tracks) == 2 and action.gestures_for("on_double_tap"):
            yield from (Candidate([call("double_tap", *place)]) for place in _places(action, tracks[0]))
        elif len(tracks) == 2 and tracks[1].start - tracks[0].start <= TOGETHER_FRAMES:
            yield from _two_fingers(action, *tracks)


def _one_finger(action: Action, track: FingerPath) -> Iterator[Candidate]:
    frames = len(track.points)
    places = _places(action, track)
    is_held = frames >= LONG_PRESS_FRAMES
    is_careless = (is_held or track.travel > 0) and track.travel <= BUTTON_SLOP
    if action.target and is_careless and not action.gestures_for("on_long_press"):
        yield Candidate([call("tap", action.target)])
    if track.travel > (PRECISE_SLOP if action.is_precise else TAP_SLOP):
        yield from _moving_finger(action, track)
    elif is_held:
        for place in places:
            yield Candidate([call("long_press", *place)])
            yield Candidate([call("long_press", *place, seconds=seconds(frames))])
    else:
        for place in places:
            yield Candidate([call("tap", *place)])
            yield Candidate([call("tap", *place)], lead=frames - 1)
        yield Candidate([call("tap", *_whole(track.points[-1]))], frames - 1)
        if frames > 1:
            yield Candidate([call("long_press", *places[-1], seconds=seconds(frames))])


def _moving_finger(action: Action, track: FingerPath) -> Iterator[Candidate]:
    ends = (_whole(track.points[0]), _whole(track.points[-1]))
    frames = len(track.points)
    corners = [_whole(point) for point in _corners(track.points)]
    strokes = [stroke.name for stroke in action.gestures_for("on_stroke")]
    is_swipe = bool(action.gestures_for("on_swipe"))
    if action.may_carry and not is_swipe and not strokes:
        yield Candidate([call("drag", action.target, ends[1])])
        yield Candidate([call("drag", action.target, ends[1], seconds=seconds(max(frames - 1, 1)))])
    if strokes and strokes[0] in STROKE_SHAPES and not is_swipe:
        yield Candidate([call("stroke", strokes[0])])
    if (is_swipe or not strokes) and math.dist(*ends) > track.travel / 2:
        verb = "swipe" if is_swipe or frames <= SWIPE_FRAMES + 10 else "drag"
        yield Candidate([call(verb, *ends)])
        yield Candidate([call(verb, *ends, seconds=seconds(max(frames - 1, 1)))])
    yield Candidate([call("stroke", corners)])
    yield Candidate([call("stroke", [_whole(point) for point in track.points])])


def _two_fingers(action: Action, first: FingerPath, second: FingerPath) -> Iterator[Candidate]:
    spans = [second.at(frame) - first.at(frame) for frame in range(second.start, action.end)]
    if min(span.length for span in spans) < 1:
        return
    center = _whole(first.points[0].lerp(second.points[0], 0.5))
    scale = spans[-1].length / spans[0].length
    degrees = sum((after.degrees - before.degrees + 180) % 360 - 180 for before, after in pairwise(spans))
    for scale_digits, least_turn in ((1, 10), (2, 10), (2, 0.5), (3, 0.05)):
        factor = round(scale, scale_digits)
        turn = round(degrees, scale_digits // 3) if abs(degrees) >= least_turn else 0
        if factor == 1 and turn:
            yield Candidate([call("twist", center, turn)])
        elif factor not in (0, 1):
            turning = {"degrees": turn} if turn else {}
            yield Candidate([call("pinch", center, scale=factor, **turning)])


def _stream(action: Action) -> Iterator[Candidate]:
    """The last reading alone, and then every few."""
    last = Action(action.events[-1:])
    yield Candidate(as_moves(last, digits=0))
    some = {(line.frame - action.start) // THINNED_FRAMES: line for line in action.events}
    thinned = Action([line._replace(frame=action.start + slot * THINNED_FRAMES) for slot, line in some.items()])
    yield Candidate(as_moves(thinned, digits=0), THINNED_FRAMES // 2)


def _tracks(action: Action) -> list[FingerPath]:
    tracks: list[FingerPath] = []
    down: dict[int, FingerPath] = {}
    for frame, (kind, data) in action.events:
        point = action.mapping.to_game(data["x"], data["y"]) if "x" in data else None
        if kind == "down" and point is not None:
            tracks.append(FingerPath(frame, [point]))
            down[data["finger"]] = tracks[-1]
        elif track := down.get(data["finger"]):
            # A move in the first frame goes in the second, so that the start is kept.
            length = max(frame - track.start + (point is not None), 2 if point is not None else 1)
            track.points.extend(track.points[-1:] * (length - len(track.points)))
            if point is not None:
                track.points[-1] = point
    return tracks


def _corners(points: list[Vec]) -> list[Vec]:
    """The few points that keep a path's shape: it is split again and again at the point that strays furthest."""
    tolerance = max(3, max(point.distance_to(points[0]) for point in points) / 30)
    kept = {0, len(points) - 1}
    spans = [(0, len(points) - 1)]
    while spans:
        first, last = spans.pop()
        strays = [(_off_line(points[at], points[first], points[last]), at) for at in range(first + 1, last)]
        distance, at = max(strays, default=(0.0, first))
        if distance > tolerance:
            kept.add(at)
            spans += [(first, at), (at, last)]
    return [points[at] for at in sorted(kept)]


def _off_line(point: Vec, start: Vec, end: Vec) -> float:
    line = end - start
    reach = point - start
    along = line.dot(reach) / (line.length**2 or 1)
    return point.distance_to(start.lerp(end, min(max(along, 0), 1)))


def _places(action: Action, track: FingerPath) -> list[tuple[Any, ...]]:
    """Where a gesture may be said to begin: on its target's name, or at its point."""
    point = _whole(track.points[0])
    return [(action.target,), point] if action.target else [point]


def _whole(point: Vec) -> tuple[int, int]:
    return round(point.x), round(point.y)
