"""Reads JSON Lines as editors save them and as a killed process leaves them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.errors import InvalidValueError
from engine.files import decode_text
from simulator.recording.format import RecordingError

MAX_BYTES = 1 << 30
MAX_LINE = 16_000_000  # characters; room for a photo
_BLANKS = " \t\r\n\f\xa0\ufeff\x1a\0"  # a power cut can leave zeros at the end of a file
_MERGE_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_RULE = "Each line must be one JSON object, in braces."


class IncompleteLineError(InvalidValueError):
    """A line stops in the middle of its object, as the last line of a killed process may."""


def read_text(path: Path) -> str:
    """A recording's text. The file is closed again at once, since Windows cannot replace an open file."""
    try:
        if path.exists() and not path.is_file():
            raise RecordingError(f"{path} is not a plain file. Give a recording, whose name ends in .jsonl.")
        if path.stat().st_size > MAX_BYTES:
            raise RecordingError(f"{path} is larger than a recording may be, {MAX_BYTES:,} bytes.")
        return decode_text(path.read_bytes())
    except (OSError, ValueError) as error:
        raise RecordingError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def split_lines(text: str) -> Iterator[str]:
    """Each line, with its ending. `str.splitlines` would also split inside JSON strings."""
    return (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def parse_line(text: str) -> dict[str, Any] | None:
    """A line's object, with its keys in lower case. None for a blank line or a comment."""
    text = text.strip(_BLANKS)
    if not text or text.startswith(("#", "//")):
        return None
    if len(text) >= MAX_LINE:
        raise InvalidValueError(f"The line is over {MAX_LINE:,} characters long.")
    if text.startswith(_MERGE_MARKERS):
        raise InvalidValueError(
            "This is a git conflict marker, not valid JSON. Keep one side of the merge, and then update the checksums "
            "with `pocketsim replay FILE --update`."
        )
    try:
        values = json.loads(text)
    except json.JSONDecodeError as error:
        kind = IncompleteLineError if _is_incomplete(text, error) else InvalidValueError
        raise kind(f"This is not valid JSON ({error.msg}: column {error.colno}). {_RULE}") from None
    except (ValueError, RecursionError):
        raise InvalidValueError(f"This is not valid JSON (too large). {_RULE}") from None
    if not isinstance(values, dict):
        raise InvalidValueError(_RULE)
    return {key.lower(): value for key, value in values.items()}


def _is_incomplete(text: str, error: json.JSONDecodeError) -> bool:
    """A line may be cut just after a brace within it, but a line that is only damaged is closed."""
    if not text.startswith("{") or error.msg == "Extra data":
        return False
    return not text.endswith("}") or error.pos == len(text) or error.msg.startswith("Unterminated")
