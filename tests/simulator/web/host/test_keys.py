"""The page's keys, and tilt and shake where the browser has no sensor."""

from dataclasses import replace

import pytest

from engine import Button, Game, Layer, Vec
from simulator import Simulator
from simulator.device.profile import load_profile
from simulator.web.host.keys import PageKeys

NO_SENSOR = replace(load_profile("iphone-15"), hardware=(), simulated_motion=True)


class Marble(Layer):
    def on_add(self):
        self.shakes = 0

    def on_accelerate(self, acceleration):
        self.lean = acceleration.screen

    def on_shake(self):
        self.shakes += 1

    def on_render(self, canvas):
        canvas.draw(Button("Zap", anchor="top", key="z"))


class Visit:
    def __init__(self, game, profile=NO_SENSOR, handheld=False, **options):
        self.sim = Simulator(game, profile, **options)
        self.sim.step()
        self.keys = PageKeys(self.sim.session.device, self.sim.send, handheld=handheld)
        self.play(1)

    def play(self, frames):
        for _ in range(frames):
            self.keys.before_steps(1)
            self.sim.step()


@pytest.mark.parametrize("orientation", ["portrait", "landscape_left", "landscape_right"])
def test_the_arrows_a_drag_and_a_stick_tilt(orientation):
    visit = Visit(Game(Marble), orientation=orientation)
    marble = visit.sim.top
    assert (marble.device.has("accelerometer"), marble.lean) == (False, (0, 0))
    assert visit.keys.down("right")
    visit.play(10)
    assert marble.lean == (0.5, 0)
    visit.keys.release()
    finger = visit.sim.touch_down(200, 300)
    finger.move(200, 150)
    visit.play(20)
    assert marble.lean == (0, -0.5)
    finger.up()
    visit.keys.set_pad("", -1, 0)
    visit.play(20)
    assert marble.lean == (-0.5, 0)


def test_a_key_that_the_game_leaves_free_shakes():
    visit = Visit(Game(Marble))
    assert visit.keys.hint == "Press X to shake. Tilt with the arrow keys, or by dragging."
    assert [visit.keys.down(key) for key in "zxq"] == [True, True, False]
    visit.play(40)
    assert visit.sim.top.shakes == 1


def test_on_a_phone_three_fingers_shake():
    visit = Visit(Game(Marble), handheld=True)
    assert "three fingers" in visit.keys.hint
    for x in (50, 150, 250):
        visit.sim.touch_down(x, 400)
    visit.play(90)
    assert visit.sim.top.shakes == 1


def test_with_a_sensor_the_arrows_are_left_to_the_page():
    visit = Visit(Game(Marble), load_profile("iphone-15"))
    assert (visit.keys.down("left"), visit.keys.hint) == (False, "")


def test_cavern_is_flown_by_the_arrows_and_the_flight_replays(tmp_path):
    visit = Visit("cavern")
    for _ in range(2):  # "Fly", and then the briefing
        visit.keys.down("enter")
        visit.keys.up("enter")
        visit.play(40)
    ship = visit.sim.layer("Flight").ship
    for key, direction in (("right", Vec(1, 0)), ("up", Vec(0, -1))):
        start = ship.position
        visit.keys.down(key)
        visit.play(25)
        visit.keys.up(key)
        assert (ship.position - start).dot(direction) > 10
    replayed = Simulator.replay(visit.sim.save_recording(tmp_path / "flight.jsonl"))
    assert replayed.layer("Flight").ship.position == ship.position
