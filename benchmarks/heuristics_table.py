"""The statistics that compare the explorer's runs without a heuristic against its runs with all of them.

Runs are compared by the logarithm of their progress, so that a game in which little is reached counts as much as one
that is soon won. A small change sends a run another way altogether, so runs with one seed are not treated as pairs.
"""

from __future__ import annotations

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from benchmarks.goal_progress import Outcome, wins

PROGRESS_FLOOR = 0.02  # added before the logarithm, since a run may get nowhere
INTERVAL_ERRORS = 1.96  # standard errors, for 95%
CLEAR_ERRORS = 3  # for one game, since there are hundreds of such comparisons


class Play(NamedTuple):
    """One run of the explorer."""

    off: tuple[str, ...]  # the heuristics that it lacks
    game: str
    seed: int
    frames: int


class Change(NamedTuple):
    """A difference between the logarithms of progress."""

    size: float
    error: float  # its standard error


def changes_by_game(outcomes: Mapping[Play, Outcome]) -> dict[tuple[str, ...], dict[str, Change]]:
    """For each set of heuristics, what turning it off does to each game."""
    scores: dict[str, dict[tuple[str, ...], list[float]]] = defaultdict(lambda: defaultdict(list))
    for play, outcome in outcomes.items():
        scores[play.game][play.off].append(math.log(outcome.progress + PROGRESS_FLOOR))

    changes: dict[tuple[str, ...], dict[str, Change]] = defaultdict(dict)
    for game, samples in scores.items():
        variance = _pooled_variance(samples.values())
        baseline = samples.pop(())
        for off, sample in samples.items():
            size = statistics.fmean(sample) - statistics.fmean(baseline)
            error = math.sqrt(variance / len(sample) + variance / len(baseline))
            changes[off][game] = Change(size, error)
    return changes


def mean_change(changes: Iterable[Change]) -> Change:
    """Over several games."""
    sizes, errors = zip(*changes, strict=True)
    return Change(statistics.fmean(sizes), math.hypot(*errors) / len(errors))


def table(outcomes: Mapping[Play, Outcome]) -> list[list[str]]:
    """The headings and the rows, with the heuristic that is missed most first."""
    lines = [["Without", "Progress", "95% interval", "Wins", "Games that clearly change"]]
    lines.append(["nothing", "", "", _wins(outcomes, ()), ""])
    changes = changes_by_game(outcomes)
    means = {off: mean_change(by_game.values()) for off, by_game in changes.items()}
    for off in sorted(means, key=means.__getitem__):
        mean = means[off]
        margin = INTERVAL_ERRORS * mean.error
        interval = f"{_percent(mean.size - margin)} to {_percent(mean.size + margin)}"
        clear = []
        for game, change in changes[off].items():
            if abs(change.size) > CLEAR_ERRORS * change.error:
                clear.append(f"{game} {_percent(change.size)}")
        names = ", ".join(f"`{name}`" for name in off)
        lines.append([names, _percent(mean.size), interval, _wins(outcomes, off), ", ".join(clear)])
    return lines


def _pooled_variance(samples: Iterable[list[float]]) -> float:
    """A few seeds say little of how much a game's runs vary, so every set of heuristics adds to one estimate."""
    squares = 0.0
    degrees_of_freedom = 0
    for sample in samples:
        squares += len(sample) * statistics.pvariance(sample)
        degrees_of_freedom += len(sample) - 1
    return squares / degrees_of_freedom


def _wins(outcomes: Mapping[Play, Outcome], off: tuple[str, ...]) -> str:
    return wins([outcome for play, outcome in outcomes.items() if play.off == off])


def _percent(logarithm: float) -> str:
    return f"{math.expm1(logarithm):+.0%}"
