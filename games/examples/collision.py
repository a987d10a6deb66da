"""Sprites collide by their pixels, not their boxes. Steer between the rocks."""

from engine import Camera, Canvas, Game, Gradient, Layer, Particles, Sound, Sprite, Touch, Tween


class Asteroids(Layer):
    def on_add(self) -> None:
        self.camera = Camera(*self.viewport.center)
        self.ship = Sprite("starter/ship", *self.viewport.at(0.5, 0.85))
        self.rubble = Particles("starter/rock", rate=0, speed=(60, 200), size=(6, 18), spin=(-300, 300))
        self.rocks = []
        for index in range(7):
            place = self.viewport.at(self.random.random(), index / 7 - 0.25)
            self.rocks.append(Sprite("starter/rock", *place, scale=self.random.uniform(0.8, 1.8)))

    def on_touch_began(self, touch: Touch) -> None:
        Tween(self.ship, 0.15, position=touch.position)

    on_touch_moved = on_touch_began

    def on_update(self, dt: float) -> None:
        hits = self.ship.collides(self.rocks)
        for rock in self.rocks:
            rock.y += 90 * dt
            rock.rotation += 40 * dt
            if rock in hits:
                self.rubble.emit(25, rock.position)
                self.camera.shake()
                Sound("starter/hit").play()
            if rock in hits or rock.y > self.viewport.bottom + 60:
                rock.position = (self.random.uniform(0, self.viewport.width), -60)

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#0a0e2a", "#5a2a6a"))
        with self.camera.view(canvas):
            canvas.draw([self.rocks, self.rubble, self.ship])
        canvas.text("Drag the ship", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Asteroids, title="Collision", size=(320, 480), orientations="portrait")
