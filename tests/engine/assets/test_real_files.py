"""Every real sample decodes to what its manifest says."""

import math

import numpy as np
import PIL.Image
import pytest

from engine.assets.atlases.atlas import load_atlas
from engine.assets.bitmap_font import load_bitmap_font
from engine.assets.images.loading import load_image
from engine.errors import AssetError
from tests.engine.assets.samples import flat, manifest, put, sha256


def test_textures(shared_data):
    for path, expected in manifest(shared_data, "rgba_sha256"):
        image = load_image(path)
        assert sha256(image.pixels) == expected["rgba_sha256"], path
        facts = (
            expected["width"],
            expected["height"],
            expected.get("mip_levels", 1),
            expected.get("container", "png")[:3],
        )
        assert (image.width, image.height, image.mip_levels, image.container) == facts, path
        assert image.format == (expected["format"].lower() if image.container == "pvr" else "rgba8888"), path


def test_premultiplied_files_are_drawn_with_the_texels_that_they_store(shared_data):
    for path, expected in manifest(shared_data, "premultiplied_rgba_sha256"):
        assert sha256(load_image(path).texels) == expected["premultiplied_rgba_sha256"], path


def test_ordinary_pngs_match_pillow(shared_data):
    plain = [path for path, expected in manifest(shared_data, "format") if expected["format"] == "PNG"]
    assert len(plain) > 10
    for path in plain:
        with PIL.Image.open(path) as picture:
            assert np.array_equal(load_image(path).pixels, picture.convert("RGBA")), path


def test_unsupported_textures(shared_data):
    for path, _ in manifest(shared_data, "unsupported"):
        with pytest.raises(AssetError, match=f"{path.name} .* not supported"):
            load_image(path)


def test_atlases(shared_data, tmp_path):
    for path, expected in manifest(shared_data, "frame_count"):
        if path.name == "grossini.plist":  # it comes without its picture
            with pytest.raises(AssetError, match=r"grossini\.plist needs the picture grossini\.png"):
                load_atlas(path)
            put(tmp_path / "grossini.png", flat(1024, 512))
            path = put(tmp_path / path.name, path.read_bytes())
        frames = load_atlas(path)
        assert len(frames) == expected["frame_count"] + expected["alias_count"]
        for name, want in expected["frames"].items():
            got = frames[name]
            keys = ("x", "y", "w", "h", "rotated", "left", "top", "source_w", "source_h")
            place = (got.x, got.y, got.width, got.height, got.rotated, got.left, got.top)
            assert (*place, got.source_width, got.source_height) == tuple(want[key] for key in keys), name
            assert got.pixels.shape == (want["source_h"], want["source_w"], 4)
            if "rgba_sha256" in want:
                trimmed = got.pixels[math.floor(got.top) :, math.floor(got.left) :][: got.height, : got.width]
                assert sha256(trimmed) == want["rgba_sha256"], name


def test_fonts(shared_data):
    for path, expected in manifest(shared_data, "char_count"):
        font = load_bitmap_font(path)
        assert (font.line_height, font.base) == (expected["line_height"], expected["base"])
        assert (len(font.glyphs), len(font.kerning)) == (expected["char_count"], expected["kerning_lines"])
        assert [page.name for page in font.pages] == expected["pages"]
        sample = dict(expected["sample_char"], page=0)
        assert font.glyphs[sample.pop("id")]._asdict() == sample
