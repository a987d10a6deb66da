"""Draws the pictures of games/gems and composes its sound: `python -m tools.art.gems`."""

from __future__ import annotations

from pathlib import Path

from tools.art import gems_pictures, gems_sound

ASSETS = Path(__file__).parents[2] / "games" / "gems" / "assets"


def main(folder: Path = ASSETS) -> None:
    gems_pictures.save_all(folder)
    gems_sound.save_all(folder)


if __name__ == "__main__":
    main()
