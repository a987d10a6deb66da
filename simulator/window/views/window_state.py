"""`WindowState`: all that the window's drawing reads, as one value."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Vec
from simulator.replay.history import FrameRecord
from simulator.replay.timeline import Scrubbing, Seeking, Timeline
from simulator.window.input.controls import Markers
from simulator.window.views.stage import Layout


@dataclass(frozen=True)
class SeekProgress:
    """How far a seek has come."""

    fraction: float
    seconds_left: float | None  # known only for a long seek
    restart_at: str  # the layer that Enter would restart at


@dataclass(frozen=True)
class TimelineStatus:
    """Where a timeline is, and what it is doing."""

    position: int
    span: tuple[int, int]
    stopped: bool  # paused or crashed
    paused: bool
    replaying: bool
    rewound: bool
    seek: SeekProgress | None

    @classmethod
    def of(cls, timeline: Timeline) -> TimelineStatus:
        """The status as it is now."""
        state = timeline.state
        seek = None
        if isinstance(state, Seeking):
            seek = SeekProgress(timeline.head / max(state.target, 1), state.seconds_left, state.restart.layer_name)
        rewound = isinstance(state, Scrubbing) or (isinstance(state, Seeking) and state.cursor < state.target)
        stopped = timeline.paused or timeline.error is not None
        return cls(timeline.position, timeline.span, stopped, timeline.paused, timeline.replaying, rewound, seek)


@dataclass(frozen=True)
class WindowState:
    """A snapshot of the application, which the drawing functions read and cannot change."""

    layout: Layout
    resting_zoom: float
    shake_offset: float
    record: FrameRecord
    screen: ScreenMapping  # of the contents of the device's screen, in points
    status: TimelineStatus
    speed: float
    tilt: Vec | None  # None unless the game is live
    keys: Mapping[str, Vec]  # of `--key`
    taken_keys: Collection[str]  # those, and the commands' keys that the game uses
    markers: Markers | None  # None unless the screen shows the game
    active: frozenset[str]  # the commands whose panel or mode is on
