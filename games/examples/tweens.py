"""A Tween moves a value over time, with one of seven easings. Tap to race them."""

from engine import Canvas, Game, Gradient, Layer, Sprite, Touch, Tween

EASINGS = ["linear", "in", "out", "in_out", "back", "bounce", "elastic"]
COLORS = ["#ff6b6b", "#ffa94d", "#ffe066", "#8ce99a", "#66d9e8", "#74a9ff", "#d0a0ff"]


class Race(Layer):
    def on_add(self) -> None:
        self.lanes = self.device.safe_area.inset(24, 56).rows(len(EASINGS))
        self.balls = []
        for lane, color in zip(self.lanes, COLORS, strict=True):
            self.balls.append(Sprite("starter/ball", *lane.at(0.05, 0.65), color=color))

    def on_click(self, touch: Touch) -> None:
        for ball, ease in zip(self.balls, EASINGS, strict=True):
            Tween(ball, 1.2, x=touch.x, ease=ease)

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#1b2040", "#2d2456"))
        for lane, ease in zip(self.lanes, EASINGS, strict=True):
            canvas.text(ease, lane.x, lane.y, size=13, color="#aab2e0")
            canvas.line(lane.at(0, 0.65), lane.at(1, 0.65), "#454c85", width=4)
        canvas.draw(self.balls)
        canvas.text("Tap where they should go", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Race, title="Tweens", size=(320, 480), orientations="portrait")
