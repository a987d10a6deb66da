"""Timing two things in turn, and the rows of the table.

A benchmark is a module in this package with a function `run()` that yields `Row`s and `Table`s.
Each runs in a process of its own.
"""

from __future__ import annotations

import importlib
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

# For work within this process: other programs disturb it less than the wall clock. Windows counts it too coarsely.
cpu_time = time.perf_counter if sys.platform == "win32" else time.process_time


@dataclass(frozen=True)
class Row:
    """One comparison. `ours` and `theirs` are costs, so less is better."""

    work: str
    peer: str
    ours: float
    theirs: float
    faster: float | None = None  # the target: theirs / ours is at least this
    at_most: float | None = None  # or the target: ours / theirs is at most this
    unit: str = "s"  # or "B"
    table: str = "speed"  # or "growth", for how a cost grows with its work

    @property
    def met(self) -> bool | None:
        """None if there is no target."""
        if self.faster is not None:
            return self.theirs >= self.ours * self.faster
        return None if self.at_most is None else self.ours <= self.theirs * self.at_most


@dataclass(frozen=True)
class Table:
    """Figures that are not a comparison of costs. `name` is its marker in benchmarks/README.md."""

    name: str
    lines: list[list[str]]  # the headings first


def interleave(
    *contenders: Callable[[], object],
    seconds: float = 2,
    rounds: int = 5,
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """The median time of each contender, called in turn for about `seconds` and at least `rounds` times.

    Taking turns spreads the machine's noise over all of them. One untimed round warms the caches.
    """
    for contender in contenders:
        contender()
    samples: list[list[float]] = [[] for _ in contenders]
    deadline = time.perf_counter() + seconds
    while len(samples[0]) < rounds or time.perf_counter() < deadline:
        for contender, times in zip(contenders, samples, strict=True):
            start = clock()
            contender()
            times.append(clock() - start)
    return [statistics.median(times) for times in samples]


def check(condition: object, what: str) -> None:
    """Stop the benchmark unless the contenders really did the work."""
    if not condition:
        raise AssertionError(f"The benchmark is not valid: it expected that {what}.")


def in_new_process(function: Callable[..., T], *arguments: object) -> T:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def measure(name: str) -> list[Row | Table]:
    return list(importlib.import_module(f"benchmarks.{name}").run())
