"""`pocketsim export` and `pocketsim serve`."""

# Imports inside functions keep `pocketsim --help` quick to start.

from __future__ import annotations

import hashlib
import ipaddress
import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.assets.folders import RESULTS
from engine.errors import InvalidValueError, plural
from engine.files import shell_path
from simulator.cli import options

if TYPE_CHECKING:
    from simulator.web.export.site import Site, SiteBuilder

_RESULTS = Path(RESULTS)
_LARGE_FONT = 200_000  # bytes

Runtime = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Take Pyodide and its wheels from here, and fetch nothing.")
]
Packages = Annotated[
    list[str] | None,
    typer.Option("--package", metavar="NAME", help="Add a pure-Python or wasm package: a requirement or a .whl file."),
]
Include = Annotated[
    list[str] | None, typer.Option(metavar="PATTERN", help="Also publish these files, from the game's folder.")
]
Icon = Annotated[Path | None, typer.Option(metavar="FILE", help="The home-screen icon, if not the game's icon.png.")]


def export(
    game: options.Game,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new folder, or an earlier export.")
    ],
    as_zip: Annotated[bool, typer.Option("--zip", help="Also write FOLDER.zip, to upload to itch.io.")] = False,
    runtime: Runtime = None,
    package: Packages = None,
    include: Include = None,
    icon: Icon = None,
    subset_fonts: Annotated[
        bool, typer.Option("--subset-fonts", help="Cut each font down to the characters in the game's code and data.")
    ] = False,
) -> None:
    """Write a game as a static web site that plays on phones."""
    from simulator.web.export.output import (
        check_fits_itch,
        check_folder,
        check_zip,
        keep_edits,
        size_warnings,
        write_folder,
        write_zip,
    )

    archive = Path(f"{output.resolve()}.zip")
    check_folder(output)
    if as_zip:
        check_zip(archive)
    site = _builder(game, runtime, package, include, icon, development=False, subset_fonts=subset_fonts).build()
    if as_zip:
        check_fits_itch(site.files)
    copies = keep_edits(output, site.files, _RESULTS)
    write_folder(output, site.files)
    _list_packed(site)
    _list_fonts(site)
    for line in [*site.notes, *size_warnings(site.files)]:
        print(line, file=sys.stderr)
    for name, copy in copies.items():
        message = f"{shell_path(output / name)} may have been edited, and was replaced. A copy is in {shell_path(copy)}"
        print(f"warning: {message}", file=sys.stderr)
    print(f"Exported {shell_path(output)} ({_size(sum(map(len, site.files.values())))})")
    if as_zip:
        write_zip(archive, site.files)
        print(f"Saved {shell_path(archive)} ({_size(archive.stat().st_size)})")
    print(f"Upload it to any web host, or try it: python -m http.server --bind localhost -d {shell_path(output)}")


def serve(
    game: options.Game,
    lan: Annotated[bool, typer.Option("--lan", help="Serve HTTPS to a phone on this network, with a QR code.")] = False,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="With --lan: this machine's IP address, if it has several.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="8420, or any if that is taken.")
    ] = None,
    new_token: Annotated[
        bool, typer.Option("--new-token", help="Use a new address, even if a page is open at the last one.")
    ] = False,
    runtime: Runtime = None,
    package: Packages = None,
    include: Include = None,
    icon: Icon = None,
) -> None:
    """Play a game in a browser while you edit it, and save each session as a recording."""
    import asyncio

    from simulator.device.services.save_file import data_folder
    from simulator.web.serve.lan import certificate_for, server_context
    from simulator.web.serve.server import DevelopmentServer, Token

    address = _address(lan, host)
    certificate = certificate_for(address, data_folder() / "certificates") if lan else None
    builder = _builder(game, runtime, package, include, icon, development=True)
    place = hashlib.sha256(os.fsencode(f"{builder.game.path} {address} {port}")).hexdigest()[:16]
    token = Token(data_folder() / "tokens" / place, renew=new_token)

    async def run() -> None:
        server = DevelopmentServer(builder, _RESULTS, token)
        async with server.listening(address, port, server_context(certificate) if certificate else None) as url:
            await server.watch(partial(_announce, builder.game.name, url, certificate))

    with suppress(KeyboardInterrupt):
        asyncio.run(run())


def _builder(
    game: str,
    runtime: Path | None,
    packages: list[str] | None,
    include: list[str] | None,
    icon: Path | None,
    *,
    development: bool,
    subset_fonts: bool = False,
) -> SiteBuilder:
    from simulator.session.loader import find_game
    from simulator.web.export.site import SiteBuilder

    return SiteBuilder(
        find_game(game),
        runtime_folder=runtime,
        packages=packages or (),
        include=include or (),
        icon=icon,
        subset_fonts=subset_fonts,
        development=development,
        report=partial(print, file=sys.stderr),
    )


def _address(lan: bool, host: str | None) -> str:
    from simulator.web.serve.lan import lan_address

    if host is None:
        return lan_address() if lan else "127.0.0.1"
    if not lan:
        raise InvalidValueError("--host chooses the address for --lan. Add --lan, or leave --host out.")
    with suppress(ValueError):
        if not (address := ipaddress.ip_address(host)).is_unspecified:
            return str(address)
    raise InvalidValueError(f"--host is {host!r}. It takes one of this machine's IP addresses, such as 192.168.1.20.")


def _announce(name: str, url: str, certificate: Path | None) -> None:
    import segno

    from simulator.web.serve.lan import fingerprint

    if certificate:
        segno.make(url, error="l").terminal(compact=True, border=2)
    print(f"Serving {name} at {url}")
    if certificate:
        print("Scan the code with a phone on the same network. It will warn that the certificate is self-signed:")
        print("choose Show Details or Advanced, and go on to the site.")
        print(f"The certificate's SHA-256 fingerprint is {fingerprint(certificate)}")
    else:
        print("To play on a phone, add --lan.")
    print(f"Saving a file reloads the page. Sessions are saved in {RESULTS}. Ctrl+C stops.", flush=True)


def _list_packed(site: Site) -> None:
    print(f"Packed {plural(len(site.packed), 'file')}:")
    for name, path in site.packed.items():
        print(f"  {_size(path.stat().st_size):>9}  {name}")


def _list_fonts(site: Site) -> None:
    if site.fonts:
        print("Fonts, as a player downloads them:")
    for font in site.fonts:
        before = "" if font.full_download is None else f", cut down from {_size(font.full_download)}"
        print(f"  {_size(font.download):>9}  {font.name}: {plural(font.characters, 'character')}{before}")
    if any(font.full_download is None and font.download > _LARGE_FONT for font in site.fonts):
        print("--subset-fonts keeps only the characters in the game's code and data, and not others that players type.")


def _size(count: int) -> str:
    from rich.filesize import decimal

    return decimal(count)


COMMANDS = (export, serve)
