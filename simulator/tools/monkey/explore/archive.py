"""The archive: for each cell the best run that reaches it, and the choice of where to go on from.

The choice is made in four steps, each by weight: a family, one of its groups, one of the group's grids, and a cell.
`benchmarks/heuristics.py` can turn each of these weights off.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from simulator.tools.monkey.explore.cells import CODE, STAGE, VALUE, Address, CellMap
from simulator.tools.monkey.explore.counters import CounterSearch
from simulator.tools.monkey.explore.coverage import Probe
from simulator.tools.monkey.explore.rollout import Node
from simulator.tools.monkey.explore.variables import Stack, Variable, VariableGrid, Variables

# Families
FAMILY_WEIGHTS = {CODE: 1.5, VALUE: 2.0, STAGE: 4.0}
COUNTER_WEIGHT = 6.0  # of all of a stack's counters together
FADING = 0.97  # the share of a family's record that is kept from one pick to the next
LARGE_FAMILY = 50  # cells; up to this many, a larger family gets more tries before it is given up
SMALLEST_GAIN = 0.1  # that counts as a success
FAILURES_AFTER_NEWS = 10  # the most that a family keeps once it has a new cell, since that is worth trying

# Groups
CLOCK_WEIGHT = 0.3  # of a clock's or a score's values, against 1 for another variable's
PICKS_PER_FAILURE = 20  # a stage loses as much weight by this many picks as by one pick in vain

# Grids and cells
FRONTIER_WEIGHT = 3  # of a place that has not yet led to a new one
NEWEST_BONUS = 10  # the weight that a grid's newest cell has on top of 1
NEWEST_POWER = 8  # how steeply that falls for older cells

FIRST_REMAP = 8  # moves before the cells are worked out again. After that, each time that they have grown by a third
SAMPLE = 300  # states by which a stack's variables are compared


@dataclass(eq=False, slots=True)
class Cell:
    """A set of similar states."""

    node: Node  # the run that reaches it with the most progress, and then in the fewest frames
    progress: float
    found: int  # the number of the first node seen in it
    is_frontier: bool = False  # a place from which no move has reached a new place
    visits: int = 0
    picks: int = 0
    tried: dict[Hashable, int] | None = None  # how often each move was made from it, by the move's identity
    latest: int = -1  # the number of the last node seen in it

    @property
    def weight(self) -> float:
        """Highest for a cell that is rarely reached and little tried, since what lies beyond it is least known."""
        if self.is_frontier:  # many runs pass a corner, but passing it is no try at turning it
            return FRONTIER_WEIGHT * rarity(self.picks + math.sqrt(self.visits))
        return rarity(self.picks + self.visits)

    def offer(self, node: Node, progress: float) -> None:
        """Keep `node` if it is a better way here."""
        if (progress, -node.frame) > (self.progress, -self.node.frame):
            self.node = node
            self.progress = progress


@dataclass(eq=False)
class CellGroup:
    """Cells that compete for the same share of the search, by their grid."""

    grids: dict[Hashable, dict[Hashable, Cell]] = field(default_factory=dict)
    progress: float = 0
    discoveries: int = 0
    picks: int = 0
    failures: int = 0  # picks since its last discovery


@dataclass(eq=False)
class Family:
    """The groups of one kind in one stack of layers, and how well picking from them has paid of late."""

    name: str
    groups: dict[Hashable, CellGroup] = field(default_factory=dict)
    size: int = 0  # cells
    picks: float = 2  # this and `gains` fade
    gains: float = 0
    failures: int = 0  # picks since the last that gained anything

    @property
    def weight(self) -> float:
        """Its share of the picks."""
        return FAMILY_WEIGHTS[self.name] * self.expected_gain()

    def expected_gain(self) -> float:
        """Each game suits another family, so follow what has paid. It is never 0, since a gate may take many tries."""
        size_factor = (min(self.size, LARGE_FAMILY) + 10) / 30  # from 1/3 to 2
        return self.gains / self.picks + size_factor / (2 + self.failures)

    def note_pick(self, gain: float) -> None:
        """Count a run that began at one of its cells, and what the family gained by it."""
        self.picks = self.picks * FADING + 1
        self.gains = self.gains * FADING + min(gain, 1)
        self.failures = 0 if gain > SMALLEST_GAIN else self.failures + 1


Gains = defaultdict[Family, float]  # the worth of the new cells in each family


class Pick(NamedTuple):
    """A choice of where to go on from."""

    family: Family
    cell: Cell
    node: Node


class CounterPick(NamedTuple):
    """A choice of where to go on from, to move a counter further."""

    node: Node
    kind: str  # of move that may do so, or ""


class Archive:
    """The archives of all stacks of layers."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self.stacks: dict[Stack, StackArchive] = {}
        self.probes: set[Probe] = set()

    def add(self, node: Node, changed: Collection[Variable] | None, probes: list[Probe]) -> Gains:
        """File `node`, in which these variables have changed, or with None any. Returns what each family gained."""
        self.probes.update(probes)
        if node.stack not in self.stacks:
            self.stacks[node.stack] = StackArchive(node.stack, self._variables)
        return self.stacks[node.stack].add(node, changed, probes)

    def choose(self, random: Random) -> Pick | CounterPick:
        """Where to go on from."""
        weights: dict[tuple[StackArchive, Family | CounterSearch], float] = {}
        for archive in self.stacks.values():
            for family in archive.families.values():
                if family.groups:
                    weights[archive, family] = family.weight
            for counter, weight in archive.counter_weights().items():
                weights[archive, counter] = weight
        [(archive, source)] = random.choices(list(weights), list(weights.values()))
        if isinstance(source, CounterSearch):
            return CounterPick(*source.choose(random))
        return archive.choose(source, random)


