"""Finds what is drawn by its text or name, and waits for it in simulated time."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Callable
from numbers import Real
from typing import Any

from engine.errors import InvalidValueError, PocketsimError, UsageError, did_you_mean
from engine.events import FRAME_RATE
from engine.frame.scene import KEYBOARD_COVERS, SUSPENDED, Drawn, PlacedControl, Scene, is_in_view
from engine.layers.layer import Layer
from engine.ui.button import Button
from simulator.session import scrolling
from simulator.session.session import Session

Target = str | re.Pattern[str]


class TargetError(PocketsimError, AssertionError):
    """The error for something that a test waited for and that did not appear, or cannot be touched."""

    exit_code = 1


def frames_in(seconds: float) -> int:
    """A length of time as whole frames, at least one."""
    if not isinstance(seconds, (int, float, Real)) or not 0 <= seconds < math.inf:
        raise InvalidValueError(f"{seconds!r} is not a length of time. Give seconds, from 0 up.")
    return max(1, round(seconds * FRAME_RATE))


def current_scene(session: Session) -> Scene:
    """The latest frame's scene. Before the first step the game is asked to draw."""
    session.current_frame()
    return session.device.scene


def matches(session: Session, target: Target) -> list[Drawn]:
    """What is in view and goes by that name, topmost first.

    A text or sprite named exactly so wins over a control with that label, and both over texts that hold `target` as
    whole words.
    """
    if not isinstance(target, (str, re.Pattern)):
        raise UsageError(f"Cannot look for {target!r:.60}. Give a text, a sprite's name, or a compiled pattern.")
    return _best_matches(current_scene(session), target)


def wait_until_touchable(session: Session, target: Target, timeout: float, *, may_be_covered: bool = False) -> Drawn:
    """Step until a finger can reach `target`, and return it. A scroll view that hides it is dragged.

    With `may_be_covered` another control may lie over it, since the finger comes down elsewhere.
    """

    def touchable() -> Drawn | None:
        if session.device.display_list is None:  # a player cannot touch what is not drawn yet
            return None
        _scroll_into_view(session, target)
        scene = session.device.scene
        for thing in _aims(scene, target):
            if not scene.obstacle(thing, may_be_covered=may_be_covered):
                return thing
        return None

    found: Drawn | None = _wait(session, touchable, timeout)
    if found:
        return found
    scene = current_scene(session)
    if aims := _aims(scene, target):
        problem = scene.obstacle(aims[0])
        advice = "; call sim.resume()" if problem == SUSPENDED else ""
        raise TargetError(f"{_shown(target)} is drawn, but {problem}{advice}. {situation(session)}")
    if any(not is_in_view(thing) for thing in _best_matches(scene, target, scrolled_away=True)):
        raise _miss(session, target, "is in a scroll view that cannot be scrolled to it; check its content_size")
    for view in scene.scroll_views:  # a long list may draw only the rows that show
        if session.device.scene.obstacle(view, may_be_covered=True):
            continue
        for _ in scrolling.pages(session, view):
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

    def absent() -> bool:
        return not _is_there(present())

    if not isinstance(target, (str, re.Pattern)) and not callable(target):
        raise UsageError(f"Cannot wait for {target!r}. Give a text, a name, or a function: lambda: sim.top.score > 0.")
    result = _wait(session, absent if gone else present, timeout)
    if _is_there(result):
        return None if gone else result
    if callable(target) and not isinstance(target, type):
        raise _miss(session, target, f"was still {gone} after {timeout:g} s")
    if gone:
        raise _still_there(session, target, present(), timeout)
    raise _miss(session, target, f"did not appear within {timeout:g} s")


def layer_named(session: Session, name: str | type[Layer]) -> Layer | None:
    """The topmost of that class, or else of a subclass. Each launch has its own classes, so names are compared."""
    if not isinstance(name, (str, type)):
        raise UsageError(f"Cannot look for the layer {name!r:.60}. Give its class, or the name of that.")
    wanted = name if isinstance(name, str) else name.__name__
    top_first = session.device.layers[::-1]
    for layer in top_first:
        if type(layer).__name__ == wanted:
            return layer
    for layer in top_first:
        if any(base.__name__ == wanted for base in type(layer).__mro__):
            return layer
    return None


