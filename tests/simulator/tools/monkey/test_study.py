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


def test_the_table_gives_each_change_with_its_interval():
    outcomes = {}
    for off, level in (((), 0.4), (("idle",), 0.4), (("useful",), 0.2)):
        for seed, noise in enumerate((-0.1, 0.1)):
            progress = level * math.exp(noise) - PROGRESS_FLOOR
            outcomes[Play(off, "keypad", seed, 100)] = Outcome(progress, 90 if seed and not off else None)
    # The pooled variance is 0.02, and so is that of a difference between two means of two.
    assert table(outcomes)[1:] == [
        ["nothing", "", "", "1 of 2", ""],
        ["`useful`", "-50%", "-62% to -34%", "0 of 2", "keypad -50%"],
        ["`idle`", "+0%", "-24% to +32%", "0 of 2", ""],
    ]


def test_a_heuristic_is_not_tried_where_it_cannot_act():
    plays = plan([("typed_words",)], ["keypad", "safe"], range(1), 100)
    assert [play.game for play in plays if play.off] == ["safe"]


@pytest.mark.slow
def test_a_study_is_resumed_from_its_file(tmp_path):
    path = tmp_path / "study.jsonl"
    plays = [Play((), "pump", 0, 300), Play(("handler_weights",), "pump", 0, 300)]
    play_missing(plays[:1], path, jobs=1)
    play_missing(plays, path, jobs=1)
    assert len(path.read_text().splitlines()) == 2
    with_all, without = read_outcomes(path).values()
    assert with_all.progress > without.progress
