"""`Spool`: an append-only list that keeps most of a long recording in a temporary file."""

from __future__ import annotations

import os
import pickle
import tempfile
import warnings
import weakref
from collections.abc import Iterator
from typing import IO, Generic, TypeVar

from engine.errors import PocketsimWarning

T = TypeVar("T")

CHUNK_LENGTH = 256  # values
MEMORY_BYTES = 64 * 1024  # of chunks, before the rest go to disk


class Spool(Generic[T]):
    """If the temporary folder is full it warns once, and keeps the rest in memory."""

    def __init__(self) -> None:
        self._chunks: list[bytes | tuple[int, int]] = []  # pickled, or their offset and size in the file
        self._tail: list[T] = []
        self._bytes = 0
        self._file: IO[bytes] | None = None
        self._writer: int | None = os.getpid()  # a forked process must not write to its parent's file

    def __len__(self) -> int:
        return len(self._chunks) * CHUNK_LENGTH + len(self._tail)

    def append(self, value: T) -> None:
        """Add a value at the end."""
        self._tail.append(value)
        if len(self._tail) == CHUNK_LENGTH:
            data = pickle.dumps(self._tail)
            self._chunks.append(data)
            self._tail = []
            self._bytes += len(data)
            if self._bytes > MEMORY_BYTES and self._writer == os.getpid():
                self._move_to_disk(data)

    def between(self, start: int, stop: int) -> Iterator[T]:
        """The values from index `start` up to `stop`. More may be appended meanwhile."""
        while start < stop:
            number, offset = divmod(start, CHUNK_LENGTH)
            values = self._chunk(number)[offset : offset + stop - start]
            yield from values
            start += len(values)

    def _chunk(self, number: int) -> list[T]:
        if number == len(self._chunks):
            return self._tail
        chunk = self._chunks[number]
        if isinstance(chunk, tuple):
            assert self._file
            self._file.seek(chunk[0])
            chunk = self._file.read(chunk[1])
        return pickle.loads(chunk)

    def _move_to_disk(self, data: bytes) -> None:
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            offset = self._file.seek(0, os.SEEK_END)
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError as error:
            self._writer = None
            problem = f"Cannot write to the temporary folder: {error.strerror}."
            warnings.warn(f"{problem} The game goes on, with its recording in memory.", PocketsimWarning, stacklevel=2)
        else:
            self._chunks[-1] = offset, len(data)
