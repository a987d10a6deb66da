"""`ParticleArrays`: the living particles of one emitter, and one step of their motion.

The rules are cocos2d's, so that Particle Designer's files move as their makers saw them.
"""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.events import DT
from engine.graphics.color import rgba
from engine.particles.settings import Range, Settings

Floats = NDArray[np.float32]

# The rows of the table, which has a column for each particle.
POSITION, VELOCITY, ORIGIN, RADIAL, TANGENTIAL = slice(0, 2), slice(2, 4), slice(4, 6), 6, 7
COLOR, SIZE, ROTATION, RADIUS, ANGLE, LIFE = slice(8, 12), 12, 13, 14, 15, 16
LINEAR, STEPS = slice(8, 17), slice(17, 26)  # the values that change at a steady rate, and their change in a step
ROWS = 26


class ParticleArrays:
    """Particles in the order that they were emitted."""

    def __init__(self, seed: list[int], natural_size: float) -> None:
        self.table = np.zeros((ROWS, 0), np.float32)
        self._random, self._natural_size = np.random.default_rng(seed), natural_size
        self._accelerates = False  # whether any particle has a radial or tangential acceleration

    def __len__(self) -> int:
        return self.table.shape[1]

    def add(self, count: int, settings: Settings, origin: NDArray[np.floating] | tuple[float, float]) -> Floats:
        """Emit at `origin`, a point or 2 × count. Returns the new columns."""
        low, spread, keeps_start = _ranges(settings, self._natural_size)
        drawn = low + spread * self._random.random((len(low), count))
        start, end, (angle, life, x, y, speed, radial, tangential, orbit, spin) = drawn[:7], drawn[7:14], drawn[14:]
        np.clip(drawn[:4], 0, 255, out=drawn[:4]), np.clip(drawn[7:11], 0, 255, out=drawn[7:11])
        np.maximum(drawn[4:12:7], 0, out=drawn[4:12:7])  # both sizes
        life, angle = np.maximum(life, 1e-9), np.radians(angle)

        new = np.empty((ROWS, count), np.float32)
        steps, direction = new[STEPS], np.array([np.cos(angle), np.sin(angle)])
        new[ORIGIN] = np.reshape(origin, (2, -1))
        new[POSITION] = new[ORIGIN] + ((x, y) if settings.radius is None else direction * start[6])
        new[VELOCITY], new[RADIAL], new[TANGENTIAL] = direction * speed, radial, tangential
        new[COLOR.start : ANGLE], new[ANGLE], new[LIFE] = start, angle, life
        steps[:7] = (end - start) * ~keeps_start * (DT / np.maximum(life, DT))
        steps[5] += spin * DT
        steps[7], steps[8] = orbit * math.radians(DT), -DT
        self._accelerates |= bool(settings.radial_acceleration or settings.tangential_acceleration)
        self.table = np.concatenate([self.table, new], axis=1)
        return self.table[:, len(self) - count :]

    def step(self, settings: Settings) -> None:
        """Age and move every particle by one frame."""
        table = self.table
        table[LINEAR] += table[STEPS]
        alive = table[LIFE] > 1e-5  # sixtieths do not sum exactly
        if np.count_nonzero(alive) < len(alive):
            table = self.table = table.compress(alive, axis=1)
        position, velocity = table[POSITION], table[VELOCITY]
        if settings.radius is not None:
            angle = table[ANGLE].astype(np.float64)  # so that rounding hides the last bit of the system's sine
            position[:] = table[ORIGIN] + np.array([np.cos(angle), np.sin(angle)]) * table[RADIUS]
            return
        if self._accelerates:
            outward = position - table[ORIGIN]
            outward *= np.float32(DT) / np.maximum(np.sqrt(outward[0] ** 2 + outward[1] ** 2), np.float32(1e-20))
            velocity += outward * table[RADIAL]
            velocity[0] -= outward[1] * table[TANGENTIAL]
            velocity[1] += outward[0] * table[TANGENTIAL]
        if settings.gravity != (0, 0):
            velocity += np.array(settings.gravity, np.float32)[:, None] * np.float32(DT)
        if settings.drag:
            velocity *= np.float32(max(1 - settings.drag * DT, 0))
        position += velocity * np.float32(DT)


def _ranges(
    settings: Settings, natural_size: float
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.bool_]]:
    s, (width, height) = settings, settings.area
    start, end = rgba(s.color, s.alpha), rgba(s.color if s.end_color is None else s.end_color, s.end_alpha)
    keeps_color = s.end_color is None and not any(s.end_color_variance)
    return _as_columns(
        (
            *((value - variance, value + variance) for value, variance in zip(start, s.color_variance, strict=True)),
            natural_size if s.size is None else s.size, s.rotation, s.radius or 0,
            *(None if keeps_color and channel < 3 else (value - variance, value + variance)
              for channel, (value, variance) in enumerate(zip(end, s.end_color_variance, strict=True))),
            s.end_size, s.end_rotation, s.end_radius,
            s.angle, s.life, (-width / 2, width / 2), (-height / 2, height / 2), s.speed,
            s.radial_acceleration, s.tangential_acceleration, s.orbit, s.spin,
        )
    )  # fmt: skip


@lru_cache(maxsize=256)
def _as_columns(ranges: tuple[Range | None, ...]) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.bool_]]:
    """The lowest value and the spread of each range, and which of the seven end values are None."""
    low, high = np.array([value if isinstance(value, tuple) else (value or 0,) * 2 for value in ranges], float).T
    return low[:, None], (high - low)[:, None], np.array([value is None for value in ranges[7:14]])[:, None]
