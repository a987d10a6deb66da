"""A platformer with held buttons: fetch the key from the far end, over the pits, and bring it back to the door."""

from common import Distractions, Won

from engine import Button, Game, Layer, Rect

FLOORS = [Rect(0, 300, 200, 20), Rect(260, 300, 90, 20), Rect(400, 260, 70, 20), Rect(530, 220, 70, 20)]
FLOORS += [Rect(660, 260, 80, 20), Rect(800, 300, 160, 20)]


class Ledges(Layer):
    def on_add(self):
        self.left = Button("<", rect=(10, 400, 70, 70))
        self.right = Button(">", rect=(90, 400, 70, 70))
        self.jump = Button("Jump", rect=(230, 400, 80, 70))
        self.extras = Distractions(self)
        self.restart()

    def restart(self):
        self.x = 100.0
        self.y = 300.0
        self.fall = 0.0
        self.has_key = False

    def on_update(self, dt):
        self.x += 150 * dt * (self.right.held - self.left.held)
        self.fall += 1200 * dt
        self.y += self.fall * dt
        for floor in FLOORS:
            if self.fall > 0 and floor.contains((self.x, self.y)):
                self.fall = -460 if self.jump.held else 0
                self.y = floor.top
        if self.y > 400:
            self.restart()
        elif self.x > 920 and not self.has_key:
            self.has_key = True
            self.extras.reward()
        elif self.x < 30 and self.has_key:
            self.stack.replace(Won())

    def on_render(self, canvas):
        with canvas.transform(160 - self.x, 0):
            for floor in FLOORS:
                canvas.rect(floor, "gray")
            canvas.rect((self.x - 8, self.y - 24, 16, 24), "green")
        canvas.draw([self.left, self.right, self.jump, self.extras])


game = Game(Ledges)
