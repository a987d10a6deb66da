"""`Playback`: plays a recording into a new session, and checks each frame against it."""

from __future__ import annotations

import os
import warnings
from collections import deque
from pathlib import Path

from engine.errors import PocketsimError, PocketsimWarning
from engine.events import FRAME_RATE
from engine.files import PathLike
from engine.game import Game
from engine.runtime import Observer
from simulator.device.bundle import bundled_folder
from simulator.driver.loader import GameError, GameFile, InstalledGame, bundled_games, digest_of
from simulator.driver.session import Session
from simulator.recording.format import DIGITS, UNCHECKED, ChecksLine, EventLine
from simulator.recording.reader import Recording

MAX_FILES_NAMED = 8
_LIKELY_CAUSES = (
    "The likely causes are the wall clock (time.time, datetime), looping over a set of strings, an unseeded random "
    "generator of the game's own (use self.random), a test that changed the game's state directly, or an edit to "
    "the recording."
)


class DivergenceError(PocketsimError, AssertionError):
    """A replay drew something other than what was recorded. `frame` is the first that differs."""

    exit_code = 1
    frame: int


class Playback:
    """The game is launched by the first `advance`. Its storage stays in memory."""

    def __init__(
        self,
        recording: Recording | PathLike,
        *,
        game: Game | GameFile | PathLike | None = None,
        verify: bool = True,
        observer: Observer | None = None,
    ) -> None:
        self.recording = recording if isinstance(recording, Recording) else Recording(recording)
        header, path = self.recording.header, self.recording.path
        self.length = self.recording.length
        self.verify = verify and self.recording.verifiable
        """A divergence turns it off, so that the rest can still be played."""
        if verify and not self.verify:
            message = f"{path} has checksums of the unknown version {header.checksum!r:.40}, so it replays unverified."
            warnings.warn(message, PocketsimWarning, stacklevel=2)
        self.session = Session.as_recorded(self._recorded_game() if game is None else game, header, observer)
        self.checked = 0
        """How many frames were compared and found the same."""
        self.done = False
        self._launched = False
        self._lines = self.recording.lines()
        self._read_to = -1
        self._events: deque[EventLine] = deque()
        self._checks: deque[ChecksLine] = deque()

    @property
    def frame(self) -> int:
        return self.session.device.frame

    def advance(self, frames: int | None = None) -> None:
        """Play this many frames, or all that are left. The next frame's events are not queued yet."""
        target = self.length if frames is None else min(self.frame + frames, self.length)
        with self.session.running_game():
            if not self._launched:
                self._launched = self.done = True  # a game that fails to launch has nothing to play on from
                self.session.launch()
                self.done = False
            while not self.done:
                self._play_to(min(target, (self.frame // FRAME_RATE + 1) * FRAME_RATE))
                if self.frame >= target:
                    break

    def was_cut_short(self) -> bool:
        """Whether the latest frame ended in an exception when it was recorded."""
        return any(line.between(self.frame - 1, self.frame) == UNCHECKED for line in self._checks)

    def summary(self) -> str:
        """How far it has played, and how much of that was verified."""
        played = f"{self.frame:,}" if self.frame == self.length else f"{self.frame:,} of {self.length:,}"
        verified = "all" if self.checked == self.frame > 0 else f"{self.checked:,}" if self.checked else "none"
        ending = "" if self.session.device.running else " The game ended."
        seconds = self.frame / FRAME_RATE
        return f"Replayed {played} frame{'s' * (self.length != 1)} ({seconds:.1f} s), {verified} verified.{ending}"

    def close(self) -> None:
        """Let go of the file. `session` can still be played on, and its recorder holds all so far."""
        self._lines.close()
        self.done = True

    def _play_to(self, stop: int) -> None:
        """Up to a second, which is as far back as the recorder keeps checksums."""
        session, events, start = self.session, self._events, self.frame
        self._read_ahead(stop + FRAME_RATE)
        try:
            while events and events[0].end <= stop:
                if events[0].frame > self.frame:
                    session.step(events[0].frame - self.frame)
                    if events[0].frame > self.frame:
                        break
                session.send_event(events.popleft().event)
            session.step(stop - self.frame)
        except Exception as error:
            self.done = self.frame >= self.length
            if frame := self._first_difference(start, self.frame - 1):
                what = f"the game drew something else, and at frame {self.frame} it raised {type(error).__name__}"
                raise self._diverged(frame, what) from error
            raise
        self.done = self.frame < stop or self.frame >= self.length
        if frame := self._first_difference(start, self.frame):
            raise self._diverged(frame, "the game drew something else" if session.device.running else "the game ended")
        if self.frame < stop and self.verify:
            raise self._diverged(self.frame + 1, "the game had ended, and the recording goes on")

    def _read_ahead(self, frame: int) -> None:
        """A frame's checksum comes up to a second after it in the file."""
        while self._checks and self._checks[0].frame <= self.frame:
            self._checks.popleft()
        while self._read_to <= frame and (line := next(self._lines, None)):
            self._read_to = line.frame
            if isinstance(line, EventLine):
                self._events.append(line)
            else:
                self._checks.append(line)

    def _first_difference(self, start: int, stop: int) -> int | None:
        """Compare the frames after `start`, up to and including `stop`."""
        if not self.verify or stop <= start:
            return None
        played = ChecksLine(self.frame, self.session.recorder.latest_checks(self.frame - start))
        for line in self._checks:
            first, last = max(start, line.start), min(stop, line.frame)
            if first >= last:
                continue
            recorded = line.between(first, last)
            if recorded == played.between(first, last) and UNCHECKED not in recorded:
                self.checked += len(recorded) // DIGITS
                continue
            for frame in range(first + 1, last + 1):
                if (check := line.between(frame - 1, frame)) != UNCHECKED:
                    if check != played.between(frame - 1, frame):
                        return frame
                    self.checked += 1
        return None

    def _diverged(self, frame: int, what: str) -> DivergenceError:
        self.verify = False
        cause = _cause(self.recording.header.files, self.session.app)
        error = DivergenceError(
            f"{self.recording.path} diverges at frame {frame} ({frame / FRAME_RATE:.2f} s): {what}. {cause}"
        )
        error.frame = frame
        return error

    def _recorded_game(self) -> Path:
        game, path = self.recording.header.game, self.recording.path
        fix = "Point to the game with --game, or game= in Python."
        if game is None:
            raise GameError(f"{path} names no game's file, as when it was recorded from a Game object. {fix}")
        place = bundled_folder("games") / game if isinstance(game, str) and game in bundled_games() else game
        if isinstance(place, str) or not os.path.exists(place):
            raise GameError(f"{path} was recorded on {os.path.normpath(game)}, which is not there now. {fix}")
        return place


def _cause(recorded: dict[str, str], app: InstalledGame) -> str:
    """Why a replay may have diverged, going by the digests that the recording has of the game's files."""
    running = list(app.namespace.digests.values()) if app.namespace else []  # a renamed module is not a changed one
    changed = [
        name if os.path.isfile(app.folder / name) else f"{name} (gone)"
        for name, digest in recorded.items()
        if digest not in running and not (os.path.isfile(app.folder / name) and digest_of(app.folder / name) == digest)
    ]
    if changed:
        others = len(changed) - MAX_FILES_NAMED
        return (
            f"The game's files have changed since it was recorded: {', '.join(changed[:MAX_FILES_NAMED])}"
            f"{f' and {others} more' * (others > 0)}. Record it again, or play the same input with --no-verify."
        )
    if any(name.endswith((".py", ".pyw")) for name in recorded):
        return f"The game's files are as recorded. {_LIKELY_CAUSES}"
    return f"The recording does not say what the game's source was, so that may have changed. {_LIKELY_CAUSES}"
