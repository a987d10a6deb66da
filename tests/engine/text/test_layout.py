import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import AssetError
from engine.assets.bitmap_font import load_bitmap_font
from engine.text.font_list import REGULAR, FontList
from engine.text.layout import TextLayout, TextStyle
from tests.engine.text.conftest import BARS

INVISIBLE = (
    "\u00ad\u034f\u061c\u200b\u200c\u200d\u200e\u200f\u202a\u202c\u2060\u2066\u2069\ufe0f\ufeff\U000e0041\x7f\x9b"
)
SPACES = "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"


class OneFont:
    def __init__(self, file):
        self.list = FontList([file] if file else [])

    def fonts(self, bold):
        return self.list


def lay_out(text, font, *arguments):
    return TextLayout(text, OneFont(font), *arguments)


def measure(text, font, size=None):
    return lay_out(text, font, TextStyle(size)).size


@pytest.fixture(scope="module")
def blocks(fonts):
    return load_bitmap_font(fonts / "blocks.fnt")


@pytest.fixture(scope="module", params=["bundled", "truetype", "bitmap"])
def font(request, fonts, blocks):
    return {"bundled": None, "truetype": fonts / "bars.ttf", "bitmap": blocks}[request.param]


def boxes(text, font):
    return [glyph.box for glyph in lay_out(text, font, TextStyle()).glyphs]


def wrapped(text, font, width):
    return [line.text for line in lay_out(text, font, TextStyle(box=(width, 0))).lines]


def test_invisible_characters_change_nothing(font):
    for mark in INVISIBLE:
        assert boxes(f"a{mark}b{mark}", font) == boxes("ab", font), ascii(mark)
        assert measure(f"a{mark}b", font) == measure("ab", font), ascii(mark)


def test_every_space_is_blank_and_has_a_width(font):
    for space in SPACES:
        assert len(boxes(f"a{space}a", font)) == 2, ascii(space)
        assert measure(f"a{space}a", font).x > measure("aa", font).x, ascii(space)
    thin, ordinary, no_break, em = (measure(f"a{space}a", font).x for space in "\u2009 \u00a0\u2003")
    assert thin < ordinary < em and no_break == pytest.approx(ordinary, abs=0.05)


@pytest.mark.parametrize("separator", ["\n", "\r\n", "\r", "\x85", "\u2028", "\u2029"], ids=ascii)
def test_line_separators(blocks, separator):
    assert measure(f"a{separator}b", blocks) == (8, 16)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("aa aaa", ["aa", "aaa"]),
        ("aa\u2003aaa", ["aa", "aaa"]),
        ("aa\u200baaa", ["aa\u200b", "aaa"]),
        ("a a\u00a0aa", ["a", "a\u00a0aa"]),
        ("a a\u202faa", ["a", "a\u202faa"]),
        ("a a \u2060aa", ["a", "a \u2060aa"]),
        ("aa\u00adaaa", ["aa-", "aaa"]),
        ("a\u00adaaa\u00adaa", ["a-", "aaa-", "aa"]),
        ("aaaa   \u200b aa", ["aaaa", "aa"]),
        ("aaaaaa", ["aaaa", "aa"]),
        ("aaab\u20d7a", ["aaa", "b\u20d7a"]),
        ("a 日本語。日", ["a 日本", "語。日"]),
    ],
    ids=ascii,
)
def test_where_lines_break(blocks, text, lines):
    assert wrapped(text, blocks, 32) == lines


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.text("ab1 אب(ि\n\t" + INVISIBLE + SPACES, max_size=60), st.floats(60, 200))
def test_wrapping_keeps_every_letter_and_fits_the_width(font, text, width):
    layout = lay_out(text, font, TextStyle(10, box=(width, 0)))
    assert [c for line in layout.lines for c in line.text if c.isalnum()] == [c for c in text if c.isalnum()]
    assert layout.size.x <= width + 1e-3


@pytest.mark.parametrize(
    ("text", "drawn"),
    [
        ("ببب", "beh.fina beh.medi beh.init"),
        ("ب\u200cب", "beh beh"),
        ("ب\u200d", "beh.init"),
        ("कि", "i ka"),
        ("a कि", "a i ka"),
        ("אב 12", "one two bet alef"),
        ("a אב b", "a bet alef b"),
        ("א ab ב", "bet a b alef"),
        ("א (ab)", "open a b close alef"),
        ("\u200fa א", "alef a"),
    ],
    ids=ascii,
)
def test_shaping_and_direction(fonts, text, drawn):
    names = {height: name for name, height in BARS.items()}
    glyphs = lay_out(text, fonts / "bars.ttf", TextStyle(10)).glyphs
    assert [names[round(glyph.ink.height)] for glyph in glyphs] == drawn.split()


def test_pairs_are_kerned():
    assert measure("To", None, 96).x <= measure("T", None, 96).x + measure("o", None, 96).x - 3


@pytest.mark.parametrize("size", [9, 10, 11, 13])
def test_small_letters_are_evenly_spaced(size):
    middles = []
    for glyph in lay_out("l" * 20, None, TextStyle(size)).glyphs:
        weights = glyph.source.paint().sum(axis=0)
        middles.append(glyph.box[0] + np.average(np.arange(len(weights)), weights=weights))
    assert np.ptp(np.diff(middles)) < 0.45


def test_lines_and_bounds_are_the_same_on_every_screen():
    style = TextStyle(13, align="center", box=(117, 90))
    layouts = [lay_out("Sphinx of black quartz, judge my vow", None, style, scale) for scale in (1, 2, 3.656)]
    assert len({(layout.bounds, *(line[:3] for line in layout.lines)) for layout in layouts}) == 1


def test_a_text_knows_whether_it_overflows_its_box():
    def overflows(text, *box):
        return lay_out(text, None, TextStyle(box=box)).overflows

    assert [overflows("Hello", 100, 18), overflows("Hello there", 60, 44), overflows("", 1, 1)] == [False] * 3
    assert [overflows("Hello there", 60, 22), overflows("W", 5, 50)] == [True, True]


def test_a_damaged_font_draws_or_is_an_asset_error(tmp_path):
    intact, refused = REGULAR.read_bytes(), 0
    for seed in range(40):
        generator = random.Random(seed)
        data = bytearray(intact[: generator.choice([0, 10, 5000, None, None, None])])
        for _ in range(len(data) // 50):
            data[generator.randrange(len(data))] = generator.randrange(256)
        (path := tmp_path / f"torn{seed}.ttf").write_bytes(data)
        try:
            for glyph in lay_out("Sphinx of black quartz", path, TextStyle()).glyphs:
                assert glyph.source.paint().shape == (glyph.source.height, glyph.source.width)
        except AssetError as error:
            refused += path.name in str(error)
    assert refused >= 20
