"""Lists of fonts, bold, variable and colour fonts, and characters that no font has."""

import os
import shutil
import warnings

import numpy as np
import pytest

from engine import (
    AssetError,
    Button,
    Game,
    Layer,
    PocketsimWarning,
    Slider,
    TextField,
    Toggle,
    UsageError,
    measure_text,
)
from simulator import Simulator
from tests.engine.text.conftest import extent, installed_font, text_of, twemoji, where, write_font
from tests.spies import drawing, spy

pytestmark = pytest.mark.filterwarnings("error::engine.PocketsimWarning")


@pytest.fixture
def assets(tmp_path, fonts):
    write_font(tmp_path / "title.ttf", "ab ", height=700)
    write_font(tmp_path / "japanese.ttf", "aウェーブ", height=400, advance=1000, ascent=1400)
    for file in fonts.glob("blocks.*"):
        shutil.copy(file, tmp_path)
    return tmp_path


def ink(*arguments, **options):
    return extent(text_of(*arguments, **options).screenshot().any(axis=2))


def test_each_character_comes_from_the_first_font_that_has_it_on_one_baseline(assets):
    pixels = text_of("aウH", font=["title", "japanese"], size=100, assets=assets).screenshot().any(axis=2)
    assert extent(pixels[:, :50]) == (0, 10, 30, 80)
    assert extent(pixels[:, 50:150]) == (0, 40, 30, 80)
    assert extent(pixels[:, 150:])[3] == 80
    assert ink("a", font=["japanese", "title"], size=100, assets=assets) == (0, 100, 30, 140)


def test_a_bitmap_font_falls_back_and_serves_as_a_fallback(assets):
    assert ink("aウ", font=["blocks", "japanese"], size=80, smooth=False, assets=assets)[2] == 80 + 24
    assert ink("a日", font=["title", "blocks"], size=80, smooth=False, assets=assets)[2] == 40 + 80


def test_the_games_font_serves_texts_controls_and_measures(assets):
    def pixels(own, default):
        def render(layer, canvas):
            canvas.text("ウェーブ 3", font=own)
            canvas.draw(Button("ウェーブ 3", font=own))
            for row, kind in enumerate((Slider, Toggle, TextField)):
                canvas.draw(kind("ウェーブ", rect=(10, 50 + 50 * row, 300, 44), font=own))
            assert measure_text("ウ", size=20, font=own) == canvas.measure("ウ", size=20, font=own) == (20, 20)

        with Simulator(Game(spy(render=render), assets=assets, font=default)) as sim:
            sim.step()
            assert "missing_glyph" not in [finding.kind for finding in sim.audit()]
            return sim.screenshot()

    assert (pixels(["title", "japanese"], None) == pixels(None, ["title", "japanese"])).all()


def test_measure_text_needs_no_canvas_or_game():
    sizes = []
    drawing(lambda canvas: sizes.append(canvas.measure("One two three", size=20, width=90, bold=True))).close()
    assert measure_text("One two three", size=20, width=90, bold=True) == sizes[0]
    assert measure_text("[b]One two three[/b]", size=20, width=90, markup=True) == sizes[0]


@pytest.mark.parametrize("font", [3, ["title", None], {"title"}])
def test_a_font_that_is_no_name_is_refused(font):
    with pytest.raises(UsageError, match="a name or a list of names"):
        Game(Layer, font=font)


@pytest.mark.parametrize(
    ("regular", "bold"),
    [("Ink", "Ink-Bold"), ("Ink-Regular", "Ink-Bold"), ("ink", "ink_bold"), ("ui/Ink Regular", "ui/Ink Bold")],
)
def test_bold_takes_the_familys_bold_file(tmp_path, regular, bold):
    (tmp_path / "ui").mkdir()
    write_font(tmp_path / f"{regular}.ttf", "a", height=500)
    write_font(tmp_path / f"{bold}.ttf", "a", height=700)
    options = {"font": regular, "size": 100, "assets": tmp_path}
    assert ink("a", **options)[1] == 30
    assert ink("a", bold=True, **options)[1] == ink("[b]a[/b]", markup=True, **options)[1] == 10


@pytest.mark.parametrize(("weights", "regular", "bold"), [((100, 900), 45, 60), ((500, 600), 30, 70)])
def test_a_variable_font_is_set_as_near_to_regular_or_bold_as_it_goes(tmp_path, weights, regular, bold):
    write_font(tmp_path / "family.ttf", "a", weights=weights)
    widths = [ink("a", font="family", size=100, bold=flag, assets=tmp_path)[2] for flag in (False, True)]
    assert widths == pytest.approx([regular, bold], abs=1)


