"""Moving sprites and handing them to OpenGL. Ours is a whole step of the device, recording included, as in the window.

Each is timed with the frames really drawn, and also with every call and upload made but the driver told to draw
nothing, which is the time that a GPU would leave to the CPU.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial

import pyglet

from benchmarks.display import display
from benchmarks.harness import Row, check, cpu_time, interleave
from benchmarks.our_scene import Balls, BatchOfBalls, launch
from benchmarks.peer_gl import ArcadeScene, GLScene, PygletScene, not_drawing, open_window, read_back, renderer_name
from benchmarks.scene import check_same
from engine import Layer
from simulator.render.gpu.gl import GLRenderer

FRAMES = 10  # to a turn
DRAWN_FRAMES = 4


class OurScene(GLScene):
    def __init__(self, layer: type[Layer], count: int) -> None:
        self.window = open_window()
        self.renderer = GLRenderer()
        self.session = launch(layer, count).session

    def submit(self) -> None:
        self.session.step()
        self.renderer.draw(self.session.current_frame())


class Stopwatch:
    """A clock that runs only during the frames: changing from one window to another is no part of the work."""

    def __init__(self, draws: bool) -> None:
        self.seconds = 0.0
        self.frames = DRAWN_FRAMES if draws else FRAMES
        self._draws = draws

    def submit_frames(self, scene: GLScene) -> None:
        scene.window.switch_to()
        # A Game object has the global generators swapped in each call. A file that imports none of them does not.
        running = scene.session.running_game() if isinstance(scene, OurScene) else nullcontext()
        with nullcontext() if self._draws else not_drawing(), running:
            start = cpu_time()
            for _ in range(self.frames):
                scene.submit()
                if self._draws:
                    pyglet.gl.glFinish()
            self.seconds += cpu_time() - start


def compare(work: str, layer: type[Layer], count: int, target: float, draws: bool = False) -> Row:
    ours, *peers = scenes = [OurScene(layer, count), PygletScene(count, False), ArcadeScene(count, False)]
    watch = Stopwatch(draws)
    turns = [partial(watch.submit_frames, scene) for scene in scenes]
    our_time, *times = interleave(*turns, seconds=4, clock=lambda: watch.seconds)
    ours.window.switch_to()
    check(read_back().any() == draws, f"the driver drew {'all' if draws else 'nothing'} while it was timed")
    picture = ours.frame()[::-1]
    for peer in peers:
        peer.window.switch_to()
        check_same(picture, peer.frame(), peer.name)
    best = times.index(min(times))
    name = f"{peers[best].name}, the faster of two" + (f", on {renderer_name()}" if draws else "")
    for scene in scenes:
        scene.window.close()
    table = "drawing" if draws else "speed"
    return Row(work, name, our_time / watch.frames, times[best] / watch.frames, faster=target, table=table)


def run() -> Iterator[Row]:
    with display():
        yield compare("Move 1,000 sprites and submit them to GL", Balls, 1000, 2)
        yield compare("Move 10,000 in a `SpriteBatch` and submit them", BatchOfBalls, 10_000, 20)
        yield compare("Move 1,000 sprites and draw them", Balls, 1000, 1.5, draws=True)
        yield compare("Move 10,000 in a `SpriteBatch` and draw them", BatchOfBalls, 10_000, 5, draws=True)
