from pathlib import Path

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from tests.spies import drawing, write, write_picture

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


def write_font(path, characters, *, height=700, advance=500, ascent=800, layers=None, tables=None, weights=None):
    """A font whose characters are all one bar, 300 units wide. With `layers`, it is a colour glyph of those colours."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    for corner in ((0, height), (300, height), (300, 0)):
        pen.lineTo(corner)
    pen.closePath()
    bar = pen.glyph()
    empty = TTGlyphPen(None).glyph()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "bar", "base"])
    builder.setupCharacterMap({ord(each): "base" if layers or tables else "bar" for each in characters})
    builder.setupGlyf({".notdef": empty, "bar": bar, "base": empty})
    builder.setupHorizontalMetrics(dict.fromkeys([".notdef", "bar", "base"], (advance, 0)))
    builder.setupHorizontalHeader(ascent=ascent, descent=-200)
    builder.setupNameTable({"familyName": path.stem, "styleName": "Regular"})
    builder.setupPost()
    if layers:
        builder.setupCPAL([[(1, 0, 0, 1)]])
        builder.setupCOLR({"base": [("bar", index) for index in layers]})
    if weights:  # the bar is 400 units wider at the greatest weight than at the least, which is the default
        builder.setupFvar([("wght", weights[0], weights[0], weights[1], "Weight")], [])
        deltas = [(0, 0), (0, 0), (400, 0), (400, 0), *[(0, 0)] * 4]
        builder.setupGvar({"bar": [TupleVariation({"wght": (0, 1, 1)}, deltas)]})
    for tag, data in (tables or {}).items():
        builder.font[tag] = DefaultTable(tag)
        builder.font[tag].data = data
    builder.save(path)


def installed_font(path):
    if not Path(path).is_file():
        pytest.skip(f"needs {path}, which .ci/run installs")
    return Path(path)


def twemoji():
    return installed_font("/usr/lib/firefox-esr/fonts/TwemojiMozilla.ttf")


def extent(mask):
    """The left, top, right and bottom of what is true."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def where(pixels, color):
    return extent((pixels[..., :3] == color).all(axis=2))


def text_of(*arguments, assets=None, device="iphone", **options):
    """A simulator that shows one text."""
    return drawing(lambda canvas: canvas.text(*arguments, **options), assets=assets, device=device)
