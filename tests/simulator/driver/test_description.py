import pytest

from engine import Button, Game, Layer, Screen, ScrollView, Slider, TextField, Toggle
from simulator import Simulator, TargetError


class Board(Layer):
    def on_add(self):
        self.controls = [
            Button("Pause", lambda: self.stack.push(Paused()), rect=(10, 10, 80, 44)),
            Button("Undo", rect=(100, 10, 80, 44), enabled=False),
            Toggle("Sound", True, rect=(10, 60, 300, 44)),
            Slider("Volume", 0.5, rect=(10, 110, 300, 44)),
        ]

    def on_render(self, canvas):
        canvas.draw(self.controls)
        canvas.text("Score 3", 10, 400)


class Paused(Screen):
    popup = True

    def on_render(self, canvas):
        canvas.draw(TextField("Name", "Ada", rect=(10, 200, 300, 44)))


def test_it_gives_each_layer_with_its_controls_and_texts():
    sim = Simulator(Game(Board))
    assert sim.describe().splitlines() == [
        "Board",
        "  Button 'Pause' at (10, 10, 80, 44)",
        "  Button 'Undo' at (100, 10, 80, 44), disabled",
        "  Toggle 'Sound' at (10, 60, 300, 44), on",
        "  Slider 'Volume' at (10, 110, 300, 44), value 0.5",
        "  texts: 'Score 3'",
    ]
    sim.tap("Pause")
    sim.wait(1)
    assert "Board (gets no touches)\n" in sim.describe()
    assert "Paused\n  TextField 'Name' at (10, 200, 300, 44), value 'Ada'" in sim.describe()
    sim.home()
    assert sim.describe().startswith("The game ended at frame")


def test_a_long_list_stays_short():
    view = ScrollView((0, 0, 320, 480), (320, 50_000))

    class Levels(Layer):
        def on_render(self, canvas):
            with view.content(canvas):
                canvas.draw([Button(f"Level {row}", rect=(0, 50 * row, 320, 44)) for row in range(200)])

    lines = Simulator(Game(Levels)).describe().splitlines()
    assert (len(lines), lines[-1]) == (13, "  controls not listed: 190")


def test_a_failure_describes_the_screen():
    with pytest.raises(TargetError, match=r"Button 'Undo' at \(100, 10, 80, 44\), disabled"):
        Simulator(Game(Board)).wait_for("Game over", timeout=0.1)
