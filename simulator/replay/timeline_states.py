"""The states of a `Timeline`. The head is the latest frame that its session has run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from simulator.replay.history import FrameRecord
from simulator.replay.playback import Playback

LONG_SEEK_SECONDS = 3  # a longer seek shows its time left, and offers a restart
MIN_SAMPLE_SECONDS = 0.25  # of seeking, before its speed is trusted


@dataclass(frozen=True)
class RestartPoint:
    """What launches a game at its current layer, with its current storage."""

    layer_name: str
    start: str | None  # as `--start` takes it; None for the game's usual first layers
    storage: dict[str, Any]


@dataclass(frozen=True)
class Live:
    """The player's input drives the game."""


@dataclass(frozen=True)
class Replaying:
    """A recording's input drives the game."""

    playback: Playback


@dataclass
class Seeking:
    """Recorded input is played as fast as possible until the head is at `target`."""

    playback: Playback
    target: int
    cursor: int  # the frame to show on arrival, which is before `target` when a rewound game is reloaded
    then_replay: bool  # otherwise the game goes live
    frozen_frame: FrameRecord  # shown meanwhile
    restart: RestartPoint
    timed_frames: int = 0
    timed_seconds: float = 0

    @property
    def seconds_left(self) -> float | None:
        """An estimate from the speed so far. None while the whole seek looks short."""
        if self.timed_seconds < MIN_SAMPLE_SECONDS or not self.timed_frames:
            return None
        left = (self.target - self.playback.frame) * self.timed_seconds / self.timed_frames
        return left if self.timed_seconds + left > LONG_SEEK_SECONDS else None


@dataclass(frozen=True)
class Crashed:
    """An exception stopped the game at the head. A reload takes up what it interrupted."""

    error: BaseException
    during: Live | Replaying | Seeking


@dataclass(frozen=True)
class Scrubbing:
    """An earlier frame is shown from the history, while the session waits at the head."""

    cursor: int
    at_head: Live | Replaying | Crashed


State = Live | Replaying | Seeking | Crashed | Scrubbing
