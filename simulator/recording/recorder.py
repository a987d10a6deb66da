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
from engine.files import atomic_open
from engine.graphics.display_list import DisplayList
from simulator.device.events import HardwareEvent
from simulator.recording.checksum import Checksums
from simulator.recording.format import (
    DIGITS,
    MAX_FRAME,
    UNCHECKED,
    Header,
    RecordingError,
    checks_text,
    event_text,
    header_text,
)

SPOOL_IN_MEMORY = 64 * 1024
FLUSH_FRAMES = 20 * FRAME_RATE  # with no file waiting for each second, it is cheaper to do several at once


class Recorder:
    def __init__(self, header: Callable[[], Header]) -> None:
        self.header = header
        self.frame = 0
        self._spool = tempfile.SpooledTemporaryFile(SPOOL_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._spool.close)
        self._live: BinaryIO | None = None
        self._live_header: Header | None = None
        self._checksums = Checksums()
        self._unwritten: list[tuple[int, HardwareEvent | None]] = []  # None for the checks of the second ending there
        self._checks = ""  # of the latest frames that are worked out

    def add_events(self, events: Iterable[HardwareEvent]) -> None:
        """They are streamed before they are delivered, so that file holds even the event that hung its game."""
        if self.frame < MAX_FRAME:
            for event in events:
                self._unwritten.append((self.frame, event))
            if self._live:
                self._flush()

    def add_frame(self, display_list: DisplayList | None) -> None:
        """None stands for a frame that an exception cut short."""
        self.frame += 1
        if display_list is None:
            self._checks += self._checksums.take() + UNCHECKED
        else:
            self._checksums.add(display_list)
        if self.frame % FRAME_RATE == 0:
            self._finish_second()

    def latest_checks(self, count: int) -> str:
        """The checksums of the last `count` frames. At least a second's are kept."""
        self._checks += self._checksums.take()
        return self._checks[-DIGITS * count :] if count else ""

    def save(self, path: Path) -> None:
        """Write all that is recorded so far, over whatever is at `path`."""
        with atomic_open(path) as file:
            self._copy_to(file, self.header(), path)
            file.write(self._last_line())

    def stream_to(self, path: Path) -> None:
        """Write all so far to `path`, and from now on each second as it passes."""
        self.stop_streaming()
        self._live_header = self.header()
        with atomic_open(path) as file:
            self._copy_to(file, self._live_header, path)
        try:
            self._live = path.absolute().open("ab")
        except OSError as error:
            raise RecordingError(f"Cannot write {path}: {error.strerror}.") from None

    def stop_streaming(self) -> None:
        if self._live:
            self._stream(self._last_line())
        if live := self._live:
            self._live = None
            live.close()
            # The header was written before the game had imported and loaded all that it went on to.
            if self._live_header and self.header().files.keys() - self._live_header.files.keys():
                with suppress(PocketsimError):
                    self.save(Path(live.name))

    def _copy_to(self, file: BinaryIO, header: Header, path: Path) -> None:
        file.write(header_text(header, path.parent).encode())
        self._flush()
        self._spool.seek(0)
        try:
            shutil.copyfileobj(self._spool, file)
        finally:
            self._spool.seek(0, 2)

    def _finish_second(self) -> None:
        if self.frame <= MAX_FRAME:
            self._unwritten.append((self.frame, None))
        elif self.frame == MAX_FRAME + FRAME_RATE:
            _warn("The recording has stopped at its limit, a day of play.")
        if self._live or self.frame % FLUSH_FRAMES == 0:
            self._flush()
            self._checks = self.latest_checks(FRAME_RATE)

    def _flush(self) -> None:
        lines = [
            event_text(frame, event) if event else self._checks_line(frame, FRAME_RATE)
            for frame, event in self._unwritten
        ]
        self._unwritten, data = [], "".join(lines).encode()
        self._spool.write(data)
        self._stream(data)

    def _checks_line(self, frame: int, count: int) -> str:
        return checks_text(frame, self.latest_checks(self.frame - frame + count)[: DIGITS * count])

    def _last_line(self) -> bytes:
        """For the second that is not over yet."""
        count = self.frame % FRAME_RATE
        return self._checks_line(self.frame, count).encode() if count and self.frame < MAX_FRAME else b""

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
