"""`Trial`: plays one way of writing the test, noting its lines, until it differs from the recording."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.events import FRAME_RATE
from simulator.driver.gestures import TIMEOUT
from simulator.driver.simulator import Simulator
from simulator.session.session import Session
from simulator.tools.codegen.actions import AnalysedRecording
from simulator.tools.codegen.assertions import Assertions
from simulator.tools.codegen.candidates import Candidate
from simulator.tools.codegen.snapshot import Outcome, Snapshot
from simulator.tools.crashes import crash_of
from simulator.tools.source import BLANK, Line
from simulator.tools.steps import Step, StepRunner, call, wait

WAIT_STEP = 15  # frames; a wait that need not be the recorded one is a multiple of this


class Choice(NamedTuple):
    """How to write one action."""

    candidate: Candidate
    timed: bool = True  # whether the pause after it is as recorded, or only as long as the game needs


class Trial:
    """One run of the game, with a choice for each action."""

    def __init__(self, session: Session, analysis: AnalysedRecording, choices: Sequence[Choice]) -> None:
        self._session = session
        self._analysis = analysis
        self._choices = choices
        self._runner = StepRunner(Simulator.from_session(session))
        self.assertions = Assertions(session, analysis.outcomes)
        self.lines: list[Line] = []
        self._ahead = 0  # the recording's frame, less ours

    def play(self) -> int | None:
        """The first action after which it differs from the recording, if any."""
        index = 0
        last = len(self._choices) - 1
        crash = self._analysis.crash
        try:
            with self._session.running_game():
                self._session.launch()
                for index in range(last + 1):
                    if not self._act(index):
                        return index
        except (Exception, SystemExit) as error:
            is_expected = crash and index == last and crash_of(error).identity == crash.identity
            return None if is_expected else index
        finally:
            self._session.close()
        return None

    def _act(self, index: int) -> bool:
        choice = self._choices[index]
        outcome = self._analysis.outcomes[index]
        following = self._choices[index + 1].candidate if index + 1 < len(self._choices) else None
        self.lines += choice.candidate.steps
        for step in choice.candidate.steps:
            self._runner.run(step)
        implied: set[str] = set()
        if following is None and self._analysis.crash:
            self._do(wait(outcome.snapshot.frame - self._ahead - self._frame + WAIT_STEP))
            return False
        if choice.timed:
            self._do(wait(max(0, outcome.snapshot.frame - self._ahead - self._frame)))
            if not outcome.matches(Snapshot.of(self._session)):
                return False
            self._do(wait(following.lead if following else 0))
        else:
            if not self._shorten_wait(index, following, implied):
                return False
            self._ahead = outcome.snapshot.frame - self._frame
        if index or following is None:
            has_waited = bool(implied)
            implied |= {following.steps[0].args[0]} if following and following.waits_for_its_target else set()
            lines = self.assertions.after_action(
                outcome, Snapshot.of(self._session), implied, is_last=following is None
            )
            self.lines += [*lines, BLANK] if lines or has_waited else []
        return True

    def _shorten_wait(self, index: int, following: Candidate | None, implied: set[str]) -> bool:
        """Wait for what is new by its name if that is enough, and otherwise for as short a time as will do."""
        outcome = self._analysis.outcomes[index]
        start = self._frame
        next_waits = following is not None and following.waits_for_its_target
        holds = outcome.texts_match if next_waits else outcome.matches
        if (next_waits and index == 0) or (self._frame and holds(Snapshot.of(self._session))):
            return True
        longest = outcome.snapshot.frame - self._analysis.actions[index].start + WAIT_STEP
        if index and (name := self._awaited(outcome)):
            timeout = max(TIMEOUT, math.ceil(longest / FRAME_RATE) + 1)
            self._runner.run(call("wait_for", name, timeout=timeout))
            if holds(Snapshot.of(self._session)):
                is_slow = self._frame - start >= (TIMEOUT - 1) * FRAME_RATE
                self.lines.append(call("wait_for", name, **({"timeout": timeout} if is_slow else {})))
                implied.add(name)
                self.assertions.effects += 1
                return True
        for waited in [1] * (not self._frame) + list(range(WAIT_STEP, longest + WAIT_STEP, WAIT_STEP)):
            if start + waited >= self._frame:
                self._runner.run(wait(start + waited - self._frame))
                if holds(Snapshot.of(self._session)):
                    self.lines.append(wait(waited))
                    return True
        return False

    def _awaited(self, outcome: Outcome) -> str | None:
        now = Snapshot.of(self._session)
        layer = self.assertions.new_layer(outcome)
        if layer and layer not in now.layers:
            return layer
        return next((text for text in self.assertions.new_texts(outcome) if text not in now.texts), None)

    def _do(self, step: Step) -> None:
        if self._session.device.running:
            self.lines.append(step)
            self._runner.run(step)

    @property
    def _frame(self) -> int:
        return self._session.device.frame
