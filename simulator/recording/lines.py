"""Reads JSON Lines as editors save them and as a killed process leaves them, a line at a time."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from simulator.recording.format import RecordingError

MAX_LINE = 16_000_000  # characters; room for a photo
_BLANKS = " \t\r\n\f\xa0\ufeff\x1a\0"  # a power cut can leave zeros at the end of a file
_RULE = "Each line must be one JSON object, in braces."
_decode = json.JSONDecoder().raw_decode


def numbered_objects(path: Path, on_cut: Callable[[int], None]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line's number and object. `on_cut` is given the number of a last line that is not whole."""
    unfinished: RecordingError | None = None
    unfinished_number = 0
    for number, text in _numbered_lines(path):
        if unfinished:
            raise unfinished
        try:
            values, end = _decode(text)
            if end < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
        except (ValueError, RecursionError) as error:
            is_located = isinstance(error, json.JSONDecodeError)
            detail = str(error).replace("line 1 ", "").split(" (char")[0] if is_located else "too large"
            unfinished = error_at(path, number, f"This is not valid JSON ({detail}). {_RULE}")
            unfinished_number = number
            if _is_cut(text, error):
                continue
            raise unfinished from None
        if not isinstance(values, dict):
            raise error_at(path, number, _RULE)
        yield number, values
    if unfinished:
        on_cut(unfinished_number)


def error_at(path: Path, number: int, problem: object) -> RecordingError:
    return RecordingError(f"{path}, line {number}: {problem}")


def _is_cut(text: str, error: Exception) -> bool:
    """A line may be cut just after a brace within it, but a line that is only damaged is closed."""
    if not text.startswith("{") or not isinstance(error, json.JSONDecodeError) or error.msg == "Extra data":
        return False
    return not text.endswith("}") or error.pos == len(text) or error.msg.startswith("Unterminated")


def _numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Without blank lines and comments."""
    try:
        if path.exists() and not path.is_file():
            raise RecordingError(f"{path} is not a plain file. Give a recording, whose name ends in .jsonl.")
        with path.open("rb") as probe:
            is_wide = probe.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        encoding, errors = ("utf-16", "replace") if is_wide else ("utf-8", "surrogateescape")
        with path.open(encoding=encoding, errors=errors) as file:
            for number, text in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                if len(text) >= MAX_LINE:
                    raise error_at(path, number, f"The line is over {MAX_LINE:,} characters long.")
                text = text.strip(_BLANKS)
                if text and not text.startswith(("#", "//")):
                    yield number, text if text.isascii() else re.sub("[\udc80-\udcff]", _windows_1252, text)
    except (OSError, ValueError) as error:
        raise RecordingError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def _windows_1252(byte: re.Match[str]) -> str:
    return bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace")
