"""What the versions of the checksum share: the items in view, rounded and mixed into 32 bits, and likewise effects.

Each item counts in its order and as it lands on the screen, with its transform, visible area, colour and blend mode,
and a digest that its version gives it. Lengths are rounded, and only integer arithmetic follows, so every machine
agrees. Recordings hold these values, so no rule here may change.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from engine.frame.items import ItemTable
from engine.frame.scene import Scene
from engine.host.storage.plain import LARGE

PlainEffect = tuple[str, str, Any]  # a kind such as "store", a name and a value

STEPS = 8  # to a unit
STEPS_ACROSS = 320 * STEPS  # at least, for a game whose units are large
_ROUNDING = 0.0137  # keeps round numbers off the boundary between two steps
THINNEST = 0.0013  # units; an item with less in view is left out
_INTEGER_BITS = 1.5 * 2**52  # adding it rounds a float, and leaves the integer in the low bits
_WEIGHTS = np.array(
    [
        0x9E3779B97F4A7C15,
        0xC2B2AE3D27D4EB4F,
        0x165667B19E3779F9,
        0x85EBCA77C2B2AE63,
        0x27D4EB2F165667C5,
        0xD6E8FEB86659FD93,
        0xA0761D6478BD642F,
        0xE7037ED1A0B428DB,
        0x8EBC6AF09C88C6E3,
        0x589965CC75374CC3,
    ],
    np.uint64,
)
_COLOR = np.uint64(0x1D8E4E27C47D124F)
_BLEND = np.uint64(0xFF51AFD7ED558CCD)
_ORDER = np.uint64(0xC4CEB9FE1A85EC53)
_DEPTH = np.uint64(0x94D049BB133111EB)
_MIX = np.uint64(0xBF58476D1CE4E5B9)
_EXACT = {int, str, bool}
_encode = json.JSONEncoder(sort_keys=True, check_circular=False).encode
_HALF = np.uint64(32)


class VisibleItems:
    """The items in view in some scenes, rounded as the checksum sees them. Columns have an entry for each item."""

    def __init__(
        self,
        scenes: Sequence[Scene],
        table: ItemTable,
        *,
        digests: NDArray[np.uint64],
        boxes: NDArray[np.float64],
        line: int,
        without: Sequence[int] = (),
    ) -> None:
        """`digests` and `boxes` describe the table's items, and `line` is a straight line's digest.

        Items whose digest is in `without` are left out.
        """
        self.scenes = scenes
        self._table = table
        transform = table.transform_of(boxes)
        clip = table.clip
        color = table.color
        # The untrimmed box, not the art's bounds, so that packing and glyphs play no part.
        high = np.maximum(transform[0:2], 0)
        high += np.maximum(transform[2:4], 0)
        high += transform[4:]
        low = high - np.abs(transform[0:2])
        low -= np.abs(transform[2:4])
        np.maximum(low, clip[:2], out=low)
        np.minimum(high, clip[2:], out=high)
        has_area = high - low > THINNEST
        in_view = has_area[0] & has_area[1] & (color[:, 3] > 0)
        if without:
            in_view &= ~np.isin(digests, np.array(without, np.uint64))
        for first, own in table.composite_rows:
            in_view[own] &= in_view[first:own].any()  # its own box is the whole screen
        rows = in_view.nonzero()[0]
        self._rows = rows
        self.ends: list[int] = rows.searchsorted(table.ends).tolist()
        self.digests: NDArray[np.uint64] = digests.take(rows)
        self._paint = color.view("<u4")[:, 0].take(rows), table.blend.take(rows)

        geometry = np.concatenate([transform, low, high])
        if len(rows) < len(table):
            geometry = geometry.take(rows, axis=1)
        lines = (self.digests == np.uint64(line)).nonzero()[0]
        if len(lines):
            geometry[:6, lines] = _left_to_right(geometry[:6, lines])
        sizes = [scene.size for scene in scenes]
        if len(set(sizes)) == 1:
            geometry *= steps_of(sizes[0])
        else:
            geometry *= np.array([steps_of(size) for size in sizes])[table.frame[rows]]
        geometry += _ROUNDING
        geometry += _INTEGER_BITS
        self._geometry = geometry

    def span(self, index: int) -> slice:
        """The items of one scene."""
        return slice(self.ends[index - 1] if index else 0, self.ends[index])

    def checksums(self) -> list[int]:
        """32 bits for each scene."""
        starts = np.array([0, *self.ends], np.int64)
        counts = starts[1:] - starts[:-1]
        order = np.arange(len(self._rows), dtype=np.int64) - starts[:-1].repeat(counts.astype(np.intp))
        words = np.einsum("i,ij->j", _WEIGHTS, self._geometry.view(np.uint64))
        words += self.digests + order.view(np.uint64) * _ORDER
        for column, weight in zip(self._paint, (_COLOR, _BLEND), strict=True):
            words += column.astype(np.uint64) * weight
        if (depth := self._table.composite_depth) is not None:
            words += depth.take(self._rows).astype(np.uint64) * _DEPTH
        for _ in range(2):
            words ^= words >> _HALF
            words *= _MIX
        sums = zip(self.sums(words), self.scenes, strict=True)
        return [(total >> 32) ^ _screen_checksum(screen_of(scene)) for total, scene in sums]

    def sums(self, values: NDArray[np.uint64]) -> list[int]:
        """The sum of each scene's values, in 64 bits."""
        totals = np.zeros(len(values) + 1, np.uint64)
        values.cumsum(out=totals[1:])
        at_ends = totals.take([0, *self.ends])
        return (at_ends[1:] - at_ends[:-1]).tolist()

    def columns(self, index: int) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        """One scene's look indices, and 12 rows: the transform, the visible area, the colour and the blend mode."""
        span = self.span(index)
        columns = np.empty((12, span.stop - span.start), np.int64)
        columns[:10] = np.minimum(np.maximum(self._geometry[:, span] - _INTEGER_BITS, -(2.0**50)), 2.0**50)
        columns[10] = self._paint[0][span]
        columns[11] = self._paint[1][span]
        return self._table.look.take(self._rows[span]), columns

    def look_index(self, item: int) -> int:
        """An item's index into its scene's looks."""
        return int(self._table.look[self._rows[item]])


