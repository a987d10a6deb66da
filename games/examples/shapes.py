"""The canvas draws circles, arcs, polygons and gradients with no art. Drag the sun."""

from engine import Canvas, Game, Gradient, Layer, Touch

RAINBOW = ["#ff6b6b", "#ffa94d", "#ffe066", "#8ce99a", "#74c0fc"]
PEAKS = [(0, 1), (0, 0.66), (0.25, 0.5), (0.5, 0.68), (0.72, 0.56), (1, 0.72), (1, 1)]
HILLS = [(0, 1), (0, 0.84), (0.35, 0.73), (0.7, 0.85), (1, 0.78), (1, 1)]


class Landscape(Layer):
    def on_add(self) -> None:
        self.sun = self.viewport.at(0.7, 0.25)

    def on_touch_began(self, touch: Touch) -> None:
        self.sun = touch.position

    on_touch_moved = on_touch_began

    def on_render(self, canvas: Canvas) -> None:
        view = self.viewport
        canvas.clear(Gradient("#2f7fe0", "#ffd9a8"))
        for index, color in enumerate(RAINBOW):
            canvas.arc(view.at(0.5, 0.68), 150 - 9 * index, 180, 360, color, outline=9, alpha=0.7)
        canvas.circle(self.sun, 48, "#fff3b0", alpha=0.3)
        canvas.circle(self.sun, 34, Gradient("#fff7c0", "#ffb03c"))
        canvas.polygon([view.at(*point) for point in PEAKS], "#5d5fa8", smooth=True)
        canvas.polygon([view.at(*point) for point in HILLS], "#2f8f6b", smooth=True)
        canvas.fade(0.6 * max(0, self.sun.y / view.height - 0.3), "#1a0b3d")
        canvas.text("Drag the sun", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Landscape, title="Shapes", size=(320, 480), orientations="portrait")
