"""The art and sound that any game can use as "starter/NAME": `python -m tools.art.starter`."""

from __future__ import annotations

import math
from random import Random

import numpy as np

from engine.assets.folders import STARTER_FOLDER
from tools.art.paint import Picture, ring
from tools.art.synth import Samples, echo, envelope, loop, melody, mix, noise, save, tone
from tools.art.template import rock, ship, star

COIN_FRAMES = 6
STEP = 0.2
TUNE = "E5 . G5 . C6 - G5 . | A5 . E5 . C5 - . . | F5 . A5 . C6 - A5 F5 | G5 - D5 . B4 . D5 ."
BASS = "C3 . G3 . E4 . G3 . | A2 . E3 . C4 . E3 . | F2 . C3 . A3 . C3 . | G2 . D3 . B3 . D3 ."


def coin(turn: float = 0) -> Picture:
    """`turn` is in half turns about the upright axis."""
    picture = Picture(32, 32)
    width = max(abs(math.cos(math.pi * turn)), 0.12)
    edge = 2 * math.sin(math.pi * turn) * (1 if turn <= 0.5 else -1)

    def disc(radius: float, shift: float) -> list[tuple[float, float]]:
        return [(16 + shift + x * width, 16 + y) for x, y in ring((0, 0), radius, 48)]

    for shift in np.linspace(edge, -edge, 5):
        picture.fill(picture.polygon(disc(14, shift)), "#c9780e")
    picture.fill(picture.polygon(disc(14, -edge)), picture.linear((6, 2), (24, 30), "#fff3a0", "#ffc531", "#e8901a"))
    picture.fill(picture.polygon(disc(10.5, -edge)), picture.linear((6, 2), (24, 30), "#e08a12", "#ffc93c"))
    emblem = [(16 - edge + x * width, 16.4 + y) for x, y in ring((0, 0), 7.5, 5, inner=3.4)]
    picture.fill(picture.polygon(emblem), "#fff6c0")
    return picture


def heart() -> Picture:
    picture = Picture(36, 36)
    lobes = picture.circle((11, 13), 8.6) + picture.circle((25, 13), 8.6)
    shape = (lobes + picture.polygon([(4.4, 18.6), (18, 12), (31.6, 18.6), (18, 33)])).clip(0, 1)
    picture.fill(shape, picture.radial((12, 10), 26, "#ff9aa8", "#f8456b", "#b81d52"))
    picture.glow(picture.circle((9.5, 10.5), 2.6), "white", 0.7, 0.85)
    return picture


def gem() -> Picture:
    picture = Picture(36, 36)
    facets = {
        "#8ff0ff": [(2, 14), (9, 5), (12, 14)],
        "#e0fcff": [(9, 5), (18, 5), (12, 14)],
        "#a8f4ff": [(18, 5), (24, 14), (12, 14)],
        "#6fdcfa": [(18, 5), (27, 5), (24, 14)],
        "#3db4f0": [(27, 5), (34, 14), (24, 14)],
        "#3cb9f2": [(2, 14), (12, 14), (18, 33)],
        "#63d6fb": [(12, 14), (24, 14), (18, 33)],
        "#2478d4": [(24, 14), (34, 14), (18, 33)],
    }
    for paint, corners in facets.items():
        picture.fill(picture.polygon(corners), paint)
    return picture


def ball() -> Picture:
    """It is white, so that a sprite's `color` gives it any other."""
    picture = Picture(32, 32)
    picture.fill(picture.circle((16, 16), 15), picture.radial((12, 10), 24, "white", "#dcdfe8", "#868ca6"))
    picture.glow(picture.circle((11, 9.5), 3), "white", 0.8)
    return picture


def spark() -> Picture:
    picture = Picture(32, 32)
    falloff = np.clip(1 - picture.distance((16, 16)) / 16, 0, 1) ** 1.6
    picture.fill((falloff * 1.5).astype(np.float32), "white")
    return picture


def crate() -> Picture:
    picture = Picture(32, 32)
    picture.fill(picture.box(0, 0, 32, 32, 2.5), "#7a4520")
    for top in (4, 12, 20):
        picture.fill(picture.box(4, top + 0.4, 24, 7.2), "#b9772f")
    picture.fill(picture.line([(4, 28), (28, 4)], 6.5), "#7a4520")
    picture.fill(picture.line([(4, 28), (28, 4)], 4.6), "#dc9d4c")
    frame = picture.box(1, 1, 30, 30, 2) * (1 - picture.box(5, 5, 22, 22))
    picture.fill(frame, picture.linear((0, 0), (0, 32), "#f3bd6c", "#cf8a3a"))
    for x in (3.2, 28.8):
        for y in (3.2, 28.8):
            picture.fill(picture.circle((x, y), 0.9), "#6a3a1a")
    return picture


