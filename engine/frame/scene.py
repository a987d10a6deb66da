"""`Scene`: what is on the screen, described by meaning. Everything but the renderers reads a frame through it.

It holds the one answer to "what can be touched here, and if not, why not?". Its members are worked out when they are
first read, so a frame that nobody looks at costs nothing.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple, Protocol, runtime_checkable

from engine.events import GESTURE, RENDER, TOUCH
from engine.frame.display_list import DisplayList
from engine.frame.items import DrawnItem, ItemTable
from engine.frame.looks import Look
from engine.geometry import matrix
from engine.geometry.matrix import Matrix
from engine.geometry.vectors import Point, Rect, Vec, xy

# The obstacles that a caller can do something about.
SUSPENDED = "the game is suspended"
KEYBOARD_COVERS = "the keyboard covers it"

NUMBER = re.compile(r"-?\d+(?:[,.]\d+)*")
"""A number in a text, with its sign and separators."""

LETTER = re.compile(r"[^\W\d]")
_ROW_WEIGHT = 8
_CLIP_SLACK = 0.01  # units by which rounding may put a clip outside its scroll view


class Touchable(Protocol):
    """What routing and the scene ask of a control. `engine.Control` documents each member."""

    enabled: bool
    finger: int | None
    carried_by_drag: bool | None

    def identity(self) -> object: ...
    def wants_drag(self, delta: Vec) -> bool: ...
    def on_touch_began(self, point: Vec) -> None: ...
    def on_touch_moved(self, point: Vec) -> None: ...
    def on_touch_ended(self, point: Vec) -> None: ...
    def on_touch_cancelled(self) -> None: ...
    def on_text(self, text: Any) -> None: ...


@runtime_checkable
class Scrollable(Touchable, Protocol):
    """What the scene asks of a scroll view. `engine.ScrollView` documents each member."""

    @property
    def offset(self) -> Vec: ...
    @property
    def max_offset(self) -> Vec: ...
    @property
    def moving(self) -> bool: ...


@dataclass(slots=True, eq=False, repr=False)
class PlacedControl:
    """A control as one frame drew it. Like a drawn item, it has `kind`, `name`, `layer`, `rect` and `point`."""

    kind: ClassVar[str] = "control"

    control: Touchable
    label: str
    layer: Any
    local_rect: Rect  # as it is drawn, in its own coordinates
    area: Rect  # where a finger may land, in its own coordinates
    matrix: Matrix  # from those to game units
    clip: Rect  # in game units
    in_camera: bool = False  # drawn in a world that scrolls past
    is_container: bool = False
    parent: PlacedControl | None = None  # the container that it was drawn in
    keys: tuple[str, ...] = ()  # that press it
    steer: Callable[[Vec], None] | None = None  # of a joystick: pushes it as the keys or a controller do

    def __repr__(self) -> str:
        return f"<{self.control!r} at {self.rect}>"

    @property
    def name(self) -> str:
        """Its label."""
        return self.label

    @property
    def class_name(self) -> str:
        """The name of the control's class, such as "Button"."""
        return type(self.control).__name__

    @property
    def bounds(self) -> Rect:
        """The upright box around it, in game units, unclipped."""
        return matrix.bounds(self.matrix, self.local_rect)

    @property
    def touch_bounds(self) -> Rect:
        """The upright box around `area`, in game units, unclipped."""
        return matrix.bounds(self.matrix, self.area)

    @property
    def rect(self) -> Rect:
        """The part of it that is in view."""
        return self.bounds.intersection(self.clip)

    @property
    def point(self) -> Vec:
        """Where to tap it."""
        return self.rect.center

    @property
    def scrollable(self) -> Scrollable | None:
        """The control, if it is a scroll view."""
        if self.is_container and isinstance(self.control, Scrollable):
            return self.control
        return None

    def local(self, point: Point) -> Vec:
        """A point of the viewport in the control's own coordinates."""
        return Vec(*matrix.apply(matrix.inverse(self.matrix), *xy(point)))

    def wants(self, point: Point) -> bool:
        """Whether a finger at this point of the viewport is on it."""
        return self.clip.contains(point) and self.area.contains(self.local(point))

    def with_parents(self) -> Iterator[PlacedControl]:
        """Itself and then its containers, innermost first."""
        placed: PlacedControl | None = self
        while placed:
            yield placed
            placed = placed.parent


Drawn = DrawnItem | PlacedControl
"""Anything that a finger can be aimed at."""


