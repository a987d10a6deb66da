"""The cards that lie over a flight."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from engine import Button, Canvas, Event, Menu, Pinch, Rect, Screen, Vec

from .caves import CAVES
from .style import AMBER, GO_KEYS, SLATE, clock, draw_card, draw_note, draw_stars, shrunk_to_fit

if TYPE_CHECKING:
    from .flight import Flight


class Overlay(Screen):
    event_filter = Event.ALL ^ Event.RENDER
    popup = True
    transition_on = 0.15

    def __init__(self, flight: Flight) -> None:
        self.flight = flight

    def fly(self, number: int) -> None:
        self.exit()
        self.flight.restart(number)

    def leave(self) -> None:
        self.exit()
        self.flight.exit()

    @contextmanager
    def menu(self, canvas: Canvas, heading: str, gap: int, items: dict[str, Callable[[], None]]) -> Iterator[Vec]:
        """Draws a card of buttons. The block draws in the gap under its heading, and is given the gap's middle."""
        items = {**items, "Caves": self.leave}
        room = self.device.clear_area
        card = Rect.around(room.center, 244, 66 + gap + 54 * len(items))
        menu = Menu(items, rect=(card.x, card.y + 50 + gap, card.width, 54 * len(items)), color=SLATE)
        first = next(iter(items))
        menu.buttons[first] = Button(first, items[first], color=AMBER, key=GO_KEYS)
        with shrunk_to_fit(canvas, card, room):
            draw_card(canvas, card, heading)
            canvas.draw(menu)
            yield Vec(card.center.x, card.y + 50 + gap / 2)


class Briefing(Overlay):
    def on_render(self, canvas: Canvas) -> None:
        safe = self.device.safe_area
        card = Rect(safe.center.x - 140, safe.bottom - 138, 280, 128)
        with shrunk_to_fit(canvas, card, safe):
            draw_card(canvas, card, self.flight.cave.name)
            draw_note(canvas, card.at(0.5, 0.53), f"{self.flight.cave.hint}\nTilt to fly. Pinch to zoom.")
            canvas.text("Tap to launch", *card.at(0.5, 0.83), anchor="center", bold=True, color="#ffc93c")

    def on_pinch(self, pinch: Pinch) -> None:
        self.flight.on_pinch(pinch)

    def on_click(self) -> None:
        self.exit()

    def on_key_down(self, key: str) -> None:
        if key in GO_KEYS:
            self.exit()


class Pause(Overlay):
    def on_remove(self) -> None:
        self.flight.rest = self.device.accelerometer  # the player may have shifted meanwhile

    def on_render(self, canvas: Canvas) -> None:
        with self.menu(canvas, "Paused", 4, {"Resume": self.exit, "Restart": lambda: self.fly(self.flight.number)}):
            pass


class Result(Overlay):
    event_filter = Event.INPUT  # the cave lives on behind it

    def __init__(self, flight: Flight, seconds: float | None, best: float | None) -> None:
        """`seconds` is None after a wreck, and `best` is the time that there was to beat."""
        self.flight = flight
        self.seconds = seconds
        self.best = best

    def on_render(self, canvas: Canvas) -> None:
        number = self.flight.number
        cave = self.flight.cave
        again = {"Try again": lambda: self.fly(number)}
        if self.seconds is None:
            with self.menu(canvas, "Wrecked", 36, again) as middle:
                draw_note(canvas, middle, "Crystals repair the hull.")
            return
        onward = {"Next cave": lambda: self.fly(number + 1)} if cave is not CAVES[-1] else {}
        verdict = f"best {clock(self.best)}" if self.best and self.best <= self.seconds else "a new best"
        with self.menu(canvas, "Escaped!" if onward else "Daylight at last!", 68, onward | again) as middle:
            draw_stars(canvas, middle - (0, 16), cave.stars(self.seconds))
            draw_note(canvas, middle + Vec(0, 20), f"{clock(self.seconds)} · {verdict}")
