"""Version 3 of the checksum: 32 bits for all that can be seen and heard in a frame, and for what it stores.

Unlike version 2 it knows a picture, a sound or a font by its content and not by its name, takes only the cells of a
tile layer that are in view, and covers every audible change. Recordings hold these values, so no rule here may change.

It can be extended all the same. A new kind of effect is covered by its plain value, and a new field of a `Look`, of its
details or of `Heard` only where it differs from its default. A new kind of content needs a case in `_describe`.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import ChainMap
from collections.abc import Sequence
from functools import lru_cache, partial
from hashlib import blake2b
from itertools import accumulate, pairwise
from numbers import Real
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.assets.bitmap_font import BitmapFont
from engine.assets.images.image import Frame, Image, Pixels, premultiply
from engine.frame.items import ItemTable
from engine.frame.looks import Borders, CompositeContent, LocalBox, Look, MeshContent, PolygonContent, Typeface
from engine.frame.scene import Scene, item_table
from engine.frame.tiles import TileCells, TileContent, TileLook, TileLooks, TileSnapshot
from engine.geometry.vectors import Rect
from engine.text.font_list import BOLD, REGULAR
from engine.text.glyphs import PageRegion
from simulator.device.audio.summary import SoundIdentity
from simulator.device.services.speaker import Command
from simulator.recording.checksums.audible import AudibleChanges
from simulator.recording.checksums.visible import THINNEST, PlainEffect, VisibleItems, effects_checksum, steps_of
from simulator.recording.fingerprints import Fingerprints
from simulator.recording.thumbnails import thumbnail

HEARD = "heard"
"""The kind of the effect that stands for all the speaker's commands. Its value has the fields of `Heard`."""

_STEPS = 4096  # to a unit of a number in a digest
_CELL_STEPS = 16  # to a unit, of a tile's corner
_ROUNDING = 0.5137  # not a half, so that no round number lies on the boundary between two steps
_OWN_FIELDS = ("kind", "name", "box", "details", "pictures", "layout")  # of a look, each with a rule of its own
_OTHER_FIELDS = sorted(entry for entry in Look._field_defaults.items() if entry[0] not in _OWN_FIELDS)
_OTHER_DEFAULTS = tuple(default for _, default in _OTHER_FIELDS)
_other_fields = attrgetter(*(field for field, _ in _OTHER_FIELDS))
_POINT_BYTES = 16
_NO_BOX = (0.0, 0.0, 0.0, 0.0)

# These change no checksum.
_AREA_MARGIN = 1 / 8  # of the view, around which a layer's cells are kept while it scrolls
_WIDE_MARGIN = 2 / 3  # once it has scrolled out of those. The cells of an animated layer seldom last so long
_MAX_VIEWS = 64  # kept for each layer
_pixel_digests: WeakKeyDictionary[Image, dict[tuple[Any, ...], str]] = WeakKeyDictionary()
_thumbnails: WeakKeyDictionary[Image, dict[str, bytes]] = WeakKeyDictionary()


Shape = PolygonContent | MeshContent


class _PlacedShape(NamedTuple):
    """A polygon or a mesh, and how many steps of rounding go to one of its own units."""

    look: int
    content: Shape
    across: float
    down: float


class SoundFiles(Protocol):
    """What the checksum asks about a sound's file. The speaker answers, from its host."""

    def duration(self, path: Path) -> float:
        """Its length in seconds."""

    def identity(self, path: Path) -> SoundIdentity:
        """What it holds."""


