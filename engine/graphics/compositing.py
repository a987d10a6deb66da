"""Drawing into a picture first: `canvas.composite` for one frame, and `render_image` to keep."""

from __future__ import annotations

import math
import reprlib
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any

import numpy as np

from engine.assets.images.image import Frame, Image, Pixels, never_packed, unpremultiply
from engine.assets.limits import MAX_PIXELS, MAX_SIDE
from engine.errors import InvalidValueError, UsageError, choose
from engine.frame.checks import in_range
from engine.frame.color import opacity
from engine.frame.composites import DrawnComposite, PixelArea, covered_box, overlap
from engine.frame.display_list import BLENDS, DisplayList, State, passes_into
from engine.frame.looks import CompositeContent, Look, PolygonContent
from engine.frame.passes import Box, KeptTarget, Pass, Target
from engine.frame.quads import QUAD_SIZE
from engine.frame.tiles import TileContent
from engine.geometry.matrix import IDENTITY
from engine.geometry.vectors import Rect
from engine.graphics.canvas import Canvas
from engine.graphics.images import find_frame
from engine.graphics.painter import Painter
from engine.graphics.reference import rasterise
from engine.graphics.shapes.polygons import MITER_LIMIT
from engine.graphics.sprites.sprite import Sprite
from engine.host import context

SIDE_STEP = 32  # pixels. A target's sides are multiples of it, so that it seldom changes size as its group moves
EDGE = 2  # pixels around a group, for smoothed edges and for what a camera steadies
MAX_CACHED_QUADS = 256  # in a group whose box is remembered
MAX_CHAIN = 8  # of images that are each drawn from the last. A longer one is replaced by its pixels

_NOT_A_FILE = "The game draws it"
_start_of = itemgetter(0)


class CompositeScope:
    """The `with` block of `canvas.composite`.

    Its items stay in the frame like any others, so they can be found and touched. A mask is a frame of its own.
    """

    def __init__(self, canvas: Canvas, alpha: float, blend: str, mask: Any, invert: bool) -> None:
        if mask is None and invert:
            raise UsageError("canvas.composite has invert=True but no mask to invert. Give one, or leave it out.")
        is_drawable = isinstance(mask, (Sprite, Iterable)) or hasattr(mask, "draw")
        if isinstance(mask, (str, Rect, type)) or not (mask is None or is_drawable or callable(mask)):
            raise UsageError(
                f"A mask is something to draw, such as a Sprite, or a function of a canvas, not {reprlib.repr(mask)}. "
                "For a shape, write: mask=lambda canvas: canvas.circle(center, radius)."
            )
        self._canvas = canvas
        self._alpha = opacity(alpha)
        self._blend = choose("blend", blend, BLENDS)
        self._draw_mask = (lambda canvas: canvas.draw(mask)) if is_drawable else mask
        self._invert = bool(invert)

    def __enter__(self) -> None:
        canvas = self._canvas
        painter = canvas.painter
        self._mask = None
        self._limit: Box | None = painter.clip or (0, 0, *painter.viewport[2:])
        self._start = painter.set_state(painter.matrix, painter.clip)
        if self._draw_mask is None:
            return
        branch = painter.branch()
        canvas.painter = branch
        try:
            self._mask = _record(canvas, self._draw_mask)
        finally:
            canvas.painter = painter
        if not self._invert:
            self._limit = _covered_since(branch, 0, self._limit)

    def __exit__(self, kind: object, *exception: object) -> None:
        if kind is not None:
            return
        painter = self._canvas.painter
        area = _area_of(_covered_since(painter, self._start, self._limit), painter)
        admitted = True
        if area:
            admitted = _charge_target(painter, area[2:])
            if self._mask:
                _charge_target(painter, area[2:])
        drawn = DrawnComposite(CompositeContent(self._mask, self._invert), area, white=not admitted)
        stop = painter.count
        with painter.state(IDENTITY, painter.clip):
            painter.add_content(Look("shape", "composite", painter.visible), drawn, blend=self._blend)
        painter.composites.append((self._start, stop))
        if self._alpha != 1:
            painter.fades.append((self._start, stop + 1, self._alpha))


def _record(canvas: Canvas, draw: Callable[[Canvas], object]) -> DisplayList:
    """What `draw` draws on a canvas that is not the screen's, where a control takes no touches."""
    painter = canvas.painter
    owner: Any = painter.owner
    controls = len(owner.controls) if owner else 0
    try:
        draw(canvas)
    finally:
        drawing = painter.finish_drawing()
        if owner:
            del owner.controls[controls:]
    return drawing


