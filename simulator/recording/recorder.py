"""`Recorder`: listens to every frame, and spools the recording to disk as it grows."""

from __future__ import annotations

import shutil
import tempfile
import warnings
import weakref
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import PocketsimError, PocketsimWarning
from engine.events import FRAME_RATE
from engine.files import whole_file
from engine.graphics.display_list import DisplayList
from simulator.device.events import HardwareEvent
from simulator.recording.checksum import checksums
from simulator.recording.format import (
    DIGITS,
    MAX_FRAME,
    UNCHECKED,
    ChecksLine,
    EventLine,
    Header,
    RecordingError,
    header_text,
    line_text,
)

SPOOL_IN_MEMORY = 64 * 1024
BATCH_BYTES = 256 * 1024  # of display lists waiting for their checksums: small enough to stay in the CPU's cache


class Recorder:
    def __init__(self, header: Callable[[], Header]) -> None:
        self.header = header
        self.frame = 0
        self._spool = tempfile.SpooledTemporaryFile(SPOOL_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._live: BinaryIO | None = None
        self._live_header: Header | None = None
        self._waiting: list[DisplayList] = []
        self._waiting_bytes = 0
        self._checks = ""  # of this second, as far as they are worked out
        self._previous_checks = ""

    def add_events(self, events: Iterable[HardwareEvent]) -> None:
        """They are written before they are delivered, so a file holds even the event that hung its game."""
        if self.frame < MAX_FRAME:
            self._write("".join([line_text(EventLine(self.frame, event)) for event in events]).encode())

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
            self._finish_second()

    def latest_checks(self, count: int) -> str:
        """The checksums of the last `count` frames, up to a second's."""
        self._catch_up()
        return (self._previous_checks + self._checks)[-DIGITS * count :] if count else ""

    def save(self, path: Path) -> None:
        """Write all that is recorded so far, over whatever is at `path`."""
        with whole_file(path) as file:
            self._copy_to(file, self.header(), path)
            file.write(self._unwritten())

    def stream_to(self, path: Path) -> None:
        """Write all so far to `path`, and from now on each second as it passes."""
        self.stop_streaming()
        self._live_header = self.header()
        with whole_file(path) as file:
            self._copy_to(file, self._live_header, path)
        try:
            self._live = path.absolute().open("ab")
        except OSError as error:
            raise RecordingError(f"Cannot write {path}: {error.strerror}.") from None

    def stop_streaming(self) -> None:
        if self._live:
            self._stream(self._unwritten())
        if live := self._live:
            self._live = None
            live.close()
            # The header was written before the game had imported and loaded all that it went on to.
            if self._live_header and self.header().files.keys() - self._live_header.files.keys():
                with suppress(PocketsimError):
                    self.save(Path(live.name))

    def _copy_to(self, file: BinaryIO, header: Header, path: Path) -> None:
        file.write(header_text(header, path.parent).encode())
        self._spool.seek(0)
        try:
            shutil.copyfileobj(self._spool, file)
        finally:
            self._spool.seek(0, 2)

    def _finish_second(self) -> None:
        self._write(self._unwritten())
        self._previous_checks, self._checks = self._checks, ""
        if self.frame == MAX_FRAME + FRAME_RATE:
            _warn("The recording has stopped at its limit, a day of play.")

    def _unwritten(self) -> bytes:
        self._catch_up()
        is_due = self._checks and self.frame <= MAX_FRAME
        return line_text(ChecksLine(self.frame, self._checks)).encode() if is_due else b""

    def _catch_up(self) -> None:
        if self._waiting:
            self._checks += checksums(self._waiting)
            self._waiting, self._waiting_bytes = [], 0

    def _write(self, data: bytes) -> None:
        self._spool.write(data)
        self._stream(data)

    def _stream(self, data: bytes) -> None:
        """A full disk must not end the game."""
        if live := self._live:
            try:
                live.write(data)
                live.flush()
            except OSError as error:
                self._live = None
                with suppress(OSError):
                    live.close()
                _warn(f"Cannot write {live.name}: {error.strerror}. The game goes on, but that file ends here.")


def _warn(message: str) -> None:
    warnings.warn(message, PocketsimWarning, stacklevel=2)
