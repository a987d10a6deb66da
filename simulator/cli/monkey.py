"""`pocketsim monkey`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import itertools
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.errors import InvalidValueError, plural
from engine.files import shell_path
from simulator.cli import options
from simulator.cli.progress import progress_bar

if TYPE_CHECKING:
    from simulator.tools.monkey import Fault, GoalRun, MonkeyReport

MAX_SHOWN = 30  # lines of a shrunk run
EXPLORING = "Exploring"


def monkey(
    game: options.Game,
    seed: Annotated[int, typer.Option(help="Seeds the monkey and the game.")] = 0,
    frames: Annotated[
        int | None,
        typer.Option(
            min=1, help="How many frames to play, over all cores. The default is 36,000, or 300,000 to explore."
        ),
    ] = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="How many processes play. The default is one a core.")] = None,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", help="The folder for a run's recording and test, or the recording's name."),
    ] = Path(),
    goal: Annotated[
        str | None,
        typer.Option(metavar="LAYER", help="Stop at this layer and write the way to it. Exit 1 if it is not reached."),
    ] = None,
    stuck_after: Annotated[
        float, typer.Option(metavar="SECONDS", help="The processor time after which a frame counts as stuck.")
    ] = 10,
    explore: Annotated[
        bool, typer.Option("--explore", help="Return to new states and play on from them.", rich_help_panel=EXPLORING)
    ] = False,
    recordings: Annotated[
        list[Path] | None,
        typer.Option(
            "--from", metavar="RECORDING", help="Begin from every stage of it. Repeatable.", rich_help_panel=EXPLORING
        ),
    ] = None,
    corpus: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Go on from the recordings there, and keep the best runs.", rich_help_panel=EXPLORING
        ),
    ] = None,
    memory: Annotated[
        int,
        typer.Option(
            min=0, metavar="MB", help="The most that checkpoints hold; 0 replays instead.", rich_help_panel=EXPLORING
        ),
    ] = 2048,
    device: options.Device = "iphone",
    orientation: options.Orientation = None,
    limits: options.Limits = "strict",
    start: Annotated[str | None, typer.Option(metavar="LAYER", help="Begin at this layer.")] = None,
    now: options.Now = None,
    language: options.Language = None,
    storage: options.Storage = None,
    force: options.Force = False,
) -> None:
    """Play a game at random or explore it, and shrink any crash to a short test."""
    from simulator.session.loader import find_game
    from simulator.tools.monkey import run_monkey

    values = options.stored_values(storage)
    game_file = find_game(game)
    name = f"monkey_{game_file.name}"
    for path in _files(output, name, force):  # refuse a bad place now, not after the run
        if path.exists() and path.samefile(game_file.path):
            raise InvalidValueError(f"{path} is the game, which a test must not replace. Choose another name with -o.")
    with progress_bar(log=True) as progress:
        report = run_monkey(
            game,
            seed=seed,
            frames=frames,
            jobs=jobs or _cores(),
            device=device,
            orientation=orientation,
            limits=limits,
            start=start,
            now=now,
            language=language,
            storage=values,
            explore=explore,
            goal=goal,
            recordings=recordings or (),
            corpus=corpus,
            memory=memory,
            stuck_after=stuck_after,
            progress=progress,
        )
    _print_report(report)
    if report.fault:
        print(f"\n{report.fault.error}\n")
        _write_run(report.fault, *_files(output, name, force))
    elif report.goal_run:
        print(f"\nReached {goal}.")
        _write_run(report.goal_run, *_files(output, f"{name}_{goal}".lower(), force))
    elif goal:
        print(f"\nDid not reach {goal}. Try {'more --frames, or --from a recording' if explore else '--explore'}.")
    if report.interrupted and not (report.fault or report.goal_reached):
        raise typer.Exit(130)
    raise typer.Exit(1 if report.fault or (goal and not report.goal_reached) else 0)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _files(output: Path, name: str, force: bool) -> tuple[Path, Path]:
    """The recording and the test. In a folder they take the first name that is free."""
    from simulator.recording.format import refuse_to_overwrite
    from simulator.tools.source import path_for_test

    if output.suffix.lower() in (".jsonl", ".py") and not output.is_dir():
        recording = output.with_name(f"{output.stem.removeprefix('test_')}.jsonl") if output.suffix == ".py" else output
        files = recording, output if output.suffix == ".py" else path_for_test(output)
        for path in () if force else files:
            refuse_to_overwrite(path, "pass --force")
    else:
        recordings = (output / (f"{name}_{n}.jsonl" if n > 1 else f"{name}.jsonl") for n in itertools.count(1))
        pairs = ((recording, path_for_test(recording)) for recording in recordings)
        files = next(pair for pair in pairs if force or not any(map(os.path.lexists, pair)))
    nearest = next(folder for folder in files[0].absolute().parents if os.path.exists(folder))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InvalidValueError(f"Cannot write in {nearest}: it is not a writable folder. Choose another with -o.")
    return files


def _print_report(report: MonkeyReport) -> None:
    for warning in report.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    ending = "" if report.fault else " Stopped early; nothing broke." if report.interrupted else " Nothing broke."
    print(f"Played {plural(report.frames, 'frame')} with {plural(report.gestures, 'gesture')}.{ending}")
    print(f"Layers reached: {', '.join(sorted(report.layers)) or 'none'}")
    if report.unreached:
        print(f"Not reached: {', '.join(sorted(report.unreached))}")
    if coverage := report.coverage:
        print(f"Lines run: {int(100 * coverage.share)}% ({coverage.lines_run:,} of {coverage.lines:,})")
        if coverage.never_run:
            print("Functions never run:", *coverage.never_run, sep="\n  ")


def _write_run(run: Fault | GoalRun, recording: Path, test: Path) -> None:
    from simulator.tools.source import statements

    if not run.repeats:
        print(
            "The same input did not end in the same way again, so it is not shrunk, and the files below may not show "
            "it. The game may depend on a set of strings, a random generator of its own or a library that reads "
            "the wall clock."
        )
    elif run.steps:
        lines = list(statements(run.steps))
        gestures = plural(run.gestures, "gesture")
        print(
            f"Shrunk from {run.found_after:,} to {gestures}:" if run.gestures < run.found_after else f"In {gestures}:"
        )
        print(*lines[:MAX_SHOWN], *(["    …"] if len(lines) > MAX_SHOWN else []), sep="\n")
    else:
        print("It happens at launch, with no input.")
    run.write_recording(recording)
    run.write_test(test)
    print(f"\nWatch it:  pocketsim replay {shell_path(recording)}\nTest it:   pytest {shell_path(test)}")


COMMANDS = (monkey,)
