import pytest

from engine.assets.bitmap_font import Glyph, load_bitmap_font
from engine.errors import AssetError
from tests.engine.assets.samples import FONT, XML_FONT, flat, put


@pytest.fixture
def load(tmp_path):
    put(tmp_path / "small page.png", flat(16, 16))
    return lambda content: load_bitmap_font(put(tmp_path / "small.fnt", content))


@pytest.mark.parametrize(
    "content",
    [
        FONT,
        XML_FONT,
        "\ufeff" + FONT.replace("\n", "\r\n\r\n"),
        FONT.replace("\n", "\r").encode("utf-16"),
        FONT.replace("xadvance=7", "XAdvance = 7.0").replace("char ", "  CHAR "),
        FONT.replace("page id=0", "page id=3").replace("page=0", "page=3"),
        FONT.replace("chars", "char id=65 x=0 y=0 width=1 height=1 xoffset=0 yoffset=0 xadvance=1\nchars"),
    ],
    ids=["text", "XML", "BOM and CRLF", "UTF-16", "typed", "pages from 3", "repeated id"],
)
def test_the_same_font_however_it_was_saved(load, content):
    font = load(content)
    assert (font.size, font.line_height, font.base) == (12, 14, 11)
    assert [page.name for page in font.pages] == ["small page.png"]
    assert font.glyphs == {
        32: Glyph(0, 0, 0, 0, 0, 0, 4, 0),
        34: Glyph(8, 0, 3, 4, 1, 0, 5, 0),
        65: Glyph(1, 2, 6, 9, -1, 2, 7, 0),
    }
    assert font.kerning == {(65, 34): -2}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FONT.replace("width=6", "width=60"), "character 65 reaches outside small page.png"),
        (FONT.replace("\tpage=0", "\tpage=1"), "character 65 .* page 1"),
        (FONT.replace("xadvance=7", "xadvance=wide"), "xadvance of character 65 is 'wide'"),
        (FONT.replace("lineHeight=14", "lineHeight=0"), "lineHeight is 0"),
        (FONT.replace("lineHeight=14", "lineHeight=99999999"), "limit"),
        (FONT.replace("small page", "gone"), "needs the picture gone.png"),
        (FONT[: FONT.index("yoffset=2")], "yoffset of character 65 is missing"),
        (XML_FONT.replace("<font>", '<!DOCTYPE font [<!ENTITY a "b">]><font>'), "entities"),
        (FONT.replace("pages=1", "packed=1").replace("\tpage=0", " chnl=4"), "separate colour channels"),
        ("BMF\x03", "binary"),
        ("hello", "is not a BMFont"),
    ],
    ids=lambda value: value[-24:],
)
def test_bad_fonts(load, content, cause):
    with pytest.raises(AssetError, match=f"small.fnt .*{cause}"):
        load(content)
