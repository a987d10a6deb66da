"""Rewinding, replaying, crashing and reloading."""

import json
import shlex
from pathlib import Path

import pytest

from simulator import Simulator
from simulator.driver.playback import Playback
from simulator.window import history, time_machine
from simulator.window.app import Settings
from tests.simulator.window.desk import MENDED, NOTEBOOK
from tests.spies import write, write_picture

WATCHING = Settings(mute=True, watch=True)


def tap_three_times(desk):
    """In frames 20, 40 and 60."""
    for x in (10, 20, 30):
        desk.play(19)
        desk.tap(x, 100)


@pytest.fixture
def recording(notebook, tmp_path):
    with Simulator(notebook) as sim:
        for x in (10, 20, 30):
            sim.step(38)
            sim.tap(x, 100)
        return sim.save_recording(tmp_path / "run.jsonl")


def test_scrubbing_shows_old_frames_and_runs_none_of_the_game(open_desk, notebook):
    desk = open_desk(notebook)
    tap_three_times(desk)
    layer = desk.top
    desk.machine.go_to(45)
    desk.do("back", "back", "forward")
    desk.play(10)
    assert desk.says("44 [(10, 100), (20, 100)]") and desk.says("Rewound")
    assert desk.top is layer and layer.frames == 60
    desk.do("forward_far")
    assert desk.says("104 [(10, 100), (20, 100), (30, 100)]") and desk.top is layer and desk.machine.paused


def test_playing_on_from_the_past_cuts_the_recording(open_desk, notebook, tmp_path):
    desk = open_desk(notebook, Settings(mute=True, record=tmp_path / "run.jsonl"))
    tap_three_times(desk)
    desk.machine.go_to(30)
    desk.tap(99, 100)
    desk.play(40)
    assert desk.top.taps == [(10, 100), (99, 100)]
    desk.app.close()
    replayed = Simulator.replay(tmp_path / "run.jsonl")
    assert (replayed.top.taps, replayed.frame) == ([(10, 100), (99, 100)], 70)


def test_dragging_the_timeline(open_desk, notebook):
    desk = open_desk(notebook)
    desk.play(100)
    track = desk.control("timeline").inset(6, 0)
    desk.controls.press(track.at(0.5, 0.5), "left")
    assert desk.machine.position == 50
    desk.controls.move(track.at(-3, 9), ["left"])
    assert desk.machine.position == 0
    desk.controls.release("left")
    desk.click(desk.control("pause").center)
    desk.play(6)
    assert desk.machine.live and desk.top.frames == desk.machine.head < 10


def test_catching_up_shows_its_progress_over_the_frame_in_view(open_desk, notebook, monkeypatch):
    desk = open_desk(notebook)
    desk.play(100)
    desk.machine.go_to(50)
    desk.do("pause")
    monkeypatch.setattr(time_machine, "SLICE_SECONDS", 0)
    for _ in range(10):
        assert desk.app.tick(desk.app.now + 1) == 0
    assert desk.says("20%") and desk.says("50 []")


def test_a_finger_that_was_down_at_the_cut_is_cancelled(open_desk, notebook):
    desk = open_desk(notebook)
    desk.controls.press(desk.at(50, 50), "left")
    desk.play(10)
    desk.controls.release("left")
    desk.play(10)
    desk.machine.go_to(5)
    desk.do("pause")
    desk.play(3)
    assert (desk.top.log, desk.top.held, desk.top.taps) == (["cancelled"], set(), [])


def test_the_history_holds_a_minute_and_a_longer_session_still_rewinds(open_desk, notebook):
    desk = open_desk(write(notebook, NOTEBOOK.replace("{self.frames} ", "")))
    desk.tap(10, 100)
    desk.machine.step_by(4000)
    desk.machine.go_to(0)
    assert desk.machine.position == 401
    desk.machine.go_to(3900)
    desk.do("pause")
    desk.play(0)
    assert (desk.top.frames, desk.top.taps, desk.machine.span) == (3900, [(10, 100)], (300, 3900))


def test_the_history_is_bounded_in_bytes_too(open_desk, notebook, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 5000)
    desk = open_desk(notebook)
    desk.play(200)
    first, last = desk.machine.span
    assert 4000 < sum(len(desk.machine.history[frame].picture.data) for frame in range(first, last + 1)) <= 5000


def test_rewinding_leaves_stored_data_alone_until_the_game_next_writes(open_desk, notebook, tmp_path):
    saved = tmp_path / "saved.json"
    desk = open_desk(notebook, storage=saved)
    tap_three_times(desk)
    desk.machine.go_to(25)
    desk.do("pause")
    desk.play(100)
    assert desk.top.storage["taps"] == 1 and json.loads(saved.read_text())["values"] == {"taps": 3}
    desk.tap(40, 100)
    assert json.loads(saved.read_text())["values"] == {"taps": 2}


def test_a_game_that_cannot_repeat_itself_is_rewound_with_a_warning(open_desk, notebook):
    write(notebook, "import time\n" + NOTEBOOK.replace("{self.frames}", "{time.perf_counter_ns()}"))
    desk = open_desk(notebook)
    desk.play(20)
    desk.machine.go_to(10)
    desk.do("pause")
    desk.play(0)
    assert desk.machine.live and desk.machine.head == 10 and desk.app.exit_code == 0
    assert desk.says("did not play the same way") and desk.says("wall clock")


