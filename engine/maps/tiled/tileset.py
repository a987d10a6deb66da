"""Tilesets, and the `Tile` that each number in a map stands for."""

from __future__ import annotations

import warnings
from bisect import bisect_right, insort
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from engine.assets.images.image import Frame
from engine.assets.limits import DecodeError, errors_for
from engine.errors import InvalidValueError, PocketsimWarning, did_you_mean
from engine.geometry.vectors import Vec
from engine.maps.tiled.fields import DETAILS, MAX_TILE_OFFSET, Fields, Properties
from engine.maps.tiled.shapes import read_shapes, turned
from engine.maps.tiled.sources import MapSources, PictureRef

FLIP_X = 1 << 31
FLIP_Y = 1 << 30
FLIP_DIAGONAL = 1 << 29
TURN_120 = 1 << 28
NUMBER = TURN_120 - 1  # the bits of a gid that are not flags


class TileSettings(NamedTuple):
    """What a tileset says of one of its tiles."""

    type: str
    properties: Properties
    frames: tuple[int, ...] = ()  # the ids of its animation
    ends: tuple[int, ...] = ()  # when each of those ends, in milliseconds
    picture: PictureRef | None = None  # in a collection of images
    area: tuple[int, int, int, int] = (0, 0, 0, 0)  # within that picture; a size of 0 means the picture's
    with_shapes: Fields | None = None  # the tile's own entry, if it has collision shapes, which are read on first use

    def showing(self, milliseconds: float) -> tuple[int, float]:
        """Which of its frames the animation shows at a time, and how long it will go on showing it."""
        time = (milliseconds + 1e-6) % self.ends[-1]
        index = bisect_right(self.ends, time)
        return index, self.ends[index] - time


