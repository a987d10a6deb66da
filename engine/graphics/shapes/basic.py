"""Rectangles, circles and lines as quads: solid ones, and smooth corners from the glyph atlas."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.assets.images.image import Pixels
from engine.frame.checks import in_range, require_finite
from engine.frame.color import RGBA, Color, rgba
from engine.frame.looks import LocalBox, Look, Outline
from engine.frame.quads import QuadRun
from engine.graphics.painter import Description, Painter, Piece

MAX_CORNER = 510  # pixels; a larger one is stretched


@dataclass(frozen=True, init=False)
class Gradient:
    """A colour for `canvas.clear`, `rect` and `circle` that runs across the shape from `start` to `end`.

    `degrees` is its direction: 90 is downwards, and 0 is to the right.
    """

    start: RGBA
    end: RGBA
    degrees: float

    def __init__(self, start: Color, end: Color, degrees: float = 90) -> None:
        require_finite("a gradient", degrees=degrees)
        vars(self).update(start=rgba(start), end=rgba(end), degrees=float(degrees) % 360)


def describe_rect(
    painter: Painter, color: Color, alpha: float, width: float, height: float, radius: float, outline: float
) -> Description:
    """A rectangle from the origin. An outline lies inside it."""
    paint = rgba(color, alpha)
    if not in_range(width, height, radius, outline):
        require_finite("a rect", width=width, height=height, radius=radius, outline=outline)
    width, height, radius, outline = map(float, (width, height, radius, outline))
    if width <= 0 or height <= 0:
        return Description(Look("shape", "rect"), [])
    if 2 * outline >= min(width, height):
        outline = 0
    radius = max(min(radius, width / 2, height / 2), 0)
    look = Look("shape", "rect", (0, 0, width, height), Outline(radius, outline))
    if not (radius or outline):
        return Description(look, [(look.box, None)], paint)
    scale = painter.scale * painter.detail
    radius = math.floor(radius * scale) / scale
    inset = max(radius, outline)
    band = min(radius, outline)
    boxes: list[LocalBox]
    if outline:
        boxes = [(radius, y, width - 2 * radius, band) for y in (0, height - band)]
        boxes += [(0, y, width, outline - radius) for y in (radius, height - outline)]  # where it is the thicker
        boxes += [(x, inset, outline, height - 2 * inset) for x in (0, width - outline)]
    else:
        boxes = [(0, radius, width, height - 2 * radius)]
        boxes += [(radius, y, width - 2 * radius, radius) for y in (0, height - radius)]
    pieces: list[Piece] = [(box, None) for box in boxes if box[2] > 0 and box[3] > 0]
    if radius > 0:
        pieces += _corners(scale, radius, outline, xs=(radius, width - radius), ys=(radius, height - radius))
    return Description(look, pieces, paint)


def describe_circle(painter: Painter, color: Color, alpha: float, radius: float, outline: float) -> Description:
    """A disc or a ring about the origin."""
    paint = rgba(color, alpha)
    require_finite("a circle", radius=radius, outline=outline)
    radius = float(radius)
    outline = float(outline)
    if radius <= 0:
        return Description(Look("shape", "circle"), [])
    pieces = _corners(painter.scale * painter.detail, radius, outline, xs=(0, 0), ys=(0, 0))
    return Description(_circle_look(radius, outline), pieces, paint)


def _circle_look(radius: float, outline: float) -> Look:
    box = -radius, -radius, 2 * radius, 2 * radius
    return Look("shape", "circle", box, Outline(radius, outline if outline < radius else 0))


def describe_line(
    painter: Painter, color: Color, alpha: float, length: float, width: float, axis_aligned: bool
) -> Description:
    """A line from the origin to the right. One that runs along the pixels needs no smoothing."""
    paint = rgba(color, alpha)
    require_finite("a line", length=length, width=width)
    length = float(length)
    width = float(width)
    if length <= 0 or width <= 0:
        return Description(Look("shape", "line"), [])
    look = Look("shape", "line", (0, -width / 2, length, width))
    scale = painter.scale * painter.detail
    pixels = _quarters(width * scale)
    if axis_aligned or pixels > MAX_CORNER:
        return Description(look, [(look.box, None)], paint)
    section = _LineSection(pixels, height=math.ceil(pixels) + 2)
    return Description(look, [((0, -section.height / scale / 2, length, section.height / scale), section)], paint)


def copy_rect(
    painter: Painter, color: Color, alpha: float, width: float, height: float, radius: float, outline: float
) -> Description | QuadRun:
    """As `describe_rect`. A plain one is a square, stretched."""
    if in_range(width, height, radius, outline) and width > 0 and height > 0 and not (radius or outline):
        square = painter.template(describe_rect, "white", 1, 1, 1, 0, 0)
        body = square.stretched(rgba(color, alpha), float(width), float(height))
        if body:
            return [b"", body]
    return describe_rect(painter, color, alpha, width, height, radius, outline)


def copy_circle(painter: Painter, color: Color, alpha: float, radius: float, outline: float) -> Description | QuadRun:
    """As `describe_circle`. Those whose radii round to the same quarter of a pixel have the same quads."""
    scale = painter.scale * painter.detail
    if not (in_range(radius, outline) and 0 < radius * scale < MAX_CORNER - 1):
        return describe_circle(painter, color, alpha, radius, outline)
    radius = float(radius)
    outline = float(outline)
    rounded_outline = outline and _quarters(outline * scale) / scale
    template = painter.template(describe_circle, "white", 1, _quarters(radius * scale) / scale, rounded_outline)
    if outline:
        look = painter.looks.index(_circle_look(radius, outline))
    else:
        look = painter.looks.resized(template.look, -radius, -radius, 2 * radius, 2 * radius)
    return template.recolored(rgba(color, alpha), look)


def copy_line(
    painter: Painter, color: Color, alpha: float, length: float, width: float, axis_aligned: bool
) -> Description | QuadRun:
    """As `describe_line`, by stretching a short one."""
    if in_range(length, width) and length > 0 and width > 0:
        short = painter.template(describe_line, "white", 1, 1, float(width), bool(axis_aligned))
        body = short.stretched(rgba(color, alpha), length, 1)
        if body:
            return [b"", body]
    return describe_line(painter, color, alpha, length, width, axis_aligned)


def _corners(
    scale: float, radius: float, outline: float, xs: tuple[float, float], ys: tuple[float, float]
) -> list[Piece]:
    """One quarter of a disc or ring, mirrored outwards from four centres."""
    corner, reach = _corner_of(scale, radius, outline)
    left, right = xs
    top, bottom = ys
    return [
        ((left, top, -reach, -reach), corner),
        ((left, bottom, -reach, reach), corner),
        ((right, top, reach, -reach), corner),
        ((right, bottom, reach, reach), corner),
    ]


@lru_cache(maxsize=256)
def _corner_of(scale: float, radius: float, outline: float) -> tuple[_Corner, float]:
    """The picture of a corner, and its side in units. A bar that grows has the same in every frame."""
    scale = min(scale, MAX_CORNER / radius)
    outer = _quarters(radius * scale)
    inner = max(0.0, outer - _quarters(outline * scale)) if outline else 0.0
    side = math.ceil(outer) + 1
    return _Corner(outer, inner, side, side), side / scale


def _quarters(pixels: float) -> float:
    return max(round(pixels * 4), 1) / 4


class _Corner(NamedTuple):
    """The coverage of a quarter of a ring, in pixels."""

    outer: float
    inner: float
    width: int
    height: int

    def paint(self) -> Pixels:
        squares = (np.arange(self.width) + 0.5) ** 2
        distance = np.sqrt(squares + squares[:, None])
        coverage = np.clip(self.outer - distance + 0.5, 0, 1)
        if self.inner:
            coverage -= np.clip(self.inner - distance + 0.5, 0, 1)
        return (coverage * 255 + 0.5).astype(np.uint8)


class _LineSection(NamedTuple):
    """The coverage across a line, in pixels."""

    thickness: float
    height: int
    width: int = 1

    def paint(self) -> Pixels:
        distance = np.abs(np.arange(self.height) + 0.5 - self.height / 2)
        coverage = np.clip(self.thickness / 2 - distance + 0.5, 0, min(self.thickness, 1))
        return (coverage * 255 + 0.5).astype(np.uint8)[:, None]
