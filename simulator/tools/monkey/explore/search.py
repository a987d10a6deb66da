"""The search: pick a state from the archive, have a worker play on from it, and file what it observed."""

from __future__ import annotations

import itertools
import os
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from engine.runtime.game import Game
from simulator.device.steps import wait
from simulator.session.observers import Progress
from simulator.tools.monkey.explore import corpus, coverage
from simulator.tools.monkey.explore.archive import Archive, CounterPick, Gains, Pick
from simulator.tools.monkey.explore.observation import GLOBALS, SCREEN, STORAGE
from simulator.tools.monkey.explore.rollout import (
    Improvise,
    MoveResult,
    Node,
    Rollout,
    Script,
    Task,
    play_from_launch,
    words_in,
)
from simulator.tools.monkey.explore.variables import Variables
from simulator.tools.monkey.generator import Advice, Move
from simulator.tools.monkey.moves.table import move_kinds
from simulator.tools.monkey.processes import require_picklable, stop_requested, worker_pool
from simulator.tools.monkey.report import Discovery, MonkeyReport
from simulator.tools.trial import Setup

LENGTHS = (2, 6, 20)  # moves in a rollout. A lock needs many short tries, and a journey few long ones

# A choice is judged by its reward for the time that it took. Returning to a state, or observing one, takes time too.
ROLLOUT_OVERHEAD = 60  # frames
USUAL_ROLLOUT = 200  # frames
MOVE_OVERHEAD = 10
USUAL_MOVE = 25
MAX_ROLLOUT_REWARD = 3
CHANGE_REWARD = 0.1  # for a move that changed the game without reaching a new cell
PRIOR_USES = 4  # uses at the average rate that each choice is credited with to begin with
MEMORY = 300  # uses of one choice, after which its record is halved
LEAST_FACTOR = 0.15  # so that no choice is given up
GREATEST_FACTOR = 4

MAX_TEXTS = 5000
MAX_WORDS = 300

Submit = Callable[[Node, Task], Callable[[], Rollout]]  # begins a task at a node; the result is then waited for


def explore_game(
    setup: Setup,
    report: MonkeyReport,
    *,
    frames: int,
    jobs: int,
    memory: float,
    recordings: list[Path],
    folder: Path | None,
    progress: Progress,
) -> Discovery | None:
    """Explore until a fault, the goal or the end of `frames`, and add what is reached to `report`."""
    earlier = corpus.recordings_in(folder) if folder else []
    scripts = [(setup, [[wait(1)]])]
    scripts += [corpus.read_script(setup, path) for path in [*recordings, *earlier]]
    explorer = Explorer(setup.options.seed, report)
    with _start_workers([each for each, _ in scripts], jobs, memory) as submit:
        discovery = explorer.follow(scripts, submit, progress)
        has_followed_all = not discovery and not stop_requested()
        discovery = discovery or explorer.explore(frames, jobs, submit, progress)
    if not isinstance(setup.game, Game):
        report.coverage = coverage.measure(explorer.archive.probes, setup.game.folder)
    if folder and has_followed_all:
        written = corpus.save(explorer.archive, folder, report.frames, progress)
        named = {path.resolve() for path in recordings}  # the same command must work again
        replaceable = [path for path in earlier if path.resolve() not in named]
        if not stop_requested():
            corpus.prune(setup, replaceable, written, trust_changes=_has_passed(setup, discovery, report))
    return discovery


def _has_passed(setup: Setup, discovery: Discovery | None, report: MonkeyReport) -> bool:
    """Whether the run showed that the game works: it reached its goal or, without one, played long with no fault."""
    if discovery:
        return discovery.ending.crash is None
    return setup.goal is None and report.frames >= corpus.MIN_FRAMES


@contextmanager
def _start_workers(setups: list[Setup], jobs: int, memory: float) -> Iterator[Submit]:
    """Tasks begin at checkpoints if the system can fork, and otherwise replay from launch. The results are the same."""
    if memory and hasattr(os, "fork"):
        from simulator.tools.monkey.explore.checkpoints import Checkpoints  # it imports what Windows lacks

        with closing(Checkpoints(setups, jobs, memory)) as checkpoints:
            yield checkpoints.submit
    elif jobs > 1:
        require_picklable(setups[0].check)
        with worker_pool(jobs) as pool:
            yield lambda node, task: pool.submit(play_from_launch, node.setup, node.route()[1], task).result
    else:
        yield lambda node, task: partial(play_from_launch, node.setup, node.route()[1], task)


