"""What a game shows at one moment, and when two runs count as showing the same."""

from __future__ import annotations

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from engine.graphics.display_list import DisplayList
from engine.graphics.items import ItemTable
from simulator.driver.drawn import drawn_things
from simulator.driver.session import Session

AT_REST_WITHIN = 1.5  # points or degrees, for a thing at rest: room for coordinates rounded to whole points
MOVING_WITHIN = 12  # points, for one in motion: room for bobbing, but not for another flight


class Label(NamedTuple):
    kind: str
    name: str


class Mark(NamedTuple):
    """A sprite, text or shape as it lies on the screen."""

    label: Label
    color: int
    pose: tuple[float, ...]  # x, y, rotation, width and height

    @property
    def sort(self) -> tuple[Label, int]:
        """Shapes have no names, so their colours tell them apart."""
        return self.label, self.color if self.label.kind == "shape" else 0


@dataclass(frozen=True)
class Scene:
    frame: int
    layers: list[str]
    orientation: str
    texts: list[str]
    marks: list[Mark]
    storage: dict[str, Any]

    @classmethod
    def of(cls, session: Session) -> Scene:
        """It never asks the game to draw, which would change the run."""
        device = session.device
        shown = device.display_list
        texts = [thing.name for thing in drawn_things(shown, lambda label: label.kind == "text")] if shown else []
        stored = json.loads(device.storage._json())
        return cls(device.frame, device.layer_names, device.orientation, texts, _marks(shown), stored)


class Outcome:
    """What holds still in the frames before a moment of the recording. All else is animation."""

    def __init__(self, scenes: list[Scene], since: int, before: Outcome | None, is_last: bool) -> None:
        """`scenes` end at that moment. The latest input was over at frame `since`."""
        now = scenes[-1]
        self.scene = now if is_last or before is None else replace(now, marks=[])  # there may be thousands of outcomes
        recent = [scene for scene in scenes if scene.frame >= min(max(since, now.frame - 30), now.frame - 1)]
        recent = [now] if is_last and since >= now.frame else recent
        self.texts = [text for text in dict.fromkeys(now.texts) if all(text in scene.texts for scene in recent)]
        self._storage = now.storage if all(scene.storage == now.storage for scene in recent) else None
        # What the latest input set moving is judged at a later moment, if there is one.
        scenes = recent if is_last else scenes
        self.at_rest = set(now.marks).intersection(*(scene.marks for scene in scenes))
        counts = [Counter(mark.sort for mark in scene.marks) for scene in scenes]
        sorts = {mark.sort for mark in self.at_rest | (before.at_rest if before else set())}
        self._counts = {sort: counts[-1][sort] for sort in sorts if len({count[sort] for count in counts}) == 1}
        self._moving = [
            mark
            for mark in now.marks
            if is_last and mark not in self.at_rest and all(count[mark.sort] == 1 for count in counts)
        ]

    def is_told_by(self, scene: Scene) -> bool:
        """Whether the layers and texts agree."""
        ours = self.scene
        same = (scene.layers, scene.orientation) == (ours.layers, ours.orientation)
        return same and set(self.texts) <= set(scene.texts)

    def is_shown_by(self, scene: Scene) -> bool:
        if not self.is_told_by(scene) or not (self._storage is None or _is_alike(self._storage, scene.storage)):
            return False
        counts = Counter(mark.sort for mark in scene.marks)
        return (
            all(counts[sort] == count for sort, count in self._counts.items())
            and _all_found(self.at_rest.difference(scene.marks), scene.marks, itemgetter(0, 1), 5, AT_REST_WITHIN)
            and _all_found(self._moving, scene.marks, attrgetter("sort"), 2, MOVING_WITHIN)
        )


def _is_alike(first: Any, second: Any) -> bool:
    """Of two stored values. A fraction, such as a saved position, may be off by what rounding a touch costs."""
    if isinstance(first, dict) and isinstance(second, dict):
        return first.keys() == second.keys() and all(_is_alike(first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(map(_is_alike, first, second))
    if {type(first), type(second)} in ({float}, {float, int}):
        return math.isclose(first, second, rel_tol=0.01)
    return bool(first == second)


def _all_found(
    wanted: Iterable[Mark], marks: list[Mark], key: Callable[[Mark], object], values: int, tolerance: float
) -> bool:
    """Whether each has a mark with the same key, whose pose begins with much the same `values`."""
    groups: dict[object, list[tuple[float, ...]]] = defaultdict(list)
    for mark in marks:
        groups[key(mark)].append(mark.pose[:values])
    poses = cache(lambda name: np.array(groups[name]))
    return all(
        key(mark) in groups and (np.abs(poses(key(mark)) - mark.pose[:values]) <= tolerance).all(axis=1).any()
        for mark in wanted
    )


def _marks(frame: DisplayList | None) -> list[Mark]:
    if frame is None:
        return []
    table = ItemTable([frame])
    a, b, _, _, x, y = table.placement
    rotation = (np.degrees(np.arctan2(b, a)) + 0.5) % 360  # so that -0.1 lies near 0
    poses = np.column_stack([x, y, rotation, np.hypot(*table.transform[:2]), np.hypot(*table.transform[2:4])])
    rows = zip(table.look.tolist(), table.color.view("<u4")[:, 0].tolist(), poses.round(2).tolist(), strict=True)
    background = Mark(Label("background", str(frame.background)), 0, ())
    return [
        background,
        *(Mark(Label(*frame.looks[look][:2]), color, tuple(pose)) for look, color, pose in rows if color >> 24),
    ]
