"""Learns what each of a game's values is like: a clock, a position, a step of progress or something else."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from simulator.tools.monkey.explore.observation import CAMERA, LENGTH, SCREEN, Observation, Value

Scene = tuple[str, ...]
State = dict["Variable", Value | None]  # only the variables that differ from their first value

BETWEEN: Scene = ("",)  # where changes are counted that come with a change of scene, as a share of all moves
MAX_VARIABLES = 800  # of one owner
SAMPLES = 200  # of a variable's steps and values


class Variable:
    """One named value, and counts of how it has changed from move to move."""

    def __init__(self, owner: str, path: str, first: Value | None) -> None:
        self.owner = owner
        self.path = path
        self.first = first
        self.low, self.high = (first, first) if isinstance(first, float) else (math.inf, -math.inf)
        self.length: Variable | None = None  # of the list that it is in
        self.is_whole = True
        self.is_position = False
        self.changes: Counter[Scene] = Counter()
        self.idle_changes = 0  # in a move without input
        self.moves_away = 0  # after which it differed from its first value
        self.rises = self.falls = self.resets = 0  # a reset is a return to the first value
        self.increments = self.decrements = 0  # changes by exactly 1
        self.disappearances = 0
        self.setbacks = 0  # changes in a move that put something back to its start
        self.disagreements = 0  # between two runs at the same frame, which proves that input affects it
        self.steps: list[float] = []
        self._transitions: dict[
            tuple[Value | None, Value | None], bool
        ] = {}  # whether each was seen before its reverse

    def __repr__(self) -> str:
        return f"{self.owner}{self.path}"

    def note_value(self, value: Value | None) -> None:
        """It has this value, which is not its first."""
        self.moves_away += 1
        if isinstance(value, complex):
            self.is_position = True
        elif isinstance(value, float):
            self.low, self.high = min(self.low, value), max(self.high, value)
            self.is_whole = self.is_whole and value % 1 == 0

    def note_change(self, before: Value | None, after: Value | None) -> None:
        """It changed during a move."""
        self.disappearances += after is None
        if isinstance(before, float) and isinstance(after, float):
            self.increments += after == before + 1
            self.decrements += after == before - 1
        if after == self.first:
            self.resets += 1
            return
        if len(self.steps) < SAMPLES and isinstance(before, complex) and isinstance(after, complex):
            self.steps.append(max(abs((after - before).real), abs((after - before).imag)))
        if isinstance(before, float) and isinstance(after, float):
            is_rise = after > before
        elif len(self._transitions) < SAMPLES:  # values without an order take that in which they first came
            is_rise = self._transitions.setdefault((before, after), (after, before) not in self._transitions)
        else:
            is_rise = self.rises <= self.falls
        self.rises += is_rise
        self.falls += not is_rise

    @property
    def is_secondary(self) -> bool:
        """Whether it belongs to a list's member or to a camera, and so is unlikely to be the hero."""
        return self.length is not None or CAMERA in self.path

    @property
    def is_number(self) -> bool:
        """Whether it has had a numeric value."""
        return self.low <= self.high

    @property
    def is_monotonic(self) -> bool:
        """Whether it moves one way only, apart from an occasional reset."""
        return min(self.rises, self.falls) <= 0.1 * max(self.rises, self.falls) and self.resets <= 0.1 * self.moves_away

    @property
    def count_direction(self) -> int:
        """1 if it mostly counts up by ones, -1 if it counts down, as moves left do, and else 0. It may be refilled."""
        onwards = max(self.increments, self.decrements)
        back = min(self.increments, self.decrements)
        if not self.is_whole or self.high <= 1 or back > 0.1 * onwards or onwards <= 0.3 * self.changes.total():
            return 0
        return 1 if self.increments > self.decrements else -1

    def has_jumped(self, before: State, after: State) -> bool:
        """Whether it is a position that moved much further than it usually does, as a hero does on dying."""
        start = before.get(self, self.first)
        end = after.get(self, self.first)
        if self.owner == SCREEN or self.is_secondary or not (isinstance(start, complex) and isinstance(end, complex)):
            return False
        return len(self.steps) > 20 and abs(end - start) > 4 * sum(self.steps) / len(self.steps)

    def distance(self, value: float) -> float:
        """How far `value` is along its range, in the direction that it mostly moves."""
        return value - self.low if self.rises >= self.falls else self.high - value

    def grid(self, divisions: int) -> Grid:
        """A grid that cuts a number's range into about so many parts. A position's follows the length of its steps."""
        if self.is_position:
            steps = sorted(self.steps or [16])
            return Grid(self, _power_of_two(steps[len(steps) * 3 // 4] * 16 / divisions))
        span = self.high - self.low if self.is_number else 0
        if self.is_whole and span <= 2 * divisions:
            return Grid(self, 1)
        return Grid(self, _power_of_two(2 * span / divisions))


class Grid(NamedTuple):
    """A variable at a resolution."""

    variable: Variable
    size: float

    def cell(self, state: State) -> Hashable:
        """Equal for states in which the variable is about the same."""
        value = state.get(self.variable, self.variable.first)
        if isinstance(value, complex):
            return value.real // self.size, value.imag // self.size
        return value // self.size if isinstance(value, float) else value


class Variables:
    """All the variables of a game, and what they have in common."""

    def __init__(self) -> None:
        self._by_owner: dict[str, dict[str, Variable]] = {}
        self._moves: Counter[Scene] = Counter()
        self._idle_moves: Counter[Scene] = Counter()
        self._at_frame: dict[tuple[int, int], State] = {}
        self._comparisons: Counter[Scene] = Counter()

    def state_of(self, observation: Observation) -> State:
        """The observed values that differ from their first."""
        state: State = {}
        for owner, values in observation.values.items():
            key = f"{owner} {observation.scene[-1:]}" if owner == SCREEN else owner
            is_first = key not in self._by_owner
            known = self._by_owner.setdefault(key, {})
            for path in values:
                if path not in known and len(known) < MAX_VARIABLES:
                    known[path] = Variable(owner, path, values[path] if is_first else None)
                    known[path].length = known.get(path.partition("[")[0] + LENGTH) if "[" in path else None
            for path, variable in known.items():
                if (value := values.get(path)) != variable.first:
                    state[variable] = value
                    variable.note_value(value)
        return state

    def note_move(self, scene: Scene, before: State, after: State, lasting: set[str], *, idle: bool) -> list[Variable]:
        """Count a move that began in `scene`. Returns the variables of the `lasting` owners that it changed."""
        self._moves.update([scene, BETWEEN] if SCREEN in lasting else [BETWEEN])
        scene = scene if SCREEN in lasting else BETWEEN
        self._idle_moves[scene] += idle
        changed = [variable for variable in _differences(before, after) if variable.owner in lasting]
        is_setback = any(variable.has_jumped(before, after) for variable in changed)
        for variable in changed:
            variable.changes[scene] += 1
            variable.setbacks += is_setback
            variable.idle_changes += idle
            variable.note_change(before.get(variable, variable.first), after.get(variable, variable.first))
        return changed

    def compare(self, scene: Scene, entry: int, frame: int, state: State) -> None:
        """Compare `state` with another run's at the same frame, if both entered the scene at the node `entry`."""
        other = self._at_frame.setdefault((entry, frame), state)
        if other is not state:
            self._comparisons[scene] += 1
            for variable in _differences(other, state):
                variable.disagreements += 1
        elif len(self._at_frame) > 5000:
            del self._at_frame[next(iter(self._at_frame))]

    def rate(self, variable: Variable) -> float:
        """The share of moves that change it, in the scene where that is highest."""
        return max((count / (self._moves[scene] + 10) for scene, count in variable.changes.items()), default=0)

    def is_easy(self, variable: Variable) -> bool:
        """Whether play readily moves it one way, as it does a score, a hero's health or a count of deaths."""
        if variable.path.endswith(LENGTH) and variable.count_direction < 0:  # such as the coins left in a level
            return False
        onwards = max(variable.rises, variable.falls)
        counts_deaths = variable.high - variable.low > 3 and variable.setbacks > 0.5 * variable.changes.total()
        return onwards > 10 and (counts_deaths or self.rate(variable) * onwards > 0.04 * variable.changes.total())

    def is_clock(self, variable: Variable) -> bool:
        """Whether it changes whatever the input is, as a clock or an animation does."""
        comparisons = sum(self._comparisons[scene] for scene in variable.changes)
        is_tested = comparisons * self.rate(variable) > 1  # two runs agree by chance on what seldom changes
        return is_tested and variable.changes.total() >= 10 and variable.disagreements * 50 < comparisons - 3

    def is_score(self, variable: Variable) -> bool:
        """Whether play readily raises it, and seldom or never takes any of it back."""
        is_large = variable.is_number and variable.high - variable.low > 30
        return is_large and variable.rises > 20 * (variable.falls + variable.resets) and self.is_easy(variable)

    def is_fleeting(self, variable: Variable) -> bool:
        """Whether it keeps appearing and disappearing, as a particle does, or is in a list whose members shift."""
        if variable.length and variable.length.changes:
            return True
        return variable.disappearances > 3 + 0.1 * variable.moves_away

    def restlessness(self, variable: Variable) -> float:
        """The share of moves without input that change it."""
        return variable.idle_changes / (1 + sum(self._idle_moves[scene] for scene in variable.changes))

    def is_slow(self, variable: Variable) -> bool:
        """Whether it seldom changes and then stays, as the possession of a key does."""
        is_brief = variable.resets > 0.3 * variable.moves_away + 1
        return self.rate(variable) < 0.2 and not is_brief and not self.is_clock(variable)

    def is_steady(self, variable: Variable) -> bool:
        """Whether it waits for input and can be changed back, as the pieces of a puzzle can."""
        return self.restlessness(variable) <= 0.05 and not (variable.is_number and variable.is_monotonic)


def _differences(one: State, other: State) -> list[Variable]:
    return [each for each in one | other if one.get(each, each.first) != other.get(each, each.first)]


def _power_of_two(size: float) -> float:
    """The largest that is no more than `size`. Sizes then seldom change as estimates do."""
    return math.ldexp(0.5, math.frexp(max(size, 1e-6))[1])
