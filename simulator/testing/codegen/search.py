"""Finds the shortest way to write a story that still plays out as it did.

It starts from the exact form, which holds, and tries many changes at once, taking back those that a rehearsal blames.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import count

from simulator.device.panel import Panel
from simulator.driver.session import Session
from simulator.testing.codegen.actions import Story
from simulator.testing.codegen.exact import as_events, as_moves
from simulator.testing.codegen.forms import Form, short_forms
from simulator.testing.codegen.rehearsal import Choice, Rehearsal

# The frames to spend on the forms, and as many again on the pauses. Counting frames gives every machine one result.
LEAST_BUDGET, BUDGET_IN_REPLAYS = 20_000, 8
STRIKES = 2  # failures of one sort of change on one layer, after which it is given up there unless it mostly holds
MOST_RETRIES = 8


class Search:
    def __init__(
        self, story: Story, new_session: Callable[[], Session], panel: Panel, progress: Callable[[], None]
    ) -> None:
        self._story, self._new_session, self._panel, self._progress = story, new_session, panel, progress
        self._allowance = max(LEAST_BUDGET, BUDGET_IN_REPLAYS * story.outcomes[-1].scene.frame)
        self._left = self._allowance
        self.choices: list[Choice] = []
        self.best: Rehearsal | None = None

    def run(self) -> int | None:
        """If not even the recording's own events play out the same, returns the frame by which they differ."""
        actions = self._story.actions
        if self._rehearse([Choice(Form(as_moves(action, self._panel))) for action in actions]) is not None:
            failed = self._rehearse([Choice(Form(as_events(action))) for action in actions])
            if failed is not None:
                return self._story.outcomes[failed].scene.frame
        self._shorten_forms()
        self._shorten_pauses()
        return None

    def _shorten_forms(self) -> None:
        story, self._left = self._story, self._allowance
        forms = {
            index: short_forms(action, self._panel, cut_short=bool(story.crash) and action is story.actions[-1])
            for index, action in enumerate(story.actions)
            if action.events
        }
        for rank in count():
            changes = {index: Choice(ways[rank]) for index, ways in forms.items() if rank < len(ways)}
            if not changes or self._left <= 0:
                return
            self._improve({index: new for index, new in changes.items() if new != self.choices[index]})
            forms = {index: forms[index] for index, new in changes.items() if new != self.choices[index]}

    def _shorten_pauses(self) -> None:
        self._left = self._allowance
        changes = {index: choice._replace(timed=False) for index, choice in enumerate(self.choices)}
        kept = self._improve(dict(changes))
        for index in [index for index in changes if index not in kept][:MOST_RETRIES]:  # some were blamed unjustly
            if self._left > 0 and len(changes) > 1:
                self._improve({index: changes[index]})

    def _improve(self, changes: dict[int, Choice]) -> set[int]:
        """Make as many of these changes as hold, and return which."""
        strikes: Counter[object] = Counter()
        reserve, previous, blamed = self._left // 2, None, 1
        while changes:
            failed = self._rehearse([changes.get(index, choice) for index, choice in enumerate(self.choices)])
            if failed is None:
                break
            # The latest change is the likeliest cause. While the failure stays, blame reaches ever further back.
            blamed, previous = 2 * blamed if failed == previous else 1, failed
            suspects = [index for index in changes if index <= failed] or list(changes)
            for index in suspects[-blamed:]:
                strikes[self._sort(index, changes.pop(index))] += 1
            held = Counter(self._sort(index, choice) for index, choice in changes.items() if index <= failed)
            for index in [index for index in changes if index > failed]:
                sort = self._sort(index, changes[index])
                if self._left < reserve or (strikes[sort] >= STRIKES and 3 * strikes[sort] > held[sort]):
                    del changes[index]
        return set(changes)

    def _sort(self, index: int, choice: Choice) -> object:
        verb = next((step.method for step in choice.form.steps if not step.is_wait), None)
        return self._story.actions[index].layer, verb, choice.form.waits_for_its_target

    def _rehearse(self, choices: list[Choice]) -> int | None:
        session = self._new_session()
        rehearsal = Rehearsal(session, self._story, choices)
        failed = rehearsal.play()
        if failed is None:
            self.choices, self.best = choices, rehearsal
        self._left -= session.device.frame + 100
        self._progress()
        return failed
