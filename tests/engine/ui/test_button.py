"""A button's markup, and a label apart from its text."""

from functools import partial

import pytest
from PIL import Image

from engine import Button, Game, Layer, PocketsimError
from simulator import Simulator
from tests.engine.text.conftest import write_font
from tests.engine.ui.conftest import showing
from tests.spies import play, spy


def test_labels_tell_apart_buttons_that_have_one_text(calls):
    def render(layer, canvas):
        for name, cell in zip(["Bow", "Axe"], layer.viewport.rows(2), strict=True):
            canvas.draw(Button("30", partial(calls.append, name), rect=cell, label=f"Buy {name}"))

    sim = play(spy(render=render))
    sim.tap("Buy Axe")
    sim.tap("Buy Bow")
    assert calls == ["Axe", "Bow"]
    assert sim.texts == ["30", "30"]


def test_a_labelled_button_stays_held_while_its_text_changes(calls):
    def render(layer, canvas):
        canvas.draw(Button(f"{layer.device.frame} left", partial(calls.append, "skip"), label="Skip"))

    sim = play(spy(render=render))
    sim.long_press("Skip")
    assert calls == ["skip"]


def test_markup_is_read_only_on_request():
    text = "[color=red]Buy[/color]"
    plain = Button(text, anchor="top")
    styled = Button(text, anchor="bottom", markup=True)
    sim = showing(plain, styled)
    assert sim.texts == [text, "Buy"]
    assert styled.preferred_size() == Button("Buy").preferred_size()


def test_a_long_text_with_markup_wraps_within_the_button():
    button = Button("[color=gold]Buy a very long[/color] bow today", rect=(20, 20, 110, 60), markup=True)
    sim = showing(button)
    text = sim.wait_for("Buy a very long bow today").rect
    assert text.width <= 110
    assert 25 < text.height <= 60


def test_a_button_of_one_picture_draws_it_and_is_named_after_it(tmp_path, calls):
    Image.new("RGBA", (16, 16), "red").save(tmp_path / "coin.png")

    class Shop(Layer):
        def on_render(self, canvas):
            canvas.draw(Button("[img=coin]", partial(calls.append, "coin"), markup=True))

    with Simulator(Game(Shop, assets=tmp_path)) as sim:
        sim.tap("coin")
        assert calls == ["coin"]
        assert tuple(sim.screenshot()[239, 160]) == (255, 0, 0)


def test_bad_markup_is_an_error_that_points_at_it():
    with pytest.raises(PocketsimError, match="never closed"):
        showing(Button("[b]Buy", markup=True))


def test_a_button_made_in_each_frame_does_nothing_if_it_is_disabled_under_the_finger(calls):
    def render(layer, canvas):
        canvas.draw(Button("Buy", partial(calls.append, "bought"), enabled=layer.device.frame < 4))

    sim = play(spy(render=render))
    sim.step()
    finger = sim.touch_down(160, 240)
    sim.step(5)
    finger.up()
    sim.step()
    assert calls == []


@pytest.mark.parametrize("rect", [None, (100, 100, 60, 30)])
def test_a_label_with_sizes_in_its_markup_lies_within_the_button(rect):
    sim = showing(Button("[size=36]Play on[/size]", markup=True, rect=rect))
    scene = sim.session.device.scene
    (text,) = scene.select("text")
    assert text.rect.intersection(scene.controls[0].rect) == pytest.approx(text.rect)
    assert text.rect.width > (45 if rect else 110)


@pytest.mark.parametrize(("rect", "lines"), [(None, 1), ((20, 100, 100, 60), 3)])
def test_a_japanese_label_is_given_room_and_wraps_without_spaces(tmp_path, rect, lines):
    text = "はじめからやりなおす"
    write_font(tmp_path / "japanese.ttf", text, advance=1000)
    sim = showing(Button(text, font="japanese", rect=rect), assets=tmp_path)
    (item,) = sim.session.device.scene.select("text")
    assert len(item.look.layout.lines) == lines
    assert item.look.layout.style.size == 18
