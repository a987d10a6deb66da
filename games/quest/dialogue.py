"""`Dialogue`: somebody speaks, a page to a tap."""

from collections.abc import Sequence
from functools import partial

from engine import Canvas, Event, Rect, Sound, Vec

from .look import GOLD, Key, art, panel, write
from .scene import STAGE, Popup

BOX = Rect(8, 212, 464, 102)
PORTRAIT, SPEECH = BOX.inset(8).columns([68, "*"], gap=10)
WORDS = Rect(SPEECH.x, SPEECH.y + 20, 350, 66)  # three lines, clear of the arrow
KEY_HEIGHT = 44
KEY_GAP = 4


class Dialogue(Popup):
    """A script shows it with `await self.stack.ask(…)`, which gives the one of `choices` that the player took."""

    event_filter = Event.INPUT  # the scene behind stays alive

    def __init__(self, speaker: str, *pages: str, face: str = "", choices: Sequence[str] = ()) -> None:
        self.speaker = speaker
        self.pages = pages  # that are still to be read
        self.letters = 0
        self.face = art(face or f"{speaker.lower()}?", *PORTRAIT.center, fps=2)
        self.face.scale = 4 if self.face.height <= 48 else 2
        self.panels = [panel(BOX), panel(PORTRAIT, "portrait")]
        self.arrow = art("diamond", BOX.right - 18, BOX.bottom - 16, scale=0.5, color=GOLD)
        height = len(choices) * (KEY_HEIGHT + KEY_GAP)
        column = Rect(BOX.right - 150, BOX.y - height, 150, height)
        self.choices = []
        if choices:
            for choice, row in zip(choices, column.rows([KEY_HEIGHT] * len(choices), gap=KEY_GAP), strict=True):
                self.choices.append(Key(choice, row, partial(self.exit, choice)))

    @property
    def origin(self) -> Vec:
        """The stage stands on the bottom of the safe area."""
        return Vec(super().origin.x, int(self.device.safe_area.bottom) - STAGE.height)

    @property
    def spoken(self) -> bool:
        return self.letters >= len(self.pages[0])

    def on_update(self) -> None:
        self.letters += 1
        if not self.spoken and self.letters % 4 == 1:
            Sound("sounds/talk").play()

    def on_click(self) -> None:
        if not self.spoken:
            self.letters = len(self.pages[0])
        elif len(self.pages) > 1:
            self.pages = self.pages[1:]
            self.letters = 0
        elif not self.choices:
            self.exit()

    def on_key_down(self, key: str) -> None:
        if key in ("enter", "space", "pad_a"):
            self.on_click()

    def draw(self, canvas: Canvas) -> None:
        canvas.draw(self.panels)
        with canvas.clip(PORTRAIT.inset(4)):
            canvas.draw(self.face)
        write(canvas, self.speaker, SPEECH.x, SPEECH.y - 2, GOLD)
        write(canvas, self.pages[0], rect=WORDS, reveal=self.letters)
        if not self.spoken:
            return
        if self.choices and len(self.pages) == 1:
            with canvas.transform(y=-66 if self.is_folded_across else 0):
                canvas.draw(self.choices)
        elif self.letters % 40 < 28:  # it blinks
            canvas.draw(self.arrow)
