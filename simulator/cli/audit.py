"""`pocketsim audit`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import UsageError
from engine.files import shell_path
from simulator.cli import options
from simulator.cli.progress import printable, progress_bar


def audit(
    source: Annotated[
        str, typer.Argument(metavar="GAME_OR_RECORDING", help="A game, or a recording that visits its screens.")
    ],
    device: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name, a YAML profile, classic or all (the default). Repeatable."),
    ] = None,
    orientation: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this one of the game's orientations. Repeatable.")
    ] = None,
    accept: Annotated[
        list[str] | None,
        typer.Option(metavar="KIND[:TARGET]", help="Accept findings, as a line of audit-accept.txt does. Repeatable."),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The page, or a folder for audit.html.")] = Path(),
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    seed: Annotated[int, typer.Option(help="Without a recording: seeds the monkey and the game.")] = 0,
    frames: Annotated[int, typer.Option(min=1, help="Without a recording: how long the monkey plays.")] = 3000,
    start: Annotated[
        str | None, typer.Option(metavar="LAYER", help="Without a recording: begin at this layer.")
    ] = None,
    now: options.Now = None,
    language: options.Language = None,
    storage: options.Storage = None,
    game: options.MovedGame = None,
    force: options.Force = False,
) -> None:
    """Check a game's layout on every device, and write a contact sheet."""
    from simulator.device.launch_options import given_settings
    from simulator.recording.format import refuse_to_overwrite
    from simulator.recording.reader import read_recording
    from simulator.tools.audit import audit_game, is_audit_page, write_page
    from simulator.tools.audit.report import as_text

    recording = read_recording(source) if Path(source).suffix.lower() == ".jsonl" else None
    for name, value in {"start": start, "now": now, "language": language, "storage": storage}.items():
        if recording and value:
            raise UsageError(f"--{name} cannot be used with a recording, which says where and how it begins.")
    settings = given_settings(now=now, language=language)
    values = options.stored_values(storage)
    if game and not recording:
        raise UsageError(f"--game goes with a recording, and {source} is not one: its name does not end in .jsonl.")
    page = output / "audit.html" if output.is_dir() or not output.suffix else output
    if not force and not is_audit_page(page):
        refuse_to_overwrite(page, "pass --force")
    with progress_bar("Auditing", log=True) as progress:
        report = audit_game(
            game if recording else source,
            recording,
            devices=options.names_in(device) or ["all"],
            orientations=options.names_in(orientation),
            accept=accept or (),
            seed=seed,
            frames=frames,
            start=start,
            storage=values,
            settings=settings,
            progress=progress,
        )
    write_page(report, page)
    for acceptance in report.unused_acceptances:
        print(printable(f"warning: nothing that was found matches the accepted {acceptance}"), file=sys.stderr)
    if as_json:
        print(json.dumps({**report.as_json(), "page": str(page)}, indent=2))
    else:
        print(f"{printable(as_text(report))}\nWrote {shell_path(page)}")
    if not report.passed:
        raise typer.Exit(1)


COMMANDS = (audit,)
