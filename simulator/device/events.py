"""Hardware events: all that can happen to the device, from a mouse, a script or a recording alike."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from engine.errors import choose
from simulator.device.service import EventType
from simulator.device.services.table import event_types


class HardwareEvent(NamedTuple):
    """One thing that happened to the device."""

    kind: str
    data: dict[str, Any]

    @property
    def type(self) -> EventType:
        """What its service declares about it."""
        return event_types()[self.kind]


def make_event(kind: object, data: Mapping[str, Any]) -> HardwareEvent:
    """A checked event whose values are plain, so that it is the same when read back from a recording."""
    types = event_types()
    kind = choose("event", kind, types)
    return HardwareEvent(kind, types[kind].check(data))
