"""Scenes without TrueType text, drawn through the public API. pixels.json holds 0.1's digest of each."""

import itertools

import numpy as np

from engine import Animation, Camera, Game, Layer, Sprite, SpriteBatch, TileMap
from simulator import Simulator
from tests.release.pinned import FILES, pixel_digest

ART = FILES / "0.1" / "art"
SETUPS = [("iphone", "portrait"), ("iphone-4", "portrait"), ("iphone-3gs", "landscape_left")]
SCENES = {}


def scene(draw):
    SCENES[draw.__name__] = draw
    return draw


def digest(name, device, orientation):
    class Scene(Layer):
        def on_render(self, canvas):
            canvas.clear("#203048")
            SCENES[name](canvas)

    game = Game(Scene, assets=ART, orientations=[orientation])
    with Simulator(game, device) as sim:
        sim.step(2)
        return pixel_digest(sim.screenshot())


def grid(values, step=52.25):
    for index, value in enumerate(values):
        yield 28 + index % 6 * step, 28 + index // 6 * step, value


@scene
def plain_sprites(canvas):
    canvas.draw([Sprite(name, x, y) for x, y, name in grid(["ship", "rock", "wall", "soft", "banded"] * 5)])


@scene
def rotated_sprites(canvas):
    for x, y, (turn, smooth) in grid(itertools.product([0.5, 17, 45, 90, 180, 270, -33, 725], [True, False])):
        canvas.draw(Sprite("ship", x, y, rotation=turn, smooth=smooth))


@scene
def scaled_sprites(canvas):
    for x, y, (scale, smooth) in grid(itertools.product([0.1, 0.5, 1.3, 2, (2, 0.5), (-1, 1.5), 0], [True, False])):
        canvas.draw(Sprite("ship", x, y, scale=scale, smooth=smooth))


@scene
def anchors_and_flips(canvas):
    anchors = ["center", "top_left", "bottom", "right", (0.25, 1), (-0.5, 0.3)]
    for x, y, (anchor, flip_x, flip_y) in grid(itertools.product(anchors, [False, True], [False, True])):
        canvas.draw(Sprite("ship", x, y, anchor=anchor, flip_x=flip_x, flip_y=flip_y, rotation=10 * flip_y))


@scene
def tints_and_blends(canvas):
    looks = itertools.product(["white", "gold", (20, 200, 90, 128)], [1, 0.5, 0.02], ["normal", "additive"])
    for x, y, (color, alpha, blend) in grid(looks, 20.5):
        canvas.draw(Sprite("soft", x, y, color=color, alpha=alpha, blend=blend, scale=1.5))


@scene
def fullscreen_hidden_and_premultiplied(canvas):
    canvas.draw([Sprite("rock", fullscreen=True, alpha=0.6), Sprite("ship", 99, 99, visible=False)])
    canvas.draw([Sprite("banded", 60, 60, scale=3), Sprite("banded", 180, 60, scale=3, premultiplied=True)])


@scene
def sprites_over_the_edge(canvas):
    canvas.draw([Sprite("rock", x, y, scale=3, rotation=x) for x in (-5, 160, 322) for y in (-8, 318, 485)])
    canvas.draw(Sprite("soft", 160, 160, scale=60, alpha=0.3))


@scene
def atlas_frames(canvas):
    looks = itertools.product(["trimmed", "turned", "whole"], [0, 30], [False, True], [True, False])
    for x, y, (name, turn, flip, smooth) in grid(looks):
        canvas.draw(Sprite(name, x, y, rotation=turn, flip_x=flip, smooth=smooth, scale=1.5, anchor=(0.4, 0.6)))


@scene
def animation(canvas):
    canvas.draw(Animation(["rock", "ship"], 100, 100, scale=2, color="pink"))


