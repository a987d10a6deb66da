"""Input up to the limits: ten and a hundred times as much should cost about that many times as much."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count as counter
from math import sin

import numpy as np

from benchmarks.harness import Row, check, cpu_time, interleave
from engine import Button, Canvas, Game, Group, Image, Layer, ScrollView, Sound, Sprite, Timer, Tween
from simulator import Simulator
from simulator.render.software.rasteriser import expect_many_frames, rasterise

Work = Callable[[], object]

DOT = Image(np.full((4, 4, 4), 255, np.uint8))


class Drawing(Layer):
    def __init__(self, draw: Callable[[Canvas], object]) -> None:
        self.draw = draw

    def on_render(self, canvas: Canvas) -> None:
        self.draw(canvas)


class Waiting(Layer):
    def __init__(self, count: int) -> None:
        self.count = count

    def on_add(self) -> None:
        self.sprites = [Sprite(DOT) for _ in range(self.count)]
        for sprite in self.sprites:
            Timer(3600, sprite.__repr__)
            Tween(sprite, 3600, x=3600, ease="linear")


class Noisy(Layer):
    def __init__(self, count: int) -> None:
        self.count = count

    def on_add(self) -> None:
        self.sound = Sound("starter/pop")

    def on_update(self) -> None:
        for _ in range(self.count):
            self.sound.play()


def whole_frame(draw: Callable[[Canvas], object]) -> Work:
    sim = Simulator(Game(Drawing(draw)))

    def work() -> None:
        sim.step()
        check(rasterise(sim.session.current_frame()).any(), "something was drawn")

    return work


def doodle(count: int) -> Work:
    points = np.array([(160 + 140 * sin(i / 23), 240 + 200 * sin(i / 37.1)) for i in range(count)])
    shifts = counter(0, 1e-4)  # a shape that stays the same is not cut up again
    return whole_frame(lambda canvas: canvas.polyline(points + next(shifts), width=8))


def hills(count: int) -> Work:
    points = [(i * 2, 300 + 60 * sin(i / 25) + 20 * sin(i / 7.3)) for i in range(count - 2)]
    points += [(count * 2, 480), (0, 480)]
    corners = np.array(points)
    shifts = counter(0, 1e-4)
    return whole_frame(lambda canvas: canvas.polygon(corners + next(shifts), outline=3))


def rows(count: int) -> Work:
    view = ScrollView((0, 0, 320, 480), (320, 50 * count))
    buttons = [Button(f"Row {n}", rect=(0, 50 * n, 300, 46)) for n in range(count)]

    def draw(canvas: Canvas) -> None:
        with view.content(canvas):
            canvas.draw(buttons)

    return whole_frame(draw)


def labels(count: int) -> Work:
    def draw(canvas: Canvas) -> None:
        for n in range(count):
            canvas.text(f"Row {n}", 0, 20 * n)

    return whole_frame(draw)


def new_text(count: int) -> Work:
    numbers = counter(1_000_000)

    def draw(canvas: Canvas) -> None:
        words = [str(next(numbers)) for _ in range(count // 8)]
        canvas.text(" ".join(words), rect=(0, 0, 320, 480))

    return whole_frame(draw)


def regroup(count: int) -> Work:
    sprites = [Sprite(DOT) for _ in range(count)]

    def work() -> None:
        group = Group(*sprites)
        group.remove(*reversed(sprites))
        check(len(group) == 0, "the group was emptied")

    return work


def tweens(count: int) -> Work:
    sim = Simulator(Game(Waiting(count)))

    def work() -> None:
        sim.step()
        check(sim.top.sprites[-1].x > 0, "the last tween ran")

    return work


def plays(count: int) -> Work:
    def work() -> None:
        with Simulator(Game(Noisy(count))) as sim:
            sim.step(5)
            check(len(sim.sounds) == 5 * count, "every play was started")

    return work


CASES: dict[str, tuple[Callable[[int], Work], int]] = {
    "A whole frame of a polyline of {} points": (doodle, 100),
    "A whole frame of an outlined polygon of {} points": (hills, 100),
    "A whole frame of a scroll view of {} buttons": (rows, 100),
    "A whole frame of {} different texts": (labels, 100),
    "Wrap and draw a new text of {} characters": (new_text, 1000),
    "Fill and empty a group of {} sprites": (regroup, 100),
    "A step of {} timers and as many tweens": (tweens, 100),
    "Five steps that each play a sound {} times": (plays, 100),
}


def run() -> Iterator[Row]:
    expect_many_frames()
    for work, (prepare, count) in CASES.items():
        for factor in (10, 100):
            times = interleave(prepare(factor * count), prepare(count), clock=cpu_time)
            yield Row(work.format(f"{factor * count:,}"), f"{count:,}", *times, at_most=1.2 * factor, table="growth")
