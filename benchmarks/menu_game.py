"""The game that the test benchmark plays. The benchmark puts ball.png beside a copy of it."""

from benchmarks.our_scene import Balls
from engine import Button, Canvas, Game, Layer


class Title(Layer):
    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(Button("Play", self.play))

    def play(self) -> None:
        self.stack.replace(Balls(100, picture="ball"))


game = Game(Title)
