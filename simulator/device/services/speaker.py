"""The speaker and the vibration motor. They keep the state; a host's real end makes the noise."""

from __future__ import annotations

import itertools
import math
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from engine.events import FRAME_RATE
from engine.host.protocols import PlayOptions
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
    "fade": "sound_volume",
    "tune": "sound_tuning",
    "master_volume": "master_volume",
}
_SILENT = 1e-9  # a fade's steps do not sum exactly, and must not cost an extra frame
_TITLES = {"sound_stop": "Stopped", "sound_pause": "Paused", "sound_resume": "Resumed", "vibrate": "Vibration"}


class PlayedSound(str):
    """A sound's name, so that `"pop" in sim.sounds` works, with how it was played."""

    frame: int
    volume: float
    loop: bool
    pitch: float
    pan: float

    @property
    def name(self) -> str:
        """The name as plain text."""
        return str(self)


class Command(NamedTuple):
    """The value of a sound's effect. It applies to the play with its `serial`, or with none to all with its `id`.

    "volume", "pause" and "resume" go by `id` alone.
    """

    action: str  # "play", "stop", "volume", "fade", "tune", "pause", "resume", "master_volume" or "vibrate"
    name: str = ""
    path: Path | None = None
    volume: float = 1
    loop: bool = False
    id: int = 0  # of the Sound object
    serial: int = 0  # of one play
    pitch: float = 1
    pan: float = 0
    gain: float = 1  # what a fade leaves of the volume

    def applies_to(self, play: Command) -> bool:
        """Whether this command is for the play that `play` began."""
        is_for_all = not self.serial or self.action in ("volume", "pause", "resume")
        return self.id == play.id and (is_for_all or self.serial == play.serial)


@dataclass(eq=False)
class _Playing:
    """One play of a sound."""

    command: Command  # that began it, with its pitch, pan and gain of now
    ends: float  # the frame at which it falls silent
    step: float = 0  # what each frame adds to its gain


