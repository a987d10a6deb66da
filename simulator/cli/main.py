"""The `pocketsim` command and its subcommands.

Each command imports the engine and the simulator only when it runs, so that `pocketsim --help` starts without them.
"""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from simulator.cli import art, audit, codegen, listings, monkey, new, profile, replay, run, trace, web
from simulator.cli.reporting import reporting

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

for module in (run, new, replay, codegen, trace, profile, monkey, audit, web, art, listings):
    for command in module.COMMANDS:
        app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"pocketsim {version('pocketsim')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Play, test and publish touch games on a simulated iPhone."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # a console that lacks × must not end the command
    with reporting():
        app(prog_name="pocketsim")
