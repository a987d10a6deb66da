"""A TileMap stops a moving rectangle, and a Camera follows it. Run, jump and collect."""

from engine import Button, Camera, Canvas, Game, Gradient, Joystick, Layer, Rect, Sound, Sprite, TileMap

LEVEL = """
    S............................S
    S............................S
    S............................S
    S.............o.o............S
    S......oo....=====.....ooo...S
    S.....====............=====..S
    S..o.........o...X...........S
    S.......X...ooo..X..o......o.S
    ==============================
    ##############################
    ##############################
    ##############################
"""
TILES = {"=": "starter/grass", "#": "starter/dirt", "S": "starter/stone", "X": "starter/crate", "o": "starter/coin"}


class Meadow(Layer):
    def on_add(self) -> None:
        self.tiles = TileMap(LEVEL, {**TILES, ".": None}, size=32)
        self.camera = Camera(bounds=Rect(0, -600, self.tiles.rect.width, self.tiles.rect.height + 600))
        self.body = Rect(70, 200, 26, 28)
        self.fall = 0.0
        self.stick = Joystick()
        self.jump = Button("Jump", anchor="bottom_right", key=["space", "pad_a"])
        self.hero = Sprite("starter/hero", anchor="bottom")
        self.clouds = [Sprite("starter/cloud", 170 * index + 60, 10 + 70 * (index % 2)) for index in range(5)]

    def on_update(self, dt: float) -> None:
        self.fall += 1300 * dt
        moved = self.tiles.move(self.body, (self.stick.vector.x * 170 * dt, self.fall * dt), solid=["=", "S", "X"])
        self.body = moved.rect
        if moved.floor or moved.ceiling:
            self.fall = 0
        if moved.floor and self.jump.held:
            self.fall = -530
            Sound("starter/jump").play()
        if self.tiles.at(self.body.center) == "o":
            self.tiles[self.tiles.cell(self.body.center)] = "."
            Sound("starter/coin").play()
        self.hero.position = self.body.at(0.5, 1)
        if self.stick.vector.x:
            self.hero.flip_x = self.stick.vector.x < 0
        self.camera.follow(self.hero, 0.15)

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#3d94f0", "#d8f3ff"))
        with self.camera.view(canvas, parallax=(0.4, 1)):
            canvas.draw(self.clouds)
        with self.camera.view(canvas):
            canvas.draw([self.tiles, self.hero])
        canvas.draw([self.stick, self.jump])


game = Game(Meadow, title="Platformer", size=(320, 480), orientations="portrait")
