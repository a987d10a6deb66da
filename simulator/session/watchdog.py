"""The watchdog, which turns a frame that never ends into an exception at the game's line.

The run loop calls `start` and `finish` around the game's code. One thread samples the stacks meanwhile, so a frame
costs nothing extra. A browser has no threads, so there the page sends signals, and their handler takes the samples.
"""

from __future__ import annotations

import ast
import ctypes
import gc
import linecache
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from sys import _current_frames  # a documented function, despite its name
from types import CodeType, FrameType, TracebackType
from typing import Any

from engine.errors import PocketsimError
from simulator.device.device import Device

SECONDS = 10.0  # of processor time in one frame
INTERRUPTED_SECONDS = 1.0  # once the user has asked to stop
LOADING_FACTOR = 2  # a frame may take this many times as long while it imports or adds a layer
WAITING_FACTOR = 3  # and this many times as long while it sleeps, since that cannot be measured in processor time
MAX_INTERVAL = 0.1  # seconds between samples
LOCATING_SAMPLES = 20  # of a frame whose time is up, to find its loop
LOCATING_SHARE = 0.1  # of the limit, over which they are spread
MAX_SIGNAL_GAP = 2.0  # seconds that one signal may count, since a phone may freeze a page in mid-frame

_HAS_THREADS = sys.platform != "emscripten"
_GAME_ENTRIES = {Device.launch.__code__, Device.step.__code__, Device.redraw.__code__, Device.terminate.__code__}
_LOADING = {"<module>", "on_add"}
_DEBUGGERS = ("bdb", "pdb", "code", "pydevd", "_pydevd_bundle", "debugpy", "IPython")

Stack = list[tuple[FrameType, int]]  # each call and its line, outermost first


class StuckFrameError(PocketsimError):
    """A frame did not end. The traceback ends at the loop that the game was in."""

    exit_code = 1


class _Interrupt(BaseException):
    """Raised inside the stuck code. It is no `Exception`, so that the game's own `except` lets it through."""


@dataclass
class FrameTimeout:
    """How long one frame may take."""

    seconds: float  # 0 for no limit
    interrupted: Callable[[], bool] | None = None  # whether the user has asked to stop, which shortens the limit
    slowest: float = 0.0  # the most seconds that were counted against a frame that did end


DEFAULT_TIMEOUT = FrameTimeout(SECONDS)
_chosen_timeout: ContextVar[FrameTimeout | None] = ContextVar("frame_timeout", default=None)


@contextmanager
def frame_timeout(seconds: float, *, interrupted: Callable[[], bool] | None = None) -> Iterator[FrameTimeout]:
    """Give every game that runs in the block this limit, in place of the default. The innermost block counts."""
    timeout = FrameTimeout(seconds, interrupted)
    token = _chosen_timeout.set(timeout)
    try:
        yield timeout
    finally:
        _chosen_timeout.reset(token)


class Watch:
    """One thread's stay in the run loop. Between samples it holds no stack frame, which would keep a layer alive."""

    frame = -1  # the device's, at the latest sample that found the game running
    spent = 0.0  # seconds counted against that frame
    place: tuple[tuple[CodeType, int], ...] = ()  # the code and line of each call at that sample
    stuck: Stack | None = None  # for the error's traceback, from when the game is interrupted until that is raised

    def __init__(self, device: Device, timeout: FrameTimeout) -> None:
        self.device = device
        self.timeout = timeout
        self.thread = threading.get_ident()
        self.outer = _watches.get(self.thread)  # an observer may run another game

    def sample(self, stack: Stack, processor_time: float, interval: float) -> bool:
        """Count the time since the last sample. Returns whether the frame's time is up."""
        place = tuple((call.f_code, line) for call, line in stack)
        is_waiting = place == self.place
        self.place = place
        if not place or self.frame != self.device.frame:
            self.end_frame()
            self.frame = self.device.frame if place else -1
            return False
        # Processor time, so that a loaded machine does not count. The cap leaves out other threads' share.
        cost = min(processor_time, 2 * interval)
        if is_waiting:
            cost = max(cost, interval / WAITING_FACTOR)
        if any(code.co_name in _LOADING for code, _ in place):
            cost /= LOADING_FACTOR
        self.spent += cost
        interrupted = self.timeout.interrupted
        if interrupted and self.spent >= INTERRUPTED_SECONDS and interrupted():
            return True
        return self.spent >= self.timeout.seconds

    def end_frame(self) -> None:
        """Note what the sampled frame took."""
        if not self.stuck:
            self.timeout.slowest = max(self.timeout.slowest, self.spent)
        self.spent = 0.0
        self.stuck = None


_watches: dict[int, Watch] = {}  # the innermost of each thread


def start(device: Device, *, by_default: bool) -> Watch | None:
    """Watch this thread as it runs the device: under a `frame_timeout`, or else if it is watched `by_default`."""
    timeout = _chosen_timeout.get()
    if timeout is None and by_default:
        timeout = DEFAULT_TIMEOUT
    if timeout is None or timeout.seconds <= 0:
        return None
    watch = Watch(device, timeout)
    with _sampler.lock:
        _watches[watch.thread] = watch
        if _HAS_THREADS:
            _sampler.keep_running()
    return watch


def finish(watch: Watch | None) -> None:
    """Stop watching. It waits for a sample in progress, so afterwards the watchdog holds nothing of the game."""
    if watch is None:
        return
    with _sampler.lock:
        if watch.spent:
            watch.end_frame()
        if watch.outer:
            _watches[watch.thread] = watch.outer
        else:
            del _watches[watch.thread]


