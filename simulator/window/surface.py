"""`Surface`: the window's own drawing, on the games' canvas, with the areas that answer the mouse."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.geometry import Point, Rect, Vec
from engine.graphics import matrix
from engine.graphics.canvas import Canvas
from engine.graphics.color import Color, rgba
from engine.graphics.display_list import QUAD, SMOOTH, DisplayList, Matrix, Texture
from engine.graphics.painter import Painter
from simulator.window.fingers import Drag
from simulator.window.icons import paint_icon

STAGE, BAR, RAISED, LINE = "#2b303b", "#191c22", "#2c313c", "#3a404d"
INK, DIM, FAINT = "#e9ecf2", "#9ba3b3", "#626a7a"
ACCENT, GOOD, WARN, BAD = "#58a6ff", "#4cd07d", "#f2b63c", "#ff6459"


class Area(NamedTuple):
    key: Hashable
    rect: Rect
    to_local: Matrix
    clip: Rect
    click: Callable[[], object] | None
    drag: Callable[[Vec], object] | None
    tip: str

    def local(self, point: Vec) -> Vec:
        return Vec(*matrix.apply(self.to_local, *point))

    def holds(self, point: Vec) -> bool:
        return self.clip.contains(point) and self.rect.contains(self.local(point))


class Surface:
    """It is drawn afresh each time, and the mouse meets what was drawn last."""

    def __init__(self) -> None:
        self._painter = Painter()
        self.canvas = Canvas(self._painter)
        self.areas: list[Area] = []
        self.hovered: Area | None = None
        self.pressed: Hashable = None
        self._size = 0.0, 0.0

    def begin(self, size: tuple[float, float], scale: float) -> Canvas:
        if scale != self._painter.scale:
            self._painter = Painter(None, scale)
            self.canvas = Canvas(self._painter)
        self._size, self.areas = size, []
        self._painter.begin(Rect(0, 0, *size))
        return self.canvas

    def finish(self, background: Color = "black") -> DisplayList:
        # A window's size need not be whole points.
        return replace(self._painter.finish(), size=self._size, background=rgba(background)[:3])  # type: ignore[arg-type]

    # The mouse

    def area(
        self,
        key: Hashable,
        rect: Rect,
        click: Callable[[], object] | None = None,
        drag: Callable[[Vec], object] | None = None,
        tip: str = "",
    ) -> bool:
        """Returns whether the pointer is over it. With nothing to call, it only keeps the mouse from what is below."""
        painter = self._painter
        self.areas.append(Area(key, rect, matrix.inverse(painter.matrix), painter.visible, click, drag, tip))
        return self.hovered is not None and self.hovered.key == key

    def area_at(self, point: Vec | None) -> Area | None:
        return next((area for area in reversed(self.areas) if point is not None and area.holds(point)), None)

    def hover(self, point: Vec | None) -> bool:
        """Returns whether that changes the picture."""
        before, self.hovered = self.hovered, self.area_at(point)
        return (before and before.key) != (self.hovered and self.hovered.key)

    def press(self, point: Vec) -> Drag | None:
        area = self.area_at(point)
        return _AreaDrag(self, area, point) if area else None

    # Pictures

    def picture(self, texture: Texture, source: tuple[int, ...], rect: Rect, smooth: bool = True) -> None:
        self._quad(rect, (self._painter.catalog.texture(texture), *source), "white", smooth)

    def icon(self, name: str, center: Point, color: Color = INK, size: float = 20) -> None:
        painter = self._painter
        side = max(round(size * painter.scale), 1)
        place = painter.catalog.place(("icon", name, side), side, side, partial(paint_icon, name, side))
        self._quad(Rect.around(center, side / painter.scale, side / painter.scale), place, color, True)

    def _quad(self, rect: Rect, place: tuple[int, ...], color: Color, smooth: bool) -> None:
        quad = np.zeros(1, QUAD)
        quad["left"], quad["top"], quad["width"], quad["height"] = rect
        quad["texture"], quad["source"], quad["color"], quad["flags"] = (
            place[0],
            place[1:],
            rgba(color),
            SMOOTH * smooth,
        )
        self._painter.write(quad.tobytes())

    # Widgets

    def icon_button(
        self, key: str, icon: str, rect: Rect, click: Callable[[], object], tip: str, on: bool = False
    ) -> None:
        is_hovered = self.area(key, rect, click, tip=tip)
        if on or is_hovered:
            self.canvas.rect(rect, LINE if self.pressed == key else RAISED, radius=6)
        self.icon(icon, rect.center, ACCENT if on else INK if is_hovered else DIM)

    def slider(
        self, key: Hashable, rect: Rect, fraction: float, drag: Callable[[float], object], color: Color = ACCENT
    ) -> None:
        is_hovered = self.area(
            key, rect.inset(-6, 0), drag=lambda point: drag(min(max((point.x - rect.x) / rect.width, 0), 1))
        )
        knob = Vec(round(rect.x + rect.width * min(max(fraction, 0), 1)), rect.center.y)
        self.canvas.rect((rect.x, knob.y - 2, rect.width, 4), LINE, radius=2)
        self.canvas.rect((rect.x, knob.y - 2, knob.x - rect.x, 4), color, radius=2)
        self.canvas.circle(knob, 7 if is_hovered or self.pressed == key else 6, INK)

    def switch(self, key: Hashable, row: Rect, on: bool, click: Callable[[], object]) -> None:
        """At the right of `row`, all of which can be clicked."""
        self.area(key, row, click)
        track = Rect(row.right - 28, row.center.y - 8, 28, 16)
        self.canvas.rect(track, ACCENT if on else LINE, radius=8)
        self.canvas.circle((track.right - 8 if on else track.x + 8, track.center.y), 6, INK)

    def shortened(self, text: str, width: float, size: float, bold: bool = False) -> str:
        """One line that fits."""
        measure = partial(self.canvas.measure, size=size, bold=bold)
        text = shown = " ".join(text[:200].split())
        while text and (taken := measure(shown).x) > width:
            text = text[: min(int(len(text) * width / taken), len(text) - 1)]
            shown = f"{text}…"
        return shown


class _AreaDrag(Drag):
    def __init__(self, surface: Surface, area: Area, point: Vec) -> None:
        self._surface, self._area = surface, area
        surface.pressed = area.key
        self.move(point, False)

    def move(self, point: Vec, shift: bool) -> None:
        self._point = point
        if self._area.drag:
            self._area.drag(self._area.local(point))

    def release(self) -> None:
        self._surface.pressed = None
        if self._area.click and (self._area.drag or self._area.holds(self._point)):
            self._area.click()
