"""Where the host's mouse and keys go: to a button, the glass, the phone's body or a command."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING

from engine.geometry import Vec
from simulator.window.commands import BY_KEY
from simulator.window.fingers import Drag
from simulator.window.posture import ARROWS, Tilt

if TYPE_CHECKING:
    from simulator.window.app import App

FULL_TILT_DRAG = 110  # points
SCROLL_POINTS = 30

Modifiers = Collection[str]  # of "shift", "alt", and "ctrl", which is also Cmd


class Controls:
    """Points are the window's. Buttons are "left" and "right", and keys have the names that `--key` takes."""

    def __init__(self, app: App) -> None:
        self._app = app
        self.pointer: Vec | None = None
        self._held: set[str] = set()
        self._drags: dict[str, tuple[Drag, Callable[[Vec], Vec]]] = {}
        self._taken: str | None = None  # a key that is a command or a finger, and so types nothing

    @property
    def hovering(self) -> Vec | None:
        """Where on the panel a finger would come down."""
        return None if self._drags else self._on_panel(self.pointer)

    @property
    def pairing(self) -> bool:
        return "alt" in self._held

    def press(self, point: Vec, button: str, modifiers: Modifiers = ()) -> None:
        app = self._app
        self.release(button)
        app.motion.finish_turn()
        self.pointer, on_panel = point, self._on_panel(point)
        drag: Drag | None = None
        convert: Callable[[Vec], Vec] = Vec._make
        if app.chrome.area_at(point):
            drag = app.chrome.press(point) if button == "left" else None
        elif on_panel is not None and app.shows_game:
            drag = app.fingers.press(on_panel, pair="alt" in modifiers or "ctrl" in modifiers, pin=button == "right")
            convert = self._to_panel
        elif on_panel is not None:
            drag, convert = app.glass.press(self._to_glass(point)), self._to_glass
        elif app.case.body.contains(self._to_panel(point)):
            app.machine.take_over()
            drag = _BodyDrag(app.phone.tilt, point)
        if drag:
            self._drags[button] = drag, convert
        app.stale = True

    def move(self, point: Vec, buttons: Collection[str] = (), modifiers: Modifiers = ()) -> None:
        app, before = self._app, self.hovering
        self.pointer = point
        for button, (drag, convert) in list(self._drags.items()):
            if button in buttons:
                drag.move(convert(point), "shift" in modifiers)
            else:  # the system lost its release
                self.release(button)
        if before is not None and self.pairing and "shift" in self._held:
            app.fingers.move_pivot(self._to_panel(point) - before)
        hover_changed = app.chrome.hover(None if self._drags else point)
        app.stale |= hover_changed or bool(self._drags) or before != self.hovering

    def release(self, button: str) -> None:
        if button in self._drags:
            self._drags.pop(button)[0].release()
            self._app.chrome.hover(self.pointer)
            self._app.stale = True

    def leave(self) -> None:
        self.pointer = None
        self._app.chrome.hover(None)
        self._app.stale = True

    def scroll(self, point: Vec, notches: float) -> None:
        app, on_panel = self._app, self._on_panel(point)
        if app.inspector.open and app.layout.inspector.contains(point):
            app.inspector.scroll -= notches * SCROLL_POINTS
        elif on_panel is not None and app.shows_game and app.machine.live and not app.chrome.area_at(point):
            app.fingers.wheel(on_panel, notches, "shift" in self._held, app.now)
        app.stale = True

    def key_down(self, key: str, modifiers: Modifiers = ()) -> None:
        app = self._app
        self._held.add(key)
        self._taken, app.stale = None, True
        if "ctrl" in modifiers:
            shifted = BY_KEY.get(f"ctrl+shift+{key}") if "shift" in modifiers else None
            # With Alt it is AltGr, which types.
            if "alt" not in modifiers and (command := shifted or BY_KEY.get(f"ctrl+{key}")):
                self._taken = key
                app.perform(command)
        elif key in ("escape", "f1"):
            app.perform(BY_KEY[key])
        elif key in app.keys and not self._typing:
            self._taken = key
            self._press_key_finger(key)
        elif key in ARROWS and not app.lesson:
            app.phone.tilt.arrows.add(key)

    def key_up(self, key: str) -> None:
        app = self._app
        # X11 names a key by what it types, so with Shift pressed meanwhile "1" comes up as "exclam".
        renamed = [held for held in self._held if held.isdigit() or held in ("comma", "period", "slash")]
        for name in [key] if key in self._held else renamed:
            self._held.discard(name)
            app.fingers.release_key(name)
            app.phone.tilt.arrows.discard(name)
        app.stale = True

    def text(self, text: str) -> None:
        """What the host's keys type, with "\\n" for return and "\\b" for backspace."""
        app = self._app
        if self._taken in self._held:
            return
        if app.lesson:
            app.attempt(partial(app.lesson.type, text))
        elif self._typing:
            app.machine.send("text", text=text)
        elif len(text) == 1 and text in BY_KEY:
            app.perform(BY_KEY[text])
        app.stale = True

    def drop(self, paths: Sequence[str]) -> None:
        if paths:
            self._app.attempt(partial(self._app.phone.photo, paths[0]))

    def lose_focus(self) -> None:
        """No release will come for what is held now."""
        app = self._app
        self._held, self._drags = set(), {}
        app.fingers.cancel_all()
        app.phone.tilt.let_go()
        app.chrome.pressed = app.glass.pressed = None
        app.stale = True

    @property
    def _typing(self) -> bool:
        machine = self._app.machine
        keyboard_is_up = machine.live and not machine.paused and machine.session.device.keyboard.visible
        return self._app.lesson is not None or (keyboard_is_up and machine.moment.state == "active")

    def _press_key_finger(self, key: str) -> None:
        app = self._app
        raw = app.key_points().get(key)
        if raw is None:
            app.notices.say(f"The point of --key {key} is off the screen in this orientation")
        elif app.shows_game:
            app.fingers.press_key(key, raw)

    def _to_panel(self, point: Vec) -> Vec:
        return self._app.layout.to_panel(point)

    def _to_glass(self, point: Vec) -> Vec:
        return self._app.panel.to_game(self._app.glass_orientation, *self._to_panel(point))

    def _on_panel(self, point: Vec | None) -> Vec | None:
        raw = None if point is None else self._to_panel(point)
        return raw if raw is not None and self._app.case.panel.contains(raw) else None


class _BodyDrag(Drag):
    def __init__(self, tilt: Tilt, start: Vec) -> None:
        self._tilt, self._start = tilt, start

    def move(self, point: Vec, shift: bool) -> None:
        self._tilt.dragged = (point - self._start) / FULL_TILT_DRAG

    def release(self) -> None:
        self._tilt.dragged = Vec()
