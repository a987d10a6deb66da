import zlib

import numpy as np
import PIL.Image
import pytest

from engine.assets.images.loading import load_image
from engine.errors import AssetError
from tests.engine.assets.samples import chunk, encoded, flat, noise, png, png_file, put

KINDS = [(0, 1, depth) for depth in (1, 2, 4, 8, 16)]
KINDS += [(kind, channels, depth) for kind, channels in ((2, 3), (4, 2), (6, 4)) for depth in (8, 16)]


@pytest.mark.parametrize("size", [(1, 1), (11, 9)])
@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(("kind", "channels", "depth"), KINDS)
def test_every_colour_type_and_depth(tmp_path, kind, channels, depth, interlaced, size):
    samples = np.random.default_rng(1).integers(0, 2**depth, (*size, channels))
    pixels = load_image(put(tmp_path / "a.png", png(samples, depth, kind, interlaced=interlaced))).pixels
    values = samples >> 8 if depth == 16 else samples * 255 // (2**depth - 1)
    assert (pixels[..., :3] == values[..., : 3 if channels > 2 else 1]).all()
    assert (pixels[..., 3] == (255 if channels % 2 else values[..., -1])).all()


@pytest.mark.parametrize("depth", [1, 2, 4, 8])
def test_palette_with_alpha_for_only_its_first_entries(tmp_path, depth):
    tables = chunk(b"PLTE", bytes([1, 2, 3, 4, 5, 6])) + chunk(b"tRNS", bytes([9]))
    path = put(tmp_path / "a.png", png(np.array([[[1], [0]]]), depth, 3, after=tables))
    assert load_image(path).pixels.tolist() == [[[4, 5, 6, 255], [1, 2, 3, 9]]]


@pytest.mark.parametrize(("kind", "channels", "depth"), KINDS[:7])
def test_a_transparent_colour_is_matched_in_all_its_bits(tmp_path, kind, channels, depth):
    key = np.full(channels, 2**depth - 1)
    samples = np.array([[key, key - 1]])
    path = put(tmp_path / "a.png", png(samples, depth, kind, after=chunk(b"tRNS", key.astype(">u2").tobytes())))
    assert load_image(path).pixels[0, :, 3].tolist() == [0, 255]


@pytest.mark.parametrize("interlaced", [False, True])
def test_xcode_crushed(tmp_path, interlaced):
    stored = np.array([[[10, 20, 100, 128], [1, 2, 3, 255], [0, 0, 0, 0]]] * 3)
    data = png(stored, 8, 6, crushed=True, interlaced=interlaced, after=chunk(b"iDOT", bytes(28)))
    assert load_image(put(tmp_path / "a.png", data)).pixels[2].tolist() == [[199, 40, 20, 128], [3, 2, 1, 255], [0] * 4]


def test_large_metadata_is_passed_over(tmp_path):
    notes = chunk(b"zTXt", b"Comment\0\0" + zlib.compress(bytes(5_000_000)))
    pixels = noise(2, 2)
    assert np.array_equal(load_image(put(tmp_path / "a.png", png(pixels, 8, 6, after=notes))).pixels, pixels)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (encoded(noise(8, 8))[:-20], "truncated"),
        (png_file(4, 4, 8, 0, zlib.compress(bytes(10))), "truncated: it holds 10 of its 20 bytes"),
        (png_file(1, 1, 8, 0, zlib.compress(b"\x09\0")), "damaged"),
        (png_file(1, 1, 8, 3, zlib.compress(b"\0\0")), "palette"),
        (png_file(1, 1, 3, 0, zlib.compress(b"\0\0")), "3 bits"),
        (png_file(0, 1, 8, 0, b""), "size 0×1"),
        (encoded(noise(8, 8)).replace(b"IDAT\x78", b"IDAT\x79"), "IDAT chunk fails its checksum"),
        (encoded(noise(8, 8)).replace(b"\r\n", b"\n"), "text mode"),
        (encoded(noise(64, 64), "JPEG", "RGB")[:-300], "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damage_is_named(tmp_path, data, cause):
    with pytest.raises(AssetError, match=f"bad.png .*{cause}"):
        load_image(put(tmp_path / "bad.png", data))


@pytest.mark.parametrize(("mode", "colour"), [("RGB", (200, 40, 90)), ("CMYK", (200, 40, 90)), ("L", (94, 94, 94))])
def test_jpeg(tmp_path, mode, colour):
    data = encoded(flat(9, 5, (200, 40, 90, 255)), "JPEG", mode, quality=95, progressive=True)
    image = load_image(put(tmp_path / "a.jpg", data))
    assert (image.width, image.height, image.container) == (9, 5, "jpeg")
    assert np.abs(image.pixels - np.array((*colour, 255))).max() <= 3


def test_a_photograph_is_turned_upright(tmp_path):
    pixels, exif = flat(32, 16, (0, 0, 0, 255)), PIL.Image.Exif()
    pixels[:, :16, :3] = 255
    exif[0x0112] = 6  # turn clockwise, so that the left half is on top
    image = load_image(put(tmp_path / "a.jpg", encoded(pixels, "JPEG", "RGB", exif=exif)))
    assert image.pixels.shape == (32, 16, 4)
    assert image.pixels[4, 8, 0] > 250 > 5 > image.pixels[28, 8, 0]
