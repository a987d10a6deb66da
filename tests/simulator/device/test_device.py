import pytest

from engine import Button, Layer, PauseOverlay, Sound
from simulator import Simulator
from tests.spies import LIFE, TOUCHES, play, spy, write, write_sound


def interrupted(device, *steps):
    layer = spy(*LIFE, *TOUCHES)
    sim = play(layer, device=device)
    sim.touch_down(5, 5)
    for step in steps:
        getattr(sim, step)()
    assert layer.heard[:3] == ["add", "touch_began", "touch_cancelled"]
    return layer.heard[3:], sim.running


@pytest.mark.parametrize(
    ("device", "steps", "heard", "running"),
    [
        ("iphone", ["home"], ["terminate"], False),
        ("iphone-3g", ["home"], ["terminate"], False),
        ("iphone", ["lock", "resume"], ["suspend", "resume"], True),
        ("iphone", ["call", "lock", "resume", "resume"], ["suspend", "resume"], True),
        ("iphone", ["call", "answer"], ["suspend", "terminate"], False),
        ("iphone", ["memory_warning"], ["memory_warning"], True),
        ("iphone-4", ["home", "resume"], ["suspend", "resume"], True),
        ("iphone-4", ["call", "answer", "resume"], ["suspend", "resume"], True),
        ("iphone-4", ["home", "memory_warning"], ["suspend"], True),
    ],
)
def test_interruptions_arrive_as_that_system_sends_them(device, steps, heard, running):
    assert interrupted(device, *steps) == (heard, running)


def test_a_game_runs_on_behind_a_call_but_gets_no_input():
    layer = spy("update", "accelerate", "input", *TOUCHES)
    sim = play(layer)
    sim.call()
    sim.tap(5, 5)
    assert (layer.heard, layer.has_focus) == (["update"] * 3, False)


def test_a_game_in_the_background_is_frozen_and_learns_of_a_rotation_on_return():
    layer = spy("update", "rotate", "resume")
    sim = play(layer, device="iphone-4")
    sim.home()
    sim.rotate("landscape")
    sim.step(10)
    sim.resume()
    assert layer.heard == ["resume", "rotate", "update"]


def test_relaunch_runs_the_module_afresh_with_what_it_stored(tmp_path):
    source = """
        from engine import Game, Layer
        taps = []
        class Play(Layer):
            def on_click(self):
                taps.append(1)
            def on_terminate(self):
                self.storage["taps"] = self.storage.get("taps", 0) + len(taps)
        game = Game(Play)
    """
    sim = Simulator(write(tmp_path / "game.py", source), storage={"taps": 10})
    sim.double_tap(5, 5)
    sim.home()
    sim.relaunch()
    assert (sim.running, sim.module.taps, sim.top.storage) == (True, [], {"taps": 12})


def test_an_interruption_that_cannot_happen_says_what_to_call():
    sim = play(spy())
    with pytest.raises(TypeError, match=r"sim\.call\(\)"):
        sim.answer()
    sim.home()
    with pytest.raises(TypeError, match=r"sim\.relaunch\(\)"):
        sim.resume()


def test_on_suspend_can_pause_a_game_unless_it_is_paused_already():
    sim = play(spy(suspend=lambda layer, _: layer.has_focus and layer.stack.push(PauseOverlay())))
    for _ in range(2):
        sim.call()
        sim.resume()
    assert sim.layer_names == ["Spy", "PauseOverlay"]


def test_a_misspelt_attribute_of_the_device_names_the_nearest():
    device = play(spy()).top.device
    assert not hasattr(device, "foo")
    with pytest.raises(AttributeError, match="Did you mean 'vibrate'"):
        device.vibrat()


def test_effects_list_what_changed_in_each_frame(tmp_path):
    def act(layer, _):
        Sound("pop", 0.5).play()
        layer.device.vibrate()
        layer.device.keyboard.show()
        layer.storage.update(same=1, bag=[])
        del layer.storage["old"]

    write_sound(tmp_path / "pop.wav")
    sim = play(spy(click=act), assets=tmp_path, storage={"same": 1, "old": 2})
    device = sim.session.device
    sim.tap(5, 5)
    (kind, name, command), *others = device.effects
    assert (kind, name, command.volume, command.loop) == ("sound", "pop", 0.5, False)
    assert tuple(others) == (
        ("vibrate", "", None),
        ("keyboard", "", True),
        ("delete", "old", None),
        ("store", "bag", []),
    )
    sim.step()
    assert device.effects == ()
    sim.storage["bag"].append("owl")
    sim.step()
    assert device.effects == (("store", "bag", ["owl"]),)


def test_what_the_first_layer_makes_hashes_alike_in_every_launch():
    class First(Layer):
        def __init__(self):
            self.button = Button("Go", print, rect=(0, 0, 50, 50))

    assert hash(play(First).top.button) == hash(play(First).top.button)
