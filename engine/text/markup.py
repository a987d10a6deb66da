"""Reads markup: `[b]`, `[color=gold]`, `[size=12]` and `[img=coin]`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from engine.errors import InvalidValueError, did_you_mean
from engine.frame.cache import FrameCache
from engine.frame.color import RGBA, rgba
from engine.text.unicode import PICTURE

MAX_SIZE = 1024

_TAG = re.compile(r"\[(?:(/?)([^\[\]=\n]*)(?:=([^\[\]\n]*))?\])?")
_BARE_HEX = re.compile("[0-9a-fA-F]{6}([0-9a-fA-F]{2})?")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]*)?|\.[0-9]+")
_BRACKETS = {"lb": "[", "rb": "]"}
_ESCAPES = str.maketrans({"[": "[lb]", "]": "[rb]"})
_EXAMPLES = {
    "b": "[b]",
    "color": "[color=gold]",
    "size": "[size=12]",
    "img": "[img=coin]",
    "lb": "[lb]",
    "rb": "[rb]",
}
_ESCAPING = "For a bracket that is text, write [lb], or pass the text through escape_markup."
_CONTEXT = 30  # characters that an error shows on each side

_parsed = FrameCache(256)  # a button reads its label in every frame


class Span(NamedTuple):
    """A stretch of a text, with what its tags say. None is what the text as a whole has."""

    text: str
    bold: bool = False
    color: RGBA | None = None
    size: float | None = None
    picture: str | None = None
    at: int = 0  # where a picture's tag starts, for errors


def escape_markup(text: object) -> str:
    """`text` with its brackets escaped, so that it is drawn as it is within markup. Use it on what players type."""
    return str(text).translate(_ESCAPES)


def parse_markup(source: str) -> Sequence[Span]:
    """The spans of `source`, of which there is at least one."""
    spans: Sequence[Span] | None = _parsed[source]
    if spans is None:
        spans = tuple(_parse(source))
        _parsed.keep(source, spans, weight=1 + len(source) // 256)
    return spans


def _parse(source: str) -> list[Span]:
    spans = []
    style = Span("")
    opened: list[tuple[re.Match[str], Span]] = []  # each open tag, and the style outside it
    pending = []
    done = 0
    for tag in _TAG.finditer(source):
        pending.append(source[done : tag.start()])
        done = tag.end()
        name = _checked_name(tag)
        if name in _BRACKETS and not tag[1]:
            pending.append(_BRACKETS[name])
            continue
        if text := "".join(pending):
            spans.append(style._replace(text=text))
        pending = []
        if tag[1]:
            if not opened or opened[-1][0][2] != name:
                fix = f"Close {opened[-1][0][0]} first." if opened else "Remove it."
                _refuse(tag, f"{tag[0]} does not close the last open tag. {fix}")
            style = opened.pop()[1]
        elif name == "img":
            spans.append(style._replace(text=PICTURE, picture=_value(tag), at=tag.start()))
        else:
            opened.append((tag, style))
            style = _styled(style, tag)
    if opened:
        tag = opened[-1][0]
        _refuse(tag, f"{tag[0]} is never closed. Add [/{tag[2]}].")
    text = "".join(pending) + source[done:]
    if text or not spans:
        spans.append(Span(text))
    return spans


def pointing_at(source: str, start: int, problem: str) -> str:
    """A message about the markup at `start`, which shows that part of its line with a caret under it."""
    line_start = source.rfind("\n", 0, start) + 1
    before = source[max(line_start, start - _CONTEXT) : start]
    after = source[start : start + _CONTEXT].partition("\n")[0]
    line = source.count("\n", 0, start) + 1
    place = f"line {line}, " if "\n" in source else ""
    place += f"character {start - line_start + 1}"
    return f"Bad markup at {place}: {problem}\n    {before}{after}\n    {' ' * len(before)}^"


def _checked_name(tag: re.Match[str]) -> str:
    name = tag[2]
    if name is None:
        _refuse(tag, f"this [ has no ]. {_ESCAPING}")
    if name not in _EXAMPLES:
        known = ", ".join(_EXAMPLES.values())
        _refuse(tag, f"{tag[0][:40]} is not a tag.{did_you_mean(name[:40], _EXAMPLES)} There are {known}. {_ESCAPING}")
    takes_value = "=" in _EXAMPLES[name] and not tag[1]
    if (tag[3] is not None) != takes_value or (takes_value and not _value(tag)):
        right = f"[/{name}]" if tag[1] else _EXAMPLES[name]
        _refuse(tag, f"{tag[0][:40]} {'needs a' if takes_value else 'takes no'} value. Write it as {right}.")
    return name


def _value(tag: re.Match[str]) -> str:
    return tag[3].strip(" \"'")


def _styled(style: Span, tag: re.Match[str]) -> Span:
    if tag[2] == "b":
        return style._replace(bold=True)
    value = _value(tag)
    if tag[2] == "size":
        if not (_NUMBER.fullmatch(value) and float(value) <= MAX_SIZE):
            _refuse(tag, f"the size is {value[:40]!r}. It takes points, from 0 to {MAX_SIZE}.")
        return style._replace(size=float(value))
    try:
        return style._replace(color=rgba(f"#{value}" if _BARE_HEX.fullmatch(value) else value[:40]))
    except InvalidValueError as error:
        _refuse(tag, str(error).partition(" Give ")[0] + ' Give a name or "#rrggbb".')


def _refuse(tag: re.Match[str], problem: str) -> NoReturn:
    raise InvalidValueError(pointing_at(tag.string, tag.start(), problem)) from None
