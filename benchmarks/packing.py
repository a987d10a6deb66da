"""How the time that `pack` takes grows with the number of pictures."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import PIL.Image

from benchmarks.harness import Row, check, cpu_time, interleave
from engine import load_atlas
from engine.assets.images import loading
from simulator.pipeline import pack

COUNT = 200


def packer(folder: Path, count: int) -> Callable[[], None]:
    """A function that packs `count` small pictures of assorted sizes."""
    folder.mkdir()
    rng = np.random.default_rng(0)
    for index in range(count):
        pixels = rng.integers(1, 256, (*rng.integers(6, 33, 2), 4), np.uint8)
        PIL.Image.fromarray(pixels).save(folder / f"{index}.png")
    check(sum(len(load_atlas(path)) for path in pack(folder).atlases) == count, "every picture was packed")

    def run_once() -> None:
        loading.cache.clear()
        pack(folder)

    return run_once


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        many = packer(Path(name, "many"), 10 * COUNT)
        few = packer(Path(name, "few"), COUNT)
        times = interleave(many, few, rounds=3, clock=cpu_time)
    yield Row(f"Pack {10 * COUNT:,} small pictures", f"{COUNT}", *times, at_most=12, table="growth")
