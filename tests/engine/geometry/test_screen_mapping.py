import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Event, Game, Layer, Sprite
from simulator import Simulator
from simulator.device.profile import device_names, load_profile
from tests.spies import GESTURES, ORIENTATIONS, TOUCHES, play, spy, write, write_picture

FITS = ["expand", "letterbox", "integer"]
sizes = st.tuples(st.integers(40, 2000), st.integers(40, 2000))
fractions = st.floats(0, 1)


@pytest.mark.parametrize(
    ("device", "orientation", "size", "fit", "viewport", "safe_area"),
    [
        ("iphone-x", "portrait", None, "expand", (375, 812), (0, 44, 375, 734)),
        ("iphone-x", "landscape_left", None, "expand", (812, 375), (44, 0, 724, 354)),
        ("iphone-15", "portrait", None, "expand", (393, 852), (0, 59, 393, 759)),
        ("ipad-air", "portrait_upside_down", None, "expand", (820, 1180), (0, 0, 820, 1155)),
        ("iphone-5", "portrait", (320, 480), "expand", (320, 568), (0, 0, 320, 568)),
        ("iphone-5", "landscape_right", (320, 480), "expand", (568, 320), (0, 0, 568, 320)),
        ("ipad", "portrait", (480, 320), "expand", (360, 480), (0, 0, 360, 480)),
        ("iphone-x", "portrait", (750, 1000), "expand", (750, 1624), (0, 88, 750, 1468)),
        ("iphone-x", "portrait", (320, 480), "letterbox", (320, 480), (0, 0, 320, 480)),
        ("iphone-x", "landscape_right", (375, 500), "letterbox", (500, 375), (0, 0, 500, 354)),
        ("iphone-se", "portrait", (160, 240), "integer", (160, 240), (0, 0, 160, 240)),
    ],
)
def test_the_viewport_and_the_safe_area(device, orientation, size, fit, viewport, safe_area):
    sim = play(Layer, device=device, orientation=orientation, size=size, fit=fit)
    assert (sim.viewport, sim.safe_area) == ((0, 0, *viewport), safe_area)
    assert (sim.top.viewport, sim.top.device.safe_area) == (sim.viewport, sim.safe_area)


@pytest.mark.parametrize(
    ("device", "size", "fit", "lit"),
    [
        ("iphone-5", (320, 480), "expand", (0, 0, 640, 1136)),
        ("iphone-se", (320, 480), "expand", (0, 0, 750, 1334)),
        ("iphone-5", (320, 480), "letterbox", (0, 88, 640, 1048)),
        ("iphone-se", (160, 240), "integer", (55, 187, 695, 1147)),
        ("iphone", (640, 1280), "integer", (40, 0, 280, 480)),  # too large for one pixel to a unit
    ],
)
def test_a_screenshot_is_the_whole_screen_with_black_bars(device, size, fit, lit):
    sim = play(spy(render=lambda _, canvas: canvas.rect((-999, -999, 4000, 4000))), device=device, size=size, fit=fit)
    pixels, profile = sim.screenshot().all(axis=2), load_profile(device)
    rows, columns = np.nonzero(pixels)
    assert pixels.shape == (profile.height * profile.scale, profile.width * profile.scale)
    assert (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) == lit


