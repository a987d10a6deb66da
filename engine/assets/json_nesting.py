"""Reading JSON with a limit on how deeply it nests.

Python's parser calls itself for each level. Where it gives up depends on Python's version, and in a browser it does
not: it uses up JavaScript's stack, which ends Python.
"""

from __future__ import annotations

import json
from typing import Any

import numpy as np

MAX_NESTING = 256
_OTHER_BYTES = bytes(set(range(256)) - set(b'"[]{}'))
_STEPS = np.zeros(256, np.int8)
_STEPS[list(b"[{")] = 1
_STEPS[list(b"]}")] = -1


def load_json(text: str) -> Any:
    """As `json.loads`, but it raises RecursionError at the same depth on every host."""
    check_nesting(text, MAX_NESTING)
    return json.loads(text)


def check_nesting(text: str, limit: int) -> None:
    """Raise RecursionError if the lists and dictionaries of a JSON text lie more than `limit` within each other."""
    if len(text) <= limit or text.count("[") + text.count("{") <= limit:
        return
    unescaped = text.encode(errors="replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _OTHER_BYTES), np.uint8)
    is_in_string = np.logical_xor.accumulate(marks == ord('"'))
    depths = _STEPS[marks[~is_in_string]].cumsum(dtype=np.int32)
    if depths.max(initial=0) > limit:
        raise RecursionError(f"it nests lists and dictionaries more than {limit:,} deep")
