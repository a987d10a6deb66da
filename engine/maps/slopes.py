"""Moving a rectangle among convex shapes: it slides along walls, walks on slopes, and never passes through one.

Each shape is grown by the rectangle's size, so that the rectangle is one point, its top left, and a move is a ray.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from engine.geometry.vectors import Point, Rect
from engine.maps.sweep import EMPTY, ONE_WAY, TOUCHING, Movement, checked_move

FLOOR = 0.4999  # the least upward part of a floor's normal, which is that of a slope of 60°
MAX_SLOPE = 1.7325  # the rise of such a slope for each unit across
LIP = 1.0  # a body walks over a step this high, since shapes that were drawn by hand seldom meet exactly
NEGLIGIBLE = 1e-100  # friction leaves ever smaller motions, and dividing by the smallest overflows
MAX_TURNS = 12  # of the path, in one move through the air or in one stride

Cell = tuple[int, int]
Edges = tuple[float, float, float, float]  # left, top, right and bottom


class Convex(NamedTuple):
    """A shape as the points with `x * normal_x + y * normal_y <= limit` for each of its planes."""

    edges: Edges
    planes: list[tuple[float, float, float]]  # normal_x, normal_y and limit

    @classmethod
    def of(cls, points: Sequence[Sequence[float]]) -> Convex:
        """From the corners of a convex polygon, which may wind either way, or the two ends of a line."""
        normals = [(0.0, -1.0), (0.0, 1.0), (-1.0, 0.0), (1.0, 0.0)]
        for (x, y), (next_x, next_y) in zip(points, [*points[1:], points[0]], strict=True):
            across = next_x - x
            down = next_y - y
            if min(abs(across), abs(down)) > 1e-9:
                length = math.sqrt(across * across + down * down)
                for normal_x, normal_y in ((down / length, -across / length), (-down / length, across / length)):
                    if all((each[0] - x) * normal_x + (each[1] - y) * normal_y < TOUCHING for each in points):
                        normals.append((normal_x, normal_y))
        planes = []
        for normal_x, normal_y in dict.fromkeys(normals):
            planes.append((normal_x, normal_y, max(x * normal_x + y * normal_y for x, y in points)))
        return cls((-planes[2][2], -planes[0][2], planes[3][2], planes[1][2]), planes)


class ShapeGrid(NamedTuple):
    """The shapes of a layer's cells."""

    cell_size: tuple[float, float]
    bounds: tuple[int, int, int, int]  # in cells
    reach: Edges  # how far beyond its cell any shape goes
    kind_at: Callable[[int, int], int]
    shapes_at: Callable[[int, int], Sequence[Convex]]  # about the cell's top left corner


class _Hit(NamedTuple):
    time: float  # the fraction of the ray
    is_corner: bool
    normal_x: float
    normal_y: float
    limit: float  # of the grown shape's plane
    cells: list[Cell]

    @property
    def is_floor(self) -> bool:
        return self.normal_y <= -FLOOR


def move_among_shapes(rect: Sequence[float], motion: Point, grid: ShapeGrid, origin: Sequence[float]) -> Movement:
    """As `sweep`, for cells that hold shapes."""
    rect, dx, dy = checked_move(rect, motion)
    start_x = rect.x - origin[0]
    start_y = rect.y - origin[1]
    body = _Body(start_x, start_y, rect.size, grid, is_rising=dy < 0)
    body.move(dx, dy)
    stops = body.stops
    return Movement(
        rect=Rect(body.x + origin[0], body.y + origin[1], rect.width, rect.height),
        left="left" in stops,
        right="right" in stops,
        ceiling="ceiling" in stops,
        floor="floor" in stops,
        cells=list(dict.fromkeys(body.cells)),
    )


