"""Finds the shortest way to write a recording that still plays out as it did.

It starts from the exact form and tries many changes at once, taking back those that a trial blames.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from simulator.session.session import Session
from simulator.tools.codegen.actions import AnalysedRecording
from simulator.tools.codegen.candidates import Candidate, short_candidates
from simulator.tools.codegen.exact import as_events, as_moves
from simulator.tools.codegen.trial import Choice, Trial
from simulator.tools.steps import call

# The budget is counted in frames, so that every machine gets one result. It is two replays, or for a short recording
# one replay and this many frames of an empty screen. A frame costs more by each ITEMS_PER_FRAME that it draws.
BASE_BUDGET = 60_000
ITEMS_PER_FRAME = 2
SHORT_BUDGET = 24_000  # frames, at least, for a recording of a few seconds, whatever it draws
LAUNCH_FRAMES = 100  # what a launch costs
MAX_FAILURES = 2  # of one sort of change on one layer, after which it is given up there unless it mostly holds
MAX_RETRIES = 8


class Search:
    """After `run`, `best` is the trial of `choices`."""

    def __init__(
        self, analysis: AnalysedRecording, new_session: Callable[[], Session], progress: Callable[[], None]
    ) -> None:
        self._analysis = analysis
        self._new_session = new_session
        self._progress = progress
        self._replay = analysis.outcomes[-1].snapshot.frame + LAUNCH_FRAMES
        base = BASE_BUDGET * ITEMS_PER_FRAME // (ITEMS_PER_FRAME + analysis.mean_items)
        self._spare = max(
            self._replay, base, SHORT_BUDGET - 8 * self._replay
        )  # the budget, less the one trial that must succeed
        self.choices = [Choice(Candidate(as_moves(action))) for action in analysis.actions]
        self.best: Trial | None = None

    def run(self) -> int | None:
        """If not even the recording's own events play out the same, returns the frame by which they differ."""
        # With time to spare, the exact form goes first, so that no short one is blamed for its failure.
        if self._spare > 4 * self._replay and (frame := self._try_exact()) is not None:
            return frame
        self._shorten_gestures()
        if self.best is None and (frame := self._try_exact()) is not None:
            return frame
        self._shorten_pauses()
        return None

    def _try_exact(self) -> int | None:
        analysis = self._analysis
        if self._try(self.choices) is None:
            return None
        steps = [[call("send", "redraw")] if analysis.redraws else [], *map(as_events, analysis.actions[1:])]
        failed = self._try([Choice(Candidate(one)) for one in steps])
        return None if failed is None else analysis.outcomes[failed].snapshot.frame

    def _shorten_gestures(self) -> None:
        # for the pauses
        analysis = self._analysis
        reserve = self._spare // 3
        options = {
            index: short_candidates(action, cut_short=bool(analysis.crash) and action is analysis.actions[-1])
            for index, action in enumerate(analysis.actions)
            if action.events
        }
        while options and self._can_try():
            if self.best and self._spare - self._replay < reserve:  # there is time only for the most faithful
                options = {index: candidates[-1:] for index, candidates in options.items()}
            changes = {index: Choice(candidates.pop(0)) for index, candidates in options.items()}
            self._improve({index: new for index, new in changes.items() if new != self.choices[index]})
            options = {index: rest for index, rest in options.items() if rest and changes[index] != self.choices[index]}

    def _shorten_pauses(self) -> None:
        changes = {index: choice._replace(timed=False) for index, choice in enumerate(self.choices)}
        kept = self._improve(dict(changes))
        for index in [index for index in changes if index not in kept][:MAX_RETRIES]:  # some were blamed wrongly
            if len(changes) > 1:
                self._improve({index: changes[index]})

    def _can_try(self) -> bool:
        """Whether the budget covers a whole trial."""
        return self._spare >= (self._replay if self.best else 0)

    def _improve(self, changes: dict[int, Choice]) -> set[int]:
        """Make as many of these changes as hold, and return which."""
        failures: Counter[object] = Counter()
        reserve = self._spare // 2
        previous = None
        retried = set[int]()
        blamed: list[dict[int, Choice]] = []  # taken back, in turn, for the failure at `previous`
        while changes or (blamed[1:] and self._spare > reserve):
            if not self._can_try():
                return set()
            choices = [changes.get(index, choice) for index, choice in enumerate(self.choices)]
            failed = self._try(choices) if changes else None
            if failed != previous and blamed:
                *retry, culprit = blamed
                failures.update(self._sort(*change) for change in culprit.items())
                again = {index: new for batch in retry for index, new in batch.items() if index not in retried}
                blamed = []
                if again and self._spare > reserve and (failed is not None or self._can_try()):
                    changes = dict(sorted((changes | again).items()))
                    previous = None
                    retried |= set(again)
                    continue
            if failed is None:
                break
            # The latest change is the likeliest cause. While the failure stays, blame reaches ever further back.
            previous = failed
            suspects = [index for index in changes if index <= failed] or list(changes)
            if not suspects:
                break
            reach = 2 ** max(len(blamed) - 1, 0)
            is_last_try = self._spare < reserve
            if is_last_try and blamed:  # no time to narrow it down: keep only what came before this layer
                layers = [self._analysis.actions[index].layer for index in suspects]
                reach = len(suspects) - layers.index(layers[-1])
            blamed.append({index: changes.pop(index) for index in suspects[-reach:]})
            pending = Counter(self._sort(*change) for change in blamed[0].items())
            held = Counter(self._sort(index, choice) for index, choice in changes.items() if index <= failed)
            for index in [index for index in changes if index > failed]:
                sort = self._sort(index, changes[index])
                count = failures[sort] + pending[sort]
                if is_last_try or (count >= MAX_FAILURES and 3 * count > held[sort]):
                    del changes[index]
        return set(changes)

    def _sort(self, index: int, choice: Choice) -> object:
        verb = next((step.method for step in choice.candidate.steps if not step.is_wait), None)
        return self._analysis.actions[index].layer, verb, choice.candidate.waits_for_its_target

    def _try(self, choices: list[Choice]) -> int | None:
        """Run a trial, and keep it if it holds. Otherwise returns the action after which it differed."""
        session = self._new_session()
        trial = Trial(session, self._analysis, choices)
        failed = trial.play()
        if failed is not None or self.best:
            self._spare -= session.device.frame + LAUNCH_FRAMES
        if failed is None:
            self.choices = choices
            self.best = trial
        self._progress()
        return failed
