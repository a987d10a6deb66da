"""Shows a digest of all that it has heard, and crashes if "!" is typed.

The recordings beside this file were made on it, so it may never change.
"""

import random
import zlib

import numpy as np

from engine import Button, Game, Image, Layer, Sound, Sprite


class Cover(Layer):
    def on_add(self):
        self.large = Sprite(Image(np.full((4, 1100, 3), 90)), 160, 400)  # too wide for the first iPhone

    def on_render(self, canvas):
        canvas.draw(self.large)
        canvas.text("Covered", 100, 140)

    def on_click(self):
        self.stack -= self


class Sampler(Layer):
    def on_add(self):
        self.storage["launches"] = self.storage.get("launches", 0) + 1
        self.digest = 0
        self.typed = ""
        self.sprites = [Sprite("arrow", 160, 120)]
        self.buttons = [
            Button("Cover", lambda: self.stack.push(Cover()), rect=(10, 60, 90, 44)),
            Button("Keys", self.device.keyboard.show, rect=(110, 60, 90, 44)),
        ]

    def hear(self, *values):
        words = [round(value, 3) if isinstance(value, float) else value for value in values]
        self.digest = zlib.crc32(ascii([self.device.frame, *words]).encode(), self.digest)

    def on_touch_began(self, touch):
        self.hear("began", float(touch.x), float(touch.y))
        Sound("tick").play()

    def on_touch_moved(self, touch):
        self.sprites[0].position = touch

    def on_touch_cancelled(self):
        self.hear("cancelled")

    def on_click(self):
        self.hear("click", self.random.random(), random.random(), float(np.random.rand()))
        self.storage["clicks"] = self.storage.get("clicks", 0) + 1

    def on_swipe(self, swipe):
        self.hear(swipe.direction)

    def on_pinch(self, pinch):
        self.sprites[0].scale = min(pinch.scale, 4)

    def on_accelerate(self, pull):
        self.sprites[0].rotation = 40 * pull.x + 10 * pull.z

    def on_shake(self):
        self.hear("shake")

    def on_proximity(self, proximity):
        self.hear(proximity.near)

    def on_location(self, location):
        self.hear(float(location.latitude), float(location.longitude))

    def on_microphone(self, microphone):
        self.hear(float(microphone.level))

    def on_text(self, text):
        if text == "!":
            raise KeyError("bang")
        self.typed += text

    def on_photo(self, image):
        self.hear(image.pixels.sum().item())
        self.sprites.append(Sprite(image, 260, 40))

    def on_rotate(self, orientation):
        self.hear(orientation)

    def on_resize(self, viewport):
        self.hear(float(viewport.width), float(self.device.safe_area.top))

    def on_suspend(self, reason):
        self.hear(reason)

    def on_resume(self):
        self.hear("resumed")

    def on_memory_warning(self):
        self.hear("memory")

    def on_update(self):
        if self.device.has("compass"):
            self.hear(float(self.device.compass.heading), float(self.device.gyroscope.z))

    def on_render(self, canvas):
        canvas.rect((20, 170, 120, 30), "orange")
        canvas.draw([self.sprites, self.buttons])
        canvas.text(f"launch {self.storage['launches']} {self.typed}", 10, 210)
        canvas.text(f"{self.digest:08x}", 10, 240)


game = Game(Sampler, title="Sampler")