def _covered_since(painter: Painter, start: int, limit: Box | None) -> Box | None:
    """The part of `limit` that the quads from `start` on can cover."""
    count = painter.count - start
    if not count or limit is None:
        return None
    skipped = []
    margin = 0.0
    for index, drawn in painter.meshes[bisect_left(painter.meshes, start, key=_start_of) :]:
        content = drawn.content
        if isinstance(content, TileContent):
            return limit
        if isinstance(content, CompositeContent):  # its items are among these
            skipped.append(index - start)
        elif isinstance(content, PolygonContent) and not content.filled:
            margin = max(margin, content.width / 2 * (MITER_LIMIT - 1))
    first = max(bisect_left(painter.states, start, key=_start_of) - 1, 0)
    states = tuple(State(max(state.start - start, 0), state.matrix, state.clip) for state in painter.states[first:])
    data = bytes(painter.data[start * QUAD_SIZE :])
    key = (data, states, margin) if count <= MAX_CACHED_QUADS else None
    known = painter.cache[key]
    if known is None:
        known = (covered_box(data, states, skipped, margin),)
        painter.cache.keep(key, known, weight=1 + count // 16)
    box = known[0]
    if box is None:
        return None
    edge = EDGE / painter.scale
    return overlap((box[0] - edge, box[1] - edge, box[2] + edge, box[3] + edge), limit)


def _area_of(box: Box | None, painter: Painter) -> PixelArea | None:
    """The pixels of a target that holds a box of the viewport."""
    if box is None:
        return None
    spans = []
    for low, high, side in zip(box[:2], box[2:], painter.viewport[2:], strict=True):
        screen = round(side * painter.scale)
        first = max(math.floor(low * painter.scale), 0)
        length = min(math.ceil(high * painter.scale), screen) - first
        if length <= 0:
            return None
        spans.append((first, min(math.ceil(length / SIDE_STEP) * SIDE_STEP, screen)))
    (x, width), (y, height) = spans
    return x, y, width, height


def _charge_target(painter: Painter, size: tuple[int, int]) -> bool:
    """Charge the drawing layer for one more target in this frame. False means that the device refuses it."""
    if not (painter.launch and painter.owner):
        return True
    textures = painter.launch.host.textures
    targets = painter.targets
    held = targets.earlier.pop(0) if targets.earlier else None
    if held and (held[0] is not painter.owner or (held[1].width, held[1].height) != size):
        textures.release(held[0], held[1])
        held = None
    if held is None:
        no_pixels = np.broadcast_to(np.uint8(0), (size[1], size[0], 4))  # all that is needed of it is its size
        held = painter.owner, Image(no_pixels, name="a composite's target")
        never_packed[held[1]] = _NOT_A_FILE
    targets.current.append(held)
    painter.charge(held[1])
    return textures.admit(held[1])


class DrawnImage(Image, KeptTarget):
    """What `render_image` returns. Renderers draw its passes, and its `pixels` are made only if somebody reads them."""

    def __init__(self, drawing: DisplayList) -> None:
        sources = [texture.chain for texture in drawing.textures if isinstance(texture, DrawnImage)]
        # An Image is frozen.
        vars(self).update(drawing=drawing, name="drawn image", density=drawing.scale, chain=1 + max(sources, default=0))
        never_packed[self] = _NOT_A_FILE

    drawing: DisplayList
    chain: int  # how many images deep its sources go, itself included

    @property
    def width(self) -> int:
        return self.drawing.pixel_size[0]

    @property
    def height(self) -> int:
        return self.drawing.pixel_size[1]

    @cached_property
    def passes(self) -> Sequence[Pass]:  # type: ignore[override]
        return passes_into(self.drawing, Target(self.drawing.pixel_size))

    @cached_property
    def texels(self) -> Pixels:
        return rasterise(self, alpha=True)

    @cached_property
    def pixels(self) -> Pixels:
        pixels = unpremultiply(self.texels)
        pixels.flags.writeable = False
        return pixels


def render_image(size: Sequence[float], draw: Callable[[Canvas], object]) -> Image:
    """An image of what `draw(canvas)` draws now, on a transparent canvas whose width and height are `size`.

    It has the screen's resolution, and a sprite shows it at `size`.
    """
    if not callable(draw):
        raise UsageError(
            f"render_image takes a function of a canvas, not {reprlib.repr(draw)}. "
            "Write: render_image(size, lambda canvas: canvas.draw(thing))."
        )
    launch = context.runtime_or_none()
    scale = launch.host.mapping.scale if launch else 1
    width, height = _pixel_size(size, scale)
    painter = Painter(launch)
    painter.begin(Rect(0, 0, width / scale, height / scale), scale)
    painter.switch_to(launch.current if launch else None)
    try:
        image = DrawnImage(_record(Canvas(painter), draw))
    finally:
        painter.release_targets(painter.targets.current)
    if image.chain > MAX_CHAIN:
        image = _flattened(image)
    find_frame(image)  # applies the device's limits on this line
    return image


def _pixel_size(size: Any, scale: float) -> tuple[int, int]:
    is_pair = isinstance(size, (Sequence, np.ndarray)) and len(size) == 2
    if not (is_pair and in_range(*size) and min(size) > 0):
        raise InvalidValueError(f"render_image takes a size of two numbers above 0, not {reprlib.repr(size)}.")
    width, height = (max(round(side * scale), 1) for side in size)
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise InvalidValueError(
            f"render_image({size[0]:g}×{size[1]:g}) would be {width}×{height} pixels on this screen. An image has at "
            f"most {MAX_SIDE:,} on a side and {MAX_PIXELS:,} in all. Draw it in parts."
        )
    return width, height


def _flattened(image: DrawnImage) -> DrawnImage:
    """The same picture without its sources, so that a game which keeps drawing over an image keeps only the last."""
    frame = Frame.whole(Image(image.pixels), scale=image.density)
    painter = Painter()
    painter.begin(Rect(0, 0, *image.drawing.size), image.density)
    sprite = Sprite(frame, anchor="top_left", smooth=False)
    return DrawnImage(_record(Canvas(painter), lambda canvas: canvas.draw(sprite)))
