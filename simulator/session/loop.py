"""`RunLoop`: the one place where frames are run. Input comes from a source, and observers watch."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from engine.errors import UsageError
from engine.frame.display_list import DisplayList
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.session import watchdog
from simulator.session.observers import RunObserver

# A mouse may report a thousand times a second. Within a frame only moves this far apart are kept, with the last.
MOVE_SPACING = 8


class InputSource:
    """Where a run's input comes from. This one has none of its own: a test or a tool calls `send` between steps."""

    is_live = False
    """Whether a player is playing now. Only then may an effect, such as a request, leave the device."""

    @property
    def is_recorded(self) -> bool:
        """Whether it feeds events that are no player's. They are an earlier run's, and hold the network's replies."""
        return not self.is_live and type(self).feed is not InputSource.feed

    def feed(self, loop: RunLoop) -> float:
        """Send the events of the next frame. Returns the frame after which to be asked again.

        It is also asked at the start of each `step`.
        """
        return math.inf


class PlayerInput(InputSource):
    """A player's events, which a window or a page queues as they come."""

    is_live = True

    def __init__(self) -> None:
        self.queue: list[HardwareEvent] = []

    def feed(self, loop: RunLoop) -> float:
        events = _without_small_moves(self.queue)
        self.queue = []
        for event in events:
            loop.send_event(event)
        return math.inf


def _without_small_moves(events: list[HardwareEvent]) -> list[HardwareEvent]:
    """The events without the moves that add nothing to a finger's path."""
    kept: list[HardwareEvent] = []
    ahead: dict[int, tuple[float, float]] = {}  # where each finger is kept next
    for event in reversed(events):
        if event.kind == "move":
            finger = event.data["finger"]
            point = (event.data["x"], event.data["y"])
            if finger in ahead and math.dist(point, ahead[finger]) < MOVE_SPACING:
                continue
            ahead[finger] = point
        kept.append(event)
    return kept[::-1]


class RunLoop:
    """Runs a device's game. Observers are told in the order in which they were added."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.source = InputSource()
        self.is_watched = True
        """Whether a stuck frame raises an error even outside any `watchdog.frame_timeout` block."""
        self._observers: list[RunObserver] = []
        self._on_events: list[Callable[[Sequence[HardwareEvent]], None]] = []
        self._on_frame: list[tuple[int, Callable[[Device], None]]] = []
        self._last_frame = 0  # of the step in progress
        self._next_finger = 0
        self._in_game = False

    @property
    def source(self) -> InputSource:
        """Where the input comes from."""
        return self._source

    @source.setter
    def source(self, source: InputSource) -> None:
        self._source = source
        self.device.is_live = source.is_live
        self.device.is_replaying = source.is_recorded

    @property
    def is_live(self) -> bool:
        """Whether the frame in progress is a player's, and not a test's, a replay's, a rewind's or a reload's."""
        return self.source.is_live

    # Observers

    def add_observer(self, observer: RunObserver) -> None:
        """Tell this observer of all that happens from the next `step` on."""
        self._observers.append(observer)
        self._collect_hooks()

    def remove_observer(self, observer: RunObserver) -> None:
        """Tell it no more, from the next `step` on."""
        self._observers.remove(observer)
        self._collect_hooks()

    @contextmanager
    def observed_by(self, *observers: RunObserver) -> Iterator[None]:
        """Add observers for the length of a block."""
        for observer in observers:
            self.add_observer(observer)
        try:
            yield
        finally:
            for observer in observers:
                self.remove_observer(observer)

    def _collect_hooks(self) -> None:
        self._on_events = []
        self._on_frame = []
        for observer in self._observers:
            if type(observer).on_events is not RunObserver.on_events:
                self._on_events.append(observer.on_events)
            if type(observer).on_frame is not RunObserver.on_frame:
                self._on_frame.append((observer.every, observer.on_frame))

    # Input

    @contextmanager
    def sending_recorded_events(self) -> Iterator[None]:
        """For a caller that sends an earlier run's events itself. They hold the network's replies, so no route does."""
        self.device.is_replaying = True
        try:
            yield
        finally:
            self.device.is_replaying = self.source.is_recorded

    def new_finger(self) -> int:
        """An id that no finger of this run has had."""
        self._next_finger += 1
        return self._next_finger - 1

    def send(self, kind: str, /, **data: Any) -> None:
        """Check a hardware event, and queue it for the next frame."""
        self.send_event(make_event(kind, data))

    def send_event(self, event: HardwareEvent) -> None:
        """Queue an event that is already checked."""
        if event.kind == "redraw":
            self.current_frame()
            return
        if event.kind == "down":
            self._next_finger = max(self._next_finger, event.data["finger"] + 1)
        self.device.send(event)

    # Running

    def step(self, frames: int = 1) -> None:
        """Run this many frames. Once the game has ended, only a queued event makes a frame pass."""
        self._run(self._run_frames, frames)

    def stop(self) -> None:
        """End the `step` in progress, once every observer has seen the current frame."""
        self._last_frame = self.device.frame

    def current_frame(self) -> DisplayList:
        """The latest frame. Before the first step the game is asked to draw, which observers see as an event."""
        device = self.device
        if device.display_list is None:
            for on_events in self._on_events:
                on_events([HardwareEvent("redraw", {})])
            self._run(self._call_game, device.redraw)
        return device.display_list or device.blank_frame()

    @contextmanager
    def running_game(self) -> Iterator[None]:
        """Give the game its own global generators. Wrapping many steps in this swaps them only once."""
        is_outermost = self._enter()
        try:
            yield
        finally:
            if is_outermost:
                self._leave()

    def _run(self, work: Callable[[Any], None], argument: object) -> None:
        """Do work that runs the game's code: with its generators, under the watchdog, and keeping what it stored."""
        is_outermost = self._enter()
        watch = watchdog.start(self.device, by_default=self.is_watched)
        try:
            work(argument)
        except BaseException:
            self.device.saved.rescue()
            raise
        finally:
            watchdog.finish(watch)
            if is_outermost:
                self._leave()

    def _run_frames(self, frames: int) -> None:
        device = self.device
        frame_hooks = self._on_frame
        frame = device.frame
        input_due: float = frame
        self._last_frame = frame + frames
        while frame < self._last_frame:
            if frame >= input_due:
                input_due = self.source.feed(self)
            if device.pending:
                for on_events in self._on_events:
                    on_events(device.pending)
            elif device.runtime is None:
                break
            self._call_game(device.step)
            frame = device.frame
            for every, on_frame in frame_hooks:
                if frame % every == 0:
                    on_frame(device)

    def _call_game(self, action: Callable[[], None]) -> None:
        try:
            action()
        except BaseException as error:
            stuck = watchdog.stuck_error(error)
            for observer in self._observers:
                observer.on_crash(self.device, stuck or error)
            if stuck:
                raise stuck from None
            raise

    def _enter(self) -> bool:
        """Returns whether this is the outermost call, which must `_leave`."""
        runtime = self.device.runtime
        if runtime and runtime.busy:
            raise UsageError("A simulator cannot be stepped from inside its own game's handlers.")
        if self._in_game:
            return False
        self._in_game = True
        self.device.app.enter()
        self.device.randomness.swap()
        return True

    def _leave(self) -> None:
        self._in_game = False
        self.device.randomness.swap()
        self.device.app.leave()
