"""Reads a map's file into its tilesets and layers."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from engine.assets.library import AssetLibrary
from engine.assets.limits import DecodeError, errors_for
from engine.geometry.vectors import Rect, Vec
from engine.maps.tiled.cells import Cells, count_cells, read_cells, union
from engine.maps.tiled.fields import FRAMES_IN_USE, Fields, check_depth, check_place
from engine.maps.tiled.grid import read_grid
from engine.maps.tiled.layers import GroupLayer, ImageLayer, MapContext, MapLayer, layer_offset
from engine.maps.tiled.object_layer import ObjectLayer
from engine.maps.tiled.objects import ObjectReader
from engine.maps.tiled.sources import MapSources, PictureRef
from engine.maps.tiled.tile_layer import TileLayer
from engine.maps.tiled.tileset import Tilesets


class _LayerEntry(NamedTuple):
    fields: Fields
    parent: int | None  # an index into the list of entries
    offset: Vec  # with its groups'
    cells: Cells | None
    picture: PictureRef | None


class MapFile:
    """A map's description, read without decoding any picture."""

    def __init__(self, path: Path, library: AssetLibrary) -> None:
        self.path = path
        self.sources = MapSources(library)
        self._entries: list[_LayerEntry] = []
        with errors_for(path):
            fields = self.sources.document(path, "map")
            self.fields = fields
            self.grid = read_grid(fields)
            self.tilesets = Tilesets(self.sources, path, self.grid.orientation == "hexagonal")
            self._objects = ObjectReader(path, self.grid, self.tilesets, self.sources)
            self.is_infinite = fields.flag("infinite")
            size = 0 if self.is_infinite else None
            self._size = fields.integer("width", size, low=0), fields.integer("height", size, low=0)
            self.properties = fields.properties(self.sources.budget)
            for entry in fields.items("tilesets"):
                self.tilesets.add(Fields(entry, "a tileset"))
            self._read_layers(fields, None, Vec(0, 0), 0)
            self._entries = [self._with_cells(entry) for entry in self._entries]
            self._parallax_origin = Vec(fields.number("parallaxoriginx", 0), fields.number("parallaxoriginy", 0))
        self.bounds = (0, 0, *self._size)
        if self.is_infinite:
            filled = (entry.cells.chunk_bounds() for entry in self._entries if entry.cells)
            self.bounds = reduce(union, filled, (0, 0, 0, 0))
            self.bounds = self.bounds if any(self.bounds) else (0, 0, 1, 1)
        self.picture = self._picture()

    @property
    def origin(self) -> Vec:
        """Where Tiled's (0, 0) lies in the map's coordinates."""
        return Vec(0 - self.picture.x, 0 - self.picture.y)

    def make_layers(self, smooth: bool) -> tuple[MapContext, list[MapLayer]]:
        """Every layer, bottom first, each group before what it holds."""
        shared = MapContext(self.grid, self.tilesets, self.sources, self._parallax_origin + self.origin, smooth)
        with errors_for(self.path):
            for entry in self._entries:
                if entry.fields.text("type") == "objectgroup":
                    self._objects.count(entry.fields.items("objects"))
            return shared, list(self._layers(shared))

    def _read_layers(self, group: Fields, parent: int | None, offset: Vec, depth: int) -> None:
        check_depth(depth)
        for values in group.items("layers"):
            self.sources.budget.spend("layers")
            fields = Fields(values, "a layer")
            what = f"the layer {fields.text('name')[:80]!r}"
            kind = fields.text("type", "tilelayer")
            fields.what = what
            if kind not in ("tilelayer", "objectgroup", "imagelayer", "group"):
                raise DecodeError(f"gives {fields.what} the type {kind[:20]!r}, which is not supported.")
            if kind == "tilelayer":
                count_cells(fields, self._size, self.sources.budget)
            elif kind == "objectgroup":
                self.sources.budget.spend("objects", len(fields.items("objects")))
            picture = self.sources.picture_in(fields, self.path) if kind == "imagelayer" else None
            self._entries.append(_LayerEntry(fields, parent, offset + layer_offset(fields), None, picture))
            check_place(fields.what, *self._entries[-1].offset)
            if kind == "group":
                self._read_layers(fields, len(self._entries) - 1, self._entries[-1].offset, depth + 1)

    def _with_cells(self, entry: _LayerEntry) -> _LayerEntry:
        if entry.fields.text("type", "tilelayer") != "tilelayer":
            return entry
        cells = read_cells(entry.fields, self._size, self.sources.budget)
        self.sources.budget.spend(FRAMES_IN_USE, sum(map(self.tilesets.extra_frames, cells.distinct)))
        return entry._replace(cells=cells)

    def _picture(self) -> Rect:
        """Tiled's picture of the map, in its own pixels: the cells, with room for tile and image layers' offsets."""
        offsets = [Vec(0, 0)]
        offsets += [each.offset for each in self._entries if each.fields.text("type") not in ("group", "objectgroup")]
        (left, right), (top, bottom) = (
            (math.floor(min(each)), math.ceil(max(each))) for each in zip(*offsets, strict=True)
        )
        x, y, width, height = self.grid.picture(self.bounds)
        return Rect(x + left, y + top, width + right - left, height + bottom - top)

    def _layers(self, shared: MapContext) -> Iterator[MapLayer]:
        groups: dict[int | None, GroupLayer] = {}
        for index, (fields, parent_index, offset, cells, picture) in enumerate(self._entries):
            parent = groups.get(parent_index)
            kind = fields.text("type")
            layer: MapLayer
            if cells:
                layer = TileLayer(fields, shared, parent, cells, self.origin, None if self.is_infinite else self.bounds)
            elif kind == "imagelayer":
                layer = ImageLayer(fields, shared, parent, picture, self.origin)
            elif kind == "group":
                groups[index] = GroupLayer(fields, shared, parent)
                layer = groups[index]
            else:
                layer = ObjectLayer(fields, shared, parent)
                layer.objects += [self._objects.read(each, offset + self.origin) for each in fields.items("objects")]
            if parent:
                parent.children.append(layer)
            yield layer
