"""Whatever is done to a file, it loads as something sound or raises AssetError."""

import gzip
import json
import plistlib
import re
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.assets.atlases.atlas import load_atlas
from engine.assets.bitmap_font import load_bitmap_font
from engine.assets.images.image import BITS_PER_PIXEL
from engine.assets.images.loading import load_image
from engine.errors import AssetError
from tests.engine.assets import samples
from tests.engine.assets.samples import ATLASES, FONT, XML_FONT, ccz, chunk, encoded, noise, png, put, pvr2, pvr3

pytestmark = pytest.mark.filterwarnings("error")

BLOCKS = noise(8, 8).tobytes()
IMAGES = {
    "legacy": pvr2(4, 4, 0x10310, BLOCKS, mipmaps=2),
    "pvrtc": pvr2(16, 16, 0x8019, BLOCKS, version=1),
    "version 3": pvr3(4, 4, "rgb565", BLOCKS, metadata=b"PVR\x03" + struct.pack("<II", 3, 3) + b"\0\2\0"),
    "pvrtc 2": pvr3(16, 8, 1, BLOCKS, levels=3),
    "gzip": gzip.compress(pvr2(4, 4, 0x12, BLOCKS), mtime=0),
    "ccz": ccz(pvr2(4, 4, 0x12, BLOCKS)),
    "crushed": png(noise(5, 3), 8, 6, crushed=True, interlaced=True),
    "jpeg": encoded(noise(8, 8), "JPEG", "RGB"),
    **{kind: encoded(noise(4, 4), kind) for kind in ("GIF", "BMP", "TGA", "WEBP")},
}
TOKENS = [b"\0", b"\xff\xff\xff\xff", b"\0\0\0\0", b"\0\0\1\0", b"-1", b"1e999", b"nan", b'"', b"<", b"{", b"\\ud800"]


@st.composite
def mutated(draw, original):
    data = bytearray(original)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, 60) | st.integers(0, len(data)))
        new = draw(st.sampled_from(TOKENS) | st.binary(max_size=4))
        data[start : start + draw(st.sampled_from([len(new)] * 6 + [0, 9, len(data)]))] = new
    return bytes(data)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    put(folder / "sheet.png", samples.hero()[1])
    put(folder / "small page.png", noise(16, 16))
    return folder


def try_image(folder, data):
    with suppress(AssetError):
        image = load_image(put(folder / "image", data))
        assert image.pixels.dtype == np.uint8 and image.pixels.shape == (image.height, image.width, 4)
        assert image.pixels.size and image.format in BITS_PER_PIXEL


def try_atlas(folder, data):
    with suppress(AssetError):
        for frame in load_atlas(put(folder / "sheet.atlas", data)).values():
            assert min(frame.x, frame.y, frame.width, frame.height) >= 0
            assert frame.pixels.shape == (np.ceil(frame.source_height), np.ceil(frame.source_width), 4)


@pytest.mark.parametrize("kind", IMAGES)
@given(st.data())
def test_images(folder, kind, data):
    try_image(folder, data.draw(mutated(IMAGES[kind])))


@pytest.mark.parametrize("kind", ["gzip", "ccz", "crushed", "jpeg", "exact"])
def test_a_file_cut_anywhere_is_refused(folder, kind):
    whole = IMAGES.get(kind) or pvr3(4, 4, 3, bytes(96), levels=3)
    load_image(put(folder / "image", whole))
    for length in range(len(whole) - 2 * (kind == "jpeg")):  # a JPEG's pixels are all there before its end marker
        with pytest.raises(AssetError):
            load_image(put(folder / "image", whole[:length]))


@settings(max_examples=200)
@given(
    st.tuples(st.integers(0, 9), st.integers(0, 9), st.sampled_from([1, 2, 4, 8, 16]), st.integers(0, 6)),
    st.lists(st.integers(0, 5), max_size=40).map(lambda values: bytes(values) * 20),
    st.booleans(),
    st.dictionaries(st.sampled_from([b"PLTE", b"tRNS", b"IHDR", b"CgBI"]), st.binary(max_size=7)),
)
def test_png_chunks_with_good_checksums(folder, header, rows, interlaced, extras):
    stream = zlib.compress(rows)[2 * (b"CgBI" in extras) :]
    after = b"".join(chunk(*extra) for extra in extras.items())
    try_image(folder, samples.png_file(*header, stream, interlaced=interlaced, after=after))


@pytest.mark.parametrize("kind", ["0.plist", "3.plist", "binary.plist", "hash.json", "sparrow.xml"])
@given(st.data())
def test_atlas_bytes(folder, kind, data):
    try_atlas(folder, data.draw(mutated(ATLASES[kind])))


LEAVES = st.booleans() | st.integers(-9, 2**40) | st.floats() | st.text("{},-.09e a/\\", max_size=12)
VALUES = LEAVES | st.lists(LEAVES, max_size=2) | st.dictionaries(st.sampled_from(["x", "w", "frame"]), LEAVES)


@pytest.mark.parametrize("kind", ["0.plist", "2.plist", "3.plist", "hash.json", "array.json"])
@given(st.data())
def test_atlas_values_of_any_type(folder, kind, data):
    is_json = kind.endswith("json")
    node = tree = (json if is_json else plistlib).loads(ATLASES[kind])
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (node[key] and isinstance(node[key], dict | list) and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = data.draw(VALUES)
    try_atlas(folder, json.dumps(tree) if is_json else plistlib.dumps(tree, fmt=plistlib.FMT_BINARY))


@pytest.mark.parametrize("text", [FONT, XML_FONT], ids=["text", "XML"])
@given(st.data())
def test_fonts(folder, text, data):
    numbers = list(re.finditer(r"-?\d+", text))
    spot = data.draw(st.sampled_from(numbers))
    renumbered = text[: spot.start()] + str(data.draw(LEAVES)) + text[spot.end() :]
    for content in (renumbered, *(data.draw(mutated(each)) for each in (text.encode(), samples.BINARY_FONT))):
        with suppress(AssetError):
            font = load_bitmap_font(put(folder / "small.fnt", content))
            assert font.line_height > 0
            for glyph in font.glyphs.values():
                area = font.pages[glyph.page].pixels[glyph.y :, glyph.x :][: glyph.height, : glyph.width]
                assert area.shape[:2] == (glyph.height, glyph.width)
