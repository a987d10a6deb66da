"""The on-screen keyboard: its keys, its slide, and its picture."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from engine.geometry import Rect, Vec
from simulator.device.profile import Profile

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas

SLIDE_FRAMES = 18

_PAGES = {
    "letters": ("qwertyuiop", "asdfghjkl", "shift", "zxcvbnm", "123"),
    "numbers": ("1234567890", '-/:;()$&@"', "#+=", ".,?!'", "ABC"),
    "symbols": ("[]{}#%^*+=", "_\\|~<>€£¥•", "123", ".,?!'", "ABC"),
}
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


class Keyboard:
    def __init__(self, profile: Profile, viewport: Callable[[], Rect]) -> None:
        self._profile, self._viewport = profile, viewport
        self.reset()

    def reset(self) -> None:
        self.visible = False
        self.slid = 0  # frames of the way up
        self.fingers: dict[int, str | None] = {}  # the key under each
        self._page, self._shifted = "letters", False

    def show(self) -> None:
        if not self.slid:
            self.reset()
        self.visible = True

    def hide(self) -> None:
        self.visible = False

    def step(self) -> None:
        self.slid = min(max(self.slid + (1 if self.visible else -1), 0), SLIDE_FRAMES)

    @property
    def rect(self) -> Rect:
        viewport, fraction = self._viewport(), self.slid / SLIDE_FRAMES
        shown = round(self._height() * fraction * (2 - fraction))
        return Rect(0, viewport.height - shown, viewport.width, shown)

    def keys(self) -> dict[str, Rect]:
        rect = self.rect
        return {key: area.moved(0, rect.y) for key, area in layout(self._page, rect.width, self._height()).items()}

    def touch(self, finger: int, point: Vec) -> None:
        """As on the phone, a finger may slide to another key, and one between keys gets the nearest."""
        keys = self.keys()
        nearest = min(keys, key=lambda key: (not keys[key].contains(point), keys[key].clamp(point).distance_to(point)))
        self.fingers[finger] = nearest if self.rect.contains(point) else None

    def lift(self, finger: int) -> str | None:
        """Returns the character typed, if any."""
        key = self.fingers.pop(finger, None)
        if key is None or not self.visible:
            return None
        if key == "shift":
            self._shifted = not self._shifted
        elif key in _TURNS_TO:
            self._page, self._shifted = _TURNS_TO[key], False
        else:
            character = _TYPES.get(key) or (key.upper() if self._shifted else key)
            self._shifted = False
            return character
        return None

    def draw(self, canvas: Canvas) -> None:
        rect = self.rect
        for band in range(12):
            shade = 157 - band * 6
            top = rect.y + rect.height * band / 12
            canvas.rect((0, top, rect.width, rect.bottom - top), (shade, shade + 8, shade + 21))
        canvas.rect((0, rect.y, rect.width, 1), "#3a3f47")
        for key, area in self.keys().items():
            face = area.inset(max(3, area.height * 0.06), area.height * 0.12).moved(0, 1)
            self._draw_key(canvas, key, Rect(*map(round, face)))

    def _draw_key(self, canvas: Canvas, key: str, face: Rect) -> None:
        is_light = len(key) == 1 or key == "space" or (key == "shift" and self._shifted)
        ink = "#14171c" if is_light else "white"
        canvas.rect(face.moved(0, 1), "#2c3139", radius=5, alpha=0.7)
        fill = "#8fb8f5" if key in self.fingers.values() else "#f2f3f5" if is_light else "#5d6674"
        canvas.rect(face, fill, radius=5)
        unit = min(face.height, 60) / 40
        for outline in _ICONS.get(key, ()):
            for start, end in pairwise(face.center + Vec(*corner) * unit for corner in outline):
                canvas.line(start, end, ink, 1.6)
        if key not in _ICONS:
            label = key.upper() if self._shifted and len(key) == 1 else key
            size = round((21 if len(key) == 1 else 15) * max(unit, 0.85))
            canvas.text(label, *face.center, anchor="center", size=size, color=ink, bold=True)

    def _height(self) -> int:
        viewport, profile = self._viewport(), self._profile
        wanted = profile.keyboard_portrait if viewport.width == profile.width else profile.keyboard_landscape
        return int(min(wanted, viewport.height))
