"""`ImmediateUI`: the window's own widgets, drawn on the engine's canvas."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.frame.color import Color, rgba
from engine.frame.display_list import DisplayList
from engine.frame.passes import Texture
from engine.geometry import matrix
from engine.geometry.matrix import Matrix
from engine.geometry.vectors import Point, Rect, Vec
from engine.graphics.canvas import Canvas
from engine.graphics.painter import Painter
from simulator.window.input.fingers import Drag
from simulator.window.views.icons import paint_icon

STAGE = "#2b303b"
BAR = "#191c22"
RAISED = "#2c313c"
LINE = "#3a404d"
INK = "#e9ecf2"
DIM = "#9ba3b3"
FAINT = "#626a7a"
ACCENT = "#58a6ff"
GOOD = "#4cd07d"
WARN = "#f2b63c"
BAD = "#ff6459"


class Area(NamedTuple):
    """A part of the window that responds to the mouse."""

    key: Hashable
    rect: Rect
    to_local: Matrix
    clip: Rect
    click: Callable[[], object] | None
    drag: Callable[[Vec], object] | None
    scroll: Callable[[float], object] | None
    tip: str

    def local(self, point: Vec) -> Vec:
        """A point of the drawing, in the coordinates that the area was added in."""
        return Vec(*matrix.apply(self.to_local, *point))

    def contains(self, point: Vec) -> bool:
        """Whether a point of the drawing is on the visible part of the area."""
        return self.clip.contains(point) and self.rect.contains(self.local(point))


class ImmediateUI:
    """An immediate-mode UI: it is drawn anew each time, and the mouse hits the areas of the last drawing."""

    def __init__(self) -> None:
        self._painter = Painter()
        self.canvas = Canvas(self._painter)
        self.areas: list[Area] = []
        self.hovered: Area | None = None
        self.pressed: Hashable = None

    def begin(self, size: tuple[float, float], scale: float) -> Canvas:
        """Start a drawing of `size` points, at `scale` pixels to a point."""
        self.areas = []
        self._painter.begin(Rect(0, 0, *size), scale)
        return self.canvas

    def finish(self, background: Color = "black") -> DisplayList:
        """End the drawing."""
        return replace(self._painter.finish(), background=rgba(background)[:3])

    # The mouse

    def area(
        self,
        key: Hashable,
        rect: Rect,
        click: Callable[[], object] | None = None,
        drag: Callable[[Vec], object] | None = None,
        scroll: Callable[[float], object] | None = None,
        tip: str = "",
    ) -> bool:
        """Add an area, and return whether the pointer is over it. With no callback, it only blocks the mouse."""
        painter = self._painter
        area = Area(
            key=key,
            rect=rect,
            to_local=matrix.inverse(painter.matrix),
            clip=painter.visible,
            click=click,
            drag=drag,
            scroll=scroll,
            tip=tip,
        )
        self.areas.append(area)
        return self.hovered is not None and self.hovered.key == key

    def area_at(self, point: Vec | None) -> Area | None:
        """The topmost area at a point."""
        if point is None:
            return None
        for area in reversed(self.areas):
            if area.contains(point):
                return area
        return None

    def hover(self, point: Vec | None) -> bool:
        """Move the pointer, and return whether another area is now under it."""
        before = self.hovered
        self.hovered = self.area_at(point)
        return (before and before.key) != (self.hovered and self.hovered.key)

    def press(self, point: Vec) -> Drag | None:
        """Press the topmost area at a point."""
        area = self.area_at(point)
        return _AreaDrag(self, area, point) if area else None

    def scroll(self, point: Vec, notches: float) -> None:
        """Turn the wheel over the topmost area that scrolls."""
        for area in reversed(self.areas):
            if area.scroll and area.contains(point):
                area.scroll(notches)
                break

    # Images

    def image(self, texture: Texture, source: tuple[int, int, int, int], rect: Rect, smooth: bool = True) -> None:
        """Stretch the `source` area of a texture over `rect`."""
        self._painter.picture(texture, source, rect, "white", smooth)

    def icon(self, name: str, center: Point, color: Color = INK, size: float = 20) -> None:
        """Draw one of `icons.py`."""
        painter = self._painter
        side = max(round(size * painter.scale), 1)
        region = painter.resources.place(("icon", name, side), side, side, partial(paint_icon, name, side))
        painter.write_region(region, Rect.around(center, side / painter.scale, side / painter.scale), color)

    def card(self, rect: Rect, radius: float, outline: Color = LINE, alpha: float = 1) -> None:
        """Draw the background of a pop-up."""
        self.canvas.rect(rect, BAR, radius=radius, alpha=alpha)
        self.canvas.rect(rect, outline, radius=radius, outline=1)

    # Widgets

    def icon_button(
        self, key: str, icon: str, rect: Rect, click: Callable[[], object], tip: str, on: bool = False
    ) -> None:
        """A button that shows an icon, highlighted while it is `on`."""
        is_hovered = self.area(key, rect, click, tip=tip)
        if on or is_hovered:
            self.canvas.rect(rect, LINE if self.pressed == key else RAISED, radius=6)
        color = INK if is_hovered else DIM
        self.icon(icon, rect.center, ACCENT if on else color)

    def slider(
        self, key: Hashable, rect: Rect, fraction: float, drag: Callable[[float], object], color: Color = ACCENT
    ) -> None:
        """A slider whose knob is at `fraction`. `drag` gets the new fraction."""

        def drag_to(point: Vec) -> None:
            drag(min(max((point.x - rect.x) / rect.width, 0), 1))

        is_hovered = self.area(key, rect.inset(-6, 0), drag=drag_to)
        knob = Vec(round(rect.x + rect.width * min(max(fraction, 0), 1)), rect.center.y)
        self.canvas.rect((rect.x, knob.y - 2, rect.width, 4), LINE, radius=2)
        self.canvas.rect((rect.x, knob.y - 2, knob.x - rect.x, 4), color, radius=2)
        self.canvas.circle(knob, 7 if is_hovered or self.pressed == key else 6, INK)

    def switch(self, key: Hashable, row: Rect, on: bool, click: Callable[[], object]) -> None:
        """An on/off switch at the right of `row`, all of which can be clicked."""
        self.area(key, row, click)
        track = Rect(row.right - 28, row.center.y - 8, 28, 16)
        self.canvas.rect(track, ACCENT if on else LINE, radius=8)
        self.canvas.circle((track.right - 8 if on else track.x + 8, track.center.y), 6, INK)

    def shortened(self, text: str, width: float, size: float, bold: bool = False) -> str:
        """The text as one line, cut to fit `width`."""
        measure = partial(self.canvas.measure, size=size, bold=bold)
        text = " ".join(text[:200].split())
        shown = text
        while text:
            taken = measure(shown).x
            if taken <= width:
                break
            text = text[: min(int(len(text) * width / taken), len(text) - 1)]
            shown = f"{text}…"
        return shown


class _AreaDrag(Drag):
    def __init__(self, ui: ImmediateUI, area: Area, point: Vec) -> None:
        self._ui = ui
        self._area = area
        ui.pressed = area.key
        self.move(point, False)

    def move(self, point: Vec, shift: bool) -> None:
        self._point = point
        if self._area.drag:
            self._area.drag(self._area.local(point))

    def release(self) -> None:
        self._ui.pressed = None
        if self._area.click and (self._area.drag or self._area.contains(self._point)):
            self._area.click()
