"""Finds the launch that a call belongs to, so that `Sprite("ship")` and `Timer(1, tick)` need not be told.

During a step it is the running one. Between steps it is the launch whose layer or module is making the call, and
for a test's own code the open launch that ran last.
"""

from __future__ import annotations

import inspect
import itertools
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from types import FrameType
from typing import Any, Protocol, TypeVar

from engine.assets.library import AssetLibrary
from engine.errors import AssetError, UsageError
from engine.host.protocols import Host

T = TypeVar("T")


class LayerInfo(Protocol):
    """What drawing and assets know of a layer's state."""

    layer: Any
    frames: int  # the updates that it has had
    adding: bool  # within on_add


class Launch(Protocol):
    """What drawing and assets know of a `Runtime`."""

    host: Host
    folder: Path
    package: str | None  # that the game's modules were loaded in, if it is this launch's alone
    library: AssetLibrary
    seed: int
    serials: Iterator[int]
    text_focus: Any  # which control typing goes to

    @property
    def current(self) -> LayerInfo | None:
        """The layer whose code is running."""

    def warn_once(self, message: str) -> None: ...


running: ContextVar[Launch | None] = ContextVar("running", default=None)

_launches: list[weakref.ref[Launch]] = []  # closed ones first, then the open ones in the order that they last ran
_serials = itertools.count()


def note_running(launch: Launch) -> None:
    """Make this the launch that a test's own code means."""
    if not _launches or _launches[-1]() is not launch:
        _launches[:] = [*_others(launch), weakref.ref(launch)]


def note_closed(launch: Launch) -> None:
    """From now on, prefer any open launch to this one."""
    _launches[:] = [weakref.ref(launch), *_others(launch)]


def launches() -> list[Launch]:
    """The launches that still exist, the open one that ran last first."""
    return [launch for ref in reversed(_launches) if (launch := ref())]


def runtime_or_none() -> Launch | None:
    """The launch that this call belongs to."""
    return running.get() or _calling_launch() or _last_to_run()


def runtime_for(what: str) -> Launch:
    """The launch that this call belongs to. Without one, the error says that `what` needs it."""
    runtime = runtime_or_none()
    if runtime is None:
        raise UsageError(f"{what} needs a running game. Use it in a layer's on_add, or in another handler.")
    return runtime


def own_runtime() -> Launch | None:
    """The launch whose game is making this call; None for a test's own code."""
    return running.get() or _calling_launch()


def library() -> AssetLibrary:
    """The game's assets; for other code, or before any launch, those beside the calling code."""
    if runtime := own_runtime():
        return runtime.library
    folder = calling_folder()
    latest = _last_to_run()
    return latest.library if latest and folder.is_relative_to(latest.folder) else AssetLibrary(folder)


def asset(find: Callable[[AssetLibrary], T]) -> T:
    """Look something up in `library()`. A test, wherever it lies, may also name the art of the game that it plays."""
    if runtime := own_runtime():
        return find(runtime.library)
    first = library()
    latest = _last_to_run()
    if latest and first is not latest.library:
        for place in (first, latest.library):
            with suppress(AssetError):
                if found := find(place):
                    return found
    return find(first)


def next_serial() -> int:
    """A hash for an engine object that is the same on every run, so that sets of them keep their order."""
    runtime = running.get()
    return next(runtime.serials if runtime else _serials)


def caller_frames(skip: tuple[str, ...] = ("engine.", "simulator.")) -> Iterator[FrameType]:
    """The frames of the call stack, nearest first, apart from those of modules whose names begin with `skip`."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if not frame.f_globals.get("__name__", "").startswith(skip):
            yield frame


def game_stack_level() -> int:
    """The `stacklevel` at which the caller's warning names the nearest line outside pocketsim."""
    # this function's own is the first
    frames = list(caller_frames(()))
    outside = next(caller_frames(), None)
    return frames.index(outside) if outside else 1


def calling_folder() -> Path:
    """The folder of the nearest calling code that is not the engine's."""
    file = next((frame.f_globals.get("__file__") for frame in caller_frames(("engine.",))), None)
    return Path(file).resolve().parent if file else Path.cwd()


def calling_layer() -> Any:
    """The state of the nearest launched layer whose method is making this call, or None."""
    return next(filter(None, map(_layer_in, caller_frames())), None)


def _calling_launch() -> Launch | None:
    by_package = {launch.package: launch for launch in launches()}
    for frame in caller_frames() if by_package else ():
        state = _layer_in(frame)
        if launch := state.runtime if state else by_package.get(frame.f_globals.get("__name__", "").partition(".")[0]):
            return launch
    return None


def _layer_in(frame: FrameType) -> Any:
    code = frame.f_code
    if "self" not in (*code.co_varnames[:1], *code.co_freevars):
        return None
    state = inspect.getattr_static(frame.f_locals.get("self"), "_pocketsim", None)
    return state if getattr(state, "runtime", None) else None


def _last_to_run() -> Launch | None:
    return next(iter(launches()), None)


def _others(launch: Launch) -> list[weakref.ref[Launch]]:
    return [ref for ref in _launches if ref() not in (None, launch)]
