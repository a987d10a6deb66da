"""Whole frames: move 1,000 sprites in Python, draw them, and get the pixels as an array."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from time import perf_counter

from benchmarks.display import display
from benchmarks.harness import Row, cpu_time, interleave
from benchmarks.our_scene import Balls, frame, launch
from benchmarks.peer_gl import ArcadeScene, GLScene, PygletScene, renderer_name
from benchmarks.peer_pygame import PygameScene
from benchmarks.scene import check_same
from simulator.render.software.rasteriser import expect_many_frames

WORK = {False: "Whole frame of 1,000 sprites", True: "Whole frame of 1,000 sprites, rotated and scaled"}


def compare(peer: PygameScene | GLScene, rotated: bool) -> list[float]:
    ours = partial(frame, launch(Balls, 1000, rotated))
    clock = perf_counter if isinstance(peer, GLScene) else cpu_time  # a software driver uses every core
    times = interleave(ours, peer.frame, clock=clock)
    check_same(ours(), peer.frame(), peer.name, rotated)
    return times


def run() -> Iterator[Row]:
    expect_many_frames()
    for rotated, target in ((False, 1.2), (True, 5)):
        yield Row(WORK[rotated], PygameScene.name, *compare(PygameScene(1000, rotated), rotated), faster=target)
    with display():
        for rotated, target in ((False, 5), (True, 2)):
            for scene in (PygletScene, ArcadeScene):
                peer = scene(1000, rotated)
                yield Row(WORK[rotated], f"{peer.name} on {renderer_name()}", *compare(peer, rotated), faster=target)
                peer.window.close()
