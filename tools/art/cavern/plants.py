"""What grows in a cave. Each is rooted at the middle of its picture's bottom edge, or hangs from the top one."""

from __future__ import annotations

import math
from random import Random

from tools.art.paint import Picture, ramp

SIZE = 48
MIDDLE = SIZE / 2


def grass(picture: Picture, moss: str, glow: str, random: Random) -> None:
    for _ in range(6):
        root = MIDDLE + random.uniform(-6, 6)
        height = random.uniform(10, 20)
        tip = (root + (root - MIDDLE) * 0.8 + random.uniform(-2, 2), SIZE - height)
        blade = picture.polygon([(root - 2, SIZE), tip, (root + 2, SIZE)])
        picture.fill(blade, ramp(random.uniform(0, 0.5), moss, "#10141c"))


def mushrooms(picture: Picture, moss: str, glow: str, random: Random) -> None:
    for root, size in ((MIDDLE - 3, random.uniform(5, 8)), (MIDDLE + 5, random.uniform(3.5, 5))):
        x = root + (root - MIDDLE) * 0.5
        y = SIZE - 4 - size * 1.5
        picture.fill(picture.line([(root, SIZE), (x, y)], size * 0.45), ramp(0.45, glow, "#10141c"))
        cap = picture.circle((x, y + size * 0.2), size) * (picture.y < y)
        picture.fill(cap, picture.linear((x, y - size), (x, y), "white", glow, moss))


def vines(picture: Picture, moss: str, glow: str, random: Random) -> None:
    for root in (MIDDLE - 4, MIDDLE + 4):
        phase = random.uniform(0, 6)
        path = [(root + 1.5 * math.sin(y / 5 + phase), y) for y in range(0, random.randint(14, 36), 2)]
        picture.fill(picture.line(path, 2), ramp(0.5, moss, "#10141c"))
        picture.fill(picture.circle(path[-1], 2.3), glow)


STANDING = (grass, grass, grass, mushrooms)
HANGING = (vines,)