class Tileset:
    """Tiles cut from one picture, or each with its own. No picture is decoded until a tile is asked for."""

    def __init__(self, fields: Fields, path: Path, sources: MapSources) -> None:
        self._sources = sources
        self.path = path
        self.name = fields.text("name", path.stem)
        fields = Fields(fields.values, f"the tileset {self.name[:80]!r}")
        self._picture = sources.picture_in(fields, path)
        least = 1 if self._picture else 0
        self._size = fields.integer("tilewidth", 0, low=least), fields.integer("tileheight", 0, low=least)
        self._margin = fields.integer("margin", 0, low=0)
        self._spacing = fields.integer("spacing", 0, low=0)
        self.offset = Vec(*(fields.child("tileoffset").number(axis, 0) for axis in "xy"))
        if max(map(abs, self.offset)) > MAX_TILE_OFFSET:
            raise DecodeError(
                f"gives {fields.what} the tileoffset ({self.offset.x:g}, {self.offset.y:g}); the limit is "
                f"±{MAX_TILE_OFFSET:,} pixels. Lower its Drawing Offset in Tiled, and offset the layer instead."
            )
        self.alignment = fields.text("objectalignment", "unspecified")
        self.fills_cell = fields.text("tilerendersize") == "grid"
        self.keeps_aspect = fields.text("fillmode") == "preserve-aspect-fit"
        self._settings = {tile.integer("id", low=0): self._read_tile(tile, path) for tile in self._tiles_in(fields)}
        self.types = {each.type: id for id, each in reversed(self._settings.items()) if each.type}  # the first of each
        self._frames: dict[int, Frame | None] = {}

    def settings(self, id: int) -> TileSettings:
        """A tile's type, properties and animation."""
        return self._settings.get(id) or self._settings.setdefault(id, TileSettings("", {}))

    def frame(self, id: int) -> Frame | None:
        """A tile's picture; None if the tileset has no such tile."""
        if id not in self._frames:
            self._frames[id] = self._cut(id, self._picture) if self._picture else self._own_frame(self.settings(id))
        return self._frames[id]

    def _cut(self, id: int, picture: PictureRef) -> Frame | None:
        """As in Tiled, the picture decides the number of columns, whatever the file says."""
        sheet = self._sources.frame(picture)
        width, height = self._size
        lefts = range(self._margin, round(sheet.source_width / sheet.scale) - width + 1, width + self._spacing)
        tops = range(self._margin, round(sheet.source_height / sheet.scale) - height + 1, height + self._spacing)
        if id >= len(lefts) * len(tops):
            return None
        return sheet.part(lefts[id % len(lefts)], tops[id // len(lefts)], width, height, f"{sheet.name}#{id}")

    def _own_frame(self, settings: TileSettings) -> Frame | None:
        if settings.picture is None:
            return None
        frame = self._sources.frame(settings.picture)
        x, y, width, height = settings.area
        return frame.part(x, y, width, height, frame.name) if width and height else frame

    def _tiles_in(self, fields: Fields) -> list[Fields]:
        tiles = fields.values.get("tiles")
        if isinstance(tiles, dict) or "tileproperties" in fields:  # JSON before Tiled 1.2
            by_id, properties, types = (fields.child(key) for key in ("tiles", "tileproperties", "tilepropertytypes"))
            tiles = [
                by_id.child(id).values
                | {"id": id, "properties": properties.values.get(id), "propertytypes": types.values.get(id)}
                for id in by_id.values | properties.values
            ]
        else:
            tiles = fields.items("tiles")
        self._sources.budget.spend("tiles with settings", len(tiles))
        return [Fields(tile, f"a tile of {fields.what}") for tile in tiles]

    def _read_tile(self, tile: Fields, path: Path) -> TileSettings:
        budget = self._sources.budget
        budget.spend(DETAILS, len(tile.items("animation")))
        steps = [Fields(step, f"the animation of {tile.what}") for step in tile.items("animation")]
        ends = tuple(accumulate(step.integer("duration", 0, low=0) for step in steps))
        frames = tuple(step.integer("tileid", low=0) for step in steps) if any(ends) else ()
        x, y, width, height = (tile.integer(key, 0, low=0) for key in ("x", "y", "width", "height"))
        kind = tile.text("type") or tile.text("class")
        picture = self._sources.picture_in(tile, path)
        with_shapes = tile if "objectgroup" in tile else None
        return TileSettings(kind, tile.properties(budget), frames, ends, picture, (x, y, width, height), with_shapes)


@dataclass(frozen=True, eq=False)
class Tile:
    """What a cell or a tile object holds: a tile of a tileset, perhaps mirrored and turned."""

    gid: int
    """Its number in the map, flags included. Assign it, or the tile itself, to a cell."""
    id: int
    """Its number in its tileset, from 0."""
    type: str
    """Its class in Tiled."""
    properties: Properties = field(repr=False)
    """Its custom properties."""
    tileset: Tileset = field(repr=False)
    rotation: int = field(repr=False)
    """Degrees clockwise by which it is turned, after it is mirrored, as a `Sprite` is."""
    flip_x: bool = field(repr=False)
    """Whether it is mirrored from left to right."""
    flip_y: bool = field(repr=False)
    """Whether it is mirrored from top to bottom."""

    @property
    def image(self) -> Frame | None:
        """Its picture, neither mirrored nor turned, for a `Sprite`; None if its tileset lacks it."""
        return self.tileset.frame(self.id)

    @cached_property
    def shapes(self) -> tuple[tuple[Vec, ...], ...]:
        """The corners of each of its collision shapes, all convex, from the top left of its picture as it is turned."""
        entry = self.tileset.settings(self.id).with_shapes
        frame = self.image if entry else None
        if entry is None or frame is None:
            return ()

        with errors_for(self.tileset.path):
            shapes = read_shapes(entry)
        half = Vec(frame.source_width, frame.source_height) / frame.scale / 2
        center = Vec(half.y, half.x) if self.rotation in (90, 270) else half

        def placed(point: Vec) -> Vec:
            x, y = point - half
            return center + turned(Vec(-x if self.flip_x else x, -y if self.flip_y else y), self.rotation)

        return tuple(tuple(map(placed, shape)) for shape in shapes)

    def __hash__(self) -> int:
        return self.gid


class Tilesets:
    """A map's tilesets, each under the first number that it has there."""

    def __init__(self, sources: MapSources, path: Path, is_hexagonal: bool) -> None:
        self._sources = sources
        self._path = path
        self._is_hexagonal = is_hexagonal
        self._has_warned = False
        self._firsts: dict[int, Tileset] = {}
        self._sorted_firsts = [0]  # 0 stands for no tileset
        self._external: dict[Path, Tileset] = {}
        self._tiles: dict[int, Tile | None] = {0: None}

    def add(self, entry: Fields) -> None:
        """Read one of the map's own list."""
        self._place(self._read(entry, self._path), entry.gid("firstgid", 1))

    def gid_for(self, entry: Fields, owner: Path, gid: int) -> int:
        """The map's number for a tile that a template numbers by its own tileset, `entry`."""
        tileset = self._read(entry, owner)
        first = next((first for first, each in self._firsts.items() if each is tileset), None)
        if first is None:  # Tiled adds it to the map, but other writers may not
            first = max(self._firsts, default=0) + (1 << 17)
            self._place(tileset, first)
        return gid - entry.gid("firstgid", 1) + first

    def named(self, name: str, id: int | None) -> Tile:
        """See `TiledMap.tile`."""
        for first, tileset in self._firsts.items():
            if id is not None and tileset.name != name:
                continue
            found = tileset.types.get(name) if id is None else id
            if found is None or found < 0 or not tileset.frame(found):
                continue
            if tile := self.tile(first + found):
                return tile
        if id is None:
            types = (kind for tileset in self._firsts.values() for kind in tileset.types)
            raise InvalidValueError(
                f"No tile of {self._path.name} has the type {name!r}.{did_you_mean(name, types)} "
                "Set a tile's class in Tiled, or give a tileset's name and a tile's id."
            )
        names = [tileset.name for tileset in self._firsts.values()]
        raise InvalidValueError(f"{self._path.name} has no tile {id} in a tileset {name!r}. Its tilesets are {names}.")

    def frames(self, gid: int, layer: str) -> list[Frame | None]:
        """A tile's picture, or those of its animation. One that is missing is None, with one warning for the map."""
        frames: list[Frame | None] = [None]
        if tile := self.tile(gid):
            frames = [tile.tileset.frame(id) for id in tile.tileset.settings(tile.id).frames or [tile.id]]
        if gid & NUMBER and None in frames and not self._has_warned:
            self._has_warned = True
            problem = f"{self._path} uses tile {gid & NUMBER} in the layer {layer!r}, but no tileset has it"
            warnings.warn(f"{problem}, so it is not drawn. Erase it, or restore its picture.", PocketsimWarning, 2)
        return frames

    def extra_frames(self, gid: int) -> int:
        """How many frames a tile's animation has after its first."""
        tile = self.tile(gid)
        return max(len(tile.tileset.settings(tile.id).frames) - 1, 0) if tile else 0

    def tile(self, gid: int) -> Tile | None:
        """The same object each time; None for an empty cell, or a number below every tileset's."""
        if gid not in self._tiles:
            first = self._sorted_firsts[bisect_right(self._sorted_firsts, gid & NUMBER) - 1]
            self._tiles[gid] = None
            if first:
                tileset = self._firsts[first]
                id = (gid & NUMBER) - first
                settings = tileset.settings(id)
                self._tiles[gid] = Tile(gid, id, settings.type, settings.properties, tileset, *self._turn(gid))
        return self._tiles[gid]

    def _turn(self, gid: int) -> tuple[int, bool, bool]:
        """The rotation, `flip_x` and `flip_y` that a number's flags come to."""
        flip_x = bool(gid & FLIP_X)
        flip_y = bool(gid & FLIP_Y)
        if self._is_hexagonal:
            rotation = 60 if gid & FLIP_DIAGONAL else 0
            if gid & TURN_120:
                rotation += 120
            return rotation, flip_x, flip_y
        if not gid & FLIP_DIAGONAL:
            return 0, flip_x, flip_y
        if flip_y and not flip_x:
            return 270, False, False
        return 90, flip_y, not flip_x

    def _place(self, tileset: Tileset, first: int) -> None:
        self._firsts[first] = tileset
        insort(self._sorted_firsts, first)

    def _read(self, entry: Fields, owner: Path) -> Tileset:
        path = self._sources.find(owner, entry.text("source"), "tileset") if "source" in entry else None
        if path in self._external:
            return self._external[path]
        self._sources.budget.spend("tilesets")
        if path is None:
            return Tileset(entry, owner, self._sources)
        with errors_for(path):
            self._external[path] = Tileset(self._sources.document(path, "tileset"), path, self._sources)
        return self._external[path]
