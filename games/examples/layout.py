"""Rows, columns and the safe area lay out any screen. Turn the phone, or tap a tile."""

from engine import Canvas, Game, Gradient, Layer, Rect, Sprite, Touch

PICTURES = ["starter/ship", "starter/star", "starter/heart", "starter/gem", "starter/coin", "starter/hero"]


class Shelves(Layer):
    chosen = 0

    def areas(self) -> tuple[Rect, list[Rect]]:
        """Worked out afresh each time, so that it follows the screen when that turns or unfolds."""
        safe = self.device.safe_area.inset(12)
        if safe.width > safe.height:
            preview, rest = safe.columns(2, gap=12)
            return preview, rest.grid(2, 3, gap=8)
        preview, rest = safe.rows(2, gap=12)
        return preview, rest.grid(3, 2, gap=8)

    def on_click(self, touch: Touch) -> None:
        for index, cell in enumerate(self.areas()[1]):
            if touch in cell:
                self.chosen = index

    def on_render(self, canvas: Canvas) -> None:
        preview, cells = self.areas()
        canvas.clear("#141836")
        canvas.rect(preview, Gradient("#4a5fd0", "#a04a9c"), radius=16)
        canvas.draw(Sprite(PICTURES[self.chosen], *preview.at(0.5, 0.45), scale=2.6))
        canvas.text("Turn the phone", *preview.at(0.5, 0.9), anchor="center")
        for index, cell in enumerate(cells):
            canvas.rect(cell, "#4a5fd0" if index == self.chosen else "#272d5c", radius=12)
            canvas.draw(Sprite(PICTURES[index], *cell.center, scale=1.2))


game = Game(Shelves, title="Layout", size=(320, 480), orientations=["portrait", "landscape"])
