"""A composite with a mask cuts a hole in the dark. Drag the light to find the gems."""

from engine import Canvas, Game, Layer, Sound, Sprite, TileMap, Touch


class Vault(Layer):
    def on_add(self) -> None:
        self.wall = TileMap(["#" * 24] * 24, {"#": "starter/stone"}, size=32)
        self.light = Sprite("starter/spark", *self.viewport.center, scale=10)
        self.gems = []
        for cell in self.viewport.inset(20, 60).grid(2, 4):
            self.gems.append(Sprite("starter/gem", *cell.at(self.random.random(), self.random.random())))

    def on_touch_began(self, touch: Touch) -> None:
        self.light.position = touch.position
        for gem in self.gems:
            if gem.visible and gem.contains(touch):
                gem.visible = False
                Sound("starter/coin").play()

    on_touch_moved = on_touch_began

    def draw_light(self, canvas: Canvas) -> None:
        canvas.draw([self.light, self.light])  # twice, for a brighter middle

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(self.wall)
        canvas.fade(0.4, "#ff9a2c")
        canvas.draw(self.gems)
        with canvas.composite(alpha=0.96, mask=self.draw_light, invert=True):
            canvas.clear("#05030f")
        hidden = sum(gem.visible for gem in self.gems)
        canvas.text(f"Drag the light: {hidden} gems to find", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Vault, title="Torch", size=(320, 480), orientations="portrait")
