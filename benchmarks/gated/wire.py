"""A ring is dragged along a bent wire. Leaving the wire, or lifting the finger, starts it again."""

from common import Distractions, Won

from engine import Game, Layer, Rect, Vec

START = Vec(40, 60)
END = Vec(280, 420)
WIRE = [Rect(26, 46, 268, 28), Rect(266, 46, 28, 160), Rect(26, 178, 268, 28), Rect(26, 178, 28, 256)]
WIRE.append(Rect(26, 406, 268, 28))


class Wire(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.finger = None
        self.ring = START

    def on_touch_began(self, touch):
        self.extras.reward()
        if touch.position.distance_to(self.ring) < 20:
            self.finger = touch.id

    def on_touch_moved(self, touch):
        if touch.id != self.finger:
            return
        way = [self.ring.lerp(touch.position, part / 8) for part in range(1, 9)]
        if not all(any(piece.contains(point) for piece in WIRE) for point in way):
            self.on_touch_ended(touch)
        elif way[-1].distance_to(END) < 20:
            self.stack.replace(Won())
        else:
            self.ring = way[-1]

    def on_touch_ended(self, touch):
        if touch.id == self.finger:
            self.ring = START
            self.finger = None

    def on_render(self, canvas):
        for piece in WIRE:
            canvas.rect(piece, "gray")
        canvas.circle(self.ring, 10, "yellow")
        canvas.draw(self.extras)


game = Game(Wire)