class StackArchive:
    """The cells of one stack of layers."""

    def __init__(self, stack: Stack, variables: Variables) -> None:
        self._stack = stack
        self._variables = variables
        self._varied: dict[Variable, bool] = {}  # whether each has changed within this stack
        self._moves = 0
        self._next_remap = FIRST_REMAP
        self._former: dict[str, dict[Hashable, CellGroup]] = {}  # while it remaps
        self._counters: dict[Variable, CounterSearch] = {}
        self.map = CellMap(stack, variables, (), ())
        self.families = {name: Family(name) for name in FAMILY_WEIGHTS}

    def cells(self, family: str) -> Iterator[Cell]:
        """All the cells of a family."""
        for group in self.families[family].groups.values():
            for cells in group.grids.values():
                yield from cells.values()

    def rarest_values(self) -> Iterator[Cell]:
        """The least visited cell of each variable that input affects."""
        for variable, group in self.families[VALUE].groups.items():
            if variable not in self.map.clocks:
                cells = [cell for grid in group.grids.values() for cell in grid.values()]
                yield min(cells, key=lambda cell: cell.visits)

    # Choosing

    def choose(self, family: Family, random: Random) -> Pick:
        """A group, one of its grids, and one of that grid's cells."""
        [group] = random.choices(list(family.groups.values()), self.group_weights(family))

        grid_weights = []
        for grid, grid_cells in group.grids.items():
            importance = self.map.weights.get(grid, 1)
            # The root lets a grid with untried cells come first, however many more cells another has.
            grid_weights.append(importance * math.sqrt(sum(cell.weight for cell in grid_cells.values())))
        [grid_cells] = random.choices(list(group.grids.values()), grid_weights)

        cells = sorted(grid_cells.values(), key=lambda cell: cell.found)
        cell_weights = [cell.weight * recency(rank / len(cells)) for rank, cell in enumerate(cells, 1)]
        [cell] = random.choices(cells, cell_weights)

        cell.picks += 1
        group.picks += 1
        group.failures += 1
        return Pick(family, cell, cell.node)

    def group_weights(self, family: Family) -> list[float]:
        """The weight of each of a family's groups, in their order."""
        if family.name == STAGE:
            return _furthest_first(list(family.groups.values()))
        clock_weight = CLOCK_WEIGHT / math.sqrt(max(len(self.map.clocks), 1))
        weights = []
        for key, group in family.groups.items():
            effort = (3 + group.failures) * math.sqrt(3 + group.picks)
            importance = clock_weight if key in self.map.clocks else 1
            weights.append(importance / math.sqrt(effort))
        return weights

    def counter_weights(self) -> dict[CounterSearch, float]:
        """However many counters there are, together they have the weight of the best."""
        searches = [search for variable, search in self._counters.items() if variable in self.map.counters]
        shares = {search: search.weight * search.span for search in searches}
        total = COUNTER_WEIGHT * max((search.weight for search in searches), default=0)
        return {search: total * share / sum(shares.values()) for search, share in shares.items()}

    # Filing

    def add(self, node: Node, changed: Collection[Variable] | None, probes: list[Probe]) -> Gains:
        """File `node`, in which these variables have changed, or with None any. Returns what each family gained."""
        for variable in [*node.state, *(changed or ())]:
            is_active = self._stack in variable.changes
            if self._varied.get(variable) != is_active:
                self._varied[variable] = is_active
                self.map.add(variable)
        gains = self._file(node, self._varied if changed is None else changed, probes)

        for variable, direction in self.map.counters.items():
            if variable not in self._counters and isinstance(variable.value_in(node.state), float):
                self._counters[variable] = CounterSearch(variable, direction, node)
        for counter in self._counters.values():
            counter.add(node)

        self._moves += 1
        if self._moves >= self._next_remap:
            self._remap()
        return gains

    def _file(self, node: Node, changed: Collection[Variable], probes: list[Probe]) -> Gains:
        gains: Gains = defaultdict(float)
        progress = self.map.progress(node.state)
        addresses = [Address(CODE, None, None, probe) for probe in probes]
        addresses += self.map.addresses(node.state, changed)
        for address in addresses:
            gains[self.families[address.family]] += self._file_at(address, node, progress)
        return gains

    def _file_at(self, address: Address, node: Node, progress: float) -> float:
        """Returns the worth of the cell, if it is new."""
        is_remapping = bool(self._former)
        group, cells = self._cells_at(address)
        group.progress = progress
        worth = 0.0
        cell = cells.get(address.cell)
        if cell:
            cell.offer(node, progress)
        else:
            cell = self._new_cell(address, node, progress)
            cells[address.cell] = cell
            if not is_remapping:
                worth = self._note_discovery(address, group)
                move_frontier(address.grid, cells, cell)

        has_stayed = cell.latest == (node.parent.number if node.parent else -1)  # staying in a cell is one visit
        is_counted = is_remapping and self._former_cell(address) is not None
        if not has_stayed and not is_counted:
            cell.visits += 1
        cell.latest = node.number
        return worth

    def _note_discovery(self, address: Address, group: CellGroup) -> float:
        """Returns what a new cell is worth. A variable that has had many new values is no longer news."""
        group.discoveries += 1
        group.failures = 0
        if address.family != VALUE:
            return min(self.map.weights.get(address.grid, 1), 1)
        return 0 if address.group in self.map.clocks else 2 / (1 + group.discoveries)

    def _cells_at(self, address: Address) -> tuple[CellGroup, dict[Hashable, Cell]]:
        groups = self.families[address.family].groups
        group = groups.get(address.group)
        if group is None:
            former = self._former.get(address.family, {}).get(address.group)
            group = replace(former, grids={}) if former else CellGroup()
            groups[address.group] = group
        return group, group.grids.setdefault(address.grid, {})

    def _new_cell(self, address: Address, node: Node, progress: float) -> Cell:
        family = self.families[address.family]
        family.size += 1
        if not self._former:
            family.failures = min(family.failures, FAILURES_AFTER_NEWS)
        former = self._former_cell(address)
        if former:
            return replace(former, node=node, progress=progress, latest=-1)
        return Cell(node, progress, found=node.number)

    def _former_cell(self, address: Address) -> Cell | None:
        group = self._former.get(address.family, {}).get(address.group)
        return group.grids.get(address.grid, {}).get(address.cell) if group else None

    def _remap(self) -> None:
        """File the kept runs again by what is now known of the variables. A cell that still exists keeps its counts."""
        kept = {cell.node for name in self.families for cell in self.cells(name)}
        nodes = sorted(kept, key=lambda node: node.number)
        sample = [node.state for node in nodes[:: 1 + len(nodes) // SAMPLE]]
        self.map = CellMap(self._stack, self._variables, self._varied, sample)
        for name in (VALUE, STAGE):
            family = self.families[name]
            self._former[name] = family.groups
            family.groups = {}
            family.size = 0
        for node in nodes:
            self._file(node, self._varied, [])
        self._former = {}
        self._next_remap = self._moves + max(FIRST_REMAP, self._moves // 3)


def rarity(uses: float) -> float:
    """The weight of a cell that has been visited or picked this often."""
    return 1 / (1 + uses / 2) ** 2


def recency(rank: float) -> float:
    """The newest cells of a grid come first, since they are where it is growing. `rank` is 1 for the newest."""
    return 1 + NEWEST_BONUS * rank**NEWEST_POWER


def move_frontier(grid: Hashable, cells: dict[Hashable, Cell], new: Cell) -> None:
    """In a grid of positions, a new cell takes the frontier from the one that its run came from."""
    parent = new.node.parent
    if isinstance(grid, VariableGrid) and grid.variable.is_position and parent:
        previous = cells.get(grid.cell(parent.state))
        if previous:
            previous.is_frontier = False
        new.is_frontier = True


def _furthest_first(stages: list[CellGroup]) -> list[float]:
    """The furthest stage leads until it has had its share. Stages of equal progress divide one share."""
    equals = Counter(stage.progress for stage in stages)
    ranks = {progress: rank for rank, progress in enumerate(sorted(equals, reverse=True), 1)}
    weights = []
    for stage in stages:
        share = 1 / ranks[stage.progress] ** 2 / equals[stage.progress]
        effort = 5 + stage.failures + stage.picks / PICKS_PER_FAILURE
        weights.append(share / effort)
    return weights
