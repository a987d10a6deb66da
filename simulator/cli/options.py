"""The arguments and options that several commands share."""

from __future__ import annotations

from typing import Annotated

import typer

Game = Annotated[
    str, typer.Argument(metavar="GAME", help="A file, a folder, a dotted module or a bundled game's name.")
]
Device = Annotated[str, typer.Option(metavar="NAME", help="A name from `pocketsim devices`, or a YAML profile.")]
Orientation = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="portrait, landscape_right, landscape_left or portrait_upside_down."),
]
Seed = Annotated[int, typer.Option(help="Seeds the game's random generators.")]
Limits = Annotated[
    str,
    typer.Option(
        metavar="MODE", help="At a hardware limit: strict stops, warn shows what the phone would, off ignores."
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]
MovedGame = Annotated[str | None, typer.Option("--game", metavar="GAME", help="The game, if it has moved.")]
