import gc
import warnings
import weakref

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.assets.images.image import Frame, Image
from engine.assets.images.loading import load_image
from engine.collision.map import CollisionMap, map_of
from engine.errors import AssetError, InvalidValueError, PocketsimWarning, UsageError

RAMP = np.zeros((1, 256, 4), np.uint8)
RAMP[0, :, 3] = range(256)


@pytest.mark.parametrize(("threshold", "count"), [(0, 256), (1, 255), (128, 128), (255, 1)])
def test_a_pixel_is_solid_from_the_threshold_up(threshold, count):
    found = CollisionMap.from_image(Image(RAMP), threshold=threshold)
    assert (found.width, found.height, found.count) == (256, 1, count)
    assert found.solid[0].tolist() == [alpha >= threshold for alpha in range(256)]


def test_an_image_has_one_map_which_does_not_keep_it_alive():
    image = Image(RAMP)
    assert CollisionMap.from_image(image) is CollisionMap.from_image(image, threshold=128)
    kept = weakref.ref(CollisionMap.from_image(image))
    del image
    gc.collect()
    assert kept() is None


def test_an_atlas_frames_map_is_upright_and_untrimmed():
    sheet = Image(np.random.default_rng(0).integers(0, 256, (20, 30, 4), np.uint8))
    frame = Frame("leaf", sheet, 3, 2, 9, 14, 16, 20, left=5, top=1, rotated=True)
    assert np.array_equal(CollisionMap.from_image(frame).solid, frame.pixels[..., 3] >= 128)


SIDES = st.sampled_from([1, 7, 8, 33, 127, 128, 129, 300])


@given(st.tuples(SIDES, SIDES), st.tuples(SIDES, SIDES), st.integers(0, 1 << 32))
def test_overlaps_agrees_with_comparing_pixels(shape_a, shape_b, seed):
    rng = np.random.default_rng(seed)
    a, b = (rng.random(shape) < 1.5 / np.sqrt(np.minimum(shape_a, shape_b).prod()) for shape in (shape_a, shape_b))
    map_a, map_b = CollisionMap(a), CollisionMap(b)
    around = np.pad(a, 310)
    for dy, dx in rng.integers(-np.add(shape_b, 2), np.add(shape_a, 2), (30, 2)):
        expected = bool((around[310 + dy :, 310 + dx :][: shape_b[0], : shape_b[1]] & b).any())
        assert map_a.overlaps(map_b, (dx, dy)) is map_b.overlaps(map_a, (-dx, -dy)) is expected


def test_a_fractional_offset_is_the_pixel_that_it_would_be_drawn_on():
    dot = CollisionMap([[True]])
    assert [dot.overlaps(dot, (dx, 0)) for dx in (-0.6, -0.4, 0.5, 0.6)] == [False, True, True, False]


def test_a_mask_file_wins_and_each_load_sees_it_afresh(tmp_path):
    PIL.Image.new("RGBA", (8, 4), "red").save(tmp_path / "rock.png")
    assert CollisionMap.from_image(load_image(tmp_path / "rock.png")).count == 32
    for width in (3, 5):
        mask = PIL.Image.new("L", (8, 4))
        mask.paste(255, (0, 0, width, 4))
        mask.save(tmp_path / "rock.mask.png")
        assert CollisionMap.from_image(load_image(tmp_path / "rock.png")).count == width * 4
    PIL.Image.new("L", (9, 4)).save(tmp_path / "rock.mask.png")
    with pytest.raises(AssetError, match=r"9×4, but rock\.png is 8×4"):
        CollisionMap.from_image(load_image(tmp_path / "rock.png"))


def test_pvrtc_warns_once_unless_it_has_a_mask(tmp_path):
    image = Image(RAMP, "pvrtc4", "pvr", path=tmp_path / "rock.pvr")
    map_of(image)  # the inspector's look neither warns nor uses up the warning
    with pytest.warns(PocketsimWarning, match=r"rock\.pvr is PVRTC.*`pocketsim mask .*rock\.pvr") as caught:
        counts = [CollisionMap.from_image(image, threshold).count for threshold in (128, 128, 255)]
    assert (counts, len(caught)) == ([128, 128, 1], 1)
    PIL.Image.new("L", (256, 1), 255).save(tmp_path / "rock.mask.png")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert CollisionMap.from_image(Image(RAMP, "pvrtc4", "pvr", path=image.path)).count == 256


def test_wrong_arguments_are_explained():
    found = CollisionMap.from_image(Image(RAMP))
    with pytest.raises(UsageError, match="load_image"):
        CollisionMap.from_image("rock.png")
    for threshold in (0.5, 256, "half"):
        with pytest.raises(InvalidValueError, match="from 0 to 255"):
            CollisionMap.from_image(Image(RAMP), threshold)
    with pytest.raises(UsageError, match="another CollisionMap"):
        found.overlaps(Image(RAMP), (0, 0))
    for offset in (3, (1, 2, 3), (float("nan"), 0)):
        with pytest.raises(InvalidValueError, match="two numbers"):
            found.overlaps(found, offset)
