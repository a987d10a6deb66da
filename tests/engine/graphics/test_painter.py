"""What the painter keeps from frame to frame must never show."""

import numpy as np

from engine import Button, Canvas
from engine.frame.looks import Look
from engine.graphics.painter import Description
from tests.engine.graphics.pictures import look
from tests.spies import drawing, write, write_picture

FONT = """
    info size=8
    common lineHeight=8
    page id=0 file="blocks.png"
    char id=65 x=0 y=0 width=8 height=8 xoffset=0 yoffset=0 xadvance=8 page=0
"""


def test_a_repeated_text_is_charged_for_its_font_again_after_an_unload(tmp_path):
    write_picture(tmp_path / "blocks.png", (8, 8))
    write(tmp_path / "blocks.fnt", FONT)
    sim = drawing(lambda canvas: canvas.text("A", font="blocks"), assets=tmp_path)
    sim.step(2)
    sim.top.unload("blocks")
    assert sim.texture_bytes == 0
    sim.step()
    assert sim.texture_bytes == 8 * 8 * 4


def test_a_text_follows_each_change_of_its_arguments_and_its_transform():
    options, transform = {"value": 1, "x": 50, "y": 50}, {}

    def draw(canvas):
        with canvas.transform(**transform):
            canvas.text(**options)

    sim = drawing(draw)
    changes = {"value": 1.0, "x": 90, "y": 90, "size": 30, "bold": True, "alpha": 0.8, "align": "right", "color": "red"}
    changes |= {"valign": "bottom", "anchor": "center", "rect": [9, 9, 100, 100]}
    steps = [(options, *change) for change in changes.items()]
    for target, name, value in [
        *steps,
        (transform, "scale", 2),
        (transform, "alpha", 0.5),
        (options, "color", [0, 255, 0]),
    ]:
        before = look(sim)
        target[name] = value
        assert not np.array_equal(look(sim), before), name
        np.testing.assert_array_equal(look(sim), drawing(draw).screenshot(), name)


def test_a_drawable_is_described_once_for_equal_options():
    described = []

    def describe(painter, side):
        described.append(side)
        box = 0, 0, side, side
        return Description(Look("shape", "square", box), [(box, None)], color=(255, 0, 0, 255))

    def draw(canvas):
        for x, side in ((0, 4), (10, 4), (20, 6)):
            canvas.painter.add(describe, (side,), x, 0)

    sim = drawing(draw)
    sim.step(3)
    assert described == [4, 6]
    assert np.flatnonzero(sim.screenshot()[0, :, 0]).tolist() == [*range(4), *range(10, 14), *range(20, 26)]


def test_a_control_is_painted_again_only_when_it_changes(monkeypatch):
    button = Button("Play")
    sim = drawing(lambda canvas: canvas.draw(button))
    painted = []
    text = Canvas.text

    def noting_text(canvas, value, *arguments, **options):
        painted.append(value)
        text(canvas, value, *arguments, **options)

    monkeypatch.setattr(Canvas, "text", noting_text)
    sim.step(5)
    button.text = "Stop"
    sim.step(5)
    assert painted == ["Stop"]
    assert sim.texts == ["Stop"]
