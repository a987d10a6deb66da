"""Sprites, as a screenshot shows them."""

import copy
import json
import math
from dataclasses import replace

import numpy as np
import pytest

from engine import AssetError, Frame, Image, PocketsimError, Rect, Sprite, Vec
from tests.engine.graphics.pictures import (
    BLACK,
    FLAG,
    RED,
    WHITE,
    assert_only,
    look,
    opaque,
    packed_flag,
    save,
    showing,
    soft_disc,
)
from tests.spies import ORIENTATIONS

DOUBLED = FLAG.repeat(2, 0).repeat(2, 1)
GRAY = np.full((4, 4, 3), 200, np.uint8)

# Options; then the picture, and its top left, for a flag at (100, 50).
POSES = [
    ({}, FLAG, 90, 45),
    ({"anchor": "top_left"}, FLAG, 100, 50),
    ({"anchor": "bottom"}, FLAG, 90, 40),
    ({"anchor": (1, 0.2)}, FLAG, 80, 48),
    ({"rotation": 90}, np.rot90(FLAG, -1), 95, 40),
    ({"rotation": -450}, np.rot90(FLAG), 95, 40),
    ({"rotation": 360 * 10**6 + 180}, np.rot90(FLAG, 2), 90, 45),
    ({"rotation": 90, "anchor": "top_left"}, np.rot90(FLAG, -1), 90, 50),
    ({"flip_x": True}, FLAG[:, ::-1], 90, 45),
    ({"flip_y": True, "anchor": "top_left"}, FLAG[::-1], 100, 50),
    ({"flip_x": True, "rotation": 90}, np.rot90(FLAG[:, ::-1], -1), 95, 40),
    ({"scale": 2, "smooth": False}, DOUBLED, 80, 40),
    ({"scale": (1, 2), "smooth": False}, FLAG.repeat(2, 0), 90, 40),
    ({"scale": np.array([2, 1]), "smooth": False}, FLAG.repeat(2, 1), 80, 45),
    ({"scale": (-1, 1), "anchor": "top_left"}, FLAG[:, ::-1], 80, 50),
    ({"color": (255, 0, 255)}, FLAG * np.uint8([1, 0, 1]), 90, 45),
    ({"alpha": 0.5}, FLAG // 255 * 128, 90, 45),
    ({"alpha": 0.5, "color": "#ffffff80"}, FLAG // 255 * 64, 90, 45),
    ({"alpha": 7}, FLAG, 90, 45),
    ({"alpha": -1}, FLAG * 0, 0, 0),
    ({"scale": 0}, FLAG * 0, 0, 0),
    ({"visible": False}, FLAG * 0, 0, 0),
]


@pytest.fixture
def art(tmp_path):
    save(tmp_path / "flag.png", FLAG)
    return tmp_path


@pytest.mark.parametrize(("options", "expected", "left", "top"), POSES, ids=[str(pose[0]) for pose in POSES])
def test_each_option_works_when_given_and_when_assigned_later(art, options, expected, left, top):
    assert_only(showing(lambda: Sprite("flag", 100, 50, **options), assets=art).screenshot(), expected, left, top)
    sim = showing(lambda: [Sprite("flag", 100, 50)], assets=art)
    for name, value in options.items():
        setattr(sim.top.thing[0], name, value)
    assert_only(look(sim), expected, left, top)


def test_a_jpeg(art):
    save(art / "photo.jpg", np.full((16, 16, 3), (200, 90, 30), np.uint8), quality=95)
    picture = showing(lambda: Sprite("photo", anchor="top_left"), assets=art).screenshot()
    assert picture[:16, :16] == pytest.approx(np.full((16, 16, 3), (200, 90, 30)), abs=2)
    assert np.count_nonzero(picture.any(axis=2)) == 256


def test_it_moves_changes_picture_and_is_cut_at_the_edge(art):
    save(art / "gray.png", GRAY)
    sim = showing(lambda: Sprite("flag"), assets=art)
    assert_only(sim.screenshot(), FLAG[5:, 10:], 0, 0)
    sim.top.thing.position = (np.float32(319.8), 480.3)  # a fraction does not blur it
    assert_only(look(sim), FLAG[:5, :10], 310, 475)
    sim.top.thing.image, sim.top.thing.position = "gray", Vec(10, 10)
    assert_only(look(sim), GRAY, 8, 8)
    assert (sim.top.thing.image, sim.top.thing.position) == ("gray", (10, 10))


def test_later_sprites_lie_on_top_whatever_holds_them():
    def make():
        red, white = (Sprite(opaque(FLAG * 0 + 255), 20, 20, color=color) for color in ("red", "white"))
        return [white, (red, [white, red]), Sprite(opaque(GRAY), 20, 20, visible=False)]

    assert showing(make).screenshot()[20, 20].tolist() == RED


@pytest.mark.parametrize(("blend", "expected"), [("normal", [200, 150, 100]), ("additive", [255, 200, 100])])
def test_blending(blend, expected):
    sim = showing(lambda: Sprite(opaque(GRAY), 2, 2, alpha=0.5, blend=blend), background=(200, 100, 0))
    assert sim.screenshot()[1, 1].tolist() == expected


@pytest.mark.parametrize(("smooth", "expected"), [(True, [0, 50, 150, 200]), (False, [0, 0, 200, 200])])
def test_smooth_or_crisp(smooth, expected):
    edge = opaque(np.array([[BLACK, [200] * 3]], np.uint8))
    sim = showing(lambda: Sprite(edge, anchor="top_left", scale=2, smooth=smooth))
    assert sim.screenshot()[0, :4, 0].tolist() == expected


@pytest.mark.parametrize("anchor", ["center", "bottom_right"])
def test_fullscreen_fills_the_viewport_in_every_orientation(art, anchor):
    sim = showing(lambda: Sprite("flag", fullscreen=True, smooth=False), assets=art)
    sim.top.thing.anchor = anchor
    for orientation in ORIENTATIONS:
        sim.rotate(orientation)
        width, height = map(int, sim.viewport.size)
        np.testing.assert_array_equal(sim.screenshot(), FLAG.repeat(height // 10, 0).repeat(width // 20, 1))
        assert sim.top.thing.rect == sim.viewport


def test_a_retina_screen_picks_2x_art_and_keeps_its_size_in_points(art):
    save(art / "flag@2x.png", 255 - DOUBLED)
    save(art / "gray.png", GRAY)
    for device, expected, scale in (("iphone", FLAG, 1), ("iphone-4", 255 - DOUBLED, 2)):
        sim = showing(lambda: Sprite("flag", 100, 50), assets=art, device=device)
        assert_only(sim.screenshot(), expected, 90 * scale, 45 * scale)
        assert sim.top.thing.rect == (90, 45, 20, 10)
    sim = showing(lambda: Sprite("gray", 10, 10), assets=art, device="iphone-4")
    assert_only(sim.screenshot(), np.tile(GRAY, (2, 2, 1)), 16, 16)


def test_its_size_and_rectangle_follow_its_scale_and_turn():
    sprite = Sprite(opaque(FLAG), 100, 50, scale=(-2, 3), rotation=90)
    assert (sprite.width, sprite.height) == (40, 30)
    assert sprite.rect == pytest.approx(Rect(85, 30, 30, 40))


@pytest.mark.parametrize("rotated", [False, True])
def test_a_trimmed_frame_lies_and_flips_within_its_whole_size(rotated):
    sim = showing(lambda: Sprite(packed_flag(rotated), 100, 50))
    assert_only(sim.screenshot(), FLAG, 87, 46)
    sim.top.thing.flip_x = sim.top.thing.flip_y = True
    assert_only(look(sim), FLAG[::-1, ::-1], 93, 44)


@pytest.mark.parametrize("rotation", [0, 33])
def test_nothing_bleeds_in_from_an_atlas(art, rotation):
    sheet = np.full((16, 16, 3), RED, np.uint8)
    sheet[3:8, 4:10] = 0, 255, 0
    save(art / "sheet.png", sheet)
    frames = {"leaf.png": {"frame": {"x": 4, "y": 3, "w": 6, "h": 5}}}
    (art / "sheet.json").write_text(json.dumps({"frames": frames, "meta": {"image": "sheet.png"}}))
    picture = showing(lambda: Sprite("leaf", 80.3, 90.6, scale=7.3, rotation=rotation), assets=art).screenshot()
    assert np.unique(picture.reshape(-1, 3), axis=0).tolist() == [BLACK, [0, 255, 0]]


def test_a_turned_sprite_has_no_dark_fringe():
    assert showing(lambda: Sprite(soft_disc(), 80, 90, scale=3.3, rotation=31), "white").screenshot().min() == 255


@pytest.mark.parametrize("rotation", [0, 17])
def test_neighbours_leave_no_seam_and_do_not_overlap(rotation):
    def make():
        tile, anchors = opaque(GRAY), np.ndindex(12, 12)
        options = {"scale": 3.3, "rotation": rotation, "alpha": 0.5, "blend": "additive"}
        return [Sprite(tile, 100.3, 100.7, anchor=(x - 6, y - 6), **options) for x, y in anchors]

    assert (showing(make).screenshot()[70:150, 70:150] == 100).all()


@pytest.mark.parametrize("in_a_list", [False, True])
@pytest.mark.parametrize("name", ["x", "y", "rotation", "scale", "alpha"])
@pytest.mark.parametrize(
    "value", [math.nan, math.inf, -1e30, 10**400, None, "5", [1, 2, 3], 1j], ids=lambda v: f"{v}"[:9]
)
def test_an_impossible_number_names_the_sprite_and_the_game_can_go_on(art, in_a_list, name, value):
    sprite = Sprite(art / "flag.png", 100, 50)
    sim = showing(lambda: [sprite] if in_a_list else sprite)
    before = getattr(sprite, name)
    setattr(sprite, name, value)
    if value in {"alpha": [math.inf, -1e30, 10**400], "rotation": [-1e30, 10**400]}.get(name, []):
        sim.step()  # an alpha is held to its range, and any finite turn is some angle
    else:
        with pytest.raises(PocketsimError, match=f"<Sprite 'flag'>: its {name} is"):
            sim.step()
    setattr(sprite, name, before)
    assert_only(look(sim), FLAG, 90, 45)


def test_the_largest_sprite_allowed_fills_the_screen_and_the_farthest_is_unseen():
    white = opaque(FLAG * 0 + 255)
    assert (showing(lambda: Sprite(white, scale=4e5, rotation=10)).screenshot() == WHITE).all()
    assert not showing(lambda: [Sprite(white, 9.9e6, -9.9e6)]).screenshot().any()
    with pytest.raises(PocketsimError, match="its width is"):
        showing(lambda: Sprite(white, scale=1e6))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"color": "gren"}, "green"),
        ({"color": (1, math.nan, 3)}, "not a colour"),
        ({"anchor": "topleft"}, "top_left"),
        ({"anchor": (math.nan, 0)}, "The anchor is"),
        ({"anchor": ("a", "b")}, r"\(.a., .b.\) is not a point"),
        ({"blend": "add"}, "additive"),
    ],
)
def test_a_wrong_look_fails_on_its_own_line(options, message):
    with pytest.raises(PocketsimError, match=message):
        Sprite(opaque(FLAG), **options)
    with pytest.raises(PocketsimError, match=message):
        setattr(Sprite(opaque(FLAG)), *next(iter(options.items())))


