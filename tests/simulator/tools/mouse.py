"""Scripted input that is as untidy as a mouse's: fractional places, trembling, curves and uneven pauses."""

import math
from random import Random

from engine import Vec


class Mouse:
    def __init__(self, sim, seed=0):
        self.sim, self.random = sim, Random(seed)

    def pause(self, seconds=1):
        self.sim.step(round(60 * seconds * self.random.uniform(0.7, 1.5)))

    def click(self, target, frames=None, pause=1):
        point = self._near(self.sim.find_all(target)[0].rect.center if isinstance(target, str) else target, 5)
        self.trace([self._near(point, 0.7) for _ in range(frames or self.random.randint(4, 9))], pause)

    def drag(self, start, end, frames=14, bow=4, pause=1):
        start, end = self._near(start, 3), self._near(end, 3)
        side = Vec.polar((end - start).degrees + 90, bow)
        eased = [(1 - math.cos(math.pi * step / (2 * frames))) / 2 for step in range(2 * frames + 1)]
        path = [self._near(start.lerp(end, part) + side * math.sin(math.pi * part), 0.5) for part in eased]
        self.trace([start] * 5 + path + path[-1:] * 4, pause, per_frame=2)

    def draw(self, points, pause=1):
        self.trace([self._near(point, 1.5) for point in points], pause)

    def pinch(self, center, scale, frames=25):
        center = Vec(*center)
        reaches = [Vec(40.3, 21.7) * (1 + (scale - 1) * step / frames) for step in range(frames + 1)]
        fingers = [self.sim.touch_down(*(center + reaches[0] * sign)) for sign in (1, -1)]
        for reach in reaches:
            self.sim.step()
            for finger, sign in zip(fingers, (1, -1), strict=True):
                finger.move(center + reach * sign)
        self.sim.step(3)
        for finger in fingers:
            finger.up()
        self.pause()

    def trace(self, points, pause, per_frame=1):
        finger = self.sim.touch_down(*points[0])
        for index, point in enumerate(points[1:]):
            self.sim.step(index % per_frame == 0)
            finger.move(point)
        self.sim.step()
        finger.up()
        self.sim.step()
        self.pause(pause)

    def _near(self, point, reach):
        return Vec(*point) + Vec(self.random.uniform(-reach, reach), self.random.uniform(-reach, reach))
