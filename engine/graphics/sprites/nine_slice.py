"""`NineSlice`: a picture that stretches to any size without distorting its border."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from engine.assets.images.image import Frame
from engine.errors import InvalidValueError, choose
from engine.frame.checks import in_range, require_finite
from engine.frame.color import RGBA, Color, rgba
from engine.frame.display_list import BLENDS
from engine.frame.looks import Borders, Look
from engine.frame.placement import SUBPIXELS
from engine.geometry.vectors import as_rect
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource, find_frame
from engine.graphics.painter import Description, ImageArea, Painter, Piece
from engine.host import context, overshoot

Border = float | Sequence[float]


class NineSlice:
    """A panel that fills `rect`. Its corners keep their size, its edges stretch one way and its middle both.

    `border` is how far the corners reach into the image: one length, or (top, right, bottom, left). Every option but
    the image is also an attribute.
    """

    def __init__(
        self,
        image: ImageSource,
        rect: Sequence[float],
        border: Border,
        *,
        color: Color = "white",
        alpha: float = 1,
        smooth: bool = True,
        blend: str = "normal",
        visible: bool = True,
    ) -> None:
        self._frame = find_frame(image)
        self._serial = context.next_serial()
        self.rect = as_rect(rect)
        self.border = border
        self.visible = visible
        self.color = color
        self.alpha = alpha
        self.smooth = smooth
        self.blend = blend
        _borders(self._frame, border)

    @property
    def image(self) -> str:
        """The name of its picture."""
        return self._frame.name

    def draw(self, canvas: Canvas, rect: Sequence[float] | None = None) -> None:
        """Draw it in its own `rect`, or in another. `canvas.draw(panel)` calls this."""
        if not self.visible:
            return
        painter = canvas.painter
        x, y, width, height = as_rect(self.rect if rect is None else rect)
        if not in_range(x, y, width, height):
            require_finite(repr(self), x=x, y=y, width=width, height=height)
        self._frame = painter.current(self._frame)
        border = tuple(self.border) if isinstance(self.border, list) else self.border
        options = self._frame, width, height, border, rgba(self.color, self.alpha), self.smooth, self.blend
        painter.add(_describe, options, x, y)

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return f"<NineSlice {self.image!r}>"


def _borders(frame: Frame, border: Any) -> Borders:
    sides = tuple(border) if isinstance(border, (tuple, list)) else (border,)
    sides = tuple(map(overshoot.limited, sides))
    if len(sides) not in (1, 2, 4) or not in_range(*sides) or min(sides) < 0:
        raise InvalidValueError(
            f"The border is {border!r}. It takes a length from 0 up, or (top, right, bottom, left)."
        )
    borders = Borders(*sides * (4 // len(sides)))
    width = frame.source_width / frame.scale
    height = frame.source_height / frame.scale
    if borders.left + borders.right >= width or borders.top + borders.bottom >= height:
        raise InvalidValueError(
            f"A border of {border!r} leaves no middle to stretch in {frame.name!r}, which is {width:g}×{height:g}. "
            "Make the border smaller."
        )
    return borders


def _describe(
    painter: Painter, frame: Frame, width: float, height: float, border: Border, color: RGBA, smooth: bool, blend: str
) -> Description:
    if width <= 0 or height <= 0:
        return Description(Look("sprite", frame.name), [])
    borders = _borders(frame, border)
    rows = _slices(frame.source_height, frame.scale, borders.top, borders.bottom, height)
    columns = _slices(frame.source_width, frame.scale, borders.left, borders.right, width)
    pieces: list[Piece] = []
    for (y, part_height), (top, bottom) in rows:
        for (x, part_width), (left, right) in columns:
            part = frame.part(x, y, part_width, part_height, frame.name)
            if part.width and part.height:
                x0, x1 = _trimmed(left, right, part.left, part.width, part.source_width)
                y0, y1 = _trimmed(top, bottom, part.top, part.height, part.source_height)
                pieces.append(((x0, y0, x1 - x0, y1 - y0), ImageArea.of(part)))
    look = Look("sprite", frame.name, (0, 0, width, height), borders, pictures=(frame,), smooth=bool(smooth))
    return Description(look, pieces, color, choose("blend", blend, BLENDS))


def _slices(
    texels: float, scale: float, before: float, after: float, length: float
) -> list[tuple[tuple[float, float], tuple[float, float]]]:
    """Along one axis: each slice's start and length in the image, and its two edges in the panel."""
    cuts = [0, round(before * scale) / scale, (texels - round(after * scale)) / scale, texels / scale]
    before = cuts[1]
    after = cuts[3] - cuts[2]
    shrink = min(1, length / (before + after)) if before + after else 1  # a small panel squeezes its corners
    edges = [0, before * shrink, length - after * shrink, length]
    pairs = zip(pairwise(cuts), pairwise(edges), strict=True)
    return [((start, stop - start), (low, high)) for (start, stop), (low, high) in pairs if stop > start and high > low]


def _trimmed(low: float, high: float, offset: float, texels: int, untrimmed: float) -> tuple[float, float]:
    """The edges of what packing left of a slice, on a grid that float32 holds exactly, so that no seam opens."""
    start, stop = (low + (high - low) * edge / untrimmed for edge in (offset, offset + texels))
    return round(start * SUBPIXELS) / SUBPIXELS, round(stop * SUBPIXELS) / SUBPIXELS
