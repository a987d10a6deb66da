import gzip
import struct

import numpy as np
import pytest
import texture2ddecoder
from hypothesis import given
from hypothesis import strategies as st

from engine.assets.images import pvrtc
from engine.assets.images.loading import load_image
from engine.errors import AssetError
from tests.engine.assets.samples import ccz, noise, put, pvr2, pvr3

# The format, its legacy type, its version 3 name, one pixel and its colour.
PIXELS = [
    ("rgba4444", 0x10, "rgba4444", b"\x34\x12", (0x11, 0x22, 0x33, 0x44)),
    ("argb4444", 0x00, "argb4444", b"\x34\x12", (0x22, 0x33, 0x44, 0x11)),
    ("rgba5551", 0x11, "rgba5551", struct.pack("<H", 0b11111_10000_00001_0), (255, 132, 8, 0)),
    ("argb1555", 0x01, "argb1555", struct.pack("<H", 0b1_00001_10000_11100), (8, 132, 231, 255)),
    ("rgb565", 0x13, "rgb565", struct.pack("<H", 0b00011_110000_11111), (24, 195, 255, 255)),
    ("rgba8888", 0x12, "rgba8888", b"\1\2\3\4", (1, 2, 3, 4)),
    ("bgra8888", 0x1A, "bgra8888", b"\1\2\3\4", (3, 2, 1, 4)),
    ("rgb888", 0x15, "rgb888", b"\1\2\3", (1, 2, 3, 255)),
    ("i8", 0x16, "l8", b"\7", (7, 7, 7, 255)),
    ("a8", 0x1B, "a8", b"\7", (255, 255, 255, 7)),
    ("ai88", 0x17, "la88", b"\7\5", (7, 7, 7, 5)),
]


@pytest.fixture
def load(tmp_path):
    return lambda data, **options: load_image(put(tmp_path / "art.pvr", data), **options)


@pytest.mark.parametrize(("name", "legacy", "letters", "pixel", "colour"), PIXELS)
def test_each_format_under_each_header(load, name, legacy, letters, pixel, colour):
    data = pixel * 6
    for file in (pvr2(3, 2, legacy, data), pvr2(3, 2, legacy, data, version=1), pvr3(3, 2, letters, data)):
        image = load(file)
        assert (image.format, image.container) == (name, "pvr")
        assert image.pixels.tolist() == [[list(colour)] * 3] * 2


def test_version_3_channels_come_in_any_order(load):
    image = load(pvr3(1, 1, "abgr8888", b"\1\2\3\4"))
    assert (image.format, image.pixels.tolist()) == ("rgba8888", [[[4, 3, 2, 1]]])


@pytest.mark.parametrize("wrap", [gzip.compress, ccz])
def test_wrappers_and_mipmaps(load, wrap):
    pixels = noise(4, 2)
    image = load(wrap(pvr2(4, 2, 0x112, pixels.tobytes() + bytes(8 + 4), mipmaps=2)))
    assert image.mip_levels == 3
    assert np.array_equal(image.pixels, pixels)


def test_rows_stored_bottom_first_are_turned_upright(load):
    records = b"user" + struct.pack("<II", 3, 5) + bytes(5) + b"PVR\x03" + struct.pack("<II", 3, 3) + b"\0\2\0"
    for file in (pvr2(1, 2, 0x10016, b"\1\2"), pvr3(1, 2, "l8", b"\1\2", metadata=records)):
        assert load(file).pixels[:, 0, 0].tolist() == [2, 1]


def test_columns_stored_right_first(load):
    record = b"PVR\x03" + struct.pack("<II3B", 3, 3, 1, 0, 0)
    assert load(pvr3(2, 2, "l8", b"\1\2\3\4", metadata=record)).pixels[..., 0].tolist() == [[2, 1], [4, 3]]


def test_a_mipmap_count_that_includes_level_0(load):
    files = pvr2(2, 2, 0x16, bytes(4), mipmaps=1), pvr2(2, 2, 0x116, bytes(5), mipmaps=2)
    assert [load(file).mip_levels for file in (*files, pvr2(2, 2, 0x16, bytes(5), mipmaps=1))] == [1, 2, 2]