@dataclass(frozen=True, slots=True, eq=False)
class SceneLayer:
    """A layer on the stack, as it stood when the scene was made."""

    layer: Any  # the game's own object
    name: str  # of its class
    serial: int  # tells it from other layers of its class, and is the same in every run
    receives: int  # the `Event` flags that reach it
    blocks: int  # the `Event` flags that it keeps from the layers below
    has_focus: bool
    transition: float  # from 0 to 1; below 1 while a screen comes on or leaves
    exiting: bool
    handlers: frozenset[str]  # the names of those that it has
    watches_gestures: bool
    recognizer: Any  # the `StrokeRecognizer` that it looks for shapes with, or None
    controls: Sequence[PlacedControl]  # those that it drew last; none while a layer above keeps it from drawing

    @property
    def is_drawn(self) -> bool:
        """Whether it is asked to draw."""
        return bool(self.receives & RENDER) and self.transition > 0

    @property
    def gets_touches(self) -> bool:
        """Whether touches reach it and its controls."""
        return bool(self.receives & TOUCH)

    @property
    def gets_fingers(self) -> bool:
        """Whether a finger reaches it, as a touch or as part of a gesture."""
        return self.gets_touches or (bool(self.receives & GESTURE) and self.watches_gestures)

    @property
    def is_arriving(self) -> bool:
        """Whether it is a screen that is still coming on."""
        return self.transition < 1 and self.has_focus and not self.exiting


class Locator(NamedTuple):
    """Names a control or an item in plain values, so that it can be stored, and found again on any screen."""

    layer: str  # the name of its layer's class
    kind: str = ""  # "control", or an item's kind
    name: str = ""  # its label, text or image's name
    class_name: str = ""  # of a control
    namesakes: int = 1  # how many agree in all the above apart from their numbers, whether in view or not
    ordinal: int = 0  # among those, in the order drawn
    beside: str = ""  # a text that tells it from others of just the same name, such as its row's title


