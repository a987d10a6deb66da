import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import (
    Animation,
    Button,
    Camera,
    Event,
    Group,
    Image,
    Joystick,
    Layer,
    NineSlice,
    Particles,
    Slider,
    Sprite,
    Timer,
    Tween,
    Vec,
)
from engine.layers.interpolation import LIMITS
from tests.spies import play, spy


def starting(start):
    return play(spy(add=lambda layer, _: start()))


def dot():
    return Sprite(Image(np.full((4, 4, 4), 255, np.uint8)), 100, 50)


def xs(sim, thing, frames):
    seen = []
    for _ in range(frames):
        sim.step()
        seen.append(round(thing.x, 6))
    return seen


@pytest.mark.parametrize("ease", ["linear", "in", "out", "in_out", "back", "bounce", "elastic"])
def test_a_tween_ends_exactly_and_then_calls_once(ease):
    thing, ended = SimpleNamespace(x=0.1), []
    sim = starting(lambda: Tween(thing, 0.5, x=0.7, ease=ease, then=lambda: ended.append(sim.frame)))
    sim.step(29)
    assert thing.x == pytest.approx(0.7, abs=0.05)
    sim.step(10)
    assert (thing.x, ended) == (0.7, [30])


def test_a_tween_moves_numbers_points_and_colours_after_its_delay():
    thing = SimpleNamespace(x=0, position=Vec(0, 0), color="black")
    sim = starting(lambda: Tween(thing, 1, x=10, position=(20, 40), color=(200, 0, 100), ease="linear", delay=1))
    sim.step(90)
    assert (thing.x, thing.position, thing.position.x, thing.color[:3]) == (5, (10, 20), 10, (100, 0, 50))


def test_a_later_tween_takes_over_only_the_attributes_that_it_names():
    thing, sim = SimpleNamespace(x=0, y=0), play(Layer)
    Tween(thing, 1, x=100, y=100)
    sim.step(5)
    Tween(thing, 0.1, x=-1)
    sim.wait(1)
    assert (thing.x, thing.y) == (-1, 100)


@pytest.mark.parametrize(
    ("slow", "fast", "end"),
    [
        ({"position": (20, 90)}, {"x": 280}, (280, 90)),
        ({"position": (20, 90)}, {"y": 10}, (20, 10)),
        ({"x": 20, "y": 90}, {"position": (280, 10)}, (280, 10)),
    ],
)
def test_position_is_the_same_value_as_x_and_y(slow, fast, end):
    sim, sprite = play(Layer), dot()
    Tween(sprite, 2, **slow)
    Tween(sprite, 0.25, **fast)
    sim.wait(3)
    assert sprite.position == end


@given(st.lists(st.tuples(st.sampled_from(["x", "position"]), st.integers(0, 1), st.integers(0, 12)), min_size=1))
def test_the_later_tween_wins_whatever_its_name_or_layer(tweens):
    sim, sprite = play(Layer, Layer), dot()
    for index, (name, layer, frames) in enumerate(tweens):
        Tween(sprite, frames / 60, layer=sim.layers[layer], **{name: index if name == "x" else (index, 0)})
        sim.step(frames % 3)
    sim.step(13)
    assert sprite.x == len(tweens) - 1


def test_a_paused_layer_s_tween_does_not_undo_a_later_one():
    thing, game, pause = SimpleNamespace(x=0), spy(), spy(blocks=Event.UPDATE)
    sim = play(game)
    Tween(thing, 1, x=100)
    game.stack += pause
    Tween(thing, 0.1, x=-5)
    sim.wait(0.5)
    game.stack -= pause
    sim.wait(2)
    assert thing.x == -5


def test_a_tween_made_in_init_takes_part_in_the_same_rule():
    thing = SimpleNamespace(x=0)

    class Intro(Layer):
        def __init__(self):
            Tween(thing, 1, x=100, layer=self)

    sim = play(Intro())
    sim.step()
    Tween(thing, 0.1, x=-5)
    sim.wait(2)
    assert thing.x == -5


@pytest.mark.parametrize(
    ("options", "path", "ends_at"),
    [
        ({"repeat": 1}, [1, 2, 3, 1, 2, 3, 3, 3], [6]),
        ({"yoyo": True}, [1, 2, 3, 2, 1, 0, 0, 0], [6]),
        ({"yoyo": True, "repeat": True}, [1, 2, 3, 2, 1, 0, 1, 2], []),
        ({"repeat": True, "delay": 2 / 60}, [0, 0, 1, 2, 3, 1, 2, 3], []),
    ],
)
def test_repeat_and_yoyo(options, path, ends_at):
    sim, thing, ended = play(Layer), SimpleNamespace(x=0), []
    Tween(thing, 3 / 60, x=3, ease="linear", then=lambda: ended.append(sim.frame), **options)
    assert (xs(sim, thing, 8), ended) == (path, ends_at)


