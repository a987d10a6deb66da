"""`Painter`: builds one display list at a time, and charges each layer for the textures that it draws.

A drawable calls `painter.add(describe, options, x, y)`. `describe(painter, *options)` returns a `Description`, and
depends on nothing but its arguments. The painter charges for the pictures, packs the quads, and keeps them
for the next call with equal options. To make fading and growing cheap, the function may return a copy of a `template`
instead. What is too large to serve as options, such as a mesh, goes to `add_content`.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Hashable, Sequence, Sized
from typing import Any, NamedTuple, NoReturn, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Frame, Image
from engine.errors import UsageError
from engine.frame.cache import FrameCache, start_frame
from engine.frame.checks import SQUARED_LIMIT, in_range, require_finite
from engine.frame.color import RGBA, Color, rgba
from engine.frame.display_list import BLENDS, Deferred, DisplayList, State, letterbox_of
from engine.frame.looks import LocalBox, Look, LookTable
from engine.frame.passes import ROTATED, SMOOTH, Box, Texture
from engine.frame.quads import QUAD_SIZE, QuadRun, pack_body, pack_position, pack_quad, unpack_body
from engine.frame.resources import Region, ResourceTable, source_area
from engine.frame.steadying import Steadying
from engine.frame.templates import Template
from engine.geometry import matrix
from engine.geometry.matrix import IDENTITY, Matrix
from engine.geometry.vectors import Rect
from engine.host.context import Launch, LayerInfo
from engine.text.glyphs import GlyphImage

SPARE_CACHED = 2048  # packed sprites, texts, shapes and widgets, beyond those that recent frames drew
NEAR = 1000  # units around a clip, within which a widget is painted although it is out of sight
SPARE_LOOKS = 8192  # beyond twice what a look table's first frame needed

WHITE: RGBA = (255, 255, 255, 255)

_PLAIN = State(0)
_new_tuple = tuple.__new__


class ImageArea(NamedTuple):
    """A rectangle of an image, in texels."""

    image: Image
    x: int
    y: int
    width: int
    height: int
    rotated: bool = False  # it holds the picture turned 90° clockwise

    @classmethod
    def of(cls, frame: Frame) -> ImageArea:
        """The texels that hold a frame."""
        return _new_tuple(cls, (frame.image, *source_area(frame), frame.rotated))


Piece = tuple[LocalBox, ImageArea | GlyphImage | None]  # a box, and what is stretched over it; None for plain colour


class Description(NamedTuple):
    """One item about the origin: what it is, and the pieces that show it. With no pieces there is no item."""

    look: Look
    pieces: Sequence[Piece]
    color: RGBA = WHITE
    blend: str = "normal"
    colors: Sequence[RGBA] | None = None  # one for each piece, in place of `color`


class Cached(Protocol):
    """Something that keeps its packed quads for as long as its `key` is the painter's."""

    key: object


class _LayerCache:
    """Says whose packed quads are still right for one layer. Their textures are known to be charged to it."""

    __slots__ = ("expiring",)

    def __init__(self) -> None:
        self.expiring: dict[int, list[Cached]] = {}  # by the layer's frame at which they go out of date


class _Targets:
    """The composites' targets that are charged to layers, each as an image of its size."""

    __slots__ = ("current", "earlier")

    def __init__(self) -> None:
        self.current: list[tuple[LayerInfo, Image]] = []  # this frame's
        self.earlier: list[tuple[LayerInfo, Image]] = []  # the last frame's, which this one has not yet taken over


def _refuse(_: object) -> NoReturn:
    raise UsageError("The canvas can be drawn on only during on_render. Keep the state, and draw it there.")


