"""Moves that use no finger: tilting, typing, keys, and those that the services declare."""

from __future__ import annotations

import math
import string
from collections.abc import Iterator

from engine.events import FRAME_RATE
from engine.geometry.vectors import Vec
from simulator.device.service import MonkeyMove
from simulator.device.steps import Step, by_finger, call, wait
from simulator.tools.monkey.moves.kind import UNHANDLED_SHARE, Args, MoveKind, directions
from simulator.tools.monkey.situation import Option, Situation

INTERRUPTING_SHARE = 0.2  # of its weight in random play, when exploring, for an interruption that the game handles
URGENT_WEIGHT = 6  # when exploring, of a service's move that is certain to come first in random play
KEY_STAYS_CHANCE = 0.15
MAX_WORDS = 40  # to choose from in one move


class LeanMove(MoveKind):
    """The tilt with which a player steers: gentle, and in one direction."""

    name = "lean"

    def weight(self, now: Situation) -> float:
        if not now.device.sensors.has("accelerometer"):
            return 0
        return 60 if now.is_steered_by_tilt else 0.3

    def options(self, now: Situation) -> list[Option]:
        """A game may take level to mean lying flat or held upright, so lean from both."""
        lean = now.random.choice((0, 0.15, 0.3, 0.5, 0.5, 0.7, 0.7))
        rest = -math.sqrt(1 - lean * lean)
        is_portrait = now.device.orientation.startswith("portrait")
        options = []
        for label, angle in directions(now):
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


class KeyMove(MoveKind):
    """A press of a key that the game uses. At times the key stays down, until it is chosen again."""

    name = "key"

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
        if self._declared.is_random_only:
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
