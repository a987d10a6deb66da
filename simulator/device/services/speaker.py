"""The speaker and the vibration motor. They keep the state; a host's real end makes the noise."""

from __future__ import annotations

import itertools
import math
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.events import FRAME_RATE
from simulator.device.audio.summary import SoundIdentity
from simulator.device.service import Effect, EffectType, Label, RealEnd, Service

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

_EFFECT_KINDS = {  # by a command's action
    "play": "sound",
    "stop": "sound_stop",
    "pause": "sound_pause",
    "resume": "sound_resume",
    "volume": "sound_volume",
    "master_volume": "master_volume",
}
_TITLES = {"sound_stop": "Stopped", "sound_pause": "Paused", "sound_resume": "Resumed", "vibrate": "Vibration"}


class PlayedSound(str):
    """A sound's name, so that `"pop" in sim.sounds` works, with how it was played."""

    frame: int
    volume: float
    loop: bool

    @property
    def name(self) -> str:
        """The name as plain text."""
        return str(self)


class Command(NamedTuple):
    """The value of a sound's effect. "stop", "pause" and "resume" apply to every play with that `id`."""

    action: str  # "play", "stop", "volume", "pause", "resume", "master_volume" or "vibrate"
    name: str = ""
    path: Path | None = None
    volume: float = 1
    loop: bool = False
    id: int = 0


@dataclass
class _Voice:
    """What one Sound object is playing."""

    command: Command  # of its loop, or else of its latest play
    sound: weakref.ref[object]
    ends: float  # the frame at which it falls silent
    paused_at: int | None = None
    paused_with_all: bool = False


def _file_duration(path: Path) -> float:
    from simulator.device.audio.files import audio_duration  # a browser has no decoders

    return audio_duration(path)


def _file_identity(path: Path) -> SoundIdentity:
    from simulator.device.audio.files import identify_sound  # likewise

    return identify_sound(path)


@dataclass(eq=False)
class SpeakerEnd(RealEnd):
    """A host's sound. `play` carries out a command, `measure` gives a file's length in seconds, and `identify` says
    what a file holds, for checksums."""

    play: Callable[[Command], None] | None = None
    measure: Callable[[Path], float] = _file_duration
    identify: Callable[[Path], SoundIdentity] = _file_identity

    def perform(self, effect: Effect) -> None:
        if self.play:
            self.play(Command("vibrate") if effect.kind == "vibrate" else effect.value)


def _effect_of(command: Command) -> Effect:
    return Effect(_EFFECT_KINDS[command.action], command.name, command)


def _play_label(effect: Effect, device: Device) -> Label:
    parts = [effect.name]
    if effect.value.loop:
        parts.append("looped")
    if effect.value.volume != 1:
        parts.append(f"volume {effect.value.volume:.2g}")
    return Label("sound", "Music" if effect.name == device.speaker.music else "Sound", ", ".join(parts))


def _label(effect: Effect, device: Device) -> Label:
    return Label("sound", _TITLES[effect.kind], effect.name)


