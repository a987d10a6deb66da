"""Each finger has an id from the moment that it lands. Paint with several at once."""

from engine import Canvas, Game, Gradient, Layer, Touch, Vec

COLORS = ["#ff5c7a", "#ffb03c", "#2fc98b", "#3c9fff", "#a66bff"]
MAX_LINES = 30
MAX_POINTS = 1000  # of one line, whose start then disappears


class Painting(Layer):
    def on_add(self) -> None:
        self.lines: list[tuple[str, list[Vec]]] = []
        self.points_by_finger: dict[int, list[Vec]] = {}
        self.count = 0

    def on_touch_began(self, touch: Touch) -> None:
        points = [touch.position]
        self.points_by_finger[touch.id] = points
        self.lines = [*self.lines[-MAX_LINES:], (COLORS[self.count % len(COLORS)], points)]
        self.count += 1

    def on_touch_moved(self, touch: Touch) -> None:
        points = self.points_by_finger[touch.id]
        points.append(touch.position)
        del points[:-MAX_POINTS]

    def on_shake(self) -> None:
        self.lines = []

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#fffaf0", "#f3e4cf"))
        for color, points in self.lines:
            canvas.circle(points[0], 6, color)
            canvas.circle(points[-1], 6, color)
            if len(points) > 1:
                canvas.polyline(points, color, width=12, smooth=True)
        canvas.text("Paint, and shake to clear", *self.device.safe_area.at(0.5, 0.06), anchor="center", color="#6b5a48")


game = Game(Painting, title="Fingers", size=(320, 480), orientations="portrait")
