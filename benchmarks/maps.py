"""Scrolling a three-layer Tiled map, beside pygame-ce with pyscroll and with plain blits, and moving a box on one."""

from __future__ import annotations

import base64
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

from benchmarks.harness import Row, check, cpu_time, interleave
from benchmarks.maps_game import LAP, corner
from benchmarks.peer_pygame import pygame
from benchmarks.results import ROOT
from benchmarks.scene import HEIGHT, WIDTH, Picture
from engine import Rect, load_map
from simulator import Simulator
from simulator.render.software.rasteriser import expect_many_frames

SIDE = 128  # cells
FILLED = 1, 0.3, 0.1  # of each layer's cells: ground, scenery and treetops
WALKERS = 10
STRIDES = 100


def write_map(folder: Path, tile: int, side: int = SIDE) -> Path:
    """The first half of its tileset is opaque, and the second holds discs with soft edges."""
    folder /= f"{tile}-{side}"
    folder.mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("maps_game.py"), folder)
    rng = np.random.default_rng(0)
    pixels = rng.integers(0, 256, (8 * tile, 8 * tile, 4), np.uint8)
    y, x = np.mgrid[: 4 * tile, : 8 * tile] % tile - (tile - 1) / 2
    pixels[: 4 * tile, :, 3] = 255
    pixels[4 * tile :, :, 3] = ((tile / 2 - np.hypot(x, y)) * 128).clip(0, 255)
    PIL.Image.fromarray(pixels).save(folder / "tiles.png")
    layers = ""
    for index, filled in enumerate(FILLED):
        gids = (rng.integers(1, 33, (SIDE, SIDE)) + (32 if index else 0)) * (rng.random((SIDE, SIDE)) < filled)
        data = base64.b64encode(zlib.compress(np.tile(gids, (side // SIDE,) * 2).astype("<u4").tobytes())).decode()
        layers += f'<layer name="{index}" width="{side}" height="{side}">'
        layers += f'<data encoding="base64" compression="zlib">{data}</data></layer>'
    sizes = f'tilewidth="{tile}" tileheight="{tile}"'
    image = f'<image source="tiles.png" width="{8 * tile}" height="{8 * tile}"/>'
    path = folder / "level.tmx"
    path.write_text(
        f'<map version="1.8" orientation="orthogonal" width="{side}" height="{side}" {sizes}>'
        f'<tileset firstgid="1" name="tiles" {sizes} tilecount="64" columns="8">{image}</tileset>{layers}</map>'
    )
    return path


def ours(path: Path, pixels: bool) -> Callable[[], Picture | None]:
    sim = Simulator(path.with_name("maps_game.py"))

    def lap() -> Picture | None:
        picture = None
        for _ in range(LAP):
            sim.step()
            picture = sim.screenshot() if pixels else None
        return picture

    return lap


def theirs(path: Path, with_pyscroll: bool, pixels: bool) -> Callable[[], bytes | None]:
    """pygame draws whether or not anybody looks. With `pixels` it also copies each frame out, as a screenshot does."""
    import pyscroll
    import pytmx

    screen = pygame.display.get_surface()
    level = pytmx.load_pygame(str(path))
    renderer = pyscroll.BufferedRenderer(pyscroll.TiledMapData(level), (WIDTH, HEIGHT))
    grids: list[Any] = [[[level.images[gid] for gid in row] for row in layer.data] for layer in level.layers]
    side = level.tilewidth

    def scroll(x: int, y: int) -> None:
        renderer.center((x + WIDTH // 2, y + HEIGHT // 2))
        renderer.draw(screen, screen.get_rect())

    def blit(x: int, y: int) -> None:
        columns = range(x // side, -(-(x + WIDTH) // side))
        rows = range(y // side, -(-(y + HEIGHT) // side))
        screen.fblits(
            [
                (image, (c * side - x, r * side - y))
                for grid in grids
                for r in rows
                for c in columns
                if (image := grid[r][c])
            ]
        )

    def lap() -> bytes | None:
        picture = None
        for frame in range(1, LAP + 1):
            (scroll if with_pyscroll else blit)(*corner(frame))
            picture = screen.get_buffer().raw if pixels else None
        return picture

    return lap


def walking(shapes: bool) -> Callable[[], None]:
    """Boxes that fall on hopper's first level, and walk along its ground and slopes."""
    level = load_map(ROOT / "games/hopper/assets/meadow.tmx")
    ground = level.layers["Ground"]

    def walk() -> None:
        for index in range(WALKERS):
            rect = Rect(level.rect.width * index / WALKERS, level.rect.height / 2, 12, 20)
            for _ in range(STRIDES):
                rect = ground.move(rect, (2, 8), solid="ground", one_way="plank", shapes=shapes).rect

    return walk


def run() -> Iterator[Row]:
    expect_many_frames()
    pygame.display.init()
    pygame.display.set_mode((WIDTH, HEIGHT))
    with tempfile.TemporaryDirectory() as name:
        for tile in (16, 32):
            path = write_map(Path(name), tile)
            for pixels, target in ((False, 3), (True, 1)):
                laps = ours(path, pixels), theirs(path, True, pixels), theirs(path, False, pixels)
                own, *peers = interleave(*laps, clock=cpu_time)
                for lap in laps[1:] if pixels else ():
                    drawn = np.frombuffer(lap() or b"", np.uint8).reshape(HEIGHT, WIDTH, 4)[..., 2::-1].astype(int)
                    check(np.abs(drawn - np.asarray(laps[0]())[..., :3]).max() <= 4, "both drew the same picture")
                work = f"Scroll a map of three layers of {tile}-pixel tiles, {'with' if pixels else 'without'} pixels"
                peer = "pygame-ce with pyscroll" if peers[0] <= peers[1] else "pygame-ce with plain blits"
                yield Row(work, peer, own / LAP, min(peers) / LAP, faster=target)
        large, small = (ours(write_map(Path(name), 16, side), False) for side in (16 * SIDE, SIDE))
        times = [time / LAP for time in interleave(large, small, clock=cpu_time)]
    work = f"A step of scrolling a map of {16 * SIDE:,}×{16 * SIDE:,} cells"
    yield Row(work, f"{SIDE}×{SIDE}", *times, at_most=1.2, table="growth")
    times = [time / (WALKERS * STRIDES) for time in interleave(walking(True), walking(False), clock=cpu_time)]
    yield Row("A box's move on hopper's map, with `shapes=True`", "without", *times, table="growth")
