"""The layer stack, the textures and the device's state, noted whenever one of them changes."""

from __future__ import annotations

from simulator.device.device import Device
from simulator.testing.trace.journal import Journal
from simulator.testing.trace.packing import Rows
from simulator.testing.trace.routing import Seat, seats_in

MAX_TEXTURES = 12  # the largest


class States:
    def __init__(self, device: Device, journal: Journal) -> None:
        self._device, self._journal = device, journal
        self.rows = Rows()
        self._seats: list[Seat] = []
        self._noted: object = None

    def note(self) -> None:
        device = self._device
        seats, costs, speaker = seats_in(device.runtime), device.textures.costs, device.speaker
        playing = list(dict.fromkeys([*([speaker.music] if speaker.music else []), *speaker.loops]))
        now = seats, list(costs), device.state, device.orientation, playing
        if now == self._noted:
            return
        self._note_changes(seats)
        self._noted, self._seats = now, seats
        largest = sorted(costs, key=costs.__getitem__, reverse=True)[:MAX_TEXTURES]
        state = {
            "layers": [(seat.name, seat.event_mask, seat.blocks) for seat in seats],
            "depth": len(device.layers),
            "state": device.state,
            "orientation": device.orientation,
            "playing": playing,
            "bytes": device.textures.bytes,
            "textureCount": len(costs),
            "textures": [(image.name, image.width, image.height, costs[image]) for image in largest],
        }
        self.rows.add(device.frame, state)

    def _note_changes(self, seats: list[Seat]) -> None:
        before = [seat.entry for seat in self._seats]
        for seat in self._seats:
            if not seat.entry.on_stack or seat.entry.runtime is not self._device.runtime:
                self._journal.add("stack", "Layer removed", seat.name)
        for seat in reversed(seats):
            if seat.entry not in before:
                self._journal.add("stack", "Layer added", seat.name)
