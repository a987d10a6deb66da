"""The objects of a map's object layers, and their templates."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from engine.assets.limits import DecodeError, damaged, errors_for
from engine.geometry.vectors import Rect, Vec
from engine.maps.tiled.fields import (
    CHARACTERS,
    DETAILS,
    FRAMES_IN_USE,
    MAX_TEXT_LENGTH,
    POINTS,
    Budget,
    Fields,
    Properties,
    check_place,
)
from engine.maps.tiled.grid import MapGrid
from engine.maps.tiled.sources import MapSources
from engine.maps.tiled.tileset import Tile, Tilesets

SHAPES = ("polygon", "polyline", "ellipse", "capsule", "point", "text")
_INHERITED = ("id", "name", "gid", "x", "y", "width", "height", "rotation", "visible", "opacity")
ALIGNMENTS = {
    "topleft": (0, 0),
    "top": (0.5, 0),
    "topright": (1, 0),
    "left": (0, 0.5),
    "center": (0.5, 0.5),
    "right": (1, 0.5),
    "bottomleft": (0, 1),
    "bottom": (0.5, 1),
    "bottomright": (1, 1),
}


@dataclass(eq=False)
class MapObject:
    """Something placed on an object layer. Its positions are in the map's coordinates, as it is drawn."""

    id: int
    name: str
    type: str
    """Its class in Tiled, or its tile's."""
    shape: str
    """One of "rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "tile" and "text"."""
    rect: Rect
    """The upright rectangle around it. A point's has no size."""
    position: Vec = field(repr=False)
    """The point that Tiled gives as its X and Y, about which it is rotated."""
    points: list[Vec] = field(repr=False)
    """The vertices of a polygon or polyline; empty for other shapes."""
    corners: list[Vec] = field(repr=False)
    """The corners of any other shape's box, which may be rotated or isometric: clockwise from its top left."""
    size: Vec = field(repr=False)
    """The width and height of that box."""
    rotation: float = field(repr=False)
    """Degrees clockwise."""
    properties: Properties = field(repr=False)
    """Its custom properties, over those of its template and its tile."""
    tile: Tile | None = field(repr=False)
    text: str = field(repr=False)
    visible: bool = field(repr=False)
    """Set it to False to stop the map from drawing a tile or text object."""
    opacity: float = field(repr=False)
    text_style: dict[str, object] = field(repr=False)
    """Options for `canvas.text`."""

    def __hash__(self) -> int:
        return self.id


class _Template(NamedTuple):
    fields: Fields
    property_count: int  # with those within classes and lists


_NO_TEMPLATE = _Template(Fields({}, ""), 0)


