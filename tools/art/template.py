"""The art and sound of the game that `pocketsim new` writes: `python -m tools.art.template`."""

from __future__ import annotations

from pathlib import Path
from random import Random

import numpy as np

from tools.art.paint import Picture, ring
from tools.art.synth import envelope, mix, noise, save, tone

ASSETS = Path(__file__).parents[2] / "simulator" / "cli" / "template" / "assets"


def sky() -> Picture:
    picture = Picture(320, 480, detail=2)
    random = Random(1)
    picture.fill(1, picture.linear((0, 0), (0, 480), "#0a0e2a", "#181c52", "#3b2a74", "#a04a86"))
    for seed, paint in enumerate(("#3f7fe0", "#c050c0")):
        picture.fill(picture.noise(170, octaves=5, seed=seed) ** 3, paint, 0.3)
    specks = np.zeros_like(picture.x)
    for _ in range(140):
        speck = picture.circle((random.uniform(0, 320), random.uniform(0, 480)), random.uniform(0.3, 1))
        specks = np.maximum(specks, speck * random.uniform(0.3, 0.9))
    picture.fill(specks, "white")
    return picture


def ship() -> Picture:
    picture = Picture(48, 60)
    flame = picture.polygon([(18, 44), (30, 44), (24, 60)])
    picture.fill(flame, picture.linear((0, 44), (0, 60), "#fff3a0", "#ff9a3c", "#ff5a3c60"))
    for side in (-1, 1):
        fin = [(24 + side * across, down) for across, down in ((8, 24), (21, 38), (22, 51), (8, 42))]
        picture.fill(picture.polygon(fin), picture.linear((0, 24), (0, 51), "#ff7a70", "#c92f52"))
    picture.fill(picture.box(17, 40, 14, 7, 2), "#59618f")
    hull = picture.circle((-2, 28), 38) * picture.circle((50, 28), 38) * (picture.y < 44)
    picture.fill(hull, picture.linear((12, 0), (36, 0), "#dfe7ff", "white", "#97a4d4"))
    picture.fill(hull * (picture.y < 12), picture.linear((16, 0), (32, 0), "#ff8a7a", "#d8385a"))
    picture.fill(picture.circle((24, 24), 7), "#39406a")
    picture.fill(picture.circle((24, 24), 5.4), picture.radial((22, 22), 8, "#d8fbff", "#45b8f5", "#2560c8"))
    return picture


def star() -> Picture:
    picture = Picture(44, 44)
    middle = (22, 22)
    shape = np.clip((picture.blur(picture.polygon(ring(middle, 19, 5, inner=9)), 1) - 0.45) * 10, 0, 1)
    picture.glow(shape, "#ffb93c", 2.6, 0.8)
    picture.fill(shape, picture.radial((20, 19), 18, "#fffbe0", "#ffd84a", "#ffa62b"))
    return picture


def rock() -> Picture:
    picture = Picture(48, 48)
    shape = picture.polygon([(17, 3), (33, 4), (44, 15), (46, 30), (35, 44), (18, 45), (5, 36), (2, 18)])
    picture.fill(shape, picture.radial((16, 14), 40, "#b5a9c4", "#766b90", "#3d3558"))
    for x, y, radius in ((17, 18, 6), (32, 29, 5), (18, 34, 3), (32, 13, 2.5)):
        picture.fill(picture.circle((x + 0.8, y + 1), radius), "white", 0.25)
        picture.fill(picture.circle((x, y), radius), "#564c72")
    return picture


if __name__ == "__main__":
    sky().save(ASSETS / "sky.jpg")
    for draw in (ship, star, rock):
        draw().save(ASSETS / f"{draw.__name__}.png", up_to=3)
    notes = [envelope(tone(pitch, 0.22, "triangle"), decay=0.07) for pitch in (880, 1320)]
    save(ASSETS / "pop.wav", mix(notes[0], (0.06, notes[1])), 0.6)
    save(ASSETS / "crash.wav", envelope(noise(0.6, high=800) + tone(120, 0.6, to=35) * 0.6, decay=0.18))
