"""Which launch is running, so that `Sprite("ship")` and `Timer(1, tick)` need not be told."""

from __future__ import annotations

import itertools
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from engine.assets.library import Library
from engine.errors import AssetError, UsageError

if TYPE_CHECKING:
    from engine.runtime import Runtime

T = TypeVar("T")

running: ContextVar[Runtime | None] = ContextVar("running", default=None)

# A test may call a layer's method between two steps. That call belongs to the launch that ran last.
_latest: weakref.ref[Runtime] | None = None
_serials = itertools.count()


def note_latest(runtime: Runtime) -> None:
    global _latest
    _latest = weakref.ref(runtime)


def runtime_or_none() -> Runtime | None:
    return running.get() or (_latest() if _latest else None)


def runtime_for(what: str) -> Runtime:
    runtime = runtime_or_none()
    if runtime is None:
        raise UsageError(f"{what} needs a running game. Use it in a layer's on_add, or in another handler.")
    return runtime


def library() -> Library:
    """The running game's assets; between steps, or before any launch, those beside the calling code."""
    if runtime := running.get():
        return runtime.library
    folder, latest = calling_folder(), runtime_or_none()
    return latest.library if latest and folder.is_relative_to(latest.folder) else Library(folder)


def asset(find: Callable[[Library], T]) -> T:
    """Look something up in `library()`. A test, wherever it lies, may also name the art of the game that it plays."""
    first, latest = library(), runtime_or_none()
    if latest is None or first is latest.library:
        return find(first)
    for place in (first, latest.library):
        with suppress(AssetError):
            if found := find(place):
                return found
    return find(first)


def calling_folder() -> Path:
    """The folder of the nearest calling code that is not the engine's."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("engine."):
        frame = frame.f_back
    file = frame.f_globals.get("__file__")
    return Path(file).resolve().parent if file else Path.cwd()


def next_serial() -> int:
    """A hash for an engine object that is the same on every run, so that sets of them keep their order."""
    runtime = running.get()
    return next(runtime.serials if runtime else _serials)
