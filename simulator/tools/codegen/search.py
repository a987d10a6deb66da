"""Finds the shortest way to write a recording that still plays out as it did.

It starts from the exact form. A trial costs a whole replay, so it tries many changes at once, and takes back those
that a failed trial points to.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from simulator.device.steps import call
from simulator.session.observers import Progress
from simulator.tools.codegen.actions import Action, AnalysedRecording
from simulator.tools.codegen.candidates import Candidate, as_events, as_moves, short_candidates
from simulator.tools.codegen.draft import Choice, Draft
from simulator.tools.trial import Setup

# The budget is counted in frames, so that every machine gets one result. It is two replays, or for a short recording
# one replay and this many frames of an empty screen. A frame costs more by each ITEMS_PER_FRAME that it draws.
BASE_BUDGET = 60_000
ITEMS_PER_FRAME = 2
SHORT_BUDGET = 24_000  # frames, at least, for a recording of a few seconds, whatever it draws
SHORT_FRAMES = 1_000  # the length at which nothing is left of that
LAUNCH_FRAMES = 100  # what a launch costs
MAX_FAILURES = 2  # of one sort of change on one layer, after which it is given up there unless it mostly holds
MOSTLY = 3  # a sort of change mostly holds if it holds this many times for each failure
MAX_RETRIES = 8
USUAL_TRIALS = 20  # there is no telling how many it will take, so a progress bar slows as it fills

Changes = dict[int, Choice]  # by the index of the action


class Shortener:
    """After `run`, `best` is the draft of `choices`."""

    def __init__(self, analysis: AnalysedRecording, setup: Setup, progress: Progress) -> None:
        self._analysis = analysis
        self._setup = setup
        self._progress = progress
        self._trials = 0
        self._trial_cost = analysis.outcomes[-1].snapshot.frame + LAUNCH_FRAMES
        base = BASE_BUDGET * ITEMS_PER_FRAME // (ITEMS_PER_FRAME + analysis.mean_items)
        # What is left to spend. The first trial that succeeds is free, since there is no test without it.
        self._budget = max(self._trial_cost, base, SHORT_BUDGET * (SHORT_FRAMES - self._trial_cost) // SHORT_FRAMES)
        self.choices = [Choice(Candidate(as_moves(action))) for action in analysis.actions]
        self.best: Draft | None = None

    def run(self) -> int | None:
        """If not even the recording's own events play out the same, returns the frame by which they differ."""
        # With time to spare, the exact form goes first, so that no short one is blamed for its failure.
        if self._has_time():
            frame = self._try_exact()
            if frame is not None:
                return frame
        self._shorten_gestures()
        if self.best is None:
            frame = self._try_exact()
            if frame is not None:
                return frame
        self._shorten_pauses()
        return None

    def _try_exact(self) -> int | None:
        analysis = self._analysis
        if self._try(self.choices) is None:
            return None
        launch = [call("send", "redraw")] if analysis.redraws else []
        choices = [Choice(Candidate(launch))]
        choices += [Choice(Candidate(as_events(action))) for action in analysis.actions[1:]]
        failed_at = self._try(choices)
        return None if failed_at is None else analysis.outcomes[failed_at].snapshot.frame

    def _shorten_gestures(self) -> None:
        """Try every action's shortest candidate, then the next of those that failed, and so on."""
        analysis = self._analysis
        kept_for_pauses = self._budget // 3
        untried: dict[int, list[Candidate]] = {}
        for index, action in enumerate(analysis.actions):
            if action.events:
                cut_short = analysis.crash is not None and action is analysis.actions[-1]
                untried[index] = short_candidates(action, cut_short=cut_short, has_few_trials=not self._has_time())

        while untried and self._can_try():
            if self.best and self._budget - self._trial_cost < kept_for_pauses:  # only the most faithful can be tried
                untried = {index: candidates[-1:] for index, candidates in untried.items()}
            wanted = {index: Choice(candidates.pop(0)) for index, candidates in untried.items()}
            self._apply({index: choice for index, choice in wanted.items() if choice != self.choices[index]})
            for index, choice in wanted.items():
                if choice == self.choices[index] or not untried[index]:
                    del untried[index]

    def _shorten_pauses(self) -> None:
        changes = {index: choice._replace(timed=False) for index, choice in enumerate(self.choices)}
        kept = self._apply(changes)
        if len(changes) > 1:
            rejected = [index for index in changes if index not in kept]
            for index in rejected[:MAX_RETRIES]:  # some were blamed wrongly
                self._apply({index: changes[index]})

    def _apply(self, changes: Changes) -> set[int]:
        """Make as many of these changes as hold, and return which. After half the budget, it stops being careful."""
        proposal = _Proposal(changes, self._analysis.actions)
        half_budget = self._budget // 2
        while proposal.changes or (proposal.has_wrongly_blamed and self._budget > half_budget):
            if not self._can_try():
                return set()
            failed_at = self._try(proposal.applied_to(self.choices)) if proposal.changes else None

            wrongly_blamed = proposal.note_result(failed_at)
            # After a success, another trial must be affordable, or what has been won would be reported as lost.
            can_retry = self._budget > half_budget and (failed_at is not None or self._can_try())
            if wrongly_blamed and can_retry:
                proposal.restore(wrongly_blamed)
            elif failed_at is None:
                break
            else:
                proposal.take_back(failed_at, is_last_try=self._budget < half_budget)
        return set(proposal.changes)

    def _has_time(self) -> bool:
        """Whether the budget covers several whole trials."""
        return self._budget > 4 * self._trial_cost

    def _can_try(self) -> bool:
        """Whether the budget covers a whole trial."""
        return self._budget >= (self._trial_cost if self.best else 0)

    def _try(self, choices: list[Choice]) -> int | None:
        """Run a trial, and keep it if it holds. Otherwise returns the action after which it differed."""
        draft = Draft(self._setup, self._analysis, choices)
        failed_at = draft.play()
        if failed_at is not None or self.best:
            self._budget -= draft.frame + LAUNCH_FRAMES
        if failed_at is None:
            self.choices = choices
            self.best = draft
        self._trials += 1
        self._progress(self._trials, self._trials + USUAL_TRIALS, "Trying short forms")
        return failed_at


