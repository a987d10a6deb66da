"""Findings that a game's author has accepted: `KIND` or `KIND:TARGET`, from the command line or the game's file."""

from __future__ import annotations

from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from engine.errors import InvalidValueError, choose
from engine.files import decode_text, shell_path
from simulator.driver.audit import BUDGET_KINDS, LAYOUT_KINDS, Finding

FILE_NAME = "audit-accept.txt"
MAX_BYTES = 1_000_000


class Acceptance(NamedTuple):
    """A kind of finding, and a target in which `*` stands for any text."""

    kind: str
    target: str = "*"

    def covers(self, finding: Finding) -> bool:
        """Whether it accepts this finding."""
        pattern = self.target.replace("[", "[[]").replace("?", "[?]")
        return finding.kind == self.kind and fnmatchcase(" ".join(finding.target.split()), pattern)

    def __str__(self) -> str:
        return self.kind if self.target == "*" else f"{self.kind}:{self.target}"


def parse_acceptance(text: str) -> Acceptance:
    """Read `KIND` or `KIND:TARGET`."""
    kind, _, target = text.partition(":")
    kind = choose("kind of finding", kind.strip().lower(), (*LAYOUT_KINDS, *BUDGET_KINDS))
    return Acceptance(kind, " ".join(target.split()) or "*")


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
