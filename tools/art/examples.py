"""Makes the examples' own files: the maze's tileset, from the starter art, and the compiled translations."""

import subprocess
from pathlib import Path

import PIL.Image

from engine.assets.folders import STARTER_FOLDER

EXAMPLES = Path(__file__).parents[2] / "games" / "examples"
TILES = ("dirt", "stone", "water", "crate", "gem")  # in the order of their ids in maze.tmx
TILE_SIDE = 32


def write_tileset(mark: str, scale: int) -> None:
    side = TILE_SIDE * scale
    sheet = PIL.Image.new("RGBA", (side * len(TILES), side))
    for index, name in enumerate(TILES):
        with PIL.Image.open(STARTER_FOLDER / f"{name}{mark}.png") as picture:
            sheet.paste(picture.convert("RGBA").resize((side, side), PIL.Image.Resampling.LANCZOS), (index * side, 0))
    sheet.save(EXAMPLES / "maze_files" / f"tiles{mark}.png", optimize=True)


if __name__ == "__main__":
    for mark, scale in (("", 1), ("@2x", 2), ("@3x", 3)):
        write_tileset(mark, scale)
    for source in EXAMPLES.rglob("*.po"):
        subprocess.run(["msgfmt", "--check-format", "-o", source.with_suffix(".mo"), source], check=True)