def test_a_wrong_picture_fails_when_the_sprite_is_made(art):
    with pytest.raises(AssetError, match=r"flag"):
        showing(lambda: Sprite("Flag"), assets=art)
    with pytest.raises(PocketsimError, match="needs the name of an image"):
        Sprite(100, 50)


@pytest.mark.parametrize("in_a_list", [False, True])
def test_a_subclass_that_forgets_super_is_told(in_a_list):
    class Ship(Sprite):
        def __init__(self):
            self.fuel = 1

    with pytest.raises(PocketsimError, match=r"Begin Ship.__init__ with super"):
        showing(lambda: [Ship()] if in_a_list else Ship())


def test_a_list_given_as_a_look_is_copied():
    scale = [1, 1]
    sim = showing(lambda: Sprite(opaque(FLAG), 100, 50, scale=scale))
    scale[0] = 5
    sim.top.thing.alpha = 1
    assert_only(look(sim), FLAG, 90, 45)


def test_a_subclass_may_use_any_private_name():
    class Ship(Sprite):
        def __init__(self):
            super().__init__(opaque(FLAG), 30, 40, anchor="top_left")
            self._scale = self._alpha = self._frame = self._token = self._color = self._visible = 0

    assert_only(look(showing(Ship)), FLAG, 30, 40)


