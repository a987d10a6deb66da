import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from tests.spies import write, write_picture

# Each glyph is a bar whose height tells which it is. At size 10 a bar is 3 pixels wide, with a gap after it.
BARS = {
    ".notdef": 1, "a": 2, "b": 3, "one": 4, "two": 5, "alef": 6, "bet": 7, "beh": 8, "beh.init": 9, "beh.medi": 10,
    "beh.fina": 11, "ka": 12, "i": 13, "open": 14, "close": 15,
}  # fmt: skip
CHARACTERS = dict(zip("ab12אבبकि() ", [*(name for name in BARS if "." not in name), "space"], strict=True))


@pytest.fixture(scope="session")
def fonts(tmp_path_factory):
    """A folder with the TrueType font "bars", and the bitmap font "blocks": 8 by 8 letters and a space of 3."""
    folder = tmp_path_factory.mktemp("fonts")
    glyphs = {}
    for name, height in {**BARS, "space": 0}.items():
        pen = TTGlyphPen(None)
        if height:
            pen.moveTo((0, 0))
            for corner in ((0, 100 * height), (300, 100 * height), (300, 0)):
                pen.lineTo(corner)
            pen.closePath()
        glyphs[name] = pen.glyph()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(character): name for character, name in CHARACTERS.items()})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (500, 0)))
    builder.setupHorizontalHeader(ascent=1600, descent=-400)
    forms = "".join(f"feature {form} {{ sub beh by beh.{form}; }} {form};" for form in ("init", "medi", "fina"))
    builder.addOpenTypeFeatures("languagesystem arab dflt;" + forms)
    builder.setupPost()
    builder.save(folder / "bars.ttf")

    write_picture(folder / "blocks.png", (8, 8), "white")
    lines = ["info size=8", "common lineHeight=8", 'page id=0 file="blocks.png"']
    lines.append("char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance=3")
    for letter in "ab0-?\u00ad日本語。":
        lines.append(f"char id={ord(letter)} x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8")
    write(folder / "blocks.fnt", "\n".join([*lines, "kerning first=97 second=98 amount=-1"]))
    return folder
