"""A tile layer's numbers: decoding them, and holding them so that empty space costs nothing."""

from __future__ import annotations

import base64
import importlib
import zlib
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.limits import DecodeError, damaged, truncated
from engine.maps.tiled.fields import Budget, Fields

Gids = NDArray[np.uint32]
Indices = NDArray[np.int64]
Bounds = tuple[int, int, int, int]  # left, top, right and bottom, in cells

BLOCK = 32  # cells on a side
MAX_WINDOW = 1 << 20  # cells that are copied into one array to be searched
TILED_CHUNK = 16  # Tiled's picture of an infinite map covers whole chunks of this size
CHANGE_FORMAT = "In Tiled's Map Properties, set Tile Layer Format to CSV or Base64 (zlib compressed)."


class Cells:
    """An unbounded grid of tile numbers, 0 where it is empty, held in square blocks."""

    def __init__(self) -> None:
        self._blocks: dict[tuple[int, int], Gids] = {}
        self.bounds: Bounds = (0, 0, 0, 0)  # around the blocks
        self.distinct: set[int] = set()  # the numbers that the file gave it

    def copy(self) -> Cells:
        """The cells as they are now. It shares the blocks, which `put` replaces and never changes."""
        twin = Cells()
        twin._blocks = self._blocks.copy()
        twin.bounds = self.bounds
        return twin

    def get(self, column: int, row: int) -> int:
        """The number in a cell."""
        block = self._blocks.get((column // BLOCK, row // BLOCK))
        return 0 if block is None else block.item(row % BLOCK, column % BLOCK)

    def put(self, left: int, top: int, gids: Gids) -> int:
        """Overwrite a rectangle of cells. Returns how many blocks that added."""
        before = len(self._blocks)
        for x, y in _blocks_over(left, top, left + gids.shape[1], top + gids.shape[0]):
            old = self._blocks.get((x, y))
            block = np.zeros((BLOCK, BLOCK), np.uint32) if old is None else old.copy()
            _copy(gids, block, left - x * BLOCK, top - y * BLOCK)
            if old is not None or block.any():
                self._blocks[x, y] = block
                self.bounds = union(self.bounds, (x * BLOCK, y * BLOCK, (x + 1) * BLOCK, (y + 1) * BLOCK))
        return len(self._blocks) - before

    def within(self, left: int, top: int, right: int, bottom: int) -> tuple[Indices, Indices, Gids]:
        """The column, row and number of each filled cell in a rectangle, row by row."""
        left = max(left, self.bounds[0])
        top = max(top, self.bounds[1])
        right = max(min(right, self.bounds[2]), left)
        bottom = max(min(bottom, self.bounds[3]), top)
        if (right - left) * (bottom - top) > MAX_WINDOW:  # perhaps mostly empty, so go by the blocks that exist
            areas = ((x * BLOCK, y * BLOCK, (x + 1) * BLOCK, (y + 1) * BLOCK) for x, y in self._blocks)
            parts = [self.within(max(a, left), max(b, top), min(c, right), min(d, bottom)) for a, b, c, d in areas]
            columns, rows, gids = (np.concatenate(each) for each in zip(*parts, strict=True))
            order = np.lexsort((columns, rows))
            return columns[order], rows[order], gids[order]
        window = np.zeros((bottom - top, right - left), np.uint32)
        for x, y in _blocks_over(left, top, right, bottom):
            block = self._blocks.get((x, y))
            if block is not None:
                _copy(block, window, x * BLOCK - left, y * BLOCK - top)
        rows, columns = window.nonzero()
        return columns.astype(np.int64) + left, rows.astype(np.int64) + top, window[rows, columns]

    def chunk_bounds(self) -> Bounds:
        """Around those of Tiled's chunks that hold a tile."""
        bounds = (0, 0, 0, 0)
        count = BLOCK // TILED_CHUNK
        for (x, y), block in self._blocks.items():
            for row, column in np.argwhere(block.reshape(count, TILED_CHUNK, count, -1).any(axis=(1, 3))).tolist():
                left = x * BLOCK + column * TILED_CHUNK
                top = y * BLOCK + row * TILED_CHUNK
                bounds = union(bounds, (left, top, left + TILED_CHUNK, top + TILED_CHUNK))
        return bounds


def union(a: Bounds, b: Bounds) -> Bounds:
    """The rectangle around two, either of which may be empty."""
    if a[0] == a[2] or b[0] == b[2]:
        return b if a[0] == a[2] else a
    return min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])


def _copy(source: Gids, target: Gids, x: int, y: int) -> None:
    """Copy what overlaps when the source's corner lies at (x, y) of the target."""
    part = source[max(-y, 0) : target.shape[0] - y, max(-x, 0) : target.shape[1] - x]
    x = max(x, 0)
    y = max(y, 0)
    target[y : y + part.shape[0], x : x + part.shape[1]] = part


