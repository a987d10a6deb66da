"""Watches a game run, to name the lines that can make it play differently each time."""

from __future__ import annotations

import ast
import datetime
import inspect
import linecache
import os
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from functools import cache
from types import FrameType
from typing import Any

from simulator.session.error_report import is_library_file, is_our_file

MAX_FINDINGS = 5

# A game's own modules get the device's clock, so these calls come from a library, or from a module that is shared.
_CLOCK = "reads the clock of the computer, not the device's. Use self.device.now, or the dt of on_update."
_UNSEEDED = "makes an unseeded random generator. Use self.random, or give it a seed."
_ENTROPY = "takes random numbers from the system, as an unseeded generator does. Use self.random, or give a seed."
_IDENTITY = "uses hash() or id(), which differ from run to run for strings and objects. Use zlib.crc32, or a counter."
_SET = "loops over a set of {}, whose order differs from run to run. Use a list or a dict, or sort it."

_CLOCK_NAMES = ["time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"]
_CALLS: dict[object, str] = {
    **{getattr(time, name + unit, None): _CLOCK for name in _CLOCK_NAMES for unit in ("", "_ns")},
    **dict.fromkeys([datetime.datetime.now, datetime.datetime.utcnow, datetime.datetime.today], _CLOCK),
    datetime.date.today: _CLOCK,
    os.urandom: _ENTROPY,
}
# These read the clock only if they are given no time, and a hash of numbers is stable. So the line's text decides.
_CALLS_IF_WRITTEN: dict[object, tuple[str, str]] = {
    **dict.fromkeys([time.localtime, time.gmtime, time.ctime, time.asctime], (r"time\(\s*\)", _CLOCK)),
    time.strftime: (r"strftime\([^,]*\)", _CLOCK),
    **dict.fromkeys([hash, id], (r"^(?!\s*return hash\(\().*\b(hash|id)\(", _IDENTITY)),
}
_SEED = random.Random.seed.__code__
_HARMLESS = ("importlib", "logging", "warnings", "threading")  # they read the clock, but the game never sees it
_KEEP_ORDER = {"list", "tuple", "enumerate", "iter", "zip", "set", "frozenset"}

Tracer = Callable[[FrameType, str, Any], Any]


@contextmanager
def watching() -> Iterator[list[str]]:
    """Watch the games that run within the block. The list is then filled with a sentence for each suspect line."""
    watcher = _Watcher()
    findings = list[str]()
    profiler = sys.getprofile()
    tracer = sys.gettrace()
    if profiler is not None:  # a profiler written in C could not be put back
        yield findings
        return
    sys.setprofile(watcher.on_call)
    sys.settrace(watcher.on_enter)
    try:
        yield findings
    finally:
        sys.setprofile(None)
        sys.settrace(tracer)
        for (file, line), problem in list(watcher.found.items())[:MAX_FINDINGS]:
            findings.append(f"{file}, line {line}, {problem}\n    {linecache.getline(file, line).strip()}")


class _Watcher:
    def __init__(self) -> None:
        self.found: dict[tuple[str, int], str] = {}
        self._loops = cache(_loops_in)
        self._is_the_games = cache(lambda file: not is_our_file(file) and not is_library_file(file))

    def on_call(self, frame: FrameType, event: str, function: Any) -> None:
        if event == "c_call" and function in _CALLS:
            self._blame(frame, _CALLS[function])
        elif event == "c_call" and function in _CALLS_IF_WRITTEN and self._is_the_games(frame.f_code.co_filename):
            pattern, problem = _CALLS_IF_WRITTEN[function]
            if re.search(pattern, linecache.getline(frame.f_code.co_filename, frame.f_lineno)):
                self._blame(frame, problem)
        elif event == "call" and frame.f_code is _SEED and frame.f_locals.get("a") is None:
            self._blame(frame, _UNSEEDED)

    def on_enter(self, frame: FrameType, event: str, argument: Any) -> Tracer | None:
        return self._on_line if self._is_the_games(frame.f_code.co_filename) else None

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Tracer:
        if event == "line":
            for expression in self._loops(frame.f_code.co_filename).get(frame.f_lineno, ()):
                if members := _unordered_members(_value_of(expression, frame)):
                    self._blame(frame, _SET.format(members))
        return self._on_line

    def _blame(self, frame: FrameType | None, problem: str) -> None:
        """Note the game's innermost line, unless the call was made for pocketsim's sake."""
        while frame and not is_our_file(file := frame.f_code.co_filename):
            if str(frame.f_globals.get("__name__")).partition(".")[0] in _HARMLESS:
                return
            if self._is_the_games(file):
                self.found.setdefault((file, frame.f_lineno), problem)
                return
            frame = frame.f_back


def _loops_in(file: str) -> dict[int, list[ast.expr]]:
    """What each line's loops and comprehensions run over."""
    linecache.checkcache(file)
    loops: dict[int, list[ast.expr]] = {}
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return loops
    for node in ast.walk(tree):
        is_drawn = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "draw" and node.args
        if isinstance(node, (ast.For, ast.comprehension)) or is_drawn:
            source = node.args[0] if isinstance(node, ast.Call) else node.iter  # type: ignore[attr-defined]
            loops.setdefault(source.lineno, []).append(source)
    return loops


def _value_of(node: ast.expr, frame: FrameType) -> object:
    """The value of a name, an attribute or a literal set, found without running any of the game's code."""
    if isinstance(node, ast.Name):
        return frame.f_locals.get(node.id, frame.f_globals.get(node.id))
    if isinstance(node, ast.Attribute):
        return inspect.getattr_static(_value_of(node.value, frame), node.attr, None)
    if isinstance(node, ast.Set):
        return {item.value for item in node.elts if isinstance(item, ast.Constant)}
    if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "copy":
        return _value_of(node.func.value, frame)  # type: ignore[attr-defined]
    if isinstance(node, ast.Call) and (name := getattr(node.func, "id", "")) in _KEEP_ORDER and node.args:
        value = _value_of(node.args[0], frame)
        is_words = isinstance(value, (list, tuple, dict)) and all(isinstance(item, str) for item in value)
        return set(value) if name.endswith("set") and is_words else value  # type: ignore[call-overload]
    return None


def _unordered_members(value: object) -> str | None:
    """What a set holds, if the hash of that differs between runs."""
    if not isinstance(value, (set, frozenset)) or len(value) < 2:
        return None
    first = next(iter(value))
    for member in first if isinstance(first, tuple) else (first,):
        if isinstance(member, (str, bytes, Enum)):
            return "strings" if isinstance(member, str) else "objects"
        if type(member).__hash__ is object.__hash__:
            return "objects"
    return None
