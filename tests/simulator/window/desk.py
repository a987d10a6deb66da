"""The application with no native window: a made-up clock, a mouse that aims at game points, and software pixels."""

import time

import numpy as np

from engine.assets.image import Image
from engine.geometry import Vec
from simulator.driver.playback import Playback
from simulator.driver.session import Session
from simulator.render.software import rasterise
from simulator.window import view
from simulator.window.app import App, Settings
from simulator.window.commands import COMMANDS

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
MENDED = NOTEBOOK.replace("10 / (touch.x < 300)", "10")


class Desk:
    def __init__(self, source, settings=None, **options):
        source = source if isinstance(source, Playback) else Session(source, **options)
        self.app = App(source, settings or Settings(mute=True))
        self.machine, self.controls = self.app.machine, self.app.controls
        self.app.launch()
        self.app.tick(self.app.now)

    @property
    def device(self):
        return self.machine.session.device

    @property
    def top(self):
        return self.device.layers[-1]

    def play(self, frames=1):
        """Let that much time pass, and then any catching up finish."""
        for _ in range(frames):
            self.app.tick(self.app.now + 1 / 60)
        while self.machine.goal is not None:
            self.app.tick(self.app.now)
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
            self.app.perform(COMMANDS[command])

    def at(self, x, y):
        """A game point in the window, for a game that is upright on the monitor."""
        layout, viewport = self.app.layout, self.app.panel.viewport(self.app.glass_orientation)
        return layout.stage.center + (Vec(x, y) - viewport.center) * self.app.resting_zoom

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
        return next(area.rect for area in self.app.chrome.areas if area.key == key)

    def type(self, text):
        for character in text:
            self.controls.text(character)

    def draw(self):
        glass = view.glass_picture(self.app)
        return glass, view.window_picture(self.app, Image(np.zeros((1, 1, 4), np.uint8)), glass.pixel_size)

    def texts(self):
        """On the glass and around it."""
        return [
            picture.labels[index].name
            for picture in self.draw()
            for index in dict.fromkeys(picture.quads["label"].tolist())
            if picture.labels[index].kind == "text"
        ]

    def says(self, words):
        return any(words in text for text in self.texts())

    def pixels(self):
        glass = rasterise(view.glass_picture(self.app))
        image = Image(np.dstack([glass, np.full(glass.shape[:2], 255, np.uint8)]))
        return rasterise(view.window_picture(self.app, image, (image.width, image.height)))
