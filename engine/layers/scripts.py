"""Scripts: coroutines that run on their layer's clock, and the things that they wait for.

An awaitable yields an object with a boolean `done`, and its script goes on in the first update in which that is true.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Coroutine, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import TracebackType
from typing import Any

from engine.errors import UsageError
from engine.host import context
from engine.layers.layer import Layer
from engine.layers.state import LayerState, Stack, state_of
from engine.layers.timers import SLACK, Task, frames_in

_NO_ASYNCIO = (
    "A script runs on simulated time, so it cannot use asyncio or another event loop. It can await wait(seconds), "
    "until(condition), a Tween, a Script, self.stack.ask(layer) and self.device.fetch(url)."
)

MAX_AWAITS_WHEN_CANCELLED = 100

_running: ContextVar[_ScriptRun | None] = ContextVar("script", default=None)


class _Cancelled(BaseException):
    """Raised at the `await` of a script that is cancelled."""


class Script(Task):
    """Runs a coroutine on its layer's clock: `Script(self.intro())`. It starts at once, and runs to its first `await`.

    It pauses when the layer's updates do, and is cancelled when the layer leaves. Awaiting it gives its result.
    """

    def __init__(self, coroutine: Coroutine[Any, Any, Any], *, layer: Layer | None = None) -> None:
        if not inspect.iscoroutine(coroutine):
            raise UsageError(
                f"A Script takes a call of an async def function, not {coroutine!r}. "
                "Write Script(self.intro()), with the brackets, for an async def intro(self)."
            )
        self.result: Any = None
        """What the coroutine returned. It is None until then, and if the script was cancelled."""
        self._coroutine = coroutine
        self._awaited: Any = None
        self._is_running = False
        try:
            super().__init__(layer, None)
        except UsageError:
            coroutine.close()
            raise
        runtime = self._state.runtime
        if runtime and (self._state.on_stack or runtime.current is self._state):  # otherwise in its first update
            self._resume()

    def cancel(self) -> None:
        """Stop it at its `await`, and run its `finally` blocks, each as far as an `await` of its own."""
        if self.done:
            return
        self.done = True
        if not self._is_running:
            with self._as_running():
                self._unwind()

    def advance(self) -> None:
        """Run one frame. The engine calls this."""
        if self._awaited is None or self._awaited.done:
            self._resume()

    def __await__(self) -> Generator[object, None, Any]:
        run = _running.get()
        if run and run.script is self:
            raise UsageError("A script cannot await itself, since it would never go on.")
        yield from super().__await__()
        return self.result

    def __repr__(self) -> str:
        return f"<Script {self._coroutine.__qualname__}>"

    def _resume(self) -> None:
        """Run the coroutine to its next `await`."""
        with self._as_running() as run:
            try:
                awaited = self._coroutine.send(None)
                while not _is_ours(awaited):
                    awaited = self._coroutine.throw(UsageError(_NO_ASYNCIO))
            except StopIteration as end:
                self.result = end.value
                self.done = True
            except BaseException as error:
                self.done = True
                if _trim_asyncio(error) and not isinstance(error, UsageError):
                    raise UsageError(_NO_ASYNCIO).with_traceback(error.__traceback__) from None
                run.check_awaited()  # a forgotten await is the likely cause
                raise
            else:
                self._awaited = awaited
                if self.done:  # it cancelled itself
                    self._unwind()
                elif isinstance(awaited, Task):
                    self._wait_for(awaited)
            run.check_awaited()

    def _unwind(self) -> None:
        """End the coroutine. Its own `close` would raise a RuntimeError if a `finally` block awaited."""
        for _ in range(MAX_AWAITS_WHEN_CANCELLED):
            try:
                self._coroutine.throw(_Cancelled())
            except (_Cancelled, StopIteration):
                return
        raise UsageError(
            f"{self._coroutine.__qualname__} goes on after it is cancelled, since it catches every exception. "
            "Write `except Exception:` in place of a bare `except:`."
        )

    @contextmanager
    def _as_running(self) -> Iterator[_ScriptRun]:
        """Run the coroutine's code as its layer's, whoever asked."""
        run = _ScriptRun(self, self._state)
        runtime = self._state.runtime
        if runtime is None:  # so the coroutine has not begun
            yield run
            return
        with runtime.dispatching():
            caller = runtime.current
            runtime.current = self._state
            token = _running.set(run)
            self._is_running = True
            try:
                yield run
            finally:
                self._is_running = False
                _running.reset(token)
                runtime.current = caller


class _ScriptRun:
    """One stretch of a script's code, from one `await` to the next."""

    def __init__(self, script: Script, state: LayerState) -> None:
        self.script = script
        self.state = state
        self._unawaited: tuple[str, TracebackType] | None = None  # a call, and the game's line that made it

    def expect_await(self, call: str) -> None:
        """Note a call whose result must be awaited next."""
        self.check_awaited()
        frame = next(context.caller_frames(skip=("engine.",)))
        self._unawaited = call, TracebackType(None, frame, frame.f_lasti, frame.f_lineno)

    def note_await(self) -> None:
        """The result has been awaited."""
        self._unawaited = None

    def check_awaited(self) -> None:
        """Raise, at the game's line, if it left out an `await`."""
        if self._unawaited:
            call, line = self._unawaited
            self._unawaited = None
            message = f"{call} was not awaited, so the script did not wait. Write: await {call}"
            raise UsageError(message).with_traceback(line) from None


