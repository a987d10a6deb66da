"""The atlas. Everything in it has two pixels to a point on every device, so that it bears zooming."""

from __future__ import annotations

import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np

from engine import Vec
from simulator.pipeline import pack
from tools.art.paint import Picture, Point, ramp, ring

INK = "#12101f"
# Each letter's strokes, in a box 1 wide and 1 high.
LETTERS: list[list[list[Point]]] = [
    [[(1, 0.12), (0.5, 0), (0, 0.25), (0, 0.75), (0.5, 1), (1, 0.88)]],
    [[(0, 1), (0.5, 0), (1, 1)], [(0.2, 0.68), (0.8, 0.68)]],
    [[(-0.15, 0), (0.35, 1), (0.85, 0)]],
    [[(0.8, 0), (0, 0), (0, 1), (0.8, 1)], [(0, 0.5), (0.6, 0.5)]],
    [[(0, 1), (0, 0), (0.55, 0), (0.9, 0.26), (0.3, 0.56), (0.9, 1)]],
    [[(0, 1), (0, 0), (0.95, 1), (0.95, 0)]],
]


def write(assets: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "sprites")
        folder.mkdir()
        for draw in (ship, jets, crystal, urchin, rotor, vent, gate, swirl, spark, halo, pointer, star, logo):
            draw().image(2).save(folder / f"{draw.__name__}.png")
        pack(folder, assets)


def ship() -> Picture:
    picture = Picture(32, 28)
    for side in (-1, 1):
        pod = picture.box(16 + side * 11.5 - 3.5, 11, 7, 13, 3.2)
        picture.fill(picture.box(16 + side * 11.5 - 2, 20, 4, 5.5, 1), "#8ff0ff")
        picture.fill(pod, picture.linear((0, 11), (0, 24), "#f2f5ff", "#9aa4c4", "#4b5175"))
    picture.fill(picture.circle((16, 13.5), 12), INK)
    picture.fill(picture.circle((16, 13.5), 11.2), picture.radial((12, 6), 21, "#fff3b0", "#ffc13b", "#d1601c"))
    picture.fill(picture.circle((16, 13.5), 11.2) * picture.box(0, 20, 32, 1.2), "#8f3d16", 0.7)
    picture.fill(picture.circle((16, 11.8), 7.4), "#7a3a18")
    picture.fill(picture.circle((16, 11.8), 6.4), picture.linear((0, 5), (0, 18), "#0d2a55", "#1e78b8", "#6fe6ff"))
    for x in (13.6, 18.4):
        picture.fill(picture.box(x - 1.1, 9.6, 2.2, 4.4, 1.1), "white")
    picture.fill(picture.circle((16, 11.8), 5.6) * (1 - picture.circle((17, 13), 6.1)), "white", 0.55)
    return picture


def jets() -> Picture:
    picture = Picture(32, 20)
    for x in (4.5, 27.5):
        for width, length, paint in ((3.6, 20, "#3282ff"), (1.8, 11, "#dff6ff")):
            flame = picture.polygon([(x - width, 3), (x, 0), (x + width, 3), (x, length)])
            picture.fill(picture.blur(flame, 0.6) * (1 - picture.y / 24), paint)
    return picture


def crystal() -> Picture:
    picture = Picture(20, 30)
    top = (10, 1)
    bottom = (10, 29)
    belt = [(1, 12), (6.5, 14), (13.5, 14), (19, 12)]
    picture.fill(picture.polygon([top, belt[0], bottom, belt[3]]), "#8fe9ff")
    for tip, colors in ((top, ("#bff6ff", "#ffffff", "#6fd6ff")), (bottom, ("#45b8f5", "#9aeeff", "#2c7fe0"))):
        for left, right, paint in zip(belt, belt[1:], colors, strict=False):
            picture.fill(picture.polygon([tip, left, right]), paint)
    return picture


def urchin() -> Picture:
    picture = Picture(36, 36)
    middle = (18, 18)
    picture.fill(picture.polygon(ring(middle, 15, 11, turn=16, inner=7)), "#8e1746")
    picture.fill(picture.polygon(ring(middle, 18, 11, inner=8)), picture.radial(middle, 18, INK, "#c22257", "#ffd0c8"))
    picture.fill(picture.circle(middle, 9.5), picture.radial(middle, 10, "#ff4d6d", "#7c1240", "#2a0c26"))
    picture.fill(picture.circle(middle, 4.5), picture.radial(middle, 4.5, "white", "#ffe27a", "#ff5a4a"))
    return picture


