"""How far a gated game is towards its goal, from 0 to 1, by its own rules. The explorer never sees this."""

from __future__ import annotations

import ctypes
import multiprocessing
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from simulator import Simulator

Measure = Callable[[Any], float]  # of a layer
Following = Callable[[Any], Iterable[Hashable]]  # the states that are one step on from a state
Place = tuple[int, int]

AROUND = ((1, 0), (-1, 0), (0, 1), (0, -1))


class Outcome(NamedTuple):
    """How a run went."""

    progress: float  # the best so far, as a mean over the run's frames. That varies less than its last value does
    won_after: int | None  # frames


def wins(outcomes: Sequence[Outcome]) -> str:
    """Such as "2 of 3"."""
    return f"{sum(outcome.won_after is not None for outcome in outcomes)} of {len(outcomes)}"


class _Tally(ctypes.Structure):
    _fields_ = (("frames", ctypes.c_long), ("best", ctypes.c_double), ("area", ctypes.c_double))


class ProgressMeter:
    """Follows the best progress of one run of the monkey, over its first `frames` frames."""

    def __init__(self, game: Path, frames: int) -> None:
        with Simulator(game) as sim:
            self._measures = {**MEASURES[game.stem](sim.session.app.module), "Won": lambda layer: 1}
        self._frames = frames
        self._tally = multiprocessing.RawValue(_Tally)  # shared, since the frames run in forks of this process

    def note_frame(self, sim: Simulator) -> None:
        """Give this to the monkey as its check, which it calls for new frames and not for replayed ones."""
        tally = self._tally
        if tally.frames == self._frames or tally.best == 1:
            return
        for layer in sim.layers:
            measure = self._measures.get(type(layer).__name__)
            if measure:
                tally.best = max(tally.best, measure(layer))
        tally.frames += 1
        tally.area += tally.best

    def outcome(self) -> Outcome:
        """A game that is won counts as 1 for the frames that remain."""
        tally = self._tally
        remaining = self._frames - tally.frames
        progress = (tally.area + remaining * tally.best) / self._frames
        return Outcome(progress, tally.frames if tally.best == 1 else None)


def _distances(starts: Iterable[Hashable], following: Following) -> dict[Hashable, int]:
    distances = dict.fromkeys(starts, 0)
    queue = list(distances)
    for state in queue:
        for other in following(state):
            if other not in distances:
                distances[other] = distances[state] + 1
                queue.append(other)
    return distances


def _shares_of_way(start: Hashable, following: Following, is_goal: Callable[[Any], bool]) -> dict[Hashable, float]:
    """How much of the shortest way each state has behind it, by what is left. Dead ends and goals are left out."""
    states = _distances([start], following)
    preceding = defaultdict(list)
    for state in states:
        for other in following(state):
            preceding[other].append(state)
    steps_left = _distances(filter(is_goal, states), preceding.__getitem__)
    return {state: 1 - steps / steps_left[start] for state, steps in steps_left.items() if steps}


def _beside(place: Place) -> list[Place]:
    return [(place[0] + x, place[1] + y) for x, y in AROUND]


def _along_path(path: list[Place], start: Place, end: Place) -> dict[Hashable, float]:
    def following(place: Place) -> list[Place]:
        return [other for other in _beside(place) if other in path]

    return _shares_of_way(start, following, lambda place: place == end)


def _bridge(game: ModuleType) -> dict[str, Measure]:
    path = [(1, 2)]
    for letter in game.ROUTE:
        x, y = game.STEPS[letter]
        path.append((path[-1][0] + x, path[-1][1] + y))
    shares = _along_path(path, path[0], path[-1])
    return {"Bridge": lambda layer: shares.get(layer.where(), 0)}