class Preferences:
    """The reward that each choice has earned for the time that it took, within groups of alternatives."""

    def __init__(self) -> None:
        self._records: dict[Hashable, dict[Hashable, tuple[float, float]]] = {}

    def note(self, group: Hashable, choice: Hashable, cost: float, reward: float) -> None:
        """Count one use of `choice`. A usual one costs 1."""
        records = self._records.setdefault(group, {})
        costs, rewards = records.get(choice, (0, 0))
        kept = 0.5 if costs > MEMORY else 1
        records[choice] = (costs * kept + cost, rewards * kept + reward)

    def factors(self, group: Hashable) -> dict[Hashable, float]:
        """How much better than the group's average each choice has done. One that is not listed counts as 1."""
        records = self._records.get(group, {})
        total_cost = sum(cost for cost, _ in records.values())
        total_reward = sum(reward for _, reward in records.values())
        average = (total_reward + CHANGE_REWARD) / (total_cost + 1)  # never 0
        factors = {}
        for choice, (cost, reward) in records.items():
            factor = (reward / average + PRIOR_USES) / (cost + PRIOR_USES)
            factors[choice] = min(max(factor, LEAST_FACTOR), GREATEST_FACTOR)
        return factors

    def choose(self, group: Hashable, choices: Sequence[int], random: Random) -> int:
        """One of the choices, by their factors."""
        factors = self.factors(group)
        return random.choices(choices, [factors.get(choice, 1) for choice in choices])[0]

    def all_factors(self) -> dict[Hashable, dict[Hashable, float]]:
        """The factors of every group."""
        return {group: self.factors(group) for group in self._records}


class _Pending(NamedTuple):
    pick: Pick | CounterPick
    length: int
    result: Callable[[], Rollout]


