"""Finds what is drawn by its text or name, and waits for it in simulated time."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import Any

from engine.errors import InvalidValueError, PocketsimError, UsageError, did_you_mean
from engine.events import FRAME_RATE, GESTURE, TOUCH
from engine.frame.items import DrawnItem, drawn_items
from engine.frame.scene import PlacedControl, topmost_at
from engine.geometry.vectors import Rect, Vec
from engine.layers.layer import Layer
from engine.layers.state import state_of
from engine.ui.button import Button
from simulator.driver import scrolling
from simulator.driver.drawn import drawn_things
from simulator.session.session import Session

Target = str | re.Pattern[str]
KEYBOARD_COVERS = "the keyboard covers it"


class TargetError(PocketsimError, AssertionError):
    """The error for something that a test waited for and that did not appear, or cannot be touched."""

    exit_code = 1


class DrawnControl:
    """A control that was found by its label. It has the members of a drawn item that a test uses."""

    kind = "control"

    def __init__(self, placed: PlacedControl) -> None:
        self.placed = placed
        self.name = placed.label
        self.bounds = placed.bounds
        self.clip = placed.clip
        self.layer: Any = placed.layer
        self.rect: Rect = self.bounds.intersection(self.clip)
        self.point: Vec = self.rect.center

    def __repr__(self) -> str:
        return f"<{self.placed.control!r} at {self.rect}>"


Found = DrawnItem | DrawnControl


def frames_in(seconds: float) -> int:
    """A length of time as whole frames, at least one."""
    if isinstance(seconds, str) or not 0 <= seconds < math.inf:
        raise InvalidValueError(f"{seconds!r} is not a length of time. Give seconds, from 0 up.")
    return max(1, round(seconds * FRAME_RATE))


def matches(session: Session, target: Target) -> list[Found]:
    """What is in view and goes by that name, topmost first.

    A text or sprite named exactly so wins over a control with that label, and both over texts that hold `target` as
    whole words.
    """
    return _best(session, target, hidden=False)


def obstacle(session: Session, thing: Found) -> str | None:
    """Why a finger on `thing` would not reach it now."""
    device = session.device
    state = state_of(thing.layer)
    name = type(thing.layer).__name__
    if not device.active or device.runtime is None:
        return "the game is suspended; call sim.resume()"
    if not state.on_stack or state.exiting:
        return f"its layer, {name}, is leaving the stack"
    if not state.event_mask & TOUCH and not (state.event_mask & GESTURE and state.gestures):
        above = device.runtime.states[device.runtime.states.index(state) + 1 :]
        blocker = next(other for other in reversed(above) if other.blocks & TOUCH and not other.exiting)
        return f"the layer {type(blocker.layer).__name__} blocks touches from reaching its layer, {name}"
    if state.transition < 1:
        return f"its screen, {name}, is in a transition"
    if (view := _view_of(session, thing)) and scrolling.is_moving(view):
        return "its scroll view is still moving"
    if device.keyboard.rect.height and device.keyboard.rect.contains(thing.point):
        return KEYBOARD_COVERS
    return None


def controls_of(session: Session, thing: Found) -> list[PlacedControl]:
    """The control that `thing` is, or whose label it is. Empty for a plain text or sprite."""
    if isinstance(thing, DrawnControl):
        return [thing.placed]
    own = (placed for placed in session.current_frame().controls if placed.layer is thing.layer)
    return [placed for placed in own if placed.label == thing.name and placed.wants(thing.point)]


def wait_until_touchable(session: Session, target: Target, timeout: float, *, may_be_covered: bool = False) -> Found:
    """Step until a finger can reach `target`, and return it. A scroll view that hides it is dragged.

    With `may_be_covered` another control may lie over it, since the finger comes down elsewhere.
    """

    def touchable() -> Found | None:
        if session.device.display_list is None:  # a player cannot touch what is not drawn yet
            return None
        for _ in range(scrolling.MAX_PAGES if scrolling.scroll_views(session) else 0):
            if not _scroll_once(session, target):
                break
        free = (thing for thing in _aims(session, target) if not obstacle(session, thing))
        return next((thing for thing in free if may_be_covered or not _covering_control(session, thing)), None)

    found: Found | None = _wait(session, touchable, timeout)
    if found:
        return found
    if matches(session, target):
        thing = _aims(session, target)[0]
        problem = obstacle(session, thing) or _covering_control(session, thing)
        raise TargetError(f"{_shown(target)} is drawn, but {problem}. {situation(session)}")
    if any(_view_of(session, thing) for thing in _best(session, target, hidden=True) if not _in_view(thing)):
        raise _miss(session, target, "is in a scroll view that cannot be scrolled to it; check its content_size")
    for view in scrolling.scroll_views(session):  # a long list may draw only the rows that show
        for _ in () if obstacle(session, DrawnControl(view)) else scrolling.pages(session, view):
            if found := touchable():
                return found
    raise _miss(session, target, f"did not appear within {timeout:g} s")


def wait_for(session: Session, target: Target | type[Layer] | Callable[[], Any], timeout: float, gone: bool) -> Any:
    """Step until a text, sprite or layer is there or a function returns something; with `gone`, until it is not."""

    def present() -> Any:
        if isinstance(target, (str, re.Pattern)) and (found := matches(session, target)):
            return found[0]
        if isinstance(target, (str, type)):
            return layer_named(session, target)
        return target() if callable(target) else None

    if not isinstance(target, (str, re.Pattern)) and not callable(target):
        raise UsageError(f"Cannot wait for {target!r}. Give a text, a name, or a function: lambda: sim.top.score > 0.")
    result = _wait(session, (lambda: not _is_there(present())) if gone else present, timeout)
    if not _is_there(result):
        if callable(target) and not isinstance(target, type):
            raise _miss(session, target, f"was still {gone} after {timeout:g} s")
        if gone:
            raise _still_there(session, target, present(), timeout)
        raise _miss(session, target, f"did not appear within {timeout:g} s")
    return None if gone else result


def layer_named(session: Session, name: str | type[Layer]) -> Layer | None:
    """The topmost of that class. Each launch has classes of its own, so they are compared by name."""
    wanted = name if isinstance(name, str) else name.__name__
    layers = session.device.layers[::-1]
    exact = (layer for layer in layers if type(layer).__name__ == wanted)
    inherited = (layer for layer in layers if wanted in [cls.__name__ for cls in type(layer).__mro__])
    return next(chain(exact, inherited), None)


def _best(session: Session, target: Target, hidden: bool) -> list[Found]:
    """`matches`; `hidden` includes what is out of view in a scroll view."""
    frame = session.current_frame()

    def find(kinds: tuple[str, ...], test: Callable[[str], object]) -> list[Found]:
        things: list[Found]
        if kinds == ("control",):
            things = [DrawnControl(placed) for placed in frame.controls if placed.label and test(placed.label)]
        else:
            items = drawn_items(frame, lambda look: look.kind in kinds and bool(test(look.name)), hidden=hidden)
            things = [item for item in items if item.owner is not None and item.color[3]]
        return [thing for thing in things[::-1] if _in_view(thing) or (hidden and _view_of(session, thing))]

    if isinstance(target, re.Pattern):
        return find(("text", "sprite"), target.search) or find(("control",), target.search)
    if found := find(("text", "sprite"), target.__eq__) or find(("control",), target.__eq__):
        return found
    words = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, target.split())) + r"(?!\w)")
    if not target.strip():
        return []
    # A control far outside its clip is placed, but its text is not drawn.
    return find(("text",), words.search) or (find(("control",), words.search) if hidden else [])


def _aims(session: Session, target: Target) -> list[Found]:
    """`matches`, but where the label of a slider or the like is named, the control itself."""
    things = matches(session, target)
    name = things[0].name if things else None
    labelled = [DrawnControl(placed) for placed in session.current_frame().controls if placed.label == name]
    controls = [each for each in labelled[::-1] if _in_view(each) and not isinstance(each.placed.control, Button)]
    return [*controls, *things]


def _covering_control(session: Session, thing: Found) -> str | None:
    """Says which other control would take a finger on `thing`, if any."""
    wanted = controls_of(session, thing)
    for layer in reversed(session.device.layers):
        state = state_of(layer)
        placed = topmost_at(state.controls, thing.point) if state.event_mask & TOUCH else None
        if placed is None:
            is_covered = False
        elif layer is thing.layer:
            is_covered = bool(wanted) and all(each.label != thing.name for each in placed.with_parents())
        else:
            is_covered = bool(wanted) or not placed.is_container  # layers share a tap on a container's content
        if placed and is_covered:
            label = f" {placed.label!r}" if placed.label else ""
            return f"the {type(placed.control).__name__}{label} of the layer {type(layer).__name__} covers it"
        if layer is thing.layer:
            break
    return None


def _scroll_once(session: Session, target: Target) -> bool:
    """Drag a scroll view towards `target`, unless that can be touched already. Returns whether it did."""
    things = [(thing, obstacle(session, thing)) for thing in _best(session, target, hidden=True)]
    if any(thing.bounds.center in thing.clip and not problem for thing, problem in things):
        return False
    for thing, problem in things:
        view = _view_of(session, thing) if problem in (None, KEYBOARD_COVERS) else None
        if view and scrolling.scroll_towards(session, view, thing.bounds.center):
            return True
    return False


def _in_view(thing: Found) -> bool:
    return thing.rect.width > 0 and thing.rect.height > 0


def _view_of(session: Session, thing: Found) -> PlacedControl | None:
    return scrolling.view_around(session, thing.layer, thing.clip)


def _is_there(result: object) -> bool:
    return isinstance(result, Layer) or bool(result)  # a layer with a length of 0 is still there


def _wait(session: Session, probe: Callable[[], Any], timeout: float) -> Any:
    for _ in range(frames_in(timeout) if timeout else 0):
        if _is_there(result := probe()) or not (session.device.running or session.device.pending):
            return result
        session.step()
    return probe()


def _shown(target: object) -> str:
    if isinstance(target, type):
        return f"The layer {target.__name__}"
    return "The condition" if callable(target) else repr(getattr(target, "pattern", target))


def _miss(session: Session, target: object, problem: str) -> TargetError:
    names = [thing.name for thing in drawn_things(session.current_frame())]
    hint = did_you_mean(target, names) if isinstance(target, str) and target not in names else ""
    return TargetError(f"{_shown(target)} {problem}.{hint} {situation(session)}")


def _still_there(session: Session, target: object, found: Found | Layer, timeout: float) -> TargetError:
    if isinstance(found, Layer):
        cause = f"the layer {type(found).__name__} is on the stack"
    else:
        cause = f"the layer {type(found.layer).__name__} draws the {found.kind} {found.name!r}"
    return TargetError(f"{_shown(target)} was still there after {timeout:g} s: {cause}. {situation(session)}")


def situation(session: Session) -> str:
    """The frame, the layers and what is drawn, for the end of a message."""
    device = session.device
    if not device.running:
        return f"The game ended at frame {device.frame}."
    things = drawn_things(session.current_frame())
    lines = [f"At frame {device.frame}:", f"  layers: {', '.join(device.layer_names)}"]
    for kind in ("text", "sprite"):
        counts = Counter(thing.name for thing in things if thing.kind == kind)
        listed = [f"{name!r} ×{count}" if count > 1 else repr(name) for name, count in counts.items()]
        lines.append(f"  {kind}s: {', '.join(listed[:40]) or 'none'}{', …' if len(listed) > 40 else ''}")
    return "\n".join(lines)
