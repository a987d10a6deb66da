"""The versions of a frame's checksum. A recording is verified by the version that its header names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from engine.frame.scene import Scene
from simulator.recording.checksums.v2 import Version2
from simulator.recording.checksums.v3 import SoundFiles, Version3
from simulator.recording.checksums.visible import PlainEffect, VisibleItems
from simulator.recording.fingerprints import Fingerprints


class Checksum(Protocol):
    """One version, for one session. A frame's checksum is that of its visible items XOR that of its effects."""

    def visible_items(self, scenes: Sequence[Scene], without: Sequence[int] = ()) -> VisibleItems:
        """What these scenes have in view, but for the items whose digest is in `without`."""

    def covered_effects(self, frame: int, effects: Sequence[PlainEffect]) -> Sequence[PlainEffect]:
        """Those of a frame's effects that count, as plain values. It is given every frame's, in order."""

    def effects_checksum(self, covered: Sequence[PlainEffect]) -> int:
        """32 bits for a frame's covered effects, in whatever order they came. 0 if it has none."""

    def changed_pictures(self, scene: Scene) -> list[str]:
        """The names of the pictures in view that differ from those of the recording that is played."""


CHECKSUMS: dict[int, Callable[[Fingerprints, SoundFiles], Checksum]] = {
    2: lambda fingerprints, sounds: Version2(),
    3: Version3,
}
CHECKSUM_VERSION = max(CHECKSUMS)
"""The version of new recordings."""
DIGITS = {1: 4, 2: 8, 3: 8}
"""The hex digits of a frame's checksum, in every version that was released. One not in CHECKSUMS is only read."""
