"""The views behind the title, the ending and the battles. The first iPhone shows the middle 240×160 of each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from random import Random

import numpy as np

from . import scenery
from .pixels import ASH, FIRE, GRASS, INK, LEAF, PINE, SAND, Mask, Named, Pixels, Ramp

# of the part that is composed
WIDTH = 256
HEIGHT = 192
SIDE = 64  # more scenery to its left and right, for wide screens
PUFFS = ((-1.3, 0.6), (-0.4, 1), (0.7, 0.75), (1.6, 0.4))


class View(Pixels):
    """A picture whose x runs from -SIDE to WIDTH + SIDE."""

    def __init__(self) -> None:
        super().__init__(WIDTH + 2 * SIDE, HEIGHT)
        self.x = self.x - SIDE

    def dots(self, x: int, y: int, rows: Iterable[str], colors: Mapping[str, str]) -> None:
        super().dots(x + SIDE, y, rows, colors)

    def put(self, other: Pixels, x: float, y: float) -> None:
        super().put(other, x + SIDE, y)


def sky(colors: Ramp, horizon: float) -> Pixels:
    view = View()
    view.tones(1, view.y / horizon, colors, 0.5)
    return view


def hills(view: Pixels, top: float, height: float, size: float, colors: Ramp, seed: int, octaves: int = 2) -> Mask:
    """A ridge from side to side, with its crest in the last of the colours."""
    below = view.y - top - view.noise(size, octaves=octaves, seed=seed)[0] * height
    view.tones(below > 0, 1 - below / 14, colors, 0.7)
    return below > 0


def clouds(view: Pixels, light: str, shade: str, *places: tuple[int, int, int]) -> None:
    for x, y, size in places:
        puffs = [view.oval(x + across * size, y, size * tall) for across, tall in PUFFS]
        cloud = np.any(puffs, axis=0) & (view.y < y + 2)
        view.fill(cloud, shade)
        view.fill(cloud & np.roll(cloud, (-3, -2), (0, 1)), light)


def volcano(view: Pixels, x: float, top: float, colors: Ramp, burning: bool) -> None:
    down = (view.y - top).clip(0)
    across = (view.x - x) / (7 + down * 0.55 + down**2 * 0.011)
    rough = view.noise(9, seed=8) - 0.5
    cone = (np.abs(across + rough * 0.15) < 1) & (view.y > top + rough * 3)
    view.tones(cone, 0.45 - across * 0.4 + np.sin(across * 9 + rough * 5) * 0.15, colors)
    if burning:
        streams = (np.sin(across * 7 + rough * 7) > 0.55 + down / 75) | (down < 2.5)
        view.tones(cone & streams, 1 - down / 26, FIRE[1:])


def specks(view: Pixels, count: int, top: int, bottom: int, marks: list[str], colors: dict[str, str]) -> None:
    chance = Random(count)
    for _ in range(count * view.width // WIDTH):
        view.dots(chance.randrange(-SIDE, WIDTH + SIDE - 8), chance.randrange(top, bottom), marks, colors)


def floor(view: Pixels, colors: Ramp, clearing: Ramp) -> None:
    """The ground of a battle, with a worn patch for the fighters."""
    streaks = view.noise(26, seed=3)[(np.arange(HEIGHT) * 5) % HEIGHT]
    view.tones(view.y > 104, (view.y - 104) / 130 + streaks * 0.5, colors, 0.4)
    reach = np.hypot((view.x - 128) / 108, (view.y - 131) / 15) + (streaks - 0.5) * 0.5
    view.tones(reach < 1, reach, clearing, 0.4)


def meadow() -> Pixels:
    view = sky(["#48d", "#59e", "#7be", "#9df", "#cef"], 92)
    clouds(view, "#fff", "#cdf", (40, 56, 11), (150, 44, 8), (236, 66, 10), (104, 72, 5), (-30, 40, 8))
    volcano(view, 190, 58, ["#78b", "#89c", "#9ad"], burning=False)
    hills(view, 76, 16, 50, ["#6aa", "#7ba"], 1)
    hills(view, 90, 12, 60, [GRASS[1], "#496", "#6b6"], 2)
    floor(view, [GRASS[3], GRASS[2], GRASS[2], GRASS[1]], [SAND[3], SAND[3], SAND[2]])
    for x, y in ((30, 106), (12, 110), (54, 108), (228, 107), (247, 112), (-22, 107), (-44, 113), (290, 109)):
        view.put(scenery.oak(), x, y)
    view.put(scenery.bush(), 110, 111)
    specks(view, 40, 148, 188, ["l.l", ".l."], {"l": GRASS[3]})
    specks(view, 14, 106, 113, [".w.", "wyw"], {"w": "#fff", "y": "#fd5"})
    return view


def forest() -> Pixels:
    view = sky(["#255", "#377", "#598", "#8ba", "#bda"], 105)
    chance = Random(2)
    for shade, lit, count, width in (("#598", "#6a9", 15, 2), ("#367", "#477", 10, 3), ("#144", "#265", 6, 5)):
        for index in range(-count // 4, count + count // 4 + 1):
            x = (index + chance.random() * 0.7) * WIDTH / count
            flare = (view.y - 92).clip(0) ** 2 / 50
            view.tones(np.abs(view.x - x) < width + flare, (x - view.x) / width / 2 + 0.3, [shade, lit])
    hills(view, 94, 10, 9, [PINE[1], PINE[2], PINE[3]], 4)
    floor(view, [LEAF[3], LEAF[2], LEAF[1], LEAF[0]], ["#9a6", "#895", "#685"])
    view.fill(((view.x + view.y * 0.55) % 74 < 15) & (view.y < 132 + view.dither * 30), "#ffb2")
    for depth, shade in ((52, PINE[2]), (43, PINE[1]), (30, PINE[0])):
        view.fill(view.y + view.noise(11, seed=depth) * 34 - np.abs(view.x - 128).clip(0, 140) / 7 < depth, shade)
    specks(view, 12, 106, 114, [".rr.", "rwrr", ".ww."], {"r": "#e65", "w": "#fec"})
    specks(view, 40, 148, 188, ["l.l", ".l."], {"l": LEAF[3]})
    return view


def wastes() -> Pixels:
    view = sky(["#213", "#413", "#624", "#934", "#d53", "#f94"], 104)
    clouds(view, "#524", "#a44", (34, 58, 11), (222, 50, 12))
    volcano(view, 112, 48, ["#213", "#324", "#535"], burning=True)
    hills(view, 80, 26, 16, [ASH[0], ASH[1]], 6)
    floor(view, [ASH[2], ASH[2], ASH[1], ASH[0]], [ASH[3], ASH[3], "#545"])
    cracks = np.abs(view.noise(30, seed=9)[(np.arange(HEIGHT) * 3) % HEIGHT] - 0.5)
    view.tones((cracks < 0.035) & (view.y > 104) & ~view.oval(128, 131, 112, 18), 1 - cracks / 0.035, FIRE[:4])
    for x, y in ((16, 114), (240, 116), (-34, 118), (288, 112)):
        view.put(scenery.crag(0), x, y)
    view.put(scenery.snag(), 44, 112)
    return view


def valley(dawn: bool) -> Pixels:
    """The town under the mountain: by night with its beacon cold, or at dawn with it lit."""
    night = ["#112", "#113", "#224", "#336", "#547", "#857"]
    view = sky(["#447", "#769", "#b7a", "#e99", "#fb8", "#fe9"] if dawn else night, 132)
    if dawn:
        view.fill(view.oval(140, 122, 17), "#ffd")
        clouds(view, "#fcb", "#d8a", (30, 50, 10), (226, 42, 9))
    else:
        specks(view, 90, 0, 100, ["s"], {"s": "#88b"})
        specks(view, 9, 10, 90, [".s.", "sws", ".s."], {"s": "#66a", "w": "#fff"})
        view.fill(view.oval(226, 38, 9) & ~view.oval(222, 35, 8), "#fec")
    volcano(view, 208, 78, ["#758", "#869", "#b89"] if dawn else ["#213", "#324", "#436"], burning=not dawn)
    hills(view, 116, 18, 36, ["#557", "#768"] if dawn else ["#123", "#235"], 3, octaves=3)
    town = View()
    for x in range(4 - 5 * 13, WIDTH + SIDE, 13):
        town.put(scenery.pine(), x, 166 + x * 7 % 9)
    slope = town.y - 162 + 26 * np.exp(-(((town.x - 40) / 52) ** 2))
    town.tones(slope > 0, 1 - slope / 30, GRASS[:4], 0.6)
    town.put(scenery.beacon(None), 40, 144)
    town.put(scenery.house(scenery.RED, INK), 214, 180)
    town.put(scenery.oak(), 246, 184)
    town.put(scenery.house(scenery.RED, INK), 286, 176)
    town.put(scenery.oak(), -28, 180)
    town.put(scenery.oak(scenery.BLOSSOM), 12, 162)
    windows = (town.pixels[..., 0] > 0.99) & (town.pixels[..., 1] > 0.85) & (town.pixels[..., 2] < 0.4)
    town.pixels[~windows, :3] *= (1, 0.85, 0.8) if dawn else (0.35, 0.38, 0.62)
    view.put(town, WIDTH / 2, HEIGHT)
    return view


def backdrops() -> Named:
    views = {"meadow": meadow(), "forest": forest(), "wastes": wastes(), "night": valley(False), "dawn": valley(True)}
    return ((f"view/{name}", view) for name, view in views.items())
