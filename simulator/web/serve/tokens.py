"""The token in `pocketsim serve`'s address, which outlives a restart only for the sake of a page that is still open."""

from __future__ import annotations

import os
import re
import secrets
import time
from contextlib import suppress
from pathlib import Path

KEPT_SECONDS = 600


class Token:
    """A random token. With a `file`, it is the last run's if a page used that within `KEPT_SECONDS`."""

    def __init__(self, file: Path | None = None, *, renew: bool = False) -> None:
        self._file = file
        self.text = secrets.token_urlsafe(16)
        if file is None:
            return
        with suppress(OSError, ValueError):
            if renew or not 0 <= time.time() + 2 - file.stat().st_mtime <= KEPT_SECONDS:
                file.unlink()
            elif re.fullmatch(r"[\w-]{22}", kept := file.read_text("ascii")):
                self.text = kept

    def note_use(self) -> None:
        """A page is open. If that cannot be noted, the next run only has a new address."""
        if self._file:
            with suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True)
                with open(os.open(self._file, os.O_WRONLY | os.O_CREAT, 0o600), "w", encoding="ascii") as file:
                    file.write(self.text)
