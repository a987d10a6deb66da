"""The checksum changes with whatever can be seen, and with nothing else."""

import dataclasses
import random
from contextlib import ExitStack

import numpy as np
import PIL.Image
import pytest

from engine import Button, Group, Image, Mesh, NineSlice, Sprite, SpriteBatch, TileMap
from engine.frame.scene import Scene
from simulator import DivergenceError, Simulator
from simulator.pipeline import pack
from simulator.recording.checksums import CHECKSUMS
from simulator.recording.checksums.visible import effects_checksum
from simulator.recording.fingerprints import Fingerprints
from simulator.render.software.rasteriser import rasterise
from tests.release.scenes import ART
from tests.simulator.recording.takes import SAMPLER, record
from tests.spies import play, spy, write_picture


@pytest.fixture(scope="module")
def picture_of():
    """Draws a function of the canvas, on one simulator for speed."""
    current = []
    sim = play(spy(render=lambda layer, canvas: current[-1](canvas)), assets=ART)

    def picture_of(draw):
        current.append(draw)
        sim.step()
        return sim.session.current_frame()

    return picture_of


@pytest.fixture(params=CHECKSUMS)
def checksums(request):
    """The checksums of some pictures, in each version."""
    version = CHECKSUMS[request.param](Fingerprints(), Simulator("touchlab").session.device.speaker)
    return lambda pictures: version.visible_items([Scene(picture) for picture in pictures]).checksums()


@pytest.fixture
def checksum(checksums):
    return lambda picture: checksums([picture])[0]


# Random scenes

COLORS = ["white", "gold", "teal", "#ff000080"]
OPTIONS = {
    "x": range(40, 280, 7), "y": range(40, 440, 7), "color": COLORS, "alpha": [1, 1, 0.5, 0.9, 0],
    "size": [12, 20, 33, 60], "other": [15, 40, 70],
    "rotation": [0, 0, 3, 90, 180, 215], "scale": [1, 1, 1.5, (1, 2), -1],
    "image": ["ship", "rock", "soft", "trimmed", "turned"], "anchor": ["center", "top_left", "bottom"],
    "flag": [False, True], "smooth": [False, True], "outline": [0, 2, 6], "radius": [0, 4, 9],
    "blend": ["normal", "additive", "multiply", "screen"], "text": ["AB", "BA", "AB CA\nB", "A B C A B"],
    "align": ["left", "center", "right"], "font": [None, "blocks"],
    "rows": [("#.", ".#"), ("##", ".#"), ("#. ", "..#")],
}  # fmt: skip


def corners(o):
    return [(o.x, o.y), (o.x + o.size, o.y + o.radius), (o.x + o.outline, o.y + o.other), (o.x - 9, o.y + 9)]


def batch(canvas, o):
    sprites = SpriteBatch(o.image, 3, blend=o.blend, anchor=o.anchor, smooth=o.smooth, color=o.color)
    sprites.positions, sprites.scales = corners(o)[:3], [1, o.size / 20, 1]
    sprites.rotations, sprites.visible = [0, 0, o.rotation], [True, o.flag, True]
    canvas.draw(sprites)


def mesh(canvas, o):
    uvs = [(0, 0), (1, 0), (1, 1), (0, o.other / 70)]
    colors = [(255, 255, 255, 255)] * 3 + [(255, o.size, 0, 255)]
    triangles = [(0, 1, 2), (0, 2, 3)][: 1 + o.flag]
    canvas.draw(Mesh(o.image if o.smooth else None, corners(o), triangles, uvs=uvs, colors=colors))


