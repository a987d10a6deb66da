"""The rules of the board: what matches, what blasts and what falls. Nothing here draws."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

Cell = tuple[int, int]  # column, row
Move = tuple[Cell, Cell]

SIZE = 8
CELLS = [(x, y) for y in range(SIZE) for x in range(SIZE)]
SWAPS = [((x, y), other) for x, y in CELLS for other in ((x + 1, y), (x, y + 1)) if max(other) < SIZE]
ACROSS = [((x, y), (x + 1, y), (x + 2, y)) for x, y in CELLS if x + 2 < SIZE]
LINES = ACROSS + [(a[::-1], b[::-1], c[::-1]) for a, b, c in ACROSS]
TRIPLES = {  # for each cell, the pairs that make a line of three with it
    cell: [[other for other in line if other != cell] for line in LINES if cell in line] for cell in CELLS
}
KINDS = ("ruby", "amber", "topaz", "emerald", "sapphire", "amethyst")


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
        self.gems = {cell: Gem(*name.split("_")) for cell, name in zip(CELLS, names.split(), strict=False)}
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
        return ((move, cells) for move in SWAPS if (cells := self.try_move(move)))

    def try_move(self, move: Move) -> set[Cell]:
        self.swap(move)
        cells = self._paired(move) | self.match_at(move[0]) | self.match_at(move[1])
        self.swap(move)
        return cells

    def swap(self, move: Move) -> None:
        first, second = move
        self.gems[first], self.gems[second] = self.gems[second], self.gems[first]

    def match_at(self, cell: Cell) -> set[Cell]:
        """The cells of every line of three that `cell` is in."""
        gems = self.gems
        kind = self.gems[cell].kind
        lines = [(cell, a, b) for a, b in TRIPLES[cell] if gems[a].kind == kind == gems[b].kind]
        return {cell for line in lines for cell in line}

    def clear(self, move: Move | None = None) -> Wave:
        """Take away all that matches, after `move` or a fall, and drop gems into the gaps."""
        matched = set[Cell]()
        made = {}
        # The cell with the most around it is the corner of an L; among equals, the one that the player moved.
        matches = {cell: self.match_at(cell) for cell in [*(move or ()), *self._in_lines()]}
        for cell, cells in sorted(matches.items(), key=lambda match: -len(match[1])):
            if len(cells) > 3 and not cells & matched:
                made[cell] = _reward(self.gems[cell].kind, cells)
            matched |= cells
        paired = self._paired(move) if move else set()
        spent = {cell for cell in move or () if self.gems[cell].kind == "prism"}
        waiting = sorted(matched | paired)
        cleared = {}
        for cell in waiting:  # the list grows as one blast sets off another
            if cell not in cleared:
                cleared[cell] = self.gems[cell]
                waiting += [] if cell in spent else self._blast(cell)
        for x in range(SIZE):
            kept = [made.get((x, y), self.gems[x, y]) for y in range(SIZE) if (x, y) in made or (x, y) not in cleared]
            column = [Gem(self.random.choice(KINDS)) for _ in range(SIZE - len(kept))] + kept
            self.gems.update(((x, y), gem) for y, gem in enumerate(column))
        return Wave(cleared, made)

    def _in_lines(self) -> list[Cell]:
        kinds = {cell: gem.kind for cell, gem in self.gems.items()}
        return [cell for a, b, c in LINES if kinds[a] == kinds[b] == kinds[c] for cell in (a, b, c)]

    def _paired(self, move: Move) -> set[Cell]:
        """What a swap takes with no match: a prism takes its partner's kind, and two special gems both go off."""
        first, second = (self.gems[cell] for cell in move)
        if first.kind == second.kind == "prism":
            return set(CELLS)
        if "prism" in (first.kind, second.kind):
            return {*move, *self._of_kind(second.kind if first.kind == "prism" else first.kind)}
        return set(move) if first.power and second.power else set()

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
    return Gem(kind, "row" if height == 1 else "column" if width == 1 else "bomb")
