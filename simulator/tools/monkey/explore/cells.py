"""Maps a state to the cells of the archive that it lies in. A state is worth keeping if one of its cells is new.

No single notion of a cell suits every game, so there are several families of them, and the search favours those that
pay. Within a family, cells are grouped into regions. A variable of progress is one that moves one way only, and seldom.

| family  | a region is                                        | a cell in it is                            |
|---------|----------------------------------------------------|--------------------------------------------|
| value   | one variable                                       | a part of its range, or one end of it      |
| context | one value of a slow variable, such as "has a key"  | a position                                 |
| stage   | the values of all variables of progress           | a position, or a value of another variable |
| state   | the scene                                          | the values of all steady variables         |
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from simulator.tools.monkey.explore.observation import GLOBALS, SCREEN, STORAGE
from simulator.tools.monkey.explore.variables import Grid, Scene, State, Variable, Variables

OTHERS = 6  # numbers that are followed within a stage, besides positions
MAX_COUNT = 50  # the range of a counter: one that goes on for ever must not keep the search's attention
MAX_INTEREST = 10


class Address(NamedTuple):
    """Where a cell is in a scene's archive."""

    family: str
    region: Hashable
    grid: Hashable  # cells of one grid are alternatives to each other
    cell: Hashable


class Merit(NamedTuple):
    """Greater for the better of two states."""

    progress: float  # of the variables that are hard to move
    reserve: float = 0  # left in those that are easy to move, such as health: it can always be spent later


class CellMap:
    """The use that one scene makes of each variable. It is made afresh as more is learnt of them."""

    def __init__(self, scene: Scene, variables: Variables, varied: Iterable[Variable], sample: Sequence[State]) -> None:
        self.clocks = {each for each in varied if variables.is_clock(each) or variables.is_score(each)}
        """The variables that change without the game getting anywhere: clocks, animations and scores."""
        self.counters: dict[Variable, int] = {}
        """The numbers that seldom change and count one way, each with its direction."""
        self._values: dict[Variable, Grid] = {}
        self._contexts: dict[Variable, Grid] = {}
        self._stage: dict[Variable, Grid] = {}
        self._reserves: list[Grid] = []
        self._steady: dict[Variable, Grid] = {}
        for variable in varied:
            self.add(scene, variables, variable)
        answers = sum(each.owner != SCREEN and variables.restlessness(each) < 0.5 for each in self._values)
        self.interest = min(1 + answers / 2, MAX_INTEREST)
        """Low where input changes little of the game's state, as in a menu with a moving background."""

        def promise(grid: Grid) -> float:
            """The hero is always there, has been to many places, and is seldom a list's member or moving by itself."""
            cells = [grid.cell(state) for state in sample]
            variable = grid.variable
            presence = 1 - cells.count(None) / len(cells)
            calm = 1 - 0.7 * variables.restlessness(variable)
            return math.sqrt(len(set(cells))) * presence**3 * calm * (0.5 if variable.is_secondary else 1)

        def is_followed(variable: Variable) -> bool:
            """A number that swings by itself, such as a count of particles, says little."""
            return variable.is_number and (variable.is_monotonic or variables.restlessness(variable) < 0.2)

        left_out = self.clocks | self._stage.keys()
        grids = [grid for variable, grid in self._values.items() if variable not in left_out]
        positions = sorted((grid for grid in grids if grid.variable.is_position), key=promise, reverse=True)
        positions[:1] = [_leader(first, positions, variables, sample) for first in positions[:1]]
        others = [each.grid(32 if each.is_monotonic else 6) for each, _ in grids if is_followed(each)]
        others.sort(key=lambda grid: (grid.variable.owner == SCREEN, variables.restlessness(grid.variable)))
        second = [grid for grid in positions[1:] if _is_independent(grid, positions[0], sample)][:1]
        coarse = [grid._replace(size=grid.size * 4) for grid in positions[:1]]
        self._places = [*coarse, *positions[:1]] or others[:2]
        self._stage_places = list(dict.fromkeys([*self._places, *second, *others[:OTHERS]]))
        self.weights: dict[Hashable, float] = dict.fromkeys([*second, *others], 0.3 if positions else 1)
        """How much the cells of a grid matter, where that is not 1."""
        self.weights.update(dict.fromkeys(coarse, 5))

    def add(self, scene: Scene, variables: Variables, variable: Variable) -> None:
        """Take in a variable that has more than one value in this scene."""
        if variables.is_fleeting(variable):
            return
        is_active = scene in variable.changes
        if is_active:
            self._values[variable] = variable.grid(64 if variable.is_number and variable.is_monotonic else 16)
        if variable in self.clocks:
            return
        is_slow = variables.is_slow(variable)
        is_easy = variables.is_easy(variable)
        is_state = variable.owner != SCREEN  # what is drawn comes and goes as the view moves
        is_progress = is_state and is_slow and variable.is_monotonic and not (is_easy or variable.is_position)
        is_progress = is_progress and variable.is_whole  # other numbers are mostly times and distances
        if not variable.changes:  # it differs between one layer and the next of its class, as a level's number does
            is_progress = is_progress and scene[-1:] == (variable.owner,) and not variable.length
        if is_slow and (is_active or (is_progress and variable.changes) or variable.owner in (STORAGE, GLOBALS)):
            self._contexts[variable] = variable.grid(8)
        if is_progress:
            self._stage[variable] = variable.grid(8)
        elif is_state and is_active and variables.is_steady(variable):
            self._steady[variable] = variable.grid(16)
        if is_state and is_active and is_slow and variable.count_direction and variable.high - variable.low < MAX_COUNT:
            self.counters[variable] = variable.count_direction
        has_trend = not 0.4 < (1 + variable.rises) / (1 + variable.falls) < 2.5
        if is_state and is_slow and is_easy and has_trend and variable.is_number:
            self._reserves.append(variable.grid(8))

    def addresses(self, state: State, changed: Iterable[Variable]) -> Iterator[Address]:
        """The cells that `state` lies in. Of the value family, only those of the variables in `changed`."""
        for grid in filter(None, map(self._values.get, changed)):
            yield Address("value", grid.variable, grid, grid.cell(state))
        places = _places(self._places, state)
        contexts = [(grid, grid.cell(state)) for grid in map(self._contexts.get, state) if grid]
        for context in [None, *contexts]:
            for grid_or_none, cell in places:
                yield Address("context", context, grid_or_none, cell)
        stage = _joint(self._stage, state)
        for grid_or_none, cell in _places(self._stage_places, state):
            yield Address("stage", stage, grid_or_none, cell)
        if self._steady:
            yield Address("state", None, None, (stage, _joint(self._steady, state)))

    def numbers(self, state: State, changed: Iterable[Variable]) -> Iterator[tuple[Variable, float]]:
        """The numbers whose lowest and highest values are worth keeping, since a counter may end at a gate."""
        for variable in changed:
            if variable in self._values and isinstance(value := state.get(variable, variable.first), float):
                yield variable, value

    def merit(self, state: State) -> Merit:
        """How good a start `state` is, compared with others in its cell."""
        stage = [grid for grid in map(self._stage.get, state) if grid and grid.variable.changes]
        return Merit(
            sum(_distance(grid, state) for grid in stage), -sum(_distance(grid, state) for grid in self._reserves)
        )


