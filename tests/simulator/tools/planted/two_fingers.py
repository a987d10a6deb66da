"""Crashes if both of two small pads, which bear no label, are held at once."""

from engine import Game, Layer, Rect

PADS = {"left": Rect(20, 250, 24, 24), "right": Rect(270, 250, 24, 24), "fire": Rect(150, 40, 24, 24)}


class Pads(Layer):
    def on_add(self):
        self.fingers, self.speed = {}, 0

    def on_touch_began(self, touch):
        self.fingers[touch.id] = next((name for name, pad in PADS.items() if pad.contains(touch)), None)

    def on_touch_ended(self, touch):
        del self.fingers[touch.id]

    def on_touch_cancelled(self, touch):
        del self.fingers[touch.id]

    def on_update(self):
        held = set(self.fingers.values())
        if held & {"left", "right"}:
            self.speed = 1 / (("right" in held) - ("left" in held))

    def on_render(self, canvas):
        for pad in PADS.values():
            canvas.rect(pad, "gray")


game = Game(Pads)
