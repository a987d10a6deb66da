"""What gesture handlers receive, and recognising it in the fingers that reach one layer."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from engine.assets.library import AssetLibrary
from engine.assets.names import STROKE_SUFFIXES
from engine.errors import UsageError
from engine.events import FRAME_RATE
from engine.geometry.vectors import Vec
from engine.input.touch import LONG_PRESS_FRAMES, Touch, TrackedFinger

if TYPE_CHECKING:
    from engine.input.strokes.recognizer import StrokeRecognizer

# UIKit's thresholds, in physical points, degrees and frames.
LONG_PRESS_DISTANCE = 10
SWIPE_DISTANCE = 50
SWIPE_SIDEWAYS = 50
SWIPE_FRAMES = 30
PAN_DISTANCE = 10
PINCH_DISTANCE = 8
TWIST_DEGREES = 10

STROKE_DISTANCE = 30  # the recogniser is blind to size, and a trembling tap is no stroke
TOGETHER_FRAMES = 9  # fingers that land this close in time make one gesture; a resting thumb is apart from the rest

VELOCITY_FRAMES = 6  # a pan's velocity is its mean over this many
REST_FRAMES = 4  # a pan that has not moved for longer ends with no velocity

GESTURE_HANDLERS = {"on_double_tap", "on_long_press", "on_swipe", "on_pan", "on_pinch", "on_twist", "on_stroke"}

_STILL = Vec()


@dataclass(frozen=True, slots=True)
class Gesture:
    """What all gestures have: a position, in game units."""

    x: float
    y: float

    @property
    def position(self) -> Vec:
        """`x` and `y` as a point."""
        return Vec(self.x, self.y)


@dataclass(frozen=True, slots=True)
class Swipe(Gesture):
    """A quick move in one direction. `x` and `y` are where it began."""

    direction: str  # "left", "right", "up" or "down"

    @property
    def vector(self) -> Vec:
        """The direction as one step across or down."""
        return {"left": Vec(-1, 0), "right": Vec(1, 0), "up": Vec(0, -1), "down": Vec(0, 1)}[self.direction]


@dataclass(frozen=True, slots=True)
class Pan(Gesture):
    """One step of a drag. `x` and `y` are the middle of its fingers."""

    phase: str  # "began", "changed", "ended" or "cancelled"
    dx: float  # since the previous event
    dy: float
    translation: Vec  # since the fingers came down
    velocity: Vec = _STILL  # units a second, over the last tenth of one


@dataclass(frozen=True, slots=True)
class Pinch(Gesture):
    """One step of two fingers moving apart or together. `x` and `y` lie between them."""

    phase: str
    scale: float  # since the gesture began
    change: float  # the factor since the previous event


@dataclass(frozen=True, slots=True)
class Twist(Gesture):
    """One step of two fingers turning. `x` and `y` lie between them."""

    phase: str
    degrees: float  # clockwise, since the gesture began
    change: float  # degrees since the previous event


@dataclass(frozen=True, slots=True)
class Stroke(Gesture):
    """A shape that was drawn and recognised. `x` and `y` are the middle of the shape."""

    name: str
    score: float
    points: tuple[Vec, ...]


class GestureReceiver(Protocol):
    """What a tracker asks of its layer's state."""

    layer: Any

    @property
    def handlers(self) -> Mapping[str, object]:
        """The handlers that the layer has, by name."""

    def call(self, name: str, value: object = None) -> bool:
        """Run a handler. Returns whether it consumed the event."""