class Scene:
    """One frame's layers, controls and items, each bottom first. Lengths are in game units.

    `device.scene` is the current one. One made from a display list alone has no layers, which is enough for checksums.
    """

    def __init__(
        self,
        display_list: DisplayList,
        layers: Sequence[SceneLayer] = (),
        *,
        active: bool = True,
        keyboard: Rect | None = None,
    ) -> None:
        self.display_list = display_list
        """The same frame as renderers take it."""
        self.layers = layers
        self.active = active
        """Whether the game is in front, and so gets input."""
        self.keyboard = keyboard
        """The part of the viewport that the keyboard covers, or None."""

    # The screen

    @property
    def size(self) -> tuple[float, float]:
        """The viewport's width and height."""
        return self.display_list.size

    @property
    def scale(self) -> float:
        """Pixels to a unit."""
        return self.display_list.scale

    @property
    def letterbox(self) -> tuple[int, int, int, int] | None:
        """In pixels, the viewport's origin and the screen's size. None if the viewport fills the screen."""
        return self.display_list.letterbox

    @property
    def background(self) -> tuple[int, int, int]:
        """The colour under all the items."""
        return self.display_list.background

    # Layers

    def layer_of(self, layer: object) -> SceneLayer | None:
        """How one of the game's layers stands. None if it has left the stack since it drew."""
        return self._layers_by_id.get(id(layer))

    @property
    def staying_layers(self) -> list[SceneLayer]:
        """The layers other than screens that are on their way out."""
        return [layer for layer in self.layers if not layer.exiting]

    @cached_property
    def _layers_by_id(self) -> dict[int, SceneLayer]:
        return {id(layer.layer): layer for layer in self.layers}

    # Items

    @cached_property
    def items(self) -> list[DrawnItem]:
        """What the game's layers have in view. The keyboard is not theirs."""
        return self.select()

    @property
    def texts(self) -> list[str]:
        """The texts among `items`."""
        return [item.name for item in self.select("text")]

    def select(self, *kinds: str, name: Callable[[str], object] | None = None, hidden: bool = False) -> list[DrawnItem]:
        """The `items` of these kinds whose name passes a test. It is much cheaper than filtering them all.

        `hidden` includes those that are clear, clipped away or off the screen.
        """

        def is_wanted(look: Look) -> bool:
            if kinds and look.kind not in kinds:
                return False
            return name is None or bool(name(look.name))

        found = self.table.select(is_wanted if kinds or name else None, hidden=hidden)
        return [item for item in found if item.layer is not None]

    @cached_property
    def table(self) -> ItemTable:
        """Every item as columns, for crowds. Those out of view and the system's are included."""
        return item_table([self])

    def look(self, index: int) -> Look:
        """What an entry of the table's `look` column stands for."""
        return self.display_list.looks[index]

    # Controls

    @property
    def controls(self) -> Sequence[PlacedControl]:
        """The controls that were drawn, whether in view or not. A container comes before those in it."""
        return self.display_list.controls

    @cached_property
    def scroll_views(self) -> list[PlacedControl]:
        """The scroll views among `controls`."""
        return [placed for placed in self.controls if placed.scrollable]

    def scroll_view_around(self, thing: Drawn) -> PlacedControl | None:
        """The innermost scroll view that holds `thing`."""
        clip = thing.clip
        for view in reversed(self.scroll_views):
            window = view.rect.inset(-_CLIP_SLACK)
            if view.layer is thing.layer and clip.at(0, 0) in window and clip.at(1, 1) in window:
                return view
        return None

    def controls_of(self, thing: Drawn) -> list[PlacedControl]:
        """The control that `thing` is, or whose label it is. Empty for a plain text or sprite."""
        if isinstance(thing, PlacedControl):
            return [thing]
        namesakes = [placed for placed in self.controls if placed.layer is thing.layer and placed.name == thing.name]
        return [placed for placed in namesakes if placed.wants(thing.point)]

    # What can be touched

    def control_at(self, point: Point) -> PlacedControl | None:
        """The control that would get a finger at `point`."""
        return next(self._controls_under(point), None)

    def thing_at(self, point: Point) -> Drawn | None:
        """What a finger at `point` lands on: the control that gets it, or else the smallest item there."""
        placed = self.control_at(point)
        if placed is not None:
            return placed
        under = [item for item in self.items if item.clip.contains(point) and outline_of(item).contains(point)]
        return min(under, key=_area_of, default=None)

    @property
    def touchable_controls(self) -> list[PlacedControl]:
        """The controls that are enabled and in view, with no obstacle."""
        usable = [placed for placed in self.controls if placed.control.enabled and is_in_view(placed)]
        return [placed for placed in usable if not self.obstacle(placed)]

    def obstacle(self, thing: Drawn, *, may_be_covered: bool = False) -> str | None:
        """Why a finger on `thing` would not reach it now, as the end of a sentence. None if it would.

        With `may_be_covered`, a control that lies over it does not count.
        """
        layer = self.layer_of(thing.layer)
        name = type(thing.layer).__name__
        if not self.active:
            return SUSPENDED
        if layer is None or layer.exiting:
            return f"its layer, {name}, is leaving the stack"
        if not layer.gets_fingers:
            blocker = next(other for other in reversed(self.layers) if other.blocks & TOUCH)
            return f"the layer {blocker.name} blocks touches from reaching its layer, {name}"
        if layer.transition < 1:
            return f"its screen, {name}, is in a transition"
        if self._is_scrolling(thing):
            return "its scroll view is still moving"
        if self.keyboard is not None and self.keyboard.contains(thing.point):
            return KEYBOARD_COVERS
        cover = None if may_be_covered else self._covering_control(thing)
        if cover is not None:
            label = f" {cover.name!r}" if cover.name else ""
            return f"the {cover.class_name}{label} of the layer {type(cover.layer).__name__} covers it"
        return None

    def _controls_under(self, point: Point, down_to: object = None) -> Iterator[PlacedControl]:
        """Each layer's topmost control at `point`, from the top layer down to the given one."""
        for layer in reversed(self.layers):
            placed = topmost_at(layer.controls, point) if layer.gets_touches else None
            if placed is not None:
                yield placed
            if layer.layer is down_to:
                return

    def _covering_control(self, thing: Drawn) -> PlacedControl | None:
        if not any(layer.controls for layer in self.layers):  # a sprite's `point` takes long to work out
            return None
        is_control = bool(self.controls_of(thing))
        for placed in self._controls_under(thing.point, down_to=thing.layer):
            if placed.layer is thing.layer:
                if is_control and all(each.name != thing.name for each in placed.with_parents()):
                    return placed
            elif is_control or not placed.is_container:  # layers share a tap on a container's plain content
                return placed
        return None

    def _is_scrolling(self, thing: Drawn) -> bool:
        """Whether a view around it has yet to come to rest. A finger would then only stop the view."""
        view = self.scroll_view_around(thing)
        if view is None:
            return False
        return any(each.scrollable and each.scrollable.moving for each in view.with_parents())

    # Finding a thing again

    def locator(self, thing: Drawn) -> Locator:
        """A description of one of this scene's controls or items, for `locate`."""
        class_name = thing.class_name if isinstance(thing, PlacedControl) else ""
        first = Locator(type(thing.layer).__name__, thing.kind, thing.name, class_name)
        alike = self._alike(first)
        if thing not in alike:  # a control that its layer drew in an earlier frame
            return first
        twins = [other for other in alike if other.name == thing.name]
        beside = ""
        if len(twins) > 1 and thing.name and thing.kind in (PlacedControl.kind, "text"):
            title = _nearest(self._titles(first.layer), thing.bounds.center)
            if title is not None and _nearest(twins, title.bounds.center) == thing:
                beside = title.name
        return first._replace(namesakes=len(alike), ordinal=alike.index(thing), beside=beside)

    def locate(self, locator: Locator, *, near: Point | None = None) -> Drawn | None:
        """What a locator names in this scene, whether in view or not. None if it is not drawn, or is in doubt.

        Among items that nothing else tells apart, such as a changed number of coins, it is the one nearest to `near`.
        """
        alike = self._alike(locator)
        twins = [thing for thing in alike if thing.name == locator.name]
        if locator.beside:
            titles = [title for title in self._titles(locator.layer) if title.name == locator.beside]
            return _nearest(twins, titles[0].bounds.center) if titles else None
        if len(alike) == locator.namesakes > locator.ordinal:
            same_turn = alike[locator.ordinal]
            is_renumbered = len(alike) == 1 and LETTER.search(locator.name)  # a price or a score has changed
            if same_turn.name == locator.name or is_renumbered:
                return same_turn
        if len(twins) == 1 and (locator.namesakes == 1 or locator.name != without_numbers(locator.name)):
            return twins[0]
        return None if near is None or locator.kind == PlacedControl.kind else _nearest(twins, near)

    def _alike(self, locator: Locator) -> list[Drawn]:
        pattern = without_numbers(locator.name)
        things: Iterable[Drawn]
        if locator.kind == PlacedControl.kind:
            named = [placed for placed in self.controls if without_numbers(placed.name) == pattern]
            things = [placed for placed in named if placed.class_name == locator.class_name]
        else:
            things = self.select(locator.kind, name=lambda name: without_numbers(name) == pattern, hidden=True)
        return [thing for thing in things if type(thing.layer).__name__ == locator.layer]

    def _titles(self, layer: str) -> list[DrawnItem]:
        """A layer's texts that have words, and stand once."""
        texts = self.select("text", name=LETTER.search, hidden=True)
        counts = Counter(text.name for text in texts)
        return [text for text in texts if counts[text.name] == 1 and type(text.layer).__name__ == layer]


