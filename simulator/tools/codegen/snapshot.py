"""What a game shows at one moment, and when two runs count as showing the same."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from engine.frame.scene import Scene
from simulator.session.session import Session

AT_REST_WITHIN = 1.5  # points or degrees, for an item at rest: room for coordinates rounded to whole points
MOVING_WITHIN = 12  # points, for one in motion: room for bobbing, but not for another path

Pose = tuple[float, ...]  # its centre's x and y, rotation, width and height


class PlacedItem(NamedTuple):
    """A drawn item, reduced to what two runs are compared by."""

    kind: str
    name: str
    color: int
    pose: Pose

    @property
    def group(self) -> tuple[str, str, int]:
        """Items of one group are interchangeable. Shapes have no names of their own, so colours tell them apart."""
        return self.kind, self.name, self.color if self.kind == "shape" else 0


@dataclass(frozen=True)
class Snapshot:
    """The state of a run that a test can observe."""

    frame: int
    layers: list[str]
    orientation: str
    texts: list[str]
    items: list[PlacedItem]
    storage: dict[str, Any]

    @classmethod
    def of(cls, session: Session) -> Snapshot:
        """The session's latest frame. The game is never asked to draw, since that would change the run."""
        device = session.device
        scene = device.scene
        return cls(
            frame=device.frame,
            layers=[layer.name for layer in scene.layers],
            orientation=device.orientation,
            texts=scene.texts,
            items=_placed_items(scene),
            storage=device.storage.snapshot(),
        )


class Outcome:
    """What holds still in the frames before a moment of the recording. All else is animation."""

    def __init__(self, snapshots: list[Snapshot], since: int, before: Outcome | None, is_last: bool) -> None:
        """`snapshots` end at that moment. The latest input was over at frame `since`."""
        now = snapshots[-1]
        self.snapshot = now if is_last or before is None else replace(now, items=[])  # there may be thousands
        recent = [one for one in snapshots if one.frame >= min(max(since, now.frame - 30), now.frame - 1)]
        recent = [now] if is_last and since >= now.frame else recent
        self.texts = [text for text in dict.fromkeys(now.texts) if all(text in one.texts for one in recent)]
        self.changing_texts = {text for one in snapshots if one.frame > since for text in one.texts} - set(now.texts)
        self.storage = {
            key: value for key, value in now.storage.items() if all(one.storage.get(key) == value for one in recent)
        }
        # What the latest input set moving is judged at a later moment, if there is one.
        snapshots = recent if is_last else snapshots
        self.at_rest = set(now.items).intersection(*(one.items for one in snapshots))
        counts = [Counter(item.group for item in one.items) for one in snapshots]
        groups = {item.group for item in self.at_rest | (before.at_rest if before else set())}
        self._counts = {group: counts[-1][group] for group in groups if len({count[group] for count in counts}) == 1}
        self._moving = [
            item
            for item in (now.items if is_last else ())
            if item not in self.at_rest and all(count[item.group] == 1 for count in counts)
        ]

    def texts_match(self, snapshot: Snapshot) -> bool:
        """Whether the layers and texts agree."""
        ours = self.snapshot
        same = (snapshot.layers, snapshot.orientation) == (ours.layers, ours.orientation)
        return same and set(self.texts) <= set(snapshot.texts)

    def matches(self, snapshot: Snapshot) -> bool:
        """Whether the layers, texts, storage and items all agree."""
        if not self.texts_match(snapshot) or snapshot.storage.keys() != self.snapshot.storage.keys():
            return False
        counts = Counter(item.group for item in snapshot.items)
        items = snapshot.items
        return (
            all(is_alike(value, snapshot.storage[key]) for key, value in self.storage.items())
            and all(counts[group] == count for group, count in self._counts.items())
            and _all_found(self.at_rest.difference(items), items, lambda item: item[:3], 5, AT_REST_WITHIN)
            and _all_found(self._moving, items, attrgetter("group"), 2, MOVING_WITHIN)
        )


def is_alike(first: Any, second: Any) -> bool:
    """Whether two stored values agree. A float, such as a saved position, may be off by what rounding a touch costs."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(is_alike(first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(is_alike, first, second))
    if {type(first), type(second)} in ({float}, {float, int}):
        return math.isclose(first, second, rel_tol=0.01)
    return bool(first == second)


def _all_found(
    wanted: Iterable[PlacedItem],
    items: list[PlacedItem],
    key: Callable[[PlacedItem], object],
    values: int,
    tolerance: float,
) -> bool:
    """Whether each has an item with the same key, whose pose begins with much the same `values`."""
    groups: dict[object, list[Pose]] = defaultdict(list)
    for item in items if wanted else ():
        groups[key(item)].append(item.pose[:values])
    poses = cache(lambda name: np.array(groups[name]))
    return all(
        key(item) in groups and (np.abs(poses(key(item)) - item.pose[:values]) <= tolerance).all(axis=1).any()
        for item in wanted
    )


def _placed_items(scene: Scene) -> list[PlacedItem]:
    """The items that have any opacity."""
    table = scene.table
    a, b, c, d, e, f = table.transform
    rotation = (np.degrees(np.arctan2(b, a)) + 0.5) % 360  # so that -0.1 lies near 0
    poses = np.column_stack([e + (a + c) / 2, f + (b + d) / 2, rotation, np.hypot(a, b), np.hypot(c, d)]).round(2)
    looks = [scene.look(index) for index in table.look.tolist()]
    rows = zip(looks, table.color.view("<u4")[:, 0].tolist(), poses.tolist(), strict=True)
    return [PlacedItem(look.kind, look.name, color, tuple(pose)) for look, color, pose in rows if color >> 24]