class GestureTracker:
    """One layer's gestures. Each method's `consumed` holds the handlers whose event a higher layer has consumed."""

    def __init__(self, state: GestureReceiver, library: AssetLibrary) -> None:
        self._state = state
        self._library = library
        self.fingers: list[TrackedFinger] = []
        self._grouped: list[TrackedFinger] = []  # part of a gesture of several fingers
        self._recognised: list[TrackedFinger] = []  # have swiped or long-pressed already
        self._last_tap: tuple[int, int] | None = None
        self._templates: Any = None
        self.recognizer: StrokeRecognizer | None = None
        self._running: dict[str, Pan | Pinch | Twist] = {}  # the latest event of each continuous gesture
        self._center = Vec()
        self._translation = Vec()
        self._span = Vec()  # from the first finger of a pair to the second
        self._first_spacing = 0.0
        self._turned = 0.0
        self._history: deque[tuple[int, Vec]] = deque()  # the pan's translation in the latest frames
        self._panned_at = 0
        if "on_stroke" in state.handlers:
            self._stroke_recognizer()

    def add(self, finger: TrackedFinger) -> None:
        """Follow a finger that has come down."""
        if not self.fingers:
            self._history = deque([(finger.began, Vec())], VELOCITY_FRAMES + 1)
        together = [other for other in self.fingers if finger.began - other.began <= TOGETHER_FRAMES]
        if together:
            self._grouped += [other for other in (*together, finger) if other not in self._grouped]
        self.fingers.append(finger)
        self._center = _middle(self.fingers)
        if len(self.fingers) == 2:
            self._start_pair()

    def update(self, frame: int, consumed: set[str]) -> None:
        """Send the gestures that the fingers have made since the last call."""
        if "on_pan" in self._state.handlers:
            self._pan(frame, consumed)
        if len(self.fingers) >= 2:
            self._pinch_and_twist(consumed)
        for finger in self.fingers:
            if finger not in self._grouped and finger not in self._recognised:
                self._swipe_or_long_press(finger, frame, consumed)

    def lift(self, finger: TrackedFinger, frame: int, consumed: set[str]) -> None:
        """Look for a stroke in a finger that has lifted, and end its gestures."""
        if "on_stroke" in self._state.handlers and finger not in self._grouped and finger.travel >= STROKE_DISTANCE:
            match = self._stroke_recognizer().recognize(finger.path)
            if match:
                xs, ys = zip(*finger.path, strict=True)
                stroke = Stroke(
                    x=(min(xs) + max(xs)) / 2,
                    y=(min(ys) + max(ys)) / 2,
                    name=match.name,
                    score=match.score,
                    points=tuple(finger.path),
                )
                self._send("on_stroke", stroke, consumed, [finger])
        self.drop(finger, "ended")

    def tapped(self, finger: TrackedFinger, touch: Touch, consumed: set[str]) -> None:
        """Note a tap, which may be the second of two."""
        if self._state in finger.taken_by:
            return
        is_second = self._last_tap is not None and self._last_tap == finger.previous_tap_serial
        self._last_tap = None if is_second else finger.serial
        if is_second:
            self._send("on_double_tap", touch, consumed, [])

    def drop(self, finger: TrackedFinger, phase: str = "cancelled") -> None:
        """Forget a finger, and end the gestures that cannot go on without it."""
        was_in_pair = finger in self.fingers[:2]
        for group in (self.fingers, self._grouped, self._recognised):
            if finger in group:
                group.remove(finger)
        if was_in_pair:
            pinch = self._running.pop("on_pinch", None)
            if isinstance(pinch, Pinch):
                self._state.call("on_pinch", Pinch(pinch.x, pinch.y, phase, pinch.scale, 1.0))
            twist = self._running.pop("on_twist", None)
            if isinstance(twist, Twist):
                self._state.call("on_twist", Twist(twist.x, twist.y, phase, twist.degrees, 0.0))
            if len(self.fingers) >= 2:
                self._start_pair()
        if self.fingers:
            self._center = _middle(self.fingers)
            return
        pan = self._running.pop("on_pan", None)
        if isinstance(pan, Pan):
            is_moving = phase == "ended" and finger.last_frame - self._panned_at <= REST_FRAMES
            velocity = pan.velocity if is_moving else Vec()
            self._state.call("on_pan", Pan(pan.x, pan.y, phase, 0.0, 0.0, pan.translation, velocity))
        self._translation = Vec()

    def _send(self, handler: str, event: object, consumed: set[str], taking: list[TrackedFinger]) -> bool:
        """Returns whether the layer received it."""
        if handler in consumed or handler not in self._state.handlers:
            return False
        for finger in taking:
            if self._state not in finger.taken_by:
                finger.taken_by.append(self._state)
        if self._state.call(handler, event):
            consumed.add(handler)
        return True

    def _swipe_or_long_press(self, finger: TrackedFinger, frame: int, consumed: set[str]) -> None:
        age = frame - finger.began
        dx, dy = (finger.point - finger.start) * finger.points_per_unit
        along = max(abs(dx), abs(dy))
        sideways = min(abs(dx), abs(dy))
        if age <= SWIPE_FRAMES and along >= SWIPE_DISTANCE and sideways <= SWIPE_SIDEWAYS:
            self._recognised.append(finger)
            self._send("on_swipe", Swipe(*finger.start, _direction(dx, dy)), consumed, [finger])
        elif age >= LONG_PRESS_FRAMES and finger.travel <= LONG_PRESS_DISTANCE:
            self._recognised.append(finger)
            self._send("on_long_press", finger.touch(frame), consumed, [finger])

    def _pan(self, frame: int, consumed: set[str]) -> None:
        center = _middle(self.fingers)
        history = self._history
        delta = center - self._center
        self._center = center
        translation = self._translation + delta
        self._translation = translation
        if len(history) > 1 and history[-1][0] == frame:
            history.pop()
        history.append((frame, translation))
        running = "on_pan" in self._running
        if delta.length > 1e-6 and (running or translation.length * self.fingers[0].points_per_unit >= PAN_DISTANCE):
            since, before = history[0]
            velocity = (translation - before) * (FRAME_RATE / max(frame - since, 1))
            step = delta if running else translation
            self._panned_at = frame
            pan = Pan(*center, _phase(running), *step, translation, velocity)
            self._continue("on_pan", pan, consumed, self.fingers)

    def _start_pair(self) -> None:
        self._span = self.fingers[1].point - self.fingers[0].point
        self._first_spacing = max(self._span.length, 1.0)
        self._turned = 0.0

    def _pinch_and_twist(self, consumed: set[str]) -> None:
        pair = self.fingers[:2]
        span = pair[1].point - pair[0].point
        if span == self._span or span.length < 1:
            return
        if self._span.length >= 1:
            self._turned += (span.degrees - self._span.degrees + 180) % 360 - 180
        scale = span.length / self._first_spacing
        center = _middle(pair)
        self._span = span

        pinch = self._running.get("on_pinch")
        twist = self._running.get("on_twist")
        if pinch or abs(span.length - self._first_spacing) * pair[0].points_per_unit >= PINCH_DISTANCE:
            before = pinch.scale if isinstance(pinch, Pinch) else 1.0
            self._continue("on_pinch", Pinch(*center, _phase(pinch), scale, scale / before), consumed, pair)
        if twist or abs(self._turned) >= TWIST_DEGREES:
            before = twist.degrees if isinstance(twist, Twist) else 0.0
            turn = Twist(*center, phase=_phase(twist), degrees=self._turned, change=self._turned - before)
            self._continue("on_twist", turn, consumed, pair)

    def _continue(
        self, handler: str, event: Pan | Pinch | Twist, consumed: set[str], fingers: list[TrackedFinger]
    ) -> None:
        if self._send(handler, event, consumed, fingers):
            self._running[handler] = event
            if handler != "on_pan":
                self._grouped += [finger for finger in fingers if finger not in self._grouped]

    def _stroke_recognizer(self) -> StrokeRecognizer:
        from engine.input.strokes.recognizer import recognizer_for  # it takes 7 ms, and most games have no strokes

        layer = self._state.layer
        templates = layer.stroke_templates
        if isinstance(templates, tuple) and not templates:
            raise UsageError(
                f"{type(layer).__name__} has on_stroke but no shapes to look for. "
                'Add them to the class: stroke_templates = ["circle", "triangle"].'
            )
        # A game may append to its list as the player learns a spell.
        signature = (templates, list(templates) if isinstance(templates, (list, dict)) else None)
        if self.recognizer is None or self._templates[0] is not templates or self._templates[1] != signature[1]:
            self._templates = signature
            self.recognizer = recognizer_for(
                templates, lambda name: self._library.file(name, STROKE_SUFFIXES, "stroke file")
            )
        return self.recognizer


def _direction(dx: float, dy: float) -> str:
    if abs(dx) >= abs(dy):
        return "right" if dx > 0 else "left"
    return "down" if dy > 0 else "up"


def _phase(running: object) -> str:
    return "changed" if running else "began"


def _middle(fingers: list[TrackedFinger]) -> Vec:
    x = sum(finger.point.x for finger in fingers) / len(fingers)
    y = sum(finger.point.y for finger in fingers) / len(fingers)
    return Vec(x, y)
