"""The arguments and options that several commands share."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.errors import InvalidValueError, PocketsimError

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
Now = Annotated[
    str | None,
    typer.Option(metavar="TIME", help="The time at launch, as in 2027-12-24 or '2027-12-24 18:30 Europe/Berlin'."),
]
Language = Annotated[str | None, typer.Option(metavar="TAG", help="The device's language, as in ja-JP.")]
Storage = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Start from a copy of this saved game, or of these JSON values. Nothing is saved."
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]
MovedGame = Annotated[str | None, typer.Option("--game", metavar="GAME", help="The game, if it has moved.")]

# Those of `run` and `replay`.
Headless = Annotated[bool, typer.Option("--headless", help="Run with no window, as fast as it goes.")]
Scale = Annotated[
    float | None, typer.Option(metavar="FACTOR", help="The device's size: at 1, a point of its screen is one of yours.")
]
Keys = Annotated[
    list[str] | None,
    typer.Option("--key", metavar="KEY=X,Y", help="Make a key a finger at this point of the game. Repeat it for more."),
]
Watch = Annotated[
    bool,
    typer.Option("--watch", help="When a source, art or map file is saved, relaunch and replay to the same frame."),
]
Mute = Annotated[bool, typer.Option("--mute", help="Play no sound.")]
Screenshot = Annotated[Path | None, typer.Option(metavar="FILE", help="Save the last frame as this image.")]


def check_between(option: str, value: float | None, low: float, high: float) -> None:
    """Refuse a factor that is out of range."""
    if value is not None and not low <= value <= high:
        raise InvalidValueError(f"{option} is {value:g}. It takes a factor from {low:g} to {high:g}.")


def check_common(scale: float | None, screenshot: Path | None) -> None:
    """Refuse a bad `--scale` or `--screenshot`."""
    check_between("--scale", scale, 0.25, 4)
    if screenshot:
        from simulator.render.image_files import image_format

        image_format(screenshot)


def refuse_to_overwrite_art(screenshot: Path | None, folder: Path) -> None:
    """Refuse a `--screenshot` that is in the assets of the game in `folder`, or beside code that names it."""
    from engine.assets.folders import Listing
    from engine.assets.names import is_code

    if screenshot is None or not screenshot.exists():
        return
    image = screenshot.resolve()
    beside = Listing(folder).game_files().values() if image.parent == folder else ()
    sources = "".join(path.read_text("utf-8", "replace") for path in beside if is_code(path))
    is_named = f'"{image.stem}"' in sources or f"'{image.stem}'" in sources
    if is_named or image.is_relative_to(folder / "assets"):
        raise PocketsimError(f"{screenshot} may be the game's own art. Choose another name, or pass --force.")


def names_in(values: Iterable[str] | None) -> list[str]:
    """The names in an option's values. Each may be a list with commas, unless it is a file's name."""
    names = []
    for value in values or ():
        names += [value] if os.path.isfile(value) else [name.strip() for name in value.split(",")]
    return names


def stored_values(storage: Path | None) -> dict[str, Any] | None:
    """The values that `--storage` names."""
    from simulator.device.services.given_save import read_stored_values

    return None if storage is None else read_stored_values(storage)


def refuse_without_window(**given: object) -> None:
    """Refuse any of these options that was given, in a headless run."""
    for name, value in given.items():
        if value:
            raise InvalidValueError(f"--{name} is for the window, and this run has none. Leave it out.")