@dataclass
class _Voice:
    """What one Sound object is playing."""

    command: Command  # of its loop, or else of its latest play
    sound: weakref.ref[object]
    is_music: bool
    plays: list[_Playing] = field(default_factory=list)  # oldest first
    paused_at: int | None = None
    paused_with_all: bool = False
    is_stopping: bool = False  # it is fading out, and the game can only pause it or cut it short

    @property
    def latest(self) -> _Playing:
        """The play that `command` began."""
        return next((play for play in self.plays if play.command.serial == self.command.serial), self.plays[-1])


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
    if effect.value.pitch != 1:
        parts.append(f"pitch {effect.value.pitch:.3g}")
    if effect.value.pan:
        parts.append(f"pan {effect.value.pan:.2g}")
    if effect.value.gain != 1:
        parts.append("fading in")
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
        # A fade changes a volume in every frame, so these three get no row in the trace.
        EffectType("sound_volume", "the volume of sound {name}", "was changed", "was not changed"),
        EffectType("sound_tuning", "the pitch or pan of sound {name}", "was changed", "was not changed"),
        EffectType("master_volume", "the master volume", "was changed", "was not changed"),
        EffectType("vibrate", "the device", "vibrated", "did not vibrate", _label),  # it has no value
    )

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self._can_vibrate = "vibration" in options.profile.hardware
        self._files = SpeakerEnd()  # the end that reads sound files
        self._durations: dict[Path, float] = {}
        self._voices: dict[object, _Voice] = {}  # by their id; the music by its name, until it is stopped
        self._ids = itertools.count(1)
        self._serials = itertools.count(1)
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
        loops = [voice.command.name for voice in self._voices.values() if voice.command.loop and not voice.is_stopping]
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
                commands.append(voice.command._replace(gain=voice.latest.command.gain))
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

    def play(self, sound: object, name: str, path: Path, options: PlayOptions, *, music: bool) -> None:
        """Start a play of `sound`, unless it is a loop that is playing already."""
        loop = options.loop
        frames = self.duration(path) * FRAME_RATE / options.pitch  # refuses a damaged file
        if voice := self._voice(sound, name, music):
            was_paused = voice.paused_at is not None
            self._set_paused(voice, False)
            if (loop and voice.command.loop) or (was_paused and loop == voice.command.loop):
                self.set_volume(sound, name, options.volume, music=music)
                self._tune(voice, options)
                return
        if music:
            self._stop_music(options.fade)
            voice = None
            self.music = name
        command = Command(
            action="play",
            name=name,
            path=path,
            volume=options.volume,
            loop=loop,
            id=voice.command.id if voice else next(self._ids),
            serial=next(self._serials),
            pitch=options.pitch,
            pan=options.pan,
            gain=0 if options.fade else 1,
        )
        if voice is None:
            self._voices = {key: other for key, other in self._voices.items() if self._is_live(other)}
            voice = _Voice(command, weakref.ref(sound), is_music=music)
            self._voices[name if music else command.id] = voice
        elif not voice.command.loop:
            voice.command = command
        play = _Playing(command, math.inf if loop else self.frame + frames)
        voice.plays.append(play)
        if options.fade:
            play.step = 1 / (options.fade * FRAME_RATE)
            self.is_busy = True
        self._tell(command)
        if not loop:
            self._limit_plays(path, options.voices)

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

    def stop(self, sound: object, name: str, fade: float, *, music: bool) -> None:
        """End a sound's plays, and those of its name whose Sound is gone, which nothing else could end."""
        if music:
            self._stop_music(fade, name)
            return
        for key, voice in list(self._voices.items()):
            owner = voice.sound()
            if voice.command.name == name and (owner is sound or owner is None):
                self._stop(key, fade)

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

    def after_frame(self) -> None:
        """Move each fade on. This is the device's doing, so no layer's pause holds it."""
        is_fading = False
        for key, voice in list(self._voices.items()):
            for play in voice.plays[:]:
                if play.step and voice.paused_at is None:
                    self._fade(voice, play)
                is_fading = is_fading or bool(play.step)
            if not voice.plays:
                del self._voices[key]
        self.is_busy = is_fading

    def game_ended(self) -> None:
        """End the music, the loops, and what is paused or fading out."""
        for key, voice in list(self._voices.items()):
            if voice.command.loop or voice.paused_at is not None or voice.is_stopping:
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
            voice = next(
                (voice for voice in self._voices.values() if voice.sound() is sound and not voice.is_stopping), None
            )
        return voice if voice and self._is_live(voice) else None

    def _is_live(self, voice: _Voice) -> bool:
        return voice.paused_at is not None or any(play.ends >= self.frame for play in voice.plays)

    def _set_paused(self, voice: _Voice, paused: bool) -> None:
        voice.paused_with_all = False
        if paused != (voice.paused_at is not None):
            if voice.paused_at is not None:
                for play in voice.plays:
                    play.ends += self.frame - voice.paused_at
            voice.paused_at = self.frame if paused else None
            self._tell(voice.command._replace(action="pause" if paused else "resume"))

    def _stop(self, key: object, fade: float = 0) -> None:
        if key == self.music:
            self.music = None
        voice = self._voices.pop(key, None)
        if voice is None:
            return
        if not fade or voice.paused_at is not None or not self._is_live(voice):
            self._tell(Command("stop", voice.command.name, id=voice.command.id))
            return
        self._voices[voice.command.id] = voice
        self.is_busy = True
        for play in voice.plays:
            step = -max(play.command.gain, _SILENT) / (fade * FRAME_RATE)
            play.step = min(step, play.step)  # a second stop may only hurry it
        voice.is_stopping = True

    def _stop_music(self, fade: float, name: str | None = None) -> None:
        """End the music, and any that is still fading out; with a `name`, only that piece."""
        for key, voice in list(self._voices.items()):
            if voice.is_music and name in (None, voice.command.name):
                self._stop(key, fade)
        if name in (None, self.music):
            self.music = None

    def _fade(self, voice: _Voice, play: _Playing) -> None:
        gain = min(play.command.gain + play.step, 1.0)
        if play.step < 0 and gain < _SILENT:
            self._cut(voice, play)
            return
        if gain > 1 - _SILENT and play.step > 0:
            gain = 1.0
            play.step = 0
        play.command = play.command._replace(gain=gain)
        self._tell(play.command._replace(action="fade"))

    def _tune(self, voice: _Voice, options: PlayOptions) -> None:
        """Give a play that goes on its new pitch and pan."""
        play = voice.latest
        if (play.command.pitch, play.command.pan) != (options.pitch, options.pan):
            play.ends = self.frame + (play.ends - self.frame) * play.command.pitch / options.pitch
            play.command = play.command._replace(pitch=options.pitch, pan=options.pan)
            voice.command = voice.command._replace(pitch=options.pitch, pan=options.pan)
            self._tell(play.command._replace(action="tune"))

    def _limit_plays(self, path: Path, most: int) -> None:
        """Cut off the oldest plays of a file, whichever Sound began them. Loops and music are left alone."""
        sounding = []
        for voice in self._voices.values():
            if voice.command.path == path and not voice.is_music and voice.paused_at is None:
                voice.plays = [play for play in voice.plays if play.ends >= self.frame]
                sounding += [(voice, play) for play in voice.plays if not play.command.loop]
        if len(sounding) > most:
            sounding.sort(key=lambda entry: entry[1].command.serial)
            for voice, play in sounding[:-most]:
                self._cut(voice, play)

    def _cut(self, voice: _Voice, play: _Playing) -> None:
        voice.plays.remove(play)
        play.step = 0
        self._tell(Command("stop", voice.command.name, id=voice.command.id, serial=play.command.serial))

    def _tell(self, command: Command) -> None:
        self.emit(_effect_of(command))
