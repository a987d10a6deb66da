"""`ScrollView`: a window on content that is larger than it, scrolled by dragging."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from engine.errors import InvalidValueError
from engine.events import DT
from engine.frame.checks import in_range, require_finite
from engine.frame.scene import PlacedControl
from engine.geometry import matrix
from engine.geometry.vectors import Point, Rect, Vec, as_rect, xy
from engine.graphics.canvas import Canvas, painter_of
from engine.host import context
from engine.layers.timers import Timer
from engine.ui.control import Control
from engine.ui.scroll_axis import MIN_FLICK, ScrollAxis
from engine.ui.style import MARGIN, current_frame

BAR_WIDTH = 3
BAR_INSET = 3
MIN_BAR = 24
# how long a scroll bar stays after the content has stopped, and fades
BAR_FRAMES = 30
BAR_FADE_FRAMES = 15


class ScrollView(Control):
    """A window in `rect` on content of `content_size`, with inertia and bounce. Draw in `with view.content(canvas):`.

    It scrolls along each axis on which the content is longer than `rect`. A drag that begins on a control inside it
    scrolls, and does not press.
    """

    def __init__(self, rect: Sequence[float], content_size: Point, *, enabled: bool = True) -> None:
        self._axes = ScrollAxis(), ScrollAxis()
        self._rect = Rect(0, 0, 0, 0)
        self._content_size = Vec()
        self._keyboard_height = 0.0  # of the part that it covers
        self.rect = rect
        self.content_size = content_size
        self.enabled = enabled
        self._landed: Vec | None = None
        self._timer: Timer | None = None
        self._moved_at = -BAR_FRAMES
        self._placed: PlacedControl | None = None
        self._placed_at = 0  # its index among the frame's controls

    @property
    def rect(self) -> Rect:
        """Where it lies. Setting it keeps the offset, as far as there is content."""
        return self._rect

    @rect.setter
    def rect(self, rect: Sequence[float]) -> None:
        require_finite(repr(self), **as_rect(rect)._asdict())
        self._rect = as_rect(rect)
        self._update_limits()

    @property
    def content_size(self) -> Vec:
        """The width and height of what is drawn in it."""
        return self._content_size

    @content_size.setter
    def content_size(self, size: Point) -> None:
        self._content_size = self._checked(size, "content_size")
        self._update_limits()

    @property
    def offset(self) -> Vec:
        """The point of the content that is at the top left. Setting it jumps there, or as near as it can."""
        return Vec(self._axes[0].offset, self._axes[1].offset)

    @offset.setter
    def offset(self, offset: Point) -> None:
        for axis, value in zip(self._axes, self._checked(offset, "offset"), strict=True):
            axis.jump(value)

    @property
    def max_offset(self) -> Vec:
        """The offset at which the end of the content shows."""
        return Vec(self._axes[0].limit, self._axes[1].limit)

    @property
    def visible_rect(self) -> Rect:
        """The part of the content that shows. A long list need draw only the rows that overlap it."""
        return Rect(*self.offset, *self._rect.size)

    @property
    def moving(self) -> bool:
        """Whether it is coasting, bouncing or on its way to where `scroll_to` sent it."""
        return self._axes[0].is_moving or self._axes[1].is_moving

    def scroll_to(self, rect: Sequence[float], *, animated: bool = True) -> None:
        """Scroll just far enough to show this rectangle of the content."""
        rect = as_rect(rect)
        corner = self._checked(rect[:2], "target")
        size = self._checked(rect.size, "target")
        rooms = self._rect.width, self._rect.height - self._keyboard_height
        for axis, start, length, room in zip(self._axes, corner, size, rooms, strict=True):
            target = min(max(axis.offset, start + length - room), start)
            if animated:
                axis.target = target
            else:
                axis.jump(target)

    @contextmanager
    def content(self, canvas: Canvas) -> Iterator[None]:
        """`with view.content(canvas):` draws in the view, with (0, 0) at the top left of the content."""
        controls = painter_of(canvas, "view.content").controls
        first = len(controls)
        keyboard_moved = self._follow_keyboard(canvas)
        with self.enclose(canvas, self._rect) as rect:
            self._placed = controls[-1] if controls else None
            self._placed_at = len(controls) - 1
            with canvas.transform(rect.x - self._axes[0].offset, rect.y - self._axes[1].offset):
                to_content = matrix.inverse(canvas.painter.matrix)
                yield
            self._draw_bars(canvas)
        if keyboard_moved:
            for placed in controls[first:]:
                if isinstance(placed.control, Control) and placed.control.focused:
                    self.scroll_to(matrix.bounds(to_content, placed.bounds).inset(0, -MARGIN), animated=False)
        if self.moving:
            self._start_timer()

    def draw(self, canvas: Canvas) -> None:
        """Draw it empty, unless `content` has drawn it in this frame."""
        if self._placed not in canvas.painter.controls[self._placed_at : self._placed_at + 1]:
            with self.content(canvas):
                pass

    def wants_drag(self, delta: Vec) -> bool:
        """Whether it scrolls in that direction. A finger that lands while it moves only stops it."""
        across, down = self._axes
        if not delta.length:
            return any(abs(axis.speed) >= MIN_FLICK for axis in self._axes)
        return bool(across.limit if abs(delta.x) > abs(delta.y) else down.limit)

    def on_touch_began(self, point: Vec) -> None:
        """Stop the content under the finger."""
        self._landed = point
        for axis in self._axes:
            axis.grab()
        self._start_timer()

    def on_touch_moved(self, point: Vec) -> None:
        """Keep the content under the finger."""
        for axis, distance in zip(self._axes, point - (self._landed or point), strict=True):
            axis.drag(distance)
        self._moved_at = current_frame()

    def on_touch_ended(self, point: Vec) -> None:
        """Let the content coast."""
        self._landed = None
        for axis in self._axes:
            axis.release()

    def on_touch_cancelled(self) -> None:
        """Leave the content where it is."""
        self._landed = None

    def _checked(self, pair: Point, name: str) -> Vec:
        if isinstance(pair, (int, float)) or not in_range(*xy(pair)):
            raise InvalidValueError(f"The {name} of a ScrollView is {pair!r}. It takes two numbers, across and down.")
        return Vec(*xy(pair))

    def _update_limits(self) -> None:
        lengths = self._rect.width, self._rect.height - self._keyboard_height
        for axis, length, content in zip(self._axes, lengths, self._content_size, strict=True):
            limit = max(content - length, 0.0)
            axis.length = max(length, 1.0)
            if limit != axis.limit:
                axis.limit = limit
                axis.offset = min(axis.offset, limit)

    def _follow_keyboard(self, canvas: Canvas) -> bool:
        """Allow for the part that the keyboard covers. Returns whether that has changed."""
        painter = canvas.painter
        covered = 0.0
        keyboard = painter.launch.host.keyboard.rect if painter.launch else None
        if keyboard is not None and keyboard.height:
            covered = self._rect.intersection(matrix.bounds(matrix.inverse(painter.matrix), keyboard)).height
        changed = covered != self._keyboard_height
        if changed:
            self._keyboard_height = covered
            self._update_limits()
        return changed

    def _start_timer(self) -> None:
        if (self._timer is None or self._timer.done) and context.running.get():
            self._timer = Timer(DT, self._advance, repeat=True)

    def _advance(self) -> None:
        if self._landed is not None:
            for axis in self._axes:
                axis.sample()
        elif self.moving:
            self._moved_at = current_frame()
            for axis in self._axes:
                axis.advance()
        elif self._timer:
            self._timer.cancel()

    def _draw_bars(self, canvas: Canvas) -> None:
        alpha = (BAR_FRAMES - (current_frame() - self._moved_at)) / BAR_FADE_FRAMES
        if alpha <= 0:
            return
        room = self._rect.inset(BAR_INSET)
        with canvas.painter.builtin():
            for vertical, axis in enumerate(self._axes):
                if axis.limit:
                    track = axis.length - 2 * BAR_INSET
                    length = max(track * axis.length / (axis.length + axis.limit), MIN_BAR)
                    length = round(max(length - abs(axis.overshoot), 2 * BAR_WIDTH))  # squeezed during a bounce
                    start = (track - length) * axis.clamp(axis.offset) / axis.limit
                    if vertical:
                        bar = Rect(room.right - BAR_WIDTH, room.y + start, BAR_WIDTH, length)
                    else:
                        bar = Rect(room.x + start, room.bottom - BAR_WIDTH, length, BAR_WIDTH)
                    canvas.rect(bar, "#a0a6b4c0", radius=BAR_WIDTH / 2, alpha=alpha)
