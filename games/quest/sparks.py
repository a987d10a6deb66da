"""Glowing particles: the trail of a finger, the burst of a spell, embers in the air."""

from typing import Any

from engine import Canvas, Particles, Vec


class Sparks:
    """Two emitters with one seed, so that each coloured halo has a white core."""

    def __init__(self, x: float = 0, y: float = 0, *, color: str = "#48f", size: float = 22, **options: Any) -> None:
        options = {"rate": 0, "speed": 0, "end_size": 0, "end_alpha": 1, "max_count": 600, "seed": 1, **options}
        self.halos = Particles("spark", x, y, size=size, color=color, **options)
        self.cores = Particles("spark", x, y, size=0.4 * size, blend="additive", **options)

    def emit(self, count: int, position: Any, color: str, **options: Any) -> None:
        self.halos.emit(count, position, color=color, **options)
        self.cores.emit(count, position, **options)

    def burst(self, point: Vec, color: str, count: int, speed: float) -> None:
        self.emit(count, point, color, speed=(0.2 * speed, speed), life=(0.3, 0.8))

    def draw(self, canvas: Canvas) -> None:
        self.halos.draw(canvas)
        self.cores.draw(canvas)
