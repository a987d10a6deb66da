"""The progress bar and the table printer of every command. Text in them is never read as markup."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import sys
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from simulator.session.observers import Progress

LOG_INTERVAL = 2.0  # seconds between lines of progress, where there is no terminal to draw a bar on


@contextmanager
def progress_bar(description: str = "", *, log: bool = False) -> Iterator[Progress]:
    """A bar on standard error if that is a terminal. Elsewhere nothing, or with `log` a line every two seconds."""
    stream = sys.stderr  # held here, since a command may silence its game by replacing it
    if stream.isatty():
        with _terminal_bar(description, stream) as show:
            yield show
        return
    logged_at = time.monotonic()

    def update(done: float, total: float, activity: str = "") -> None:
        nonlocal logged_at
        if log and time.monotonic() - logged_at >= LOG_INTERVAL:
            logged_at = time.monotonic()
            print(f"{printable(activity or description)}: {done / (total or 1):.0%}", file=stream, flush=True)

    yield update


@contextmanager
def _terminal_bar(description: str, stream: TextIO) -> Iterator[Progress]:
    import rich.console
    import rich.progress

    bar = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        *rich.progress.Progress.get_default_columns()[1:],
        console=rich.console.Console(file=stream),
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )

    def update(done: float, total: float, activity: str = "") -> None:
        bar.update(task, completed=done, total=total, description=printable(activity or description))

    with bar:
        task = bar.add_task(printable(description), total=None)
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
