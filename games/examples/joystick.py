"""A Joystick and a Button take fingers, keys and a controller. Fly and fire."""

from engine import Button, Canvas, Game, Gradient, Joystick, Layer, Particles, Sound, Sprite, Vec


class Pilot(Layer):
    def on_add(self) -> None:
        self.ship = Sprite("starter/ship", *self.viewport.center)
        self.stick = Joystick()
        self.button = Button("Fire", self.fire, anchor="bottom_right", color="#e0335f", key=["space", "pad_a"])
        self.exhaust = Particles("starter/spark", rate=0, speed=15, life=0.7, size=24, end_size=4, color="orange")
        self.shots = Particles("starter/spark", rate=0, size=22, end_alpha=1, life=2, color="#8ff0ff")

    def fire(self) -> None:
        self.shots.emit(1, self.ship.position, angle=self.ship.rotation - 90, speed=420)
        Sound("starter/laser").play()

    def on_update(self, dt: float) -> None:
        push = self.stick.vector
        if push.length > 0:
            self.ship.position = self.viewport.clamp(self.ship.position + push * 200 * dt)
            self.ship.rotation = push.degrees + 90
            self.exhaust.emit(2, self.ship.position - Vec.polar(push.degrees, 26))

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#0a0e2a", "#3b2a74"))
        canvas.draw([self.exhaust, self.shots, self.ship, self.stick, self.button])
        canvas.text("Use the stick, or arrows and space", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Pilot, title="Joystick", size=(320, 480), orientations="portrait")