def _marble(game: ModuleType) -> dict[str, Measure]:
    shares = _along_path(game.LEDGE, game.cells(game.PLAN, "S")[0], game.END[0])
    return {"Marble": lambda layer: shares.get((layer.px // game.SIZE, layer.py // game.SIZE), 0)}


def _crates(game: ModuleType) -> dict[str, Measure]:
    def following(state: tuple[Place, frozenset[Place]]) -> Iterator[Hashable]:
        (column, row), crates = state
        for x, y in AROUND:
            ahead = (column + x, row + y)
            beyond = (column + 2 * x, row + 2 * y)
            if ahead in crates and beyond not in game.WALLS and beyond not in crates:
                yield ahead, crates ^ {ahead, beyond}
            elif ahead not in crates and ahead not in game.WALLS:
                yield ahead, crates

    start = (game.cells(game.PLAN, "S")[0], frozenset(game.cells(game.PLAN, "C")))
    shares = _shares_of_way(start, following, lambda state: state[1] == set(game.MARKS))
    return {"Crates": lambda layer: shares.get(((layer.column, layer.row), frozenset(layer.crates)), 0)}


def _dungeon(game: ModuleType) -> dict[str, Measure]:
    def following(state: tuple[Place, frozenset[Place]]) -> list[Hashable]:
        place, keys = state
        return [(other, keys - {other}) for other in _beside(place) if other not in game.WALLS]

    def measure(layer: Any) -> float:
        place = (layer.hero.x // game.SIZE, layer.hero.y // game.SIZE)
        return shares.get((place, frozenset(layer.keys)), 0)

    start = (game.cells(game.PLAN, "S")[0], frozenset(game.cells(game.PLAN, "K")))
    [door] = game.cells(game.PLAN, "D")
    shares = _shares_of_way(start, following, lambda state: state == (door, frozenset()))
    return {"Dungeon": measure}


def _ledges(layer: Any) -> float:
    """From 100 to the key at 920, and back to the door at 30."""
    walked = 820 + (920 - layer.x) if layer.has_key else min(layer.x, 920) - 100
    return min(walked / 1710, 0.99)


def _ritual(layer: Any) -> float:
    """Each of its six steps is two lines, and the first waits on the function's third."""
    frame = layer.steps.gi_frame
    return (frame.f_lineno - frame.f_code.co_firstlineno - 2) / 12


def _safe(layer: Any) -> float:
    a, b, c = (dial.value for dial in layer.dials)
    conditions = (0.7 < a < 0.8, 0.15 < b < 0.25, 0.55 < c < 0.65, bool(layer.power.value))
    return 0.15 * sum(conditions)


def _password(layer: Any) -> float:
    return 0.9 if layer.field.value == "heron" else 0.8


def _wire(layer: Any) -> float:
    """The wire runs right, down, left, down and right."""
    x, y = layer.ring
    if y < 75:
        along = x - 40
    elif y < 178:
        along = 240 + (y - 60)
    elif y < 207:
        along = 372 + (280 - x)
    elif y < 406:
        along = 612 + (y - 192)
    else:
        along = 840 + (x - 40)
    return along / 1080


# From each game's module, the measure of each of its layers that has one.
MEASURES: dict[str, Callable[[Any], dict[str, Measure]]] = {
    "bridge": _bridge,
    "countdown": lambda game: {"Countdown": lambda layer: min(1 - layer.moves / 20, 0.99)},
    "crates": _crates,
    "duel": lambda game: {"Duel": lambda layer: min(1 - layer.foe / 400, 0.99)},
    "dungeon": _dungeon,
    "keypad": lambda game: {"Keypad": lambda layer: layer.entered / len(game.CODE)},
    "ledges": lambda game: {"Ledges": _ledges},
    "marble": _marble,
    "pump": lambda game: {"Pump": lambda layer: min(layer.level / 150, 0.99)},
    "riddle": lambda game: {"Riddle": lambda layer: 0.5 * (layer.field.value == "candle")},
    "ritual": lambda game: {"Ritual": _ritual},
    "rooms": lambda game: {"Rooms": lambda layer: list(game.EXITS).index(layer.room) / len(game.EXITS)},
    "runner": lambda game: {"Run": lambda layer: min(layer.distance / (game.PITS[-1] + 150), 0.99)},
    "safe": lambda game: {"Safe": _safe, "Password": _password},
    "shop": lambda game: {"Shop": lambda layer: min(len(layer.bag) / game.WANTED, 0.99)},
    "swipes": lambda game: {"Dance": lambda layer: len(layer.done) / len(game.ORDER)},
    "wire": lambda game: {"Wire": _wire},
}
