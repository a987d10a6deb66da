"""A Draggable is picked up and dropped, and returns if the drop is refused. Plant a garden."""

from functools import partial

from engine import Canvas, Draggable, Game, Gradient, Layer, NineSlice, Sound, Sprite, Tween, Vec

THINGS = ["tree", "crate", "hero", "rock"]


class Garden(Layer):
    def on_add(self) -> None:
        self.shelf = self.device.safe_area.inset(10).rows(["*", 100])[1]
        self.planted: list[Sprite] = []
        self.items = []
        for name, cell in zip(THINGS, self.shelf.inset(10).columns(len(THINGS)), strict=True):
            picture = f"starter/{name}"
            self.items.append(Draggable(name, picture, partial(self.plant, picture), rect=cell))

    def plant(self, picture: str, point: Vec) -> bool:
        if point in self.shelf:
            return False
        sprite = Sprite(picture, *point, scale=1.8)
        Tween(sprite, 0.5, scale=1.2, ease="bounce")
        Sound("starter/pop").play()
        self.planted.append(sprite)
        self.planted.sort(key=lambda each: each.y)
        return True

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#3f9c58", "#a5dc72"))
        canvas.draw([self.planted, NineSlice("starter/panel", self.shelf, border=12), self.items])
        canvas.text("Drag things onto the lawn", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Garden, title="Dragging", size=(320, 480), orientations="portrait")
