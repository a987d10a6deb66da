"""The layer stack, the textures and the device's state, noted whenever one of them changes."""

from __future__ import annotations

from engine.layers.state import LayerState
from simulator.device.device import Device
from simulator.tools.trace.event_log import EventLog
from simulator.tools.trace.routing import MAX_LAYERS
from simulator.tools.trace.rows import Rows

MAX_TEXTURES = 12  # the largest


class States:
    """Makes a row for each change, and tells the event log of the layers that come and go."""

    def __init__(self, device: Device, log: EventLog) -> None:
        self._device = device
        self._log = log
        self.rows = Rows()
        self._stack: list[LayerState] = []
        self._noted: object = None

    def note(self) -> None:
        """Look at the device after a frame."""
        device = self._device
        costs = self._device.textures.costs
        mapping = self._device.mapping
        stack = list(device.runtime.states) if device.runtime else []
        layers = [(_name(state), int(state.event_mask), int(state.blocks)) for state in stack[: -MAX_LAYERS - 1 : -1]]
        now = stack, layers, list(costs), device.state, mapping, device.speaker.playing
        if now == self._noted:
            return
        for title, states, others in (("removed", self._stack[::-1], set(stack)), ("added", stack, set(self._stack))):
            for state in states:
                if state not in others:
                    self._log.add("stack", f"Layer {title}", _name(state))
        self._noted = now
        self._stack = stack
        largest = sorted(costs, key=costs.__getitem__, reverse=True)[:MAX_TEXTURES]
        row = {
            "layers": layers,
            "depth": len(stack),
            "state": device.state,
            "orientation": device.orientation,
            "screen": mapping.screen.size,
            "viewport": mapping.viewport.size,
            "playing": device.speaker.playing,
            "bytes": device.textures.bytes,
            "textureCount": len(costs),
            "textures": [(image.name, image.width, image.height, costs[image]) for image in largest],
        }
        self.rows.add(device.frame, row)


def _name(state: LayerState) -> str:
    return type(state.layer).__name__
