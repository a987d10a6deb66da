"""Draws one of everything, and shows a digest of all that it has heard.

The recordings beside this file were made on it, so it may never change.
"""

import random
import zlib

import numpy as np

from engine import Button, Event, Game, Layer, Sound, Sprite, SpriteBatch, TileMap


class Cover(Layer):
    event_filter = Event.ALL ^ Event.RENDER

    def on_render(self, canvas):
        canvas.fade(0.5)
        canvas.text("Covered", 100, 140)

    def on_click(self):
        self.stack -= self


class Sampler(Layer):
    def on_add(self):
        self.storage["launches"] = self.storage.get("launches", 0) + 1
        self.digest, self.frames, self.typed, self.photo = 0, 0, "", None
        self.arrow = Sprite("arrow", x=160, y=120)
        self.sparks = SpriteBatch("arrow", 12, blend="additive")
        self.tiles = TileMap(["# #", " # "], {"#": "arrow"})
        self.buttons = [Button("Cover", self.cover, rect=(10, 10, 90, 44))]
        self.buttons.append(Button("Keys", self.device.keyboard.show, rect=(110, 10, 90, 44)))

    def cover(self):
        self.stack += Cover()

    def hear(self, *values):
        words = [round(value, 3) if isinstance(value, float) else value for value in values]
        self.digest = zlib.crc32(ascii([self.device.frame, *words]).encode(), self.digest)

    def on_touch_began(self, touch):
        self.hear("began", touch.x, touch.y)
        Sound("tick").play()

    def on_touch_moved(self, touch):
        self.arrow.x, self.arrow.y = touch.x, touch.y

    def on_touch_cancelled(self):
        self.hear("cancelled")

    def on_click(self):
        self.hear("click", self.random.random(), random.random())
        self.sparks.positions = np.random.rand(12, 2) * 300

    def on_swipe(self, swipe):
        self.hear(swipe.direction)

    def on_pinch(self, pinch):
        self.arrow.scale = min(pinch.scale, 4)

    def on_accelerate(self, pull):
        self.arrow.rotation = 40 * pull.x + 10 * pull.z

    def on_shake(self):
        self.hear("shake")

    def on_compass(self, compass):
        self.hear(float(compass.heading))

    def on_proximity(self, proximity):
        self.hear(proximity.near)

    def on_text(self, text):
        self.typed += text

    def on_photo(self, image):
        self.hear(image.pixels.sum().item())
        self.photo = Sprite(image, x=260, y=40)

    def on_rotate(self, orientation):
        self.hear(orientation)

    def on_suspend(self, reason):
        self.hear(reason)

    def on_memory_warning(self):
        self.hear("memory")

    def on_update(self):
        self.frames += 1

    def on_render(self, canvas):
        canvas.clear("#203048")
        with canvas.clip((0, 60, 200, 100)), canvas.transform(self.frames / 3, 70, rotation=5, scale=1.5):
            canvas.draw(self.tiles)
        canvas.rect((20, 170, 120, 30), "orange", radius=8, outline=3)
        canvas.circle((200, 185), 18, "teal", alpha=0.5)
        canvas.line((20, 215), (300, 230), "pink", 2)
        canvas.draw([self.sparks, self.arrow, *self.buttons, *([self.photo] if self.photo else [])])
        canvas.text(f"{self.digest:08x} launch {self.storage['launches']} {self.typed}", 10, 240)


game = Game(Sampler, title="Sampler")
