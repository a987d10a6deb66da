"""Ground tiles. Tile N of a kind has that ground at the corners in N's bits: 1 and 2 above, 4 and 8 below."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

import numpy as np

from .pixels import ASH, FIRE, GRASS, SAND, STONE, WATER, WOOD, Mask, Named, Pixels

SIDE = 16
FULL = 15  # and the tiles after it, which are its variations
TILES = 23
FRAMES = 3

Depth = Callable[[float], Mask]  # how far inside the ground each pixel is, or the one that many rows above it


def depth_of(tile: Pixels, number: int) -> Depth:
    a, b, c, d = (min(number, FULL) >> bit & 1 for bit in range(4))
    wobble = (tile.noise(5, octaves=1, seed=4) - 0.5) * 0.2

    def depth(above: float) -> Mask:
        u, v = (t * t * (3 - 2 * t) for t in (tile.x / SIDE, ((tile.y - above) / SIDE).clip(0, 1)))
        return (a * (1 - u) + b * u) * (1 - v) + (c * (1 - u) + d * u) * v + wobble

    return depth


def scatter(tile: Pixels, seed: int, count: int, width: int, shift: int = 0) -> Mask:
    chance = Random(seed)
    marks = [tile.block(chance.randrange(1, 12) + shift, chance.randrange(1, 15), width, 1) for _ in range(count)]
    return np.any(marks, axis=0)


def grass(number: int) -> Pixels:
    tile = Pixels(SIDE, SIDE)
    chance = Random(number)
    tile.fill(1, GRASS[2])
    tile.fill(scatter(tile, number, 3, 1), GRASS[3])
    for _ in range(number % 3):
        tuft = chance.choice([["l.l", "dld"], ["l...l", "d.l.d", ".ddd."], ["d.d", ".d."]])
        tile.dots(chance.randrange(11), chance.randrange(13), tuft, {"l": GRASS[3], "d": "#495"})
    if petal := {18: "#fff", 22: "#fd5"}.get(number):
        for x, y in ((2, 2), (9, 8)) if number == 18 else ((8, 3),):
            tile.dots(x, y, [".p.", "pyp", ".p.", ".dd"], {"p": petal, "y": "#ea3", "d": GRASS[1]})
    return tile


def moss(tile: Pixels, depth: Depth, number: int, frame: int) -> None:
    tile.fill(depth(0) + tile.dither * 0.12 > 0.25, "#495")
    tile.fill(depth(0) + tile.dither * 0.12 > 0.6, GRASS[1])
    tile.fill(depth(0) > 0.9, GRASS[0])


def path(tile: Pixels, depth: Depth, number: int, frame: int) -> None:
    inside = depth(0) > 0.5
    tile.fill(depth(0) > 0.36, GRASS[3])
    tile.fill(inside, SAND[3])
    tile.fill(inside & (depth(0) < 0.62), SAND[2])
    tile.fill(inside & (depth(1) <= 0.5), SAND[1])
    tile.fill(inside & scatter(tile, number, 3, 2), SAND[2])
    tile.fill(inside & scatter(tile, number + 50, 2, 1), SAND[4])


def paving(tile: Pixels, depth: Depth, number: int, frame: int) -> None:
    inside = depth(0) > 0.5
    x = (tile.x + tile.y // 4 % 2 * 4).astype(int) % SIDE
    y = tile.y.astype(int)
    stones = np.random.default_rng(number).random((4, 2))[y // 4, x // 8]
    tile.fill(depth(0) > 0.38, SAND[1])
    tile.tones(inside, stones, ["#baa", "#cbb", "#cbb", "#dcb"])
    tile.fill(inside & ((x % 8 == 0) | (y % 4 == 3)), "#a99")
    tile.fill(inside & (depth(0) < 0.6), STONE[2])


def ash(tile: Pixels, depth: Depth, number: int, frame: int) -> None:
    inside = depth(0) > 0.45
    tile.fill(depth(0) + tile.dither * 0.25 > 0.24, "#785")
    tile.fill(inside, ASH[3])
    tile.fill(inside & (depth(1) <= 0.45), ASH[2])
    tile.fill(inside & scatter(tile, number, 3, 3), "#545")
    tile.fill(inside & scatter(tile, number + 50, 2, 1), "#767")
    if number == 17:
        tile.dots(4, 5, ["dd.....", "..dfd..", "....ffd", "...d..."], {"d": ASH[2], "f": FIRE[1]})


def water(tile: Pixels, depth: Depth, number: int, frame: int) -> None:
    wet = depth(0) > 0.42
    tile.fill(depth(0) > 0.2, GRASS[3])
    tile.fill(depth(0) > 0.28, SAND[3])
    tile.fill(wet, WATER[4])
    tile.fill(depth(0) > 0.48 + 0.05 * frame, WATER[3])
    tile.fill(depth(2) * depth(0) > 0.66, WATER[2])
    tile.fill(wet & (depth(2) <= 0.42), WOOD[2])
    tile.fill((depth(0) > 0.85) & scatter(tile, number, 2, 2 + frame, -frame // 2 + 1), WATER[3])
    tile.fill((depth(0) > 0.85) & scatter(tile, number + 50, 2, 4 - frame, frame), "#47c")


def lava(tile: Pixels, depth: Depth, number: int, frame: int) -> None:
    molten = depth(0) > 0.45
    glow = np.sin((tile.x / 16 + tile.y / 8 + frame / FRAMES) * 2 * np.pi + 1.5 * np.sin(tile.x * np.pi / 8))
    tile.fill(depth(0) + tile.dither * 0.2 > 0.2, "#845")
    tile.fill(depth(0) > 0.36, ASH[1])
    tile.tones(molten, (depth(0) - 0.45) * 2.6, [FIRE[4], FIRE[3], FIRE[2], "#e53"])
    tile.fill((depth(0) > 0.8) & (glow > 0.8), FIRE[2])
    if number > 18:
        x = 5 + number * 5 % 7
        y = 5 + number * 3 % 7
        tile.fill(tile.oval(x, y, 1.5 + frame, 1 + frame * 0.6), FIRE[3])
        tile.fill(tile.oval(x, y, 0.6 + frame, 0.6 + frame * 0.4), FIRE[1] if frame else FIRE[4])
    elif number == 17:
        tile.solid(tile.oval(7, 8, 4, 2.2) | tile.oval(9, 10, 3, 2), (FIRE[3], *ASH[1:4]))
    tile.fill(molten & (depth(2) <= 0.45), FIRE[0])


def planks(tile: Pixels, depth: Depth, number: int, frame: int) -> None:
    a, b, c, d = (min(number, FULL) >> bit & 1 for bit in range(4))
    left = tile.x < 8
    top = tile.y < 8
    deck = np.where(top, np.where(left, a, b), np.where(left, c, d)).astype(bool)
    below = np.roll(deck, 2, 0) & ~deck & ~top
    tile.fill(below, "#2137")
    tile.tones(deck, (3 - tile.x.astype(int) % 4) / 4, [WOOD[1], WOOD[3], WOOD[3], WOOD[4]])
    if not (a or b) or not (c or d):
        rail = deck & (abs(tile.y - 8) < 3)
        tile.tones(rail, tile.y % 8 % 5 / 3, [WOOD[4], WOOD[2], WOOD[0]])


def tiles() -> Named:
    for number in range(1, TILES):
        yield f"grass/0-{number}", grass(number)
    for paint in (moss, path, paving, ash, water, lava, planks):
        for frame in range(FRAMES if paint in (water, lava) else 1):
            for number in range(1, TILES):
                tile = Pixels(SIDE, SIDE)
                paint(tile, depth_of(tile, number), number, frame)
                yield f"{paint.__name__}/{frame}-{number}", tile
