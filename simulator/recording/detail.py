"""What a recording keeps to explain a divergence: the effects of each frame, and keyframes of the drawn items.

None of it is verified. Each second's share is compressed JSON in base64, and needs no other line to be read.
"""

from __future__ import annotations

import base64
import json
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from engine.events import FRAME_RATE
from simulator.recording.checksums.v2 import Effect, VisibleItems, look_digest, rounded, screen_of, steps_of

MAX_BYTES = 8_000_000  # of a second's detail, decompressed
MAX_ITEMS = 300  # in a keyframe; of the most numerous looks, only the count is kept
MAX_ALIKE = 40  # likewise for a look with more items than this, such as a particle's
MAX_TEXT = 120  # characters of a name
MAX_VALUE = 2000  # characters of a stored value
MAX_EFFECTS = 3  # of one kind and name in a second

# Detail has a budget in bytes, which keeps a file within about twice its size without it. The less a keyframe would
# explain, the more credit must be left for it to be kept. Its cost is estimated until its second is encoded.
BYTES_PER_FRAME = 4
BYTES_PER_EVENT = 70
MAX_CREDIT = 12_000
KEYFRAME_BYTES = 40
LOOK_BYTES = 14
ITEM_BYTES = 10
FOR_EFFECTS = -12_000
FOR_NEW_NAMES = -8_000
FOR_EACH_SECOND = 6_000
FOR_CHANGES = 9_000
MAX_CHANGES = 3  # keyframes in a second that show no new name
MAX_REMEMBERED = 2000  # looks


class Keyframe(NamedTuple):
    """One frame's items, in columns because they compress better than rows."""

    screen: list[Any]  # as `checksum.screen_of`
    steps: float  # to a unit
    looks: list[list[Any]]  # each one's kind, name and a short digest of the rest
    items: list[int]  # an index into `looks`
    columns: list[list[int]]  # as `VisibleItems.columns`, but with the amounts clipped off in place of the area
    counted: list[list[Any]]  # the kind, name and count of the items left out

    @classmethod
    def of(cls, visible: VisibleItems, index: int) -> Keyframe:
        """The keyframe of one of the pictures."""
        picture = visible.pictures[index]
        indices, columns = visible.columns(index)
        counts = Counter(indices.tolist())
        counted = Counter[tuple[str, str]]()
        remaining = len(indices)
        for look, count in counts.most_common() if remaining > 2 * MAX_ALIKE else ():
            if remaining > MAX_ITEMS or count > MAX_ALIKE:
                counted[picture.looks[look].kind, picture.looks[look].name[:MAX_TEXT]] += count
                remaining -= counts.pop(look)
        if counted:
            kept = np.isin(indices, list(counts))
            indices = indices[kept]
            columns = columns[:, kept]
        sides = columns[:4].reshape(2, 2, -1)
        columns[6:8] -= columns[4:6] + sides.clip(max=0).sum(axis=0)
        columns[8:10] -= columns[4:6] + sides.clip(min=0).sum(axis=0)
        columns[6:10][abs(columns[6:10]) <= 2] = 0  # rounding, not clipping
        looks: dict[tuple[str, str, int], int] = {}
        numbers = {}
        for number in counts:
            look = picture.looks[number]
            numbers[number] = looks.setdefault((look.kind, look.name[:MAX_TEXT], look_digest(look) % 4096), len(looks))
        return cls(
            rounded(screen_of(picture)), steps_of(picture.size), list(map(list, looks)),
            [numbers[number] for number in indices.tolist()], columns.tolist(),
            [[*name, count] for name, count in counted.most_common(MAX_ITEMS)],
        )  # fmt: skip


@dataclass
class Detail:
    """The detail of one second, by frame."""

    keyframes: dict[int, Keyframe] = field(default_factory=dict)
    effects: dict[int, list[Any] | None] = field(default_factory=dict)  # None if there was no room for them

    def encode(self) -> str:
        """As text for a recording; empty if it holds nothing."""
        if not self.keyframes and not self.effects:
            return ""
        text = json.dumps([self.keyframes, self.effects], separators=(",", ":"))
        return base64.b64encode(zlib.compress(text.encode())).decode()

    @classmethod
    def decode(cls, encoded: str) -> Detail:
        """The inverse of `encode`."""
        keyframes, effects = json.loads(_decompressed(encoded)) if encoded else ({}, {})
        return cls(
            {int(frame): Keyframe(*values) for frame, values in keyframes.items()},
            {int(frame): values for frame, values in effects.items()},
        )


