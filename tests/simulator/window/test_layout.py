import itertools

import pytest

from engine import Game, Layer, Vec
from simulator.device.profile import device_names, load_profile
from simulator.window.layout import Case, Layout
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
def test_the_mouse_touches_the_pixel_under_it(open_desk, allowed, size, ratio):
    desk = open_desk(Game(Marker, orientations=allowed))
    desk.app.resize(size, ratio)
    for turn in range(4):
        desk.do("rotate_left")
        desk.play(30)
        column, row = (int(part * ratio) for part in desk.app.layout.stage.center + Vec(-97 + turn, 61))
        desk.click(Vec(column + 0.5, row + 0.5) / ratio)
        desk.play()
        red, _, blue = desk.pixels()[row, column]
        assert red == 255 if (desk.app.layout.zoom * ratio).is_integer() else red > 60 and blue < 200


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_game_that_follows_the_phone_stays_upright(open_desk, orientation):
    desk = open_desk(Game(Marker), orientation=orientation)
    width, height = desk.device.viewport.size
    for x, y in itertools.product((0, width - 1), (0, height - 1)):
        desk.tap(x + 0.5, y + 0.5)
        assert desk.top.spot == (x, y)


def test_the_home_button_is_on_the_side_that_the_orientation_names(open_desk):
    desk, sides = open_desk(Game(Marker)), {}
    for _ in range(4):
        desk.do("rotate_right")
        desk.play(30)
        layout = desk.app.layout
        sides[desk.device.held] = (layout.to_window(layout.case.home.center) - layout.stage.center).normalized()
    assert list(sides) == ["landscape_left", "portrait_upside_down", "landscape_right", "portrait"]
    assert list(sides.values()) == [(-1, 0), (0, -1), (1, 0), (0, 1)]


@pytest.mark.parametrize("device", device_names())
@pytest.mark.parametrize("scale", [0.25, 0.75, 1, 2])
def test_the_scale_is_kept_at_rest_and_the_body_stays_on_stage_as_it_turns(device, scale):
    case = Case.of(load_profile(device))
    for turn in range(0, 360, 15):
        layout = Layout(case, case.window_size(scale, True), 1, True, turn, 0, scale)
        assert layout.zoom == scale or turn % 90
        for corner in itertools.product((0, 1), repeat=2):
            assert layout.to_window(case.body.at(*corner)) in layout.stage


@pytest.mark.parametrize("device", ["iphone", "ipad"])
def test_the_first_size_fits_a_small_laptop(device):
    case = Case.of(load_profile(device))
    assert 600 < case.window_size(case.scale_within(1366, 678), False)[1] <= 678
    assert case.scale_within(3000, 2000) == 1


@pytest.mark.parametrize("size", [(1, 1), (60, 900), (2000, 77)])
def test_a_window_squeezed_to_nothing_still_draws(open_desk, size):
    desk = open_desk(Game(Marker))
    desk.do("inspector", "help", "lock")
    desk.play()
    desk.app.resize(size)
    assert desk.pixels().shape == (size[1], size[0], 3)