def rotor() -> Picture:
    picture = Picture(168, 28)
    middle = (84, 14)
    beam = picture.polygon([(0, 14), (10, 7), (158, 7), (168, 14), (158, 21), (10, 21)])
    picture.fill(beam, picture.linear((0, 7), (0, 21), "#dfe3ee", "#7b829c", "#34364c"))
    ends = picture.box(12, 9.5, 144, 9, 1) * (np.abs(picture.x - 84) > 26)
    picture.fill(ends, INK)
    picture.fill(ends * ((picture.x + picture.y) % 14 < 7), "#ff5a4a")
    picture.fill(picture.polygon(ring(middle, 14, 10, inner=11)), "#9aa0b8")
    picture.fill(picture.circle(middle, 9), INK)
    picture.fill(picture.circle(middle, 6), picture.radial(middle, 6, "white", "#ffb04a", "#e0362e"))
    return picture


def vent() -> Picture:
    picture = Picture(44, 44)
    cone = picture.polygon([(1, 44), (9, 22), (13, 14), (14, 3), (30, 3), (32, 15), (36, 23), (43, 44)])
    picture.fill(cone, picture.linear((6, 0), (38, 0), "#8f5048", "#4e2830", "#25121a"))
    for crack in ([(19, 4), (17, 12), (20, 17), (16, 27)], [(26, 4), (27, 11), (25, 16)]):
        picture.fill(picture.line(crack, 1.5), picture.linear((0, 4), (0, 28), "#ffd36a", "#ff5a2a", "#ff5a2a00"))
    picture.fill(picture.box(13, 1, 18, 5, 2.5), picture.radial((22, 3), 10, "#fff6c0", "#ff9a3c", "#b8321e"))
    return picture


def gate() -> Picture:
    picture = Picture(64, 64)
    middle = (32, 32)
    picture.fill(picture.circle(middle, 26), "#0a0a1c", 0.85)
    band = picture.polygon(ring(middle, 32, 8, turn=22.5)) * (1 - picture.circle(middle, 23))
    picture.fill(band, picture.radial(middle, 32, *[INK] * 6, "#39406a", "#c6cdea", "#59618f"))
    for point in ring(middle, 27.5, 8, turn=22.5):
        picture.fill(picture.polygon(ring(point, 3, 4)), INK)
        picture.fill(picture.polygon(ring(point, 2, 4)), "#8fe9ff")
    return picture


def swirl() -> Picture:
    picture = Picture(48, 48)
    radius = picture.distance((24, 24))
    arms = 0.5 + 0.5 * np.sin(np.arctan2(picture.y - 24, picture.x - 24) * 3 + radius * 0.45)
    picture.fill(
        picture.circle((24, 24), 23.5), ramp(arms * 0.55 + (1 - radius / 24) * 0.7, "#1c3fa8", "#4fd8ff", "white")
    )
    return picture


def glow(side: int, power: float) -> Picture:
    picture = Picture(side, side)
    picture.fill(np.clip(1 - picture.distance((side / 2, side / 2)) / (side / 2), 0, 1) ** power, "white")
    return picture


def spark() -> Picture:
    picture = glow(8, 1.2)
    picture.glow(picture.circle((4, 4), 1.6), "white", 0.6)
    return picture


def halo() -> Picture:
    return glow(48, 2.2)


def pointer() -> Picture:
    picture = Picture(12, 14)
    picture.fill(picture.polygon([(1, 1), (11, 7), (1, 13), (4, 7)]), "white")
    return picture


def star() -> Picture:
    picture = Picture(44, 44)
    middle = (22, 23)
    points = ring(middle, 21, 5, inner=10)
    picture.fill(picture.polygon(points), "#ffc93c")
    for index in range(5):
        picture.fill(picture.polygon([middle, points[2 * index], points[2 * index - 1]]), "#fff0a0")
    return picture


def logo() -> Picture:
    picture = Picture(254, 80, detail=4)
    letters = np.zeros_like(picture.x)
    for index, strokes in enumerate(LETTERS):
        for stroke in strokes:
            points = [Vec(19 + index * 38 + x * 26, 19 + y * 42) for x, y in stroke]
            for start, end in pairwise(points):
                # Each stroke is a long crystal.
                along = (end - start).normalized() * 4
                side = along.rotated(90)
                shard = [start - along * 1.3, start + side, end + side, end + along * 1.3, end - side, start - side]
                letters = np.maximum(letters, picture.polygon(shard))
    picture.glow(letters, "#04040c", 5, 1, offset=(0, 2))
    picture.glow(letters, "#3fc0ff", 3.5, 0.8)
    picture.fill(letters, picture.linear((0, 14), (0, 70), "white", "#b4f4ff", "#3fa9f5"))
    picture.fill(letters * (1 - np.roll(letters, (-7, -7), (0, 1))), "#1d58b8", 0.6)
    return picture
