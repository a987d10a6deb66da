"""`Menu`: a title and buttons that lay themselves out in any orientation."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from engine.errors import UsageError
from engine.frame.checks import in_range, require_finite
from engine.geometry.vectors import Rect, as_rect
from engine.graphics.canvas import Canvas
from engine.host import context
from engine.ui.button import Button
from engine.ui.labels import fitting_size
from engine.ui.style import FINGER, MARGIN, safe_area

TITLE_SIZE = 36
TITLE_HEIGHT = 68
BUTTON_WIDTH = 200


class Menu:
    """A column of buttons under a title. `items` maps each label to its action; `style` is passed to every Button.

    It is centred in `rect`, or in the safe area, and takes more columns when one is too tall. Without a `rect` it
    keeps to one side of a half-open phone's fold.
    """

    def __init__(
        self,
        items: Mapping[str, Callable[[], object] | None],
        *,
        title: str | None = None,
        rect: Sequence[float] | None = None,
        **style: Any,
    ) -> None:
        if not isinstance(items, Mapping):
            raise UsageError(f'A menu takes labels and their actions, such as {{"Play": self.play}}, not {items!r}.')
        self.title = title
        self.rect = rect
        self.buttons = {text: Button(text, action, **style) for text, action in items.items()}
        self._serial = context.next_serial()

    def __hash__(self) -> int:
        return self._serial

    def draw(self, canvas: Canvas) -> None:
        """Draw the title and the buttons."""
        room = safe_area(canvas).inset(MARGIN) if self.rect is None else as_rect(self.rect)
        launch = canvas.painter.launch
        if self.rect is None and launch and launch.host.mapping.fold:
            room = launch.host.mapping.clear_area.inset(MARGIN)
        if not in_range(*room):
            require_finite("a Menu", **room._asdict())
        buttons = list(self.buttons.values())
        heading = TITLE_HEIGHT if self.title else 0
        pitch = FINGER + MARGIN
        columns = max(1, math.ceil(len(buttons) / max(1, (room.height - heading + MARGIN) // pitch)))
        rows = math.ceil(len(buttons) / columns)
        wanted = max([BUTTON_WIDTH, *(button.preferred_size().x for button in buttons)])
        width = min(wanted, (room.width + MARGIN) // columns - MARGIN)
        block = Rect.around(room.center, columns * (width + MARGIN) - MARGIN, heading + rows * pitch - MARGIN)
        left = round(block.x)
        top = round(block.y)
        if self.title:
            size = fitting_size(canvas, self.title, room.width, TITLE_SIZE, bold=True)
            with canvas.painter.builtin():
                canvas.text(self.title, room.center.x, top + heading - 22, anchor="bottom", size=size, bold=True)
        for index, button in enumerate(buttons):
            row, column = divmod(index, columns)
            button.draw_in(canvas, Rect(left + column * (width + MARGIN), top + heading + row * pitch, width, FINGER))
