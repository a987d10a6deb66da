"""What tests spend their time on: a whole short test, and frames in which nothing happens."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import PIL.Image

from benchmarks.harness import Row, check, cpu_time, interleave
from benchmarks.peer_pygame import PygameScene, pygame
from benchmarks.scene import HEIGHT, WIDTH, Picture, ball_pixels, check_same
from engine import Canvas, Game, Image, Layer, Sprite
from simulator import Simulator
from simulator.render.software.rasteriser import expect_many_frames

FRAMES = 600
IDLE_FRAMES = 10_000


def our_test(folder: Path) -> Picture:
    with Simulator(folder / "menu_game.py") as sim:
        sim.tap("Play")  # its last frame is the first of play
        sim.step(FRAMES - 1)
        return sim.screenshot()


def pygame_test(folder: Path) -> Picture:
    pygame.display.init()
    pygame.font.init()
    screen = pygame.display.set_mode((WIDTH, HEIGHT))
    label = pygame.font.Font(None, 24).render("Play", True, "white")
    button = label.get_rect(center=screen.get_rect().center).inflate(60, 20)
    scene: PygameScene | None = None

    def step() -> None:
        nonlocal scene
        for event in pygame.event.get():
            if event.type == pygame.MOUSEBUTTONUP and not scene and button.collidepoint(event.pos):
                scene = PygameScene(100, image=pygame.image.load(folder / "ball.png"))
        if scene:
            scene.move()
            scene.draw(scene.blits())
        else:
            screen.fill(0)
            pygame.draw.rect(screen, "royalblue", button, border_radius=8)
            screen.blit(label, label.get_rect(center=button.center))
        pygame.display.flip()

    for kind, frames in ((pygame.MOUSEBUTTONDOWN, 1), (pygame.MOUSEBUTTONUP, FRAMES)):
        pygame.event.post(pygame.Event(kind, pos=button.center, button=1))
        for _ in range(frames):
            step()
    assert scene
    picture = scene.screenshot()
    pygame.quit()
    return picture


class Idle(Layer):
    def on_add(self) -> None:
        self.ball = Sprite(Image(ball_pixels()), 160, 240)
        self.updates = 0

    def on_update(self, dt: float) -> None:
        self.updates += 1

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(self.ball)


def run() -> Iterator[Row]:
    expect_many_frames()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(Path(__file__).with_name("menu_game.py"), folder)
        PIL.Image.fromarray(ball_pixels()).save(folder / "ball.png")
        times = interleave(lambda: our_test(folder), lambda: pygame_test(folder), seconds=5, clock=cpu_time)
        check_same(our_test(folder), pygame_test(folder), "pygame-ce")
    yield Row(
        "A test: launch, tap, 600 frames of 100 sprites, screenshot", "pygame-ce's dummy driver", *times, faster=3
    )

    sim = Simulator(Game(Idle, Idle, Idle))
    (time,) = interleave(lambda: sim.step(IDLE_FRAMES), clock=cpu_time)
    check([layer.updates for layer in sim.layers] == [sim.frame] * 3, "each layer was updated in every frame")
    check(len(sim.session.current_frame().quads) == 3, "each layer was drawn")
    yield Row(
        "An idle frame with three layers", "the 1/60 s that it simulates", time / IDLE_FRAMES, 1 / 60, faster=1000
    )
