"""Ctrl-C and SIGTERM close the window as its close button does, and interrupt a game that is stuck."""

from __future__ import annotations

import _thread
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

GRACE_SECONDS = 1.0  # for the current frame to end by itself


@contextmanager
def quitting_on_signals(request_quit: Callable[[int], None], is_in_game: Callable[[], bool]) -> Iterator[None]:
    """`request_quit` gets the exit code. A second signal, or a frame that goes on, raises `KeyboardInterrupt`."""

    def interrupt_if_stuck() -> None:
        if is_in_game():
            _thread.interrupt_main()

    def handle(number: int, _: object) -> None:
        if timer.ident is not None:
            raise KeyboardInterrupt
        timer.start()
        request_quit(128 + number)

    timer = threading.Timer(GRACE_SECONDS, interrupt_if_stuck)
    is_main_thread = threading.current_thread() is threading.main_thread()  # no other may set a handler
    numbers = (signal.SIGINT, signal.SIGTERM) if is_main_thread else ()
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        timer.cancel()
        for number, handler in before.items():
            signal.signal(number, handler)
