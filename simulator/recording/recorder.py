"""`Recorder`: turns a session's events and frames into the lines of a recording, and `Stream` keeps a file of them."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple, Protocol

from engine.errors import PocketsimError, PocketsimWarning
from engine.events import FRAME_RATE
from engine.frame.display_list import DisplayList, look_alike
from engine.frame.scene import Scene
from simulator.device.events import HardwareEvent
from simulator.recording.checksums import CHECKSUM_VERSION, CHECKSUMS, DIGITS, Checksum
from simulator.recording.checksums.v3 import SoundFiles
from simulator.recording.checksums.visible import PlainEffect
from simulator.recording.detail import Detail, DetailCollector, Keyframe
from simulator.recording.fingerprints import Fingerprints
from simulator.recording.format import (
    CRASHED,
    MAX_FRAME,
    ChecksLine,
    EventLine,
    Header,
    Line,
    RecordingError,
    line_text,
)
from simulator.recording.recording import Recording
from simulator.recording.spool import Spool
from simulator.recording.targets import TouchTarget

Mode = Literal["compute", "copy", "skip"]
"""How a second gets its checksums: worked out, taken from the recording that is played, or not at all."""

BATCH_BYTES = 600_000  # of the quads of frames that wait for their checksums; a larger batch outgrows the cache
MAX_WAITING_BYTES = 4_000_000  # of all that those frames hold
LIVE_BATCH_BYTES = 160_000  # likewise where no recording is replayed, since a player would feel a long frame
LIVE_FLUSHES = (29, 59)  # frames of each second. The last has other work: its keyframe, its line and the save
_ENDED: PlainEffect = ("end", "", None)


class RecordedFrame(NamedTuple):
    """What one step produced. `scene` is None if an exception cut it short."""

    scene: Scene | None
    effects: Sequence[PlainEffect] = ()  # those that the checksum covers


class Original(Protocol):
    """The recording that a session plays again."""

    recording: Recording

    def line_at(self, frame: int) -> ChecksLine | None:
        """Its line of checksums that ends at this frame."""

    def has_detail(self, frame: int) -> bool:
        """Whether its keyframes will serve for this frame, so that none need be made."""

    def take_frames(self, start: int, frames: list[RecordedFrame], checks: list[str]) -> None:
        """Take a batch of the frames after `start`, with their checksums."""


@cache
def keep_freed_memory() -> None:
    """Make glibc keep a batch's arrays for reuse. It does nothing with other allocators.

    glibc gives large freed blocks back to the system, and each batch then takes page faults for the same memory again.
    Freeing one block of 16 MiB, whose pages are never touched, raises its thresholds to that size (see
    M_MMAP_THRESHOLD in `man mallopt`). Over 1,200 frames of gems' play-through, that cut the page faults from 12,400 to
    1,700 and the CPU time from 0.59 s to 0.51 s. Hopper's, whose batches are small, gained nothing.
    """
    if sys.platform != "emscripten":  # whose memory would grow by that much for good
        block = bytes(1 << 24)
        del block


class Recorder:
    """Checksums are worked out in batches of frames, since a numpy call costs more than one frame's share of it."""

    def __init__(self, header: Callable[[], Header], sounds: SoundFiles) -> None:
        keep_freed_memory()
        self.frame = 0
        self.unchecked = 0
        """How many frames were skipped."""
        self._header = header
        self._sounds = sounds
        self._mode: Mode = "compute"
        self._original: Original | None = None
        self._version = CHECKSUM_VERSION
        self._fingerprints = Fingerprints()
        self._checksum = CHECKSUMS[self._version](self._fingerprints, sounds)
        self._spool = Spool[Line]()
        self._taken = 0
        self._stream: Stream | None = None
        self._collector = DetailCollector()
        self._waiting: list[RecordedFrame] = []
        self._waiting_bytes = 0
        self._quad_bytes = 0  # among those
        self._scene: Scene | None = None  # the latest frame's
        self._checks: list[str] = []  # of this second
        self._layers: dict[int, Sequence[str]] = {}  # likewise
        self._targets: list[TouchTarget] = []  # likewise
        self._original_targets: dict[int, list[TouchTarget]] = {}  # by frame
        self._stack: Sequence[str] | None = None
        self._written_to = 0  # the frame of the latest line of checks
        self._has_crashed = False

    @property
    def mode(self) -> Mode:
        """How each second gets its checksums."""
        return self._mode

    @property
    def checksum(self) -> Checksum:
        """The version of the checksum that it works out."""
        return self._checksum

    def set_mode(self, mode: Mode) -> None:
        """From this second on. "copy" is as "skip" where there is no original to copy from."""
        self._mode = mode

    def follow(self, original: Original) -> None:
        """Before the first frame: record by the original's version of the checksum, and hand it each frame."""
        version = next(version for version in CHECKSUMS if version == original.recording.header.checksum)
        self._original = original
        self._version = version
        self._checksum = CHECKSUMS[version](self._fingerprints, self._sounds)
        self._fingerprints.expect(original.recording.fingerprints())
        for target in original.recording.targets():
            self._original_targets.setdefault(target.frame, []).append(target)

    def header(self) -> Header:
        """The recording's first line, as it stands now."""
        return replace(self._header(), checksum=self._version)

    def add_events(self, events: Iterable[HardwareEvent]) -> None:
        """Record events before they are delivered, so that a stream holds even the one that hangs the game."""
        if self.frame < MAX_FRAME:
            self._append([EventLine(self.frame, event) for event in events])

    def add_target(self, find: Callable[[], TouchTarget | None]) -> None:
        """Record what a finger that lands or lifts is on. A replay takes that from its original, which is cheaper."""
        if self._original and self._original.has_detail(self.frame + 1):
            self._targets += self._original_targets.pop(self.frame, [])
        elif self._mode != "skip":
            target = find()
            if target:
                self._targets.append(target)

    def add_frame(
        self, scene: Scene | None, effects: Sequence[PlainEffect] = (), layers: Sequence[str] | None = None
    ) -> None:
        """Record a step. `scene` is None if an exception cut it short."""
        self.frame += 1
        if layers != self._stack and layers is not None:
            self._stack = layers
            self._layers[self.frame] = layers
            if not layers:
                effects = [*effects, _ENDED]
        if effects:
            effects = self._checksum.covered_effects(self.frame, effects)
        self._waiting.append(RecordedFrame(scene, effects))
        self._scene = scene
        if scene:
            drawn = scene.display_list
            self._quad_bytes += len(drawn.data)
            self._waiting_bytes += drawn.nbytes if drawn.meshes else len(drawn.data)
        if self.frame % FRAME_RATE == 0:
            self._finish_second()
        elif self._quad_bytes > BATCH_BYTES or self._waiting_bytes > MAX_WAITING_BYTES:
            if self._mode == "skip":
                self._skip()
            else:
                self.flush()
        elif self._original is None and self._mode == "compute":
            is_due = self.frame % FRAME_RATE in LIVE_FLUSHES and self._waiting_bytes > LIVE_BATCH_BYTES // 8
            if is_due or self._waiting_bytes > LIVE_BATCH_BYTES:
                self.flush()

    def note_crash(self) -> None:
        """Record that the game raised an exception before its first frame."""
        self._has_crashed = True

    def flush(self) -> None:
        """Work out the checksums of the frames that are waiting."""
        frames = self._waiting
        if not frames:
            return
        start = self.frame - len(frames)
        checks = [CRASHED * DIGITS[self._version]] * len(frames)
        scenes, indices = _distinct_scenes(frames, start)
        if scenes:
            visible = self._checksum.visible_items(scenes)
            checksums = visible.checksums()
            for number, index in indices.items():
                checksum = checksums[index]
                effects = frames[number - start - 1].effects
                if effects:
                    checksum ^= self._checksum.effects_checksum(effects)
                    self._collector.add_effects(number, effects)
                checks[number - start - 1] = f"{checksum:08x}"
            if not (self._original and self._original.has_detail(self.frame)):
                self._collector.add_scenes(visible, checksums, indices)
        self._checks += checks
        self._drop_waiting()
        if self._original:
            self._original.take_frames(start, frames, checks)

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
        stream = self._stream
        if stream is None:
            return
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

    def _drop_waiting(self) -> None:
        self._waiting = []
        self._waiting_bytes = 0
        self._quad_bytes = 0

    def _skip(self) -> None:
        self.unchecked += len(self._checks) + len(self._waiting)
        self._checks = []
        self._drop_waiting()

    def _finish_second(self) -> None:
        line = None
        if self._mode == "copy" and self._original:
            line = self._original.line_at(self.frame)
        if line is None:
            if self._mode == "compute":
                self.flush()
            else:
                self._skip()
            line = self._line(self._collector.detail)
            if line.checks:
                self._fingerprints.new = []
        self._drop_waiting()
        self._checks = []
        self._layers = {}
        self._targets = []
        self._collector.next_second()
        if self.frame <= MAX_FRAME and (line.checks or line.layers):
            self._written_to = self.frame
            self._append([line])
        elif self.frame == MAX_FRAME + FRAME_RATE:
            warnings.warn("The recording has stopped at its limit, a day of play.", PocketsimWarning, stacklevel=2)

    def _line(self, detail: Detail) -> ChecksLine:
        checks = self._checks[-FRAME_RATE:]
        if not checks:
            return ChecksLine(self.frame, layers=dict(self._layers))
        original = self._original.line_at(self.frame) if self._original else None
        return ChecksLine(
            frame=self.frame,
            checks=checks,
            layers=dict(self._layers),
            detail=original.detail if original and original.checks == checks else detail.encode(),
            fingerprints=sorted(self._fingerprints.new),
            targets=list(self._targets),
        )

    def _last_lines(self) -> list[Line]:
        if self.frame == self._written_to or self.frame > MAX_FRAME:
            # A crash before the first frame leaves nothing to verify, and the recording says so.
            return [ChecksLine(0)] if self._has_crashed and not self.frame else []
        self.flush()
        detail = self._collector.detail
        keyframes = dict(detail.keyframes)
        if self._scene:
            keyframes[self.frame] = Keyframe.of(self._checksum.visible_items([self._scene]), 0)
        return [self._line(Detail(keyframes, detail.effects))]


def _distinct_scenes(frames: list[RecordedFrame], start: int) -> tuple[list[Scene], dict[int, int]]:
    """The scenes without those that repeat the one before, and each frame's index among them."""
    scenes: list[Scene] = []
    indices = {}
    for number, (scene, _) in enumerate(frames, start + 1):
        if scene:
            if not (scenes and _is_repeat(scene.display_list, scenes[-1].display_list)):
                scenes.append(scene)
            indices[number] = len(scenes) - 1
    return scenes, indices


def _is_repeat(frame: DisplayList, before: DisplayList) -> bool:
    return frame.looks is before.looks and look_alike(frame, before)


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
        if self._file:
            with suppress(OSError):
                self._file.close()
            self._file = None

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