def describe(session: Session) -> str:
    """The screen as short text."""
    from simulator.driver.description import describe_scene  # it loads controls that most games never use

    if not session.device.running:
        return f"The game ended at frame {session.device.frame}."
    return describe_scene(current_scene(session))


def situation(session: Session) -> str:
    """The frame and the screen, for the end of a message."""
    if not session.device.running:
        return describe(session)
    return f"At frame {session.device.frame}:\n{textwrap.indent(describe(session), '  ')}"


def _best_matches(scene: Scene, target: Target, *, scrolled_away: bool = False) -> list[Drawn]:
    """`matches`. With `scrolled_away` it includes what a scroll view keeps out of view."""

    def counts(thing: Drawn) -> bool:
        return is_in_view(thing) or (scrolled_away and scene.scroll_view_around(thing) is not None)

    def items(test: Callable[[str], object], *kinds: str) -> list[Drawn]:
        named = scene.select(*kinds, name=test, hidden=scrolled_away)
        return [item for item in reversed(named) if item.color[3] and counts(item)]

    def controls(test: Callable[[str], object]) -> list[Drawn]:
        named = [placed for placed in scene.controls if placed.label and test(placed.label)]
        return [placed for placed in reversed(named) if counts(placed)]

    test = target.search if isinstance(target, re.Pattern) else target.__eq__
    found = items(test, "text", "sprite") or controls(test)
    if found or isinstance(target, re.Pattern) or not target.strip():
        return found
    words = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, target.split())) + r"(?!\w)")
    found = items(words.search, "text")
    if not found and scrolled_away:  # a control far outside its clip is placed, but its text is not drawn
        return controls(words.search)
    return found


def _aims(scene: Scene, target: Target) -> list[Drawn]:
    """`matches`, but where the label of a slider or the like is named, the control itself comes first."""
    things = _best_matches(scene, target)
    if not things:
        return []
    labelled = [placed for placed in reversed(scene.controls) if placed.label == things[0].name]
    return [*filter(_is_aimed_at_itself, labelled), *things]


def _is_aimed_at_itself(placed: PlacedControl) -> bool:
    return is_in_view(placed) and not isinstance(placed.control, Button)


def _scroll_into_view(session: Session, target: Target) -> None:
    for _ in range(scrolling.MAX_PAGES):
        if not _scroll_once(session, target):
            return


def _scroll_once(session: Session, target: Target) -> bool:
    """Drag a scroll view towards `target`, unless that can be touched already. Returns whether it did."""
    scene = session.device.scene
    if not scene.scroll_views:
        return False
    things = _best_matches(scene, target, scrolled_away=True)
    problems = [scene.obstacle(thing, may_be_covered=True) for thing in things]
    for thing, problem in zip(things, problems, strict=True):
        if problem is None and thing.bounds.center in thing.clip:
            return False
    for thing, problem in zip(things, problems, strict=True):
        if problem not in (None, KEYBOARD_COVERS):
            continue
        view = scene.scroll_view_around(thing)
        if view and scrolling.scroll_towards(session, view, thing.bounds.center):
            return True
    return False


def _is_there(result: object) -> bool:
    return isinstance(result, Layer) or bool(result)  # a layer with a length of 0 is still there


def _wait(session: Session, probe: Callable[[], Any], timeout: float) -> Any:
    device = session.device
    for _ in range(frames_in(timeout) if timeout != 0 else 0):
        result = probe()
        if _is_there(result) or not (device.running or device.pending):
            return result
        session.step()
    return probe()


def _shown(target: object) -> str:
    if isinstance(target, type):
        return f"The layer {target.__name__}"
    return "The condition" if callable(target) else repr(getattr(target, "pattern", target))


def _miss(session: Session, target: object, problem: str) -> TargetError:
    names = [item.name for item in current_scene(session).select("text", "sprite")]
    hint = did_you_mean(target, names) if isinstance(target, str) and target not in names else ""
    return TargetError(f"{_shown(target)} {problem}.{hint} {situation(session)}")


def _still_there(session: Session, target: object, found: Drawn | Layer, timeout: float) -> TargetError:
    if isinstance(found, Layer):
        cause = f"the layer {type(found).__name__} is on the stack"
    else:
        cause = f"the layer {type(found.layer).__name__} draws the {found.kind} {found.name!r}"
    return TargetError(f"{_shown(target)} was still there after {timeout:g} s: {cause}. {situation(session)}")
