"""The board as the player sees it, about the stage's origin. Its sprites follow the gems of the rules."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from engine import Canvas, Particles, Rect, Script, Sprite, Tween, Vec

from .board import SIZE, Board, Cell, Gem, Wave

PITCH = 38
SHARDS = 10  # from each broken piece
AREA = Rect.around((0, 0), SIZE * PITCH, SIZE * PITCH)
SWAP_TIME = 0.14
WAVE_TIME = 0.42
DEAL_TIME = 0.7
COLORS = {
    "ruby": (255, 80, 110),
    "amber": (255, 150, 50),
    "topaz": (255, 230, 80),
    "emerald": (70, 240, 140),
    "sapphire": (80, 170, 255),
    "amethyst": (210, 110, 255),
    "prism": (255, 255, 255),
    "ice": (200, 240, 255),
}
FLASHES = {"row": (16, 1.2), "column": (1.2, 16), "bomb": (6, 6), "": (12, 12)}  # by power; a prism has none


@cache
def middle(cell: Cell) -> Vec:
    column, row = cell
    return AREA.at((column + 0.5) / SIZE, (row + 0.5) / SIZE)


def cell_at(point: Vec) -> Cell:
    column = int((point.x - AREA.x) // PITCH)
    row = int((point.y - AREA.y) // PITCH)
    return column, row


class Field:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.tray = Sprite("tray")
        self.shards = Particles(
            "shard",
            rate=0,
            life=(0.3, 0.4),
            area=(12, 12),
            speed=(40, 160),
            gravity=(0, 700),
            size=30,
            rotation=(0, 360),
            spin=(-400, 400),
            end_alpha=0.3,
            blend="additive",
        )
        self.sprites: dict[Gem, Sprite] = {}
        self.ice: dict[Cell, Sprite] = {}
        self.marks: list[Sprite] = []
        self.flashes: list[Sprite] = []

    def mark(self, cells: Iterable[Cell]) -> None:
        """Ring the chosen gem, or the two of a hint."""
        self.marks = [Sprite("cursor", *middle(cell), scale=1.5) for cell in cells]
        for mark in self.marks:
            Tween(mark, 0.2, scale=1, ease="back")

    def freeze(self, cells: list[Cell]) -> None:
        self.ice = {cell: Sprite("ice", *middle(cell)) for cell in cells}

    def slide(self, seconds: float) -> None:
        """Send each sprite to its gem's new cell."""
        for cell, gem in self.board.gems.items():
            sprite = self.sprites[gem]
            if sprite.position != middle(cell):
                Tween(sprite, seconds, position=middle(cell), ease="in_out")

    def deal(self) -> None:
        """Drop the whole board in, a column at a time."""
        self.sprites = {}
        for (x, y), gem in self.board.gems.items():
            sprite = Sprite(gem.name, *middle((x, y - SIZE)))
            self.sprites[gem] = sprite
            delay = (x + SIZE - y) / 50
            Tween(sprite, DEAL_TIME - 0.3, y=middle((x, y)).y, ease="in", delay=delay)

    def pop(self, wave: Wave) -> None:
        """Break the gems that a wave cleared, and let the rest fall."""
        self.shatter(wave)
        for cell, gem in wave.cleared.items():
            del self.sprites[gem]
            if gem.special:
                Script(self.flash(cell, gem))
        for cell, gem in wave.made.items():
            self.sprites[gem] = Sprite(gem.name, *middle(cell), scale=2)
            Tween(self.sprites[gem], 0.25, scale=1, ease="back")
        for column in range(SIZE):
            self.fill_column(column)

    def shatter(self, wave: Wave) -> None:
        broken = defaultdict(list)  # the places for each colour
        for cell, gem in wave.cleared.items():
            broken[gem.kind].append(middle(cell))
            if cell in self.ice:
                del self.ice[cell]
                broken["ice"].append(middle(cell))
        for kind, places in broken.items():
            self.shards.emit(len(places) * SHARDS, places * SHARDS, velocity=(0, -70), color=COLORS[kind])

    def fill_column(self, column: int) -> None:
        """New gems start above the board, and fall with the others."""
        gems = [self.board.gems[column, row] for row in range(SIZE)]
        new_count = sum(gem not in self.sprites for gem in gems)
        for row, gem in enumerate(gems):
            if gem not in self.sprites:
                self.sprites[gem] = Sprite(gem.name, *middle((column, row - new_count)))
            rest = middle((column, row))
            if new_count and self.sprites[gem].y != rest.y:
                Tween(self.sprites[gem], WAVE_TIME - 0.17, y=rest.y, ease="in", delay=0.12)

    async def flash(self, cell: Cell, gem: Gem) -> None:
        light = Sprite("flash", *middle(cell), scale=FLASHES[gem.power], color=COLORS[gem.kind], blend="additive")
        self.flashes.append(light)
        await Tween(light, WAVE_TIME, alpha=0, ease="in")
        self.flashes.remove(light)

    def draw(self, canvas: Canvas) -> None:
        canvas.draw(self.tray)
        with canvas.clip(AREA):  # new gems wait above the board
            canvas.draw([*self.ice.values(), *self.marks, *self.sprites.values(), *self.flashes])
        canvas.draw(self.shards)
