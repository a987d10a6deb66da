"""`Look`: what a drawn item is, apart from where it is and its colour."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_TEXT_LOAD = 8
_CHARACTERS_TO_A_LOAD = 16
_STEPS = 4096  # of a float in a digest
ROUNDING = 0.5137  # not a half, so that no round number lies on the boundary between two steps


class Look(NamedTuple):
    """Two items with equal looks, transforms, colours and blends give the same picture."""

    kind: str  # "sprite", "text", "shape", "tiles" or "mesh"
    name: str  # the image's name, the text, or the kind of shape
    box: tuple[float, float, float, float] = (0, 0, 0, 0)  # x, y, width and height, untrimmed; negative if mirrored
    details: tuple[Any, ...] = ()  # plain values: all else that affects the picture. Lengths are fractions of the box
    request: tuple[Any, ...] | None = None  # a text and numbers, which version 1 checksums cover
    layout: Any = None  # a text's TextLayout

    @property
    def digest(self) -> int:
        """64 bits for the kind, name and details, the same on every machine and whatever a float's last digits."""
        return _digest(self.kind, self.name, self.details)


@lru_cache(maxsize=1024)
def _digest(kind: str, name: str, details: tuple[Any, ...]) -> int:
    from hashlib import blake2b  # slow to import, as it loads OpenSSL

    text = ascii([kind, name, *map(rounded, details)])
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


def rounded(detail: Any) -> Any:
    """A detail of a look, without a float's last digits."""
    return detail if detail is None or isinstance(detail, (str, bytes)) else math.floor(detail * _STEPS + ROUNDING)


class LookTable:
    """The looks that frames refer to by index. It only grows, so earlier frames stay valid. Index 0 is no item."""

    def __init__(self) -> None:
        self._looks = [Look("", "")]
        self._indices: dict[Look, int] = {}
        self._digests = np.zeros(0, np.uint64)
        self._boxes = np.zeros((4, 0))
        self._filled = 0
        self.load = 0
        """Roughly its memory, counted in sprites' looks."""

    def index(self, look: Look) -> int:
        """The index of `look`, which is added if it is new."""
        index = self._indices.setdefault(look, len(self._looks))
        if index == len(self._looks):
            self._looks.append(look)
            self.load += 1 if look.layout is None else _TEXT_LOAD + len(look.name) // _CHARACTERS_TO_A_LOAD
        return index

    def __getitem__(self, index: int) -> Look:
        return self._looks[index]

    def __len__(self) -> int:
        return len(self._looks)

    def columns(self) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
        """Every look's digest, and the boxes as four rows. They may be longer than the table."""
        start = self._filled
        stop = len(self._looks)
        if stop > len(self._digests):
            self._digests, self._boxes = np.pad(self._digests, (0, stop)), np.pad(self._boxes, ((0, 0), (0, stop)))
        if new := self._looks[start:]:
            self._digests[start:stop] = [look.digest for look in new]
            self._boxes.T[start:stop] = [look.box for look in new]
            self._filled = stop
        return self._digests, self._boxes