DRAWABLES = {
    "sprite": lambda c, o: c.draw(
        Sprite(o.image, o.x, o.y, rotation=o.rotation, scale=o.scale, alpha=o.alpha, color=o.color, anchor=o.anchor,
               flip_x=o.flag, blend=o.blend, smooth=o.smooth)),
    "text": lambda c, o: c.text(
        o.text, o.x, o.y, size=o.size, color=o.color, align=o.align, font=o.font, bold=o.flag, smooth=o.smooth),
    "wrapped": lambda c, o: c.text(o.text, rect=(o.x, o.y, o.other, 90), align=o.align, font=o.font, alpha=o.alpha),
    "rect": lambda c, o: c.rect((o.x, o.y, o.size, o.other), o.color, radius=o.radius, outline=o.outline),
    "circle": lambda c, o: c.circle((o.x, o.y), o.size, o.color, outline=o.outline, alpha=o.alpha),
    "line": lambda c, o: c.line((o.x, o.y), (o.size, o.other), o.color, 1 + o.outline),
    "polygon": lambda c, o: c.polygon(corners(o), o.color, outline=o.outline),
    "polyline": lambda c, o: c.polyline(corners(o), o.color, 1 + o.radius, closed=o.flag),
    "tiles": lambda c, o: c.draw(TileMap(o.rows, {"#": "wall", ".": o.image}, size=o.size, smooth=o.smooth)),
    "nine": lambda c, o: c.draw(NineSlice(o.image, (o.x, o.y, 20 + o.size, 20 + o.other), 1 + o.outline)),
    "group": lambda c, o: c.draw(Group(Sprite(o.image, 9, 0), x=o.x, y=o.y, rotation=o.rotation, alpha=o.alpha)),
    "button": lambda c, o: c.draw(Button(o.text, rect=(o.x, o.y, 60 + o.other, 44), color=o.color, enabled=o.flag)),
    "batch": batch,
    "mesh": mesh,
}  # fmt: skip
WRAPPERS = {
    "transform": lambda c, o: c.transform(o.size, o.other, rotation=o.rotation / 9, scale=o.scale, alpha=o.alpha),
    "clip": lambda c, o: c.clip((0, 0, o.x, o.y + 40)),
}


class Options(dict):
    """Notes which are read, so that a mutation can pick one that matters."""

    def __getattr__(self, name):
        return self.setdefault(name, self["random"].choice(OPTIONS[name]))


def draw_scene(scene):
    def draw(canvas):
        canvas.clear("#304050")
        with ExitStack() as wrappers:
            for kind, options in scene:
                if kind == "end":
                    wrappers.close()
                elif kind in WRAPPERS:
                    wrappers.enter_context(WRAPPERS[kind](canvas, options))
                else:
                    DRAWABLES[kind](canvas, options)

    return draw


def mutations(scene, generator):
    """Each option of each entry changed in turn, and each entry nudged, moved in the order and removed."""
    for index, (kind, options) in enumerate(scene):
        before, after = scene[:index], scene[index + 1 :]
        for name in sorted(set(options) - {"random"}):
            values = [generator.choice([value for value in OPTIONS[name] if value != options[name]])]
            for value in [*values, options[name] + 0.5] if name in ("x", "y") else values:
                yield [*before, (kind, Options(options, **{name: value})), *after]
        yield [*before, *after[:1], (kind, options), *after[1:]]
        yield before + after


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_any_mutation_that_changes_the_pixels_changes_the_checksum(picture_of, checksum, seed):
    generator, changed = random.Random(seed), 0
    for kind in DRAWABLES:
        kinds = [kind, *generator.choices([*DRAWABLES, *WRAPPERS, *WRAPPERS, "end"], k=3 if seed else 1)]
        scene = [(one, Options(random=generator)) for one in generator.sample(kinds, len(kinds))]
        before = picture_of(draw_scene(scene))
        pixels = rasterise(before)
        for other in mutations(scene, generator):
            after = picture_of(draw_scene(other))
            if checksum(after) != checksum(before):
                changed += 1
            else:  # only then are the pixels needed
                assert np.abs(rasterise(after).astype(int) - pixels).max() <= 1, (scene, other)
    assert changed > 50


# Equivalent spellings


def within(wrapper, draw):
    def wrapped(canvas):
        with wrapper(canvas):
            draw(canvas)

    return wrapped


def ship(*arguments, **options):
    return lambda canvas: canvas.draw(Sprite("ship", *arguments, **options))


def one_of_a_batch(canvas):
    canvas.draw(SpriteBatch("ship", 1, x=50, y=60, rotation=20))


def nothing(canvas):
    pass


