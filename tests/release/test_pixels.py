"""Scenes without TrueType text keep the release's pixels."""

import json
from pathlib import Path

import pytest

from tests.release.scenes import SCENES, SETUPS, digest

RELEASE = json.loads((Path(__file__).parent / "files" / "0.1" / "pixels.json").read_text())


@pytest.mark.parametrize(("device", "orientation"), SETUPS)
@pytest.mark.parametrize("name", SCENES)
def test_a_scene_has_the_pixels_of_the_release(name, device, orientation):
    assert digest(name, device, orientation) == RELEASE[f"{name} {device}"]
