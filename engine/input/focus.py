"""`TextFocus`: which control typing goes to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from engine.frame.scene import PlacedControl, Touchable
from engine.host.actions import call_action
from engine.input.controls import Text, is_same


class KeyboardSwitch(Protocol):
    """What the focus asks of the on-screen keyboard."""

    shown_by: object  # the layer that last asked for it

    @property
    def visible(self) -> bool: ...
    def show(self) -> None: ...
    def hide(self) -> None: ...


class TextFocus:
    """Which control typing goes to. The keyboard is up while there is one."""

    def __init__(self, keyboard: KeyboardSwitch, shown_controls: Callable[[], Sequence[PlacedControl]]) -> None:
        self._keyboard = keyboard
        self._shown_controls = shown_controls
        self.control: Touchable | None = None
        self.after_caret = 0
        """The length of a text field's value behind its caret. It is here since a field may be made in each frame."""
        self.refused = ""
        """The start of a character that a full text field refused, so that it refuses the rest too."""
        self._was_drawn = False
        self._shown_by: object = None
        self._namesakes: list[Touchable] = []  # drawn beside the control with its label, and so not made in its place

    def is_on(self, control: Touchable) -> bool:
        """Whether it is the focused control, or one that the game has made in its place."""
        if self.control is None or not is_same(self.control, control):
            return False
        return not any(control is namesake for namesake in self._namesakes)

    def give(self, control: Touchable) -> None:
        """Send typing to `control`."""
        self._move_to(control)
        self.after_caret = 0
        self.refused = ""
        self._was_drawn = False
        self._keyboard.show()
        self._shown_by = self._keyboard.shown_by

    def clear(self) -> None:
        """Send typing to the layers again."""
        self._end()
        self._keyboard.hide()

    def deliver(self, controls: Sequence[PlacedControl], text: Text) -> bool:
        """Pass a character to the focused control. Returns False if it is not among a layer's `controls`."""
        if control := self._find(controls):
            call_action(control.on_text, text)
        return control is not None

    def refresh(self) -> None:
        """After a frame: the focus ends with the keyboard, and when its control is disabled or no longer drawn."""
        if not self._keyboard.visible:
            self._end()
        elif control := self._find(self._shown_controls()):
            self._move_to(control)
            self._was_drawn = True
        elif self._was_drawn:
            if self._keyboard.shown_by is self._shown_by:  # otherwise another layer has since asked for it
                self._keyboard.hide()
            self._end()

    def _move_to(self, control: Touchable) -> None:
        self.control = control
        alike = [placed.control for placed in self._shown_controls() if is_same(placed.control, control)]
        others = [other for other in alike if other is not control]
        is_drawn = len(others) < len(alike)
        self._namesakes = others if is_drawn else []

    def _end(self) -> None:
        self.control = None
        self._shown_by = None
        self._namesakes = []

    def _find(self, controls: Sequence[PlacedControl]) -> Touchable | None:
        alike = [placed.control for placed in controls if self.is_on(placed.control)]
        control = next((each for each in alike if each is self.control), alike[0] if alike else None)
        return control if control and control.enabled else None
