"""Writes games/cavern/assets: `python -m tools.art.cavern [rocks] [sprites] [backdrops] [sounds]`."""

from __future__ import annotations

import sys
from pathlib import Path

from engine.errors import choose
from tools.art.cavern import backdrops, rocks, sounds, sprites

ASSETS = Path(__file__).parents[3] / "games" / "cavern" / "assets"
PARTS = {"sprites": sprites.write, "backdrops": backdrops.write, "sounds": sounds.write, "rocks": rocks.write}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[choose("part", part, PARTS)](ASSETS)
