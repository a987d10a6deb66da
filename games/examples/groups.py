"""A Group moves and turns its children together. Drag to move the whole system."""

from engine import Canvas, Game, Gradient, Group, Layer, Sprite, Touch, Tween


class Orbits(Layer):
    def on_add(self) -> None:
        self.planet = Group(Sprite("starter/ball", color="#5ab8ff"), Sprite("starter/rock", 30, 0, scale=0.3), x=115)
        self.outer = Group(self.planet, rotation=40)
        self.inner = Group(Sprite("starter/ball", 62, 0, scale=0.7, color="#ff8a5c"), rotation=200)
        glow = Sprite("starter/spark", scale=5, color="orange", blend="additive")
        self.system = Group(glow, Sprite("starter/ball", scale=2, color="#ffe066"), self.inner, self.outer)
        self.system.position = self.viewport.center

    def on_touch_began(self, touch: Touch) -> None:
        Tween(self.system, 0.4, position=touch.position)

    on_touch_moved = on_touch_began

    def on_update(self, dt: float) -> None:
        self.inner.rotation += 90 * dt
        self.outer.rotation += 35 * dt
        self.planet.rotation += 200 * dt

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#070a20", "#231a52"))
        for radius in (62, 115):
            canvas.circle(self.system.position, radius, outline=1, alpha=0.25)
        canvas.draw(self.system)
        canvas.text("Drag the sun", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Orbits, title="Groups", size=(320, 480), orientations="portrait")
