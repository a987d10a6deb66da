"""Routes the host's mouse and keys to a widget, the screen, the game, the device's body or a command."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from engine.geometry.vectors import Vec
from engine.input.keys import ARROWS
from simulator.device.key_sender import KeySender
from simulator.device.tilt import FULL_TILT_DRAG, Tilt
from simulator.replay.timeline import Seeking, Timeline
from simulator.window.input.commands import BY_KEY, Perform
from simulator.window.input.fingers import Drag, Fingers
from simulator.window.input.key_fingers import panel_points
from simulator.window.views.device_screen import DeviceScreen
from simulator.window.views.immediate_ui import ImmediateUI
from simulator.window.views.popups import DevicePicker
from simulator.window.views.stage import Stage

MODIFIER_KEYS = {"shift", "alt", "ctrl"}  # "ctrl" is also Cmd

Modifiers = Collection[str]


class Markers(NamedTuple):
    """What the window draws over the game for the mouse and the keys, at points of the panel."""

    keys: dict[str, Vec]
    hovering: tuple[Vec, ...]  # where a press would put its fingers
    pivot: Vec | None
    pinned: frozenset[int]


class Controls:
    """The handlers of input. Points are the window's, buttons are "left" and "right", and keys are as for `--key`."""

    def __init__(
        self,
        timeline: Timeline,
        stage: Stage,
        screen: DeviceScreen,
        ui: ImmediateUI,
        picker: DevicePicker,
        tilt: Tilt,
        keys: Mapping[str, Vec],
        perform: Perform,
    ) -> None:
        self._timeline = timeline
        self._stage = stage
        self._screen = screen
        self._ui = ui
        self._picker = picker
        self._tilt = tilt
        self._keys = keys
        self._perform = perform
        self.fingers = Fingers(timeline, stage.layout.bezel.panel)
        self._game_keys = KeySender(timeline.send)
        self.revision = 0  # goes up at each input that may change what the window shows
        self._now = 0.0
        self._pointer: Vec | None = None
        self._held: set[str] = set()
        self._drags: dict[str, tuple[Drag, Callable[[Vec], Vec]]] = {}
        self._taken: str | None = None  # a key that is a command, a finger or the game's, and so types nothing

    def update(self, now: float) -> None:
        """Lift the fingers whose time is over, and forget those that the device has cancelled."""
        self._now = now
        self.fingers.update(now, self._stage.layout.bezel.panel)
        self.fingers.keep_only(self._timeline.fingers_alive())

    def markers(self) -> Markers:
        """The markers as they are now."""
        first = self._hovering
        keys = panel_points(self._keys, self._timeline.record.mapping)
        pinned = frozenset(self.fingers.pinned)
        if first is None:
            return Markers(keys, hovering=(), pivot=None, pinned=pinned)
        if "alt" in self._held:
            return Markers(keys, hovering=(first, self.fingers.mirror(first)), pivot=self.fingers.pivot, pinned=pinned)
        return Markers(keys, hovering=(first,), pivot=None, pinned=pinned)

    def press(self, point: Vec, button: str, modifiers: Modifiers = ()) -> None:
        """A mouse button went down."""
        self.release(button)
        self._stage.motion.finish_turn()
        self._pointer = point
        on_panel = self._on_panel(point)
        drag: Drag | None = None
        convert: Callable[[Vec], Vec] = Vec._make
        if self._ui.area_at(point):
            if button == "left":
                drag = self._ui.press(point)
        elif on_panel is not None and self._screen.shows_game:
            drag = self.fingers.press(on_panel, pair="alt" in modifiers or "ctrl" in modifiers, pin=button == "right")
            convert = self._to_panel
        elif on_panel is not None:
            drag = self._screen.ui.press(self._to_screen(point))
            convert = self._to_screen
        elif self._stage.layout.bezel.body.contains(self._to_panel(point)):
            self._timeline.take_over()
            drag = _BodyDrag(self._tilt, point)
        if drag:
            self._drags[button] = drag, convert
        self.revision += 1

    def move(self, point: Vec, buttons: Collection[str] = (), modifiers: Modifiers = ()) -> None:
        """The mouse moved, with these buttons down."""
        before = self._hovering
        self._pointer = point
        for button, (drag, convert) in list(self._drags.items()):
            if button in buttons:
                drag.move(convert(point), "shift" in modifiers)
            else:  # the system lost its release
                self.release(button)
        if before is not None and self._held >= {"alt", "shift"}:
            self.fingers.move_pivot(self._to_panel(point) - before)
        has_new_hover = self._ui.hover(None if self._drags else point)
        if has_new_hover or self._drags or before != self._hovering:
            self.revision += 1

    def release(self, button: str) -> None:
        """A mouse button came up."""
        if button in self._drags:
            drag, _ = self._drags.pop(button)
            drag.release()
            self._ui.hover(self._pointer)
            self.revision += 1

    def leave(self) -> None:
        """The pointer left the window."""
        self._pointer = None
        self._ui.hover(None)
        self.revision += 1

    def scroll(self, point: Vec, notches: float) -> None:
        """The wheel turned; up is positive."""
        on_panel = self._on_panel(point)
        if self._ui.area_at(point):
            self._ui.scroll(point, notches)
        elif on_panel is not None and self._screen.shows_game and self._timeline.live:
            self.fingers.wheel(on_panel, notches, "shift" in self._held, self._now)
        self.revision += 1

    def key_down(self, key: str, modifiers: Modifiers = ()) -> None:
        """A key went down. Its `text`, if any, comes after this."""
        self._held.add(key)
        self.revision += 1
        if key in MODIFIER_KEYS and key not in self._keys:
            self._offer_to_game(key)
            return
        self._taken = key
        if "ctrl" in modifiers and "alt" not in modifiers:  # with Alt it is AltGr, which types
            shifted = BY_KEY.get(f"ctrl+shift+{key}") if "shift" in modifiers else None
            if name := shifted or BY_KEY.get(f"ctrl+{key}"):
                self._perform(name)
        elif key in ("escape", "f1") or (key == "enter" and isinstance(self._timeline.state, Seeking)):
            self._offer_to_game(key)
            self._perform(BY_KEY[key])
        elif self._picker.open:
            self._picker.key_down(key)
        elif key in self._keys and not self._typing:
            self._press_key_finger(key)
        elif self._offer_to_game(key):
            service = self._timeline.session.device.keys
            if key in ARROWS and key not in service.polled_keys() | service.control_keys():
                self._tilt.arrows.add(key)  # a handler gets every key, though the game may steer by tilt
        elif key in ARROWS and not self._screen.editor:
            self._tilt.arrows.add(key)
        else:
            self._taken = None

    def key_up(self, key: str) -> None:
        """A key came up."""
        # X11 names a key by what it types, so with Shift pressed meanwhile "1" comes up as "exclam".
        renamed = [held for held in self._held if held.isdigit() or held in ("comma", "period", "slash")]
        for name in [key] if key in self._held else renamed:
            self._held.discard(name)
            self.fingers.release_key(name)
            self._game_keys.key_up(name)
            self._tilt.arrows.discard(name)
        self.revision += 1

    def set_pad(self, buttons: Collection[str], stick: Vec) -> None:
        """The game controllers are like this. Call it before each tick."""
        if self._game_is_playing:
            self._game_keys.set_pad(buttons, stick, self._timeline.session.device.keys)

    def taken_keys(self) -> set[str]:
        """The keys that `--key` or the game has, and that are therefore no commands now."""
        service = self._timeline.session.device.keys
        shared = ("space", "comma", "period") if self._game_is_playing else ()
        return {*self._keys, *filter(service.uses, shared)}

    def text(self, text: str) -> None:
        """The host's keys typed this, with "\\n" for return and "\\b" for backspace."""
        if self._taken in self._held:
            return
        if self._typing:
            self._perform("type", text)
        elif len(text) == 1 and text in BY_KEY:
            self._perform(BY_KEY[text])

    def drop(self, paths: Sequence[str]) -> None:
        """Files were dropped on the window."""
        if paths:
            self._perform("photo", paths[0])

    def lose_focus(self) -> None:
        """Cancel all that is held, since no release will come for it."""
        self._held = set()
        self._drags = {}
        self.fingers.cancel_all()
        self._game_keys.release_all()
        self._tilt.release()
        self._ui.pressed = None
        self._screen.ui.pressed = None
        self.revision += 1

    @property
    def _hovering(self) -> Vec | None:
        return None if self._drags or self._ui.hovered else self._on_panel(self._pointer)

    @property
    def _typing(self) -> bool:
        timeline = self._timeline
        keyboard_is_up = timeline.live and not timeline.paused and timeline.session.device.keyboard.visible
        return self._screen.editor is not None or (keyboard_is_up and timeline.record.state == "active")

    @property
    def _game_is_playing(self) -> bool:
        return self._timeline.live and not self._timeline.paused and self._screen.shows_game and not self._picker.open

    def _offer_to_game(self, key: str) -> bool:
        return self._game_is_playing and self._game_keys.key_down(key, self._timeline.session.device.keys)

    def _press_key_finger(self, key: str) -> None:
        point = panel_points(self._keys, self._timeline.record.mapping).get(key)
        if point is None:
            self._perform("say", f"The point of --key {key} is off the screen in this orientation")
        elif self._screen.shows_game:
            self.fingers.press_key(key, point)

    def _to_panel(self, point: Vec) -> Vec:
        return self._stage.layout.to_panel(point)

    def _to_screen(self, point: Vec) -> Vec:
        return self._screen.mapping.to_game(*self._to_panel(point))

    def _on_panel(self, point: Vec | None) -> Vec | None:
        if point is None:
            return None
        on_panel = self._to_panel(point)
        return on_panel if self.fingers.panel.contains(on_panel) else None


class _BodyDrag(Drag):
    def __init__(self, tilt: Tilt, start: Vec) -> None:
        self._tilt = tilt
        self._start = start

    def move(self, point: Vec, shift: bool) -> None:
        self._tilt.dragged = (point - self._start) / FULL_TILT_DRAG

    def release(self) -> None:
        self._tilt.dragged = Vec()
