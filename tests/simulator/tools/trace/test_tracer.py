import subprocess
import sys

import pytest

from engine import PocketsimError
from simulator import Simulator
from simulator.tools.trace import Failure, write_trace
from tests.simulator.recording.takes import COUNTER, VERSION_1, lines_of, record, rewrite, write_game
from tests.simulator.tools.trace.pages import data_of, traced


def test_it_plays_on_past_an_exception_that_a_test_expected(tmp_path):
    def script(sim):
        with pytest.raises(ZeroDivisionError):
            sim.tap(5, 5)
        sim.step(20)

    summary = write_trace(record(tmp_path, COUNTER.replace("self.clicks += 1", "1 / 0"), script), tmp_path / "a.html")
    assert (summary.frames, summary.divergence) == (22, None)
    assert [(frame, type(error)) for frame, error in summary.exceptions] == [(2, ZeroDivisionError)]


@pytest.mark.parametrize("fault", ["1 / 0", "raise SystemExit", "Sprite('missing')"])
def test_it_stops_at_an_exception_that_the_recording_lacks(tmp_path, fault):
    path = record(tmp_path)
    write_game(tmp_path, COUNTER.replace("self.clicks += 1", fault))
    summary = write_trace(path, tmp_path / "a.html")
    assert (summary.frames, len(summary.exceptions)) == (72, 1)


def test_what_the_game_prints_goes_on_the_page_and_not_to_the_terminal(tmp_path, capsys):
    path = record(tmp_path, COUNTER.replace("self.clicks += 1", "print('click')"))
    assert capsys.readouterr().out == "click\n"
    write_trace(path, tmp_path / "a.html")
    assert capsys.readouterr().out == ""


def test_stderr_logs_and_unfinished_lines_are_each_listed_once_in_their_frame(tmp_path):
    source = """
        import logging
        import sys

        log = logging.Logger("game")
        log.addHandler(logging.StreamHandler())

        class Play(Layer):
            def on_click(self):
                print("oops", file=sys.stderr)
                log.warning("%d lives", 2)
                log.info("fine")
                print("no", end=" ")
                print("newline", end="")
    """
    rows = data_of(traced(tmp_path, source), "events")
    assert [row[:4] for row in rows[-4:]] == [
        [0, "print", "Stderr", "oops"],
        [0, "warning", "Logged warning", "2 lives"],
        [0, "print", "Logged info", "fine"],
        [0, "print", "Printed", "no newline"],
    ]
    assert sum(row[0] for row in rows) == 72
    assert sum("lives" in row[3] for row in rows) == 1


@pytest.mark.parametrize("how", ["in a frame", "called by the test"])
def test_a_test_that_set_state_gets_the_games_line_and_its_own(tmp_path, how):
    with Simulator(write_game(tmp_path)) as sim:
        sim.step(3)
        sim.top.clicks = 7
        sim.step(3)
        sim.top.frames = None
        with pytest.raises(TypeError) as raised:
            sim.step() if how == "in a frame" else sim.top.on_update()
        failure = Failure("it broke", raised.value, sim.session.device)
        write_trace(sim.save_recording(tmp_path / "run.jsonl"), tmp_path / "run.html", failure=failure)
    metadata = data_of(tmp_path / "run.html", "metadata")
    game, test, departure = metadata["problems"]
    assert "self.frames += 1" in game["place"] and game["frame"] == sim.frame
    assert "sim.step() if how" in test["place"] and test["text"] == "it broke"
    assert (departure["kind"], departure["frame"], metadata["endsAsTested"]) == ("departure", 4, True)


def test_an_exception_that_the_replay_raises_too_is_shown_once(tmp_path):
    with Simulator(write_game(tmp_path, COUNTER.replace("self.clicks += 1", "1 / 0"))) as sim:
        with pytest.raises(ZeroDivisionError) as raised:
            sim.tap(5, 5)
        failure = Failure("it broke", raised.value, sim.session.device)
        write_trace(sim.save_recording(tmp_path / "run.jsonl"), tmp_path / "run.html", failure=failure)
    problems = data_of(tmp_path / "run.html", "metadata")["problems"]
    assert [problem["kind"] for problem in problems] == ["exception", "failure"]


def test_frame_times_are_the_players_if_the_recording_has_them(tmp_path):
    page = traced(tmp_path, COUNTER.replace("self.clicks += 1", "sum(range(5_000_000))"))
    times = data_of(page, "times")
    assert (times["first"], len(times["milliseconds"]), times["where"]) == (1, 150, "in this replay")
    assert times["milliseconds"][71] > 10 * sorted(times["milliseconds"])[75]

    header, *rest = lines_of(tmp_path / "run.jsonl")
    players = {"first": 10, "milliseconds": [3, 40.5]}
    write_trace(rewrite(tmp_path / "run.jsonl", [header | {"frame_times": players}, *rest]), page)
    assert data_of(page, "times") == players | {"where": "on the player's device"}


def test_it_never_replaces_its_recording(tmp_path):
    path = record(tmp_path)
    with pytest.raises(PocketsimError, match="replace its recording"):
        write_trace(path, path)
    assert path.read_text().startswith('{"format"')


def test_it_needs_neither_numba_nor_pyglet(tmp_path):
    script = (
        "import sys; from simulator.tools.trace import write_trace; write_trace(*sys.argv[1:]); "
        "assert not {'numba', 'pyglet'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, VERSION_1, tmp_path / "a.html"], check=True, timeout=120)


def test_it_does_not_give_away_the_folders_of_the_computer(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    folder = tmp_path / "unannounced"
    path = record(folder)
    write_game(folder, COUNTER.replace("self.clicks += 1", f"print({str(tmp_path / 'notes')!r}); Sprite('missing')"))
    write_trace(path, tmp_path / "a.html")
    shown = str([data_of(tmp_path / "a.html", name) for name in ("metadata", "events")])
    assert 'File "game.py", line' in shown and "~/notes" in shown
    assert tmp_path.name not in shown
