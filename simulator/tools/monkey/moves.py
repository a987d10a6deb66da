"""The kinds of move that the monkey makes: its own with fingers, and one for each move that a service declares.

A kind's weight is a first guess at how much the game answers it, from its handlers and controls. A tap that the game
handles has 20. A kind that it does not seem to answer keeps a small weight, since the guess may be wrong.
"""

from __future__ import annotations

import math
import string
from collections.abc import Iterator
from typing import Any

from engine.events import FRAME_RATE
from engine.geometry.vectors import Rect, Vec
from engine.input.strokes.recognizer import STROKE_SHAPES
from simulator.device.service import MonkeyMove
from simulator.device.services.table import monkey_moves
from simulator.device.steps import Step, by_finger, call, wait
from simulator.tools.monkey.situation import DRAG_HANDLERS, HOLD_HANDLERS, TAP_HANDLERS, Option, Situation, Spot

Args = tuple[Any, ...]

THUMB = 0  # it stays down from one move to the next
FOREFINGER = 1

# When exploring, a kind that mostly finds faults has these shares of its weight in random play.
UNHANDLED_SHARE = 0.06
INTERRUPTING_SHARE = 0.2

URGENT_WEIGHT = 6  # when exploring, of a service's move that is certain to come first in random play
HELD_BUTTON_FACTOR = 8  # how much more a press or a hold aims at a button that has no action
CANCEL_WEIGHT = 0.1  # of cancelling a finger, against 1 for lifting it
KEY_STAYS_CHANCE = 0.15
MAX_WORDS = 40  # to choose from in one move
COMPASS = (0, 90, 180, 270, 0, 90, 180, 270, 45, 135, 225, 315)  # the axes come twice as often


class MoveKind:
    """A kind of move. Choosing an option is apart from making it, so that a move can be learnt from and repeated."""

    name = ""
    least_random_weight: float = 0  # random play tries what the game does not seem to answer, since that finds faults
    repeats = True  # whether making it again at once can get anywhere
    is_attempt = False  # whether it may work later although it did nothing now, as trying a door may
    interrupts = False  # whether it cancels the fingers, and is not part of playing

    def weight(self, now: Situation) -> float:
        """How likely it is to make progress. 0 if it cannot be made."""
        raise NotImplementedError

    def random_weight(self, now: Situation) -> float:
        """How often random play makes it."""
        weight = self.weight(now)
        return max(weight, self.least_random_weight) if weight else 0

    def urgency(self, now: Situation) -> float:
        """The chance that it comes before any other move."""
        return 0

    def options(self, now: Situation) -> list[Option]:
        """The ways to make it."""
        return [Option("")]

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        """Make it, and let about `frames` pass. Most kinds are the simulator's method of their name."""
        yield call(self.name, *args)
        yield wait(frames)


class WaitMove(MoveKind):
    """A short pause. The explorer learns from these what changes without input."""

    name = "wait"

    def weight(self, now: Situation) -> float:
        return 3

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield wait(frames)


class IdleMove(MoveKind):
    """A pause of some seconds, for timers to run out."""

    name = "idle"
    repeats = False

    def weight(self, now: Situation) -> float:
        return 0

    def random_weight(self, now: Situation) -> float:
        return 0.7

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        for _ in range(now.random.randint(2, 10)):
            yield wait(30)


# One finger


class TapMove(MoveKind):
    """A tap on a target."""

    name = "tap"
    least_random_weight = 40
    is_attempt = True

    def weight(self, now: Situation) -> float:
        if not now.controls and not now.handles(TAP_HANDLERS):
            return 0.3
        return 6 if now.joysticks or _is_steered_by_tilt(now) else 20

    def options(self, now: Situation) -> list[Option]:
        return now.targets


class LongPressMove(MoveKind):
    """A long press on a target."""

    name = "long_press"
    least_random_weight = 1

    def weight(self, now: Situation) -> float:
        return 10 if "on_long_press" in now.handlers else 0.1

    def options(self, now: Situation) -> list[Option]:
        return now.targets


