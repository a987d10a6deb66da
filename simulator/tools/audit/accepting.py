"""Findings that a game's author has accepted, on the command line or in the game's file."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from engine.errors import InvalidValueError, choose
from engine.files import decode_text, shell_path
from simulator.driver.audit import LAYOUT_KINDS, NOTE_KINDS, Finding

FILE_NAME = "audit-accept.txt"
MAX_BYTES = 1_000_000
NOT_REACHED = "not_reached"  # the kind of finding for a screen that was not checked on some device


class Acceptance(NamedTuple):
    """A kind of finding, and a target in which `*` stands for any text, unless it `is_exact`."""

    kind: str
    target: str = "*"
    is_exact: bool = False

    @classmethod
    def of(cls, finding: Finding) -> Acceptance:
        """The one that accepts this finding's target, and no other."""
        target = _on_one_line(finding.target)
        return cls(finding.kind, target, is_exact="*" in target or not target)

    def covers(self, finding: Finding) -> bool:
        """Whether it accepts this finding."""
        if finding.kind != self.kind:
            return False
        target = _on_one_line(finding.target)
        if self.is_exact:
            return target == self.target
        return fnmatchcase(target, self.target.replace("[", "[[]").replace("?", "[?]"))

    def __str__(self) -> str:
        if self.is_exact:
            return f"{self.kind}={self.target}"
        return self.kind if self.target == "*" else f"{self.kind}:{self.target}"


def parse_acceptance(text: str) -> Acceptance:
    """Read `KIND`, `KIND:PATTERN` or `KIND=TARGET`."""
    separator = "=" if re.match("[^:=]*=", text) else ":"
    kind, _, target = text.partition(separator)
    kind = choose("kind of finding", kind.strip().lower(), (*LAYOUT_KINDS, NOT_REACHED, *NOTE_KINDS))
    target = _on_one_line(target)
    if separator == "=":
        return Acceptance(kind, target, is_exact=True)
    return Acceptance(kind, target or "*")


def read_acceptances(folder: Path) -> list[Acceptance]:
    """Those in a game's file, if it has one: one on each line, apart from blank lines and those that begin with #."""
    found = []
    for path in sorted(folder.glob("*.*")):
        if path.name.lower() == FILE_NAME and path.is_file():
            found += _read_file(path)
    return found


def _read_file(path: Path) -> list[Acceptance]:
    if path.stat().st_size > MAX_BYTES:
        raise InvalidValueError(
            f"{shell_path(path)} is over {MAX_BYTES:,} bytes. Use * to accept many findings at once."
        )
    found = []
    for number, line in enumerate(decode_text(path.read_bytes()).splitlines(), 1):
        try:
            if line.strip() and not line.lstrip().startswith("#"):
                found.append(parse_acceptance(line))
        except InvalidValueError as error:
            raise InvalidValueError(f"{shell_path(path)}, line {number}: {error}") from None
    return found


def _on_one_line(target: str) -> str:
    return " ".join(target.split())
