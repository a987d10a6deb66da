from dataclasses import replace

import numpy as np
import pytest

from engine import Animation, AssetError, Event, Frame, Image, Layer, PocketsimError
from tests.engine.assets.samples import flat, put
from tests.engine.assets.stage import Stage, stage
from tests.engine.graphics.pictures import showing


@pytest.fixture
def art(tmp_path):
    for number in (1, 2, 10):
        put(tmp_path / f"walk{number}.png", flat(4, 4, (number, 0, 0, 255)))
    put(tmp_path / "jump.png", flat(4, 4, (99, 0, 0, 255)))
    return tmp_path


def shown(sim, steps):
    """The number of the frame on the screen after each step."""
    return [sim.step() or sim.screenshot()[0, 0, 0] for _ in range(steps)]


@pytest.mark.parametrize("look_first", [False, True])
def test_frames_follow_simulated_time_in_natural_order(art, look_first):
    sim = stage(art, lambda: [Animation("walk*", fps=20)])
    if look_first:
        assert sim.screenshot()[0, 0, 0] == 1
    assert shown(sim, 11) == [1, 1, 1, 2, 2, 2, 10, 10, 10, 1, 1]


def test_it_does_not_drift(art):
    sim = stage(art, lambda: [Animation("walk*", fps=7)])
    sim.step(60 * 60 - 1)
    assert shown(sim, 2) == [10, 1]


def test_one_that_does_not_loop_holds_its_last_frame_and_ends_even_out_of_sight(art):
    sim = stage(art, lambda: [Animation("walk*", fps=30, loop=False)])
    (boom,) = sim.top.things
    assert shown(sim, 6) == [1, 1, 2, 2, 10, 10] and not boom.done
    assert shown(sim, 2) == [10, 10] and boom.done
    boom.play("walk*", loop=False)
    assert shown(sim, 1) == [1] and not boom.done
    sim.top.things = []
    sim.step(6)
    assert boom.done


def test_it_waits_to_be_drawn(art):
    sim = stage(art)
    with_no_audience = Animation([art / "walk1.png", art / "walk2.png"], fps=60, loop=False)
    sim.step(10)
    sim.top.things = [with_no_audience]
    assert shown(sim, 2) == [1, 2]


def test_it_pauses_with_its_layer(art):
    class Pause(Layer):
        event_filter = Event.UPDATE

    sim = stage(art, lambda: [Animation("walk*", fps=60)])
    assert shown(sim, 2) == [1, 2]
    sim.top.stack.push(Pause())
    assert shown(sim, 2) == [2, 2]
    sim.top.stack.pop()
    assert shown(sim, 2) == [10, 1]


def test_two_layers_can_draw_it(art):
    sim = stage(art, lambda: [Animation("walk*", fps=60)])
    things = sim.top.things
    sim.top.stack.push(Stage(lambda: things))
    assert shown(sim, 4) == [1, 2, 10, 1]


def test_play_restarts_only_for_other_frames_and_fps_changes_from_now_on(art):
    sim = stage(art, lambda: [Animation("walk*", fps=60)])
    (hero,) = sim.top.things
    sim.top.things.insert(0, lambda canvas: hero.play(wanted))
    wanted = "walk*"
    assert shown(sim, 2) == [1, 2]
    hero.fps = 0
    assert shown(sim, 2) == [2, 2]
    hero.fps, wanted = 30, ["jump", "walk10"]
    assert shown(sim, 3) == [99, 99, 10] and (hero.index, hero.image) == (1, "walk10")


def test_every_frame_is_charged_at_once(art):
    assert stage(art, lambda: [Animation("walk*")]).texture_bytes == 3 * 4 * 4 * 4


@pytest.mark.parametrize(
    ("frames", "fps", "kind", "message"),
    [
        ("run*", 1, AssetError, r"No image matches 'run\*'"),
        (["walk1", "walk3"], 1, AssetError, "no image 'walk3'"),
        (3, 1, TypeError, "takes a pattern"),
        ("walk*", -1, ValueError, "fps is -1"),
        ("walk*", "12", ValueError, "fps is '12'"),
    ],
)
def test_mistakes_fail_where_it_is_made(art, frames, fps, kind, message):
    with pytest.raises(kind, match=message) as caught:
        stage(art, lambda: [Animation(frames, fps=fps)])
    assert isinstance(caught.value, PocketsimError)


def test_with_no_fps_each_frame_lasts_as_its_atlas_says():
    frames = [
        replace(Frame.whole(Image(np.full((2, 2), shade, np.uint8))), duration=seconds)
        for shade, seconds in ((1, 0.05), (2, 0.2), (3, None))
    ]
    sim = showing(lambda: Animation(frames, 1, 1, fps=None))
    shades = [(sim.screenshot()[0, 0, 0], sim.step())[0] for _ in range(23)]
    assert shades == [1] * 3 + [2] * 12 + [3] * 5 + [1] * 3
