"""`sim.assert_screenshot`."""

import runpy

import numpy as np
import PIL.Image
import pytest

from engine import Game, Layer
from simulator import Simulator
from simulator.driver import screenshots


class Box(Layer):
    red = 200

    def on_render(self, canvas):
        canvas.rect((10, 20, 5, 4), (self.red, 0, 0))


@pytest.fixture
def sim(tmp_path, monkeypatch):
    """A simulator whose screen is stored as "box"."""
    paths = screenshots.ScreenshotPaths(tmp_path / "test_box.py", lambda name: tmp_path / "out" / name, set())
    token = screenshots.current_paths.set(paths)
    with Simulator(Game(Box)) as sim:
        monkeypatch.setenv(screenshots.UPDATE_VARIABLE, "1")
        sim.assert_screenshot("box")
        monkeypatch.setenv(screenshots.UPDATE_VARIABLE, "0")
        yield sim
    screenshots.current_paths.reset(token)


@pytest.fixture
def reference(tmp_path):
    return tmp_path / "screenshots" / "test_box" / "box-iphone-portrait.png"


def repaint(sim, red):
    sim.top.red = red
    sim.step()


def pixels(path):
    with PIL.Image.open(path) as image:
        return np.asarray(image)


def test_a_missing_reference_fails_and_is_not_made(sim, tmp_path):
    for _ in range(2):
        with pytest.raises(AssertionError, match=r"'other' has no reference.*--pocketsim-update-screenshots"):
            sim.assert_screenshot("other")
    assert np.array_equal(pixels(tmp_path / "out" / "other-iphone-portrait-actual.png"), sim.screenshot())


@pytest.mark.parametrize(
    ("red", "options", "passes"),
    [
        (202, {}, True),
        (197, {}, False),
        (201, {"tolerance": 0}, False),
        (190, {"tolerance": 10}, True),
        (0, {"max_pixels": 20}, True),
        (0, {"max_pixels": 19}, False),
    ],
)
def test_the_tolerances_hold_to_the_level_and_the_pixel(sim, red, options, passes):
    repaint(sim, red)
    if passes:
        sim.assert_screenshot("box", **options)
    else:
        with pytest.raises(AssertionError, match=r"20 pixels are off .* between \(10, 20\) and \(14, 23\)"):
            sim.assert_screenshot("box", **options)


def test_a_mismatch_writes_expected_actual_and_difference(sim, tmp_path, reference):
    repaint(sim, 90)
    with pytest.raises(AssertionError, match=r"difference\.png"):
        sim.assert_screenshot("box")
    expected, actual, difference = (
        pixels(tmp_path / "out" / f"box-iphone-portrait-{role}.png") for role in ("expected", "actual", "difference")
    )
    assert (expected[20, 10, 0], actual[20, 10, 0], pixels(reference)[20, 10, 0]) == (200, 90, 200)
    assert np.array_equal((difference == (255, 0, 0)).all(axis=2), (expected != actual).any(axis=2))


def test_updating_rewrites_only_what_would_fail(sim, reference, monkeypatch):
    monkeypatch.setenv(screenshots.UPDATE_VARIABLE, "1")
    for red, stored in ((201, 200), (90, 90)):
        screenshots.current_paths.get().confirmed.clear()  # as in a new run
        repaint(sim, red)
        sim.assert_screenshot("box")
        assert pixels(reference)[20, 10, 0] == stored


def test_a_path_names_one_picture_and_another_size_always_fails(sim, reference):
    sim.assert_screenshot("screenshots/test_box/box-iphone-portrait.png")
    sim.rotate("landscape")
    with pytest.raises(AssertionError, match="it is 480×320, not 320×480"):
        sim.assert_screenshot(reference, max_pixels=10**6)


def test_a_damaged_reference_is_named(sim, reference):
    reference.write_bytes(reference.read_bytes()[:60])
    with pytest.raises(AssertionError, match="cannot be read as a picture"):
        sim.assert_screenshot("box")


@pytest.mark.parametrize(
    ("name", "options"), [("", {}), ("../up", {}), (3, {}), ("box", {"tolerance": 0.1}), ("box", {"max_pixels": -1})]
)
def test_bad_arguments_are_refused(sim, name, options):
    with pytest.raises(ValueError, match=r"It takes|Use up to"):
        sim.assert_screenshot(name, **options)


def test_outside_pytest_references_lie_beside_the_script(sim, tmp_path, monkeypatch):
    screenshots.current_paths.set(None)
    monkeypatch.setenv(screenshots.UPDATE_VARIABLE, "1")
    (tmp_path / "check.py").write_text("sim.assert_screenshot('start')")
    runpy.run_path(str(tmp_path / "check.py"), {"sim": sim})
    assert (tmp_path / "screenshots" / "check" / "start-iphone-portrait.png").is_file()


def test_a_mismatch_with_a_reference_from_before_the_text_change_says_so(sim, reference):
    class Words(Box):
        def on_render(self, canvas):
            canvas.text("Words", 10, 20)

    def message(layer):
        with pytest.raises(screenshots.ScreenshotError, match="--pocketsim-update-screenshots") as caught:
            Simulator(Game(layer)).assert_screenshot("box")
        return str(caught.value)

    screenshots.current_paths.get().confirmed.clear()  # as in a later run
    assert "older pocketsim" not in message(Words)
    PIL.Image.fromarray(np.asarray(PIL.Image.open(reference))).save(reference)  # as the first release wrote it
    assert "older pocketsim" in message(Words)
    assert "older pocketsim" not in message(Layer)  # which has no text
