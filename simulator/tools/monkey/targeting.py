"""Where the monkey touches: at what is drawn, and most at what it has tried least."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from random import Random

import numpy as np

from engine.frame.display_list import DisplayList
from engine.frame.items import DrawnItem, ItemTable
from engine.geometry.vectors import Rect, Vec
from engine.input.controls import PlacedControl
from engine.layers.layer import Layer
from simulator.device.device import Device
from simulator.driver import queries
from simulator.session.session import Session

_TARGET_WEIGHTS = {"text": 3.0, "sprite": 2.0}  # anything else has 1
_BLOCKED_WEIGHT = 0.03  # a blocked button is worth a try, since it must do nothing
_UNAIMED_SHARE = 0.12
# items read from one frame
_MAX_ALIKE = 6
_MAX_SHAPES = 40
_LONG_STAY = 400  # frames
_LARGE = 80  # points; an item this wide and tall has places besides its middle

Kind = tuple[str, str, str]  # a layer's name, and the kind and likeness of an item that it draws
Spot = tuple[float, float]


class Targeting:
    """Chooses the points of one run's touches."""

    def __init__(self, session: Session, random: Random) -> None:
        self._session = session
        self._random = random
        self._tried: Counter[Kind] = Counter()
        self._exits: set[Kind] = set()  # those after which the stack changed
        self._last: Kind | None = None
        self._layers: list[Layer] = []
        self._frame = -1
        self._groups = dict[Kind, list[DrawnItem]]()
        self._time_on: Counter[str] = Counter()  # frames, by the top layer
        self._arrived = 0
        self.avoid_exits = False
        """Whether to keep off the buttons that lead away, until this layer has had its share of the time."""

    def point(self) -> Spot:
        """A point on something drawn, or at times anywhere."""
        groups = self._current_groups()
        random = self._random
        device = self._session.device
        if not groups or random.random() < _UNAIMED_SHARE:
            return self.anywhere()
        kind = random.choices(list(groups), [self._weight(*group) for group in groups.items()])[0]
        item = random.choice(groups[kind])
        self._tried[kind] += 1
        self._last = kind
        return point_on(device, item, random)

    def anywhere(self) -> Spot:
        """A point of the viewport. Edges and corners come up often."""
        device = self._session.device
        random = self._random
        return on_screen(device, device.viewport.at(random.uniform(-0.1, 1.1), random.uniform(-0.1, 1.1)))

    def _current_groups(self) -> dict[Kind, list[DrawnItem]]:
        device = self._session.device
        if self._frame != device.frame:
            if self._layers != device.layers:
                self._exits.update([self._last] if self._last else [])
                self._layers = device.layers
                self._arrived = device.frame
            self._time_on[self._top] += device.frame - self._frame
            self._frame = device.frame
            self._groups = defaultdict(list)
            self._last = None
            for item in sample_items(device.display_list, self._random):
                self._groups[type(item.layer).__name__, item.kind, likeness(item)].append(item)
        return self._groups

    def _weight(self, kind: Kind, items: list[DrawnItem]) -> float:
        weight = _TARGET_WEIGHTS.get(items[0].kind, 1) * math.sqrt(len(items)) / (1 + self._tried[kind])
        if queries.obstacle(self._session, items[-1]):
            return weight * _BLOCKED_WEIGHT
        if kind not in self._exits:
            return weight
        if self._time_on[self._top] > self._frame / 2 and self._frame - self._arrived > _LONG_STAY:
            return weight * 20
        return weight * (0.05 if self.avoid_exits else 1)

    @property
    def _top(self) -> str:
        return type(self._layers[-1]).__name__ if self._layers else ""


def on_screen(device: Device, point: Vec) -> Spot:
    """The nearest point of the viewport with round coordinates: whole ones, unless a unit is many points long."""
    digits = max(math.ceil(math.log10(device.mapping.points_per_unit / 4)), 0)
    limits = [math.floor(side * 10**digits) / 10**digits for side in device.viewport.size]
    x, y = (round(min(max(value, 0), limit), digits or None) for value, limit in zip(point, limits, strict=True))
    return x, y


def point_on(device: Device, item: DrawnItem, random: Random) -> Spot:
    """Mostly the middle of a small item, and anywhere on a large one."""
    is_large = min(item.rect.size) * device.mapping.points_per_unit > _LARGE
    return (
        point_in(device, item.rect, random)
        if random.random() < (0.8 if is_large else 0.15)
        else on_screen(device, item.point)
    )


def point_in(device: Device, rect: Rect, random: Random) -> Spot:
    """A random point of `rect`."""
    return on_screen(device, rect.at(random.random(), random.random()))


def controls_in_view(device: Device) -> list[tuple[PlacedControl, Rect]]:
    """The controls of the latest frame, each with the part of it that is in view."""
    controls = device.display_list.controls if device.display_list else ()
    placed = [(control, control.bounds.intersection(control.clip)) for control in controls]
    return [(control, rect) for control, rect in placed if rect.width > 0 and rect.height > 0]


def sample_items(frame: DisplayList | None, random: Random) -> list[DrawnItem]:
    """The layers' items in view. Of a crowd, such as particles, only some: reading all costs more than drawing them."""
    if frame is None:
        return []
    table = ItemTable([frame])
    rows = np.flatnonzero(table.in_view)
    indices, look_of = np.unique(table.look[rows], return_inverse=True)
    numbers: dict[str, int] = {}  # by name; all shapes are group 0
    looks = [frame.looks[index] for index in indices.tolist()]
    numbered = [0 if look.kind == "shape" else numbers.setdefault(look.name, len(numbers) + 1) for look in looks]
    groups = np.array(numbered, np.intp)[look_of]
    shares = np.where(groups, _MAX_ALIKE, _MAX_SHAPES) / np.bincount(groups, minlength=1)[groups]
    if (shares < 1).any():
        rows = rows[np.frombuffer(random.randbytes(2 * len(rows)), "<u2") / 2**16 < shares]
    return [item for item in table.items(rows) if isinstance(item.layer, Layer)]


def likeness(item: DrawnItem) -> str:
    """Equal for items that are probably alike to the game, such as a score before and after it changes."""
    if item.kind == "shape":
        return f"{int(math.log2(1 + item.rect.width))} {int(math.log2(1 + item.rect.height))}"
    return re.sub(r"\d+", "", item.name) if item.kind == "text" else item.name
