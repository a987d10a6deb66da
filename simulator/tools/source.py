"""Writes steps as a pytest file. Whatever comes from a game or a recording goes in through `literal`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from engine.events import FRAME_RATE
from simulator.device.profile import Profile, device_names, load_profile
from simulator.device.services.clock import DeviceClock
from simulator.device.services.table import launch_settings
from simulator.device.steps import FINGER_METHODS, Step, wait
from simulator.recording.format import Header, game_from

WIDTH = 88  # where the usual formatters wrap
INDENT = "    "
SHORTEST_LOOP = 4  # moves

_AT_POINTS = {"tap", "double_tap", "long_press", "swipe", "drag", "pinch", "twist", "stroke", "touch_down"}
_CLOCK_EVENTS = {event.kind for event in DeviceClock.events}


class Code(NamedTuple):
    """A line of a test that is written as it stands, with what the file around it must know."""

    text: str
    is_tied_to_the_screen: bool = False  # it holds only on the recording's device and orientation
    uses_pytest: bool = False


Line = Step | Code

BLANK = Code("")  # separates two paragraphs


def literal(value: Any) -> str:
    """A value as Python source, with double quotes and whole floats as integers."""
    if isinstance(value, str):
        text = re.sub(r"\\x08|\\.", lambda escape: r"\b" if escape[0] == r"\x08" else escape[0], repr(str(value)))
        return text if '"' in value or text.startswith('"') else f'"{text[1:-1]}"'
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e9 else repr(float(value))
    if isinstance(value, (Mapping, list, tuple)):
        opening, items, closing = _parts(value)
        return f"{opening}{', '.join(items)}{closing}"
    return repr(value)


def path_for_test(recording: Path) -> Path:
    """The test file beside a recording. A dot in its name would stop pytest from importing it."""
    name = re.sub(r"[^\w-]+", "_", recording.stem).removeprefix("test_")
    return recording.with_name(f"test_{name}.py")


def source_of_test(
    path: Path,
    about: str,
    header: Header,
    lines: Sequence[Line],
    *,
    orientations: Sequence[str],
    is_translated: bool = False,
) -> str:
    """The text of the test at `path`. `orientations` are those that the game allows.

    The texts of a game that `is_translated` hold for one language, which keeps the test out of that matrix.
    """
    name = re.sub(r"\W+", "_", path.stem.removeprefix("test_"), flags=re.ASCII).strip("_").lower() or "play"
    # Coordinates hold for one screen, so they keep the test out of the matrices.
    placed = any(map(_is_tied_to_the_screen, lines))
    options: dict[str, Any] = {
        "device": _device(header.profile, placed),
        "orientation": header.orientation or (orientations[0] if placed and len(orientations) > 1 else None),
        "seed": header.seed or None,
        "limits": None if header.limits == "strict" else header.limits,
        "start": header.start,
        "storage": header.storage or None,
    }
    for key, value in header.settings.items():
        if value != launch_settings()[key].default or (key == "language" and is_translated):
            options[key] = value
    uses_pytest = any(isinstance(line, Code) and line.uses_pytest for line in lines)
    constants = ["", "import pytest"] if uses_pytest else []
    arguments = [literal(str(game_from(path.parent, header.game)))]
    for key, value in options.items():
        if isinstance(value, Mapping):
            opening, items, closing = _parts(value, exact=True)
            constants += ["", *wrapped(f"{key.upper()} = {opening}", items, closing, "")]
            arguments.append(f"{key}={key.upper()}")
        elif value is not None:
            arguments.append(f"{key}={literal(value)}")
    body = list(statements(lines))
    launch = wrapped("sim = launch(" if body else "launch(", arguments, ")", INDENT)
    docstring = '"""' + repr(about.replace('"', "'"))[1:-1].replace("\\'", "'") + '"""'
    return "\n".join([docstring, *constants, "", "", f"def test_{name}(launch):", *launch, *body]).rstrip() + "\n"


def statements(lines: Sequence[Line]) -> Iterator[str]:
    """The lines as the body of a function."""
    lines = _with_waits_joined(lines)
    names = _finger_names(lines)
    index = 0
    while index < len(lines):
        line = lines[index]
        path = _glide(lines, index)
        tilts = _tilts(lines, index)
        if isinstance(line, Code):
            yield INDENT + line.text if line.text else ""
        elif len(path) >= SHORTEST_LOOP:
            yield from wrapped("for point in [", [literal(point) for point in path], "]:", INDENT, fill=True)
            yield f"{INDENT * 2}{names[index]}.move(point)"
            yield f"{INDENT * 2}sim.step()"
            index += 2 * len(path) - 1
        elif len(tilts) >= SHORTEST_LOOP:
            yield from wrapped("for gravity in [", [literal(gravity) for gravity in tilts], "]:", INDENT, fill=True)
            yield f"{INDENT * 2}sim.tilt(*gravity)"
            index += len(tilts) - 1
        else:
            yield from _statement(line, names.get(index, ""))
        index += 1


def _is_tied_to_the_screen(line: Line) -> bool:
    if isinstance(line, Code):
        return line.is_tied_to_the_screen
    if line.method == "send" and line.args[0] in _CLOCK_EVENTS:
        return False
    if line.method == "drag":  # it may begin on a name, but ends at a point
        return True
    return line.method in ("send", "tilt") or (line.method in _AT_POINTS and not isinstance(line.args[0], str))


def _statement(step: Step, finger: str) -> list[str]:
    if step.is_wait:
        frames = step.args[0]
        if frames < FRAME_RATE // 10:
            return [f"{INDENT}sim.step({frames if frames > 1 else ''})"]
        return [f"{INDENT}sim.wait({literal(seconds(frames))})"]
    if step.method in FINGER_METHODS:
        start = f"{finger}."
    elif finger:
        start = f"{finger} = sim."
    else:
        start = "sim."
    options = [f"{key}={literal(value)}" for key, value in step.options.items()]
    if len(step.args) == 1 and isinstance(step.args[0], list):
        items = [literal(item) for item in step.args[0]]
        closing = ", ".join(["]", *options]) + ")"
        return wrapped(f"{start}{step.method}([", items, closing, INDENT, fill=True)
    return wrapped(f"{start}{step.method}(", [*map(literal, step.args), *options], ")", INDENT)


def seconds(frames: int) -> float:
    """The shortest decimal that stands for this many frames."""
    exact = frames / FRAME_RATE
    return round(exact, 1 if round(round(exact, 1) * FRAME_RATE) == frames else 2)


def _with_waits_joined(lines: Sequence[Line]) -> list[Line]:
    joined: list[Line] = []
    for line in lines:
        if isinstance(line, Step) and line.is_wait:
            if joined and isinstance(joined[-1], Step) and joined[-1].is_wait:
                line = wait(line.args[0] + joined.pop().args[0])  # type: ignore[union-attr]
            if not line.args[0]:
                continue
        joined.append(line)
    return joined


def _finger_names(lines: Sequence[Line]) -> dict[int, str]:
    """The variable for each line that needs one, by its index. A name is free again once its finger lifts."""
    names: dict[int, str] = {}
    down: dict[int, tuple[int, str]] = {}
    for index, line in enumerate(lines):
        if isinstance(line, Code) or line.finger is None:
            continue
        if line.method == "touch_down":
            taken = {name for _, name in down.values()}
            free = (f"finger{number if number > 1 else ''}" for number in range(1, len(taken) + 2))
            down[line.finger] = index, next(name for name in free if name not in taken)
        else:
            first, name = down[line.finger] if line.method == "move" else down.pop(line.finger)
            names[first] = name
            names[index] = name
    return names


def _glide(lines: Sequence[Line], start: int) -> list[tuple[Any, ...]]:
    """The points through which one finger moves from here on, one in each frame."""
    path = []
    for index in range(start, len(lines) - 1, 2):
        move = lines[index]
        finger = getattr(lines[start], "finger", None)
        if isinstance(move, Code) or (move.method, move.finger) != ("move", finger) or lines[index + 1] != wait(1):
            break
        path.append(move.args)
    return path


def _tilts(lines: Sequence[Line], start: int) -> list[tuple[Any, ...]]:
    following = (lines[index] for index in range(start, len(lines)))
    steps = takewhile(lambda line: isinstance(line, Step) and line.method == "tilt", following)
    return [step.args for step in steps if isinstance(step, Step)]


def _parts(value: Any, exact: bool = False) -> tuple[str, list[str], str]:
    """With `exact`, 1.0 stays a float, since a game may show what it stored."""
    write = stored_literal if exact else literal
    if isinstance(value, Mapping):
        return "{", [f"{literal(key)}: {write(item)}" for key, item in value.items()], "}"
    items = [write(item) for item in value]
    if isinstance(value, list):
        return "[", items, "]"
    return "(", items, ",)" if len(items) == 1 else ")"


def stored_literal(value: Any, write_float: Callable[[float], str] = repr) -> str:
    """A stored value as Python source. 1.0 stays a float."""
    if isinstance(value, Mapping):
        pairs = [f"{literal(key)}: {stored_literal(item, write_float)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return f"[{', '.join(stored_literal(item, write_float) for item in value)}]"
    return write_float(value) if isinstance(value, float) else literal(value)


def wrapped(opening: str, items: list[str], closing: str, indent: str = "", *, fill: bool = False) -> list[str]:
    """A bracketed list on one line if it fits. Otherwise an item goes on each line, or with `fill` as many as fit."""
    whole = f"{indent}{opening}{', '.join(items)}{closing}"
    if len(whole) <= WIDTH:
        return [whole]
    if not fill:
        row = f"{indent}{INDENT}{', '.join(items)}"
        lines = [row] if len(row) <= WIDTH and opening.endswith("(") else [f"{indent}{INDENT}{item}," for item in items]
        return [indent + opening, *lines, indent + closing]
    rows: list[str] = []
    for item in items:
        if rows and len(rows[-1]) + len(item) + 2 <= WIDTH:
            rows[-1] += f" {item},"
        else:
            rows.append(f"{indent}{INDENT}{item},")
    return [indent + opening, *rows, indent + closing]


def _device(profile: Profile, pinned: bool) -> str | dict[str, Any] | None:
    name = next((name for name in device_names() if load_profile(name) == profile), None)
    if name is None:
        return {**profile.values(), "hardware": list(profile.hardware)}
    return name if pinned or name != "iphone" else None