class Speaker(Service):
    """The device's sound. All that is audible is an effect, named by its sound, whose value is a `Command`."""

    name = "speaker"
    effects = (
        EffectType("sound", "sound {name}", "was played", "was not played", _play_label),
        EffectType("sound_stop", "sound {name}", "was stopped", "was not stopped", _label),
        EffectType("sound_pause", "sound {name}", "was paused", "was not paused", _label),
        EffectType("sound_resume", "sound {name}", "was resumed", "was not resumed", _label),
        # A fade changes a volume in every frame, so these two get no row in the trace.
        EffectType("sound_volume", "the volume of sound {name}", "was changed", "was not changed"),
        EffectType("master_volume", "the master volume", "was changed", "was not changed"),
        EffectType("vibrate", "the device", "vibrated", "did not vibrate", _label),  # it has no value
    )

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self._can_vibrate = "vibration" in options.profile.hardware
        self._files = SpeakerEnd()  # the end that reads sound files
        self._durations: dict[Path, float] = {}
        self._voices: dict[object, _Voice] = {}  # by their id; the music by its name
        self._ids = itertools.count(1)
        self.music: str | None = None
        self.master_volume = 1.0
        self.paused = False
        self.vibrations = 0

    @property
    def frame(self) -> int:
        """The device's frame."""
        return self.device.frame

    @property
    def playing(self) -> list[str]:
        """The names of the music and of the loops."""
        loops = [voice.command.name for voice in self._voices.values() if voice.command.loop]
        return list(dict.fromkeys([self.music, *loops] if self.music else loops))

    def connect(self, end: RealEnd) -> None:
        """An end that comes in mid-play is brought up to date."""
        super().connect(end)
        if isinstance(end, SpeakerEnd):
            self._files = end
        if self.device.running:
            for command in self.restore():
                end.perform(_effect_of(command))

    def restore(self) -> list[Command]:
        """The commands that bring a new real end up to date: the master volume, and the loops."""
        commands = [Command("master_volume", volume=self.master_volume)]
        for voice in self._voices.values():
            if voice.command.loop:
                commands.append(voice.command)
                if voice.paused_at is not None:
                    commands.append(voice.command._replace(action="pause"))
        return commands

    def duration(self, path: Path) -> float:
        """A file's length in seconds."""
        if path not in self._durations:
            self._durations[path] = self._files.measure(path)
        return self._durations[path]

    def identity(self, path: Path) -> SoundIdentity:
        """What a file holds, for checksums."""
        return self._files.identify(path)

    def play(self, sound: object, name: str, path: Path, volume: float, *, loop: bool, music: bool) -> None:
        """Start a play of `sound`, unless it is a loop that is playing already."""
        ends = math.inf if loop else self.frame + self.duration(path) * FRAME_RATE
        if voice := self._voice(sound, name, music):
            was_paused = voice.paused_at is not None
            self._set_paused(voice, False)
            if (loop and voice.command.loop) or (was_paused and loop == voice.command.loop):
                self.set_volume(sound, name, volume, music=music)
                return
        self.duration(path)  # refuses a damaged file
        if music:
            if self.music is not None:
                self._stop(self.music)
            voice = None
            self.music = name
        command = Command("play", name, path, volume, loop, voice.command.id if voice else next(self._ids))
        if voice is None:
            self._voices = {key: other for key, other in self._voices.items() if self._is_live(other)}
            self._voices[name if music else command.id] = _Voice(command, weakref.ref(sound), ends)
        elif not voice.command.loop:
            voice.command = command
            voice.ends = ends
        self._tell(command)

    def volume(self, sound: object, name: str, *, music: bool) -> float | None:
        """The volume of a loop or of the music; None if it is not playing."""
        voice = self._voice(sound, name, music)
        return voice.command.volume if voice and (music or voice.command.loop) else None

    def set_volume(self, sound: object, name: str, volume: float, *, music: bool) -> None:
        """Change the volume of a loop, or of the music."""
        voice = self._voice(sound, name, music)
        if voice and (music or voice.command.loop) and voice.command.volume != volume:
            voice.command = voice.command._replace(volume=volume)
            self._tell(voice.command._replace(action="volume"))

    def set_paused(self, sound: object, name: str, paused: bool, *, music: bool) -> None:
        """Hold one sound, or let it go on."""
        if voice := self._voice(sound, name, music):
            self._set_paused(voice, paused)

    def stop(self, sound: object, name: str, *, music: bool) -> None:
        """End a sound's plays, and those of its name whose Sound is gone, which nothing else could end."""
        if music:
            self._stop(name)
            return
        for key, voice in list(self._voices.items()):
            owner = voice.sound()
            if voice.command.name == name and (owner is sound or owner is None):
                self._stop(key)

    def set_master_volume(self, volume: float) -> None:
        """Set the factor of every sound's volume."""
        if volume != self.master_volume:
            self.master_volume = volume
            self._tell(Command("master_volume", volume=volume))

    def set_all_paused(self, paused: bool) -> None:
        """Hold all that is playing, or let go of what was held in this way."""
        self.paused = paused
        for voice in self._voices.values():
            if paused and voice.paused_at is None and self._is_live(voice):
                self._set_paused(voice, True)
                voice.paused_with_all = True
            elif not paused and voice.paused_with_all:
                self._set_paused(voice, False)

    def game_ended(self) -> None:
        """End the music, the loops and what is paused."""
        for key, voice in list(self._voices.items()):
            if voice.command.loop or voice.paused_at is not None:
                self._stop(key)
        if self.music is not None:
            self._stop(self.music)
        self.paused = False
        self.set_master_volume(1.0)

    def vibrate(self) -> None:
        """Run the motor, if there is one."""
        if self._can_vibrate:
            self.vibrations += 1
            self.emit(Effect("vibrate"))

    def _voice(self, sound: object, name: str, music: bool) -> _Voice | None:
        if music:
            voice = self._voices.get(name)
        else:
            voice = next((voice for voice in self._voices.values() if voice.sound() is sound), None)
        return voice if voice and self._is_live(voice) else None

    def _is_live(self, voice: _Voice) -> bool:
        return voice.paused_at is not None or voice.ends >= self.frame

    def _set_paused(self, voice: _Voice, paused: bool) -> None:
        voice.paused_with_all = False
        if paused != (voice.paused_at is not None):
            if voice.paused_at is not None:
                voice.ends += self.frame - voice.paused_at
            voice.paused_at = self.frame if paused else None
            self._tell(voice.command._replace(action="pause" if paused else "resume"))

    def _stop(self, key: object) -> None:
        if key == self.music:
            self.music = None
        if voice := self._voices.pop(key, None):
            self._tell(Command("stop", voice.command.name, id=voice.command.id))

    def _tell(self, command: Command) -> None:
        self.emit(_effect_of(command))
