"""`Button`: a label or a picture that calls a function when it is tapped."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext

from engine.assets.images.image import Frame, Image
from engine.frame.checks import in_range, require_finite
from engine.frame.color import Color, rgba
from engine.geometry.matrix import Matrix
from engine.geometry.vectors import Anchor, Rect, Vec, anchor_fractions, as_rect
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource
from engine.graphics.painter import Painter
from engine.graphics.sprites.nine_slice import NineSlice
from engine.graphics.sprites.sprite import Sprite
from engine.host import overshoot
from engine.host.actions import call_action
from engine.input.keys import key_names
from engine.layers.timers import checked_action
from engine.text.font_list import FontNames, font_names
from engine.text.markup import parse_markup
from engine.ui.control import Control
from engine.ui.labels import checked_label, draw_label, letter_count
from engine.ui.style import BLUE, DISABLED_ALPHA, FINGER, MARGIN, SLIP, safe_area

LIP = 3  # the darker edge below the plain face


class Button(Control):
    """A control that calls `action` when a finger lifts on it. It lies at `anchor` in the safe area, or in `rect`.

    `image` replaces its plain face: a sprite, an image's name or a `NineSlice`. With `show_text=False`, or with a
    sprite in place of `text`, only the picture is drawn. A label that is too long shrinks and wraps to fit.
    `key` names a key, or several, that presses it as a finger does. `markup=True` reads tags in `text`, and `label`
    names it for tests and recordings when its text is translated, changes or is shared with another button.
    """

    carried_by_drag = False

    def __init__(
        self,
        text: str | Sprite,
        action: Callable[[], object] | None = None,
        *,
        anchor: Anchor = "center",
        rect: Sequence[float] | None = None,
        color: Color = BLUE,
        text_color: Color = "white",
        size: float = 18,
        font: FontNames = None,
        enabled: bool = True,
        image: Sprite | NineSlice | ImageSource | None = None,
        show_text: bool = True,
        smooth: bool = True,
        key: str | Iterable[str] | None = None,
        markup: bool = False,
        label: str | None = None,
    ) -> None:
        anchor_fractions(anchor)
        if isinstance(text, (Sprite, Frame, Image)):
            image = text if isinstance(text, Sprite) else Sprite(text)
            text = image.image
            show_text = False
        elif not isinstance(text, str):
            checked_label(text, "Button")
        self.text = text
        self.action = None if action is None else checked_action(action, f"The button {text!r}")
        self.anchor = anchor
        self.rect = rect
        self.enabled = enabled
        self.color = color
        self.text_color = text_color
        self.size = size
        self.font = font
        self.smooth = smooth
        # Private, since a subclass may have an `image` or a `key` of its own.
        self._image = image if image is None or isinstance(image, (Sprite, NineSlice)) else Sprite(image)
        self._show_text = show_text
        self._shortcut_keys = () if key is None else key_names(key)
        self._markup = markup
        self._label = None if label is None else checked_label(label, "Button")
        self.held = False
        """Whether a finger or a key holds it now."""
        self._area = Rect(0, 0, 0, 0)

    def draw(self, canvas: Canvas) -> None:
        """Draw it in its `rect`, or at its `anchor`."""
        if self.rect is not None:
            return self.draw_in(canvas, as_rect(self.rect))
        width, height = self.preferred_size()
        width = min(width, max(safe_area(canvas).width - 2 * MARGIN, FINGER))
        self.draw_in(canvas, self.anchored(canvas, self.anchor, width, height))

    def preferred_size(self) -> Vec:
        """The width and height that it takes when it has no `rect`."""
        if isinstance(self._image, Sprite):
            return Vec(self._image.width, self._image.height)
        if not in_range(self.size):
            require_finite(repr(self), size=self.size)
        # From the count of letters and not from the font, so that a recorded tap still hits it if the font changes.
        return Vec(max(FINGER, round(self._total_letter_size() * 0.58) + 24), FINGER)

    def draw_in(self, canvas: Canvas, rect: Rect) -> None:
        """Draw it in `rect`, whatever its own `rect` and `anchor` are."""
        painter = canvas.painter
        placed = self._place(canvas, rect, None, self._name())
        placed.keys = self._shortcut_keys
        area = placed.local_rect
        self._area = area
        image = self._image
        if image is not None:
            self._draw_image(canvas, image)
            if not self._show_text:
                return
        # A font of the game's may have pages to charge the layer for, and markup may have pictures.
        if self.font is None and not self._markup and painter.is_far(area):
            return
        key = (
            str(self.text),
            area,
            self.color,
            self.text_color,
            self.size,
            self.font and font_names(self.font),
            self.smooth,
            self.held,
            not self.enabled,
            image is None,
            self._show_text,
            self._markup,
        )
        painter.add_widget(key, self._paint, canvas)

    def _name(self) -> str:
        """What tests and recordings call it."""
        if self._label is not None:
            return self._label
        text = str(self.text)
        if not self._markup:
            return text
        spans = parse_markup(text)
        words = "".join(span.text for span in spans if not span.picture).strip()
        return words or " ".join(span.picture for span in spans if span.picture)

    def _total_letter_size(self) -> float:
        """The sizes of all its letters, added up. A picture counts as two."""
        text = str(self.text)
        if not self._markup:
            return letter_count(text) * self.size
        total = 0.0
        for span in parse_markup(text):
            count = 2 if span.picture else letter_count(span.text)
            total += count * (self.size if span.size is None else span.size)
        return total

    def _draw_image(self, canvas: Canvas, image: Sprite | NineSlice) -> None:
        area = self._area.inset(2) if self.held else self._area
        alpha = 0.8 if self.held else 1
        if not self.enabled:
            alpha = DISABLED_ALPHA
        painter = canvas.painter
        if isinstance(image, NineSlice):
            with nullcontext() if alpha == 1 else canvas.transform(alpha=alpha):
                image.draw(canvas, area)
        else:
            placement = _fit(painter, image.rect, area, bool(self._show_text))
            with painter.state(placement, painter.clip, alpha):
                canvas.draw(image)

    def _paint(self, canvas: Canvas) -> None:
        if not in_range(self.size):
            require_finite(repr(self), size=self.size)
        area = self._area
        face = area
        if self._image is None:
            red, green, blue, alpha = rgba(self.color, 1 if self.enabled else DISABLED_ALPHA)
            face = Rect(area.x, area.y + 2 * self.held, area.width, area.height - LIP)
            light = 0.8 if self.held else 1
            if alpha == 255:
                canvas.rect(area.inset(0, 1).moved(0, 1), (red * 0.55, green * 0.55, blue * 0.55), radius=10)
            canvas.rect(face, (red * light, green * light, blue * light, alpha), radius=10)
        if self._show_text:
            draw_label(
                canvas,
                str(self.text),
                face.inset(min(6, face.width / 12), 0),
                size=overshoot.limited(self.size),
                color=self.text_color,
                font=self.font,
                bold=True,
                alpha=1 if self.enabled else 0.5,
                smooth=self.smooth,
                markup=self._markup,
            )

    def identity(self) -> object:
        """Its label or else its text, so that a button may be made anew for each frame."""
        return Button, self.text if self._label is None else self._label

    def on_touch_began(self, point: Vec) -> None:
        """Show it held."""
        self.held = self.enabled and self._area.inset(-SLIP).contains(point)

    def on_touch_moved(self, point: Vec) -> None:
        """Show it held while the finger is on it or near."""
        self.held = self.enabled and self._area.inset(-SLIP).contains(point)

    def on_touch_ended(self, point: Vec) -> None:
        """Call the action if it was still held."""
        pressed = self.held and self.enabled
        self.held = False
        if pressed and self.action:
            call_action(self.action)

    def on_touch_cancelled(self) -> None:
        """Let go without calling the action."""
        self.held = False

    def __repr__(self) -> str:
        return f"<Button {self.text!r}>"


def _fit(painter: Painter, picture: Rect, area: Rect, stretch: bool) -> Matrix:
    """The painter's matrix, changed so that it lays `picture` over `area`."""
    key = _fit, painter.matrix, picture, area, stretch
    placement: Matrix | None = painter.cache[key]
    if placement is None:
        across = area.width / (picture.width or 1)
        down = area.height / (picture.height or 1)
        if not stretch:
            across = down = min(across, down)
        x = area.center.x - picture.center.x * across
        y = area.center.y - picture.center.y * down
        placement = painter.transformed(x, y, 0, across, down)
        painter.cache.keep(key, placement)
    return placement
