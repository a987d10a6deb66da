"""What every reader shares: the limits on what a file may claim, the errors for breaking them, and a sized cache."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from engine.assets.folders import current_version
from engine.errors import AssetError

MIB = 1 << 20
MAX_SIDE = 16384
MAX_PIXELS = 32 * MIB
MAX_IMAGE_BYTES = 256 * MIB
MAX_TEXT_BYTES = 16 * MIB  # the description of an atlas, a font, a map or an emitter
MAX_PAGES = 256  # of an atlas or a font
EXPORT_AGAIN = "Restore it, or export it again."

T = TypeVar("T")


class DecodeError(Exception):
    """Raised by a parser, which has only bytes, with the words that follow the file's name."""


def truncated(detail: str) -> DecodeError:
    """The error for a file that ends early."""
    return DecodeError(f"is truncated: {detail}. {EXPORT_AGAIN}")


def damaged(detail: object) -> DecodeError:
    """The error for a file that breaks its own format's rules."""
    return DecodeError(f"is damaged: {str(detail).rstrip('.')}. {EXPORT_AGAIN}")


@contextmanager
def errors_for(path: Path | str) -> Iterator[None]:
    """Turn a `DecodeError` within the block into an `AssetError` that names the file."""
    try:
        yield
    except DecodeError as cause:
        raise AssetError(f"{path} {cause}") from None


def read_file(path: Path, limit: int) -> bytes:
    """A file's bytes, or an `AssetError` if it cannot be read or is longer than `limit`."""
    try:
        source = current_version(path)
        if source.exists() and not source.is_file():
            raise AssetError(f"{path} is {'a folder, ' if path.is_dir() else ''}not a file.")
        size = source.stat().st_size
        if size > limit:
            raise AssetError(f"{path} is {size / MIB:.0f} MiB; the limit for such a file is {limit // MIB} MiB.")
        return source.read_bytes()
    except FileNotFoundError:
        raise AssetError(f"There is no file {path}.") from None
    except (OSError, ValueError) as error:
        raise AssetError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from None


def read_head(path: Path) -> bytes:
    """Enough of a file to tell its kind; nothing if it cannot be read."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return file.read(4096)
    return b""


def content_digest(data: bytes) -> str:
    """A key that stands for a file's content."""
    return hashlib.sha256(data).hexdigest()[:32]


def check_size(width: int, height: int) -> None:
    """Refuse a header's size before any memory is taken for it."""
    if width < 1 or height < 1:
        raise damaged(f"its header gives the size {width}×{height}")
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise DecodeError(
            f"claims to be {width}×{height}; the limit for any image is {MAX_SIDE} a side "
            f"and {MAX_PIXELS:,} pixels. If that is its size, scale it down or split it."
        )


def number(value: object, what: str) -> float:
    """A length or a count from an atlas or a font, written as a number or as text."""
    if value is None:
        raise damaged(f"{what} is missing")
    if not isinstance(value, int | float | str):
        raise damaged(f"{what} is not a number")
    try:
        result = float(value)
    except (ValueError, OverflowError):
        result = math.nan
    if not abs(result) < 2**32:
        raise damaged(f"{what} is {value[:30]!r}, not a number" if isinstance(value, str) else f"{what} is impossible")
    return result


class SizedCache(Generic[T]):
    """Keeps the most recently used values whose sizes add up to at most `limit` bytes."""

    def __init__(self, limit: int, size_of: Callable[[T], int]) -> None:
        self.limit = limit
        self._size_of = size_of
        self._values: dict[Hashable, T] = {}  # least recently used first
        self._bytes = 0

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value for `key`, from `make` if it is not cached."""
        value = self._values.pop(key, None)
        if value is None:
            value = make()
            self._bytes += self._size_of(value)
        self._values[key] = value
        while self._bytes > self.limit:
            self._bytes -= self._size_of(self._values.pop(next(iter(self._values))))
        return value

    def clear(self) -> None:
        """Forget every value."""
        self._values = {}
        self._bytes = 0
