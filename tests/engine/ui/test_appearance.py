import math

import numpy as np
import pytest

from engine import Button, Control, Joystick, Menu, NineSlice, PauseOverlay, PocketsimError, Rect, ScrollView, Sprite
from tests.engine.ui.conftest import showing
from tests.spies import drawing, play, write_picture


def box(mask):
    rows, columns = np.nonzero(mask)
    return Rect(columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)


@pytest.fixture
def icon(tmp_path):
    return write_picture(tmp_path / "gear.png", (60, 48), "blue")


@pytest.mark.parametrize(
    "make",
    [
        lambda **style: Button("ПРОДОЛЖИТЬ МИССИЮ", **style),
        lambda **style: Button("W" * 60, **style),
        lambda **style: Button("Waiting for player", rect=(110, 200, 100, 44), **style),
        lambda **style: Button("One\ntwo\nthree\nfour", **style),
        lambda **style: Button("Huge", size=90, rect=(110, 200, 100, 30), **style),
        lambda **style: Menu({"Restore all of my earlier purchases now": None}, **style),
    ],
)
def test_a_label_stays_within_its_button(make):
    pixels = showing(make(color="blue", text_color="red")).screenshot()
    label, face = box(pixels[..., 0]), box(pixels[..., 2])
    assert face.intersection(label) == label and face.x > 0 and face.right < 320


def test_a_long_label_wraps_before_it_gets_tiny():
    pixels = showing(Button("Waiting for player", rect=(110, 200, 100, 44), color="blue")).screenshot()
    assert box(pixels[..., 0]).height > 25


def test_a_sprite_in_place_of_the_text_is_the_face(icon, calls):
    sprite = Sprite(icon)
    sim = showing(Button(sprite, lambda: calls.append(1), anchor="top_right"))
    sim.tap("gear")
    assert (box(sim.screenshot()[..., 2]), sim.texts, calls) == ((250, 10, 60, 48), [], [1])
    assert sprite.position == (0, 0)


def test_a_button_that_shows_no_text_is_found_by_it(icon, calls):
    sim = showing(Button("Settings", lambda: calls.append(1), image=icon, show_text=False, rect=(0, 0, 120, 48)))
    sim.tap("Settings")
    assert (box(sim.screenshot()[..., 2]), sim.texts, calls) == ((30, 0, 60, 48), [], [1])


@pytest.mark.parametrize("face", [Sprite, lambda icon: NineSlice(icon, (0, 0, 30, 30), 8)])
def test_an_image_fills_the_button_under_its_label_and_shows_a_press(icon, face):
    sim = showing(Button("Play", image=face(icon), rect=(20, 30, 200, 50)))
    at_rest = sim.screenshot()
    assert (box(at_rest[..., 2]), sim.texts) == ((20, 30, 200, 50), ["Play"])
    sim.touch_down("Play")
    sim.step()
    assert sim.screenshot()[50, 30, 2] < at_rest[50, 30, 2]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Button("Go", size=math.nan), "<Button 'Go'>: its size is nan"),
        (lambda: Button("Go", size=math.nan, rect=(0, 0, 50, 50)), "<Button 'Go'>: its size is nan"),
        (lambda: Button("Go", anchor=(0, math.nan)), "<Button 'Go'>: its anchor"),
        (lambda: Button("Go", rect=(0, 0, math.inf, 44)), "<Button 'Go'>: its width is inf"),
        (lambda: Button(print), "needs a label first"),
        (lambda: Button("Go", image=3), "name of an image"),
        (lambda: Menu({"Go": None}, rect=(0, 0, 100, math.nan)), "Menu: its height is nan"),
        (lambda: Joystick(radius=math.nan), "<Joystick>: its radius is nan"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(PocketsimError, match=message):
        showing(make())


@pytest.mark.parametrize("orientation", ["portrait", "landscape"])
def test_anchored_controls_menus_and_the_pause_keep_to_the_safe_area(orientation):
    corners = [Button("Go", anchor=anchor) for anchor in ("top_left", "top_right", "bottom_right")]
    menu = Menu(dict.fromkeys(f"Level {n}" for n in range(15)), title="W" * 40)
    sims = [
        showing(corners, Joystick(), menu, device="iphone-x", orientation=orientation),
        play(PauseOverlay("W" * 40, "Tap to resume " * 12), device="iphone-x", orientation=orientation),
    ]
    for sim in sims:
        sim.step()
        drawn = Rect(*(edge / 3 for edge in box(sim.screenshot()[..., :3].any(axis=2))))
        assert sim.safe_area != sim.viewport and sim.safe_area.intersection(drawn) == pytest.approx(drawn)


def test_a_games_own_control_gets_its_finger_and_typing_and_is_found_by_its_label(calls):
    class Dial(Control):
        label = "Dial"

        def draw(self, canvas):
            canvas.rect(self.place(canvas, (0, 900, 100, 100)))

        def wants_drag(self, delta):
            return bool(delta.length)

        def on_touch_ended(self, point):
            calls.append(point)
            self.focus()

        def on_text(self, text):
            calls.append(text)

    view, dial = ScrollView((0, 0, 320, 200), (320, 2000)), Dial()

    def draw(canvas):
        with view.content(canvas):
            canvas.draw(dial)

    sim = drawing(draw)
    sim.tap("Dial")
    sim.type("7")
    start = sim.wait_for("Dial").point
    sim.drag(start, start - (0, 40))
    assert calls == [(50, 950), "7", (50, 910)]
