"""What became of one event in each layer: who got it, who kept it, and whose filter blocked it."""

from __future__ import annotations

from typing import NamedTuple

from engine.events import HANDLERS
from engine.input.touch import Finger
from engine.layer_state import LayerState
from engine.runtime import Runtime

MAX_LAYERS = 32  # from the top; only a game that has gone wrong has more


class Verdict(NamedTuple):
    layer: str
    outcome: str  # "got", "kept", "raised", "listening", "passed" or "blocked"
    why: str
    blocks: bool  # its filter keeps events of this kind from the layers below


class Seat(NamedTuple):
    """A layer's place in the stack at one moment."""

    entry: LayerState
    gets: int
    blocks: int

    @property
    def name(self) -> str:
        return type(self.entry.layer).__name__


def seats_in(runtime: Runtime | None) -> list[Seat]:
    """Top first. A screen on its way out no longer blocks anything."""
    if runtime is None:
        return []
    entries, filters = runtime.stack._entries, runtime.stack._filters
    if len(filters) != len(entries):  # an exception cut a change short
        filters = [0] * len(entries)
    pairs = zip(entries[: -MAX_LAYERS - 1 : -1], reversed(filters), strict=False)
    return [Seat(entry, entry.event_mask, 0 if entry.exiting else int(blocks)) for entry, blocks in pairs]


class Route:
    """One event's way down the stack. `handlers` are those that it may call."""

    def __init__(self, runtime: Runtime | None, handlers: tuple[str, ...]) -> None:
        self.handlers = handlers
        self.calls: dict[int, list[tuple[str, str]]] = {}  # by the layer's id: each handler and its outcome
        self._flag = HANDLERS[handlers[0]][0]
        self._seats = seats_in(runtime)
        self._holders: list[LayerState] | None = None  # of the finger, if the event is a finger's
        self._watchers: list[LayerState] = []
        self._control: tuple[LayerState, str] | None = None

    def follow(self, finger: Finger) -> None:
        self._holders, self._watchers = list(finger.owners), list(finger.watchers)
        if placed := finger.control:
            label = getattr(placed.control, "text", None)
            self._control = placed.entry, type(placed.control).__name__ + f" “{label!s:.40}”" * (label is not None)
            self._holders.append(placed.entry)

    def verdicts(self, *, only_called: bool = False) -> tuple[Verdict, ...]:
        verdicts: list[Verdict] = []
        blocker = keeper = None
        for seat in self._seats:
            outcome, why = self._outcome(seat, blocker, keeper)
            blocks = bool(seat.blocks & seat.event_mask & self._flag)
            if not only_called or id(seat.entry.layer) in self.calls:
                verdicts.append(Verdict(seat.name, outcome, why, blocks))
            blocker = blocker or (seat.name if blocks else None)
            keeper = keeper or (f"Kept by {seat.name}" if outcome == "kept" else None)
            keeper = keeper or (f"{seat.name} raised first" if outcome == "raised" else None)
        return tuple(verdicts)

    def _outcome(self, seat: Seat, blocker: str | None, keeper: str | None) -> tuple[str, str]:
        entry = seat.entry
        calls = self.calls.get(id(entry.layer), [])
        outcomes = [outcome for _, outcome in calls]
        names = ", ".join(dict.fromkeys(handler for handler, _ in calls))
        if "raised" in outcomes:
            return "raised", f"{calls[-1][0]} raised an exception"
        if self._control and self._control[0] is entry:
            return "kept", f"Its {self._control[1]} {'was released' if calls else 'has the finger'}"
        if calls:
            return ("kept", f"{names} returned True") if "kept" in outcomes and self._flag else ("got", names)
        if self._flag and not seat.event_mask & self._flag and entry not in self._watchers:
            return "blocked", f"Blocked by {blocker}'s event_filter" if blocker else "It is leaving the stack"
        if keeper:
            return "blocked", keeper
        if self._holders is None:
            waiting = [handler for handler in self.handlers if handler in entry.handlers]
        elif entry in self._holders:
            waiting = [handler for handler in ("on_click", "on_input") if handler in entry.handlers]
        elif entry not in self._watchers:
            holder = f"{type(self._holders[-1].layer).__name__}'s" if self._holders else "not its own"
            return "blocked", f"The finger is {holder}"
        else:
            waiting = []
        waiting += ["gestures"] * (entry in self._watchers)
        return ("listening", f"Listening: {', '.join(waiting)}") if waiting else ("passed", "It reached this layer")
