from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from engine.geometry.orientation import ORIENTATIONS
from engine.input.strokes.shapes import STROKE_SHAPES
from simulator.testing.monkey import run_monkey


@pytest.fixture
def sim(launch):
    return launch("touchlab", "iphone-4")


def beside(sim, name):
    """What the cards say next to `name`."""
    return sim.texts[sim.texts.index(name) + 1]


@pytest.mark.parametrize(
    ("orientation", "raw"),
    list(zip(ORIENTATIONS, ["100, 60", "260, 100", "220, 420", "60, 380"], strict=True)),
)
def test_each_finger_shows_its_game_and_raw_coordinates(launch, orientation, raw):
    sim = launch("touchlab", orientation=orientation)
    first, second = sim.touch_down(100, 60), sim.touch_down(30, 200)
    sim.step()
    assert f"game 100, 60\nraw {raw}" in sim.texts and len(sim.find_all("raw")) == 2
    first.up()
    second.move(40, 210)
    sim.step()
    assert [tag.name.split("\n")[0] for tag in sim.find_all("raw")] == ["game 40, 210"]


def test_one_finger_too_many_cancels_them_all(sim):
    for x in range(6):
        sim.touch_down(20 + 40 * x, 240)
    sim.step()
    assert "cancel" in sim.texts and not sim.find_all("raw")


def test_each_gesture_is_named(sim):
    sim.double_tap(100, 200)
    sim.long_press(200, 250)
    sim.swipe((250, 200), (50, 200))
    assert [beside(sim, name) for name in ("double tap", "long press", "swipe")] == ["100, 200", "200, 250", "left"]
    assert beside(sim, "pan") == "-200, 0   ended"
    sim.pinch((160, 240), 1.5, degrees=40)
    assert (beside(sim, "pinch"), beside(sim, "twist")) == ("×1.50   ended", "+40°   ended")
    assert (sim.top.tile.scale, sim.top.tile.rotation) == pytest.approx((1.5, 40), abs=0.1)


def test_each_built_in_stroke_is_named(sim):
    for shape in STROKE_SHAPES:
        sim.stroke(shape)
        assert beside(sim, "stroke").split()[0] == shape


@pytest.mark.parametrize(
    ("sensor", "values", "words"),
    [
        ("compass", {"heading": 90}, "90°"),
        ("gyroscope", {"x": 10, "z": -20}, "+10  +0  -20 °/s"),
        ("proximity", {"near": True}, "near"),
        ("location", {"latitude": 1.5, "longitude": -2}, "1.5000, -2.0000"),
        ("microphone", {"level": 0.25}, "25%"),
    ],
)
def test_each_sensor_is_read(sim, sensor, values, words):
    sim.sense(sensor, **values)
    assert beside(sim, sensor) == words


def test_tilts_and_shakes_are_shown(sim):
    sim.tilt(0.3, -0.9, 0.1)
    assert beside(sim, "accelerometer") == "+0.30  -0.90  +0.10 g"
    sim.shake()
    assert "shake" in sim.texts


@pytest.mark.filterwarnings("error::engine.PocketsimWarning")
def test_missing_sensors_say_so(launch):
    sim = launch("touchlab", "ipad")
    sim.step()
    missing = [name for name in ("gyroscope", "compass", "proximity", "camera") if "not on" in beside(sim, name)]
    assert missing == ["gyroscope", "proximity", "camera"]


def test_the_keyboard_types_and_return_puts_it_away(sim):
    sim.tap("Keys")
    sim.type("cafés\b\n")
    assert beside(sim, "text") == "café" and not sim.keyboard_visible


def test_a_photo_takes_the_place_of_the_one_before(sim, tmp_path):
    sizes = []
    for color in ("red", "blue"):
        Image.new("RGB", (200, 100), color).save(tmp_path / f"{color}.png")
        sim.photo(tmp_path / f"{color}.png")
        sizes.append(sim.texture_bytes)
    assert beside(sim, "photo") == "200 × 100" and sizes[0] == sizes[1] > 0
    assert np.allclose(sim.screenshot()[480, 320], (0, 0, 255), atol=4)


def test_the_buzz_button_sounds_and_vibrates(sim):
    sim.tap("Buzz")
    assert (sim.sounds, sim.vibrations) == (["beep"], 1)


def test_interruptions_are_listed_across_a_relaunch(launch):
    sim = launch("touchlab")
    sim.call()
    sim.resume()
    sim.memory_warning()
    assert (beside(sim, "suspend"), beside(sim, "memory")) == ("call", "warning") and "resume" in sim.texts
    sim.home()
    sim.relaunch()
    assert beside(sim, "launch") == "2, on iPhone" and "terminate" in sim.texts


@pytest.mark.parametrize("device", ["iphone", "iphone-4", "ipad"])
def test_no_texts_overlap_in_any_orientation(launch, device):
    sim = launch("touchlab", device)
    for orientation in ORIENTATIONS:
        sim.rotate(orientation)
        boxes = [thing.rect for text in dict.fromkeys(sim.texts) for thing in sim.find_all(text)]
        assert len(boxes) > 18 and not [pair for pair in combinations(boxes, 2) if pair[0].overlaps(pair[1])]


def test_it_survives_a_monkey():
    report = run_monkey("touchlab", seed=1, frames=1000, device="iphone-4")
    assert not report.fault, report.fault


def test_a_key_is_named(sim):
    sim.press("space")
    assert beside(sim, "key") == "space"
