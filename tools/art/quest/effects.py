"""Spells, their runes, and the small pictures of the interface."""

from __future__ import annotations

from random import Random

import numpy as np

from engine import stroke_shape

from .pixels import BLUE, CREAM, FIRE, GOLD, INK, JELLY, RED, STONE, VIOLET, WATER, WOOD, Named, Pixels, grown

FRAMES = 7
SHARDS = ((18, -13, 32), (46, 13, 34), (26, -6, 48), (39, 6, 44), (32, 0, 58), (24, -9, 20), (41, 8, 18))


def fire(frame: int) -> Pixels:
    blast = Pixels(64, 72)
    age = frame / (FRAMES - 1)
    billow = np.roll(blast.noise(9, seed=1), -frame * 4, 0)
    reach = np.hypot(blast.x - 32, (blast.y - 52 + age * 20) * 0.8) / (15 + 15 * age**0.5)
    heat = (1 - reach) * (1.7 - age * 1.3) + (billow - 0.5) * 0.8 - age**2 * 0.25
    blast.tones((heat > 0.08) & (reach < 1), heat, [*FIRE[1:], "#fff"])
    return blast


def bolt(frame: int) -> Pixels:
    strike = Pixels(48, 128)
    chance = Random(frame // 2)
    width = (1, 2.6, 1.6, 2.4, 1.4, 0.9, 0.6)[frame]
    joints = [(24 + chance.uniform(3, 11) * (-1) ** (y // 15), y, width) for y in range(0, 120, 15)]
    core = strike.limb(*joints, (24, 122, width)) | strike.oval(24, 122, 6 + frame * 2, width * 1.5)
    for x, y, _ in joints[2::2]:
        core |= strike.limb(
            (x, y, 0.9), (x + chance.uniform(-12, 12), y + 9, 0.7), (chance.uniform(3, 45), y + 20, 0.4)
        )
    strike.fill(grown(grown(core)), "#fb36")
    strike.fill(grown(core), GOLD[3])
    strike.fill(core, "#fff")
    return strike


def frost(frame: int) -> Pixels:
    ice = Pixels(64, 64)
    growth = (0.3, 0.7, 1, 1, 1, 1, 1)[frame]
    for x, lean, height in SHARDS:
        tip = (x + lean * growth, 62 - height * growth)
        shoulder = (x + lean * growth * 0.7, 62 - height * growth * 0.7)
        left = ice.shape((x - 3, 62), (shoulder[0] - 4, shoulder[1]), tip, (x, 62))
        right = ice.shape((x + 3, 62), (shoulder[0] + 4, shoulder[1]), tip, (x, 62))
        ice.fill(grown(left | right), WATER[1])
        ice.fill(left, WATER[4])
        ice.fill(right, WATER[3])
    ice.pixels[ice.noise(4, octaves=1) < (frame - 4) * 0.3] = 0
    return ice


def ward(frame: int) -> Pixels:
    bubble = Pixels(68, 68)
    radius = bubble.distance((34, 34))
    angle = np.arctan2(bubble.y - 34, bubble.x - 34)
    bubble.tones(radius < 32, (radius / 32) ** 5, ["#a6d2", "#a6d5", "#caf9", "#edfe"], 0.8)
    bubble.fill((np.abs(radius - 27) < 0.8) & (np.sin(angle * 6 + frame * np.pi / 2) > 0.3), "#fffc")
    return bubble


def rune(shape: str) -> Pixels:
    sign = Pixels(20, 20)
    sign.fill(sign.limb(*((x, y, 1.05) for x, y in stroke_shape(shape, 3, 3, 14))), "#fff")
    sign.outline()
    return sign


def icons() -> Named:
    potion, ether, coin, staff, charm, spark, diamond = (Pixels(16, 16) for _ in range(7))
    for flask, liquid in ((potion, RED), (ether, BLUE)):
        flask.solid(flask.block(6, 3, 4, 5) | flask.oval(8, 10, 5, 4.6), (INK, *STONE[3:], "#fff"))
        flask.solid(flask.oval(8, 10, 5, 4.6) & (flask.y > 8), liquid, edge=False, grain=0.15)
        flask.solid(flask.block(6, 1, 4, 2), WOOD)
    coin.solid(coin.oval(8, 8, 5), GOLD, grain=0.1)
    coin.fill(coin.block(7, 5, 2, 6), GOLD[1])
    staff.solid(staff.limb((2.5, 13.5, 1), (10, 6, 1)), CREAM)
    staff.solid(staff.oval(11, 5, 3.4), VIOLET, grain=0.2)
    charm.fill(charm.oval(8, 6, 5.5) & ~charm.oval(8, 6, 4.3), GOLD[2])
    charm.solid(charm.shape((8, 6), (12.5, 10.5), (8, 15), (3.5, 10.5)), JELLY, grain=0.15)
    spark.fill((1 - spark.distance((8, 8)) / 8).clip(0) ** 1.5 * 1.3, "#fff")
    diamond.fill(np.abs(diamond.x - 8) + np.abs(diamond.y - 8) <= 8, "#fff")
    named = {"potion": potion, "ether": ether, "coin": coin, "staff": staff, "charm": charm, "spark": spark}
    return iter({**named, "diamond": diamond}.items())


def panel(edge: str, trim: str, fill: str) -> Pixels:
    """A nine-slice with a border of 6, at the size at which it is drawn: three bands of 2, with notched corners."""
    picture = Pixels(16, 16)
    for inset, paint in ((0, edge), (2, trim), (4, fill)):
        side = 16 - 2 * inset
        band = picture.block(inset + 2, inset, side - 4, side) | picture.block(inset, inset + 2, side, side - 4)
        picture.pixels[band] = 0
        picture.fill(band, paint)
    return picture


def panels() -> Named:
    yield "panel/plain", panel(INK, "#88b", "#224")
    yield "panel/key", panel(INK, "#fd5", "#338")
    yield "panel/portrait", panel(INK, "#112", "#447")
    yield "panel/trim", panel("#0000", "#fff", "#0000")  # tinted, and laid over a plain one


def effects() -> Named:
    for paint in (fire, bolt, frost, ward):
        for frame in range(4 if paint is ward else FRAMES):
            yield f"spell/{paint.__name__}{frame}", paint(frame)
    for shape in ("triangle", "circle", "z", "v", "heart"):
        yield f"rune/{shape}", rune(shape)
    yield from icons()
    yield from panels()
