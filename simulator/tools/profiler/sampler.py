"""Samples the call stack with pyinstrument, and says whose time each sample is."""

from __future__ import annotations

import gc
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

from engine.layers.handlers import HANDLERS
from engine.layers.timers import run_tasks
from simulator.device.device import Device
from simulator.session.cpu_clock import cpu_seconds
from simulator.session.error_report import is_library_file, is_our_file

INTERVAL = 0.00025  # seconds between samples
TASKS = "timers, tweens and scripts"

_STEP = Device.step.__code__


class Sample(NamedTuple):
    """Where a frame was at one moment."""

    layer: str = ""  # empty for work that is no layer's
    handler: str = ""
    game: tuple[CodeType, ...] = ()  # the game's functions that were running, outermost first
    line: int = 0  # of the last of those
    called: tuple[CodeType, ...] = ()  # what that line had called; all of the stack, if no game's code was running


COLLECTION = Sample(handler="garbage collection")


class StackSampler:
    """Calls `add(sample, seconds)` while it is running. The seconds are those of frames since the sample before."""

    def __init__(self, add: Callable[[Sample, float], None]) -> None:
        self._add = add
        self._thread = threading.get_ident()
        self._since = 0.0
        self._unsampled = 0.0  # from the ends of earlier frames, so that frames shorter than the interval count
        self._frame_seconds = 0.0
        self._is_collecting = False
        self._is_counting = False  # in a frame, and not taking a sample

    @contextmanager
    def timing(self) -> Iterator[None]:
        """Take no samples, but time frames and garbage collections, for the length of a block."""
        gc.callbacks.append(self._on_collection)
        try:
            yield
        finally:
            self._is_counting = False  # a frame that raised was never ended
            gc.callbacks.remove(self._on_collection)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Sample this thread for the length of a block."""
        # Not at the top, where it would add to the start of every window.
        from pyinstrument.low_level.stat_profile import setstatprofile

        earlier = sys.getprofile()
        setstatprofile(self._on_sample, INTERVAL)
        try:
            with self.timing():
                yield
        finally:
            setstatprofile(None)
            if callable(earlier):
                sys.setprofile(earlier)

    def begin_frame(self) -> None:
        """Start the frame's clock."""
        self._frame_seconds = 0
        self._start_clock()

    def end_frame(self) -> float:
        """Returns the frame's seconds, without those of taking samples."""
        seconds = self._stop_clock()
        self._unsampled += seconds
        return self._frame_seconds

    def _start_clock(self) -> None:
        self._since = cpu_seconds()
        self._is_counting = True  # last, since a sample or a collection can interrupt any call

    def _stop_clock(self) -> float:
        """Returns the seconds since it was started, or 0 if it is not running."""
        if not self._is_counting:
            return 0
        self._is_counting = False
        seconds = cpu_seconds() - self._since
        self._frame_seconds += seconds
        return seconds

    def _on_sample(self, frame: FrameType, event: str, argument: Any) -> None:
        if not self._is_counting or self._is_collecting:
            return
        seconds = self._stop_clock()
        sample = _sample_of(frame.f_back if event == "call" else frame)  # before a call, it is the caller's
        self._add(sample, seconds + self._unsampled)
        self._unsampled = 0
        self._start_clock()

    def _on_collection(self, phase: str, details: dict[str, int]) -> None:
        """A collection is not the fault of the line that happens to start it."""
        if not self._is_counting or threading.get_ident() != self._thread:  # each thread has its own clock
            return
        seconds = self._stop_clock()
        self._is_collecting = phase == "start"
        if self._is_collecting:
            self._unsampled += seconds
        else:
            self._add(COLLECTION, seconds)
        self._start_clock()


@contextmanager
def interrupting_loops() -> Iterator[None]:
    """pyinstrument samples only at calls and returns, and would charge a loop with none to the line after it.

    A signal's handler is a call from wherever the program is. Windows has no such signal.
    """
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGPROF, lambda number, frame: None)
    signal.setitimer(signal.ITIMER_PROF, INTERVAL, INTERVAL)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, earlier or signal.SIG_IGN)


def _sample_of(frame: FrameType | None) -> Sample:
    codes: list[CodeType] = []  # innermost first
    line = 0
    while frame and frame.f_code is not _STEP:
        codes.append(frame.f_code)
        if not line and _is_the_games(frame.f_code.co_filename):
            line = frame.f_lineno or frame.f_code.co_firstlineno
        frame = frame.f_back
    if frame is None:  # the run loop's own work, or an observer's
        return Sample()
    codes.reverse()
    game = tuple(code for code in codes if _is_the_games(code.co_filename))
    after_game = max((index + 1 for index, code in enumerate(codes) if game and code is game[-1]), default=0)
    called = tuple(codes[after_game:])
    handler = _handler_in(codes)
    runtime = frame.f_locals["self"].runtime
    if not (handler and runtime and runtime.current):
        return Sample(game=game, line=line, called=called)
    return Sample(type(runtime.current.layer).__name__, handler, game, line, called)


def _handler_in(codes: list[CodeType]) -> str:
    """The outermost thing that the engine called for a layer."""
    for code in codes:
        if code is run_tasks.__code__:
            return TASKS
        if code.co_name in HANDLERS or _is_the_games(code.co_filename):
            return code.co_name
    return ""


@lru_cache(maxsize=4096)
def _is_the_games(file: str) -> bool:
    return not is_our_file(file) and not is_library_file(file)
