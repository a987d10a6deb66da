import gzip
import os
import struct
import tracemalloc
import zlib

import numpy as np
import pytest

from engine.assets.images import loading
from engine.assets.images.loading import load_image
from engine.errors import AssetError
from tests.engine.assets.samples import BLUE, RED, ccz, encoded, flat, noise, png_file, put, pvr2, pvr3


def test_content_decides_the_format(tmp_path):
    assert load_image(put(tmp_path / "a.png", pvr2(1, 1, 0x16, b"\7"))).format == "i8"
    assert load_image(str(put(tmp_path / "b.pvr.ccz", flat(2, 2)))).container == "png"
    assert load_image(put(tmp_path / "c", gzip.compress(encoded(flat(3, 2))))).width == 3


def test_the_same_content_is_decoded_once_and_cannot_be_changed(tmp_path):
    one, two = (load_image(put(tmp_path / name, noise(4, 4))) for name in ("one.png", "two.png"))
    assert (one.name, two.name) == ("one.png", "two.png")
    assert one.pixels is two.pixels and one.texels is two.texels
    with pytest.raises(ValueError, match="read-only"):
        one.pixels[0, 0] = 0


def test_an_edit_is_seen_though_it_keeps_the_size_and_time(tmp_path):
    path = put(tmp_path / "a.pvr", pvr2(1, 1, 0x12, bytes(RED)))
    before = path.stat()
    assert tuple(load_image(path).pixels[0, 0]) == RED
    put(path, pvr2(1, 1, 0x12, bytes(BLUE)))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert tuple(load_image(path).pixels[0, 0]) == BLUE


def test_the_cache_lets_go_of_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setattr(loading.cache, "limit", 90_000)  # room for two
    a, b, c = (put(tmp_path / f"{seed}.png", flat(64, 64, (seed, 1, 2, 3))) for seed in range(3))
    first_a, first_b = load_image(a), load_image(b)
    load_image(a)
    load_image(c)
    assert load_image(a).pixels is first_a.pixels
    assert load_image(b).pixels is not first_b.pixels


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (b"hello", "not a PNG, JPEG, PVR"), (b"DDS " + bytes(200), "DXT")]
)
def test_other_content(tmp_path, data, cause):
    with pytest.raises(AssetError, match=f"a.png .*{cause}"):
        load_image(put(tmp_path / "a.png", data))


def test_what_is_not_a_file(tmp_path):
    with pytest.raises(AssetError, match=r"There is no file .*absent\.png"):
        load_image(tmp_path / "absent.png")
    with pytest.raises(AssetError, match="is a folder"):
        load_image(tmp_path)


def zeros_after(head, window=31):
    packer = zlib.compressobj(1, wbits=window)
    return packer.compress(head) + b"".join(packer.compress(bytes(1 << 20)) for _ in range(100)) + packer.flush()


def huge_jpeg():
    data = encoded(flat(24, 16), "JPEG", "RGB")
    return data.replace(struct.pack(">BHH", 8, 16, 24), struct.pack(">BHH", 8, 60000, 60000))


def peak_megabytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("make", "megabytes"),
    [
        (lambda: pvr2(2**31, 2**31, 0x19, bytes(32)), 1),
        (lambda: pvr3(16384, 16384, "rgba8888", bytes(32)), 1),
        (lambda: png_file(60000, 60000, 8, 6, zlib.compress(bytes(99))), 1),
        (huge_jpeg, 3),
        (lambda: ccz(b"", length=2**32 - 1), 1),
        (lambda: zeros_after(pvr2(65536, 65536, 0x12, b"")), 2),
        (lambda: zeros_after(pvr2(8, 8, 0x12, b"")), 5),
        (lambda: zeros_after(b""), 70),
    ],
)
def test_bombs_are_refused_against_a_limit_before_memory_is_taken(tmp_path, make, megabytes):
    path = put(tmp_path / "bomb", make())

    def refuse():
        with pytest.raises(AssetError, match=r"bomb .*limit"):
            load_image(path)

    assert peak_megabytes(refuse) < megabytes


def test_a_png_is_unpacked_no_further_than_its_size(tmp_path):
    path = put(tmp_path / "a.png", png_file(2, 2, 8, 0, zeros_after(b"", 15)))
    assert peak_megabytes(lambda: load_image(path)) < 5
    assert np.array_equal(load_image(path).pixels, flat(2, 2, (0, 0, 0, 255)))


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("BMP", "RGB", {}),
        ("TGA", "RGBA", {}),
        ("TGA", "RGBA", {"rle": True, "orientation": 1}),
        ("TGA", "P", {}),
        ("GIF", "P", {}),
        ("TIFF", "RGBA", {}),
        ("WEBP", "RGBA", {"lossless": True}),
    ],
)
def test_formats_through_pillow(tmp_path, kind, mode, options):
    pixels = noise(5, 3) if mode == "RGBA" else np.vstack([flat(5, 1, RED), flat(5, 2, BLUE)])
    data = encoded(pixels, kind, mode, **options)
    assert np.array_equal(load_image(put(tmp_path / "a.png", data)).pixels, pixels)
    with pytest.raises(AssetError, match=r"a\.png is "):
        load_image(put(tmp_path / "a.png", data[:24]))
