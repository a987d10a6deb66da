"""Each cave's rock, as PVRTC, and its collision mask, which leaves out the plants."""

from __future__ import annotations

import itertools
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image

from games.cavern.caves import BEDROCK, BOUNDS, CAVES, CELL, Cave
from simulator.pipeline import write_mask, write_pvr
from tools.art.cavern import plants
from tools.art.paint import Array, Picture, color, ramp

SIDE = int(BOUNDS.width)
STONE = 25  # points across
# From the dark heart of the rock to its lit face, and then what grows on it.
PALETTES = {
    "Moss Hollow": ("#101c26", "#24414a", "#557f78", "#6fd06a"),
    "Urchin Grotto": ("#10152e", "#243566", "#5a78b4", "#3fc6d8"),
    "Windpipe": ("#1a1130", "#3d2a63", "#8567ad", "#e46fc4"),
    "Old Works": ("#1f1616", "#4d3727", "#a07c4e", "#b9b84a"),
    "Furnace": ("#1c0e14", "#44222a", "#8f5048", "#ff8a3c"),
}


def write(assets: Path) -> None:
    for seed, cave in enumerate(CAVES):
        bare, overgrown = draw(cave, seed)
        path = assets / f"{cave.rock}.pvr.gz"
        write_pvr(path, overgrown, "pvrtc")
        write_mask(path, bare)


def draw(cave: Cave, seed: int) -> tuple[Image.Image, Image.Image]:
    picture = Picture(SIDE, SIDE, detail=2)
    *stone, moss = PALETTES[cave.name]
    middle, gap, chance = stones(picture, seed)

    cells = np.array([[mark != "#" for mark in row] for row in cave.plan.split()], np.float32)
    air = picture.blur(np.kron(cells, np.ones((CELL * picture.detail,) * 2, np.float32)), 19)
    air += (picture.noise(70, seed=seed) - 0.5) * 0.3 * np.minimum(air * 5, 1)
    # Part of each stone's say is its middle's, so that the walls are craggy.
    solid = (picture.blur((air * 0.62 + air[middle] * 0.38 > 0.3).astype(np.float32), 1.5) < 0.5).astype(np.float32)

    light = np.sqrt(picture.blur(1 - solid, 20) * 2.2)
    slope = (middle[0] / picture.detail - picture.y) / STONE
    shade = light[middle] * (0.72 + 0.36 * chance) + slope * 0.22 * light[middle]
    shade *= 0.45 + 0.55 * np.clip(gap / 2.5, 0, 1)
    picture.fill(solid, ramp(np.where(light[middle] < 0.2, 0, shade), BEDROCK, *stone))
    picture.fill(solid * np.clip(picture.blur(1 - solid, 1.6) * 2.4, 0, 1), ramp(0.3, stone[-1], cave.glow), 0.75)

    depth = picture.noise(9, octaves=2, seed=seed)
    floor = solid * (1 - np.roll(solid, 7 * picture.detail, axis=0))
    growth = np.clip((picture.blur(floor, 2.5) - depth * 0.5) * 7, 0, 1) * solid
    patches = np.clip((picture.noise(110, seed=seed + 9) - 0.3) * 8, 0, 1)
    picture.fill(growth * patches, ramp(depth * 0.55, color(moss), stone[1]))

    bare = picture.image()
    return bare, overgrow(bare, moss, cave.glow, Random(seed))


def stones(picture: Picture, seed: int) -> tuple[tuple[np.ndarray, np.ndarray], Array, Array]:
    """For each pixel: the pixel at the middle of its stone, its distance from the joint, and a number for the stone."""
    count = SIDE // STONE + 3
    jitter = np.random.default_rng(seed).random((3, count, count), np.float32)
    columns = np.arange(SIDE * picture.detail) // (STONE * picture.detail)
    rows = np.arange(count, dtype=np.float32)
    xs = (rows[None] + jitter[0] - 1) * STONE
    ys = (rows[:, None] + jitter[1] - 1) * STONE
    nearest, second = np.full((2, *picture.x.shape), np.inf, np.float32)
    owner = np.zeros(picture.x.shape, np.intp)
    for down, across in itertools.product(range(3), repeat=2):
        index = (columns[:, None] + down) * count + columns[None] + across
        distance = np.hypot(picture.x - xs.take(index), (picture.y - ys.take(index)) * 1.25)
        second = np.minimum(second, np.maximum(nearest, distance))
        owner = np.where(distance < nearest, index, owner)
        nearest = np.minimum(nearest, distance)
    y, x = ((values * picture.detail).astype(int).clip(0, len(columns) - 1).take(owner) for values in (ys, xs))
    return (y, x), second - nearest, jitter[2].take(owner)


def overgrow(bare: Image.Image, moss: str, glow: str, random: Random) -> Image.Image:
    """Plants stand on the floors and hang from the roofs, rooted behind the rock."""
    solid = np.asarray(bare)[..., 3] >= 128
    behind = Image.new("RGBA", bare.size)
    for shift, kinds, count in ((-1, plants.STANDING, 130), (1, plants.HANGING, 80)):
        flat = np.roll(solid, (shift * 5, 6), (0, 1)) & np.roll(solid, (shift * 5, -6), (0, 1))
        edges = np.argwhere(~solid & np.roll(solid, shift, axis=0) & flat).tolist()
        for y, x in random.sample(edges, count):
            plant = Picture(plants.SIZE, plants.SIZE, detail=4)
            random.choice(kinds)(plant, moss, glow, random)
            top = y - plants.SIZE + 4 if shift < 0 else y - 4
            behind.alpha_composite(plant.image(), (x - plants.SIZE // 2, top))
    return Image.alpha_composite(behind, bare)
