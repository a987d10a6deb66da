"""The layer stack, the textures and the device's state, noted whenever one of them changes."""

from __future__ import annotations

from engine.frame.scene import SceneLayer
from simulator.device.device import Device
from simulator.tools.trace.event_log import MAX_LAYERS, EventLog
from simulator.tools.trace.rows import Rows

MAX_TEXTURES = 12  # the largest


class States:
    """Makes a row for each change, and tells the event log of the layers that come and go."""

    def __init__(self, device: Device, log: EventLog) -> None:
        self._device = device
        self._log = log
        self.rows = Rows()
        self._stack: dict[int, SceneLayer] = {}  # by the id of the layer, which the value keeps alive
        self._noted: object = None

    def note(self) -> None:
        """Look at the device after a frame."""
        device = self._device
        costs = device.textures.costs
        mapping = device.mapping
        stack = {id(layer.layer): layer for layer in device.scene.layers}
        topmost = list(stack.values())[::-1][:MAX_LAYERS]
        layers = [(layer.name, layer.receives, layer.blocks) for layer in topmost]
        now = list(stack), layers, list(costs), device.state, mapping, device.speaker.playing
        if now == self._noted:
            return
        for key, layer in reversed(self._stack.items()):
            if key not in stack:
                self._log.add("stack", "Layer removed", layer.name)
        for key, layer in stack.items():
            if key not in self._stack:
                self._log.add("stack", "Layer added", layer.name)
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
