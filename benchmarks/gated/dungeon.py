"""A joystick, a camera, two keys at opposite ends and a door. The guard sends the hero back without them."""

from common import Distractions, Won, cells

from engine import Camera, Game, Joystick, Layer, Vec

PLAN = """
#################
#K..#.......#...#
###.#.#####.#.#.#
#...#.#...#...#.#
#.###.#.#.#####.#
#.....#.#...S...#
#######.###.###.#
#D......#...#...#
#########.###.###
#K........#.....#
#################
"""
SIZE = 40
WALLS = set(cells(PLAN, "#"))


class Dungeon(Layer):
    def on_add(self):
        self.stick, self.camera, self.extras, self.ticks = Joystick(), Camera(0, 0), Distractions(self), 0
        self.restart()

    def restart(self):
        self.hero = (Vec(*cells(PLAN, "S")[0]) + (0.5, 0.5)) * SIZE
        self.keys = cells(PLAN, "K")

    def on_click(self):
        self.extras.reward()

    def on_update(self, dt):
        self.ticks += 1
        self.guard = Vec(13.5 + abs(self.ticks / 60 % 4 - 2), 9.5) * SIZE
        for step in (Vec(self.stick.vector.x, 0), Vec(0, self.stick.vector.y)):
            ahead = self.hero + step * 150 * dt
            if (ahead.x // SIZE, ahead.y // SIZE) not in WALLS:
                self.hero = ahead
        cell = self.hero.x // SIZE, self.hero.y // SIZE
        self.keys = [key for key in self.keys if key != cell]
        if self.hero.distance_to(self.guard) < 20:
            self.restart()
        elif cell in cells(PLAN, "D") and not self.keys:
            self.stack.replace(Won())
        self.camera.follow(self.hero)

    def on_render(self, canvas):
        with self.camera.view(canvas):
            for x, y in sorted(WALLS):
                if self.hero.distance_to((x * SIZE, y * SIZE)) < 100:
                    canvas.rect((x * SIZE, y * SIZE, SIZE, SIZE), "gray")
            for x, y in self.keys:
                canvas.rect((x * SIZE + 14, y * SIZE + 14, 12, 12), "yellow")
            canvas.circle(self.guard, 12, "red")
            canvas.circle(self.hero, 8, "green")
        canvas.draw([self.stick, self.extras])


game = Game(Dungeon)
