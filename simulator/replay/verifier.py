"""`Verifier`: compares played frames with a recording's checksums, and then finds out what differs."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from typing import NamedTuple

from engine.events import FRAME_RATE
from engine.frame.scene import Scene
from simulator.recording.detail import Detail, Keyframe, brief_effects
from simulator.recording.format import CRASHED, ChecksLine
from simulator.recording.recorder import RecordedFrame, Recorder
from simulator.recording.recording import Recording
from simulator.replay.differences import Difference, changed_picture, effect_differences, keyframe_differences
from simulator.replay.divergence import DivergenceError

MAX_GUESSES = 20
FADE_FRAMES = 90  # after a faint difference, for a keyframe that shows it better
SEARCH_FRAMES = 10 * FRAME_RATE  # after a divergence, for a keyframe that shows a difference


class Mismatch(NamedTuple):
    """The first frame whose checksum differs."""

    number: int
    frame: RecordedFrame
    recorded: str
    before: RecordedFrame | None  # which was as recorded


class Verifier:
    """Stands between a recording and the recorder of the session that plays it, as that recorder's `Original`."""

    def __init__(self, recording: Recording, recorder: Recorder) -> None:
        self.recording = recording
        self.is_comparing = False
        self.checked = 0
        self.latest_checked = 0
        self.mismatch: Mismatch | None = None
        self._recorder = recorder
        self._unread = recording.checks_lines()
        self._read_to = -1
        self._lines: deque[ChecksLine] = deque()  # those about the frames being played
        self._detail_until = recording.length
        self._needs_effects = True  # until a frame is examined whose recorded effects are known
        self._before: RecordedFrame | None = None
        self._later: list[tuple[int, RecordedFrame]] = []  # from the mismatch on, and not yet examined

    def start(self) -> None:
        """Compare the frames from this second on."""
        self.is_comparing = True

    def stop(self) -> None:
        """Compare no more frames."""
        self.is_comparing = False

    def leave(self) -> None:
        """The session goes its own way from here, so the recording's keyframes no longer describe it."""
        self._detail_until = min(self._detail_until, self._recorder.frame)

    def begin_second(self) -> None:
        """Read the coming checksums, which stand up to a second after their frames."""
        frame = self._recorder.frame
        while self._lines and self._lines[0].frame < frame:  # this frame's line may still be asked about
            self._lines.popleft()
        while self._read_to <= frame + 2 * FRAME_RATE:
            line = next(self._unread, None)
            if line is None:
                break
            self._read_to = line.frame
            self._lines.append(line)

    def compare(self) -> Mismatch | None:
        """The first mismatch in all the frames played so far."""
        self._recorder.flush()
        return self.mismatch

    def was_cut_short(self, frame: int) -> bool:
        """Whether that frame ended in an exception when it was recorded."""
        return self._recorded(frame - 1, frame)[0].startswith(CRASHED)

    # For the recorder

    def line_at(self, frame: int) -> ChecksLine | None:
        """The line that ends at this frame."""
        return next((line for line in self._lines if line.frame == frame and line.checks), None)

    def has_detail(self, frame: int) -> bool:
        """Whether the recording's keyframes serve for this frame."""
        return frame <= self._detail_until

    def take_frames(self, start: int, frames: list[RecordedFrame], checks: list[str]) -> None:
        """Compare the frames after `start`, given their checksums."""
        if not self.is_comparing:
            return
        if self.mismatch:
            if start < self.mismatch.number + SEARCH_FRAMES:
                self._later += enumerate(frames, start + 1)
            return
        recorded = self._recorded(start, start + len(frames))
        for index, (old, new, frame) in enumerate(zip(recorded, checks, frames, strict=True)):
            number = start + index + 1
            if not old or old[0] == CRASHED or frame.scene is None:
                continue
            if old != new:
                before = frames[index - 1] if index else self._before
                self.mismatch = Mismatch(number, frame, old, before if self.latest_checked == number - 1 else None)
                self._later = list(enumerate(frames[index:], number))
                return
            self.checked += 1
            self.latest_checked = number
        self._before = frames[-1]

    # What differs

    def is_searching(self, error: DivergenceError, frame: int) -> bool:
        """Whether frames after this one may explain the error, or show its differences more clearly."""
        if not error.differences:
            return frame < error.frame + SEARCH_FRAMES
        return error.differences[0].is_faint and frame < error.differences_frame + FADE_FRAMES

    def find_differences(self, error: DivergenceError) -> None:
        """Fill in the error from the frames played since the mismatch, unless it is filled in already."""
        later = self._later
        self._later = []
        if not later or not self.is_searching(error, later[0][0]):
            return
        # Detail is only a help, so one that was edited into nonsense must not hide the divergence.
        with suppress(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
            details = [Detail.decode(line.detail) for line in self._lines if line.start < later[-1][0]]
            self._examine(error, later, details)

    def _examine(self, error: DivergenceError, frames: list[tuple[int, RecordedFrame]], details: list[Detail]) -> None:
        recorded = Detail()
        for detail in details:
            recorded.keyframes.update(detail.keyframes)
            recorded.effects.update(detail.effects)
        for number, (scene, effects) in frames:
            if scene is None:
                continue
            done = []
            drawn: list[Difference] = []
            recorded_effects = recorded.effects.get(number, [])
            if self._needs_effects and not error.differences and recorded_effects is not None:
                self._needs_effects = False
                done = effect_differences(recorded_effects, brief_effects(effects))
            keyframe = recorded.keyframes.get(number)
            if self.mismatch and number == self.mismatch.number:
                keyframe = keyframe or self._guess_keyframe(self.mismatch, scene)
                drawn += map(changed_picture, self._recorder.checksum.changed_pictures(scene))
            if keyframe:
                drawn += keyframe_differences(keyframe, Keyframe.of(self._recorder.checksum.visible_items([scene]), 0))
            if error.differences:
                is_clearer = any(one.subject == error.differences[0].subject and not one.is_faint for one in drawn)
                if not (is_clearer and self.is_searching(error, number)):
                    continue
            if done or drawn:
                error.differences = done + drawn
                error.differences_frame = number
                error.picture = scene.display_list
                error.is_drawn_alike = not drawn
                if not error.differences[0].is_faint:
                    return

    def _guess_keyframe(self, mismatch: Mismatch, scene: Scene) -> Keyframe | None:
        """The recorded frame, if its checksum shows that it was the frame before, or this one without what is new."""
        if mismatch.before is None or mismatch.before.scene is None:
            return None
        checksum = self._recorder.checksum
        before = checksum.visible_items([mismatch.before.scene])
        new = sorted(set(checksum.visible_items([scene]).digests.tolist()) - set(before.digests.tolist()))
        guesses = [before, checksum.visible_items([scene], without=new)]
        guesses += [checksum.visible_items([scene], without=[digest]) for digest in new[:MAX_GUESSES]]
        wanted = int(mismatch.recorded, 16) ^ checksum.effects_checksum(mismatch.frame.effects)
        return next((Keyframe.of(guess, 0) for guess in guesses if guess.checksums() == [wanted]), None)

    def _recorded(self, start: int, stop: int) -> list[str]:
        """The checksums of the frames after `start` up to `stop`; empty where there is none."""
        checks = [""] * (stop - start)
        for line in self._lines:
            first = max(start, line.start)
            last = min(stop, line.frame)
            if first < last:
                checks[first - start : last - start] = line.checks[first - line.start : last - line.start]
        return checks
