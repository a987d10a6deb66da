"""Text can have markup and outlines, and appear letter by letter in a NineSlice panel."""

from engine import Canvas, Game, Gradient, Layer, NineSlice, Rect, Sprite, Tween

LINES = [
    "[b]Hello, traveller![/b] Tap, and I will tell you a [color=#8ff0ff]secret[/color].",
    "One [img=starter/gem] is worth [color=gold][size=26]100[/size][/color] [img=starter/coin] in the next town.",
    "In Greek I say [color=#8ce99a]Γεια σου[/color], and in Ukrainian [color=#ffa94d]Привіт[/color].",
]


class Talk(Layer):
    line = 0
    shown = 0.0

    def on_add(self) -> None:
        self.speaker = Sprite("starter/hero", *self.viewport.at(0.5, 0.48), scale=3)
        Tween(self.speaker, 0.5, y=self.speaker.y - 12, yoyo=True, repeat=True)

    def on_click(self) -> None:
        self.line = (self.line + 1) % len(LINES)
        self.shown = 0

    def on_update(self, dt: float) -> None:
        self.shown += 40 * dt

    def on_render(self, canvas: Canvas) -> None:
        safe = self.device.safe_area
        canvas.clear(Gradient("#5b3a9c", "#f08a8a"))
        title = safe.at(0.5, 0.18)
        canvas.text("The Oracle", *title, anchor="center", size=40, bold=True, color="gold", outline=3)
        panel = Rect(safe.x + 14, safe.bottom - 150, safe.width - 28, 130)
        canvas.draw([self.speaker, NineSlice("starter/panel", panel, border=12)])
        canvas.text(LINES[self.line], rect=panel.inset(18), size=20, markup=True, reveal=self.shown)


game = Game(Talk, title="Dialogue", size=(320, 480), orientations="portrait")
