"""The scene in pygame-ce, as its documentation advises: converted, premultiplied surfaces and one `fblits` call."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from benchmarks.scene import HEIGHT, SIDE, SPIN, WIDTH, Picture, ball_pixels, balls

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import pygame


@dataclass(slots=True)
class Body:
    x: float
    y: float
    rotation: float
    scale: float


class PygameScene:
    name = "pygame-ce"

    def __init__(
        self, count: int, rotated: bool = False, opacity: int = 255, image: pygame.Surface | None = None
    ) -> None:
        self.screen = pygame.display.get_surface() or pygame.display.set_mode((WIDTH, HEIGHT))
        image = image or pygame.image.frombytes(ball_pixels(opacity).tobytes(), (SIDE, SIDE), "RGBA")
        self.image = image.convert_alpha().premul_alpha()
        self.rotated = rotated
        start = balls(count, rotated)
        self.bodies = [Body(ball.x, ball.y, ball.rotation, ball.scale) for ball in start]
        self.moves = [(body, ball.dx, ball.dy) for body, ball in zip(self.bodies, start, strict=True)]

    def move(self) -> None:
        for body, dx, dy in self.moves:
            body.x = (body.x + dx) % WIDTH
            body.y = (body.y + dy) % HEIGHT
        if self.rotated:
            for body in self.bodies:
                body.rotation += SPIN

    def blits(self) -> Iterable[tuple[pygame.Surface, object]]:
        image = self.image
        half = SIDE / 2
        return self._turned() if self.rotated else [(image, (body.x - half, body.y - half)) for body in self.bodies]

    def _turned(self) -> Iterator[tuple[pygame.Surface, object]]:
        """One at a time, so that each is still in the cache when it is drawn."""
        for body in self.bodies:
            turned = pygame.transform.rotozoom(self.image, -body.rotation, body.scale)
            yield turned, turned.get_rect(center=(body.x, body.y))

    def draw(self, blits: Iterable[tuple[pygame.Surface, object]]) -> None:
        self.screen.fill(0)
        self.screen.fblits(blits, pygame.BLEND_PREMULTIPLIED)

    def screenshot(self) -> Picture:
        """A view of a copy, which is quicker than any of pygame's conversions to RGB."""
        return pygame.surfarray.pixels3d(self.screen.copy()).swapaxes(0, 1)

    def frame(self) -> Picture:
        self.move()
        self.draw(self.blits())
        return self.screenshot()
