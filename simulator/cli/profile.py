"""`pocketsim profile`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import UsageError
from simulator.cli import options
from simulator.cli.progress import printable, progress_bar

MONKEY_FRAMES = 1800


def profile(
    source: Annotated[
        str, typer.Argument(metavar="GAME_OR_RECORDING", help="A recording, or a game for the monkey to play.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole report as JSON.")] = False,
    frames: Annotated[
        int | None, typer.Option(min=1, help=f"How many to play. By default, all of a recording, or {MONKEY_FRAMES}.")
    ] = None,
    device: Annotated[
        str | None, typer.Option(metavar="NAME", help="Without a recording: a device's name, or a YAML profile.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Without a recording: seeds the monkey and the game.")] = None,
    start: Annotated[
        str | None, typer.Option(metavar="LAYER", help="Without a recording: begin at this layer.")
    ] = None,
    now: options.Now = None,
    language: options.Language = None,
    storage: options.Storage = None,
    game: options.MovedGame = None,
) -> None:
    """Say where a game's time goes: by layer, function and line, and in its slowest frames."""
    from simulator.device.launch_options import given_settings
    from simulator.session.error_report import for_terminal
    from simulator.tools.profiler import report
    from simulator.tools.profiler.run import profile_game, profile_recording

    is_recording = Path(source).suffix.lower() == ".jsonl"
    choices = {"device": device, "seed": seed, "start": start, "storage": options.stored_values(storage)}
    for name, value in {**choices, "now": now, "language": language}.items():
        if is_recording and value is not None:
            raise UsageError(f"--{name} cannot be used with a recording, which says where and how it begins.")
    given = {name: value for name, value in choices.items() if value is not None}
    given["settings"] = given_settings(now=now, language=language)
    if game and not is_recording:
        raise UsageError(f"--game goes with a recording, and {source} is not one: its name does not end in .jsonl.")
    with progress_bar("Profiling") as progress:
        if is_recording:
            run = profile_recording(source, game=game, frames=frames, progress=progress)
        else:
            run = profile_game(source, given, frames=frames or MONKEY_FRAMES, progress=progress)
    values = report.as_json(run)
    print(json.dumps(values, indent=2) if as_json else printable(report.as_text(values)))
    if run.error:
        print(f"\nThe game failed in frame {len(run.frame_seconds)}:\n{for_terminal(run.error)}", file=sys.stderr)
        raise typer.Exit(1)


COMMANDS = (profile,)
