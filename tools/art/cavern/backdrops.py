"""The depths behind the rock, in greys that each cave tints, and the dark at the edge of the screen."""

from __future__ import annotations

from pathlib import Path
from random import Random

import numpy as np

from tools.art.paint import Picture, ramp

SIDE = 512


def write(assets: Path) -> None:
    depths().save(assets / "depths.jpg", up_to=1)
    gloom = Picture(64, 64, detail=1)
    gloom.fill(1, gloom.radial((32, 32), 46, "#04040c00", "#04040c00", "#04040c38", "#04040cc8"))
    gloom.save(assets / "gloom.png", up_to=1)


def depths() -> Picture:
    picture = Picture(SIDE, SIDE, detail=2)
    random = Random(4)
    picture.fill(1, ramp(picture.noise(170, seed=2), "#6a6a6a", "#c4c4c4"))
    for count, width, grey, blur in ((13, 13, "#646464", 2.2), (8, 20, "#484848", 1.2), (5, 30, "#303030", 0.6)):
        columns = np.zeros_like(picture.x)
        rough = picture.noise(22, seed=count) - 0.5
        for index in range(count):
            x = (index + random.uniform(0.2, 0.8)) * SIDE / count
            waist = random.uniform(0.25, 0.75) * SIDE
            # A column narrows to its waist, where many have yet to meet.
            reach = width * (np.abs(picture.y - waist) / 190 + random.uniform(-0.35, 0.15)) + rough * width * 0.4
            columns = np.maximum(columns, np.abs(picture.x - x) < reach)
        picture.fill(1 - picture.blur(1 - columns, blur), grey, 0.8)
    for top, width in ((40, 26), (210, 44), (330, 16), (450, 34)):
        shaft = picture.polygon([(top, 0), (top + width, 0), (top + 2 * width - 130, SIDE), (top - 150, SIDE)])
        picture.glow(shaft, "white", 7, 0.1)
    return picture
