"""What each of the explorer's heuristics is worth: the frames to each gated game's goal, with it and without it."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any
from unittest import mock

from benchmarks.explore import GAMES, GATED
from simulator.tools.monkey import generator, moves, run, run_monkey
from simulator.tools.monkey.explore import archive, cells, search
from simulator.tools.monkey.explore.variables import Variables

Switch = Callable[[], AbstractContextManager[Any]]


def _setting(owner: object, name: str, value: object) -> Switch:
    return partial(mock.patch.object, owner, name, value)


def _returning(owner: object, name: str, result: object) -> Switch:
    return _setting(owner, name, lambda *args: result)


def _without_family(name: str) -> Switch:
    return partial(mock.patch.dict, archive.FAMILY_WEIGHTS, {name: 0})


def _count_places(cell_map: cells.CellMap, grid: Any, sample: Any) -> int:
    return len({grid.cell(state) for state in sample})


# How to turn each off. The explorer's workers are forks, and so inherit the change.
HEURISTICS: dict[str, Switch] = {
    "code_cells": _without_family(cells.CODE),
    "value_cells": _without_family(cells.VALUE),
    "context_cells": _without_family(cells.CONTEXT),
    "stage_cells": _without_family(cells.STAGE),
    "counter_search": _setting(archive, "COUNTER_WEIGHT", 0),
    "number_ends": _returning(cells.CellMap, "numbers", ()),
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
    "retry": _returning(search.Explorer, "should_retry", False),
    "untried_moves": _setting(generator, "TRIED_POWER", 0),
    "repeated_moves": _setting(generator, "REPEAT_CHANCES", (0,)),
    "handler_weights": _setting(generator.MoveGenerator, "kind_weight", lambda _, now, kind: kind.weight(now) > 0),
    "typed_words": _setting(moves, "MAX_WORDS", 0),
}


@contextmanager
def without(*names: str) -> Iterator[None]:
    """Turn these heuristics off for the length of a block."""
    with ExitStack() as stack:
        for name in names:
            stack.enter_context(HEURISTICS[name]())
        yield


def frames_to_win(game: str, seed: int, frames: int) -> int | None:
    """None if the game is not won in so many."""
    with mock.patch.object(run, "GOAL_BUDGET", 1):  # the way there need not be shortened
        report = run_monkey(GATED / f"{game}.py", seed=seed, frames=frames, goal="Won", explore=True)
    return report.frames if report.goal_reached else None


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.heuristics", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="HEURISTIC",
        help=f"any of {', '.join(HEURISTICS)}; each in turn by default. a+b turns two off together",
    )
    parser.add_argument("--games", nargs="+", choices=GAMES, default=list(GAMES), metavar="GAME")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--frames", type=int, default=60_000, help="after which a run counts as lost")
    options = parser.parse_args()
    groups = [group.split("+") for group in options.names or HEURISTICS]
    for group in groups:
        for name in group:
            if name not in HEURISTICS:
                parser.error(f"there is no heuristic {name!r}.")

    for group in [[], *groups]:
        print(f"Without {' and '.join(group)}:" if group else "With all:")
        for game in options.games:
            with without(*group):
                results = [frames_to_win(game, seed, options.frames) for seed in range(options.seeds)]
            print(f"  {game:10}", *(f"{frames:8,}" if frames else "    lost" for frames in results), flush=True)


if __name__ == "__main__":
    main()
