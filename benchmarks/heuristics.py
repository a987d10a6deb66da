"""What each of the explorer's heuristics is worth: how far it gets in the gated games, with it and without it."""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any
from unittest import mock

from benchmarks import results
from benchmarks.explore import GAMES, attempt
from benchmarks.goal_progress import Outcome
from benchmarks.heuristics_table import Play, table
from benchmarks.report import markdown
from simulator.tools.monkey import generator
from simulator.tools.monkey.explore import archive, cells, search
from simulator.tools.monkey.explore.variables import Variables
from simulator.tools.monkey.moves import other_input

FRAMES = 20_000
SEEDS = 50
OFF_CHANCE = 0.25  # of each heuristic in each run. A half would tell more, but of an explorer that is far from ours

Switch = Callable[[], AbstractContextManager[Any]]


def _setting(owner: object, name: str, value: object) -> Switch:
    return partial(mock.patch.object, owner, name, value)


def _returning(owner: object, name: str, result: object) -> Switch:
    return _setting(owner, name, lambda *args: result)


def _without_family(name: str) -> Switch:
    return partial(mock.patch.dict, archive.FAMILY_WEIGHTS, {name: 1e-12})  # picked only if no other has a cell


def _count_places(cell_map: cells.CellMap, grid: Any, sample: Any) -> int:
    return len({grid.cell(state) for state in sample})


# How to turn each off. The explorer's workers are forks, and so inherit the change.
HEURISTICS: dict[str, Switch] = {
    "code_cells": _without_family(cells.CODE),
    "value_cells": _without_family(cells.VALUE),
    "stage_cells": _without_family(cells.STAGE),
    "counter_search": _setting(archive, "COUNTER_WEIGHT", 0),
    "family_learning": _returning(archive.Family, "expected_gain", 1),
    "group_weights": _setting(archive.StackArchive, "group_weights", lambda _, family: [1] * len(family.groups)),
    "rare_cells": _returning(archive, "rarity", 1),
    "frontier": _returning(archive, "move_frontier", None),
    "recency": _setting(archive, "NEWEST_BONUS", 0),
    "hero": _setting(cells.CellMap, "hero_likelihood", _count_places),
    "coarse_grid": _setting(cells, "COARSENESS", 1),
    "clocks": _returning(Variables, "is_clock", False),
    "scores": _returning(Variables, "is_score", False),
    "ready_variables": _returning(Variables, "moves_readily", False),
    "transient_variables": _returning(Variables, "is_transient", False),
    "learned_moves": _returning(search.Preferences, "all_factors", {}),
    "learned_lengths": _setting(search.Preferences, "choose", lambda _, group, choices, random: random.choice(choices)),
    "untried_moves": _setting(generator, "TRIED_POWER", 0),
    "repeated_moves": _setting(generator, "REPEAT_CHANCES", (0,)),
    "handler_weights": _setting(generator.MoveGenerator, "kind_weight", lambda _, now, kind: kind.weight(now) > 0),
    "typed_words": _setting(other_input, "MAX_WORDS", 0),
}

ACTS_ONLY_IN = {"typed_words": {"riddle", "safe"}}  # no other game shows the keyboard


@contextmanager
def without(*names: str) -> Iterator[None]:
    """Turn these heuristics off for the length of a block."""
    with ExitStack() as stack:
        for name in names:
            stack.enter_context(HEURISTICS[name]())
        yield


def outcome_of(play: Play) -> Outcome:
    with without(*play.off):
        return attempt(play.game, play.seed, play.frames, explore=True)


def plan(names: list[str], games: list[str], seeds: range, frames: int, chance: float = OFF_CHANCE) -> list[Play]:
    """Seed by seed, so that a study that is cut short has about as many runs of each game."""
    plays = []
    for seed in seeds:
        for game in games:
            acting = [name for name in names if game in ACTS_ONLY_IN.get(name, games)]
            off = [name for name in acting if Random(f"{name} {game} {seed}").random() < chance]
            plays.append(Play(tuple(off), game, seed, frames))
    return plays


def read_outcomes(path: Path) -> dict[Play, Outcome]:
    outcomes = {}
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    for line in lines:
        (off, *rest), outcome = json.loads(line)
        outcomes[Play(tuple(off), *rest)] = Outcome(*outcome)
    return outcomes


def play_missing(plays: list[Play], path: Path, jobs: int) -> None:
    """Add each result to the file as it comes, so that a study can be stopped and resumed."""
    known = read_outcomes(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    try:
        futures = {pool.submit(outcome_of, play): play for play in plays if play not in known}
        for count, future in enumerate(as_completed(futures), 1):
            with path.open("a", encoding="utf-8") as file:
                print(json.dumps([futures[future], future.result()]), file=file)
            print(f"{count} of {len(futures)} runs", end="\r", file=sys.stderr, flush=True)
    finally:
        pool.shutdown(cancel_futures=True)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.heuristics", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="HEURISTIC", help=f"by default, all of {', '.join(HEURISTICS)}")
    parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES, metavar="GAME")
    parser.add_argument("--seeds", type=int, default=SEEDS, help="how many")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--frames", type=int, default=FRAMES, help="of each run")
    parser.add_argument("--off-chance", type=float, default=OFF_CHANCE, help="of each heuristic in each run")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="runs at once")
    parser.add_argument(
        "--results",
        type=Path,
        default=results.FOLDER / "heuristics.jsonl",
        help="runs in this file are not played again, so delete it when the explorer changes (default: %(default)s)",
    )
    options = parser.parse_args()
    for name in options.names:
        if name not in HEURISTICS:
            parser.error(f"there is no heuristic {name!r}.")

    seeds = range(options.first_seed, options.first_seed + options.seeds)
    plays = plan(options.names or list(HEURISTICS), options.games, seeds, options.frames, options.off_chance)
    play_missing(plays, options.results, options.jobs)
    outcomes = read_outcomes(options.results)
    print(markdown(table({play: outcomes[play] for play in plays})))


if __name__ == "__main__":
    main()
