"""A one-layer game for a test, with its art in a folder of the test's own."""

from engine import Game, Layer
from simulator import Simulator


class Stage(Layer):
    """Makes its things in on_add and draws them. A function among them is called with the canvas."""

    def __init__(self, make=list):
        self.make = make

    def on_add(self):
        self.things = self.make()

    def on_render(self, canvas):
        for thing in self.things:
            thing(canvas) if callable(thing) else canvas.draw(thing)


def stage(folder, make=list, **options):
    return Simulator(Game(lambda: Stage(make), assets=folder), **options)


def picture(folder, make, **options):
    with stage(folder, make, **options) as sim:
        sim.step()
        return sim.screenshot()
