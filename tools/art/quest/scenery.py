"""What stands on the map. Each picture's bottom edge is its cell's."""

from __future__ import annotations

from random import Random

import numpy as np

from .pixels import (
    ASH,
    BLUE,
    CREAM,
    FIRE,
    GOLD,
    INK,
    JELLY,
    LEAF,
    PINE,
    RED,
    SHADOW,
    STONE,
    VIOLET,
    WATER,
    WOOD,
    Named,
    Pixels,
    Ramp,
    grown,
)

BLOSSOM = ("#524", "#a57", "#d79", "#fab", "#fde")


def oak(leaves: Ramp = LEAF) -> Pixels:
    tree = Pixels(28, 34)
    tree.solid(tree.limb((14, 20, 2), (14, 28, 2.4)) | tree.oval(14, 30, 4, 1.5), WOOD)
    clumps = [(14, 20, 5), (6.5, 18, 5.4), (21.5, 18, 5.4), (21, 10, 5), (7, 10, 5), (14, 6, 5), (13, 13, 5.5)]
    grain = (tree.noise(2.2, octaves=1, seed=3) - 0.5) * 0.45
    tree.fill(grown(np.any([tree.oval(*clump) for clump in clumps], axis=0)), leaves[0])
    for x, y, radius in clumps:
        tree.fill(tree.oval(x + 0.5, y + 1, radius) & tree.painted, leaves[0])
        tree.solid(tree.oval(x, y, radius), leaves, edge=False, grain=grain + (18 - y) / 50)
    tree.shadow(14, 30, 10, 3.5)
    return tree


def pine() -> Pixels:
    tree = Pixels(24, 38)
    tree.solid(tree.block(10, 28, 4, 7), WOOD)
    for top, bottom, reach in ((14, 30, 11), (7, 22, 9), (0, 14, 6.5)):
        tier = tree.shape((12, top), (12 + reach, bottom), (12 - reach, bottom))
        fringe = tree.y < bottom - (tree.x.astype(int) % 4 < 2)
        tree.solid(tier & fringe, PINE, grain=(12 - tree.x) / 40 + (tree.noise(2, octaves=1) - 0.5) * 0.3)
    tree.shadow(12, 34, 9, 3)
    return tree


def snag() -> Pixels:
    tree = Pixels(22, 28)
    trunk = tree.limb((11, 24, 2.6), (10, 15, 1.6), (13, 8, 1), (12, 2, 0.6))
    boughs = tree.limb((10, 16, 1), (4, 11, 0.8), (3, 6, 0.6)) | tree.limb((12, 12, 1), (18, 9, 0.8), (19, 5, 0.6))
    tree.solid(trunk | boughs, ASH)
    tree.shadow(11, 25, 7, 2.5)
    return tree


def crag(seed: int) -> Pixels:
    rock = Pixels(28, 32)
    chance = Random(seed)
    for x, top, bottom, reach in (
        (14 + chance.randint(-2, 2), chance.randint(1, 6), 28, 12),
        (7 + seed * 13, 17, 31, 6),
    ):
        peak = rock.shape((x - 1, top), (x + 2, top + 1), (x + reach * 0.7, bottom - 9), (x + reach, bottom - 1),
                          (x, bottom), (x - reach, bottom - 1), (x - reach * 0.6, bottom - 11))  # fmt: skip
        ridge = rock.x < x + np.abs((rock.y - top) % 10 - 5) * 0.6 - 1
        rock.fill(grown(peak), INK)
        rock.tones(peak, ridge * 0.45 + (bottom - rock.y) / 55, ["#324", "#435", "#767", "#988", "#baa"], 0.5)
    return rock


def boulder() -> Pixels:
    rock = Pixels(18, 16)
    rock.solid(rock.shape((2, 12), (3, 6), (7, 3), (12, 4), (15, 8), (16, 13), (9, 14)), STONE)
    rock.shadow(9, 13, 8.5, 3)
    return rock


