"""A tour of a game's screens that can be repeated on any device and in any orientation.

A layout that fills the screen puts its buttons somewhere else on each device, so each touch follows its target.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import closing

from engine.events import FRAME_RATE
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.recording.format import EventLine
from simulator.replay.follower import Follower, JourneyError
from simulator.replay.journey import Journey
from simulator.session.observers import RunObserver
from simulator.session.session import Session
from simulator.tools.audit.sampler import LAST_FRAMES, MAX_SCREENS, SAMPLE_FRAMES, STILL_SAMPLES, ScreenSampler, Visit

PATIENCE = 2 * FRAME_RATE  # the game is the same, so only a list that is still moving needs waiting for
BRIEF_FRAMES = (STILL_SAMPLES + 1) * SAMPLE_FRAMES  # a screen that never stays so long cannot be audited in passing


class Orientations(RunObserver):
    """Notes how the interface was turned at each event, so that a tilt can be turned with it."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._at_frame: dict[int, str] = {}

    def on_events(self, events: Sequence[HardwareEvent]) -> None:
        self._at_frame[self._device.frame] = self._device.orientation

    def turned(self, journey: Journey, orientation: str) -> Journey:
        """The journey as it would be made in one orientation, on a screen that never changes."""

        def turn(line: EventLine) -> HardwareEvent | None:
            kind = line.event.type
            if kind.changes_screen:
                return None
            before = self._at_frame.get(line.frame, orientation)
            return make_event(line.event.kind, kind.turned(line.event.data, before, orientation))

        return journey.with_events(turn)


class BriefScreens(RunObserver):
    """Notes the stacks of layers that never stay long enough to be audited."""

    def __init__(self) -> None:
        self._first_frames: dict[tuple[str, ...], int] = {}
        self._lasting: set[tuple[str, ...]] = set()
        self._shown: tuple[str, ...] = ()
        self._since = 0

    def on_frame(self, device: Device) -> None:
        stack = tuple(layer.name for layer in device.scene.staying_layers)
        if stack != self._shown:
            self._shown = stack
            self._since = device.frame
            self._first_frames.setdefault(stack, device.frame)
        elif device.frame - self._since >= BRIEF_FRAMES:
            self._lasting.add(stack)

    def first_frames(self) -> list[int]:
        """The frame at which each of them first came."""
        return [frame for stack, frame in self._first_frames.items() if stack and stack not in self._lasting]


class Repeat:
    """A tour on one variant. `new_session` makes an unlaunched session. `visits` outlives an exception."""

    def __init__(self, new_session: Callable[[], Session], journey: Journey) -> None:
        self._new_session = new_session
        self._journey = journey
        self.problem: JourneyError | None = None
        """Where the tour first went another way on this variant."""
        self.visits: dict[str, Visit] = {}
        self.frames_run = 0
        """After an exception, how many frames ran before the one that raised it."""

    def play(self, until: float) -> None:
        """Play the tour up to a frame. A recording may leave a screen at once, so play up to each such one again."""
        brief = BriefScreens()
        follower = self._play_and_wait(until, ScreenSampler(self.visits), brief)
        self.problem = follower.problem
        starts = [frame for frame in brief.first_frames() if frame < min(until, follower.length)]
        for frame in starts[:MAX_SCREENS]:
            self._play_and_wait(frame, ScreenSampler(self.visits, after_frame=frame))

    def _play_and_wait(self, until: float, sampler: ScreenSampler, brief: BriefScreens | None = None) -> Follower:
        """Play so much of the tour, and let its last screen settle."""
        with closing(self._new_session()) as session:
            device = session.device
            follower = Follower(session, self._journey, is_other_screen=True, patience=PATIENCE)
            session.add_observer(sampler)
            try:
                session.launch()
                if brief:
                    brief.on_frame(device)  # the first screen may go in the first frame
                    session.add_observer(brief)
                follower.play(keeps_going=True, until=until)
                session.step(LAST_FRAMES)
            finally:
                self.frames_run = max(device.frame - 1, 0)
        return follower
