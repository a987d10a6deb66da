from pathlib import Path

import numpy as np
import pytest

from engine.assets.images.image import Image
from engine.assets.images.loading import load_image
from engine.assets.images.masks import load_mask, mask_path
from engine.errors import AssetError
from tests.engine.assets.samples import encoded, flat, put


@pytest.fixture
def ship(tmp_path):
    return load_image(put(tmp_path / "ship.png", flat(3, 1)))


@pytest.mark.parametrize("name", ["a.v2@2x.png", "a.v2@2x.PVR", "a.v2@2x.pvr.ccz", "a.v2@2x.pvr.gz", "a.v2@2x.tex"])
def test_mask_path(name):
    assert mask_path(Path("art", name)) == Path("art/a.v2@2x.mask.png")


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA", "LA"])
def test_white_is_solid_in_any_mode(ship, mode):
    painted = np.array([[[255] * 3, [0] * 3, [255] * 3]], np.uint8)
    put(mask_path(ship.path), encoded(painted, mode=mode))
    assert load_mask(ship).tolist() == [[True, False, True]]


def test_what_was_erased_is_not_solid(ship):
    put(mask_path(ship.path), np.array([[[255, 255, 255, 0], [230, 240, 250, 200], [90, 90, 90, 255]]], np.uint8))
    assert load_mask(ship).tolist() == [[False, True, False]]


def test_no_mask(ship, tmp_path):
    put(tmp_path / "Ship.mask.png", flat(3, 1))
    assert load_mask(ship) is None
    assert load_mask(Image(flat(1, 1))) is None


def test_wrong_size(ship):
    put(mask_path(ship.path), flat(2, 5))
    with pytest.raises(AssetError, match=r"ship\.mask\.png is 2×5, but ship\.png is 3×1.*pocketsim mask"):
        load_mask(ship)
