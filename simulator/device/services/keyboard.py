"""The on-screen keyboard: its keys, its slide, and its drawing. A real phone's own may take its place."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import TYPE_CHECKING, Any

from engine.errors import InvalidValueError
from engine.geometry.vectors import Rect, Vec
from engine.graphics.canvas import Canvas
from engine.input.controls import Text
from simulator.device.service import Data, Effect, EffectType, EventType, MonkeyMove, Service
from simulator.device.steps import Step, call

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

SLIDE_FRAMES = 18
MONKEY_TEXTS = ("a", "Ada", "42", " ", "\b", "\b\b\b\b\b", "\n", "\n", "é€", "W" * 24, "<'\"%s{}\\")

_PAGES = {
    "letters": ("qwertyuiop", "asdfghjkl", "shift", "zxcvbnm", "123"),
    "numbers": ("1234567890", '-/:;()$&@"', "#+=", ".,?!'", "ABC"),
    "symbols": ("[]{}#%^*+=", "_\\|~<>€£¥•", "123", ".,?!'", "ABC"),
}
_SYSTEM_FONT = ()  # the bundled font alone, whatever the game's default is
_TURNS_TO = {"ABC": "letters", "123": "numbers", "#+=": "symbols"}
_TYPES = {"space": " ", "return": "\n", "delete": "\b"}
_ICONS = {
    "shift": [[(0, -8), (9, 1), (4, 1), (4, 7), (-4, 7), (-4, 1), (-9, 1), (0, -8)]],
    "delete": [[(-11, 0), (-4, -7), (10, -7), (10, 7), (-4, 7), (-11, 0)], [(-1, -3), (5, 3)], [(5, -3), (-1, 3)]],
}


@lru_cache(maxsize=16)
def layout(page: str, width: float, height: float) -> dict[str, Rect]:
    """Each key's share of a keyboard at the origin."""
    top, middle, mode, bottom, switch = _PAGES[page]
    rows = [
        [(key, 1.0) for key in top],
        [(key, 1.0) for key in middle],
        [(mode, 1.5), *((key, 7 / len(bottom)) for key in bottom), ("delete", 1.5)],
        [(switch, 2.5), ("space", 5.0), ("return", 2.5)],
    ]
    keys = {}
    for index, row in enumerate(rows):
        left = (10 - sum(span for _, span in row)) / 2
        for key, span in row:
            keys[key] = Rect(left * width / 10, index * height / 4, span * width / 10, height / 4)
            left += span
    return keys


class _TextEvent(EventType):
    def detail(self, data: Data) -> str:
        return json.dumps(data["text"], ensure_ascii=False)

    def why_undelivered(self, data: Data, device: Device) -> str:
        reason = super().why_undelivered(data, device)
        if not reason and not device.keyboard.visible:
            return "No layer gets it: the keyboard is not up."
        return reason


class _SystemKeyboardEvent(EventType):
    def check(self, data: Data) -> dict[str, Any]:
        values = super().check(data)
        if values["height"] < 0:
            raise InvalidValueError(f"In the event {self.kind!r}, height is {values['height']}. It takes 0 or more.")
        return values


def _type(device: Device, random: Random) -> Iterator[Step]:
    yield call("type", random.choice(MONKEY_TEXTS))


def _need_to_type(device: Device) -> float:
    return 0.5 if device.keyboard.visible else 0


