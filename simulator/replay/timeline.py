"""`Timeline`: plays, replays, rewinds and reloads a game.

There is always one `session`, which has run up to the `head` frame. Looking at an earlier frame only reads the history.
To continue from there, or with new code, a new session is fed the recorded input up to that frame. Its recorder then
holds just that much, which is how the recording is cut.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol

from engine.errors import PocketsimError
from engine.events import FRAME_RATE, Event
from simulator.device.device import Device
from simulator.device.events import HardwareEvent, make_event
from simulator.device.launch_options import start_text_of
from simulator.recording.recording import Recording
from simulator.replay import history
from simulator.replay.history import FrameRecord, History
from simulator.replay.playback import DivergenceError, Playback
from simulator.session.error_report import error_report
from simulator.session.loop import PlayerInput
from simulator.session.observers import RunObserver
from simulator.session.session import Session

SLICE_SECONDS = 0.05  # of simulating, before the window gets its turn
SEEK_SLICE_SECONDS = 0.15  # longer, since each turn of the window delays the seek
CHECKED_FRAMES = 10 * FRAME_RATE  # at the end of a seek; no checksums are computed before them
LONG_SEEK_SECONDS = 3  # a longer seek shows its time left, and offers a restart
MIN_SAMPLE_SECONDS = 0.25  # of seeking, before its speed is trusted
# The events that do not interrupt a pause or a replay.
_PASSIVE = ("move", "up", "cancel", "key_up", "release_keys")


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


class Listener(Protocol):
    """What a timeline reports to."""

    def crashed(self, error: BaseException, live: bool) -> None:
        """The game raised. Unless it was `live`, its input is in a recording already."""

    def diverged(self, error: DivergenceError) -> None:
        """A frame differed from the recorded one."""

    def launching(self) -> None:
        """A live session is about to run its first code."""

    def went_live(self) -> None:
        """A session has begun to take the player's input."""


class _TimeSlice(RunObserver):
    """Ends a step at a deadline, so that the window gets its turn."""

    def __init__(self, session: Session, deadline: float, every: int = 1) -> None:
        self.every = every
        self._session = session
        self._deadline = deadline

    def on_frame(self, device: Device) -> None:
        if time.perf_counter() > self._deadline:
            self._session.stop()


