"""Sound effects, music, and the controls for all of them."""

from __future__ import annotations

import math
import weakref
from numbers import Integral, Real

from engine.assets.names import SOUND_SUFFIXES
from engine.errors import InvalidValueError
from engine.host import context, overshoot
from engine.host.protocols import PlayOptions, SpeakerService

LOWEST_PITCH = 0.1
HIGHEST_PITCH = 10

_ROUNDING = 1e-6  # ten steps of -0.1 from 1 do not end exactly at 0


class Sound:
    """A sound among the game's assets, named without its extension. Plays may overlap; each Sound has its own loop.

    At most `voices` plays of its file sound at once, besides loops. One more cuts off the oldest.
    """

    _is_music = False

    def __init__(self, name: str, volume: float = 1, *, voices: int = 8) -> None:
        if not isinstance(voices, (int, Integral)) or voices < 1:
            raise InvalidValueError(f"voices is {voices!r}. It takes how many plays may sound at once, from 1 up.")
        self.name = name
        self._voices = int(voices)
        self._serial = context.next_serial()
        self._path = context.asset(lambda library: library.file(name, SOUND_SUFFIXES, "sound"))
        self._volume = _checked_volume(volume)
        runtime = context.own_runtime()
        self._made_in = runtime and weakref.ref(runtime)
        if runtime:
            runtime.host.speaker.duration(self._path)  # so that a damaged file fails on this line

    def play(
        self, volume: float | None = None, *, loop: bool = False, pitch: float = 1, pan: float = 0, fade: float = 0
    ) -> None:
        """Start the sound. If it is looping already, or paused, it goes on from where it is.

        `pitch` multiplies its speed, `pan` runs from -1, left, to 1, right, and it fades in over `fade` seconds.
        """
        level = self._volume if volume is None else _checked_volume(volume)
        options = PlayOptions(
            volume=level,
            loop=loop,
            pitch=_checked("pitch", pitch, LOWEST_PITCH, HIGHEST_PITCH),
            pan=_checked("pan", pan, -1, 1),
            fade=_checked_fade(fade),
            voices=self._voices,
        )
        self._speaker().play(self, self.name, self._path, options, music=self._is_music)

    def stop(self, fade: float = 0) -> None:
        """End this sound's plays and its loop, after fading out over `fade` seconds."""
        self._speaker().stop(self, self.name, _checked_fade(fade), music=self._is_music)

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

    def play(
        self, volume: float | None = None, *, loop: bool = True, pitch: float = 1, pan: float = 0, fade: float = 0
    ) -> None:
        """Start the music, unless it is playing already. With a `fade`, the music before it fades out meanwhile."""
        super().play(volume, loop=loop, pitch=pitch, pan=pan, fade=fade)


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
    return _checked("volume", volume, 0, 1)


def _checked(name: str, value: float, least: float, most: float) -> float:
    value = overshoot.limited(value, least, most)
    if not (isinstance(value, (float, int, Real)) and least - _ROUNDING <= value <= most + _ROUNDING):
        raise InvalidValueError(
            f"The {name} is {value!r}. It takes a number from {least} to {most}; "
            f"limit it with min(max({name}, {least}), {most})."
        )
    return float(min(max(value, least), most))


def _checked_fade(seconds: float) -> float:
    seconds = overshoot.limited(seconds)
    if isinstance(seconds, bool) or not (isinstance(seconds, (float, int, Real)) and 0 <= seconds < math.inf):
        raise InvalidValueError(f"The fade is {seconds!r}. It takes seconds, from 0 up.")
    return float(seconds)
