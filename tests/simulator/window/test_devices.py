"""Each device's body, and what the inspector says that a frame costs on it."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Game, Vec
from engine.frame.color import rgba
from simulator import Simulator
from simulator.device.profile import load_profile
from simulator.render.stats import HEAT_COLORS
from simulator.replay.playback import Playback
from simulator.window.app import Settings
from simulator.window.views.bezel import BezelGeometry, bezel_image
from tests.spies import spy

RED = (255, 0, 0)


def red_game(**options):
    return Game(lambda: spy("click", render=lambda _, canvas: canvas.clear("red")), **options)


def colors_at(window, *points):
    """At points of the panel."""
    window.play()
    pixels, layout = window.pixels(), window.app.stage.layout
    return [tuple(pixels[int(y), int(x)]) for x, y in map(layout.to_window, points)]


@pytest.fixture
def open_small(open_window):
    return lambda game, **options: open_window(game, Settings(mute=True, scale=0.5), **options)


@pytest.mark.parametrize(
    ("device", "hidden", "shown"),
    [
        ("iphone-se", [], [(2, 2), (187, 10), (187, 657)]),
        ("iphone-x", [(2, 2), (373, 810), (120, 4), (120, 24), (187, 801)], [(60, 15), (187, 40), (187, 785)]),
        ("iphone-15", [(2, 2), (391, 850), (196, 30), (196, 841)], [(196, 4), (100, 30), (196, 56)]),
    ],
)
def test_corners_cutouts_and_the_home_indicator_hide_the_game(open_small, device, hidden, shown):
    colors = colors_at(open_small(red_game(), device=device), *hidden, *shown)
    assert [color == RED for color in colors] == [False] * len(hidden) + [True] * len(shown)


def test_the_home_indicator_follows_the_interface_and_there_is_no_home_button(open_small):
    window = open_small(red_game(), device="iphone-15", orientation="landscape_right")
    at_the_side, at_the_end = colors_at(window, (10, 426), (196, 841))
    assert at_the_side[1] > 150 and at_the_end == RED
    assert "home button" not in [area.key for area in window.app.ui.areas]


def test_a_letterboxed_game_has_bars_that_take_no_touches(open_small):
    window = open_small(red_game(size=(100, 100), fit="letterbox"), device="iphone-5")
    assert colors_at(window, (160, 60), (160, 284)) == [(0, 0, 0), RED]
    window.tap(160, 60)
    window.tap(80, 284)
    assert [touch.position for touch in window.top.values("click")] == [pytest.approx(Vec(25, 50))]


def test_the_body_follows_a_recorded_resize(open_window, notebook, tmp_path):
    with Simulator(notebook) as sim:
        sim.session.send("resize", width=400, height=700)
        sim.step(5)
        window = open_window(Playback(sim.save_recording(tmp_path / "run.jsonl")))
    window.play(5)
    assert window.app.stage.layout.bezel.panel.size == (400, 700)
    window.click(window.app.stage.layout.to_window((290, 690)))
    window.play()
    assert window.top.taps == [(290, 690)]


def test_the_inspector_shows_costs_against_budgets_and_a_heat_map(open_small):
    def render(_, canvas):
        for height in (480, 240, 240):
            canvas.rect((0, 0, 320, height), "red", alpha=0.5)

    window = open_small(Game(spy(render=render)))
    window.do("inspector")
    window.play()
    window.do("pause")
    profile = window.device.profile
    assert {f"1 of {profile.draw_call_budget}", f"2.0 of {profile.overdraw_budget:g}"} <= set(window.texts())
    assert window.says("estimated")
    panel = window.app.stage.layout.inspector
    for _ in range(20):
        if window.control("heat_map").height and window.control("heat_map").center in panel:
            break
        window.controls.scroll(panel.center, -1)
    window.click(window.control("heat_map").center)
    assert colors_at(window, (160, 100), (160, 400)) == [rgba(HEAT_COLORS[3])[:3], rgba(HEAT_COLORS[1])[:3]]


@settings(max_examples=15)
@given(
    st.fixed_dictionaries(
        {
            "width": st.integers(64, 700), "height": st.integers(64, 700), "corner_radius": st.integers(0, 200),
            "cutout": st.sampled_from(["none", "notch", "island"]), "cutout_width": st.integers(0, 800),
            "cutout_height": st.integers(0, 200), "home_indicator": st.booleans(),
        }
    )
)  # fmt: skip
def test_any_profile_gets_a_body(values):
    bezel = BezelGeometry.of(replace(load_profile("iphone-15"), **values))
    image, pieces = bezel_image(bezel, 0.5)
    assert image.texels[round(image.height / 2), 10, 3] == 255  # the left rim
    assert all(width >= 0 and height >= 0 for (_, _, width, height), _ in pieces)