class PressMove(MoveKind):
    """A finger stays on a target for the length of the move, as on a jump button."""

    name = "press"
    least_random_weight = 2
    is_attempt = True

    def weight(self, now: Situation) -> float:
        if now.held_buttons:
            return 30
        if now.handles(HOLD_HANDLERS):
            return 5
        return 1 if now.buttons else 0.1

    def options(self, now: Situation) -> list[Option]:
        return _targets_to_hold(now)

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield by_finger(FOREFINGER, "touch_down", *args)
        yield wait(frames)
        yield by_finger(FOREFINGER, "up")
        yield wait(1)


class SwipeMove(MoveKind):
    """Along an axis from a target or from the middle, or from one target to another."""

    name = "swipe"
    least_random_weight = 5
    is_attempt = True

    def weight(self, now: Situation) -> float:
        if "on_swipe" in now.handlers:
            return 25
        return 12 if now.handles(DRAG_HANDLERS) else 0.3

    def options(self, now: Situation) -> list[Option]:
        drags = now.handles(DRAG_HANDLERS)
        first = now.any_target()
        is_aimed = now.random.random() < (0.8 if drags else 0.3)
        start = Vec(*first) if is_aimed else now.device.viewport.center
        length = now.units(now.random.choice((40, 60, 60, 120) if drags else (70, 120)))
        options = [Option("between", (first, now.any_target()), 1 if drags else 0.2)]
        for angle in (0, 90, 180, 270):
            end = start + Vec.polar(angle, length)
            options.append(Option(str(angle), (now.on_screen(start), now.on_screen(end))))
        return options


class AdjustMove(MoveKind):
    """A drag within a slider, a scroll view or a control of the game's own."""

    name = "adjust"

    def weight(self, now: Situation) -> float:
        return 25 if now.adjustable else 0

    def options(self, now: Situation) -> list[Option]:
        options = []
        for placed in now.adjustable:
            rect = placed.rect
            beyond = rect.inset(-rect.width / 4, -rect.height / 4)  # at times past its edge
            end = now.point_in(now.random.choice((rect, rect, beyond)))
            options.append(Option(placed.name, (now.point_in(rect), end)))
        return options

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield call("swipe", *args)
        yield wait(frames)


class DropMove(MoveKind):
    """A draggable, a control of the game's own or a sprite is taken somewhere, and let go."""

    name = "drag"
    is_attempt = True

    def weight(self, now: Situation) -> float:
        return 40 if now.draggables or now.own_draggables else 0

    def random_weight(self, now: Situation) -> float:
        if now.own_draggables:  # there is no telling where they may be dropped, so most tries are in vain
            return 80
        return self.weight(now) or (10 if "on_touch_moved" in now.handlers else 0)

    def options(self, now: Situation) -> list[Option]:
        names = [placed.name for placed in now.scene.controls]
        options = []
        for placed in now.draggables:
            # By its name it is held first, so that it leaves a scroll view in any direction.
            has_own_name = names.count(placed.name) == 1 and not now.scene.obstacle(placed)
            start = placed.name if has_own_name else now.on_screen(placed.point)
            options.append(Option(placed.name, (start, now.any_target())))
        if now.own_draggables or not options:
            viewport = now.device.viewport
            middle = viewport.inset(viewport.width / 5, viewport.height / 5)
            end = now.random.choice((now.any_target(), now.point_in(middle), now.point_in(middle)))
            options += [Option(placed.name, (now.on_screen(placed.point), end)) for placed in now.own_draggables]
            options = options or [Option("", (now.any_target(), end))]  # a layer may move what it draws itself
        return options

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield call("drag", *args, seconds=0.1)
        yield wait(frames)


class StrokeMove(MoveKind):
    """A shape that a layer is looking for, in the middle of the screen."""

    name = "stroke"
    is_attempt = True

    def weight(self, now: Situation) -> float:
        return 30 if now.stroke_shapes and "on_stroke" in now.handlers else 0

    def options(self, now: Situation) -> list[Option]:
        viewport = now.device.viewport
        radius = min(viewport.size) * now.random.uniform(0.2, 0.4)
        options = []
        for name, outline in now.stroke_shapes:
            scale = radius / max(point.length for point in outline)
            path = [now.on_screen(viewport.center + point * scale) for point in outline]
            options.append(Option(name, (path,)))
        return options


