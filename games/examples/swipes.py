"""A swipe has a direction. Slide the hero over the ice to the star."""

from engine import Canvas, Game, Gradient, Layer, Sound, Sprite, Swipe, TileMap, Tween

LEVEL = """
    ########
    #....#*#
    #.#....#
    #.....##
    ##...#.#
    #......#
    #...#..#
    #.#....#
    ########
"""
STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Ice(Layer):
    def on_add(self) -> None:
        self.tiles = TileMap(LEVEL, {"#": "starter/stone", "*": "starter/star", ".": None}, size=36, smooth=True)
        self.cell = (1, 1)
        self.hero = Sprite("starter/hero", *self.tiles.center(self.cell), scale=0.9)
        self.message = "Swipe to slide to the star"

    def on_swipe(self, swipe: Swipe) -> None:
        dx, dy = STEPS[swipe.direction]
        column, row = self.cell
        while self.tiles[column + dx, row + dy] != "#":
            column += dx
            row += dy
        self.cell = (column, row)
        Tween(self.hero, 0.25, position=self.tiles.center(self.cell))
        if self.tiles[self.cell] == "*":
            self.message = "You reached it!"
            Sound("starter/win").play()

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#16305c", "#2f6aa0"))
        with canvas.transform(*(self.viewport.center - self.tiles.rect.center)):
            canvas.rect(self.tiles.rect, Gradient("#c9f0ff", "#7cc4ee"))
            canvas.draw([self.tiles, self.hero])
        canvas.text(self.message, *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Ice, title="Swipes", size=(320, 480), orientations="portrait")
