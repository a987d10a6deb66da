"""Exploring: gates, goals, checks, recordings to begin from, the corpus and the ways of returning to a state."""

import os
import runpy
from pathlib import Path

import pytest

from engine import Game, Layer, PocketsimError
from simulator import Simulator
from simulator.driver.launcher import Launcher
from simulator.session.loader import bundled_games
from simulator.testing.monkey import run_monkey

GATED = Path(__file__).parents[4] / "benchmarks" / "gated"

LOCK = """\
from engine import Game, Layer

CODE = {code!r}

class Lock(Layer):
    entered = ticks = 0

    def on_update(self, dt):
        self.ticks += 1

    def on_swipe(self, swipe):
        self.entered = self.entered + 1 if swipe.direction[0] == CODE[self.entered] else 0
        if self.entered == len(CODE):
            self.stack.replace(Won())

class Won(Layer):
    def on_click(self):
        {prize}

    def unused(self):
        return 1

game = Game(Lock)
"""


def lock(folder, code="uudlrl", prize="pass"):
    path = folder / "lock.py"
    path.write_text(LOCK.format(code=code, prize=prize))
    return path


def run_test_in(path):
    runpy.run_path(str(path))[path.stem](Launcher([path.parent]))


def test_a_goal_behind_a_lock_gives_the_shortest_recording_and_its_test(tmp_path):
    report = run_monkey(lock(tmp_path), explore=True, goal="Won", frames=30_000)
    assert report.goal_reached
    assert report.goal_run.gestures == 6
    assert not run_monkey(lock(tmp_path), goal="Won", frames=report.frames).goal_reached

    report.goal_run.write_recording(tmp_path / "won.jsonl")
    report.goal_run.write_test(tmp_path / "test_won.py")
    assert Simulator.replay(tmp_path / "won.jsonl").layer_names == ["Won"]
    run_test_in(tmp_path / "test_won.py")
    lock(tmp_path, code="uudlrr")
    with pytest.raises(AssertionError, match="no layer 'Won'"):
        run_test_in(tmp_path / "test_won.py")


def test_a_fault_behind_a_lock_is_shrunk_and_the_unrun_code_is_listed(tmp_path):
    report = run_monkey(lock(tmp_path, "udlr", prize="1 / 0"), explore=True, frames=30_000)
    assert 'lock.py", line 18, in on_click' in report.fault.error
    assert report.fault.gestures == 5
    assert report.coverage.never_run == ["lock.py:20 Won.unused"]
    assert (report.coverage.lines_run, report.coverage.lines) == (15, 16)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there are no checkpoints to compare with")
@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_checkpoints_and_replay_give_the_same_run(tmp_path, jobs):
    path = tmp_path / "dice.py"
    path.write_text(
        "import random\nfrom engine import Game, Layer\n"
        "class Dice(Layer):\n  total = 0\n"
        "  def on_click(self):\n    self.total += random.randint(-2, 3)\n    sum(range(300_000))\n"
        "  def on_render(self, canvas): canvas.text('x' * abs(self.total), 5, 5)\n"
        "game = Game(Dice)\n"
    )
    forked, cramped, replayed = (
        run_monkey(path, explore=True, frames=900, jobs=jobs, memory=memory) for memory in (2048, 1, 0)
    )
    assert len(forked.texts) > 3
    assert forked == cramped == replayed


def test_a_failed_check_is_a_fault_whose_test_repeats_the_check(tmp_path):
    def few_entered(sim):
        assert getattr(sim.top, "entered", 0) < 3, "too far"

    fault = run_monkey(lock(tmp_path), explore=True, check=few_entered).fault
    assert "too far" in fault.error
    assert fault.gestures == 3
    fault.write_test(tmp_path / "test_check.py")
    with pytest.raises(AssertionError, match="too far"):
        run_test_in(tmp_path / "test_check.py")


@pytest.mark.parametrize("explore", [False, True])
def test_a_check_sees_every_frame_and_may_be_a_lambda(tmp_path, explore):
    fault = run_monkey(
        lock(tmp_path), explore=explore, check=lambda sim: sim.top.ticks != 77 or pytest.fail("77")
    ).fault
    assert fault.gestures == 0
    fault.write_test(tmp_path / "test_check.py")
    with pytest.raises(AssertionError, match="Replace this line"):
        run_test_in(tmp_path / "test_check.py")


