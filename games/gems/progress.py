"""How far a game has come: its level, goals, moves and score."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from .board import CELLS, KINDS, SIZE, Board, Cell, Move, Wave

MOVES = 18  # for each level; spare ones carry over
SHUFFLES = 2
GEM_POINTS = 20
LEVEL_POINTS = 500

# Where the ice lies on every second level, by a cell's distance from the middle, across and down.
ICE: list[Callable[[float, float], bool]] = [
    lambda x, y: x + y < 3,
    lambda x, y: max(x, y) == 2.5,
    lambda x, y: x == y,
    lambda x, y: x + y > 4,
]


@dataclass
class Progress:
    """Its fields are all plain values, so that storage can hold them."""

    level: int = 0
    score: int = 0
    moves: int = 0
    shuffles: int = 0
    combo: int = 0  # waves since the last move
    goals: dict[str, int] = field(default_factory=dict)  # how many more of a kind of gem, or of "ice"
    ice: list[int] = field(default_factory=list)  # indices into CELLS

    @property
    def won(self) -> bool:
        return not any(self.goals.values())

    @property
    def icy_cells(self) -> list[Cell]:
        return [CELLS[index] for index in self.ice]

    def next_level(self, random: Random) -> None:
        self.score += LEVEL_POINTS * self.level
        self.level += 1
        self.moves = self.moves + MOVES
        self.shuffles = SHUFFLES
        self.combo = 0
        icy = self.level % 2 == 0
        middle = (SIZE - 1) / 2
        pattern = ICE[(self.level // 2 - 1) % len(ICE)]
        self.ice = [index for index, (x, y) in enumerate(CELLS) if icy and pattern(abs(x - middle), abs(y - middle))]
        kinds = random.sample(KINDS, (2 if self.level < 3 else 3) - icy)
        self.goals = dict.fromkeys(kinds, 6 + 4 * self.level) | ({"ice": len(self.ice)} if icy else {})

    def collect(self, wave: Wave) -> int:
        """Returns the wave's points. Each wave of a cascade is worth more than the one before."""
        self.ice = [index for index in self.ice if CELLS[index] not in wave.cleared]
        kinds = [gem.kind for gem in wave.cleared.values()]
        for goal, count in self.goals.items():
            self.goals[goal] = len(self.ice) if goal == "ice" else max(count - kinds.count(goal), 0)
        self.combo += 1
        points = GEM_POINTS * len(kinds) * self.combo
        self.score += points
        return points

    def best_move(self, board: Board) -> Move:
        """The move that takes the most at once, with what the goals want counting for more."""
        ice = self.icy_cells

        def worth(move: Move, cells: set[Cell]) -> int:
            source = {move[0]: move[1], move[1]: move[0]}
            kinds = [board.gems[source.get(cell, cell)].kind for cell in cells]
            return len(cells) + 4 * len(cells.intersection(ice)) + sum(bool(self.goals.get(kind)) for kind in kinds)

        return max(board.moves(), key=lambda found: worth(*found))[0]