class ObjectReader:
    """Reads the objects of one map."""

    def __init__(self, path: Path, grid: MapGrid, tilesets: Tilesets, sources: MapSources) -> None:
        self._path = path
        self._grid = grid
        self._tilesets = tilesets
        self._sources = sources
        self._templates: dict[str, _Template] = {}

    def count(self, objects: list[object]) -> None:
        """Count what objects hold and inherit, so that too much is refused before any of them is read."""
        budget = self._sources.budget
        for values in objects:
            own, template, fields = self._with_template(values)
            if template.property_count:
                budget.spend(DETAILS, template.property_count)
            if "gid" in fields and (tile := self._tilesets.tile(fields.gid("gid"))):
                budget.spend(DETAILS, len(tile.properties))
                budget.spend(FRAMES_IN_USE, self._tilesets.extra_frames(tile.gid))
            for shape in fields.values.keys() & {"polygon", "polyline"}:
                budget.spend(POINTS, len(fields.items(shape)))
            if "text" in fields:
                length = len(fields.child("text").text("text"))
                if length > MAX_TEXT_LENGTH:
                    raise DecodeError(
                        f"gives {own.what} a text of {length:,} characters; the limit is {MAX_TEXT_LENGTH:,}. "
                        "Shorten it, or keep it in a property."
                    )
                budget.spend(CHARACTERS, length)

    def read(self, values: object, offset: Vec) -> MapObject:
        """An object that has been counted. `offset` is where Tiled's (0, 0) lies for its layer."""
        own, (template, _), fields = self._with_template(values)
        tile = self._tilesets.tile(fields.gid("gid", 0))
        shape = "tile" if tile else next((each for each in SHAPES if fields.values.get(each)), "rectangle")
        size = Vec(fields.number("width", 0), fields.number("height", 0))
        x, y, rotation = (fields.number(key, 0) for key in ("x", "y", "rotation"))
        position = Vec(*self._grid.project(x, y))
        if tile and tile.image:
            size, relative = self._tile_box(tile, size)
        elif shape in ("polygon", "polyline"):
            vertices = (Fields(each, f"a point of {own.what}") for each in fields.items(shape))
            relative = [self._grid.project(x + each.number("x"), y + each.number("y")) - position for each in vertices]
        else:
            relative = _corners(Vec(0, 0), size)
            if shape != "text":
                relative = [self._grid.project(x + corner.x, y + corner.y) - position for corner in relative]
        placed = [(each.rotated(rotation) if rotation else each) + position + offset for each in relative]
        has_points = shape in ("polygon", "polyline")
        points = placed if has_points else []
        corners = [] if has_points else placed
        rect = _around(placed)
        if shape in ("tile", "text"):
            check_place(own.what, rect.x, rect.y, rect.right, rect.bottom, *size)
        properties = dict(tile.properties) if tile else {}
        properties |= template.properties(Budget()) | own.properties(self._sources.budget)
        kind = own.text("type") or own.text("class") or template.text("type") or template.text("class")
        text = fields.child("text") if shape == "text" else Fields({}, "")
        style = _text_style(text, size) if shape == "text" else {}
        return MapObject(
            id=fields.gid("id", 0),
            name=fields.text("name"),
            type=kind or (tile.type if tile else ""),
            shape=shape,
            rect=rect,
            position=position + offset,
            points=points,
            corners=corners,
            size=size,
            rotation=rotation,
            properties=properties,
            tile=tile,
            text=text.text("text"),
            visible=fields.flag("visible", True),
            opacity=min(max(fields.number("opacity", 1), 0), 1),
            text_style=style,
        )

    def _with_template(self, values: object) -> tuple[Fields, _Template, Fields]:
        """An object's own fields, its template, and the fields of the two together."""
        own = Fields(values, "an object")
        own.what = f"object {own.text('id') or own.text('name')!r:.80}"
        if "template" not in own:
            return own, _NO_TEMPLATE, own
        template = self._template(own.text("template"))
        inherited = template.fields.values
        has_shape = any(shape in own.values for shape in SHAPES)
        keys = _INHERITED if has_shape else (*_INHERITED, *SHAPES)
        merged = {key: inherited[key] for key in keys if key in inherited}
        return own, template, Fields(merged | own.values, own.what)

    def _tile_box(self, tile: Tile, size: Vec) -> tuple[Vec, list[Vec]]:
        """The size that a tile object is drawn at, and its corners about the object's position."""
        frame = tile.image
        tileset = tile.tileset
        assert frame is not None
        natural = Vec(frame.source_width, frame.source_height) / frame.scale
        size = Vec(size.x or natural.x, size.y or natural.y)
        across, down = ALIGNMENTS.get(tileset.alignment, (0.5 if self._grid.orientation == "isometric" else 0, 1))
        scale_x = size.x / natural.x
        scale_y = size.y / natural.y
        if tileset.keeps_aspect:
            scale_x = min(scale_x, scale_y)
            scale_y = scale_x
        drawn = Vec(natural.x * scale_x, natural.y * scale_y)
        corner = Vec(tileset.offset.x * scale_x - across * size.x, tileset.offset.y * scale_y - down * size.y)
        return drawn, _corners(corner + (size - drawn) / 2, drawn)

    def _template(self, written: str) -> _Template:
        if written not in self._templates:
            self._sources.budget.spend("templates")
            path = self._sources.find(self._path, written, "template")
            with errors_for(path):
                document = self._sources.document(path, "template")
                found, tilesets = (
                    document.items(f"{key}s") or [document.values.get(key)] for key in ("object", "tileset")
                )
                if not found[0]:
                    raise damaged("it holds no object")
                values = Fields(found[0], "its object").values
                gid = Fields(values, "its object").gid("gid", 0)
                if gid and tilesets[0]:
                    values = values | {"gid": self._tilesets.gid_for(Fields(tilesets[0], "its tileset"), path, gid)}
                fields = Fields(values, f"the template {path.name}")
                counter = Budget()
                fields.properties(counter)
            self._templates[written] = _Template(fields, counter.spent(DETAILS))
        return self._templates[written]


def _corners(corner: Vec, size: Vec) -> list[Vec]:
    return [corner, corner + (size.x, 0), corner + size, corner + (0, size.y)]


def _around(points: list[Vec]) -> Rect:
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def _text_style(text: Fields, size: Vec) -> dict[str, object]:
    align = text.text("halign")
    valign = text.text("valign")
    return {
        "size": min(text.number("pixelsize", 16, low=1), 256),
        "color": text.color("color") or (0, 0, 0, 255),
        "bold": text.flag("bold"),
        "align": align if align in ("center", "right") else "left",
        "valign": {"center": "middle", "bottom": "bottom"}.get(valign, "top"),
        "rect": _text_box(size, align, text.flag("wrap")),
    }


def _text_box(size: Vec, align: str, wrap: bool) -> Rect:
    """Text that does not wrap gets a box wide enough for any line, about the edge that it is aligned to."""
    extra = 0 if wrap else 4096
    return Rect(-extra * {"center": 0.5, "right": 1}.get(align, 0), 0, max(size.x, 1) + extra, max(size.y, 1))