def stuck_error(error: BaseException) -> StuckFrameError | None:
    """What to raise in place of an exception from the game, if that is how a stuck frame was ended."""
    watch = _watches.get(threading.get_ident())
    if not watch or not isinstance(error, (_Interrupt, KeyboardInterrupt)):  # only a signal ends a blocking call
        return None
    with _sampler.lock:
        stack = watch.stuck
        watch.end_frame()
    if not stack:
        return None
    return StuckFrameError(
        "The game is stuck: one frame did not end. A handler must return before the next frame can run, so "
        "check the condition of this loop, or spread its work over several frames."
    ).with_traceback(_as_traceback(stack))


class _Sampler:
    """The thread that samples every watch. It ends by itself when unused."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._is_used = False  # since the latest sample
        self._closing = threading.Event()

    def keep_running(self) -> None:
        """Call it with the lock held."""
        self._is_used = True
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="pocketsim watchdog", daemon=True)
            self._thread.start()

    def before_fork(self) -> None:
        """End the thread, which a child would lack, and whose locks it could never take."""
        thread = self._thread
        if thread:
            self._closing.set()
            thread.join()
            self._closing.clear()
        self.lock.acquire()
        self._thread = None

    def after_fork(self) -> None:
        if _watches:
            self.keep_running()
        self.lock.release()

    def _run(self) -> None:
        clock = time.process_time()
        interval = MAX_INTERVAL / 20
        while not self._closing.wait(interval):
            before = clock
            clock = time.process_time()
            with self.lock:
                if not _watches and not self._is_used:
                    self._thread = None
                    return
                self._is_used = False
            interval = self._sample_all(clock - before, interval)

    def _sample_all(self, processor_time: float, interval: float) -> float:
        """Returns the seconds until the next sample."""
        with self.lock:
            overdue = []
            for watch in _watches.values():
                if watch.sample(_stack_of(watch.thread), processor_time, interval):
                    overdue.append(watch)
            interval = min((watch.timeout.seconds / 20 for watch in _watches.values()), default=MAX_INTERVAL)
        for watch in overdue:
            self._interrupt(watch)
        return min(interval, MAX_INTERVAL)

    def _interrupt(self, watch: Watch) -> None:
        """Raise in the stuck thread. That is done again at each sample, in case a bare `except` caught it."""
        stack = watch.stuck or self._locate(watch)
        with self.lock:
            if stack and self._stack_if_overdue(watch):
                watch.stuck = stack
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(watch.thread), ctypes.py_object(_Interrupt))

    def _locate(self, watch: Watch) -> Stack:
        """The stack down to the loop. Only the calls themselves tell one that never returns from one made again."""
        pause = watch.spent * LOCATING_SHARE / LOCATING_SAMPLES
        samples = []
        for _ in range(LOCATING_SAMPLES):
            with self.lock:
                samples.append(self._stack_if_overdue(watch))
            if not samples[-1] or self._closing.wait(pause):
                return []
        return _looping_stack(samples)

    def _stack_if_overdue(self, watch: Watch) -> Stack:
        """Empty if the frame has ended after all."""
        if _watches.get(watch.thread) is watch and watch.spent and watch.frame == watch.device.frame:
            return _stack_of(watch.thread)
        return []


_sampler = _Sampler()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_sampler.before_fork,
        after_in_parent=_sampler.after_fork,
        after_in_child=_sampler.after_fork,
    )


class _SignalSampler:
    """Samples the one thread that a browser has, from inside it."""

    def __init__(self) -> None:
        self._clock = time.monotonic()
        self._samples: list[Stack] = []  # since the frame's time was up
        self._is_sampling = False

    def handle(self, number: int, innermost: FrameType | None) -> None:
        if self._is_sampling:  # the next signal can come before a sample is done
            return
        self._is_sampling = True
        try:
            self._sample(innermost)
        finally:
            self._is_sampling = False

    def _sample(self, innermost: FrameType | None) -> None:
        before = self._clock
        self._clock = time.monotonic()
        watch = _watches.get(threading.get_ident())
        if watch is None:
            return
        stack = _game_stack(innermost)
        elapsed = min(self._clock - before, MAX_SIGNAL_GAP)
        if not watch.sample(stack, elapsed, elapsed):
            self._samples.clear()
            return
        if watch.stuck:
            _escape_bare_except(stack)
        else:
            self._samples.append(stack)
            if len(self._samples) < LOCATING_SAMPLES:
                return
            watch.stuck = _looping_stack(self._samples)
            self._samples.clear()
        raise _Interrupt


def listen_for_signals() -> int:
    """Without threads, take a sample at each signal. Returns its number; the host must send it many times a second."""
    signal.signal(signal.SIGALRM, _SignalSampler().handle)
    return int(signal.SIGALRM)


def _escape_bare_except(stack: Stack) -> None:
    """Raise again at the game's next line, which is in the `except` that caught the interrupt.

    Signals come after a fixed count of instructions, so every one of them may fall inside the same `try`.
    """

    def interrupt(call: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            raise _Interrupt  # which also ends the tracing
        return interrupt

    for call, _ in stack:
        if not str(call.f_globals.get("__name__")).startswith(("engine.", "simulator.")):
            call.f_trace = interrupt
    sys.settrace(lambda *_: None)


def _stack_of(thread: int) -> Stack:
    # Making a frame's object can start a collection, whose finalizers let the other thread run on and free that
    # frame. Before Python 3.12 that can crash the process.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _game_stack(_current_frames().get(thread))
    finally:
        if was_collecting:
            gc.enable()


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
