"""A ScrollView holds more than fits, and coasts after a flick. Pick a level."""

from functools import partial

from engine import Button, Canvas, Game, Gradient, Layer, Rect, ScrollView, Sound, Sprite

LEVELS = 60


class LevelList(Layer):
    def on_add(self) -> None:
        self.message = "Scroll, and pick a level"
        window = self.device.safe_area.inset(16, 0).rows([56, "*"])[1]
        content = Rect(0, 0, window.width - 8, LEVELS // 3 * 96)
        self.view = ScrollView(window, content.size)
        self.things: list[Button | Sprite] = []
        for number, cell in enumerate(content.grid(3, LEVELS // 3, gap=10), 1):
            face = cell.rows([60, "*"])[0]
            color = (60 + 3 * number, 110, 230 - 2 * number)
            self.things.append(Button(str(number), partial(self.choose, number), rect=face, color=color, size=26))
            for star in range(self.random.randint(1, 3)):
                self.things.append(Sprite("starter/star", *cell.at(0.25 + 0.25 * star, 0.84), scale=0.5))

    def choose(self, number: int) -> None:
        self.message = f"Level {number}"
        Sound("starter/pop").play()

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#141a45", "#2d2456"))
        with self.view.content(canvas):
            canvas.draw(self.things)
        canvas.text(self.message, *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(LevelList, title="Scrolling", size=(320, 480), orientations="portrait")