@settings(max_examples=30)
@given(
    st.sampled_from(device_names()),
    st.sampled_from([None, 1.25, 2.625]),
    st.sampled_from(ORIENTATIONS),
    st.none() | sizes,
    st.sampled_from(FITS),
    st.tuples(fractions, fractions),
)
def test_a_touch_lands_on_what_is_drawn_under_it(device, scale, orientation, size, fit, place):
    def mark(layer, canvas):
        for touch in layer.values("touch_began"):
            canvas.circle(touch, 3 * layer.viewport.width / lit_width)

    profile = load_profile(device)
    profile = profile.resized(scale=scale or profile.scale)
    layer = spy("touch_began", render=mark)
    sim = play(layer, device=profile, orientations=orientation, size=size, fit=fit if size else "expand")
    mapping = profile.mapping(orientation, size, fit)
    lit_width = sim.viewport.width * mapping.scale
    x, y = place[0] * profile.width, place[1] * profile.height
    sim.tap(x, y, raw=True)
    # From the table in docs/devices.md, and not from the mapping.
    width, height = profile.width, profile.height
    turned = [(x, y), (y, width - x), (width - x, height - y), (height - y, x)][ORIENTATIONS.index(orientation)]
    finger = np.array(turned) * profile.scale
    if layer.heard.count("touch_began"):
        rows, columns = np.nonzero(sim.screenshot()[..., 0] > 127)
        assert len(rows) and np.hypot(columns + 0.5 - finger[0], rows + 0.5 - finger[1]).max() < 4.5
    else:
        inside = np.array(sim.viewport.size) * mapping.scale
        assert fit != "expand" and (abs(finger - np.array(mapping.pixel_size) / 2) > inside / 2 - 1).any()


@given(
    st.sampled_from(device_names()), st.sampled_from(ORIENTATIONS), sizes, st.sampled_from(FITS), fractions, fractions
)
def test_a_place_in_game_units_arrives_as_it_was_given(device, orientation, size, fit, across, down):
    sim = play(spy("click"), device=device, orientations=orientation, size=size, fit=fit)
    place = tuple(int(side) for side in sim.viewport.at(across * 0.999, down * 0.999))
    sim.tap(place)
    assert sim.top.values("click")[0].position == place


def test_a_touch_that_begins_on_a_bar_is_not_delivered_and_one_that_strays_there_stays_at_the_edge():
    sim = play(spy(*TOUCHES), device="iphone-5", size=(320, 480), fit="letterbox")
    sim.swipe((100, 20), (100, 300), raw=True)
    assert sim.top.heard == []
    sim.swipe((100, 300), (100, 20), raw=True)
    assert sim.top.values("touch_ended")[0].position == (100, 0)


@pytest.mark.parametrize("size", [(80, 120), (320, 480), (1280, 1920)])
@pytest.mark.parametrize(("points", "heard"), [(9, {"click"}), (11, {"pan"}), (49, {"pan"}), (51, {"pan", "swipe"})])
def test_gesture_thresholds_stay_in_physical_points(size, points, heard):
    sim = play(spy("click", *GESTURES), size=size)
    sim.swipe((100, 100), (100 + points, 100), raw=True)
    assert set(sim.top.heard) == heard


@pytest.mark.parametrize("size", [(80, 120), (1280, 1920)])
@pytest.mark.parametrize(("points", "heard"), [(44, ["click", "click", "double_tap"]), (46, ["click", "click"])])
def test_so_does_the_distance_of_a_double_tap(size, points, heard):
    sim = play(spy("click", "double_tap"), size=size)
    sim.tap(100, 100, raw=True)
    sim.tap(100 + points, 100, raw=True)
    assert sim.top.heard == heard


@pytest.mark.parametrize(("device", "color"), [("iphone", "red"), ("ipad", "blue"), ("iphone-5", "lime")])
def test_art_is_chosen_for_the_final_scale(tmp_path, device, color):
    for suffix, side, paint in (("", 16, "red"), ("@2x", 32, "lime"), ("@3x", 48, "blue")):
        write_picture(tmp_path / f"coin{suffix}.png", (side, side), paint)
    layer = spy(render=lambda _, canvas: canvas.draw(Sprite("coin", 8, 8)))
    sim = play(layer, device=device, size=(256, 340) if device == "ipad" else (320, 480), assets=tmp_path)
    assert sim.screenshot()[4, 4].tolist() == {"red": [255, 0, 0], "lime": [0, 255, 0], "blue": [0, 0, 255]}[color]


