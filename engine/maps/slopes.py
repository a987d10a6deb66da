"""Moving a rectangle among convex shapes: it slides along walls, walks on slopes, and never passes through one.

Each shape is grown by the rectangle's size, so that the rectangle is one point, its top left, and a move is a ray.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from engine.geometry.vectors import Point, Rect
from engine.maps.sweep import EMPTY, ONE_WAY, TOUCHING, Movement, checked_move

FLOOR = 0.4999  # the least upward part of a floor's normal, which is that of a slope of 60°
MAX_SLOPE = 1.7325  # the rise of such a slope for each unit across
LIP = 1.0  # a body walks over a step this high, since shapes that were drawn by hand seldom meet exactly
NEGLIGIBLE = 1e-100  # friction leaves ever smaller motions, and dividing by the smallest overflows
NEARBY = 2 * LIP  # shapes this far beyond a ray are gathered too, for the rays that follow it
MAX_TURNS = 12  # of the path, in one move through the air or in one stride

Cell = tuple[int, int]
Plane = tuple[float, float, float]  # normal_x, normal_y and limit
Edges = tuple[float, float, float, float]  # left, top, right and bottom

_SIDES_FIRST = attrgetter("is_corner", "normal_y")


class Convex(NamedTuple):
    """A shape as the points with `x * normal_x + y * normal_y <= limit` for each of its planes."""

    edges: Edges
    planes: list[Plane]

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


class _Hit:
    """Where a ray meets a grown shape."""

    __slots__ = ("cells", "is_corner", "is_floor", "limit", "normal_x", "normal_y", "time")

    def __init__(self, time: float, is_corner: bool, plane: Plane, cell: Cell) -> None:
        self.time = time  # the fraction of the ray
        self.is_corner = is_corner
        self.normal_x, self.normal_y, self.limit = plane
        self.is_floor = self.normal_y <= -FLOOR
        self.cells = [cell]


class _Obstacle:
    """A shape in its cell, during one move."""

    __slots__ = ("cell", "edges", "grown", "is_one_way", "shape")

    def __init__(self, shape: Convex, cell: Cell, x: float, y: float, kind: int) -> None:
        left, top, right, bottom = shape.edges
        self.edges = left + x, top + y, right + x, bottom + y
        self.shape = shape
        self.cell = cell
        self.is_one_way = kind == ONE_WAY
        self.grown: list[Plane] | None = None  # its planes, grown by the rectangle, once a ray has come near


def move_among_shapes(rect: Sequence[float], motion: Point, grid: ShapeGrid, origin: Sequence[float]) -> Movement:
    """As `sweep`, for cells that hold shapes."""
    rect, dx, dy = checked_move(rect, motion)
    start_x = rect.x - origin[0]
    start_y = rect.y - origin[1]
    body = _Body(start_x, start_y, rect[2:], grid, is_rising=dy < 0)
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
        self._obstacles: list[_Obstacle] = []  # a move casts several rays among the same few
        self._gathered: Edges = math.inf, 0, 0, 0  # the box that no other obstacle meets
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
        hits: dict[_Obstacle, _Hit] = {}
        width, height = self._grid.cell_size
        count = max(abs(dx) / width, abs(dy) / height)
        if count <= 1:
            self._add_hits(hits, dx, dy, 0, 1 + slack)
        else:
            for start, stop in self._sections(dx, dy, count):
                self._add_hits(hits, dx, dy, start, stop + slack)
                if any(hit.time + slack < stop for hit in hits.values()):
                    break
        if len(hits) < 2:
            return hits.popitem()[1] if hits else None
        # At a join the next shape's corner is met together with a side, and the side is the real surface.
        earliest = min([hit.time for hit in hits.values()])
        first = [hit for hit in hits.values() if hit.time <= earliest + slack]
        chosen = min(first, key=_SIDES_FIRST)
        normal = chosen.normal_x, chosen.normal_y
        chosen.cells = [hit.cells[0] for hit in first if (hit.normal_x, hit.normal_y) == normal]
        chosen.time = earliest
        return chosen

    def _sections(self, dx: float, dy: float, count: float) -> Iterator[tuple[float, float]]:
        """The part of a ray `count` cells long that is near the map, as fractions, in pieces of one cell."""
        grid = self._grid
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

    def _add_hits(self, hits: dict[_Obstacle, _Hit], dx: float, dy: float, start: float, stop: float) -> None:
        """Those of the obstacles whose box meets the rectangle's path between two fractions of a ray."""
        left = self.x + dx * (stop if dx < 0 else start)
        top = self.y + dy * (stop if dy < 0 else start)
        right = self.x + dx * (start if dx < 0 else stop) + self._width
        bottom = self.y + dy * (start if dy < 0 else stop) + self._height
        box = self._gathered
        if left < box[0] or top < box[1] or right > box[2] or bottom > box[3]:
            self._gather(left, top, right, bottom)
        for obstacle in self._obstacles:
            box = obstacle.edges
            if box[1] < bottom and box[3] > top and box[0] < right and box[2] > left:
                hit = self._hit(dx, dy, obstacle)
                if hit and (not obstacle.is_one_way or (hit.is_floor and not self._is_rising)):
                    hits[obstacle] = hit

    def _gather(self, left: float, top: float, right: float, bottom: float) -> None:
        """Find the obstacles in and a little around a box, row by row."""
        (width, height), bounds, reach, kind_at, shapes_at = self._grid
        first_column = math.floor((left - NEARBY - reach[2]) / width)
        first_row = math.floor((top - NEARBY - reach[3]) / height)
        end_column = math.ceil((right + NEARBY + reach[0]) / width)
        end_row = math.ceil((bottom + NEARBY + reach[1]) / height)
        self._gathered = (
            first_column * width + reach[2],
            first_row * height + reach[3],
            end_column * width - reach[0],
            end_row * height - reach[1],
        )
        obstacles = []
        columns = range(max(first_column, bounds[0]), min(end_column, bounds[2]))
        for row in range(max(first_row, bounds[1]), min(end_row, bounds[3])):
            for column in columns:
                kind = kind_at(column, row)
                if kind != EMPTY:
                    for shape in shapes_at(column, row):
                        obstacles.append(_Obstacle(shape, (column, row), column * width, row * height, kind))
        self._obstacles = obstacles

    def _grow(self, obstacle: _Obstacle) -> list[Plane]:
        corner_x = obstacle.cell[0] * self._grid.cell_size[0]
        corner_y = obstacle.cell[1] * self._grid.cell_size[1]
        grown = obstacle.grown = []
        for normal_x, normal_y, own_limit in obstacle.shape.planes:
            limit = own_limit + normal_x * (corner_x - self._width if normal_x < 0 else corner_x)
            limit += normal_y * (corner_y - self._height if normal_y < 0 else corner_y)
            grown.append((normal_x, normal_y, limit))
        return grown

    def _hit(self, dx: float, dy: float, obstacle: _Obstacle) -> _Hit | None:
        """Where the ray enters a shape. None if it only runs along it, or starts inside it."""
        x = self.x
        y = self.y
        leave = math.inf
        facing = []
        for plane in obstacle.grown or self._grow(obstacle):
            normal_x, normal_y, limit = plane
            gap = x * normal_x + y * normal_y - limit
            speed = -(dx * normal_x + dy * normal_y)
            if gap > -TOUCHING:
                runs_along = speed < 2 * TOUCHING and gap - speed > -TOUCHING
                if runs_along or gap - speed > TOUCHING / 100:
                    return None
                facing.append((gap, speed, plane))
            elif speed < 0 and (gap + TOUCHING) / speed < leave:
                leave = (gap + TOUCHING) / speed
        time = 0.0
        for gap, speed, _ in facing:
            if (gap + TOUCHING) / speed >= leave:
                return None
            if gap > 0:
                time = min(max(time, gap / speed), 1)
        if len(facing) < 2:
            return _Hit(time, False, facing[0][2], obstacle.cell) if facing else None
        touched = [plane for gap, speed, plane in facing if gap - speed * time > -TOUCHING]
        return _Hit(time, len(touched) > 1, max(touched, key=lambda plane: abs(plane[1])), obstacle.cell)
