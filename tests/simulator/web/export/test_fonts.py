"""Fonts in an exported site."""

import json
import shutil
import zlib

import numpy as np
import pytest
import uharfbuzz as hb

from engine.text.font_list import REGULAR
from simulator import Simulator
from simulator.web.errors import ExportError
from simulator.web.export.fonts import prepare_fonts
from simulator.web.export.game_files import FileChooser
from tests.engine.text.conftest import text_of, twemoji, write_font
from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import export
from tests.spies import write

GAME = """
    from engine import Game, Layer

    class Play(Layer):
        def on_render(self, canvas):
            canvas.text("Hi 😀 👩\\u200d🚀 🇮🇸", 20, 60, size=40, outline=2, outline_color="red", shadow=(2, 2, "blue"))
            canvas.text("[b]אב (a)[/b] ウェーブ。ウェーブ\\u2014ab", rect=(20, 140, 90, 200), markup=True, reveal=14)

    game = Game(Play, font=["other", "emoji"], size=(320, 480))
"""


def characters_of(font):
    return set(map(chr, hb.Face(font).unicodes))


def test_fonts_are_whole_unless_they_are_to_be_subset():
    whole = REGULAR.read_bytes()
    fonts, (cost,) = prepare_fonts({"title.TTF": whole, "game.py": b""}, [], subset=False)
    assert fonts == {"title.TTF": whole}
    assert cost == ("title.TTF", len(characters_of(whole)), len(zlib.compress(whole)), None)


def test_a_subset_has_the_characters_of_the_code_and_the_data_however_they_are_saved():
    files = {
        "title.ttf": REGULAR.read_bytes(),
        "a.json": json.dumps({"hello": "Ж"}).encode(),
        "b.txt": "Ψ".encode("utf-16"),
        "c.tmx": b"<text>&#x142; &eacute;</text>",
        "d.mo": b"\xde\x12\x04\x95\0" + "ю".encode(),
        "e.txt": "Grüße".encode("cp1252"),
        "f.png": "ф".encode(),
    }
    fonts, (cost,) = prepare_fonts(files, ["n\u0303"], subset=True)
    kept = characters_of(fonts["title.ttf"])
    assert kept >= set("ЖжΨłéюüßñÑ0123456789") and kept.isdisjoint("фΩ")
    assert cost.download < cost.full_download / 3
    assert zlib.crc32(fonts["title.ttf"]) == zlib.crc32(files["title.ttf"])


def test_a_subset_draws_as_the_whole_font_does(tmp_path):
    text = "To office 👩\u200d🚀🇮🇸"
    files = {"title.ttf": REGULAR.read_bytes(), "emoji.ttf": twemoji().read_bytes()}
    pictures = []
    for subset in (False, True):
        folder = tmp_path / str(subset)
        folder.mkdir()
        for name, font in prepare_fonts(files | {"a.json": json.dumps(text).encode()}, [], subset)[0].items():
            (folder / name).write_bytes(font)
        pictures.append(text_of(text, font=["title", "emoji"], assets=folder).screenshot())
    assert np.array_equal(*pictures)


def test_a_damaged_font_is_named():
    with pytest.raises(ExportError, match=r"title\.ttf cannot be cut down"):
        prepare_fonts({"title.ttf": b"nothing"}, [], subset=True)


def test_a_familys_bold_file_is_packed_though_the_code_does_not_name_it(tmp_path):
    main = write(tmp_path / "game.py", 'FONT = "fonts/Ink-Regular"')
    (tmp_path / "fonts").mkdir()
    for name in ("Ink-Regular", "Ink-Bold", "Other"):
        write_font(tmp_path / "fonts" / f"{name}.ttf", "a")
    assert [path.stem for path in FileChooser(main).choose().files] == ["Ink-Bold", "Ink-Regular", "game"]


@pytest.mark.slow
@pytest.mark.browser
def test_a_browser_lays_out_and_paints_subset_fonts_as_the_desktop_does_whole_ones(browser, host, tmp_path):
    main = write(tmp_path / "game.py", GAME)
    shutil.copy(twemoji(), tmp_path / "emoji.ttf")
    write_font(tmp_path / "other.ttf", "אבウェーブ。")
    with Simulator(main) as sim:
        sim.step(5)
        sim.save_recording(tmp_path / "run.jsonl")
        expected = sim.screenshot()
    site = export(main, host.folder / "fonts", subset_fonts=True)
    assert site.fonts[0].download < site.fonts[0].full_download / 20
    with Tab(browser, size=(320, 480), service_workers="block") as tab:
        tab.open(f"{host.url}fonts/")
        tab.step(2)
        assert np.abs(tab.pixels()[..., :3].astype(int) - expected).max() <= 2
        assert tab.call("replay", (tmp_path / "run.jsonl").read_text("utf-8"))["verified"]
