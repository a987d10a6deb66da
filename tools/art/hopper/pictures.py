"""The tiles, the rabbit's parts, the pick-ups and the interface."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from tools.art.paint import Array, Paint, Picture, ring

DETAIL = 6
INK = "#43304f"
FUR = "#ffffff"
SHADE = "#d5cfec"
PINK = "#ffa3b8"


def oval(picture: Picture, x: float, y: float, across: float, down: float) -> Array:
    distance = np.hypot((picture.x - x) / across, (picture.y - y) / down)
    return np.clip(0.5 + (1 - distance) * min(across, down) * picture.detail, 0, 1).astype(np.float32)


def outlined(picture: Picture, mask: Array, paint: Paint, ink: str = INK, width: float = 1) -> None:
    picture.fill(np.clip((picture.blur(mask, width) - 0.12) * 12, 0, 1), ink)
    picture.fill(mask, paint)


def rounded(picture: Picture, mask: Array, radius: float) -> Array:
    return np.clip((picture.blur(mask, radius) - 0.45) * 10, 0, 1)


def earth(top: bool, left: bool, right: bool) -> Picture:
    """A block of ground, whose named sides are open to the air."""
    picture = Picture(32, 32, DETAIL)
    random = Random(top + 2 * left + 4 * right)
    x0 = 0 if left else -16
    x1 = 32 if right else 48
    y0 = 0 if top else -16
    block = picture.box(x0, y0, x1 - x0, 64, 7)
    picture.fill(block, "#7a4a34")
    picture.fill(picture.box(x0 + 2, y0, x1 - x0 - 4, 64, 7), "#a86c45")
    for x, y in ((8, 19), (23, 26), (21, 9)):
        across = x + random.uniform(-1.5, 1.5)
        size = random.uniform(1.6, 3)
        picture.fill(oval(picture, across, y + 0.8, size * 1.4, size), "#8d573a")
        picture.fill(oval(picture, across, y, size * 1.4, size), "#bd8354")
    if top:
        edge = 8.5 + 2.6 * np.abs(np.sin(picture.x * np.pi / 8))
        picture.fill(block * np.clip((edge + 2.5 - picture.y) * DETAIL, 0, 1), "#6d422f")
        turf = block * np.clip((edge - picture.y) * DETAIL, 0, 1)
        picture.fill(turf, picture.linear((0, 0), (0, 11), "#b4ec62", "#6cc94a", "#43a546"))
    return picture


def slope(left: float) -> Picture:
    """Ground that rises by half a tile, from `left` below the tile's top."""
    picture = Picture(32, 32, DETAIL)
    depth = picture.y - (left - picture.x / 2)
    block = np.clip(0.5 + depth * DETAIL, 0, 1).astype(np.float32)
    picture.fill(block, "#a86c45")
    for x, y, size in ((8, 19, 2.4), (23, 26, 2)):
        if y - (left - x / 2) > 16:
            picture.fill(oval(picture, x, y + 0.8, size * 1.4, size), "#8d573a")
            picture.fill(oval(picture, x, y, size * 1.4, size), "#bd8354")
    edge = 8.5 + 2.6 * np.abs(np.sin(picture.x * np.pi / 8))
    picture.fill(block * np.clip((edge + 2.5 - depth) * DETAIL, 0, 1), "#6d422f")
    turf = block * np.clip((edge - depth) * DETAIL, 0, 1)
    # Square to the surface, and 11 deep straight down as on level ground.
    picture.fill(turf, picture.linear((0, left), (4.4, left + 8.8), "#b4ec62", "#6cc94a", "#43a546"))
    return picture


def plank() -> Picture:
    picture = Picture(32, 32, DETAIL)
    picture.fill(picture.box(0, 0, 32, 11, 2.5), "#7a4a34")
    picture.fill(picture.box(0.8, 0.8, 30.4, 8, 2), picture.linear((0, 0), (0, 9), "#ffd99a", "#dd9f5c"))
    picture.fill(picture.circle((5, 5), 1) + picture.circle((27, 5), 1), "#8d573a")
    return picture


def thorns() -> Picture:
    picture = Picture(32, 32, DETAIL)
    for x, height in ((6, 14), (26, 14), (16, 19)):
        spike = picture.polygon([(x - 4.5, 33), (x, 32 - height), (x + 4.5, 33)])
        outlined(picture, spike, picture.linear((x - 3, 0), (x + 3, 0), "#f4f0ff", "#9a90bd"), width=0.8)
    return picture


