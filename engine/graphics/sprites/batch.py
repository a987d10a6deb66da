"""`SpriteBatch`: many copies of a few pictures, held in numpy arrays."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InvalidValueError
from engine.frame.checks import SQUARED_LIMIT, require_finite
from engine.frame.color import rgba
from engine.frame.display_list import MAX_COORDINATE
from engine.frame.quads import QuadArray
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource
from engine.graphics.sprites.group import GroupState
from engine.graphics.sprites.sprite import Sprite, SpriteState
from engine.host import overshoot

MAX_COUNT = 1_000_000

_ONE = np.float32(1).tobytes()

_EACH_TAKES = {
    "positions": "two numbers, x and y",
    "rotations": "one number, in degrees",
    "scales": "one number, or a row of two, across and down. To stretch them all, give [(across, down)]",
    "colors": "three or four numbers: red, green, blue and perhaps alpha",
    "visible": "one value, True or False",
    "frames": "one whole number, the index of its picture",
}


class BatchState:
    """What the engine keeps about a sprite batch."""

    kind = "batch"

    def __init__(self, sprites: list[SpriteState]) -> None:
        self.sprites = sprites  # one for each picture
        self.arrays: dict[str, NDArray[Any]] = {}
        self.parent: GroupState | None = None

    def checked_frames(self) -> NDArray[np.int32]:
        """`frames`, once each visible sprite is known to have a picture."""
        frames = self.arrays["frames"]
        is_wrong = frames.view(np.uint32) >= len(self.sprites)
        if np.count_nonzero(is_wrong):
            for index in np.flatnonzero(is_wrong & self.arrays["visible"])[:1]:
                raise InvalidValueError(
                    f"frames[{index}] is {frames[index]} in the SpriteBatch of {self.sprites[0].frame.name!r}, whose "
                    f"pictures run from 0 to {len(self.sprites) - 1}. To loop, use % {len(self.sprites)}."
                )
        return frames


class _Column:
    """An array of the batch's. Assigning to it fills it, so it keeps its length and type."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, batch: SpriteBatch | None, owner: type | None = None) -> NDArray[Any]:
        return self if batch is None else batch._pocketsim.arrays[self._name]  # type: ignore[return-value]

    def __set__(self, batch: SpriteBatch, value: Any) -> None:
        array = batch._pocketsim.arrays[self._name]
        if value is array:
            return
        is_color = self._name == "colors"
        if type(value) is np.ndarray and value.shape == array.shape:  # the usual case, in every frame
            is_ready = value.dtype == np.uint8 if is_color else value.dtype.kind in "biuf"
            if is_ready:
                array[...] = value
                return
        try:
            numbers = np.asarray(rgba(value) if is_color and isinstance(value, str) else value)
        except ValueError as error:  # a ragged list, or no colour's name
            raise InvalidValueError(f"Cannot set the {self._name} of {batch!r}: {error}") from None
        if numbers.dtype.kind not in "biuf" or (is_color and np.isnan(numbers).any()):
            raise InvalidValueError(f"The {self._name} of {batch!r} take numbers, not {reprlib.repr(value)}.")
        if numbers.shape == (0,) and not len(array):  # an empty list has no second axis
            return
        if is_color:
            numbers = numbers.clip(0, 255)
            array = array[:, :3] if numbers.shape[-1:] == (3,) else array
        if self._name == "scales":
            shape = (len(array), 2) if numbers.shape[1:] == (2,) else (len(array),)
            is_pair = numbers.shape == (2,) == array.shape[1:] and len(array) != 2
            if shape != array.shape and not is_pair:
                array = np.empty(shape, np.float32)
        try:
            array[...] = numbers
        except ValueError:
            raise InvalidValueError(
                f"This batch's {self._name} have the shape {array.shape}, not {numbers.shape}. "
                + self._advice(array.shape, numbers.shape)
            ) from None
        if self._name == "scales":
            batch._pocketsim.arrays["scales"] = array

    def _advice(self, wanted: tuple[int, ...], given: tuple[int, ...]) -> str:
        """The cause of a wrong shape: the number of sprites only if each one's value is right."""
        if given[1:] == wanted[1:]:
            return "To change the number of sprites, call resize(count) first."
        if given[::-1] == wanted:
            return "Give a row for each sprite, not a column: transpose it with .T."
        return f"Each sprite takes {_EACH_TAKES[self._name]}."


