"""What each finger landed on and was let go over, noted so that a recording can follow it when the game changes."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from engine.events import GESTURE, TOUCH
from engine.frame.items import DrawnItem
from engine.frame.scene import LETTER, Drawn, Locator, PlacedControl, Scene, outline_of
from engine.geometry.orientation import ORIENTATIONS, turn
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Rect, Vec
from engine.input.controls import DRAG_DISTANCE
from engine.layers.handlers import HANDLERS
from simulator.device.device import Device
from simulator.device.events import HardwareEvent

NEAR = 6  # units from a text that still count as on it
LARGEST_TARGET = 1 / 4  # of the screen; anything larger is a board or a background
CROWD = 200  # of one picture; nobody aims at one particle among more

# What a finger can be on. Only a THING must be there when the recording is followed.
THING = "thing"  # a control, or a small item
BOARD = "board"  # a large item, or a line
SCROLLED = "scrolled"  # the scroll view that it dragged
NOTHING = "nothing"
KEYBOARD = "keyboard"
BAR = "bar"  # beside a letterboxed viewport
ROLES = (THING, BOARD, SCROLLED, NOTHING, KEYBOARD, BAR)


class TouchTarget(NamedTuple):
    """What a finger landed on or was let go over. Lengths are in game units, apart from `panel`."""

    frame: int  # of the event
    finger: int
    role: str
    panel: Vec  # the finger's position in the events, which shows whether they have been edited since
    point: Vec
    box: Rect  # of what it is on, or else of the viewport
    locator: Locator  # of a finger on nothing, only the layer
    orientation: str = "portrait"
    points_per_unit: float = 1
    is_lift: bool = False  # it is the finger's `up`, and not its `down`
    is_ready: bool = True  # nothing kept the finger from it

    @property
    def key(self) -> tuple[int, int, bool]:
        """Which event it belongs to."""
        return self.frame, self.finger, self.is_lift

    def point_of(self, x: float, y: float) -> Vec:
        """Another position of the same finger on the panel, in the game units of the time."""
        return self.point + turn(self.orientation, x - self.panel.x, y - self.panel.y) / self.points_per_unit

    def __str__(self) -> str:
        locator = self.locator
        if self.role == KEYBOARD:
            return "the keyboard"
        if not locator.kind:
            return f"the layer {locator.layer}" if locator.layer else "the screen"
        one_line = " ".join(locator.name.split())
        name = f' "{one_line}"' if one_line else ""
        beside = f' beside "{locator.beside}"' if locator.beside else ""
        return f"the {locator.class_name or locator.kind}{name}{beside} of {locator.layer}"

    def values(self) -> dict[str, Any]:
        """It as JSON holds it, without the values that are defaults."""
        values = self._asdict()
        values |= values.pop("locator")._asdict()
        defaults = self._field_defaults | Locator._field_defaults
        return {name: value for name, value in values.items() if name not in defaults or value != defaults[name]}

    @classmethod
    def from_values(cls, values: Any) -> TouchTarget:
        """The reverse of `values`. Raises ValueError if they are damaged."""
        if not isinstance(values, dict) or not all(_is_valid(name, value) for name, value in values.items()):
            raise ValueError("not a target")
        fields = dict(values)
        try:
            locator = Locator(**{name: fields.pop(name) for name in Locator._fields if name in fields})
            fields["panel"] = Vec(*fields["panel"])
            fields["point"] = Vec(*fields["point"])
            fields["box"] = Rect(*fields["box"])
            return cls(locator=locator, **fields)
        except (KeyError, TypeError):
            raise ValueError("not a target") from None


def _is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and abs(value) < 1e12


def _is_valid(name: str, value: Any) -> bool:
    choices = {"is_lift": (True, False), "role": ROLES, "orientation": ORIENTATIONS, "is_ready": (True, False)}
    lengths = {"panel": 2, "point": 2, "box": 4}
    if name in choices:
        return value in choices[name]
    if name in lengths:
        return isinstance(value, list) and len(value) == lengths[name] and all(map(_is_number, value))
    if name == "points_per_unit":
        return _is_number(value) and value > 1e-6
    if name in ("frame", "finger", "ordinal", "namesakes"):
        return type(value) is int and (value >= 0 or name == "finger")
    return isinstance(value, str)


def thing_meant_at(scene: Scene, point: Vec, *, carrying: Drawn | None = None) -> Drawn | None:
    """What a player who touches `point` is aiming at: a control, a label, a sprite, a shape or else a board.

    `carrying` is the thing that the finger has dragged there.
    """
    placed = scene.control_at(point)
    if placed is not None and not placed.is_container and placed is not carrying:
        return placed
    shape = None
    for item in reversed(_items_near(scene, point)):
        if item == carrying or not _takes_fingers(scene, item):
            continue
        if item.kind == "text":
            if item.name.strip():
                return item
        elif not item.rect.contains(point):
            continue
        elif is_board(scene, item):
            # One that reaches off the screen is a backdrop, and would lead a finger astray as it scrolls.
            outline = outline_of(item)
            if outline.intersection(Rect(0, 0, *scene.size)) == outline or (carrying and item.in_camera):
                return shape or item
        else:
            label = _label_on(scene, item)
            if label is not None and label != carrying:
                return label
            if item.kind == "sprite":
                return item
            shape = shape or item  # it may be a highlight over a sprite
    return shape


def is_board(scene: Scene, thing: Drawn) -> bool:
    """Whether a touch on it aims at a place, and not at the thing: it is large, or its box says little of its shape."""
    if not isinstance(thing, DrawnItem):
        return False
    width, height = scene.size
    is_large = thing.rect.width * thing.rect.height > width * height * LARGEST_TARGET
    return is_large or (thing.kind == "shape" and thing.name in ("line", "polyline"))


def keys_area(device: Device) -> Rect:
    """The area that the keyboard's keys cover."""
    first, *_, last = device.keyboard.keys().values()
    return Rect(first.x, first.y, last.right - first.x, last.bottom - first.y)