def hero() -> Picture:
    picture = Picture(36, 32)
    body = np.maximum(picture.circle((18, 18), 16) * (picture.y < 20), picture.box(2, 14, 32, 18, 7))
    picture.fill(body, picture.radial((13, 9), 28, "#ffd9a0", "#ff9142", "#dd4f3a"))
    picture.glow(picture.circle((10.5, 9), 2.2), "white", 0.7, 0.8)
    for x in (14, 25):
        picture.fill(picture.box(x - 2.3, 13, 4.6, 7.5, 2.3), "#3a1c38")
        picture.fill(picture.circle((x + 0.5, 15.2), 1.1), "white")
    picture.fill(picture.circle((19.5, 22.5), 3) * (picture.y > 22.8), "#3a1c38")
    return picture


def cloud() -> Picture:
    picture = Picture(96, 48)
    shape = picture.box(4, 24, 88, 21, 10.5) + picture.circle((32, 25), 15) + picture.circle((56, 22), 19)
    picture.fill(shape.clip(0, 1), picture.linear((0, 14), (0, 46), "white", "white", "#d3e3f8"))
    return picture


def tree() -> Picture:
    picture = Picture(56, 80)
    picture.fill(picture.box(24, 50, 8, 30, 1.5), picture.linear((24, 0), (32, 0), "#96602f", "#5f391d"))
    for center, radius in (((28, 21), 19), ((17, 40), 15.5), ((39, 40), 15.5), ((28, 34), 15)):
        light = (center[0] - 6, center[1] - 9)
        picture.fill(picture.circle(center, radius), picture.radial(light, 2 * radius, "#8fdc62", "#43ab52", "#1f7a4d"))
    return picture


def panel() -> Picture:
    """For a `NineSlice` with a border of 12."""
    picture = Picture(48, 48)
    picture.fill(picture.box(0, 0, 48, 48, 11), "#151a3c")
    picture.fill(picture.box(1, 1, 46, 46, 10), picture.linear((0, 0), (0, 48), "#c3d0ff", "#6f7fd8"))
    picture.fill(picture.box(3.5, 3.5, 41, 41, 7.5), picture.linear((0, 0), (0, 48), "#323b82", "#222858"))
    return picture


def dirt() -> Picture:
    picture = Picture(32, 32)
    picture.fill(1, "#93603a")
    random = Random(4)
    for x, y in ((6, 17), (22, 14), (14, 26), (27, 25), (11, 6), (26, 4)):
        pebble = picture.box(x - 2.5, y - 1.5, random.uniform(3, 6), 3, 1.5)
        picture.fill(pebble, random.choice(["#7a4b2c", "#ad774a"]))
    return picture


def grass() -> Picture:
    picture = dirt()
    edge = 9 + 2.5 * np.abs(np.sin(picture.x * np.pi / 8))
    picture.fill((picture.y < edge + 2).astype(np.float32), "#6c4126")
    picture.fill((picture.y < edge).astype(np.float32), picture.linear((0, 0), (0, 11), "#9be564", "#46b04e"))
    return picture


def stone() -> Picture:
    picture = Picture(32, 32)
    picture.fill(1, "#454b68")
    for x, y in ((0, 0), (-16, 16), (16, 16)):
        paint = picture.linear((0, y), (0, y + 16), "#a0a8c4", "#7d85a5", "#6c7394")
        picture.fill(picture.box(x + 0.75, y + 0.75, 30.5, 14.5, 2.5), paint)
    return picture


def water() -> Picture:
    picture = Picture(32, 32)
    picture.fill(1, "#2f8fe0")
    for x, y in ((3, 8), (16, 23)):
        ripple = [(x + step, y + 1.2 * math.sin(step * math.pi / 4)) for step in range(13)]
        picture.fill(picture.line(ripple, 1.4), "#8fd4ff")
    return picture


def bell(pitch: float, seconds: float) -> Samples:
    return mix(envelope(tone(pitch, seconds + 0.25), decay=0.18), envelope(tone(pitch * 3, 0.1), decay=0.03) * 0.25)


def write_sounds() -> None:
    effects = {
        "coin": melody("B5 E6", 0.07, bell),
        "jump": envelope(tone(260, 0.16, "triangle", to=700), decay=0.09),
        "hit": envelope(noise(0.35, high=1100) + tone(140, 0.35, to=45) * 0.7, decay=0.09),
        "pop": envelope(tone(420, 0.09, to=1100), decay=0.03),
        "laser": envelope(tone(1500, 0.18, "triangle", to=240), decay=0.09),
        "note": bell(523.25, 0.4),
        "win": echo(melody("C5 E5 G5 C6+E5", 0.09, bell), 0.12, repeats=1),
    }
    for name, sound in effects.items():
        save(STARTER_FOLDER / f"{name}.wav", sound, 0.55)
    music = mix(melody(TUNE, STEP, bell), melody(BASS, STEP, bell) * 0.6)
    save(STARTER_FOLDER / "music.ogg", loop(music, STEP * 32), 0.45)


if __name__ == "__main__":
    sprites = (ship, star, rock, coin, heart, gem, ball, spark, crate, hero, cloud, tree, panel)
    for draw in (*sprites, dirt, grass, stone, water):
        draw().save(STARTER_FOLDER / f"{draw.__name__}.png", up_to=3)
    for frame in range(COIN_FRAMES):
        coin(frame / COIN_FRAMES).save(STARTER_FOLDER / f"coin_{frame}.png", up_to=3)
    write_sounds()
