"""Each kind of art, drawn by a game."""

import shutil
import struct

import numpy as np
import pytest

from engine import AssetError, Sprite, load_atlas
from engine.text.font_list import BOLD
from simulator.pipeline import write_pvr
from tests.engine.assets.samples import ATLASES, FONT, XML_FONT, flat, hero, manifest, noise, put, pvr2, pvr3
from tests.engine.assets.stage import picture, stage

pytestmark = pytest.mark.filterwarnings("error")


def over_black(pixels):
    return (pixels[..., :3] * pixels[..., 3:].astype(int) + 127) // 255


def corner(name, **options):
    return lambda: [Sprite(name, anchor="top_left", **options)]


@pytest.mark.parametrize(("format", "levels"), [("8888", 256), ("565", 32), ("5551", 32), ("4444", 16)])
def test_a_gradient_bands_as_its_format_does(tmp_path, format, levels):
    ramp = flat(256, 1)
    ramp[0, :, 0] = range(256)
    write_pvr(tmp_path / "ramp.pvr", ramp, format)
    assert len(set(picture(tmp_path, corner("ramp"))[0, :256, 0])) == levels


def test_premultiplied_art_is_drawn_as_stored_if_it_is_declared_or_says_so(tmp_path):
    texel = struct.pack("4B", 100, 50, 0, 128)
    put(tmp_path / "old.pvr", pvr2(1, 1, 0x12, texel))
    put(tmp_path / "new.pvr", pvr3(1, 1, "rgba8888", texel, flags=2))
    drawn = [corner("old"), corner("old", premultiplied=True), corner("new"), corner("new", premultiplied=True)]
    assert [tuple(picture(tmp_path, make)[0, 0]) for make in drawn] == [(50, 25, 0), *[(100, 50, 0)] * 3]


@pytest.mark.parametrize("file", ["3.plist", "array.json", "sparrow.xml"])
def test_a_trimmed_turned_frame_is_drawn_as_its_loose_picture_and_nothing_bleeds(tmp_path, file):
    whole, sheet = hero()
    put(tmp_path / "sheet.png", sheet)
    put(tmp_path / "loose.png", whole)
    put(tmp_path / file, ATLASES[file])

    def drawn(name, **options):
        return picture(tmp_path, lambda: [Sprite(name, 50, 50, **options)])

    for options in ({}, {"flip_x": True, "rotation": 90}, {"flip_y": True, "scale": 3, "smooth": False}):
        assert np.array_equal(drawn("turned", **options), drawn("loose", **options))
    blurred = drawn("turned", scale=7.3, rotation=20)
    sheet[(sheet == (0, 255, 0, 255)).all(axis=2)] = (255, 0, 255, 255)
    put(tmp_path / "sheet.png", sheet)
    assert blurred.any() and np.array_equal(drawn("turned", scale=7.3, rotation=20), blurred)


def test_real_atlases_are_drawn_by_their_frames_names(shared_data):
    for path, _ in manifest(shared_data, "frames"):
        if "atlas" in path.parts and path.stem != "grossini":  # its picture is not among the samples
            for name, frame in list(load_atlas(path).items())[::4]:
                wanted = over_black(frame.pixels)[:480, :320]
                screen = picture(path.parent, corner(name))
                assert np.array_equal(screen[: len(wanted), : wanted.shape[1]], wanted), (path, name)


@pytest.mark.parametrize(
    ("description", "suffix"), [(FONT, "fnt"), (XML_FONT, "fnt"), (XML_FONT, "xml"), (FONT, "ttf")], ids=range(4)
)
def test_a_bitmap_font_is_set_by_its_offsets_advances_and_kerning(tmp_path, description, suffix):
    page = noise(16, 16, opaque=True)
    put(tmp_path / "small page.png", page)
    put(tmp_path / f"small.{suffix}", description)
    sim = stage(tmp_path, lambda: [lambda canvas: canvas.text('A"\n A', 10, 20, font="small")])
    wanted = np.zeros((480, 320, 3), np.uint8)
    wanted[22:31, 9:15] = wanted[36:45, 13:19] = page[2:11, 1:7, :3]
    wanted[20:24, 16:19] = page[:4, 8:11, :3]
    assert np.array_equal(sim.screenshot(), wanted)
    assert sim.texture_bytes == 16 * 16 * 4
    sim.top.unload("small")
    assert sim.texture_bytes == 0


def test_a_truetype_font_comes_from_the_games_assets(tmp_path):
    def drawn(**style):
        return picture(tmp_path, lambda: [lambda canvas: canvas.text("Score 12", 5, 5, size=30, **style)])

    shutil.copy(BOLD, tmp_path / "heavy.ttf")
    assert np.array_equal(drawn(font="heavy"), drawn(bold=True)) and not np.array_equal(drawn(font="heavy"), drawn())
    put(tmp_path / "torn.ttf", (tmp_path / "heavy.ttf").read_bytes()[:300])
    with pytest.raises(AssetError, match=r"torn\.ttf is not a font"):
        drawn(font="torn")
