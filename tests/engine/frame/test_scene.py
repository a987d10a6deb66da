import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Button, Event, Game, Layer
from engine.frame.scene import KEYBOARD_COVERS, SUSPENDED, Locator, without_numbers
from simulator import Simulator


class Menu(Layer):
    def on_render(self, canvas):
        width = self.viewport.width
        canvas.text("Coin", -500, 20)
        canvas.text("Coin", 20, 20)
        canvas.text("Coin", width - 60, 20)
        canvas.text("Help", 20, 440)
        canvas.draw(Button("Play", rect=(width - 120, 100, 100, 50)))
        canvas.draw(Button("Shop", rect=(20, 200, 100, 50), enabled=False))


class Banner(Layer):
    def on_render(self, canvas):
        canvas.draw(Button("Close", rect=(180, 90, 140, 70)))


class Pause(Layer):
    event_filter = Event.TOUCH


def scene_of(sim):
    sim.step()
    return sim.session.device.scene


@pytest.fixture
def sim():
    with Simulator(Game(Menu)) as simulator:
        yield simulator


def test_a_scene_has_the_layers_controls_and_items_in_view(sim):
    scene = scene_of(sim)
    assert [layer.name for layer in scene.layers] == ["Menu"]
    assert [placed.name for placed in scene.controls] == ["Play", "Shop"]
    assert scene.texts == ["Coin", "Coin", "Help", "Play", "Shop"]
    assert len(scene.select("text", name="Coin".__eq__, hidden=True)) == 3
    assert [placed.name for placed in scene.touchable_controls] == ["Play"]


def test_reading_the_scene_never_makes_the_game_draw(sim):
    assert sim.session.device.scene.items == []
    assert sim.session.device.display_list is None


def test_a_scene_keeps_the_layers_as_they_stood(sim):
    before = scene_of(sim)
    sim.top.stack.push(Pause())
    after = scene_of(sim)
    assert before.obstacle(before.controls[0]) is None
    assert after.obstacle(after.controls[0]) == "the layer Pause blocks touches from reaching its layer, Menu"
    assert after.control_at(after.controls[0].point) is None


def test_a_control_that_lies_over_another_is_its_obstacle(sim):
    sim.top.stack.push(Banner())
    scene = scene_of(sim)
    play = scene.controls[0]
    assert scene.obstacle(play) == "the Button 'Close' of the layer Banner covers it"
    assert scene.obstacle(play, may_be_covered=True) is None
    assert scene.thing_at(play.point).name == "Close"


def test_the_keyboard_and_the_lock_screen_are_obstacles(sim):
    sim.top.device.keyboard.show()
    sim.wait(1)
    scene = scene_of(sim)
    [text] = scene.select("text", name="Help".__eq__)
    assert scene.obstacle(text) == KEYBOARD_COVERS
    assert "q" not in [name.lower() for name in scene.texts]
    sim.lock()
    assert scene_of(sim).obstacle(text) == SUSPENDED


def test_a_stored_locator_finds_the_same_thing_on_another_screen(sim):
    small = scene_of(sim)
    things = [small.controls[0], small.select("text")[1]]
    stored = json.dumps([small.locator(thing) for thing in things])
    with Simulator(Game(Menu), "ipad") as other:
        large = scene_of(other)
        for thing, values in zip(things, json.loads(stored), strict=True):
            found = large.locate(Locator(*values))
            assert (found.kind, found.name) == (thing.kind, thing.name)
            assert found.rect.x - thing.rect.x == pytest.approx(768 - 320, abs=1)
    assert small.locate(Locator("Menu", "text", "Coin", namesakes=4, ordinal=3)) is None
    assert small.locate(Locator("Banner", "text", "Coin")) is None


@settings(max_examples=30, derandomize=True)
@given(st.integers(), st.floats(-1e6, 1e6))
def test_a_text_is_the_same_whatever_its_numbers(score, seconds):
    assert without_numbers(f"Score {score:,} in {seconds:.1f} s.") == "Score # in # s."
