"""`SoundLog`: every sound that a session has played."""

from __future__ import annotations

from simulator.device.device import Device
from simulator.device.service import Effect
from simulator.device.services.speaker import PlayedSound
from simulator.recording.spool import Spool


class SoundLog:
    """The sounds go to a spool, so they take memory only once a test reads them."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._spool = Spool[tuple[str, int, float, bool]]()
        self._read: list[PlayedSound] = []
        device.effect_listeners.append(self._note)

    def all(self) -> list[PlayedSound]:
        """All so far, oldest first."""
        for name, frame, volume, loop in self._spool.between(len(self._read), len(self._spool)):
            played = PlayedSound(name)
            played.frame = frame
            played.volume = volume
            played.loop = loop
            self._read.append(played)
        return list(self._read)

    def _note(self, effect: Effect) -> None:
        if effect.kind == "sound":
            self._spool.append((str(effect.name), self._device.frame, effect.value.volume, effect.value.loop))
