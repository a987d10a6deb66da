"""`Verifier`: compares played frames with a recording's checksums, and then finds out what differs."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from typing import NamedTuple

from engine.events import FRAME_RATE
from engine.frame.display_list import DisplayList
from simulator.recording.checksums.v2 import Frame, VisibleItems, effects_checksum
from simulator.recording.detail import Detail, Keyframe, brief_effects
from simulator.recording.format import CRASHED, ChecksLine
from simulator.replay.divergence import DivergenceError

MAX_GUESSES = 20
FADE_FRAMES = 90  # after a faint difference, for a keyframe that shows it better
SEARCH_FRAMES = 10 * FRAME_RATE  # after a divergence, for a keyframe that shows a difference


class Mismatch(NamedTuple):
    """The first frame whose checksum differs."""

    number: int
    frame: Frame
    recorded: str
    before: Frame | None  # which was as recorded


class Verifier:
    """`lines` holds the recorded checksums about the frames being played; `compare` listens to the recorder."""

    def __init__(self, version: object) -> None:
        self.lines: deque[ChecksLine] = deque()
        self.checked = 0
        self.latest_checked = 0
        self.mismatch: Mismatch | None = None
        self._version = version
        self._needs_effects = True  # until a frame is examined whose recorded effects are known
        self._before: Frame | None = None
        self._later: list[tuple[int, Frame]] = []  # the frames from the mismatch on that are not yet examined

    def line_at(self, frame: int) -> ChecksLine | None:
        """The line that ends at this frame."""
        return next((line for line in self.lines if line.frame == frame and line.checks), None)

    def was_cut_short(self, frame: int) -> bool:
        """Whether that frame ended in an exception when it was recorded."""
        return self._recorded(frame - 1, frame)[0].startswith(CRASHED)

    def compare(self, start: int, frames: list[Frame], checks: list[str]) -> None:
        """Take the frames after `start`, and their checksums."""
        if self.mismatch:
            if start < self.mismatch.number + SEARCH_FRAMES:
                self._later += enumerate(frames, start + 1)
            return
        recorded = self._recorded(start, start + len(frames))
        for index, (old, new, frame) in enumerate(zip(recorded, checks, frames, strict=True)):
            number = start + index + 1
            if not old or old[0] == CRASHED or frame.picture is None:
                continue
            if old != new:
                before = frames[index - 1] if index else self._before
                self.mismatch = Mismatch(number, frame, old, before if self.latest_checked == number - 1 else None)
                self._later = list(enumerate(frames[index:], number))
                return
            self.checked = self.checked + 1
            self.latest_checked = number
        self._before = frames[-1]

    def is_searching(self, error: DivergenceError, frame: int) -> bool:
        """Whether frames after this one may explain the error, or show its differences more clearly."""
        is_faint = bool(error.differences) and error.differences[0].is_faint
        limit = error.differences_frame + FADE_FRAMES if is_faint else error.frame + SEARCH_FRAMES
        return (is_faint or not error.differences) and frame < limit

    def find_differences(self, error: DivergenceError) -> None:
        """Fill in the error from the frames played since the mismatch, unless it is filled in already."""
        later = self._later
        self._later = []
        if not later or not self.is_searching(error, later[0][0]):
            return
        # Detail is only a help, so one that was edited into nonsense must not hide the divergence.
        with suppress(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
            details = [Detail.decode(line.detail) for line in self.lines if line.start < later[-1][0]]
            self._examine(error, later, details)

    def _examine(self, error: DivergenceError, frames: list[tuple[int, Frame]], details: list[Detail]) -> None:
        from simulator.replay.differences import effect_differences, picture_differences

        keyframes = {number: keyframe for detail in details for number, keyframe in detail.keyframes.items()}
        effects = {number: kept for detail in details for number, kept in detail.effects.items()}
        for number, (picture, played_effects) in frames:
            if picture is None:
                continue
            differences = []
            keyframe = keyframes.get(number)
            if self._needs_effects and not error.differences and (kept := effects.get(number, [])) is not None:
                self._needs_effects = False
                differences = effect_differences(kept, brief_effects(played_effects))
            if self.mismatch and number == self.mismatch.number:
                keyframe = keyframe or _guess_keyframe(self.mismatch, picture)
            drawn = picture_differences(keyframe, _keyframe(picture)) if keyframe else []
            if error.differences:
                clearer = [one for one in drawn if one.subject == error.differences[0].subject and not one.is_faint]
                drawn = drawn if clearer and self.is_searching(error, number) else []
            if differences or drawn:
                error.differences = differences + drawn
                error.differences_frame = number
                error.picture = picture
                if not drawn:
                    error.what = error.what.replace("drew", "did")
                if not error.differences[0].is_faint:
                    return

    def _recorded(self, start: int, stop: int) -> list[str]:
        """The checksums of the frames after `start` up to `stop`; empty where there is none."""
        checks = [""] * (stop - start)
        for line in self.lines:
            first = max(start, line.start)
            last = min(stop, line.frame)
            if first < last:
                checks[first - start : last - start] = line.checks[first - line.start : last - line.start]
        return checks


def _guess_keyframe(mismatch: Mismatch, picture: DisplayList) -> Keyframe | None:
    """The recorded frame, if its checksum shows that it was the frame before, or this one without what is new in it."""
    if mismatch.before is None or mismatch.before.picture is None:
        return None
    before = VisibleItems([mismatch.before.picture])
    new = sorted(set(VisibleItems([picture]).digests.tolist()) - set(before.digests.tolist()))
    guesses = [before, *(VisibleItems([picture], without) for without in [new, *([one] for one in new[:MAX_GUESSES])])]
    wanted = int(mismatch.recorded, 16) ^ effects_checksum(mismatch.frame.effects)
    return next((Keyframe.of(guess, 0) for guess in guesses if guess.checksums() == [wanted]), None)


def _keyframe(picture: DisplayList) -> Keyframe:
    return Keyframe.of(VisibleItems([picture]), 0)
