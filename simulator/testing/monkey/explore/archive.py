"""The archive: for each cell a run that reaches it, and the choice of where to go on from."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from random import Random

from simulator.testing.monkey.explore.cells import Address, CellMap
from simulator.testing.monkey.explore.coverage import Probe
from simulator.testing.monkey.explore.tree import Node
from simulator.testing.monkey.explore.variables import Grid, Scene, Variable, Variables

FAMILY_WEIGHTS = {"code": 1.0, "text": 0.3, "value": 2.0, "context": 1.5, "stage": 4.0, "state": 1.0}
CLOCK_WEIGHT = 0.15
MEMORY = 0.97  # of a family's record, kept from one pick to the next
PATIENCE = 6  # fruitless picks of a cell before another run may replace its own, which may be past saving
MAX_TEXTS = 200  # of one scene
SAMPLE = 300  # states by which a scene's variables are compared


@dataclass(eq=False)
class Cell:
    """A set of similar states, and the run that stands for them."""

    node: Node
    progress: float
    visits: int = 0
    picks: int = 0
    failures: int = 0  # picks that found nothing, since it last got a run

    @property
    def weight(self) -> float:
        """Highest for a cell that is rarely reached and little tried."""
        effort = 1 + self.picks + self.visits / 3
        return 1 / (effort * math.sqrt(effort))


@dataclass(eq=False)
class Region:
    """Cells that compete for the same share of the search, by their grid."""

    grids: dict[Hashable, dict[Hashable, Cell]] = field(default_factory=dict)
    progress: float = 0
    discoveries: int = 0
    picks: int = 0
    failures: int = 0  # picks since its last discovery
    visits: int = 0


@dataclass(eq=False)
class Family:
    """The regions of one kind in one scene, and how well picking from them has paid of late."""

    name: str
    regions: dict[Hashable, Region] = field(default_factory=dict)
    picks: float = 1
    gains: float = 1


@dataclass(frozen=True)
class Pick:
    """A choice of where to go on from."""

    family: Family
    region: Region
    cell: Cell
    node: Node


class SceneArchive:
    """The cells of one stack of layers."""

    def __init__(self, scene: Scene, variables: Variables) -> None:
        self._scene, self._variables = scene, variables
        self._varied: dict[Variable, None] = {}
        self._moves, self._next_remap = 0, 8
        self._former: dict[str, dict[Hashable, Region]] = {}
        self.map = CellMap(scene, variables, (), ())
        self.families = {name: Family(name) for name in FAMILY_WEIGHTS}

    def add(self, node: Node, probes: list[Probe], texts: list[str]) -> Counter[Family]:
        """Keep `node` wherever it is the first or the best. Returns how much each family gained by it."""
        for variable in node.state:
            if variable not in self._varied:
                self._varied[variable] = None
                self.map.add(self._scene, self._variables, variable)
        known = self.families["text"].regions.get(None)
        addresses = [Address("code", None, None, probe) for probe in probes]
        if not known or known.discoveries < MAX_TEXTS:
            addresses += [Address("text", None, None, text) for text in texts]
        gains = self._file(node, addresses)
        self._moves += 1
        if self._moves >= self._next_remap:
            self._remap()
        return gains

    def cells(self, family: str) -> Iterator[Cell]:
        """All the cells of a family, oldest first."""
        for region in self.families[family].regions.values():
            for cells in region.grids.values():
                yield from cells.values()

    def ends(self) -> list[Cell]:
        """The cells of the lowest and highest value of each number that input affects, the most tried first."""
        regions = [region for key, region in self.families["value"].regions.items() if key not in self.map.clocks]
        return sorted(
            (cell for region in regions for cell in region.grids.get("ends", {}).values()), key=lambda cell: -cell.picks
        )

    def choose(self, family: Family, random: Random) -> Pick:
        """A region, then one of its grids, then one of that grid's cells."""
        [region] = random.choices(list(family.regions.values()), self._region_weights(family))
        grids = list(region.grids.items())
        weights = [_grid_weight(grid, cells) for grid, cells in grids]
        cells = list(random.choices(grids, weights)[0][1].values())
        [cell] = random.choices(cells, [cell.weight for cell in cells])
        return Pick(family, region, cell, cell.node)

    def _region_weights(self, family: Family) -> list[float]:
        regions = family.regions
        if family.name == "stage":  # the furthest first, until it has had its share
            order = sorted({region.progress for region in regions.values()}, reverse=True)
            sharing = Counter(region.progress for region in regions.values())
            weights = {progress: 1 / (index * index * sharing[progress]) for index, progress in enumerate(order, 1)}
            return [weights[region.progress] / (3 + region.failures + region.picks / 20) for region in regions.values()]
        if family.name == "context":  # the least explored first, with no more for a variable that has many values
            siblings = Counter(key[0] if isinstance(key, tuple) else None for key in regions)
            return [
                1 / (30 + region.visits + 10 * region.picks) / (3 + region.failures)
                / math.sqrt(siblings[key[0] if isinstance(key, tuple) else None])
                for key, region in regions.items()
            ]  # fmt: skip
        return [
            (CLOCK_WEIGHT if key in self.map.clocks else 1) / math.sqrt((3 + region.picks) * (3 + region.failures))
            for key, region in regions.items()
        ]

    def _file(self, node: Node, addresses: list[Address], *, is_new: bool = True) -> Counter[Family]:
        gains: Counter[Family] = Counter()
        progress = self.map.progress(node.state)
        for address in [*addresses, *self.map.addresses(node.state)]:
            region, cells = self._cells_at(address)
            region.progress = progress
            region.visits += is_new
            if (cell := cells.get(address.cell)) is None:
                cell = cells[address.cell] = self._former_cell(address) or Cell(node, progress)
                cell.node, cell.progress = node, progress
                if is_new:
                    gains[self.families[address.family]] += self._discovered(address, region)
            elif progress > cell.progress or (
                progress == cell.progress and (node.frame < cell.node.frame or cell.failures >= PATIENCE)
            ):
                cell.node, cell.progress, cell.failures = node, progress, 0
            cell.visits += is_new
        for variable, value in self.map.numbers(node.state):
            for sign in (1, -1):
                address = Address("value", variable, "ends", sign)
                region, cells = self._cells_at(address)
                if sign not in cells and (former := self._former_cell(address)):
                    cells[sign] = former
                elif sign not in cells or sign * value > cells[sign].progress:
                    if sign in cells and is_new:
                        gains[self.families["value"]] += self._discovered(address, region)
                    cells[sign] = Cell(node, sign * value)
        return gains

    def _discovered(self, address: Address, region: Region) -> float:
        """What a new cell is worth. A region that has had many, as a score's has, is no longer news."""
        region.discoveries += 1
        region.failures = 0
        if address.family in ("value", "state", "text"):
            return (CLOCK_WEIGHT if address.region in self.map.clocks else 1) * 2 / (1 + region.discoveries)
        return 1

    def _cells_at(self, address: Address) -> tuple[Region, dict[Hashable, Cell]]:
        regions = self.families[address.family].regions
        if (region := regions.get(address.region)) is None:
            region = regions[address.region] = Region()
            if former := self._former.get(address.family, {}).get(address.region):
                vars(region).update(vars(former), grids={})
        return region, region.grids.setdefault(address.grid, {})

    def _former_cell(self, address: Address) -> Cell | None:
        region = self._former.get(address.family, {}).get(address.region)
        return region.grids.get(address.grid, {}).get(address.cell) if region else None

    def _remap(self) -> None:
        """File the kept runs again by what is now known of the variables. A cell that still exists keeps its counts."""
        nodes = list(dict.fromkeys(cell.node for name in self.families for cell in self.cells(name)))
        nodes.sort(key=lambda node: node.number)
        sample = [node.state for node in nodes[:: 1 + len(nodes) // SAMPLE]]
        self.map = CellMap(self._scene, self._variables, self._varied, sample)
        for name in ("value", "context", "stage", "state"):
            self._former[name], self.families[name].regions = self.families[name].regions, {}
        for node in nodes:
            self._file(node, [], is_new=False)
        self._former = {}
        self._next_remap = self._moves + max(8, self._moves // 3)


class Archive:
    """The archives of all scenes."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self.scenes: dict[Scene, SceneArchive] = {}
        self.probes: set[Probe] = set()

    def add(self, node: Node, probes: list[Probe], texts: list[str]) -> Counter[Family]:
        """Keep `node` wherever it is the first or the best. Returns how much each family gained by it."""
        self.probes.update(probes)
        if node.scene not in self.scenes:
            self.scenes[node.scene] = SceneArchive(node.scene, self._variables)
        return self.scenes[node.scene].add(node, probes, texts)

    def choose(self, random: Random) -> Pick:
        """Where to go on from."""
        options = [(scene, one) for scene in self.scenes.values() for one in scene.families.values() if one.regions]
        weights = [FAMILY_WEIGHTS[family.name] * (family.gains + 0.3) / family.picks for _, family in options]
        [(scene, family)] = random.choices(options, weights)
        pick = scene.choose(family, random)
        pick.cell.picks += 1
        pick.region.picks += 1
        pick.region.failures += 1
        return pick

    def credit(self, pick: Pick, gains: Counter[Family]) -> None:
        """Note what the run that began at `pick` gained."""
        family, gain = pick.family, min(gains[pick.family], 1)
        family.picks, family.gains = family.picks * MEMORY + 1, family.gains * MEMORY + gain
        pick.cell.failures += not gain


def _grid_weight(grid: Hashable, cells: dict[Hashable, Cell]) -> float:
    """A grid with untried cells comes first, however many more cells another has."""
    is_position = isinstance(grid, Grid) and grid.variable.is_position
    return math.sqrt(sum(cell.weight for cell in cells.values())) * (3 if is_position or grid == "ends" else 1)
