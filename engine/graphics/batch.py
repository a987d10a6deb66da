"""`SpriteBatch`: many copies of one picture, held in numpy arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import BadValueError
from engine.graphics.color import rgba
from engine.graphics.display_list import MAX_COORDINATE, QUAD
from engine.graphics.quads import WHOLE, require_finite
from engine.graphics.sprite import Picture, Sprite

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas

MAX_COUNT = 1_000_000


class _Column:
    """An array of the batch's. Assigning to it fills it, so it keeps its shape and type."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, batch: SpriteBatch, owner: type | None = None) -> NDArray[Any]:
        return self if batch is None else batch._arrays[self._name]  # type: ignore[return-value]

    def __set__(self, batch: SpriteBatch, value: Any) -> None:
        array = batch._arrays[self._name]
        if value is array:
            return
        if self._name == "colors":
            value = np.clip(rgba(value) if isinstance(value, str) else value, 0, 255)
            array = array[:, :3] if value.shape[-1:] == (3,) else array
        try:
            array[...] = value
        except ValueError:
            raise BadValueError(
                f"This batch's {self._name} have the shape {array.shape}, not {np.shape(value)}. "
                "To change the number of sprites, call resize(count) first."
            ) from None


class SpriteBatch:
    """For particles and bullets. `options` are a Sprite's, and are what each copy starts with."""

    positions = _Column()  # count × 2
    rotations = _Column()
    scales = _Column()  # multiplies the `scale` option
    colors = _Column()  # count × 4, RGBA from 0 to 255
    visible = _Column()

    def __init__(self, name: Picture, count: int, **options: Any) -> None:
        self._shown = options.pop("visible", True)
        self._sprite = Sprite(name, **options)
        self._arrays: dict[str, NDArray[Any]] = {}
        self.resize(count)

    def resize(self, count: int) -> None:
        """Keep the first `count` sprites, or add new ones at the end."""
        if not isinstance(count, (int, np.integer)) or not 0 <= count <= MAX_COUNT:
            raise BadValueError(f"A batch holds from 0 to {MAX_COUNT:,} sprites, not {count!r}.")
        sprite = self._sprite
        arrays: dict[str, NDArray[Any]] = {
            "positions": np.full((count, 2), (sprite.x, sprite.y), np.float32),
            "rotations": np.full(count, sprite.rotation, np.float32),
            "scales": np.ones(count, np.float32),
            "colors": np.full((count, 4), rgba(sprite.color, sprite.alpha), np.uint8),
            "visible": np.full(count, self._shown, bool),
        }
        for name, old in self._arrays.items():
            arrays[name][: len(old)] = old[:count]
        self._arrays = arrays
        self._quads = np.zeros(count, QUAD)
        self._tail = b""
        self._scaled = False

    def __len__(self) -> int:
        return len(self._quads)

    def __hash__(self) -> int:
        return hash(self._sprite)

    def __repr__(self) -> str:
        return f"<SpriteBatch of {len(self)} {self._sprite.image!r}>"

    def draw(self, canvas: Canvas) -> None:
        painter, sprite, arrays = canvas._painter, self._sprite, self._arrays
        if sprite._token is not painter.token:
            sprite._prepare(painter)
        shown = arrays["visible"]
        if not shown.any():
            return
        words = self._quads.view(np.uint32).reshape(len(self), -1)
        floats = words.view(np.float32)
        scaled = bool((arrays["scales"] != 1).any())
        if sprite._tail != self._tail or (self._scaled and not scaled):
            words[:] = np.frombuffer(WHOLE.pack(0, 0, 0, sprite._tail), np.uint32)
        self._tail, self._scaled = sprite._tail, scaled
        for name in ("positions", "rotations", "scales") if scaled else ("positions", "rotations"):
            if not np.abs(arrays[name]).max() <= MAX_COORDINATE:
                self._reject(name)
        words.view(np.uint64)[:, 0] = arrays["positions"].view(np.uint64)[:, 0]
        floats[:, 2] = arrays["rotations"]
        words[:, 9] = arrays["colors"].view(np.uint32)[:, 0]
        if scaled:
            for column, length in enumerate(sprite._box(), 3):
                np.multiply(arrays["scales"], length, out=floats[:, column])
        painter.write((words if shown.all() else words.compress(shown, axis=0)).data.cast("B"))

    def _reject(self, name: str) -> None:
        """Raise for the first impossible value, unless only hidden sprites have one."""
        values = self._arrays[name].reshape(len(self), -1)
        for index, column in np.argwhere(~(np.abs(values) <= MAX_COORDINATE) & self.visible[:, None])[:1]:
            require_finite(repr(self), **{f"{name}[{index}]": float(values[index, column])})
