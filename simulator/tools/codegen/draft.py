"""`Draft`: one way of writing the test. Its lines are noted as a trial plays them, until the game differs."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from engine.events import FRAME_RATE
from simulator.device.steps import Step, call, wait
from simulator.driver.gestures import TIMEOUT
from simulator.tools.codegen.actions import AnalysedRecording
from simulator.tools.codegen.assertions import Assertions
from simulator.tools.codegen.candidates import Candidate
from simulator.tools.codegen.snapshot import Outcome, Snapshot
from simulator.tools.source import BLANK, Line
from simulator.tools.trial import Setup, Trial

WAIT_STEP = 15  # frames; a wait that need not be the recorded one is a multiple of this

# Yields steps, each of which the trial makes before it goes on. Returns whether the game then stands as recorded.
Attempt = Generator[Step, None, bool]


class Choice(NamedTuple):
    """How to write one action."""

    candidate: Candidate
    timed: bool = True  # whether the pause after it is as recorded, or only as long as the game needs


class Draft:
    """A choice for each action, and the lines that come of them."""

    def __init__(self, setup: Setup, analysis: AnalysedRecording, choices: Sequence[Choice]) -> None:
        self._trial = Trial(setup, strict=True)
        self._session = self._trial.session
        self._analysis = analysis
        self._choices = choices
        self.assertions = Assertions(self._session, analysis.outcomes)
        self.lines: list[Line] = []
        self._index = 0  # of the action being played
        self._has_differed = False
        self._ahead = 0  # the recording's frame, less ours
        self._awaited: set[str] = set()  # the text or layer that the pause after this action waited for

    @property
    def frame(self) -> int:
        """How many frames it has played."""
        return self._session.device.frame

    def play(self) -> int | None:
        """The first action after which it differs from the recording, if any."""
        crash = self._trial.play(self._steps()).crash
        if crash is None:
            return self._index if self._has_differed else None
        recorded = self._analysis.crash
        is_last = self._index == len(self._choices) - 1
        return None if is_last and recorded and crash.identity == recorded.identity else self._index

    def _steps(self) -> Iterator[Step]:
        for index in range(len(self._choices)):
            self._index = index
            holds = yield from self._act()
            if not holds:
                self._has_differed = True
                return

    def _act(self) -> Attempt:
        index = self._index
        choice = self._choices[index]
        outcome = self._analysis.outcomes[index]
        following = self._choices[index + 1].candidate if index + 1 < len(self._choices) else None
        self._awaited = set()
        steps = [*self._analysis.actions[index].routes, *choice.candidate.steps]
        self.lines += steps
        yield from steps

        if following is None and self._analysis.crash:  # the game should not outlast this pause
            yield from self._pause(self._frames_until(outcome) + WAIT_STEP)
            return False
        if choice.timed:
            holds = yield from self._pause_as_recorded(outcome, following)
        else:
            holds = yield from self._pause_as_needed(outcome, following)
            self._ahead = outcome.snapshot.frame - self.frame
        if holds and (index or following is None):
            self._write_assertions(outcome, following)
        return holds

    def _pause_as_recorded(self, outcome: Outcome, following: Candidate | None) -> Attempt:
        yield from self._pause(max(0, self._frames_until(outcome)))
        if not outcome.matches(Snapshot.of(self._session)):
            return False
        yield from self._pause(following.lead if following else 0)
        return True

    def _pause_as_needed(self, outcome: Outcome, following: Candidate | None) -> Attempt:
        """Wait for what is new by its name if that is enough, and otherwise for as short a time as will do."""
        next_waits = following is not None and following.waits_for_its_target

        def holds() -> bool:
            snapshot = Snapshot.of(self._session)
            return outcome.texts_match(snapshot) if next_waits else outcome.matches(snapshot)

        is_launch = self._index == 0
        if (next_waits and is_launch) or (self.frame and holds()):
            return True
        start = self.frame
        longest = outcome.snapshot.frame - self._analysis.actions[self._index].start + WAIT_STEP
        name = None if is_launch else self._name_to_wait_for(outcome)
        if name:
            timeout = max(TIMEOUT, math.ceil(longest / FRAME_RATE) + 1)
            yield call("wait_for", name, timeout=timeout)
            if holds():
                is_slow = self.frame - start >= (TIMEOUT - 1) * FRAME_RATE
                self.lines.append(call("wait_for", name, timeout=timeout) if is_slow else call("wait_for", name))
                self._awaited.add(name)
                self.assertions.effects += 1
                return True

        lengths = list(range(WAIT_STEP, longest + WAIT_STEP, WAIT_STEP))
        if not self.frame:  # drawing once may be enough
            lengths.insert(0, 1)
        for length in lengths:
            if start + length >= self.frame:
                yield wait(start + length - self.frame)
                if holds():
                    self.lines.append(wait(length))
                    return True
        return False

    def _name_to_wait_for(self, outcome: Outcome) -> str | None:
        now = Snapshot.of(self._session)
        layer = self.assertions.new_layer(outcome)
        if layer and layer not in now.layers:
            return layer
        return next((text for text in self.assertions.new_texts(outcome) if text not in now.texts), None)

    def _write_assertions(self, outcome: Outcome, following: Candidate | None) -> None:
        implied = set(self._awaited)
        if following and following.waits_for_its_target:
            implied.add(following.steps[0].args[0])
        lines = self.assertions.after_action(outcome, Snapshot.of(self._session), implied, is_last=following is None)
        if lines or self._awaited:
            self.lines += [*lines, BLANK]

    def _pause(self, frames: int) -> Iterator[Step]:
        if self._session.device.running:
            self.lines.append(wait(frames))
            yield wait(frames)

    def _frames_until(self, outcome: Outcome) -> int:
        return outcome.snapshot.frame - self._ahead - self.frame