class Version3:
    """The checksums of one session."""

    def __init__(self, fingerprints: Fingerprints, sounds: SoundFiles) -> None:
        self._fingerprints = fingerprints
        self._sounds = sounds
        self._audible = AudibleChanges(sounds.duration, self._sound_digest)
        self._sound_digests: dict[tuple[str, Path], str] = {}
        self._font_digests: dict[Path, int] = {}
        self._glyphs: WeakKeyDictionary[BitmapFont, dict[PageRegion, Frame]] = WeakKeyDictionary()
        self._pictures: WeakKeyDictionary[Frame, tuple[str, bool]] = WeakKeyDictionary()
        self._tiles: WeakKeyDictionary[TileLooks, NDArray[np.uint64]] = WeakKeyDictionary()
        self._areas: WeakKeyDictionary[TileSnapshot, _TileArea] = WeakKeyDictionary()
        self._shapes: dict[_PlacedShape, int] = {}  # the last batch's
        self._changed: dict[int, list[str]] = {}  # the changed pictures of a look, a tile or an item, by its digest
        self._line_digest = self._look_digest(Look("shape", "line"))

    def visible_items(self, scenes: Sequence[Scene], without: Sequence[int] = ()) -> VisibleItems:
        """What these scenes have in view, but for the items whose digest is in `without`."""
        table = item_table(scenes)
        digests, boxes = self._describe(scenes, table)
        return VisibleItems(scenes, table, digests=digests, boxes=boxes, line=self._line_digest, without=without)

    def changed_pictures(self, scene: Scene) -> list[str]:
        """The names of the pictures in view that differ from those of the recording that is played."""
        return self._changed_among(self.visible_items([scene]).digests)

    def covered_effects(self, frame: int, effects: Sequence[PlainEffect]) -> list[PlainEffect]:
        """The speaker's commands give way to the changes that can be heard. Every other effect counts as it is."""
        commands = [value for _, _, value in effects if isinstance(value, Command)]
        covered = [effect for effect in effects if not isinstance(effect[2], Command)]
        if commands:
            for name, heard in self._audible.apply(frame, commands):
                covered.append((HEARD, name, _set_fields(heard)))
        return covered

    def effects_checksum(self, covered: Sequence[PlainEffect]) -> int:
        """A sound's name is only there for messages."""
        return effects_checksum([(kind, "" if kind == HEARD else name, value) for kind, name, value in covered])

    # Items

    def _describe(self, scenes: Sequence[Scene], table: ItemTable) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
        """Each item's digest, and its box in its own coordinates."""
        digests = table.per_look(self._look_digest)
        if not table.contents:
            return digests, table.box
        tiles: list[Any] = []
        composites: list[Any] = []
        shapes: list[Any] = []
        for entry in table.contents:
            if type(entry[1]) is TileContent:
                tiles.append(entry)
            elif type(entry[1]) is CompositeContent:
                composites.append(entry)
            else:
                shapes.append(entry)
        boxes = table.box
        if tiles:
            rows, contents = zip(*tiles, strict=True)
            found, tile_boxes = zip(*map(self._tile_layer, contents, digests.take(rows).tolist()), strict=True)
            digests.put(rows, np.array(found, np.uint64))
            boxes = boxes.copy()
            boxes.T[list(rows)] = tile_boxes
        if composites:
            rows, contents = zip(*composites, strict=True)
            digests.put(rows, np.array(self._composites(contents, digests.take(rows).tolist()), np.uint64))
        if shapes:
            rows, contents = zip(*shapes, strict=True)
            steps = np.array([steps_of(scene.size) for scene in scenes]).take(table.frame.take(rows))
            matrices = table.placement[:4].take(rows, axis=1).T.tolist()
            looks = digests.take(rows).tolist()
            digests.put(rows, np.array(self._shape_digests(contents, looks, steps.tolist(), matrices), np.uint64))
        return digests, boxes

    def _composites(self, contents: Sequence[CompositeContent], looks: list[int]) -> list[int]:
        masks = iter(self._drawings([content.mask for content in contents if content.mask]))
        digests = []
        for content, look in zip(contents, looks, strict=True):
            mask, changed = next(masks) if content.mask else (None, [])
            digests.append(_digest(look, mask, content.invert))
            if changed:
                self._changed[digests[-1]] = changed
        return digests

    def _shape_digests(
        self, contents: Sequence[Shape], looks: list[int], steps: list[float], matrices: list[list[float]]
    ) -> list[int]:
        """Of polygons and meshes. Those that the last batch had are not worked out again, as most stay the same."""
        keys = []
        for content, look, to_a_unit, (a, b, c, d) in zip(contents, looks, steps, matrices, strict=True):
            keys.append(_PlacedShape(look, content, to_a_unit * math.hypot(a, b), to_a_unit * math.hypot(c, d)))
        known = {key: self._shapes.get(key, 0) for key in keys}
        new = [key for key, digest in known.items() if not digest]
        for key, outline in zip(new, _outline_digests(new), strict=True):
            known[key] = _digest(key.look, outline, *_rest_of_shape(key))
            if key.look in self._changed:
                self._changed[known[key]] = self._changed[key.look]
        self._shapes = known
        return [known[key] for key in keys]

    def _drawings(self, drawings: Sequence[Any]) -> list[tuple[int, list[str]]]:
        """The checksum and the changed pictures of each mask or drawn image, which is a frame of its own."""
        if not drawings:
            return []
        items = self.visible_items([Scene(drawing) for drawing in drawings])
        found = []
        for index, checksum in enumerate(items.checksums()):
            found.append((checksum, self._changed_among(items.digests[items.span(index)]) if self._changed else []))
        return found

    def _look_digest(self, look: Look) -> int:
        """64 bits for a look, without its box, and without any name but a text's or a shape's."""
        parts: list[Any] = [look.kind]
        pictures: Sequence[Frame] = look.pictures
        if look.kind in ("text", "shape"):
            parts.append(str(look.name))
        if look.kind == "text":
            pictures = self._add_text(look, parts)
        elif look.details is not None:
            _add_lengths(look, parts)
        values = _other_fields(look)
        if values != _OTHER_DEFAULTS:
            for (field, default), value in zip(_OTHER_FIELDS, values, strict=True):
                if value != default:
                    parts += field, _in_steps(value)
        changed = []
        for picture in pictures:
            digest, has_changed = self._pictures.get(picture) or self._identify(picture)
            parts.append(digest)
            if has_changed:
                changed.append(picture.name)
        result = _digest(*parts)
        if changed:
            self._changed[result] = changed
        return result

    def _add_text(self, look: Look, parts: list[Any]) -> list[Frame]:
        """Add a text's fonts, line breaks and additions. Returns its pictures, and the bitmap glyphs that it shows."""
        layout = look.layout
        lines = layout.lines
        if len(lines) > 1:
            parts += [line.text for line in lines]
            if len({line.width for line in lines}) > 1:
                parts.append(_in_steps(layout.alignment))
        bitmap_pictures: list[dict[PageRegion, Frame]] = []
        for font in (layout.font, *layout.other_fonts):
            source = font.source
            if isinstance(source, BitmapFont):
                if source not in self._glyphs:
                    self._glyphs[source] = _glyph_pictures(source)
                bitmap_pictures.append(self._glyphs[source])
                continue
            if source not in (REGULAR, BOLD):
                parts.append(self._font_digest(source))
            parts.append(source == BOLD)
            # A variable font's regular weight goes without saying.
            if font.weight and font.weight > 400:
                parts.append(_in_steps(font.weight))
        assert isinstance(look.details, Typeface)
        if additions := look.details.additions:
            parts += [line.text for line in lines]
            parts.append(_in_steps(additions))
        if not bitmap_pictures:
            return list(layout.pictures)
        glyphs = [glyph for glyph in layout.glyphs if isinstance(glyph.source, PageRegion)]
        left, top, _, height = look.box
        if glyphs and height:
            boxes = np.array([glyph.box for glyph in glyphs]) - (left, top, 0, 0)
            parts.append(_array_digest(boxes * (_STEPS / height)))
        pictures = bitmap_pictures[0] if len(bitmap_pictures) == 1 else ChainMap(*bitmap_pictures)
        return [pictures[glyph.source] for glyph in glyphs] + list(layout.pictures)

    def _font_digest(self, path: Path) -> int:
        if path not in self._font_digests:
            self._font_digests[path] = crc32(path.read_bytes())
        return self._font_digests[path]

    def _changed_among(self, digests: NDArray[np.uint64]) -> list[str]:
        names = [name for digest in digests.tolist() for name in self._changed.get(digest, ())]
        return list(dict.fromkeys(names))

    # Tile layers

    def _tile_layer(self, content: TileContent, look: int) -> tuple[int, LocalBox]:
        """The digest of a layer's look and its cells in view, and the box around them."""
        snapshot, view = content
        left, top, width, height = view
        edges = left + THINNEST, top + THINNEST, left + width - THINNEST, top + height - THINNEST
        area = self._areas.get(snapshot)
        if area is None or not area.holds(edges):
            margin = _WIDE_MARGIN if area else _AREA_MARGIN
            rect = view.inset(-margin * min(width, height))
            cells = snapshot.cells(rect)
            area = _TileArea(rect, cells, self._tile_digests(cells))
            self._areas[snapshot] = area
        digest, box, tiles = area.in_view(edges)
        digest ^= look
        if self._changed:
            changed = self._changed_among(tiles)
            if changed:
                self._changed[digest] = changed
        return digest, box

    def _tile_digests(self, cells: TileCells) -> NDArray[np.uint64]:
        """Each cell's. A tile that is never near the view is not looked at, since a tileset may have thousands."""
        if cells.tiles not in self._tiles:
            self._tiles[cells.tiles] = np.zeros(len(cells.tiles), np.uint64)
        known = self._tiles[cells.tiles]
        for index in set(cells.indices[known.take(cells.indices) == 0].tolist()):
            known[index] = self._tile_digest(cells.tiles[index])
        return known.take(cells.indices)

    def _tile_digest(self, tile: TileLook) -> int:
        look = self._look_digest(tile.look)
        _, _, width, height = tile.look.box
        digest = _digest(look, *map(int, tile.color), tile.blend, *map(_in_steps, (width, height, tile.rotation % 360)))
        if look in self._changed:
            self._changed[digest] = self._changed[look]
        return digest

    # Pictures and sounds

    def _identify(self, picture: Frame) -> tuple[str, bool]:
        """Its digest in checksums, and whether it has changed. One made in code is not decoded, so it must be exact."""
        if drawing := getattr(picture.image, "drawing", None):  # it is known by what was drawn, so it needs no pixels
            ((checksum, changed),) = self._drawings([drawing])
            area = picture.x, picture.y, picture.width, picture.height
            self._pictures[picture] = f"{_digest(checksum, area):016x}", bool(changed)
            return self._pictures[picture]
        own = _pixel_digest(picture)
        if picture.image.path is None:
            found = own, self._fingerprints.note_exact("picture", picture.name, own)
        else:
            digest = self._fingerprints.identify("picture", picture.name, own, partial(_thumbnail, picture, own))
            found = digest, self._fingerprints.has_changed("picture", picture.name, own)
        self._pictures[picture] = found
        return found

    def _sound_digest(self, name: str, path: Path) -> str:
        if (name, path) not in self._sound_digests:
            digest, summarise = self._sounds.identity(path)
            self._sound_digests[name, path] = self._fingerprints.identify("sound", name, digest, summarise)
        return self._sound_digests[name, path]


