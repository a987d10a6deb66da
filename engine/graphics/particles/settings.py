"""`EmitterSettings`: an emitter's options, checked."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any

import numpy as np

from engine.errors import InvalidValueError, choose
from engine.frame.checks import in_range
from engine.frame.color import Color, rgba
from engine.frame.display_list import BLENDS
from engine.host import overshoot

MAX_COUNT = 100_000

Range = float | tuple[float, float]
"""A number, or the lowest and highest of those that particles are given at random."""


@dataclass(frozen=True, kw_only=True)
class EmitterSettings:
    """The options of `Particles`. An `end_…` of None keeps the value that a particle starts with."""

    rate: float = 30
    duration: float | None = None
    max_count: int = 10_000
    life: Range = 1
    area: tuple[float, float] = (0, 0)
    angle: Range = (0, 360)
    speed: Range = 60
    gravity: tuple[float, float] = (0, 0)
    drag: float = 0
    radial_acceleration: Range = 0
    tangential_acceleration: Range = 0
    radius: Range | None = None
    end_radius: Range | None = None
    orbit: Range = 0
    size: Range | None = None
    end_size: Range | None = None
    square: bool = False
    rotation: Range = 0
    end_rotation: Range | None = None
    spin: Range = 0
    face_direction: bool = False
    color: Color = "white"
    end_color: Color | None = None
    color_variance: tuple[float, float, float, float] = (0, 0, 0, 0)
    end_color_variance: tuple[float, float, float, float] = (0, 0, 0, 0)
    alpha: float = 1
    end_alpha: float = 0
    blend: str = "normal"
    smooth: bool = True

    def __post_init__(self) -> None:
        for name, (shapes, takes) in _SHAPES.items():
            value = getattr(self, name)
            if value is None and None in shapes:
                continue
            is_sequence = hasattr(value, "__len__") and not isinstance(value, str)
            numbers = tuple(value) if is_sequence else (value,)
            if name in _NOT_NEGATIVE and numbers and in_range(*numbers) and max(numbers) < 0:
                numbers = tuple(map(overshoot.limited, numbers))
                value = numbers if is_sequence else numbers[0]
            is_endless = name == "rate" and numbers == (math.inf,)
            has_shape = bool(numbers) and (len(numbers) if is_sequence else 0) in shapes
            is_valid = has_shape and (is_endless or in_range(*numbers))
            if not is_valid or (name in _NOT_NEGATIVE and max(numbers) < 0):
                raise InvalidValueError(f"An emitter's {name} is {value!r}. It takes {takes}.")
            object.__setattr__(self, name, numbers if is_sequence else value)
        object.__setattr__(self, "max_count", overshoot.limited(self.max_count, 0, MAX_COUNT))
        if not (isinstance(self.max_count, Integral) and 0 <= self.max_count <= MAX_COUNT):
            raise InvalidValueError(f"An emitter's max_count is {self.max_count!r}. It takes from 0 to {MAX_COUNT:,}.")
        choose("blend", self.blend, BLENDS)
        self._check_color("color")
        if self.end_color is not None:
            self._check_color("end_color")

    def _check_color(self, name: str) -> None:
        color = getattr(self, name)
        rgba(color)
        if isinstance(color, (list, np.ndarray)):  # the game may change it in place, and then assign it again
            object.__setattr__(self, name, tuple(color))


NAMES = dict.fromkeys(field.name for field in fields(EmitterSettings))

_NOT_NEGATIVE = {"rate", "duration", "life", "drag"}
_RANGES = "life angle speed radial_acceleration tangential_acceleration orbit rotation spin"
_OPTIONAL_RANGES = "radius end_radius size end_size end_rotation"
# The lengths of sequence that each option takes, with 0 for a single number.
_SHAPES: dict[str, tuple[tuple[Any, ...], str]] = {
    **dict.fromkeys(_RANGES.split(), ((0, 2), "a number, or (lowest, highest)")),
    **dict.fromkeys(_OPTIONAL_RANGES.split(), ((None, 0, 2), "a number, (lowest, highest) or None")),
    "life": ((0, 2), "seconds from 0 up, or (shortest, longest)"),
    "rate": ((0,), "particles a second, from 0 up"),
    "duration": ((None, 0), "seconds from 0 up, or None for no end"),
    "drag": ((0,), "a number from 0 up"),
    **dict.fromkeys(["alpha", "end_alpha"], ((0,), "a number from 0 to 1")),
    "area": ((2,), "(width, height)"),
    "gravity": ((2,), "(x, y)"),
    **dict.fromkeys(["color_variance", "end_color_variance"], ((4,), "(red, green, blue, alpha), each from 0 to 255")),
}
