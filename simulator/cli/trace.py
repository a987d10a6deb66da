"""`pocketsim trace`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import os
from pathlib import Path
from typing import Annotated

import typer

from simulator.cli import options
from simulator.cli.progress import progress_bar


def trace(
    recording: Annotated[Path, typer.Argument(metavar="FILE", help="A recording.")],
    output: Annotated[
        str | None,  # a Path would drop the slash that ends a new folder's name
        typer.Option(
            "--output", "-o", metavar="PATH", help="The page, or a folder for it. By default, NAME.html beside FILE."
        ),
    ] = None,
    game: options.MovedGame = None,
    verify: Annotated[bool, typer.Option(help="Check each frame against the recording.")] = True,
    force: options.Force = False,
) -> None:
    """Write a recording as one page, to scrub through in a browser."""
    from engine.events import FRAME_RATE
    from simulator.recording.format import refuse_to_overwrite
    from simulator.tools.trace import is_trace, write_trace

    page = Path(output) if output else recording.parent
    is_new_folder = (output or "").endswith(("/", os.sep)) or not (page.suffix or page.exists())
    if is_new_folder or page.is_dir():
        page /= f"{recording.stem}.html"
    if not force and not is_trace(page):
        refuse_to_overwrite(page, "pass --force")
    with progress_bar("Tracing") as progress:
        summary = write_trace(recording, page, game=game, verify=verify, progress=progress)
    size = page.stat().st_size / 1e6
    print(f"Wrote {page}: {summary.frames:,} frames ({summary.frames / FRAME_RATE:.1f} s), {size:.2g} MB.")
    if summary.divergence:
        print(f"It shows that {summary.divergence}")
    for frame, error in summary.exceptions:
        print(f"It shows the game's {type(error).__name__} at frame {frame}.")


COMMANDS = (trace,)