def test_a_copy_changes_apart_from_its_original():
    def make():
        original = Sprite(opaque(FLAG), 30, 40, anchor="top_left")
        original.lives = 3
        twin = copy.copy(original)
        twin.visible = False
        assert (twin.lives, twin.x) == (3, 30) and hash(twin) != hash(original)
        return [original, twin]

    assert_only(look(showing(make)), FLAG, 30, 40)


@pytest.mark.parametrize(("flip_x", "left"), [(False, 45), (True, 35)])
def test_the_pivot_is_the_anchor_only_on_request(flip_x, left):
    frame = replace(Frame.whole(opaque(FLAG)), pivot=(0.25, 1))
    assert Sprite(frame, 50, 50, anchor="pivot", flip_x=flip_x).rect == (left, 40, 20, 10)
    assert Sprite(frame, 50, 50).rect == Sprite(opaque(FLAG), 50, 50, anchor="pivot").rect == (40, 45, 20, 10)


def test_a_rect_that_was_asked_for_follows_every_later_change():
    sprite = Sprite(Image(np.zeros((10, 20, 4), np.uint8)), 50, 50)
    assert sprite.rect == (40, 45, 20, 10)
    for name, value, rect in [
        ("x", 60, (50, 45, 20, 10)),
        ("y", 60, (50, 55, 20, 10)),
        ("scale", 2, (40, 50, 40, 20)),
        ("anchor", "top_left", (60, 60, 40, 20)),
        ("rotation", 90, (40, 60, 20, 40)),
        ("image", Image(np.zeros((5, 5, 4), np.uint8)), (50, 60, 10, 10)),
    ]:
        setattr(sprite, name, value)
        assert sprite.rect == rect, name
    sprite.__init__(Image(np.zeros((5, 5, 4), np.uint8)), 60, 60)
    assert sprite.rect == (57.5, 57.5, 5, 5)
