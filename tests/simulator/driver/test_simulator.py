import re
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest

from engine import Event, Game, Layer, PocketsimError, Screen, Sprite
from simulator import Simulator, TargetError
from tests.spies import play, spy, write_picture


def labelled(*texts, after=0, **options):
    def draw(layer, canvas):
        for index, text in enumerate(texts if layer.device.frame > after else ()):
            canvas.text(text, 20, 100 * index)

    return spy("click", render=draw, **options)


def test_frames_are_counted():
    sim = play(Layer)
    sim.step(60)
    sim.wait(0.5)
    sim.tap(1, 1)
    assert sim.frame == 92


def test_an_exception_in_the_game_reaches_the_test_unchanged():
    fault = KeyError("mine")

    def fail(layer, _):
        raise fault

    with pytest.raises(KeyError) as caught:
        play(spy(click=fail)).tap(1, 1)
    assert caught.value is fault


def test_a_screenshot_is_the_caller_s_own_array_and_can_be_saved(tmp_path):
    sim = play(spy(render=lambda layer, canvas: canvas.clear("red")), orientation="landscape_left")
    pixels = sim.screenshot(tmp_path / "shot.png")
    assert (pixels.shape, pixels.dtype) == ((320, 480, 3), np.uint8)
    assert (np.array(PIL.Image.open(tmp_path / "shot.png")) == pixels).all()
    pixels[:] = 0
    assert sim.screenshot().any()


def test_reading_the_screen_does_not_run_the_game_again():
    sim = play(labelled("Play"))
    sim.step()
    sim.screenshot(), sim.texts, sim.screenshot()
    assert sim.top.heard == ["render"]


def test_a_tap_on_a_text_waits_for_it_in_simulated_time():
    sim = play(labelled("Play again", "Play", after=100))
    sim.tap("Play")
    (touch,) = sim.top.values("click")
    assert sim.frame == 103 and 100 < touch.y < 122


def test_targets_are_whole_words_or_patterns():
    sim = play(labelled("Score: 120", "Playground"))
    assert sim.wait_for("Score").name == sim.wait_for(re.compile(r"\d{3}")).name == "Score: 120"
    assert sim.find_all("Play") == sim.find_all("Score: 12") == []


def test_a_tap_on_a_sprite_lands_on_a_solid_pixel(tmp_path):
    ring = np.full((40, 40, 4), 255, np.uint8)
    ring[5:35, 5:35] = 0
    PIL.Image.fromarray(ring).save(tmp_path / "ring.png")
    layer = spy("click", render=lambda layer, canvas: canvas.draw(layer.ring))
    sim = play(layer, assets=tmp_path)
    layer.ring = Sprite(tmp_path / "ring.png", 100, 100, rotation=30)
    sim.tap("ring")
    assert layer.ring.contains(layer.values("click")[0])


def test_only_what_is_in_view_is_found(tmp_path):
    def draw(layer, canvas):
        canvas.text("Here")
        canvas.text("Away", 400, 0)
        canvas.text("Clear", alpha=0)
        with canvas.clip((0, 200, 10, 10)):
            canvas.text("Clipped")

    assert play(labelled("Hidden"), spy(render=draw, blocks=Event.RENDER)).texts == ["Here"]


def test_a_miss_lists_what_is_on_screen(tmp_path):
    write_picture(tmp_path / "gem.png")
    gems = spy(render=lambda layer, canvas: canvas.draw([Sprite("gem"), Sprite("gem")]), name="Board")
    with pytest.raises(TargetError) as error:
        play(gems, labelled("Play", "Credits"), assets=tmp_path).tap("Plya", timeout=1)
    assert str(error.value) == (
        "'Plya' did not appear within 1 s. Did you mean 'Play'? At frame 60:\n"
        "  Board\n    sprites: 'gem' ×2\n  Spy\n    texts: 'Play', 'Credits'"
    )


def test_a_blocked_target_names_the_layer_that_blocks_it():
    sim = play(labelled("Play", name="Menu"), spy(blocks=Event.INPUT, name="Pause"), spy())
    with pytest.raises(TargetError, match="the layer Pause blocks touches from reaching its layer, Menu"):
        sim.tap("Play")


def test_a_tap_waits_for_a_transition_to_end():
    layer = labelled("Play", base=Screen)
    layer.transition_on = 1
    sim = play(layer)
    sim.tap("Play")
    assert sim.frame == 62


def test_waiting_for_a_condition():
    sim = play(Layer)
    assert sim.wait_for(lambda: sim.frame == 7 and "now") == "now"
    with pytest.raises(TargetError, match="The condition was still False after 5 s"):
        sim.wait_for(lambda: False)


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda sim: sim.tap(400, 10), r"\(400, 10\) is off the screen, which is 320×480 in portrait"),
        (lambda sim: sim.tap(float("nan"), 10), "finite number"),
        (lambda sim: sim.tap(10), "not a point"),
        (lambda sim: sim.step(0.5), r"sim\.wait\(seconds\)"),
        (lambda sim: sim.wait(-1), "not a length of time"),
        (lambda sim: sim.wait_for(True), "lambda"),
        (lambda sim: sim.wait_for("a", timeout=float("inf")), "not a length of time"),
        (lambda sim: sim.pinch((160, 240), scale=0), "factor above 0"),
        (lambda sim: sim.stroke([]), "at least one point"),
        (lambda sim: sim.send("jump"), "Unknown event"),
        (lambda sim: sim.screenshot("a.tiff"), r"End its name with \.png"),
    ],
)
def test_a_wrong_call_is_refused_and_leaves_no_finger_down(act, message):
    sim = play(spy("touch_began"))
    with pytest.raises((TypeError, ValueError), match=message):
        act(sim)
    sim.step()
    assert sim.top.heard == []


def test_a_bad_point_part_way_through_a_gesture_leaves_no_finger_down():
    sim = play(spy("touch_began"))
    with pytest.raises(ValueError, match="finite number"):
        sim.stroke([(1, 1), (float("nan"), 2)])
    sim.step()
    assert sim.top.heard == []


def test_playing_without_a_screenshot_imports_no_window_library_or_compiler():
    script = (
        "import sys, simulator; simulator.Simulator('gems').tap('Play');"
        "assert not {'numba', 'pyglet'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_retina_art_that_is_asked_for_by_name_is_found_by_its_plain_name(tmp_path):
    write_picture(tmp_path / "gem@2x.png")
    sim = play(spy(render=lambda layer, canvas: canvas.draw(Sprite("gem@2x", 50, 50))), assets=tmp_path)
    assert sim.wait_for("gem").rect == (42, 42, 16, 16)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda sim: sim.find_all(sim.top), "Give a text, a sprite's name"),
        (lambda sim: sim.layer(0), "Give its class"),
        (lambda sim: sim.wait(None), "not a length of time"),
        (lambda sim: sim.wait_for("Start", timeout=None), "not a length of time"),
        (lambda sim: sim.press("a", seconds=[1]), "not a length of time"),
        (lambda sim: sim.pinch((100, 100), "2"), "takes a factor"),
        (lambda sim: sim.twist((100, 100), float("inf")), "takes an angle"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(call, message):
    with pytest.raises(PocketsimError, match=message):
        call(Simulator(Game(Layer)))