# Fingers that stay down


class HoldMove(MoveKind):
    """The thumb lands on a target, and stays down through the moves that follow."""

    name = "hold"
    least_random_weight = 5

    def weight(self, now: Situation) -> float:
        if now.joysticks:
            return 2
        if now.held_buttons:
            return 20
        return 6 if now.handles(HOLD_HANDLERS | DRAG_HANDLERS) else 0.5

    def options(self, now: Situation) -> list[Option]:
        return _targets_to_hold(now)

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield from _land_thumb(now, args)
        yield wait(frames)


class GrabMove(MoveKind):
    """The thumb begins a drag and stays down, so that what follows happens in the middle of it."""

    name = "grab"
    repeats = False

    def weight(self, now: Situation) -> float:
        return 0

    def random_weight(self, now: Situation) -> float:
        return 20 if now.handles(DRAG_HANDLERS) or now.adjustable or now.draggables else 2

    def options(self, now: Situation) -> list[Option]:
        return now.targets

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield from _land_thumb(now, args)
        yield wait(1)
        flick = Vec.polar(now.random.choice(COMPASS), now.units(now.random.choice((30, 55, 140))))
        end = now.random.choice((now.on_screen(Vec(*args) + flick), now.any_target()))
        yield by_finger(THUMB, "move", *end)
        yield wait(frames)


class ExtraFingerMove(MoveKind):
    """One more finger lands, and stays down beside the others."""

    name = "extra_finger"
    repeats = False

    def weight(self, now: Situation) -> float:
        return 0

    def random_weight(self, now: Situation) -> float:
        return 5 if now.held else 0

    def options(self, now: Situation) -> list[Option]:
        return now.targets

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield by_finger(_free_finger(now), "touch_down", *args)
        yield wait(frames)


class SlideMove(MoveKind):
    """A finger that is down moves a little."""

    name = "slide"
    least_random_weight = 5

    def weight(self, now: Situation) -> float:
        if not now.held:
            return 0
        return 30 if now.handles(DRAG_HANDLERS) else 0.5

    def options(self, now: Situation) -> list[Option]:
        finger = now.random.choice(list(now.held))
        length = now.units(now.random.choice((6, 12, 24, 48)))
        return [Option(label, (finger, *Vec.polar(angle, length))) for label, angle in _directions(now)]

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        finger, x, y = args
        if finger in now.held:
            yield by_finger(finger, "move", *now.on_screen(Vec(*now.held[finger]) + Vec(x, y)))
        yield wait(frames)


class ReleaseMove(MoveKind):
    """A finger that is down lifts, or is cancelled."""

    name = "release"
    least_random_weight = 35
    repeats = False

    def weight(self, now: Situation) -> float:
        return 3 if now.held else 0

    def options(self, now: Situation) -> list[Option]:
        finger = now.random.choice(list(now.held))
        return [Option("up", (finger, "up")), Option("cancel", (finger, "cancel"), CANCEL_WEIGHT)]

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        finger, method = args
        yield by_finger(finger, method)
        yield wait(frames)


class JoystickMove(MoveKind):
    """The thumb pushes a joystick, and keeps it there."""

    name = "joystick"

    def weight(self, now: Situation) -> float:
        return 60 if now.joysticks else 0

    def options(self, now: Situation) -> list[Option]:
        area = now.random.choice(now.joysticks).rect
        reach = min(area.size) * now.random.choice((0.2, 0.48, 0.48, 0.48))
        options = []
        for label, angle in _directions(now):
            end = now.on_screen(area.center + Vec.polar(angle, reach))
            options.append(Option(label, (area, end)))
        return options

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        area: Rect = args[0]
        end: Spot = args[1]
        if THUMB not in now.held or not area.contains(now.held[THUMB]):
            yield from _land_thumb(now, now.on_screen(area.center))
        yield by_finger(THUMB, "move", *end)
        yield wait(frames)


# Gestures that find faults more often than they make progress


class RareMove(MoveKind):
    """The explorer seldom makes one of these unless the game has a handler for it."""

    handlers: frozenset[str] = frozenset()
    handled_weight: float = 0
    repeats = False

    def weight(self, now: Situation) -> float:
        if self.handlers & now.handlers:
            return self.handled_weight
        return self.least_random_weight * UNHANDLED_SHARE


