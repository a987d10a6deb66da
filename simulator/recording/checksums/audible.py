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


@dataclass(slots=True, eq=False)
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
        touched: dict[_Play, Heard | None] = {}  # how each sounded before. No other play can have changed
        for command in commands:
            self._apply(frame, command, touched)
        before = {play: heard for play, heard in touched.items() if heard}
        after = {play: heard for play in self._plays if play in touched and (heard := self._heard(play, frame))}
        names = {heard.sound: play.command.name for play, heard in (before | after).items()}
        changes = _net_changes(Counter(before.values()), Counter(after.values()))
        return [(names[heard.sound], heard) for heard in changes]

    def _heard(self, play: _Play, frame: int) -> Heard | None:
        command = play.command
        volume = _rounded(command.volume * command.gain * self._master_volume)
        if not volume or play.paused_at is not None or not command.path:
            return None
        return Heard(
            sound=self._identify(command.name, command.path),
            played=frame - play.start,
            volume=volume,
            loop=bool(command.loop),
            pitch=_rounded(command.pitch),
            pan=_rounded(command.pan),
        )

    def _apply(self, frame: int, command: Command, touched: dict[_Play, Heard | None]) -> None:
        if command.action == "play" and command.path:
            frames = math.inf if command.loop else self._duration(command.path) * FRAME_RATE / command.pitch
            play = _Play(command, frame, frames)
            self._plays.append(play)
            touched[play] = None
            return
        is_for_all = command.action == "master_volume"
        for play in self._plays:
            if is_for_all or command.applies_to(play.command):
                if play not in touched:
                    touched[play] = self._heard(play, frame)
                _alter(play, frame, command)
        if is_for_all:
            self._master_volume = command.volume
        elif command.action == "stop":
            self._plays = [play for play in self._plays if not command.applies_to(play.command)]


def _net_changes(before: Counter[Heard], after: Counter[Heard]) -> list[Heard]:
    """What is newly heard, and at volume 0 what is heard no more."""
    changes = list((after - before).elements())
    altered = Counter((heard.sound, heard.played) for heard in changes)
    ended = Counter((heard.sound, heard.played) for heard in (before - after).elements())
    return changes + [Heard(sound, played, 0) for sound, played in (ended - altered).elements()]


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
