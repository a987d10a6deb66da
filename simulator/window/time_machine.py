"""`TimeMachine`: a game that is played, replayed, rewound and reloaded.

There is always one `session`, which has run up to the `head` frame. Looking at an earlier frame only moves the
`cursor` through the history. To play on from there, or with new code, a new session is fed the recorded input until
it reaches a `goal`; its own recorder then holds just that much, which is how the recording gets cut.
"""

from __future__ import annotations

import contextlib
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from engine.errors import PocketsimError
from engine.events import FRAME_RATE
from simulator.device.events import HardwareEvent, make_event
from simulator.driver.playback import DivergenceError, Playback
from simulator.driver.report import describe
from simulator.driver.session import Session
from simulator.recording.reader import Recording
from simulator.window import history
from simulator.window.event_queue import thinned
from simulator.window.history import History, Moment

SLICE_SECONDS = 0.05  # of simulating, before the window gets its turn
_PASSIVE = ("move", "up", "cancel")  # the events that do not interrupt a pause or a replay


class Listener(Protocol):
    def crashed(self, error: Exception, live: bool) -> None: ...

    def diverged(self, error: DivergenceError) -> None: ...

    def went_live(self) -> None: ...


class TimeMachine:
    """It starts from a session or a playback that is not launched yet. `record` is a file to keep up to date."""

    def __init__(self, source: Session | Playback, listener: Listener, record: Path | None = None) -> None:
        self._listener, self._record = listener, record
        self._playback = source if isinstance(source, Playback) else None
        self.session = source.session if isinstance(source, Playback) else source
        self.replaying = self._playback is not None
        self.paused = False
        self.cursor: int | None = None
        self.goal: int | None = None
        self.error: Exception | None = None  # that stopped the session at its head
        self.queue: list[HardwareEvent] = []
        self.history = History()
        self._latest = self.history.note(self.session.device)
        self._still: Moment | None = None  # shown while the game is simulated again
        self._script: Recording | None = self._playback.recording if self._playback else None
        self._verify = self._playback.verify if self._playback else True
        self._original: Session | None = None  # whose recording is the script
        self._unreached = 0  # a goal that a crash kept us from
        self._storage_path = self.session.device.saved.path
        self._next_finger = 0
        self._scratch = tempfile.TemporaryDirectory(prefix="pocketsim-")

    def launch(self) -> None:
        with self._running_game():
            self._playback.advance(0) if self._playback else self.session.launch()
            self._note()
        if self._record and not self.error:
            self.session.recorder.stream_to(self._record)

    # Where we are

    @property
    def head(self) -> int:
        return self.session.device.frame

    @property
    def position(self) -> int:
        return next(frame for frame in (self.cursor, self.goal, self.head) if frame is not None)

    @property
    def span(self) -> tuple[int, int]:
        """The frames that `go_to` can reach."""
        if self.replaying and self._script:
            return 0, self._script.length
        return (self.history.first, self.head) if self.goal is None else (max(self.goal - history.FRAMES, 0), self.goal)

    @property
    def moment(self) -> Moment:
        """What to show."""
        return self._still or (self._latest if self.cursor is None else self.history[self.cursor])

    @property
    def live(self) -> bool:
        """Whether the next frame is the player's."""
        return self._playback is None and self.cursor is None and self.error is None

    @property
    def recorded(self) -> Session:
        """The session that holds all of the input so far."""
        return self._original or self.session

    # The player's hands

    def new_finger(self) -> int:
        self._next_finger = max(self._next_finger + 1, self.session.new_finger())
        return self._next_finger

    def send(self, kind: str, /, **data: Any) -> None:
        """An event takes over from a replay or a pause, at the frame in view."""
        event = make_event(kind, data)
        if self.error and self.cursor is None:
            return
        if kind not in _PASSIVE:
            self.take_over()
        self.queue.append(event)

    def fingers_alive(self) -> set[int]:
        waiting = {event.data["finger"] for event in self.queue if event.kind == "down"}
        return waiting if self._playback or self.error else waiting | self.session.device.touch_screen.fingers.keys()

    # Moving in time

    def go_to(self, frame: int) -> None:
        """Pause there."""
        self.paused = True
        if self.goal is not None and not self.replaying:
            return
        first, last = self.span
        frame = min(max(frame, first), self.head if self.error else last)
        if frame in self.history:
            self.cursor, self.goal, self._still = None if frame == self.head else frame, None, None
        elif frame > self.head:
            self.cursor, self.goal = None, frame
        else:
            self._start_again(frame)

    def step_by(self, frames: int) -> None:
        """Pause, and move. Past the head of a live game these are new frames."""
        beyond = self.position + frames - self.head
        self.go_to(self.position + frames)
        if beyond > 0 and self.live:
            self._step_live(beyond, float("inf"))

    def play(self) -> None:
        if self.replaying and self.position == self.span[1] and not self.error:
            self.go_to(0)
        elif not self.replaying and self.cursor is not None:
            self._start_again(self.cursor)
        self.paused = False

    def take_over(self) -> None:
        if self.replaying:
            self.replaying = False
            if self.cursor is None and self.goal is None and not self.error:
                self._go_live()
        self.play()

    def reload(self) -> None:
        """Launch the game's files as they are now, and come back to the same moment."""
        cursor, self._verify = self.cursor, False
        self._start_again(max(self.head if self.goal is None else self.goal, self._unreached))
        self.cursor = cursor

    def advance(self, steps: int) -> None:
        """Take up to `steps`, or work towards the goal."""
        deadline = time.perf_counter() + SLICE_SECONDS
        if self.goal is not None:
            self._seek(self.goal, deadline)
        elif self.paused or not steps:
            return
        elif self.cursor is not None:
            self.cursor = self.cursor + steps if self.cursor + steps < self.head else None
        elif self.live:
            self._step_live(steps, deadline)
        elif self._playback and not self.error:
            self._follow(self._playback, self.head + steps, deadline)
            self.paused = self.paused or self._playback.done

    def close(self) -> None:
        """A game that is being played hears `on_terminate`."""
        with self._scratch:
            if self._playback is None and self.error is None:
                self.session.quit()
            else:
                self._retire()

    def _step_live(self, steps: int, deadline: float) -> None:
        with self._running_game():
            for event in thinned(self.queue):
                self.session.send_event(event)
            self.queue = []
            for _ in range(steps):
                self.session.step()
                self._note()
                if time.perf_counter() > deadline:
                    break

    def _follow(self, playback: Playback, target: int, deadline: float) -> None:
        with self._running_game():
            while True:
                unseen = target - history.FRAMES - self.head  # frames too early for the history to keep
                try:
                    playback.advance(min(max(unseen, 1), FRAME_RATE, target - self.head))
                except DivergenceError as error:
                    self._verify = playback.verify = False
                    if self.replaying:
                        self.paused, self.goal, self._still, target = True, None, None, self.head
                    self._listener.diverged(error)
                self._note()
                if self.head >= target or playback.done or time.perf_counter() > deadline:
                    break

    def _seek(self, goal: int, deadline: float) -> None:
        assert self._playback
        self._follow(self._playback, goal, deadline)
        if self.error:
            self._unreached = goal
        elif self.head < goal and not self._playback.done and self.goal is not None:
            return
        self.goal = self._still = None
        if self.cursor is not None:
            self.cursor = None if self.error or self.cursor >= self.head else max(self.cursor, self.history.first)
        if not self.replaying and not self.error:
            self._go_live()

    def _start_again(self, goal: int) -> None:
        if self._script is None:
            path = Path(self._scratch.name, "so-far.jsonl")
            self.session.recorder.save(path)
            self._script, self._original = Recording(path), self.session
        self._still = self.moment
        self._retire()
        self._playback = Playback(self._script, game=self.session.app._source, verify=self._verify)
        self.session, self.history = self._playback.session, History()
        self.goal, self.cursor, self.error, self._unreached = goal, None, None, 0

    def _retire(self) -> None:
        if self._playback:
            self._playback.close()
        with contextlib.suppress(PocketsimError):  # what it stored may be the very fault that it crashed on
            self.session.close()

    def _go_live(self) -> None:
        assert self._playback
        self._playback.close()
        self._playback = self._script = self._original = None
        self._verify = True
        device = self.session.device
        device.saved.save()  # in memory, so that the file is written only when the game next changes something
        device.saved.path = self._storage_path
        self.queue[:0] = [make_event("cancel", {"finger": finger}) for finger in device.touch_screen.fingers]
        if self._record:
            self.session.recorder.stream_to(self._record)
        self._listener.went_live()

    def _note(self, error: str | None = None) -> None:
        self._latest = self.history.note(self.session.device, error)

    @contextlib.contextmanager
    def _running_game(self) -> Iterator[None]:
        try:
            with self.session.running_game():
                yield
        except Exception as error:
            self.error, self.queue = error, []
            self._note(describe(error))
            self.session.recorder.stop_streaming()
            self._listener.crashed(error, live=self._playback is None)
