"""Finds the launch that a call belongs to, so that `Sprite("ship")` and `Timer(1, tick)` need not be told.

In a game there is one answer: the host sets `running` while it runs the game's code, and no more is looked at.

The rest serves tests, which call into a game between its steps and may have several simulators open:

1. `one.top.fire()` means the launch of that layer. Two simulators can share a layer's class, so only the method's
   `self` tells them apart, and it is read from the call stack.
2. `one.module.beep()` means the launch that loaded that module, which is known by the name of the module's package.
3. A test's own `Sprite("ship")` means the open launch that ran last, or else the one that was closed last. It never
   means one that an earlier test left behind.

Wrapping a game's methods to set `running` would replace the first two, but would cost every call in every frame.
"""

from __future__ import annotations

import inspect
import itertools
import sys
import weakref
from collections.abc import Callable, Coroutine, Iterator
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from types import FrameType
from typing import Any, Protocol, TypeVar

from engine.assets.library import AssetLibrary
from engine.errors import AssetError, UsageError
from engine.host.protocols import Host

T = TypeVar("T")

_OUR_MODULES = ("engine.", "simulator.")


class LayerInfo(Protocol):
    """What drawing and assets know of a layer's state."""

    layer: Any  # an instance of one of the game's classes
    frames: int  # the updates that it has had
    adding: bool  # within on_add

    @property
    def runtime(self) -> Launch | None:
        """The launch whose stack it was pushed on."""


class Launch(Protocol):
    """What drawing and assets know of a `Runtime`."""

    host: Host
    folder: Path
    package: str | None  # that the game's modules were loaded in, if it is this launch's alone
    library: AssetLibrary
    seed: int
    serials: Iterator[int]
    # Each value that a tween has left past its ends, as its target's id and its name, and the layer that it goes with.
    overshooting: dict[tuple[int, str], LayerInfo | None]
    overshot_at: float  # the frame in which such a value last came back

    @property
    def current(self) -> LayerInfo | None:
        """The layer whose code is running."""

    def warn_once(self, message: str) -> None: ...

    def start_script(self, coroutine: Coroutine[Any, Any, Any]) -> object: ...


running: ContextVar[Launch | None] = ContextVar("running", default=None)

# Each launch is in one of these, which have the latest last.
_open: list[weakref.ref[Launch]] = []
_closed: list[weakref.ref[Launch]] = []
_left_behind: list[weakref.ref[Launch]] = []
_serials = itertools.count()


def note_running(launch: Launch) -> None:
    """Make this the launch that a test's own code means."""
    if not _open or _open[-1]() is not launch:
        _move(launch, _open)


def note_closed(launch: Launch) -> None:
    """From now on, prefer any open launch to this one."""
    _move(launch, _closed)


def note_test_ended(is_kept: Callable[[Launch], bool]) -> None:
    """Until they run again, later tests' own code means none of the launches, but for those that are kept."""
    for launch in _latest_first(_closed, _open):
        if not is_kept(launch):
            _move(launch, _left_behind)


def launches() -> list[Launch]:
    """The launches that still exist, the open one that ran last first."""
    return _latest_first(_left_behind, _closed, _open)


def runtime_or_none() -> Launch | None:
    """The launch that this call belongs to."""
    return own_runtime() or _last_to_run()


def runtime_for(what: str) -> Launch:
    """The launch that this call belongs to. Without one, the error says that `what` needs it."""
    runtime = runtime_or_none()
    if runtime is None:
        raise UsageError(f"{what} needs a running game. Use it in a layer's on_add, or in another handler.")
    return runtime


def own_runtime() -> Launch | None:
    """The launch whose game is making this call; None for a test's own code."""
    return running.get() or _calling_launch()


def asset(find: Callable[[AssetLibrary], T]) -> T:
    """Look something up in the game's assets.

    Other code, such as a test, gets the assets beside its own file, and failing that those of the game that it plays.
    """
    if runtime := own_runtime():
        return find(runtime.library)
    folder = calling_folder()
    latest = _last_to_run()
    if latest and folder.is_relative_to(latest.folder):
        return find(latest.library)
    beside = AssetLibrary(folder)
    if latest:
        for library in (beside, latest.library):
            with suppress(AssetError):
                if found := find(library):
                    return found
    return find(beside)  # for its error


def next_serial() -> int:
    """A hash for an engine object that is the same on every run, so that sets of them keep their order."""
    runtime = running.get()
    return next(runtime.serials if runtime else _serials)


def caller_frames(skip: tuple[str, ...] = _OUR_MODULES) -> Iterator[FrameType]:
    """The frames of the call stack, nearest first, apart from those of modules whose names begin with `skip`."""
    frame: FrameType | None = sys._getframe(1)  # noqa: SLF001
    while frame:
        if not _module_of(frame).startswith(skip):
            yield frame
        frame = frame.f_back


def game_stack_level() -> int:
    """The `stacklevel` at which the caller's warning names the nearest line outside pocketsim."""
    for level, frame in enumerate(caller_frames(skip=())):  # this function's own frame is level 0
        if not _module_of(frame).startswith(_OUR_MODULES):
            return level
    return 1


def calling_folder() -> Path:
    """The folder of the nearest calling code that is not the engine's."""
    frame = next(caller_frames(skip=("engine.",)), None)
    file = frame.f_globals.get("__file__") if frame else None
    return Path(file).resolve().parent if file else Path.cwd()


def calling_layer() -> LayerInfo | None:
    """The state of the nearest launched layer whose method is making this call."""
    for frame in caller_frames():
        if state := _layer_in(frame):
            return state
    return None


def _calling_launch() -> Launch | None:
    """The launch of the nearest caller that is a layer's method, or a function of a game's module."""
    by_package = {launch.package: launch for launch in launches()}
    if not by_package:
        return None
    for frame in caller_frames():
        if state := _layer_in(frame):
            return state.runtime
        package = _module_of(frame).partition(".")[0]
        if package in by_package:
            return by_package[package]
    return None


def _layer_in(frame: FrameType) -> LayerInfo | None:
    """The state of the launched layer that is `self` in a method, or in a function defined within one."""
    code = frame.f_code
    if "self" not in (*code.co_varnames[:1], *code.co_freevars):
        return None
    # Statically, so that no `__getattr__` of the caller's is run. A sprite has this attribute too, but no runtime.
    state = inspect.getattr_static(frame.f_locals.get("self"), "_pocketsim", None)
    return state if getattr(state, "runtime", None) else None


def _module_of(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "")


def _last_to_run() -> Launch | None:
    return next(iter(_latest_first(_closed, _open)), None)


def _latest_first(*groups: list[weakref.ref[Launch]]) -> list[Launch]:
    references = list(itertools.chain(*groups))
    return [launch for reference in reversed(references) if (launch := reference())]


def _move(launch: Launch, to: list[weakref.ref[Launch]]) -> None:
    for group in (_open, _closed, _left_behind):
        group[:] = [reference for reference in group if reference() not in (None, launch)]
    to.append(weakref.ref(launch))
