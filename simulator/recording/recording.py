"""`Recording`: a recording as a value, whether it came from a file or from a running session."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from engine.files import atomic_open
from simulator.recording.format import CRASHED, DIGITS, RETIRED, ChecksLine, Header, Line, header_text, line_text
from simulator.recording.spool import Spool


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
        self.verifiable = header.checksum not in RETIRED and header.checksum in list(DIGITS)
        self._spool = spool or Spool()
        self._spooled = len(spool or ())
        self._rest = list(lines)

    def lines(self) -> Iterator[Line]:
        """The events and checksums, in the order of their frames."""
        return chain(self._spool.between(0, self._spooled), self._rest)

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
            if line.checks or line.layers or line.detail:  # only the recorder writes the last two
                return False
            count += 1
        was_blanked = count > 1 and bool(self.header.files)  # a recorded file has a line for each second
        return self.verifiable and count > 0 and not was_blanked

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

    def save(self, path: Path) -> None:
        """Write it over whatever is at `path`, whole or not at all."""
        with atomic_open(path) as file:
            self.write_to(file, path.parent)

    def write_to(self, file: BinaryIO, folder: Path) -> None:
        """Write it to an open file that lies in `folder`."""
        file.write(header_text(self.header, folder).encode())
        file.writelines(line_text(line).encode() for line in self.lines())
