"""Pans, pinches and twists arrive as events. Move, scale and turn the card."""

from engine import Canvas, Game, Gradient, Layer, Pan, Pinch, Sprite, Tween, Twist


class Card(Layer):
    def on_add(self) -> None:
        self.position = self.viewport.center
        self.scale = 1.0
        self.rotation = 0.0

    def on_pan(self, pan: Pan) -> None:
        self.position += (pan.dx, pan.dy)

    def on_pinch(self, pinch: Pinch) -> None:
        self.scale = min(max(self.scale * pinch.change, 0.4), 3)

    def on_twist(self, twist: Twist) -> None:
        self.rotation += twist.change

    def on_double_tap(self) -> None:
        Tween(self, 0.4, position=self.viewport.center, scale=1, rotation=0, ease="back")

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#12664f", "#0a3330"))
        with canvas.transform(*self.position, rotation=self.rotation, scale=self.scale):
            canvas.rect((-66, -92, 140, 196), "black", radius=12, alpha=0.3)
            canvas.rect((-70, -98, 140, 196), "#fffaf0", radius=12)
            canvas.draw(Sprite("starter/heart", scale=2.2))
            for x, y in ((-50, -74), (50, 74)):
                canvas.text("A", x, y, anchor="center", size=28, bold=True, color="#e0335f")
        canvas.text("Drag, pinch, twist or double tap", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Card, title="Gestures", size=(320, 480), orientations="portrait")
