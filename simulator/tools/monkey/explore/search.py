"""The search: pick a state from the archive, have a worker play on from it, and file what it observed."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Hashable
from pathlib import Path
from random import Random
from typing import NamedTuple

from engine.runtime.game import Game
from simulator.tools.monkey.explore import corpus, coverage
from simulator.tools.monkey.explore.archive import Archive, CounterPick, Gains, Pick
from simulator.tools.monkey.explore.moves import Move, Preferences
from simulator.tools.monkey.explore.observation import GLOBALS, SCREEN, STORAGE
from simulator.tools.monkey.explore.player import Advice
from simulator.tools.monkey.explore.rollout import Improvise, Outcome, Rollout, Script, words_in
from simulator.tools.monkey.explore.tree import Node
from simulator.tools.monkey.explore.variables import Variables
from simulator.tools.monkey.explore.workers import Submit, start_workers
from simulator.tools.monkey.processes import stop_requested
from simulator.tools.monkey.report import Finding, MonkeyReport, Progress
from simulator.tools.monkey.trial import Setup
from simulator.tools.steps import wait

LENGTHS = (2, 6, 20)  # moves in a rollout
ROLLOUT_COST = 60  # frames: what returning to a state counts as, when lengths are compared
MAX_TEXTS = 5000


def explore_game(
    setup: Setup,
    frames: int,
    jobs: int,
    memory: float,
    recordings: list[Path],
    folder: Path | None,
    report: MonkeyReport,
    progress: Progress,
) -> Finding | None:
    """Explore until a fault, the goal or the end of `frames`, and add what is reached to `report`."""
    earlier = corpus.recordings_in(folder) if folder else []
    scripts = [(setup, [[wait(1)]]), *(corpus.read_script(setup, path) for path in [*recordings, *earlier])]
    search = Search(setup.options.seed, report)
    with start_workers([each for each, _ in scripts], jobs, memory) as submit:
        finding = search.follow(scripts, submit, progress)
        has_followed_all = not finding and not stop_requested()
        finding = finding or search.explore(frames, jobs, submit, progress)
    if not isinstance(setup.game, Game):
        report.coverage = coverage.measure(search.archive.probes, setup.game.folder)
    if folder and has_followed_all:
        written = corpus.save(search.archive, folder, report.frames, progress)
        named = {path.resolve() for path in recordings}  # the same command must work again
        replaceable = [path for path in earlier if path.resolve() not in named]
        if not stop_requested():
            corpus.prune(setup, replaceable, written, trust_changes=_has_passed(setup, finding, report))
    return finding


def _has_passed(setup: Setup, finding: Finding | None, report: MonkeyReport) -> bool:
    """Whether the run showed that the game works: it reached its goal or, without one, played long with no fault."""
    if finding:
        return finding.ending.crash is None
    return setup.goal is None and report.frames >= corpus.MIN_FRAMES


class _Pending(NamedTuple):
    pick: Pick | CounterPick
    length: int
    result: Callable[[], Rollout]


class Search:
    """Results are filed in the order in which their tasks began, so a run does not depend on the workers' timing."""

    def __init__(self, seed: int, report: MonkeyReport) -> None:
        self._seed = seed
        self._report = report
        self._random = Random(f"explore {seed}")
        self._variables = Variables()
        self._preferences = Preferences()
        self._numbers = itertools.count()
        self._groups: dict[Hashable, None] = {}  # of preferences
        self._words: dict[str, None] = {}
        self.archive = Archive(self._variables)

    def follow(self, scripts: list[tuple[Setup, Script]], submit: Submit, progress: Progress) -> Finding | None:
        """File every stage of runs that are given."""
        roots = [Node(next(self._numbers), setup) for setup, _ in scripts]
        results = [submit(root, script) for root, (_, script) in zip(roots, scripts, strict=True)]
        for index, (root, result) in enumerate(zip(roots, results, strict=True)):
            if index:
                progress(index - 1, len(roots) - 1, "Replaying recordings")
            if finding := self._file(root, result(), Gains(float)):
                return finding
        return None

    def explore(self, frames: int, jobs: int, submit: Submit, progress: Progress) -> Finding | None:
        """Play this many new frames."""
        report = self._report
        pending = deque[_Pending]()
        while report.frames < frames and not (stop_requested() and not pending):
            # Twice as many as there are workers, so that none waits for a slow task that began before its own.
            while len(pending) < 2 * jobs - 1 and not stop_requested():
                pending.append(self._begin(submit))
            if not pending:
                break
            pick, length, result = pending.popleft()
            gains = Gains(float)
            before = report.frames
            rollout = result()
            if finding := self._file(pick.node, rollout, gains):
                return finding
            if isinstance(pick, Pick):
                if rollout.outcomes and (first := rollout.outcomes[0].move):
                    tried = pick.cell.tried = pick.cell.tried or {}
                    tried[first.identity] = tried.get(first.identity, 0) + 1
                self.archive.credit(pick, gains)
                cost = (report.frames - before + ROLLOUT_COST) / 200
                self._preferences.note((pick.node.scene, pick.family.name), length, cost, min(gains[pick.family], 3))
            found = f"{len(report.layers)} of {len(report.layers | report.unreached)} layers"
            progress(min(report.frames, frames), frames, f"Exploring: {report.frames:,} frames, {found}")
        return None

    def _begin(self, submit: Submit) -> _Pending:
        pick = self.archive.choose(self._random)
        preferences = self._preferences
        node = pick.node
        learnt = {group: preferences.factors(group) for group in self._groups}
        advice = Advice(learnt, {}, node.move, list(self._words))
        if isinstance(pick, CounterPick):  # a count often begins an animation, which a short run would not outlast
            length = LENGTHS[-1]
            advice = advice._replace(favourite=pick.kind)
        else:
            factors = preferences.factors((node.scene, pick.family.name))
            [length] = self._random.choices(LENGTHS, [factors.get(length, 1) for length in LENGTHS])
            can_retry = node.move is not None and node.move.kind in ("tap", "press", "swipe", "stroke")
            retry = can_retry and self._random.random() < (0.6 if pick.family.name == "code" else 0.05)
            advice = advice._replace(tried=dict(pick.cell.tried or {}), retry=retry)
        return _Pending(pick, length, submit(node, Improvise(f"{self._seed} {next(self._numbers)}", length, advice)))

    def _file(self, start: Node, rollout: Rollout, gains: Gains) -> Finding | None:
        node = start
        for outcome in rollout.outcomes:
            node = self._file_outcome(node, outcome, gains)
        self._report.add(0, 0, (), rollout.defined_layers, rollout.warnings)
        return Finding(node.setup, node.route()[1], rollout.ending) if rollout.ending else None

    def _file_outcome(self, parent: Node, outcome: Outcome, gains: Gains) -> Node:
        move, steps, frame, observation, probes = outcome
        variables = self._variables
        report = self._report
        number = next(self._numbers)
        scene = observation.scene
        state = variables.state_of(observation)
        was_stopped = move is not None and (move.kind in ("relaunch", "resume") or move.label == "leave")
        stayed = (scene, observation.layers) == (parent.scene, parent.layers) and not was_stopped
        entry = parent.entry if stayed else number
        node = Node(number, parent.setup, parent, move, steps, frame, scene, entry, state, layers=observation.layers)
        lasting = {name for name, serial in zip(scene, node.layers, strict=True) if serial in parent.layers}
        lasting |= {STORAGE, GLOBALS, SCREEN} if stayed else {STORAGE, GLOBALS}
        is_idle = move is not None and move.kind == "wait"
        changed = variables.note_move(parent.scene, parent.state, state, lasting, idle=is_idle) if parent.scene else []
        variables.compare(scene, entry, frame, state)
        is_new_code = not self.archive.probes.issuperset(probes)
        gained = self.archive.add(node, changed if stayed else None, probes, observation.texts)
        for family, gain in gained.items():
            gains[family] += gain
        if move:
            report.add(frame - parent.frame, sum(step.is_gesture for step in steps), scene, (), ())
            # Leaving for a known scene, as by a pause button, finds cells there but is no progress.
            reward = min(sum(gained.values()), 1) + 0.1 * any(not variables.is_clock(variable) for variable in changed)
            self._learn(parent, move, frame - parent.frame, is_new_code + (reward if stayed else 0))
        report.layers.update(scene)
        for text in observation.texts:
            if text not in report.texts and len(report.texts) < MAX_TEXTS:
                report.texts[text] = report.frames
                self._words.update(dict.fromkeys(words_in([text]) if len(self._words) < 300 else ()))
        return node

    def _learn(self, before: Node, move: Move, frames: int, reward: float) -> None:
        if before.scene:
            top = before.scene[-1]
            cost = (frames + 10) / 25
            choices = {(top, "kind"): move.kind, (top, move.kind): move.label, (top, "tempo", move.kind): move.tempo}
            for group, choice in choices.items():
                self._groups[group] = None
                self._preferences.note(group, choice, cost, reward)
