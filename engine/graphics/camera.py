"""`Camera`: a scrolling, zooming view of a world larger than the screen."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any, cast

from engine.errors import InvalidValueError, UsageError
from engine.events import FRAME_RATE, UPDATE
from engine.frame.checks import in_range, require_finite
from engine.frame.display_list import State
from engine.frame.quads import quads_at
from engine.frame.steadying import DrawnView, Steadying, shifted
from engine.geometry import matrix
from engine.geometry.matrix import Matrix
from engine.geometry.vectors import Point, Rect, Vec, as_rect, xy
from engine.graphics.canvas import Canvas, painter_of
from engine.graphics.coasting import Coasting
from engine.graphics.painter import Painter, Scope
from engine.graphics.sprites.group import Group
from engine.graphics.sprites.sprite import Sprite
from engine.host import context, overshoot

Parallax = float | tuple[float, float]

_LEAST_OVERSHOT_ZOOM = 0.001


class _Shake:
    """A shake, on the clock of the layer that draws through the camera, or until then of the one that began it."""

    def __init__(self, amount: float, length: int, launch: Any) -> None:
        self._amount = amount
        self._length = length
        self._began = launch.host.frame
        self._layer: context.LayerInfo | None = launch.current or (launch.states[-1] if launch.states else None)
        self._since = self._layer.frames if self._layer else 0
        self._earlier = 0 if launch.updated_at == launch.host.frame else -1  # this frame's update is still to come

    def run_on(self, layer: context.LayerInfo) -> None:
        self._earlier = self._elapsed()
        self._layer = layer
        self._since = layer.frames

    def offset(self) -> tuple[float, float] | None:
        """How far it moves the view, on the screen; None once it is over."""
        elapsed = max(self._elapsed(), 0)
        if elapsed >= self._length:
            return None
        noise = zlib.crc32(b"%d" % ((self._began + elapsed) * 2654435761))  # leaves the game's random numbers alone
        reach = self._amount * (self._length - elapsed) / self._length
        return reach * ((noise & 0xFFFF) / 0x8000 - 1), reach * ((noise >> 16) / 0x8000 - 1)

    def _elapsed(self) -> int:
        return self._earlier + (self._layer.frames - self._since if self._layer else 0)


class _CameraScope(Scope):
    """`with camera.view(canvas):`."""

    __slots__ = ("_was_in_camera",)

    def __enter__(self) -> None:
        Scope.__enter__(self)
        self._was_in_camera = self._painter.in_camera
        self._painter.in_camera = True

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        painter = self._painter
        painter.in_camera = self._was_in_camera
        painter.camera_spans.append((self._start, painter.count))
        Scope.__exit__(self, kind, error, traceback)


class _RecentViews:
    """A camera's views in this frame, and in the last in which its target was elsewhere."""

    def __init__(self) -> None:
        self.latest: list[DrawnView] = []
        self.earlier: list[DrawnView] = []

    def add(self, view: DrawnView) -> None:
        if self.latest and self.latest[0].data is not view.data:
            if self.latest[0].target != view.target:
                self.earlier = self.latest
            self.latest = []
        self.latest.append(view)


class _FollowingScope(_CameraScope):
    """A camera's view, in which whatever is drawn at `target` is moved by `shift`. Both are in the world's units.

    The view scrolls by whole pixels, so its rounding changes in every frame. Against scenery that goes unseen, but
    something that should stand still on the screen would tremble. That is drawn as if the view had not been rounded.
    If nothing lies at `target`, the same is done for whatever moves in step with it.
    """

    __slots__ = ("_first_state", "_recent", "_shift", "_target")

    def __init__(
        self,
        painter: Painter,
        view: Matrix,
        target: tuple[float, float],
        shift: tuple[float, float],
        recent: _RecentViews,
    ) -> None:
        Scope.__init__(self, painter, view, painter.clip, 1)
        self._target = target
        self._shift = shift
        self._recent = recent

    def __enter__(self) -> None:
        _CameraScope.__enter__(self)
        self._first_state = len(self._painter.states) - 1

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        painter = self._painter
        states = painter.states[self._first_state :]
        count = painter.count
        moved = self._with_target_moved(states, count)
        if moved == states:
            drawn = DrawnView(painter.data, states, self._start, count, self._target)
            self._recent.add(drawn)
            if self._recent.earlier:
                painter.steadying.append(Steadying(drawn, self._recent.earlier, self._shift))
        else:
            painter.states[self._first_state :] = moved
        _CameraScope.__exit__(self, kind, error, traceback)

    def _with_target_moved(self, states: list[State], count: int) -> list[State]:
        view = self._matrix
        origin = matrix.apply(view, *self._target)
        at_target = quads_at(self._painter.data, self._target, self._start, count)[::-1]
        result = []
        is_within_target = False  # a group or a transform that lies at the target, or one inside that
        for number, state in enumerate(states, 1):
            start, transform, clip = state
            if transform == view:
                is_within_target = False
                result.append(state)
                stop = states[number].start if number < len(states) else count
                while at_target and at_target[-1] < stop:
                    index = at_target.pop()
                    if index >= start:
                        result.append(State(index, shifted(view, view, *self._shift), clip))
                        result.append(State(index + 1, view, clip))
            elif is_within_target or math.dist(transform[4:], origin) < 1e-6:
                is_within_target = True
                result.append(State(start, shifted(transform, view, *self._shift), clip))
            else:
                result.append(state)
        return result