def test_an_endless_tween_ends_when_it_is_taken_over():
    sim, thing = play(Layer), SimpleNamespace(x=0)
    endless = Tween(thing, 0.1, x=3, repeat=True)
    Tween(thing, 0.1, x=9)
    sim.wait(1)
    assert (endless.done, thing.x) == (True, 9)


def test_elastic_overshoots_and_swings_back():
    sim, thing = play(Layer), SimpleNamespace(x=0)
    Tween(thing, 1, x=100, ease="elastic")
    path = xs(sim, thing, 60)
    assert 130 < max(path) < 140 and min(path[path.index(max(path)) :]) < 90


def test_a_sequence_plays_its_steps_without_a_gap():
    sim, thing = play(Layer), SimpleNamespace(x=0)
    last = Tween(thing, 2 / 60, x=2, ease="linear").then(thing, 2 / 60).then(thing, 2 / 60, x=10, ease="linear")
    assert (xs(sim, thing, 7), last.done) == ([1, 2, 2, 2, 6, 10, 10], True)


@pytest.mark.parametrize("cancelled", [0, 1, 2])
def test_cancelling_any_step_cancels_the_sequence(cancelled):
    sim, thing = play(Layer), SimpleNamespace(x=0)
    steps = [Tween(thing, 2 / 60, x=2, ease="linear")]
    for x in (4, 6):
        steps.append(steps[-1].then(thing, 2 / 60, x=x, ease="linear"))
    sim.step(3)
    steps[cancelled].cancel()
    assert xs(sim, thing, 5) == [3] * 5 and all(step.done for step in steps)


def test_a_later_tween_takes_over_from_a_whole_sequence():
    sim, thing = play(Layer), SimpleNamespace(x=0)
    Tween(thing, 0.2, x=2).then(thing, 0.2, x=4)
    Timer(0.1, lambda: Tween(thing, 0.05, x=-1))
    sim.wait(1)
    assert thing.x == -1


PICTURE = Image(np.full((32, 32, 3), 255, np.uint8))
OVERSHOOTS = [
    (lambda: Camera(zoom=4), "zoom", 0.001),
    (lambda: Button("Go", size=40), "size", 1),
    (lambda: Button("Go", rect=(0, 0, 200, 200)), "rect", (0, 0, 1, 1)),
    (lambda: Joystick(), "radius", 0),
    (lambda: Animation([PICTURE, PICTURE]), "fps", 0),
    (lambda: NineSlice(PICTURE, (0, 0, 90, 90), 15), "border", 0),
    (lambda: NineSlice(PICTURE, (0, 0, 90, 90), 0), "border", (15, 15, 15, 15)),
    (lambda: Particles(PICTURE), "rate", 0),
    (lambda: Particles(PICTURE, life=(1, 2)), "life", (0, 0)),
    (lambda: Particles(PICTURE, drag=3), "drag", 0),
    (lambda: Particles(PICTURE, duration=3), "duration", 0),
    (lambda: Particles(PICTURE), "max_count", 0),
    (lambda: Slider("Volume", rect=(0, 0, 200, 44)), "value", 1),
    (lambda: Slider("Volume", rect=(0, 0, 200, 44)), "maximum", 0.01),
    (lambda: Sprite(PICTURE), "alpha", 0),
    (lambda: Group(Sprite(PICTURE)), "alpha", 0),
    (lambda: Sprite(PICTURE, color=(255, 0, 0)), "color", (0, 255, 0, 0)),
]


@pytest.mark.parametrize("ease", ["back", "elastic"])
@pytest.mark.parametrize(("make", "name", "end"), OVERSHOOTS)
def test_an_overshoot_stops_at_what_the_value_can_be(make, name, end, ease):
    thing = make()

    def render(layer, canvas):
        if isinstance(thing, Camera):
            with thing.view(canvas):
                canvas.rect((0, 0, 20, 20))
        else:
            canvas.draw(thing)

    sim = play(spy(render=render))
    Tween(thing, 0.25, ease=ease, **{name: end})
    for _ in range(16):
        sim.step()
        assert 0 <= np.min(getattr(thing, name)) <= np.max(getattr(thing, name)) <= (255 if name == "color" else 10_000)
    assert getattr(thing, name) == end


