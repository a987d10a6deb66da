"""The engine recognises shapes that a finger draws. Draw a star, a heart or a circle."""

from engine import Canvas, Game, Gradient, Layer, Particles, Sound, Sprite, Stroke, Touch, Tween, stroke_shape

PRIZES = {"star": "starter/star", "heart": "starter/heart", "circle": "starter/coin"}


class Spells(Layer):
    stroke_templates = list(PRIZES)

    def on_add(self) -> None:
        self.trail = Particles("starter/spark", rate=0, speed=6, life=1.6, size=22, color="#b08cff", blend="additive")
        self.prize = Sprite("starter/star", scale=0)

    def on_touch_moved(self, touch: Touch) -> None:
        for part in (0, 0.25, 0.5, 0.75):  # fill the gap since the last event
            self.trail.emit(1, touch.position - (touch.dx * part, touch.dy * part))

    def on_stroke(self, stroke: Stroke) -> None:
        self.prize = Sprite(PRIZES[stroke.name], *self.viewport.center, scale=0)
        Tween(self.prize, 0.7, scale=2.5, ease="elastic")
        Sound("starter/win").play()

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#120a30", "#40206a"))
        for index, name in enumerate(PRIZES):
            corner = self.device.safe_area.at(0.25 + 0.25 * index, 0.88) - (20, 20)
            canvas.polyline(stroke_shape(name, *corner, size=40), "#b9a0f0", width=2, smooth=True)
        canvas.draw([self.trail, self.prize])
        canvas.text("Draw one of the shapes below", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Spells, title="Spells", size=(320, 480), orientations="portrait")
