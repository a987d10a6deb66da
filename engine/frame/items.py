"""The table of drawn items: each sprite, text, shape, tile layer and mesh of a frame, as it lands on the screen.

Queries, checksums, the audit, the monkey and codegen all read this, and none of them reads a quad.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain, pairwise, starmap
from operator import attrgetter
from struct import Struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.masks import SOLID_FROM
from engine.frame.color import RGBA
from engine.frame.display_list import BLEND_MASK, BLEND_NAMES, Content, DisplayList, State, apply_fades
from engine.frame.looks import Look, LookTable
from engine.frame.passes import QUAD, ROTATED
from engine.frame.placement import sin_cos
from engine.frame.quads import box_factors
from engine.frame.tiles import TileContent
from engine.geometry import matrix
from engine.geometry.matrix import Matrix
from engine.geometry.vectors import Rect, Vec

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_start_of = attrgetter("start")
_matrix_of = attrgetter("matrix")
_pack_matrix = Struct("6d").pack
_pack_box = Struct("4d").pack


class ItemTable:
    """The items of some frames, bottom first, as columns with an entry for each item.

    A numpy call costs more than a frame's work, so checksums pass many frames at once. Each column is worked out when
    it is first read. Items that are clear, clipped away or off the screen are included.
    """

    def __init__(self, frames: Sequence[DisplayList]) -> None:
        self.frames = frames
        self._firsts = [0, *accumulate(len(frame.data) // QUAD.itemsize for frame in frames)]
        self._quads = np.frombuffer(b"".join([frame.data for frame in frames]), QUAD)
        self._starts = (self._quads["look"] != 0).nonzero()[0]  # numpy finds booleans several times as quickly
        self._heads = self._quads.take(self._starts)
        self.ends: list[int] = self._starts.searchsorted(self._firsts[1:]).tolist()
        """The items of frame `i` end before row `ends[i]`."""

    def __len__(self) -> int:
        return len(self._starts)

    @cached_property
    def frame(self) -> Indices:
        """Each item's index into `frames`."""
        return np.arange(len(self.frames)).repeat([stop - start for start, stop in pairwise([0, *self.ends])])

    @property
    def look(self) -> NDArray[np.uint32]:
        """Each item's index into its frame's `looks`."""
        return self._heads["look"]

    def per_look(self, function: Callable[[Look], int]) -> NDArray[np.uint64]:
        """`function` of each item's look, whatever its size. Results are kept under it, so pass the same each time."""
        return np.concatenate([table.values(function, looks) for table, looks in self._looks_by_table])

    @cached_property
    def _looks_by_table(self) -> list[tuple[LookTable, Indices]]:
        """The items' looks, cut wherever a frame has another table than the one before."""
        looks = self.look.astype(np.intp)
        parts = []
        start = 0
        for index, (frame, stop) in enumerate(zip(self.frames, self.ends, strict=True), 1):
            if index == len(self.frames) or self.frames[index].looks is not frame.looks:
                parts.append((frame.looks, looks[start:stop]))
                start = stop
        return parts

    @cached_property
    def contents(self) -> list[tuple[int, Content]]:
        """The row and the content of each polygon, polyline, mesh, tile layer and composite."""
        starts = [first + start for first, frame in self._each() for start, _ in frame.meshes]
        contents = [source.content for frame in self.frames for _, source in frame.meshes]
        rows = self._starts.searchsorted(starts).tolist()
        return [(row, content) for row, content in zip(rows, contents, strict=True) if content is not None]

    @property
    def local(self) -> tuple[NDArray[np.float32], ...]:
        """The x, y and rotation that the game gave, before any canvas transform."""
        return self._heads["x"], self._heads["y"], self._heads["rotation"]

    @cached_property
    def color(self) -> NDArray[np.uint8]:
        """Count × 4, straight RGBA, with the opacity of groups applied."""
        colors = self._heads["color"].view(np.uint32).copy().view(np.uint8)
        if fades := self._spans(frame.fades for frame in self.frames):
            rows = self._starts.searchsorted([fade[:2] for fade in fades]).tolist()
            apply_fades(colors[:, 3], [(*span, fade[2]) for span, fade in zip(rows, fades, strict=True)])
        return colors

    @property
    def blend(self) -> NDArray[np.uint16]:
        """A key of `BLEND_NAMES`; 0 is normal."""
        return self._heads["flags"] & BLEND_MASK

    @cached_property
    def builtin(self) -> NDArray[np.bool_]:
        """Whether one of the engine's own widgets, or the system, drew it."""
        return self._within(frame.builtin for frame in self.frames) > 0

    @cached_property
    def in_camera(self) -> NDArray[np.bool_]:
        """Whether it was drawn in a camera's view."""
        return self._within(frame.cameras for frame in self.frames) > 0

    @property
    def composite_depth(self) -> Indices | None:
        """How many composites it was drawn within. None if the frames have none."""
        if not any(frame.composites for frame in self.frames):
            return None
        return self._within(frame.composites for frame in self.frames)

    @property
    def composite_rows(self) -> list[list[int]]:
        """For each composite, inner ones first: the row of its first item, and its own row, which follows its last."""
        return self._starts.searchsorted(self._spans(frame.composites for frame in self.frames)).tolist()

    @cached_property
    def has_clip(self) -> NDArray[np.bool_]:
        """Whether it was drawn within a clip."""
        return np.array([clip is not None for _, _, clip in self._states], bool).repeat(self._items_per_state)

    @cached_property
    def placement(self) -> Floats:
        """6 × count: the matrix from each item's own coordinates to game units."""
        rows = self._per_item(map(_matrix_of, self._states), _pack_matrix)
        a, b, c, d, e, f = rows
        x, y, rotation = (column.astype(np.float64) for column in self.local)
        e += a * x + c * y
        f += b * x + d * y
        rotated = (rotation != 0).nonzero()[0]
        if len(rotated):
            sin, cos = sin_cos(rotation.take(rotated))
            for first, second in ((a, c), (b, d)):
                along = first.take(rotated)
                across = second.take(rotated)
                first[rotated] = along * cos + across * sin
                second[rotated] = across * cos - along * sin
        return rows

    @cached_property
    def box(self) -> Floats:
        """4 × count: the x, y, width and height of each item in its own coordinates. A tile layer's is its view."""
        boxes = np.concatenate([table.boxes(looks) for table, looks in self._looks_by_table]).T.copy()
        for first, frame in self._each():
            for start, scales in frame.item_scales:
                row = self._starts.searchsorted(first + start)
                boxes[:, row : row + len(scales)] *= box_factors(scales)
        rows, views = self._tile_views
        boxes[:, rows] = views
        return boxes

    @cached_property
    def transform(self) -> Floats:
        """6 × count: the matrix that takes the unit square to each item's untrimmed `box`, in game units."""
        return self.transform_of(self.box)

    def transform_of(self, boxes: Floats) -> Floats:
        """As `transform`, for other boxes in the items' own coordinates."""
        rows = self.placement.copy()
        left, top, width, height = boxes
        rows[4:] += rows[0:2] * left + rows[2:4] * top
        rows[0:2] *= width
        rows[2:4] *= height
        return rows

    @cached_property
    def clip(self) -> Floats:
        """4 × count: the left, top, right and bottom of each item's clip, which is the viewport if it has none."""
        clips = []
        for frame in self.frames:
            viewport = 0, 0, *frame.size
            clips += [clip or viewport for _, _, clip in frame.states]
        return self._per_item(clips, _pack_box)

    @cached_property
    def bounds(self) -> Floats:
        """4 × count: the upright box around each item's trimmed art or glyphs, unclipped, or a tile layer's view."""
        if not len(self):
            return np.zeros((4, 0))
        tile_rows, views = self._tile_views
        edges = np.empty((2, 2, len(self)))  # across and down, then low and high
        for axis, (start, length) in enumerate((("left", "width"), ("top", "height"))):
            sides = self._quads[start], self._quads[start] + self._quads[length]
            edges[axis, 0] = np.minimum.reduceat(np.minimum(*sides), self._starts)
            edges[axis, 1] = np.maximum.reduceat(np.maximum(*sides), self._starts)
        if len(tile_rows):
            edges[:, 0, tile_rows] = views[:2]
            edges[:, 1, tile_rows] = views[:2] + views[2:]
        rows = self.placement
        across = rows[None, 0:2] * edges[0][:, None]
        down = rows[None, 2:4] * edges[1][:, None]
        low = np.minimum(*across) + np.minimum(*down)
        high = np.maximum(*across) + np.maximum(*down)
        return np.concatenate([low + rows[4:], high + rows[4:]])

    @cached_property
    def in_view(self) -> NDArray[np.bool_]:
        """Whether an item has some opacity, and some of its `bounds` inside its clip."""
        bounds = self.bounds
        clip = self.clip
        has_area = np.maximum(bounds[:2], clip[:2]) < np.minimum(bounds[2:], clip[2:])
        return has_area[0] & has_area[1] & (self.color[:, 3] > 0)

    def select(self, wanted: Callable[[Look], bool] | None = None, *, hidden: bool = False) -> list[DrawnItem]:
        """The items of a table of one frame whose look is `wanted`. `hidden` includes those that do not show."""
        (frame,) = self.frames
        rows = np.arange(len(self))
        if wanted:
            looks = self.look.tolist()
            chosen = {index for index in set(looks) if wanted(frame.looks[index])}
            if not chosen:
                return []
            rows = rows[np.fromiter(map(chosen.__contains__, looks), bool, len(looks))]
        if hidden:
            return self.items(rows)
        items = self.items(rows[self.in_view[rows]])
        return [item for item in items if item.bounds.width]  # a tile layer may have no cell in view

    def items(self, rows: Indices) -> list[DrawnItem]:
        """These rows as values."""
        owners = [(first + start, owner) for first, frame in self._each() for start, owner in frame.owners]
        owned = np.searchsorted([start for start, _ in owners], self._starts[rows], "right") - 1
        frames = self.frame[rows].tolist()
        starts = self._starts[rows].tolist()
        looks = self.look[rows].tolist()
        transforms = self.transform.T[rows].tolist()
        bounds = self.bounds.T[rows].tolist()
        clips = self.clip.T[rows].tolist()
        colors = self.color[rows].tolist()
        blends = self.blend[rows].tolist()
        builtin = self.builtin[rows].tolist()
        in_camera = self.in_camera[rows].tolist()
        has_clip = self.has_clip[rows].tolist()
        contents = dict(self.contents)
        found = []
        for index, (row, owner) in enumerate(zip(rows.tolist(), owned.tolist(), strict=True)):
            frame = self.frames[frames[index]]
            content = contents.get(row)
            item = DrawnItem(
                look=frame.looks[looks[index]],
                owner=owners[owner][1] if owner >= 0 else None,
                transform=tuple(transforms[index]),
                bounds=self._tile_bounds(row, content) if isinstance(content, TileContent) else _rect(*bounds[index]),
                clip=_rect(*clips[index]),
                color=tuple(colors[index]),
                blend=BLEND_NAMES[blends[index]],
                builtin=builtin[index],
                in_camera=in_camera[index],
                has_clip=has_clip[index],
                content=content,
                _frame=frame,
                _quad=starts[index] - self._firsts[frames[index]],
            )
            found.append(item)
        return found

    def _tile_bounds(self, row: int, content: TileContent) -> Rect:
        """Around the cells in view. It is too slow for a column, which makes do with the view."""
        box = content.visible_box()
        return matrix.bounds(tuple(self.placement[:, row].tolist()), box) if box else Rect(0, 0, 0, 0)

    @cached_property
    def _tile_views(self) -> tuple[Indices, Floats]:
        """The rows of the tile layers, and their views as 4 × count."""
        views = {row: content.view for row, content in self.contents if isinstance(content, TileContent)}
        values = np.fromiter(chain.from_iterable(views.values()), np.float64, 4 * len(views))
        return np.fromiter(views, np.intp, len(views)), values.reshape(-1, 4).T

    @cached_property
    def _states(self) -> list[State]:
        return list(chain.from_iterable(frame.states for frame in self.frames))

    @cached_property
    def _items_per_state(self) -> Indices:
        starts = np.fromiter(map(_start_of, self._states), np.intp, len(self._states))
        starts += np.repeat(self._firsts[:-1], [len(frame.states) for frame in self.frames])
        first_items = self._starts.searchsorted(starts)
        return np.append(first_items[1:], len(self)) - first_items

    def _per_item(self, of_states: Iterable[Sequence[float]], pack: Callable[..., bytes]) -> Floats:
        """Each state's numbers, as a row for each number and a column for each item. `struct` reads them quickest."""
        values = np.frombuffer(b"".join(starmap(pack, of_states)), np.float64).reshape(len(self._states), -1)
        return values.T.repeat(self._items_per_state, axis=1)

    def _within(self, per_frame: Iterable[Sequence[tuple[int, int]]]) -> Indices:
        edges = np.zeros(len(self) + 1, np.intp)
        if spans := self._spans(per_frame):
            np.add.at(edges, self._starts.searchsorted(spans), np.tile([1, -1], (len(spans), 1)))
        return edges.cumsum()[:-1]

    def _each(self) -> Iterable[tuple[int, DisplayList]]:
        return zip(self._firsts, self.frames, strict=False)

    def _spans(self, per_frame: Iterable[Sequence[tuple[Any, ...]]]) -> list[tuple[Any, ...]]:
        """Each frame's (start, stop, …) entries, counted from the first frame's first quad."""
        pairs = zip(self._firsts, per_frame, strict=False)
        return [(first + span[0], first + span[1], *span[2:]) for first, spans in pairs for span in spans]


