"""`Player`: chooses moves as a person does, holding and repeating inputs and favouring those that the game answers."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from engine.events import TOUCH
from engine.frame.items import DrawnItem
from engine.geometry.vectors import Rect, Vec
from engine.input.controls import PlacedControl
from engine.input.sensors import SENSORS
from engine.layers.state import state_of
from engine.ui.button import Button
from engine.ui.joystick import Joystick
from simulator.driver import queries
from simulator.tools.monkey import actions, targeting
from simulator.tools.monkey.explore.moves import Move
from simulator.tools.monkey.explore.observation import staying_layers
from simulator.tools.monkey.targeting import Spot, on_screen
from simulator.tools.monkey.trial import Trial
from simulator.tools.steps import Step, by_finger, call, wait

T = TypeVar("T")

# the thumb stays down from one move to the next
THUMB = 0
FOREFINGER = 1
TEMPOS = ((1, 4), (5, 12), (13, 30))  # the least and most frames that a move lasts or is followed by
REPEAT_CHANCES = (0, 0.2, 0.5, 0.8)  # each run has one of these
RANDOM_ACTIONS = ("double_tap", "pinch", "chord", "rotate", "shake", "sense", "interrupt", "leave")

_TAPPED = {"on_click", "on_touch_began", "on_touch_ended", "on_input"}
_HELD = {"on_input", "on_touch_ended"}
_DRAGGED = {"on_touch_moved", "on_pan", "on_input"}
_COMPASS = (0, 90, 180, 270, 0, 90, 180, 270, 45, 135, 225, 315)


class Option(NamedTuple):
    """One way to make a kind of move."""

    label: str
    args: tuple[Any, ...] | DrawnItem  # an item's point is worked out only if it is chosen
    weight: float = 1
    place: str = ""


class Advice(NamedTuple):
    """What the search has learnt, for one run."""

    factors: Mapping[Hashable, Mapping[Hashable, float]]  # by group: (layer, "kind"), (layer, "tempo"), (layer, kind)
    tried: Mapping[Hashable, int]  # the moves already made from the state that the run begins in
    last: Move | None  # that led to that state
    words: Sequence[str]  # seen on the screen
    retry: bool = False  # whether to make `last` again after each other move, as in: adjust a dial, try the door
    favourite: str = ""  # a kind of move to make most of the time


class Player:
    """Makes the moves of one run. Each kind has a method that lists its options, and one that gives its steps."""

    def __init__(self, trial: Trial, advice: Advice, words: Sequence[str], random: Random) -> None:
        self._trial = trial
        self._device = trial.session.device
        self._random = random
        self._factors = advice.factors
        self._tried = advice.tried
        self._last = advice.last
        self._retried = advice.last if advice.retry else None
        self._favourite = advice.favourite
        self._words = [*advice.words, *words]
        self._actions = actions.ActionGenerator(trial.session, random, first_finger=FOREFINGER + 1)
        self._repeat_chance = random.choice(REPEAT_CHANCES)
        self._controls: list[tuple[PlacedControl, Rect]] = []
        self._handlers: set[str] = set()
        self._polled: set[str] = set()  # the sensors that the game has read since the last choice

    def next_move(self) -> Move:
        """Choose by what is on the screen now."""
        device = self._device
        last = self._last
        random = self._random
        if not device.active:
            move = Move("resume" if device.running else "relaunch", "")
        elif self._retried:
            move = self._fresh_move() if last is self._retried else self._retried
        elif (
            last and random.random() < self._repeat_chance / (1 + self._tried.get(last.identity, 0)) and _repeats(last)
        ):
            move = last
        else:
            move = self._fresh_move()
        self._last = move
        self._tried = {}
        return move

    def steps(self, move: Move) -> Iterator[Step]:
        """The steps that make a move. At least one frame passes."""
        frames = self._random.randint(*TEMPOS[move.tempo])
        if move.kind == "press":
            yield from (by_finger(FOREFINGER, "touch_down", *move.args), wait(frames), by_finger(FOREFINGER, "up"))
            frames = 1
        elif move.kind == "hold":
            yield from (by_finger(THUMB, "up"), by_finger(THUMB, "touch_down", *move.args))
        elif move.kind == "stick":
            yield from self._push_stick(*move.args)
        elif move.kind == "slide" and THUMB in self._trial.held:
            yield by_finger(THUMB, "move", *on_screen(self._device, Vec(*self._trial.held[THUMB]) + move.args))
        elif move.kind == "release":
            yield by_finger(THUMB, "up")
        elif move.kind == "other":
            yield from self._actions.steps_of(move.label)
        elif move.kind in ("resume", "relaunch"):
            yield from (by_finger(THUMB, "up"), call(move.kind))
        elif move.kind not in ("wait", "slide"):
            yield call("swipe" if move.kind == "adjust" else move.kind, *move.args)
        yield wait(frames)

    def _push_stick(self, area: Rect, end: Spot) -> Iterator[Step]:
        held = self._trial.held.get(THUMB)
        if held is None or not area.contains(held):
            yield from (by_finger(THUMB, "up"), by_finger(THUMB, "touch_down", *on_screen(self._device, area.center)))
        yield by_finger(THUMB, "move", *end)

    def _fresh_move(self) -> Move:
        device = self._device
        top = type(staying_layers(self._device)[-1]).__name__
        touchable = [state for state in map(state_of, device.layers) if state.event_mask & TOUCH]
        self._handlers = actions.focused_handlers(device).union(*(state.handlers for state in touchable))
        self._controls = [
            (placed, rect)
            for placed, rect in targeting.controls_in_view(device)
            if placed.control.enabled and any(state.layer is placed.layer for state in touchable)
        ]
        self._polled = set(device.sensors.polled)
        device.sensors.polled.clear()
        kinds = self._kind_weights()
        if self._last and self._last.kind in kinds and self._repeat_chance:  # the same kind of move again
            kinds[self._last.kind] *= 2
        is_favoured = self._favourite in kinds and self._random.random() < 0.8
        kind = self._favourite if is_favoured else self._weighted((top, "kind"), kinds)
        options: list[Option] = getattr(self, f"_{kind}_options", list)()
        # A target that paid elsewhere says little where the likely moves have been tried in vain.
        factors = {} if self._tried else self._factors.get((top, kind), {})
        options = options or [Option("", ())]
        weights = [
            option.weight
            * factors.get(option.label, 1) ** (1 if option.place else 0.5)
            / (1 + self._tried.get((kind, option.label, option.place), 0)) ** 3
            for option in options
        ]
        [option] = self._random.choices(options, weights)
        tempo = self._weighted((top, "tempo", kind), dict.fromkeys(range(len(TEMPOS)), 1.0))
        return Move(kind, option.label, self._args(option), tempo, option.place)

    def _args(self, option: Option) -> tuple[Any, ...]:
        if isinstance(option.args, DrawnItem):
            return targeting.point_on(self._device, option.args, self._random)
        return option.args

    def _weighted(self, group: Hashable, weights: Mapping[T, float]) -> T:
        factors = self._factors.get(group, {})
        return self._random.choices(list(weights), [weight * factors.get(key, 1) for key, weight in weights.items()])[0]

    def _kind_weights(self) -> dict[str, float]:
        """A first guess from the handlers and controls, which `factors` then corrects."""
        device = self._device
        handlers = self._handlers
        is_held = THUMB in self._trial.held
        classes = [type(placed.control) for placed, _ in self._controls]
        has_stick, has_buttons = (any(issubclass(cls, wanted) for cls in classes) for wanted in (Joystick, Button))
        has_others = any(not issubclass(cls, (Joystick, Button)) for cls in classes)
        has_held_buttons = any(_is_for_holding(placed) for placed, _ in self._controls)
        is_holdable = has_held_buttons or bool(handlers & _HELD)
        is_tilted = "on_accelerate" in handlers or "accelerometer" in self._polled
        weights = {
            "wait": 3,
            "tap": (6 if has_stick or is_tilted else 20) if handlers & _TAPPED or classes else 0.3,
            "press": 30 if has_held_buttons else 5 if is_holdable else 1 if has_buttons else 0.1,
            "long_press": 10 if "on_long_press" in handlers else 0.1,
            "hold": 2 if has_stick else 20 if has_held_buttons else 6 if is_holdable or handlers & _DRAGGED else 0.5,
            "slide": (30 if handlers & _DRAGGED else 0.5) if is_held else 0,
            "release": 3 if is_held else 0,
            "stick": 60 if has_stick else 0,
            "adjust": 25 if has_others else 0,
            "swipe": 25 if "on_swipe" in handlers else 12 if handlers & _DRAGGED else 0.3,
            "tilt": (60 if is_tilted else 0.3) if device.sensors.has("accelerometer") else 0,
            "stroke": 30 if actions.stroke_templates(device) and "on_stroke" in handlers else 0,
            "type": 30 if device.keyboard.visible else 0,
            "other": sum(option.weight for option in self._other_options()),
        }
        return {kind: weight for kind, weight in weights.items() if weight}

    # The options of each kind

    def _tap_options(self) -> list[Option]:
        """Each control, each item and each part of the screen."""
        device = self._device
        random = self._random
        session = self._trial.session
        options = [
            Option(placed.label, on_screen(device, rect.center), 4, _rough(rect))
            for placed, rect in self._controls
            if not placed.is_container and not isinstance(placed.control, Joystick)
        ]
        if options and not self._handlers & (_TAPPED | _DRAGGED | {"on_swipe", "on_long_press"}):
            return options
        groups: dict[str, list[DrawnItem]] = {}
        for item in targeting.sample_items(device.display_list, random):
            if not item.builtin:
                groups.setdefault(targeting.likeness(item), []).append(item)
        for name, items in groups.items():
            weight = (0.05 if queries.obstacle(session, items[-1]) else 1) / math.sqrt(len(items))
            options += [Option(name, item, weight, _rough(item.bounds)) for item in items]
        share = (sum(option.weight for option in options) + 4) / 30
        for row in range(3):
            for column in range(3):
                point = device.viewport.at((column + random.random()) / 3, (row + random.random()) / 3)
                options.append(Option(f"area {column} {row}", on_screen(device, point), share))
        return options

    def _press_options(self) -> list[Option]:
        """Most of all a button without an action, which is there to be held."""
        held = {placed.label for placed, _ in self._controls if _is_for_holding(placed)}
        return [one._replace(weight=one.weight * 8) if one.label in held else one for one in self._tap_options()]

    _hold_options = _press_options
    _long_press_options = _tap_options

    def _swipe_options(self) -> list[Option]:
        """Along an axis from a target or from the middle, or from one target to another."""
        device = self._device
        random = self._random
        targets = self._tap_options()
        first, second = (self._args(target) for target in random.choices(targets, [one.weight for one in targets], k=2))
        is_aimed = random.random() < (0.8 if self._handlers & _DRAGGED else 0.3)
        start = Vec(*first) if is_aimed else device.viewport.center
        length = random.choice((40, 60, 60, 120) if self._handlers & _DRAGGED else (70, 120))
        options = [Option("between", (first, second), 1 if self._handlers & _DRAGGED else 0.2)]
        for angle in (0, 90, 180, 270):
            end = start + Vec.polar(angle, length / device.mapping.points_per_unit)
            options.append(Option(str(angle), (on_screen(device, start), on_screen(device, end))))
        return options

    def _slide_options(self) -> list[Option]:
        length = self._random.choice((6, 12, 24, 48)) / self._device.mapping.points_per_unit
        return [Option(label, tuple(Vec.polar(angle, length))) for label, angle in self._directions()]

    def _stick_options(self) -> list[Option]:
        area = self._random.choice([rect for placed, rect in self._controls if isinstance(placed.control, Joystick)])
        reach = min(area.size) * self._random.choice((0.2, 0.48, 0.48, 0.48))
        ends = [(label, area.center + Vec.polar(angle, reach)) for label, angle in self._directions()]
        return [Option(label, (area, on_screen(self._device, end))) for label, end in ends]

    def _adjust_options(self) -> list[Option]:
        """A drag within a slider, a scroll view or a control of the game's own."""
        device = self._device
        random = self._random
        return [
            Option(placed.label, (targeting.point_in(device, rect, random), targeting.point_in(device, rect, random)))
            for placed, rect in self._controls
            if not isinstance(placed.control, (Button, Joystick))
        ]

    def _tilt_options(self) -> list[Option]:
        """A game may take level to mean lying flat or held upright, so lean from both."""
        lean = self._random.choice((0, 0.15, 0.3, 0.5, 0.5, 0.7, 0.7))
        rest = -math.sqrt(1 - lean * lean)
        options = []
        for label, angle in self._directions():
            x, y = Vec.polar(angle, lean)
            for pose, gravity in (("flat", (x, y, rest)), ("upright", (x, rest, y)), ("sideways", (rest, x, y))):
                if pose == "flat" or (pose == "upright") == self._device.orientation.startswith("portrait"):
                    options.append(Option(f"{pose} {label}", tuple(round(part, 2) + 0 for part in gravity)))
        return options

    def _stroke_options(self) -> list[Option]:
        device = self._device
        size = self._random.uniform(0.2, 0.4)
        return [
            Option(name, (actions.stroke_path(device, outline, size),))
            for name, outline in actions.stroke_templates(device)
        ]

    def _type_options(self) -> list[Option]:
        """A word from the screen or from the game's source in place of what is there, or else a single key."""
        random = self._random
        words = random.sample(self._words, min(len(self._words), 40))
        options = [
            Option(word, ("\b" * random.choice((0, 0, 12)) + word + random.choice(("", "\n")),), 2) for word in words
        ]
        return options + [Option(key, (key,), 0.5) for key in (*"abcdefghijklmnopqrstuvwxyz0123456789", *actions.TYPED)]

    def _other_options(self) -> list[Option]:
        """The random monkey's rarer actions, which find faults more often than they make progress."""
        handlers = self._handlers | {SENSORS[name].handler for name in self._polled if name in SENSORS}
        options = []
        for name in RANDOM_ACTIONS:
            usual, handled, wanted = actions.ACTIONS[name]
            is_input = name not in ("rotate", "interrupt", "leave")
            options.append(Option(name, (), handled * (1 if is_input else 0.2) if handlers & wanted else usual * 0.06))
        return options

    def _directions(self) -> list[tuple[str, float]]:
        """Mostly the points of the compass, and in some moves a little off them."""
        error = self._random.choice((0, 0, self._random.uniform(-22, 22)))
        return [(str(angle), angle + error) for angle in _COMPASS]


def _repeats(move: Move) -> bool:
    return move.kind not in ("resume", "relaunch", "release", "type") and (
        move.kind != "other" or move.label in ("shake", "double_tap")
    )


def _is_for_holding(placed: PlacedControl) -> bool:
    return isinstance(placed.control, Button) and not placed.control.action


def _rough(rect: Rect) -> str:
    return f"{rect.center.x // 20:g},{rect.center.y // 20:g}"