def is_intact(encoded: object) -> bool:
    """Whether a line's detail is as it was written, going by zlib's own checksum."""
    try:
        return isinstance(encoded, str) and (not encoded or bool(_decompressed(encoded)))
    except (ValueError, zlib.error):
        return False


def _decompressed(encoded: str) -> bytes:
    stream = zlib.decompressobj()
    data = stream.decompress(base64.b64decode(encoded, validate=True), MAX_BYTES)
    if not stream.eof:
        raise ValueError("incomplete")
    return data


def brief_effects(effects: Sequence[Effect]) -> list[Any]:
    """Effects as a recording keeps them. A long value is replaced by a digest."""
    brief = []
    for kind, name, value in rounded(effects):
        if len(text := json.dumps(value, sort_keys=True)) > MAX_VALUE:
            value = f"(a long value with the digest {zlib.crc32(text.encode()):08x})"
        brief.append([kind, name[:MAX_TEXT], value])
    return brief


class DetailCollector:
    """Chooses the keyframes. An edit to a game first shows where the edited thing appears, so those come first."""

    def __init__(self) -> None:
        self.detail = Detail()
        self._credit = MAX_CREDIT
        self._seen: set[object] = set()  # the digests, and the kinds and names, that a keyframe has shown
        self._kept = self._looks = self._latest = -1  # the last keyframe's checksum; the last frame's looks and its own
        self._was_still = False
        self._changes = self._estimated = 0  # keyframes, and their bytes, in this second
        self._effects = Counter[tuple[str, str]]()  # likewise

    def add_effects(self, frame: int, effects: Sequence[Effect]) -> None:
        """Keep a frame's effects."""
        names = [effect[:2] for effect in effects]
        limit = MAX_EFFECTS if self._credit > FOR_EACH_SECOND else 1 if self._credit > FOR_EFFECTS else 0
        is_rare = any(self._effects[name] < limit for name in names)
        self._effects.update(names)
        self.detail.effects[frame] = brief_effects(effects) if is_rare else None

    def add_pictures(self, visible: VisibleItems, checksums: list[int], frames: dict[int, int]) -> None:
        """Keep some of `frames`, which gives each frame's index among the pictures."""
        looks = visible.sums(visible.digests)
        for frame, index in frames.items():
            checksum = checksums[index]
            needs = None
            if checksum != self._kept:
                is_rearranged = looks[index] != self._looks
                if is_rearranged and self._has_new_name(visible, index):
                    needs = FOR_NEW_NAMES
                elif frame % FRAME_RATE == 0:
                    needs = FOR_EACH_SECOND
                elif checksum != self._latest and (is_rearranged or self._was_still) and self._changes < MAX_CHANGES:
                    needs = FOR_CHANGES
            self._was_still = checksum == self._latest
            self._latest = checksum
            self._looks = looks[index]
            if needs is not None and self._credit > needs:
                self._keep(frame, Keyframe.of(visible, index))
                self._kept = checksum
                self._changes += needs == FOR_CHANGES

    def next_second(self, encoded: str, events: int) -> None:
        """Start the next second's detail, given what was written of this one's, and how many events it had."""
        earned = FRAME_RATE * BYTES_PER_FRAME + events * BYTES_PER_EVENT
        self._credit = min(self._credit + self._estimated - len(encoded) + earned, MAX_CREDIT)
        self.detail = Detail()
        self._changes = 0
        self._estimated = 0
        self._effects.clear()

    def _keep(self, frame: int, keyframe: Keyframe) -> None:
        self.detail.keyframes[frame] = keyframe
        looks = [*keyframe.looks, *keyframe.counted]
        cost = KEYFRAME_BYTES + sum(LOOK_BYTES + len(look[1]) // 2 for look in looks) + ITEM_BYTES * len(keyframe.items)
        self._credit -= cost
        self._estimated += cost

    def _has_new_name(self, visible: VisibleItems, index: int) -> bool:
        """A counter has one name whatever it reads, and an animation one for all its frames."""
        span = visible.span(index)
        seen = self._seen
        digests = visible.digests[span].tolist()
        if seen.issuperset(digests):
            return False
        if len(seen) > MAX_REMEMBERED:
            seen.clear()
        new = {digest: item for item, digest in enumerate(digests, span.start) if digest not in seen}
        looks = [visible.pictures[index].looks[visible.look_index(item)] for item in new.values()]
        names = {(look.kind, re.sub(r"\d+", "", look.name[:MAX_TEXT])) for look in looks} - seen
        seen.update(new, names)
        return bool(names)
