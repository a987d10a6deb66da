"""`SpriteBatch`: many copies of one picture, held in numpy arrays."""

from __future__ import annotations

import reprlib
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InvalidValueError
from engine.graphics.color import rgba
from engine.graphics.display_list import MAX_COORDINATE, QUAD
from engine.graphics.quads import WHOLE, require_finite
from engine.graphics.sprite import Picture, Sprite

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas

MAX_COUNT = 1_000_000
_ROTATION, _BOX, _COLOR = (QUAD.fields[name][1] // 4 for name in ("rotation", "left", "color"))  # type: ignore[index]


class _Column:
    """An array of the batch's. Assigning to it fills it, so it keeps its shape and type."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, batch: SpriteBatch | None, owner: type | None = None) -> NDArray[Any]:
        return self if batch is None else batch._arrays[self._name]  # type: ignore[return-value]

    def __set__(self, batch: SpriteBatch, value: Any) -> None:
        array = batch._arrays[self._name]
        if value is array:
            return
        is_color = self._name == "colors"
        try:
            numbers = np.asarray(rgba(value) if is_color and isinstance(value, str) else value)
        except ValueError as error:  # a ragged list, or no colour's name
            raise InvalidValueError(f"Cannot set the {self._name} of {batch!r}: {error}") from None
        if numbers.dtype.kind not in "biuf" or (is_color and np.isnan(numbers).any()):
            raise InvalidValueError(f"The {self._name} of {batch!r} take numbers, not {reprlib.repr(value)}.")
        if is_color:
            numbers = numbers.clip(0, 255)
            array = array[:, :3] if numbers.shape[-1:] == (3,) else array
        try:
            array[...] = numbers
        except ValueError:
            raise InvalidValueError(
                f"This batch's {self._name} have the shape {array.shape}, not {numbers.shape}. "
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
        require_finite(repr(self._sprite), x=self._sprite.x, y=self._sprite.y, rotation=self._sprite.rotation)
        self._arrays: dict[str, NDArray[Any]] = {}
        self.resize(count)

    def resize(self, count: int) -> None:
        """Keep the first `count` sprites, or add new ones at the end."""
        if not isinstance(count, (int, np.integer)) or not 0 <= count <= MAX_COUNT:
            raise InvalidValueError(f"A batch holds from 0 to {MAX_COUNT:,} sprites, not {count!r}.")
        sprite = self._sprite
        arrays: dict[str, NDArray[Any]] = {
            "positions": np.full((count, 2), (sprite.x, sprite.y), np.float32),
            "rotations": np.full(count, sprite.rotation, np.float32),
            "scales": np.ones(count, np.float32),
            "colors": np.full((count, 4), sprite._rgba(), np.uint8),
            "visible": np.full(count, self._shown, bool),
        }
        for name, old in self._arrays.items():
            arrays[name][: len(old)] = old[:count]
        self._arrays = arrays
        self._words = np.zeros((count, QUAD.itemsize // 4), np.uint32)  # the quads
        self._unscaled = np.ones(count, np.float32).tobytes()
        self._tail = b""
        self._written: dict[str, bytes] = {}  # the arrays as the quads hold them
        self._scaled = False

    def __len__(self) -> int:
        return len(self._words)

    def __hash__(self) -> int:
        return hash(self._sprite)

    def __repr__(self) -> str:
        return f"<SpriteBatch of {len(self)} {self._sprite.image!r}>"

    def draw(self, canvas: Canvas) -> None:
        painter, sprite, arrays = canvas._painter, self._sprite, self._arrays
        if sprite._token is not painter.token:
            sprite._prepare(painter)
        shown = np.count_nonzero(arrays["visible"])
        if not shown:
            return
        for name in ("positions", "rotations", "scales"):
            if not np.vdot(arrays[name], arrays[name]) < MAX_COORDINATE**2:  # one quick pass, which NaN fails too
                self._reject(name)
        words, floats = self._words, self._words.view(np.float32)
        scaled = arrays["scales"].tobytes() != self._unscaled
        if sprite._tail != self._tail or (self._scaled and not scaled):
            words[:] = np.frombuffer(WHOLE.pack(0, 0, 0, sprite._tail), np.uint32)
            self._written = {}
        self._tail, self._scaled = sprite._tail, scaled
        words.view(np.uint64)[:, 0] = arrays["positions"].view(np.uint64)[:, 0]
        for name, column in (("rotations", _ROTATION), ("colors", _COLOR)):
            if (values := arrays[name].tobytes()) != self._written.get(name):  # comparing is far cheaper than spreading
                words[:, column], self._written[name] = np.frombuffer(values, np.uint32), values
        if scaled:
            box = np.frombuffer(sprite._tail, np.float32, 4)[:, None]
            with np.errstate(all="ignore"):  # a hidden sprite may hold anything
                np.multiply(box, arrays["scales"], out=floats[:, _BOX : _BOX + 4].T, order="C")
        painter.write((words if shown == len(words) else words.compress(arrays["visible"], axis=0)).data.cast("B"))

    def _reject(self, name: str) -> None:
        """Raise for the first impossible value, unless only hidden sprites have one."""
        values = self._arrays[name].reshape(len(self), -1)
        for index, column in np.argwhere(~(np.abs(values) <= MAX_COORDINATE) & self.visible[:, None])[:1]:
            require_finite(repr(self), **{f"{name}[{index}]": float(values[index, column])})
