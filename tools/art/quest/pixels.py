"""The palette, and a picture with hard edges on which shapes light and outline themselves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tools.art.paint import Paint, Picture, Point, color

Mask = NDArray[Any]
Ramp = Sequence[str]  # dark to light

# One hex digit a channel, so that a 4444 texture holds each colour exactly.
INK = "#213"
SHADOW = "#2135"
GRASS = ("#265", "#385", "#5a5", "#7b5", "#ad6")
LEAF = ("#134", "#255", "#375", "#595", "#9c6")
PINE = ("#123", "#144", "#266", "#387", "#6a8")
SAND = ("#754", "#a86", "#ca7", "#db8", "#eda")
WATER = ("#247", "#36b", "#48c", "#6be", "#dff")
STONE = ("#324", "#557", "#889", "#aab", "#dde")
ASH = ("#213", "#324", "#435", "#656", "#978")
FIRE = ("#623", "#c33", "#f73", "#fb3", "#fe9")
WOOD = ("#323", "#633", "#854", "#b75", "#da7")
RED = ("#413", "#824", "#c34", "#e65", "#fa8")
BLUE = ("#224", "#338", "#45b", "#68e", "#acf")
VIOLET = ("#214", "#437", "#74a", "#a6d", "#daf")
JELLY = ("#145", "#288", "#3ba", "#7ec", "#dff")
CREAM = ("#645", "#b98", "#dca", "#fec", "#fff")
GOLD = ("#633", "#b63", "#ea3", "#fd5", "#ffc")

_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16 - 0.47


class Pixels(Picture):
    """`zoom` paints the same drawing with fewer pixels, as a monster needs for the map."""

    def __init__(self, width: int, height: int, zoom: float = 1) -> None:
        super().__init__(round(width * zoom), round(height * zoom), detail=1)
        self.zoom = zoom
        self.dither = _BAYER[self.y.astype(int) % 4, self.x.astype(int) % 4]
        self.x = self.x / zoom
        self.y = self.y / zoom

    def oval(self, x: float, y: float, across: float, down: float | None = None) -> Mask:
        return np.hypot((self.x - x) / across, (self.y - y) / (down or across)) <= 1

    def block(self, x: float, y: float, width: float, height: float) -> Mask:
        return (self.x >= x) & (self.x < x + width) & (self.y >= y) & (self.y < y + height)

    def shape(self, *corners: Point) -> Mask:
        inside = np.zeros(self.x.shape, bool)
        for (x0, y0), (x1, y1) in pairwise([*corners, corners[0]]):
            if y0 != y1:
                inside ^= ((y0 > self.y) != (y1 > self.y)) & (self.x < x0 + (self.y - y0) * (x1 - x0) / (y1 - y0))
        return inside

    def limb(self, *joints: tuple[float, float, float]) -> Mask:
        """A tube through (x, y, radius) joints."""
        inside = np.zeros(self.x.shape, bool)
        for (x0, y0, r0), (x1, y1, r1) in pairwise(joints):
            dx = x1 - x0
            dy = y1 - y0
            along = (((self.x - x0) * dx + (self.y - y0) * dy) / (dx * dx + dy * dy)).clip(0, 1)
            inside |= np.hypot(self.x - x0 - along * dx, self.y - y0 - along * dy) <= r0 + (r1 - r0) * along
        return inside

    def fill(self, mask: Mask | float, paint: Paint, alpha: float = 1) -> None:
        """Also takes a mask of booleans."""
        super().fill(np.asarray(mask, np.float32), paint, alpha)

    def solid(self, mask: Mask, ramp: Ramp, *, edge: bool = True, grain: Mask | float = 0) -> None:
        """A rounded body, lit from the top left, with an outline in the ramp's darkest colour."""
        if not mask.any():
            return
        radius = max(0.7, 0.55 * mask.sum() / max((mask & grown(~mask)).sum(), 1))
        down, across = np.gradient(self.blur(mask.astype(np.float32), radius))
        light = 0.42 + (down * 1.25 + across * 0.75) * radius + grain
        if edge:
            self.fill(grown(mask), ramp[0])
        self.tones(mask, light, ramp[1:])

    def tones(self, mask: Mask | float, level: Mask, ramp: Ramp, dither: float = 0) -> None:
        """Paints each pixel with the ramp's colour for its `level`, from 0 to 1."""
        index = np.floor(level * len(ramp) + self.dither * dither).clip(0, len(ramp) - 1).astype(int)
        self.fill(mask, np.array([color(each) for each in ramp])[index])

    def dots(self, x: int, y: int, rows: Iterable[str], colors: Mapping[str, str]) -> None:
        """Sets pixels from text, a letter each. A letter without a colour is left clear."""
        for down, row in enumerate(rows):
            for across, letter in enumerate(row):
                if letter in colors:
                    self.pixels[y + down, x + across] = color(colors[letter])

    def put(self, other: Pixels, x: float, y: float) -> None:
        """Lays `other` over this picture, with the middle of its bottom edge at (x, y)."""
        rows, columns = np.nonzero(other.painted)
        down = rows + round(y - other.height)
        across = columns + round(x - other.width / 2)
        seen = (down >= 0) & (down < self.height) & (across >= 0) & (across < self.width)
        source = other.pixels[rows[seen], columns[seen]]
        place = (down[seen], across[seen])
        self.pixels[place] = source + self.pixels[place] * (1 - source[:, 3:])

    @property
    def painted(self) -> Mask:
        return self.pixels[..., 3] > 0

    def outline(self) -> None:
        self.fill(grown(self.painted) & ~self.painted, INK)

    def shadow(self, x: float, y: float, across: float, down: float) -> None:
        self.fill(self.oval(x, y, across, down) & ~self.painted, SHADOW)


Named = Iterator[tuple[str, Pixels]]


def grown(mask: Mask) -> Mask:
    """One pixel larger on each side."""
    wide = np.pad(mask, 1)
    return mask | wide[:-2, 1:-1] | wide[2:, 1:-1] | wide[1:-1, :-2] | wide[1:-1, 2:]
