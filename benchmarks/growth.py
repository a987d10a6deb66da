"""Ten times the work should cost about ten times as much. The target allows a fifth more, for caches and noise."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.harness import Row, check, cpu_time, interleave
from benchmarks.our_scene import Balls, BatchOfBalls, frame, launch
from engine import Canvas, Image, Layer, Sprite
from simulator import Simulator
from simulator.render.software.rasteriser import expect_many_frames

Work = Callable[[], object]


class Dot(Layer):
    def __init__(self, index: int) -> None:
        self.index = index
        self.age = 0

    def on_update(self) -> None:
        self.age += 1

    def on_render(self, canvas: Canvas) -> None:
        canvas.rect((self.index % 320, self.index // 320, 1, 1))


class Dots(Layer):
    def __init__(self, count: int) -> None:
        self.count = count

    def on_add(self) -> None:
        for index in range(self.count):
            self.stack += Dot(index)


class Gallery(Layer):
    def __init__(self, count: int) -> None:
        pictures = (Image(np.full((4, 4, 4), 255, np.uint8)) for _ in range(count))
        self.sprites = [
            Sprite(one, index % 80 * 4, index // 80 * 4, anchor="top_left") for index, one in enumerate(pictures)
        ]

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(self.sprites)


class Clock(Layer):
    def on_render(self, canvas: Canvas) -> None:
        canvas.text(self.device.frame, 10, 10)


def lit(sim: Simulator) -> int:
    return int(np.count_nonzero(frame(sim)[..., 0]))


def sprites(count: int, layer: type[Layer] = Balls) -> Work:
    sim = launch(layer, count)
    check(lit(sim) and len(sim.session.current_frame().quads) == count, "every sprite was drawn")
    return partial(frame, sim)


def layers(count: int) -> Work:
    sim = launch(Dots, count)
    check(lit(sim) == count, "every layer was drawn")
    return partial(sim.step, 10)


def one_more(count: int) -> Work:
    stack = launch(Dots, count).top.stack

    def work() -> None:
        stack.push(Dot(0))
        check(len(stack) == count + 2, "the layer was pushed")
        stack.pop()

    return work


def pushes(count: int) -> Work:
    def work() -> None:
        sim = launch(Dots, count)
        check(lit(sim) == count, "every layer was drawn")

    return work


def textures(count: int) -> Work:
    def work() -> None:
        sim = launch(Gallery, count)
        check(lit(sim) == count * 16 and sim.texture_bytes >= count * 64, "every texture was charged and drawn")

    return work


def frames(count: int) -> Work:
    def work() -> None:
        sim = launch(Clock)
        sim.step(count)
        check(sim.texts == [str(count)], "the last frame was drawn")

    return work


CASES: dict[str, tuple[Callable[[int], Work], int]] = {
    "A whole frame of {} sprites": (sprites, 1000),
    "A whole frame of {} sprites in a batch": (partial(sprites, layer=BatchOfBalls), 10_000),
    "Ten frames of {} layers": (layers, 100),
    "Push {} layers in one handler, and draw them": (pushes, 100),
    "Push and pop one layer over {}": (one_more, 100),
    "Make {} textures and draw them": (textures, 200),
    "Play {} frames, each with a new text": (frames, 1000),
}


def run() -> Iterator[Row]:
    expect_many_frames()
    for work, (prepare, count) in CASES.items():
        times = interleave(prepare(10 * count), prepare(count), clock=cpu_time)
        yield Row(work.format(f"{10 * count:,}"), f"{count:,}", *times, at_most=12, table="growth")
