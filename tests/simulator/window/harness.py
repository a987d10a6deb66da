"""The application with no native window: a made-up clock, a mouse that aims at game points, and software pixels."""

import time

import numpy as np

from engine.assets.images.image import Image
from engine.geometry.vectors import Vec
from simulator.render.software.rasteriser import rasterise
from simulator.replay.playback import Playback
from simulator.replay.timeline import Seeking
from simulator.session.session import Session
from simulator.window.app import App, Settings
from tests.spies import drawn_items

NOTEBOOK = """
from engine import Game, Layer


class Notebook(Layer):
    def on_add(self):
        self.taps, self.frames, self.log, self.held = [], 0, [], set()

    def on_update(self):
        self.frames += 1

    def on_touch_began(self, touch):
        self.held.add(touch.id)

    def on_touch_ended(self, touch):
        self.held.remove(touch.id)

    def on_touch_cancelled(self, touch):
        self.held.remove(touch.id)
        self.log.append("cancelled")

    def on_click(self, touch):
        self.taps.append((round(touch.x), round(touch.y)))
        self.storage["taps"] = len(self.taps)
        print("tap", touch.x, touch.y, flush=True)
        self.size = 10 / (touch.x < 300)

    def on_render(self, canvas):
        canvas.clear("navy")
        canvas.text(f"{self.frames} {self.taps}", 10, 10)


game = Game(Notebook)
"""
FIXED = NOTEBOOK.replace("10 / (touch.x < 300)", "10")


class Harness:
    def __init__(self, source, settings=None, wall_clock=None, now=None, **options):
        if now:
            options["settings"] = {"now": now}
        source = source if isinstance(source, Playback) else Session(source, **options)
        self.app = App(source, settings or Settings(mute=True), wall_clock)
        self.timeline, self.controls = self.app.timeline, self.app.controls
        self.app.launch()
        self.app.tick(self.app.now)

    @property
    def device(self):
        return self.timeline.session.device

    @property
    def top(self):
        return self.device.layers[-1]

    def play(self, frames=1):
        """Let that much time pass, and then any catching up finish."""
        for _ in range(frames):
            self.app.tick(self.app.now + 1 / 60)
        for _ in range(2):
            self.app.tick(self.app.now)
            while isinstance(self.timeline.state, Seeking):
                self.app.tick(self.app.now)

    def wait_until(self, condition):
        """For another thread, with the made-up clock standing still."""
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)
            self.play(0)

    def do(self, *commands):
        for command in commands:
            self.app.perform(command)

    def at(self, x, y):
        """A point of the screen in the window, for a game that is upright on the monitor."""
        layout, viewport = self.app.stage.layout, self.app.screen.mapping.viewport
        return layout.stage.center + (Vec(x, y) - viewport.center) * self.app.stage.resting_zoom

    def click(self, point, button="left"):
        self.draw()
        self.controls.press(point, button)
        self.controls.release(button)

    def tap(self, x, y, button="left"):
        self.click(self.at(x, y), button)
        self.play()

    def control(self, key):
        """Where a button or a slider of the window is."""
        self.draw()
        return next(area.rect for area in self.app.ui.areas if area.key == key)

    def type(self, text):
        for character in text:
            self.controls.text(character)

    def draw(self):
        screen = self.app.draw_screen()
        return screen, self.app.draw_window(Image(np.zeros((1, 1, 4), np.uint8)), screen.pixel_size)

    def texts(self):
        """On the device's screen and around it."""
        return [item.name for frame in self.draw() for item in drawn_items(frame) if item.kind == "text"]

    def says(self, words):
        return any(words in text for text in self.texts())

    def pixels(self):
        screen = rasterise(self.app.draw_screen())
        image = Image(np.dstack([screen, np.full(screen.shape[:2], 255, np.uint8)]))
        return rasterise(self.app.draw_window(image, (image.width, image.height)))