@scene
def batches(canvas):
    steps = np.arange(60)
    for row, options in enumerate([{}, {"blend": "additive", "scale": 0.7}, {"smooth": False, "anchor": "top_left"}]):
        batch = SpriteBatch(["ship", "soft", "turned"][row], 60, **options)
        batch.positions = np.stack([steps * 37 % 310 + 0.25, steps * 11 % 90 + row * 100], axis=1)
        batch.rotations = steps % 3 * steps * 7
        batch.scales = 0.5 + steps % 4 / 2
        batch.colors = np.stack([steps * 4, 255 - steps * 3, steps * 0 + 200, 255 - steps * 2], axis=1)
        batch.visible = steps % 7 != 0
        canvas.draw(batch)


@scene
def tile_maps(canvas):
    rows, tiles = ["#.# t#", " ##..#", "t  ###"], {"#": "wall", ".": "rock", "t": "trimmed"}
    canvas.draw(TileMap(rows, tiles))
    with canvas.transform(10.3, 110.6):
        canvas.draw(TileMap(rows, tiles, size=21.5, smooth=True))
    with canvas.transform(150, 180, rotation=20, scale=1.3, alpha=0.7):
        canvas.draw(TileMap(rows, tiles, size=16))


@scene
def camera(canvas):
    with Camera(210.4, 190.2, zoom=1.5, bounds=(0, 0, 640, 640)).view(canvas):
        canvas.draw(
            [TileMap(["#." * 20, ".#" * 20] * 20, {"#": "wall", ".": "rock"}, size=16), Sprite("ship", 200, 200)]
        )


@scene
def rectangles(canvas):
    for x, y, (radius, outline, alpha) in grid(itertools.product([0, 3, 12, 99], [0, 1, 4.5], [1, 0.4])):
        canvas.rect((x - 20, y - 15, 44.5, 31), "orange", radius=radius, outline=outline, alpha=alpha)


@scene
def circles(canvas):
    for x, y, (radius, outline) in grid(itertools.product([0.4, 2, 9.5, 24], [0, 1, 5])):
        canvas.circle((x, y), radius, "teal", outline=outline)
    canvas.circle((160, 240), 150, (255, 0, 0, 60))


@scene
def lines(canvas):
    for x, y, (end, width) in grid(itertools.product([(40, 0), (0, 40), (30, 30), (-20, 7), (0, 0)], [0.5, 1, 6])):
        canvas.line((x, y), (x + end[0], y + end[1]), "pink", width, alpha=0.8)


@scene
def bitmap_text(canvas):
    canvas.text("ABC CAB", 5, 5, font="blocks")
    canvas.text("AB\nCCAB", 160.5, 40, font="blocks", align="center", color="gold", size=24)
    canvas.text("CAB", 300, 120, font="blocks", anchor="bottom_right", alpha=0.5)
    canvas.text("AB CA BC ABC A", rect=(10, 140, 70, 100), font="blocks", align="right", valign="bottom")
    with canvas.transform(150, 200, rotation=15, scale=2):
        canvas.text("BACA", rect=(0, 0, 70, 40), font="blocks", align="center")


@scene
def nested_transforms(canvas):
    with canvas.transform(160, 120, rotation=25, scale=(1.5, 0.75), alpha=0.8):
        canvas.draw(Sprite("ship", 10, 10, rotation=40))
        canvas.rect((-80, -40, 50, 30), "red", radius=6)
        with canvas.transform(40, 60, rotation=-70, scale=2, alpha=0.5):
            canvas.draw(Sprite("soft", 0, 0, blend="additive", alpha=0.9))
            canvas.circle((20, 0), 10, "lime", outline=2)
            canvas.line((0, 0), (-30, 12), "white", 2)
    with canvas.transform(100, 260, scale=(-1, 1)):
        canvas.draw(Sprite("trimmed", 20, 0, scale=2))


@scene
def clips_and_fades(canvas):
    with canvas.clip((20.4, 20.6, 200, 150)):
        canvas.clear("navy")
        canvas.draw(Sprite("rock", 30, 30, scale=4, rotation=12))
        with canvas.transform(150, 100, rotation=30), canvas.clip((0, 0, 90, 60)):
            canvas.circle((30, 30), 70, "tomato")
            canvas.fade(0.3, "white")
    with canvas.clip((0, 0, 0, 0)):
        canvas.clear("red")
    canvas.fade(0.25)
