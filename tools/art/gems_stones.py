"""Cuts the gems of games/gems: each has an outline of its own, and facets lit from the top left."""

from __future__ import annotations

import math

import numpy as np

from tools.art.paint import Array, Picture, Point, ramp, ring

SIDE = 40
MIDDLE = (20, 20)
RAINBOW = ("#ff4f7b", "#ffa63d", "#fff05a", "#45f08c", "#3fb4ff", "#b866ff", "#ff4f7b")


def _mirrored(*right: Point) -> list[Point]:
    """An outline, clockwise from the top, from its right half about the middle."""
    left = [(-x, y) for x, y in reversed(right) if x]
    return [(20 + x, 20 + y) for x, y in [*right, *left]]


# Outline, then colours from shadow to highlight.
STONES = {
    "ruby": (
        _mirrored((11, -14.5), (14.5, -11), (14.5, 11), (11, 14.5)),
        ("#4d0018", "#b3072f", "#f52a50", "#ff8a9c", "#ffe9ec"),
    ),
    "amber": (
        _mirrored((0, -17.5), (8, -8), (13.5, 2), (12, 11), (5, 16)),
        ("#5c1a00", "#c94a00", "#ff8a14", "#ffc46b", "#fff4dc"),
    ),
    "topaz": (ring((20, 21.2), 18.5, 5, inner=10.5), ("#6b4300", "#d19a00", "#ffdd1f", "#fff388", "#ffffee")),
    "emerald": (
        _mirrored((0, -17.5), (11.5, -9.5), (11.5, 9.5), (0, 17.5)),
        ("#003620", "#008a45", "#16d46c", "#8cffb4", "#eefff4"),
    ),
    "sapphire": (
        _mirrored((9, -13.5), (17, -4), (0, 16)),
        ("#04195e", "#0b4fd1", "#2a9bff", "#8fdcff", "#f0fcff"),
    ),
    "amethyst": (ring(MIDDLE, 16, 10, turn=18), ("#2d0561", "#7a18c9", "#bf4bff", "#e5a8ff", "#fcf0ff")),
}


def _lit(direction: float, lift: float = 0) -> float:
    """How bright a facet is that slopes towards `direction`, in radians."""
    return 0.5 + 0.3 * math.cos(direction - math.radians(-120)) + lift


def cut(picture: Picture, outline: list[Point], shades: tuple[str, ...], *, rainbow: bool = False) -> Array:
    """Paints a faceted stone and returns its mask."""
    rim = np.array(outline)
    center = rim.mean(axis=0)
    following = np.roll(rim, -1, axis=0)
    size = float(np.ptp(rim, axis=0).max()) / 32
    mask = picture.polygon(outline)
    picture.glow(mask, "#05010f", 0.9 * size, 0.8, offset=(0, 1.2 * size))
    picture.fill(picture.line([*outline, *outline[:2]], 1.5 * size), shades[0])
    table = center + (rim - center) * 0.56 - (0, 0.6 * size)
    edges = picture.line(map(tuple, [*table, table[0]]), 0.5 * size)
    for index, (start, end) in enumerate(zip(rim, following, strict=True)):
        inner = table[index]
        next_inner = table[(index + 1) % len(rim)]
        half = (start + end) / 2
        outward = math.atan2(start[0] - end[0], end[1] - start[1])
        for corners, turn, lift in (
            ((start, half, inner), -0.5, -0.07),
            ((half, end, next_inner), 0.5, -0.07),
            ((inner, half, next_inner), 0, 0.09),
        ):
            light = _lit(outward + turn, lift)
            hue = ramp(index / len(rim), *RAINBOW)
            paint = ramp(light + 0.1, "#20104a", hue, hue, "white") if rainbow else ramp(light, *shades)
            picture.fill(picture.polygon(map(tuple, corners)), paint)
        # Light that enters at the top leaves by the far side, so the table is lit the other way about.
        glint = 0.58 - 0.13 * math.cos(outward + 2.1) + 0.04 * (-1) ** index
        picture.fill(picture.polygon(map(tuple, (center, inner, next_inner))), ramp(glint, *shades))
    top = picture.polygon(map(tuple, table))
    sheen = (picture.x - center[0]) * 0.6 + (picture.y - center[1]) < -1.5 * size
    picture.fill(top * sheen, picture.linear(tuple(center - 8 * size), tuple(center), "#ffffffc0", "#ffffff20"))
    picture.fill(edges, "white", 0.45)
    sparkle(picture, tuple(table[np.argmin(table @ (1, 1.2))]), 4.5 * size)
    return mask


def sparkle(picture: Picture, point: Point, radius: float) -> None:
    picture.fill(1, picture.radial(point, radius * 0.7, "#ffffffc0", "#ffffff00"))
    picture.fill(picture.polygon(ring(point, radius, 4, inner=radius / 6)), "white")


def gem(kind: str, power: str = "") -> Picture:
    picture = Picture(SIDE, SIDE)
    outline, shades = STONES[kind]
    if power == "bomb":
        rays = picture.polygon(ring(MIDDLE, 19.5, 12, inner=14))
        picture.glow(picture.circle(MIDDLE, 16), shades[2], 1.4)
        picture.fill(rays, picture.radial(MIDDLE, 20, "white", "white", "white", "white", shades[3]))
        picture.fill(picture.circle(MIDDLE, 14), shades[0])
        outline = [(20 + (x - 20) * 0.76, 20 + (y - 20) * 0.76) for x, y in outline]
    elif power:
        picture.glow(picture.polygon(outline), "white", 1.3, 2)
    mask = cut(picture, outline, shades)
    if power in ("row", "column"):
        along, across = (picture.x - 20, picture.y - 20)[:: 1 if power == "row" else -1]
        stripes = mask * (np.abs((across + 3.5) % 7 - 3.5) < 1.1) * (np.abs(across) < 9)
        arrows = (np.abs(along) > 14) * (np.abs(across) < (19.2 - np.abs(along)) * 1.1)
        picture.glow(arrows.astype(np.float32), shades[0], 0.6, 2.5)
        picture.fill(np.maximum(stripes * 0.9, arrows), "white")
    return picture


def prism() -> Picture:
    picture = Picture(SIDE, SIDE)
    hues = ramp(np.arctan2(20 - picture.x, picture.y - 20) / (2 * np.pi) + 0.5, *RAINBOW)
    picture.glow(picture.circle(MIDDLE, 16.5), hues, 1.3, 1.6)
    cut(picture, ring(MIDDLE, 16, 12), ("#ffffff", "#9fb2e8", "#dfe8ff", "#ffffff", "#ffffff"), rainbow=True)
    sparkle(picture, MIDDLE, 9)
    return picture
