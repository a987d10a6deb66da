"""Pictures and frames for the collision tests."""

import numpy as np

from engine.assets.images.image import Image
from engine.geometry.vectors import Rect
from engine.graphics.canvas import Canvas
from engine.graphics.painter import Painter

SIDE = 160  # of a frame, in points


def white(solid):
    return Image(np.repeat(solid[..., None], 4, axis=2).astype(np.uint8) * 255)


RING = white(np.abs(np.hypot(*np.mgrid[-31.5:32, -31.5:32]) - 29) < 2)
SQUARE = white(np.ones((4, 4), bool))


def frame_of(*things):
    """The display list of these things; a function among them is called with the canvas."""
    painter = Painter()
    painter.begin(Rect(0, 0, SIDE, SIDE))
    canvas = Canvas(painter)
    for thing in things:
        thing(canvas) if callable(thing) else canvas.draw(thing)
    return painter.finish()
