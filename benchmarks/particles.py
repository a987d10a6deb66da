"""A fountain of 5,000 fading particles, stepped and submitted to OpenGL, beside arcade's emitter."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import partial

import PIL.Image

from benchmarks.display import display
from benchmarks.harness import Row, check, interleave
from benchmarks.peer_gl import GLScene
from benchmarks.scene import HEIGHT, WIDTH, ball_pixels
from benchmarks.submit import FRAMES, OurScene, Stopwatch
from engine import Canvas, Image, Layer, Particles

COUNT = 5000
LIFE = 2
SPEED = 70


class Fountain(Layer):
    def __init__(self, count: int, *options: object) -> None:
        self.count = count

    def on_add(self) -> None:
        options = {"rate": self.count / LIFE, "life": LIFE, "speed": (0, SPEED), "size": 8}
        self.particles = Particles(Image(ball_pixels()), WIDTH / 2, HEIGHT / 2, **options)

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(self.particles)


class ArcadeFountain(GLScene):
    def __init__(self) -> None:
        import arcade
        from arcade.particles import EmitInterval, Emitter, FadeParticle

        self.window = arcade.Window(WIDTH, HEIGHT, antialiasing=False, vsync=False)
        texture = arcade.Texture(PIL.Image.fromarray(ball_pixels()), hit_box_algorithm=arcade.hitbox.algo_bounding_box)

        def particle(emitter: object) -> object:
            velocity = arcade.math.rand_vec_magnitude(random.uniform(0, 360), 0, SPEED / 60)
            return FadeParticle(texture, velocity, LIFE, scale=0.25)

        self.emitter = Emitter((WIDTH / 2, HEIGHT / 2), EmitInterval(LIFE / COUNT), particle)

    def submit(self) -> None:
        self.emitter.update()
        self.window.clear()
        self.emitter.draw()


def run() -> Iterator[Row]:
    with display():
        ours = OurScene(Fountain, COUNT)
        theirs = ArcadeFountain()
        watch = Stopwatch(draws=False)
        turns = [partial(watch.submit_frames, scene) for scene in (ours, theirs)]
        for turn in turns * (LIFE * 60 // FRAMES + 1):
            turn()
        times = interleave(*turns, seconds=4, clock=lambda: watch.seconds)
        counts = ours.session.device.layers[0].particles.count, theirs.emitter.get_count()
        check(all(abs(count - COUNT) < COUNT / 50 for count in counts), f"both had {COUNT} particles, not {counts}")
        yield Row("Step 5,000 particles and submit them", "arcade `Emitter`", *(t / FRAMES for t in times), faster=10)