def test_twiddled_pixels(load):
    assert load(pvr2(4, 2, 0x216, bytes(range(8)))).pixels[..., 0].tolist() == [[0, 2, 4, 6], [1, 3, 5, 7]]
    assert load(pvr2(2, 4, 0x216, bytes(range(8)))).pixels[..., 0].tolist() == [[0, 2], [1, 3], [4, 6], [5, 7]]


def test_premultiplied_by_flag_or_declaration_is_divided_once(load):
    stored, straight = bytes([64, 32, 0, 128]), [128, 64, 0, 128]
    legacy, flagged = pvr2(1, 1, 0x12, stored), pvr3(1, 1, "rgba8888", stored, flags=2)
    assert load(legacy).pixels.tobytes() == stored
    for image in (load(legacy, premultiplied=True), load(flagged), load(flagged, premultiplied=True)):
        assert (image.pixels[0, 0].tolist(), image.texels.tobytes()) == (straight, stored)


def test_pvrtc_has_alpha_only_if_it_says_so(load):
    clear = bytes(32)
    opaque = [pvr2(8, 8, 0x19, clear), pvr2(8, 8, 0x0C, clear), pvr3(8, 8, 0, clear), pvr3(8, 8, 2, clear)]
    see_through = [pvr2(8, 8, 0x8019, clear), pvr2(8, 8, 0x0D, clear, alpha_mask=1), pvr3(8, 8, 1, clear)]
    assert [load(file).pixels[..., 3].mean() for file in opaque + see_through] == [255] * 4 + [0] * 3


@given(st.sampled_from([2, 4]), st.integers(0, 9), st.integers(0, 8), st.integers(0, 2**32))
def test_pvrtc_matches_an_independent_decoder_on_any_blocks(bits, across, down, seed):
    width, height = 1 << across, 1 << down
    padded = max(width, 32 // bits), max(height, 8)
    data = np.random.default_rng(seed).bytes(padded[0] * padded[1] * bits // 8)
    theirs = np.frombuffer(texture2ddecoder.decode_pvrtc(data, *padded, bits == 2), np.uint8)
    theirs = theirs.reshape(*padded[::-1], 4)[:height, :width, [2, 1, 0, 3]]
    assert np.array_equal(pvrtc.decode(data, width, height, bits), theirs)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pvr2(8, 8, 0x36, bytes(32)), "ETC1, which is not supported"),
        (pvr3(8, 8, 6, bytes(32)), "ETC1, which is not supported"),
        (pvr2(8, 8, 0x24, bytes(64)), "DXT5"),
        (pvr3(8, 8, 7, bytes(32)), "DXT1"),
        (pvr3(1, 1, "rgba8888", bytes(4), kind=1), "signed"),
        (pvr3(1, 1, "rg88", bytes(2)), "'rg88'"),
        (pvr2(1, 1, 0x1016, bytes(6), surfaces=6), "cube map"),
        (pvr3(1, 1, "l8", bytes(6), faces=6), "cube map"),
        (pvr2(12, 12, 0x19, bytes(128)), "12×12.*powers of two"),
        (pvr2(4, 4, 0x19, bytes(8)), "truncated.*needs 84 bytes, and it has 60"),
        (pvr2(2, 2, 0x116, bytes(4), mipmaps=1), "truncated"),
        (pvr3(2, 2, "l8", bytes(9), levels=2**31), "mipmap levels"),
        (pvr2(2, 2, 0x16, bytes(4))[:30], "truncated"),
        (ccz(pvr2(1, 1, 0x16, b"\0"), magic=b"CCZp"), "encrypted"),
        (ccz(pvr2(1, 1, 0x16, b"\0"))[:-3], "truncated"),
        (gzip.compress(pvr2(1, 1, 0x16, b"\0"))[:-8] + bytes(8), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(load, data, cause):
    with pytest.raises(AssetError, match=f"art.pvr .*{cause}"):
        load(data)
