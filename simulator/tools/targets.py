"""Names what lies under a finger, so that a test can say `sim.tap("Play")`."""

from __future__ import annotations

from collections.abc import Iterable

from engine.frame.items import DrawnItem
from engine.frame.scene import Drawn, Scene
from engine.geometry.vectors import Point
from simulator.session.session import Session

NEAR = 6  # points from a text that still count as on it
LONGEST_LABEL = 32  # characters; a longer text is prose, which nobody taps for what it says
LARGEST_TARGET = 1 / 4  # of the screen; anything larger is a background


def name_at(session: Session, point: Point) -> str | None:
    """The control, text or sprite that a tap here is meant for, if its name leads to it alone."""
    scene = session.device.scene
    return _control_name_at(scene, point) or _item_name_at(scene, point)


def _control_name_at(scene: Scene, point: Point) -> str | None:
    reached = [placed for placed in scene.controls if placed.label and _is_in_reach(scene, placed)]
    under = [placed.label for placed in reached if placed.rect.contains(point)]
    if under and sum(placed.label == under[-1] for placed in reached) == 1:
        return under[-1]
    return None


def _item_name_at(scene: Scene, point: Point) -> str | None:
    width, height = scene.size
    largest = width * height * LARGEST_TARGET

    def in_reach(items: Iterable[DrawnItem]) -> list[DrawnItem]:
        return [item for item in items if _area(item) <= largest and _is_in_reach(scene, item)]

    texts = in_reach(item for item in scene.items if item.kind == "text" and item.name.strip())
    meant = [text for text in reversed(texts) if text.rect.inset(-NEAR).contains(point)]
    for backing in in_reach(item for item in reversed(scene.items) if item.rect.contains(point)):
        if backing.kind == "text":
            continue
        labels = [text for text in texts if text.layer is backing.layer and backing.rect.contains(text.rect.center)]
        if len({label.name for label in labels}) == 1:
            meant.append(labels[-1])
        if backing.kind == "sprite":
            meant.append(backing)
            break  # what lies under it was not meant
    for item in filter(_is_label, meant):
        if _is_unique(item, in_reach(other for other in scene.items if other.name == item.name)):
            return item.name
    return None


def _is_in_reach(scene: Scene, thing: Drawn) -> bool:
    """Whether it can be touched, or soon can: people tap a screen while it is still coming on."""
    layer = scene.layer_of(thing.layer)
    if layer is not None and layer.is_arriving:
        return True
    return not scene.obstacle(thing, may_be_covered=True)


def _is_label(thing: DrawnItem) -> bool:
    return thing.kind == "sprite" or (len(thing.name) <= LONGEST_LABEL and "\n" not in thing.name)


def _is_unique(thing: DrawnItem, namesakes: list[DrawnItem]) -> bool:
    """A text's shadow or outline is the same text."""
    reach = NEAR if thing.kind == "text" else 0
    return all(other.rect.center.distance_to(thing.rect.center) <= reach for other in namesakes)


def _area(thing: DrawnItem) -> float:
    return thing.rect.width * thing.rect.height