def _nearest(things: Sequence[Drawn], point: Point) -> Drawn | None:
    """The thing that is nearest to a point. One in the same row counts as nearer than one above or below."""
    x, y = xy(point)

    def distance(thing: Drawn) -> float:
        center = thing.bounds.center
        return abs(center.x - x) + _ROW_WEIGHT * abs(center.y - y)

    return min(things, key=distance, default=None)


def item_table(scenes: Sequence[Scene]) -> ItemTable:
    """The items of many scenes as columns. A numpy call costs more than a frame, so checksums read many at once."""
    return ItemTable([scene.display_list for scene in scenes])


def topmost_at(controls: Sequence[PlacedControl], point: Point) -> PlacedControl | None:
    """The topmost of one layer's controls that a finger at `point` is on."""
    for placed in reversed(controls):
        if placed.wants(point):
            return placed
    return None


def is_in_view(thing: Drawn) -> bool:
    """Whether any of it lies within its clip."""
    rect = thing.rect
    return rect.width > 0 and rect.height > 0


def outline_of(thing: Drawn) -> Rect:
    """The box that a place within `thing` is measured against. It is the same however its art is packed or clipped."""
    if isinstance(thing, PlacedControl):
        return thing.touch_bounds
    return matrix.bounds(thing.transform, (0, 0, 1, 1))


@lru_cache(maxsize=1024)
def without_numbers(text: str) -> str:
    """The text with "#" for each number, so that a score is the same text whatever its value."""
    return NUMBER.sub("#", text)


def _area_of(thing: Drawn) -> float:
    outline = outline_of(thing)
    return outline.width * outline.height
