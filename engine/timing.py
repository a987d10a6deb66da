"""Timers and tweens. They run on their layer's clock: they pause when it does and end when it leaves."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from engine import context
from engine.errors import InvalidValueError, UsageError, choose, did_you_mean
from engine.events import FRAME_RATE
from engine.geometry import Rect, Vec
from engine.graphics.color import rgba

if TYPE_CHECKING:
    from engine.layer import Layer
    from engine.layer_state import LayerState

_SLACK = 1e-6  # 0.1 s is 6 frames, not 6.000000000000001
_NUMBERS = (float, int)


def _bounce(t: float) -> float:
    for end, middle, height in ((4, 0, 0), (8, 6, 0.75), (10, 9, 0.9375), (math.inf, 10.5, 0.984375)):
        if t * 11 < end:
            return (t * 11 - middle) ** 2 / 16 + height
    return 1


EASINGS: dict[str, Callable[[float], float]] = {
    "linear": lambda t: t,
    "in": lambda t: t * t,
    "out": lambda t: t * (2 - t),
    "in_out": lambda t: t * t * (3 - 2 * t),
    "back": lambda t: 1 + (t - 1) ** 2 * (2.7 * (t - 1) + 1.7),
    "bounce": _bounce,
}


class Task:
    """Something that a layer advances once in each of its updates."""

    def __init__(self, layer: Layer | None) -> None:
        self.done = False
        self._frames = 0
        self._serial = context.next_serial()
        self._entry = layer._pocketsim if layer is not None else context.runtime_for(f"A {type(self).__name__}").owner()
        self._entry.tasks.append(self)

    def cancel(self) -> None:
        self.done = True

    def _advance(self) -> None:
        raise NotImplementedError

    def __hash__(self) -> int:
        return self._serial


class Timer(Task):
    """Calls `action` after `seconds`; with `repeat`, again and again. It starts when it is made."""

    def __init__(
        self, seconds: float, action: Callable[[], object], *, repeat: bool = False, layer: Layer | None = None
    ) -> None:
        self._period = _frames(seconds)
        self._due = self._period
        self._action = checked_action(action, "A Timer")
        self._repeat = repeat
        super().__init__(layer)

    def _advance(self) -> None:
        if self._frames + _SLACK >= self._due:
            self._due += self._period
            self.done = not self._repeat
            self._action()


class Tween(Task):
    """Moves attributes of `target` to new values: `Tween(ship, 0.3, x=100, alpha=0)`.

    A later tween of the same attribute takes it over. `then` is called at the end.
    """

    def __init__(
        self,
        target: object,
        seconds: float,
        /,
        *,
        ease: str | Callable[[float], float] = "out",
        delay: float = 0,
        then: Callable[[], object] | None = None,
        layer: Layer | None = None,
        **values: Any,
    ) -> None:
        for name in values:
            if not hasattr(target, name):
                raise UsageError(f"{target!r} has no {name} to tween.{did_you_mean(name, dir(target))}")
        self._target = target
        self._length, self._delay = _frames(seconds), _frames(delay)
        self._ease = ease if callable(ease) else EASINGS[choose("ease", ease, EASINGS)]
        self._then = None if then is None else checked_action(then, "A Tween's then")
        self._ends = values
        self._starts: dict[str, Any] | None = None
        super().__init__(layer)
        if not self._delay:
            self._begin()

    def _begin(self) -> None:
        self._starts = {name: getattr(self._target, name) for name in self._ends}
        for name in self._ends:
            self._entry.tweens[id(self._target), name] = self

    def _advance(self) -> None:
        elapsed = self._frames - self._delay
        if elapsed <= 0:
            return
        if self._starts is None:
            self._begin()
        assert self._starts is not None
        self.done = elapsed + _SLACK >= self._length
        fraction = 1 if self.done else self._ease(elapsed / self._length)
        target, owners = self._target, self._entry.tweens
        for name, end in self._ends.items():
            if owners.get((id(target), name)) is self:
                setattr(target, name, end if self.done else _between(self._starts[name], end, fraction))
        if self.done:
            self.cancel()
            if self._then:
                self._then()

    def cancel(self) -> None:
        """Stop where it is, without calling `then`."""
        self.done = True
        for name in self._ends:
            if self._entry.tweens.get((id(self._target), name)) is self:
                del self._entry.tweens[id(self._target), name]


def run_tasks(entry: LayerState) -> None:
    for task in list(entry.tasks):
        if not task.done:
            task._frames += 1
            task._advance()
    entry.tasks = [task for task in entry.tasks if not task.done]


def checked_action(action: Any, user: str) -> Callable[[], object]:
    if not callable(action):
        raise UsageError(f"{user} needs a function, not {action!r}. Pass self.fire, without brackets, or a lambda.")
    return action


def _frames(seconds: float) -> float:
    if isinstance(seconds, str) or callable(seconds) or not 0 <= seconds < math.inf:
        raise InvalidValueError(f"{seconds!r} is not a length of time. Give seconds, from 0 up.")
    return seconds * FRAME_RATE


def _between(start: Any, end: Any, fraction: float) -> Any:
    if type(start) in _NUMBERS and type(end) in _NUMBERS:
        return start + (end - start) * fraction
    if type(start) is Vec and type(end) is Vec:
        return Vec(start.x + (end.x - start.x) * fraction, start.y + (end.y - start.y) * fraction)
    if isinstance(start, str) or isinstance(end, str):
        start, end = rgba(start), rgba(end)
    pairs = [value for value in (start, end) if isinstance(value, (tuple, list))]
    if not pairs:
        return start + (end - start) * fraction
    size = min(map(len, pairs))
    starts, ends = (value if isinstance(value, (tuple, list)) else [value] * size for value in (start, end))
    values = [a + (b - a) * fraction for a, b in zip(starts, ends, strict=False)]
    return type(start)(*values) if isinstance(start, (Vec, Rect)) else tuple(values)
