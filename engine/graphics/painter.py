"""`Painter`: builds one display list at a time, and charges each layer for the textures that it draws."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sized
from functools import lru_cache
from typing import Any, NoReturn, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Image
from engine.errors import UsageError
from engine.frame.checks import in_range, require_finite
from engine.frame.color import Color, rgba
from engine.frame.display_list import SMOOTH, Box, Deferred, DisplayList, State, Texture, letterbox_of
from engine.frame.looks import Look, LookTable
from engine.frame.quads import QUAD_SIZE, pack_body, pack_placeholder, pack_quad
from engine.frame.resources import Region, ResourceTable
from engine.frame_cache import FrameCache, start_frame
from engine.geometry import matrix
from engine.geometry.matrix import IDENTITY, Matrix
from engine.geometry.vectors import Rect
from engine.host.context import Launch, LayerInfo

SPARE_CACHED = 2048  # packed sprites, texts, shapes and widgets, beyond those that recent frames drew
NEAR = 1000  # units around a clip, within which a widget is painted although it is out of sight
SPARE_LOOKS = 8192  # beyond twice what a look table's first frame needed

_PLAIN = State(0)
_new_tuple = tuple.__new__


class Cached(Protocol):
    """Something that keeps its packed quads for as long as its `key` is the painter's."""

    key: object


class _LayerCache:
    """Says whose packed quads are still right for one layer. Their textures are known to be charged to it."""

    __slots__ = ("expiring",)

    def __init__(self) -> None:
        self.expiring: dict[int, list[Cached]] = {}  # by the layer's frame at which they go out of date


def _refuse(_: object) -> NoReturn:
    raise UsageError("The canvas can be drawn on only during on_render. Keep the state, and draw it there.")


