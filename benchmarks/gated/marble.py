"""A marble rolls by tilt along a winding ledge. Falling off puts it back at the start."""

from common import Distractions, Won, cells

from engine import Game, Layer

PLAN = """
..........
.S#######.
........#.
.####...#.
.#..#####.
.#........
.#.######.
.#.#....#.
.###.####.
.....#....
.E####....
"""
SIZE = 32
LEDGE = cells(PLAN, "S#E")
END = cells(PLAN, "E")


class Marble(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.falls = 0
        self.restart()

    def restart(self):
        self.px = self.py = 1.5 * SIZE
        self.vx = self.vy = 0.0

    def on_click(self):
        self.extras.reward()

    def on_update(self, dt):
        gravity = self.device.accelerometer.screen
        self.vx, self.vy = (self.vx + gravity.x * 500 * dt) * 0.95, (self.vy + gravity.y * 500 * dt) * 0.95
        self.px, self.py = self.px + self.vx * dt, self.py + self.vy * dt
        cell = self.px // SIZE, self.py // SIZE
        if cell in END:
            self.stack.replace(Won())
        elif cell not in LEDGE:
            self.falls += 1
            self.restart()

    def on_render(self, canvas):
        canvas.circle((self.px, self.py), 6, "white")
        canvas.draw(self.extras)


game = Game(Marble)