class _Proposal:
    """Changes that are tried together, and the search among them for the cause of a failure.

    A trial says only after which action it differed. The changes before that action are taken back in groups, the
    latest first, until the failure moves or goes. The last group taken back was then the cause, and the groups before
    it were blamed wrongly.
    """

    def __init__(self, changes: Changes, actions: list[Action]) -> None:
        self.changes = dict(changes)
        self._actions = actions
        self._failed_at: int | None = None  # the failure whose cause is being looked for
        self._taken_back: list[Changes] = []  # for that failure, in turn
        self._restored: set[int] = set()  # a change gets one second chance
        self._failures: Counter[Hashable] = Counter()  # that each sort of change has caused

    @property
    def has_wrongly_blamed(self) -> bool:
        """Whether changes were taken back without ending the failure."""
        return len(self._taken_back) > 1

    def applied_to(self, choices: list[Choice]) -> list[Choice]:
        """The choices with these changes made."""
        return [self.changes.get(index, choice) for index, choice in enumerate(choices)]

    def note_result(self, failed_at: int | None) -> Changes:
        """If the last failure has gone, its cause is known. Returns the changes that deserve a second chance."""
        if not self._taken_back or failed_at == self._failed_at:
            return {}
        *earlier_groups, cause = self._taken_back
        self._taken_back = []
        self._failures.update(self._count_sorts(cause))
        wrongly_blamed = {}
        for group in earlier_groups:
            for index, choice in group.items():
                if index not in self._restored:
                    wrongly_blamed[index] = choice
        return wrongly_blamed

    def restore(self, changes: Changes) -> None:
        """Try these changes again."""
        self.changes = dict(sorted((self.changes | changes).items()))
        self._restored.update(changes)

    def take_back(self, failed_at: int, *, is_last_try: bool) -> None:
        """Drop the likeliest causes of a failure, and the later changes that would probably fail too."""
        self._failed_at = failed_at
        suspects = [index for index in self.changes if index <= failed_at] or list(self.changes)
        if is_last_try and self._taken_back:  # no time to narrow it down: keep only what came before this layer
            layers = [self._actions[index].layer for index in suspects]
            count = len(suspects) - layers.index(layers[-1])
        else:  # 1, 1, 2, 4 and so on, while the failure stays
            count = 2 ** max(len(self._taken_back) - 1, 0)
        self._taken_back.append({index: self.changes.pop(index) for index in suspects[-count:]})

        later = [index for index in self.changes if index > failed_at]
        unreliable = self._unreliable_sorts(failed_at)
        for index in later:
            if is_last_try or self._sort_of(index, self.changes[index]) in unreliable:
                del self.changes[index]

    def _unreliable_sorts(self, failed_at: int) -> set[Hashable]:
        """The sorts of change that have failed several times, counting the first suspect of this failure."""
        failures = self._failures + self._count_sorts(self._taken_back[0])
        held = self._count_sorts({index: choice for index, choice in self.changes.items() if index <= failed_at})
        return {sort for sort, count in failures.items() if count >= MAX_FAILURES and MOSTLY * count > held[sort]}

    def _count_sorts(self, changes: Changes) -> Counter[Hashable]:
        return Counter(self._sort_of(index, choice) for index, choice in changes.items())

    def _sort_of(self, index: int, choice: Choice) -> Hashable:
        """Equal for changes that probably hold or fail together: the same call, on the same layer."""
        method = next((step.method for step in choice.candidate.steps if not step.is_wait), None)
        return self._actions[index].layer, method, choice.candidate.waits_for_its_target
