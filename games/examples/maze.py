"""A map made in Tiled has layers of tiles, and objects with properties. Lead the hero to the gems."""

from engine import Camera, Canvas, Game, Layer, Sound, Sprite, Touch, load_map

SPEED = 150


class Maze(Layer):
    def on_add(self) -> None:
        self.level = load_map("maze_files/maze")
        self.body = self.level.find("start").rect
        self.gems = self.level.find_all("gem")
        self.hero = Sprite("starter/hero", scale=0.8)
        self.camera = Camera(*self.body.center, bounds=self.level.rect, zoom=1.25)
        self.goal = self.body.center

    def on_touch_began(self, touch: Touch) -> None:
        self.goal = self.camera.to_world(touch)

    on_touch_moved = on_touch_began

    def on_update(self, dt: float) -> None:
        step = (self.goal - self.body.center).limited(SPEED * dt)
        self.body = self.level.layers["Ground"].move(self.body, step, solid="solid").rect
        self.hero.position = self.body.center
        self.camera.follow(self.hero, 0.1)
        for gem in self.gems[:]:
            if gem.rect.overlaps(self.body):
                gem.visible = False
                self.gems.remove(gem)
                Sound("starter/coin" if self.gems else "starter/win").play()

    def hint(self) -> str:
        for place in self.level.find_all("hint"):
            if self.body.center in place.rect:
                return str(place.properties["text"])
        return f"Gems to find: {len(self.gems)}" if self.gems else "You found them all!"

    def on_render(self, canvas: Canvas) -> None:
        with self.camera.view(canvas):
            canvas.draw([self.level, self.hero])
        canvas.text(self.hint(), *self.device.safe_area.at(0.5, 0.06), anchor="center", bold=True, outline=3)


game = Game(Maze, title="Maze", size=(320, 480), orientations="portrait")
