"""Display lists for the renderers' tests."""

import zlib
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from engine import Image, Sprite, SpriteBatch
from engine.frame.display_list import ADDITIVE, BLENDS, DisplayList, State
from engine.frame.passes import (
    BLEND_MODES,
    QUAD,
    REPEAT,
    ROTATED,
    SMOOTH,
    SOLID,
    TRIANGLE,
    Batch,
    KeptTarget,
    Pass,
    Target,
)
from engine.geometry.matrix import IDENTITY
from tests.engine.graphics import pictures

WHITE = (255, 255, 255, 255)
SIZE = (70, 50)  # not a multiple of any vector's length


def noise(width, height, seed=0, alpha=None):
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    if alpha is not None:
        pixels[..., 3] = alpha
    return Image(pixels)


TEXTURES = [noise(40, 24), noise(1, 1, 1), noise(1, 9, 2), noise(33, 1, 3), noise(70, 50, 4, alpha=255)]


def quad(x=0, y=0, rotation=0, box=(0, 0, 8, 8), source=(0, 0, 8, 8), color=WHITE, texture=0, flags=0):
    return (x, y, rotation, *box, source, color, texture, flags, 0)


def scene(quads, textures=TEXTURES, size=SIZE, **options):
    with np.errstate(over="ignore"):
        return DisplayList(np.array(quads, QUAD).tobytes(), textures, size, **options)


def triangle(xy, uv=((0, 0), (1, 0), (0, 1)), colors=(WHITE,) * 3, source=(0, 0, 8, 8), texture=0, flags=0):
    return (xy, uv, colors, source, texture, flags)


class Triangles:
    content = None

    def __init__(self, records, blend):
        with np.errstate(over="ignore"):
            self._records = np.array(records, TRIANGLE)
        self._records["flags"] |= BLENDS[blend]

    def primitives(self):
        return self._records


def mesh_scene(triangles, blend="normal", under=(), **options):
    """One mesh, over some quads."""
    return scene([*under, quad()], meshes=[(len(under), Triangles(triangles, blend))], **options)


def random_mesh_scene(seed, count=5):
    """Every feature of triangles, over a picture."""
    random, triangles = np.random.default_rng(seed), []
    for _ in range(count):
        texture = random.integers(len(TEXTURES))
        size = np.array([TEXTURES[texture].width, TEXTURES[texture].height])
        corner = random.integers(size)
        source = (*corner, *np.minimum(random.integers(size - corner) + 1, 12))
        flags = sum(flag for flag in (SMOOTH, SOLID, ROTATED, REPEAT) if random.random() < 0.4)
        xy = np.round(random.uniform(-15, 85, (3, 2)) * (grid := random.choice([1, 2, 1000]))) / grid
        colors = [WHITE] * 3 if random.random() < 0.3 else random.integers(256, size=(3, 4))
        triangles.append(triangle(xy, random.uniform(-0.5, 1.5, (3, 2)), colors, source, texture, flags))
    under = [quad(box=(0, 0, *SIZE), source=(0, 0, *SIZE), texture=4)]
    states = [State(0), State(1, clip=(4.5, 3.2, 61.7, 40.5) if seed % 5 == 0 else None)]
    return mesh_scene(triangles, [*BLENDS][seed % 4], under, scale=[1, 2, 1.5][seed % 3], states=states)


def blended(frame, seed):
    """The same quads, each with any of the four blends."""
    quads = frame.quads.copy()
    quads["flags"] = quads["flags"] & (0xFFFF ^ ADDITIVE) | np.random.default_rng(seed).choice(
        [*BLENDS.values()], len(quads)
    )
    return replace(frame, data=quads.tobytes())


def batch(*quads, **options):
    return Batch(np.array(list(quads), QUAD), **options)


def whole(size, x=0, y=0, **options):
    """A quad that shows all of a texture of that size."""
    return quad(x, y, box=(0, 0, *size), source=(0, 0, *size), **options)


def showing(kept):
    return scene([whole(kept.passes[-1].target.size, 5, 5)], [kept], background=(0, 0, 200))


def masked_group(blend):
    """Two overlapping squares, masked by the left half of their 20 × 10 target, and faded as one picture."""
    size = 20, 10
    mask = Target(size)
    group = Target(size)
    red = quad(box=(0, 0, 15, 10), color=(255, 0, 0, 255), flags=SOLID)
    green = quad(5, box=(0, 0, 15, 10), color=(0, 255, 0, 255), flags=SOLID)
    passes = [
        Pass(mask, [batch(quad(box=(0, 0, 10, 10), flags=SOLID))]),
        Pass(group, [batch(red, green), batch(whole(size), blend=blend)], [mask]),
    ]
    faded = whole(size, 5, 5, color=(255, 255, 255, 128))
    return scene([faded], [group], background=(0, 0, 200), earlier_passes=passes)


