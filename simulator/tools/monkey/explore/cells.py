"""Maps a state to the cells of the archive that it lies in. A state is worth keeping if one of its cells is new.

No single notion of a cell suits every game, so there are several families of them, and the search favours those that
pay. Within a family, cells form groups. A variable of progress is one that moves one way only, and seldom.

| family | a group is                              | a cell in it is                            |
|--------|-----------------------------------------|--------------------------------------------|
| code   | the whole game                          | a line or branch of its source             |
| value  | one variable                            | a part of its range                        |
| stage  | the values of all variables of progress | a position, or a value of another variable |
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from simulator.tools.monkey.explore.observation import SCREEN
from simulator.tools.monkey.explore.variables import Stack, State, Variable, VariableGrid, Variables

CODE = "code"
VALUE = "value"
STAGE = "stage"

# Into how many parts a variable's range is cut. One that moves one way gets more, since each step may count.
VALUE_PARTS = 16
ONE_WAY_VALUE_PARTS = 64
SLOW_PARTS = 8  # of a variable of progress
NUMBER_PARTS = 6  # of a number that is followed within a stage
ONE_WAY_NUMBER_PARTS = 32

# The hero's position also has a coarser grid, so that a new room counts for more than a new spot in an old one.
COARSENESS = 4
COARSE_WEIGHT = 5

MAX_NUMBERS = 6  # that are followed within a stage
NUMBER_WEIGHT = 0.3  # of their cells, in a game that has a hero
MAX_IDLE_RATE = 0.2  # a number that swings by itself more often, such as a count of particles, says little
MAX_COUNT = 50  # the range of a counter: one that goes on for ever must not keep the search's attention


class Address(NamedTuple):
    """Where a cell is in a stack's archive."""

    family: str
    group: Hashable
    grid: Hashable  # cells of one grid are alternatives to each other
    cell: Hashable


class CellMap:
    """The use that one stack of layers makes of each variable. It is made afresh as more is learnt of them."""

    def __init__(self, stack: Stack, variables: Variables, varied: Iterable[Variable], sample: Sequence[State]) -> None:
        self._stack = stack
        self._variables = variables
        self.clocks = {each for each in varied if variables.is_clock(each) or variables.is_score(each)}
        """The variables that change without the game getting anywhere: clocks, animations and scores."""
        self.counters: dict[Variable, int] = {}
        """The numbers that seldom change and count one way, each with its direction."""
        self._values: dict[Variable, VariableGrid] = {}
        self._stage: dict[Variable, VariableGrid] = {}
        for variable in varied:
            self.add(variable)

        free = [grid for each, grid in self._values.items() if each not in self.clocks and each not in self._stage]
        positions = [grid for grid in free if grid.variable.is_position]
        numbers = self._numbers_to_follow(free)
        self.weights: dict[Hashable, float] = {}
        """How much the cells of a grid matter, where that is not 1."""
        self._places = numbers[:MAX_NUMBERS]
        if positions:
            hero = max(positions, key=lambda grid: self.hero_likelihood(grid, sample))
            coarse = hero._replace(size=hero.size * COARSENESS)
            self._places = [coarse, hero, *self._places]
            self.weights = dict.fromkeys(numbers, NUMBER_WEIGHT)
            self.weights[coarse] = COARSE_WEIGHT

    def add(self, variable: Variable) -> None:
        """Take in a variable that has more than one value in this stack."""
        if self._variables.is_transient(variable):
            return
        is_active = self._stack in variable.changes
        if is_active:
            is_one_way = variable.is_number and variable.is_monotonic
            self._values[variable] = variable.grid(ONE_WAY_VALUE_PARTS if is_one_way else VALUE_PARTS)
        if variable in self.clocks or not self._variables.is_slow(variable):
            return
        if self._is_progress(variable):
            self._stage[variable] = variable.grid(SLOW_PARTS)
        is_counter = variable.count_direction != 0 and variable.high - variable.low < MAX_COUNT
        if is_active and is_counter and variable.owner != SCREEN:
            self.counters[variable] = variable.count_direction

    def addresses(self, state: State, changed: Iterable[Variable]) -> Iterator[Address]:
        """The cells that `state` lies in. Of the value family, only those of the variables in `changed`."""
        for grid in _grids_of(changed, self._values):
            yield Address(VALUE, grid.variable, grid, grid.cell(state))
        stage = self._stage_of(state)
        for place_grid, cell in _cells_in(self._places, state):
            yield Address(STAGE, stage, place_grid, cell)

    def progress(self, state: State) -> float:
        """How far the variables of progress have come, in cells."""
        grids = _grids_of(state, self._stage)
        return sum(grid.distance(state) for grid in grids if grid.variable.changes)

    def hero_likelihood(self, grid: VariableGrid, sample: Sequence[State]) -> float:
        """The hero is always there, has been to many places, and is seldom a list's member or moving by itself."""
        cells = [grid.cell(state) for state in sample]
        places = math.sqrt(len(set(cells)))
        presence = 1 - cells.count(None) / len(cells)
        stillness = 1 - 0.7 * self._variables.idle_rate(grid.variable)
        likelihood = places * presence**3 * stillness
        return likelihood / 2 if grid.variable.is_secondary else likelihood

    def _is_progress(self, variable: Variable) -> bool:
        """Whether a slow variable measures how far the game has got."""
        if variable.owner == SCREEN:  # what is drawn comes and goes as the view moves
            return False
        if variable.is_position or not variable.is_whole:  # other numbers are mostly times and distances
            return False
        if not variable.is_monotonic or self._variables.moves_readily(variable):
            return False
        if not variable.changes:  # it differs between one layer and the next of its class, as a level's number does
            return self._stack[-1:] == (variable.owner,) and not variable.length
        return True

    def _numbers_to_follow(self, grids: list[VariableGrid]) -> list[VariableGrid]:
        """The game's own numbers come before those that are drawn, and then those that wait for input."""
        idle_rate = self._variables.idle_rate
        numbers = [grid.variable for grid in grids if grid.variable.is_number]
        numbers = [each for each in numbers if each.is_monotonic or idle_rate(each) < MAX_IDLE_RATE]
        numbers.sort(key=lambda each: (each.owner == SCREEN, idle_rate(each)))
        return [each.grid(ONE_WAY_NUMBER_PARTS if each.is_monotonic else NUMBER_PARTS) for each in numbers]

    def _stage_of(self, state: State) -> Hashable:
        """Leaves out what is as it first was, so that adding a variable does not change the cells of earlier states."""
        cells = [(grid, grid.cell(state)) for grid in _grids_of(state, self._stage)]
        return frozenset((grid, cell) for grid, cell in cells if cell != grid.cell({}))


def _grids_of(variables: Iterable[Variable], grids: dict[Variable, VariableGrid]) -> list[VariableGrid]:
    return [grids[variable] for variable in variables if variable in grids]


def _cells_in(grids: list[VariableGrid], state: State) -> list[tuple[VariableGrid | None, Hashable]]:
    """A group has one cell even if nothing moves."""
    return [(grid, grid.cell(state)) for grid in grids] or [(None, None)]
