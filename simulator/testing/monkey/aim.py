"""Where the monkey touches: at what is drawn, and most at what it has tried least."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from random import Random

import numpy as np

from engine.geometry import Vec
from engine.graphics.display_list import DisplayList
from engine.graphics.items import ItemTable
from engine.layer import Layer
from simulator.driver import queries
from simulator.driver.drawn import Drawn
from simulator.driver.session import Session

_APPEAL = {"text": 3.0, "sprite": 2.0, "shape": 1.0}
_OUT_OF_REACH = 0.03  # a blocked button is worth a try, since it must do nothing
_ANYWHERE = 0.12  # the share of touches that are not aimed
_MOST_ALIKE, _MOST_SHAPES = 6, 40  # looked at in one frame
_LONG_STAY = 400  # frames
_LARGE = 80  # points; a thing this wide and tall has places besides its middle

Kind = tuple[str, str, str]  # a layer's name, and the kind and likeness of a thing that it draws
Spot = tuple[int, int]


class Aim:
    def __init__(self, session: Session, random: Random) -> None:
        self._session, self._random = session, random
        self._tried: Counter[Kind] = Counter()
        self._exits: set[Kind] = set()  # those after which the stack changed
        self._last: Kind | None = None
        self._layers: list[Layer] = []
        self._frame, self._groups = -1, dict[Kind, list[Drawn]]()
        self._time_on: Counter[str] = Counter()  # frames, by the top layer
        self._arrived = 0
        self.lingers = False
        """Whether to keep off the buttons that lead away, until this layer has had its share of the time."""

    def point(self) -> Spot:
        groups, random = self._look(), self._random
        if not groups or random.random() < _ANYWHERE:
            return self.anywhere()
        kind = random.choices(list(groups), [self._weight(*group) for group in groups.items()])[0]
        thing = random.choice(groups[kind])
        self._tried[kind] += 1
        self._last = kind
        if random.random() < (0.8 if min(thing.rect.size) > _LARGE else 0.15):
            left, top, width, height = thing.rect
            return self.on_screen(Vec(left + width * random.random(), top + height * random.random()))
        return self.on_screen(thing.point)

    def anywhere(self) -> Spot:
        """Edges and corners come up often."""
        width, height = self._session.device.viewport.size
        return self.on_screen(Vec(width * self._random.uniform(-0.1, 1.1), height * self._random.uniform(-0.1, 1.1)))

    def on_screen(self, point: Vec) -> Spot:
        x, y = self._session.device.viewport.clamp(point)
        return round(x), round(y)

    def _look(self) -> dict[Kind, list[Drawn]]:
        device = self._session.device
        if self._frame != device.frame:
            if self._layers != device.layers:
                self._exits.update([self._last] if self._last else [])
                self._layers, self._arrived = device.layers, device.frame
            self._time_on[self._top] += device.frame - self._frame
            self._frame, self._groups, self._last = device.frame, defaultdict(list), None
            for thing in _some_things(device.display_list, self._random):
                self._groups[type(thing.layer).__name__, thing.kind, _likeness(thing)].append(thing)
        return self._groups

    def _weight(self, kind: Kind, things: list[Drawn]) -> float:
        weight = _APPEAL.get(things[0].kind, 1) * math.sqrt(len(things)) / (1 + self._tried[kind])
        if queries.obstacle(self._session, things[-1]):
            return weight * _OUT_OF_REACH
        if kind not in self._exits:
            return weight
        if self._time_on[self._top] > self._frame / 2 and self._frame - self._arrived > _LONG_STAY:
            return weight * 20
        return weight * (0.05 if self.lingers else 1)

    @property
    def _top(self) -> str:
        return type(self._layers[-1]).__name__ if self._layers else ""


def _some_things(frame: DisplayList | None, random: Random) -> list[Drawn]:
    """Of a crowd, such as particles or tiles, only a sample: reading them all would cost more than drawing them."""
    if frame is None:
        return []
    table, groups = ItemTable([frame]), dict[object, int]()
    looks = [frame.looks[index] for index in table.look.tolist()]
    labels = np.array(
        [groups.setdefault(look[:2], len(groups) + 1) if look.kind in ("text", "sprite") else 0 for look in looks],
        np.intp,
    )
    crowds = np.where(labels == 0, _MOST_SHAPES, _MOST_ALIKE) / np.bincount(labels, minlength=1)[labels]
    chosen = table.in_view
    if (crowds < 1).any():
        chosen = chosen & (np.frombuffer(random.randbytes(2 * len(table)), "<u2") / 2**16 < crowds)
    return [item for item in table.items(np.flatnonzero(chosen)) if item.owner is not None]


def _likeness(thing: Drawn) -> str:
    """A score is no news each time that it changes."""
    if thing.kind == "shape":
        return f"{int(math.log2(1 + thing.rect.width))} {int(math.log2(1 + thing.rect.height))}"
    return re.sub(r"\d+", "", thing.name) if thing.kind == "text" else thing.name
