"""The cards that lie over a flight."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from engine import Button, Canvas, Event, Pinch, Rect, Screen

from .caves import CAVES, Cave
from .style import AMBER, GO_KEYS, SLATE, clock, draw_card, draw_note, draw_stars, shrunk_to_fit


class Overlay(Screen):
    event_filter = Event.ALL ^ Event.RENDER
    popup = True
    transition_on = 0.15


class Briefing(Overlay):
    """Names the cave, which the player can look over by pinching."""

    def __init__(self, cave: Cave, zoom: Callable[[Pinch], None]) -> None:
        self.cave = cave
        self.zoom = zoom

    def on_render(self, canvas: Canvas) -> None:
        safe = self.device.safe_area
        _, strip, _ = safe.rows(["*", 128, 10])
        card = Rect.around(strip.center, 280, strip.height)
        with shrunk_to_fit(canvas, card, safe):
            hint, prompt, _ = draw_card(canvas, card, self.cave.name).rows([36, "*", 2])
            draw_note(canvas, hint, f"{self.cave.hint}\nTilt to fly. Pinch to zoom.")
            canvas.text("Tap to launch", rect=prompt, align="center", bold=True, color="#ffc93c")

    def on_pinch(self, pinch: Pinch) -> None:
        self.zoom(pinch)

    def on_click(self) -> None:
        self.exit()

    def on_key_down(self, key: str) -> None:
        if key in GO_KEYS:
            self.exit()


class Choice(Overlay):
    """A card with a button for each of `choices`. Its result is the one that the player took."""

    heading = ""
    choices: tuple[str, ...] = ()
    details_height = 4

    def on_render(self, canvas: Canvas) -> None:
        room = self.device.clear_area
        menu_height = 54 * len(self.choices)
        card = Rect.around(room.center, 244, 66 + self.details_height + menu_height)
        with shrunk_to_fit(canvas, card, room):
            details, menu, _ = draw_card(canvas, card, self.heading).rows([self.details_height, menu_height, "*"])
            self.draw_details(canvas, details)
            for choice, row in zip(self.choices, menu.inset(22, 5).rows(len(self.choices), gap=10), strict=True):
                choose = partial(self.exit, choice)
                if choice == self.choices[0]:
                    canvas.draw(Button(choice, choose, rect=row, color=AMBER, key=GO_KEYS))
                else:
                    canvas.draw(Button(choice, choose, rect=row, color=SLATE))

    def draw_details(self, canvas: Canvas, area: Rect) -> None:
        """Draw what lies between the heading and the buttons."""


class Pause(Choice):
    heading = "Paused"
    choices = ("Resume", "Restart", "Caves")


class Result(Choice):
    event_filter = Event.INPUT  # the cave lives on behind it

    def __init__(self, cave: Cave, seconds: float | None, best: float | None) -> None:
        """`seconds` is None after a wreck, and `best` is the time that there was to beat."""
        self.cave = cave
        self.seconds = seconds
        self.best = best
        self.choices = ("Try again", "Caves")
        self.details_height = 68
        if seconds is None:
            self.heading = "Wrecked"
            self.details_height = 36
        elif cave is CAVES[-1]:
            self.heading = "Daylight at last!"
        else:
            self.heading = "Escaped!"
            self.choices = ("Next cave", *self.choices)

    def draw_details(self, canvas: Canvas, area: Rect) -> None:
        if self.seconds is None:
            draw_note(canvas, area, "Crystals repair the hull.")
            return
        verdict = "a new best"
        if self.best and self.best <= self.seconds:
            verdict = f"best {clock(self.best)}"
        stars, time = area.rows([36, "*"], gap=4)
        draw_stars(canvas, stars, self.cave.stars(self.seconds))
        draw_note(canvas, time, f"{clock(self.seconds)} · {verdict}")
