"""The statistics that say what each of the explorer's heuristics is worth.

Each run lacks some heuristics, chosen at random, and one regression finds the effect of each. So every run counts for
every heuristic, and one that others can stand in for still shows its worth. Runs are compared by the logarithm of their
progress, so that a game in which little is reached counts as much as one that is soon won.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.goal_progress import Outcome

PROGRESS_FLOOR = 0.02  # added before the logarithm, since a run may get nowhere
INTERVAL_ERRORS = 1.96  # standard errors, for 95%
CLEAR_ERRORS = 3  # for one game, since there are hundreds of such comparisons


class Play(NamedTuple):
    """One run of the explorer."""

    off: tuple[str, ...]  # the heuristics that it lacks
    game: str
    seed: int
    frames: int


class Fit(NamedTuple):
    """A linear regression."""

    sizes: NDArray[np.float64]  # of each column's effect
    errors: NDArray[np.float64]  # their standard errors
    residuals: NDArray[np.float64]


def fit(columns: NDArray[np.float64], scores: NDArray[np.float64]) -> Fit | None:
    """By least squares. None if there are too few runs to tell the columns apart, and to tell how much runs vary."""
    runs, count = columns.shape
    if runs <= count or np.linalg.matrix_rank(columns) < count:
        return None
    inverse = np.linalg.inv(columns.T @ columns)
    sizes = inverse @ columns.T @ scores
    residuals = scores - columns @ sizes
    variance = residuals @ residuals / (runs - count)
    return Fit(sizes, np.sqrt(variance * inverse.diagonal()), residuals)


def table(outcomes: Mapping[Play, Outcome]) -> list[list[str]]:
    """The headings and the rows, with the heuristic that is missed most first."""
    names = sorted({name for play in outcomes for name in play.off})
    games = sorted({play.game for play in outcomes})
    is_off = np.array([[name in play.off for name in names] for play in outcomes], float)
    is_game = np.array([[game == play.game for game in games] for play in outcomes], float)
    scores = np.log([outcome.progress + PROGRESS_FLOOR for outcome in outcomes.values()])
    whole = fit(np.hstack([is_off, is_game]), scores)
    if whole is None:
        raise SystemExit(f"{len(outcomes)} runs are too few to compare {len(names)} heuristics. Play more --seeds.")

    lines = [["Without", "Runs", "Progress", "95% interval", "Games that clearly change"]]
    for index in np.argsort(whole.sizes[: len(names)]):
        size = whole.sizes[index]
        margin = INTERVAL_ERRORS * whole.errors[index]
        interval = f"{_percent(size - margin)} to {_percent(size + margin)}"
        column = is_off[:, index]
        own_scores = whole.residuals + size * column  # without the other heuristics' effects
        clear = []
        for game, rows in zip(games, is_game.T.astype(bool), strict=True):
            part = fit(np.column_stack([column[rows], np.ones(rows.sum())]), own_scores[rows])
            if part and abs(part.sizes[0]) > CLEAR_ERRORS * part.errors[0]:
                clear.append(f"{game} {_percent(part.sizes[0])}")
        lines.append([f"`{names[index]}`", f"{column.sum():.0f}", _percent(size), interval, ", ".join(clear)])
    return lines


def _percent(logarithm: float) -> str:
    return f"{round(100 * math.expm1(logarithm)):+d}%"