def test_a_replay_plays_at_its_speed_and_stops_at_the_end(open_desk, recording):
    desk = open_desk(Playback(recording))
    desk.play(20)
    desk.do("faster")
    desk.play(20)
    assert desk.machine.head == 60
    desk.play(60)
    assert desk.machine.paused and len(desk.top.taps) == 3 and desk.says("The recording ends here")
    desk.do("pause")
    desk.play(3)
    assert desk.machine.position < 10 and desk.app.exit_code == 0


def test_a_replay_can_be_sought_anywhere(open_desk, recording, monkeypatch):
    monkeypatch.setattr(history, "FRAMES", 10)
    desk = open_desk(Playback(recording))
    for frame in (100, 95, 3, 41, 120, 0, 119):
        desk.machine.go_to(frame)
        desk.play(5)
        assert desk.app.moment.frame == frame and (not frame or desk.says(f"{frame} ["))
    assert desk.machine.replaying


@pytest.mark.parametrize("back", [0, 15])
def test_the_mouse_takes_over_a_replay(open_desk, recording, back):
    before = recording.read_bytes()
    desk = open_desk(Playback(recording))
    desk.play(60 + back)
    desk.machine.step_by(-back)
    desk.tap(99, 100)
    desk.play(100)
    assert desk.top.taps == [(10, 100), (99, 100)] and desk.machine.live
    desk.do("save")
    assert Simulator.replay(next(Path("pocketsim-results").iterdir())).top.taps == desk.top.taps
    assert recording.read_bytes() == before and desk.device.saved.path is None


def test_a_divergence_pauses_the_replay_at_its_frame(open_desk, notebook, recording):
    write(notebook, NOTEBOOK.replace("round(touch.x)", "min(round(touch.x), 10)"))
    desk = open_desk(Playback(recording))
    desk.play(100)
    assert desk.machine.position == 80 and desk.says("diverges at frame 80") and desk.app.exit_code == 1
    desk.do("pause")
    desk.play(100)
    assert desk.machine.position == 120


def test_a_crash_shows_on_the_phone_and_prints_a_command_that_repeats_it(open_desk, tmp_path, capsys):
    desk = open_desk(write(tmp_path / "it's $mine.py", NOTEBOOK))
    desk.play(9)
    desk.tap(310, 100)
    desk.tap(10, 100)
    assert desk.says("ZeroDivisionError") and desk.says("self.size = 10 / (touch.x < 300)")
    assert desk.says("it's $mine.py, line 25, in on_click") and not desk.app.finished and desk.app.exit_code == 1
    *command, path = shlex.split(capsys.readouterr().err.splitlines()[-1])
    assert command == ["pocketsim", "replay"]
    with pytest.raises(ZeroDivisionError):
        Simulator.replay(path)


def test_rewinding_gets_away_from_a_crash(open_desk, notebook):
    desk = open_desk(notebook)
    tap_three_times(desk)
    desk.tap(310, 100)
    desk.do("back")
    assert desk.says("60 [") and not desk.says("ZeroDivisionError")
    desk.tap(40, 100)
    desk.play(2)
    assert len(desk.top.taps) == 4 and desk.app.exit_code == 0


def test_mend_it_and_play_goes_on_even_after_a_slip_in_the_mending(open_desk, notebook):
    desk = open_desk(notebook)
    tap_three_times(desk)
    desk.tap(310, 100)
    write(notebook, MENDED.replace("def on_update(self):", "def on_update(self)"))
    desk.wait_until(lambda: isinstance(desk.machine.error, SyntaxError))
    assert desk.says("SyntaxError") and desk.says("game.py, line 8")
    desk.do("save")
    write(notebook, MENDED)
    desk.wait_until(lambda: desk.machine.live)
    assert (desk.top.frames, desk.top.taps) == (61, [(10, 100), (20, 100), (30, 100), (310, 100)])
    assert [Simulator.replay(path, verify=False).frame for path in Path("pocketsim-results").iterdir()] == [61, 61]


def test_a_watched_game_that_cannot_start_waits_to_be_mended(open_desk, notebook):
    write(notebook, "from engine import Sprite\nship = Sprite('ship')\n" + NOTEBOOK)
    desk = open_desk(notebook, WATCHING)
    assert desk.says("ship") and not desk.app.finished
    write_picture(notebook.parent / "assets" / "ship.png")
    desk.wait_until(lambda: desk.machine.live)
    desk.play(5)
    assert desk.top.frames == 5


def test_saving_art_in_another_folder_redraws_the_rewound_moment_and_keeps_the_future(open_desk, notebook, tmp_path):
    source = NOTEBOOK.replace('canvas.clear("navy")', 'canvas.draw(Sprite("sky", fullscreen=True))')
    write(notebook, "from engine import Sprite\n" + source.replace("Game(Notebook)", "Game(Notebook, assets='../art')"))
    write_picture(tmp_path / "art" / "sky.png", color="red")
    desk = open_desk(notebook, WATCHING)
    tap_three_times(desk)
    desk.machine.go_to(30)
    write_picture(tmp_path / "art" / "sky.png", color="lime")
    desk.wait_until(lambda: tuple(desk.pixels()[500, 350]) == (0, 255, 0))
    assert (desk.machine.position, desk.machine.head, desk.machine.paused) == (30, 60, True)


def test_what_a_game_writes_beside_itself_is_no_reason_to_reload(open_desk, notebook, capsys):
    desk = open_desk(notebook, WATCHING)
    for name in ("scores.json", "log.txt", ".game.py.swp", "run.jsonl", "pocketsim-results/shot.png"):
        write(notebook.parent / name, "x")
    write(notebook.parent / "assets" / "level.txt", "x")
    desk.wait_until(lambda: desk.app.notices.shown)
    assert capsys.readouterr().out == "Reloading: level.txt changed\n"
