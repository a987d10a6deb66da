"""`KeySender`: turns a computer's keyboard and controllers into hardware events, for the window and the page alike."""

from __future__ import annotations

from collections.abc import Callable, Collection

from engine.geometry.vectors import Vec
from engine.input.keys import KEYS
from simulator.device.services.keys import Keys

STICK_DEAD_ZONE = 0.2  # a worn stick rests this far from its centre
STICK_STEPS = 20  # on each side of the centre; a finer stick would tremble, and fill the recording


class KeySender:
    """Sends only what the game uses, so that the host may use the other keys, and a recording holds none of them."""

    def __init__(self, send: Callable[..., None]) -> None:
        self._send = send
        self._on_keyboard: set[str] = set()  # as the game has them
        self._on_pad: set[str] = set()  # likewise; the pad's cross is the arrows
        self._pad_buttons: Collection[str] = ()  # all that are down, used or not
        self.stick = Vec()
        """Where the controller's stick is, in whole steps, whether or not the game has a joystick."""
        self._sent_stick = Vec()

    def key_down(self, key: str, service: Keys) -> bool:
        """A key went down. Returns whether it is the game's."""
        return self._press(key, self._on_keyboard, service)

    def key_up(self, key: str) -> None:
        """A key came up."""
        self._release(key, self._on_keyboard)

    def set_pad(self, buttons: Collection[str], stick: Vec, service: Keys) -> None:
        """The controllers are now like this. It is called before each step, since a joystick may have appeared."""
        for key in sorted(self._on_pad.difference(buttons)):
            self._release(key, self._on_pad)
        for key in sorted(buttons):
            if key not in self._pad_buttons:
                self._press(key, self._on_pad, service)
        self._pad_buttons = buttons
        x, y = stick.limited(1) * STICK_STEPS if stick.length >= STICK_DEAD_ZONE else Vec()
        self.stick = Vec(round(x) / STICK_STEPS, round(y) / STICK_STEPS)
        stick = self.stick if self.stick and service.device.active and service.has_joystick() else Vec()
        if stick != self._sent_stick:
            self._sent_stick = stick
            self._send("stick", x=stick.x, y=stick.y)

    def release_all(self) -> None:
        """The host has lost the focus, so it will hear of no release."""
        if self._on_keyboard or self._on_pad or self._sent_stick:
            self._send("release_keys")
        self._on_keyboard.clear()
        self._on_pad.clear()
        self.stick = Vec()
        self._sent_stick = Vec()

    def _press(self, key: str, source: set[str], service: Keys) -> bool:
        if key not in KEYS or not service.uses(key):
            return False
        source.add(key)
        self._send("key_down", key=key)
        return True

    def _release(self, key: str, source: set[str]) -> None:
        if key in source:
            source.remove(key)
            if key not in self._on_keyboard and key not in self._on_pad:
                self._send("key_up", key=key)