def _places(grids: list[Grid], state: State) -> list[tuple[Grid | None, Hashable]]:
    """A region has one cell even if nothing moves."""
    return [(grid, grid.cell(state)) for grid in grids] or [(None, None)]


def _is_independent(grid: Grid, other: Grid, sample: Sequence[State]) -> bool:
    """Whether two positions are more than the same thing twice, such as a hero and its shadow."""
    pairs = [[state.get(each.variable, each.variable.first) for each in (grid, other)] for state in sample]
    offsets = [a - b for a, b in pairs if isinstance(a, complex) and isinstance(b, complex)]
    cells = Counter((offset.real // (2 * other.size), offset.imag // (2 * other.size)) for offset in offsets)
    return sum(count for _, count in cells.most_common(4)) < 0.9 * len(offsets)


def _leader(grid: Grid, positions: list[Grid], variables: Variables, sample: Sequence[State]) -> Grid:
    """A position that drifts may only follow the hero's, as a backdrop's does. The hero's moves at least as often."""
    if variables.restlessness(grid.variable) < 0.25:
        return grid

    def rank(other: Grid) -> tuple[bool, bool, float, int]:
        each = other.variable
        return not each.is_secondary, each.owner != SCREEN, round(variables.rate(each), 1), -each.path.count(".")

    return max((other for other in positions if other is grid or _correlation(grid, other, sample) > 0.8), key=rank)


def _correlation(grid: Grid, other: Grid, sample: Sequence[State]) -> float:
    """From 0, for positions that have nothing to do with each other, to 1."""
    pairs = [[state.get(each.variable, each.variable.first) for each in (grid, other)] for state in sample]
    points = np.array([pair for pair in pairs if all(isinstance(point, complex) for point in pair)])
    if len(points) < max(len(pairs) / 2, 3):
        return 0
    first, second = (points - points.mean(axis=0)).T
    return round(float(abs(np.vdot(first, second)) / (np.linalg.norm(first) * np.linalg.norm(second) or 1)), 3)


def _distance(grid: Grid, state: State) -> float:
    variable = grid.variable
    value = state.get(variable, variable.first)
    if isinstance(value, float) and variable.high > variable.low:
        return variable.distance(value) // grid.size
    return value is not None


def _joint(grids: dict[Variable, Grid], state: State) -> Hashable:
    """Leaves out what is as it first was, so that adding a variable does not change the cells of earlier states."""
    cells = [(grid, grid.cell(state)) for grid in map(grids.get, state) if grid]
    return frozenset((grid, cell) for grid, cell in cells if cell != grid.cell({}))
