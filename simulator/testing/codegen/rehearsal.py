"""`Rehearsal`: plays one way of writing the test, noting its lines, until it parts from the recording."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.events import FRAME_RATE
from simulator.driver.hands import TIMEOUT
from simulator.driver.session import Session
from simulator.driver.simulator import Simulator
from simulator.testing.codegen.actions import Story
from simulator.testing.codegen.claims import Claims
from simulator.testing.codegen.forms import Form
from simulator.testing.codegen.scene import Outcome, Scene
from simulator.testing.crashes import crash_of
from simulator.testing.source import Line
from simulator.testing.steps import Performer, Step, call, wait

BEAT = 15  # frames; a wait that need not be the recorded one is a multiple of this


class Choice(NamedTuple):
    form: Form
    timed: bool = True  # whether the pause after it is as recorded, or only as long as the game needs


class Rehearsal:
    def __init__(self, session: Session, story: Story, choices: Sequence[Choice]) -> None:
        self._session, self._story, self._choices = session, story, choices
        self._performer = Performer(Simulator._around(session))
        self.claims = Claims(session, story.outcomes[0])
        self.lines: list[Line] = []
        self._ahead = 0  # the recording's frame, less ours

    def play(self) -> int | None:
        """The first action after which it differs from the recording, if any."""
        index, last, crash = 0, len(self._choices) - 1, self._story.crash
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
            self._session.app.unload()
        return None

    def _act(self, index: int) -> bool:
        choice, outcome = self._choices[index], self._story.outcomes[index]
        following = self._choices[index + 1].form if index + 1 < len(self._choices) else None
        self.lines += choice.form.steps
        for step in choice.form.steps:
            self._performer.perform(step)
        implied: set[str] = set()
        if following is None and self._story.crash:
            self._do(wait(outcome.scene.frame - self._ahead - self._frame + BEAT))
            return False
        if choice.timed:
            self._do(wait(max(0, outcome.scene.frame - self._ahead - self._frame)))
            if not outcome.is_shown_by(Scene.of(self._session)):
                return False
            self._do(wait(following.lead if following else 0))
        else:
            if not self._hurry(index, following, implied):
                return False
            self._ahead = outcome.scene.frame - self._frame
        if index or following is None:
            has_waited = bool(implied)
            implied |= {following.steps[0].args[0]} if following and following.waits_for_its_target else set()
            claims = self.claims.after_action(outcome, Scene.of(self._session), implied, is_last=following is None)
            self.lines += [*claims, ""] if claims or has_waited else []
        return True

    def _hurry(self, index: int, following: Form | None, implied: set[str]) -> bool:
        """Wait for what is new by its name if that is enough, and otherwise for as few beats as will do."""
        outcome, start = self._story.outcomes[index], self._frame
        is_patient = following is not None and following.waits_for_its_target
        holds = outcome.is_told_by if is_patient else outcome.is_shown_by
        if (is_patient and index == 0) or (self._frame and holds(Scene.of(self._session))):
            return True
        longest = outcome.scene.frame - self._story.actions[index].start + BEAT
        if index and (name := self._awaited(outcome)):
            timeout = max(TIMEOUT, math.ceil(longest / FRAME_RATE) + 1)
            self._performer.perform(call("wait_for", name, timeout=timeout))
            if holds(Scene.of(self._session)):
                is_slow = self._frame - start >= (TIMEOUT - 1) * FRAME_RATE
                self.lines.append(call("wait_for", name, **({"timeout": timeout} if is_slow else {})))
                implied.add(name)
                self.claims.effects += 1
                return True
        for waited in [1] * (not self._frame) + list(range(BEAT, longest + BEAT, BEAT)):
            if start + waited >= self._frame:
                self._performer.perform(wait(start + waited - self._frame))
                if holds(Scene.of(self._session)):
                    self.lines.append(wait(waited))
                    return True
        return False

    def _awaited(self, outcome: Outcome) -> str | None:
        now = Scene.of(self._session)
        layer = self.claims.new_layer(outcome)
        if layer and layer not in now.layers:
            return layer
        return next((text for text in self.claims.news(outcome) if text not in now.texts), None)

    def _do(self, step: Step) -> None:
        if self._session.device.running:
            self.lines.append(step)
            self._performer.perform(step)

    @property
    def _frame(self) -> int:
        return self._session.device.frame
