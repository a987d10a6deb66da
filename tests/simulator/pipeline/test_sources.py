"""An atlas that the device would refuse is repacked, and the game does not notice."""

import numpy as np
import pytest

from engine import Animation, CollisionMap, PocketsimWarning, Sprite, load_atlas
from engine.assets.library import AssetLibrary
from simulator import HardwareLimitError
from simulator.device.profile import load_profile
from simulator.pipeline import pack
from simulator.pipeline.checking import check
from tests.engine.assets.samples import ATLASES, BLUE, atlas, flat, hero, put
from tests.engine.assets.stage import picture, stage

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def game(tmp_path):
    put(tmp_path / "assets/boy/sheet.png", np.pad(hero()[1], ((0, 0), (0, 1100), (0, 0))))
    put(tmp_path / "assets/boy/hero.plist", ATLASES["3.plist"])
    put(tmp_path / "assets/boy/hero.xml", ATLASES["sparrow.xml"])
    put(tmp_path / "assets/dot.png", flat(2, 2))
    return tmp_path


def cast():
    names = "turned", "hero/turned", "boy/turned", "boy/hero/up", "dot"
    return [Animation("hero/*", 200, 9), *(Sprite(name, 30 * i, 30, rotation=30) for i, name in enumerate(names, 1))]


def normalize_name(game):
    return check(game, load_profile("iphone"))


@pytest.mark.parametrize("folders", [[""], ["assets/boy"], ["", "assets/boy"], ["assets/boy", ""], ["", ""]])
def test_its_frames_keep_their_names_and_their_looks(game, folders):
    with pytest.raises(HardwareLimitError, match="pocketsim pack"):
        stage(game, cast)
    wanted = picture(game, cast, limits="off")  # a frame stored turned is smoothed with other rounding
    for folder in folders:
        pack(game / folder)
    assert np.abs(picture(game, cast) - wanted.astype(int)).max() <= 2
    assert AssetLibrary(game).names("boy/*") == ["boy/turned", "boy/up"]
    assert (normalize_name(game).breaches, normalize_name(game).notes, len(normalize_name(game).textures)) == (
        [],
        [],
        2,
    )
    for name in ("sheet.png", "hero.plist", "hero.xml"):
        (game / "assets/boy" / name).unlink()
        assert np.abs(picture(game, cast) - wanted.astype(int)).max() <= 2


def test_an_edited_atlas_is_used_until_it_is_packed_again(game):
    pack(game)
    put(game / "assets/boy/sheet.png", flat(1100, 8, BLUE))
    with pytest.warns(PocketsimWarning, match=r"hero\.plist .*has changed since it was packed"):
        assert AssetLibrary(game).frame("up").image.name == "sheet.png"
    assert "has changed" in normalize_name(game).notes[0] and len(normalize_name(game).breaches) == 1
    pack(game)
    assert tuple(AssetLibrary(game).frame("up").pixels[2, 1]) == BLUE and not normalize_name(game).breaches


def test_its_mask_is_carried_over(game):
    mask = flat(1116, 8, (0, 0, 0, 255))
    mask[2, 11] = 255  # the turned frame's top left
    put(game / "assets/boy/sheet.mask.png", mask)
    pack(game, format="pvrtc")
    assert np.argwhere(CollisionMap.from_image(AssetLibrary(game).frame("turned")).solid).tolist() == [[2, 1]]


def test_frames_that_are_too_large_or_empty(tmp_path):
    put(tmp_path / "art/sheet.png", flat(2000, 4))
    atlas(tmp_path / "art/sheet.json", "sheet.png", road=(0, 0, 2000, 4), nothing=(0, 0, 0, 0))
    frames = load_atlas(*pack(tmp_path / "art", tmp_path / "out", fit=True).atlases)
    assert not frames["nothing.png"].pixels.any()
    assert (frames["road.png"].width, Sprite(frames["road.png"]).width) == (1024, 2000)
