"""The scene that every contender draws: soft-edged balls that drift, and may spin, over a 320×480 screen."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import check

WIDTH = 320
HEIGHT = 480
SIDE = 32
SPIN = 3.0  # degrees a frame

Picture = NDArray[np.uint8]


class Ball(NamedTuple):
    x: float
    y: float
    dx: float
    dy: float
    rotation: float
    scale: float


def ball_pixels(opacity: int = 255) -> Picture:
    """Straight RGBA with clear, partly clear and opaque texels, and colours that show which way up it is."""
    y, x = np.mgrid[:SIDE, :SIDE]
    alpha = np.clip((SIDE / 2 - np.hypot(x - 15.5, y - 15.5)) * 64, 0, opacity)
    return np.dstack([x * 8, y * 8, 255 - x * 4, alpha]).astype(np.uint8)


def balls(count: int, rotated: bool) -> list[Ball]:
    """They keep to whole pixels, where all the contenders agree."""
    random = np.random.default_rng(count)
    places = random.integers((0, 0, -3, -3), (WIDTH, HEIGHT, 4, 4), (count, 4))
    poses = random.uniform((0, 0.75), (360, 1.25), (count, 2)) if rotated else [(0, 1)] * count
    return [Ball(*row) for row in np.hstack([places, poses]).astype(float).tolist()]


def check_same(ours: Picture, theirs: Picture, peer: str, rotated: bool = False) -> None:
    """Each library filters and centres a turned sprite in its own way. The next frame is further off than this."""
    difference = np.abs(ours.astype(int) - theirs).mean()
    check(ours.mean() > 5, "pocketsim drew the scene")
    check(difference < (14 if rotated else 1), f"{peer} drew the same picture, but it is {difference:.1f} levels off")
