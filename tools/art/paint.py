"""Supersampled painting, in points. A shape is a mask (height × width, 0 to 1); `fill` puts paint through one.

Masks combine by arithmetic: `a * b` is their overlap, and `a * (1 - b)` cuts `b` out of `a`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

Array = NDArray[np.float32]
Point = tuple[float, float]
Paint = str | Array
"""A colour's name, "#rrggbb", "#rrggbbaa", or straight RGBA from 0 to 1: one colour, or one for each pixel."""

FULL = np.float32(255)

SCALES = [(1, ""), (2, "@2x"), (3, "@3x")]


def color(paint: Paint) -> Array:
    return np.array(ImageColor.getcolor(paint, "RGBA"), np.float32) / FULL if isinstance(paint, str) else paint


def ramp(position: Array | float, *colors: Paint) -> Array:
    """The colour at each `position`, from 0 to 1, along evenly spaced `colors`."""
    stops = np.linspace(0, 1, len(colors))
    channels = np.array([color(each) for each in colors]).T
    return np.stack([np.interp(position, stops, channel) for channel in channels], axis=-1).astype(np.float32)


def ring(center: Point, radius: float, corners: int, *, turn: float = 0, inner: float | None = None) -> list[Point]:
    """A regular polygon with a corner at the top, turned clockwise in degrees; with an `inner` radius, a star."""
    radii = [radius] * corners if inner is None else [radius, inner] * corners
    angles = [math.radians(turn + 360 * index / len(radii)) for index in range(len(radii))]
    return [(center[0] + r * math.sin(a), center[1] - r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]


class Picture:
    """A clear picture of `width` × `height` points, painted at `detail` pixels a point."""

    def __init__(self, width: int, height: int, detail: int = 8) -> None:
        self.width = width
        self.height = height
        self.detail = detail
        self.pixels = np.zeros((height * detail, width * detail, 4), np.float32)  # premultiplied
        self.y, self.x = (np.indices(self.pixels.shape[:2], np.float32) + 0.5) / detail

    def circle(self, center: Point, radius: float) -> Array:
        return self._inside(self.distance(center) - radius)

    def box(self, x: float, y: float, width: float, height: float, radius: float = 0) -> Array:
        """A rectangle, with corners rounded by `radius`."""
        across = np.abs(self.x - x - width / 2) - width / 2 + radius
        down = np.abs(self.y - y - height / 2) - height / 2 + radius
        outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
        return self._inside(outside + np.minimum(np.maximum(across, down), 0) - radius)

    def polygon(self, points: Iterable[Point]) -> Array:
        return self._drawn(lambda draw: draw.polygon(self._scaled(points), 255))

    def line(self, points: Iterable[Point], width: float) -> Array:
        return self._drawn(lambda draw: draw.line(self._scaled(points), 255, round(width * self.detail), "curve"))

    def text(self, text: str, center: Point, size: float, *, face: str = "RobotoBlack", outline: float = 0) -> Array:
        import font_roboto  # of the `art` extra; tests use the rest of this module without it

        font = ImageFont.truetype(
            font_roboto.font_files[face], size * self.detail, layout_engine=ImageFont.Layout.BASIC
        )
        [place] = self._scaled([center])
        stroke = round(outline * self.detail)
        return self._drawn(lambda draw: draw.text(place, text, 255, font, "mm", stroke_width=stroke))

    def distance(self, point: Point) -> Array:
        return np.asarray(np.hypot(self.x - point[0], self.y - point[1]), np.float32)

    def blur(self, mask: Array, radius: float) -> Array:
        """A Gaussian blur, which takes the picture to be clear beyond its edges."""
        sigma = radius * self.detail
        margin = math.ceil(3 * sigma)
        padded = np.pad(mask, margin)
        squared = np.fft.fftfreq(padded.shape[0])[:, None] ** 2 + np.fft.rfftfreq(padded.shape[1]) ** 2
        blurred = np.fft.irfft2(np.fft.rfft2(padded) * np.exp(-2 * (np.pi * sigma) ** 2 * squared), padded.shape)
        return blurred[margin:-margin, margin:-margin].clip(0, 1).astype(np.float32)

    def noise(self, size: float, *, octaves: int = 3, seed: int = 0) -> Array:
        """Clouds from 0 to 1, with blobs about `size` points across. They tile."""
        generator = np.random.default_rng(seed)
        height, width = self.x.shape
        total = np.zeros_like(self.x)
        for octave in range(octaves):
            rows, columns = (max(round(side / size * 2**octave), 1) for side in (self.height, self.width))
            tiled = Image.fromarray(np.tile(generator.random((rows, columns), np.float32), (3, 3)))
            middle = (columns, rows, 2 * columns, 2 * rows)
            total += np.asarray(tiled.resize((width, height), Image.Resampling.BICUBIC, middle)) / 2**octave
        return np.asarray((total - total.min()) / max(np.ptp(total), 1e-6), np.float32)

    def linear(self, start: Point, end: Point, *colors: Paint) -> Array:
        dx = end[0] - start[0]
        dy = end[1] - start[1]
        return ramp(((self.x - start[0]) * dx + (self.y - start[1]) * dy) / (dx * dx + dy * dy), *colors)

    def radial(self, center: Point, radius: float, *colors: Paint) -> Array:
        return ramp(self.distance(center) / radius, *colors)

    def fill(self, mask: Array | float, paint: Paint, alpha: float = 1) -> None:
        """Paints over what is there. A mask of 1 is the whole picture."""
        rgba = color(paint)
        cover = np.clip(np.asarray(mask, np.float32) * rgba[..., 3] * alpha, 0, 1)[..., None]
        opaque = np.concatenate([rgba[..., :3], np.ones_like(rgba[..., 3:])], axis=-1)
        cover = np.broadcast_to(cover, (*self.x.shape, 1))
        opaque = np.broadcast_to(opaque, self.pixels.shape)
        rows = np.flatnonzero(cover.any(axis=(1, 2)))
        columns = np.flatnonzero(cover.any(axis=(0, 2)))
        if rows.size:  # most masks cover a small part of the picture
            part = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            self.pixels[part] += (opaque[part] - self.pixels[part]) * cover[part]

    def glow(self, mask: Array, paint: Paint, radius: float, alpha: float = 1, *, offset: Point = (0, 0)) -> None:
        """A blurred fill: a halo, or with a dark paint and an `offset`, a shadow."""
        shift = (round(offset[1] * self.detail), round(offset[0] * self.detail))
        self.fill(self.blur(np.roll(mask, shift, (0, 1)), radius), paint, alpha)

    def paste(self, picture: Picture, x: int, y: int) -> None:
        """Puts another picture of the same detail over this one, with its top left corner at (x, y)."""
        height, width = picture.pixels.shape[:2]
        under = self.pixels[y * self.detail :, x * self.detail :][:height, :width]
        under[:] = picture.pixels + under * (1 - picture.pixels[..., 3:])

    def image(self, scale: int = 1) -> Image.Image:
        """Straight RGBA at `scale` pixels a point, which is at most `detail`."""
        stretch = scale // math.gcd(scale, self.detail)  # so that each pixel is the mean of a whole block
        block = self.detail * stretch // scale
        large = self.pixels.repeat(stretch, 0).repeat(stretch, 1)
        small = large.reshape(self.height * scale, block, self.width * scale, block, 4).mean(axis=(1, 3))
        small[..., :3] /= np.maximum(small[..., 3:], 1e-6)
        levels = np.round(small.clip(0, 1) * 255).astype(np.uint8)
        levels[levels[..., 3] == 0] = 0
        return Image.fromarray(levels)

    def save(self, path: Path, *, up_to: int = 2) -> None:
        """Writes name.png or name.jpg, and beside it name@2x and name@3x as far as `up_to` asks."""
        path.parent.mkdir(parents=True, exist_ok=True)
        for scale, tag in SCALES[:up_to]:
            image = self.image(scale)
            target = path.with_stem(path.stem + tag)
            if path.suffix == ".jpg":
                image.convert("RGB").save(target, quality=88, subsampling=0, optimize=True)
            else:
                image.save(target, optimize=True)

    def _inside(self, distance: Array) -> Array:
        return np.clip(0.5 - distance * self.detail, 0, 1).astype(np.float32)

    def _scaled(self, points: Iterable[Point]) -> list[Point]:
        return [(x * self.detail, y * self.detail) for x, y in points]

    def _drawn(self, action: Callable[[ImageDraw.ImageDraw], object]) -> Array:
        mask = Image.new("L", self.x.shape[::-1])
        action(ImageDraw.Draw(mask))
        return np.asarray(mask, np.float32) / FULL
