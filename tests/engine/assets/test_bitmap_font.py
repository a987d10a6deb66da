import pytest

from engine.assets.bitmap_font import FontCharacter, load_bitmap_font
from engine.errors import AssetError
from tests.engine.assets.samples import BINARY_FONT, FONT, XML_FONT, encoded, flat, put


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
        32: FontCharacter(0, 0, 0, 0, 0, 0, 4, 0),
        34: FontCharacter(8, 0, 3, 4, 1, 0, 5, 0),
        65: FontCharacter(1, 2, 6, 9, -1, 2, 7, 0),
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


def test_the_binary_format_equals_the_text(tmp_path):
    put(tmp_path / "small page.png", flat(16, 16))
    text, binary = (load_bitmap_font(put(tmp_path / "small.fnt", each)) for each in (FONT, BINARY_FONT))
    for name in ("size", "line_height", "base", "glyphs", "kerning"):
        assert getattr(binary, name) == getattr(text, name)
    with pytest.raises(AssetError, match="truncated"):
        load_bitmap_font(put(tmp_path / "small.fnt", BINARY_FONT[:-3]))


@pytest.mark.parametrize("page", ["small.png", "small_0.tga"])
def test_a_misnamed_page_is_found_by_the_fonts_own_name(tmp_path, page):
    put(tmp_path / page, encoded(flat(16, 16), page[-3:]))
    assert load_bitmap_font(put(tmp_path / "small.fnt", FONT)).pages[0].name == page


@pytest.mark.parametrize(
    ("mode", "ink", "expected"), [("L", (90,) * 3, (255, 255, 255, 90)), ("RGB", (200, 100, 0), (255, 128, 0, 200))]
)
def test_a_page_with_no_alpha_is_clear_where_it_is_black(tmp_path, mode, ink, expected):
    page = flat(16, 16, (0, 0, 0, 255))
    page[3, 3, :3] = ink
    put(tmp_path / "small page.png", encoded(page, mode=mode))
    pixels = load_bitmap_font(put(tmp_path / "small.fnt", FONT)).pages[0].pixels
    assert (tuple(pixels[3, 3]), pixels[0, 0, 3]) == (expected, 0)
