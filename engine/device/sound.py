"""Sound effects, music, and the controls for all of them."""

from __future__ import annotations

import weakref
from numbers import Real

from engine.assets.names import SOUND_SUFFIXES
from engine.errors import InvalidValueError
from engine.host import context, overshoot
from engine.host.protocols import SpeakerService

_ROUNDING = 1e-6  # ten steps of -0.1 from 1 do not end exactly at 0


class Sound:
    """A sound among the game's assets, named without its extension. Plays may overlap; each Sound has its own loop."""

    _is_music = False

    def __init__(self, name: str, volume: float = 1) -> None:
        self.name = name
        self._serial = context.next_serial()
        self._path = context.asset(lambda library: library.file(name, SOUND_SUFFIXES, "sound"))
        self._volume = _checked_volume(volume)
        runtime = context.own_runtime()
        self._made_in = runtime and weakref.ref(runtime)
        if runtime:
            runtime.host.speaker.duration(self._path)  # so that a damaged file fails on this line

    def play(self, volume: float | None = None, *, loop: bool = False) -> None:
        """Start the sound. If it is looping already, or paused, it goes on from where it is."""
        level = self._volume if volume is None else _checked_volume(volume)
        self._speaker().play(self, self.name, self._path, level, loop=loop, music=self._is_music)

    def stop(self) -> None:
        """End this sound's plays and its loop."""
        self._speaker().stop(self, self.name, music=self._is_music)

    def pause(self) -> None:
        """Hold the sound where it is."""
        self._speaker().set_paused(self, self.name, True, music=self._is_music)

    def resume(self) -> None:
        """Go on from where `pause` held it."""
        self._speaker().set_paused(self, self.name, False, music=self._is_music)

    @property
    def volume(self) -> float:
        """The loudness, from 0 to 1. While a loop or music plays, it is that play's, so a Tween can fade it."""
        if context.runtime_or_none():
            playing = self._speaker().volume(self, self.name, music=self._is_music)
            if playing is not None:
                return playing
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = _checked_volume(volume)
        if context.runtime_or_none():
            self._speaker().set_volume(self, self.name, self._volume, music=self._is_music)

    @property
    def duration(self) -> float:
        """The length in seconds."""
        return self._speaker().duration(self._path)

    def __hash__(self) -> int:
        return self._serial

    def _speaker(self) -> SpeakerService:
        runtime = context.own_runtime() or (self._made_in and self._made_in()) or context.runtime_for("A sound")
        return runtime.host.speaker


class Music(Sound):
    """A sound that loops, and takes the place of the music before it. Music of one name is one piece."""

    _is_music = True

    def play(self, volume: float | None = None, *, loop: bool = True) -> None:
        """Start the music, unless it is playing already."""
        super().play(volume, loop=loop)


class Audio:
    """`self.device.audio`: the controls for all sound at once."""

    __slots__ = ("_speaker",)

    def __init__(self, speaker: SpeakerService) -> None:
        self._speaker = speaker

    @property
    def volume(self) -> float:
        """The master volume, from 0 to 1, by which every sound's own is multiplied."""
        return self._speaker.master_volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._speaker.set_master_volume(_checked_volume(volume))

    @property
    def paused(self) -> bool:
        """Whether `pause` is in effect."""
        return self._speaker.paused

    def pause(self) -> None:
        """Hold all that is playing. Sounds started afterwards, such as a pause menu's, are heard."""
        self._speaker.set_all_paused(True)

    def resume(self) -> None:
        """Go on with the sounds that `pause` held."""
        self._speaker.set_all_paused(False)


def _checked_volume(volume: float) -> float:
    volume = overshoot.limited(volume, 0, 1)
    if not (isinstance(volume, (float, Real)) and -_ROUNDING <= volume <= 1 + _ROUNDING):
        raise InvalidValueError(
            f"The volume is {volume!r}. It takes a number from 0 to 1; limit it with min(max(volume, 0), 1)."
        )
    return min(max(float(volume), 0.0), 1.0)
