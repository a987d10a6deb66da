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
from engine.graphics.looks import Look
from engine.layer import Layer
from simulator.driver.drawn import Drawn, drawn_things
from simulator.driver.session import Session

Target = str | re.Pattern[str]


class TargetError(PocketsimError, AssertionError):
    """What a test waited for did not come, or cannot be touched."""

    exit_code = 1


def frames_in(seconds: float) -> int:
    if isinstance(seconds, str) or not 0 <= seconds < math.inf:
        raise InvalidValueError(f"{seconds!r} is not a length of time. Give seconds, from 0 up.")
    return max(1, round(seconds * FRAME_RATE))


def matches(session: Session, target: Target) -> list[Drawn]:
    """Topmost first. Things named exactly so win over texts that hold `target` as whole words."""
    frame = session.current_frame()
    if isinstance(target, re.Pattern):
        pattern = target
    else:
        if exact := drawn_things(frame, lambda label: label.name == target):
            return exact[::-1]
        pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, target.split())) + r"(?!\w)")

    def wanted(label: Look) -> bool:
        return (label.kind == "text" or pattern is target) and pattern.search(label.name) is not None

    return drawn_things(frame, wanted)[::-1] if pattern is target or str(target).strip() else []


def obstacle(session: Session, thing: Drawn) -> str | None:
    """Why a finger on `thing` would not reach it now."""
    device, entry, name = session.device, thing.layer._pocketsim, type(thing.layer).__name__
    if not device.active or device.runtime is None:
        return "the game is suspended; call sim.resume()"
    if not entry.on_stack or entry.exiting:
        return f"its layer, {name}, is leaving the stack"
    if not entry.event_mask & TOUCH:
        above = device.layers[[layer._pocketsim for layer in device.layers].index(entry) + 1 :]
        blocker = next(
            layer for layer in reversed(above) if layer.event_filter & TOUCH and not layer._pocketsim.exiting
        )
        if not entry.event_mask & GESTURE or not entry.gestures:
            return f"the layer {type(blocker).__name__} blocks touches from reaching its layer, {name}"
    if entry.transition < 1:
        return f"its screen, {name}, is in a transition"
    if device.keyboard.slid and device.keyboard.rect.contains(thing.point):
        return "the keyboard covers it"
    return None


def wait_until_touchable(session: Session, target: Target, timeout: float) -> Drawn:
    def touchable() -> Drawn | None:
        if session.device.display_list is None:  # a player cannot touch what is not drawn yet
            return None
        return next((thing for thing in matches(session, target) if not obstacle(session, thing)), None)

    found: Drawn | None = _wait(session, touchable, timeout)
    if found:
        return found
    if blocked := matches(session, target):
        raise TargetError(f"{_shown(target)} is drawn, but {obstacle(session, blocked[0])}. {_situation(session)}")
    raise _miss(session, target, f"did not appear within {timeout:g} s")


def wait_for(session: Session, target: Target | type[Layer] | Callable[[], Any], timeout: float, gone: bool) -> Any:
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
        problem = "was still there after" if gone else "did not appear within"
        is_test = callable(target) and not isinstance(target, type)
        raise _miss(session, target, f"{f'was still {gone} after' if is_test else problem} {timeout:g} s")
    return None if gone else result


def layer_named(session: Session, name: str | type[Layer]) -> Layer | None:
    """The topmost of that class. Each launch has classes of its own, so they are compared by name."""
    wanted = name if isinstance(name, str) else name.__name__
    layers = session.device.layers[::-1]
    exact = (layer for layer in layers if type(layer).__name__ == wanted)
    inherited = (layer for layer in layers if wanted in [cls.__name__ for cls in type(layer).__mro__])
    return next(chain(exact, inherited), None)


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
    return TargetError(f"{_shown(target)} {problem}.{hint} {_situation(session)}")


def _situation(session: Session) -> str:
    device = session.device
    if not device.running:
        return f"The game ended at frame {device.frame}."
    things = drawn_things(session.current_frame())
    lines = [f"At frame {device.frame}:", f"  layers: {', '.join(device.layer_names)}"]
    for kind in ("text", "sprite"):
        counts = Counter(thing.name for thing in things if thing.kind == kind)
        listed = [f"{name!r}{f' ×{count}' if count > 1 else ''}" for name, count in counts.items()]
        lines.append(f"  {kind}s: {', '.join(listed[:40]) or 'none'}{', …' if len(listed) > 40 else ''}")
    return "\n".join(lines)
