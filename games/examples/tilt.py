"""The accelerometer says which way is down. Tilt the phone to roll the marbles."""

from engine import Acceleration, Canvas, Game, Gradient, Layer, Sprite, Vec

COLORS = ["#ff6b6b", "#ffa94d", "#ffe066", "#8ce99a", "#66d9e8", "#d0a0ff"]
RADIUS = 22


class Marbles(Layer):
    def on_add(self) -> None:
        self.gravity = Vec()
        self.tray = self.device.safe_area.inset(16, 56)
        self.velocities = {}
        for cell, color in zip(self.tray.grid(3, 2), COLORS, strict=True):
            self.velocities[Sprite("starter/ball", *cell.center, scale=1.5, color=color)] = Vec()

    def on_accelerate(self, acceleration: Acceleration) -> None:
        self.gravity = acceleration.screen * 900

    def on_update(self, dt: float) -> None:
        for marble, velocity in self.velocities.items():
            velocity += self.gravity * dt
            wanted = marble.position + velocity * dt
            for other in self.velocities:
                away = wanted - other.position
                if other is not marble and away.length < 2 * RADIUS:
                    wanted += away.normalized() * (RADIUS - away.length / 2)
            allowed = self.tray.inset(RADIUS + 5).clamp(wanted)
            self.velocities[marble] = (allowed - marble.position + (allowed - wanted) * 0.6) / dt
            marble.position = allowed

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear("#2a1a14")
        canvas.rect(self.tray, "#b9772f", radius=28)
        canvas.rect(self.tray.inset(5), Gradient("#1d7a5c", "#0e4a3c"), radius=23)
        canvas.draw(list(self.velocities))
        canvas.text("Tilt the phone", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Marbles, title="Tilt", size=(320, 480), orientations="portrait")
