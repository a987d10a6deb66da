"""The board as the player sees it, about the stage's origin. Its sprites follow the gems of the rules."""

from functools import cache

from engine import Canvas, Particles, Rect, Sprite, Tween, Vec

from .board import SIZE, Board, Cell, Gem, Wave

PITCH = 38
SHARDS = 10  # from each broken piece
AREA = Rect.around((0, 0), SIZE * PITCH, SIZE * PITCH)
SWAP_TIME = 0.14
WAVE_TIME = 0.42
DEAL_TIME = 0.7
COLORS = {
    "ruby": (255, 80, 110), "amber": (255, 150, 50), "topaz": (255, 230, 80), "emerald": (70, 240, 140),
    "sapphire": (80, 170, 255), "amethyst": (210, 110, 255), "prism": (255, 255, 255), "ice": (200, 240, 255),
}  # fmt: skip
FLASHES = {"row": (16, 1.2), "column": (1.2, 16), "bomb": (6, 6), "": (12, 12)}  # by power; a prism has none


@cache
def middle(cell: Cell) -> Vec:
    return AREA.at((cell[0] + 0.5) / SIZE, (cell[1] + 0.5) / SIZE)


def cell_at(point: Vec) -> Cell:
    return int((point.x - AREA.x) // PITCH), int((point.y - AREA.y) // PITCH)


class Field:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.tray = Sprite("tray")
        self.shards = Particles(
            "shard", rate=0, life=(0.3, 0.4), area=(12, 12), speed=(40, 160), gravity=(0, 700), size=30,
            rotation=(0, 360), spin=(-400, 400), end_alpha=0.3, blend="additive",
        )  # fmt: skip
        self.sprites: dict[Gem, Sprite] = {}
        self.ice: dict[Cell, Sprite] = {}
        self.marks: list[Sprite] = []
        self.flashes: list[Sprite] = []

    def mark(self, *cells: Cell) -> None:
        """Ring the chosen gem, or the two of a hint."""
        self.marks = [Sprite("cursor", *middle(cell), scale=1.5) for cell in cells]
        for mark in self.marks:
            Tween(mark, 0.2, scale=1, ease="back")

    def freeze(self, cells: list[Cell]) -> None:
        self.ice = {cell: Sprite("ice", *middle(cell)) for cell in cells}

    def slide(self, seconds: float) -> None:
        """Send each sprite to its gem's new cell."""
        for cell, gem in self.board.gems.items():
            if self.sprites[gem].position != (place := middle(cell)):
                Tween(self.sprites[gem], seconds, x=place.x, y=place.y, ease="in_out")

    def deal(self) -> None:
        """Drop the whole board in, a column at a time."""
        self.sprites = {}
        for (x, y), gem in self.board.gems.items():
            self.sprites[gem] = Sprite(gem.name, *middle((x, y - SIZE)))
            Tween(self.sprites[gem], DEAL_TIME - 0.3, y=middle((x, y)).y, ease="in", delay=(x + SIZE - y) / 50)

    def pop(self, wave: Wave) -> None:
        broken = [(middle(cell), "ice") for cell in wave.cleared if self.ice.pop(cell, None)]
        broken += [(middle(cell), gem.kind) for cell, gem in wave.cleared.items()]
        for kind, color in COLORS.items():
            if places := [place for place, other in broken if other == kind] * SHARDS:
                self.shards.emit(len(places), places, velocity=(0, -70), color=color)
        for cell, gem in wave.cleared.items():
            del self.sprites[gem]
            if gem.special:
                self.flash(cell, gem)
        for cell, gem in wave.made.items():
            self.sprites[gem] = Sprite(gem.name, *middle(cell), scale=2)
            Tween(self.sprites[gem], 0.25, scale=1, ease="back")
        gaps = [sum(self.board.gems[x, y] not in self.sprites for y in range(SIZE)) for x in range(SIZE)]
        for (x, y), gem in self.board.gems.items():
            if gem not in self.sprites:
                self.sprites[gem] = Sprite(gem.name, *middle((x, y - gaps[x])))
            if gaps[x] and self.sprites[gem].y != (rest := middle((x, y)).y):
                Tween(self.sprites[gem], WAVE_TIME - 0.17, y=rest, ease="in", delay=0.12)

    def flash(self, cell: Cell, gem: Gem) -> None:
        light = Sprite("flash", *middle(cell), color=COLORS[gem.kind], blend="additive")
        light.scale = FLASHES[gem.power]
        self.flashes.append(light)
        Tween(light, WAVE_TIME, alpha=0, ease="in", then=lambda: self.flashes.remove(light))

    def draw(self, canvas: Canvas) -> None:
        canvas.draw(self.tray)
        with canvas.clip(AREA):  # new gems wait above the board
            canvas.draw([*self.ice.values(), *self.marks, *self.sprites.values(), *self.flashes])
        canvas.draw(self.shards)
