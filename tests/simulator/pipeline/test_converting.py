import struct

import numpy as np
import PIL.Image
import pytest

from engine.assets.images.loading import load_image
from engine.assets.images.masks import load_mask
from engine.errors import InvalidValueError, PocketsimError, UsageError
from simulator.pipeline import write_mask, write_pvr
from simulator.pipeline.converting import convert, make_mask
from tests.engine.assets.samples import flat, manifest, noise, put
from tests.systems import symlink


@pytest.mark.parametrize(("suffix", "magic"), [(".pvr", b"4\0"), (".pvr.gz", b"\x1f\x8b"), (".PVR.CCZ", b"CCZ!")])
def test_8888_goes_there_and_back_unchanged(tmp_path, suffix, magic):
    source, middle = put(tmp_path / "a.png", noise(8, 4)), tmp_path / f"new/b{suffix}"
    convert(source, middle)
    convert(middle, tmp_path / "c.png")
    assert middle.read_bytes().startswith(magic)
    with PIL.Image.open(tmp_path / "c.png") as picture:
        assert np.array_equal(picture, noise(8, 4))


@pytest.mark.parametrize(
    ("format", "held", "most"), [("4444", "rgba4444", [8] * 4), ("RGBA5551", "rgba5551", [4, 4, 4, 127])]
)
def test_16_bits_take_the_nearest_level(tmp_path, format, held, most):
    write_pvr(tmp_path / "a.pvr", noise(64, 64), format)
    image = load_image(tmp_path / "a.pvr")
    assert image.format == held
    assert np.abs(image.pixels - noise(64, 64).astype(int)).max(axis=(0, 1)).tolist() == most


def test_565_says_that_it_drops_alpha(tmp_path):
    notes = convert(put(tmp_path / "a.png", flat(2, 2, (255, 4, 0, 9))), tmp_path / "a.pvr", "565")
    assert load_image(tmp_path / "a.pvr").pixels[0, 0].tolist() == [255, 4, 0, 255]
    assert "no alpha" in notes[0]


def test_headers_and_levels_match_real_files(tmp_path, shared_data):
    names = {"test_image_rgba4444_mipmap.pvr", "test_image_rgba5551.pvr", "test_image_rgb565.pvr", "logo-mipmap.pvr"}
    real = [(path, facts) for path, facts in manifest(shared_data, "level_bytes") if path.name in names]
    assert len(real) == len(names)
    for path, facts in real:
        write_pvr(tmp_path / "a.pvr", load_image(path), facts["format"], mipmaps=facts["mip_levels"] > 1)
        ours, theirs = (tmp_path / "a.pvr").read_bytes(), path.read_bytes()
        assert (len(ours), ours[:17], ours[20:28]) == (len(theirs), theirs[:17], theirs[20:28]), path
        if facts["format"] != "PVRTC4":
            assert ours[52:][: facts["level_bytes"][0]] == theirs[52:][: facts["level_bytes"][0]]


def test_mipmaps_average_without_darkening(tmp_path):
    pixels = flat(2, 1, (255, 255, 255, 255))
    pixels[0, 1] = 0
    write_pvr(tmp_path / "a.pvr", PIL.Image.fromarray(pixels), mipmaps=True)
    assert load_image(tmp_path / "a.pvr").mip_levels == 2
    assert struct.unpack("4B", (tmp_path / "a.pvr").read_bytes()[-4:]) == (255, 255, 255, 128)


def test_the_input_is_never_overwritten(tmp_path):
    source = put(tmp_path / "a.png", noise(2, 2))
    before = source.read_bytes()
    for target in (source, tmp_path / "new/../a.png", tmp_path / ".." / tmp_path.name / "a.png"):
        with pytest.raises(InvalidValueError, match="is the input"):
            convert(source, target)
    symlink(tmp_path / "link.pvr", source)
    with pytest.raises(InvalidValueError, match="is the input"):
        convert(source, tmp_path / "link.pvr")
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    ("target", "format", "message"),
    [
        ("b.jpg", None, "End its name in .png"),
        ("b.png", "4444", "has no --format"),
        ("b.pvr", "444", "Did you mean '4444'"),
        ("b.pvr", "pvrtc", "6×4, but PVRTC's sides are powers of two"),
    ],
)
def test_bad_requests_write_nothing(tmp_path, target, format, message):
    with pytest.raises(InvalidValueError, match=message):
        convert(put(tmp_path / "a.png", noise(6, 4)), tmp_path / target, format)
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]


def test_a_picture_has_four_channels(tmp_path):
    with pytest.raises(UsageError, match=r"not float64 \(2, 2\)"):
        write_pvr(tmp_path / "a.pvr", np.zeros((2, 2)))


def test_a_mask_can_come_from_the_art_before_it_was_compressed(tmp_path):
    write_pvr(tmp_path / "cave.pvr", noise(16, 16), "pvrtc")
    assert write_mask(tmp_path / "cave.pvr", noise(16, 16)) == tmp_path / "cave.mask.png"
    assert np.array_equal(load_mask(load_image(tmp_path / "cave.pvr")), noise(16, 16)[..., 3] >= 128)


def test_an_edited_mask_is_kept_unless_forced(tmp_path):
    source = put(tmp_path / "a.png", noise(4, 4))
    assert make_mask(source) == make_mask(source)
    edited = put(tmp_path / "a.mask.png", flat(4, 4)).read_bytes()
    with pytest.raises(PocketsimError, match="--force"):
        make_mask(source)
    assert (tmp_path / "a.mask.png").read_bytes() == edited
    make_mask(source, threshold=30, force=True)
    assert np.array_equal(load_mask(load_image(source)), noise(4, 4)[..., 3] >= 30)
    with pytest.raises(InvalidValueError, match="is a mask already"):
        make_mask(tmp_path / "a.mask.png")
