"""`Terrain`: a map's ground, what stands on it, and where there is room to walk."""

from collections.abc import Iterable
from itertools import product
from operator import attrgetter

from engine import Animation, Canvas, Rect, Sprite, TileMap, Vec

from .look import art
from .maps import CHANGES, FIXTURES, GROUND, ROAMERS, WALKABLE

CELL = 32
DEPTH = attrgetter("y")
# a tile with one ground at every corner has several pictures
FULL = 0b1111
VARIATIONS = 8


def scatter(x: int, y: int, count: int) -> int:
    """A number below `count` that looks random, and is always the same for one cell."""
    return (7 * x * x + 3 * y * y + 5 * x * y + x) % 23 % count


def fixture(key: str, x: int, y: int) -> Animation:
    sprite = art(FIXTURES[key], (x + 0.5) * CELL, (y + 1) * CELL, anchor="bottom", fps=2 if key.islower() else 6)
    if key in "TP^A":  # woods and mountains should not stand in rows
        sprite.position += (4 * scatter(x, y, 4) - 6, -4 * scatter(y, x, 3))
    return sprite


def ground(rows: list[str], name: str, letters: Iterable[str], frames: int) -> list[TileMap]:
    """A tile lies where four cells meet, and its number has a bit for each of them that has this ground."""

    def tile(x: int, y: int) -> int:
        cells = product((max(y - 1, 0), min(y, len(rows) - 1)), (max(x - 1, 0), min(x, len(rows[0]) - 1)))
        number = sum((rows[row][column] in letters) << bit for bit, (row, column) in enumerate(cells))
        return number + scatter(x, y, VARIATIONS) if number == FULL else number

    tiles = [[tile(x, y) for x in range(len(rows[0]) + 1)] for y in range(len(rows) + 1)]
    pictures = [{n: f"{name}/{frame}-{n}" if n else None for n in range(FULL + VARIATIONS)} for frame in range(frames)]
    return [TileMap(tiles, names, size=CELL) for names in pictures]


class Terrain:
    def __init__(self, plan: str) -> None:
        rows = plan.split()
        self.rect = Rect(0, 0, len(rows[0]) * CELL, len(rows) * CELL)
        self.cells = {(x, y): key for y, row in enumerate(rows) for x, key in enumerate(row)}
        kinds = {"grass": (set(plan), 1), **{name: kind for name, kind in GROUND.items() if set(kind[0]) & set(plan)}}
        self.ground = [ground(rows, name, *kind) for name, kind in kinds.items()]
        self.fixtures = {cell: fixture(key, *cell) for cell, key in self.cells.items() if key in FIXTURES}
        self.changeable = [cell for cell, key in self.cells.items() if key in CHANGES]
        self.walkable = {cell for cell, key in self.cells.items() if key in WALKABLE}
        self.window: tuple[int, ...] = ()  # the cells that `standing` was listed for
        self.standing: list[Sprite] = []

    def find(self, keys: Iterable[str] = ROAMERS) -> list[tuple[str, Vec]]:
        """Each of these letters on the map, with the middle of its cell."""
        return [(key, (Vec(*cell) + (0.5, 0.5)) * CELL) for cell, key in self.cells.items() if key in keys]

    def at(self, point: Vec) -> str:
        return self.cells.get((int(point.x // CELL), int(point.y // CELL)), "x")

    def slide(self, start: Vec, step: Vec) -> Vec:
        """Where a step ends. One that meets a wall goes on along it."""
        x, y = start
        if step.x and self.has_room(x + step.x, y):
            x += step.x
        if step.y and self.has_room(x, y + step.y):
            y += step.y
        return Vec(x, y)

    def has_room(self, x: float, y: float) -> bool:
        """Whether somebody's feet fit there."""
        columns = ((x - 7) // CELL, (x + 7) // CELL)
        rows = ((y - 5) // CELL, (y + 5) // CELL)
        return self.walkable.issuperset(product(columns, rows))

    def change(self, found: list[str]) -> None:
        for cell in self.changeable:
            if (key := self.cells[cell]) in CHANGES and CHANGES[key][0] in found:
                _, picture, self.cells[cell] = CHANGES[key]
                self.window = ()
                if self.cells[cell] in WALKABLE:
                    self.walkable.add(cell)
                if picture:
                    self.fixtures[cell].play(picture)
                else:
                    del self.fixtures[cell]

    def draw(self, canvas: Canvas, view: Rect, time: float, walkers: list[Sprite]) -> None:
        with canvas.transform(-CELL / 2, -CELL / 2):
            canvas.draw([frames[int(time * 3) % len(frames)] for frames in self.ground])
        window = tuple(int(edge // CELL) for edge in (view.x, view.y, view.right, view.bottom))
        if window != self.window:
            left, top, right, bottom = self.window = window
            near = product(range(top, bottom + 4), range(left - 2, right + 3))
            self.standing = sorted((self.fixtures[x, y] for y, x in near if (x, y) in self.fixtures), key=DEPTH)
        canvas.draw(sorted(self.standing + walkers, key=DEPTH))