def mushroom() -> Picture:
    picture = Picture(32, 32, DETAIL)
    outlined(picture, picture.box(11, 12, 10, 24, 3), picture.linear((11, 0), (21, 0), "#fff6e0", "#e3c9a0"))
    cap = rounded(picture, oval(picture, 16, 16, 14.5, 14) * (picture.y < 17), 1.2)
    outlined(picture, cap, picture.radial((12, 4), 20, "#ff8a7a", "#e8394f"))
    for x, y, radius in ((9, 11, 2.6), (17, 6.5, 2.2), (23.5, 12, 2.4)):
        picture.fill(picture.circle((x, y), radius) * cap, "white")
    return picture


def flowers(petal: str | None) -> Picture:
    picture = Picture(32, 32, DETAIL)
    for x, lean, height in ((7, -3, 8), (10, 1, 11), (13, 4, 7), (23, -2, 6), (26, 2, 9)):
        picture.fill(picture.polygon([(x - 1.8, 32), (x + lean, 32 - height), (x + 1.8, 32)]), "#58b947")
    if petal:
        picture.fill(picture.line([(18, 32), (18.6, 25), (18, 19)], 1.3), "#3f9a44")
        for center in ring((18, 18), 3, 5):
            picture.fill(picture.circle(center, 2.4), petal)
        picture.fill(picture.circle((18, 18), 1.9), "#ffc93c")
    return picture


def star(color: tuple[str, ...] = ("#fffbe0", "#ffd84a", "#ffa62b"), ink: str = "#b8621b") -> Picture:
    picture = Picture(32, 32, DETAIL)
    shape = rounded(picture, picture.polygon(ring((16, 17), 15, 5, inner=7.6)), 1.1)
    outlined(picture, shape, picture.radial((14, 13), 15, *color), ink)
    return picture


def carrot() -> Picture:
    picture = Picture(32, 48, DETAIL)
    for x, y in ((10, 10), (22, 10), (16, 8)):
        outlined(
            picture, oval(picture, x, y, 3.6, 6.5), picture.linear((0, 2), (0, 16), "#a5e65f", "#43a546"), "#256b38"
        )
    root = rounded(picture, picture.polygon([(6, 15), (26, 15), (23, 31), (16, 49), (9, 31)]), 2)
    outlined(picture, root, picture.linear((7, 0), (25, 0), "#ffb04a", "#ff8a26", "#ec661c"), "#9c3f16")
    for x, y in ((8, 22), (18, 28), (11, 35)):
        picture.fill(picture.box(x, y, 7, 1.2, 0.6) * root, "#c8541a")
    return picture


def beetle() -> Picture:
    picture = Picture(32, 24, DETAIL)
    for x in (8, 14, 20):
        picture.fill(picture.box(x - 1.3, 17, 2.6, 7, 1.3), INK)
    outlined(picture, picture.circle((24.5, 15), 5.5), "#5b4470")
    shell = rounded(picture, oval(picture, 13.5, 18, 12, 15.5) * (picture.y < 20), 1)
    outlined(picture, shell, picture.radial((10, 6), 18, "#c9a0ff", "#7a45d6"))
    for center, radius in (((7.5, 14), 2.2), ((14, 8.5), 2), ((18.5, 15), 2.4)):
        picture.fill(picture.circle(center, radius), "#4b2a94")
    picture.fill(picture.circle((27, 14), 2.2), "white")
    picture.fill(picture.circle((27.7, 14.2), 1.1), INK)
    return picture


def furry(width: int, height: int) -> Picture:
    picture = Picture(width, height, DETAIL)
    shape = oval(picture, width / 2, height / 2, width / 2 - 1.5, height / 2 - 1.5)
    outlined(picture, shape, picture.linear((0, height * 0.45), (0, height), FUR, SHADE), width=0.9)
    return picture


def head() -> Picture:
    picture = furry(24, 20)
    for x in (12, 18.4):
        picture.fill(oval(picture, x, 9, 1.5, 2.1), INK)
        picture.fill(picture.circle((x + 0.4, 8.2), 0.6), "white")
    picture.fill(oval(picture, 8.2, 12.6, 2.4, 1.5), PINK, 0.8)
    picture.fill(oval(picture, 15.7, 12, 1.4, 1), "#f06a8c")
    return picture


def ear() -> Picture:
    picture = furry(10, 22)
    picture.fill(oval(picture, 5, 11, 1.6, 6.5), PINK)
    return picture


