"""Timers. They run on their layer's clock: they pause when it does and end when it leaves."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from typing import Any

from engine.errors import InvalidValueError, UsageError
from engine.events import FRAME_RATE
from engine.host import context, overshoot
from engine.host.actions import call_action
from engine.layers.layer import Layer
from engine.layers.state import LayerState, as_runtime, state_of

SLACK = 1e-6  # 0.1 s is 6 frames, not 6.000000000000001
MAX_CALLS_IN_A_FRAME = 1000


class Task:
    """Something that a layer advances once in each of its updates. `subject` is what it acts on."""

    _waiters: list[Task] | None = None  # its layer's scripts that await it

    def __init__(self, layer: Layer | None, subject: object) -> None:
        self.done = False
        """Whether it has finished, or was cancelled."""
        self._frames = 0
        self._serial = context.next_serial()
        self._state = self._owner(layer, subject)
        self._state.tasks.append(self)

    def cancel(self) -> None:
        """Stop it for good."""
        self.done = True

    def advance(self) -> None:
        """Run one frame. The engine calls this."""
        raise NotImplementedError

    def __await__(self) -> Generator[object, None, Any]:
        while not self.done:
            yield self

    def __hash__(self) -> int:
        return self._serial

    def _wait_for(self, task: Task) -> None:
        """Go on as soon as `task` ends. One of another layer's is looked at in this layer's next update."""
        if task._state is self._state:
            task._waiters = task._waiters or []
            task._waiters.append(self)

    def _owner(self, layer: Layer | None, subject: object) -> LayerState:
        if layer is not None:
            if not isinstance(layer, Layer):
                raise UsageError(f"layer is {layer!r}. It takes the layer that this belongs to, such as layer=self.")
            return state_of(layer)
        runtime = context.own_runtime() or _launch_holding(subject) or context.runtime_for(f"A {type(self).__name__}")
        return as_runtime(runtime).owner()


class Timer(Task):
    """Calls `action` after `seconds`; with `repeat`, again and again. It starts when it is made."""

    def __init__(
        self, seconds: float, action: Callable[[], object], *, repeat: bool = False, layer: Layer | None = None
    ) -> None:
        frames = frames_in(seconds)
        self._period = max(frames, 1 / MAX_CALLS_IN_A_FRAME) if frames else 1  # 0 means every frame
        self._due = self._period
        self._action = checked_action(action, "A Timer")
        self._repeat = repeat
        super().__init__(layer, getattr(action, "__self__", None))

    def advance(self) -> None:
        """Run one frame. The engine calls this."""
        self._frames += 1
        while self._frames + SLACK >= self._due and not (self.done or self._state.removing):
            self._due += self._period
            self.done = not self._repeat
            call_action(self._action)


def run_tasks(state: LayerState) -> None:
    """Advance a layer's timers, tweens and scripts, until one of them removes the layer."""
    any_done = False
    for task in state.tasks[:]:
        if state.removing:
            return
        if not task.done:
            task.advance()
        if task.done:
            any_done = True
            _wake_waiters(task, state)
    if any_done:
        state.tasks = [task for task in state.tasks if not task.done]


def _wake_waiters(task: object, state: LayerState) -> None:
    """Go on with the layer's scripts that await a finished task, so that no frame is lost between their steps."""
    for waiter in getattr(task, "_waiters", None) or ():
        if not (waiter.done or state.removing):
            waiter.advance()
            if waiter.done:
                _wake_waiters(waiter, state)


def checked_action(action: Any, user: str) -> Callable[[], object]:
    """`action`, if it can be called. `user` is what the error says needs it."""
    if not callable(action):
        raise UsageError(f"{user} needs a function, not {action!r}. Pass self.fire, without brackets, or a lambda.")
    return action


def frames_in(seconds: float) -> float:
    """A checked length of time, in frames."""
    seconds = overshoot.limited(seconds)
    try:
        is_valid = bool(0 <= seconds < math.inf)
    except (TypeError, ValueError):
        is_valid = False
    if not is_valid:
        raise InvalidValueError(f"{seconds!r} is not a length of time. Give seconds, from 0 up.")
    return seconds * FRAME_RATE


def _launch_holding(subject: object) -> context.Launch | None:
    """For a test's own call: the launch that has `subject` as a layer, or as an attribute of one."""
    launches = [as_runtime(launch) for launch in context.launches()]
    if subject is None or any(launch.current for launch in launches):  # a layer's __init__ is running
        return None
    for launch in launches:
        for state in launch.table.states:
            if any(subject is held for held in (state.layer, *vars(state.layer).values())):
                return launch
    return None