class Painter:
    """What the engine's drawables and widgets write to. With no launch it draws for the system, and charges nobody."""

    def __init__(self, launch: Launch | None = None) -> None:
        self.launch = launch
        self.viewport = Rect(0, 0, 0, 0)
        self.scale = 1.0
        self.owner: LayerInfo | None = None
        """The layer that is drawing."""
        self.matrix: Matrix = IDENTITY
        self.clip: Box | None = None
        self.detail = 1
        """How many times finer text and curves must be to stay sharp under `matrix`."""
        self.in_camera = False
        """Whether a camera's view is being drawn, which is when a map's parallax applies."""
        self.write: Callable[[bytes | memoryview], None] = _refuse
        """Appends packed quads to the frame."""
        self.resources = ResourceTable()
        self.looks = LookTable()
        self.cache = FrameCache(SPARE_CACHED)
        """Packed quads that stay right until the tables are replaced."""
        self.key = _LayerCache()
        """Quads that were packed under this key can be written again as they are. Sprites and tiles compare it."""
        self._keys: dict[LayerInfo | None, _LayerCache] = {None: self.key}
        self._limits: tuple[float, float] | None = None  # of the resource and look tables
        self._near: tuple[Matrix, Box | None, Box] = IDENTITY, None, (0, 0, 0, 0)  # the last that `is_far` worked out
        self._in_view = IDENTITY, self.viewport, self.viewport  # the last that `in_view` worked out
        self.targets = _Targets()
        self._expiries = 0  # calls of `expire`
        self._screen: tuple[object, ...] = ()
        self._letterbox: tuple[int, int, int, int] | None = None

    def begin(
        self,
        viewport: Rect,
        scale: float = 1,
        origin: tuple[int, int] = (0, 0),
        pixel_size: tuple[int, int] | None = None,
    ) -> None:
        """Start a frame. `origin` and `pixel_size` place a letterboxed viewport on its screen."""
        start_frame()
        if (viewport, scale, origin, pixel_size) != self._screen:
            self._screen = (viewport, scale, origin, pixel_size)
            self.viewport = viewport
            self.scale = scale
            self._letterbox = letterbox_of(viewport[2:], scale, origin, pixel_size)
            self._replace_tables(resources=True)
        elif self._limits and (self.resources.load > self._limits[0] or self.looks.load > self._limits[1]):
            self._replace_tables(resources=self.resources.load > self._limits[0])  # a changing score fills them
        self.start_drawing()
        self.owner = None
        self.key = self._keys[None]
        self.matrix = IDENTITY
        self.clip = None
        self.detail = 1

    def branch(self) -> Painter:
        """A painter for a drawing of its own within this frame, which starts with this one's transform and clip."""
        branch = copy.copy(self)
        branch.start_drawing()
        branch.states[0] = State(0, self.matrix, self.clip)
        branch.switch_to(self.owner)
        return branch

    def start_drawing(self) -> None:
        """Start with nothing drawn."""
        self.data = bytearray()
        self.composites: list[tuple[int, int]] = []
        self.states: list[State] = [_PLAIN]
        self._owners: list[tuple[int, object]] = []
        self.fades: list[tuple[int, int, float]] = []
        self.meshes: list[tuple[int, Deferred]] = []
        self._item_scales: list[tuple[int, NDArray[np.float32]]] = []
        self.builtin_spans: list[tuple[int, int]] = []
        self.camera_spans: list[tuple[int, int]] = []
        self.steadying: list[Steadying] = []
        self.controls: list[Any] = []
        self.write = self.data.extend

    def switch_to(self, owner: LayerInfo | None) -> None:
        """What follows is this layer's; with None, the system's."""
        self.owner = owner
        self._owners.append((len(self.data) // QUAD_SIZE, owner.layer if owner else None))
        key = self.key = self._keys.get(owner) or self._keys.setdefault(owner, _LayerCache())
        if owner and key.expiring:
            for frame in [frame for frame in key.expiring if frame <= owner.frames]:
                for cached in key.expiring.pop(frame):
                    cached.key = None

    def finish(self) -> DisplayList:
        """End the frame."""
        targets = self.targets
        if targets.current or targets.earlier:
            self.release_targets(targets.earlier)
            targets.earlier = targets.current
            targets.current = []
        if self._limits is None:
            self._limits = 2 * self.resources.load + 1, 2 * self.looks.load + SPARE_LOOKS
        return self.finish_drawing()

    def finish_drawing(self) -> DisplayList:
        """All that has been drawn. No more can be."""
        self.write = _refuse
        self.owner = None
        return DisplayList(
            data=self.data,
            textures=self.resources.textures,
            size=self.viewport[2:],
            scale=self.scale,
            states=self.states,
            looks=self.looks,
            owners=self._owners,
            fades=self.fades,
            meshes=self.meshes,
            item_scales=self._item_scales,
            builtin=self.builtin_spans,
            cameras=self.camera_spans,
            controls=self.controls,
            letterbox=self._letterbox,
            steadying=self.steadying,
            composites=self.composites,
        )

    def _replace_tables(self, resources: bool) -> None:
        if resources:
            self.resources = ResourceTable()
        self.cache.clear()
        self.looks = LookTable()
        self._keys = {None: _LayerCache()}
        self._limits = None

    # Caches and texture memory

    def expire(self, cached: Cached, frame: int) -> None:
        """Clear the key of `cached` when the drawing layer's clock reaches `frame`."""
        self.key.expiring.setdefault(frame, []).append(cached)
        self._expiries += 1

    def current(self, frame: Frame) -> Frame:
        """The version of a picture that suits the screen as it is now."""
        return self.launch.library.current_frame(frame) if self.launch else frame

    def admitted(self, look: Look) -> Look:
        """`look`, marked as white if the device refuses one of its pictures."""
        for picture in look.pictures:
            if self._refuses(picture.image):
                return look._replace(white=True)
        return look

    def charge(self, image: Image) -> None:
        """Count `image` as part of the drawing layer's texture memory."""
        if self.launch and self.owner:
            self.launch.host.textures.charge(image, self.owner)

    def release_targets(self, targets: list[tuple[LayerInfo, Image]]) -> None:
        """Stop charging for these composites' targets."""
        if self.launch:
            for owner, image in targets:
                self.launch.host.textures.release(owner, image)

    def _refuses(self, image: Image) -> bool:
        return self.launch is not None and self.owner is not None and not self.launch.host.textures.admit(image)

    def forget_holds(self, owner: LayerInfo) -> None:
        """The layer has released textures, so whatever it draws next must be charged again."""
        if key := self._keys.pop(owner, None):
            key.expiring.clear()
            self.cache.clear()  # it would keep the layer's images alive
        if self.owner is owner:
            self.key = self._keys[owner] = _LayerCache()

    # Transforms and clips

    @property
    def visible(self) -> Rect:
        """The part of the viewport that the clip leaves."""
        if self.clip is None:
            return self.viewport
        left, top, right, bottom = self.clip
        return _new_tuple(Rect, (left, top, right - left, bottom - top))

    @property
    def in_view(self) -> Rect:
        """`visible`, in the coordinates that are being drawn in."""
        visible = self.visible
        if self._in_view[0] is not self.matrix or self._in_view[1] != visible:
            self._in_view = self.matrix, visible, matrix.bounds(matrix.inverse(self.matrix), visible)
        return self._in_view[2]

    def is_far(self, rect: Rect) -> bool:
        """Whether `rect` is far outside a clip, as most rows of a long list are. A hot path."""
        if self.clip is None:
            return False
        if self._near[0] is not self.matrix or self._near[1] is not self.clip:
            near = self.in_view.inset(-NEAR)
            self._near = self.matrix, self.clip, (near.x, near.y, near.right, near.bottom)
        left, top, right, bottom = self._near[2]
        x, y, width, height = rect
        return y > bottom or y + height < top or x > right or x + width < left

    def transformed(self, x: float, y: float, rotation: float, across: float, down: float) -> Matrix:
        """`matrix`, moved, rotated and scaled."""
        if not in_range(x, y, rotation, across, down):
            require_finite("with a transform", x=x, y=y, rotation=rotation, scale=across, scale_y=down)
        return matrix.placed(self.matrix, x, y, rotation, across, down)

    def state(self, new_matrix: Matrix, clip: Box | None, alpha: float = 1) -> Scope:
        """`with painter.state(…):` draws under this matrix and clip, faded by `alpha`."""
        return Scope(self, new_matrix, clip, alpha)

    def builtin(self) -> _BuiltinScope:
        """`with painter.builtin():` marks what one of the engine's own widgets draws."""
        return _BuiltinScope(self)

    def set_state(self, new_matrix: Matrix, clip: Box | None) -> int:
        """Change the matrix and clip of what follows. Returns how many quads came before."""
        if self.write is _refuse:
            _refuse(None)
        count = len(self.data) // QUAD_SIZE
        if new_matrix is not self.matrix and new_matrix != self.matrix:
            self.detail = 1 if new_matrix is IDENTITY else matrix.detail(new_matrix)
        elif clip == self.clip:
            return count
        self.matrix = new_matrix
        self.clip = clip
        self.states.append(_new_tuple(State, (count, new_matrix, clip)))
        return count

    # Writing

    @property
    def count(self) -> int:
        """How many quads the frame has so far."""
        return len(self.data) // QUAD_SIZE

    def add(
        self,
        describe: Callable[..., Description | QuadRun],
        options: tuple[Any, ...],
        x: float,
        y: float,
        rotation: float = 0,
    ) -> None:
        """Draw `describe(painter, *options)` at (x, y). It is called only if the options are new. A hot path."""
        key: Hashable = describe, self.key, self.detail, options
        try:
            run = self.cache[key]
        except TypeError:  # a colour in a list, say
            run = key = None
        if run is None:
            drawing = describe(self, *options)
            run = drawing if isinstance(drawing, list) else self.pack(drawing)
            self.cache.keep(key, run)
        try:
            is_near = x * x + y * y < SQUARED_LIMIT
        except (TypeError, OverflowError):
            is_near = False
        if not is_near and not in_range(x, y):
            drawing = describe(self, *options)
            look = self.looks[unpack_body(drawing[1])[-1]] if isinstance(drawing, list) else drawing.look
            require_finite(f"a {look.name}" if look.kind == "shape" else f"the {look.kind} {look.name!r}", x=x, y=y)
        self.write(pack_position(x, y, rotation).join(run))

    def template(self, describe: Callable[..., Description], *options: Hashable) -> Template:
        """The template of `describe(painter, *options)`, which is called only if the options are new."""
        key = Template, describe, self.key, self.detail, options
        template: Template | None = self.cache[key]
        if template is None:
            template = self.pack_template(describe(self, *options))
            self.cache.keep(key, template)
        return template

    def add_content(
        self,
        look: Look,
        drawn: Deferred,
        color: RGBA = WHITE,
        blend: str = "normal",
        position: tuple[float, float] = (0, 0),
    ) -> None:
        """Draw an item whose primitives are made only if a renderer asks. A quad that is not drawn holds its place."""
        x, y = position
        self.write(pack_quad(x, y, 0, pack_body(look.box, None, color, BLENDS[blend], self.looks.index(look))))
        self.meshes.append((len(self.data) // QUAD_SIZE - 1, drawn))

    def pack(self, drawing: Description) -> QuadRun:
        """Charge for a drawing's pictures, and pack it as one item. It stays right for as long as `key` does."""
        look = self.admitted(drawing.look)
        for picture in look.pictures:
            self.charge(picture.image)
        if look.white:
            drawing = drawing._replace(look=look)
        return self.pack_pieces(drawing, self.looks.index(look))

    def pack_template(self, drawing: Description) -> Template:
        """As `pack`, for a drawing that has pieces and one colour, and is to be copied."""
        first_box, _ = drawing.pieces[0]
        return Template(self.pack(drawing), first_box, self.looks)

    def pack_pieces(self, drawing: Description, look_index: int) -> QuadRun:
        """The bodies of a drawing whose look is `admitted`. They stay right while `resources` is the same table."""
        look, pieces, color, blend, colors = drawing
        regions = self.resources.regions
        flags = BLENDS[blend] | (SMOOTH if look.smooth else 0)
        run = [b""]
        for index, (box, source) in enumerate(pieces):
            region = None
            turned = 0
            if type(source) is ImageArea:
                image, x, y, width, height, rotated = source
                if not (look.white and self._refuses(image)):
                    region = self.resources.texture(image), x, y, width, height
                    turned = ROTATED if rotated else 0
            elif source is not None:
                region = regions.get(source) or self._place(source)
            run.append(pack_body(box, region, colors[index] if colors else color, flags | turned, look_index))
            look_index = 0
        return run

    def _place(self, source: Any) -> Region:
        return self.resources.place(source, source.width, source.height, source.paint)

    def write_scaled(self, quads: memoryview, scales: NDArray[np.float32]) -> None:
        """Append items whose boxes are those of their looks, multiplied by `scales`."""
        self._item_scales.append((len(self.data) // QUAD_SIZE, scales))
        self.write(quads)

    def write_region(self, region: Region, rect: Rect, color: Color = "white", smooth: bool = True) -> None:
        """Append an area of one of `resources`, stretched over `rect`."""
        look = self.looks.index(Look("shape", "picture", rect))
        self.write(pack_quad(0, 0, 0, pack_body(rect, region, rgba(color), SMOOTH if smooth else 0, look)))

    def picture(
        self,
        texture: Texture,
        source: tuple[int, int, int, int],
        rect: Rect,
        color: Color = "white",
        smooth: bool = True,
    ) -> None:
        """Append an area of any texture, stretched over `rect`, without charging for it."""
        self.write_region((self.resources.texture(texture), *source), rect, color, smooth)

    def add_widget(self, key: Hashable, paint: Callable[..., None], *arguments: Any) -> None:
        """Draw one of the engine's widgets, whose look `key` decides. `paint(*arguments)` makes calls to the canvas.

        If it drew only plain quads for an equal key before, those are written again. Fitting a label and adding the
        parts one by one in every frame would make the bundled games that show controls about a tenth slower.
        """
        start = len(self.data)
        key = self.key, self.detail, key
        try:
            quads = self.cache[key]
        except TypeError:  # a colour in a list, say
            quads = key = None
        if quads is None:
            before = self._count_entries()
            paint(*arguments)
            if self._count_entries() == before:
                self.cache.keep(key, bytes(self.data[start:]))
        else:
            self.write(quads)
        self.builtin_spans.append((start // QUAD_SIZE, len(self.data) // QUAD_SIZE))

    def _count_entries(self) -> int:
        """Of all that drawing may add to besides the quads."""
        tables: list[Sized] = [self.states, self.fades, self.meshes, self._item_scales, self.controls]
        return sum(map(len, tables)) + len(self.builtin_spans) + self._expiries


class Scope:
    """A `with` block of the painter's. A class, since a generator costs several times as much to enter."""

    __slots__ = ("_alpha", "_clip", "_matrix", "_outer_clip", "_outer_matrix", "_painter", "_start")

    def __init__(self, painter: Painter, inner: Matrix, clip: Box | None, alpha: float) -> None:
        self._painter = painter
        self._matrix = inner
        self._clip = clip
        self._alpha = alpha

    def __enter__(self) -> None:
        painter = self._painter
        self._outer_matrix = painter.matrix
        self._outer_clip = painter.clip
        self._start = painter.set_state(self._matrix, self._clip)

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        stop = self._painter.set_state(self._outer_matrix, self._outer_clip)
        if self._alpha != 1:
            self._painter.fades.append((self._start, stop, self._alpha))


class _BuiltinScope:
    __slots__ = ("_painter", "_start")

    def __init__(self, painter: Painter) -> None:
        self._painter = painter

    def __enter__(self) -> None:
        self._start = self._painter.count

    def __exit__(self, *exception: object) -> None:
        self._painter.builtin_spans.append((self._start, self._painter.count))