def dot() -> Picture:
    picture = Picture(12, 12, DETAIL)
    picture.fill(picture.circle((6, 6), 5.4), "white")
    return picture


def padlock() -> Picture:
    picture = Picture(24, 28, DETAIL)
    picture.fill(picture.box(5, 2, 14, 22, 7) * (1 - picture.box(8, 5, 8, 16, 4)), INK)
    outlined(picture, picture.box(3, 12, 18, 14, 3), picture.linear((0, 12), (0, 26), "#ffd84a", "#ffa62b"))
    picture.fill(np.maximum(picture.circle((12, 17.5), 2), picture.box(11.1, 18, 1.8, 5, 0.8)), INK)
    return picture


def panel(face: tuple[str, str], lip: str) -> Picture:
    picture = Picture(48, 48, DETAIL)
    picture.fill(picture.box(0, 0, 48, 48, 15), lip)
    picture.fill(picture.box(1.5, 1.5, 45, 42, 13.5), picture.linear((0, 0), (0, 44), *face))
    return picture


def round_button(icon: str) -> Picture:
    picture = Picture(48, 48, DETAIL)
    picture.fill(picture.circle((24, 24), 23), INK, 0.35)
    picture.fill(picture.circle((24, 24), 23.5) * (1 - picture.circle((24, 24), 22)), "white", 0.8)
    if icon == "jump":
        arrow = [(24, 10), (37, 26), (29, 26), (29, 36), (19, 36), (19, 26), (11, 26)]
        picture.fill(rounded(picture, picture.polygon(arrow), 1), "white", 0.95)
    else:
        picture.fill(picture.box(16, 15, 6, 18, 2) + picture.box(26, 15, 6, 18, 2), "white", 0.95)
    return picture


def logo() -> Picture:
    picture = Picture(208, 76, 3)
    edge = picture.text("Hopper", (104, 34), 56, outline=5)
    picture.fill(np.maximum(edge, np.roll(edge, 9, 0)), INK)
    picture.fill(
        picture.text("Hopper", (104, 34), 56), picture.linear((0, 14), (0, 60), "#fff6c0", "#ffc43c", "#ff8a26")
    )
    return picture


def clouds() -> Picture:
    picture = Picture(512, 128, 3)
    for x, y, size in ((70, 62, 1), (235, 108, 0.62), (400, 48, 0.8)):
        puffs = [(-34, -11, 14), (-12, -22, 22), (16, -17, 18), (38, -9, 11)]
        shape = np.max([picture.circle((x + dx * size, y + dy * size), r * size) for dx, dy, r in puffs], axis=0)
        shape = np.maximum(
            shape * (picture.y < y), picture.box(x - 50 * size, y - 16 * size, 102 * size, 16 * size, 8 * size)
        )
        picture.fill(shape, picture.linear((0, y - 24 * size), (0, y), "#fffffff0", "#ffffffb0"))
    return picture


# In the order of the tileset, which levels.py relies on.
TILES: list[Callable[[], Picture]] = [
    *(partial(earth, top, left, right) for top in (False, True) for right in (False, True) for left in (False, True)),
    plank, thorns, mushroom, partial(flowers, None), partial(flowers, "white"), partial(flowers, "#ff8fb0"), star,
    partial(slope, 32), partial(slope, 16), partial(slope, 0),
]  # fmt: skip

SPRITES: dict[str, Callable[[], Picture]] = {
    "body": partial(furry, 22, 20), "foot": partial(furry, 13, 8), "tail": partial(furry, 10, 10), "head": head,
    "ear": ear, "star": star, "no_star": partial(star, ("#efe6d8", "#dccdb8"), "#b5a38c"), "carrot": carrot,
    "beetle": beetle, "dot": dot, "logo": logo, "padlock": padlock,
    "panel": partial(panel, ("#fffdf5", "#fff0d2"), "#c98f55"),
    "plate": partial(panel, ("#ff9d3c", "#f0721f"), "#a8481a"),
    "jump": partial(round_button, "jump"), "pause": partial(round_button, "pause"),
}  # fmt: skip


def write(assets: Path) -> None:
    sheet = Picture(256, 96, DETAIL)
    for index, tile in enumerate(TILES):
        sheet.paste(tile(), index % 8 * 32, index // 8 * 32)
    sheet.save(assets / "tiles.png", up_to=3)
    clouds().save(assets / "clouds.png", up_to=3)
    for name, sprite in SPRITES.items():
        sprite().save(assets / f"{name}.png", up_to=3)