def _items_near(scene: Scene, point: Vec) -> list[DrawnItem]:
    """The game's own items at or near a point, bottom first. Members of a crowd are left out."""
    table = scene.table
    if not len(table):
        return []
    left, top, right, bottom = table.bounds
    is_near = (
        (left - NEAR <= point.x) & (point.x <= right + NEAR) & (top - NEAR <= point.y) & (point.y <= bottom + NEAR)
    )
    rows = np.flatnonzero(is_near & table.in_view & ~table.builtin)
    rows = rows[np.bincount(table.look.astype(np.intp))[table.look[rows]] <= CROWD]
    return [item for item in table.items(rows) if item.kind != "tiles" and item.clip.contains(point)]


def _takes_fingers(scene: Scene, item: DrawnItem) -> bool:
    layer = scene.layer_of(item.layer)
    if layer is None or layer.exiting or not layer.gets_fingers:
        return False
    has_handler = any(HANDLERS[name].flag & (TOUCH | GESTURE) for name in layer.handlers)
    return has_handler or any(placed.control.carried_by_drag for placed in layer.controls)


def _label_on(scene: Scene, backing: DrawnItem) -> DrawnItem | None:
    """The text that names a button or a card which a game draws for itself."""
    texts = [text for text in scene.select("text") if text.layer is backing.layer and text.rect.center in backing.rect]
    worded = [text for text in texts if LETTER.search(text.name)]
    if worded:
        return worded[0]
    is_key = backing.kind == "shape" and len({text.name for text in texts}) == 1  # a keypad's digit, say
    return texts[0] if is_key else None


class _Landing(NamedTuple):
    """How things stood when a finger came down."""

    target: TouchTarget
    scene: Scene
    thing: Drawn | None
    views: list[tuple[PlacedControl, Vec]]  # the scroll views under it, with their offsets


