"""The monsters, facing left. One drawing gives each its frames for a battle and for the map."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from .pixels import ASH, CREAM, FIRE, GOLD, GRASS, INK, JELLY, RED, STONE, VIOLET, Named, Pixels
from .scenery import flame

SWAY = (0, 1, 0, -1)


def eyes(body: Pixels, xs: tuple[float, float], y: float, size: float, color: str = INK, glint: str = "#fff") -> None:
    for x in xs:
        body.fill(body.oval(x, y, max(size * 0.7, 0.6 / body.zoom), max(size, 1 / body.zoom)), color)
        if body.zoom == 1:
            body.fill(body.oval(x - 0.5, y - size * 0.4, size * 0.38), glint)


def slime(body: Pixels, frame: int) -> None:
    squash = SWAY[frame] * 2
    blob = body.oval(32, 50 + squash / 2, 21 + squash, 15 - squash / 2) & (body.y < 60)
    body.solid(blob | body.limb((32, 46, 13), (34, 33 + squash, 5), (38, 27 + squash * 1.5, 1.5)), JELLY)
    body.fill(body.limb((19, 43 + squash, 1.3), (24, 38 + squash, 1.6)), "#fff")
    eyes(body, (22, 34), 48 + squash / 2, 3.4)
    body.fill(body.oval(28, 53, 3.5, 3.2) & (body.y > 53), JELLY[0])
    body.shadow(32, 59, 25, 4)


def toadstool(body: Pixels, frame: int) -> None:
    nod = SWAY[frame] * 1.5
    body.solid(body.oval(24, 58, 6, 3) | body.oval(40, 58, 6, 3), CREAM, grain=-0.2)
    body.solid(body.limb((20, 45, 2.5), (13, 49 - nod, 3)) | body.limb((44, 45, 2.5), (51, 49 + nod, 3)), CREAM)
    body.solid(body.oval(32, 45, 13, 13), CREAM)
    body.solid(body.oval(32 + nod, 33, 23, 5), CREAM, grain=-0.4)
    cap = body.oval(32 + nod, 30, 26, 21) & (body.y < 33 - 2 * np.cos((body.x - 32) / 12))
    body.solid(cap, RED)
    for x, y, size in ((18, 21, 4.5), (33, 15, 4), (46, 24, 5), (30, 26, 3), (9, 29, 2.5)):
        body.fill(body.oval(x + nod, y, size, size * 0.75) & cap, CREAM[3])
    eyes(body, (25, 35), 45, 2.8)
    body.fill(body.limb((21, 40.5, 0.8), (27, 42.5, 0.8)) | body.limb((39, 40.5, 0.8), (33, 42.5, 0.8)), INK)
    body.fill(body.oval(30, 53, 4, 2.5) & (body.y < 53), RED[0])
    body.shadow(32, 59, 22, 4)


def bat(body: Pixels, frame: int) -> None:
    flap = SWAY[frame] * 9
    y = 30 - SWAY[frame] * 2
    for side in (-1, 1):
        wrist = (32 + side * 17, y - 13 + flap * 0.7)
        tips = [(30, flap - 2), (22, 9 + flap * 0.6), (12, 10)]
        ends = [(32 + side * across, y + down) for across, down in tips]
        wing = body.shape((32, y - 3), wrist, *ends, (32, y + 5))
        wing &= ~body.oval(32 + side * 28, y + 6 + flap * 0.8, 4.5) & ~body.oval(32 + side * 17, y + 12 + flap * 0.3, 4)
        body.solid(wing, (INK, *VIOLET[1:3], "#a59", "#c7a"))
        for end in [(32, y - 3), *ends]:
            body.fill(body.limb((*wrist, 1.1), (*end, 0.5)), VIOLET[1])
        body.solid(body.shape((32 + side * 2, y - 7), (32 + side * 9, y - 19), (32 + side * 10, y - 3)), VIOLET)
    body.solid(body.oval(32, y + 1, 10, 11), VIOLET)
    eyes(body, (27, 35), y - 1, 2.8, GOLD[3], INK)
    body.fill(body.oval(31, y + 4, 5, 3.5) & (body.y > y + 4), INK)
    for x in (28.5, 33.5):
        body.fill(body.shape((x - 1.3, y + 4), (x + 1.3, y + 4), (x, y + 9)), "#fff")
    body.shadow(32, 59, 14, 3)


def golem(body: Pixels, frame: int) -> None:
    heave = SWAY[frame]
    rough = (body.noise(5 * body.zoom, octaves=1, seed=5) - 0.55) * 0.4
    for x in (24, 40):
        body.solid(body.shape((x - 5, 44), (x + 5, 44), (x + 7, 60), (x - 8, 60)), STONE, grain=rough - 0.1)
    chest = body.shape((14, 18 + heave), (32, 12 + heave), (50, 18 + heave), (44, 47), (32, 50), (20, 47))
    body.solid(chest, STONE, grain=rough)
    for x, reach in ((13, -4), (51, 4)):
        body.solid(body.limb((x, 28, 4), (x + reach, 40, 4)), STONE, grain=rough - 0.15)
        body.solid(body.oval(x + reach, 46 - heave, 7, 8), STONE, grain=rough)
        shoulder = body.oval(x, 22 + heave, 8.5, 7.5)
        body.solid(shoulder, STONE, grain=rough)
        body.solid(shoulder & (body.y + rough * 14 < 19 + heave), GRASS, edge=False)
    body.solid(body.shape((23, 8 + heave), (37, 6 + heave), (39, 23 + heave), (22, 23 + heave)), STONE, grain=0.1)
    body.fill(body.block(23, 13 + heave, 13, 5), INK)
    eyes(body, (26, 33), 15.5 + heave, 2, JELLY[3])
    body.solid(body.shape((31, 28), (36, 35), (31, 42), (26, 35)), JELLY, grain=0.2 + heave * 0.15)
    body.shadow(32, 59, 27, 4)


def imp(body: Pixels, frame: int) -> None:
    hop = SWAY[frame]
    body.solid(body.limb((38, 50, 2), (50, 52, 1.5), (56, 44, 1.2), (54 + hop, 36, 1)), RED)
    body.solid(body.shape((54 + hop, 29), (59 + hop, 38), (49 + hop, 38)), RED)
    body.solid(body.shape((38, 42), (45, 24 - hop * 2), (56, 22 - hop * 3), (51, 29), (50, 35), (45, 36)), ASH)
    for x in (29, 39):
        body.solid(body.limb((x, 49, 3), (x + 1, 55, 2), (x - 2, 58, 2.2)), RED, grain=-0.15)
    body.solid(body.oval(34, 44 + hop / 2, 8.5, 9), RED)
    body.solid(body.limb((28, 41, 2.2), (19, 45, 1.8), (12, 42, 2.4)), RED)
    flame(body, 11, 39, 10, frame)
    for side in (-1, 1):
        body.solid(
            body.limb((32 + side * 7, 21 + hop, 3), (32 + side * 11, 15 + hop, 2), (32 + side * 9, 9, 0.8)), CREAM
        )
    body.solid(body.oval(32, 28 + hop, 11.5, 9.5), RED)
    eyes(body, (26, 35), 27 + hop, 2.8, GOLD[3], INK)
    body.fill(body.oval(30, 31.5 + hop, 6, 4) & (body.y > 32 + hop), INK)
    body.fill(body.block(26, 32 + hop, 8, 1), "#fff")
    body.shadow(33, 59, 17, 4)


def dragon(body: Pixels, frame: int) -> None:
    breath = SWAY[frame]
    flap = SWAY[frame] * 4
    scales = ((body.x + body.y // 3 * 2) % 4 < 2) * (body.y % 3 < 1) * -0.16

    def wing(root: tuple[float, float], wrist: tuple[float, float], *tips: tuple[float, float]) -> None:
        skin = body.shape(root, wrist, *tips)
        for (x0, y0), (x1, y1) in pairwise(tips):
            dx = x1 - x0
            dy = y1 - y0
            skin &= ~body.oval((x0 + x1) / 2 + dy * 0.45, (y0 + y1) / 2 - dx * 0.45, np.hypot(dx, dy) * 0.64)
        body.fill(body.limb((*root, 3.5), (*wrist, 3)), INK)
        body.solid(skin, (INK, "#524", "#834", "#b44", "#d64"), grain=(body.distance(wrist) - 22) / 70)
        for tip in tips:
            body.fill(body.limb((*wrist, 1.3), (*tip, 0.6)), RED[0])
        body.solid(body.limb((*root, 2.6), (*wrist, 2), (*tips[0], 0.8)), RED)
        body.solid(body.limb((*wrist, 1.6), (wrist[0] - 4, wrist[1] - 4, 0.6)), CREAM)

    wing((62, 58), (58, 12 + flap), (88, 3 + flap / 2), (84, 30), (74, 50))
    body.solid(body.limb((86, 84, 10), (106, 89, 6), (119, 81, 4), (119, 68 - breath, 2)), RED, grain=scales)
    body.solid(body.shape((119, 56 - breath), (125, 69 - breath), (113, 69 - breath)), GOLD)
    body.solid(body.limb((58, 80, 7), (52, 92, 5), (45, 96, 3.5)), RED, grain=-0.3)
    for x, y in ((48, 24), (54, 32), (58, 42), (92, 66), (99, 76), (108, 80)):
        body.solid(body.shape((x - 5, y + 1), (x + 6, y - 5), (x + 1, y + 8)), GOLD)
    neck = body.limb((62, 66, 15), (48, 48, 10), (45, 34 + breath, 8), (38, 27 + breath, 8))
    trunk = neck | body.oval(72, 74, 24, 19 + breath)
    body.solid(trunk, RED, grain=scales)
    belly = trunk & body.limb((37, 36, 4), (39, 52, 6), (50, 74, 11), (64, 90, 10))
    body.solid(belly, GOLD, edge=False, grain=((body.y + body.x * 0.3) % 5 < 1) * -0.35)
    wing((72, 62), (86, 20 + flap), (125, 14 + flap * 1.5), (117, 42 + flap), (100, 57), (84, 66))
    body.solid(body.oval(82, 81, 12, 12) | body.limb((86, 88, 6), (84, 96, 4), (73, 97, 3)), RED, grain=scales)
    body.solid(body.limb((59, 65, 5), (52, 75, 3.6), (41, 71 + breath, 3.4)), RED)
    for x, y in ((39, 69 + breath), (39, 73 + breath), (71, 96), (76, 98), (43, 96)):
        body.solid(body.limb((x, y, 1.3), (x - 4, y + 1.5, 0.6)), CREAM)

    y = 26 + breath
    body.solid(body.limb((33, y - 6, 2.6), (38, y - 15, 2), (45, y - 21, 0.6)), CREAM, grain=-0.2)
    body.fill(body.shape((33, y), (11, y + 4), (15, y + 13 + breath), (33, y + 8)), FIRE[2])
    body.fill(body.oval(24, y + 7, 6, 2), FIRE[4])
    body.solid(body.limb((35, y + 7, 4), (26, y + 12, 2.6), (15, y + 14 + breath, 2)), RED, grain=-0.1)
    for x in (11, 16, 21):
        body.fill(body.shape((x - 1.6, y + 4), (x + 1.6, y + 4), (x, y + 10)), "#fff")
    body.solid(body.oval(33, y - 1, 10, 8) | body.limb((28, y, 5.5), (12, y + 1, 4), (10, y - 1, 2.6)), RED)
    body.solid(body.limb((39, y - 5, 3), (47, y - 11, 2.2), (57, y - 13, 0.6)), CREAM)
    body.fill(body.shape((23, y - 2), (33, y - 6), (32, y), (26, y + 1)), GOLD[3])
    body.fill(body.block(28, y - 4, 1.6, 4.5) | body.limb((22, y - 2, 0.8), (34, y - 6.5, 1)), INK)
    body.fill(body.oval(12, y - 1, 1.1), INK)
    body.shadow(72, 98, 44, 5)


def faces() -> Named:
    for paint, size, (left, top) in ((golem, (64, 64), (15, 2)), (dragon, (128, 104), (13, 7))):
        body = Pixels(*size)
        face = Pixels(30, 39)
        paint(body, 0)
        face.pixels = body.pixels[top : top + face.height, left : left + face.width]
        yield f"face/{paint.__name__}", face


def monsters(on_map: bool) -> Named:
    for paint in (slime, toadstool, bat, golem, imp, dragon):
        size, zoom = ((128, 104), 0.5) if paint is dragon else ((64, 64), 0.375)
        for frame in range(4):
            body = Pixels(*size, zoom if on_map else 1)
            paint(body, frame)
            yield f"{'' if on_map else 'battle/'}{paint.__name__}{frame}", body
