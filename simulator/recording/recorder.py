"""`Recorder`: turns a session's events and frames into the lines of a recording."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from engine.errors import PocketsimError, PocketsimWarning
from engine.events import FRAME_RATE
from engine.frame.display_list import DisplayList, look_alike
from simulator.device.events import HardwareEvent
from simulator.recording.checksums.v2 import Effect, Frame, VisibleItems, effects_checksum
from simulator.recording.detail import Detail, DetailCollector, Keyframe
from simulator.recording.format import (
    CHECKSUM_VERSION,
    CRASHED,
    DIGITS,
    MAX_FRAME,
    ChecksLine,
    EventLine,
    Header,
    Line,
    line_text,
)
from simulator.recording.recording import Recording
from simulator.recording.spool import Spool
from simulator.recording.stream import Stream

Checksums = Literal["compute", "copy", "skip"]

BATCH_BYTES = 600_000  # of frames waiting for their checksums; a larger batch outgrows the cache
_ENDED: Effect = ("end", "", None)

# Once glibc has freed a block this large, it keeps a batch's arrays for reuse. Otherwise it gives them back to the
# system after each batch, and the page faults take a sixth of a replay.
bytes(1 << 24)


class Recorder:
    """Checksums are worked out a second at a time, since a numpy call costs more than one frame's share of it."""

    def __init__(self, header: Callable[[], Header]) -> None:
        self.header = header
        self.frame = 0
        self.checksums: Checksums = "compute"
        """With "copy" each second gets the checksums of `original`, and with "skip" none."""
        self.original: Callable[[int], ChecksLine | None] | None = None
        """While a recording is played again: its line that ends at a frame, whose detail is reused."""
        self.original_length = 0
        """No keyframes are made up to this frame, since `original` has them."""
        self.listener: Callable[[int, list[Frame], list[str]], None] | None = None
        """Given each batch of frames: the frame before it, the frames and their checksums."""
        self.unchecked = 0
        """How many frames were skipped."""
        self._spool = Spool[Line]()
        self._taken = 0
        self._stream: Stream | None = None
        self._collector = DetailCollector()
        self._waiting: list[Frame] = []
        self._waiting_bytes = 0
        self._picture: DisplayList | None = None  # the latest frame's
        self._checks: list[str] = []  # of this second
        self._layers: dict[int, Sequence[str]] = {}  # likewise
        self._stack: Sequence[str] | None = None
        self._second_start = 0  # in the spool
        self._written_to = 0  # the frame of the latest line of checks
        self._has_crashed = False

    def add_events(self, events: Iterable[HardwareEvent]) -> None:
        """Record events before they are delivered, so that a stream holds even the one that hangs the game."""
        if self.frame < MAX_FRAME:
            self._append([EventLine(self.frame, event) for event in events])

    def add_frame(
        self, picture: DisplayList | None, effects: Sequence[Effect] = (), layers: Sequence[str] | None = None
    ) -> None:
        """Record a step. `picture` is None if an exception cut it short."""
        self.frame += 1
        if layers != self._stack and layers is not None:
            self._stack = self._layers[self.frame] = layers
            effects = effects if layers else [*effects, _ENDED]
        self._waiting.append(Frame(picture, effects))
        self._picture = picture
        if picture:
            self._waiting_bytes += picture.nbytes if picture.meshes else len(picture.data)
        if self.frame % FRAME_RATE == 0:
            self._finish_second()
        elif self._waiting_bytes > BATCH_BYTES:
            self.flush() if self.checksums != "skip" else self._skip()

    def note_crash(self) -> None:
        """Record that the game raised an exception before its first frame."""
        self._has_crashed = True

    def flush(self) -> None:
        """Work out the checksums of the frames that are waiting."""
        frames = self._waiting
        start = self.frame - len(self._waiting)
        if not frames:
            return
        pictures: list[DisplayList] = []
        indices: dict[int, int] = {}
        for number, (picture, _) in enumerate(frames, start + 1):
            if picture:
                if not (pictures and picture.looks is pictures[-1].looks and look_alike(picture, pictures[-1])):
                    pictures.append(picture)
                indices[number] = len(pictures) - 1
        checks = [CRASHED * DIGITS[CHECKSUM_VERSION]] * len(frames)
        if pictures:
            visible = VisibleItems(pictures)
            checksums = visible.checksums()
            for number, index in indices.items():
                checksum = checksums[index]
                effects = frames[number - start - 1].effects
                if effects:
                    checksum ^= effects_checksum(effects)
                    self._collector.add_effects(number, effects)
                checks[number - start - 1] = f"{checksum:08x}"
            if self.frame > self.original_length:
                self._collector.add_pictures(visible, checksums, indices)
        self._checks = self._checks + checks
        self._waiting_bytes = 0
        self._waiting = []
        if self.listener:
            self.listener(start, frames, checks)

    def snapshot(self) -> Recording:
        """All that is recorded so far."""
        return Recording(self.header(), self._last_lines(), spool=self._spool)

    def save(self, path: Path) -> None:
        """Write all that is recorded so far, over whatever is at `path`."""
        self.snapshot().save(path)

    def take_lines(self) -> str:
        """The text of the complete lines that were made since the last call."""
        start = self._taken
        self._taken = len(self._spool)
        return "".join(map(line_text, self._spool.between(start, self._taken)))

    def last_line(self) -> str:
        """The text that ends the recording if it stops here: the checks of the unfinished second."""
        return "".join(map(line_text, self._last_lines()))

    def stream_to(self, path: Path) -> None:
        """Write all so far to `path`, and from now on each event and each second as it passes."""
        self.stop_streaming()
        self._stream = Stream(path, Recording(self.header(), spool=self._spool))

    def stop_streaming(self) -> None:
        """Complete and close the file of `stream_to`."""
        if stream := self._stream:
            self._stream = None
            stream.write(self._last_lines())
            stream.close()
            # The header was written before the game had imported and loaded all that it went on to.
            if self.header().files.keys() - stream.header.files.keys():
                with suppress(PocketsimError):
                    self.save(stream.path)

    def _append(self, lines: list[Line]) -> None:
        for line in lines:
            self._spool.append(line)
        if self._stream:
            self._stream.write(lines)

    def _skip(self) -> None:
        self.unchecked += len(self._checks) + len(self._waiting)
        self._waiting = []
        self._waiting_bytes = 0
        self._checks = []

    def _finish_second(self) -> None:
        line = self.original(self.frame) if self.original and self.checksums == "copy" else None
        if line is None:
            self.flush() if self.checksums == "compute" else self._skip()
            line = self._line(self._collector.detail)
        self._waiting = []
        self._waiting_bytes = 0
        self._checks = []
        self._layers = {}
        events = len(self._spool) - self._second_start
        self._collector.next_second(line.detail if self.frame > self.original_length else "", events)
        if self.frame <= MAX_FRAME and (line.checks or line.layers):
            self._written_to = self.frame
            self._append([line])
        elif self.frame == MAX_FRAME + FRAME_RATE:
            warnings.warn("The recording has stopped at its limit, a day of play.", PocketsimWarning, stacklevel=2)
        self._second_start = len(self._spool)

    def _line(self, detail: Detail) -> ChecksLine:
        checks = self._checks[-FRAME_RATE:]
        original = self.original(self.frame) if self.original else None
        encoded = original.detail if original and original.checks == checks else detail.encode() if checks else ""
        return ChecksLine(self.frame, checks, dict(self._layers), encoded)

    def _last_lines(self) -> list[Line]:
        if self.frame == self._written_to or self.frame > MAX_FRAME:
            # A crash before the first frame leaves nothing to verify, and the recording says so.
            return [ChecksLine(0)] if self._has_crashed and not self.frame else []
        self.flush()
        detail = self._collector.detail
        last = {self.frame: Keyframe.of(VisibleItems([self._picture]), 0)} if self._picture else {}
        return [self._line(Detail(detail.keyframes | last, detail.effects))]