def bush() -> Pixels:
    shrub = Pixels(18, 16)
    shrub.solid(shrub.oval(9, 8.5, 7, 5.5), LEAF, grain=(shrub.noise(2, octaves=1) - 0.35) * 0.5)
    shrub.dots(5, 6, ["r.....r", ".......", "...r...", "......r"], {"r": RED[3]})
    shrub.shadow(9, 13, 8.5, 3)
    return shrub


def house(roof: Ramp, emblem: str) -> Pixels:
    home = Pixels(52, 54)
    wall = home.block(4, 28, 44, 24)
    home.fill(home.block(2, 49, 50, 5), SHADOW)
    home.fill(grown(wall), INK)
    home.fill(wall, CREAM[3])
    home.fill(wall & (home.y < 35), CREAM[1])
    home.tones(wall & (home.y > 48), (home.x + home.y // 2 * 3) % 6 / 6, [STONE[1], STONE[2], STONE[2], STONE[3]])
    for x in (4, 18, 32, 46):
        home.fill(home.block(x, 28, 2, 21), WOOD[2])
    home.solid(home.block(22, 42, 8, 10) | home.oval(26, 42, 4), WOOD, grain=(home.x % 3 < 1) * -0.3)
    home.dots(28, 46, ["g"], {"g": GOLD[3]})
    for x in (8, 36):
        window = ["wwwwwwww", "wyywwyYw", "wyYwwYYw", "wwwwwwww", "wYYwwYYw", "wpgpgpgw", "bbbbbbbb"]
        home.dots(x, 37, window, {"w": WOOD[1], "y": GOLD[4], "Y": GOLD[3], "p": "#f9b", "g": LEAF[3], "b": WOOD[2]})
    slope = home.shape((7, 8), (45, 8), (51, 32), (1, 32))
    row = home.y.astype(int) % 4
    along = (home.x + home.y // 4 * 3).astype(int) % 6
    home.fill(grown(slope), INK)
    home.tones(slope, 0.75 - home.y / 90 - 0.3 * ((row == 3) | (along == 0) & (row > 0)), roof[1:])
    home.solid(home.block(36, 3, 6, 9), STONE)
    home.solid(home.shape((26, 19), (35, 33), (17, 33)), (INK, *CREAM[2:4], CREAM[3]))
    home.fill(home.limb((16, 33, 1), (26, 19, 1), (36, 33, 1)), WOOD[1])
    home.fill(home.oval(26, 29, 2.4), emblem)
    return home


def flame(picture: Pixels, x: float, y: float, size: float, frame: int) -> None:
    """A fire whose base is at (x, y). Four frames make a loop."""
    rise = (y - picture.y) / size
    sway = np.sin(rise * 3.5 - frame * np.pi / 2) * rise * 0.2
    heat = 1 - np.hypot(((picture.x - x) / size + sway) * (1.5 + rise.clip(0) * 1.2), (rise - 0.45) / 1.5)
    picture.tones((heat > 0.1) & (rise > 0), heat - rise * 0.1, FIRE[1:])


def beacon(frame: int | None) -> Pixels:
    """Cold, if it has no frame."""
    tower = Pixels(28, 64)
    bricks = (tower.y % 4 < 1) | ((tower.x + tower.y // 4 * 3) % 6 < 1)
    tower.solid(tower.block(3, 55, 22, 6), STONE)
    tower.solid(tower.shape((9, 26), (19, 26), (21, 56), (7, 56)), STONE, grain=bricks * -0.2 + 0.1)
    if frame is not None:
        flame(tower, 14, 22, 12, frame)
    tower.solid(tower.oval(14, 20, 10, 8) & (tower.y > 21), GOLD)
    tower.shadow(14, 60, 14, 4)
    return tower


def shrine(crystal: Ramp, frame: int) -> Pixels:
    altar = Pixels(24, 38)
    lift = (0, 1, 2, 1)[frame]
    altar.solid(altar.block(2, 31, 20, 4), STONE)
    altar.solid(altar.block(7, 24, 10, 7), STONE)
    altar.solid(altar.block(5, 22, 14, 3), STONE)
    gem = altar.shape((12, 3 - lift), (17.5, 11 - lift), (12, 20 - lift), (6.5, 11 - lift))
    altar.fill(grown(gem), crystal[0])
    altar.tones(gem, (altar.x < 12) * 0.5 + (altar.y < 11 - lift) * 0.3, crystal[1:])
    altar.dots((2, 19, 3, 20)[frame], 14 - frame * 3, [".w.", "www", ".w."], {"w": crystal[4]})
    altar.shadow(12, 34, 12, 3.5)
    return altar


def seal(frame: int | None) -> Pixels:
    """A bare arch, if it has no frame."""
    gate = Pixels(48, 42)
    if frame is not None:
        rings = np.sin(gate.distance((24, 26)) * 0.7 - frame * np.pi / 2)
        gate.tones(gate.block(12, 12, 24, 27), 0.5 + 0.4 * rings, VIOLET[1:], 0.6)
    for x in (5, 35):
        gate.solid(gate.block(x, 10, 8, 30), STONE, grain=(gate.y % 6 < 1) * -0.3)
    gate.solid(gate.shape((1, 4), (24, 6), (47, 4), (44, 12), (4, 12)), STONE)
    gate.solid(gate.oval(20, 8.5, 2), GOLD)
    gate.solid(gate.oval(28, 8.5, 2), WATER)
    return gate


def chest(opened: bool) -> Pixels:
    box = Pixels(18, 18)
    lid = box.block(2, 2, 14, 5) if opened else box.block(2, 6, 14, 4) | box.block(3, 5, 12, 1)
    for part in (lid, box.block(2, 10, 14, 5)):
        box.solid(part, WOOD if opened else RED)
        box.fill(part & (np.abs(np.abs(box.x - 9) - 5) < 1), GOLD[2])
    box.fill(box.block(2, 7, 14, 3) if opened else box.block(8, 9, 2, 3), INK if opened else GOLD[4])
    box.shadow(9, 15, 9, 2.5)
    return box


def hoard() -> Pixels:
    gold = Pixels(52, 30)
    for x, y, across, down in ((26, 18, 17, 15), (11, 25, 9, 8), (40, 26, 10, 9)):
        gold.solid(gold.oval(x, y, across, down) & (gold.y < y + 3), GOLD, grain=gold.dither * 0.4)
    return gold


def signpost() -> Pixels:
    post = Pixels(16, 20)
    post.solid(post.block(7, 10, 2, 7), WOOD)
    post.solid(post.block(2, 3, 12, 8), WOOD, grain=0.25)
    post.dots(4, 5, ["ii.iii.i", "........", "iii.ii.."], {"i": WOOD[1]})
    post.shadow(8, 17, 5, 2)
    return post


def fence() -> Pixels:
    rails = Pixels(16, 16)
    for y in (5, 9):
        rails.tones(rails.block(0, y, 16, 3), (rails.y - y) / 3, [WOOD[4], WOOD[3], WOOD[0]])
    rails.solid(rails.block(6, 2, 3, 12), WOOD, grain=0.2)
    rails.shadow(8, 14, 6, 2)
    return rails


def scenery() -> Named:
    yield from {
        "oak": oak(), "cherry": oak(BLOSSOM), "pine": pine(), "snag": snag(), "crag": crag(0), "peak": crag(1),
        "boulder": boulder(), "bush": bush(), "sign": signpost(), "fence": fence(), "chest": chest(False),
        "opened": chest(True), "beacon": beacon(None), "cottage": house(RED, WOOD[2]), "inn": house(JELLY, RED[2]),
        "shop": house(BLUE, GOLD[2]), "arch": seal(None), "hoard": hoard(),
    }.items()  # fmt: skip
    for frame in range(4):
        yield f"blaze{frame}", beacon(frame)
        yield f"seal{frame}", seal(frame)
        yield f"storm_shrine{frame}", shrine(GOLD, frame)
        yield f"lake_shrine{frame}", shrine(WATER, frame)