def test_a_games_own_attribute_may_overshoot():
    class Enemy(Sprite):
        rate = 1

    sim, enemy = play(spy()), Enemy(PICTURE)
    Tween(enemy, 1, rate=0, ease="back")
    sim.step(36)
    assert enemy.rate < 0


def test_every_limit_is_for_one_of_the_engines_classes():
    source = "".join(path.read_text("utf-8") for path in Path(engine.__file__).parent.rglob("*.py"))
    assert set(LIMITS) <= set(re.findall(r"^class (\w+)", source, re.MULTILINE))


@pytest.mark.parametrize("opaque", ["white", "#fff", (255, 255, 255), [255, 255, 255], np.array([255, 255, 255])])
@pytest.mark.parametrize("clear", ["#ffffff00", (255, 255, 255, 0), [255, 255, 255, 0]])
def test_colours_with_and_without_alpha_fade(opaque, clear):
    sim = play(spy())
    things = SimpleNamespace(leaving=opaque, arriving=clear)
    Tween(things, 1, leaving=clear, arriving=opaque, ease="linear")
    sim.step(30)
    assert things.leaving == things.arriving == (255, 255, 255, 127.5)


@pytest.mark.parametrize(
    "pulses",
    [
        [{"scale": 1.3}] * 3,
        [{"color": "red"}] * 3,
        [{"position": (30, 40)}, {"x": 50}, {"position": (0, 0)}, {"y": 9}],
        [{"scale": 2, "repeat": True}, {"scale": 3, "repeat": 1}],
    ],
)
def test_a_yoyo_that_is_started_again_ends_at_rest(pulses):
    sim, sprite = play(spy()), Sprite(PICTURE, 10, 20)
    for pulse in pulses:
        Tween(sprite, 0.15, yoyo=True, **pulse)
        sim.step(5)
    sim.wait(1)
    assert (sprite.position, sprite.scale, sprite.color) == ((10, 20), 1, "white")


def test_a_yoyo_comes_back_to_a_value_that_the_game_has_just_set():
    sim, sprite = play(spy()), Sprite(PICTURE, 10, 20)
    Tween(sprite, 0.15, x=30, yoyo=True)
    sim.step(5)
    sprite.x = 100
    Tween(sprite, 0.15, x=120, yoyo=True)
    sim.wait(1)
    assert sprite.x == 100


@pytest.mark.parametrize(
    "end", [SimpleNamespace(x=60, y=30), np.array([60, 30]), [60, 30]], ids=["xy", "array", "list"]
)
def test_a_position_goes_to_any_kind_of_point(end):
    sim = play(spy())
    ship = Sprite("starter/ship")
    Tween(ship, 0.2, position=end, ease="linear")
    sim.step(6)
    assert ship.position == (30, 15)
    sim.step(6)
    assert ship.position == (60, 30)


def test_a_sprite_goes_to_a_touch():
    ship = Sprite("starter/ship")
    sim = play(spy(click=lambda layer, touch: Tween(ship, 0.2, position=touch)))
    sim.tap(100, 200)
    sim.wait(0.3)
    assert ship.position == (100, 200)


@pytest.mark.parametrize("form", [list, np.array])
def test_a_batch_s_arrays_move_evenly_and_come_back(form):
    sim = play(spy())
    batch = engine.SpriteBatch("starter/star", 2)
    dark = np.full((2, 4), 55, np.uint8)
    Tween(batch, 0.2, positions=form([(60, 30), (12, 0)]), colors=dark, ease="linear", yoyo=True)
    sim.step(6)
    assert batch.positions == pytest.approx(np.array([(30, 15), (6, 0)]))
    assert batch.colors == pytest.approx(np.full((2, 4), 155), abs=1)
    sim.step(18)
    assert not batch.positions.any() and (batch.colors == 255).all()


@pytest.mark.parametrize(("start", "end"), [(None, 4), (1, None), (np.zeros(2), np.zeros(5))], ids=str)
def test_values_with_nothing_between_them_are_named(start, end):
    sim = play(spy())
    Tween(SimpleNamespace(reach=start), 0.2, reach=end)
    with pytest.raises(engine.UsageError, match=r"The reach of .* cannot be tweened from"):
        sim.step()


def test_an_attribute_that_cannot_be_set_is_refused_on_the_tween_s_line():
    with play(spy()), pytest.raises(engine.UsageError, match=r"The width of <Sprite .*> cannot be set"):
        Tween(Sprite("starter/ship"), 1, width=100)
