"""The monkey's worker processes, and the flag by which Ctrl-C asks them all to stop."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

from engine.errors import InvalidValueError, PocketsimError

MAX_WINDOWS_WORKERS = 61  # the most that a process pool can wait for there

_stop: Any = None  # shared by all the processes of a run that handles Ctrl-C


class WorkerError(PocketsimError):
    """One of the monkey's processes ended without a result."""

    exit_code = 1


def stop_requested() -> bool:
    """Whether Ctrl-C has been pressed."""
    return bool(_stop and _stop.value)


@contextmanager
def stopping_on_ctrl_c() -> Iterator[None]:
    """Make the first Ctrl-C set the flag, so that the game is not cut off in mid-frame. A second acts as usual."""
    global _stop
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def request_stop(*_: object) -> None:
        _stop.value = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    _stop = multiprocessing.RawValue("b")
    previous = signal.signal(signal.SIGINT, request_stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
        _stop = None


def require_picklable(check: object) -> None:
    """Refuse a check that cannot be sent to a worker."""
    try:
        pickle.dumps(check)
    except (pickle.PicklingError, AttributeError, TypeError):
        raise InvalidValueError(
            f"The check {check!r} cannot be sent to other processes. Define it at the top of a module, or use jobs=1."
        ) from None


@contextmanager
def worker_pool(jobs: int, *shared: Any) -> Iterator[ProcessPoolExecutor]:
    """Processes that end with the block, or with this process. Each gets `shared` from `shared_values()`."""
    jobs = min(jobs, MAX_WINDOWS_WORKERS) if sys.platform == "win32" else jobs
    others = multiprocessing.active_children()
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker, (_stop, shared))
    try:
        try:
            yield pool
        except OSError:  # as `submit` raises if one worker dies while another is being started
            pool.submit(int)  # raises BrokenProcessPool if that was the cause
            raise
    except BrokenProcessPool:
        raise WorkerError("The game ended one of the monkey's processes outright. Run it with --jobs 1.") from None
    finally:
        for process in multiprocessing.active_children():
            if process not in others:  # it has nothing to save, and may be in a long round
                process.kill()
        pool.shutdown()


_shared: tuple[Any, ...] = ()


def shared_values() -> tuple[Any, ...]:
    """In a worker, the shared memory that its pool was given."""
    return _shared


def _start_worker(stop: Any, shared: tuple[Any, ...]) -> None:
    global _stop, _shared
    _stop = stop
    _shared = shared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