class Explorer:
    """Results are filed in the order in which their tasks began, so a run does not depend on the workers' timing."""

    def __init__(self, seed: int, report: MonkeyReport) -> None:
        self._seed = seed
        self._report = report
        self._random = Random(f"explore {seed}")
        self._kinds = move_kinds()
        self._variables = Variables()
        self._moves = Preferences()
        self._lengths = Preferences()
        self._numbers = itertools.count()
        self._words: dict[str, None] = {}
        self.archive = Archive(self._variables)

    def follow(self, scripts: list[tuple[Setup, Script]], submit: Submit, progress: Progress) -> Discovery | None:
        """File every stage of runs that are given."""
        roots = [Node(next(self._numbers), setup) for setup, _ in scripts]
        results = [submit(root, script) for root, (_, script) in zip(roots, scripts, strict=True)]
        for index, (root, result) in enumerate(zip(roots, results, strict=True)):
            if index:
                progress(index - 1, len(roots) - 1, "Replaying recordings")
            discovery = self._file(root, result(), Gains(float))
            if discovery:
                return discovery
        return None

    def explore(self, frames: int, jobs: int, submit: Submit, progress: Progress) -> Discovery | None:
        """Play this many new frames."""
        report = self._report
        pending = deque[_Pending]()
        while report.frames < frames:
            # Twice as many as there are workers, so that none waits for a slow task that began before its own.
            while len(pending) < 2 * jobs - 1 and not stop_requested():
                pending.append(self._begin(submit))
            if not pending:
                break
            discovery = self._finish(pending.popleft())
            if discovery:
                return discovery
            found = f"{len(report.layers)} of {len(report.layers | report.unreached)} layers"
            progress(min(report.frames, frames), frames, f"Exploring: {report.frames:,} frames, {found}")
        return None

    def _begin(self, submit: Submit) -> _Pending:
        pick = self.archive.choose(self._random)
        advice = partial(Advice, factors=self._moves.all_factors(), last=pick.node.move, words=list(self._words))
        seed = f"{self._seed} {next(self._numbers)}"
        if isinstance(pick, CounterPick):  # a count often begins an animation, which a short run would not outlast
            task = Improvise(seed, LENGTHS[-1], advice(favourite=pick.kind))
        else:
            tried = dict(pick.cell.tried or {})
            length = self._lengths.choose(pick.family, LENGTHS, self._random)
            task = Improvise(seed, length, advice(tried=tried))
        return _Pending(pick, task.moves, submit(pick.node, task))

    def _finish(self, pending: _Pending) -> Discovery | None:
        pick = pending.pick
        rollout = pending.result()
        gains = Gains(float)
        before = self._report.frames
        discovery = self._file(pick.node, rollout, gains)
        if isinstance(pick, Pick):
            first = rollout.results[0].move if rollout.results else None
            if first:
                tried = pick.cell.tried or {}
                tried[first.identity] = tried.get(first.identity, 0) + 1
                pick.cell.tried = tried
            gain = gains[pick.family]
            pick.family.note_pick(gain)
            cost = (self._report.frames - before + ROLLOUT_OVERHEAD) / USUAL_ROLLOUT
            self._lengths.note(pick.family, pending.length, cost, min(gain, MAX_ROLLOUT_REWARD))
        return discovery

    def _file(self, start: Node, rollout: Rollout, gains: Gains) -> Discovery | None:
        node = start
        for result in rollout.results:
            node = self._file_result(node, result, gains)
            self._note_texts(result.observation.texts)
        self._report.add(defined=rollout.defined_layers, warnings=rollout.warnings)
        return Discovery(node.setup, node.route()[1], rollout.ending) if rollout.ending else None

    def _file_result(self, parent: Node, result: MoveResult, gains: Gains) -> Node:
        move = result.move
        observation = result.observation
        variables = self._variables
        was_interrupted = move is not None and self._kinds[move.kind].interrupts
        has_stayed = (observation.stack, observation.serials) == (parent.stack, parent.serials) and not was_interrupted
        number = next(self._numbers)
        node = Node(
            number,
            parent.setup,
            parent=parent,
            move=move,
            steps=result.steps,
            frame=result.frame,
            stack=observation.stack,
            serials=observation.serials,
            entry=parent.entry if has_stayed else number,
            state=variables.state_of(observation),
        )

        changed = []
        if parent.stack:
            is_idle = move is not None and move.kind == "wait"
            owners = _lasting_owners(parent, node, has_stayed)
            changed = variables.note_move(parent.stack, parent.state, node.state, owners, idle=is_idle)
        variables.compare(node.stack, node.entry, node.frame, node.state)

        is_new_code = not self.archive.probes.issuperset(result.probes)
        gained = self.archive.add(node, changed if has_stayed else None, result.probes)
        for family, gain in gained.items():
            gains[family] += gain
        self._report.layers.update(node.stack)

        if move:
            frames = node.frame - parent.frame
            self._report.add(frames=frames, gestures=sum(step.is_gesture for step in node.steps))
            reward = float(is_new_code)
            if has_stayed:  # leaving for a known stack, as by a pause button, finds cells there but is no progress
                reward += min(sum(gained.values()), 1)
                if any(not variables.is_clock(variable) for variable in changed):
                    reward += CHANGE_REWARD
            self._learn(parent, move, frames, reward)
        return node

    def _learn(self, before: Node, move: Move, frames: int, reward: float) -> None:
        if before.stack:
            cost = (frames + MOVE_OVERHEAD) / USUAL_MOVE
            for group, choice in move.choices(before.stack[-1]).items():
                self._moves.note(group, choice, cost, reward)

    def _note_texts(self, texts: list[str]) -> None:
        report = self._report
        for text in texts:
            if text not in report.texts and len(report.texts) < MAX_TEXTS:
                report.texts[text] = report.frames
                if len(self._words) < MAX_WORDS:
                    self._words.update(dict.fromkeys(words_in([text])))


def _lasting_owners(parent: Node, node: Node, has_stayed: bool) -> set[str]:
    """The owners whose values before and after a move can be compared."""
    owners = {name for name, serial in zip(node.stack, node.serials, strict=True) if serial in parent.serials}
    owners |= {STORAGE, GLOBALS}
    if has_stayed:
        owners.add(SCREEN)
    return owners
