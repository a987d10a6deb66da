"""`Playback`: plays a recording into a new session, and checks each frame against it."""

from __future__ import annotations

import io
import math
import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout, suppress

from engine.errors import PocketsimError, PocketsimWarning, plural
from engine.events import FRAME_RATE
from engine.files import PathLike
from engine.runtime.game import Game
from simulator.device.device import Device, Ends
from simulator.device.profile import Profile, load_profile
from simulator.recording.reader import read_recording
from simulator.recording.recorder import Mode
from simulator.recording.recording import Recording, require_checksums
from simulator.replay.divergence import DivergenceError, changed_files
from simulator.replay.follower import JourneyError
from simulator.replay.nondeterminism import watching
from simulator.replay.other_device import follow_on_devices, input_of, warn_of_missing_hardware
from simulator.replay.verifier import Verifier
from simulator.session.game_source import makes_a_game
from simulator.session.loader import GameError, GameFile, find_bundled, find_game
from simulator.session.loop import InputSource, RunLoop
from simulator.session.observers import RunObserver
from simulator.session.session import Session

__all__ = ["DivergenceError", "Playback", "recorded_game", "suppress_output"]


class RecordedInput(InputSource):
    """A recording's events, each at its own frame."""

    def __init__(self, recording: Recording) -> None:
        self._lines = recording.event_lines()
        self._next = next(self._lines, None)

    def feed(self, loop: RunLoop) -> float:
        self.send_until(loop, loop.device.frame + 1)
        return self.next_frame

    @property
    def next_frame(self) -> float:
        """The frame after which the next event is due."""
        return self._next.frame if self._next else math.inf

    def send_until(self, loop: RunLoop, frame: int) -> None:
        """Send the events that were over by the end of this frame."""
        while self._next and self._next.end <= frame:
            event = self._next.event
            self._next = next(self._lines, None)
            loop.send_event(event)


class _Comparisons(RunObserver):
    """Has a replay compared as each second ends, and before any of `others` sees a frame."""

    def __init__(self, compare: Callable[[], None], others: Sequence[RunObserver]) -> None:
        self.every = math.gcd(FRAME_RATE, *(observer.every for observer in others))
        self._compare = compare

    def on_frame(self, device: Device) -> None:
        self._compare()