class Waiting:
    """What `wait`, `until` and `stack.ask` return. It must be awaited at once."""

    def __init__(self, call: str, condition: Callable[[], object]) -> None:
        self.result: Any = None
        self._condition = condition
        self._run = _current_run(call)
        self._run.expect_await(call)

    @property
    def done(self) -> bool:
        """Whether the script may go on."""
        return bool(self._condition())

    def __await__(self) -> Generator[object, None, Any]:
        self._run.note_await()
        if not self.done:
            yield self
        return self.result


def wait(seconds: float) -> Waiting:
    """`await wait(seconds)` pauses a script for that long on its layer's clock, and for at least one frame."""
    call = "wait(…)"
    state = _current_run(call).state
    due = state.frames + max(frames_in(seconds), 1) - SLACK
    return Waiting(call, lambda: state.frames >= due)


def until(condition: Callable[[], object]) -> Waiting:
    """`await until(condition)` pauses a script until `condition()` is true. It is asked now, and in each update."""
    if not callable(condition) or inspect.iscoroutinefunction(condition):
        raise UsageError(
            f"until needs a plain function to ask in each frame, not {condition!r}. "
            "Write: await until(lambda: self.score > 10)"
        )
    return Waiting("until(…)", condition)


def ask(stack: Stack, layer: Layer) -> Waiting:
    """Push a layer, and wait for the result with which it leaves."""
    call = "self.stack.ask(…)"
    _current_run(call)
    stack.push(layer)
    is_answered = False
    waiting = Waiting(call, lambda: is_answered)

    def answer(result: object) -> None:
        nonlocal is_answered
        is_answered = True
        waiting.result = result

    state_of(layer).on_answer = answer
    return waiting


def _current_run(call: str) -> _ScriptRun:
    run = _running.get()
    if run is None:
        raise UsageError(
            f"{call} must be awaited, which only an async def function can do. "
            f"Put async before this function's def, and write: await {call}"
        )
    return run


def _is_ours(awaited: object) -> bool:
    """Whether the engine made it. A `Waiting` is known by its class, since reading its `done` runs the game's code."""
    return isinstance(awaited, Waiting) or isinstance(getattr(awaited, "done", None), bool)


def _trim_asyncio(error: BaseException) -> bool:
    """Whether asyncio wanted its event loop. If so, the traceback now ends at the game's line."""
    if not isinstance(error, (RuntimeError, UsageError)) or "event loop" not in str(error):
        return False
    entry = error.__traceback__
    while entry and entry.tb_next:
        if entry.tb_next.tb_frame.f_globals.get("__name__", "").startswith("asyncio"):
            entry.tb_next = None
        else:
            entry = entry.tb_next
    return True