def _left_to_right(transform: NDArray[np.float64]) -> NDArray[np.float64]:
    """A line looks the same from either end, so those that run left, or straight up, are turned round."""
    is_backwards = transform[0] + transform[1] * 0.001 < 0
    turned = np.vstack([-transform[:4], transform[4:] + transform[:2] + transform[2:4]])
    return np.where(is_backwards, turned, transform)


def steps_of(size: tuple[float, float]) -> float:
    """How many steps of rounding go to a unit, in a viewport of this size."""
    return max(STEPS, round(STEPS_ACROSS / min(size)))


def screen_of(scene: Scene) -> tuple[Any, ...]:
    """All that affects a scene apart from its items."""
    return scene.size, scene.scale, scene.letterbox, scene.background


@lru_cache(maxsize=16)
def _screen_checksum(screen: tuple[Any, ...]) -> int:
    return crc32(_encode(rounded(screen)).encode())


def effects_checksum(effects: Sequence[PlainEffect]) -> int:
    """32 bits for a frame's effects, in whatever order they came. 0 if it has none."""
    texts = [f"[{_encode(kind)}, {_encode(name)}, {_json_of(value)}]" for kind, name, value in effects]
    return crc32("".join(sorted(texts)).encode())


def _json_of(value: Any) -> str:
    """The JSON of a rounded value. The copies of a stored value share their large parts, whose texts are kept."""
    if type(value) is dict and len(value) < LARGE and any(type(item) in (list, dict) for item in value.values()):
        return "{" + ", ".join([f"{_encode(key)}: {_json_of(value[key])}" for key in sorted(value)]) + "}"
    if type(value) not in (list, dict) or len(value) < LARGE:
        return _encode(rounded(value))
    return _large_json(_ByIdentity(value))


class _ByIdentity:
    """A list or a dict as the key of a cache."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.value is self.value


@lru_cache(maxsize=8)
def _large_json(key: _ByIdentity) -> str:
    return _encode(rounded(key.value))


def rounded(value: Any) -> Any:
    """A plain value without its floats' last digits. 1.0 becomes 1, and a tuple a list."""
    if isinstance(value, float):
        value = float(f"{round(value, 6):.11g}")
        return int(value) if value.is_integer() else value
    if isinstance(value, (list, tuple)):
        return [item if type(item) in _EXACT else rounded(item) for item in value]
    if isinstance(value, dict):
        if _EXACT.issuperset(map(type, value.values())):  # as most of a large save is
            return dict(value)
        return {key: item if type(item) in _EXACT else rounded(item) for key, item in value.items()}
    return value
