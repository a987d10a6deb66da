import numpy as np
import pytest

from engine import Event, Particles, PocketsimError
from tests.engine.collision.scenes import SQUARE
from tests.engine.graphics.pictures import assert_only, showing
from tests.spies import play, spy


def emitting(*place, seed=0, **options):
    sim = showing(lambda: Particles(SQUARE, *place, **options), seed=seed)
    return sim, sim.top.thing


def test_it_emits_at_its_rate_and_each_lives_its_life():
    sim, sparks = emitting(rate=20, life=2)
    counts = [sim.wait(1) or sparks.count for _ in range(4)]
    assert counts[0] == 20 and counts[2] == counts[3] == pytest.approx(40, abs=1)
    assert sparks.positions.shape == (sparks.count, 2)


def test_stop_lets_the_living_finish():
    sim, sparks = emitting(life=1)
    sim.wait(0.5)
    sparks.stop()
    sim.wait(0.4)
    assert (sparks.count, sparks.done) == (15, False)
    sim.wait(0.6)
    assert (sparks.count, sparks.done) == (0, True)
    sparks.start()
    sim.wait(0.1)
    assert sparks.count == 3


def test_a_duration_ends_it():
    sim, sparks = emitting(rate=60, duration=0.5, life=9)
    sim.wait(2)
    assert sparks.count == 30


def test_gravity_mode_follows_a_parabola():
    sim, sparks = emitting(100, 200, rate=0, angle=-90, speed=100, gravity=(40, 200), life=5)
    sparks.emit(1)
    sim.wait(1)
    np.testing.assert_allclose(sparks.positions, [(100 + 20 * 61 / 60, 200 - 100 + 100 * 61 / 60)], atol=0.01)


def test_radial_mode_circles_the_emitter():
    sim, sparks = emitting(100, 200, rate=0, angle=0, radius=80, end_radius=0, orbit=90, life=2)
    sparks.emit(1)
    np.testing.assert_allclose(sparks.positions, [(180, 200)])
    sim.wait(1)
    np.testing.assert_allclose(sparks.positions, [(100, 240)], atol=0.01)


def test_size_and_colour_change_over_a_life():
    sim, sparks = emitting(50, 60, rate=0, speed=0, size=10, end_size=30, color="red", end_color="blue", end_alpha=1)
    sparks.emit(1)
    sim.wait(0.5)
    picture = sim.screenshot()
    assert_only(picture, np.full((20, 20, 3), picture[60, 50]), 40, 50)
    np.testing.assert_allclose(picture[60, 50], (128, 0, 128), atol=1)
    assert sim.texture_bytes == 4 * 4 * 4


def test_particles_stay_behind_when_the_emitter_moves():
    sim, sparks = emitting(rate=60, speed=0)
    for step in range(1, 4):
        sparks.x = 10 * step
        sim.step()
    assert sparks.positions[:, 0].tolist() == [10, 20, 30]


def test_a_burst_takes_places_velocities_and_options_of_its_own():
    sim, sparks = emitting(rate=0, speed=0, max_count=3)
    sparks.emit(2, [(10, 10), (20, 20)], velocity=(60, 0), life=0.5)
    sparks.emit(5, (30, 30))
    sim.step(10)
    np.testing.assert_allclose(sparks.positions, [(20, 10), (30, 20), (30, 30)], atol=1e-4)
    sim.wait(0.5)
    assert (sparks.count, sparks.life) == (1, 1)


def test_it_is_seeded_by_the_launch_and_leaves_the_games_generator_alone():
    def run(seed):
        sim, sparks = emitting(seed=seed)
        sim.wait(1)
        return sparks.positions.tolist(), sim.top.random.random()

    assert run(1) == run(1) and run(1)[0] != run(2)[0]
    assert run(1)[1] == play(spy(), seed=1).top.random.random()


def test_it_starts_when_first_drawn_runs_out_of_sight_and_pauses_with_its_layer():
    layer = spy(render=lambda layer, canvas: canvas.draw(layer.shown))
    sim, sparks, layer.shown = play(layer), Particles(SQUARE, rate=60, life=99), []
    sim.wait(1)
    layer.shown = [sparks]
    sim.step(11)
    assert sparks.count == 10
    layer.shown = []
    sim.step(10)
    assert sparks.count == 20
    layer.stack += spy(blocks=Event.UPDATE)
    sim.step(10)
    assert sparks.count == 20


def test_advance_runs_ahead():
    sparks = Particles(SQUARE, rate=10, life=5)
    sparks.advance(2)
    assert sparks.count == 20


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sped": 1}, "Did you mean 'speed'"),
        ({"rate": -1}, "rate is -1"),
        ({"life": float("nan")}, "life is nan"),
        ({"gravity": 10}, r"takes \(x, y\)"),
        ({"size": (1, 2, 3)}, "lowest, highest"),
        ({"max_count": 10**9}, "100,000"),
        ({"color": "rde"}, "not a colour"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(PocketsimError, match=message):
        Particles(SQUARE, **options)


@pytest.mark.parametrize("form", [list, np.array])
def test_a_colour_that_is_changed_in_place_and_assigned_again_takes_effect(form):
    color = form([255, 0, 0])
    sparks = Particles("starter/spark", rate=0, speed=0, color=color)
    sim = play(spy(render=lambda layer, canvas: canvas.draw(sparks)))
    sparks.emit(1)
    color[:] = 0, 0, 255
    sparks.color = color
    sparks.emit(1)
    sim.step()
    assert [item.color[:3] for item in sim.session.device.scene.select("sprite")] == [(255, 0, 0), (0, 0, 255)]
