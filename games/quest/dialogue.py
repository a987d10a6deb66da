"""`Dialogue`: somebody speaks, a page to a tap."""

import textwrap
from collections.abc import Mapping

from engine import Canvas, Event, Sound, Vec

from .look import GOLD, Action, Key, art, nothing, panel, write
from .scene import Popup

LETTERS_A_LINE = 40


class Dialogue(Popup):
    """`choices` are offered on the last page; without any, a tap there ends it and calls `then`."""

    event_filter = Event.INPUT  # the scene behind stays alive

    def __init__(
        self,
        speaker: str,
        *pages: str,
        face: str = "",
        choices: Mapping[str, Action] | None = None,
        then: Action = nothing,
    ) -> None:
        self.speaker = speaker
        self.then = then
        self.letters = 0
        self.pages = [textwrap.fill(page, LETTERS_A_LINE) for page in pages]
        self.face = art(face or f"{speaker.lower()}?", 50, 263, fps=2)
        self.face.scale = 4 if self.face.height <= 48 else 2
        self.panels = [panel((8, 212, 464, 102)), panel((16, 220, 68, 86), "portrait")]
        self.arrow = art("diamond", 454, 298, scale=0.5, color=GOLD)
        self.choices = [
            Key(text, (322, 164 - 48 * row, 150, 44), self.closing(action))
            for row, (text, action) in enumerate(reversed([*(choices or {}).items()]))
        ]

    @property
    def origin(self) -> Vec:
        """The stage stands on the bottom of the safe area."""
        return Vec(super().origin.x, int(self.device.safe_area.bottom) - 320)

    @property
    def spoken(self) -> bool:
        return self.letters >= len(self.pages[0])

    def closing(self, action: Action) -> Action:
        return lambda: (self.exit(), action())

    def on_update(self, dt: float) -> None:
        self.letters += 1
        if not self.spoken and self.letters % 4 == 1:
            Sound("sounds/talk").play()

    def on_click(self) -> None:
        if not self.spoken:
            self.letters = len(self.pages[0])
        elif self.pages[1:]:
            self.pages = self.pages[1:]
            self.letters = 0
        elif not self.choices:
            self.exit()
            self.then()

    def on_key_down(self, key: str) -> None:
        if key in ("enter", "space", "pad_a"):
            self.on_click()

    def draw(self, canvas: Canvas) -> None:
        canvas.draw(self.panels)
        with canvas.clip((20, 224, 60, 78)):
            canvas.draw(self.face)
        write(canvas, self.speaker, 94, 218, GOLD)
        write(canvas, self.pages[0][: self.letters], 94, 240)
        if self.spoken and self.choices and not self.pages[1:]:
            with canvas.transform(y=-66 if self.is_folded_across else 0):
                canvas.draw(self.choices)
        elif self.spoken and self.letters % 40 < 28:
            canvas.draw(self.arrow)
