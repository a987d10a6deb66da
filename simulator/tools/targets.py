"""Names what lies under a finger, so that a test can say `sim.tap("Play")`."""

from __future__ import annotations

from collections.abc import Iterable

from engine.frame.items import DrawnItem
from engine.geometry.vectors import Point
from engine.layers.state import state_of
from simulator.driver import queries
from simulator.driver.drawn import drawn_things
from simulator.session.session import Session

NEAR = 6  # points from a text that still count as on it
LONGEST_LABEL = 32  # characters; a longer text is prose, which nobody taps for what it says
LARGEST_TARGET = 1 / 4  # of the screen; anything larger is a background


def things_on_screen(session: Session) -> list[DrawnItem]:
    """The game's drawn items, shapes included, bottom first. The game is never asked to draw."""
    frame = session.device.display_list
    return drawn_things(frame, shapes=True) if frame else []


def name_at(session: Session, point: Point) -> str | None:
    """The control, text or sprite that a tap here is meant for, if its name leads to it alone."""
    return _control_at(session, point) or _item_at(session, point)


def _control_at(session: Session, point: Point) -> str | None:
    frame = session.device.display_list
    controls = [queries.DrawnControl(placed) for placed in (frame.controls if frame else ()) if placed.label]
    reached = [control for control in controls if _is_in_reach(session, control)]
    name = next((control.name for control in reversed(reached) if control.rect.contains(point)), None)
    return name if sum(control.name == name for control in reached) == 1 else None


def _item_at(session: Session, point: Point) -> str | None:
    viewport = session.device.viewport
    things = things_on_screen(session)
    room = viewport.width * viewport.height * LARGEST_TARGET

    def in_reach(candidates: Iterable[DrawnItem]) -> list[DrawnItem]:
        return [thing for thing in candidates if _area(thing) <= room and _is_in_reach(session, thing)]

    texts = in_reach(thing for thing in things if thing.kind == "text" and thing.name.strip())
    meant = [text for text in reversed(texts) if text.rect.inset(-NEAR).contains(point)]
    for backing in in_reach(thing for thing in reversed(things) if thing.bounds.contains(point)):
        if backing.kind != "text" and backing.rect.contains(point):
            labels = [text for text in texts if text.layer is backing.layer and backing.rect.contains(text.rect.center)]
            meant += labels[-1:] if len({label.name for label in labels}) == 1 else []
            meant += [backing] if backing.kind == "sprite" else []
            if backing.kind == "sprite":  # what lies under it was not meant
                break
    for thing in filter(_is_label, meant):
        if _is_unique(thing, in_reach(other for other in things if other.name == thing.name)):
            return thing.name
    return None


def _is_in_reach(session: Session, thing: queries.Found) -> bool:
    """Whether it can be touched, or soon can: people tap a screen while it is still coming on."""
    state = state_of(thing.layer)
    is_coming = state.transition < 1 and state.has_focus and not state.exiting
    return is_coming or not queries.obstacle(session, thing)


def _is_label(thing: DrawnItem) -> bool:
    return thing.kind == "sprite" or (len(thing.name) <= LONGEST_LABEL and "\n" not in thing.name)


def _is_unique(thing: DrawnItem, namesakes: list[DrawnItem]) -> bool:
    """A text's shadow or outline is the same text."""
    reach = NEAR if thing.kind == "text" else 0
    return all(other.rect.center.distance_to(thing.rect.center) <= reach for other in namesakes)


def _area(thing: DrawnItem) -> float:
    return thing.rect.width * thing.rect.height
