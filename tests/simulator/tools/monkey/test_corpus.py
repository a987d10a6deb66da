"""What a run may delete from a corpus, and what it must leave."""

import shutil
import signal
from pathlib import Path

import pytest

from simulator import Simulator
from simulator.testing.monkey import run_monkey
from simulator.tools.monkey.explore import corpus

GAME = """\
from engine import Game, Layer

class Lock(Layer):
    entered = 0

    def on_swipe(self, swipe):
        self.entered = self.entered + 1 if swipe.direction == {code!r}[self.entered] else 0
        if self.entered == {length}:
            self.stack.replace(Won())

    def on_click(self):
        {on_click}

class Won(Layer):
    pass

game = Game(Lock)
"""
CODE = ["up", "left"]


def write_game(code=CODE, on_click="pass"):
    Path("lock.py").write_text(GAME.format(code=code, length=len(code), on_click=on_click))


def explore(**options):
    return run_monkey("lock.py", corpus="corpus", memory=0, **{"frames": 1, **options})


def files():
    return {path: path.read_bytes() for path in Path("corpus").iterdir()}


def ways_to_the_goal():
    return [path for path, contents in files().items() if b'"Won"' in contents]


@pytest.fixture(autouse=True)
def won_corpus(tmp_path, monkeypatch):
    """A corpus of the monkey's own files, one of which leads to the goal."""
    monkeypatch.chdir(tmp_path)
    write_game()
    with Simulator("lock.py") as sim:
        sim.step(1)
        sim.swipe((160, 300), (160, 200))
        sim.swipe((200, 240), (100, 240))
        sim.step(5)
        sim.save_recording("won.jsonl")
    explore(recordings="won.jsonl")
    assert ways_to_the_goal()


@pytest.fixture
def short_runs_count(monkeypatch):
    """Let a run of any length show that a changed game works."""
    monkeypatch.setattr(corpus, "MIN_FRAMES", 1)


@pytest.mark.parametrize("line_ending", [b"\n", b"\r\n"])
def test_a_run_that_passes_replaces_the_files_of_an_earlier_version(short_runs_count, line_ending):
    before = files()
    for path, contents in before.items():
        path.write_bytes(contents.replace(b"\n", line_ending))
    write_game(on_click="print()")
    explore()
    assert not before.keys() & files().keys()
    assert explore(goal="Won").goal_reached


def test_the_users_files_stay_whatever_their_names(short_runs_count):
    [way, *_] = ways_to_the_goal()
    names = ["lock-20270102.jsonl", "lock-2027010210300000.jsonl", f"{way.stem}-2.jsonl", f"other{way.name[4:]}"]
    for name in names:
        Path("corpus", name).write_bytes(way.read_bytes())
    contents = way.read_bytes()
    write_game(on_click="print()")
    explore()
    assert not way.exists()
    assert [Path("corpus", name).read_bytes() for name in names] == [contents] * len(names)


@pytest.mark.parametrize("on_click", ["pass", "print()"])
def test_an_edited_file_is_neither_overwritten_nor_deleted(short_runs_count, on_click):
    explore()
    for path, contents in files().items():
        path.write_bytes(contents.replace(b"{", b"{ ", 1))
    edited = files()
    write_game(on_click=on_click)
    explore()
    assert edited.items() < files().items()


def test_a_file_that_is_given_as_a_recording_stays(short_runs_count):
    [way, *_] = ways_to_the_goal()
    write_game(on_click="print()")
    explore(recordings=way.absolute())
    assert way.exists()


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"code": ["never"]}, {"goal": "Won", "frames": 100}),
        ({"code": ["never"]}, {}),
        ({"code": ["up"]}, {}),
        ({"on_click": "1 / 0"}, {"frames": 5000}),
    ],
    ids=["goal missed", "short", "short and won too soon", "fault"],
)
def test_a_failing_or_short_run_on_a_changed_game_deletes_nothing(change, options):
    before = files()
    write_game(**change)
    explore(**options)
    assert before.items() <= files().items()
    write_game()
    assert explore(goal="Won").goal_reached


@pytest.mark.parametrize("options", [{}, {"start": "Won"}])
def test_the_last_way_to_a_layer_outlives_runs_that_pass_on_a_broken_game(short_runs_count, options):
    ways = ways_to_the_goal()
    write_game(["never"])
    explore(**options)
    explore(seed=1)
    assert all(way.exists() for way in ways)


def test_outdated_files_that_pile_up_are_deleted_apart_from_the_way_to_the_goal(monkeypatch):
    monkeypatch.setattr(corpus, "MAX_OUTDATED", 0)
    ways = set(ways_to_the_goal())
    write_game(["never"])
    explore(goal="Won")
    before = files()
    write_game(["not ever"])
    explore(goal="Won")
    assert before.keys() & files().keys() == ways


def test_a_run_that_is_interrupted_deletes_nothing(short_runs_count):
    def interrupt(done, total, text):
        if text.startswith("Exploring"):
            signal.raise_signal(signal.SIGINT)

    before = files()
    write_game(on_click="print()")
    assert explore(frames=5000, progress=interrupt).interrupted
    assert before.items() <= files().items()


def test_a_corpus_of_release_0_2_is_read_and_left_whole(short_runs_count):
    shutil.copytree(Path(__file__).parents[3] / "release" / "files" / "0.2" / "lock", "lock")
    before = {path: path.read_bytes() for path in Path("lock/corpus").iterdir()}
    assert "Won" in run_monkey("lock", corpus="lock/corpus", frames=1, memory=0).layers
    assert {path: path.read_bytes() for path in before} == before
