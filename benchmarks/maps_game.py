"""The game that `maps.py` copies beside each map: a camera that scrolls there and back."""

from engine import Camera, Canvas, Game, Layer, load_map

LAP = 240  # frames there and back
SPEED = 3, 2  # pixels a frame


def corner(frame: int) -> tuple[int, int]:
    """The top left of the view."""
    along = abs(frame % LAP - LAP // 2)
    return 100 + SPEED[0] * along, 100 + SPEED[1] * along


class Scrolling(Layer):
    def on_add(self) -> None:
        self.level = load_map("level")
        self.camera = Camera()
        self.frames = 0

    def on_update(self, dt: float) -> None:
        self.frames += 1
        x, y = corner(self.frames)
        self.camera.x = x + 160
        self.camera.y = y + 240

    def on_render(self, canvas: Canvas) -> None:
        with self.camera.view(canvas):
            canvas.draw(self.level)


game = Game(Scrolling)
