"""Has a small button and a text that runs off the screen, which audit-accept.txt accepts."""

from engine import Button, Game, Layer


class Hud(Layer):
    def on_render(self, canvas):
        canvas.draw(Button("Debug", rect=(10, 100, 60, 20)))
        canvas.text("Breaking news: it goes on", 200, 200)


game = Game(Hud, title="News", orientations=["portrait"])
