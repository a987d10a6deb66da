"""Version 2 of the checksum: 32 bits for all that a frame shows and does.

It covers each item in view as `visible.py` describes, the screen's geometry and the frame's effects. Recordings hold
these values, so no rule here may change.

The engine describes items by meaning, and all of this version's digests are worked out here. Some of its rules are
accidents that recordings now hold, such as that a Tiled layer counts up to 128 pixels beyond the view.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.frame.items import ItemTable
from engine.frame.looks import Borders, CompositeContent, LocalBox, Look, MeshContent, Outline, PolygonContent, Typeface
from engine.frame.scene import Scene, item_table
from engine.frame.tiles import Span, TileContent, TileLook, TileLooks, TileSnapshot
from engine.geometry.vectors import Rect
from simulator.recording.checksums.visible import PlainEffect, VisibleItems, effects_checksum

_EFFECT_KINDS = ("vibrate", "keyboard", "store", "delete", "end")  # and "sound"
_DETAIL_STEPS = 4096  # to a unit of a number in a digest
_DETAIL_ROUNDING = 0.5137  # not a half, so that no round number lies on the boundary between two steps
_POINT_STEPS = 16  # to a unit, of a vertex on the screen or of a tile's corner
_UV_STEPS = 4096  # across a mesh's picture
_TILE_MARGIN = 128

_tile_digests: WeakKeyDictionary[TileLooks, NDArray[np.float64]] = WeakKeyDictionary()
_last_cells: WeakKeyDictionary[TileSnapshot, tuple[Span, LocalBox, int]] = WeakKeyDictionary()


class Version2:
    """It knows a picture or a sound by its name, and of a sound it covers only the start."""

    def visible_items(self, scenes: Sequence[Scene], without: Sequence[int] = ()) -> VisibleItems:
        """What these scenes have in view, but for the items whose digest is in `without`."""
        table = item_table(scenes)
        digests, boxes = _digests_and_boxes(scenes, table)
        line = _digest("shape", "line", ())
        return VisibleItems(scenes, table, digests=digests, boxes=boxes, line=line, without=without)

    def covered_effects(self, frame: int, effects: Sequence[PlainEffect]) -> list[PlainEffect]:
        """The kinds that there were when this version was made, with the values that they had."""
        covered: list[PlainEffect] = []
        for kind, name, value in effects:
            if kind == "sound":
                covered.append((kind, name, (value.volume, value.loop)))
            elif kind in _EFFECT_KINDS:
                covered.append((kind, name, value))
        return covered

    def effects_checksum(self, covered: Sequence[PlainEffect]) -> int:
        """Each counts whole."""
        return effects_checksum(covered)

    def changed_pictures(self, scene: Scene) -> list[str]:
        """It cannot tell."""
        return []


def _digests_and_boxes(scenes: Sequence[Scene], table: ItemTable) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
    """Each item's digest, and its box in its own coordinates."""
    digests = table.per_look(_look_digest)
    if not table.contents:
        return digests, table.box
    rows = [row for row, _ in table.contents]
    frames = table.frame[rows].tolist()
    looks = table.look[rows].tolist()
    matrices = map(tuple, table.placement[:4, rows].T.tolist())
    known: dict[tuple[Any, ...], int] = {}  # most polygons and meshes are as they were in the frame before
    found = []
    tile_boxes = {}
    for (row, content), frame, index, matrix in zip(table.contents, frames, looks, matrices, strict=True):
        look = scenes[frame].look(index)
        if isinstance(content, TileContent):
            tile_boxes[row], cells = _tile_cells(content)
            found.append(_digest(look.kind, look.name, (cells,)))
            continue
        if isinstance(content, CompositeContent):
            mask = content.mask and Version2().visible_items([Scene(content.mask)]).checksums()[0]
            found.append(_digest(look.kind, look.name, (mask, content.invert)))
            continue
        key = look, content, matrix
        if key not in known:
            if isinstance(content, MeshContent):
                details = _mesh_details(look, content, matrix)
            else:
                details = _polygon_details(content, matrix)
            known[key] = _digest(look.kind, look.name, details)
        found.append(known[key])
    digests[rows] = np.array(found, np.uint64)
    boxes = table.box.copy()
    boxes.T[list(tile_boxes)] = np.array(list(tile_boxes.values())).reshape(-1, 4)
    return digests, boxes


