"""`Stream`: a recording's file that is kept up to date while the game runs."""

from __future__ import annotations

import warnings
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import PocketsimError, PocketsimWarning
from simulator.recording.format import Line, RecordingError, line_text
from simulator.recording.recording import Recording


class Stream:
    """Only a file that cannot be created is an error. Any later failure warns, and the game goes on."""

    def __init__(self, path: Path, so_far: Recording) -> None:
        self.path = path.absolute()
        self.header = so_far.header
        self._file: BinaryIO | None = None
        try:
            self._file = self._open(so_far)
        except (OSError, PocketsimError) as error:
            problem = f"Cannot write {path}: {error.strerror}." if isinstance(error, OSError) else str(error)
            if not path.is_file():
                raise RecordingError(problem) from None
            warnings.warn(f"{problem} The game goes on, but that file is out of date.", PocketsimWarning, stacklevel=2)

    def write(self, lines: list[Line]) -> None:
        """Append lines, so that they survive if the process is killed."""
        if self._file:
            try:
                self._file.write("".join(map(line_text, lines)).encode())
                self._file.flush()
            except OSError as error:
                self.close()
                message = f"Cannot write {self.path}: {error.strerror}. The game goes on, but that file ends here."
                warnings.warn(message, PocketsimWarning, stacklevel=2)

    def close(self) -> None:
        """Close the file."""
        if file := self._file:
            self._file = None
            with suppress(OSError):
                file.close()

    def _open(self, so_far: Recording) -> BinaryIO:
        try:
            so_far.save(self.path)
        except PocketsimError as error:
            # Windows cannot replace a file that a reader holds open, but can write into it.
            if not (isinstance(error.__context__, PermissionError) and self.path.is_file()):
                raise
            with self.path.open("wb") as file:
                so_far.write_to(file, self.path.parent)
        return self.path.open("ab")
