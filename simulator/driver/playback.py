"""`Playback`: plays a recording into a new session, and checks each frame against it."""

from __future__ import annotations

import os
import warnings
from pathlib import Path

from engine.errors import PocketsimError, PocketsimWarning
from engine.events import FRAME_RATE
from engine.files import PathLike
from engine.game import Game
from engine.runtime import Observer
from simulator.device.bundle import bundled_folder
from simulator.driver.loader import GameError, GameFile, bundled_games, digest_of
from simulator.driver.session import Session
from simulator.recording.format import UNCHECKED, ChecksLine, EventLine
from simulator.recording.reader import Recording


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
        if verify and not self.verify:
            message = f"{path} has checksums of the unknown version {header.checksum!r}, so it replays unverified."
            warnings.warn(message, PocketsimWarning, stacklevel=2)
        self.session = Session(
            self._recorded_game() if game is None else game,
            device=header.profile, orientation=header.orientation, seed=header.seed, limits=header.limits,
            storage=header.storage, start=header.start, observer=observer,
        )  # fmt: skip
        self.checked = 0
        """How many frames were compared and found the same."""
        self.done = False
        self._launched = False
        self._lines = self.recording.lines()
        self._next = next(self._lines, None)

    @property
    def frame(self) -> int:
        return self.session.device.frame

    def advance(self, frames: int | None = None) -> None:
        """Play this many frames, or all that are left. The next frame's events are not queued yet."""
        target = self.length if frames is None else min(self.frame + frames, self.length)
        with self.session.running_game():
            if not self._launched:
                self._launched = True
                self.session.launch()
            while (line := self._next) and (line.frame + isinstance(line, EventLine) <= target):
                if not self._reach(line.frame):
                    return
                self._next = next(self._lines, None)
                if isinstance(line, EventLine):
                    self.session.send_event(line.event)
                elif self.verify:
                    self._compare(line)
            self.done = not self._reach(target) or target == self.length

    def _reach(self, frame: int) -> bool:
        """False if the game ended on the way."""
        self.session.step(frame - self.frame)
        if self.frame == frame:
            return True
        self.done = True
        if self.verify:
            self._compare_before_end()
            raise self._diverged(self.frame + 1, "the game had ended, and the recording goes on")
        return False

    def _compare_before_end(self) -> None:
        """The frame that first differs may lie in the second that the game did not finish."""
        line = self._next if isinstance(self._next, ChecksLine) else None
        line = line or next((line for line in self._lines if isinstance(line, ChecksLine)), None)
        if line:
            played = len(line.checks) // 4 - (line.frame - self.frame)
            self._compare(ChecksLine(self.frame, line.checks[: 4 * max(played, 0)]))

    def _compare(self, line: ChecksLine) -> None:
        count = len(line.checks) // 4
        drawn = self.session.recorder.latest_checks(count)
        if drawn != line.checks:
            for index in range(count):
                recorded = line.checks[4 * index : 4 * index + 4]
                if recorded not in (UNCHECKED, drawn[4 * index : 4 * index + 4]):
                    raise self._diverged(line.frame - count + index + 1, "the game drew something else")
        self.checked += count - line.checks.count(UNCHECKED)

    def _diverged(self, frame: int, what: str) -> DivergenceError:
        files = self.recording.header.files
        paths = {name: self.session.app.folder / name for name in files}
        changed = [name for name, path in paths.items() if not os.path.isfile(path) or digest_of(path) != files[name]]
        if changed:
            cause = (
                f"The game's files have changed since it was recorded: {', '.join(changed[:8])}. "
                "Record it again, or play the same input with --no-verify."
            )
        else:
            cause = "The game's files are as recorded. " * bool(files) + (
                "The likely causes are the wall clock (time.time, datetime), looping over a set of strings, an "
                "unseeded random generator of the game's own (use self.random), or an edit to the recording."
            )
        error = DivergenceError(
            f"{self.recording.path} diverges at frame {frame} ({frame / FRAME_RATE:.2f} s): {what}. {cause}"
        )
        error.frame = frame
        return error

    def _recorded_game(self) -> Path:
        game, path = self.recording.header.game, self.recording.path
        mend = "Point to the game with --game, or game= in Python."
        if game is None:
            raise GameError(f"{path} was recorded from a Game object, which has no file to launch again. {mend}")
        place = bundled_folder("games") / game if isinstance(game, str) and game in bundled_games() else game
        if isinstance(place, str) or not os.path.exists(place):
            raise GameError(f"{path} was recorded on {os.path.normpath(game)}, which is not there now. {mend}")
        return place
