"""Typing in a browser: keeps the page's hidden text field (page/typing.js) and the game's text the same."""

from __future__ import annotations

from typing import Any, NamedTuple

from engine.input.controls import Text
from simulator.device.device import Device
from simulator.web.host.browser import Browser, PagePlacement


class _Mirrored(NamedTuple):
    """What is being edited."""

    text: str  # before the caret
    label: str | None  # of the control; None if the layers' `on_text` gets the typing


def keystrokes(before: str, after: str) -> str:
    """The backspaces and characters that turn one text into the other."""
    backspace = Text("\b")
    deleted = ""
    while not after.startswith(before):
        before = backspace.edit(before)
        deleted += backspace
    return deleted + after[len(before) :]


class PageTyping:
    """Turns edits of the page's field into `text` events.

    A correction or a composition replaces text that was typed earlier. The difference is taken from what the game's
    control holds, so it is right even when the control has a limit, or the game has changed its value.
    """

    def __init__(self, browser: Browser, device: Device) -> None:
        self._browser = browser
        self._device = device
        self._is_open = False
        self._shown: _Mirrored | None = None  # what the page's field is known to hold
        self._sent = ""  # what the game's text will be, once the events so far are delivered
        self._unsent = ""
        self._covered: int | None = None  # points, once the page has said that the phone has its own keyboard

    @property
    def awaits_system_keyboard(self) -> bool:
        """Whether the latest frame has the edge of the drawn keyboard, which a phone with its own should not show."""
        return self._covered is not None and self._device.keyboard.system_height is None

    def edit(self, text: str) -> None:
        """The page's field now holds this."""
        if not self._is_open:
            return
        self._unsent += keystrokes(self._sent, text)
        self._sent = text
        self._shown = None

    def press(self, character: str) -> None:
        """A key that does not change the page's field, such as return, was pressed."""
        self._unsent += character
        self._shown = None
        if character == "\n":
            self._sent = ""

    def cover(self, top: float | None, placement: PagePlacement) -> None:
        """The phone's own keyboard covers the page from this height down, or nothing."""
        self._covered = 0
        if top is not None and not placement.quarter_turns:  # a turned canvas has it along another side
            mapping = self._device.mapping
            y = mapping.to_game(*placement.to_panel(0, top)).y
            self._covered = round((mapping.viewport.height - y) * mapping.points_per_unit)

    def take_events(self) -> list[tuple[str, dict[str, Any]]]:
        """The events for the next step."""
        events: list[tuple[str, dict[str, Any]]] = []
        if self._is_open and self._covered not in (None, self._device.keyboard.system_height):
            events.append(("system_keyboard", {"height": self._covered}))
        if self._is_open and self._unsent:
            events.append(("text", {"text": self._unsent}))
        self._unsent = ""
        return events

    def after_step(self) -> None:
        """Open or close the page's field with the game's keyboard, and give it the game's text."""
        if self._device.keyboard.visible:
            self._is_open = True
            mirrored = self._mirrored()
            self._sent = mirrored.text
            if mirrored != self._shown:
                self._shown = mirrored
                self._browser.open_typing(*mirrored)
        elif self._is_open:
            self._is_open = False
            self._shown = None
            self._sent = ""
            self._covered = None
            self._browser.close_typing()

    def _mirrored(self) -> _Mirrored:
        runtime = self._device.runtime
        control = runtime.text_focus.control if runtime else None
        value = getattr(control, "value", None)
        if not isinstance(value, str):
            return _Mirrored(self._sent, None)
        return _Mirrored(value[: getattr(control, "caret", None)], str(getattr(control, "label", "")))