class SpriteBatch:
    """Copies of one picture, or of those in a list. `options` are a Sprite's, and are what each copy starts with."""

    positions = _Column("Count × 2.")
    rotations = _Column("Degrees clockwise.")
    scales = _Column("Each multiplies the `scale` option. Assign count × 2 to scale each axis by itself.")
    frames = _Column("Which picture each shows, as an index into the list that the batch was made with.")
    colors = _Column("Count × 4, RGBA from 0 to 255.")
    visible = _Column("Whether each is drawn and collides.")

    def __init__(self, name: ImageSource | Sequence[ImageSource], count: int, **options: Any) -> None:
        is_shown = options.pop("visible", True)
        names: Sequence[Any] = name if isinstance(name, (list, tuple)) else [name]
        if not names:
            raise InvalidValueError('A SpriteBatch needs at least one picture, as in SpriteBatch(["spark"], 100).')
        self.__sprites = [Sprite(each, **options) for each in names]
        sprite = self.__sprite = self.__sprites[0]
        require_finite(repr(sprite), x=sprite.x, y=sprite.y, rotation=sprite.rotation)
        self._pocketsim = BatchState([each._pocketsim for each in self.__sprites])
        self.__starting: dict[str, NDArray[Any]] = {  # what a new sprite has
            "positions": np.array([(sprite.x, sprite.y)], np.float32),
            "rotations": np.array([sprite.rotation], np.float32),
            "scales": np.ones(1, np.float32),
            "colors": np.array([sprite._pocketsim.rgba()], np.uint8),
            "visible": np.array([is_shown], bool),
            "frames": np.zeros(1, np.int32),
        }
        self._pocketsim.arrays = {name: row[:0].copy() for name, row in self.__starting.items()}
        self.__unscaled = b""
        self.__quads = QuadArray()
        self.resize(count)

    def resize(self, count: int) -> None:
        """Keep the first `count` sprites, or add new ones at the end."""
        count = overshoot.limited(count, 0, MAX_COUNT)
        if not isinstance(count, (int, np.integer)) or not 0 <= count <= MAX_COUNT:
            raise InvalidValueError(f"A batch holds from 0 to {MAX_COUNT:,} sprites, not {count!r}.")
        count = int(count)
        arrays = self._pocketsim.arrays
        kept = min(count, len(self))
        if count == kept == len(self):  # games often call this in every frame
            return
        for name, old in arrays.items():
            arrays[name] = new = np.empty((count, *old.shape[1:]), old.dtype)
            new[:kept] = old[:kept]
            if count > kept:
                new[kept:] = self.__starting[name]
        self.__unscaled = _ONE * count

    def __len__(self) -> int:
        return len(self._pocketsim.arrays["visible"])

    def __hash__(self) -> int:
        return hash(self.__sprite)

    def __repr__(self) -> str:
        return f"<SpriteBatch of {len(self)} {self.__sprite.image!r}>"

    def draw(self, canvas: Canvas) -> None:
        """Draw the visible ones. `canvas.draw(batch)` calls this."""
        painter = canvas.painter
        state = self._pocketsim
        positions, rotations, scales, colors, visible, frames = state.arrays.values()
        for sprite in self.__sprites:
            if sprite._pocketsim.key is not painter.key:
                sprite._pocketsim.prepare(sprite, painter)
        shown = np.count_nonzero(visible)
        if not shown:
            return
        if len(state.sprites) == 1 and not np.count_nonzero(frames):
            body = state.sprites[0].body
            choices = None
        else:
            body = b"".join([each.body for each in state.sprites])
            choices = state.checked_frames()
        if not np.vdot(positions, positions) + np.vdot(rotations, rotations) + np.vdot(scales, scales) < SQUARED_LIMIT:
            self.__refuse_impossible_values()
            scales = scales.copy()
            scales[~visible] = 1
        rows = self.__quads.pack(body, positions, rotations, scales, colors, choices)
        quads = (rows if shown == len(rows) else rows.compress(visible, axis=0)).data.cast("B")
        if scales.tobytes() == self.__unscaled:
            painter.write(quads)
        else:
            painter.write_scaled(quads, scales[visible])

    def __refuse_impossible_values(self) -> None:
        """A hidden sprite may hold anything."""
        for name in ("positions", "rotations", "scales"):
            values = self._pocketsim.arrays[name].reshape(len(self), -1)
            for index, column in np.argwhere(~(np.abs(values) <= MAX_COORDINATE) & self.visible[:, None])[:1]:
                require_finite(repr(self), **{f"{name}[{index}]": float(values[index, column])})