def test_a_missing_character_gives_one_warning_and_a_finding():
    def render(canvas):
        canvas.text("Hi 明", 20, 40)
        canvas.text("明 again", 20, 80)

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        sim = drawing(render)
        sim.step(5)
    assert ["明 (U+660E)" in str(each.message) for each in caught] == [True]
    assert [(each.kind, each.target) for each in sim.audit()] == [
        ("missing_glyph", "Hi 明"),
        ("missing_glyph", "明 again"),
    ]


def test_invisible_characters_and_spaces_are_never_missing(assets):
    for font in (None, "japanese", "blocks"):
        assert (
            text_of("a\u200b\u200d\ufe0f\u2066\u2003\u3000\u00a0\x85\x9b\ta", 20, 40, font=font, assets=assets).audit()
            == []
        )


def test_a_colour_glyph_keeps_its_colours_and_fades_with_the_text(tmp_path):
    write_font(tmp_path / "faces.ttf", "😀", layers=[0])
    options = {"font": "faces", "size": 100, "color": "blue", "assets": tmp_path}
    assert where(text_of("😀", **options).screenshot(), (255, 0, 0)) == (0, 10, 30, 80)
    assert text_of("😀", alpha=0.5, **options).screenshot()[40, 10].tolist() == [128, 0, 0]


def test_a_layer_of_a_colour_glyph_can_take_the_texts_colour(tmp_path):
    write_font(tmp_path / "faces.ttf", "😀", layers=[0xFFFF])
    sim = text_of("😀", font="faces", size=100, color=(10, 20, 200), assets=tmp_path)
    assert sim.screenshot()[40, 10].tolist() == [10, 20, 200]


def test_twemoji_joins_sequences_and_leaves_digits_and_spaces_to_other_fonts(tmp_path):
    shutil.copy(twemoji(), tmp_path / "emoji.ttf")
    sim = text_of("😀", font="emoji", size=40, assets=tmp_path)
    assert (sim.screenshot() == (255, 204, 77)).all(axis=2).sum() > 500
    one = measure_text("😀", font="emoji")
    for sequence in ("👩\u200d🚀", "🇮🇸", "👋🏽", "❤\ufe0f", "1\ufe0f\u20e3"):
        assert measure_text(sequence, font="emoji") == one
    assert np.array_equal(text_of("1 #©", font="emoji", assets=tmp_path).screenshot(), text_of("1 #©").screenshot())


def test_a_font_of_colour_bitmaps_is_named_as_that(tmp_path):
    shutil.copy(installed_font("/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"), tmp_path / "emoji.ttf")
    with pytest.raises(AssetError, match=r"emoji\.ttf holds its characters as colour bitmaps \(CBDT\).*COLR"):
        text_of("😀", font="emoji", assets=tmp_path)


@pytest.mark.parametrize(("tag", "kind"), [("SVG ", "SVG drawings"), ("sbix", "colour bitmaps")])
def test_a_colour_font_with_empty_outlines_is_named_and_its_characters_are_missing(tmp_path, tag, kind):
    write_font(tmp_path / "faces.ttf", "😀", tables={tag: bytes(16)})
    with pytest.warns(PocketsimWarning, match="U\\+1F600"), pytest.warns(PocketsimWarning, match=kind):
        sim = text_of("😀", 20, 40, font="faces", assets=tmp_path)
    assert [finding.kind for finding in sim.audit()] == ["missing_glyph"]


def test_a_web_font_is_named(tmp_path):
    (tmp_path / "title.woff2").write_bytes(b"wOF2" + bytes(60))
    with pytest.warns(PocketsimWarning, match=r"title\.woff2 is a WOFF2 font"):
        text_of("a", font="title", assets=tmp_path)


def test_a_frame_looks_at_no_font_file(assets, monkeypatch):
    def render(layer, canvas):
        canvas.text(f"a {layer.device.frame}", font=["title", "japanese"], bold=True)
        canvas.measure(layer.device.frame)

    with Simulator(Game(spy(render=render), assets=assets)) as sim:
        sim.step()
        looked_at = []
        stat = os.stat
        monkeypatch.setattr(os, "stat", lambda path, **more: looked_at.append(str(path)) or stat(path, **more))
        sim.step(20)
        assert [path for path in looked_at if path.endswith(".ttf")] == []


def test_the_phone_s_keyboard_does_not_take_the_game_s_font(assets):
    def keyboard(font):
        with Simulator(Game(spy(), assets=assets, font=font)) as sim:
            sim.top.device.keyboard.show()
            sim.wait(0.5)
            return sim.screenshot()

    assert np.array_equal(keyboard("title"), keyboard(None))
