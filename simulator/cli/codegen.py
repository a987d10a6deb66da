"""`pocketsim codegen`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InvalidValueError, plural
from engine.files import shell_path
from simulator.cli import options
from simulator.cli.progress import progress_bar


def codegen(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The test's file or folder. The default is test_NAME.py beside FILE."),
    ] = None,
    game: options.MovedGame = None,
    verify: Annotated[bool, typer.Option(help="Refuse a game that no longer draws what was recorded.")] = True,
    force: options.Force = False,
) -> None:
    """Turn a recording into a pytest file."""
    from simulator.recording.format import refuse_to_overwrite
    from simulator.tools.codegen import generate_test
    from simulator.tools.source import path_for_test

    path = output or path_for_test(file)
    if output and (output.is_dir() or not output.suffix):
        path = output / path_for_test(file).name
    if path.suffix != ".py":
        raise InvalidValueError(f"Cannot write a test as {path}. End its name with .py.")
    if not force:
        refuse_to_overwrite(path, "pass --force")
    with progress_bar("Trying short forms") as bar:
        made = generate_test(file, path, game=game, verify=verify, progress=bar)

    exact = f", {made.exact} of them as exact moves" if made.exact else ""
    print(f"Wrote {path}: {plural(made.actions, 'action')}{exact}.")
    if made.crash:
        print(f"The recording ends in a crash. The test meets the same one, and fails until it is fixed:\n{made.crash}")
    else:
        print("The test was run: it passes, and ends as the recording does.")
        if not made.sees_changes:
            print('No layer, text or sprite changed, so it asserts little. Add sim.assert_screenshot("end").')
    print(f"Run it with: pytest {shell_path(path)}")


COMMANDS = (codegen,)
