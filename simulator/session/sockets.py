"""Refuses the sockets that a game opens itself, unless a player is playing.

It wraps the few calls of `socket` that reach another machine. An audit hook would do too, but would slow every frame,
since Python also calls it for `id()` and the like. The wrappers pass on all calls that are not a game's.
"""

from __future__ import annotations

import errno
import functools
import os
import sys
import sysconfig
import threading
import warnings
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from engine.errors import PocketsimWarning
from engine.host import context
from simulator.device.device import Device
from simulator.session.namespace import Namespace

_LOOKUPS = ("getaddrinfo", "gethostbyname", "gethostbyname_ex", "gethostbyaddr")
_NOT_THE_GAME = ("engine.", "simulator.")


class _Caller(NamedTuple):
    """The game that a call belongs to."""

    is_live: bool
    line: tuple[str, int]


_thread_starters: weakref.WeakKeyDictionary[threading.Thread, _Caller] = weakref.WeakKeyDictionary()


@functools.cache
def guard_sockets() -> None:
    """Put the wrappers in place, once for the process."""
    if sys.platform == "emscripten":
        return
    import socket  # a browser has none

    internet = (socket.AF_INET, socket.AF_INET6)

    def guard_method(name: str) -> None:
        original = getattr(socket.socket, name)

        @functools.wraps(original)
        def guarded(self: socket.socket, *arguments: Any) -> Any:
            refusal = _refusal() if self.family in internet else None
            if refusal is None:
                return original(self, *arguments)
            if name == "connect_ex":
                return errno.ENETUNREACH
            raise OSError(errno.ENETUNREACH, refusal)

        setattr(socket.socket, name, guarded)

    def guard_function(owner: object, name: str, error: type[OSError], number: int) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def guarded(*arguments: Any, **options: Any) -> Any:
            if refusal := _refusal():
                raise error(number, refusal)
            return original(*arguments, **options)

        setattr(owner, name, guarded)

    for name in ("connect", "connect_ex", "sendto", "sendmsg"):
        if hasattr(socket.socket, name):
            guard_method(name)
    for name in _LOOKUPS:
        guard_function(socket, name, socket.gaierror, socket.EAI_AGAIN)
    if sys.platform == "win32":
        from asyncio import IocpProactor  # there, asyncio does not use the socket's methods

        for name in ("connect", "sendto"):
            guard_function(IocpProactor, name, OSError, errno.ENETUNREACH)
    threading.Thread.start = _noting_starter(threading.Thread.start)  # type: ignore[method-assign, assignment]


def _noting_starter(start: Callable[[threading.Thread], None]) -> Callable[[threading.Thread], None]:
    """A thread that a replay started stays offline, or it could send its request again once play is live."""

    @functools.wraps(start)
    def noted(thread: threading.Thread) -> None:
        if caller := _calling_game():
            _thread_starters[thread] = caller
        start(thread)

    return noted


def _refusal() -> str | None:
    """Warns and returns the reason, if this call is a game's and must not reach the network."""
    caller = _calling_game()
    if caller is None or caller.is_live or _is_making_socket_pair():
        return None
    file, line = caller.line
    message = (
        f"{os.path.basename(file)}, line {line}, opens a network connection itself, which fails as if offline "
        "everywhere but in the live window. Use self.device.fetch(url, then=...), which is recorded, can be answered "
        "by sim.route, and works in a browser."
    )
    warnings.warn_explicit(message, PocketsimWarning, file, line, registry=_warned_by(context.own_runtime()))
    return message


_registries: weakref.WeakKeyDictionary[Any, dict[Any, Any]] = weakref.WeakKeyDictionary()


def _warned_by(launch: context.Launch | None) -> dict[Any, Any]:
    """The warnings that this launch, or else this thread, has given."""
    return _registries.setdefault(launch or threading.current_thread(), {})


def _calling_game() -> _Caller | None:
    starter = _thread_starters.get(threading.current_thread())
    if starter:
        return starter._replace(line=_game_line() or starter.line)
    launch = context.own_runtime()
    if launch is None:
        return None
    is_live = isinstance(launch.host, Device) and launch.host.is_live
    return _Caller(is_live, _game_line() or ("the game", 0))


def _game_line() -> tuple[str, int] | None:
    """The nearest line of a game's modules. For a game given as an object, the nearest that is no library's."""
    frames = list(context.caller_frames(_NOT_THE_GAME))
    own = [frame for frame in frames if frame.f_globals.get("__name__", "").startswith(Namespace.PREFIX)]
    if not own:
        own = [frame for frame in frames if not frame.f_code.co_filename.startswith(_library_folders())]
    return (own[0].f_code.co_filename, own[0].f_lineno) if own else None


@functools.cache
def _library_folders() -> tuple[str, ...]:
    return ("<frozen", *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")))


def _is_making_socket_pair() -> bool:
    """Windows makes one by connecting to itself, and every asyncio loop needs one."""
    nearest = next(context.caller_frames(_NOT_THE_GAME))
    return nearest.f_globals.get("__name__") == "socket" and nearest.f_code.co_name.endswith("socketpair")
