"""Shrinks a run that breaks a game, or that reaches its goal, to the few steps that matter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import combinations, pairwise

from simulator.device.steps import Step, call, wait
from simulator.tools.monkey.processes import stop_requested
from simulator.tools.targets import named_thing_at
from simulator.tools.trial import ExecutedStep, Trial

BUDGET = 600_000  # frames to spend in all. Counting frames and not seconds gives every machine the same result
# in frames
LAUNCH_COST = 100
STUCK_COST = 5_000
SETTLE = 30  # frames in which a transition is usually over
SHORT_WAITS = (1, 6, 30, 60)  # frames, to try in place of a longer wait
FEW = 12  # gestures; with no more than this, every pair is tried


class _OutOfBudget(Exception):
    pass


class Shrinker:
    """Each change is kept only if the run still ends in the same way. `best` is always such a run.

    `progress` is told the share of the budget that is spent, and the count of gestures left.
    """

    def __init__(self, trial: Trial, progress: Callable[[float, int], None], budget: int = BUDGET) -> None:
        self._setup = trial.setup
        self._progress = progress
        self._budget = budget
        self.best = trial
        self._spent = 0
        self._failed: set[int] = set()

    @property
    def _done(self) -> list[ExecutedStep]:
        return self.best.executed

    def shrink(self) -> None:
        """Go on until nothing more helps, the budget is spent or Ctrl-C is pressed."""
        with suppress(_OutOfBudget):
            before = None
            while before != self.best.steps:
                before = self.best.steps
                self._cut_detours()
                self._drop_gestures()
                self._name_taps()
                self._drop_pairs()
                self._drop_triples()
                self._join_neighbours()
                self._simplify_gestures()
                self._drop_moves_and_waits()

    def _cut_detours(self) -> None:
        """Leave out all that lies between two visits to one place, such as a menu opened and closed."""
        index = 0
        while index < len(self._done):
            places = [done.place for done in self._done]
            if index <= 1 or places[index] != places[index - 1]:
                visits = [at for at in range(index + 1, len(places)) if places[at] == places[index]]
                arrivals = [at for at in visits if places[at - 1] != places[at]]
                for end in [*self._gestures(visits)[-1:], *arrivals[:-4:-1]]:
                    if self._attempt([*self.best.steps[:index], *self.best.steps[end:]]):
                        break
            index += 1

    def _drop_gestures(self) -> None:
        """Ever smaller spans of them, from the end. Where the game needs their time, a wait takes their place."""
        size = max(1, len(self._gestures()) // 2)
        while size:
            end = len(self._gestures())
            while end > 0:
                bounds = [*self._gestures(), len(self._done)]
                end = min(end, len(bounds) - 1)
                first = max(0, end - size)
                self._drop(set(range(bounds[first], bounds[end])), set(bounds[first:end]))
                end = first
            size //= 2

    def _drop_pairs(self) -> None:
        """Two gestures that undo each other can only go together."""

        def pairs() -> list[tuple[int, ...]]:
            gestures = self._gestures()
            return [pair for pair in combinations(gestures, 2) if len(gestures) <= FEW or _next_to(gestures, *pair)]

        while any(self._drop(set(), set(pair)) for pair in pairs()):
            pass

    def _drop_triples(self) -> None:
        """Three in a row may lead back to where they began, as a wrong start at a lock does. Halving misses them."""
        if len(self._gestures()) > 2 * FEW:
            return
        for first in reversed(range(len(self._gestures()) - 2)):
            triple = self._gestures()[first : first + 3]
            if len(triple) == 3:
                self._drop(set(), set(triple))

    def _drop(self, span: set[int], gestures: set[int]) -> bool:
        """A finger that came down before the span still moves and lifts within it."""
        gone = gestures | {index for index in span if self._done[index].step.is_wait}
        shorter = [done.step for index, done in enumerate(self._done) if index not in gone]
        as_long = [wait(done.frames) if index in gestures else done.step for index, done in enumerate(self._done)]
        return self._attempt(shorter) or self._attempt(as_long)

    def _name_taps(self) -> None:
        """A tap by name waits for its target and follows it through a rotation, so more can go after this."""
        for pause in (0, SETTLE):  # a tap may land on a screen that is not drawn yet
            taps = self._taps_by_name(pause)
            if taps and not self._replace(taps) and len(taps) <= FEW:
                for index in reversed(taps):
                    self._replace({index: taps[index]})

    def _join_neighbours(self) -> None:
        """One drag moves a thing and the next takes it from there: let the second start where the first did."""

        def ways() -> Iterator[dict[int, list[Step]]]:
            steps = self.best.steps
            gestures = self._gestures()
            for first, second in [*pairwise(gestures), *zip(gestures, gestures[2:], strict=False)]:
                if (point := steps[first].start) and (moved := steps[second].starting_at(point)):
                    yield {first: [], second: [moved]}

        while len(self._gestures()) <= 2 * FEW and self._replace_with_first(ways()):
            pass

    def _simplify_gestures(self) -> None:
        """Any touch may have mattered only as a tap: where it began or, for a held finger, when it lifted."""
        for index in reversed(self._gestures()):
            steps = self.best.steps
            step = steps[min(index, len(steps) - 1)]
            if step.method != "tap" and (point := step.start):
                lifts = [at for at, other in enumerate(steps) if other.method == "up" and other.finger == step.finger]
                tap = [call("tap", *point)]
                ways = [{index: tap}, {index: [wait(SETTLE), *tap, wait(SETTLE)]}]
                ways += [{index: [], lift: tap} for lift in lifts]
                self._replace_with_first(ways)
            elif step.method == "tilt":  # a violent one may have mattered only as a shake
                self._replace({index: [call("shake")]})
            elif step.method in ("stroke", "pinch", "twist"):
                before = Trial(self._setup).play([*steps[:index], wait(SETTLE)])
                texts = before.session.device.scene.texts
                self._spend(before)
                self._replace_with_first({index: [call("tap", text)]} for text in texts[-FEW:])

    def _drop_moves_and_waits(self) -> None:
        if self._attempt([step for step in self.best.steps if not step.is_wait] + [wait(self._frames)]):
            return
        for index in reversed(range(len(self._done))):
            if index >= len(self._done):  # an earlier change has shortened the run
                continue
            step = self._done[index].step
            if step.is_gesture:
                continue
            ways: list[dict[int, list[Step]]] = [{index: []}]
            if step.is_wait:
                ways += [{index: [wait(frames)]} for frames in SHORT_WAITS if frames < step.args[0]]
            self._replace_with_first(ways)

    def _taps_by_name(self, pause: int) -> dict[int, list[Step]]:
        """What lies under each tap, found by playing the run again with this pause before each."""
        trial = Trial(self._setup)
        taps = {}

        def steps() -> Iterator[Step]:
            for index, step in enumerate(self.best.steps):
                if step.method == "tap" and (point := step.start):
                    yield wait(pause)
                    if thing := named_thing_at(trial.session.device.scene, point):
                        taps[index] = [call("tap", thing.name)]
                yield step

        self._spend(trial.play(steps()))
        return taps

    def _replace_with_first(self, ways: Iterable[dict[int, list[Step]]]) -> bool:
        """Try each in turn, until one is kept."""
        return any(self._replace(way) for way in ways)

    def _replace(self, changes: dict[int, list[Step]]) -> bool:
        return self._attempt([new for at, step in enumerate(self.best.steps) for new in changes.get(at, [step])])

    def _attempt(self, steps: list[Step]) -> bool:
        """Keep these steps if they end as before, and are simpler."""
        key = hash(repr(steps))
        if key in self._failed:
            return False
        trial = Trial(self._setup).play(steps)
        is_better = trial.ending == self.best.ending and _cost(trial) < _cost(self.best)
        if is_better:
            self.best = trial
        else:
            self._failed.add(key)
        self._spend(trial)
        return is_better

    def _spend(self, trial: Trial) -> None:
        self._spent += trial.session.device.frame + (STUCK_COST if trial.is_stuck else LAUNCH_COST)
        self._progress(min(self._spent / self._budget, 1), len(self._gestures()))
        if self._spent > self._budget or stop_requested():
            raise _OutOfBudget

    def _gestures(self, among: list[int] | None = None) -> list[int]:
        indices = range(len(self._done)) if among is None else among
        return [index for index in indices if self._done[index].step.is_gesture]

    @property
    def _frames(self) -> int:
        return self.best.session.device.frame


def _cost(trial: Trial) -> tuple[int, ...]:
    """What makes a run harder to read, most important first."""
    gestures = [step for step in trial.steps if step.is_gesture]
    return (
        len(gestures),
        sum(step.method != "tap" for step in gestures),
        sum(step.start is not None or step.method == "tilt" for step in gestures),  # numbers say less than names
        len(trial.executed),
        trial.session.device.frame,
    )


def _next_to(gestures: list[int], first: int, second: int) -> bool:
    return gestures.index(second) - gestures.index(first) == 1
