"""`pocketsim monkey`."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from simulator.cli import options

if TYPE_CHECKING:
    from simulator.testing.monkey.run import Fault, MonkeyReport

LONGEST_SHOWN = 30  # lines of a shrunk run


def monkey(
    game: options.Game,
    seed: Annotated[int, typer.Option(help="Seeds the monkey and the game.")] = 0,
    frames: Annotated[int, typer.Option(min=1, help="How many frames to play, over all cores.")] = 36_000,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many processes play. The default is one a core.")] = None,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The folder for a fault's recording and test, or the recording's name."),
    ] = Path(),
    device: options.Device = "iphone",
    orientation: options.Orientation = None,
    limits: options.Limits = "strict",
    start: Annotated[str | None, typer.Option(metavar="LAYER", help="Begin at this layer.")] = None,
    force: options.Force = False,
) -> None:
    """Play a game at random, and shrink any crash to a short test."""
    from simulator.driver.loader import find_game
    from simulator.testing.monkey import run_monkey

    name = f"monkey_{find_game(game).name}"
    _files(output, name, force)  # refuse a bad place now, not after the run
    with _progress(frames) as progress:
        report = run_monkey(
            game, seed=seed, frames=frames, jobs=jobs or _cores(), device=device, orientation=orientation,
            limits=limits, start=start, progress=progress,
        )  # fmt: skip
    _print_report(report)
    if report.fault:
        _leave(report.fault, *_files(output, name, force))
    raise typer.Exit(1 if report.fault else 130 if report.interrupted else 0)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _files(output: Path, name: str, force: bool) -> tuple[Path, Path]:
    """The recording and the test. In a folder they take the first name that is free."""
    from engine.errors import InvalidValueError
    from simulator.recording.format import refuse_to_overwrite
    from simulator.testing.source import path_for_test

    if output.suffix.lower() in (".jsonl", ".py") and not output.is_dir():
        recording = output.with_name(f"{output.stem.removeprefix('test_')}.jsonl") if output.suffix == ".py" else output
        files = recording, output if output.suffix == ".py" else path_for_test(output)
        for path in () if force else files:
            refuse_to_overwrite(path, "pass --force")
    else:
        recordings = (output / f"{name}{f'_{number}' * (number > 1)}.jsonl" for number in itertools.count(1))
        pairs = ((recording, path_for_test(recording)) for recording in recordings)
        files = next(pair for pair in pairs if force or not any(map(os.path.lexists, pair)))
    nearest = next(folder for folder in files[0].absolute().parents if os.path.exists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InvalidValueError(f"Cannot write in {nearest}: it is not a folder open to you. Choose another with -o.")
    return files


@contextmanager
def _progress(frames: int) -> Iterator[Callable[[str, int], None]]:
    """A bar on a terminal, and in a log a line for each tenth."""
    from rich.console import Console
    from rich.progress import Progress

    stream = sys.stderr  # held here, since the monkey silences the game by replacing it
    console, latest = Console(file=stream), ("playing", 0)
    with Progress(
        console=console, transient=True, redirect_stdout=False, redirect_stderr=False, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Playing", total=frames)

        def tell(stage: str, count: int) -> None:
            nonlocal latest
            if stage == "playing":
                now, text = (stage, min(count * 10 // frames, 9)), f"Playing: {count:,} of {frames:,} frames"
                bar.update(task, completed=count, description=text)
            else:
                now, text = (stage, count.bit_length()), f"Found a fault. Shrinking: {_counted(count, 'gesture')}"
                bar.update(task, description=text)
            if now != latest and not console.is_terminal:
                print(text, file=stream, flush=True)
            latest = now

        yield tell


def _print_report(report: MonkeyReport) -> None:
    for warning in report.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    ending = "" if report.fault else " Stopped early; nothing broke." if report.interrupted else " Nothing broke."
    print(f"Played {_counted(report.frames, 'frame')} with {_counted(report.gestures, 'gesture')}.{ending}")
    print(f"Layers reached: {', '.join(sorted(report.layers)) or 'none'}")
    if report.unreached:
        print(f"Not reached: {', '.join(sorted(report.unreached))}")


def _leave(fault: Fault, recording: Path, test: Path) -> None:
    from simulator.testing.results import shown
    from simulator.testing.source import statements

    print(f"\n{fault.error}\n")
    if not fault.repeats:
        print(
            "The same input did not break it again, so it is not shrunk, and the files below may not show it. "
            "The game may depend on the wall clock, a set of strings or a random generator of its own."
        )
    elif fault.steps:
        lines = list(statements(fault.steps))
        print(f"Shrunk from {fault.found_after:,} to {_counted(fault.gestures, 'gesture')}:")
        print("\n".join(lines[:LONGEST_SHOWN] + ["    …"] * (len(lines) > LONGEST_SHOWN)))
    else:
        print("It breaks at launch, with no input.")
    fault.write_recording(recording)
    fault.write_test(test)
    print(f"\nWatch it:  pocketsim replay {shown(recording)}\nTest it:   pytest {shown(test)}")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


COMMANDS = (monkey,)
