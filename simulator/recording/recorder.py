"""`Recorder`: listens to every frame, and spools the recording to disk as it grows."""

from __future__ import annotations

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

from engine.events import FRAME_RATE
from engine.files import whole_file
from engine.graphics.display_list import DisplayList
from simulator.device.events import HardwareEvent
from simulator.recording.checksum import checksums
from simulator.recording.format import (
    UNCHECKED,
    ChecksLine,
    EventLine,
    Header,
    RecordingError,
    header_text,
    line_text,
)

SPOOL_IN_MEMORY = 64 * 1024
BATCH_BYTES = 128 * 1024  # of display lists waiting for their checksums: small enough to stay in the CPU's cache


class Recorder:
    def __init__(self, header: Callable[[], Header]) -> None:
        self.header = header
        self.frame = 0
        self._spool = tempfile.SpooledTemporaryFile(SPOOL_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._live: BinaryIO | None = None
        self._waiting: list[DisplayList] = []
        self._waiting_bytes = 0
        self._checks = ""  # of this second, as far as they are worked out
        self._previous_checks = ""

    def add_events(self, events: Iterable[HardwareEvent]) -> None:
        self._write("".join([line_text(EventLine(self.frame, event)) for event in events]))

    def add_frame(self, display_list: DisplayList | None) -> None:
        """None stands for a frame that an exception cut short."""
        self.frame += 1
        if display_list is None:
            self._catch_up()
            self._checks += UNCHECKED
        else:
            self._waiting.append(display_list)
            self._waiting_bytes += len(display_list.data)
            if self._waiting_bytes > BATCH_BYTES:
                self._catch_up()
        if self.frame % FRAME_RATE == 0:
            self._write(self._unwritten())
            self._previous_checks, self._checks = self._checks, ""
            if self._live:
                self._live.flush()

    def latest_checks(self, count: int) -> str:
        """The checksums of the last `count` frames, up to a second's."""
        self._catch_up()
        return (self._previous_checks + self._checks)[-4 * count :] if count else ""

    def save(self, path: Path) -> None:
        """Write all that is recorded so far, over whatever is at `path`."""
        with whole_file(path) as file:
            self._copy_to(file, path)
            file.write(self._unwritten().encode())

    def stream_to(self, path: Path) -> None:
        """Write all so far to `path`, and from now on each second as it passes."""
        self.stop_streaming()
        with whole_file(path) as file:
            self._copy_to(file, path)
        try:
            self._live = path.open("ab")
        except OSError as error:
            raise RecordingError(f"Cannot write {path}: {error.strerror}.") from None

    def stop_streaming(self) -> None:
        if live := self._live:
            self._live = None
            with live:
                live.write(self._unwritten().encode())

    def _copy_to(self, file: BinaryIO, path: Path) -> None:
        file.write(header_text(self.header(), path.parent).encode())
        self._spool.seek(0)
        try:
            shutil.copyfileobj(self._spool, file)
        finally:
            self._spool.seek(0, 2)

    def _unwritten(self) -> str:
        self._catch_up()
        return line_text(ChecksLine(self.frame, self._checks)) if self._checks else ""

    def _catch_up(self) -> None:
        if self._waiting:
            self._checks += "".join([f"{value:04x}" for value in checksums(self._waiting)])
            self._waiting, self._waiting_bytes = [], 0

    def _write(self, text: str) -> None:
        data = text.encode()
        self._spool.write(data)
        if self._live:
            self._live.write(data)