class _TileArea:
    """A layer's cells in and around the view. Those in view change only when its edge crosses a cell's."""

    def __init__(self, rect: Rect, cells: TileCells, digests: NDArray[np.uint64]) -> None:
        self._bounds = rect.left, rect.top, rect.right, rect.bottom
        self._edges = cells.edges
        self._digests = digests
        self._sorted_edges = [sorted(set(edges.tolist())) for edges in cells.edges]
        self._views: dict[tuple[int, ...], tuple[int, LocalBox, NDArray[np.uint64]]] = {}

    def holds(self, view: Sequence[float]) -> bool:
        """Whether it has all the cells of this left, top, right and bottom."""
        left, top, right, bottom = self._bounds
        return left <= view[0] and top <= view[1] and view[2] <= right and view[3] <= bottom

    def in_view(self, view: Sequence[float]) -> tuple[int, LocalBox, NDArray[np.uint64]]:
        """The digest of the cells in view, the box around them, and each one's own digest."""
        left, top, right, bottom = view
        lefts, tops, rights, bottoms = self._sorted_edges
        key = (
            bisect_left(lefts, right),
            bisect_left(tops, bottom),
            bisect_right(rights, left),
            bisect_right(bottoms, top),
        )
        if key not in self._views:
            if len(self._views) >= _MAX_VIEWS:
                self._views.clear()
            edges = self._edges
            shown = ((edges[0] < right) & (edges[1] < bottom) & (edges[2] > left) & (edges[3] > top)).nonzero()[0]
            self._views[key] = _describe_cells(edges.take(shown, axis=1), self._digests.take(shown))
        return self._views[key]


