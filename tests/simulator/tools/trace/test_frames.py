"""The frames that a trace stores, drawn by its page."""

from dataclasses import replace

import pytest

from engine.frame.passes import KeptTarget
from engine.graphics.reference import rasterise
from simulator.tools.trace.frames import FrameStore
from tests.simulator.render import scenes
from tests.simulator.tools.trace.pages import assert_alike, go, screen_of, traced

pytestmark = [pytest.mark.browser, pytest.mark.slow]

GAME = """
    class Play(Layer):
        pass
"""


def test_frames_of_several_passes_are_drawn_in_any_order(tmp_path, monkeypatch, visit):
    masked = scenes.masked_group("destination_in")
    mask, group = masked.earlier_passes
    multiplied = replace(group, batches=[each._replace(blend="multiply") for each in group.batches])
    mesh = scenes.random_mesh_scene(3).passes[-1]
    frames = [
        masked,
        replace(masked, earlier_passes=[mask, multiplied]),  # the screen's own pass is the same as before
        scenes.masked_group("destination_out"),
        scenes.showing(KeptTarget([mask, group])),
        replace(masked, earlier_passes=[replace(mesh, target=mask.target), group]),
        replace(masked, earlier_passes=[]),
    ]
    add = FrameStore.add

    def add_ours(store, frame, _, *, important):
        add(store, frame, frames[frame % len(frames)], important=True)

    monkeypatch.setattr(FrameStore, "add", add_ours)
    page = visit(traced(tmp_path, GAME, lambda sim: sim.step(20)))
    for frame in 9, 6, 11, 7, 10, 8:
        assert_alike(screen_of(go(page, frame)), rasterise(frames[frame % len(frames)]))
