import itertools

import pytest

from engine import Game, Layer, Vec
from simulator.device.profile import device_names, load_profile
from simulator.window.views.bezel import BezelGeometry
from simulator.window.views.stage import Layout, scale_within, window_size
from tests.spies import ORIENTATIONS


class Marker(Layer):
    """Paints the one game pixel that was touched."""

    spot = None

    def on_touch_began(self, touch):
        self.spot = int(touch.x), int(touch.y)

    def on_render(self, canvas):
        canvas.clear("blue")
        if self.spot:
            canvas.rect((*self.spot, 1, 1), "red")


@pytest.mark.parametrize(
    ("allowed", "size", "ratio"),
    [
        (None, (696, 772), 1),
        ("portrait", (697, 773), 1),
        ("landscape_left", (696, 772), 2),
        ("portrait", (1001, 901), 1.5),
        (None, (1360, 1436), 1),
    ],
)
def test_the_mouse_touches_the_pixel_under_it(open_window, allowed, size, ratio):
    window = open_window(Game(Marker, orientations=allowed))
    window.app.stage.resize(size, ratio)
    for turn in range(4):
        window.do("rotate_left")
        window.play(30)
        column, row = (int(part * ratio) for part in window.app.stage.layout.stage.center + Vec(-97 + turn, 61))
        window.click(Vec(column + 0.5, row + 0.5) / ratio)
        window.play()
        red, _, blue = window.pixels()[row, column]
        assert red == 255 if (window.app.stage.layout.zoom * ratio).is_integer() else red > 60 and blue < 200


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_game_that_follows_the_phone_stays_upright(open_window, orientation):
    window = open_window(Game(Marker), orientation=orientation)
    width, height = window.device.viewport.size
    for x, y in itertools.product((0, width - 1), (0, height - 1)):
        window.tap(x + 0.5, y + 0.5)
        assert window.top.spot == (x, y)


def test_the_home_button_is_on_the_side_that_the_orientation_names(open_window):
    window, sides = open_window(Game(Marker)), {}
    for _ in range(4):
        window.do("rotate_right")
        window.play(30)
        layout = window.app.stage.layout
        sides[window.device.held] = (
            layout.to_window(layout.bezel.home_button.center) - layout.stage.center
        ).normalized()
    assert list(sides) == ["landscape_left", "portrait_upside_down", "landscape_right", "portrait"]
    assert list(sides.values()) == [(-1, 0), (0, -1), (1, 0), (0, 1)]


@pytest.mark.parametrize("device", device_names())
@pytest.mark.parametrize("scale", [0.25, 0.75, 1, 2])
def test_the_scale_is_kept_at_rest_and_the_body_stays_on_stage_as_it_turns(device, scale):
    bezel = BezelGeometry.of(load_profile(device))
    for turn in range(0, 360, 15):
        layout = Layout(bezel, window_size(bezel, scale, True), 1, True, turn, 0, scale)
        assert layout.zoom == scale or turn % 90
        for corner in itertools.product((0, 1), repeat=2):
            assert layout.to_window(bezel.body.at(*corner)) in layout.stage


@pytest.mark.parametrize("device", device_names())
def test_the_first_size_fits_a_small_laptop(device):
    bezel = BezelGeometry.of(load_profile(device))
    assert 600 < window_size(bezel, scale_within(bezel, 1366, 678), False)[1] <= 678
    assert scale_within(bezel, 3000, 2000) == 1


@pytest.mark.parametrize("size", [(1, 1), (60, 900), (2000, 77)])
def test_a_window_squeezed_to_nothing_still_draws(open_window, size):
    window = open_window(Game(Marker))
    window.do("inspector", "help", "lock")
    window.play()
    window.app.stage.resize(size)
    assert window.pixels().shape == (size[1], size[0], 3)