class Keyboard(Service):
    """The keyboard lies along the bottom of the viewport, with its keys inside the safe area.

    It has its physical size in any game, so it is laid out in points; what it takes and returns is in game units.
    """

    name = "keyboard"
    events = (
        _TextEvent("text", {"text": str}, handlers=("on_text",)),
        _SystemKeyboardEvent("system_keyboard", {"height": int}),
    )
    effects = (EffectType("keyboard", "the keyboard", "came or went", "stayed"),)  # the value is whether it is visible
    moves = (MonkeyMove("type", _type, urgency=_need_to_type),)

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self.profile = options.profile
        self.mapping = self.profile.mapping("portrait")
        self.slid = 0  # frames of the way up
        self._was_visible = False  # at the end of the latest frame
        self.system_height: int | None = None  # points, while a real phone's own keyboard stands in
        self.reset()

    def text(self, text: str) -> None:
        """Some text is typed."""
        if self.visible:
            for character in text:
                self.tell("on_text", Text(character))

    def system_keyboard(self, height: int) -> None:
        """Until it has slid away, a real phone's own keyboard stands in for it, over this many points."""
        if self.visible:
            self.system_height = height

    def after_update(self) -> None:
        """Slide by one frame."""
        change = 1 if self.visible else -1
        self.slid = min(max(self.slid + change, 0), SLIDE_FRAMES)

    def after_frame(self) -> None:
        """Showing and hiding it within one frame is no effect."""
        if self.visible != self._was_visible:
            self._was_visible = self.visible
            self.emit(Effect("keyboard", value=self.visible))
        self.is_busy = self.visible or self.slid > 0

    def game_ended(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Put it away at once, with its first page showing."""
        self.visible = False
        self.slid = 0
        self.system_height = None
        self.fingers: dict[int, str | None] = {}  # the key under each
        self._page = "letters"
        self._shifted = False

    def show(self) -> None:
        """Start sliding up."""
        if not self.slid:
            self.reset()
        self.visible = True
        self.is_busy = True

    def hide(self) -> None:
        """Start sliding down."""
        self.visible = False

    @property
    def rect(self) -> Rect:
        """The part of the viewport that it covers."""
        viewport = self.mapping.viewport
        shown = self._shown()
        if self.mapping.points_per_unit != 1:
            shown /= self.mapping.points_per_unit
        return Rect(0, viewport.height - shown, viewport.width, shown)

    def covers(self, point: Vec) -> bool:
        """Whether a finger there would land on one of its keys."""
        return self.slid > 0 and self.system_height is None and self.rect.contains(point)

    def keys(self) -> dict[str, Rect]:
        """Each key's area."""
        return {key: _scaled(area, 1 / self.mapping.points_per_unit) for key, area in self._keys_in_points().items()}

    def touch(self, finger: int, point: Vec) -> None:
        """Put a finger on the nearest key. As on the phone, it may then slide to another."""
        keys = self.keys()

        def distance(key: str) -> tuple[bool, float]:
            area = keys[key]
            return not area.contains(point), area.clamp(point).distance_to(point)

        nearest = min(keys, key=distance)
        self.fingers[finger] = nearest if self.rect.contains(point) else None

    def lift(self, finger: int) -> str | None:
        """Lift a finger. Returns the character typed, if any."""
        key = self.fingers.pop(finger, None)
        if key is None or not self.visible:
            return None
        if key == "shift":
            self._shifted = not self._shifted
        elif key in _TURNS_TO:
            self._page = _TURNS_TO[key]
            self._shifted = False
        else:
            character = _TYPES.get(key) or (key.upper() if self._shifted else key)
            self._shifted = False
            return character
        return None

    def draw(self, canvas: Canvas) -> None:
        """Draw it over the game. A phone's own is a plain panel, which shows in a replay what the player saw."""
        if self.system_height is not None:
            if self.rect.height:
                canvas.rect(self.rect, "#5d6674")
            return
        key = Keyboard, self.mapping, self.slid, self._page, self._shifted, frozenset(self.fingers.values())
        with canvas.transform(scale=1 / self.mapping.points_per_unit):
            canvas.painter.add_widget(key, self._draw_in_points, canvas)

    def _draw_in_points(self, canvas: Canvas) -> None:
        rect = _scaled(self.rect, self.mapping.points_per_unit)
        for band in range(12):
            shade = 157 - band * 6
            top = rect.y + rect.height * band / 12
            canvas.rect((0, top, rect.width, rect.bottom - top), (shade, shade + 8, shade + 21))
        canvas.rect((0, rect.y, rect.width, 1), "#3a3f47")
        for key, area in self._keys_in_points().items():
            face = area.inset(max(3, area.height * 0.06), area.height * 0.12).moved(0, 1)
            self._draw_key(canvas, key, Rect(*map(round, face)))

    def _draw_key(self, canvas: Canvas, key: str, face: Rect) -> None:
        is_light = len(key) == 1 or key == "space" or (key == "shift" and self._shifted)
        ink = "#14171c" if is_light else "white"
        canvas.rect(face.moved(0, 1), "#2c3139", radius=5, alpha=0.7)
        fill = "#f2f3f5" if is_light else "#5d6674"
        if key in self.fingers.values():
            fill = "#8fb8f5"
        canvas.rect(face, fill, radius=5)
        unit = min(face.height, 60) / 40
        for outline in _ICONS.get(key, ()):
            for start, end in pairwise(face.center + Vec(*corner) * unit for corner in outline):
                canvas.line(start, end, ink, 1.6)
        if key not in _ICONS:
            label = key.upper() if self._shifted and len(key) == 1 else key
            size = round((21 if len(key) == 1 else 15) * max(unit, 0.85))
            canvas.text(label, *face.center, anchor="center", size=size, color=ink, font=_SYSTEM_FONT, bold=True)

    def _keys_in_points(self) -> dict[str, Rect]:
        points = self.mapping.points_per_unit
        safe = _scaled(self.mapping.safe_area, points)
        top = self.mapping.viewport.height * points - self._shown()
        return {key: area.moved(safe.x, top) for key, area in layout(self._page, safe.width, self._height()).items()}

    def _shown(self) -> float:
        """The points of it that have slid into view, with the strip that is under the home indicator."""
        mapping = self.mapping
        fraction = self.slid / SLIDE_FRAMES
        if self.system_height is None:
            height = self._height() + (mapping.viewport.bottom - mapping.safe_area.bottom) * mapping.points_per_unit
        else:
            height = min(self.system_height, math.floor(mapping.viewport.height * mapping.points_per_unit))
        return round(height * fraction * (2 - fraction))

    def _height(self) -> int:
        mapping = self.mapping
        profile = self.profile
        wanted = profile.keyboard_portrait if mapping.screen.width == mapping.panel[0] else profile.keyboard_landscape
        return max(1, int(min(wanted, mapping.safe_area.height * mapping.points_per_unit)))


def _scaled(rect: Rect, factor: float) -> Rect:
    return Rect(*(side * factor for side in rect))
