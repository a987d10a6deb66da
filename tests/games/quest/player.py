"""A scripted player. It reads the game's state, and acts only through the touch screen."""

from collections import deque
from itertools import pairwise

from engine import Vec, stroke_shape

CELL = 32
SHAPES = {"Fire": "triangle", "Ward": "circle", "Mend": "heart", "Bolt": "z", "Frost": "v"}
WALKABLE = set(".=+:#@stbi")


class Player:
    def __init__(self, sim):
        self.sim = sim
        self.stick = Vec(round(sim.safe_area.x) + 62, round(sim.safe_area.bottom) - 62)

    @property
    def screen(self):
        return type(self.sim.top).__name__

    @property
    def hero(self):
        return self.sim.top.hero

    def settle(self):
        """Wait out the transitions."""
        self.sim.wait_for(lambda: self.sim.top.transition == 1 and self.sim.top.has_focus)

    def read(self, choice=None):
        """Tap through a dialogue, and return what was said."""
        self.sim.wait_for("Dialogue")
        dialogue = self.sim.top
        said = " ".join(dialogue.pages).replace("\n", " ")
        while dialogue.has_focus:
            self.sim.wait_for(lambda: dialogue.spoken)
            self.sim.wait(0.4)
            self.sim.tap(choice if choice and not dialogue.pages[1:] else self.sim.viewport.at(0.5, 0.85))
        self.sim.wait_for(lambda: dialogue not in self.sim.layers)
        return said

    def cast(self, spell):
        """Draw its shape in about half a second."""
        corners = stroke_shape(SHAPES[spell], *self.sim.viewport.at(0.37, 0.28), 120)
        steps = max(1, 24 // len(corners))
        points = [Vec(*a).lerp(b, step / steps) for a, b in pairwise(corners) for step in range(steps)]
        self.sim.stroke([(round(x), round(y)) for x, y in [*points[:: len(points) // 24 or 1], corners[-1]]])

    def fight(self):
        self.settle()
        battle, hero = self.sim.top, self.hero
        while not battle.over:
            if battle.countdown < 1.6 and not battle.ward and hero.mana >= 2:
                self.cast("Ward")
            elif hero.health <= battle.foe.blow and "Mend" in hero.found and hero.mana >= 5:
                self.cast("Mend")
            elif hero.mana >= 5 and (battle.countdown > 2 or battle.ward):
                self.cast(battle.weakness if battle.weakness in hero.found else "Fire")
            self.sim.step(10)
        self.read()
        self.sim.wait_for(lambda: battle not in self.sim.layers)

    def route(self, key):
        """The middles of the cells on a shortest way to the letter `key`."""
        cells, (x, y) = self.sim.top.terrain.cells, self.hero.at
        start = int(x // CELL), int(y // CELL)
        ways, queue = {start: [start]}, deque([start])
        while queue:
            x, y = here = queue.popleft()
            for cell in ((x, y - 1), (x + 1, y), (x - 1, y), (x, y + 1)):
                if cells.get(cell) == key:
                    return [(Vec(*cell) + (0.5, 0.5)) * CELL for cell in [*ways[here], cell]]
                if cells.get(cell) in WALKABLE and cell not in ways:
                    ways[cell] = [*ways[here], cell]
                    queue.append(cell)
        raise LookupError(f"There is no way to {key!r}.")

    def walk_to(self, key, run=True):
        """Walk into the letter `key` with the joystick, and fight whatever is met on the way."""
        while True:
            self.settle()
            if self.screen == "Battle":  # caught while the map was coming back
                self.fight()
                continue
            place = self.sim.top
            thumbs = [self.sim.touch_down(self.stick), *([self.sim.touch_down("Run")] if run else [])]
            for middle in self.route(key):
                pushed = None
                while place.has_focus and (gap := middle - self.hero.at).length > 4:
                    way = Vec.polar(round(gap.degrees / 45) * 45, 50)
                    if way != pushed:
                        thumbs[0].move(round(self.stick.x + way.x), round(self.stick.y + way.y))
                    pushed = way
                    self.sim.step()
            for thumb in thumbs:
                thumb.up()
            self.sim.step()
            if self.screen != "Battle":
                return
            self.fight()

    def visit(self, key, choice=None):
        self.walk_to(key)
        return self.read(choice)

    def play_to_the_end(self):
        self.sim.tap("New game")
        self.read()
        self.visit("h")
        self.visit("m", "Potion: 15")
        self.read()
        self.walk_to(">")
        for key in "!Z1":
            self.visit(key)
        self.walk_to(">")
        self.visit("k", "Staff: 40")
        self.read()
        self.walk_to(">")
        self.visit("g", "Fight")
        self.fight()
        for key in "VG4":
            self.visit(key)
        self.sim.tap("Bag")
        self.sim.wait(1)
        self.sim.tap("Close")
        self.visit("D", "Fight")
        self.fight()
        self.sim.wait_for("Ending")
        self.read()
        self.sim.wait(2)
