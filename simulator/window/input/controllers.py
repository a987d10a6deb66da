"""The computer's game controllers, through pyglet. All that are plugged in act as one."""

from __future__ import annotations

import sys
import warnings
from pathlib import Path
from typing import Any

from engine.errors import PocketsimWarning
from engine.geometry.vectors import Vec
from engine.input.keys import ARROWS, PAD_BUTTONS


class Controllers:
    """A pyglet event handler that keeps the held buttons and the left stick."""

    def __init__(self) -> None:
        self.is_started = False
        self._manager: Any = None
        self._buttons: set[tuple[Any, str]] = set()  # each with its controller
        self._sticks: dict[Any, Vec] = {}

    @property
    def buttons(self) -> set[str]:
        """The names of the held buttons. The cross gives the arrows."""
        return {name for _, name in self._buttons}

    @property
    def stick(self) -> Vec:
        """The stick that is pushed furthest, with y downwards."""
        return max(self._sticks.values(), key=lambda stick: stick.length, default=Vec())

    def start(self) -> None:
        """Open the controllers that there are, and those that are plugged in later."""
        self.is_started = True
        if sys.platform == "linux" and not Path("/dev/input").is_dir():  # as in a container
            return
        try:
            from pyglet.input import ControllerManager  # it loads the system's libraries, which few games need

            self._manager = ControllerManager()
            self._manager.push_handlers(on_connect=self.on_connect, on_disconnect=self.on_disconnect)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)
        except Exception as error:  # each platform has its own kind
            warnings.warn(f"Game controllers cannot be read here: {error}", PocketsimWarning, stacklevel=1)

    def on_connect(self, controller: Any) -> None:
        try:
            controller.open()
        except Exception as error:  # likewise
            warnings.warn(f"The controller {controller.name} cannot be opened: {error}", PocketsimWarning, stacklevel=1)
            return
        controller.push_handlers(
            on_button_press=self.on_button_press,
            on_button_release=self.on_button_release,
            on_dpad_motion=self.on_dpad_motion,
            on_stick_motion=self.on_stick_motion,
        )

    def on_disconnect(self, controller: Any) -> None:
        self._buttons = {held for held in self._buttons if held[0] is not controller}
        self._sticks.pop(controller, None)

    def on_button_press(self, controller: Any, button: str) -> None:
        if f"pad_{button}" in PAD_BUTTONS:
            self._buttons.add((controller, f"pad_{button}"))

    def on_button_release(self, controller: Any, button: str) -> None:
        self._buttons.discard((controller, f"pad_{button}"))

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        for name, direction in ARROWS.items():
            if vector.x * direction.x - vector.y * direction.y > 0:  # pyglet's y is upwards
                self._buttons.add((controller, name))
            else:
                self._buttons.discard((controller, name))

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        if stick == "leftstick":
            self._sticks[controller] = Vec(vector.x, -vector.y)