def random_pass(seed, turn, earlier=(), modes=BLEND_MODES):
    """Every blend, into a target of any size and opacity, with the targets of the earlier passes drawn among them."""
    random = np.random.default_rng(seed)
    source = random_scene(seed, turn).passes[-1]
    batches = list(source.batches)
    if turn:
        batches += random_mesh_scene(seed).passes[-1].batches[1:]
    textures = list(TEXTURES)
    for texture in earlier:
        size = texture.size if isinstance(texture, Target) else texture.passes[-1].target.size
        shown = whole(size, *random.integers(-5, 20, 2), texture=len(textures), flags=random.choice([0, SMOOTH]))
        batches.insert(random.integers(len(batches) + 1), batch(shown))
        textures.append(texture)
    batches = [each._replace(blend=modes[random.integers(len(modes))]) for each in batches]
    alpha = int(random.choice([0, 0, 100, 255]))
    background = (*random.integers(alpha + 1, size=3).tolist(), alpha)
    size = tuple(random.integers(20, 90, 2).tolist())
    return Pass(Target(size, background), batches, textures, source.scale)


def random_passes(seed, turn=True):
    """A frame that samples two targets, one of which samples the other, and a kept target with passes of its own."""
    inner = random_pass(seed + 1000, turn)
    kept = KeptTarget([inner, random_pass(seed + 2000, turn, [inner.target])])
    first = random_pass(seed + 3000, turn)
    second = random_pass(seed + 4000, turn, [first.target, kept])
    last = random_pass(seed, turn, [first.target, second.target, kept], modes=[*BLENDS])
    return SimpleNamespace(passes=[first, second, replace(last, target=Target(SIZE, (30, 90, 150, 255)))])


def triangle_wall(seed, grid):
    """Faint additive triangles that cover the frame, with corners on a grid of so many steps to a pixel."""
    random = np.random.default_rng(seed)
    points = np.stack(np.meshgrid(np.arange(-1, 9), np.arange(-1, 7), indexing="ij"), -1) * 10.0
    points += np.round(random.uniform(-2, 2, points.shape) * grid) / grid
    triangles = []
    for i, j in np.ndindex(9, 7):
        for corners in (
            (points[i, j], points[i + 1, j], points[i, j + 1]),
            (points[i + 1, j + 1], points[i + 1, j], points[i, j + 1]),
        ):
            triangles.append(triangle(random.permutation(corners), colors=[(50, 50, 50, 255)] * 3, flags=SOLID))
    return mesh_scene(triangles, "additive")


def random_quad(random, turn):
    texture = random.integers(len(TEXTURES))
    size = np.array([TEXTURES[texture].width, TEXTURES[texture].height])
    corner = random.integers(size)
    area = random.integers(size - corner) + 1
    flags = sum(
        flag for flag, odds in {SMOOTH: 0.6, ADDITIVE: 0.2, SOLID: 0.15, ROTATED: 0.3}.items() if random.random() < odds
    )
    stretch = random.choice([1, 1, 2, 0.5, random.uniform(0.3, 4)]) * random.choice([1, 1, -1], 2)
    width, height = (area[::-1] if flags & ROTATED else area) * stretch
    x, y = np.round(random.uniform(-5, 75, 2) * (grid := random.choice([1, 2, 1000]))) / grid
    rotation = random.uniform(-400, 400) if turn else random.choice([0, 0, 90, 180, -90])
    color = WHITE if random.random() < 0.5 else random.integers(256, size=4)
    return quad(x, y, rotation, (-width / 2, -height / 2, width, height), (*corner, *area), color, texture, flags)


def random_scene(seed, turn=True, count=12):
    """Every feature at once. Without `turn`, only right angles."""
    random = np.random.default_rng(seed)
    matrices = [IDENTITY, (0, 1, -1, 0, 60, -4.5), (1.5, 0, 0, -0.75, -8.25, 44)]
    matrices += [(0.8, 0.6, -0.6, 0.8, 20, -10), (1, 0.2, 0.4, 1, 0, 0)] * turn
    states = [State(0)] + [
        State(
            start, matrices[random.integers(len(matrices))], (4.5, 3.2, 61.7, 40.5) if random.random() < 0.5 else None
        )
        for start in sorted(random.integers(count + 1, size=3).tolist())
    ]
    quads = [random_quad(random, turn and random.random() < 0.7) for _ in range(count)]
    return scene(
        quads, scale=[1, 2, 1.5][seed % 3], states=states, background=tuple(random.integers(256, size=3).tolist())
    )


