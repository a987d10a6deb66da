"""Sprites have a picture, a position, a rotation and a scale. Tap to add one."""

from engine import Canvas, Game, Gradient, Layer, Sound, Sprite, Touch

PICTURES = ["starter/ship", "starter/star", "starter/heart", "starter/gem", "starter/hero", "starter/rock"]


class Stickers(Layer):
    def on_add(self) -> None:
        self.sprites = [Sprite("starter/ship", *self.viewport.center, scale=2)]

    def on_click(self, touch: Touch) -> None:
        picture = PICTURES[len(self.sprites) % len(PICTURES)]
        self.sprites.append(Sprite(picture, touch.x, touch.y, scale=self.random.uniform(1.2, 2)))
        Sound("starter/pop").play()

    def on_update(self, dt: float) -> None:
        for index, sprite in enumerate(self.sprites):
            sprite.rotation += (-40 if index % 2 else 30) * dt

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#141a45", "#6a3a8c"))
        canvas.draw(self.sprites)
        canvas.text("Tap to add a sprite", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Stickers, title="Sprites", size=(320, 480), orientations="portrait")
