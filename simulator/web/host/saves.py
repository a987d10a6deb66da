"""The saved game in a browser: which key of localStorage holds it, and taking over the key that it had before."""

from __future__ import annotations

import errno
import itertools
import json
from contextlib import suppress
from typing import Any, NamedTuple

from engine.runtime.game import Game
from simulator.device.services.shared_save import SharedSave
from simulator.web.host.browser import Browser

_BY_ID = "pocketsim/id/"
_BY_TRAITS = "pocketsim/game/"
_FIRST_RELEASE = "pocketsim:"  # and the id, or else the name. Several games may have shared one, so it is only read.

_NOTICES = {
    "damaged": "The saved game is damaged, and could not be loaded. A copy of it has been kept.",
    "newer": "The saved game is from a newer version of this game, so progress is not saved. Reload to update.",
    "unreadable": "The saved game could not be loaded, so progress is not saved.",
    "conflict": "This game is also open in another tab. Close one, or they will replace each other's progress.",
    "unwritable": "Progress cannot be saved: this browser's storage is blocked or full.",
}


class Traits(NamedTuple):
    """What tells apart games without an id. An update may change any one: itch.io gives each upload a new address."""

    address: str  # of the page's folder
    source: str  # a checksum of the path that it was exported from
    title: str


class BrowserStore(SharedSave):
    """The saved game, in the browser's storage. Another tab may use it too."""

    viewer = "tab"

    def __init__(self, browser: Browser, name: str, id: str | None, traits: Traits) -> None:
        super().__init__()
        self._browser = browser
        self._name = name
        self._id = id
        self._traits = traits
        self._key = _BY_ID + id if id else _BY_TRAITS + json.dumps(traits)
        self._has_failed = False

    def open(self, game: Game) -> None:
        """Nothing to do: the export has said which game this is."""

    def read(self) -> dict[str, Any]:
        """The saved values. A game with none takes over those that it saved under an earlier key."""
        keys = set(json.loads(self._browser.stored_keys()))
        has_had_a_save = any(key == self._key or key.startswith(f"{self._key}.damaged-") for key in keys)
        if not has_had_a_save and (earlier := self._earlier_key(keys)):
            self._take_over(earlier)
        return super().read()

    def _earlier_key(self, keys: set[str]) -> str | None:
        matches = {key: self._traits_in_common(key) for key in sorted(keys)}
        best = max(matches, key=matches.__getitem__, default=None)
        if best and matches[best] >= 2:
            return best
        for name in (self._id, self._name):
            if name and _FIRST_RELEASE + name in keys:
                return _FIRST_RELEASE + name
        return None

    def _traits_in_common(self, key: str) -> int:
        if key.startswith(_BY_TRAITS):
            with suppress(ValueError, TypeError):  # what is kept beside a save has more after the list
                traits = json.loads(key.removeprefix(_BY_TRAITS))
                return sum(theirs == ours for theirs, ours in zip(traits, self._traits, strict=True))
        return 0

    def _take_over(self, key: str) -> None:
        if not self._browser.save(self._key, self._browser.load(key) or ""):
            self._key = key  # there is no room for a copy
        elif key.startswith(_BY_TRAITS) and not self._id:
            self._browser.remove(key)  # so that the next update cannot find an out-of-date one

    def _location(self) -> str:
        return f"localStorage[{self._key!r}]"

    def _read_text(self) -> str | None:
        return self._browser.load(self._key)

    def _write_document(self, document: dict[str, Any], name: str | None) -> None:
        self._save(name or self._key, json.dumps(document))

    def _unused_name(self, reason: str) -> str:
        names = (f"{self._key}.{reason}-{number}" for number in itertools.count(1))
        return next(name for name in names if self._browser.load(name) is None)

    def _move_to(self, name: str) -> None:
        self._save(name, self._read_text() or "")
        self._browser.remove(self._key)

    def _save(self, key: str, text: str) -> None:
        had_failed = self._has_failed
        self._has_failed = not self._browser.save(key, text)
        if self._has_failed:
            if not had_failed:
                self._browser.notice(_NOTICES["unwritable"])
            raise OSError(errno.ENOSPC, "the browser's storage is blocked or full")

    def _report(self, problem: str, message: str) -> None:
        self._browser.notice(_NOTICES[problem])
        super()._report(problem, message)
