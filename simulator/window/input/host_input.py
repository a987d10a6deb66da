"""Translates pyglet's mouse and key events, which differ between systems, into calls to `Controls`."""

from __future__ import annotations

import sys
from collections.abc import Callable

from pyglet.window import key, mouse

from engine.geometry.vectors import Vec
from simulator.window.input.controls import MODIFIER_KEYS, Controls
from simulator.window.views.stage import Stage

_KEY_NAMES = {
    "return": "enter",
    "num_enter": "enter",
    "equal": "=",
    "minus": "-",
    "lshift": "shift",
    "rshift": "shift",
    "lalt": "alt",
    "ralt": "alt",
    "loption": "alt",
    "roption": "alt",
    "lmeta": "alt",
    "rmeta": "alt",
    "lctrl": "ctrl",
    "rctrl": "ctrl",
    "lcommand": "ctrl",
    "rcommand": "ctrl",
}
_MODIFIERS = {"shift": key.MOD_SHIFT, "alt": key.MOD_ALT | key.MOD_OPTION, "ctrl": key.MOD_CTRL | key.MOD_COMMAND}
_BUTTONS = {"left": mouse.LEFT, "right": mouse.RIGHT}


class HostInput:
    """A pyglet event handler. `wake` is called at each event, and `system` is a value of `sys.platform`."""

    def __init__(self, controls: Controls, stage: Stage, wake: Callable[[], None], system: str = sys.platform) -> None:
        self._controls = controls
        self._stage = stage
        self._wake = wake
        self._system = system
        self._held: set[str] = set()
        self._early_text = ""  # on macOS, text that waits for its key press
        self._high_surrogate = ""  # on Windows, the first half of a character such as an emoji

    def flush(self) -> None:
        """Deliver text that no key press has followed, such as a held key's repeats. Call it before each tick."""
        if text := self._early_text:
            self._early_text = ""
            self._controls.text(text)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        for name in _names(_BUTTONS, button):
            self._controls.press(self._point(x, y), name, _names(_MODIFIERS, modifiers))

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        held = list(_BUTTONS) if self._system == "darwin" else _names(_BUTTONS, buttons)  # macOS names only one
        self._controls.move(self._point(x, y), held, _names(_MODIFIERS, modifiers))

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self._controls.move(self._point(x, y))

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._wake()
        for name in _names(_BUTTONS, button):
            self._controls.release(name)

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._wake()
        self._controls.leave()

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        if self._system == "darwin":  # pyglet negates it there
            up = -up
        if up or across:  # macOS turns the wheel sideways while Shift is down
            self._controls.scroll(self._point(x, y), up or across)

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        name = self._key_name(symbol)
        self._held.add(name)
        self._controls.key_down(name, _names(_MODIFIERS, modifiers))
        self.flush()
        return True  # or Escape closes the window

    def on_key_release(self, symbol: int | None, modifiers: int) -> None:
        self.flush()
        names = {self._key_name(symbol)}
        if symbol in (key.LCOMMAND, key.RCOMMAND):  # macOS reports no other key's release while Cmd is down
            names |= self._held - MODIFIER_KEYS
        self._held -= names
        for name in sorted(names):
            self._controls.key_up(name)

    def on_text(self, text: str) -> None:
        self._wake()
        self.flush()
        text = self._high_surrogate + text.replace("\r", "\n")
        self._high_surrogate = ""
        if "\ud800" <= text[-1:] <= "\udbff":
            self._high_surrogate = text[-1]
            text = text[:-1]
        self._early_text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if self._system != "darwin":
            self.flush()

    def on_text_motion(self, motion: int) -> None:
        if motion == key.MOTION_BACKSPACE:
            self.on_text("\b")

    on_text_motion_select = on_text_motion

    def on_file_drop(self, x: float, y: float, paths: list[str]) -> None:
        self._wake()
        self._controls.drop(paths)

    def on_deactivate(self) -> None:
        self.flush()
        self._held.clear()
        self._controls.lose_focus()

    on_hide = on_deactivate

    def _point(self, x: float, y: float) -> Vec:
        """The middle of the pixel. pyglet counts rows from the bottom: on X11 from 0, and elsewhere from 1."""
        self._wake()
        row_from_bottom = y if self._system in ("darwin", "win32") else y + 1
        ratio = self._stage.ratio
        return Vec(x + 0.5, round(self._stage.size[1] * ratio) - row_from_bottom + 0.5) / ratio

    def _key_name(self, symbol: int | None) -> str:
        """macOS gives None for a key that pyglet has no name for."""
        self._wake()
        name = "" if symbol is None else key.symbol_string(symbol).lower().lstrip("_")
        return _KEY_NAMES.get(name, name)


def _names(masks: dict[str, int], bits: int) -> list[str]:
    return [name for name, mask in masks.items() if bits & mask]