def _describe_cells(edges: NDArray[np.float64], tiles: NDArray[np.uint64]) -> tuple[int, LocalBox, NDArray[np.uint64]]:
    if not len(tiles):
        return 0, _NO_BOX, tiles
    lefts, tops, rights, bottoms = edges
    # For a screen of cells, `argmin` takes a third of the time of `min`.
    left = lefts.item(lefts.argmin())
    top = tops.item(tops.argmin())
    right = rights.item(rights.argmax())
    bottom = bottoms.item(bottoms.argmax())
    corners = edges[:2] - ((left,), (top,))
    corners *= _CELL_STEPS
    digest = _array_digest(corners) << 32 | crc32(tiles.astype("<u8", copy=False).data)
    return digest, (left, top, right - left, bottom - top), tiles


def _add_lengths(look: Look, parts: list[Any]) -> None:
    """Add a look's details. Lengths are shares of its box, so that a transform's scale and its own are alike."""
    assert look.details is not None
    width = abs(look.box[2])
    height = abs(look.box[3])
    side = min(width, height)
    fields = {field: value for field, value in _set_fields(look.details).items() if value}
    if not (fields and side):
        return
    if isinstance(look.details, Borders):
        picture = look.pictures[0]
        fields["picture"] = picture.source_width / picture.scale
    parts.append(_in_steps(width / height))
    for field, value in sorted(fields.items()):
        is_length = isinstance(value, (float, Real)) and not isinstance(value, bool)
        parts += field, _in_steps(value / side if is_length else value)


