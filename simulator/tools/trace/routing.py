"""The engine's reports of where an event went, in the page's words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from engine.layers.delivery import Delivery, Hop

MAX_LAYERS = 32  # from the top; only a game that has gone wrong has more

# One event may call several handlers of a layer. The outcome that comes first here speaks for them all.
_PRECEDENCE = {outcome: rank for rank, outcome in enumerate(("raised", "control", "consumed", "handled"))}


class LayerResult(NamedTuple):
    """What became of an event in one layer."""

    layer: str
    outcome: str  # "got", "kept", "raised", "listening", "passed" or "blocked"
    why: str
    blocks: bool  # its filter keeps events of this kind from the layers below


def layer_results(deliveries: Sequence[Delivery]) -> tuple[LayerResult, ...]:
    """A result for each layer, top first, from all the deliveries of one event."""
    by_layer: dict[int, list[tuple[str, Hop]]] = {}
    for delivery in deliveries:
        for hop in delivery.hops[:MAX_LAYERS]:
            by_layer.setdefault(id(hop.layer), []).append((delivery.handler, hop))
    return tuple(map(_result, by_layer.values()))


def _result(hops: list[tuple[str, Hop]]) -> LayerResult:
    _, hop = min(hops, key=lambda pair: _PRECEDENCE.get(pair[1].outcome, len(_PRECEDENCE)))
    handlers = ", ".join(dict.fromkeys(handler for handler, other in hops if other.outcome == hop.outcome))
    return LayerResult(type(hop.layer).__name__, *_explained(hop, handlers), hop.blocks)


def _explained(hop: Hop, handlers: str) -> tuple[str, str]:
    by = type(hop.by).__name__
    match hop.outcome:
        case "handled":
            return "got", handlers
        case "consumed":
            return "kept", f"{handlers} returned True"
        case "raised":
            return "raised", f"{handlers if hop.by is None else _control(hop.by)} raised an exception"
        case "control":
            return "kept", f"{_control(hop.by)} {'was released' if 'on_touch_ended' in handlers else 'has the finger'}"
        case "listening":
            return "listening", "It has the finger, for a click, a gesture or polling"
        case "filtered":
            return "blocked", f"Blocked by {by}'s event_filter"
        case "leaving":
            return "blocked", "It is leaving the stack"
        case "intercepted":
            return "blocked", f"Stopped at {by}"
        case "not_owner":
            return "blocked", "It does not have the finger" if hop.by is None else f"The finger is {by}'s"
    return "passed", "It reached this layer"


def _control(control: object) -> str:
    label = getattr(control, "label", None) or getattr(control, "text", None)
    return f"Its {type(control).__name__} “{label!s:.40}”" if label else f"Its {type(control).__name__}"