class Camera:
    """Looks at (`x`, `y`) in the world, but never shows what lies outside `bounds`.

    `screen_rect` is the part of the screen that a HUD leaves clear. The camera centres on it, and `bounds` hold for it.
    """

    _shake: _Shake | None = None
    screen_rect: Sequence[float] | None = None
    _target: Any = None  # the sprite, group or point that `follow` was last given
    _target_at: tuple[float, float] | None = None  # where that was then
    _target_moves = False, False  # along each axis
    _known_rects: tuple[object, tuple[Rect, Rect]] | None = None  # the last from `_rects`, and what they depended on

    def __init__(
        self,
        x: float = 0,
        y: float = 0,
        *,
        zoom: float = 1,
        bounds: Sequence[float] | None = None,
        screen_rect: Sequence[float] | None = None,
    ) -> None:
        self.x = x
        self.y = y
        self.zoom = zoom
        self.bounds = bounds
        self.screen_rect = screen_rect
        self._recent_views = _RecentViews()
        self._serial = context.next_serial()

    def __hash__(self) -> int:
        return self._serial

    def follow(self, point: Point, fraction: float = 1) -> None:
        """Look at `point`, or move this fraction of the way towards it."""
        if fraction != 1 and _is_drawing_paused_layer():
            return
        now = xy(point)
        try:
            self.x -= (self.x - now[0]) * fraction
            self.y -= (self.y - now[1]) * fraction
        except TypeError:
            raise UsageError(
                f"camera.follow takes a point and a fraction of the way to it, not {point!r} and {fraction!r}."
            ) from None
        self._target = point if isinstance(point, (Sprite, Group)) else now
        before = self._target_at or now
        self._target_at = now
        self._target_moves = now[0] != before[0], now[1] != before[1]

    def drag(self, movement: Any, dy: float | None = None, *, coast: bool = False) -> None:
        """Move the world with a finger: give a `Pan`, a `Touch` or (dx, dy) on the screen. It stops at `bounds`.

        With `coast`, it drifts on after a `Pan` that ends in a flick.
        """
        launch = context.runtime_for("A Camera")
        if coast and not hasattr(movement, "velocity"):
            raise UsageError(f"To coast, a camera needs a Pan's speed, not {movement!r}. Call drag in on_pan.")
        if dy is not None:
            moved = xy((movement, dy))
        elif hasattr(movement, "dx"):
            moved = movement.dx, movement.dy
        else:
            moved = xy(movement)
        for step in (Vec(), Vec(*moved) / self._zoom()):  # first come back from wherever it looked beyond them
            self.x -= step.x
            self.y -= step.y
            self.x, self.y = self._clamped(self._framed(launch.host.viewport)).center
        if coast and movement.phase == "ended":
            Coasting(self, movement.velocity / FRAME_RATE, launch)

    def pinch(self, pinch: Any, *, limits: tuple[float, float] = (0.5, 4)) -> None:
        """Zoom by a `Pinch`, within `limits`. The point of the world between the fingers stays there."""
        if not hasattr(pinch, "scale") or not hasattr(pinch, "change"):
            raise UsageError(f"camera.pinch takes a Pinch, not {pinch!r}. Call it in on_pinch(self, pinch).")
        is_pair = isinstance(limits, (tuple, list)) and len(limits) == 2
        if not (is_pair and in_range(*limits) and 0 < limits[0] <= limits[1]):
            raise InvalidValueError(f"limits is {limits!r}. It takes the least and the most zoom, such as (0.5, 4).")
        framed = self._framed(context.runtime_for("A Camera").host.viewport)
        before = self._zoom()
        from_middle = Vec(pinch.x, pinch.y) - framed.center
        between_fingers = self._clamped(framed).center + from_middle / before
        least = min(limits[0], before)  # a zoom that is outside the limits does not jump
        most = max(limits[1], before)
        self.zoom = min(max(before * pinch.change, least), most)
        self.x, self.y = between_fingers - from_middle / self.zoom
        self.drag(0, 0)

    def shake(self, amount: float = 8, seconds: float = 0.3) -> None:
        """Shake the view by up to `amount` on the screen, dying away over `seconds`."""
        amount = overshoot.limited(amount)
        seconds = overshoot.limited(seconds)
        if not (in_range(amount, seconds) and amount >= 0 and seconds >= 0):
            raise InvalidValueError(
                f"A shake takes an amount and seconds, each from 0 up, not {amount!r} and {seconds!r}."
            )
        self._shake = _Shake(amount, round(seconds * FRAME_RATE), context.runtime_for("A Camera"))

    @property
    def rect(self) -> Rect:
        """The part of the world that is in view."""
        return self._rects()[1]

    def view(self, canvas: Canvas, parallax: Parallax = 1) -> AbstractContextManager[None]:
        """`with camera.view(canvas):` draws in world coordinates.

        What is drawn scrolls at `parallax` times the world's speed: 0.5 for distant hills, or one factor for each axis.
        """
        painter = painter_of(canvas, "camera.view")
        zoom = self._zoom()
        if self._shake and painter.owner:
            self._shake.run_on(painter.owner)
        exact, rounded = self._rects()
        left, top = _scrolled(rounded, parallax)
        inner = painter.transformed((0 - left) * zoom, (0 - top) * zoom, 0, zoom, zoom)
        across, down = self._target_moves  # what stands still belongs with the scenery
        if (across or down) and left == rounded.x and top == rounded.y:
            target = xy(self._target)
            if in_range(*target):
                shift = (rounded.x - exact.x) * across, (rounded.y - exact.y) * down
                return _FollowingScope(painter, inner, target, shift, self._recent_views)
        return _CameraScope(painter, inner, painter.clip, 1)

    def to_world(self, point: Point, parallax: Parallax = 1) -> Vec:
        """Where a point of the screen, such as a touch, lies in the world."""
        return Vec(*xy(point)) / self._zoom() + _scrolled(self.rect, parallax)

    def to_screen(self, point: Point, parallax: Parallax = 1) -> Vec:
        """Where a point of the world lies on the screen."""
        return (Vec(*xy(point)) - _scrolled(self.rect, parallax)) * self._zoom()

    def _zoom(self) -> float:
        zoom = self.zoom
        return zoom if zoom == 1 else cast(float, overshoot.limited(zoom, _LEAST_OVERSHOT_ZOOM))

    def _rects(self) -> tuple[Rect, Rect]:
        """What is in view: exactly, and on whole pixels, so that neighbours do not shimmer against each other."""
        host = (context.running.get() or context.runtime_for("A Camera")).host
        shake = self._shake.offset() if self._shake else None
        bounds = None if self.bounds is None else as_rect(self.bounds)  # a list may be changed in place
        inputs = self.x, self.y, self.zoom, bounds, self._framed(host.viewport), host.viewport, host.scale, shake
        if self._known_rects is None or self._known_rects[0] != inputs:
            self._known_rects = inputs, self._work_out_rects(host.viewport, host.scale, shake)
        return self._known_rects[1]

    def _work_out_rects(self, viewport: Rect, scale: float, shake: tuple[float, float] | None) -> tuple[Rect, Rect]:
        framed = self._framed(viewport)
        exact = self._clamped(framed)
        zoom = self._zoom()
        if framed is not viewport:
            exact = Rect(exact.x - framed.x / zoom, exact.y - framed.y / zoom, *(viewport.size / zoom))
        left, top, width, height = exact
        if shake:
            left = left + shake[0] / zoom
            top = top + shake[1] / zoom
            exact = Rect(left, top, width, height)
        pixels = zoom * scale
        return exact, Rect(round(left * pixels) / pixels, round(top * pixels) / pixels, width, height)

    def _framed(self, viewport: Rect) -> Rect:
        """The part of the screen that it centres on."""
        if self.screen_rect is None:
            return viewport
        framed = as_rect(self.screen_rect)
        if not (in_range(*framed) and framed.width >= 0 and framed.height >= 0):
            raise InvalidValueError(
                f"The camera's screen_rect is {self.screen_rect!r}. It takes a part of the screen, or None for all."
            )
        return framed

    def _clamped(self, framed: Rect) -> Rect:
        """The part of the world that shows in `framed`."""
        x = self.x
        y = self.y
        zoom = self._zoom()
        if not in_range(x, y, zoom):
            require_finite("through a camera", x=x, y=y, zoom=zoom)
        if not zoom > 0:
            raise InvalidValueError(f"The camera's zoom is {zoom!r}. It must be above 0.")
        width = framed.width / zoom
        height = framed.height / zoom
        left = x - width / 2
        top = y - height / 2
        if self.bounds is not None:
            bounds = as_rect(self.bounds)
            left = _within(left, width, bounds.x, bounds.width)
            top = _within(top, height, bounds.y, bounds.height)
        return Rect(left, top, width, height)


def _scrolled(view: Rect, parallax: Parallax) -> tuple[float, float]:
    if type(parallax) is int and parallax == 1:
        return view.x, view.y
    across, down = xy(parallax) if isinstance(parallax, (tuple, list)) else (parallax, parallax)
    if not in_range(across, down):
        raise InvalidValueError(f"parallax is {parallax!r}. It takes a number, or one for each axis.")
    return view.x * across, view.y * down


def _is_drawing_paused_layer() -> bool:
    launch = cast(Any, context.running.get())
    return bool(launch and launch.painter.owner and launch.painter.owner not in launch.table.receivers[UPDATE])


def _within(start: float, length: float, low: float, room: float) -> float:
    if length > room:
        return low + (room - length) / 2
    last = low + room - length
    start = low if low > start else start
    return last if last < start else start
