"""Maps are drawn as Tiled draws them: real ones against its stored pictures, and random ones against Tiled itself."""

import os
import random
import shutil
import subprocess

import numpy as np
import PIL.Image
import pytest

from engine import load_map
from tests.engine.assets.samples import noise, put
from tests.engine.maps.tiled.maps import attributes, chunked_layer, layer, on_black, photograph, tmx

REAL = [
    "cocos2d/ortho-rotation-test.tmx", "tiled/hexagonal-mini.tmx", "tiled/orthogonal-outside.tmx",
    "tiled/perspective_walls.tmx",
]  # fmt: skip
LARGE = [
    "cocos2d/orthogonal-test1.tmx", "melonjs/desert.tmj", "melonjs/desert-infinite.tmj", "tiled/desert.tmx",
    "tiled/isometric_grass_and_water.tmx", "tiled/isometric_staggered_grass_and_water.tmx",
    "tiled/sticker-knight/sandbox.tmx",
]  # fmt: skip


def read(path):
    return on_black(np.array(PIL.Image.open(path).convert("RGBA")))


@pytest.mark.parametrize("name", [*REAL, *(pytest.param(name, marks=pytest.mark.slow) for name in LARGE)])
def test_real_maps(shared_data, name):
    path = shared_data / "maps" / name
    expected, drawn = read(shared_data / "maps/expected" / f"{path.name}.png"), photograph(path, hide="Objects")
    assert drawn.shape == expected.shape
    wrong = np.abs(drawn - expected).max(axis=2) > 2
    if "sandbox" in name:
        # Its stored picture has markers in place of the objects made from templates.
        for each in load_map(path).layers["game"].objects:
            x, y, width, height = map(round, each.rect.inset(-14))
            wrong[y : y + height, x : x + width] = False
    # Two rasterisers may take neighbouring texels of a scaled or rotated object.
    assert wrong.sum() <= (100 if "sandbox" in name else 0)


def random_map(folder, seed):
    rng = random.Random(seed)
    pick, between = rng.choice, rng.randint
    orientation = ("orthogonal", "isometric", "staggered", "hexagonal")[seed % 4]
    # Tiled 1.8 crops its own picture of an infinite isometric map.
    infinite = rng.random() < 0.3 and orientation != "isometric"
    width, height = between(1, 6), between(1, 6)
    size, margin, spacing = (pick([8, 12, 20]), pick([8, 12, 20])), between(0, 2), between(0, 2)
    sheet = noise(2 * (size[0] + spacing) + margin + 3, 2 * (size[1] + spacing) + margin + 1, seed, opaque=True)
    sheet[::3, ::2] = 255, 0, 255, 255
    put(folder / "sheet.png", sheet)
    put(folder / "one.png", noise(10, 14, seed, opaque=True))
    offset = f'<tileoffset x="{between(-5, 5)}" y="{between(-5, 5)}"/>'
    alignment = pick([None, "topleft", "center", "right", "bottom"])
    tilesets = f"""
        <tileset firstgid="1" name="a" {attributes(tilewidth=size[0], tileheight=size[1], margin=margin, spacing=spacing, objectalignment=alignment)}>
        {pick(["", offset])}<image source="sheet.png" {attributes(trans=pick([None, "ff00ff"]))}/></tileset>
        <tileset firstgid="9" name="b" tilewidth="10" tileheight="14"><tile id="2"><image source="one.png"/></tile></tileset>"""  # noqa: E501
    # Hexagons turn by 60°, which two rasterisers do not sample alike.
    flags = [0, 0, 4, 8, 12] if orientation == "hexagonal" else [0, 0, 0, 2, 4, 6, 8, 10, 12, 14]

    def gids(across, down):
        return [[pick([0, 1, 2, 3, 4, 11]) for _ in range(across)] for _ in range(down)]

    def flipped(rows):
        return [[gid and gid | pick(flags) << 28 for gid in row] for row in rows]

    def options():
        moved = {"offsetx": between(-9, 9), "offsety": between(-9, 9)} if rng.random() < 0.4 else {}
        return moved | pick([{}, {}, {}, {"opacity": 0.5}, {"visible": 0}])

    def make_layer(depth=0):
        kind = pick(["tiles", "tiles", "tiles", "objects", "image", "group"][: 6 - depth])
        if kind == "group":
            return f"<group {attributes(**options())}>{make_layer(1)}{make_layer(1)}</group>"
        if kind == "image":
            return f'<imagelayer {attributes(**options())}><image source="one.png"/></imagelayer>'
        if kind == "objects":
            objects = "".join(
                f"<object {attributes(gid=pick([1, 2, 11]) | pick([0, 4, 8]) << 28, x=8 * between(0, 5), y=8 * between(0, 5), rotation=pick([0, 0, 90, 180]))}/>"  # noqa: E501
                for _ in range(4)
            )
            order = pick([None, "index"])
            chosen = options()
            # Tiled 1.8 makes room for an object layer's offset, and later ones do not. All do for an image layer's.
            room = f"<imagelayer {attributes(**chosen)}/>"
            return f"{room}<objectgroup {attributes(draworder=order, **chosen)}>{objects}</objectgroup>"
        if infinite:
            return chunked_layer({(between(-20, 20), between(-20, 20)): flipped(gids(4, 3))}, **options())
        return layer(flipped(gids(width, height)), **options())

    settings = {
        "orientation": orientation, "infinite": int(infinite), "tilewidth": pick([8, 16]), "tileheight": pick([8, 12]),
        "renderorder": pick(["right-down", "right-up", "left-down", "left-up"]), "hexsidelength": pick([2, 4]),
        "staggeraxis": pick("xy"), "staggerindex": pick(["odd", "even"]),
    }  # fmt: skip
    return put(folder / "random.tmx", tmx(make_layer() + make_layer(), width, height, tilesets, **settings))


def run_tiled(*command):
    if not shutil.which(command[0]):
        pytest.skip("needs Tiled's tmxrasterizer")
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_random_maps(tmp_path, seed):
    path = random_map(tmp_path, seed)
    run_tiled("tmxrasterizer", "--no-smoothing", path, tmp_path / "tiled.png")
    expected, drawn = read(tmp_path / "tiled.png"), photograph(path)
    assert drawn.shape == expected.shape
    assert np.abs(drawn - expected).max() <= 4


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height", "rows"), [(15, 8, 4), (15, 8, 3), (9, 6, 5), (17, 8, 2), (33, 16, 3)])
def test_isometric_maps_with_an_odd_tile_width(tmp_path, width, height, rows):
    put(tmp_path / "tiles.png", noise(2 * width, height, seed=1, opaque=True))
    size = attributes(tilewidth=width, tileheight=height)
    tileset = f'<tileset firstgid="1" name="a" {size}><image source="tiles.png"/></tileset>'
    options = {"orientation": "isometric", "tilewidth": width, "tileheight": height}
    path = put(tmp_path / "odd.tmx", tmx(layer([[1, 2, 1]] * rows), 3, rows, tileset, **options))
    run_tiled("tmxrasterizer", "--no-smoothing", path, tmp_path / "tiled.png")
    assert np.array_equal(photograph(path), read(tmp_path / "tiled.png"))
