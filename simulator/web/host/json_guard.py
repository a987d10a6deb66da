"""Keeps a game's own `json.loads` of deeply nested text from ending Python. The engine's readers have a lower limit."""

from __future__ import annotations

import json
from typing import Any

from engine.assets.json_nesting import check_nesting

MAX_NESTING = 1000  # about where a desktop's Python 3.11 raises RecursionError
_decode = json.JSONDecoder.decode


def guard_json() -> None:
    """From now on such text raises RecursionError, as on a desktop."""
    json.JSONDecoder.decode = _checked_decode  # type: ignore[method-assign, assignment]


def _checked_decode(decoder: json.JSONDecoder, s: str) -> Any:
    check_nesting(s, MAX_NESTING)
    return _decode(decoder, s)
