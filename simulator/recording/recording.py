"""`Recording`: a recording as a value, from a file or from a running session, and whether it can pass as a test."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from engine.errors import plural
from engine.files import atomic_open, shell_path
from simulator.recording.checksums import CHECKSUMS, DIGITS
from simulator.recording.checksums.visible import PlainEffect
from simulator.recording.detail import Detail
from simulator.recording.fingerprints import Fingerprint
from simulator.recording.format import (
    CRASHED,
    ChecksLine,
    EventLine,
    Header,
    Line,
    RecordingError,
    header_text,
    line_text,
)
from simulator.recording.spool import Spool
from simulator.recording.targets import TouchTarget


class Recording:
    """A header, and the lines that `spool` holds at this moment followed by `lines`. It never changes."""

    def __init__(
        self,
        header: Header,
        lines: Iterable[Line] = (),
        *,
        spool: Spool[Line] | None = None,
        path: Path = Path("recording"),
        is_cut_off: bool = False,
    ) -> None:
        self.header = header
        self.path = path
        """Its name in messages."""
        self.is_cut_off = is_cut_off
        """Whether the file's last line was incomplete."""
        self.verifiable = header.checksum in list(CHECKSUMS)
        """Whether this pocketsim can work out its version of the checksum."""
        self.is_known = header.checksum in list(DIGITS)
        """Whether a release has had that version, even if it is now retired."""
        self._spool = spool or Spool()
        self._spooled = len(spool or ())
        self._rest = list(lines)

    def lines(self) -> Iterator[Line]:
        """The events and checksums, in the order of their frames."""
        return chain(self._spool.between(0, self._spooled), self._rest)

    def event_lines(self) -> Iterator[EventLine]:
        """The lines that are events."""
        return (line for line in self.lines() if isinstance(line, EventLine))

    def checks_lines(self) -> Iterator[ChecksLine]:
        """The lines that are not events."""
        return (line for line in self.lines() if isinstance(line, ChecksLine))

    @cached_property
    def length(self) -> int:
        """In frames."""
        return max((line.end for line in self.lines()), default=0)

    @property
    def is_input_only(self) -> bool:
        """Whether it says, with `"checks": ""` and no trace of other checksums, that nothing is to be verified."""
        count = 0
        for line in self.checks_lines():
            if line.checks or line.layers or line.detail or line.fingerprints:  # only the recorder writes these
                return False
            count += 1
        was_blanked = count > 1 and bool(self.header.files)  # a recorded file has a line for each second
        return self.is_known and count > 0 and not was_blanked

    @cached_property
    def ends_in_crash(self) -> bool:
        """Whether an exception cut its last frame short."""
        last_lines = (line for line in self.checks_lines() if line.frame == self.length and line.checks)
        return any(line.checks[-1][0] == CRASHED for line in last_lines)

    @property
    def has_crash(self) -> bool:
        """Whether the game raised an exception while it was recorded."""
        return any(check[0] == CRASHED for line in self.checks_lines() for check in line.checks)

    def layer_history(self) -> dict[int, list[str]]:
        """The stack at each frame in which it changed. Empty for version 1, which does not record it."""
        return {frame: list(names) for line in self.checks_lines() for frame, names in line.layers.items()}

    def effects(self) -> Iterator[tuple[int, PlainEffect]]:
        """Those that its detail lists, each with its frame. Their names and long values are cut short."""
        for line in self.checks_lines():
            with suppress(ValueError, TypeError, AttributeError, RecursionError):  # detail that was edited
                for frame, effects in Detail.decode(line.detail).effects.items():
                    for kind, name, value in effects or ():
                        yield frame, (str(kind), str(name), value)

    def fingerprints(self) -> Iterator[Fingerprint]:
        """Those of all its pictures and sounds."""
        return chain.from_iterable(line.fingerprints for line in self.checks_lines())

    def targets(self) -> Iterator[TouchTarget]:
        """What its fingers landed on and were let go over."""
        return chain.from_iterable(line.targets for line in self.checks_lines())

    def save(self, path: Path) -> None:
        """Write it over whatever is at `path`, whole or not at all."""
        with atomic_open(path) as file:
            self.write_to(file, path.parent)

    def write_to(self, file: BinaryIO, folder: Path) -> None:
        """Write it to an open file that lies in `folder`."""
        file.write(header_text(self.header, folder).encode())
        file.writelines(line_text(line).encode() for line in self.lines())


class UnverifiedError(RecordingError):
    """A replay does not pass, because some of its frames could not be compared."""

    exit_code = 1


def require_checksums(recording: Recording, frames: int) -> None:
    """Raise unless each of the first `frames` has a checksum. Only input-only files and a final crash are exempt."""
    path = recording.path
    if recording.is_cut_off:
        raise UnverifiedError(f"{path} is damaged: its last line is cut off. Restore it, or delete that line.")
    if not recording.is_known:
        version = f"{recording.header.checksum!r:.40}"
        raise UnverifiedError(
            f"{path} has checksums of the unknown version {version}, so no frame can be verified. Upgrade pocketsim."
        )
    if recording.is_input_only:
        return
    if not recording.verifiable:
        raise UnverifiedError(
            f"{path} has checksums of version {recording.header.checksum}, which missed many changes and are no longer "
            f"checked, so no frame is verified. Upgrade it with `pocketsim replay {shell_path(path)} --update`."
        )
    if not recording.length:
        raise UnverifiedError(f"{path} has no checksums, so no frame is verified. Record it again.")
    gaps = list(_gaps(recording, min(frames, recording.length - recording.ends_in_crash)))
    if not gaps:
        return
    fix = f"Add them with `pocketsim replay {shell_path(path)} --update`, or play it with --no-verify."
    if not any(line.checks for line in recording.checks_lines()):
        last_line = f'{{"frame": {recording.length}, "checks": ""}}'
        raise UnverifiedError(
            f"{path} has no checksums, so no frame is verified. {fix} "
            f'If it is meant as input only, end it with {last_line} as its only line of "checks".'
        )
    missing = plural(sum(map(len, gaps)), "frame")
    raise UnverifiedError(f"{path} has no checksums for {missing}, the first of which is frame {gaps[0].start}. {fix}")


def _gaps(recording: Recording, last: int) -> Iterator[range]:
    """The runs of frames, up to `last`, that have no checksum."""
    covered = 0
    for line in recording.checks_lines():
        for frame, check in enumerate(line.checks, line.start + 1):
            if check[0] != CRASHED and frame <= last:
                if frame > covered + 1:
                    yield range(covered + 1, frame)
                covered = frame
    if covered < last:
        yield range(covered + 1, last + 1)