class Playback:
    """A replay. The game is launched by the first `advance`, and its storage stays in memory.

    `checksums` may be "copy" or "skip", to fast-forward without verifying (see `recorder.Mode`), either to
    the end or to the second that holds frame `check_from`. On another `device` the touches follow their
    targets, and the journey is verified in place of the frames. Without `record` the recorder is told nothing, and so
    nothing is verified. `ends` are passed to the session.
    """

    def __init__(
        self,
        recording: Recording | PathLike,
        *,
        game: Game | GameFile | PathLike | None = None,
        verify: bool = True,
        checksums: Mode = "compute",
        check_from: int | None = None,
        device: PathLike | Profile | None = None,
        ends: Ends | None = None,
        record: bool = True,
    ) -> None:
        self.recording = recording if isinstance(recording, Recording) else read_recording(recording)
        if game is None:
            game = recorded_game(self.recording)
        self.problem: JourneyError | None = None
        """Why its journey cannot be made on the other device."""
        self._verifies_journey = verify
        played = self.recording
        profile = played.header.profile if device is None else load_profile(device)
        if profile != played.header.profile:
            warn_of_missing_hardware(played, profile)
            with suppress_output():
                (follower,) = follow_on_devices(played, game, [profile], force=True)
            self.problem = follower.problem
            played = input_of(follower, played)
            verify = False
        self.played = played
        """What it plays: `recording`, or on another device the input that makes its journey there."""
        header = played.header
        path = played.path
        self.length = played.length
        verify = verify and record
        self._is_a_check = verify
        if verify and not self.recording.is_known:
            message = f"{path} has checksums of the unknown version {header.checksum!r:.40}, so it replays unverified."
            warnings.warn(message, PocketsimWarning, stacklevel=2)
        self.verify = verify and self.recording.verifiable and (checksums == "compute" or check_from is not None)
        """A divergence turns it off, so that the rest can still be played."""
        self.divergence: DivergenceError | None = None
        """Its differences may be filled in only as play goes on, at the recording's next keyframes."""
        self.compares_at_once = True
        """Turn it off to make short advances cheaper: frames are then compared only as each second ends."""
        self.done = False
        self.session = Session.as_recorded(game, header, ends=ends, record=record)
        self._input = RecordedInput(played)
        self.session.source = self._input
        self._verifier = Verifier(self.recording, self.session.recorder)
        self._launched = False
        self._found: DivergenceError | None = None  # and not raised yet

        recorder = self.session.recorder
        is_followed = self.recording.verifiable and (self.verify or checksums == "copy")
        if is_followed:
            recorder.follow(self._verifier)
        recorder.set_mode("compute" if checksums == "copy" and not is_followed else checksums)
        self._check_from = 0 if checksums == "compute" else check_from

    @property
    def frame(self) -> int:
        """How many frames have been played."""
        return self.session.device.frame

    @property
    def checked(self) -> int:
        """How many frames were compared and found the same."""
        return self._verifier.checked

    def advance(self, frames: int | None = None, *, observers: Sequence[RunObserver] = ()) -> None:
        """Play this many frames, or all that are left. The next frame's events are not queued yet.

        The `observers` see each frame after it has been compared, up to and including one that diverges.

        Without a count, a divergence is investigated before it is raised: play goes on to a keyframe that shows what
        differs, and if no file has changed the game is replayed once more to look for nondeterminism.
        """
        target = self.length if frames is None else min(self.frame + frames, self.length)
        try:
            self._advance_to(target, observers)
        except DivergenceError as error:
            if frames is None and error is self.divergence:
                self._investigate(error)
            raise
        except PocketsimError as error:
            if not isinstance(error, GameError):  # the command's input was good, and the game failed
                error.exit_code = 1
            raise

    def require_checksums(self, frames: int | None = None) -> None:
        """Raise if the recording, or its first `frames`, cannot pass for lack of checksums.

        Every check calls this after playing, so that an incomplete recording still shows its crash or divergence.
        """
        if self._is_a_check:
            has_ended = self._launched and not self.session.device.running and self.done
            last = self.frame if has_ended else self.length
            require_checksums(self.recording, last if frames is None else min(frames, last))

    def require_journey(self) -> None:
        """Raise if it has played to a step that cannot be made on the other device. Every check calls this too."""
        problem = self.problem
        device = self.session.device
        if problem and self._verifies_journey and (self.frame >= problem.frame or not device.running):
            raise JourneyError(
                f"The journey of {self.recording.path} cannot be made on the {device.name}, because {problem}. "
                "To play it there all the same, use --no-verify, or verify=False in Python."
            )

    def was_cut_short(self) -> bool:
        """Whether the latest frame ended in an exception when it was recorded."""
        return self._verifier.was_cut_short(self.frame)

    def summary(self) -> str:
        """How far it has played, and how much of that was verified."""
        part = "" if self.frame == self.length else f"{self.frame:,} of "
        if not self.checked:
            verified = "none"
        elif self.checked == self.frame:
            verified = "all"
        else:
            verified = f"{self.checked:,}"
        ending = "" if self.session.device.running else " The game ended."
        if self._is_a_check and self.recording.is_input_only:
            ending += " It is input only, so only an exception fails it."
        elif self.frame == self.length and self.recording.ends_in_crash:
            ending += " The last frame crashed when it was recorded, so it has no checksum."
        seconds = self.frame / FRAME_RATE
        return f"Replayed {part}{plural(self.length, 'frame')} ({seconds:.1f} s), {verified} verified.{ending}"

    def close(self) -> None:
        """Stop here. `session` can still be played on, and its recorder holds all so far."""
        self.done = True
        self.session.source = InputSource()
        self.session.recorder.set_mode("compute")
        self._verifier.stop()
        self._verifier.leave()

    def _advance_to(self, target: int, observers: Sequence[RunObserver] = ()) -> None:
        with self.session.running_game():
            if not self._launched:
                self._launched = True
                self.done = True  # a game that fails to launch has nothing to play on from
                self.session.launch()
                self.done = False
                self._prepare_next_frame()
            if not self.done:
                self._play_to(target, observers)

    def _play_to(self, target: int, observers: Sequence[RunObserver]) -> None:
        session = self.session
        try:
            with session.observed_by(_Comparisons(self._after_frame, observers), *observers):
                session.step(target - self.frame)
            self._input.send_until(session, self.frame)  # a redraw needs no frame of its own
        except Exception as error:
            self.done = self.frame >= self.length
            divergence = self._take_divergence()
            self._prepare_next_frame()
            if divergence:
                divergence.exception = self.frame, type(error).__name__
                raise divergence from error
            raise
        has_ended = self.frame < target and not session.device.running and self._input.next_frame > self.frame
        self.done = has_ended or self.frame >= self.length
        if self.compares_at_once or self.done or self._found:
            divergence = self._take_divergence()
            if divergence:
                raise divergence
        # The checksum says whether the game ended, so a verified end is the recorded one.
        is_recorded_end = self._verifier.latest_checked == self.frame > 0
        if has_ended and self.verify and not is_recorded_end:
            raise self._diverged(self.frame + 1, "the game had ended, and the recording goes on")

    def _after_frame(self) -> None:
        self._found = self._compare()
        if self._found:
            self.session.stop()
        self._prepare_next_frame()

    def _take_divergence(self) -> DivergenceError | None:
        """The divergence in the frames played so far, unless it has been raised already."""
        found = self._found or self._compare()
        self._found = None
        return found

    def _prepare_next_frame(self) -> None:
        """Read the coming checksums, and end a fast-forward that is due to end."""
        if self.frame % FRAME_RATE == 0:
            self._verifier.begin_second()
        if self._check_from is not None and self.frame + FRAME_RATE > self._check_from:
            self._check_from = None
            self.session.recorder.set_mode("compute")
            if self.verify:
                self._verifier.start()

    def _compare(self) -> DivergenceError | None:
        """The divergence, if it is in the frames just played."""
        if not self._verifier.is_comparing:
            return None
        device = self.session.device
        found = None
        mismatch = self._verifier.compare()
        if self.verify and mismatch:
            has_ended = not device.running and mismatch.number == self.frame
            found = self._diverged(mismatch.number, "the game ended" if has_ended else "")
            found.picture = mismatch.frame.scene.display_list if mismatch.frame.scene else None
        if self.divergence:
            self._verifier.find_differences(self.divergence)
        if self.done or not (self.verify or self._is_searching()):
            self._verifier.stop()
        return found

    def _is_searching(self) -> bool:
        return self.divergence is not None and self._verifier.is_searching(self.divergence, self.frame)

    def _diverged(self, frame: int, what: str) -> DivergenceError:
        self.verify = False
        self._verifier.leave()
        self.divergence = DivergenceError(self.recording, self.session.app.source, frame, what)
        self.divergence.explain(self.session.app, [])
        return self.divergence

    def find_differences(self) -> None:
        """After a divergence, play on to a keyframe that shows what differs."""
        if self.divergence is None or self.divergence.__cause__:
            return
        with suppress_output(), suppress(Exception):  # the divergence comes first
            while self._is_searching() and not self.done:
                self._advance_to(min((self.frame // FRAME_RATE + 1) * FRAME_RATE, self.length))

    def _investigate(self, error: DivergenceError) -> None:
        app = self.session.app
        self.find_differences()
        with suppress_output():
            if not changed_files(self.recording.header, app):
                again = Playback(self.recording, game=app.source, verify=False, checksums="skip")
                with watching() as findings, suppress(Exception), closing(again.session):
                    again.advance(error.frame)
                error.explain(app, findings)


def recorded_game(recording: Recording) -> GameFile:
    """The game that a recording names. The recording may be a stranger's, so any other script is refused unrun."""
    game = recording.header.game
    path = recording.path
    fix = "Point to the game with --game, or game= in Python."
    if game is None:
        raise GameError(f"{path} names no game's file, as when it was recorded from a Game object. {fix}")
    if isinstance(game, str) and (bundled := find_bundled(game)):
        return bundled
    if isinstance(game, str) or not os.path.exists(game):
        raise GameError(f"{path} was recorded on {os.path.normpath(game)}, which is not there now. {fix}")
    file = find_game(game)
    if not file.bundled and not makes_a_game(file.path):
        raise GameError(
            f"{path} names {file.path}, which was not run, because it is not a game: it has no line such as "
            f"`game = Game(Play)`. If you trust that file, or meant another: {fix[0].lower()}{fix[1:]}"
        )
    return file


@contextmanager
def suppress_output() -> Iterator[None]:
    """Discard prints and warnings, which the user has seen once already."""
    with redirect_stdout(_Discard()), redirect_stderr(_Discard()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class _Discard(io.StringIO):
    """Never closed, since a game's logging handler may keep hold of it."""

    def write(self, text: str) -> int:
        return len(text)