def test_so_is_the_art_of_a_sprite_that_the_module_makes(tmp_path):
    write_picture(tmp_path / "coin.png", (16, 16), "red")
    write_picture(tmp_path / "coin@2x.png", (32, 32), "lime")
    source = """
        from engine import Game, Layer, Sprite

        class Play(Layer):
            coin = Sprite("coin", 8, 8)

            def on_render(self, canvas):
                canvas.draw(self.coin)

        game = Game(Play, size=(160, 240))
    """
    assert Simulator(write(tmp_path / "game.py", source)).screenshot()[4, 4].tolist() == [0, 255, 0]


def test_a_fractional_scale(tmp_path):
    sim = play(Layer, device=write(tmp_path / "mine.yaml", "extends: iphone-4\nscale: 2.625"))
    assert (sim.screenshot().shape, sim.top.device.scale) == ((1260, 840, 3), 2.625)


def test_a_phone_with_a_cutout_does_not_turn_upside_down():
    sim = play(spy("rotate"), device="iphone-x")
    sim.rotate("portrait_upside_down")
    assert (sim.orientation, sim.top.heard) == ("portrait", [])


def test_a_resize_changes_the_viewport_for_every_layer_and_cancels_the_fingers():
    lower = spy("resize")
    sim = play(lower, spy(*TOUCHES, "resize", "rotate", blocks=Event.ALL), size=(320, 480))
    sim.touch_down(5, 5)
    sim.resize(640, 1200, safe_area_portrait=[40, 0, 0, 0])
    assert sim.top.heard == ["touch_began", "touch_cancelled", "resize"]
    assert (lower.values("resize"), sim.safe_area) == ([(0, 0, 320, 600)], (0, 20, 320, 580))
    assert sim.screenshot().shape == (1200, 640, 3)


def test_on_resize_comes_only_when_the_game_would_see_a_change_and_never_with_a_rotation():
    sim = play(spy("resize", "rotate", "touch_cancelled"), size=(320, 480), fit="letterbox")
    sim.resize(400, 900)
    sim.touch_down(5, 5)
    sim.resize(400, 900, scale=2)
    assert sim.top.heard == []
    sim.resize(400, 800, orientation="landscape")
    assert sim.top.heard == ["touch_cancelled", "rotate"]


def test_a_game_in_the_background_is_resized_when_it_comes_back():
    sim = play(spy("resize", "resume"), device="iphone-4")
    sim.home()
    sim.resize(320, 568)
    assert sim.top.heard == []
    sim.resume()
    assert sim.top.log == [("resume", None), ("resize", (0, 0, 320, 568))]


def test_a_resize_is_recorded_and_replayed(tmp_path):
    game = Game(lambda: spy("click", render=lambda layer, canvas: canvas.rect(layer.viewport.inset(9))), size=(64, 96))
    sim = Simulator(game)
    sim.resize(300, 600, scale=1.5, safe_area_portrait=(10, 0, 5.5, 0))
    sim.tap(60, 120)
    again = Simulator.replay(sim.save_recording(tmp_path / "resized.jsonl"), game=game)
    assert (again.safe_area, again.top.values("click")[0].position) == (sim.safe_area, (60, 120))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: Game(Layer, size=320), r"size is 320.*size=\(320, 480\)"),
        (lambda: Game(Layer, size="320x480"), "a width and a height"),
        (lambda: Game(Layer, size=(0, 480)), "from 8 to 16384"),
        (lambda: Game(Layer, size=(float("nan"), 480)), "size is"),
        (lambda: Game(Layer, size=(320, 480), fit="letter"), "Did you mean 'letterbox'"),
        (lambda: Game(Layer, fit="integer"), "needs a design size"),
        (lambda: play(Layer).resize(10, 480), "width is 10.*from 64"),
        (lambda: play(Layer).resize(320, 480, safe_area_portrait=[1]), "four insets"),
        (lambda: play(Layer).resize(320, 480, scal=2), "Did you mean 'scale'"),
    ],
)
def test_wrong_values_name_the_rule(act, message):
    with pytest.raises((TypeError, ValueError), match=message):
        act()
