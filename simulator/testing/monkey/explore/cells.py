"""Maps a state to the cells of the archive that it lies in. A state is worth keeping if one of its cells is new.

No single notion of a cell suits every game, so there are several families of them, and the search favours those that
pay. Within a family, cells are grouped into regions.

| family  | a region is                                        | a cell in it is                            |
|---------|----------------------------------------------------|--------------------------------------------|
| value   | one variable                                       | a part of its range, or one end of it      |
| context | one value of a slow variable, such as "has a key"  | a position                                 |
| stage   | the values of all slow variables that move one way | a position, or a value of another variable |
| state   | the scene                                          | the values of all steady variables         |
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from simulator.testing.monkey.explore.observation import SCREEN
from simulator.testing.monkey.explore.variables import Grid, Scene, State, Variable, Variables

POSITIONS = 2  # variables that are followed as positions
OTHERS = 6  # and those that are followed within a stage besides


class Address(NamedTuple):
    """Where a cell is in a scene's archive."""

    family: str
    region: Hashable
    grid: Hashable  # cells of one grid are alternatives to each other
    cell: Hashable


class CellMap:
    """The use that one scene makes of each variable. It is made afresh as more is learnt of them."""

    def __init__(self, scene: Scene, variables: Variables, varied: Iterable[Variable], sample: Sequence[State]) -> None:
        self.clocks = {variable for variable in varied if variables.is_clock(variable)}
        self._values: list[Grid] = []
        self._contexts: dict[Variable, Grid] = {}
        self._stage: dict[Variable, Grid] = {}
        self._steady: dict[Variable, Grid] = {}
        for variable in varied:
            self.add(scene, variables, variable)

        def spread(grid: Grid) -> int:
            return len({grid.cell(state) for state in sample})

        grids = [grid for grid in self._values if grid.variable not in self.clocks and grid.variable not in self._stage]
        positions = sorted((grid for grid in grids if grid.variable.is_position), key=spread, reverse=True)[:POSITIONS]
        others = [grid.variable.grid(6) for grid in grids if grid.variable.is_number and not grid.variable.is_monotonic]
        others.sort(key=lambda grid: (grid.variable.owner == SCREEN, not variables.is_slow(grid.variable)))
        coarse = [grid._replace(size=grid.size * 4) for grid in positions[:1]]
        self._places = [*coarse, *positions] or others[:POSITIONS]
        self._stage_places = list(dict.fromkeys([*self._places, *others[:OTHERS]]))

    def add(self, scene: Scene, variables: Variables, variable: Variable) -> None:
        """Take in a variable that has more than one value in this scene."""
        is_active, is_slow = scene in variable.changes, variables.is_slow(variable)
        if is_active or is_slow:
            self._values.append(variable.grid(16))
        if is_slow:
            self._contexts[variable] = variable.grid(8)
        if variable.owner != SCREEN and variable not in self.clocks:
            if is_slow and variable.is_monotonic and not variable.is_position:
                self._stage[variable] = variable.grid(8)
            elif is_active and variables.is_steady(variable):
                self._steady[variable] = variable.grid(16)

    def addresses(self, state: State) -> Iterator[Address]:
        """The cells that `state` lies in."""
        for grid in self._values:
            yield Address("value", grid.variable, grid, grid.cell(state))
        places = [(grid, grid.cell(state)) for grid in self._places] or [(None, None)]
        contexts = [(grid, grid.cell(state)) for grid in map(self._contexts.get, state) if grid]
        for context in [None, *contexts]:
            for grid_or_none, cell in places[:2]:
                yield Address("context", context, grid_or_none, cell)
        stage = _joint(self._stage, state)
        for grid_or_none, cell in [(grid, grid.cell(state)) for grid in self._stage_places] or [(None, None)]:
            yield Address("stage", stage, grid_or_none, cell)
        if self._steady:
            yield Address("state", None, None, (stage, _joint(self._steady, state)))

    def numbers(self, state: State) -> Iterator[tuple[Variable, float]]:
        """The numbers whose lowest and highest values are worth keeping, since a counter may end at a gate."""
        for variable, _ in self._values:
            if isinstance(value := state.get(variable, variable.first), (int, float)):
                yield variable, value

    def progress(self, state: State) -> float:
        """How far the variables of the stage have gone."""
        total = 0.0
        for variable, value in state.items():
            if grid := self._stage.get(variable):
                if isinstance(value, (int, float)) and variable.high > variable.low:
                    distance = value - variable.low if variable.rises >= variable.falls else variable.high - value
                    total += distance // grid.size
                else:
                    total += value is not None
        return total


def _joint(grids: dict[Variable, Grid], state: State) -> Hashable:
    """Leaves out what is as it first was, so that adding a variable does not change the cells of earlier states."""
    cells = [(grid, grid.cell(state)) for grid in map(grids.get, state) if grid]
    return frozenset((grid, cell) for grid, cell in cells if cell != grid.cell({}))
