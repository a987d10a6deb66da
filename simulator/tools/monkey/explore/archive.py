"""The archive: for each cell some runs that reach it, and the choice of where to go on from."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from simulator.tools.monkey.explore.cells import Address, CellMap, Merit
from simulator.tools.monkey.explore.counters import CounterSearch
from simulator.tools.monkey.explore.coverage import Probe
from simulator.tools.monkey.explore.tree import Node
from simulator.tools.monkey.explore.variables import Grid, Scene, Variable, Variables

FAMILY_WEIGHTS = {"code": 1.5, "text": 0.3, "value": 2.0, "context": 1.5, "stage": 4.0, "state": 1.0}
COUNTER_WEIGHT = 6.0
CLOCK_WEIGHT = 0.3
FRONTIER_WEIGHT = 3  # of a place that has not yet led to a new one
MEMORY = 0.97  # of a family's record, kept from one pick to the next
RUNS_PER_CELL = 3  # since the best may be past saving, as a hero who is falling into a pit is
MAX_TEXTS = 200  # of one scene
SAMPLE = 300  # states by which a scene's variables are compared
ENDS = "ends"  # the grid whose two cells hold a number's lowest and highest value


@dataclass(eq=False, slots=True)
class Cell:
    """A set of similar states."""

    merit: Merit
    nodes: list[Node]  # the first has the best merit, and then the fewest frames
    found: int  # the number of the first node seen in it
    is_frontier: bool = False  # a place from which no move has reached a new place
    visits: int = 0
    picks: int = 0
    tried: dict[Hashable, int] | None = None  # how often each move was made from it, by the move's identity
    latest: int = -1  # the number of the last node seen in it

    @property
    def node(self) -> Node:
        """The best run that reaches it."""
        return self.nodes[0]

    @property
    def weight(self) -> float:
        """Highest for a cell that is rarely reached and little tried. Passing a corner is no try at turning it."""
        effort = 1 + (self.picks + (math.sqrt(self.visits) if self.is_frontier else self.visits)) / 2
        return (FRONTIER_WEIGHT if self.is_frontier else 1) / (effort * effort)

    def offer(self, node: Node, merit: Merit) -> None:
        """Keep `node` if it is the best, or in place of a run that has been tried in vain."""
        nodes = self.nodes
        if merit.progress > self.merit.progress:
            self.merit = merit
            self.nodes = [node]
        elif (merit, -node.frame) > (self.merit, -nodes[0].frame):
            self.merit = merit
            self.nodes = [node, *nodes[: RUNS_PER_CELL - 1]]
        elif merit.progress == self.merit.progress and node not in nodes:
            if len(nodes) < RUNS_PER_CELL:
                nodes.append(node)
            elif (worst := max(nodes[1:], key=lambda each: each.failures)).failures:
                nodes[nodes.index(worst)] = node


@dataclass(eq=False)
class Region:
    """Cells that compete for the same share of the search, by their grid."""

    grids: dict[Hashable, dict[Hashable, Cell]] = field(default_factory=dict)
    progress: float = 0
    discoveries: int = 0
    picks: int = 0
    failures: int = 0  # picks since its last discovery
    visits: int = 0
    pushes: int = 0  # picks of the highest value of its number
    setbacks: int = 0  # those of them that led no higher

    @property
    def is_hard(self) -> bool:
        """Whether its number resists being raised, as a distance run does and a clock or a count of taps does not."""
        return self.setbacks >= 2 and self.setbacks > 0.3 * self.pushes


@dataclass(eq=False)
class Family:
    """The regions of one kind in one scene, and how well picking from them has paid of late."""

    name: str
    regions: dict[Hashable, Region] = field(default_factory=dict)
    size: int = 0  # cells
    picks: float = 2  # this and `gains` fade by MEMORY
    gains: float = 0
    failures: int = 0  # picks since the last that gained anything

    @property
    def weight(self) -> float:
        """Never 0, since a gate may take many tries."""
        untried = min(self.size + 10, 60) / 30 / (2 + self.failures)
        return FAMILY_WEIGHTS[self.name] * (self.gains / self.picks + untried)


Gains = defaultdict[Family, float]  # the worth of the new cells in each family


class Pick(NamedTuple):
    """A choice of where to go on from."""

    family: Family
    region: Region
    cell: Cell
    node: Node
    is_highest: bool  # of its number's values


class CounterPick(NamedTuple):
    """A choice of where to go on from, to move a counter further."""

    node: Node
    kind: str  # of move that may do so, or ""


class SceneArchive:
    """The cells of one stack of layers."""

    def __init__(self, scene: Scene, variables: Variables) -> None:
        self._scene = scene
        self._variables = variables
        self._varied: dict[Variable, bool] = {}  # whether each has changed within this scene
        self._moves = 0
        self._next_remap = 8
        self._former: dict[str, dict[Hashable, Region]] = {}  # while it remaps
        self._counters: dict[Variable, CounterSearch] = {}
        self.map = CellMap(scene, variables, (), ())
        self.families = {name: Family(name) for name in FAMILY_WEIGHTS}

    def add(self, node: Node, changed: Collection[Variable] | None, probes: list[Probe], texts: list[str]) -> Gains:
        """File `node`, in which these variables have changed, or with None any. Returns what each family gained."""
        for variable in [*node.state, *(changed or ())]:
            if self._varied.get(variable) != (is_active := self._scene in variable.changes):
                self._varied[variable] = is_active
                self.map.add(self._scene, self._variables, variable)
        addresses = [Address("code", None, None, probe) for probe in probes]
        if self.families["text"].size < MAX_TEXTS:
            addresses += [Address("text", None, None, text) for text in texts]
        gains = self._file(node, self._varied if changed is None else changed, addresses)
        for variable, direction in self.map.counters.items():
            if variable not in self._counters and isinstance(node.state.get(variable, variable.first), float):
                self._counters[variable] = CounterSearch(variable, direction, node)
        for counter in self._counters.values():
            counter.add(node)
        self._moves += 1
        if self._moves >= self._next_remap:
            self._remap()
        return gains

    def counter_weights(self) -> dict[CounterSearch, float]:
        """However many counters there are, together they have the weight of the most promising."""
        searches = [search for variable, search in self._counters.items() if variable in self.map.counters]
        weights = {search: search.promise * search.span for search in searches}
        total = COUNTER_WEIGHT * max((search.promise for search in searches), default=0)
        return {search: total * weight / sum(weights.values()) for search, weight in weights.items()}

    def cells(self, family: str) -> Iterator[Cell]:
        """All the cells of a family."""
        for region in self.families[family].regions.values():
            for cells in region.grids.values():
                yield from cells.values()

    def ends(self) -> list[Cell]:
        """The cells of the lowest and highest value of each number that input affects, the most tried first."""
        regions = [region for key, region in self.families["value"].regions.items() if key not in self.map.clocks]
        cells = [cell for region in regions for cell in region.grids.get(ENDS, {}).values()]
        return sorted(cells, key=lambda cell: -cell.picks)

    def choose(self, family: Family, random: Random) -> Pick:
        """A region, one of its grids, one of that grid's cells, and one of the cell's runs."""
        [region] = random.choices(list(family.regions.values()), self._region_weights(family))
        grids = [(grid, list(cells.values())) for grid, cells in region.grids.items()]
        # A grid with untried cells comes first, however many more cells another has.
        weights = [self._grid_weight(grid) * math.sqrt(sum(cell.weight for cell in cells)) for grid, cells in grids]
        [(_, cells)] = random.choices(grids, weights)
        cells.sort(key=lambda cell: cell.found)
        [cell] = random.choices(cells, [one.weight * _recency(n / len(cells)) for n, one in enumerate(cells, 1)])
        [node] = random.choices(cell.nodes, [1 / (2 + node.failures) for node in cell.nodes])
        cell.picks += 1
        region.picks += 1
        region.failures += 1
        return Pick(family, region, cell, node, cell is region.grids.get(ENDS, {}).get(1))

    def _grid_weight(self, grid: Hashable) -> float:
        return 3 if grid == ENDS else self.map.weights.get(grid, 1)

    def _region_weights(self, family: Family) -> list[float]:
        regions = family.regions
        if family.name == "stage":  # the furthest first, until it has had its share
            sharing = Counter(region.progress for region in regions.values())
            order = enumerate(sorted(sharing, reverse=True), 1)
            weights = {progress: 1 / (index * index * sharing[progress]) for index, progress in order}
            return [weights[region.progress] / (5 + region.failures + region.picks / 20) for region in regions.values()]
        if family.name == "context":  # the least explored first, with little more for a variable that has many values
            grids = [key[0] if isinstance(key, tuple) else None for key in regions]
            siblings = Counter(grids)
            efforts = [(30 + each.visits + 10 * each.picks) * (3 + each.failures) for each in regions.values()]
            return [1 / (effort * math.sqrt(siblings[grid])) for effort, grid in zip(efforts, grids, strict=True)]
        idle_weight = CLOCK_WEIGHT / math.sqrt(max(len(self.map.clocks), 1))
        return [
            (idle_weight if key in self.map.clocks and not region.is_hard else 1)
            / math.sqrt((3 + region.failures) * math.sqrt(3 + region.picks))
            for key, region in regions.items()
        ]

    def _file(self, node: Node, changed: Collection[Variable], addresses: list[Address]) -> Gains:
        gains: Gains = defaultdict(float)
        merit = self.map.merit(node.state)
        is_new = not self._former
        parent = node.parent.number if node.parent else -1
        for address in [*addresses, *self.map.addresses(node.state, changed)]:
            region, cells = self._cells_at(address)
            region.progress = merit.progress
            region.visits += is_new
            if cell := cells.get(address.cell):
                cell.offer(node, merit)
            else:
                cell = cells[address.cell] = self._new_cell(address, node, merit)
                gains[self.families[address.family]] += self._discovered(address, region)
                if is_new:
                    _move_frontier(address.grid, cells, cell, node)
            # Staying in a cell is one visit. In a remap, only the cells of a new grid have no count yet.
            cell.visits += cell.latest != parent and (is_new or not self._former_cell(address))
            cell.latest = node.number
        for variable, value in self.map.numbers(node.state, changed):
            for sign in (1, -1):
                address = Address("value", variable, ENDS, sign)
                region, cells = self._cells_at(address)
                if sign not in cells:
                    cells[sign] = self._new_cell(address, node, Merit(sign * value))
                elif sign * value > cells[sign].merit.progress and is_new:
                    cells[sign] = Cell(Merit(sign * value), [node], node.number)
                    gains[self.families["value"]] += self._discovered(address, region)
                else:
                    cells[sign].offer(node, Merit(sign * value))
        return gains

    def _discovered(self, address: Address, region: Region) -> float:
        """What a new cell is worth. A region that has had many, as a score's has, is no longer news."""
        if self._former:
            return 0
        region.discoveries += 1
        region.failures = 0
        if address.family == "value" and region.is_hard:
            return 1 if address.grid == ENDS else 0.3
        if address.family in ("value", "state", "text"):
            return 0 if address.region in self.map.clocks else 2 / (1 + region.discoveries)
        return min(self.map.weights.get(address.grid, 1), 1)

    def _cells_at(self, address: Address) -> tuple[Region, dict[Hashable, Cell]]:
        regions = self.families[address.family].regions
        if (region := regions.get(address.region)) is None:
            former = self._former.get(address.family, {}).get(address.region)
            region = regions[address.region] = replace(former, grids={}) if former else Region()
        if (cells := region.grids.get(address.grid)) is None:
            cells = region.grids[address.grid] = {}
        return region, cells

    def _new_cell(self, address: Address, node: Node, merit: Merit) -> Cell:
        family = self.families[address.family]
        family.size += 1
        if not self._former:  # wherever the run began, there is something new to try here
            family.failures = min(family.failures, 10)
        former = self._former_cell(address)
        return replace(former, merit=merit, nodes=[node], latest=-1) if former else Cell(merit, [node], node.number)

    def _former_cell(self, address: Address) -> Cell | None:
        region = self._former.get(address.family, {}).get(address.region)
        return region.grids.get(address.grid, {}).get(address.cell) if region else None

    def _remap(self) -> None:
        """File the kept runs again by what is now known of the variables. A cell that still exists keeps its counts."""
        kept = {node for name in self.families for cell in self.cells(name) for node in cell.nodes}
        nodes = sorted(kept, key=lambda node: node.number)
        sample = [node.state for node in nodes[:: 1 + len(nodes) // SAMPLE]]
        self.map = CellMap(self._scene, self._variables, self._varied, sample)
        for name in ("value", "context", "stage", "state"):
            family = self.families[name]
            self._former[name] = family.regions
            family.regions = {}
            family.size = 0
        for node in nodes:
            self._file(node, self._varied, [])
        self._former = {}
        self._next_remap = self._moves + max(8, self._moves // 3)


class Archive:
    """The archives of all scenes."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self.scenes: dict[Scene, SceneArchive] = {}
        self.probes: set[Probe] = set()

    def add(self, node: Node, changed: Collection[Variable] | None, probes: list[Probe], texts: list[str]) -> Gains:
        """File `node`, in which these variables have changed, or with None any. Returns what each family gained."""
        self.probes.update(probes)
        if node.scene not in self.scenes:
            self.scenes[node.scene] = SceneArchive(node.scene, self._variables)
        return self.scenes[node.scene].add(node, changed, probes, texts)

    def choose(self, random: Random) -> Pick | CounterPick:
        """Where to go on from."""
        options: dict[tuple[SceneArchive, Family | CounterSearch], float] = {}
        for scene in self.scenes.values():
            for family in scene.families.values():
                if family.regions:
                    options[scene, family] = scene.map.interest * family.weight
            for counter, weight in scene.counter_weights().items():
                options[scene, counter] = scene.map.interest * weight
        [(scene, option)] = random.choices(list(options), list(options.values()))
        return scene.choose(option, random) if isinstance(option, Family) else CounterPick(*option.choose(random))

    def credit(self, pick: Pick, gains: Gains) -> None:
        """Note what the run that began at `pick` gained."""
        family = pick.family
        gain = min(gains[pick.family], 1)
        family.picks, family.gains = family.picks * MEMORY + 1, family.gains * MEMORY + gain
        family.failures = 0 if gain > 0.1 else family.failures + 1
        pick.node.failures += not gain
        if pick.is_highest:
            pick.region.pushes += 1
            pick.region.setbacks += pick.region.grids.get(ENDS, {}).get(1) is pick.cell


def _move_frontier(grid: Hashable, cells: dict[Hashable, Cell], new: Cell, node: Node) -> None:
    """In a grid of positions, a new cell takes the frontier from the one that `node` came from."""
    if isinstance(grid, Grid) and grid.variable.is_position and node.parent:
        if previous := cells.get(grid.cell(node.parent.state)):
            previous.is_frontier = False
        new.is_frontier = True


def _recency(share: float) -> float:
    """The latest few cells of a grid come first. `share` of its cells were found no later than this one."""
    square = share * share
    return 1 + 10 * square * square * square * square