def _look_digest(look: Look) -> int:
    """64 bits for a look, without its box. That of an item with a content is in `VisibleItems.digests`."""
    _, _, width, height = look.box
    own = look.details
    details: tuple[Any, ...] = ()
    if isinstance(own, Typeface):
        details = own.font or ("bold" if own.bold else None), look.smooth, *_line_breaks(look)
        if own.additions:
            details += (ascii(own.additions),)
    elif look.kind == "sprite" and look.pictures:
        details = _picture_details(look)
        if isinstance(own, Borders):
            details += own.top / height, own.right / width, own.bottom / height, own.left / width
    elif isinstance(own, Outline) and look.name == "rect":
        details = own.radius / min(width, height), own.thickness / min(width, height)
    elif isinstance(own, Outline):
        details = (own.thickness / own.radius,)
    return _digest(look.kind, look.name, details)


@lru_cache(maxsize=1024)
def _digest(kind: str, name: str, details: tuple[Any, ...]) -> int:
    text = ascii([kind, name, *map(_in_steps, details)])
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


def _in_steps(detail: Any) -> Any:
    if detail is None or isinstance(detail, str):
        return detail
    return math.floor(detail * _DETAIL_STEPS + _DETAIL_ROUNDING)


def _picture_details(look: Look) -> tuple[Any, ...]:
    """Art from a file is known by its name alone, and a picture made in code by its pixels too."""
    (picture,) = look.pictures
    image = picture.image
    flags = look.smooth + 4 * look.white
    return flags, None if image.path else f"{image.digest:x} {picture.x} {picture.y}"


def _line_breaks(look: Look) -> list[str | float]:
    """What sets apart two layouts of one text that have the same bounds."""
    lines = look.layout.lines
    breaks = [line.text for line in lines[1:]]
    if len({line.width for line in lines}) > 1:
        breaks.append(look.layout.alignment)
    return breaks


def _polygon_details(polygon: PolygonContent, matrix: Sequence[float]) -> tuple[Any, ...]:
    a, b, c, d = matrix
    points = _points_digest(polygon.points, matrix, _POINT_STEPS)
    return points, polygon.width * math.sqrt(abs(a * d - b * c)), polygon.closed


def _mesh_details(look: Look, mesh: MeshContent, matrix: Sequence[float]) -> tuple[Any, ...]:
    vertices = _points_digest(mesh.vertices, matrix, _POINT_STEPS)
    surface = crc32(mesh.colors, crc32(mesh.triangles))
    if not look.pictures:
        return vertices, surface
    uvs = _points_digest(mesh.uvs, (1, 0, 0, 1), _UV_STEPS)
    first_uv = np.frombuffer(mesh.uvs, count=2).tolist()
    return vertices, surface, uvs, *first_uv, *_picture_details(look), mesh.repeat


def _points_digest(data: bytes, matrix: Sequence[float], steps: float) -> int:
    """Stands for how points lie about the first of them, as finely as `matrix` shows, whatever their last digits."""
    a, b, c, d = matrix
    points = np.frombuffer(data).reshape(-1, 2)
    offsets = points - points[0]
    offsets *= steps * math.hypot(a, b), steps * math.hypot(c, d)
    offsets += _DETAIL_ROUNDING
    return crc32(np.floor(offsets, out=offsets).astype("<i8", order="C"))


def _tile_cells(content: TileContent) -> tuple[LocalBox, int]:
    """The box around the cells that count, which is empty if none do, and their digest."""
    snapshot, area = content
    if snapshot.from_tiled:
        x, y, width, height = area
        margin = _TILE_MARGIN
        area = Rect(x // margin * margin, y // margin * margin, round(width) + margin + 1, round(height) + margin + 1)
    span = snapshot.span(area)
    last = _last_cells.get(snapshot)
    if last is None or last[0] != span:
        last = _last_cells[snapshot] = (span, *_measure_cells(snapshot, span))
    return last[1:]


def _measure_cells(snapshot: TileSnapshot, span: Span) -> tuple[LocalBox, int]:
    tiles, indices, _, _, edges = snapshot.cells_in(span)
    if not len(indices):
        return (0, 0, 0, 0), 0
    if tiles not in _tile_digests:
        _tile_digests[tiles] = np.array([_tile_digest(tile) for tile in tiles], np.float64)
    left, top = edges[:2].min(axis=1).tolist()
    right, bottom = edges[2:].max(axis=1).tolist()
    edges[:2] -= (left,), (top,)
    edges[:2] *= _POINT_STEPS
    edges[:2] += _DETAIL_ROUNDING
    edges[2] = _tile_digests[tiles].take(indices)
    return (left, top, right - left, bottom - top), crc32(edges[:3].astype("<i8").tobytes())


def _tile_digest(tile: TileLook) -> int:
    _, _, width, height = tile.look.box
    rotation = tile.rotation % 360
    if rotation == 270:  # it counts as the same picture mirrored both ways and turned by 90°
        width = -width
        height = -height
        rotation = 90
    traits = _look_digest(tile.look), tile.color, tile.blend, *map(_in_steps, (width, height, rotation))
    return crc32(ascii(traits).encode())
