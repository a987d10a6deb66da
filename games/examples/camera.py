"""A Camera looks at a part of a larger world. Drag it, flick it and pinch it."""

from engine import Camera, Canvas, Game, Gradient, Layer, Pan, Pinch, Rect, Sprite, TileMap


class Islands(Layer):
    def on_add(self) -> None:
        self.sea = TileMap(["~" * 48] * 48, {"~": "starter/water"}, size=32)
        self.camera = Camera(*self.sea.rect.center, bounds=self.sea.rect)
        self.islands = []
        self.things = []
        for cell in self.sea.rect.grid(7, 7):
            center = cell.at(self.random.uniform(0.35, 0.65), self.random.uniform(0.35, 0.65))
            self.islands.append(center)
            self.things.append(Sprite("starter/tree", *(center + (-12, 4)), anchor="bottom"))
            treasure = self.random.choice(["starter/crate", "starter/gem", "starter/hero"])
            self.things.append(Sprite(treasure, *(center + (22, 14)), scale=0.8))

    def on_pan(self, pan: Pan) -> None:
        self.camera.drag(pan, coast=True)

    def on_pinch(self, pinch: Pinch) -> None:
        self.camera.pinch(pinch, limits=(0.5, 3))

    def on_render(self, canvas: Canvas) -> None:
        with self.camera.view(canvas):
            canvas.draw(self.sea)
            for center in self.islands:
                if center in self.camera.rect.inset(-80):
                    canvas.circle(center, 72, "#8fe0ff", alpha=0.5)
                    canvas.circle(center, 62, "#f5dfa0")
                    canvas.circle(center, 48, Gradient("#8fd860", "#4fb058"))
            canvas.draw(self.things)
        top = self.device.safe_area.at(0.5, 0.06)
        canvas.rect(Rect.around(top, 150, 32), "#14305c", radius=16, alpha=0.85)
        canvas.text("Drag and pinch", *top, anchor="center")


game = Game(Islands, title="Camera", size=(320, 480), orientations="portrait")
