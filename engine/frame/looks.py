"""What a drawn item is: its `Look`, which frames share, and for some kinds a content, which belongs to one frame.

Both describe it by meaning, with plain values as the game gave them. Nothing here is rounded or digested.
"""

from __future__ import annotations

from collections.abc import Callable
from struct import Struct
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Frame
from engine.frame.color import RGBA

_TEXT_LOAD = 8
_CHARACTERS_TO_A_LOAD = 16
_RESIZED_LOAD = 0.5
_RECORD = np.dtype([("original", "<i8"), ("box", "<f8", 4)])
_RECORD_FORMAT = Struct("<q4d")
_pack_record = _RECORD_FORMAT.pack

LocalBox = tuple[float, float, float, float]  # x, y, width and height about an item's position


class Borders(NamedTuple):
    """How far a nine-slice's corners reach into its picture, in units."""

    top: float
    right: float
    bottom: float
    left: float


class Outline(NamedTuple):
    """The edge of a rectangle or a circle, in units."""

    radius: float
    thickness: float  # 0 if the shape is filled


class Typeface(NamedTuple):
    """The font of a text, and what is added to its plain letters."""

    font: str | None  # the names of the game's fonts, or None for the bundled one
    bold: bool  # of the bundled one
    styles: tuple[Any, ...] = ()  # from markup: each change's offset, bold, colour, size, and whether it is a picture
    outline: tuple[float, RGBA] | None = None
    shadow: tuple[float, float, RGBA] | None = None
    revealed: int | None = None  # the offset at which the hidden part starts

    @property
    def additions(self) -> tuple[Any, ...]:
        """All but the font; empty for plain text."""
        fields = self[2:]
        return fields if any(fields) else ()


class Look(NamedTuple):
    """Two items with equal looks, contents, transforms, colours and blends give the same picture."""

    kind: str  # "sprite", "text", "shape", "tiles" or "mesh"
    name: str  # the picture's or the tile layer's name, the text, or the kind of shape
    box: LocalBox = (0, 0, 0, 0)  # untrimmed, and negative if mirrored. A tile layer has none
    details: Borders | Outline | Typeface | None = None
    pictures: tuple[Frame, ...] = ()  # the one of a sprite, nine-slice or mesh, or a text's pictures and font pages
    smooth: bool = True
    white: bool = False  # the device refused a picture's texture, and draws white in its place
    layout: Any = None  # a text's TextLayout
    gradient: tuple[RGBA, RGBA, float] | None = None  # that fills a shape: its two colours, and its direction
    angles: tuple[float, float] | None = None  # of an arc: where it starts, and how far it goes clockwise

    @property
    def is_plain_sprite(self) -> bool:
        """Whether it is one whole picture, as opposed to a nine-slice or any other kind."""
        return self.kind == "sprite" and self.details is None

    def resized(self, x: float, y: float, width: float, height: float) -> Look:
        """The same in another box. An outline grows with its width."""
        details = self.details
        if isinstance(details, Outline):
            details = Outline(details.radius / self.box[2] * width, details.thickness / self.box[2] * width)
        return self._replace(box=(x, y, width, height), details=details)


class PolygonContent(NamedTuple):
    """The points of a polygon or a polyline."""

    points: bytes  # float64: the x and y of each
    filled: bool
    width: float  # of the line along the points. If it is also `filled`, only the half that is inside shows
    closed: bool
    smooth: bool = False


class CompositeContent(NamedTuple):
    """The mask of a composite, whose items are those drawn just before it."""

    mask: Any  # a DisplayList of its own, or None
    invert: bool


class MeshContent(NamedTuple):
    """A mesh's arrays as they were when it was drawn."""

    vertices: bytes  # float64: the x and y of each
    triangles: bytes  # int32: three indices for each
    uvs: bytes  # float64: two for each vertex
    colors: bytes  # the RGBA of each vertex
    repeat: bool


class LookTable:
    """The looks that frames refer to by index. It only grows, so earlier frames stay valid. Index 0 is no item.

    Something that grows has a new look in every frame, so such a look is kept only as a box and an original.
    """

    def __init__(self) -> None:
        self._originals = [Look("", "")]
        self._original_of = [0]  # for each index
        self._records = bytearray(_RECORD.itemsize)  # likewise
        self._indices: dict[Look | bytes, int] = {}  # by an original, and by a record
        self._looks = {0: self._originals[0]}  # by index: the originals, and the others once they are read
        self._columns: dict[Callable[[Look], int], tuple[NDArray[np.uint64], int]] = {}  # and how many are filled
        self.load = 0.0
        """Roughly its memory, counted in sprites' looks."""

    def index(self, look: Look) -> int:
        """The index of `look`, which is added if it is new."""
        index = self._indices.setdefault(look, len(self._original_of))
        if index == len(self._original_of):
            record = _pack_record(len(self._originals), *look.box)
            self._indices[record] = index
            self._records += record
            self._original_of.append(len(self._originals))
            self._originals.append(look)
            self._looks[index] = look
            self.load += 1 if look.layout is None else _TEXT_LOAD + len(look.name) // _CHARACTERS_TO_A_LOAD
        return index

    def resized(self, index: int, x: float, y: float, width: float, height: float) -> int:
        """The index of a look in another box. Its proportions may change only if it has no corners or borders."""
        original_of = self._original_of
        record = _pack_record(original_of[index], x, y, width, height)
        found = self._indices.setdefault(record, len(original_of))
        if found == len(original_of):
            self._records += record
            original_of.append(original_of[index])
            self.load += _RESIZED_LOAD
        return found

    def __getitem__(self, index: int) -> Look:
        look = self._looks.get(index)
        if look is None:
            original, *box = _RECORD_FORMAT.unpack_from(self._records, index * _RECORD.itemsize)
            look = self._originals[original].resized(*box)
            self._looks[index] = look
        return look

    def boxes(self, indices: NDArray[np.intp]) -> NDArray[np.float64]:
        """Count × 4: the box of each of these looks."""
        return np.frombuffer(self._records, _RECORD).take(indices)["box"]

    def values(self, function: Callable[[Look], int], indices: NDArray[np.intp]) -> NDArray[np.uint64]:
        """`function` of each of these looks. It is called once for each original, so size must not matter to it."""
        values, start = self._columns.get(function) or (np.zeros(1, np.uint64), 1)
        stop = len(self._originals)
        if stop > len(values):
            values = np.concatenate([values, np.zeros(stop, np.uint64)])
        if start < stop:
            values[start:stop] = [function(look) for look in self._originals[start:]]
        self._columns[function] = values, stop
        return values.take(np.frombuffer(self._records, _RECORD).take(indices)["original"].astype(np.intp))