def tiles(rotation, x=35, y=25, size=(7, 3.25)):
    """A wall of faint additive tiles that covers the frame, so that a seam or an overlap shows."""
    width, height = size
    boxes = [(column * width, row * height, width, height) for column in range(-9, 9) for row in range(-18, 18)]
    return scene([quad(x, y, rotation, box, color=(50, 50, 50, 255), flags=SOLID | ADDITIVE) for box in boxes])


def white_on_white():
    disc = quad(35, 25, 31, (-21, -21, 42, 42), (0, 0, 16, 16), flags=SMOOTH)
    return scene([disc], [pictures.soft_disc()], background=(255, 255, 255))


def green_in_red_atlas(rotation):
    pixels = np.full((9, 11, 4), (255, 0, 0, 255), np.uint8)
    pixels[3:6, 4:8] = 0, 255, 0, 255
    return scene([quad(35.3, 25.7, rotation, (-15, -12, 30, 24), (4, 3, 4, 3), flags=SMOOTH)], [Image(pixels)])


class Growing:
    """A texture that gains content, as a page of glyphs does."""

    def __init__(self):
        self.texels, self.revision = noise(8, 8).texels, 0

    def grow(self):
        self.texels, self.revision = np.concatenate([self.texels, noise(8, 8, 1).texels]), self.revision + 1


def digest(rasterise):
    display_lists = [*map(random_scene, range(60)), pile(0, (150, 100), 80)]
    return zlib.crc32(b"".join(rasterise(display_list).tobytes() for display_list in display_lists))


def pile(seed, size, count, turned=0.1):
    """Unscaled sprites with clear, faint and opaque patches, heaped up so that most are partly hidden."""
    random = np.random.default_rng(seed)
    pixels = random.integers(0, 256, (80, 90, 4), np.uint8)
    pixels[..., 3] = random.choice([0, 120, 254, 255, 255, 255], (16, 10)).repeat(5, 0).repeat(9, 1)
    quads = []
    for _ in range(count):
        area = random.integers(1, (60, 70))
        source = (*random.integers((90, 80) - area + 1), *area)
        color = [WHITE, WHITE, WHITE, (90, 255, 30, 255), (255, 255, 255, 254)][random.integers(5)]
        flags = random.choice([0, 0, 0, 0, SMOOTH, ADDITIVE, SOLID])
        rotation = random.uniform(-180, 180) if random.random() < turned else 0
        quads.append(quad(*random.uniform(-30, size), rotation, (0, 0, *area), source, color, 0, flags))
    clip = (*random.uniform(0, 20, 2), *(size - random.uniform(0, 20, 2)))
    return scene(quads, [Image(pixels)], size, states=[State(0), State(count // 2, clip=clip)])


def engine_frame(device):
    """What a game draws with every feature of sprites, batches, shapes and text."""

    def make():
        flag, disc = pictures.opaque(pictures.FLAG), pictures.soft_disc()
        random, sparks = np.random.default_rng(0), SpriteBatch(disc, 50, blend="additive")
        sparks.positions, sparks.rotations = random.uniform(0, 320, (50, 2)), random.uniform(0, 360, 50)
        sparks.scales, sparks.colors = random.uniform(0.5, 2, 50), random.integers(256, size=(50, 4))
        return [
            Sprite(flag, fullscreen=True, color="gray"),
            Sprite(flag, 40.3, 30.6),
            Sprite(flag, 100, 30, scale=(2, 3), flip_x=True, smooth=False, anchor="top_left"),
            Sprite(pictures.packed_flag(rotated=True), 200, 60, scale=3.3, rotation=25, flip_y=True),
            Sprite(disc, 60, 120, scale=5, rotation=-70, color="gold", alpha=0.6),
            sparks,
            SimpleNamespace(draw=shapes_and_text),
        ]

    def shapes_and_text(canvas):
        canvas.rect((20, 330, 280, 120), "navy", radius=14, alpha=0.7)
        canvas.line((30, 440), (290, 345), "lime", 3)
        canvas.text("Café Ελλάδα Привет, wrapped in a box", rect=(30, 340, 150, 100), align="center")
        with canvas.clip((190, 330, 110, 120)), canvas.transform(270, 410, rotation=30, scale=1.5, alpha=0.5):
            canvas.circle((0, 0), 30, "tomato", outline=6)
            canvas.text(42, anchor="center", bold=True)

    return pictures.showing(make, device=device).session.current_frame()
