"""Describes an exception with the game's own frames and not ours, and a hint for common mistakes."""

from __future__ import annotations

import inspect
import re
import sysconfig
import traceback
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import engine
from engine.errors import PocketsimError, did_you_mean
from simulator.device.bundle import bundled_folder
from simulator.session.namespace import Namespace

_ENGINE_NAMES: list[str] = engine.__all__  # type: ignore[attr-defined]  # the stub lists them by importing them

_OURS = (Path(engine.__file__).resolve().parent, Path(__file__).resolve().parent.parent)
_DRAW_THERE = "Draw in on_render(self, canvas), which is given the canvas."

# A pattern in Python's own message, and what to do about it.
_HINTS = {
    r"name '(canvas|screen)' is not defined|has no attribute '(canvas|screen)'": _DRAW_THERE,
    r"'(Sprite|Animation)' object has no attribute 'draw'": "Write canvas.draw(sprite), in on_render.",
    r"name '(dt|touch|swipe)' is not defined": r"Add \1 to the handler's arguments, after self.",
    r"name 'self' is not defined": "A method's first argument is self, and self exists only inside methods.",
    r"takes (\d+) positional arguments? but \d+ (was|were) given": "If this is your method, did you leave out self?",
    r"(cannot access local variable|local variable) '(\w+)'": r"Keep a game's state on its layer, as self.\2.",
    r"can't set attribute": "A Rect or a Vec never changes. Make a new one, as with rect.moved(dx, dy).",
    r"'Stack' object has no attribute": "The stack has +=, -=, push, pop and replace.",
    r"\.__init__\(\) missing \d+ required": "Give those arguments defaults, or write Game(lambda: Play(arguments)).",
}


class ErrorReport(NamedTuple):
    """An exception, ready to be shown."""

    message: str  # with a hint on a line of its own, if there is one
    frames: list[traceback.FrameSummary]  # the game's, outermost first


def error_report(error: BaseException) -> ErrorReport:
    """An exception's message and the game's lines. A syntax error's own place is its last frame."""
    frames = game_frames(error)
    if isinstance(error, PocketsimError):
        return ErrorReport(str(error), frames)
    if isinstance(error, SyntaxError) and error.filename:
        place = traceback.FrameSummary(error.filename, error.lineno, "<module>", line=error.text)
        return ErrorReport(f"{type(error).__name__}: {error.msg}", [*frames, place])
    return ErrorReport(_summary(error), frames)


def game_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The frames from where we called the game's code, without ours."""
    kept: list[traceback.FrameSummary] = []
    called_by_us = False
    caller_kept = False
    for frame in traceback.extract_tb(error.__traceback__):
        is_ours = is_our_file(frame.filename)
        is_plumbing = frame.filename.startswith("<") or (_is_standard(frame.filename) and not caller_kept)
        if is_ours and Path(frame.filename).parent.name in ("driver", "device") and not called_by_us:
            called_by_us = True
            kept = []
        while is_ours and kept and _is_standard(kept[-1].filename):  # on the way to us, as abc is when a class is made
            kept.pop()
        caller_kept = not is_ours and not is_plumbing
        if caller_kept:
            kept.append(frame)
    return kept if called_by_us else []


@lru_cache(maxsize=1024)
def is_our_file(file: str) -> bool:
    """Whether a source file is the engine's or the simulator's. The bundled games are not."""
    path = Path(file).resolve()
    is_inside = not file.startswith("<") and any(map(path.is_relative_to, _OURS))
    return is_inside and not path.is_relative_to(bundled_folder("games"))


def is_library_file(file: str) -> bool:
    """Whether a source file is generated, or belongs to Python or an installed package other than a bundled game."""
    is_installed = "site-packages" in Path(file).parts and not Path(file).is_relative_to(bundled_folder("games"))
    return file.startswith("<") or is_installed or _is_standard(file)


def _is_standard(file: str) -> bool:
    return Path(file).is_relative_to(sysconfig.get_path("stdlib")) and "site-packages" not in Path(file).parts


def describe(error: BaseException) -> str:
    """An exception as text: one of ours with the game's line, and any other with the game's traceback."""
    frames = game_frames(error)
    if isinstance(error, PocketsimError):
        return "".join([f"{error}\n", *traceback.format_list(frames[-1:])]).rstrip()
    if isinstance(error, SyntaxError):
        frames = []
    elif not frames and not _hint(error):  # the fault may be ours, and every frame helps whoever fixes it
        frames = traceback.extract_tb(error.__traceback__)
    heading = "Traceback (most recent call last):\n" if frames else ""
    return "".join([heading, *traceback.format_list(frames), _summary(error)])


def for_terminal(error: BaseException) -> str:
    """`describe`, as a command prints it."""
    return f"error: {describe(error)}" if isinstance(error, PocketsimError) else describe(error)


def exit_code(error: BaseException) -> int:
    """2 for bad input, 1 for a failed check, replay or game, and 130 for Ctrl-C."""
    if isinstance(error, KeyboardInterrupt):
        return 130
    if isinstance(error, PocketsimError):
        return error.exit_code
    return 2 if isinstance(error, SyntaxError) else 1


def _summary(error: BaseException) -> str:
    text = "".join(traceback.format_exception_only(error))
    return (re.sub(rf"{Namespace.PREFIX}\d+\.", "", text) + _hint(error)).rstrip()


def _hint(error: BaseException) -> str:
    message = str(error)
    name = getattr(error, "name", None)
    if isinstance(error, TypeError) and (usage := _usage(message)):
        return usage
    for pattern, hint in _HINTS.items():
        if match := re.search(pattern, message):
            return match.expand(hint)
    if isinstance(error, NameError) and name in _ENGINE_NAMES:
        return f"Add {name} to the line: from engine import …"
    if isinstance(error, NameError) and name and error.__traceback__:
        frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
        if hasattr(frame.f_locals.get("self"), name):
            return f"Write self.{name}."
        return did_you_mean(name, [*frame.f_locals, *frame.f_globals]).strip()
    if isinstance(error, ImportError):
        match = re.match(r"cannot import name '(\w+)' from 'engine'", message)
        if match:
            return did_you_mean(match[1], _ENGINE_NAMES).strip()
    if isinstance(error, AttributeError) and name:
        return _attribute_hint(getattr(error, "obj", None), name)
    return ""


def _attribute_hint(owner: object, name: str) -> str:
    if owner is None:
        return ""
    public = [known for known in dir(owner) if not known.startswith(("_", "on_"))]
    hint = did_you_mean(name, public).strip()
    if isinstance(owner, engine.Layer):
        hint += f" Set self.{name} in on_add before using it."
    return hint.strip()


def _usage(message: str) -> str:
    """How to call the part of the engine that Python says was given the wrong arguments."""
    match = re.match(r"(\w+)\.(\w+)\(\) (takes|missing|got) ", message)
    if not match or match[1] not in _ENGINE_NAMES:
        return ""
    class_name = match[1]
    method_name = match[2]
    owner = getattr(engine, class_name)
    method = getattr(owner, method_name, None)
    if not callable(method):
        return ""
    if owner is engine.Layer:
        return "To give a layer arguments, define its __init__(self, …)." if method_name == "__init__" else ""
    signature = inspect.signature(method)
    parameters = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    name = class_name if method_name == "__init__" else f"{class_name.lower()}.{method_name}"
    hint = " A rect is (x, y, width, height) and a point is (x, y), each in brackets." if owner is engine.Canvas else ""
    return f"It is called as {name}{inspect.Signature(parameters)}.{hint}"
