"""`Watchdog`: turns a frame that never ends into an exception at the game's line."""

from __future__ import annotations

import ast
import ctypes
import linecache
import threading
import time
import traceback
from collections.abc import Callable
from sys import _current_frames  # a documented function, despite its name
from types import FrameType, TracebackType

from engine.errors import PocketsimError
from simulator.device.device import Device

SECONDS = 10.0  # of processor time in one frame
INTERRUPTED_SECONDS = 1.0  # once the user has asked to stop
LOADING_FACTOR = 2  # a frame may take this many times as long while it imports or adds a layer
WAITING_FACTOR = 3  # and this many times as long while it sleeps, since that cannot be measured in processor time

_GAME_ENTRIES = {Device.launch.__code__, Device.step.__code__, Device.redraw.__code__, Device.terminate.__code__}
_LOADING = {"<module>", "on_add"}
_DEBUGGERS = ("bdb", "pdb", "code", "pydevd", "_pydevd_bundle", "debugpy", "IPython")

Stack = list[tuple[FrameType, int]]  # each call and its line, outermost first


class StuckFrameError(PocketsimError):
    """A frame did not end. The traceback ends at the loop that the game was in."""

    exit_code = 1


class _Interrupt(BaseException):
    """Raised inside the stuck code. It is no `Exception`, so that the game's own `except` lets it through."""


class Watchdog:
    """A context manager that raises `StuckFrameError` if any game spends too long in one frame within it.

    A thread samples the stack, so a step costs nothing extra, and only time inside a device's frame counts. It can be
    entered again and again, and its thread ends by itself when unused. `interrupted` says whether the user has asked
    to stop, which shortens the limit.
    """

    def __init__(self, seconds: float = SECONDS, *, interrupted: Callable[[], bool] = lambda: False) -> None:
        self.seconds = seconds
        self._interrupted = interrupted
        self.slowest = 0.0
        """The most seconds that were counted against a frame that did end."""
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None
        self._watched: int | None = None  # the id of the thread that is inside the block
        self._stuck: Stack = []

    def __enter__(self) -> Watchdog:
        with self._lock:
            self._watched = threading.get_ident()
            self._stuck = []
            if self._thread is None:
                self._closing.clear()
                self._thread = threading.Thread(target=self._watch, name="pocketsim watchdog", daemon=True)
                self._thread.start()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        with self._lock:
            self._watched, stuck, self._stuck = None, self._stuck, []
        if stuck and isinstance(error, (_Interrupt, KeyboardInterrupt)):  # only a signal ends a blocking call
            raise StuckFrameError(
                "The game is stuck: one frame did not end. A handler must return before the next frame can run, so "
                "check the condition of this loop, or spread its work over several frames."
            ).with_traceback(_as_traceback(stuck)) from None

    def close(self) -> None:
        """End the thread at once, as before a fork."""
        if thread := self._thread:
            self._closing.set()
            thread.join()
            self._thread = None

    def _watch(self) -> None:
        samples: list[Stack] = []  # of the current frame
        spent = 0.0
        clock = time.process_time()
        while not self._closing.wait(interval := min(self.seconds / 20, 0.1)):
            with self._lock:
                if self._watched is None:
                    self._thread = None
                    return
                stack = _game_stack(_current_frames().get(self._watched))
                before = clock
                clock = time.process_time()
                if not stack or not samples or stack[0][0] is not samples[0][0][0]:
                    self.slowest = max(self.slowest, 0 if self._stuck else spent)
                    samples = [stack] if stack else []
                    spent = 0.0
                    continue
                # Processor time, so that a loaded machine does not count. The cap leaves out other threads' share.
                cost = max(min(clock - before, 2 * interval), interval / WAITING_FACTOR if stack == samples[-1] else 0)
                spent += cost / (LOADING_FACTOR if any(call.f_code.co_name in _LOADING for call, _ in stack) else 1)
                samples.append(stack)
                if spent >= self.seconds or (spent >= INTERRUPTED_SECONDS and self._interrupted()):
                    # Raised again at each sample, in case a bare `except` caught it.
                    self._stuck = self._stuck or _looping_stack(samples[len(samples) // 2 :])
                    thread = ctypes.c_ulong(self._watched)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Interrupt))


def _game_stack(innermost: FrameType | None) -> Stack:
    """The calls from the device's frame inwards. Empty outside a frame, and while a debugger holds it."""
    stack = list(traceback.walk_stack(innermost))[::-1] if innermost else []
    start = next((index for index, (call, _) in enumerate(stack) if call.f_code in _GAME_ENTRIES), len(stack))
    modules = (str(call.f_globals.get("__name__")).partition(".")[0] for call, _ in stack[start:])
    if any(module in _DEBUGGERS for module in modules):
        return []
    return [(call, line or call.f_code.co_firstlineno) for call, line in stack[start:]]


def _looping_stack(samples: list[Stack]) -> Stack:
    """The calls that never returned, ending at the loop that holds every sample. So each run names the same line."""
    levels = [level for level in zip(*samples, strict=False) if all(call is level[0][0] for call, _ in level)]
    call = levels[-1][0][0]
    lines = [line for _, line in levels[-1]]
    return [*(level[-1] for level in levels[:-1]), (call, _loop_around(call, min(lines), max(lines)))]


def _loop_around(call: FrameType, first: int, last: int) -> int:
    """The line of the innermost `while` about these lines, or else of the outermost `for`, or else `first`."""
    try:
        tree = ast.parse("".join(linecache.getlines(call.f_code.co_filename)))
    except SyntaxError:  # edited since it was loaded
        return first
    loops = [
        node
        for node in ast.walk(tree)
        if isinstance(node, (ast.While, ast.For))
        and call.f_code.co_firstlineno <= node.lineno <= first <= last <= (node.end_lineno or 0)
    ]
    whiles = [loop.lineno for loop in loops if isinstance(loop, ast.While)]
    return max(whiles) if whiles else min((loop.lineno for loop in loops), default=first)


def _as_traceback(stack: Stack) -> TracebackType | None:
    trace = None
    for call, line in reversed(stack):
        trace = TracebackType(trace, call, -1, line)
    return trace
