"""Saves the recordings that pages upload as they are played. Nothing that a page sends names a file or a game."""

from __future__ import annotations

import copy
import itertools
import secrets
import time
from dataclasses import dataclass, replace
from pathlib import Path

from engine.errors import PocketsimError
from simulator.recording.format import RecordingError, header_text
from simulator.recording.reader import LineChecker, parse_header
from simulator.session.loader import GameFile

MAX_RECORDINGS = 200  # in one run of the server
MAX_RECORDING_BYTES = 32 << 20
MAX_TOTAL_BYTES = 512 << 20


class UploadLimitError(PocketsimError):
    """An upload is past a limit on size or number."""


@dataclass
class _Upload:
    path: Path
    checker: LineChecker
    size: int  # of the file, without its provisional last line
    received: int = 0  # characters of complete lines


class Uploads:
    """The recordings of one game, in `folder`. Each file is a valid recording after every call."""

    def __init__(self, folder: Path, game: GameFile) -> None:
        self._folder = folder
        self._game = game
        self._uploads: dict[str, _Upload] = {}

    def __contains__(self, id: str) -> bool:
        return id in self._uploads

    def begin(self, header_line: str) -> tuple[str, Path]:
        """Start a recording from its first line. Returns its id and its file."""
        if len(self._uploads) >= MAX_RECORDINGS:
            raise UploadLimitError(f"One run of `pocketsim serve` saves {MAX_RECORDINGS} sessions. Start it again.")
        game = self._game.reference
        header = replace(parse_header(header_line), game=game, start=None)
        data = header_text(header, self._folder).encode()
        self._check_room(0, len(data))
        id = secrets.token_hex(8)
        path = self._create(data)
        self._uploads[id] = _Upload(path, LineChecker(header), len(data))
        return id, path

    def append(self, id: str, offset: int, lines: str, tail: str) -> None:
        """Add `lines`, which begin `offset` characters into the body, and end the file with `tail` for now.

        A request may be repeated or overtaken, so what has arrived before is skipped.
        """
        upload = self._uploads[id]
        if not 0 <= offset <= upload.received:
            raise RecordingError(f"The upload continues at {offset}, but {upload.received} characters have arrived.")
        if offset + len(lines) < upload.received:
            return
        new = lines[upload.received - offset :]
        if not all(text.isascii() and text[-1:] in ("", "\n") for text in (new, tail)):
            raise RecordingError("An upload must be whole lines of ASCII.")
        self._check_room(upload.size, len(new) + len(tail))
        checker = copy.copy(upload.checker)
        checker.check(new)
        copy.copy(checker).check(tail)
        try:
            with upload.path.open("r+b") as file:
                file.truncate(upload.size)
                file.seek(upload.size)
                file.write((new + tail).encode())
        except OSError as error:
            raise RecordingError(f"Cannot write {upload.path.name}: {error.strerror}.") from None
        upload.checker = checker
        upload.size += len(new)
        upload.received += len(new)

    def _check_room(self, size: int, more: int) -> None:
        if size + more > MAX_RECORDING_BYTES:
            raise UploadLimitError(f"A session may be {MAX_RECORDING_BYTES >> 20} MiB. Reload to start another.")
        if sum(upload.size for upload in self._uploads.values()) + more > MAX_TOTAL_BYTES:
            raise UploadLimitError(f"One run of `pocketsim serve` saves {MAX_TOTAL_BYTES >> 20} MiB. Start it again.")

    def _create(self, data: bytes) -> Path:
        stem = f"{self._game.name}-{time.strftime('%Y%m%d-%H%M%S')}"
        names = itertools.chain([f"{stem}.jsonl"], (f"{stem}-{number}.jsonl" for number in itertools.count(2)))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            path = next(self._folder / name for name in names if not (self._folder / name).exists())
            with path.open("xb") as file:
                file.write(data)
        except OSError as error:
            raise RecordingError(f"Cannot write in {self._folder.name}: {error.strerror}.") from None
        return path
