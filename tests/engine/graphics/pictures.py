"""Art and ways of looking, for the tests of sprites and batches."""

import numpy as np
import PIL.Image

from engine import Frame, Image
from tests.spies import play, spy

RED, GREEN, BLUE, WHITE, BLACK = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255], [0, 0, 0]

# 20 × 10, with a colour to each quarter, so that any turn or mirror shows.
FLAG = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8).repeat(5, 0).repeat(10, 1)


def opaque(rgb):
    return Image(np.dstack([rgb, np.full(rgb.shape[:2], 255, np.uint8)]))


def soft_disc():
    """White, with clear texels that are black, as many tools save them."""
    pixels = np.full((16, 16, 4), 255, np.uint8)
    pixels[..., 3] = np.clip((7 - np.hypot(*np.mgrid[-7.5:8, -7.5:8])) * 128, 0, 255)
    pixels[pixels[..., 3] == 0] = 0
    return Image(pixels)


def packed_flag(rotated):
    """The flag among magenta neighbours, trimmed from 30 × 16 by 2 on the left and 4 on top."""
    sheet, stored = np.full((32, 32, 3), (255, 0, 255), np.uint8), np.rot90(FLAG, -rotated)
    sheet[3 : 3 + stored.shape[0], 5 : 5 + stored.shape[1]] = stored
    return Frame("flag", opaque(sheet), 5, 3, 20, 10, 30, 16, left=2, top=4, rotated=rotated)


def save(path, rgb, **options):
    PIL.Image.fromarray(rgb).save(path, **options)


def showing(make, background="black", **options):
    """A simulator, one frame in, whose layer makes `thing` in on_add and draws it."""

    def render(layer, canvas):
        canvas.clear(background)
        canvas.draw(layer.thing)

    sim = play(spy(add=lambda layer, _: setattr(layer, "thing", make()), render=render), **options)
    sim.step()
    return sim


def look(sim):
    sim.step()
    return sim.screenshot()


def assert_only(picture, expected, left, top):
    """The picture is black but for `expected`, with its top left there."""
    whole = np.zeros_like(picture)
    whole[top : top + expected.shape[0], left : left + expected.shape[1]] = expected
    np.testing.assert_array_equal(picture, whole)
