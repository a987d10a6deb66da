"""Version 2 of the checksum: 32 bits for all that a frame shows and does.

It covers each item in view, in order, as it lands on the screen: its look, transform, visible area, colour and blend
mode. It also covers the screen's geometry and the frame's effects. Lengths are rounded, and only integer arithmetic
follows, so every machine agrees. Recordings hold these values: to change a rule here, add a version.

The engine describes items by meaning, and all of this version's digests are worked out here. Some of its rules are
accidents that recordings now hold, such as that a Tiled layer counts up to 128 pixels beyond the view.
"""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.frame.display_list import DisplayList
from engine.frame.items import ItemTable
from engine.frame.looks import Borders, LocalBox, Look, MeshContent, Outline, PolygonContent, Typeface
from engine.frame.tiles import Span, TileContent, TileLook, TileLooks, TileSnapshot
from engine.geometry.vectors import Rect

Effect = tuple[str, str, Any]  # a kind such as "sound" or "store", a name and a plain value

STEPS = 8  # to a unit
STEPS_ACROSS = 320 * STEPS  # at least, for a game whose units are large
_ROUNDING = 0.0137  # keeps round numbers off the boundary between two steps
_THINNEST = 0.0013  # units; an item with less in view is left out
_INTEGER_BITS = 1.5 * 2**52  # adding it rounds a float, and leaves the integer in the low bits
_WEIGHTS = np.array(
    [
        0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5,
        0xD6E8FEB86659FD93, 0xA0761D6478BD642F, 0xE7037ED1A0B428DB, 0x8EBC6AF09C88C6E3, 0x589965CC75374CC3,
    ],
    np.uint64,
)  # fmt: skip
_COLOR, _BLEND, _ORDER, _MIX = map(
    np.uint64, (0x1D8E4E27C47D124F, 0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53, 0xBF58476D1CE4E5B9)
)
_EXACT = {int, str, bool}
_encode = json.JSONEncoder(sort_keys=True, check_circular=False).encode
_HALF = np.uint64(32)

_DETAIL_STEPS = 4096  # to a unit of a number in a digest
_DETAIL_ROUNDING = 0.5137  # not a half, so that no round number lies on the boundary between two steps
_POINT_STEPS = 16  # to a unit, of a vertex on the screen or of a tile's corner
_UV_STEPS = 4096  # across a mesh's picture
_TILE_MARGIN = 128

_tile_digests: WeakKeyDictionary[TileLooks, NDArray[np.float64]] = WeakKeyDictionary()
_last_cells: WeakKeyDictionary[TileSnapshot, tuple[Span, LocalBox, int]] = WeakKeyDictionary()


class Frame(NamedTuple):
    """What one step produced. `picture` is None if an exception cut it short."""

    picture: DisplayList | None
    effects: Sequence[Effect] = ()


