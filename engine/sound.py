"""Sound effects and music."""

from __future__ import annotations

from engine import context
from engine.errors import InvalidValueError

SUFFIXES = (".wav", ".caf", ".aiff", ".aif", ".aifc", ".ogg", ".mp3", ".m4a", ".aac")


class Sound:
    """A sound among the game's assets, named without its extension. Plays may overlap."""

    _is_music = False

    def __init__(self, name: str, volume: float = 1) -> None:
        self.name = name
        self._serial = context.next_serial()
        self._path = context.asset(lambda library: library.file(name, SUFFIXES, "sound"))
        self._volume = _level(volume)
        if runtime := context.running.get():
            runtime.host.speaker.duration(self._path)  # so that a damaged file fails on this line

    def play(self, volume: float | None = None, *, loop: bool = False) -> None:
        """A sound that is looping already goes on undisturbed."""
        level = self._volume if volume is None else _level(volume)
        speaker = context.runtime_for("A sound").host.speaker
        speaker.play(self.name, self._path, level, loop=loop, music=self._is_music)

    def stop(self) -> None:
        context.runtime_for("A sound").host.speaker.stop(self.name)

    @property
    def volume(self) -> float:
        """From 0 to 1. Setting it changes a loop that is playing, so a Tween can fade it."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = _level(volume)
        if runtime := context.runtime_or_none():
            runtime.host.speaker.set_volume(self.name, self._volume)

    @property
    def duration(self) -> float:
        return context.runtime_for("A sound").host.speaker.duration(self._path)

    def __hash__(self) -> int:
        return self._serial


class Music(Sound):
    """A sound that loops, and takes the place of the music before it."""

    _is_music = True

    def play(self, volume: float | None = None, *, loop: bool = True) -> None:
        super().play(volume, loop=loop)


def _level(volume: float) -> float:
    if isinstance(volume, str) or volume != volume:
        raise InvalidValueError(f"The volume is {volume!r}. It takes a number from 0 to 1.")
    return min(max(float(volume), 0.0), 1.0)
