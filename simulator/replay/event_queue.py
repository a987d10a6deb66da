"""The player's events, waiting for the next live frame."""

from __future__ import annotations

import math

from simulator.device.events import HardwareEvent

# A mouse may report a thousand times a second. Within a frame only moves this far apart are kept, with the last.
MOVE_SPACING = 8


def coalesce_moves(events: list[HardwareEvent]) -> list[HardwareEvent]:
    """The events without the moves that add nothing to a finger's path."""
    kept: list[HardwareEvent] = []
    ahead: dict[int, tuple[float, float]] = {}  # where each finger is kept next
    for event in reversed(events):
        if event.kind == "move":
            finger = event.data["finger"]
            point = (event.data["x"], event.data["y"])
            if finger in ahead and math.dist(point, ahead[finger]) < MOVE_SPACING:
                continue
            ahead[finger] = point
        kept.append(event)
    return kept[::-1]
