"""Names what lies under a finger, so that a test can say `sim.tap("Play")`."""

from __future__ import annotations

from engine.geometry import Point
from simulator.driver import queries
from simulator.driver.drawn import Drawn, drawn_things
from simulator.driver.session import Session

NEAR = 6  # points from a text that still count as on it
LONGEST_LABEL = 32  # characters; a longer text is prose, which nobody taps for what it says
LARGEST_TARGET = 1 / 4  # of the screen; anything larger is a background


def things_on_screen(session: Session) -> list[Drawn]:
    """Shapes too, bottom first. It never asks the game to draw."""
    frame = session.device.display_list
    return drawn_things(frame, shapes=True) if frame else []


def name_at(session: Session, point: Point) -> str | None:
    """The text or sprite that a tap here is meant for, if its name leads to it alone."""
    viewport, things = session.device.viewport, things_on_screen(session)
    room = viewport.width * viewport.height * LARGEST_TARGET
    reached = [thing for thing in things if _area(thing) <= room and _is_in_reach(session, thing)]
    texts = [thing for thing in reached if thing.kind == "text" and thing.name.strip()]
    meant = [text for text in reversed(texts) if text.rect.inset(-NEAR).contains(point)]
    for backing in reversed(reached):
        if backing.kind != "text" and backing.rect.contains(point):
            labels = [text for text in texts if text.layer is backing.layer and backing.rect.contains(text.rect.center)]
            meant += labels[-1:] if len({label.name for label in labels}) == 1 else []
            meant += [backing] if backing.kind == "sprite" else []
            if backing.kind == "sprite":  # what lies under it was not meant
                break
    return next((thing.name for thing in meant if _is_label(thing) and _stands_alone(thing, reached)), None)


def _is_in_reach(session: Session, thing: Drawn) -> bool:
    """Or soon will be: people tap a screen while it is still coming on."""
    entry = thing.layer._pocketsim
    is_coming = entry.transition < 1 and entry.has_focus and not entry.exiting
    return is_coming or not queries.obstacle(session, thing)


def _is_label(thing: Drawn) -> bool:
    return thing.kind == "sprite" or (len(thing.name) <= LONGEST_LABEL and "\n" not in thing.name)


def _stands_alone(thing: Drawn, things: list[Drawn]) -> bool:
    """A text's shadow or outline is the same text."""
    reach = NEAR if thing.kind == "text" else 0
    return all(
        other.rect.center.distance_to(thing.rect.center) <= reach for other in things if other.name == thing.name
    )


def _area(thing: Drawn) -> float:
    return thing.rect.width * thing.rect.height
