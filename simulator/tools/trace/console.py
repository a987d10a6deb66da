"""What the game prints, writes to stderr, logs and warns of, as rows of the trace."""

from __future__ import annotations

import io
import logging
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import partial
from typing import Any

from simulator.session.error_report import is_library_file

MAX_DETAIL = 300
MAX_PRINTED = 1_000_000  # characters in all


class Console:
    """Calls `add(kind, title, detail)` for each line of output."""

    def __init__(self, add: Callable[[str, str, str], None]) -> None:
        self._add = add
        self._room = MAX_PRINTED
        self._stdout = _LineStream(partial(self._add_line, "print", "Printed"))
        self._stderr = _LineStream(partial(self._add_line, "print", "Stderr"))

    @contextmanager
    def capturing(self) -> Iterator[None]:
        """Take the process's output for the length of a block."""
        make_record = logging.getLogRecordFactory()

        def note_record(*arguments: Any, **keywords: Any) -> logging.LogRecord:
            record = make_record(*arguments, **keywords)
            self._add_record(record)
            return record

        # A handler would miss the loggers that do not propagate, and would turn off the game's `basicConfig`.
        logging.setLogRecordFactory(note_record)
        try:
            with redirect_stdout(self._stdout), redirect_stderr(self._stderr), warnings.catch_warnings():
                warnings.showwarning = lambda message, *where, **more: self._add("warning", "Warning", str(message))
                yield
        finally:
            logging.setLogRecordFactory(make_record)

    def finish_frame(self) -> None:
        """Text with no newline belongs to the frame that wrote it."""
        self._stdout.finish_line()
        self._stderr.finish_line()

    def _add_record(self, record: logging.LogRecord) -> None:
        is_serious = record.levelno >= logging.WARNING
        if not is_serious and is_library_file(record.pathname):
            return
        try:
            message = record.getMessage()
        except (TypeError, ValueError, KeyError):  # logging does not let a bad format stop a program either
            message = str(record.msg)
        if record.exc_info and record.exc_info[1]:
            message += f" ({record.exc_info[1]!r})"
        self._add_line("warning" if is_serious else "print", f"Logged {record.levelname.lower()}", message)

    def _add_line(self, kind: str, title: str, line: str) -> None:
        if self._room > 0:
            self._room -= min(len(line), MAX_DETAIL) + 1
            self._add(kind, title, line if self._room > 0 else "(no more is kept)")


class _LineStream(io.StringIO):
    def __init__(self, add_line: Callable[[str], None]) -> None:
        super().__init__()
        self._add_line = add_line
        self._unfinished = ""

    def write(self, text: str) -> int:
        if sys._getframe(1).f_globals is vars(logging):  # noqa: SLF001
            return len(text)  # a handler's copy of a record, which has its row already
        *lines, unfinished = (self._unfinished + text).split("\n")
        self._unfinished = unfinished[: MAX_DETAIL + 1]
        for line in lines:
            self._add_line(line)
        return len(text)

    def finish_line(self) -> None:
        if self._unfinished:
            self._add_line(self._unfinished)
            self._unfinished = ""