class DoubleTapMove(RareMove):
    """A double tap on a target."""

    name = "double_tap"
    handlers = frozenset({"on_double_tap"})
    handled_weight = 8
    least_random_weight = 2
    repeats = True

    def options(self, now: Situation) -> list[Option]:
        return now.targets


class PinchMove(RareMove):
    """Two fingers pinch or twist about a target."""

    name = "pinch"
    handlers = frozenset({"on_pinch", "on_twist"})
    handled_weight = 10
    least_random_weight = 1

    def options(self, now: Situation) -> list[Option]:
        x, y = now.device.viewport.inset(now.units(30)).clamp(now.any_target())  # with room for both fingers
        pinches = [Option(f"pinch {scale}", ("pinch", (x, y), scale), 3) for scale in (0.1, 0.5, 2, 8)]
        twists = [Option(f"twist {degrees}", ("twist", (x, y), degrees)) for degrees in (-200, -45, 45, 90, 400)]
        return pinches + twists

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield call(*args)
        yield wait(frames)


class ScribbleMove(RareMove):
    """A stroke that no layer may be looking for."""

    name = "scribble"
    handlers = frozenset({"on_stroke"})
    handled_weight = 2
    least_random_weight = 1

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        random = now.random
        if random.random() < 0.5:
            yield call("stroke", random.choice(list(STROKE_SHAPES)))
        else:
            yield call("stroke", [now.anywhere() for _ in range(random.randint(2, 12))])
        yield wait(frames)


class ChordMove(RareMove):
    """Several fingers land together, on one item or on many, and at times more than the device tracks."""

    name = "chord"
    least_random_weight = 4

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        random = now.random
        most = now.device.profile.max_touches
        count = random.choice((2, 2, 2, 2, 3, most, most + 1))
        fingers = [_free_finger(now) + index for index in range(count)]
        shared = now.any_target()
        for finger in fingers:
            point = shared if random.random() < 0.3 else now.any_target()
            yield by_finger(finger, "touch_down", *point)
        yield wait(random.choice((1, 1, 3, 12)))
        random.shuffle(fingers)
        for finger in fingers:
            yield by_finger(finger, "cancel" if random.random() < CANCEL_WEIGHT else "up")
            yield wait(random.choice((0, 0, 2)))
        yield wait(frames)


# Other input


class LeanMove(MoveKind):
    """The tilt with which a player steers: gentle, and in one direction."""

    name = "lean"

    def weight(self, now: Situation) -> float:
        if not now.device.sensors.has("accelerometer"):
            return 0
        return 60 if _is_steered_by_tilt(now) else 0.3

    def options(self, now: Situation) -> list[Option]:
        """A game may take level to mean lying flat or held upright, so lean from both."""
        lean = now.random.choice((0, 0.15, 0.3, 0.5, 0.5, 0.7, 0.7))
        rest = -math.sqrt(1 - lean * lean)
        is_portrait = now.device.orientation.startswith("portrait")
        options = []
        for label, angle in _directions(now):
            x, y = Vec.polar(angle, lean)
            upright = (x, rest, y) if is_portrait else (rest, x, y)
            for pose, gravity in (("flat", (x, y, rest)), ("upright", upright)):
                rounded = tuple(round(part, 2) + 0 for part in gravity)  # adding 0 turns -0.0 into 0.0
                options.append(Option(f"{pose} {label}", rounded))
        return options

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield call("tilt", *args)
        yield wait(frames)


class WordMove(MoveKind):
    """Types one key, or a word from the screen or the game's source, since a password is usually in one of them."""

    name = "word"
    repeats = False

    def weight(self, now: Situation) -> float:
        return 30 if now.device.keyboard.visible else 0

    def options(self, now: Situation) -> list[Option]:
        random = now.random
        options = [Option(key, (key,), 0.5) for key in string.ascii_lowercase + string.digits + " \b\n"]
        for word in random.sample(now.words, min(len(now.words), MAX_WORDS)):
            erasing = "\b" * random.choice((0, 0, 12))
            ending = random.choice(("", "\n"))
            options.append(Option(word, (erasing + word + ending,), 2))
        return options

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield call("type", *args)
        yield wait(frames)


