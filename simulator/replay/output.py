"""Hides a game's output while it is played a second time."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout


@contextmanager
def suppress_output() -> Iterator[None]:
    """Discard prints and warnings, which the user has seen once already."""
    with redirect_stdout(_Discard()), redirect_stderr(_Discard()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class _Discard(io.StringIO):
    """Never closed, since a game's logging handler may keep hold of it."""

    def write(self, text: str) -> int:
        return len(text)
