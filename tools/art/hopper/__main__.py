"""Writes games/hopper/assets: `python -m tools.art.hopper [pictures] [levels] [sounds]`."""

from __future__ import annotations

import sys
from pathlib import Path

from engine.errors import choose
from tools.art.hopper import levels, pictures, sounds

ASSETS = Path(__file__).parents[3] / "games" / "hopper" / "assets"
PARTS = {"pictures": pictures.write, "levels": levels.write, "sounds": sounds.write}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[choose("part", part, PARTS)](ASSETS)
