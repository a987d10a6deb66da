"""What the phone shows in the game's place: the home screen, the lock screen, a call, and an exception."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from engine.assets.image import Image
from engine.events import FRAME_RATE
from engine.geometry import Rect, Vec
from simulator.window.history import Moment
from simulator.window.surface import BAD, DIM, INK, Surface

Send = Callable[[str], None]

_WALLPAPER = 64, 96
_FRAME = re.compile(r'^  File "(.*)", line (\d+)(?:, in (.*))?\n((?:    .*(?:\n|$))*)', re.MULTILINE)


class SystemScreens:
    def __init__(self, surface: Surface, send: Send) -> None:
        self._surface, self._send = surface, send
        self._slid = 0.0

    def draw(self, screen: Rect, moment: Moment, title: str) -> None:
        surface = self._surface
        surface.picture(_wallpaper(), (0, 0, *_WALLPAPER), screen)
        surface.canvas.rect((0, 0, screen.width, 20), "black", alpha=0.45)
        for bar in range(5):
            surface.canvas.rect((6 + 4 * bar, 13 - 2 * bar, 3, 2 + 2 * bar), INK)
        surface.canvas.rect((screen.right - 29, 5, 21, 10), INK, radius=2, outline=1)
        surface.canvas.rect((screen.right - 27, 7, 15, 6), INK)
        if moment.state == "lock":
            self._lock(screen, moment)
        elif moment.state == "call":
            self._call(screen)
        else:
            self._home(screen, moment, title)

    def _home(self, screen: Rect, moment: Moment, title: str) -> None:
        surface, canvas, has_ended = self._surface, self._surface.canvas, moment.state == "ended"
        icon = Rect(22, 40, 58, 58)
        surface.area("icon", screen, partial(self._send, "relaunch" if has_ended else "resume"))
        canvas.rect(icon.moved(0, 2), "black", radius=13, alpha=0.35)
        canvas.rect(icon, "#c2571a" if surface.pressed else "#f5822a", radius=13)
        with canvas.clip((icon.x, icon.y, icon.width, 27)):
            canvas.rect(icon, "white", radius=13, alpha=0.25)
        canvas.text(title[:1].upper(), rect=icon, align="center", size=34, bold=True)
        canvas.text(
            surface.shortened(title, 90, 12, True), icon.center.x, icon.bottom + 5, anchor="top", size=12, bold=True
        )
        foot = self._band(Rect(0, screen.bottom - 76, screen.width, 76))
        canvas.text(
            "The game has ended" if has_ended else "The game is in the background",
            *foot.at(0.5, 0.36),
            anchor="center",
            size=16,
            bold=True,
        )
        canvas.text(
            f"Tap to {'launch it again' if has_ended else 'go back to it'}",
            *foot.at(0.5, 0.66),
            anchor="center",
            size=13,
            color="#c4cad6",
        )

    def _lock(self, screen: Rect, moment: Moment) -> None:
        surface, canvas = self._surface, self._surface.canvas
        minutes, seconds = divmod(moment.frame // FRAME_RATE, 60)
        head = self._band(Rect(0, 20, screen.width, 100))
        surface.icon("lock", (screen.center.x, 10), size=14)
        canvas.text(f"{minutes}:{seconds:02}", *head.at(0.5, 0.4), anchor="center", size=58)
        canvas.text("since launch", *head.at(0.5, 0.82), anchor="center", size=14, color="#c4cad6")
        track = Rect.around(self._band(Rect(0, screen.bottom - 92, screen.width, 92)).center, 276, 50)

        def slide(point: Vec) -> None:
            self._slid = min(max(point.x - track.x - 36, 0), track.width - 72)

        surface.area("unlock", track, partial(self._send, "resume"), slide)
        slid = self._slid if surface.pressed else 0
        canvas.rect(track, "black", radius=12, alpha=0.6)
        canvas.text("slide to unlock", rect=track.moved(32, 0), align="center", size=21, alpha=0.7 - slid / 200)
        knob = Rect(track.x + 4 + slid, track.y + 4, 64, 42)
        canvas.rect(knob, "#e3e6ec", radius=9)
        surface.icon("arrow", knob.center, "#5b6270", 30)

    def _call(self, screen: Rect) -> None:
        surface, canvas = self._surface, self._surface.canvas
        head = self._band(Rect(0, 20, screen.width, 100))
        canvas.text("Unknown", *head.at(0.5, 0.4), anchor="center", size=36)
        canvas.text("incoming call", *head.at(0.5, 0.75), anchor="center", size=15, color="#c4cad6")
        canvas.circle(screen.center, 52, "white", alpha=0.12)
        surface.icon("call", screen.center, size=56)
        foot = self._band(Rect(0, screen.bottom - 92, screen.width, 92))
        for label, event, color, offset in (("Decline", "resume", "#d93a30", -72), ("Answer", "answer", "#27a74f", 72)):
            button = Rect.around(foot.center + Vec(offset, 0), 132, 48)
            surface.area(label, button, partial(self._send, event))
            canvas.rect(button, color, radius=11, alpha=0.7 if surface.pressed == label else 1)
            canvas.text(label, rect=button, align="center", size=19, bold=True)

    def _band(self, rect: Rect) -> Rect:
        self._surface.canvas.rect(rect, "#080a10", alpha=0.5)
        return rect


def draw_error(surface: Surface, screen: Rect, report: str, advice: str) -> None:
    """`report` is what the terminal got. The message comes first here, and then the game's lines, innermost first."""
    canvas, room = surface.canvas, screen.width - 32
    message = _FRAME.sub("", report).replace("Traceback (most recent call last):\n", "").strip()[:900]
    canvas.clear("#1d1215")
    canvas.rect((0, 0, screen.width, 44), "#b3261e")
    surface.icon("warning", (26, 22), "white")
    canvas.text("The game stopped", 44, 22, anchor="left", size=16, bold=True)
    foot = screen.bottom - canvas.measure(advice, size=12, width=room).y - 24
    frames = _FRAME.findall(report)[::-1]
    for size in (15, 13, 11):
        height = canvas.measure(message, size=size, width=room).y
        if 60 + height + 76 * bool(frames) <= foot:
            break
    with canvas.clip((0, 44, screen.width, foot - 44)):
        canvas.text(message, rect=(16, 58, room, height), size=size, color=INK)
        top = round(58 + height + 14)
        for index, (file, line, function, source) in enumerate(frames[:8]):
            code = source.strip().partition("\n")[0][:200]
            card = Rect(10, top, screen.width - 20, 36 + round(canvas.measure(code, size=13, width=room - 8).y))
            if index and card.bottom > foot:
                break
            canvas.rect(card, "#2d1b1f", radius=6)
            place = f"{Path(file).name}, line {line}" + f", in {function}" * bool(function)
            canvas.text(
                surface.shortened(place, room - 8, 12, True),
                20,
                top + 8,
                size=12,
                bold=True,
                color=DIM if index else BAD,
            )
            canvas.text(code, rect=(20, top + 27, room - 8, 0), size=13, color=DIM if index else INK)
            top = round(card.bottom + 6)
    canvas.text(advice, rect=(16, foot + 12, room, 0), size=12, color=DIM)


@cache
def _wallpaper() -> Image:
    x, y = np.meshgrid(*(np.linspace(0, 1, side) for side in _WALLPAPER))
    pixels = np.full((*x.shape, 4), (13.0, 20.0, 46.0, 255.0))
    for across, down, spread, color in ((0.1, 0.95, 0.3, (10, 105, 125)), (0.95, 0.2, 0.25, (85, 35, 120))):
        pixels[..., :3] += np.exp(-((x - across) ** 2 + (y - down) ** 2) / spread)[..., None] * color
    return Image(pixels.astype(np.uint8))
