"""Finds the shortest way to write a story that still plays out as it did.

It starts from the exact form, which holds, and tries many changes at once, taking back those that a rehearsal blames.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from simulator.device.panel import Panel
from simulator.driver.session import Session
from simulator.testing.codegen.actions import Story
from simulator.testing.codegen.exact import as_events, as_moves
from simulator.testing.codegen.forms import Form, short_forms
from simulator.testing.codegen.rehearsal import Choice, Rehearsal
from simulator.testing.steps import call

# The frames to spend on the forms, and as many again on the pauses. Counting frames gives every machine one result.
BASE_BUDGET, BUDGET_IN_REPLAYS = 20_000, 2
STRIKES = 2  # failures of one sort of change on one layer, after which it is given up there unless it mostly holds
MOST_RETRIES = 8


class Search:
    def __init__(
        self, story: Story, new_session: Callable[[], Session], panel: Panel, progress: Callable[[], None]
    ) -> None:
        self._story, self._new_session, self._panel, self._progress = story, new_session, panel, progress
        self._allowance = BASE_BUDGET + BUDGET_IN_REPLAYS * story.outcomes[-1].scene.frame
        self._left = self._allowance
        self.choices: list[Choice] = []
        self.best: Rehearsal | None = None

    def run(self) -> int | None:
        """If not even the recording's own events play out the same, returns the frame by which they differ."""
        actions = self._story.actions
        if self._rehearse([Choice(Form(as_moves(action, self._panel))) for action in actions]) is not None:
            forms = [[call("send", "redraw")] * self._story.redraws, *map(as_events, actions[1:])]
            if (failed := self._rehearse([Choice(Form(steps)) for steps in forms])) is not None:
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
        while forms:
            if self._left <= 0:  # there is time only for the most faithful
                forms = {index: ways[-1:] for index, ways in forms.items()}
            changes = {index: Choice(ways.pop(0)) for index, ways in forms.items()}
            self._improve({index: new for index, new in changes.items() if new != self.choices[index]})
            forms = {index: ways for index, ways in forms.items() if ways and changes[index] != self.choices[index]}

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
        reserve, previous, retried = self._left // 2, None, set[int]()
        blamed: list[dict[int, Choice]] = []  # taken back, in turn, for the failure at `previous`
        while changes or (blamed[1:] and self._left > reserve):
            trial = [changes.get(index, choice) for index, choice in enumerate(self.choices)]
            failed = self._rehearse(trial) if changes else None
            if failed != previous and blamed:
                *innocent, guilty = blamed
                strikes.update(self._sort(*change) for change in guilty.items())
                again = {index: new for batch in innocent for index, new in batch.items() if index not in retried}
                blamed = []
                if again and self._left > reserve:
                    changes, previous = dict(sorted((changes | again).items())), None
                    retried |= set(again)
                    continue
            if failed is None:
                break
            # The latest change is the likeliest cause. While the failure stays, blame reaches ever further back.
            previous, suspects = failed, [index for index in changes if index <= failed] or list(changes)
            if not suspects:
                break
            reach = 2 ** max(len(blamed) - 1, 0)
            if self._left < 0 and blamed:  # no time to narrow it down: keep only what came before this layer
                layers = [self._story.actions[index].layer for index in suspects]
                reach = len(suspects) - (0 if self._left < -self._allowance / 2 else layers.index(layers[-1]))
            blamed.append({index: changes.pop(index) for index in suspects[-reach:]})
            pending = Counter(self._sort(*change) for change in blamed[0].items())
            held = Counter(self._sort(index, choice) for index, choice in changes.items() if index <= failed)
            for index in [index for index in changes if index > failed]:
                sort = self._sort(index, changes[index])
                count = strikes[sort] + pending[sort]
                if self._left < reserve or (count >= STRIKES and 3 * count > held[sort]):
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
