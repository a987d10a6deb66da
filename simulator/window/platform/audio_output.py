"""Plays the commands of the device's speaker through pyglet. A machine with no audio device stays silent."""

from __future__ import annotations

import os
import sys
import warnings
from dataclasses import dataclass
from typing import Any

from engine.errors import PocketsimWarning
from simulator.device.services.speaker import Command

MAX_VOICES = 32


@dataclass(eq=False)
class Voice:
    """One sound that is playing."""

    command: Command
    player: Any
    source: Any
    paused: bool = False  # by the game


def _open_device() -> None:
    """Choose pyglet's driver. With no sound card, ALSA and OpenAL write errors straight to the process's stderr."""
    sys.stderr.flush()
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        from pyglet import media

        media.get_audio_driver()
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


class AudioOutput:
    """The host's audio. Unless `enabled`, the audio device is never opened."""

    def __init__(self, enabled: bool = True) -> None:
        self.voices: list[Voice] = []  # oldest first
        self._enabled = enabled
        self._is_open = False
        self._master_volume = 1.0
        self._paused = False

    def handle(self, command: Command) -> None:
        """Carry out one of the speaker's commands."""
        if not self._enabled:
            return
        own = [voice for voice in self.voices if command.applies_to(voice.command)]
        try:
            if command.action == "play":
                self._play(command)
            elif command.action == "stop":
                self._remove(own)
            elif command.action == "volume":
                for voice in own:
                    if voice.command.loop == command.loop:
                        voice.command = voice.command._replace(volume=command.volume)
            elif command.action == "fade":
                for voice in own:
                    voice.command = voice.command._replace(gain=command.gain)
            elif command.action == "tune":
                for voice in own:
                    voice.source.tune(command.pitch, command.pan)
            elif command.action == "master_volume":
                self._master_volume = command.volume
            elif command.action in ("pause", "resume"):
                for voice in own:
                    voice.paused = command.action == "pause"
            self._update_players()
        except Exception as error:  # a driver's fault is not the game's
            self._enabled = False
            self.voices = []
            warnings.warn(f"Cannot play {command.name!r}, so sound is off: {error}", PocketsimWarning, stacklevel=1)

    def set_paused(self, paused: bool) -> None:
        """Hold every sound where it is while the window holds the game."""
        if paused != self._paused:
            self._paused = paused
            self._update_players()

    def reset(self) -> None:
        """Stop every sound, and forget the game's settings."""
        self._remove(list(self.voices))
        self._master_volume = 1.0
        self._paused = False

    def _play(self, command: Command) -> None:
        if not self._is_open:
            _open_device()  # only now, so that a silent game never does
            self._is_open = True
        from simulator.window.platform.audio_source import player_for, source_for  # importing it opens the device

        if command.path and (command.loop or not self._paused):
            self._remove([voice for voice in self.voices if not voice.player.source])
            self._remove([voice for voice in self.voices if not voice.command.loop][: -MAX_VOICES + 1])
            source = source_for(command.path, command.loop)
            if source:
                source.tune(command.pitch, command.pan)
                self.voices.append(Voice(command, player_for(source), source))

    def _update_players(self) -> None:
        for voice in self.voices:
            player = voice.player
            is_paused = voice.paused or self._paused
            volume = voice.command.volume * voice.command.gain * self._master_volume
            if player.volume != volume:
                player.volume = volume
            if is_paused and player.playing:
                player.pause()
            elif not is_paused and not player.playing and player.source:
                player.play()

    def _remove(self, voices: list[Voice]) -> None:
        for voice in voices:
            self.voices.remove(voice)
            voice.player.pause()
            voice.player.delete()
