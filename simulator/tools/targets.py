"""Names what lies under a finger, so that a test can say `sim.tap("Play")`."""

from __future__ import annotations

from engine.frame.items import DrawnItem
from engine.frame.scene import Drawn, PlacedControl, Scene
from engine.geometry.vectors import Point, Vec, xy
from simulator.recording.targets import NEAR, is_board, thing_meant_at

LONGEST_LABEL = 32  # characters; a longer text is prose, which nobody taps for what it says


def named_thing_at(scene: Scene, point: Point) -> Drawn | None:
    """The control, text or sprite that a finger here is meant for, if its name leads to it alone."""
    thing = thing_meant_at(scene, Vec(*xy(point)))
    if thing is None or not thing.name or not _is_in_reach(scene, thing):
        return None
    if isinstance(thing, PlacedControl):
        namesakes: list[Drawn] = [placed for placed in scene.controls if placed.name == thing.name]
    elif _is_label(thing) and not is_board(scene, thing):
        namesakes = list(scene.select("text", "sprite", name=thing.name.__eq__))
    else:
        return None
    reach = NEAR if thing.kind == "text" else 0  # a text's shadow or outline is the same text
    others = [other for other in namesakes if other.rect.center.distance_to(thing.rect.center) > reach]
    return None if any(_is_in_reach(scene, other) for other in others) else thing


def _is_in_reach(scene: Scene, thing: Drawn) -> bool:
    """Whether it can be touched, or soon can: people tap a screen while it is still coming on."""
    layer = scene.layer_of(thing.layer)
    if layer is not None and layer.is_arriving:
        return True
    return not scene.obstacle(thing, may_be_covered=True)


def _is_label(item: DrawnItem) -> bool:
    if item.kind == "text":
        return len(item.name) <= LONGEST_LABEL and "\n" not in item.name
    return item.kind == "sprite"
