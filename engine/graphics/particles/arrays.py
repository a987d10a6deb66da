"""`ParticleArrays`: the living particles of one emitter, and one step of their motion.

The rules are cocos2d's, so that Particle Designer's files move as their makers saw them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.events import DT
from engine.frame.color import RGBA, rgba
from engine.graphics.particles.settings import EmitterSettings, Range

Floats = NDArray[np.float32]
Column = NDArray[np.float64]

# The rows of the table, which has a column for each particle.
POSITION = slice(0, 2)
VELOCITY = slice(2, 4)
ORIGIN = slice(4, 6)
RADIAL = 6
TANGENTIAL = 7
COLOR = slice(8, 12)
SIZE = 12
ROTATION = 13
RADIUS = 14
ANGLE = 15
LIFE = 16
# the values that change at a steady rate, and their change in a step
LINEAR = slice(8, 17)
STEPS = slice(17, 26)
ROWS = 26

STOCK = 128  # particles made at once, since a numpy call costs as much for one as for many
MAX_STOCKS = 16

_DT = np.array(DT, np.float32)  # numpy would convert a number at every use
_LAST_LIFE = float(np.float32(1e-5))  # sixtieths do not sum exactly


class ParticleArrays:
    """Particles in the order that they were emitted."""

    def __init__(self, seed: list[int], natural_size: float) -> None:
        self.table = np.zeros((ROWS, 0), np.float32)
        self._random = np.random.default_rng(seed)
        self._natural_size = natural_size
        self._stocks: dict[int, tuple[EmitterSettings, Floats]] = {}  # not yet emitted, by the id of their settings
        self._accelerates = False  # whether any particle has a radial or tangential acceleration

    def __len__(self) -> int:
        return self.table.shape[1]

    def add(self, count: int, settings: EmitterSettings, origin: NDArray[np.floating] | tuple[float, float]) -> Floats:
        """Emit at `origin`, a point or 2 × count. Returns the new columns."""
        _, stock = self._stocks.pop(id(settings), (settings, None))
        if stock is None or stock.shape[1] < count:
            stock = self._make(max(count, STOCK), settings)
        self._stocks[id(settings)] = settings, stock[:, count:]
        if len(self._stocks) > MAX_STOCKS:
            del self._stocks[next(iter(self._stocks))]
        self.table = np.concatenate([self.table, stock[:, :count]], axis=1)
        new = self.table[:, -count:]
        new[ORIGIN.start] = origin[0]
        new[ORIGIN.start + 1] = origin[1]
        position = new[POSITION]
        position += new[ORIGIN]
        return new

    def _make(self, count: int, settings: EmitterSettings) -> Floats:
        """New particles, about (0, 0)."""
        low, spread, keeps_start = _ranges(settings, self._natural_size)
        drawn = low + spread * self._random.random((len(low), count))
        start = drawn[:7]
        end = drawn[7:14]
        angle, life, x, y, speed, radial, tangential, orbit, spin = drawn[14:]
        for values in (start, end):
            values[:4] = values[:4].clip(0, 255)  # the colour
            values[4] = np.maximum(values[4], 0)  # the size
        life = np.maximum(life, 1e-9)
        angle = np.radians(angle)

        new = np.empty((ROWS, count), np.float32)
        steps = new[STEPS]
        direction = np.array([np.cos(angle), np.sin(angle)])
        new[POSITION] = (x, y) if settings.radius is None else direction * start[6]
        new[VELOCITY] = direction * speed
        new[ORIGIN] = 0
        new[RADIAL] = radial
        new[TANGENTIAL] = tangential
        new[COLOR.start : ANGLE] = start
        new[ANGLE] = angle
        new[LIFE] = life
        steps[:7] = (end - start) * ~keeps_start * (DT / np.maximum(life, DT))
        steps[5] += spin * DT
        if settings.face_direction:
            new[ROTATION] += np.degrees(angle) + 180 * (speed < 0)
        steps[7] = orbit * math.radians(DT)
        steps[8] = -DT
        self._accelerates |= bool(radial.any() or tangential.any())
        return new

    def step(self, settings: EmitterSettings) -> None:
        """Age and move every particle by one frame."""
        table = self.table
        if not table.shape[1]:
            return
        linear = table[LINEAR]
        linear += table[STEPS]
        life = table[LIFE]
        if life.item(life.argmin()) <= _LAST_LIFE:  # quicker than `min`
            table = self.table = table.compress(life > _LAST_LIFE, axis=1)
        position = table[POSITION]
        velocity = table[VELOCITY]
        if settings.radius is not None:
            angle = table[ANGLE].astype(np.float64)  # so that rounding hides the last bit of the system's sine
            position[:] = table[ORIGIN] + np.array([np.cos(angle), np.sin(angle)]) * table[RADIUS]
            return
        if self._accelerates:
            outward = position - table[ORIGIN]
            outward *= _DT / np.maximum(np.sqrt(outward[0] ** 2 + outward[1] ** 2), np.float32(1e-20))
            velocity += outward * table[RADIAL]
            velocity[0] -= outward[1] * table[TANGENTIAL]
            velocity[1] += outward[0] * table[TANGENTIAL]
        for axis, pull in enumerate(settings.gravity):
            if pull:
                along = velocity[axis]
                along += pull * DT
        if settings.drag:
            velocity *= float(max(1 - settings.drag * DT, 0))
        position += velocity * _DT


def _ranges(settings: EmitterSettings, natural_size: float) -> tuple[Column, Column, NDArray[np.bool_]]:
    """The lowest value and the spread of all that is drawn at random, and which of the end values are None."""
    width, height = settings.area
    start = _varied(rgba(settings.color, settings.alpha), settings.color_variance)
    end = _varied(
        rgba(settings.color if settings.end_color is None else settings.end_color, settings.end_alpha),
        settings.end_color_variance,
    )
    if settings.end_color is None and not any(settings.end_color_variance):
        end[:3] = None, None, None
    ranges = [
        *start,
        natural_size if settings.size is None else settings.size,
        settings.rotation,
        settings.radius or 0,
        *end,
        settings.end_size,
        settings.end_rotation,
        settings.end_radius,
        settings.angle,
        settings.life,
        (-width / 2, width / 2),
        (-height / 2, height / 2),
        settings.speed,
        settings.radial_acceleration,
        settings.tangential_acceleration,
        settings.orbit,
        settings.spin,
    ]
    low, high = np.array([value if isinstance(value, tuple) else (value or 0,) * 2 for value in ranges], float).T
    return low[:, None], (high - low)[:, None], np.array([value is None for value in ranges[7:14]])[:, None]


def _varied(color: RGBA, variances: Sequence[float]) -> list[Range | None]:
    return [(value - variance, value + variance) for value, variance in zip(color, variances, strict=True)]
