"""`AudibleChanges`: what a listener hears change in each frame, from the speaker's commands."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from engine.events import FRAME_RATE
from simulator.device.services.speaker import Command

STEPS = 1000  # to a unit of volume, pitch or pan
_ROUNDING = 0.5137  # not a half, so that no round number lies on the boundary between two steps


class Heard(NamedTuple):
    """How one play of a sound goes on from this frame.

    A checksum leaves out a field that has its default, so one that is added with a default changes no recording.
    """

    sound: str  # the digest of its file
    played: int  # the frames of it that have passed
    volume: float  # with its fade and the master volume; 0 once it is stopped, paused or muted
    loop: bool = False
    pitch: float = 1
    pan: float = 0


@dataclass(slots=True)
class _Play:
    command: Command  # that started it, with its volume of now
    start: int  # the frame at which it would have begun if it had never been paused
    frames: float  # its length
    paused_at: int | None = None


class AudibleChanges:
    """Only a frame's net change counts, however the game brought it about. A change to what is silent is none."""

    def __init__(self, duration: Callable[[Path], float], identify: Callable[[str, Path], str]) -> None:
        """`identify` gives the digest of a sound, from its name and its file."""
        self._duration = duration
        self._identify = identify
        self._plays: list[_Play] = []
        self._master_volume = 1.0

    def apply(self, frame: int, commands: Iterable[Command]) -> list[tuple[str, Heard]]:
        """Carry out one frame's commands. Returns each play that now sounds different, with its sound's name."""
        self._plays = [play for play in self._plays if play.paused_at is not None or frame < play.start + play.frames]
        names: dict[str, str] = {}
        before = self._audible(frame, names)
        for command in commands:
            self._apply(frame, command)
        after = self._audible(frame, names)
        changes = list((after - before).elements())
        altered = Counter((heard.sound, heard.played) for heard in changes)
        ended = Counter((heard.sound, heard.played) for heard in (before - after).elements())
        changes += [Heard(sound, played, 0) for sound, played in (ended - altered).elements()]
        return [(names[heard.sound], heard) for heard in changes]

    def _audible(self, frame: int, names: dict[str, str]) -> Counter[Heard]:
        audible = Counter[Heard]()
        for play in self._plays:
            command = play.command
            volume = _rounded(command.volume * command.gain * self._master_volume)
            if volume and play.paused_at is None and command.path:
                sound = self._identify(command.name, command.path)
                names[sound] = command.name
                heard = Heard(
                    sound=sound,
                    played=frame - play.start,
                    volume=volume,
                    loop=bool(command.loop),
                    pitch=_rounded(command.pitch),
                    pan=_rounded(command.pan),
                )
                audible[heard] += 1
        return audible

    def _apply(self, frame: int, command: Command) -> None:
        if command.action == "master_volume":
            self._master_volume = command.volume
        elif command.action == "play" and command.path:
            frames = math.inf if command.loop else self._duration(command.path) * FRAME_RATE / command.pitch
            self._plays.append(_Play(command, frame, frames))
        elif command.action == "stop":
            self._plays = [play for play in self._plays if not command.applies_to(play.command)]
        else:
            for play in self._plays:
                if command.applies_to(play.command):
                    _alter(play, frame, command)


def _rounded(value: float) -> float:
    return math.floor(value * STEPS + _ROUNDING) / STEPS


def _alter(play: _Play, frame: int, command: Command) -> None:
    if command.action == "volume":
        play.command = play.command._replace(volume=command.volume)
    elif command.action == "fade":
        play.command = play.command._replace(gain=command.gain)
    elif command.action == "tune":
        played = frame - play.start
        play.frames = played + (play.frames - played) * play.command.pitch / command.pitch
        play.command = play.command._replace(pitch=command.pitch, pan=command.pan)
    elif command.action == "pause" and play.paused_at is None:
        play.paused_at = frame
    elif command.action == "resume" and play.paused_at is not None:
        play.start += frame - play.paused_at
        play.paused_at = None
