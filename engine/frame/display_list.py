"""The display list: one frame as the painter recorded it, from which the passes for renderers are worked out."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.frame.looks import CompositeContent, LookTable, MeshContent, PolygonContent
from engine.frame.passes import QUAD, SOLID, Batch, Box, Pass, Sampled, Target, Texture, copy_of
from engine.frame.steadying import Steadying
from engine.frame.tiles import TileContent
from engine.geometry.matrix import IDENTITY, Matrix

# A primitive has its blend mode in its flags, so that any sprites can be joined as bytes. `passes` splits them.
ADDITIVE = 2
MULTIPLY = 32
SCREEN = 64
BLENDS = {"normal": 0, "additive": ADDITIVE, "multiply": MULTIPLY, "screen": SCREEN}
BLEND_MASK = ADDITIVE | MULTIPLY | SCREEN
BLEND_NAMES = {flag: name for name, flag in BLENDS.items()}

MAX_COORDINATE = 1e7  # the canvas refuses positions and lengths beyond this, and NaN


class State(NamedTuple):
    """The transform and clip of the quads from `start` up to the next state's."""

    start: int
    matrix: Matrix = IDENTITY
    clip: Box | None = None  # in game units, after the matrix


Content = PolygonContent | MeshContent | TileContent | CompositeContent


class Deferred(Protocol):
    """An item, such as a mesh or a tile layer, that makes its primitives only when somebody looks."""

    @property
    def content(self) -> Content | None:
        """What it shows, for all but the renderers. None if its look says it all."""

    @property
    def nbytes(self) -> int:
        """Roughly what it adds to the memory of each frame that holds it."""

    def primitives(self) -> NDArray[np.void]:
        """QUAD or TRIANGLE records, with the canvas's transform applied unless they are tiles. Not to be written to."""


@dataclass(slots=True, eq=False)
class DisplayList:
    """All that one frame draws, bottom first. It never changes once made.

    Renderers read `passes`, and all else reads the drawn items of `items.py`. Both are worked out on demand from the
    fields below, which are in the form that is cheapest to append to. Their positions count quads.
    """

    data: bytes | bytearray  # QUAD records
    textures: Sequence[Texture]
    size: tuple[float, float]  # the viewport, in game units
    scale: float = 1  # pixels to a unit
    states: Sequence[State] = (State(0),)  # ascending, from quad 0; a state may hold no quads
    background: tuple[int, int, int] = (0, 0, 0)
    looks: LookTable = field(default_factory=LookTable)
    owners: Sequence[tuple[int, object]] = ()  # the layer that drew from there on, or None for the system
    fades: Sequence[tuple[int, int, float]] = ()  # start, stop and opacity of each translucent group, inner ones first
    meshes: Sequence[tuple[int, Deferred]] = ()  # each replaces a placeholder quad, and is faded by its opacity
    item_scales: Sequence[tuple[int, NDArray[np.float32]]] = ()  # the scales of a sprite batch's members
    builtin: Sequence[tuple[int, int]] = ()  # start and stop of what the engine's own widgets drew
    cameras: Sequence[tuple[int, int]] = ()  # start and stop of what was drawn in a camera's view
    controls: Sequence[Any] = ()  # the controls that take touches, as they were placed
    letterbox: tuple[int, int, int, int] | None = None  # in pixels: the viewport's origin, then the screen's size
    earlier_passes: Sequence[Pass] = ()  # those that draw the targets which this frame samples
    steadying: Sequence[Steadying] = ()  # moves things by under half a pixel, for renderers only
    composites: Sequence[tuple[int, int]] = ()  # start and stop of each one's items; its placeholder is at the stop
    _passes: list[Pass] | None = field(default=None, init=False, repr=False)

    @classmethod
    def blank(
        cls,
        size: tuple[float, float],
        scale: float = 1,
        origin: tuple[int, int] = (0, 0),
        pixel_size: tuple[int, int] | None = None,
    ) -> DisplayList:
        """A frame with nothing in it."""
        return cls(b"", (), size, scale, letterbox=letterbox_of(size, scale, origin, pixel_size))

    @property
    def origin(self) -> tuple[int, int]:
        """The pixel at which the viewport begins."""
        return self.letterbox[:2] if self.letterbox else (0, 0)

    @property
    def pixel_size(self) -> tuple[int, int]:
        """The size of the whole screen, bars included."""
        if self.letterbox:
            return self.letterbox[2:]
        return round(self.size[0] * self.scale), round(self.size[1] * self.scale)

    @property
    def nbytes(self) -> int:
        """Roughly the memory that keeping this frame takes, without its textures."""
        tables = len(self.states) + len(self.owners) + len(self.fades) + len(self.controls)
        return 600 + len(self.data) + 200 * tables + sum([source.nbytes for _, source in self.meshes])

    @property
    def quads(self) -> NDArray[np.void]:
        """The QUAD records, with the opacity of their groups applied. Not to be written to."""
        quads = np.frombuffer(self.data, QUAD)
        if self.fades:
            quads = copy_of(quads)
            if self.composites:
                _fade_around_composites(quads["color"][:, 3], self)
            else:
                apply_fades(quads["color"][:, 3], self.fades)
        return quads

    @property
    def passes(self) -> list[Pass]:
        """What a renderer draws, in order. The last is the screen's."""
        if self._passes is None:
            screen = Target(self.pixel_size, (*self.background, 255))
            corner = -self.origin[0], -self.origin[1]
            self._passes = [*self.earlier_passes, *passes_into(self, screen, corner)]
        return self._passes