class Timeline:
    """A game's frames, from a session or a playback that is not launched yet."""

    def __init__(self, source: Session | Playback, listener: Listener) -> None:
        self.state: State = Replaying(source) if isinstance(source, Playback) else Live()
        self.paused = False
        self.in_game = False  # the game's code is running
        self._player = PlayerInput()
        self._listener = listener
        self._next_finger = 0
        self._adopt(source.session if isinstance(source, Playback) else source)
        self._store = self.session.device.saved.store

    def launch(self) -> None:
        """Start the game."""
        if self.live:
            self.session.source = self._player
            self._listener.launching()
        with self._running_game():
            if isinstance(self.state, Replaying):
                self.state.playback.advance(0)
            else:
                self.session.launch()
            self.history.add(self.session.device)
        if self.live:
            self._listener.went_live()

    def close(self) -> None:
        """End the session. A game that is being played gets `on_terminate`."""
        if isinstance(self._at_head, Live):
            with self._running_game():
                self.session.quit()
        self._retire()

    # Position

    @property
    def head(self) -> int:
        """The latest frame that the session has run."""
        return self.session.device.frame

    @property
    def position(self) -> int:
        """The frame in view, or about to be."""
        return self.state.cursor if isinstance(self.state, Scrubbing | Seeking) else self.head

    @property
    def span(self) -> tuple[int, int]:
        """The first and last frames that `go_to` can reach."""
        source = self._input
        if not isinstance(source, Live) and self.replaying:
            return 0, source.playback.length
        if isinstance(self.state, Seeking):
            return max(self.state.target - history.FRAMES, 0), self.state.target
        return self.history.first, self.head

    @property
    def record(self) -> FrameRecord:
        """The frame to show."""
        if isinstance(self.state, Seeking):
            return self.state.frozen_frame
        return self.history[self.position]

    @property
    def live(self) -> bool:
        """Whether the next frame is the player's."""
        return isinstance(self.state, Live)

    @property
    def replaying(self) -> bool:
        """Whether a recording is being shown, which the player has not taken over."""
        source = self._input
        return source.then_replay if isinstance(source, Seeking) else isinstance(source, Replaying)

    @property
    def playback(self) -> Playback | None:
        """What plays the recording, while one is being shown."""
        source = self._input
        return source.playback if not isinstance(source, Live) and self.replaying else None

    @property
    def error(self) -> BaseException | None:
        """The exception that stopped the game at the head."""
        return self._at_head.error if isinstance(self._at_head, Crashed) else None

    def recording(self) -> Recording:
        """All of the input up to the head, or up to where the head is going."""
        source = self._input
        return source.playback.played if isinstance(source, Seeking) else self.session.recorder.snapshot()

    @property
    def _at_head(self) -> Live | Replaying | Seeking | Crashed:
        return self.state.at_head if isinstance(self.state, Scrubbing) else self.state

    @property
    def _input(self) -> Live | Replaying | Seeking:
        """Where the session's input comes from."""
        return self._at_head.during if isinstance(self._at_head, Crashed) else self._at_head

    # The player's input

    @property
    def queue(self) -> list[HardwareEvent]:
        """The events that wait for the next live frame."""
        return self._player.queue

    def new_finger(self) -> int:
        """An id that no finger of this session, or of the one that replaces it, has had."""
        self._next_finger = max(self._next_finger + 1, self.session.new_finger())
        return self._next_finger

    def send(self, kind: str, /, **data: Any) -> None:
        """Queue a hardware event. It takes over from a replay or a pause, at the frame in view."""
        event = make_event(kind, data)
        if not isinstance(self.state, Crashed):
            if kind not in _PASSIVE:
                self.take_over()
            self._player.queue.append(event)

    def fingers_alive(self) -> set[int]:
        """The player's fingers that the device has not cancelled."""
        waiting = {event.data["finger"] for event in self._player.queue if event.kind == "down"}
        return waiting | self.session.device.touch_screen.fingers.keys() if isinstance(self._at_head, Live) else waiting

    # Moving in time

    def go_to(self, frame: int) -> None:
        """Pause at a frame."""
        self.paused = True
        state = self._at_head
        first, last = self.span
        frame = min(max(frame, first), self.head if self.error else last)
        if isinstance(state, Seeking):
            if state.then_replay and frame > self.head:
                state.target = frame
                state.cursor = frame
            elif state.then_replay:
                self._seek_from_launch(frame, frame, then_replay=True)
        elif frame in self.history:
            self.state = state if frame == self.head else Scrubbing(frame, state)
        elif frame > self.head and isinstance(state, Replaying):
            self.state = Seeking(
                playback=state.playback,
                target=frame,
                cursor=frame,
                then_replay=True,
                frozen_frame=self.record,
                restart=self._restart_point(),
            )
        else:
            self._seek_from_launch(frame, frame, then_replay=True)

    def scrub(self, fraction: float) -> None:
        """Pause at a fraction of the span."""
        first, last = self.span
        self.go_to(round(first + fraction * (last - first)))

    def step_by(self, frames: int) -> None:
        """Pause, and move. Past the head of a live game these are new frames."""
        beyond = self.position + frames - self.head
        self.go_to(self.position + frames)
        if beyond > 0 and self.live:
            self._step_live(beyond, float("inf"))

    def play(self) -> None:
        """Continue from the frame in view. A replay that has ended starts again."""
        if not self.replaying:
            self.take_over()
        elif self.position == self.span[1] and not self.error:
            self.go_to(0)
        self.paused = False

    def take_over(self) -> None:
        """Give the game to the player at the frame in view, and drop what came after."""
        state = self.state
        self.paused = False
        if isinstance(state, Replaying):
            self._go_live(state.playback)
        elif isinstance(state, Seeking) and state.cursor >= self.head:
            state.target = state.cursor
            state.then_replay = False
        elif isinstance(state, Scrubbing | Seeking):
            self._seek_from_launch(state.cursor, state.cursor, then_replay=False)

    def reload(self) -> None:
        """Launch the game's files as they are now, and return to the frame in view."""
        source = self._input
        if isinstance(source, Live) and self.session.device.game is None:  # it never loaded, nor read its storage
            self.relaunch()
            return
        target = source.target if isinstance(source, Seeking) else self.head
        cursor = source.cursor if isinstance(source, Seeking) else self.head
        if isinstance(self.state, Scrubbing):
            cursor = self.state.cursor
        self._seek_from_launch(target, cursor, then_replay=self.replaying, same_code=False)

    def relaunch(self, **changes: Any) -> None:
        """End the game, and begin a new recording of it with its storage and these launch options."""
        source = self._input
        self.close()
        values = source.restart.storage if isinstance(source, Seeking) else self.session.device.saved.values
        self._adopt(Session(self.session.app.source, self.session.options, storage=self._store or values, **changes))
        self.state = Live()
        self.paused = False
        self._player.queue = []
        self.launch()

    def advance(self, steps: int) -> None:
        """Take up to `steps` frames, or work towards the target of a seek."""
        state = self.state
        deadline = time.perf_counter() + SLICE_SECONDS
        if isinstance(state, Seeking):
            self._seek(state)
        elif self.paused or not steps:
            return
        elif isinstance(state, Scrubbing):
            cursor = state.cursor + steps
            self.state = Scrubbing(cursor, state.at_head) if cursor < self.head else state.at_head
        elif isinstance(state, Replaying):
            self._play_back(state.playback, self.head + steps, deadline)
            self.paused = self.paused or state.playback.done
        elif isinstance(state, Live):
            self._step_live(steps, deadline)

    def _step_live(self, steps: int, deadline: float) -> None:
        session = self.session
        with self._running_game(), session.observed_by(self.history, _TimeSlice(session, deadline)):
            session.step(steps)

    def _play_back(self, playback: Playback, target: int, deadline: float) -> None:
        with self._running_game():
            if not self.head:
                playback.advance(0)  # launches the game
                self.history.add(self.session.device)
            while self.head < target and not playback.done:
                try:
                    self._play_towards(playback, target, deadline)
                except DivergenceError as error:
                    if self.replaying:
                        target = self.head
                        self.paused = True
                        self.state = Replaying(playback)
                    self._listener.diverged(error)
                if playback.done or self.head >= target:
                    self.history.add(self.session.device)
                if time.perf_counter() > deadline:
                    break

    def _play_towards(self, playback: Playback, target: int, deadline: float) -> None:
        too_early = target - history.FRAMES - self.head - 1  # frames that the history would not keep
        if too_early > 0:
            playback.advance(too_early, observers=[_TimeSlice(self.session, deadline, every=FRAME_RATE)])
        else:
            playback.advance(target - self.head, observers=[self.history, _TimeSlice(self.session, deadline)])

    def _seek(self, seek: Seeking) -> None:
        first = self.head
        started = time.perf_counter()
        self._play_back(seek.playback, seek.target, started + SEEK_SLICE_SECONDS)
        if first:  # the first slice also loads the game
            seek.timed_frames += self.head - first
            seek.timed_seconds += time.perf_counter() - started
        if self.state is not seek or (self.head < seek.target and not seek.playback.done):
            return
        if not seek.then_replay:
            self._go_live(seek.playback)
        at_head = Replaying(seek.playback) if seek.then_replay else Live()
        self.state = Scrubbing(max(seek.cursor, self.history.first), at_head) if seek.cursor < self.head else at_head

    def _seek_from_launch(self, target: int, cursor: int, *, then_replay: bool, same_code: bool = True) -> None:
        source = self._input
        shown = self.record
        restart = self._restart_point()
        recording = self.recording() if isinstance(source, Live) else source.playback.played
        verify = same_code and (isinstance(source, Live) or source.playback.verify)
        # A replay's exit code vouches for every frame, so only it is checked from the start.
        check_from = 0 if then_replay and verify else max(target - CHECKED_FRAMES, 0)
        playback = Playback(
            recording,
            game=self.session.app.source,
            verify=verify,
            checksums="copy" if verify else "skip",
            check_from=check_from,
        )
        self._retire()
        self._adopt(playback.session)
        self.state = Seeking(
            playback=playback,
            target=target,
            cursor=cursor,
            then_replay=then_replay,
            frozen_frame=shown,
            restart=restart,
        )

    def _restart_point(self) -> RestartPoint:
        """At the topmost layer that hides all below it, since those above it are overlays, such as a pause menu."""
        if isinstance(self._input, Seeking):
            return self._input.restart
        device = self.session.device
        layers = device.scene.layers
        for layer in reversed(layers):
            if layer.blocks & Event.RENDER or layer is layers[0]:
                start = start_text_of(layer.layer)
                if start:
                    return RestartPoint(layer.name, start, device.saved.values)
        return RestartPoint("the first layer", None, device.saved.values)

    def _adopt(self, session: Session) -> None:
        self.session = session
        self.history = History()
        self.history.add(session.device)

    def _retire(self) -> None:
        source = self._input
        if not isinstance(source, Live):
            source.playback.close()
        with suppress(PocketsimError):  # what it stored may be the very fault that it crashed on
            self.session.close()

    def _go_live(self, playback: Playback) -> None:
        playback.close()
        device = self.session.device
        self.session.source = self._player
        self.state = Live()
        device.saved.attach(self._store, device.game)
        self._player.queue[:0] = [make_event("cancel", {"finger": finger}) for finger in device.touch_screen.fingers]
        if device.keys.is_pushed:
            self._player.queue.insert(0, make_event("release_keys", {}))
        self._listener.went_live()

    @contextmanager
    def _running_game(self) -> Iterator[None]:
        self.in_game = True
        try:
            with self.session.running_game():
                yield
        except (Exception, KeyboardInterrupt) as error:
            self.state = Crashed(error, self._input)
            self._player.queue = []
            self.history.add(self.session.device, error_report(error))
            self.session.recorder.stop_streaming()
            self._listener.crashed(error, live=isinstance(self._input, Live))
        finally:
            self.in_game = False
