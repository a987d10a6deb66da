"""`SoundLog`: every sound that a session has played."""

from __future__ import annotations

from simulator.device.services.speaker import Command, PlayedSound, Speaker
from simulator.recording.spool import Spool


class SoundLog:
    """The sounds go to a spool, so they take memory only once a test reads them."""

    def __init__(self, speaker: Speaker) -> None:
        self._speaker = speaker
        self._spool = Spool[tuple[str, int, float, bool]]()
        self._read: list[PlayedSound] = []
        speaker.listeners.append(self._note)

    def all(self) -> list[PlayedSound]:
        """All so far, oldest first."""
        for name, frame, volume, loop in self._spool.between(len(self._read), len(self._spool)):
            played = PlayedSound(name)
            played.frame = frame
            played.volume = volume
            played.loop = loop
            self._read.append(played)
        return list(self._read)

    def _note(self, command: Command) -> None:
        if command.action == "play":
            self._spool.append((str(command.name), self._speaker.frame, command.volume, command.loop))
