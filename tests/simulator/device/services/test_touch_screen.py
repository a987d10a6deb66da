import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.spies import ORIENTATIONS, TOUCHES, play, spy

GAME_POINTS = {
    "portrait": (30, 100.5),
    "landscape_right": (100.5, 290),
    "landscape_left": (379.5, 30),
    "portrait_upside_down": (290, 379.5),
}


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_raw_point_lands_where_the_home_button_s_side_says(orientation):
    sim = play(spy("click"), orientation=orientation)
    sim.tap(30, 100.5, raw=True)
    (touch,) = sim.top.values("click")
    assert (touch.position, touch.raw) == (GAME_POINTS[orientation], (30, 100.5))


@pytest.mark.parametrize("orientation", ORIENTATIONS)
@pytest.mark.parametrize("device", ["iphone", "iphone-4", "ipad"])
def test_a_tap_hits_the_pixel_drawn_under_it(orientation, device):
    def mark(layer, canvas):
        for touch in layer.values("click"):
            canvas.rect((touch.x, touch.y, 1, 1))

    sim = play(spy("click", render=mark), device=device)
    sim.rotate(orientation)
    x, y, scale = sim.viewport.width - 7, 11, sim.top.device.scale
    sim.tap(x, y)
    pixels = sim.screenshot()
    assert pixels.shape == (sim.viewport.height * scale, sim.viewport.width * scale, 3)
    assert pixels[y * scale, x * scale].all() and pixels.all(axis=2).sum() == scale**2


@given(
    st.sampled_from(ORIENTATIONS),
    st.sampled_from([0, 320]) | st.floats(0, 320),
    st.sampled_from([0, 480]) | st.floats(0, 480),
    st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)),
)
def test_every_point_on_or_off_the_panel_lands_inside_the_viewport(orientation, x, y, dragged_to):
    sim = play(spy(*TOUCHES), orientation=orientation)
    finger = sim.touch_down(x, y, raw=True)
    finger.move(dragged_to)
    finger.up()
    sim.step()
    assert "touch_ended" in sim.top.heard
    assert all(touch in sim.viewport for _, touch in sim.top.log)


def test_rotating_cancels_the_fingers_and_tells_the_game():
    sim = play(spy(*TOUCHES, "rotate"))
    finger = sim.touch_down(5, 5)
    sim.rotate("landscape")
    finger.up()
    sim.step()
    assert sim.top.heard == ["touch_began", "touch_cancelled", "rotate"]
    assert (sim.top.values("rotate"), sim.top.viewport) == (["landscape_right"], (0, 0, 480, 320))


def test_a_game_stays_put_while_the_phone_turns_to_what_it_does_not_allow():
    sim = play(spy(*TOUCHES, "rotate"), orientations=["landscape"])
    assert sim.orientation == "landscape_right"
    sim.touch_down(5, 5)
    for held in ("portrait", "face_up"):
        sim.rotate(held)
    assert (sim.orientation, sim.top.heard) == ("landscape_right", ["touch_began"])
    sim.rotate("landscape_left")
    assert sim.orientation == "landscape_left"


def test_an_unknown_orientation_names_the_nearest():
    with pytest.raises(ValueError, match="Did you mean 'landscape_left'"):
        play(spy(), orientation="landscape-left")
