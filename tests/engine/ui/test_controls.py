import itertools

import pytest

from engine import Button, Event, Joystick, Layer, Menu, PauseOverlay
from tests.spies import ORIENTATIONS, TOUCHES, play, spy


def showing(*things, **options):
    sim = play(spy(*TOUCHES, render=lambda layer, canvas: canvas.draw(things)), **options)
    sim.step()
    return sim


@pytest.fixture
def presses():
    return []


@pytest.fixture
def button(presses):
    return Button("Fire", lambda: presses.append(1), anchor="bottom_right")


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_a_button_keeps_to_its_corner_and_takes_its_own_touches(button, presses, orientation):
    sim = showing(button)
    sim.rotate(orientation)
    sim.tap(sim.viewport.right - 20, sim.viewport.bottom - 20)
    sim.tap("Fire")
    assert presses == [1, 1]
    assert set(sim.top.heard) == {"render"}


def test_sliding_off_a_button_or_being_cancelled_is_no_press(button, presses):
    sim = showing(button)
    sim.drag("Fire", (10, 10))
    sim.touch_down("Fire").cancel()
    sim.step()
    assert (presses, button.held) == ([], False)


def test_a_covered_button_does_not_fire_when_its_finger_lifts(button, presses):
    sim = showing(button)
    finger = sim.touch_down("Fire")
    sim.step()
    assert button.held
    sim.top.stack += spy(blocks=Event.TOUCH)
    finger.up()
    sim.step()
    assert (presses, button.held) == ([], False)


def test_a_disabled_button_does_nothing(button, presses):
    button.enabled = False
    showing(button).tap("Fire")
    assert presses == []


def test_a_button_made_anew_in_each_frame_works_under_a_transform(presses):
    def draw(layer, canvas):
        with canvas.transform(100, 200, rotation=90, scale=2):
            canvas.draw(Button("Go", lambda: presses.append(1), rect=(0, 0, 50, 44)))

    sim = play(spy(render=draw))
    sim.tap("Go")
    sim.tap(25, 22)
    assert presses == [1]


@pytest.mark.parametrize("orientation", ["portrait", "landscape"])
@pytest.mark.parametrize("count", [1, 3, 8])
def test_a_menu_fits_any_orientation(presses, orientation, count):
    names = [f"Level {number}" for number in range(count)]
    menu = Menu({name: lambda name=name: presses.append(name) for name in names}, title="Levels")
    sim = showing(menu, orientation=orientation)
    places = [sim.wait_for(name).rect for name in ["Levels", *names]]
    assert all(place == pytest.approx(sim.viewport.inset(5).intersection(place)) for place in places)
    assert not any(first.overlaps(second) for first, second in itertools.combinations(places, 2))
    for name in names:
        sim.tap(name)
    assert presses == names


def test_a_joystick_and_a_button_are_held_together(button):
    stick = Joystick()
    sim = showing(stick, button, orientation="landscape")
    thumb = sim.touch_down(68, 252)
    sim.step()
    assert stick.vector == (0, 0)
    thumb.move(300, 252)
    sim.touch_down("Fire")
    sim.step()
    assert (stick.vector, button.held) == ((1, 0), True)
    sim.call()
    assert (stick.vector, button.held) == ((0, 0), False)


def test_the_pause_overlay_freezes_until_it_is_tapped():
    game = spy("update", click=lambda layer, _: layer.stack.push(PauseOverlay()))
    sim = play(Layer, game)
    sim.tap(5, 5)
    heard = game.heard
    sim.step(10)
    assert (game.heard, sim.texts) == (heard, ["Paused", "Tap to resume"])
    sim.tap(5, 5)
    assert (sim.top, game.heard.count("click")) == (game, 1)


@pytest.mark.parametrize("key", ["enter", "escape", "pad_a", "pad_start"])
def test_the_key_that_paused_resumes_only_when_it_is_pressed_again(key):
    seen = []
    game = spy(
        key_down=lambda layer, _: layer.stack.push(PauseOverlay()),
        update=lambda layer, _: seen.extend(layer.device.keys),
    )
    sim = play(game)
    sim.press(key, seconds=0.5)
    sim.press("a")
    sim.step(5)
    assert sim.layer_names == ["Spy", "PauseOverlay"]
    sim.press(key)
    sim.step(5)
    assert (sim.top, seen) == (game, [])


def test_a_key_does_not_resume_from_an_overlay_that_takes_taps_in_its_own_way():
    class GameOver(PauseOverlay):
        def on_click(self, touch):
            self.title = "Tapped"

    sim = play(Layer, GameOver)
    sim.step()
    sim.press("enter")
    assert sim.layer_names == ["Layer", "GameOver"]


def test_a_key_does_not_resume_from_an_overlay_under_a_dialog():
    sim = play(Layer, PauseOverlay, spy(blocks=Event.TOUCH))
    sim.step()
    sim.press("enter")
    assert sim.layer_names == ["Layer", "PauseOverlay", "Spy"]


def test_a_button_is_drawn_anew_when_its_look_changes(button):
    sim, pictures = showing(button), set()
    for name, value in [("text", "Fire"), ("text", "Hire"), ("color", "red"), ("enabled", False), ("size", 12)]:
        setattr(button, name, value)
        sim.step()
        first = sim.screenshot()
        sim.step()
        assert (sim.screenshot() == first).all()
        pictures.add(first.tobytes())
    assert (len(pictures), sim.texts) == (5, ["Hire"])


def test_controls_rest_while_a_layer_above_keeps_them_from_being_drawn(presses):
    stick = Joystick()
    sim = showing(Button("Fire", lambda: presses.append(1), key="space"), stick)
    sim.top.stack.push(spy(blocks=Event.RENDER))
    sim.tap(160, 240)
    sim.press("space")
    sim.key_down("right")
    assert (presses, stick.vector) == ([], (0, 0))
    assert "click" in sim.layers[0].heard
    sim.top.stack.pop()
    sim.tap(160, 240)
    assert (presses, stick.vector) == ([1], (1, 0))
