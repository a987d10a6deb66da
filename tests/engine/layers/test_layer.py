import re
from dataclasses import dataclass

import pytest

from engine import Camera, Event, Game, Joystick, Layer, Menu, Screen, Sprite
from tests.spies import play, spy, write_picture


def test_a_handler_takes_its_argument_or_none():
    class Play(Layer):
        frames = seconds = 0

        def on_update(self, dt):
            self.seconds += dt

        def on_render(self):
            self.frames += 1

    sim = play(Play)
    sim.step(30)
    assert (sim.top.frames, sim.top.seconds) == (30, pytest.approx(0.5))


@pytest.mark.parametrize(
    ("name", "function", "message"),
    [
        ("on_udpate", lambda self: None, "Did you mean on_update"),
        ("on_draw", lambda self: None, "Did you mean on_render"),
        ("on_touch", lambda self: None, "Did you mean on_touch_began"),
        ("on_collision", lambda self: None, "not a handler. Every on_. method name is reserved, so rename"),
        ("on_fire", lambda self: None, "Every on_\\* method name is reserved"),
        ("on_click", lambda self, x, y: None, r"takes one argument, touch.*def on_click\(self, touch\)"),
        ("on_add", lambda self, game: None, "takes no argument"),
        ("on_add", lambda: None, "has no self"),
        ("on_update", lambda dt: None, r"has no self.*def on_update\(self, dt\)"),
        ("on_update", lambda self, canvas: None, "draw in on_render"),
        ("on_update", lambda self: (yield), "cannot yield"),
        ("on_click", 3, "must be a method"),
    ],
)
def test_a_wrong_handler_fails_when_the_class_is_defined(name, function, message):
    with pytest.raises(TypeError, match=message):
        type("Play", (Layer,), {name: function})


def test_a_mixin_s_handlers_are_checked_and_called():
    class Counting:
        clicks = 0

        def on_click(self):
            self.clicks += 1

    class Play(Counting, Layer):
        on_ground = False  # an attribute is no handler

    sim = play(Play)
    sim.tap(1, 1)
    assert sim.top.clicks == 1
    with pytest.raises(TypeError, match="on_click"):
        type("Wrong", (type("Mixin", (), {"on_clik": lambda self: None}), Layer), {})


@pytest.mark.parametrize("name", ["stack", "viewport", "device", "random", "storage", "has_focus", "unload"])
def test_the_engine_s_names_cannot_be_reused(name):
    sim = play(spy())
    with pytest.raises(TypeError, match=f"Spy cannot set {name}.*my_{name}"):
        setattr(sim.top, name, [])
    with pytest.raises(TypeError, match=f"cannot set {name}"):
        type("Play", (Layer,), {name: []})


def test_a_layer_has_no_other_public_names():
    own = {name for name in dir(play(Layer).top) if not name.startswith(("_", "on_"))}
    assert own == {
        "event_filter", "stroke_templates", "stack", "viewport", "device", "random", "storage", "has_focus", "unload",
    }  # fmt: skip


def test_a_filter_must_be_flags():
    with pytest.raises(TypeError, match="It takes Event flags"):
        type("Play", (Layer,), {"event_filter": "all"})
    with pytest.raises(TypeError, match="It takes Event flags"):
        spy().event_filter = [Event.TOUCH]


def test_init_need_not_call_super():
    @dataclass
    class Level(Layer):
        number: int

        def on_click(self):
            self.stack += Level(self.number)
            return True

    sim = play(lambda: Level(3))
    sim.tap(1, 1)
    sim.tap(1, 1)
    assert [layer.number for layer in sim.layers] == [3, 3, 3]


def test_a_layer_that_is_empty_is_still_found():
    class Bag(Layer):
        def __len__(self):
            return 0

    sim = play(Bag)
    assert sim.layer("Bag") is sim.wait_for(Bag) is sim.top


def test_the_stack_is_not_there_in_init():
    class Play(Layer):
        def __init__(self):
            self.stack += Layer()

    with pytest.raises(TypeError, match=r"Move this line from __init__ to on_add"):
        play(Play)


def test_sets_of_engine_objects_keep_their_order(tmp_path):
    write_picture(tmp_path / "dot.png")

    class Play(Layer):
        def on_add(self):
            things = [thing for _ in range(9) for thing in (Sprite("dot"), Layer(), Camera(), Joystick(), Menu({}))]
            self.order = [things.index(thing) for thing in set(things)]

    first, second = play(Play, assets=tmp_path), play(Play, assets=tmp_path)
    assert first.top.order == second.top.order


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Game(), "needs a first layer"),
        (lambda: Game(dict), "dict is not a layer"),
        (lambda: Game("My game", Layer), "takes layer classes"),
        (lambda: Game(Layer, orientations=["landscpe"]), "Did you mean 'landscape'"),
        (lambda: Game(Layer, orientations=[]), "at least one orientation"),
    ],
)
def test_a_wrong_game_says_what_to_write(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_a_layer_s_private_names_are_the_game_s_too():
    assert [name for name in dir(Screen()) if re.match(r"_(?!_|abc|pocketsim)", name)] == []


def test_a_layer_may_be_a_frozen_dataclass():
    assert play(dataclass(frozen=True)(type("Still", (Layer,), {}))).layer_names == ["Still"]