def letterbox_of(
    size: tuple[float, float], scale: float, origin: tuple[int, int], pixel_size: tuple[int, int] | None
) -> tuple[int, int, int, int] | None:
    """`DisplayList.letterbox`: None if the viewport fills the screen."""
    filled = round(size[0] * scale), round(size[1] * scale)
    return None if origin == (0, 0) and pixel_size in (None, filled) else (*origin, *(pixel_size or filled))


def apply_fades(alphas: NDArray[np.uint8], fades: Sequence[tuple[int, int, float]]) -> None:
    """Multiply each run of `alphas` by its group's opacity, in place."""
    for start, stop, opacity in fades:
        alphas[start:stop] = alphas[start:stop] * float(opacity) + 0.5001


def look_alike(one: DisplayList, other: DisplayList) -> bool:
    """Whether two frames are certain to give the same pixels, which equal checksums do not promise."""
    return (
        one.data == other.data
        and one.textures is other.textures
        and (one.states, one.fades, one.meshes) == (other.states, other.fades, other.meshes)
        and (one.size, one.scale, one.letterbox) == (other.size, other.scale, other.letterbox)
        and one.background == other.background
        and one.earlier_passes == other.earlier_passes
        and (one.steadying, one.composites) == (other.steadying, other.composites)
    )


class _Placed(NamedTuple):
    """A batch in the viewport's coordinates, before it has a pass."""

    start: int  # the quad that it was made from
    batch: Batch
    sampled: Target | None = None  # by its one quad


def passes_into(frame: DisplayList, target: Target, corner: tuple[int, int] = (0, 0)) -> list[Pass]:
    """The passes that draw a frame's composites, and then the frame into a target that begins at the pixel `corner`."""
    quads = frame.quads
    deferred = dict(frame.meshes)
    group_starts = {stop: start for start, stop in frame.composites}
    states = {state.start: state for state in frame.states}  # of those that start together, the last holds the quads
    matrices = {start: state.matrix for start, state in states.items()}
    if frame.steadying and not frame.fades:  # with fades, they are a copy already
        quads = copy_of(quads)
    for steadying in frame.steadying:
        if steadying.view.data == frame.data:  # not so once an overlay has been put in
            steadying.apply(quads, matrices)
    cuts = {0, len(quads), *states, *deferred, *(index + 1 for index in deferred), *group_starts.values()}
    blends = quads["flags"] & BLEND_MASK
    cuts.update(_changes_in(blends))
    passes: list[Pass] = []
    placed: list[_Placed] = []
    state = State(0)
    for start, stop in pairwise(sorted(cut for cut in cuts if cut <= len(quads))):
        state = states.get(start, state)
        matrix = matrices.get(state.start, IDENTITY)
        if start in group_starts:
            first = bisect_left(placed, group_starts[start], key=itemgetter(0))
            group = placed[first:]
            del placed[first:]
            drawn: Any = deferred[start]
            if drawn.area and quads["color"][start, 3]:
                passes += _composite_passes(frame, drawn, group)
                batch = _picture_batch(frame, drawn, quads[start], state.clip)
                placed.append(_Placed(start, batch, passes[-1].target))
            continue
        if start not in deferred:
            batch = Batch(quads[start:stop], BLEND_NAMES[blends.item(start)], matrix, state.clip)
            placed.append(_Placed(start, batch))
            continue
        primitives = _faded(deferred[start].primitives(), int(quads["color"][start, 3]))
        matrix = matrix if isinstance(deferred[start].content, TileContent) else IDENTITY
        for part, blend in _split_by_blend(primitives):
            placed.append(_Placed(start, Batch(part, blend, matrix, state.clip)))
    return [*passes, _pass_of(frame, placed, target, corner)]