@lru_cache(maxsize=8)
def _in_view(outer: Matrix, visible: Rect) -> Rect:
    return matrix.bounds(matrix.inverse(outer), visible)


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
        self.discard = False
        """Set while nobody will see the frames. Drawables then do only what can affect the game, such as charging."""
        self.in_camera = False
        """Whether a camera's view is being drawn, which is when a map's parallax applies."""
        self.write: Callable[[bytes | memoryview], None] = _refuse
        """Appends packed quads to the frame."""
        self.resources = ResourceTable()
        self.looks = LookTable()
        self.cache = FrameCache(SPARE_CACHED)
        """Packed quads that stay right until the tables are replaced."""
        self.key = _LayerCache()
        """Quads that were packed under this key can be written again as they are."""
        self._keys: dict[LayerInfo | None, _LayerCache] = {None: self.key}
        self._limits: tuple[float, int] | None = None  # of the resource and look tables
        self._near: tuple[Matrix, Box | None, Box] = IDENTITY, None, (0, 0, 0, 0)  # the last that `is_far` worked out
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
        self.data = bytearray()
        self.states: list[State] = [_PLAIN]
        self._owners: list[tuple[int, object]] = []
        self.fades: list[tuple[int, int, float]] = []
        self._meshes: list[tuple[int, Deferred]] = []
        self._item_scales: list[tuple[int, NDArray[np.float32]]] = []
        self.builtin_spans: list[tuple[int, int]] = []
        self.camera_spans: list[tuple[int, int]] = []
        self.calls: list[tuple[Any, ...]] = []
        self.controls: list[Any] = []
        self.write = self.data.extend
        self.owner, self.key, self.matrix, self.clip, self.detail = None, self._keys[None], IDENTITY, None, 1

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
        self.write = _refuse
        self.owner = None
        if self._limits is None:
            self._limits = 2 * self.resources.load + 1, 2 * self.looks.load + SPARE_LOOKS
        return DisplayList(
            self.data, self.resources.textures, self.viewport[2:], self.scale, self.states, (0, 0, 0), self.looks,
            self._owners, self.fades, self._meshes, self._item_scales, self.builtin_spans, self.camera_spans,
            self.calls, self.controls, self._letterbox,
        )  # fmt: skip

    def _replace_tables(self, resources: bool) -> None:
        self.resources = ResourceTable() if resources else self.resources
        self.cache.clear()
        self.looks = LookTable()
        self._keys = {None: _LayerCache()}
        self._limits = None

    # Caches and texture memory

    def expire(self, cached: Cached, frame: int) -> None:
        """Clear the key of `cached` when the drawing layer's clock reaches `frame`."""
        self.key.expiring.setdefault(frame, []).append(cached)
        self._expiries += 1

    def hold(self, image: Image) -> bool:
        """Charge the drawing layer for `image`. False means that the phone would draw it white."""
        if self.launch is None or self.owner is None:
            return True
        textures = self.launch.host.textures
        admitted = textures.admit(image)
        textures.charge(image, self.owner)
        return admitted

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
        return Rect(left, top, right - left, bottom - top)

    @property
    def in_view(self) -> Rect:
        """`visible`, in the coordinates that are being drawn in."""
        return _in_view(self.matrix, self.visible)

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
        self.calls.append(("transform", x, y, rotation, across * 16, down * 16))
        return matrix.placed(self.matrix, x, y, rotation, across, down)

    def state(self, new_matrix: Matrix, clip: Box | None, alpha: float = 1) -> Scope:
        """`with painter.state(…):` draws under this matrix and clip, faded by `alpha`."""
        return Scope(self, new_matrix, clip, alpha)

    def builtin(self, *call: Any) -> _BuiltinScope:
        """`with painter.builtin(…):` marks one of the engine's own widgets. Version 1 checksums cover only `call`."""
        if call:
            self.calls.append(call)
        return _BuiltinScope(self)

    def set_state(self, new_matrix: Matrix, clip: Box | None) -> int:
        """Change the matrix and clip of what follows. Returns how many quads came before."""
        if self.write is _refuse:
            _refuse(None)
        count = len(self.data) // QUAD_SIZE
        if new_matrix != self.matrix:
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

    def write_scaled(self, quads: memoryview, scales: NDArray[np.float32]) -> None:
        """Append items whose boxes are those of their looks, multiplied by `scales`."""
        self._item_scales.append((len(self.data) // QUAD_SIZE, scales))
        self.write(quads)

    def placeholder(self, look: Look, color: Color = "white", blend: int = 0) -> bytes:
        """The quad that stands for a mesh or a tile layer among the drawn items."""
        return pack_placeholder(look.box, rgba(color), blend, self.looks.index(look))

    def write_deferred(self, placeholder: bytes, source: Deferred) -> None:
        """Append an item whose primitives are made only if a renderer asks."""
        self.write(placeholder)
        self._meshes.append((len(self.data) // QUAD_SIZE - 1, source))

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

    def draw_cached(self, key: Hashable, draw: Callable[[], None]) -> None:
        """Call `draw`, or if it drew only plain quads for an equal `key` before, write those again."""
        key = self.key, self.detail, key
        if (quads := self.cache[key]) is not None:
            return self.write(quads)
        start = len(self.data)
        before = self._count_entries()
        draw()
        if not self.discard and self._count_entries() == before:
            self.cache.keep(key, bytes(self.data[start:]))

    def _count_entries(self) -> int:
        """Of all that drawing may add to besides the quads."""
        tables: list[Sized] = [self.states, self.fades, self._meshes, self._item_scales, self.calls, self.controls]
        return sum(map(len, tables)) + len(self.builtin_spans) + self._expiries


class Scope:
    """A `with` block of the painter's. A class, since a generator costs several times as much to enter."""

    __slots__ = ("_alpha", "_inner", "_outer", "_painter", "_start")

    def __init__(self, painter: Painter, inner: Matrix, clip: Box | None, alpha: float) -> None:
        self._painter = painter
        self._inner = (inner, clip)
        self._alpha = alpha

    def __enter__(self) -> None:
        painter = self._painter
        self._outer = painter.matrix, painter.clip
        self._start = painter.set_state(*self._inner)

    def __exit__(self, *exception: object) -> None:
        stop = self._painter.set_state(*self._outer)
        if self._alpha != 1:
            self._painter.fades.append((self._start, stop, self._alpha))


class CameraScope(Scope):
    """`with camera.view(canvas):`."""

    __slots__ = ("_was_in_camera",)

    def __enter__(self) -> None:
        super().__enter__()
        self._was_in_camera = self._painter.in_camera
        self._painter.in_camera = True

    def __exit__(self, *exception: object) -> None:
        self._painter.in_camera = self._was_in_camera
        self._painter.camera_spans.append((self._start, self._painter.count))
        super().__exit__()


class _BuiltinScope:
    __slots__ = ("_calls", "_painter", "_start")

    def __init__(self, painter: Painter) -> None:
        self._painter = painter

    def __enter__(self) -> None:
        self._start, self._calls = self._painter.count, len(self._painter.calls)

    def __exit__(self, *exception: object) -> None:
        self._painter.builtin_spans.append((self._start, self._painter.count))
        del self._painter.calls[self._calls :]
