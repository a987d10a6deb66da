import dataclasses

import numpy as np
import pytest

from engine import Image, Sprite
from engine.graphics.display_list import QUAD
from simulator import Simulator
from simulator.recording.checksum import Checksums
from tests.simulator.recording.takes import SAMPLER
from tests.spies import drawing

DOT = Image(np.full((4, 4, 4), 255, np.uint8))


def scene(canvas, text="Score", x=10.0, y=20.0, rotation=0.0, color="white", radius=5, shift=0.0, scale=1):
    with canvas.transform(shift, 0):
        canvas.draw(Sprite(DOT, x=x, y=y, rotation=rotation, scale=scale))
    canvas.text(text, x, 50, color=color)
    canvas.circle((80, 80), radius)


def frame_of(draw):
    return drawing(draw)._session.current_frame()


def checksums(frames):
    batch = Checksums()
    for frame in frames:
        batch.add(frame)
    return batch.take()


def checksum(**changes):
    return checksums([frame_of(lambda canvas: scene(canvas, **changes))])


@pytest.mark.parametrize(
    "change",
    [{"text": "Scora"}, {"x": 10.5}, {"y": 19.5}, {"rotation": 1}, {"color": "red"}, {"radius": 6}, {"shift": 1},
     {"scale": 1.1}, {"x": 20.0, "y": 10.0}],
    ids=str,
)  # fmt: skip
def test_it_covers_what_the_game_asked_for(change):
    assert checksum(**change) != checksum()


@pytest.mark.parametrize("value", [0, 0.125, 0.25, 0.5, 1 / 3, 100, -7.75])
def test_it_ignores_the_last_digits_of_a_float(value):
    names = "x", "rotation", "shift"
    assert checksum(**dict.fromkeys(names, value - 1e-7)) == checksum(**dict.fromkeys(names, value + 1e-7))


def test_it_ignores_glyphs_and_how_quads_are_laid_out():
    frame = frame_of(scene)
    quads = frame.quads.copy()
    for name in ("left", "top", "width", "height", "source", "texture", "flags", "label"):
        quads[name] = 3
    relaid = np.insert(quads[quads["tag"] != 0], 1, np.zeros(5, QUAD))
    assert checksums([dataclasses.replace(frame, data=relaid.tobytes())]) == checksums([frame])


def test_a_frame_has_the_same_checksum_in_any_batch():
    sim, frames = Simulator(SAMPLER, "iphone-4"), [frame_of(lambda canvas: None)]
    for action in (sim.step, sim.step, lambda: sim.tap("Cover"), sim.step, sim.step):
        action()
        frames += [sim._session.current_frame()] * 2
    huge = dataclasses.replace(frames[-1], data=frames[-1].data * 1000)
    frames = [*frames, frames[0]] * 100 + [huge, huge, frames[0], huge, *frames]  # more than is worked out at once
    assert checksums(frames) == "".join(checksums([frame]) for frame in frames)
