"""Small Tiled maps written as text, and a way to photograph a whole map."""

import base64
import gzip
import zlib

import numpy as np

from engine import Game, Layer, load_map
from simulator import Simulator
from tests.engine.assets.samples import noise, put

FLIP_X, FLIP_Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
TILES = noise(32, 16, seed=3, opaque=True)  # eight tiles of 8×8
TILESET = '<tileset firstgid="1" name="ground" tilewidth="8" tileheight="8"><image source="tiles.png"/>{}</tileset>'


def tile_pixels(gid):
    row, column = divmod(gid - 1, 4)
    return TILES[row * 8 :, column * 8 :][:8, :8, :3]


def encoded_cells(gids, encoding="csv", compression=None):
    if encoding == "csv":
        return ",\n".join(",".join(map(str, row)) for row in np.asarray(gids).tolist())
    if encoding is None:
        return "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in np.ravel(gids))
    compress = {None: bytes, "zlib": zlib.compress, "gzip": gzip.compress}[compression]
    return base64.encodebytes(compress(np.asarray(gids, "<u4").tobytes())).decode()


def attributes(**values):
    return " ".join(f'{name}="{value}"' for name, value in values.items() if value is not None)


def layer(gids, name="Ground", encoding="csv", compression=None, **extra):
    height, width = np.shape(gids)
    cells = encoded_cells(gids, encoding, compression)
    data = f"<data {attributes(encoding=encoding, compression=compression)}>{cells}</data>"
    return f"<layer {attributes(name=name, width=width, height=height, **extra)}>{data}</layer>"


def chunked_layer(chunks, name="Ground", **extra):
    """`chunks` gives rows of numbers by their (x, y)."""
    parts = "".join(
        f"<chunk {attributes(x=x, y=y, width=len(gids[0]), height=len(gids))}>{encoded_cells(gids)}</chunk>"
        for (x, y), gids in chunks.items()
    )
    return f'<layer {attributes(name=name, width=1, height=1, **extra)}><data encoding="csv">{parts}</data></layer>'


def tmx(body, width=2, height=2, tilesets=None, tiles="", **extra):
    settings = {"orientation": "orthogonal", "width": width, "height": height, "tilewidth": 8, "tileheight": 8} | extra
    tilesets = TILESET.format(tiles) if tilesets is None else tilesets
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map version="1.0" {attributes(**settings)}>{tilesets}{body}</map>'


def save(folder, text, name="level.tmx"):
    put(folder / "tiles.png", TILES)
    return put(folder / name, text)


class Viewer(Layer):
    def __init__(self, name):
        self.map_name, self.corner = name, (0, 0)

    def on_add(self):
        self.map = load_map(self.map_name)

    def on_render(self, canvas):
        with canvas.transform(-self.corner[0], -self.corner[1]):
            canvas.draw(self.map)


def viewing(path, name=None, **options):
    return Simulator(Game(lambda: Viewer(name or path), assets=path.parent), **options)


def photograph(path, hide=None, **options):
    """The whole map as RGB on black, a screen at a time."""
    with viewing(path, **{"device": "ipad", "limits": "off"} | options) as sim:
        sim.step()
        if hide in sim.top.map.layers:
            sim.top.map.layers[hide].visible = False
        width, height = map(int, sim.top.map.rect.size)
        down, across = sim.screenshot().shape[:2]

        def screen(x, y):
            sim.top.corner = x, y
            sim.step()
            return sim.screenshot()[..., :3]

        rows = [np.hstack([screen(x, y) for x in range(0, width, across)]) for y in range(0, height, down)]
    return np.vstack(rows)[:height, :width]


def on_black(rgba):
    return (rgba[..., :3].astype(int) * rgba[..., 3:] + 127) // 255