class VisibleItems:
    """The items in view in some pictures, rounded as the checksum sees them. Columns have an entry for each item."""

    def __init__(self, pictures: Sequence[DisplayList], without: Sequence[int] = ()) -> None:
        """Items whose look has a digest in `without` are left out."""
        self.pictures = pictures
        table = self._table = ItemTable(pictures)
        digests, boxes = _digests_and_boxes(table)
        transform = table.transform_of(boxes)
        clip = table.clip
        color = table.color
        # The untrimmed box, not the art's bounds, so that packing and glyphs play no part.
        high = np.maximum(transform[0:2], 0)
        high += np.maximum(transform[2:4], 0)
        high += transform[4:]
        low = high - np.abs(transform[0:2])
        low -= np.abs(transform[2:4])
        np.maximum(low, clip[:2], out=low)
        np.minimum(high, clip[2:], out=high)
        has_area = high - low > _THINNEST
        in_view = has_area[0] & has_area[1] & (color[:, 3] > 0)
        if without:
            in_view &= ~np.isin(digests, np.array(without, np.uint64))
        rows = self._rows = np.flatnonzero(in_view)
        self.ends: list[int] = rows.searchsorted(table.ends).tolist()
        self.digests: NDArray[np.uint64] = digests.take(rows)
        self._paint = color.view("<u4")[:, 0].take(rows), table.blend.take(rows)

        geometry = self._geometry = np.concatenate([part.take(rows, axis=1) for part in (transform, low, high)])
        lines = np.flatnonzero(self.digests == np.uint64(_digest("shape", "line", ())))
        if len(lines):
            geometry[:6, lines] = _left_to_right(geometry[:6, lines])
        sizes = [picture.size for picture in pictures]
        is_one_size = len(set(sizes)) == 1
        geometry *= steps_of(sizes[0]) if is_one_size else np.array(list(map(steps_of, sizes)))[table.frame[rows]]
        geometry += _ROUNDING
        geometry += _INTEGER_BITS

    def span(self, index: int) -> slice:
        """The items of one picture."""
        return slice(self.ends[index - 1] if index else 0, self.ends[index])

    def checksums(self) -> list[int]:
        """32 bits for each picture."""
        starts = np.array([0, *self.ends], np.int64)
        order = np.arange(len(self._rows), dtype=np.int64) - starts[:-1].repeat(np.diff(starts).astype(np.intp))
        words = np.einsum("i,ij->j", _WEIGHTS, self._geometry.view(np.uint64))
        words += self.digests + order.view(np.uint64) * _ORDER
        for column, weight in zip(self._paint, (_COLOR, _BLEND), strict=True):
            words += column.astype(np.uint64) * weight
        for _ in range(2):
            words ^= words >> _HALF
            words *= _MIX
        sums = zip(self.sums(words), self.pictures, strict=True)
        return [(total >> 32) ^ _screen_checksum(screen_of(picture)) for total, picture in sums]

    def sums(self, values: NDArray[np.uint64]) -> list[int]:
        """The sum of each picture's values, in 64 bits."""
        totals = np.zeros(len(values) + 1, np.uint64)
        values.cumsum(out=totals[1:])
        return np.diff(totals[[0, *self.ends]]).tolist()

    def columns(self, index: int) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """One picture's look indices, and 12 rows: the transform, the visible area, the colour and the blend mode."""
        span = self.span(index)
        geometry = (self._geometry[:, span] - _INTEGER_BITS).clip(-(2**50), 2**50).astype(np.int64)
        return self._table.look[self._rows[span]], np.vstack([geometry, *(column[span] for column in self._paint)])

    def look_index(self, item: int) -> int:
        """An item's index into its picture's looks."""
        return int(self._table.look[self._rows[item]])


def _digests_and_boxes(table: ItemTable) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
    """Each item's digest, and its box in its own coordinates."""
    digests = table.per_look(look_digest)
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
        look = table.frames[frame].looks[index]
        if isinstance(content, TileContent):
            tile_boxes[row], cells = _tile_cells(content)
            found.append(_digest(look.kind, look.name, (cells,)))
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


def look_digest(look: Look) -> int:
    """64 bits for a look, without its box. That of an item with a content is in `VisibleItems.digests`."""
    _, _, width, height = look.box
    own = look.details
    details: tuple[Any, ...] = ()
    if isinstance(own, Typeface):
        details = own.font or ("bold" if own.bold else None), look.smooth, *_line_breaks(look)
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
    traits = look_digest(tile.look), tile.color, tile.blend, *map(_in_steps, (width, height, rotation))
    return crc32(ascii(traits).encode())


def _left_to_right(transform: NDArray[np.float64]) -> NDArray[np.float64]:
    """A line looks the same from either end, so those that run left, or straight up, are turned round."""
    is_backwards = transform[0] + transform[1] * 0.001 < 0
    turned = np.vstack([-transform[:4], transform[4:] + transform[:2] + transform[2:4]])
    return np.where(is_backwards, turned, transform)


def steps_of(size: tuple[float, float]) -> float:
    """How many steps of rounding go to a unit, in a viewport of this size."""
    return max(STEPS, round(STEPS_ACROSS / min(size)))


def screen_of(picture: DisplayList) -> tuple[Any, ...]:
    """All that affects a picture apart from its items."""
    return picture.size, picture.scale, picture.letterbox, picture.background


@lru_cache(maxsize=16)
def _screen_checksum(screen: tuple[Any, ...]) -> int:
    return crc32(_encode(rounded(screen)).encode())


def effects_checksum(effects: Sequence[Effect]) -> int:
    """32 bits for a frame's effects, in whatever order they came. 0 if it has none."""
    return crc32("".join(sorted(_encode(rounded(effect)) for effect in effects)).encode())


def rounded(value: Any) -> Any:
    """A plain value without its floats' last digits. 1.0 becomes 1, and a tuple a list."""
    if isinstance(value, float):
        value = float(f"{round(value, 6):.11g}")
        return int(value) if value.is_integer() else value
    if isinstance(value, (list, tuple)):
        return [item if type(item) in _EXACT else rounded(item) for item in value]
    if isinstance(value, dict):
        return {key: item if type(item) in _EXACT else rounded(item) for key, item in value.items()}
    return value
