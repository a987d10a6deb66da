"""A picture made ready for a page, trimmed and perhaps scaled down, and the pages made of such."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike, NDArray

from engine.assets.atlas import AtlasFile
from engine.assets.image import Image, Pixels
from engine.assets.masks import SOLID_FROM, load_mask
from simulator.pipeline.encoding import resized
from simulator.pipeline.layout import Layout

# Sampling stops at a frame's edge, so a clear rim keeps the outline of a turned or scaled sprite as soft as it was.
RIM = 1


@dataclass(frozen=True, eq=False)
class Cutout:
    name: str
    digest: str
    pixels: Pixels
    solid: NDArray[np.bool_]
    has_mask_file: bool
    corner: tuple[float, float]  # in the untrimmed picture
    source_size: tuple[float, float]
    scale: float = 1

    @classmethod
    def of(cls, name: str, digest: str, image: Image, trim: bool = True) -> Cutout:
        mask = load_mask(image)
        solid = image.pixels[..., 3] >= SOLID_FROM if mask is None else mask
        kept = (image.pixels[..., 3] > 0) | solid | (not trim)
        rows, columns = _span(kept.any(axis=1)), _span(kept.any(axis=0))
        pixels, solid = image.pixels[rows, columns].copy(), solid[rows, columns].copy()
        corner = (columns.start, rows.start)
        return cls(name, digest, pixels, solid, mask is not None, corner, (image.width, image.height))

    @classmethod
    def of_frames(cls, atlas: AtlasFile, image: Image) -> list[Cutout]:
        """An atlas's frames, upright and trimmed as they are."""
        mask = load_mask(image)
        solid = image.pixels[..., 3] >= SOLID_FROM if mask is None else mask
        cutouts = []
        for name, region in atlas.sheet.regions.items():
            frame = atlas.frame(name, region, image)
            parts = frame._cut(image.pixels), frame._cut(solid)
            if not parts[0].size:
                parts = np.zeros((1, 1, 4), np.uint8), np.zeros((1, 1), bool)
            corner, size = (frame.left, frame.top), (frame.source_width, frame.source_height)
            cutouts.append(cls(name, "", *parts, mask is not None, corner, size, frame.scale))
        return cutouts

    @property
    def size(self) -> tuple[int, int]:
        return self.pixels.shape[1], self.pixels.shape[0]

    def fitted(self, largest: int) -> Cutout:
        # A binary fraction, so that dividing by it gives back the size in points exactly.
        scale = (largest << 20) // max(self.size) / (1 << 20)
        width, height = (math.ceil(side * scale) for side in self.size)
        solid = PIL.Image.fromarray(self.solid.astype(np.uint8) * np.uint8(255))
        return replace(
            self,
            pixels=resized(self.pixels, width, height),
            solid=np.array(solid.resize((width, height), PIL.Image.Resampling.BOX)) >= SOLID_FROM,
            corner=(self.corner[0] * scale, self.corner[1] * scale),
            source_size=(self.source_size[0] * scale, self.source_size[1] * scale),
            scale=self.scale * scale,
        )

    def entry(self, x: int, y: int) -> dict[str, Any]:
        """Its description in TexturePacker's JSON, and what only pocketsim reads."""
        return {
            "frame": dict(zip("xywh", (x, y, *self.size), strict=True)),
            "rotated": False,
            "trimmed": self.size != self.source_size,
            "spriteSourceSize": dict(zip("xywh", (*self.corner, *self.size), strict=True)),
            "sourceSize": dict(zip("wh", self.source_size, strict=True)),
            "pocketsim": {"source": self.digest, "scale": self.scale},
        }


def _span(kept: ArrayLike) -> slice:
    found = np.flatnonzero(kept)
    return slice(max(int(found[0]) - RIM, 0), int(found[-1]) + 1 + RIM) if found.size else slice(0, 1)


def compose(layout: Layout, cutouts: list[Cutout], border: int) -> tuple[Pixels, NDArray[np.bool_]]:
    """A page and its mask. Each picture's edge is repeated `border` times around it, so that none bleeds."""
    page = np.zeros((layout.height + 2 * border, layout.width + 2 * border, 4), np.uint8)
    solid = np.zeros((layout.height, layout.width), bool)
    if all(cutouts[index].pixels[..., 3].min() == 255 for index in layout.places):
        page[..., 3] = 255  # PVRTC then spends no bits on alpha
    for index, (x, y) in layout.places.items():
        width, height = cutouts[index].size
        extruded = np.pad(cutouts[index].pixels, ((border, border), (border, border), (0, 0)), "edge")
        page[y : y + height + 2 * border, x : x + width + 2 * border] = extruded
        solid[y : y + height, x : x + width] = cutouts[index].solid
    return page[border:-border, border:-border], solid
