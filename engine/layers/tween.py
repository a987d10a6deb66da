"""`Tween`: moves values over time, on its layer's clock."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from numbers import Integral
from typing import Any

from engine.errors import InvalidValueError, UsageError, choose, did_you_mean
from engine.graphics.sprites.group import Group
from engine.graphics.sprites.sprite import Sprite
from engine.host import context, overshoot
from engine.host.actions import call_action
from engine.layers.interpolation import EASINGS, Easing, TweenTrack
from engine.layers.layer import Layer
from engine.layers.state import LayerState, as_runtime, state_of
from engine.layers.timers import SLACK, Task, checked_action, frames_in


class Tween(Task):
    """Moves attributes of `target` to new values: `Tween(ship, 0.3, x=100, alpha=0)`.

    `yoyo` goes back again in as many seconds. `repeat` is how many more times it plays, or True for ever. `after` is
    a tween to wait for, and `then` is called at the end. A later tween of the same value takes it over.
    A script can await it, which gives whether it ran to its end.
    """

    finished: bool  # it ran to its end, and was neither cancelled nor taken over
    _sequence: dict[Tween, None]  # the steps that are not done, in order and shared by all of them

    def __init__(
        self,
        target: object,
        seconds: float,
        /,
        *,
        ease: str | Easing = "out",
        delay: float = 0,
        repeat: bool | int = False,
        yoyo: bool = False,
        then: Callable[[], object] | None = None,
        after: Tween | None = None,
        layer: Layer | None = None,
        **values: Any,
    ) -> None:
        for name in values:
            _require_settable(target, name)
        if not isinstance(repeat, (int, Integral)) or repeat < 0:
            raise InvalidValueError(f"repeat is {repeat!r}. It takes how many more times to play, or True for ever.")
        if after is not None and not isinstance(after, Tween):
            raise UsageError(f"after is {after!r}. It takes the Tween to wait for; for seconds, use delay.")
        self._target = target
        self._ends = values
        self._length = frames_in(seconds)
        self._delay = frames_in(delay)
        self._yoyo = bool(yoyo)
        self._legs = math.inf if repeat is True else (repeat + 1) * (2 if yoyo else 1)
        self._ease = ease if callable(ease) else EASINGS[choose("ease", ease, EASINGS)]
        self._then = None if then is None else checked_action(then, "A Tween's then")
        self._tracks: list[TweenTrack] | None = None
        self._owners: dict[tuple[int, str], TweenTrack] | None = None  # the launch's, once it has claimed its values
        self._after = after
        self._is_overshooting = False
        self._sequence = after._sequence if after else {}  # noqa: SLF001
        self.finished = False
        super().__init__(layer, target)
        self._sequence[self] = None
        if after is None or after.finished:
            self._start_clock()

    def then(self, target: object, seconds: float, /, **options: Any) -> Tween:
        """A tween that starts when this one ends. Cancelling any tween of such a sequence cancels all of it."""
        return Tween(target, seconds, **{"layer": self._state.layer, **options, "after": self})

    def cancel(self) -> None:
        """Stop where it is, without calling `then`."""
        self._release()
        steps = list(self._sequence)
        self._sequence.clear()
        for step in steps:
            step.cancel()

    def advance(self) -> None:
        """Run one frame. The engine calls this."""
        if self._after:
            if self._after.finished:
                self._start_clock()
            elif self._after.done:
                self._release()
            return
        self._frames += 1
        elapsed = self._frames - self._delay
        if elapsed <= 0:
            return
        tracks = self._claim() if self._owners is None else self._tracks
        assert tracks is not None
        length = self._length
        if elapsed + SLACK >= (length * self._legs if self._legs < math.inf else math.inf):
            self._finish(tracks)
            return
        if self._legs == 1:
            fraction = self._ease(elapsed / length)
        elif tracks and not any(track.parts for track in tracks):
            self._release()  # it would otherwise repeat for ever with nothing to move
            return
        else:
            leg, into = divmod(elapsed - SLACK, length or 1)
            time = min((into + SLACK) / (length or 1), 1)
            fraction = self._ease(1 - time if self._yoyo and leg % 2 else time)
            if leg:
                for track in tracks:
                    track.start = track.rest
        if self._is_overshooting == (0 <= fraction <= 1):
            self._note_overshoot(not self._is_overshooting)
        for track in tracks:
            track.move(fraction, False)

    def __await__(self) -> Generator[object, None, bool]:
        yield from super().__await__()
        return self.finished

    def _note_overshoot(self, is_overshooting: bool) -> None:
        """Tell the launch. A value left past its ends stays noted until it is tweened back, or its layer leaves."""
        self._is_overshooting = is_overshooting
        runtime = self._state.runtime
        if runtime is None or not (is_overshooting or runtime.overshooting):
            return
        values = {(id(self._target), track.name) for track in self._tracks or () if track.parts}
        if is_overshooting:
            runtime.overshooting.update(dict.fromkeys(values, self._layer_of_target()))
        else:
            overshoot.end(runtime, values)

    def _layer_of_target(self) -> LayerState | None:
        """The layer that the target leaves with, or None if the game may go on using it."""
        if isinstance(self._target, Layer):
            return state_of(self._target)
        return self._state if isinstance(self._target, (Sprite, Group)) else None

    def _start_clock(self) -> None:
        self._after = None
        if not self._delay:
            self._claim()

    def _claim(self) -> list[TweenTrack]:
        """Read the starting values, and take them over from earlier tweens."""
        if self._tracks is None:
            self._tracks = [TweenTrack(self._target, name, end, self._yoyo) for name, end in self._ends.items()]
        runtime = self._state.runtime or as_runtime(context.running.get())
        if runtime:
            owners = runtime.tweens
            self._owners = owners
            for track in self._tracks:
                for part in track.parts:
                    if earlier := owners.get((id(self._target), part)):
                        track.take_over(earlier, part)
                    owners[id(self._target), part] = track
        return self._tracks

    def _finish(self, tracks: list[TweenTrack]) -> None:
        for track in tracks:
            track.move(0 if self._yoyo else 1, True)
        self._note_overshoot(False)
        # What follows a tween that was taken over would take the values back from the later one.
        self.finished = not tracks or any(track.parts for track in tracks)
        self._release()
        if self._then:
            call_action(self._then)

    def _release(self) -> None:
        self.done = True
        self._sequence.pop(self, None)
        if self._owners is not None and self._tracks:
            for track in self._tracks:
                for part in track.parts:
                    del self._owners[id(self._target), part]
                track.parts = []
                track.whole = False


def _require_settable(target: object, name: str) -> None:
    if not hasattr(target, name):
        raise UsageError(f"{target!r} has no {name} to tween.{did_you_mean(name, dir(target))}")
    member = getattr(type(target), name, None)
    if isinstance(member, property) and member.fset is None:
        raise UsageError(
            f"The {name} of {target!r} cannot be set, so it cannot be tweened. "
            "Tween what it is worked out from, such as scale or position."
        )
