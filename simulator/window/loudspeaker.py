"""Plays what the device's speaker is told to. A machine with no audio device stays silent."""

from __future__ import annotations

import warnings
from functools import cached_property
from typing import Any

from engine.errors import PocketsimWarning
from simulator.device.audio_files import load_audio
from simulator.device.speaker import Command

MAX_VOICES = 32


class Loudspeaker:
    """With `wanted` false it never opens the audio device."""

    def __init__(self, wanted: bool = True) -> None:
        self._wanted = wanted
        self._audible = True
        self.voices: list[tuple[str, Any]] = []  # each sound's name and pyglet player, oldest first

    def hear(self, command: Command) -> None:
        if not self._wanted:
            return
        try:
            if command.action == "play":
                self._play(command)
            elif command.action == "stop":
                self._drop([voice for voice in self.voices if voice[0] == command.name])
            elif command.action == "volume":
                for name, player in self.voices:
                    if name == command.name and player.loop:
                        player.volume = command.volume
        except Exception as error:  # a driver's fault is not the game's
            self._wanted, self.voices = False, []
            warnings.warn(f"Cannot play {command.name!r}, so sound is off: {error}", PocketsimWarning, stacklevel=1)

    def set_audible(self, audible: bool) -> None:
        """Hold every sound where it is, or let them go on."""
        if audible != self._audible:
            self._audible = audible
            for _, player in self.voices:
                if player.source:
                    player.play() if audible else player.pause()

    def stop_all(self) -> None:
        self._drop(list(self.voices))

    @cached_property
    def _media(self) -> Any:
        from pyglet import media  # importing it opens the device, so a silent game never does

        return media

    def _play(self, command: Command) -> None:
        assert command.path
        audio, media = load_audio(command.path), self._media
        samples = audio.samples[:, :2]
        if not len(samples) or not (self._audible or command.loop):
            return
        self._drop([voice for voice in self.voices if not voice[1].source])
        self._drop([voice for voice in self.voices if not voice[1].loop][: -MAX_VOICES + 1])
        audio_format = media.codecs.AudioFormat(samples.shape[1], 16, audio.rate)
        source = media.codecs.base.StaticMemorySource(samples.tobytes(), audio_format)
        source.get_queue_source = lambda: source  # it is one player's own, and so needs no copy
        player = media.Player()
        player.volume, player.loop = command.volume, command.loop
        player.queue(source)
        if self._audible:
            player.play()
        self.voices.append((command.name, player))

    def _drop(self, voices: list[tuple[str, Any]]) -> None:
        for voice in voices:
            self.voices.remove(voice)
            voice[1].pause()
            voice[1].delete()
