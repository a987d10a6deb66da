"""A picture made ready for a page, trimmed and perhaps scaled down, and the pages made of such."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import PIL.Image
from numpy.typing import ArrayLike, NDArray

from engine.assets.images.image import Frame, Image, Pixels
from engine.assets.images.masks import SOLID_FROM, load_mask
from simulator.pipeline.encoding import resized
from simulator.pipeline.layout import PageLayout

# Sampling stops at a frame's edge, so a transparent border keeps a turned or scaled sprite's outline soft.
PADDING = 1


@dataclass(frozen=True, eq=False)
class TrimmedImage:
    """A picture without its transparent border, with its collision mask."""

    name: str
    digest: str
    pixels: Pixels
    solid: NDArray[np.bool_]
    has_mask_file: bool
    corner: tuple[float, float]  # in the untrimmed picture
    source_size: tuple[float, float]
    scale: float = 1
    pivot: tuple[float, float] | None = None
    duration: float | None = None

    @classmethod
    def of(cls, name: str, digest: str, image: Image, mask: NDArray[np.bool_] | None, trim: bool) -> TrimmedImage:
        """A loose picture, with its mask if it has one."""
        solid = image.pixels[..., 3] >= SOLID_FROM if mask is None else mask
        kept = (image.pixels[..., 3] > 0) | solid | (not trim)
        rows = _span(kept.any(axis=1))
        columns = _span(kept.any(axis=0))
        pixels = image.pixels[rows, columns].copy()
        solid = solid[rows, columns].copy()
        return cls(
            name=name,
            digest=digest,
            pixels=pixels,
            solid=solid,
            has_mask_file=mask is not None,
            corner=(columns.start, rows.start),
            source_size=(image.width, image.height),
        )

    @classmethod
    def of_frames(cls, frames: dict[str, Frame]) -> list[TrimmedImage]:
        """An atlas's frames, upright and trimmed as they are."""
        masks = {image: load_mask(image) for image in dict.fromkeys(frame.image for frame in frames.values())}
        result = []
        for name, frame in frames.items():
            pixels = frame.cut(frame.image.pixels)
            mask = masks[frame.image]
            solid = pixels[..., 3] >= SOLID_FROM if mask is None else frame.cut(mask)
            if not pixels.size:
                pixels = np.zeros((1, 1, 4), np.uint8)
                solid = np.zeros((1, 1), bool)
            picture = cls(
                name=name,
                digest="",
                pixels=pixels,
                solid=solid,
                has_mask_file=mask is not None,
                corner=(frame.left, frame.top),
                source_size=(frame.source_width, frame.source_height),
                scale=frame.scale,
                pivot=frame.pivot,
                duration=frame.duration,
            )
            result.append(picture)
        return result

    @property
    def size(self) -> tuple[int, int]:
        """The trimmed width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]

    def fitted(self, largest: int) -> TrimmedImage:
        """Scaled down so that no side is over `largest`."""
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
        entry: dict[str, Any] = {
            "frame": dict(zip("xywh", (x, y, *self.size), strict=True)),
            "rotated": False,
            "trimmed": self.size != self.source_size,
            "spriteSourceSize": dict(zip("xywh", (*self.corner, *self.size), strict=True)),
            "sourceSize": dict(zip("wh", self.source_size, strict=True)),
            "pocketsim": {"source": self.digest, "scale": self.scale},
        }
        if self.pivot:
            entry["pivot"] = dict(zip("xy", self.pivot, strict=True))
        if self.duration:
            entry["duration"] = round(self.duration * 1000, 6)
        return entry


def _span(kept: ArrayLike) -> slice:
    found = np.flatnonzero(kept)
    return slice(max(int(found[0]) - PADDING, 0), int(found[-1]) + 1 + PADDING) if found.size else slice(0, 1)


def compose(layout: PageLayout, pictures: list[TrimmedImage], border: int) -> tuple[Pixels, NDArray[np.bool_]]:
    """A page and its mask. Each picture's edge is repeated `border` times around it, so that none bleeds."""
    page = np.zeros((layout.height + 2 * border, layout.width + 2 * border, 4), np.uint8)
    solid = np.zeros((layout.height, layout.width), bool)
    if all(pictures[index].pixels[..., 3].min() == 255 for index in layout.places):
        page[..., 3] = 255  # PVRTC then spends no bits on alpha
    for index, (x, y) in layout.places.items():
        width, height = pictures[index].size
        extruded = np.pad(pictures[index].pixels, ((border, border), (border, border), (0, 0)), "edge")
        page[y : y + height + 2 * border, x : x + width + 2 * border] = extruded
        solid[y : y + height, x : x + width] = pictures[index].solid
    return page[border:-border, border:-border], solid
