"""What `check`, `pack` and the export know of maps, particle files, design sizes and formats that are not read."""

import base64
import gzip
import plistlib
import sys

import numpy as np
import pytest

from engine import load_map
from engine.assets.images import loading, predecoded
from simulator import HardwareLimitError
from simulator.device.profile import load_profile
from simulator.pipeline import pack
from simulator.pipeline.checking import check
from simulator.pipeline.game_art import game_art
from simulator.pipeline.references import predecode
from tests.engine.assets.samples import FONT, encoded, flat, noise, put
from tests.engine.assets.stage import picture
from tests.engine.maps.tiled.maps import TILES, layer, photograph, save, tmx, viewing


def report(folder, device="iphone"):
    return check(game_art(folder), load_profile(device))


def emitter(path, name, pixels=None):
    data = b"" if pixels is None else gzip.compress(encoded(pixels, "TIFF"))
    values = {"maxParticles": 9, "particleLifespan": 1, "textureFileName": name}
    put(path, plistlib.dumps(values | {"textureImageData": base64.b64encode(data).decode()}))
    return data


def test_check_loads_every_map_and_emitter(tmp_path):
    game = tmp_path / "game"
    save(game, tmx(layer([[1, 99]]), 2, 1))
    put(game / "lost.tmx", tmx("").replace("tiles.png", "gone.png"))
    put(game / "torn.tmj", '{"layers": [')
    put(game / "far.tmx", tmx("").replace("tiles.png", "../wide.png"))
    put(tmp_path / "wide.png", flat(1100, 8))
    emitter(game / "fire.plist", "fire.png", flat(1200, 4))
    emitter(game / "smoke.plist", "smoke.png")
    found = report(game)
    problems = "\n".join(found.breaches)
    assert len(found.breaches) == 5
    for words in ("gone.png", "torn.tmj is damaged", "wide.png is 1100×8", "(embedded) is 1200×4", "'smoke.png'"):
        assert words in problems
    assert "outside the game's folder" in found.notes[0] and "uses tile 99" in found.notes[1]


def test_check_takes_a_folder_by_any_relative_path(tmp_path, monkeypatch):
    save(tmp_path / "game/assets", tmx(layer([[1]]), 1, 1))
    monkeypatch.chdir(tmp_path / "game")
    for folder in (".", "../game", "assets/.."):
        assert ([row.file for row in report(folder).textures], report(folder).notes) == (["tiles.png"], [])


def test_a_map_draws_from_packed_pages_even_without_its_pictures(tmp_path):
    path = save(tmp_path, tmx(layer([[1, 8], [0, 3]])))
    before = photograph(path)
    pack(tmp_path)
    (tmp_path / "tiles.png").unlink()
    assert np.array_equal(photograph(path), before) and not report(tmp_path).breaches


def test_fit_makes_an_oversized_tileset_usable(tmp_path):
    path = save(tmp_path, tmx(layer([[256]]), 1, 1))
    wide = flat(2048, 8)
    wide[:, -16:] = 255
    put(tmp_path / "tiles.png", wide)
    pack(tmp_path, fit=True)
    with viewing(path) as sim:
        sim.step()
        assert (sim.screenshot()[:8, :8] == 255).all()


def test_a_picture_with_a_transparent_colour_is_left_loose(tmp_path):
    save(tmp_path, tmx("").replace('"tiles.png"', '"tiles.png" trans="ff00ff"'))
    put(tmp_path / "hero.png", flat(4, 4))
    assert "tiles.png (a map gives it a transparent colour)" in pack(tmp_path, format="4444").notes[0]


def test_check_and_pack_choose_art_for_the_design_size(tmp_path):
    put(tmp_path / "game.py", "WIDTH, HEIGHT = 160, 240\ngame = Game(Play, size=(WIDTH, HEIGHT))")
    for mark, side in (("", 4), ("@2x", 8), ("@3x", 12)):
        put(tmp_path / f"assets/coin{mark}.png", flat(side, side))
    assert [[row.file for row in report(tmp_path, name).textures] for name in ("iphone", "iphone-4")] == [
        ["coin@2x.png"], ["coin@3x.png"],
    ]  # fmt: skip
    assert [path.name for path in pack(tmp_path).atlases] == ["assets-1.json", "assets-1@2x.json"]
    pack(tmp_path, device="iphone-4")
    assert [row.file for row in report(tmp_path, "iphone-4").textures] == ["packed/assets-1@3x.png"]


def test_check_names_each_file_that_it_cannot_read(tmp_path):
    files = {"sky.dds": b"DDS ....", "theme.m4a": b"\0\0\0\x20ftypM4A ", "hero.psd": b"8BPS", "rock.ktx": b"\xabKTX"}
    for name, data in (files | {"rock.png": flat(2, 2), "notes.txt": "ATF is a format"}).items():
        put(tmp_path / name, data)
    found = report(tmp_path)
    assert [row.file for row in found.textures if row.breaches] == ["sky.dds", "theme.m4a"]
    assert [note.partition(",")[0] for note in found.notes] == [
        "hero.psd is a Photoshop file",
        "rock.ktx is a KTX texture",
    ]
    assert "damaged" not in "".join(found.breaches)


def test_an_oversized_font_page_has_one_fix_in_check_and_in_a_game(tmp_path):
    put(tmp_path / "small.fnt", FONT)
    put(tmp_path / "small page.png", flat(1100, 16))
    (breach,) = report(tmp_path).breaches
    with pytest.raises(HardwareLimitError) as raised:
        picture(tmp_path, lambda: [lambda canvas: canvas.text("A", font="small")])
    assert str(raised.value) == breach and "--fit" not in breach and "export that again" in breach


def test_predecoded_pictures_need_no_pillow(tmp_path, monkeypatch):
    path, spark = save(tmp_path, tmx(layer([[1]]), 1, 1)), noise(3, 5)
    embedded = emitter(tmp_path / "fire.plist", "", spark)
    images, _ = predecode(tmp_path.iterdir())
    loading.cache.clear()
    for digest, image in images.items():
        (tmp_path / digest).write_bytes(image)
    monkeypatch.setattr(predecoded, "images", {digest: tmp_path / digest for digest in images})
    monkeypatch.setitem(sys.modules, "engine.assets.images.pillow_formats", None)
    assert np.array_equal(loading.decode_image(embedded).pixels, spark)
    assert np.array_equal(load_map(path).layers["Ground"][0, 0].image.pixels, TILES[:8, :8])
