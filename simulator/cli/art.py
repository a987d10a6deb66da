"""The commands for art: check, pack, convert and mask. Each imports its work when run, so that --help is quick."""

import json
from pathlib import Path
from typing import Annotated

import typer

from engine.assets.names import is_code
from simulator.cli.progress import progress_bar

FORMAT_HELP = "8888, 4444, 5551, 565, pvrtc (4 bits a pixel) or pvrtc2."


def check(
    game: Annotated[str, typer.Argument(metavar="GAME_OR_FOLDER", help="A game, or any folder of art.")] = ".",
    device: Annotated[
        list[str] | None,
        typer.Option(help="A device's name or YAML file. Repeat it to check several.", show_default="iphone"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
) -> None:
    """List what each texture costs on the device, and what it would refuse. Exits 1 on a breach."""
    from simulator.cli import art_output
    from simulator.device.profile import load_profile
    from simulator.pipeline import checking
    from simulator.pipeline.game_art import game_art

    profiles = [load_profile(name) for name in device or ["iphone"]]
    art = game_art(game)
    with progress_bar(log=True) as progress:
        reports = [checking.check(art, profile, progress) for profile in profiles]
    ok = not any(report.breaches for report in reports)
    if as_json:
        devices = [report.as_json() for report in reports]
        print(json.dumps({"version": checking.REPORT_VERSION, "ok": ok, "devices": devices}, indent=2))
    else:
        art_output.show_reports(art.folder, reports)
    if not ok:
        raise typer.Exit(1)


def pack(
    folder: Annotated[Path, typer.Argument(help="A game's file or folder, or any folder of pictures.")] = Path(),
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The folder to write.", show_default="packed/ among the pictures"),
    ] = None,
    format: Annotated[str, typer.Option(help=FORMAT_HELP)] = "8888",
    device: Annotated[str, typer.Option(help="The device whose limit the pages keep to.")] = "iphone",
    fit: Annotated[bool, typer.Option("--fit", help="Scale down pictures that are too large.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Drop edited masks, and frames whose pictures are gone.")
    ] = False,
) -> None:
    """Pack loose pictures into power-of-two atlases, which the game then uses with no change to its code."""
    from simulator.cli import art_output
    from simulator.device.profile import load_profile
    from simulator.pipeline import packing
    from simulator.pipeline.game_art import game_art

    art = game_art(folder) if is_code(folder) and folder.is_file() else folder
    with progress_bar(log=True) as progress:
        packed = packing.pack(art, output, format=format, device=device, fit=fit, force=force, progress=progress)
    art_output.show_packed(packed, load_profile(device))


def convert(
    source: Annotated[Path, typer.Argument(metavar="IN", help="A PNG, JPEG, PVR, GIF, BMP, TGA or WebP file.")],
    target: Annotated[Path, typer.Argument(metavar="OUT", help="Ends in .png, .pvr, .pvr.gz or .pvr.ccz.")],
    format: Annotated[str | None, typer.Option(help=FORMAT_HELP, show_default="8888")] = None,
    mipmaps: Annotated[bool, typer.Option("--mipmaps", help="Add mipmaps to a PVR.")] = False,
    premultiplied: Annotated[
        bool, typer.Option("--premultiplied", help="IN is premultiplied, though its header does not say so.")
    ] = False,
    device: Annotated[str, typer.Option(help="The device to warn about.")] = "iphone",
    force: Annotated[bool, typer.Option("--force", help="Replace OUT if it exists.")] = False,
) -> None:
    """Convert a picture between PNG and PVR."""
    from simulator.cli import art_output
    from simulator.device.profile import load_profile
    from simulator.pipeline import converting

    profile = load_profile(device)
    with progress_bar(log=True) as progress:
        notes = converting.convert(
            source, target, format, mipmaps=mipmaps, premultiplied=premultiplied, force=force, progress=progress
        )
    art_output.show_converted(target, profile, notes)


def mask(
    image: Annotated[Path, typer.Argument(help="A PNG or PVR file.")],
    threshold: Annotated[int, typer.Option(min=1, max=255, help="The least alpha that is solid.")] = 128,
    force: Annotated[bool, typer.Option("--force", help="Replace a mask that is already there.")] = False,
) -> None:
    """Write an image's collision map as NAME.mask.png, which any paint program can edit. White is solid."""
    from simulator.cli import art_output
    from simulator.pipeline import converting

    art_output.say(
        f"Wrote {converting.make_mask(image, threshold, force)}: white is solid, and it wins over the alpha."
    )


COMMANDS = (check, pack, convert, mask)
