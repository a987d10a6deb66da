"""Where the simulated screen lies on the page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.geometry.orientation import ORIENTATIONS
from simulator.web.host.browser import Page, browser_profile, place

SIZE = (320, 480)
LANDSCAPE = ("landscape_right", "landscape_left")
PHONE = Page(390, 844, 3, (47, 0, 34, 0), 0, True)
TURNED_PHONE = Page(844, 390, 3, (0, 47, 21, 47), 90, True)
DESKTOP = Page(1280, 720)


def test_a_game_with_a_size_gets_the_whole_page_and_its_safe_area():
    placement = place(PHONE, SIZE, ORIENTATIONS)
    assert (placement.panel, placement.scale, placement.orientation) == ((390, 844), 3, "portrait")
    assert (placement.box, placement.insets) == ((0, 0, 390, 844), (47, 0, 34, 0))


def test_a_game_with_no_size_gets_the_default_screen_inside_the_safe_area():
    placement = place(PHONE, None, ORIENTATIONS)
    assert (placement.panel, placement.scale, placement.insets) == (SIZE, 1170 / 320, (0, 0, 0, 0))
    assert placement.box == pytest.approx((0, 136, 390, 585))


@pytest.mark.parametrize(
    ("angle", "orientation"), [(90, "landscape_right"), (-90, "landscape_left"), (270, "landscape_left")]
)
def test_the_orientation_follows_the_phone(angle, orientation):
    placement = place(Page(844, 390, 3, angle=angle, handheld=True), SIZE, ORIENTATIONS)
    assert (placement.orientation, placement.quarter_turns) == (orientation, 0)
    assert placement.to_body(0.25, -0.5) == (0.25, -0.5)


def test_on_a_phone_a_game_of_the_other_shape_stays_fixed_to_the_body():
    placement = place(PHONE, SIZE, LANDSCAPE)
    assert (placement.orientation, placement.quarter_turns, placement.insets) == ("landscape_right", 1, (0, 34, 0, 47))
    assert placement.to_panel(10, 20) == (10, 20) and placement.to_body(1, 0) == (1, 0)
    assert place(TURNED_PHONE, SIZE, ["portrait"]).to_panel(10, 20) == (370, 10)


def test_on_a_desktop_a_portrait_game_stands_upright_between_bars():
    placement = place(DESKTOP, SIZE, ["portrait"])
    assert (placement.panel, placement.quarter_turns, placement.box) == ((480, 720), 0, (400, 0, 480, 720))


def test_on_a_tablet_that_is_naturally_wide_down_is_still_down():
    placement = place(Page(1280, 800, 2, handheld=True), SIZE, ORIENTATIONS)
    assert placement.orientation == "landscape_right" and placement.to_body(0, -1) == (-1, 0)


@given(
    width=st.floats(0, 8000),
    height=st.floats(0, 8000),
    density=st.floats(0.25, 5),
    insets=st.tuples(*[st.floats(0, 100)] * 4),
    angle=st.sampled_from([0, 90, 180, 270]),
    handheld=st.booleans(),
    size=st.sampled_from([None, SIZE, (16, 900)]),
    orientations=st.lists(st.sampled_from(ORIENTATIONS), min_size=1, unique=True),
)
def test_any_page_gives_a_valid_device(width, height, density, insets, angle, handheld, size, orientations):
    placement = place(Page(width, height, density, insets, angle, handheld), size, orientations)
    profile = browser_profile(placement, 4096, [])
    assert placement.orientation in orientations and profile.width <= profile.height
    left, top, across, down = placement.box
    assert placement.to_panel(left + across / 2, top + down / 2) == pytest.approx(
        (profile.width / 2, profile.height / 2), abs=0.1
    )
