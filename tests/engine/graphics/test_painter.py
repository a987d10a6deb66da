"""What the painter keeps from frame to frame must never show."""

import numpy as np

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