# Keys


class KeyMove(MoveKind):
    """A press of a key that the game uses. At times the key stays down, until it is chosen again."""

    name = "key"
    is_attempt = True

    def weight(self, now: Situation) -> float:
        keys = now.device.keys
        if not now.keys:
            return 0
        return 20 if keys.takes_any_key() or keys.polled_keys() else 0.1  # fingers can work the controls too

    def random_weight(self, now: Situation) -> float:
        weight = self.weight(now)
        return max(2 * weight, 4) if weight else 0

    def options(self, now: Situation) -> list[Option]:
        return [Option(key, (key,), weight) for key, weight in now.keys.items()]

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        if args[0] in now.device.keys.held:
            yield call("key_up", *args)
        elif now.random.random() < KEY_STAYS_CHANCE and not now.device.keys.held:
            yield call("key_down", *args)
            yield wait(frames)
        else:
            yield call("press", *args, seconds=round(frames / FRAME_RATE, 2))


class ServiceMove(MoveKind):
    """A move that a service declares, such as a shake or a phone call."""

    def __init__(self, declared: MonkeyMove) -> None:
        self._declared = declared
        self.name = declared.name
        self.interrupts = declared.interrupts
        self.repeats = not declared.interrupts

    def weight(self, now: Situation) -> float:
        if self.name == "tilt":  # its wild readings would undo the steering of `LeanMove`
            return 0
        weight = self.random_weight(now)
        if now.wanted.isdisjoint(self._declared.wanted_by):
            weight *= UNHANDLED_SHARE
        elif self.interrupts:
            weight *= INTERRUPTING_SHARE
        return weight + URGENT_WEIGHT * self.urgency(now)

    def random_weight(self, now: Situation) -> float:
        return self._declared.weight(now.device, now.wanted)

    def urgency(self, now: Situation) -> float:
        return self._declared.urgency(now.device)

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        if not now.device.active:  # the system has cancelled these already
            for finger in list(now.held):
                yield by_finger(finger, "up")
        yield from self._declared.steps(now.device, now.random)
        yield wait(frames)


OWN_KINDS = (
    WaitMove(),
    IdleMove(),
    TapMove(),
    LongPressMove(),
    PressMove(),
    SwipeMove(),
    AdjustMove(),
    DropMove(),
    StrokeMove(),
    HoldMove(),
    GrabMove(),
    ExtraFingerMove(),
    SlideMove(),
    ReleaseMove(),
    JoystickMove(),
    DoubleTapMove(),
    PinchMove(),
    ScribbleMove(),
    ChordMove(),
    LeanMove(),
    WordMove(),
    KeyMove(),
)


def move_kinds() -> dict[str, MoveKind]:
    """Every kind of move, by name."""
    kinds: dict[str, MoveKind] = {kind.name: kind for kind in OWN_KINDS}
    for name, declared in monkey_moves().items():
        if name in kinds:
            raise TypeError(f"A service declares the move {name!r}, which the monkey has already. Rename it.")
        kinds[name] = ServiceMove(declared)
    return kinds


def _is_steered_by_tilt(now: Situation) -> bool:
    return "on_accelerate" in now.wanted or "accelerometer" in now.wanted


def _targets_to_hold(now: Situation) -> list[Option]:
    labels = {placed.name for placed in now.held_buttons}
    options = []
    for target in now.targets:
        factor = HELD_BUTTON_FACTOR if target.label in labels else 1
        options.append(target._replace(weight=target.weight * factor))
    return options


def _land_thumb(now: Situation, point: Args) -> Iterator[Step]:
    if THUMB in now.held:
        yield by_finger(THUMB, "up")
    yield by_finger(THUMB, "touch_down", *point)


def _free_finger(now: Situation) -> int:
    return max([FOREFINGER, *now.held]) + 1


def _directions(now: Situation) -> list[tuple[str, float]]:
    """The label and angle of each point of the compass. In some moves all are a little off."""
    error = now.random.choice((0, 0, now.random.uniform(-22, 22)))
    return [(str(angle), angle + error) for angle in COMPASS]
