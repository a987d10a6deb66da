"""`Terrain`: a map's ground, what stands on it, and where there is room to walk."""

from collections.abc import Iterable
from itertools import product
from operator import attrgetter

from engine import Animation, Canvas, Rect, Sprite, TileMap, Vec

from .look import art
from .maps import CHANGES, FIXTURES, GROUND, WALKABLE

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
        above_and_below = max(y - 1, 0), min(y, len(rows) - 1)
        left_and_right = max(x - 1, 0), min(x, len(rows[0]) - 1)
        number = 0
        for bit, (row, column) in enumerate(product(above_and_below, left_and_right)):
            if rows[row][column] in letters:
                number += 1 << bit
        if number == FULL:
            number += scatter(x, y, VARIATIONS)
        return number

    tiles = []
    for y in range(len(rows) + 1):
        tiles.append([tile(x, y) for x in range(len(rows[0]) + 1)])
    tile_maps = []
    for frame in range(frames):
        pictures = {number: f"{name}/{frame}-{number}" for number in range(1, FULL + VARIATIONS)}
        tile_maps.append(TileMap(tiles, {0: None, **pictures}, size=CELL))
    return tile_maps


class Terrain:
    def __init__(self, plan: str) -> None:
        rows = plan.split()
        self.rect = Rect(0, 0, len(rows[0]) * CELL, len(rows) * CELL)
        self.cells: dict[tuple[int, int], str] = {}
        for y, row in enumerate(rows):
            for x, key in enumerate(row):
                self.cells[x, y] = key
        self.ground = [ground(rows, "grass", set(plan), frames=1)]
        for name, (letters, frames) in GROUND.items():
            if set(letters) & set(plan):
                self.ground.append(ground(rows, name, letters, frames))
        self.fixtures = {cell: fixture(key, *cell) for cell, key in self.cells.items() if key in FIXTURES}
        self.changeable = [cell for cell, key in self.cells.items() if key in CHANGES]
        self.walkable = {cell for cell, key in self.cells.items() if key in WALKABLE}
        self.window: tuple[int, ...] = ()  # the cells that `standing` was listed for
        self.standing: list[Sprite] = []

    def find(self, keys: Iterable[str]) -> list[tuple[str, Vec]]:
        """Each of these letters on the map, with the middle of its cell."""
        found = []
        for (x, y), key in self.cells.items():
            if key in keys:
                found.append((key, Vec(x + 0.5, y + 0.5) * CELL))
        return found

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
        """Show what the hero has done: open chests, and take beaten foes away."""
        for cell in self.changeable:
            if self.cells[cell] not in CHANGES:
                continue
            deed, picture, new_key = CHANGES[self.cells[cell]]
            if deed not in found:
                continue
            self.cells[cell] = new_key
            self.window = ()
            if new_key in WALKABLE:
                self.walkable.add(cell)
            if picture:
                self.fixtures[cell].play(picture)
            else:
                del self.fixtures[cell]

    def list_standing(self, left: int, top: int, right: int, bottom: int) -> None:
        """List the fixtures in these cells, and those around them that are tall or wide enough to show."""
        self.standing = []
        for y, x in product(range(top, bottom + 4), range(left - 2, right + 3)):
            if (x, y) in self.fixtures:
                self.standing.append(self.fixtures[x, y])
        self.standing.sort(key=DEPTH)

    def draw(self, canvas: Canvas, view: Rect, time: float, walkers: list[Sprite]) -> None:
        frame = int(time * 3)
        with canvas.transform(-CELL / 2, -CELL / 2):
            canvas.draw([frames[frame % len(frames)] for frames in self.ground])
        window = tuple(int(edge // CELL) for edge in (view.x, view.y, view.right, view.bottom))
        if window != self.window:
            self.window = window
            self.list_standing(*window)
        canvas.draw(sorted(self.standing + walkers, key=DEPTH))
