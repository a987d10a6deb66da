"""An emitter makes a steady stream of particles, which change as they age. Drag the flame."""

from engine import Canvas, Game, Gradient, Layer, Particles, Touch


class Flame(Layer):
    def on_add(self) -> None:
        self.flame = Particles(
            "starter/spark",
            *self.viewport.at(0.5, 0.7),
            rate=140,
            life=(0.6, 1.2),
            angle=(255, 285),
            speed=(40, 110),
            gravity=(0, -140),
            area=(30, 8),
            size=(40, 70),
            end_size=10,
            color="#ff8a24",
            end_color="#d01840",
            alpha=0.6,
            blend="additive",
        )
        self.flame.advance(1)  # so that it is already burning

    def on_touch_began(self, touch: Touch) -> None:
        self.flame.position = touch.position

    on_touch_moved = on_touch_began

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#0c0814", "#2e1220"))
        canvas.draw(self.flame)
        canvas.text("Drag the flame", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Flame, title="Fire", size=(320, 480), orientations="portrait")
