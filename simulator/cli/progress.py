"""The progress bar and the table printer of every command. Text in them is never read as markup."""

from __future__ import annotations

import sys
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

LOG_INTERVAL = 2.0  # seconds between lines of progress, where there is no terminal to draw a bar on


class ProgressUpdate(Protocol):
    """Reports that `done` of `total` is done, and optionally changes the description."""

    def __call__(self, done: float, total: float, description: str | None = None, /) -> None: ...


@contextmanager
def progress_bar(description: str = "", *, log: bool = False) -> Iterator[ProgressUpdate]:
    """A bar on standard error if that is a terminal. Elsewhere nothing, or with `log` a line every two seconds."""
    stream = sys.stderr  # held here, since a command may silence its game by replacing it
    if stream.isatty():
        from rich.console import Console
        from rich.progress import Progress, TextColumn

        columns = TextColumn("{task.description}", markup=False), *Progress.get_default_columns()[1:]
        console = Console(file=stream)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False) as bar:
            task = bar.add_task(printable(description), total=None)
            yield lambda done, total, text=None: bar.update(
                task, completed=done, total=total, description=text and printable(text)
            )
        return
    logged_at = time.monotonic()

    def update(done: float, total: float, text: str | None = None) -> None:
        nonlocal description, logged_at
        description = text or description
        if log and time.monotonic() - logged_at >= LOG_INTERVAL:
            logged_at = time.monotonic()
            print(f"{printable(description)}: {done / (total or 1):.0%}", file=stream, flush=True)

    yield update


def print_table(rows: Sequence[Sequence[str]], *, right: Collection[int] = ()) -> None:
    """Print rows in aligned columns. The first row is the heading; `right` lists the columns to align right."""
    from rich.cells import cell_len

    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        print("  ".join(gaps[i] + cell if i in right else cell + gaps[i] for i, cell in enumerate(row)).rstrip())


def printable(text: str) -> str:
    """Escape the control codes and undecodable bytes that a file's name may hold."""
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text)
