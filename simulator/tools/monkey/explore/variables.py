"""Learns what each of a game's values is like: a clock, a position, a step of progress or something else."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from simulator.tools.monkey.explore.observation import CAMERA, LENGTH, SCREEN, Observation, Value

Stack = tuple[str, ...]  # the names of the layers, bottom first
State = dict["Variable", Value | None]  # only the variables that differ from their first value

BETWEEN: Stack = ("",)  # where changes are counted that come with a change of stack, as a share of all moves
MAX_VARIABLES = 800  # of one owner
SAMPLES = 200  # of a variable's steps and values
MAX_COMPARED = 5000  # states that are kept to compare with other runs at the same frame

SELDOM = 0.1  # the share of its changes in which a variable may break its rule
COUNTING_SHARE = 0.3  # of a counter's changes, at least, are by one
ENOUGH_CHANGES = 10  # to judge a variable by
SLOW_RATE = 0.2  # a slow variable changes in fewer moves than this
BRIEF_SHARE = 0.3  # and returns to its first value after fewer than this
READY_RATE = 0.04  # of moves; what goes its way more often needs no searching for
CLOCK_DISAGREEMENT = 0.02  # the share of comparisons in which two runs may differ on a clock
FEW_COMPARISONS = 3
FEW_DISAPPEARANCES = 3
SCORE_RANGE = 30  # at least
SCORE_RISES = 20  # for each fall
STEP_PARTS = 16  # a position's grid of this many parts has cells as long as one of its steps


class Variable:
    """One named value, and counts of how it has changed from move to move."""

    def __init__(self, owner: str, path: str, first: Value | None) -> None:
        self.owner = owner
        self.path = path
        self.first = first
        self.low = first if isinstance(first, float) else math.inf
        self.high = first if isinstance(first, float) else -math.inf
        self.length: Variable | None = None  # of the list that it is in
        self.is_whole = True
        self.is_position = False
        self.changes: Counter[Stack] = Counter()
        self.idle_changes = 0  # in a move without input
        self.moves_away = 0  # after which it differed from its first value
        self.rises = 0
        self.falls = 0
        self.resets = 0  # returns to the first value
        self.increments = 0  # rises by exactly 1
        self.decrements = 0
        self.disappearances = 0
        self.disagreements = 0  # between two runs at the same frame, which proves that input affects it
        self.steps: list[float] = []
        self._is_forwards: dict[tuple[Value | None, Value | None], bool] = {}  # a change came before its reverse

    def __repr__(self) -> str:
        return f"{self.owner}{self.path}"

    def note_value(self, value: Value | None) -> None:
        """It has this value, which is not its first."""
        self.moves_away += 1
        if isinstance(value, complex):
            self.is_position = True
        elif isinstance(value, float):
            self.low = min(self.low, value)
            self.high = max(self.high, value)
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
        elif len(self._is_forwards) < SAMPLES:  # values without an order take that in which they first came
            is_rise = self._is_forwards.setdefault((before, after), (after, before) not in self._is_forwards)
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
        seldom_turns = min(self.rises, self.falls) <= SELDOM * max(self.rises, self.falls)
        return seldom_turns and self.resets <= SELDOM * self.moves_away

    @property
    def count_direction(self) -> int:
        """1 if it mostly counts up by ones, -1 if it counts down, as moves left do, and else 0. It may be refilled."""
        onwards = max(self.increments, self.decrements)
        back = min(self.increments, self.decrements)
        mostly_counts = back <= SELDOM * onwards and onwards > COUNTING_SHARE * self.changes.total()
        if not self.is_whole or self.high <= 1 or not mostly_counts:
            return 0
        return 1 if self.increments > self.decrements else -1

    def value_in(self, state: State) -> Value | None:
        """Its value in a state."""
        return state.get(self, self.first)

    def grid(self, divisions: int) -> VariableGrid:
        """A grid that cuts a number's range into about so many parts. A position's follows the length of its steps."""
        if self.is_position:
            steps = sorted(self.steps or [16])
            long_step = steps[len(steps) * 3 // 4]
            return VariableGrid(self, _power_of_two(long_step * STEP_PARTS / divisions))
        span = self.high - self.low if self.is_number else 0
        if self.is_whole and span <= 2 * divisions:
            return VariableGrid(self, 1)
        return VariableGrid(self, _power_of_two(2 * span / divisions))


class VariableGrid(NamedTuple):
    """A variable at a resolution."""

    variable: Variable
    size: float

    def cell(self, state: State) -> Hashable:
        """Equal for states in which the variable is about the same."""
        value = self.variable.value_in(state)
        if isinstance(value, complex):
            return value.real // self.size, value.imag // self.size
        return value // self.size if isinstance(value, float) else value

    def distance(self, state: State) -> float:
        """How many cells it is along its range, the way that it mostly moves. 1 for a value that is no number."""
        variable = self.variable
        value = variable.value_in(state)
        if not isinstance(value, float) or variable.high <= variable.low:
            return 0 if value is None else 1
        along = value - variable.low if variable.rises >= variable.falls else variable.high - value
        return along // self.size


class Variables:
    """All the variables of a game, and what they have in common."""

    def __init__(self) -> None:
        self._by_owner: dict[str, dict[str, Variable]] = {}
        self._moves: Counter[Stack] = Counter()
        self._idle_moves: Counter[Stack] = Counter()
        self._at_frame: dict[tuple[int, int], State] = {}
        self._comparisons: Counter[Stack] = Counter()

    def state_of(self, observation: Observation) -> State:
        """The observed values that differ from their first."""
        state: State = {}
        for owner, values in observation.values.items():
            key = f"{owner} {observation.stack[-1:]}" if owner == SCREEN else owner
            is_first = key not in self._by_owner
            known = self._by_owner.setdefault(key, {})
            for path in values:
                if path not in known and len(known) < MAX_VARIABLES:
                    known[path] = Variable(owner, path, values[path] if is_first else None)
                    known[path].length = known.get(path.partition("[")[0] + LENGTH) if "[" in path else None
            for path, variable in known.items():
                value = values.get(path)
                if value != variable.first:
                    state[variable] = value
                    variable.note_value(value)
        return state

    def note_move(self, stack: Stack, before: State, after: State, lasting: set[str], *, idle: bool) -> list[Variable]:
        """Count a move that began in `stack`. Returns the variables of the `lasting` owners that it changed."""
        self._moves[BETWEEN] += 1
        if SCREEN in lasting:
            self._moves[stack] += 1
        else:
            stack = BETWEEN
        self._idle_moves[stack] += idle
        changed = [variable for variable in _differences(before, after) if variable.owner in lasting]
        for variable in changed:
            variable.changes[stack] += 1
            variable.idle_changes += idle
            variable.note_change(variable.value_in(before), variable.value_in(after))
        return changed

    def compare(self, stack: Stack, entry: int, frame: int, state: State) -> None:
        """Compare `state` with another run's at the same frame, if both entered the stack at the node `entry`."""
        other = self._at_frame.setdefault((entry, frame), state)
        if other is not state:
            self._comparisons[stack] += 1
            for variable in _differences(other, state):
                variable.disagreements += 1
        elif len(self._at_frame) > MAX_COMPARED:
            del self._at_frame[next(iter(self._at_frame))]

    def rate(self, variable: Variable) -> float:
        """The share of moves that change it, in the stack where that is highest."""
        return max(
            (count / (self._moves[stack] + ENOUGH_CHANGES) for stack, count in variable.changes.items()), default=0
        )

    def idle_rate(self, variable: Variable) -> float:
        """The share of moves without input that change it."""
        return variable.idle_changes / (1 + sum(self._idle_moves[stack] for stack in variable.changes))

    def moves_readily(self, variable: Variable) -> bool:
        """Whether any play moves it one way, as it does a score or a hero's health. That is no progress."""
        if variable.path.endswith(LENGTH) and variable.count_direction < 0:  # such as the coins left in a level
            return False
        onwards = max(variable.rises, variable.falls)
        if onwards <= ENOUGH_CHANGES:
            return False
        return self.rate(variable) * onwards / variable.changes.total() > READY_RATE

    def is_clock(self, variable: Variable) -> bool:
        """Whether it changes whatever the input is, as a clock or an animation does. Its new values are no news."""
        comparisons = sum(self._comparisons[stack] for stack in variable.changes)
        is_tested = comparisons * self.rate(variable) > 1  # two runs agree by chance on what seldom changes
        has_agreed = variable.disagreements < (comparisons - FEW_COMPARISONS) * CLOCK_DISAGREEMENT
        return is_tested and has_agreed and variable.changes.total() >= ENOUGH_CHANGES

    def is_score(self, variable: Variable) -> bool:
        """Whether play readily raises it, and seldom or never takes any of it back. It is treated as a clock."""
        is_large = variable.is_number and variable.high - variable.low > SCORE_RANGE
        only_rises = variable.rises > SCORE_RISES * (variable.falls + variable.resets)
        return is_large and only_rises and self.moves_readily(variable)

    def is_transient(self, variable: Variable) -> bool:
        """Whether it keeps appearing and disappearing, as a particle does, or is in a list whose members shift."""
        if variable.length and variable.length.changes:
            return True
        return variable.disappearances > FEW_DISAPPEARANCES + SELDOM * variable.moves_away

    def is_slow(self, variable: Variable) -> bool:
        """Whether it seldom changes and then stays, as the possession of a key does."""
        is_brief = variable.resets > BRIEF_SHARE * variable.moves_away + 1
        return self.rate(variable) < SLOW_RATE and not is_brief and not self.is_clock(variable)


def _differences(one: State, other: State) -> list[Variable]:
    return [each for each in one | other if one.get(each, each.first) != other.get(each, each.first)]


def _power_of_two(size: float) -> float:
    """The largest that is no more than `size`. Sizes then seldom change as estimates do."""
    return math.ldexp(0.5, math.frexp(max(size, 1e-6))[1])
