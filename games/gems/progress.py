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
        self.moves += MOVES
        self.shuffles = SHUFFLES
        self.combo = 0
        self.ice = ice_for(self.level)
        goal_count = 2 if self.level < 3 else 3
        if self.ice:
            goal_count -= 1
        kinds = random.sample(KINDS, goal_count)
        self.goals = dict.fromkeys(kinds, 6 + 4 * self.level)
        if self.ice:
            self.goals["ice"] = len(self.ice)

    def collect(self, wave: Wave) -> int:
        """Returns the wave's points. Each wave of a cascade is worth more than the one before."""
        self.ice = [index for index in self.ice if CELLS[index] not in wave.cleared]
        kinds = [gem.kind for gem in wave.cleared.values()]
        for goal, count in self.goals.items():
            if goal == "ice":
                self.goals[goal] = len(self.ice)
            else:
                self.goals[goal] = max(count - kinds.count(goal), 0)
        self.combo += 1
        points = GEM_POINTS * len(kinds) * self.combo
        self.score += points
        return points

    def best_move(self, board: Board) -> Move:
        """The move that takes the most at once, with what the goals want counting for more."""
        ice = self.icy_cells
        moves = dict(board.moves())

        def worth(move: Move) -> int:
            first, second = move
            source = {first: second, second: first}  # where the gem that ends in a cell is now
            total = 0
            for cell in moves[move]:
                gem = board.gems[source.get(cell, cell)]
                total += 1
                if self.goals.get(gem.kind):
                    total += 1
                if cell in ice:
                    total += 4
            return total

        return max(moves, key=worth)


def ice_for(level: int) -> list[int]:
    """The cells that a level begins with ice on, as indices into CELLS."""
    if level % 2 == 1:
        return []
    is_icy = ICE[(level // 2 - 1) % len(ICE)]
    middle = (SIZE - 1) / 2
    return [index for index, (x, y) in enumerate(CELLS) if is_icy(abs(x - middle), abs(y - middle))]