@dataclass(frozen=True)
class DrawnItem:
    """One sprite, text, shape, tile layer or mesh of a frame. Lengths are in game units."""

    look: Look
    owner: Any  # the layer that drew it, or None for the system
    transform: Matrix  # takes the unit square to its untrimmed box
    bounds: Rect  # around its trimmed art, its glyphs or its cells in view, unclipped
    clip: Rect
    color: RGBA
    blend: str
    builtin: bool  # drawn by one of the engine's widgets
    in_camera: bool
    has_clip: bool
    content: Content | None = field(repr=False)  # of a polygon, a mesh or a tile layer
    _frame: DisplayList = field(repr=False, compare=False)
    _quad: int = field(repr=False, compare=False)

    @property
    def kind(self) -> str:
        """One of "sprite", "text", "shape", "tiles" and "mesh"."""
        return self.look.kind

    @property
    def name(self) -> str:
        """The text, the image's name, or the kind of shape."""
        return self.look.name

    @property
    def layer(self) -> Any:
        """The layer that drew it."""
        return self.owner

    @property
    def rect(self) -> Rect:
        """The part of it that is in view."""
        return self.bounds.intersection(self.clip)

    @property
    def point(self) -> Vec:
        """Where to tap it: its middle or, if a sprite is clear there, its nearest solid pixel."""
        point = _solid_point(self._frame, self._quad) if self.look.is_plain_sprite and not self.look.white else None
        return point if point is not None and self.rect.contains(point) else self.rect.center


