"""The measure and the statistics by which the explorer's heuristics are compared."""

import math

import pytest

from benchmarks.explore import GAMES, GATED
from benchmarks.goal_progress import Outcome, ProgressMeter
from benchmarks.heuristics import plan, play_missing, read_outcomes
from benchmarks.heuristics_table import PROGRESS_FLOOR, Play, table
from simulator import Simulator


@pytest.mark.parametrize("name", GAMES)
def test_a_gated_game_begins_without_progress(name):
    meter = ProgressMeter(GATED / f"{name}.py", frames=1)
    with Simulator(GATED / f"{name}.py") as sim:
        meter.note_frame(sim)
    assert meter.outcome() == (0, None)


def test_progress_is_the_mean_of_the_best_so_far_and_a_win_counts_to_the_end():
    meter = ProgressMeter(GATED / "keypad.py", frames=5)
    with Simulator(GATED / "keypad.py") as sim:
        for keys in ("4071", "1", "40719358"):
            for key in keys:
                sim.tap(key)
            meter.note_frame(sim)
    assert meter.outcome() == ((0.5 + 0.5 + 1 + 1 + 1) / 5, 3)


def study(noises):
    """Two games, with every set of two heuristics. Only one of those matters, and it halves the progress."""
    outcomes = {}
    for game, level in (("keypad", 0.4), ("pump", 0.1)):
        for off in ((), ("idle",), ("useful",), ("idle", "useful")):
            for seed, noise in enumerate(noises):
                progress = level * math.exp(noise) / (2 if "useful" in off else 1)
                outcomes[Play(off, game, seed, 100)] = Outcome(progress - PROGRESS_FLOOR, None)
    return outcomes


def test_the_table_gives_each_change_with_its_interval():
    # The variance is 0.16 over 12 degrees of freedom, and that of a difference between two means of eight is 1/300.
    assert table(study((-0.1, 0.1)))[1:] == [
        ["`useful`", "8", "-50%", "-55% to -44%", "keypad -50%, pump -50%"],
        ["`idle`", "8", "+0%", "-11% to +12%", ""],
    ]


def test_heuristics_that_were_always_off_together_are_not_told_apart():
    together = {play: outcome for play, outcome in study((-0.1, 0.1)).items() if len(play.off) != 1}
    with pytest.raises(SystemExit, match="too few"):
        table(together)


def test_a_heuristic_is_not_tried_where_it_cannot_act():
    plays = plan(["typed_words"], ["keypad", "safe"], range(20), 100)
    assert {play.game for play in plays if play.off} == {"safe"}


@pytest.mark.slow
def test_a_study_is_resumed_from_its_file(tmp_path):
    path = tmp_path / "study.jsonl"
    plays = [Play((), "pump", 0, 300), Play(("handler_weights",), "pump", 0, 300)]
    play_missing(plays[:1], path, jobs=1)
    play_missing(plays, path, jobs=1)
    assert len(path.read_text().splitlines()) == 2
    with_all, without = read_outcomes(path).values()
    assert with_all.progress > without.progress
