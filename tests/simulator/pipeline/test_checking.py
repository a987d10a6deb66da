import numpy as np

from simulator.device.profile import load_profile
from simulator.pipeline import pack, write_pvr
from simulator.pipeline.checking import check
from tests.engine.assets.samples import FONT, XML_FONT, atlas, flat, put, pvr2
from tests.engine.maps.tiled.maps import save, tmx


def report(folder, device="iphone"):
    return check(folder, load_profile(device))


def files(folder, device="iphone"):
    return [row.file for row in report(folder, device).textures]


def test_costs_and_waste(tmp_path):
    put(tmp_path / "sky.png", flat(320, 480))
    put(tmp_path / "sky.mask.png", flat(320, 480))
    write_pvr(tmp_path / "deep/rock.pvr.ccz", flat(16, 16), "pvrtc", mipmaps=True)
    found = report(tmp_path)
    assert [(row.file, row.format, row.width, row.height, row.bytes, row.waste) for row in found.textures] == [
        ("deep/rock.pvr.ccz", "pvrtc4", 16, 16, 128 + 4 * 32, 86),
        ("sky.png", "rgba8888", 320, 480, 1 << 20, (1 << 20) - 320 * 480 * 4),
    ]
    assert (found.breaches, found.notes) == ([], [])


def test_what_tests_and_runs_leave_is_not_art(tmp_path):
    art = ["screenshots/level1.png", "ship.png"]
    ours = ["screenshot.png", "pocketsim-results/test_a/actual.png", "tests/screenshots/test_game/menu.png"]
    for name in art + ours:
        put(tmp_path / name, flat(4, 4))
    assert files(tmp_path) == art
    put(tmp_path / "assets/screenshot.png", flat(4, 4))
    assert files(tmp_path) == ["screenshot.png", "ship.png"]


def test_breaches_depend_on_the_device(tmp_path):
    put(tmp_path / "boss.png", flat(1200, 8))
    put(tmp_path / "wide.pvr", pvr2(16, 8, 0x19, bytes(64)))
    boss, wide = report(tmp_path).breaches
    assert "boss.png is 1200×8" in boss and "--fit" in boss
    assert "wide.pvr" in wide and "square" in wide
    assert len(report(tmp_path, "iphone-3gs").breaches) == 1


def test_the_fix_for_a_fonts_page_is_not_to_pack_it(tmp_path):
    put(tmp_path / "ui/small page.pvr", pvr2(32, 16, 0x8019, bytes(256)))
    put(tmp_path / "ui/small.xml", XML_FONT)
    found = report(tmp_path)
    assert found.breaches[0].startswith("ui/small page.pvr is") and "It is a page of small.xml" in found.breaches[0]
    assert found.notes == ["Compressed art that collides needs `pocketsim mask IMAGE`: ui/small page.pvr."]


def test_each_bad_file_is_a_row_and_the_rest_are_still_checked(tmp_path):
    for name in ("good", "masked", "sheet"):
        put(tmp_path / f"{name}.png", flat(4, 4))
    put(tmp_path / "masked.mask.png", flat(5, 5))
    put(tmp_path / "torn.png", b"\x89PNG")
    put(tmp_path / "torn.json", '{"frames": {')
    put(tmp_path / "settings.json", "{")
    put(tmp_path / "small.fnt", FONT)
    put(tmp_path / "torn.ttf", b"\0\1\0\0")
    atlas(tmp_path / "sheet.json", "sheet.png", far=(3, 3, 2, 2))
    rows = {row.file: " ".join(row.breaches) for row in report(tmp_path).textures}
    assert rows.pop("good.png") == ""
    causes = {"masked.png": "5×5", "sheet.png": "outside", "torn.png": "truncated", "torn.json": "damaged"}
    causes |= {"small.fnt": "needs the picture", "torn.ttf": "not a font"}
    assert set(rows) == set(causes)
    assert all(cause in rows[name] for name, cause in causes.items()), rows


def test_only_the_art_that_the_device_would_use(tmp_path):
    for name in ("a", "a@2x", "b", "c@2x", "sheet", "sheet@2x", "small page", "small page@2x"):
        put(tmp_path / f"{name}.png", flat(16, 16))
    for mark in ("", "@2x"):
        atlas(tmp_path / f"sheet{mark}.json", f"sheet{mark}.png", dot=(0, 0, 1, 1))
        put(tmp_path / f"small{mark}.fnt", FONT)
    assert files(tmp_path) == ["a.png", "b.png", "sheet.png", "small page.png"]
    assert files(tmp_path, "iphone-4") == ["a@2x.png", "b.png", "c@2x.png", "sheet@2x.png", "small page@2x.png"]
    assert report(tmp_path).notes == ["c@2x.png has no art without @2x, so this device cannot show 'c'."]


def test_packed_sources_are_counted_again_once_they_change(tmp_path):
    put(tmp_path / "assets/a.png", flat(4, 4))
    pack(tmp_path)
    assert (files(tmp_path), report(tmp_path).unused) == (["packed/assets-1.png"], ["a.png"])
    put(tmp_path / "assets/a.png", flat(5, 5))
    assert files(tmp_path) == ["a.png", "packed/assets-1.png"]
    assert "has changed since it was packed" in report(tmp_path).notes[0]


def test_names_that_differ_only_by_case(tmp_path):
    put(tmp_path / "Ship.png", flat(1, 1))
    write_pvr(tmp_path / "ship.pvr", flat(1, 1))
    put(tmp_path / "Dot.png", flat(1, 1))
    put(tmp_path / "sheet.png", flat(1, 1))
    atlas(tmp_path / "sheet.json", "sheet.png", dot=(0, 0, 1, 1))
    assert report(tmp_path).case_clashes == [["Dot.png", "dot.png in sheet.json"], ["Ship.png", "ship.pvr"]]


def test_more_art_than_memory_is_a_note_but_one_texture_too_large_is_a_breach(tmp_path):
    for number in range(7):
        put(tmp_path / f"{number}.png", np.zeros((513, 513, 4), np.uint8))
    found = report(tmp_path)
    assert found.breaches == [] and "28.0 MiB" in found.notes[0]
    profile = put(tmp_path / "tiny.yaml", "extends: iphone\ntexture_memory_mb: 3\n")
    assert len(report(tmp_path, profile).breaches) == 7


def test_a_hidden_object_that_cannot_be_drawn_fails_the_check(tmp_path, monkeypatch):
    sign = '<object id="7" visible="0"><text valign="center">Hello</text></object>'
    save(tmp_path, tmx(f'<objectgroup name="Signs" visible="0">{sign}</objectgroup>'))
    assert report(tmp_path).breaches == []
    monkeypatch.setattr("engine.maps.tiled.objects._text_style", lambda text, size: {"valign": "nowhere"})
    (breach,) = report(tmp_path).breaches
    assert "object 7 of the layer 'Signs' cannot be drawn" in breach


def test_a_large_tileset_with_a_transparent_colour_is_not_sent_to_pack(tmp_path):
    save(tmp_path, tmx("").replace('"tiles.png"', '"tall.png" trans="ff00ff"'))
    put(tmp_path / "tall.png", flat(8, 2100))
    (breach,) = report(tmp_path).breaches
    assert "--fit" not in breach and "--device iphone-5" in breach
