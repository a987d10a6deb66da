"""Writes games/quest/assets: python -m tools.art.quest"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from simulator.pipeline import pack

from .backdrops import backdrops
from .effects import effects
from .ground import tiles
from .lettering import logo, write_font
from .monsters import faces, monsters
from .people import fighters, walkers
from .pixels import Pixels
from .scenery import scenery
from .sounds import write_sounds

ASSETS = Path(__file__).parents[3] / "games" / "quest" / "assets"


def write_atlas(name: str, format: str, pictures: Iterable[tuple[str, Pixels]]) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        for frame, picture in pictures:
            picture.save(folder / f"{frame}.png", up_to=1)
        pack(folder, ASSETS, format=format)


def main() -> None:
    write_atlas("world", "4444", [*tiles(), *scenery(), *walkers(), *monsters(on_map=True)])
    battles = [*fighters(), *monsters(on_map=False), *effects()]
    write_atlas("scenes", "8888", [*backdrops(), *battles, *faces(), ("logo", logo("QUEST"))])
    write_font(ASSETS / "pixel.fnt")
    write_sounds(ASSETS)


if __name__ == "__main__":
    main()