def _outline_digests(shapes: Sequence[_PlacedShape]) -> list[int]:
    """Of each one's points about its first, as finely as the screen shows them."""
    if not shapes:
        return []
    points = np.frombuffer(b"".join([shape.content[0] for shape in shapes]), np.float64).reshape(-1, 2)
    counts = [len(shape.content[0]) // _POINT_BYTES for shape in shapes]
    starts = [0, *accumulate(counts)]
    moved = points - points.take(starts[:-1], axis=0, mode="clip").repeat(counts, axis=0)
    moved *= np.array([shape[2:] for shape in shapes]).repeat(counts, axis=0)
    whole = _whole_steps(moved)
    return [crc32(whole[start:stop].data) for start, stop in pairwise(starts)]


def _rest_of_shape(shape: _PlacedShape) -> tuple[Any, ...]:
    """All that a polygon or a mesh holds besides its points."""
    content = shape.content
    if isinstance(content, MeshContent):
        return *_surface_of(content.triangles, content.uvs, content.colors), bool(content.repeat)
    width = math.floor(content.width * max(shape.across, shape.down) + _ROUNDING)
    rest = bool(content.filled), width, bool(content.closed)
    return (*rest, "smooth") if content.smooth else rest


@lru_cache(maxsize=16)
def _surface_of(triangles: bytes, uvs: bytes, colors: bytes) -> tuple[int, int, int]:
    """Their digests. A mesh that moves its vertices in every frame seldom changes these."""
    return crc32(triangles), _array_digest(np.frombuffer(uvs, np.float64) * _STEPS), crc32(colors)


def _glyph_pictures(font: BitmapFont) -> dict[PageRegion, Frame]:
    """Each glyph as a picture of its own, so that one which is never shown does not count."""
    pictures = {}
    for code, glyph in font.glyphs.items():
        if glyph.width > 0 and glyph.height > 0:
            page = font.pages[glyph.page]
            name = f"{font.path.stem if font.path else 'font'}: U+{code:04X} in {page.name}"
            region = PageRegion(page, glyph.x, glyph.y, glyph.width, glyph.height)
            pictures[region] = Frame(name, *region, source_width=glyph.width, source_height=glyph.height)
    return pictures


def _pixel_digest(picture: Frame) -> str:
    """Stands for its untrimmed pixels as they are drawn, wherever they lie in a sheet."""
    digests = _pixel_digests.setdefault(_shared(picture.image), {})
    area = picture.x, picture.y, picture.width, picture.height, picture.rotated
    key = *area, picture.left, picture.top, picture.source_width, picture.source_height
    if key not in digests:
        texels = _texels(picture)
        content = blake2b(f"{texels.shape[1]}x{texels.shape[0]}".encode(), digest_size=8)
        content.update(texels.data)
        digests[key] = content.hexdigest()
    return digests[key]


def _thumbnail(picture: Frame, digest: str) -> bytes:
    thumbnails = _thumbnails.setdefault(_shared(picture.image), {})
    if digest not in thumbnails:
        thumbnails[digest] = thumbnail(_texels(picture), picture.image)
    return thumbnails[digest]


def _texels(picture: Frame) -> Pixels:
    pixels = picture.pixels
    if not pixels.size:
        return np.zeros((1, 1, 4), np.uint8)
    return pixels if pixels[..., 3].min() == 255 else premultiply(pixels)


def _shared(image: Image) -> Image:
    """The copy that outlives a session, so that the next one need not read the pixels again."""
    source = image.cached_source
    return source if source is not None and source.pixels is image.pixels else image


def _set_fields(values: Any) -> dict[str, Any]:
    """The fields of a named tuple, but for those that have their default."""
    fields: dict[str, Any] = values._asdict()
    for field, default in values._field_defaults.items():
        if fields[field] == default:
            del fields[field]
    return fields


def _in_steps(value: Any) -> Any:
    """A value without its floats' last digits."""
    if type(value) is not float:
        if value is None or isinstance(value, (str, bytes)):
            return value
        if isinstance(value, tuple):
            return [_in_steps(part) for part in value]
    return math.floor(value * _STEPS + _ROUNDING)


def _array_digest(steps: NDArray[np.float64]) -> int:
    """Of numbers rounded to whole steps. It overwrites them."""
    return crc32(_whole_steps(steps).data)


def _whole_steps(steps: NDArray[np.float64]) -> NDArray[np.int64]:
    steps += _ROUNDING
    return np.floor(steps, out=steps).astype("<i8", order="C")


def _digest(*parts: Any) -> int:
    return int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest(), "little")
