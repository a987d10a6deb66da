"""What the device shows in the game's place: the home screen, the lock screen, a call or an exception."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from engine.assets.images.image import Image
from engine.events import FRAME_RATE
from engine.geometry.vectors import Rect, Vec
from simulator.replay.history import FrameRecord
from simulator.session.error_report import ErrorReport
from simulator.window.views.immediate_ui import BAD, DIM, INK, ImmediateUI

Send = Callable[[str], None]

_WALLPAPER = 64, 96
# The label, the event that it sends, the colour and the distance from the middle.
_CALL_BUTTONS = (
    ("Decline", "resume", "#d93a30", -72),
    ("Answer", "answer", "#27a74f", 72),
)

BANNER = 44
MAX_FRAMES = 8
MAX_MESSAGE = 900


class SystemScreens:
    """Draws them on `ui`. Their buttons `send` hardware events."""

    def __init__(self, ui: ImmediateUI, send: Send) -> None:
        self._ui = ui
        self._send = send
        self._slid = 0.0
        self._screen = Rect(0, 0, 0, 0)

    def draw(self, screen: Rect, safe: Rect, record: FrameRecord, title: str) -> None:
        """Draw the screen of the record's state, in portrait."""
        self._ui.image(_wallpaper(), (0, 0, *_WALLPAPER), screen)
        self._screen = screen
        status_bar = Rect(0, 0, screen.width, max(safe.y, 20))
        self._status_bar(status_bar.inset(record.profile.corner_radius * 0.6, 0), status_bar)
        below = Rect(0, status_bar.bottom, screen.width, safe.bottom - status_bar.bottom)
        if record.state == "lock":
            self._lock(below, record)
        elif record.state == "call":
            self._call(below)
        else:
            self._home(below, record, title)

    def _status_bar(self, content: Rect, bar: Rect) -> None:
        canvas = self._ui.canvas
        middle = round(bar.center.y)
        canvas.rect(bar, "black", alpha=0.45)
        for index in range(5):
            canvas.rect((content.x + 6 + 4 * index, middle + 3 - 2 * index, 3, 2 + 2 * index), INK)
        canvas.rect((content.right - 29, middle - 5, 21, 10), INK, radius=2, outline=1)
        canvas.rect((content.right - 27, middle - 3, 15, 6), INK)

    def _home(self, screen: Rect, record: FrameRecord, title: str) -> None:
        ui = self._ui
        canvas = self._ui.canvas
        has_ended = record.state == "ended"
        icon = Rect(22, screen.y + 20, 58, 58)
        ui.area("icon", screen, partial(self._send, "relaunch" if has_ended else "resume"))
        canvas.rect(icon.moved(0, 2), "black", radius=13, alpha=0.35)
        canvas.rect(icon, "#c2571a" if ui.pressed else "#f5822a", radius=13)
        with canvas.clip((icon.x, icon.y, icon.width, 27)):
            canvas.rect(icon, "white", radius=13, alpha=0.25)
        canvas.text(title[:1].upper(), rect=icon, align="center", size=34, bold=True)
        name = ui.shortened(title, 90, size=12, bold=True)
        canvas.text(name, icon.center.x, icon.bottom + 5, anchor="top", size=12, bold=True)
        foot = self._foot(screen, 76)
        headline = "The game has ended" if has_ended else "The game is in the background"
        advice = "Tap to launch it again" if has_ended else "Tap to go back to it"
        canvas.text(headline, *foot.at(0.5, 0.36), anchor="center", size=16, bold=True)
        canvas.text(advice, *foot.at(0.5, 0.66), anchor="center", size=13, color="#c4cad6")

    def _lock(self, screen: Rect, record: FrameRecord) -> None:
        ui = self._ui
        canvas = self._ui.canvas
        minutes, seconds = divmod(record.frame // FRAME_RATE, 60)
        head = self._band(Rect(0, screen.y, screen.width, 100))
        canvas.text(f"{minutes}:{seconds:02}", *head.at(0.5, 0.4), anchor="center", size=58)
        canvas.text("since launch", *head.at(0.5, 0.82), anchor="center", size=14, color="#c4cad6")
        track = Rect.around(self._foot(screen, 92).center, 276, 50)

        def slide(point: Vec) -> None:
            self._slid = min(max(point.x - track.x - 36, 0), track.width - 72)

        ui.area("unlock", track, click=partial(self._send, "resume"), drag=slide)
        slid = self._slid if ui.pressed else 0
        canvas.rect(track, "black", radius=12, alpha=0.6)
        canvas.text("slide to unlock", rect=track.moved(32, 0), align="center", size=21, alpha=0.7 - slid / 200)
        knob = Rect(track.x + 4 + slid, track.y + 4, 64, 42)
        canvas.rect(knob, "#e3e6ec", radius=9)
        ui.icon("arrow", knob.center, "#5b6270", 30)

    def _call(self, screen: Rect) -> None:
        ui = self._ui
        canvas = self._ui.canvas
        head = self._band(Rect(0, screen.y, screen.width, 100))
        canvas.text("Unknown", *head.at(0.5, 0.4), anchor="center", size=36)
        canvas.text("incoming call", *head.at(0.5, 0.75), anchor="center", size=15, color="#c4cad6")
        canvas.circle(screen.center, 52, "white", alpha=0.12)
        ui.icon("call", screen.center, size=56)
        foot = self._foot(screen, 92)
        for label, event, color, offset in _CALL_BUTTONS:
            button = Rect.around(foot.center + Vec(offset, 0), 132, 48)
            ui.area(label, button, partial(self._send, event))
            canvas.rect(button, color, radius=11, alpha=0.7 if ui.pressed == label else 1)
            canvas.text(label, rect=button, align="center", size=19, bold=True)

    def _foot(self, screen: Rect, height: float) -> Rect:
        """A band at the bottom, which continues under the home indicator."""
        top = screen.bottom - height
        return self._band(Rect(0, top, screen.width, self._screen.bottom - top))._replace(height=height)

    def _band(self, rect: Rect) -> Rect:
        self._ui.canvas.rect(rect, "#080a10", alpha=0.5)
        return rect


@cache
def _wallpaper() -> Image:
    x, y = np.meshgrid(*(np.linspace(0, 1, side) for side in _WALLPAPER))
    pixels = np.full((*x.shape, 4), (13.0, 20.0, 46.0, 255.0))
    for across, down, spread, color in ((0.1, 0.95, 0.3, (10, 105, 125)), (0.95, 0.2, 0.25, (85, 35, 120))):
        pixels[..., :3] += np.exp(-((x - across) ** 2 + (y - down) ** 2) / spread)[..., None] * color
    return Image(pixels.astype(np.uint8))


def draw_error(ui: ImmediateUI, screen: Rect, safe: Rect, report: ErrorReport, advice: str) -> None:
    """Show an exception on `screen`, inside `safe`: the message, and then the game's lines, innermost first."""
    canvas = ui.canvas
    room = safe.width - 32
    message = report.message[:MAX_MESSAGE]
    canvas.clear("#1d1215")
    canvas.rect((0, 0, screen.width, safe.y + BANNER), "#b3261e")
    with canvas.transform(safe.x, safe.y):
        ui.icon("warning", (26, BANNER / 2), "white")
        canvas.text("The game stopped", 44, BANNER / 2, anchor="left", size=16, bold=True)
        foot = safe.height - canvas.measure(advice, size=12, width=room).y - 24
        canvas.text(advice, rect=(16, foot + 12, room, 0), size=12, color=DIM)
        for size in (15, 13, 11):
            height = canvas.measure(message, size=size, width=room).y
            if BANNER + height + (92 if report.frames else 16) <= foot:
                break
        with canvas.clip((0, BANNER, safe.width, foot - BANNER)):
            canvas.text(message, rect=(16, BANNER + 14, room, height), size=size, color=INK)
            _draw_traceback(ui, report, top=round(BANNER + height + 28), bottom=foot, width=safe.width)


def _draw_traceback(ui: ImmediateUI, report: ErrorReport, top: int, bottom: float, width: float) -> None:
    canvas = ui.canvas
    room = width - 40
    for index, frame in enumerate(report.frames[::-1][:MAX_FRAMES]):
        code = (frame.line or "")[:200]
        code_height = round(canvas.measure(code, size=13, width=room).y)
        card = Rect(10, top, width - 20, 36 + code_height)
        if index and card.bottom > bottom:
            break
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        if frame.name:
            place += f", in {frame.name}"
        place = ui.shortened(place, room, size=12, bold=True)
        canvas.rect(card, "#2d1b1f", radius=6)
        canvas.text(place, 20, top + 8, size=12, bold=True, color=DIM if index else BAD)
        canvas.text(code, rect=(20, top + 27, room, 0), size=13, color=DIM if index else INK)
        top = round(card.bottom + 6)
