"""`Situation`: what the monkey chooses a move by. It reads what can be touched from the scene."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np

from engine.frame.items import DrawnItem
from engine.frame.scene import PlacedControl, is_in_view, without_numbers
from engine.geometry.vectors import Rect, Vec
from engine.input.keys import ARROWS, KEYS
from engine.ui.button import Button
from engine.ui.control import Control
from engine.ui.draggable import Draggable
from engine.ui.joystick import Joystick
from simulator.device.device import Device
from simulator.device.services.keys import KEY_HANDLERS
from simulator.recording.targets import may_be_carried

Spot = tuple[float, float]  # a point with round coordinates, as a test would give it

# The handlers that answer each use of a finger.
TAP_HANDLERS = {"on_click", "on_touch_began", "on_touch_ended", "on_input"}
HOLD_HANDLERS = {"on_input", "on_touch_ended"}
DRAG_HANDLERS = {"on_touch_moved", "on_pan", "on_input"}
FINGER_HANDLERS = TAP_HANDLERS | DRAG_HANDLERS | {"on_swipe", "on_long_press"}

# Weights of targets. The items of one look have 1 each, divided by the root of their count.
CONTROL_WEIGHT = 4
BESIDE_DRAGGABLES_WEIGHT = 100  # of a control beside a game's own draggables, when items are mostly places to drop on
BLOCKED_WEIGHT = 0.05  # a blocked button is worth a try, since it must do nothing
AREA_SHARE = 1 / 30  # of the other targets' total, for each ninth of the screen

# Weights of the keys that a game does not name. One that it names has 1.
USUAL_KEYS = (*ARROWS, "space", "enter")
USUAL_KEY_WEIGHT = 0.3
RARE_KEY_WEIGHT = 0.02

# Of a crowd, such as particles, only some are read: reading all costs more than drawing them.
MAX_ALIKE = 6
MAX_SHAPES = 40

LARGE = 80  # points; an item this wide and tall has places besides its middle
PLACE_SIZE = 20  # units; targets with one label count as one if they are about this close


class Option(NamedTuple):
    """One way to make a kind of move."""

    label: str  # what it is aimed at, or its direction
    args: tuple[Any, ...] | DrawnItem = ()  # an item's point is worked out only if it is chosen
    weight: float = 1
    place: str = ""  # tells apart targets with one label


class Situation:
    """The game at one moment. Its members are worked out when they are first read."""

    def __init__(self, device: Device, held: Mapping[int, Spot], words: Sequence[str], random: Random) -> None:
        self.device = device
        self.scene = device.scene
        self.held = held
        """Where each finger that is down is."""
        self.words = words
        """What might be worth typing."""
        self.random = random
        self.avoided: set[str] = set()
        """The labels of targets that end the game, which `any_target` keeps off."""

    # What the game is waiting for

    @cached_property
    def top(self) -> str:
        """The name of the top layer. One that is on its way out takes no input, and does not count."""
        layers = self.scene.staying_layers or self.scene.layers
        return layers[-1].name if layers else ""

    @cached_property
    def is_settled(self) -> bool:
        """Whether no screen is coming or going."""
        return not any(layer.is_arriving or layer.exiting for layer in self.scene.layers)

    @cached_property
    def handlers(self) -> set[str]:
        """The names of the handlers that input may reach."""
        layers = [layer for layer in self.scene.layers if layer.has_focus or layer.gets_touches]
        return {name for layer in layers for name in layer.handlers}

    @cached_property
    def wanted(self) -> set[str]:
        """Those handlers, and the sensors that the game has read as attributes since this was last asked."""
        polled = self.device.sensors.polled
        wanted = self.handlers | polled
        polled.clear()
        return wanted

    @property
    def is_steered_by_tilt(self) -> bool:
        """Whether the game takes the accelerometer's readings."""
        return "on_accelerate" in self.wanted or "accelerometer" in self.wanted

    def handles(self, names: set[str]) -> bool:
        """Whether input may reach a handler with one of these names."""
        return not self.handlers.isdisjoint(names)

    @cached_property
    def stroke_shapes(self) -> list[tuple[str, list[Vec]]]:
        """The name and outline of each shape that a layer is looking for."""
        recognizers = [layer.recognizer for layer in self.scene.layers if layer.recognizer]
        return [shape for recognizer in recognizers for shape in recognizer.outlines()]

    @cached_property
    def keys(self) -> dict[str, float]:
        """The weight of each key that the game would notice. A handler may want any, and most likely one it names."""
        service = self.device.keys
        weights = {}
        named = service.polled_keys() | service.control_keys() | set(service.held)
        if service.takes_any_key():
            weights = dict.fromkeys(KEYS, RARE_KEY_WEIGHT) | dict.fromkeys(USUAL_KEYS, USUAL_KEY_WEIGHT)
            for layer in self.scene.layers:
                for name in layer.handlers.intersection(KEY_HANDLERS):
                    named |= _keys_in_code(getattr(layer.layer, name))
        weights |= dict.fromkeys(sorted(named), 1.0)
        return {key: weight for key, weight in weights.items() if not service.is_typed(key)}

    # Controls

    @cached_property
    def controls(self) -> list[PlacedControl]:
        """The controls that a finger can work, now or once their screen has arrived."""
        scene = self.scene
        controls = []
        for placed in scene.controls:
            layer = scene.layer_of(placed.layer)
            if layer and layer.gets_touches and placed.control.enabled and is_in_view(placed):
                controls.append(placed)
        return controls

    @cached_property
    def buttons(self) -> list[PlacedControl]:
        """The buttons among `controls`."""
        return [placed for placed in self.controls if isinstance(placed.control, Button)]

    @cached_property
    def held_buttons(self) -> list[PlacedControl]:
        """The buttons without an action, which are there to be held."""
        return [placed for placed in self.controls if isinstance(placed.control, Button) and not placed.control.action]

    @cached_property
    def joysticks(self) -> list[PlacedControl]:
        """The joysticks among `controls`."""
        return [placed for placed in self.controls if isinstance(placed.control, Joystick)]

    @cached_property
    def draggables(self) -> list[PlacedControl]:
        """The draggables among `controls`."""
        return [placed for placed in self.controls if isinstance(placed.control, Draggable)]

    @cached_property
    def own_draggables(self) -> list[PlacedControl]:
        """The game's own controls that follow a finger, and so may be there to be dragged somewhere."""
        own = [placed for placed in self.adjustable if not placed.is_container and may_be_carried(placed)]
        return [placed for placed in own if type(placed.control).on_touch_moved is not Control.on_touch_moved]

    @cached_property
    def adjustable(self) -> list[PlacedControl]:
        """The other controls: sliders, scroll views and the game's own."""
        return [placed for placed in self.controls if not isinstance(placed.control, (Button, Joystick, Draggable))]

    # Where to touch

    @cached_property
    def targets(self) -> list[Option]:
        """Each control and, if the game takes fingers or drops itself, each item and each ninth of the screen."""
        options = []
        for placed in self.controls:
            if not placed.is_container and placed not in self.joysticks:
                point = self.on_screen(placed.point)
                options.append(Option(placed.name, point, self._control_weight(placed), _place_of(placed.rect)))
        if options and not self.handles(FINGER_HANDLERS) and not self.draggables and not self.own_draggables:
            return options
        options += self._item_targets()
        weight = AREA_SHARE * (sum(option.weight for option in options) + CONTROL_WEIGHT)
        for row in range(3):
            for column in range(3):
                across = (column + self.random.random()) / 3
                down = (row + self.random.random()) / 3
                point = self.on_screen(self.device.viewport.at(across, down))
                options.append(Option(f"area {column} {row}", point, weight))
        return options

    def any_target(self) -> Spot:
        """A point on one of the targets."""
        weights = [target.weight * (BLOCKED_WEIGHT if target.label in self.avoided else 1) for target in self.targets]
        [target] = self.random.choices(self.targets, weights)
        x, y = self.args_of(target)
        return x, y

    def anywhere(self) -> Spot:
        """A point of the viewport. Edges and corners come up often."""
        return self.on_screen(self.device.viewport.at(self.random.uniform(-0.1, 1.1), self.random.uniform(-0.1, 1.1)))

    def args_of(self, option: Option) -> tuple[Any, ...]:
        """An option's arguments. For an item, that is mostly the middle of a small one, or anywhere on a large one."""
        item = option.args
        if not isinstance(item, DrawnItem):
            return item
        is_large = min(item.rect.size) > self.units(LARGE)
        if self.random.random() < (0.8 if is_large else 0.15):
            return self.point_in(item.rect)
        return self.on_screen(item.point)

    def point_in(self, rect: Rect) -> Spot:
        """A random point of `rect`."""
        return self.on_screen(rect.at(self.random.random(), self.random.random()))

    def on_screen(self, point: Vec) -> Spot:
        """The nearest point of the viewport with round coordinates: whole ones, unless a unit is many points long."""
        digits = max(math.ceil(math.log10(self.device.mapping.points_per_unit / 4)), 0)

        def nearest(value: float, side: float) -> float:
            limit = math.floor(side * 10**digits) / 10**digits
            return round(min(max(value, 0), limit), digits or None)

        width, height = self.device.viewport.size
        return nearest(point.x, width), nearest(point.y, height)

    def units(self, points: float) -> float:
        """A length on the glass, in the game's units."""
        return points / self.device.mapping.points_per_unit

    def _control_weight(self, placed: PlacedControl) -> float:
        if self.own_draggables and placed not in self.own_draggables:
            return BESIDE_DRAGGABLES_WEIGHT
        return CONTROL_WEIGHT

    def _item_targets(self) -> list[Option]:
        groups: dict[str, list[DrawnItem]] = {}
        for item in self._some_items():
            groups.setdefault(_likeness(item), []).append(item)
        options = []
        for name, items in groups.items():
            weight = BLOCKED_WEIGHT if self.scene.obstacle(items[-1]) else 1
            options += [Option(name, item, weight / math.sqrt(len(items)), _place_of(item.bounds)) for item in items]
        return options

    def _some_items(self) -> list[DrawnItem]:
        """The items in view that the layers drew themselves, with each crowd thinned at random."""
        scene = self.scene
        rows = np.flatnonzero(scene.table.in_view)
        look_indices, look_of_row = np.unique(scene.table.look[rows], return_inverse=True)
        group_of_name: dict[str, int] = {}
        group_of_look = []
        for look in map(scene.look, look_indices.tolist()):
            is_shape = look.kind == "shape"  # all shapes are group 0
            group_of_look.append(0 if is_shape else group_of_name.setdefault(look.name, len(group_of_name) + 1))
        groups = np.array(group_of_look, np.intp)[look_of_row]
        chances = np.where(groups, MAX_ALIKE, MAX_SHAPES) / np.bincount(groups, minlength=1)[groups]
        if (chances < 1).any():
            draws = np.frombuffer(self.random.randbytes(2 * len(rows)), "<u2") / 2**16
            rows = rows[draws < chances]
        return [item for item in scene.table.items(rows) if item.layer is not None and not item.builtin]


def _keys_in_code(function: object) -> set[str]:
    """The names of keys among a function's constants."""
    keys: set[str] = set()
    for constant in getattr(getattr(function, "__code__", None), "co_consts", ()):
        parts = constant if isinstance(constant, (tuple, frozenset)) else (constant,)
        keys.update(part for part in parts if isinstance(part, str) and part in KEYS)
    return keys


def _likeness(item: DrawnItem) -> str:
    """Equal for items that are probably alike to the game, such as a score before and after it changes."""
    if item.kind == "shape":
        return f"{int(math.log2(1 + item.rect.width))} {int(math.log2(1 + item.rect.height))}"
    return without_numbers(item.name) if item.kind == "text" else item.name


def _place_of(rect: Rect) -> str:
    return f"{rect.center.x // PLACE_SIZE:g},{rect.center.y // PLACE_SIZE:g}"