def _rect(left: float, top: float, right: float, bottom: float) -> Rect:
    return Rect(left, top, right - left, bottom - top)


def _solid_point(frame: DisplayList, index: int) -> Vec | None:
    """The solid pixel of a sprite that is nearest its middle; None if the middle will do."""
    quad = np.frombuffer(frame.data, QUAD)[index]
    x, y, width, height = quad["source"].tolist()
    solid = frame.textures[quad["texture"]].texels[y : y + height, x : x + width, 3] >= SOLID_FROM
    solid = np.rot90(solid) if quad["flags"] & ROTATED else solid
    height, width = solid.shape
    if not solid.any() or solid[height // 2, width // 2]:
        return None
    # Prefer a pixel whose neighbours are solid too, since a tap on the very edge may round off it.
    inner = solid.copy()
    for axis, shift in ((0, 1), (0, -1), (1, 1), (1, -1)):
        inner &= np.roll(solid, shift, axis)
    rows, columns = np.nonzero(inner if inner.any() else solid)
    best = np.argmin((rows - height / 2) ** 2 + (columns - width / 2) ** 2)
    across = (columns[best] + 0.5) / width
    down = (rows[best] + 0.5) / height
    state = next(state for state in reversed(frame.states) if state.start <= index)
    placement = matrix.placed(state.matrix, float(quad["x"]), float(quad["y"]), float(quad["rotation"]), 1, 1)
    local = float(quad["left"] + across * quad["width"]), float(quad["top"] + down * quad["height"])
    return Vec(*matrix.apply(placement, *local))
