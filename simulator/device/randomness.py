"""Gives each launch its own `random` and `numpy.random`, without disturbing those of the program around it."""

from __future__ import annotations

import random
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any


class GlobalRandom:
    """A launch's global generators.

    Swapping generators costs more than an idle frame, so each is swapped only for a game that may use it.
    """

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._inside = False
        self._python: Any = None  # the state that is not in use: the game's outside a call, the program's inside
        self._numpy: Any = None

    def use_python(self) -> None:
        """From now on, give the game its own `random`."""
        if self._python is None:
            self._python = random.Random(f"global {self._seed}").getstate()
            if self._inside:
                self._swap_python()

    def use_numpy(self) -> None:
        """From now on, give the game its own `numpy.random`."""
        if self._numpy is None:
            self._numpy = _numpy_random().MT19937(self._seed % 2**64)
            if self._inside:
                self._swap_numpy()

    def swap(self) -> None:
        """Exchange the generators, on the way into the game's code and again on the way out."""
        self._inside = not self._inside
        if self._python is not None:
            self._swap_python()
        if self._numpy is not None:
            self._swap_numpy()

    def next_frame(self) -> None:
        """A swap drops numpy's spare normal deviate. Dropping it every frame makes step(2) equal step(1) twice."""
        if self._numpy is not None:
            numpy_random = _numpy_random()
            numpy_random.set_bit_generator(numpy_random.get_bit_generator())

    def reseed(self) -> None:
        """Start the generators afresh, for a new launch."""
        inside = self._inside
        if inside:
            self.swap()
        uses_python = self._python is not None
        uses_numpy = self._numpy is not None
        self._python = None
        self._numpy = None
        if uses_python:
            self.use_python()
        if uses_numpy:
            self.use_numpy()
        if inside:
            self.swap()

    def _swap_python(self) -> None:
        state = self._python
        self._python = random.getstate()
        random.setstate(state)

    def _swap_numpy(self) -> None:
        generator = self._numpy
        self._numpy = _numpy_random().get_bit_generator()
        _numpy_random().set_bit_generator(generator)


@contextmanager
def generators_for_import(module: str) -> Iterator[None]:
    """Give a library generators of its own while it is imported.

    Only the first launch in a process imports it, so it must neither use up that launch's numbers nor get its seed.
    """
    generators = GlobalRandom(zlib.crc32(module.encode()))
    generators.use_python()
    generators.use_numpy()
    generators.swap()
    try:
        yield
    finally:
        generators.swap()


@cache
def _numpy_random() -> Any:
    """Imported on first use, since most games start without it."""
    return import_module("numpy.random")
