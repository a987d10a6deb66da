"""Each layer's share of a step, for the window's inspector."""

from __future__ import annotations

import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager

from simulator.tools.profiler.sampler import Sample, StackSampler

# Sampling slows a step, so few are sampled. It is a prime, so as not to keep missing work done every so many frames.
EVERY = 7
KEPT = 20


class LayerShares:
    """Samples some of the steps that it is shown."""

    def __init__(self) -> None:
        self._steps = 0
        self._recent: deque[defaultdict[str, float]] = deque(maxlen=KEPT)
        self._sampler = StackSampler(self._add)

    @contextmanager
    def measuring(self) -> Iterator[bool]:
        """Around a step. Gives whether this one is sampled, and so is slower than it would be."""
        self._steps += 1
        if self._steps % EVERY or sys.getprofile():  # somebody else's profiler is left alone
            yield False
            return
        self._recent.append(defaultdict(float))
        with self._sampler.running():
            self._sampler.begin_frame()
            yield True
            self._sampler.end_frame()

    def shares(self) -> dict[str, float]:
        """Of recent steps, by the layer's name. The empty name has the engine's own work."""
        seconds: defaultdict[str, float] = defaultdict(float)
        for step in self._recent:
            for layer, spent in step.items():
                seconds[layer] += spent
        total = sum(seconds.values()) or 1
        return {layer: spent / total for layer, spent in seconds.items()}

    def _add(self, sample: Sample, seconds: float) -> None:
        self._recent[-1][sample.layer] += seconds
