"""Builds one display list at a time, and charges each layer for the textures that it draws."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from engine.assets.image import Image
from engine.errors import UsageError
from engine.geometry import Rect
from engine.graphics import matrix
from engine.graphics.catalog import Catalog
from engine.graphics.display_list import IDENTITY, Box, DisplayList, Matrix, State
from engine.graphics.quads import ALPHA_OFFSET, QUAD_SIZE, TAG_OFFSET, WHOLE, OwnDrawing, digest, heads_are_modest

if TYPE_CHECKING:
    from engine.layer_state import LayerState
    from engine.runtime import Runtime

_PLAIN = State(0)


def _refuse(_: object) -> NoReturn:
    raise UsageError("The canvas can be drawn on only during on_render. Keep the state, and draw it there.")


class Painter:
    """With no runtime it draws for the system, such as the window's own controls, and charges nobody."""

    def __init__(self, runtime: Runtime | None = None, scale: float = 1) -> None:
        self.runtime = runtime
        self.scale = runtime.host.scale if runtime else scale
        self.catalog = Catalog()
        self.viewport = Rect(0, 0, 0, 0)
        self.entry: LayerState | None = None
        self.token: object = object()  # a sprite that carries this token has a tail that is right for now
        self.write: Callable[[bytes | memoryview], None] = _refuse
        self.matrix: Matrix = IDENTITY
        self.clip: Box | None = None
        self.texts: dict[object, bytes] = {}  # the quads of this frame's calls to `canvas.text`
        self.last_texts: dict[object, bytes] = {}
        self._size = 0, 0
        self._renew = False
        self._system_token = object()
        self._data = bytearray()
        self._notes = bytearray()
        self._states: list[State] = []
        self._owners: list[tuple[int, object]] = []

    def begin(self, viewport: Rect) -> None:
        if self._renew or viewport != self.viewport:
            self.catalog, self._system_token, self.viewport = Catalog(), object(), viewport
            self._size = int(viewport.width), int(viewport.height)
        self._data, self._notes, self._states, self._owners = bytearray(), bytearray(), [_PLAIN], []
        self.write = self._data.extend
        self.last_texts, self.texts = self.texts, {}
        self.entry, self.token, self.matrix, self.clip = None, self._system_token, IDENTITY, None

    def switch_to(self, entry: LayerState | None) -> None:
        """What follows is this layer's; with None, the system's."""
        self.entry = entry
        self._owners.append((len(self._data) // QUAD_SIZE, entry.layer if entry else None))
        if entry and entry.token_catalog is not self._system_token:
            entry.token, entry.token_catalog = object(), self._system_token
        self.token = entry.token if entry else self._system_token

    def finish(self) -> DisplayList:
        self.write, self.entry = _refuse, None
        catalog = self.catalog
        self._renew = catalog.grown and catalog.crowded()
        return DisplayList(
            self._data, catalog.textures, self._size, self.scale, self._states, (0, 0, 0), catalog.labels, self._owners,
            self._notes,
        )  # fmt: skip

    def forget_holds(self, entry: LayerState) -> None:
        entry.token = object()
        if self.entry is entry:
            self.token = entry.token

    def hold(self, image: Image) -> bool:
        """Charge the drawing layer for `image`. False means that the phone would draw it white."""
        if self.runtime is None or self.entry is None:
            return True
        textures = self.runtime.host.textures
        admitted = textures.admit(image)
        textures.charge(image, self.entry)
        return admitted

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
        return matrix.bounds(matrix.inverse(self.matrix), self.visible)

    def note(self, text: str, *numbers: float) -> None:
        """Add to the frame's checksum something that the game asked for and no quad's tag covers."""
        self._notes += digest(text, *numbers).to_bytes(2, "little")

    def draw_sprites(self, sprites: list[Any]) -> bool:
        """The hot path. Draws nothing and returns False unless they are all sprites in ordinary places."""
        token, pack = self.token, WHOLE.pack
        try:
            quads = b"".join(
                [pack(s.x, s.y, s.rotation, s._tail) for s in sprites if s._token is token or s._prepare(self)]
            )
        except (AttributeError, OverflowError, OwnDrawing, struct.error):
            return False
        if modest := heads_are_modest(quads):
            self.write(quads)
        return modest

    def state(self, new_matrix: Matrix, clip: Box | None, alpha: float = 1) -> AbstractContextManager[None]:
        return _Within(self, new_matrix, clip, alpha)

    @contextmanager
    def untagged(self) -> Iterator[None]:
        """Leave out of the checksum what is drawn here: the engine's own looks may change between releases."""
        start, notes = len(self._data), len(self._notes)
        yield
        del self._notes[notes:]
        zeros = bytes((len(self._data) - start) // QUAD_SIZE)
        self._data[start + TAG_OFFSET :: QUAD_SIZE] = self._data[start + TAG_OFFSET + 1 :: QUAD_SIZE] = zeros

    def _set_state(self, new_matrix: Matrix, clip: Box | None) -> None:
        if new_matrix != self.matrix or clip != self.clip:
            self.matrix, self.clip = new_matrix, clip
            self._states.append(State(len(self._data) // QUAD_SIZE, new_matrix, clip))


class _Within:
    """`Painter.state`. A class, since a generator costs several times as much to enter."""

    __slots__ = ("_alpha", "_inner", "_outer", "_painter", "_start")

    def __init__(self, painter: Painter, new_matrix: Matrix, clip: Box | None, alpha: float) -> None:
        self._painter, self._inner, self._alpha = painter, (new_matrix, clip), alpha

    def __enter__(self) -> None:
        painter = self._painter
        painter.write(b"")  # refused outside on_render
        self._outer, self._start = (painter.matrix, painter.clip), len(painter._data)
        painter._set_state(*self._inner)

    def __exit__(self, *exception: object) -> None:
        self._painter._set_state(*self._outer)
        if self._alpha != 1:
            data, opacities = self._painter._data, slice(self._start + ALPHA_OFFSET, None, QUAD_SIZE)
            faded = {value: int(value * self._alpha + 0.5001) for value in set(data[opacities])}
            data[opacities] = data[opacities].translate(bytes.maketrans(bytes(faded), bytes(faded.values())))