def test_it_begins_from_the_middle_of_a_persons_play(tmp_path):
    path = tmp_path / "vault.py"
    path.write_text(
        "from engine import Event, Game, Layer\n"
        "class Door(Layer):\n  def on_click(self, touch):\n"
        "    if touch.position == (self.random.randrange(300), 123): self.stack.push(Vault())\n"
        "class Vault(Layer):\n  event_filter = Event.ALL\n  def on_shake(self): 1 / 0\n"
        "  def on_click(self): self.stack.pop()\n"
        "game = Game(Door)\n"
    )
    with Simulator(path, "iphone-4", seed=7) as twin, Simulator(path, "iphone-4", seed=7) as sim:
        sim.tap(twin.top.random.randrange(300), 123)
        sim.wait(1)
        sim.tap(5, 5)
        sim.wait(1)
        assert sim.layer_names == ["Door"]
        sim.save_recording(tmp_path / "play.jsonl")
    fault = run_monkey(path, recordings=tmp_path / "play.jsonl", frames=5000).fault
    fault.write_recording(tmp_path / "found.jsonl")
    fault.write_test(tmp_path / "test_found.py")
    with pytest.raises(ZeroDivisionError):
        Simulator.replay(tmp_path / "found.jsonl")
    with pytest.raises(ZeroDivisionError):
        run_test_in(tmp_path / "test_found.py")


def test_a_corpus_carries_progress_to_the_next_run_and_keeps_other_recordings(tmp_path):
    path, corpus = lock(tmp_path, "udlr"), tmp_path / "corpus"
    corpus.mkdir()
    with Simulator(path) as sim:
        sim.step(5)
        mine = sim.save_recording(corpus / "mine.jsonl")
    assert run_monkey(path, corpus=corpus, goal="Won").goal_reached
    first = set(corpus.iterdir())
    assert "Won" in run_monkey(path, corpus=corpus, seed=1, frames=1).layers
    assert mine in first & set(corpus.iterdir())
    assert ["Won"] in [Simulator.replay(recording).layer_names for recording in corpus.iterdir()]


def test_a_game_object_is_explored_by_its_attributes():
    class Won(Layer):
        pass

    class Lock(Layer):
        entered = 0

        def on_swipe(self, swipe):
            self.entered = self.entered + 1 if swipe.direction[0] == "lrrdu"[self.entered] else 0
            if self.entered == 5:
                self.stack.replace(Won())

    report = run_monkey(Game(Lock), explore=True, goal=Won, frames=20_000)
    assert (report.goal_reached, report.coverage) == (True, None)


def test_an_endless_loop_is_found_while_exploring(tmp_path):
    fault = run_monkey(lock(tmp_path, "u", prize="while True: pass"), explore=True, stuck_after=0.3).fault
    assert "while True: pass" in fault.error
    assert fault.gestures == 2


def test_a_game_that_kills_its_worker_is_one_error(tmp_path):
    with pytest.raises(PocketsimError, match="--jobs 1"):
        run_monkey(lock(tmp_path, "u", prize="__import__('os')._exit(3)"), explore=True, jobs=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": "Wno"}, "Did you mean 'Won'"),
        ({"check": 3}, "function"),
        ({"memory": -1}, "megabytes"),
        ({"stuck_after": 0}, "seconds"),
        ({"recordings": "missing.jsonl"}, "missing.jsonl"),
        ({"corpus": __file__}, "folder"),
        ({"check": lambda sim: None, "jobs": 2, "memory": 0}, "top of a module"),
    ],
)
def test_bad_options_are_refused_before_any_play(tmp_path, options, message):
    with pytest.raises(PocketsimError, match=message):
        run_monkey(lock(tmp_path), explore=True, **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bridge", "countdown", "pump"])
def test_a_gated_game_is_won(name):
    report = run_monkey(GATED / f"{name}.py", explore=True, goal="Won")
    assert report.goal_reached, report.fault


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 3])
def test_a_corner_of_a_narrow_path_is_tried_although_many_runs_have_passed_it(seed):
    assert run_monkey(GATED / "bridge.py", explore=True, goal="Won", seed=seed, frames=80_000).goal_reached


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_games())
def test_a_short_exploration_of_a_bundled_game_breaks_nothing(name):
    report = run_monkey(name, explore=True, frames=6000 if name == "quest" else 3000)  # quest opens with talk
    assert not report.fault, report.fault
    assert report.coverage.share > 0.6


def test_a_sensor_that_the_game_polls_is_set_often():
    class Won(Layer):
        pass

    class Journey(Layer):
        def on_update(self, dt):
            if self.device.location.latitude < 0:
                self.stack.replace(Won())

    game = Game(Journey)
    reports = [run_monkey(game, explore=True, goal=Won, frames=1500, seed=seed, memory=0) for seed in range(4)]
    assert all(report.goal_reached for report in reports)


@pytest.mark.parametrize(("prize", "is_named"), [("1 / 0", False), ("self.device.language / 0", True)])
def test_a_faults_test_names_the_language_if_the_game_reads_it(tmp_path, prize, is_named):
    run_monkey(lock(tmp_path, "u", prize), explore=True).fault.write_test(tmp_path / "test_fault.py")
    assert ("language=" in (tmp_path / "test_fault.py").read_text()) == is_named
