"""`NineSlice`: a picture that stretches to any size without distorting its border."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from engine.errors import InvalidValueError, choose
from engine.frame.checks import in_range, require_finite
from engine.frame.color import Color, rgba
from engine.frame.display_list import BLENDS, ROTATED, SMOOTH, SOLID
from engine.frame.looks import Look
from engine.frame.placement import SUBPIXELS
from engine.frame.quads import Piece, QuadRun, pack_position, pack_run
from engine.frame.sprite_geometry import source_area
from engine.geometry.vectors import as_rect
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource, find_frame
from engine.graphics.painter import Painter
from engine.graphics.sprites.state import picture_details
from engine.host import context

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
        self._borders()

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
        if painter.launch:
            self._frame = painter.launch.library.current_frame(self._frame)
        border = tuple(self.border) if isinstance(self.border, list) else self.border
        key = painter.key, self._frame, width, height, border, rgba(self.color, self.alpha), self.smooth, self.blend
        run = painter.cache[key]
        if run is None:
            painter.cache.keep(key, run := self._pack(painter, width, height))
        painter.write(pack_position(x, y, 0).join(run))

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return f"<NineSlice {self.image!r}>"

    def _borders(self) -> tuple[float, ...]:
        border: Any = self.border
        sides = tuple(border) if isinstance(border, (tuple, list)) else (border,)
        if len(sides) not in (1, 2, 4) or not in_range(*sides) or min(sides) < 0:
            raise InvalidValueError(
                f"The border is {border!r}. It takes a length from 0 up, or (top, right, bottom, left)."
            )
        top, right, bottom, left = sides * (4 // len(sides))
        width = self._frame.source_width / self._frame.scale
        height = self._frame.source_height / self._frame.scale
        if left + right >= width or top + bottom >= height:
            raise InvalidValueError(
                f"A border of {border!r} leaves no middle to stretch in {self.image!r}, which is {width:g}×{height:g}. "
                "Make the border smaller."
            )
        return top, right, bottom, left

    def _pack(self, painter: Painter, width: float, height: float) -> QuadRun:
        if width <= 0 or height <= 0:
            return [b""]
        frame = self._frame
        top, right, bottom, left = self._borders()
        flags = BLENDS[choose("blend", self.blend, BLENDS)] | (SMOOTH if self.smooth else 0)
        flags |= (ROTATED if frame.rotated else 0) | (0 if painter.hold(frame.image) else SOLID)
        texture = painter.resources.texture(frame.image)
        pieces: list[Piece] = []
        for (y, rows), (top_edge, bottom_edge) in _slices(frame.source_height, frame.scale, top, bottom, height):
            for (x, columns), (left_edge, right_edge) in _slices(frame.source_width, frame.scale, left, right, width):
                part = frame.part(x, y, columns, rows, frame.name)
                if part.width and part.height:
                    x0, x1 = _trimmed(left_edge, right_edge, part.left, part.width, part.source_width)
                    y0, y1 = _trimmed(top_edge, bottom_edge, part.top, part.height, part.source_height)
                    pieces.append(((x0, y0, x1 - x0, y1 - y0), (texture, *source_area(part))))
        details = *picture_details(frame, flags), top / height, right / width, bottom / height, left / width
        look = painter.looks.index(Look("sprite", frame.name, (0, 0, width, height), details))
        return pack_run(pieces, rgba(self.color, self.alpha), look, flags)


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
