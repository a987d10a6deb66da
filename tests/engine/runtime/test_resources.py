import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Frame, Image, Sprite, asset_path, load_sheet
from engine.errors import AssetError, InvalidValueError, UsageError
from simulator.pipeline import pack
from tests.engine.assets.samples import CLEAR, flat, noise, put
from tests.engine.assets.stage import picture, stage


def made(folder, make, **options):
    found = []
    with stage(folder, lambda: found.append(make()) or [], **options) as sim:
        sim.step()
    return found[0]


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(("device", "scale"), [("iphone", 1), ("iphone-4", 2)])
def test_a_sheet_is_cut_row_by_row_at_any_scale(tmp_path, device, scale, packed):
    sheet = noise(20 * scale, 10 * scale)
    sheet[:, : 6 * scale] = CLEAR
    put(tmp_path / ("hero@2x.png" if scale == 2 else "hero.png"), sheet)
    if packed:
        pack(tmp_path, device=device)
    frames = made(tmp_path, lambda: load_sheet("hero", (4, 3), margin=1, spacing=2), device=device)
    expected = [sheet[y * scale :, x * scale :][: 3 * scale, : 4 * scale] for y in (1, 6) for x in (1, 7, 13)]
    assert len(frames) == 6 and all(map(np.array_equal, (frame.pixels for frame in frames), expected))
    assert [frame.name for frame in frames[:2]] == ["hero#0", "hero#1"] and frames[0].scale == scale


@given(st.booleans(), *[st.integers(0, 9)] * 2, *[st.integers(1, 6)] * 2)
def test_a_part_of_a_trimmed_or_turned_frame(rotated, x, y, width, height):
    frame = Frame("a", Image(noise(9, 9)), 1, 2, 6, 4, 16, 16, 3, 5, rotated)
    assert np.array_equal(frame.part(x, y, width, height, "b").pixels, frame.pixels[y : y + height, x : x + width])


@pytest.mark.parametrize(
    ("size", "error", "message"),
    [
        (9, InvalidValueError, "holds no 9×9 frame"),
        (0, InvalidValueError, "at least 1"),
        ((2.5, 2), UsageError, "whole"),
    ],
)
def test_a_bad_frame_size(size, error, message):
    with pytest.raises(error, match=message):
        load_sheet(Image(flat(8, 8)), size)


def test_asset_path(tmp_path):
    path = put(tmp_path / "assets/levels/one.csv", "1,2")
    assert made(tmp_path, lambda: asset_path("levels/one.csv")) == path
    for name, message in (
        ("levels/one", "Give its extension too: 'levels/one.csv'"),
        ("levels/One.csv", "case-sensitive"),
        ("levels/one.CSV", "case-sensitive"),
        ("../one.csv", "leads out of the game's folder"),
    ):
        with pytest.raises(AssetError, match=message):
            made(tmp_path, lambda name=name: asset_path(name))


def test_an_image_made_in_code_keeps_a_copy(tmp_path):
    array = np.full((2, 3, 3), 200)
    image = Image(array)
    array[:] = 0
    assert picture(tmp_path, lambda: [Sprite(image, anchor="top_left")])[1, 2, :3].tolist() == [200] * 3
    same = Image(np.full((2, 3), 200, np.uint8)), Image(PIL.Image.new("RGB", (3, 2), (200,) * 3))
    assert {image.digest} == {each.digest for each in same} != {Image(np.full((3, 2), 200)).digest}


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.ones((2, 2, 4)), "Convert values"),
        (np.full((2, 2), 300), "to 300"),
        ("a.png", "load_image"),
        ([1], "not int"),
    ],
)
def test_what_is_not_a_picture(value, message):
    with pytest.raises((UsageError, InvalidValueError), match=message):
        Image(value)
