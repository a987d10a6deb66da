"""The board as the player sees it. Its sprites follow the rules' gems, in points from the board's corner."""

from engine import Canvas, Rect, Sprite, Tween, Vec

from .board import SIZE, Board, Cell, Gem, Wave
from .sparks import COLORS, Sparks
from .stage import Stage

PITCH = 38
SIDE = SIZE * PITCH
SWAP_TIME, POP_TIME, FALL_TIME = 0.14, 0.14, 0.3
FLASHES = {"row": (16, 1.2), "column": (1.2, 16), "bomb": (6, 6), "": (12, 12)}  # by power; a prism has none


def middle(cell: Cell) -> Vec:
    return Vec((cell[0] + 0.5) * PITCH, (cell[1] + 0.5) * PITCH)


class Field:
    def __init__(self, stage: Stage, board: Board) -> None:
        self.art, self.board = stage.art, board
        self.corner = Vec()  # on the stage
        self.tray = Sprite(self.art("tray"), SIDE / 2, SIDE / 2)
        self.sparks = Sparks(self.art("shard"), stage.random.getrandbits(32))
        self.sprites: dict[Gem, Sprite] = {}
        self.ice: dict[Cell, Sprite] = {}
        self.marks: list[Sprite] = []
        self.fading: list[Sprite] = []

    def cell_at(self, point: Vec) -> Cell:
        x, y = (point - self.corner) / PITCH
        return int(x // 1), int(y // 1)

    def mark(self, *cells: Cell) -> None:
        """Ring the chosen gem, or the two of a hint."""
        self.marks = [Sprite(self.art("cursor"), *middle(cell), scale=1.5) for cell in cells]
        for mark in self.marks:
            Tween(mark, 0.25, scale=1, ease="back")

    def freeze(self, cells: list[Cell]) -> None:
        for cell in self.ice:
            if cell not in cells:
                self.sparks.burst(middle(cell), "ice")
        self.ice = {cell: Sprite(self.art("ice"), *middle(cell)) for cell in cells}

    def follow(self, seconds: float, ease: str = "in_out", delay: float = 0) -> None:
        """Send each sprite to its gem's cell. A new gem comes from above the board."""
        known, self.sprites = self.sprites, {}
        drops = [sum(self.board.gems[x, y] not in known for y in range(SIZE)) for x in range(SIZE)]
        for (x, y), gem in self.board.gems.items():
            sprite = self.sprites[gem] = known.get(gem) or Sprite(self.art(gem.name), *middle((x, y - drops[x])))
            if sprite.position != (place := middle((x, y))):
                Tween(sprite, seconds, x=place.x, y=place.y, ease=ease, delay=delay)

    def pop(self, wave: Wave) -> None:
        for cell, gem in wave.cleared.items():
            self.sparks.burst(middle(cell), gem.kind)
            self.fade(self.sprites.pop(gem), POP_TIME, 0.2)
            if gem.special:
                flash = Sprite(self.art("flash"), *middle(cell), color=COLORS[gem.kind], blend="additive")
                flash.scale = FLASHES[gem.power]
                self.fade(flash, 0.45, flash.scale)
        for cell, gem in wave.made.items():
            self.sprites[gem] = Sprite(self.art(gem.name), *middle(cell), scale=2)
            Tween(self.sprites[gem], 0.3, scale=1, ease="back")
        self.follow(FALL_TIME, "in", delay=POP_TIME / 2)

    def fade(self, sprite: Sprite, seconds: float, scale: float | tuple[float, float]) -> None:
        self.fading.append(sprite)
        Tween(sprite, seconds, alpha=0, scale=scale, ease="in", then=lambda: self.fading.remove(sprite))

    def draw(self, canvas: Canvas) -> None:
        with canvas.transform(*self.corner):
            canvas.draw(self.tray)
            with canvas.clip(Rect(0, 0, SIDE, SIDE)):
                canvas.draw([*self.ice.values(), *self.marks, *self.sprites.values(), *self.fading])
            canvas.draw(self.sparks)
