"""A tour of a game's screens that can be repeated on any device and in any orientation.

A layout that fills the screen puts its buttons somewhere else on each device. So each touch is remembered by the
control or the drawn item that it landed on, and is aimed at the same part of that thing again.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from engine.frame.scene import Locator, outline_of
from engine.geometry.vectors import Rect
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.replay.other_device import Areas, FingerMover, Panel
from simulator.session.loop import InputSource, RunLoop
from simulator.session.observers import RunObserver
from simulator.session.session import Session
from simulator.tools.audit.sampler import MAX_SCREENS, SAMPLE_FRAMES, SETTLE_FRAMES, STILL_SAMPLES, ScreenSampler, Visit

BRIEF_FRAMES = (STILL_SAMPLES + 1) * SAMPLE_FRAMES  # a screen that never stays so long cannot be audited in passing


class TouchTarget(NamedTuple):
    """What a finger landed on, and where that was."""

    locator: Locator
    outline: Rect


class TourEvent(NamedTuple):
    """One event, with all that is needed to repeat it on another screen."""

    frame: int  # how many frames ran before it
    event: HardwareEvent
    panel: Panel
    target: TouchTarget | None  # of a finger that comes down on something


class Tour:
    """Notes the events that a device gets."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.events: list[TourEvent] = []
        device.event_listeners.append(self._note)

    def _note(self, event: HardwareEvent | None) -> None:
        if event is None or event.type.changes_screen:  # each repeat keeps to one screen size
            return
        device = self._device
        target = self._target_of(event) if event.kind == "down" else None
        self.events.append(TourEvent(device.frame - 1, event, Panel(device.profile, device.mapping), target))

    def _target_of(self, event: HardwareEvent) -> TouchTarget | None:
        scene = self._device.scene
        thing = scene.thing_at(self._device.mapping.to_game(event.data["x"], event.data["y"]))
        if thing is None:
            return None
        return TouchTarget(scene.locator(thing), outline_of(thing))


class TourInput(InputSource):
    """Turns a tour's events into the events of one device."""

    def __init__(self, device: Device, events: Sequence[TourEvent]) -> None:
        self._device = device
        self._waiting = deque(events)
        self._fingers = FingerMover()

    def feed(self, loop: RunLoop) -> float:
        device = self._device
        while self._waiting:
            # No frame passes while the game has ended, so the event that starts it again cannot wait for its own.
            is_stalled = not device.running and not device.pending
            if self._waiting[0].frame > device.frame and not is_stalled:
                break
            for event in self._events_for(self._waiting.popleft()):
                loop.send_event(event)
        return device.frame + 1

    def _events_for(self, noted: TourEvent) -> list[HardwareEvent]:
        device = self._device
        data = noted.event.type.turned(noted.event.data, noted.panel.mapping.orientation, device.orientation)
        event = make_event(noted.event.kind, data)
        areas = self._find_again(noted) if noted.event.kind == "down" else None
        here = Panel(device.profile, device.mapping)
        return self._fingers.move(event, noted.panel, here, device.keyboard, areas)

    def _find_again(self, noted: TourEvent) -> Areas:
        """Where the target was and where it is; or the two viewports, if it is not drawn here."""
        if noted.target:
            thing = self._device.scene.locate(noted.target.locator)
            if thing is not None:
                return Areas(noted.target.outline, outline_of(thing))
        return Areas(noted.panel.mapping.viewport, self._device.viewport)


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

    def __init__(self, new_session: Callable[[], Session], events: Sequence[TourEvent]) -> None:
        self._new_session = new_session
        self._events = events
        self.visits: dict[str, Visit] = {}
        self.frames_run = 0
        """After an exception, how many frames ran before the one that raised it."""

    def play(self, length: int) -> None:
        """Play the whole tour. A test's recording may leave a screen at once, so play up to each such one again."""
        brief = BriefScreens()
        self._play_and_wait(length, ScreenSampler(self.visits), brief)
        starts = [frame for frame in brief.first_frames() if frame < length]
        for frame in starts[:MAX_SCREENS]:
            self._play_and_wait(frame, ScreenSampler(self.visits, after_frame=frame))

    def _play_and_wait(self, length: int, sampler: ScreenSampler, brief: BriefScreens | None = None) -> None:
        """Play so much of the tour, and let its last screen settle."""
        with closing(self._new_session()) as session:
            device = session.device
            session.source = TourInput(device, [noted for noted in self._events if noted.frame < length])
            session.add_observer(sampler)
            try:
                session.launch()
                if brief:
                    brief.on_frame(device)  # the first screen may go in the first frame
                    session.add_observer(brief)
                session.step(length + SETTLE_FRAMES)
            finally:
                self.frames_run = max(device.frame - 1, 0)