class TargetFinder:
    """Works out the target of each finger that a device is about to be given."""

    def __init__(self, device: Device, note: Callable[[Callable[[], TouchTarget | None]], None]) -> None:
        """At each landing and lift, `note` gets a function that gives the target. It need not call that."""
        self._device = device
        self._note = note
        self._landings: dict[int, _Landing] = {}
        self._positions: dict[int, Vec] = {}
        self._has_turned = False  # in this frame, so that the latest scene is of another screen

    def __call__(self, event: HardwareEvent | None) -> None:
        if event is None:
            self._has_turned = False
            return
        kind, data = event
        if kind in ("down", "move"):
            self._positions[data["finger"]] = Vec(data["x"], data["y"])
        if kind == "down":
            self._landings.pop(data["finger"], None)
            self._note(lambda: self._land(data["finger"]))
        elif kind in ("up", "cancel"):
            if kind == "up":
                self._note(lambda: self._lift(data["finger"]))
            self._landings.pop(data["finger"], None)
            self._positions.pop(data["finger"], None)
        elif event.type.may_turn or event.type.changes_screen:
            self._has_turned = True

    def _land(self, finger: int) -> TouchTarget:
        device = self._device
        panel = self._positions[finger]
        scene = device.scene
        target = _on_nothing(device.frame - 1, finger, panel, device.mapping, scene)
        if not device.mapping.contains(*panel):
            return target._replace(role=BAR)
        if device.keyboard.covers(target.point):
            return target._replace(role=KEYBOARD, box=keys_area(device))
        if not device.active:
            return target._replace(locator=Locator(layer=""))
        if self._has_turned:
            return target
        thing = thing_meant_at(scene, target.point)
        under = scene.control_at(target.point)
        views = [(view, view.scrollable.offset) for view in (under.with_parents() if under else ()) if view.scrollable]
        target = _on(target, scene, thing)
        self._landings[finger] = _Landing(target, scene, thing, views)
        return target

    def _lift(self, finger: int) -> TouchTarget | None:
        """None for a finger that is let go over what it landed on.

        It goes by the scene at the landing, in which nothing has yet been dragged under the finger.
        """
        landing = self._landings.get(finger)
        if landing is None:
            return None
        panel = self._positions[finger]
        is_tap = math.dist(panel, landing.target.panel) < DRAG_DISTANCE
        if is_tap and not landing.views:
            return None
        target = _on_nothing(self._device.frame - 1, finger, panel, self._device.mapping, landing.scene)
        target = target._replace(is_lift=True)
        for view, offset in landing.views:
            has_moved = view.scrollable is not None and view.scrollable.offset != offset
            if has_moved and panel != landing.target.panel:
                return _on(target, landing.scene, view)._replace(role=SCROLLED)
        if is_tap or not may_be_carried(landing.thing):
            return None
        return _on(target, landing.scene, thing_meant_at(landing.scene, target.point, carrying=landing.thing))


def may_be_carried(thing: Drawn | None) -> bool:
    """Whether a drag from this thing may be taking it somewhere, so that where it ends matters."""
    if isinstance(thing, PlacedControl):
        return thing.control.carried_by_drag is not False
    return thing is not None


def layers_reached(scene: Scene) -> list[str]:
    """The names of the layers that a finger on nothing gets to, bottom first."""
    return [layer.name for layer in scene.staying_layers if layer.gets_fingers]


def _on_nothing(frame: int, finger: int, panel: Vec, mapping: ScreenMapping, scene: Scene) -> TouchTarget:
    reached = layers_reached(scene)
    return TouchTarget(
        frame=frame,
        finger=finger,
        role=NOTHING,
        panel=panel,
        point=Vec(*(round(value, 6) for value in mapping.to_game(*panel))),
        box=mapping.viewport,
        locator=Locator(layer=reached[0] if reached else ""),
        orientation=mapping.orientation,
        points_per_unit=round(mapping.points_per_unit, 12),
    )


def _on(target: TouchTarget, scene: Scene, thing: Drawn | None) -> TouchTarget:
    if thing is None:
        return target
    is_enabled = not isinstance(thing, PlacedControl) or bool(thing.control.enabled)
    return target._replace(
        role=BOARD if is_board(scene, thing) else THING,
        box=Rect(*(round(float(value), 2) for value in outline_of(thing))),
        locator=scene.locator(thing),
        is_ready=is_enabled and not scene.obstacle(thing),
    )
