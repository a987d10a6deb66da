"""Which simulator a call between steps belongs to."""

import pytest

from engine import Game, Layer, Sound, Sprite, Timer, Tween
from simulator import Simulator
from tests.spies import play, spy, write, write_picture, write_sound

GAME = """
    from engine import Game, Layer, Sound, Sprite, Timer

    def beep():
        Sound("pop").play()

    class Play(Layer):
        ticks = 0

        def on_add(self):
            self.pop, self.ship = Sound("pop"), Sprite("ship")
            self.later = lambda: Timer(0.1, self.tick)

        def tick(self):
            self.ticks += 1

        def fire(self):
            Sound("pop").play()
            Timer(0.1, lambda: self.tick())
            return Sprite("ship")

    game = Game(Play)
"""


@pytest.fixture
def pair(tmp_path):
    """Two games with art of their own. The second has run last."""
    simulators = []
    for name, side in (("one", 16), ("two", 32)):
        write_picture(tmp_path / name / "ship.png", (side, side))
        write_sound(tmp_path / name / "pop.wav")
        simulators.append(Simulator(write(tmp_path / name / "game.py", GAME)))
    return simulators


def test_a_layer_s_method_uses_its_own_simulator(pair):
    one, two = pair
    assert one.top.fire().width == 16
    two.wait(1)
    assert (one.sounds, two.sounds, one.top.ticks) == (["pop"], [], 0)
    one.wait(1)
    assert one.top.ticks == 1


@pytest.mark.parametrize("play_it", [lambda sim: sim.module.beep(), lambda sim: sim.top.pop.play()])
def test_so_do_its_module_s_functions_and_its_sounds(pair, play_it):
    one, two = pair
    play_it(one)
    assert (one.sounds, two.sounds) == (["pop"], [])


@pytest.mark.parametrize(
    "start",
    [
        lambda layer: layer.later(),
        lambda layer: Timer(0.1, layer.tick),
        lambda layer: Tween(layer.ship, 0.1, x=9, then=layer.tick),
    ],
)
def test_a_timer_for_a_layer_runs_in_that_layer_s_simulator(pair, start):
    one, two = pair
    start(one.top)
    two.wait(1)
    assert one.top.ticks == 0
    one.wait(1)
    assert one.top.ticks == 1


def test_two_simulators_of_one_game_object_are_kept_apart(tmp_path):
    write_sound(tmp_path / "pop.wav")

    class Play(Layer):
        def fire(self):
            Sound("pop").play()

    game = Game(Play, assets=tmp_path)
    one, two = Simulator(game), Simulator(game)
    one.top.fire()
    assert (one.sounds, two.sounds) == (["pop"], [])


def test_a_test_s_own_sprites_and_timers_go_to_the_open_simulator_that_ran_last(pair):
    one, two = pair
    assert Sprite("ship").width == 32
    one.step()
    with play(Layer):
        pass
    fired = []
    Timer(0.1, lambda: fired.append(Sprite("ship").width))
    two.wait(1)
    one.wait(1)
    assert fired == [16]


def test_with_none_open_they_go_to_the_one_that_was_closed_last(pair):
    one, two = pair
    two.close()
    one.close()
    assert Sprite("ship").width == 16


def test_a_timer_started_by_a_layer_s_method_ends_with_that_layer():
    class Fuse(Layer):
        def light(self):
            Timer(0.1, lambda: fired.append(1))

    fired, fuse = [], Fuse()
    sim = play(fuse, spy())
    fuse.light()
    fuse.stack -= fuse
    sim.wait(1)
    assert fired == []
