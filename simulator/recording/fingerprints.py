"""Which picture or sound a game uses, apart from its name and from how its file is encoded.

A checksum is exact, so it holds the digest of a picture's pixels or of a sound's file. The recording holds a summary of
each as well, once. A replay that meets another digest compares the summaries, and uses the recorded digest if they
agree within a tolerance.
"""

from __future__ import annotations

import base64
import math
import zlib
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from simulator.device.audio.summary import sound_distance
from simulator.recording.thumbnails import picture_distance

MAX_NAME = 120  # characters
MAX_SUMMARY = 8192  # bytes
MAX_EXACT = 32  # fingerprints without a summary, of one name
MAX_EXACT_NAMES = 256
DISTANCES = {"picture": picture_distance, "sound": sound_distance}  # up to 1, two summaries are of the same thing


class Fingerprint(NamedTuple):
    """A picture or a sound, as a recording lists it."""

    kind: str  # a key of DISTANCES
    name: str
    digest: str
    summary: str  # compressed, in base64; empty for a picture made in code

    def distance_to(self, summary: bytes) -> float:
        """Up to 1 if `summary` is of the same picture or sound. One that was edited into nonsense matches nothing."""
        try:
            recorded = zlib.decompressobj().decompress(base64.b64decode(self.summary), MAX_SUMMARY)
            return DISTANCES[self.kind](recorded, summary)
        except (ValueError, zlib.error):
            return math.inf


class Fingerprints:
    """The fingerprints of one session, and those of the recording that it plays, if any."""

    def __init__(self) -> None:
        self._recorded: dict[tuple[str, str], list[Fingerprint]] = {}  # by kind and name
        self._recorded_digests: dict[tuple[str, str], Fingerprint] = {}  # by kind and digest
        self._identified: dict[tuple[str, str, str], str] = {}
        self._exact: dict[tuple[str, str], set[str]] = {}
        self._changed: set[tuple[str, str, str]] = set()
        self.new: list[Fingerprint] = []
        """Those that were first met since this list was last emptied."""

    def expect(self, recorded: Iterable[Fingerprint]) -> None:
        """Compare pictures and sounds with these from now on."""
        for fingerprint in recorded:
            self._recorded.setdefault((fingerprint.kind, fingerprint.name), []).append(fingerprint)
            if fingerprint.summary:
                self._recorded_digests[fingerprint.kind, fingerprint.digest] = fingerprint

    def identify(self, kind: str, name: str, digest: str, summarise: Callable[[], bytes]) -> str:
        """The digest that stands for a picture or sound in checksums: the recorded one's if it is like that."""
        name = name[:MAX_NAME]
        key = kind, name, digest
        if key not in self._identified:
            summarise = cache(summarise)
            fingerprint = self._match(kind, name, digest, summarise)
            if fingerprint is None:
                fingerprint = Fingerprint(kind, name, digest, base64.b64encode(zlib.compress(summarise())).decode())
                if (kind, name) in self._recorded:
                    self._changed.add(key)
            elif (kind, name) in self._recorded and fingerprint.name != name:
                self._changed.add(key)  # it is now what another name was
            self.new.append(fingerprint._replace(name=name))
            self._identified[key] = fingerprint.digest
        return self._identified[key]

    def note_exact(self, kind: str, name: str, digest: str) -> bool:
        """List something that is compared by its digest alone, and so needs no summary. Returns whether it has changed.

        A game may make a new picture in every frame, so only the first few of a name are listed, to name a change.
        """
        name = name[:MAX_NAME]
        listed = self._exact.setdefault((kind, name), set())
        if digest not in listed and len(listed) < MAX_EXACT and len(self._exact) <= MAX_EXACT_NAMES:
            listed.add(digest)
            self.new.append(Fingerprint(kind, name, digest, ""))
        elif not listed:
            del self._exact[kind, name]
        recorded = {fingerprint.digest for fingerprint in self._recorded.get((kind, name), ())}
        return 0 < len(recorded) < MAX_EXACT and digest not in recorded

    def has_changed(self, kind: str, name: str, digest: str) -> bool:
        """Whether something that was identified is unlike all that the recording has under its name."""
        return (kind, name[:MAX_NAME], digest) in self._changed

    def _match(self, kind: str, name: str, digest: str, summarise: Callable[[], bytes]) -> Fingerprint | None:
        """Its namesakes come first, so that two frames of an animation that are nearly alike keep apart."""
        namesakes = [fingerprint for fingerprint in self._recorded.get((kind, name), []) if fingerprint.summary]
        for fingerprint in namesakes:
            if fingerprint.digest == digest:
                return fingerprint
        found = _nearest(namesakes, summarise) or self._recorded_digests.get((kind, digest))
        return found or _nearest([one for one in self._recorded_digests.values() if one.kind == kind], summarise)


def _nearest(candidates: list[Fingerprint], summarise: Callable[[], bytes]) -> Fingerprint | None:
    near = []
    for candidate in candidates:
        distance = candidate.distance_to(summarise())
        if distance <= 1:
            near.append((distance, candidate))
    return min(near)[1] if near else None
