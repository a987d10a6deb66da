"""The rules of the board: what matches, what blasts and what falls. Nothing here draws."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

Cell = tuple[int, int]  # column, row
Move = tuple[Cell, Cell]

SIZE = 8
CELLS = [(x, y) for y in range(SIZE) for x in range(SIZE)]
KINDS = ("ruby", "amber", "topaz", "emerald", "sapphire", "amethyst")


def _runs(length: int) -> Iterator[tuple[Cell, ...]]:
    """Every straight run of so many cells, across or down."""
    for x, y in CELLS:
        if x + length <= SIZE:
            yield tuple((x + step, y) for step in range(length))
        if y + length <= SIZE:
            yield tuple((x, y + step) for step in range(length))


SWAPS = [(first, second) for first, second in _runs(2)]
LINES = list(_runs(3))
LINES_THROUGH = {cell: [line for line in LINES if cell in line] for cell in CELLS}


def are_neighbors(first: Cell, second: Cell) -> bool:
    return (first, second) in SWAPS or (second, first) in SWAPS


@dataclass(eq=False)
class Gem:
    kind: str  # one of KINDS, or "prism"
    power: str = ""  # "row", "column" or "bomb"

    @property
    def name(self) -> str:
        return f"{self.kind}_{self.power}" if self.power else self.kind

    @property
    def special(self) -> bool:
        return bool(self.power) or self.kind == "prism"


class Wave(NamedTuple):
    """One step of a cascade."""

    cleared: dict[Cell, Gem]
    made: dict[Cell, Gem]  # the special gems that it earned


class Board:
    def __init__(self, random: Random, names: str = "") -> None:
        """A fresh board with a move to make, or the one that `names` describes."""
        self.random = random
        self.gems: dict[Cell, Gem] = {}
        for cell, name in zip(CELLS, names.split(), strict=False):
            kind, _, power = name.partition("_")
            self.gems[cell] = Gem(kind, power)
        if not names:
            self.deal()

    @property
    def names(self) -> str:
        return " ".join(self.gems[cell].name for cell in CELLS)

    def deal(self) -> None:
        """New gems everywhere, with no match among them."""
        self.gems = {cell: Gem("") for cell in CELLS}
        for cell in CELLS:
            while not self.gems[cell].kind or self.match_at(cell):
                self.gems[cell] = Gem(self.random.choice(KINDS))
        if self.stuck:
            self.deal()

    def shuffle(self) -> bool:
        """The same gems in new places, with a move to make and no match; or, returning False, new gems."""
        gems = list(self.gems.values())
        for _ in range(500):
            self.random.shuffle(gems)
            self.gems = dict(zip(CELLS, gems, strict=True))
            if not self._in_lines() and not self.stuck:
                return True
        self.deal()  # too many of them were of one kind
        return False

    @property
    def stuck(self) -> bool:
        return not any(self.moves())

    def moves(self) -> Iterator[tuple[Move, set[Cell]]]:
        """Each legal move, with the cells that it takes at once."""
        for move in SWAPS:
            cells = self.try_move(move)
            if cells:
                yield move, cells

    def try_move(self, move: Move) -> set[Cell]:
        """The cells that a move would take at once; none if it is not legal."""
        self.swap(move)
        cells = self._paired(move) | self.match_at(move[0]) | self.match_at(move[1])
        self.swap(move)
        return cells

    def swap(self, move: Move) -> None:
        first, second = move
        gem = self.gems[first]
        self.gems[first] = self.gems[second]
        self.gems[second] = gem

    def match_at(self, cell: Cell) -> set[Cell]:
        """The cells of every line of three that `cell` is in."""
        gems = self.gems
        cells = set()
        for a, b, c in LINES_THROUGH[cell]:
            if gems[a].kind == gems[b].kind == gems[c].kind:
                cells |= {a, b, c}
        return cells

    def clear(self, move: Move | None = None) -> Wave:
        """Take away all that matches, after `move` or a fall, and drop gems into the gaps."""
        moved = list(move or ())
        matches = {cell: self.match_at(cell) for cell in moved + self._in_lines()}
        taken: set[Cell] = set()
        made = {}
        # The cell with the most around it is the corner of an L; among equals, the one that the player moved.
        for cell in sorted(matches, key=lambda cell: len(matches[cell]), reverse=True):
            cells = matches[cell]
            if len(cells) > 3 and cells.isdisjoint(taken):
                made[cell] = _reward(self.gems[cell].kind, cells)
            taken |= cells
        if move:
            taken |= self._paired(move)
        spent = {cell for cell in moved if self.gems[cell].kind == "prism"}
        wave = Wave(self._set_off(taken, spent), made)
        for x in range(SIZE):
            self._refill(x, wave)
        return wave

    def _set_off(self, cells: set[Cell], spent: set[Cell]) -> dict[Cell, Gem]:
        """These cells and all that their blasts reach. The `spent` ones have had their effect already."""
        waiting = deque(sorted(cells))
        cleared = {}
        while waiting:
            cell = waiting.popleft()
            if cell in cleared:
                continue
            cleared[cell] = self.gems[cell]
            if cell not in spent:
                waiting.extend(self._blast(cell))
        return cleared

    def _refill(self, x: int, wave: Wave) -> None:
        """Let what is left of a column fall, under new gems."""
        kept = []
        for y in range(SIZE):
            if (x, y) in wave.made:
                kept.append(wave.made[x, y])
            elif (x, y) not in wave.cleared:
                kept.append(self.gems[x, y])
        new = [Gem(self.random.choice(KINDS)) for _ in range(SIZE - len(kept))]
        for y, gem in enumerate(new + kept):
            self.gems[x, y] = gem

    def _in_lines(self) -> list[Cell]:
        gems = self.gems
        cells = []
        for a, b, c in LINES:
            if gems[a].kind == gems[b].kind == gems[c].kind:
                cells += [a, b, c]
        return cells

    def _paired(self, move: Move) -> set[Cell]:
        """What a swap takes with no match: a prism takes its partner's kind, and two special gems both go off."""
        first = self.gems[move[0]]
        second = self.gems[move[1]]
        if first.kind == second.kind == "prism":
            return set(CELLS)
        if first.kind == "prism":
            return {*move, *self._of_kind(second.kind)}
        if second.kind == "prism":
            return {*move, *self._of_kind(first.kind)}
        if first.power and second.power:
            return set(move)
        return set()

    def _blast(self, cell: Cell) -> list[Cell]:
        match self.gems[cell]:
            case Gem(kind="prism"):
                return self._of_kind(self.random.choice(KINDS))
            case Gem(power="row"):
                return [(x, cell[1]) for x in range(SIZE)]
            case Gem(power="column"):
                return [(cell[0], y) for y in range(SIZE)]
            case Gem(power="bomb"):
                return [(x, y) for x, y in CELLS if abs(x - cell[0]) + abs(y - cell[1]) <= 2]
        return []

    def _of_kind(self, kind: str) -> list[Cell]:
        return [cell for cell in CELLS if self.gems[cell].kind == kind]


def _reward(kind: str, cells: set[Cell]) -> Gem:
    width = len({x for x, _ in cells})
    height = len({y for _, y in cells})
    if max(width, height) >= 5 or kind == "prism":
        return Gem("prism")
    if height == 1:
        return Gem(kind, "row")
    if width == 1:
        return Gem(kind, "column")
    return Gem(kind, "bomb")