SAME = {
    "transform": (ship(50, 60), within(lambda c: c.transform(20, 25), ship(30, 35))),
    "rotation": (ship(50, 60, rotation=30), within(lambda c: c.transform(50, 60, rotation=30), ship())),
    "scale": (ship(50, 60, scale=2), within(lambda c: c.transform(scale=2), ship(25, 30))),
    "alpha": (ship(50, 60, alpha=0.5), within(lambda c: c.transform(alpha=0.5), ship(50, 60))),
    "turns": (ship(50, 60, rotation=-90), ship(50, 60, rotation=630)),
    "flip": (ship(50, 60, flip_x=True), ship(50, 60, scale=(-1, 1))),
    "half turn": (ship(50, 60, rotation=180), ship(50, 60, flip_x=True, flip_y=True)),
    "anchor": (ship(50, 60), ship(38, 44, anchor="top_left")),
    "extension": (ship(50, 60), lambda c: c.draw(Sprite("ship.png", 50, 60))),
    "colour": (ship(50, 60, color="red"), ship(50, 60, color=(255, 0, 0))),
    "last digits": (ship(0.3, 60.125, rotation=0.25), ship(0.1 + 0.2, 60.125 - 1e-6, rotation=0.25 + 1e-7)),
    "batch": (ship(50, 60, rotation=20), one_of_a_batch),
    "a clip that cuts nothing": (ship(50, 60), within(lambda c: c.clip((10, 10, 99, 99)), ship(50, 60))),
    "off the screen": (nothing, ship(-12, 60)),
    "clear": (nothing, ship(50, 60, alpha=0)),
    "clipped away": (nothing, within(lambda c: c.clip((0, 0, 9, 9)), ship(50, 60))),
    "empty text": (nothing, lambda c: c.text("", 9, 9)),
    "number as text": (lambda c: c.text(7, 9, 9), lambda c: c.text("7", 9, 9)),
    "text anchor": (
        lambda c: c.text("Hello", 100, 50, anchor="center"),
        lambda c: c.text("Hello", *(-c.measure("Hello") / 2 + (100, 50))),
    ),
    "clear as a rect": (lambda c: c.clear("navy"), lambda c: c.rect((0, 0, 320, 480), "navy")),
    "scaled rect": (
        lambda c: c.rect((20, 20, 40, 60), radius=8),
        within(lambda c: c.transform(scale=2), lambda c: c.rect((10, 10, 20, 30), radius=4)),
    ),
    "line backwards": (lambda c: c.line((5, 9), (70, 40), width=3), lambda c: c.line((70, 40), (5, 9), width=3)),
    "line upwards": (lambda c: c.line((5, 9), (5, 40), width=3), lambda c: c.line((5, 40), (5, 9), width=3)),
    "tile keys": (lambda c: c.draw(TileMap(["#"], {"#": "wall"})), lambda c: c.draw(TileMap(["x"], {"x": "wall"}))),
    "group": (ship(50, 60), lambda c: c.draw(Group(Sprite("ship", 20, 20), x=30, y=40))),
}


@pytest.mark.parametrize("spelling", SAME)
def test_equivalent_spellings_agree(picture_of, checksum, spelling):
    first, second = SAME[spelling]
    assert checksum(picture_of(first)) == checksum(picture_of(second))


def test_a_picture_made_in_code_is_covered_by_its_pixels(picture_of, checksum):
    dots = [Image(np.full((4, 4, 4), level, np.uint8)) for level in (255, 255, 200)]
    first, same, other = (checksum(picture_of(lambda c, dot=dot: c.draw(Sprite(dot, 9, 9)))) for dot in dots)
    assert first == same != other


def test_packing_the_art_changes_nothing(tmp_path):
    hero = PIL.Image.new("RGBA", (32, 32))
    hero.paste("blue", (3, 9, 12, 20))  # so that packing trims it
    (tmp_path / "assets").mkdir()
    hero.save(tmp_path / "assets" / "hero.png")
    source = "class Play(Layer):\n    def on_render(self, c): c.draw(Sprite('hero', self.device.frame - 20, 50))"
    path = record(tmp_path, source)
    pack(tmp_path)
    assert Simulator.replay(path).frame == 150
    write_picture(tmp_path / "assets" / "hero.png", (40, 32))
    pack(tmp_path)
    with pytest.raises(DivergenceError, match='picture "hero"'):
        Simulator.replay(path)


def test_a_frame_has_the_same_checksum_in_any_batch(checksum, checksums):
    sim, pictures = Simulator(SAMPLER, "iphone-4"), []
    for action in (sim.step, lambda: sim.tap("Cover"), lambda: sim.rotate("landscape"), sim.relaunch, sim.step):
        action()
        pictures += [sim.session.current_frame(), sim.session.device.blank_frame()]
    pictures.append(dataclasses.replace(pictures[0], size=(32, 48)))
    assert checksums(pictures) == list(map(checksum, pictures))


def test_effects_agree_in_any_order_and_whatever_their_last_digits():
    stored, sound = ("store", "best", {"time": 0.3, "level": 1}), ("sound", "pop", (1, False))
    same = [("sound", "pop", (1.0, False)), ("store", "best", {"level": 1.0, "time": 0.1 + 0.2})]
    assert effects_checksum([stored, sound]) == effects_checksum(same) != effects_checksum([stored, sound, sound])
