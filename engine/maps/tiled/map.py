"""`load_map` and `TiledMap`: a map made with the Tiled editor."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from engine.assets.library import AssetLibrary
from engine.assets.names import MAP_SUFFIXES, normalize_name
from engine.errors import AssetError, InvalidValueError, did_you_mean
from engine.files import PathLike
from engine.geometry.vectors import Point, Rect, Vec, xy
from engine.graphics.canvas import Canvas
from engine.host import context
from engine.maps.tiled.layers import MapLayer, View
from engine.maps.tiled.object_layer import ObjectLayer
from engine.maps.tiled.objects import MapObject
from engine.maps.tiled.reader import MapFile
from engine.maps.tiled.sources import OTHER_SUFFIXES
from engine.maps.tiled.tileset import Tile


class UnknownLayerError(InvalidValueError, KeyError):
    """A map has no layer of the name that was asked for."""

    __str__ = Exception.__str__  # a KeyError would quote its message


class _Layers(dict[str, Any]):
    def __missing__(self, name: str) -> MapLayer:
        names = ", ".join(map(repr, self)) or "none"
        raise UnknownLayerError(f"The map has no layer {name!r}.{did_you_mean(name, self)} Its layers are {names}.")


class TiledMap:
    """A map from `load_map`. `canvas.draw(map)` draws its visible layers, one unit to each of Tiled's pixels."""

    def __init__(self, file: MapFile, smooth: bool = False) -> None:
        self._shared, layers = file.make_layers(smooth)
        self._origin = file.origin
        self._top_layers = [layer for layer in layers if layer.parent is None]
        self._serial = context.next_serial()
        self.name = file.path.stem
        self.rect = Rect(0, 0, file.picture.width, file.picture.height)
        """The area of Tiled's own picture of the map, which suits a camera's bounds."""
        self.orientation = file.grid.orientation
        """One of "orthogonal", "isometric", "staggered" and "hexagonal"."""
        self.tile_size = Vec(file.grid.width, file.grid.height)
        self.columns = file.bounds[2] - file.bounds[0]
        self.rows = file.bounds[3] - file.bounds[1]
        self.background = file.fields.color("backgroundcolor")
        """Its background colour for `canvas.clear`, or None. The map does not draw it."""
        self.properties = file.properties
        """Its custom properties."""
        self.layers: dict[str, Any] = _Layers()
        """Every layer by name, bottom first, those in groups too. A repeated name gets " (2)", and so on."""
        self.objects: list[MapObject] = []
        """The objects of all its object layers."""
        for layer in layers:
            names = (f"{layer.name} ({count})" if count > 1 else layer.name for count in range(1, len(layers) + 1))
            self.layers[next(name for name in names if name not in self.layers)] = layer
            if isinstance(layer, ObjectLayer):
                self.objects += layer.objects
            if layer.shown:
                layer.load_pictures()
        self._named: dict[str | int, list[MapObject]] = {}
        for each in self.objects:
            keys: set[str | int] = {each.name, each.type, each.id}
            for key in keys:
                self._named.setdefault(key, []).append(each)

    def __repr__(self) -> str:
        return f"<TiledMap {self.name!r}>"

    def __hash__(self) -> int:
        return self._serial

    def draw(self, canvas: Canvas) -> None:
        """Draw what is in view of every visible layer. `canvas.draw(map)` calls this."""
        view = View.of(canvas.painter, self._shared.parallax_origin)
        for layer in self._top_layers:
            layer.draw_view(canvas, view)

    def find(self, name: str | int) -> MapObject:
        """The first object with this name, or else of this type. A number finds the object with that id."""
        if found := self.find_all(name):
            return next((each for each in found if each.name == name), found[0])
        known = (word for each in self.objects for word in (each.name, each.type) if word)
        raise InvalidValueError(f"The map {self.name!r} has no object {name!r}.{did_you_mean(name, known)}")

    def find_all(self, name: str | int) -> list[MapObject]:
        """Every object with this name or of this type."""
        return list(self._named.get(name, ()))

    def tile(self, name: str, id: int | None = None) -> Tile:
        """A tile to put in a cell: the first of the type `name`, or number `id` of the tileset `name`."""
        return self._shared.tilesets.named(name, id)

    def cell(self, point: Point) -> tuple[int, int]:
        """The column and row that hold a point, as Tiled numbers them, on a layer that has no offset."""
        return self._shared.grid.cell(*(xy(point) - self._origin))

    def center(self, cell: tuple[int, int]) -> Vec:
        """The middle of a cell, on a layer that has no offset."""
        return self._origin + self._shared.grid.corner(*cell) + self.tile_size / 2


def load_map(name: PathLike, *, smooth: bool = False) -> TiledMap:
    """Read a Tiled map, in TMX or JSON, by its name among the game's assets or by its path.

    Each call gives a new map, so a level that the game has changed starts over. `smooth` filters scaled tiles.
    """

    def load(library: AssetLibrary) -> TiledMap:
        return TiledMap(MapFile(_find_map(library, name), library), smooth)

    return context.asset(load)


def _find_map(library: AssetLibrary, name: PathLike) -> Path:
    """Text is an asset's name before it is a path, and a `Path` the other way round."""
    is_path = isinstance(name, str | os.PathLike) and (os.path.isabs(name) or os.path.isfile(name))
    if is_path and (os.path.isabs(name) or not (isinstance(name, str) and library.folders.find(name, MAP_SUFFIXES))):
        return Path(os.path.abspath(name))
    try:
        return library.file(name, MAP_SUFFIXES, "map")
    except AssetError:
        if other := library.folders.find(normalize_name(name, "map"), OTHER_SUFFIXES):
            return other  # reading it says what it is
        raise