def _blocks_over(left: int, top: int, right: int, bottom: int) -> Iterator[tuple[int, int]]:
    return product(range(left // BLOCK, -(-right // BLOCK)), range(top // BLOCK, -(-bottom // BLOCK)))


def count_cells(layer: Fields, size: tuple[int, int], budget: Budget) -> None:
    """Count the cells that a layer declares, so that too many are refused before any are decoded."""
    budget.spend("chunks", len(layer.items("chunks")))
    for _, width, height in _parts(layer, size):
        budget.spend("cells", _counted(width, height))


def _counted(width: int, height: int) -> int:
    least = BLOCK if max(width, height) > BLOCK else 1  # a long, thin part fills whole blocks
    return max(width, least) * max(height, least)


def _parts(layer: Fields, size: tuple[int, int]) -> Iterator[tuple[Fields, int, int]]:
    """A layer's chunks, or else the layer, with the width and height of each. Those without data are left out."""
    chunks = [Fields(chunk, f"a chunk of {layer.what}") for chunk in layer.items("chunks")]
    for part in chunks or [layer]:
        data = part.values.get("data")
        if isinstance(data, str):
            data = data.strip()
        if data:
            yield part, part.integer("width", size[0], low=0), part.integer("height", size[1], low=0)


def read_cells(layer: Fields, size: tuple[int, int], budget: Budget) -> Cells:
    """A layer's data, or its chunks, after `count_cells`. `size` is the map's, for a layer that gives none."""
    cells = Cells()
    for part, width, height in _parts(layer, size):
        gids = _decode(part.values["data"], layer, width * height)
        if len(gids) != width * height:
            count = len(gids) if len(gids) < width * height else f"more than {width * height}"
            raise damaged(f"{part.what} is {width}×{height}, but holds {count} cells")
        for start in range(0, len(gids), 1 << 14):  # in parts, so that millions of different numbers are refused early
            new = set(gids[start : start + (1 << 14)].tolist()) - cells.distinct - {0}
            budget.spend("different tiles, counted layer by layer", len(new))
            cells.distinct |= new
        added = cells.put(part.integer("x", 0), part.integer("y", 0), gids.reshape(height, width))
        budget.spend("cells", max(added * BLOCK**2 - _counted(width, height), 0))
    return cells


def _decode(data: object, layer: Fields, count: int) -> Gids:
    encoding = layer.text("encoding", "csv").lower()
    if isinstance(data, list) or (encoding == "csv" and isinstance(data, str)):
        numbers = data if isinstance(data, list) else data.replace(",", " ").split(maxsplit=count + 1)
        numbers = numbers[: count + 1]  # one too many is enough to refuse it
        try:
            values = np.fromiter(map(int, numbers), np.int64, len(numbers))
        except (TypeError, ValueError, OverflowError):
            values = np.array([1 << 32], np.int64)
        if values.size and not -(1 << 31) <= values.min() <= values.max() < 1 << 32:
            raise damaged(f"{layer.what} holds something other than tile numbers")
        return values.astype(np.uint32)
    if encoding != "base64":
        raise DecodeError(
            f"stores {layer.what} in the encoding {encoding[:20]!r}, which is not supported. {CHANGE_FORMAT}"
        )
    raw = from_base64(data, f"the data of {layer.what}")
    if compression := layer.text("compression").lower():
        raw = _decompress(raw, compression, 4 * count + 4, layer.what)
    return np.frombuffer(raw, "<u4", len(raw) // 4)


def from_base64(text: Any, what: str) -> bytes:
    """Decode base64, which may be broken into lines."""
    try:
        return base64.b64decode("".join(text.split()) + "==")
    except (AttributeError, ValueError):
        raise damaged(f"{what} is not base64") from None


def _decompress(data: bytes, method: str, limit: int, what: str) -> bytes:
    """No more than `limit` bytes."""
    if method in ("zlib", "gzip"):
        # either header, as in Tiled
        decompressor = zlib.decompressobj(32 + zlib.MAX_WBITS)
        error = zlib.error
    elif method == "zstd":
        try:
            zstd = importlib.import_module("compression.zstd")
        except ImportError:
            raise DecodeError(
                f"compresses {what} with zstd, which Python reads only from 3.14. {CHANGE_FORMAT}"
            ) from None
        decompressor = zstd.ZstdDecompressor()
        error = zstd.ZstdError
    else:
        raise DecodeError(f"compresses {what} with {method[:20]!r}, which is not supported. {CHANGE_FORMAT}")
    try:
        content = decompressor.decompress(data, limit)
    except error:
        raise damaged(f"the {method} data of {what} cannot be unpacked") from None
    if len(content) < limit - 4 and not decompressor.eof:
        raise truncated(f"the {method} data of {what} ends early")
    return content
