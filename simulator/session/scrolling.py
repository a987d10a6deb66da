"""Drags scroll views with a finger, so that `sim.tap` can reach what they hide."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import islice, product

from engine.frame.scene import PlacedControl, topmost_at
from engine.geometry import matrix
from engine.geometry.vectors import Rect, Vec
from engine.input.controls import DRAG_DISTANCE
from engine.ui.scroll_axis import SAMPLED_FRAMES
from simulator.session.session import Session

PAGE = 0.8  # of a view's length: how far the longest drag goes
MAX_PAGES = 500


def scroll_towards(session: Session, view: PlacedControl, point: Vec) -> bool:
    """Make one drag that brings a point of `view`'s content nearer to showing. Returns False if none does."""
    for each in reversed(list(view.with_parents())):
        window = _window(session, each)
        away = point - window.center
        across = away.x if abs(away.x) >= window.width / 2 else 0
        down = away.y if abs(away.y) >= window.height / 2 else 0
        wanted = Vec(across, down)
        change = each.local(window.center + wanted) - each.local(window.center)
        is_far = abs(across) > window.width or abs(down) > window.height
        if (is_far and _scroll_by(session, each, change, hurry=True)) or _scroll_by(session, each, change):
            return True
    return False


def pages(session: Session, view: PlacedControl) -> Iterator[None]:
    """Scroll through the whole of `view`'s content, and stop at each page."""
    control = view.scrollable
    assert control is not None
    stops = []  # along each axis
    for limit, length in zip(control.max_offset, view.local_rect.size, strict=True):
        count = min(math.ceil(limit / max(length * PAGE, 1)), MAX_PAGES)
        stops.append([index * length * PAGE for index in range(count + 1)])
    for stop in islice(product(*stops), MAX_PAGES):
        while _scroll_by(session, view, Vec(*stop) - control.offset):
            yield


def _window(session: Session, view: PlacedControl) -> Rect:
    """The part of the viewport in which it shows, above the keyboard."""
    scene = session.device.scene
    width, height = scene.size
    covered = scene.keyboard.height if scene.keyboard else 0
    return view.rect.intersection(Rect(0, 0, width, height - covered))


def _scroll_by(session: Session, view: PlacedControl, wanted: Vec, *, hurry: bool = False) -> bool:
    """Change its offset by as much of `wanted` as one drag can. Returns whether it moved.

    With `hurry`, the drag goes twice as far, and takes two frames in place of nine.
    """
    control = view.scrollable
    if control is None or not control.enabled:
        return False
    before = control.offset
    window = _window(session, view)
    change = Rect(0, 0, *control.max_offset).clamp(before + wanted) - before
    travel = Vec(*matrix.apply(view.matrix, 0, 0)) - matrix.apply(view.matrix, *change)
    travel = Rect.around((0, 0), *window.size * PAGE * (2 if hurry else 1)).clamp(travel)
    if travel.length < 1:
        return False
    start = _drag_start(session, view, window, travel)
    if start is None:
        return False
    # A short drag first goes far enough not to be a tap. The pause at its end leaves the content no speed.
    reach = max(travel.length, 1.5 * DRAG_DISTANCE / session.device.mapping.points_per_unit)
    finger = session.new_finger()
    path = [
        ("down", start, 1),
        ("move", start + travel.normalized() * reach, 1),
        ("move", start + travel, SAMPLED_FRAMES + 1),
    ]
    if hurry and reach == travel.length:  # a finger that is down for one frame leaves no speed either
        path = [("down", start, 0), ("move", start + travel, 1)]
    for kind, point, frames in path:
        x, y = session.device.mapping.to_panel(*point)
        session.send(kind, finger=finger, x=x, y=y)
        if frames:
            session.step(frames)
    session.send("up", finger=finger)
    session.step()
    return (control.offset - before).length >= 0.5


def _drag_start(session: Session, view: PlacedControl, window: Rect, travel: Vec) -> Vec | None:
    """Where a drag by `travel` can begin without another control taking it."""
    controls = [placed for placed in session.device.scene.controls if placed.layer is view.layer]
    room = window.intersection(window.moved(-travel.x, -travel.y))
    for across, down in product((0.5, 0.02, 0.98, 0.25, 0.75), repeat=2):
        start = room.at(across, down)
        top = topmost_at(controls, start)
        for placed in top.with_parents() if top else ():
            if placed.control is view.control:
                return start
            if placed.control.wants_drag(placed.local(start + travel) - placed.local(start)):
                break
    return None
