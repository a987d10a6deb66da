import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import AssetError, InvalidValueError, escape_markup, measure_text
from engine.text.markup import parse_markup
from tests.engine.text.conftest import extent, text_of, where, write_font
from tests.spies import write_picture

PIECES = ["[b]", "[/b]", "[color=red]", "[/color]", "[size=9]", "[/size]", "[lb]", "[", "]", "=", "/", "\n", " "]
PIECES += ["[size=0]", "[color=", "[size=", "a", "1e9", "#f", "\u05d0", "\u0301", "\u00ad", "日本", "\u2067", "\t"]


def test_markup_is_off_unless_it_is_asked_for():
    assert text_of("[b]Ann[/b] [oops").texts == ["[b]Ann[/b] [oops"]


def test_a_text_is_one_item_without_its_tags(tmp_path):
    write_picture(tmp_path / "coin.png", (8, 8), "red")
    sim = text_of("[b]Pay [color=gold]12[/color][/b][img=coin] [lb]now[rb]", markup=True, assets=tmp_path)
    assert sim.texts == ["Pay 12 [now]"]


@pytest.mark.parametrize(
    ("markup", "options"),
    [
        ("[b]To be[/b]", {"bold": True}),
        ("[color=gold]To be[/color]", {"color": "gold"}),
        ("[color=ff8000]T[/color][color='#ff8000']o be[/color]", {"color": "#ff8000"}),
        ("[size=31]To be[/size]", {"size": 31}),
    ],
)
def test_a_tag_draws_as_its_option_does(markup, options):
    assert np.array_equal(text_of(markup, markup=True).screenshot(), text_of("To be", **options).screenshot())


def test_sizes_and_pictures_share_a_baseline_and_wrap_as_one_paragraph(tmp_path):
    write_font(tmp_path / "bar.ttf", "a ")
    write_picture(tmp_path / "coin.png", (16, 8), "blue")
    markup = "a[size=100][color=red]a[/color][/size] [img=coin]"
    options = {"markup": True, "font": "bar", "size": 20, "assets": tmp_path}
    pixels = text_of(markup, rect=(0, 0, 100, 200), align="right", **options).screenshot()
    assert where(pixels, (255, 255, 255)) == (40, 66, 46, 80)
    assert where(pixels, (255, 0, 0)) == (50, 10, 80, 80)
    assert extent(pixels[..., 2] > pixels[..., 0]) == (59, 99, 99, 119)


def test_a_picture_is_charged_to_the_layer(tmp_path):
    write_picture(tmp_path / "coin.png", (16, 16), "blue")
    assert text_of("[img=coin]", markup=True, assets=tmp_path).texture_bytes == 16 * 16 * 4


@pytest.mark.parametrize(
    ("markup", "place", "problem"),
    [
        ("Go [colour=red]on", "character 4", "Did you mean 'color'"),
        ("Go [b]on", "character 4", "never closed"),
        ("Go on[/b]", "character 6", "does not close"),
        ("[b][size=3]a[/b][/size]", "character 13", "Close [size=3] first"),
        ("a\nb [color=rde]c[/color]", "line 2, character 3", "Did you mean 'red'"),
        ("[size=big]a[/size]", "character 1", "from 0 to 1024"),
        ("[color]a[/color]", "character 1", "needs a value"),
        ("[b=1]a[/b]", "character 1", "takes no value"),
        ("3 [ 4", "character 3", "escape_markup"),
    ],
)
def test_bad_markup_is_pointed_at(markup, place, problem):
    with pytest.raises(InvalidValueError) as error:
        measure_text(markup, markup=True)
    message, line, pointer = str(error.value).split("\n")
    assert f"at {place}:" in message and problem in message
    assert line[pointer.index("^")] == "["


def test_a_missing_picture_is_pointed_at(tmp_path):
    write_picture(tmp_path / "coin.png", (8, 8), "red")
    with pytest.raises(AssetError, match=r"character 5: There is no image 'coins'.*Did you mean 'coin'"):
        text_of("Pay [img=coins]", markup=True, assets=tmp_path)


@given(st.text("ab[]lr=/&;\\") | st.lists(st.sampled_from(PIECES)).map("".join))
def test_escaped_text_comes_out_as_it_went_in(text):
    spans = parse_markup(f"[b]{escape_markup(text)}[/b]")
    assert "".join(span.text for span in spans) == text and len(spans) == 1


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.floats(0, 100))
def test_any_markup_is_laid_out_or_pointed_at(markup, width):
    try:
        size = measure_text(markup, markup=True, width=width)
    except InvalidValueError as error:
        assert str(error).startswith("Bad markup at ") and str(error).endswith("^")
    else:
        assert min(size) >= 0


@given(st.lists(st.tuples(st.sampled_from(["{}", "[b]{}[/b]", "[size=7]{}[/size]"]), st.sampled_from(PIECES))))
def test_any_sound_markup_is_drawn(parts):
    markup = "".join(form.format(escape_markup(text)) for form, text in parts)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with text_of(markup, markup=True, rect=(0, 0, 40, 400), outline=1, reveal=len(markup)) as sim:
            assert sim.texts in ([], ["".join(text for _, text in parts)])
