"""Makes window.webp: the real window, filmed while a script plays gems, and then replaying the other games.

Run `python -m docs.make_animation` from the repository's root. It starts an Xvfb if there is no display.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

from benchmarks.display import display
from engine import Vec
from engine.events import DT
from simulator.driver import queries
from simulator.replay.playback import Playback
from simulator.session.session import Session
from simulator.window.app import App, Settings
from simulator.window.platform.native import NativeWindow, open_window

OUT = Path(__file__).with_name("window.webp")
PLAYTHROUGHS = Path(__file__).resolve().parent.parent / "tests" / "games"
CLIPS = {"hopper": 420, "cavern": 600, "quest": 1500}  # the frame of each play-through at which its clip starts
CLIP_FRAMES = 100
SEED = 3
FRAMES_A_PICTURE = 4
SCALE = 0.75  # of the phone in the film
QUALITY = 60  # of 100


class Film:
    """Runs the window on a clock of its own, so that the film is the same on a slow machine."""

    def __init__(self, app: App, native: NativeWindow, window: Any) -> None:
        self.app = app
        self._native = native
        self._window = window
        self.pictures: list[np.ndarray] = []
        self._frame = 0

    @property
    def top(self) -> Any:
        return self.app.timeline.session.device.layers[-1]

    def wait(self, frames: int) -> None:
        for _ in range(frames):
            self.app.tick(self.app.now + DT)
            self._frame += 1
            if self._frame % FRAMES_A_PICTURE == 0:
                self._shoot()

    def skip_to(self, frame: int) -> None:
        while self.app.timeline.head < frame and not self.app.timeline.error:
            self.app.tick(self.app.now + DT)

    def drag(self, start: Vec, end: Vec) -> None:
        """Between two points of the game."""
        app = self.app
        mapping = app.timeline.record.mapping
        start, end = (app.stage.layout.to_window(mapping.to_panel(*point)) for point in (start, end))
        app.controls.press(start, "left")
        self.wait(8)
        for step in range(1, 9):
            app.controls.move(start.lerp(end, step / 8), ["left"])
            self.wait(1)
        app.controls.release("left")
        self.wait(4)

    def tap(self, text: str) -> None:
        point = queries.matches(self.app.timeline.session, text)[0].rect.center
        self.drag(point, point)

    def settle(self) -> None:
        while self.top.busy:
            self.wait(1)

    def swap_gems(self) -> None:
        self.wait(24)
        self.drag(*self.top.find_move())
        self.settle()

    def _shoot(self) -> None:
        from pyglet import gl

        self._native.draw()
        width, height = map(round, Vec(*self.app.stage.size) * self.app.stage.ratio)
        pixels = np.empty((height, width, 4), np.uint8)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        self._window.flip()
        self.pictures.append(pixels[::-1, :, :3])


def play(film: Film) -> None:
    film.wait(40)
    film.tap("Play")
    film.wait(10)
    film.settle()
    film.swap_gems()
    film.app.perform("rotate_left")
    film.wait(45)
    film.swap_gems()
    film.wait(15)


@contextmanager
def filming(source: Session | Playback, *, with_inspector: bool = False) -> Iterator[Film]:
    window = open_window()
    app = App(source, Settings(scale=1 if with_inspector else SCALE, mute=True))
    native = NativeWindow(window, app)
    app.launch()
    if with_inspector:
        app.perform("inspector")
    native.appear()
    window.dispatch_events()
    window.flip()  # which gives the buffers the window's new size
    try:
        yield Film(app, native, window)
    finally:
        app.close()
        window.close()


def main() -> None:
    with display():
        with filming(Session("gems", seed=SEED)) as film:
            play(film)
        pictures = film.pictures
        for game, start in CLIPS.items():
            with filming(Playback(PLAYTHROUGHS / game / "playthrough.jsonl")) as film:
                film.skip_to(start)
                film.wait(CLIP_FRAMES)
            pictures += film.pictures
    first, *rest = map(PIL.Image.fromarray, pictures)
    milliseconds = round(1000 * DT * FRAMES_A_PICTURE)
    # With kmax=0, no picture after the first is stored whole just for seeking.
    first.save(OUT, save_all=True, append_images=rest, duration=milliseconds, quality=QUALITY, kmax=0)
    print(f"Saved {OUT}: {OUT.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
