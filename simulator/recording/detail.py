"""What a recording keeps to explain a divergence: the effects of each frame, and keyframes of the drawn items.

None of it is verified. Each second's share is compressed JSON in base64, and needs no other line to be read.
"""

from __future__ import annotations

import base64
import json
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from engine.events import FRAME_RATE
from engine.frame.scene import without_numbers
from simulator.recording.checksums.visible import PlainEffect, VisibleItems, rounded, screen_of, steps_of

MAX_BYTES = 8_000_000  # of a second's detail, decompressed
MAX_ITEMS = 300  # in a keyframe; of the most numerous looks, only the count is kept
MAX_ALIKE = 40  # likewise for a look with more items than this, such as a particle's
MAX_TEXT = 120  # characters of a name
MAX_VALUE = 2000  # characters of a stored value
MAX_STORES = 3  # values of one key in a second
MAX_EXTRA_KEYFRAMES = 3  # in a second, apart from its last frame
MAX_REMEMBERED = 2000  # looks


class Keyframe(NamedTuple):
    """One frame's items, in columns because they compress better than rows."""

    screen: list[Any]  # as `screen_of` gives it
    steps: float  # to a unit
    looks: list[list[Any]]  # each one's kind, name and a short digest of the rest
    items: list[int]  # an index into `looks`
    columns: list[list[int]]  # as `VisibleItems.columns`, but with the amounts clipped off in place of the area
    counted: list[list[Any]]  # the kind, name and count of the items left out

    @classmethod
    def of(cls, visible: VisibleItems, index: int) -> Keyframe:
        """The keyframe of one of the scenes."""
        scene = visible.scenes[index]
        indices, columns = visible.columns(index)
        digests = visible.digests[visible.span(index)]
        numbers = indices.tolist()
        counts = Counter(numbers)
        counted = Counter[tuple[str, str]]()
        remaining = len(numbers)
        for number, count in counts.most_common() if remaining > 2 * MAX_ALIKE else ():
            if remaining <= MAX_ITEMS and count <= MAX_ALIKE:
                break
            counted[scene.look(number).kind, scene.look(number).name[:MAX_TEXT]] += count
            remaining -= counts.pop(number)
        if counted:
            kept = [item for item, number in enumerate(numbers) if number in counts]
            numbers = [numbers[item] for item in kept]
            digests = digests.take(kept)
            columns = columns.take(kept, axis=1)
        sides = columns[:4].reshape(2, 2, -1)
        columns[6:8] -= columns[4:6] + np.minimum(sides, 0).sum(axis=0)
        columns[8:10] -= columns[4:6] + np.maximum(sides, 0).sum(axis=0)
        columns[6:10] *= abs(columns[6:10]) > 2  # less is rounding, not clipping
        pairs = list(zip(numbers, digests.tolist(), strict=True))
        looks: dict[tuple[str, str, int], int] = {}
        positions = {}
        for number, digest in dict.fromkeys(pairs):
            look = scene.look(number)
            positions[number, digest] = looks.setdefault((look.kind, look.name[:MAX_TEXT], digest % 4096), len(looks))
        return cls(
            screen=rounded(screen_of(scene)),
            steps=steps_of(scene.size),
            looks=[list(look) for look in looks],
            items=[positions[pair] for pair in pairs],
            columns=columns.tolist(),
            counted=[[*name, count] for name, count in counted.most_common(MAX_ITEMS)],
        )


@dataclass
class Detail:
    """The detail of one second, by frame."""

    keyframes: dict[int, Keyframe] = field(default_factory=dict)
    effects: dict[int, list[Any] | None] = field(default_factory=dict)  # None if they only repeat others

    def encode(self) -> str:
        """As text for a recording; empty if it holds nothing."""
        if not self.keyframes and not self.effects:
            return ""
        text = json.dumps([self.keyframes, self.effects], separators=(",", ":"), check_circular=False)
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


def brief_effects(effects: Sequence[PlainEffect]) -> list[Any]:
    """Effects as a recording keeps them. A long value is replaced by a digest."""
    brief = []
    for kind, name, value in rounded(effects):
        text = json.dumps(value, sort_keys=True)
        if len(text) > MAX_VALUE:
            value = f"(a long value with the digest {zlib.crc32(text.encode()):08x})"
        brief.append([kind, name[:MAX_TEXT], value])
    return brief


class DetailCollector:
    """Chooses the keyframes, by a fixed rule.

    Each second keeps its last frame, unless that is like the keyframe before. It also keeps the first three frames that
    show a name for the first time, since an edit to a game first shows where the edited thing appears.
    """

    def __init__(self) -> None:
        self.detail = Detail()
        self._seen: set[object] = set()  # the digests, and the kinds and names, that a frame has shown
        self._kept_checksum = -1  # the last keyframe's
        self._looks_sum = -1  # the last frame's, which tells cheaply that it has the same looks
        self._stores = Counter[str]()  # in this second

    def add_effects(self, frame: int, effects: Sequence[PlainEffect]) -> None:
        """Keep a frame's effects, unless all they do is store keys that this second has three values of already."""
        is_rare = any(kind != "store" or self._stores[name] < MAX_STORES for kind, name, _ in effects)
        self._stores.update(name for kind, name, _ in effects if kind == "store")
        self.detail.effects[frame] = brief_effects(effects) if is_rare else None

    def add_scenes(self, visible: VisibleItems, checksums: list[int], frames: dict[int, int]) -> None:
        """Keep some of `frames`, which gives each frame's index among the scenes."""
        keyframes = self.detail.keyframes
        looks_sums = visible.sums(visible.digests)
        for frame, index in frames.items():
            is_wanted = frame % FRAME_RATE == 0
            if looks_sums[index] != self._looks_sum and len(keyframes) < MAX_EXTRA_KEYFRAMES:
                self._looks_sum = looks_sums[index]
                is_wanted |= self._has_new_name(visible, index)
            if is_wanted and checksums[index] != self._kept_checksum:
                keyframes[frame] = Keyframe.of(visible, index)
                self._kept_checksum = checksums[index]

    def next_second(self) -> None:
        """Start the next second's detail."""
        self.detail = Detail()
        self._stores.clear()

    def _has_new_name(self, visible: VisibleItems, index: int) -> bool:
        """A counter has one name whatever it reads, and an animation one for all its frames."""
        span = visible.span(index)
        seen = self._seen
        digests = visible.digests[span].tolist()
        new = set(digests) - seen
        if not new:
            return False
        if len(seen) > MAX_REMEMBERED:
            seen.clear()
            new = set(digests)
        has_new_name = False
        items = dict(zip(reversed(digests), reversed(range(span.start, span.stop)), strict=True))  # the first of each
        for digest in new:
            look = visible.scenes[index].look(visible.look_index(items[digest]))
            name = look.kind, without_numbers(look.name[:MAX_TEXT])
            has_new_name |= name not in seen
            seen.update((digest, name))
        return has_new_name
