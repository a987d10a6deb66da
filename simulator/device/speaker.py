"""The speaker and the vibration motor. They keep a log; the window listens and makes the noise."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

LOG_LENGTH = 1000


class PlayedSound(str):
    """A sound's name, so that `"pop" in sim.sounds` works, with how it was played."""

    frame: int
    volume: float
    loop: bool

    @property
    def name(self) -> str:
        return str(self)


class Command(NamedTuple):
    action: str  # "play", "stop", "volume" or "vibrate"
    name: str = ""
    path: Path | None = None
    volume: float = 1
    loop: bool = False


class Speaker:
    def __init__(self, can_vibrate: bool, clock: Callable[[], int]) -> None:
        self._can_vibrate, self._clock = can_vibrate, clock
        self._durations: dict[Path, float] = {}
        self.log: deque[PlayedSound] = deque(maxlen=LOG_LENGTH)
        self.loops: dict[str, Command] = {}  # those that are playing
        self.music: str | None = None
        self.vibrations = 0
        self.listener: Callable[[Command], None] | None = None

    def duration(self, path: Path) -> float:
        if path not in self._durations:
            from simulator.device.audio_files import audio_duration

            self._durations[path] = audio_duration(path)
        return self._durations[path]

    def play(self, name: str, path: Path, volume: float, *, loop: bool, music: bool) -> None:
        self.duration(path)
        if loop and name in self.loops:
            self.set_volume(name, volume)
            return
        if music:
            if self.music is not None:
                self.stop(self.music)
            self.music = name
        played, command = PlayedSound(name), Command("play", name, path, volume, loop)
        played.frame, played.volume, played.loop = self._clock(), volume, loop
        self.log.append(played)
        if loop:
            self.loops[name] = command
        self._tell(command)

    def set_volume(self, name: str, volume: float) -> None:
        if name in self.loops and self.loops[name].volume != volume:
            self.loops[name] = self.loops[name]._replace(volume=volume)
            self._tell(Command("volume", name, volume=volume))

    def stop(self, name: str) -> None:
        self.loops.pop(name, None)
        self.music = None if name == self.music else self.music
        self._tell(Command("stop", name))

    def stop_all(self) -> None:
        for name in [*self.loops, *([self.music] if self.music else [])]:
            self.stop(name)

    def vibrate(self) -> None:
        if self._can_vibrate:
            self.vibrations += 1
            self._tell(Command("vibrate"))

    def _tell(self, command: Command) -> None:
        if self.listener:
            self.listener(command)
