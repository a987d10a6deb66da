"""How `sim.tap` reaches a row far down a list."""

from functools import partial

from engine import Button, ScrollView
from tests.spies import play, spy


def test_a_far_row_is_reached_in_few_frames_and_nothing_else_is_pressed():
    pressed = []
    view = ScrollView((0, 0, 320, 480), (320, 50 * 150))
    rows = [Button(f"Row {n}", partial(pressed.append, n), rect=(0, 50 * n, 300, 46)) for n in range(150)]

    def render(layer, canvas):
        with view.content(canvas):
            canvas.draw(rows)

    sim = play(spy(render=render))
    sim.tap("Row 100")
    assert sim.frame < 35
    offset = view.offset
    sim.step(5)
    assert view.offset == offset
    sim.tap("Row 2")
    assert pressed == [100, 2]
