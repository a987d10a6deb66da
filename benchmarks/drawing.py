"""The OpenGL renderer alone, with its draws really made: a scene that stands still, beside pyglet's `Batch`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pyglet

from benchmarks.display import display
from benchmarks.harness import Row, cpu_time, interleave
from benchmarks.our_scene import Balls, launch
from benchmarks.peer_gl import PygletScene, open_window, read_back, renderer_name
from benchmarks.scene import HEIGHT, SIDE, WIDTH, check_same
from simulator.render.gpu.gl import GLRenderer

FILLS = 10


def finish(window: Any, draw: Callable[[], object]) -> None:
    window.switch_to()
    draw()
    pyglet.gl.glFinish()


def compare(work: str, count: int, fill: bool) -> Row:
    sim = launch(Balls, count, fill)  # pyglet's scene samples smoothly only if it is the rotated one
    peer = PygletScene(count, fill)
    sim.step()
    peer.submit()
    if fill:
        for ours, (theirs, _, _) in zip(sim.top.sprites, peer.moves, strict=True):
            ours.position = WIDTH / 2, HEIGHT / 2
            ours.rotation = 0
            ours.scale = WIDTH / SIDE, HEIGHT / SIDE
            theirs.update(*ours.position, rotation=0, scale=1, scale_x=WIDTH / SIDE, scale_y=HEIGHT / SIDE)
        sim.top.moves.clear()
        sim.top.rotated = False
        sim.step()

    def draw_peer() -> None:
        peer.window.clear()
        peer.batch.draw()

    window = open_window()
    draw_ours = partial(finish, window, partial(GLRenderer().draw, sim.session.current_frame()))
    draw_theirs = partial(finish, peer.window, draw_peer)
    times = interleave(draw_ours, draw_theirs, seconds=4, clock=cpu_time)
    draw_ours()
    picture = read_back()[::-1]
    draw_theirs()
    check_same(picture, read_back(), peer.name, fill)
    row = Row(work, f"{peer.name} on {renderer_name()}", *times, at_most=1.1, table="drawing")
    window.close()
    peer.window.close()
    return row


def run() -> Iterator[Row]:
    with display():
        yield compare(f"Fill the screen {FILLS} times, smooth and blended", FILLS, fill=True)
        yield compare("Draw 10,000 sprites", 10_000, fill=False)