def _composite_passes(frame: DisplayList, drawn: Any, group: list[_Placed]) -> list[Pass]:
    """The passes of a `DrawnComposite`'s mask, if it has one, and then that of its group."""
    corner = drawn.area[:2]
    size = drawn.area[2:]
    mask, invert = drawn.content
    passes = []
    if mask:
        passes = passes_into(mask, Target(size), corner)
        blend = "destination_out" if invert else "destination_in"
        batch = Batch(drawn.primitives(), blend, _from_pixels(frame))
        group = [*group, _Placed(0, batch, passes[-1].target)]
    return [*passes, _pass_of(frame, group, Target(size), corner, in_viewport=False)]


def _picture_batch(frame: DisplayList, drawn: Any, placeholder: np.void, clip: Box | None) -> Batch:
    """What shows a `DrawnComposite`'s picture, with the opacity and the blend of its placeholder."""
    quad = drawn.primitives()
    quad["color"] = placeholder["color"]
    quad["flags"] = SOLID if drawn.white else 0
    return Batch(quad, BLEND_NAMES[int(placeholder["flags"]) & BLEND_MASK], _from_pixels(frame), clip)


def _from_pixels(frame: DisplayList) -> Matrix:
    return 1 / frame.scale, 0, 0, 1 / frame.scale, 0, 0


def _pass_of(
    frame: DisplayList, placed: list[_Placed], target: Target, corner: tuple[int, int], in_viewport: bool = True
) -> Pass:
    """Move batches into a target that begins at the pixel `corner`. `in_viewport` keeps them off a letterbox's bars."""
    x = -corner[0] / frame.scale
    y = -corner[1] / frame.scale
    viewport = (0, 0, *frame.size) if frame.letterbox and in_viewport else None
    sampled: list[Sampled] = []
    batches = []
    for _, batch, source in placed:
        if source:
            batch.primitives["texture"] = len(frame.textures) + len(sampled)
            sampled.append(source)
        if x or y or viewport:
            primitives, blend, matrix, clip = batch
            clip = clip or viewport
            moved = clip and (clip[0] + x, clip[1] + y, clip[2] + x, clip[3] + y)
            batch = Batch(primitives, blend, (*matrix[:4], matrix[4] + x, matrix[5] + y), moved)
        batches.append(batch)
    return Pass(target, batches, [*frame.textures, *sampled] if sampled else frame.textures, frame.scale)


def _fade_around_composites(alphas: NDArray[np.uint8], frame: DisplayList) -> None:
    """As `apply_fades`, but a fade around a composite changes its picture, and not each of its items."""
    closed_at = np.full(len(alphas), len(alphas))  # the placeholder of the innermost composite that holds each quad
    for start, stop in reversed(frame.composites):
        closed_at[start:stop] = stop
    for start, stop, opacity in frame.fades:
        faded = alphas[start:stop].copy()
        apply_fades(faded, [(0, len(faded), opacity)])
        np.copyto(alphas[start:stop], faded, where=closed_at[start:stop] >= stop)


def _faded(primitives: NDArray[np.void], alpha: int) -> NDArray[np.void]:
    if alpha < 255:
        primitives = copy_of(primitives)
        alphas = primitives["color"][..., 3]
        alphas[...] = (alphas.astype(np.uint16) * alpha + 127) // 255
    return primitives


def _split_by_blend(primitives: NDArray[np.void]) -> list[tuple[NDArray[np.void], str]]:
    blends = primitives["flags"] & BLEND_MASK
    if not np.count_nonzero(blends):
        return [(primitives, "normal")] if len(primitives) else []
    cuts = [0, *_changes_in(blends), len(primitives)]
    return [(primitives[start:stop], BLEND_NAMES[int(blends[start])]) for start, stop in pairwise(cuts)]


def _changes_in(values: NDArray[np.uint16]) -> list[int]:
    """The index of each that differs from the one before."""
    return [index + 1 for index in (values[1:] != values[:-1]).nonzero()[0].tolist()]