class _Body:
    """A rectangle during one move."""

    def __init__(self, x: float, y: float, size: Sequence[float], grid: ShapeGrid, is_rising: bool) -> None:
        self.x = x
        self.y = y
        self.stops: set[str] = set()
        self.cells: list[Cell] = []
        self._width, self._height = size
        self._grid = grid
        self._known: dict[Cell, tuple[int, Sequence[Convex]]] = {}  # a move looks at the same few cells several times
        self._is_rising = is_rising

    def move(self, dx: float, dy: float) -> None:
        """Go through the air until it is on a floor, and then walk the rest."""
        is_falling = dy > 0
        start_y = self.y
        floor = None if self._is_rising else self._first_hit(0, 100 * TOUCHING)
        if not (floor and floor.is_floor):
            floor, dx = self._fly(dx, dy)
        if floor:
            floor = self._walk(dx, floor)
            if is_falling or abs(self.y - start_y) > TOUCHING:
                self._note("floor", floor)

    def _fly(self, dx: float, dy: float) -> tuple[_Hit | None, float]:
        """Returns the floor that it lands on, if it does, and the distance across that is then left."""
        is_falling = dy > 0
        to_walk = dx  # a steep slope changes `dx`, but only for as long as it slides
        for _ in range(MAX_TURNS):
            hit = self._advance(dx, dy)
            if hit is None:
                break
            dx *= 1 - hit.time
            dy *= 1 - hit.time
            to_walk *= 1 - hit.time
            if hit.is_floor and not self._is_rising:
                return hit, to_walk
            if hit.is_floor:  # a jump that is flatter than the slope goes up along it
                dy = -dx * hit.normal_x / hit.normal_y
            elif hit.normal_y >= FLOOR:
                self._note("ceiling", hit)
                dy = max(-dx * hit.normal_x / hit.normal_y, 0)
            else:
                self._note_wall(hit)
                dx = -dy * hit.normal_y / hit.normal_x
                to_walk = to_walk if to_walk * hit.normal_x > 0 else 0
                if is_falling and {"left", "right"} <= self.stops:  # held between two steep slopes
                    return hit, 0
        return None, 0

    def _walk(self, dx: float, floor: _Hit) -> _Hit:
        """Follow the floor in short strides, up to a wall or on past its end. Returns the last floor that it was on."""
        longest = min(self._grid.cell_size) / 4
        while dx:
            stride = min(max(dx, -longest), longest)
            dx -= stride
            start = self.x, self.y
            rise = max(stride * floor.normal_x / floor.normal_y, 0)
            wall, ground = self._stride(stride, rise + LIP)
            if wall:  # perhaps only because it was lifted
                self.x, self.y = start
                wall, ground = self._stride(stride, 0)
            floor = ground or floor
            if wall:
                self._note_wall(wall)
                break
            if ground is None:
                ground, dx = self._fly(dx, 0)
                floor = ground or floor
        return floor

    def _stride(self, dx: float, lift: float) -> tuple[_Hit | None, _Hit | None]:
        """Go up by `lift`, across, and down again. Returns the wall that stopped it, and the floor that it is on."""
        start_x = self.x
        start_y = self.y
        self._advance(0, -lift)
        lift = start_y - self.y
        wall = None
        dy = 0.0
        for _ in range(MAX_TURNS):
            hit = self._advance(dx, dy)
            if hit is None:
                break
            if not hit.is_floor:
                wall = hit
                break
            dx *= 1 - hit.time
            dy = -dx * hit.normal_x / hit.normal_y
        drop = start_y - self.y + abs(self.x - start_x) * MAX_SLOPE + LIP
        ground = self._first_hit(0, drop)
        if ground and ground.is_floor:
            self._place(0, drop, ground)
            return wall, ground
        return self._advance(0, lift) or wall, None

    def _note(self, side: str, hit: _Hit) -> None:
        self.stops.add(side)
        self.cells += hit.cells

    def _note_wall(self, hit: _Hit) -> None:
        self._note("left" if hit.normal_x > 0 else "right", hit)

    def _advance(self, dx: float, dy: float) -> _Hit | None:
        """Go in a straight line as far as the first shape."""
        hit = self._first_hit(dx, dy)
        self._place(dx, dy, hit)
        return hit

    def _place(self, dx: float, dy: float, hit: _Hit | None) -> None:
        self.x += dx * (hit.time if hit else 1)
        self.y += dy * (hit.time if hit else 1)
        if hit is None:
            return
        # Exactly against it, so that rounding does not add up.
        if abs(hit.normal_y) >= FLOOR:
            self.y = (hit.limit - self.x * hit.normal_x) / hit.normal_y + 0.0
        else:
            self.x = (hit.limit - self.y * hit.normal_y) / hit.normal_x + 0.0

    def _first_hit(self, dx: float, dy: float) -> _Hit | None:
        length = max(abs(dx), abs(dy))
        if length < NEGLIGIBLE:
            return None
        slack = TOUCHING / length
        hits: dict[tuple[Cell, int], _Hit] = {}
        for start, stop in self._sections(dx, dy):
            for cell, index, shape, kind in self._shapes_near(dx, dy, start, stop + slack):
                hit = self._hit(dx, dy, cell, shape)
                if hit and (kind != ONE_WAY or (hit.is_floor and not self._is_rising)):
                    hits[cell, index] = hit
            if any(hit.time + slack < stop for hit in hits.values()):
                break
        if len(hits) < 2:
            return next(iter(hits.values()), None)
        # At a join the next shape's corner is met together with a side, and the side is the real surface.
        earliest = min(hit.time for hit in hits.values())
        first = [hit for hit in hits.values() if hit.time <= earliest + slack]
        chosen = min(first, key=lambda hit: (hit.is_corner, hit.normal_y))
        cells = [hit.cells[0] for hit in first if hit[2:4] == chosen[2:4]]
        return chosen._replace(time=earliest, cells=cells)

    def _sections(self, dx: float, dy: float) -> Iterator[tuple[float, float]]:
        """The part of a ray that is near the map, as fractions, in pieces no longer than a cell."""
        grid = self._grid
        count = max(abs(dx) / grid.cell_size[0], abs(dy) / grid.cell_size[1])
        if count <= 1:
            yield 0, 1
            return
        start = 0.0
        stop = 1.0
        for axis, (position, size, motion) in enumerate(((self.x, self._width, dx), (self.y, self._height, dy))):
            low = grid.bounds[axis] * grid.cell_size[axis] - grid.reach[axis] - size - 1 - position
            high = grid.bounds[axis + 2] * grid.cell_size[axis] + grid.reach[axis + 2] + 1 - position
            if motion:
                start = max(start, min(low / motion, high / motion))
                stop = min(stop, max(low / motion, high / motion))
        while start < stop:
            yield start, min(start + 1 / count, stop)
            start += 1 / count

    def _shapes_near(self, dx: float, dy: float, start: float, stop: float) -> Iterator[tuple[Cell, int, Convex, int]]:
        """Those whose box meets the rectangle's path between two fractions of a ray."""
        (width, height), bounds, reach, kind_at, shapes_at = self._grid
        left = self.x + min(dx * start, dx * stop)
        top = self.y + min(dy * start, dy * stop)
        right = self.x + max(dx * start, dx * stop) + self._width
        bottom = self.y + max(dy * start, dy * stop) + self._height
        first_column = max(math.floor((left - reach[2]) / width), bounds[0])
        first_row = max(math.floor((top - reach[3]) / height), bounds[1])
        for row in range(first_row, min(math.ceil((bottom + reach[1]) / height), bounds[3])):
            for column in range(first_column, min(math.ceil((right + reach[0]) / width), bounds[2])):
                if (column, row) not in self._known:
                    kind = kind_at(column, row)
                    self._known[column, row] = kind, () if kind == EMPTY else shapes_at(column, row)
                kind, shapes = self._known[column, row]
                for index, shape in enumerate(shapes):
                    x = column * width
                    y = row * height
                    edges = shape.edges
                    if edges[0] + x < right and edges[2] + x > left and edges[1] + y < bottom and edges[3] + y > top:
                        yield (column, row), index, shape, kind

    def _hit(self, dx: float, dy: float, cell: Cell, shape: Convex) -> _Hit | None:
        """Where the ray enters a shape. None if it only runs along it, or starts inside it."""
        corner_x = cell[0] * self._grid.cell_size[0]
        corner_y = cell[1] * self._grid.cell_size[1]
        enter = 0.0
        leave = math.inf
        facing = []
        for normal_x, normal_y, own_limit in shape.planes:
            limit = own_limit + normal_x * (corner_x - self._width if normal_x < 0 else corner_x)
            limit += normal_y * (corner_y - self._height if normal_y < 0 else corner_y)
            gap = self.x * normal_x + self.y * normal_y - limit
            speed = -(dx * normal_x + dy * normal_y)
            if gap > -TOUCHING:
                runs_along = speed < 2 * TOUCHING and gap - speed > -TOUCHING
                if runs_along or gap - speed > TOUCHING / 100:
                    return None
                enter = max(enter, (gap + TOUCHING) / speed)
                facing.append((gap, speed, normal_x, normal_y, limit))
            elif speed < 0:
                leave = min(leave, (gap + TOUCHING) / speed)
        if not facing or enter >= leave:
            return None
        time = min(max(0, *(plane[0] / plane[1] for plane in facing)), 1)
        touched = [plane for plane in facing if plane[0] - plane[1] * time > -TOUCHING]
        _, _, normal_x, normal_y, limit = max(touched, key=lambda plane: abs(plane[3]))
        return _Hit(time, len(touched) > 1, normal_x, normal_y, limit, [cell])
