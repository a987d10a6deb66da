"""Scenes without TrueType text keep the pixels of 0.1. test_gallery.py has the pixels of 0.2."""

import pytest

from tests.release.pinned import FILES, read_json
from tests.release.scenes import SCENES, SETUPS, digest

PIXELS = read_json(FILES / "0.1" / "pixels.json")


@pytest.mark.parametrize(("device", "orientation"), SETUPS)
@pytest.mark.parametrize("name", SCENES)
def test_a_scene_has_the_pixels_of_the_release(name, device, orientation):
    assert digest(name, device, orientation) == PIXELS[f"{name} {device}"]
