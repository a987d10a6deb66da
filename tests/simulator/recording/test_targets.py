"""What a recording notes of where a finger landed and was let go."""

import pytest

from engine import Button, Control, Draggable, Game, Joystick, Layer, Slider, TextField, Toggle
from simulator import Simulator
from simulator.recording.reader import read_recording

RECT = (20, 20, 120, 44)


class Card(Control):
    def __init__(self, carried_by_drag):
        self.carried_by_drag = carried_by_drag

    def draw(self, canvas):
        self.place(canvas, RECT)


CONTROLS = {
    "button": (lambda: Button("Go", rect=RECT), []),
    "joystick": (lambda: Joystick("top_left"), []),
    "slider": (lambda: Slider("Level", rect=RECT), []),
    "toggle": (lambda: Toggle("Sound", rect=RECT), []),
    "text field": (lambda: TextField("Name", rect=RECT), []),
    "draggable": (lambda: Draggable("Coin", [], lambda point: True, rect=RECT), ["Chest"]),
    "own, and staying": (lambda: Card(False), []),
    "own, and carried": (lambda: Card(True), ["Chest"]),
    "own, and not saying": (lambda: Card(None), [""]),  # the layer takes no fingers, so its text is no target
}


@pytest.mark.parametrize("name", CONTROLS)
def test_a_control_says_whether_it_matters_where_a_drag_from_it_ends(tmp_path, name):
    make, expected = CONTROLS[name]

    class Table(Layer):
        def on_add(self):
            self.control = make()

        def on_render(self, canvas):
            canvas.text("Chest", 200, 200)
            canvas.draw(self.control)

    with Simulator(Game(Table)) as sim:
        sim.step()
        sim.drag((60, 50), (210, 208))
        recording = read_recording(sim.save_recording(tmp_path / "drag.jsonl"))
    assert [target.locator.name for target in recording.targets() if target.is_lift] == expected
