"""Rewinding, replaying, crashing and reloading."""

import json
import os
import shlex
import shutil
from pathlib import Path
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Simulator
from simulator.device.profile import device_names
from simulator.replay import history, timeline
from simulator.replay.playback import Playback
from simulator.session import watchdog
from simulator.window.app import Settings
from tests.simulator.window.harness import FIXED, NOTEBOOK, Harness
from tests.spies import drawn_items, write, write_picture

WATCHING = Settings(mute=True, watch=True)


def tap_three_times(window):
    """In frames 20, 40 and 60."""
    for x in (10, 20, 30):
        window.play(19)
        window.tap(x, 100)


@pytest.fixture
def recording(notebook, tmp_path):
    with Simulator(notebook) as sim:
        for x in (10, 20, 30):
            sim.step(38)
            sim.tap(x, 100)
        return sim.save_recording(tmp_path / "run.jsonl")


def test_scrubbing_shows_old_frames_and_runs_none_of_the_game(open_window, notebook):
    window = open_window(notebook)
    tap_three_times(window)
    layer = window.top
    window.timeline.go_to(45)
    window.do("back", "back", "forward")
    window.play(10)
    assert window.says("44 [(10, 100), (20, 100)]") and window.says("Rewound")
    assert window.top is layer and layer.frames == 60
    window.do("forward_far")
    assert window.says("104 [(10, 100), (20, 100), (30, 100)]") and window.top is layer and window.timeline.paused


def test_playing_on_from_the_past_cuts_the_recording(open_window, notebook, tmp_path):
    window = open_window(notebook, Settings(mute=True, record=tmp_path / "run.jsonl"))
    tap_three_times(window)
    window.timeline.go_to(30)
    window.tap(99, 100)
    window.play(40)
    assert window.top.taps == [(10, 100), (99, 100)]
    window.app.close()
    replayed = Simulator.replay(tmp_path / "run.jsonl")
    assert (replayed.top.taps, replayed.frame) == ([(10, 100), (99, 100)], 70)


def test_dragging_the_timeline(open_window, notebook):
    window = open_window(notebook)
    window.play(100)
    track = window.control("timeline").inset(6, 0)
    window.controls.press(track.at(0.5, 0.5), "left")
    assert window.timeline.position == 50
    window.controls.move(track.at(-3, 9), ["left"])
    assert window.timeline.position == 0
    window.controls.release("left")
    window.click(window.control("pause").center)
    window.play(6)
    assert window.timeline.live and window.top.frames == window.timeline.head < 10


def test_catching_up_shows_its_progress_over_the_frame_in_view(open_window, notebook, monkeypatch):
    window = open_window(notebook)
    window.play(100)
    window.timeline.go_to(50)
    window.do("pause")
    monkeypatch.setattr(timeline, "SEEK_SLICE_SECONDS", 0)
    for _ in range(10):
        assert window.app.tick(window.app.now + 1) == 0
    assert window.says("20%") and window.says("50 []")


def test_a_finger_that_was_down_at_the_cut_is_cancelled(open_window, notebook):
    window = open_window(notebook)
    window.controls.press(window.at(50, 50), "left")
    window.play(10)
    window.controls.release("left")
    window.play(10)
    window.timeline.go_to(5)
    window.do("pause")
    window.play(3)
    assert (window.top.log, window.top.held, window.top.taps) == (["cancelled"], set(), [])


def test_the_history_holds_a_minute_and_a_longer_session_still_rewinds(open_window, notebook):
    window = open_window(write(notebook, NOTEBOOK.replace("{self.frames} ", "")))
    window.tap(10, 100)
    window.timeline.step_by(4000)
    window.timeline.go_to(0)
    assert window.timeline.position == 401
    window.timeline.go_to(3900)
    window.do("pause")
    window.play(0)
    assert (window.top.frames, window.top.taps, window.timeline.span) == (3900, [(10, 100)], (300, 3900))


def test_the_history_is_bounded_in_bytes_too(open_window, notebook, monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 50_000)
    window = open_window(notebook)
    window.play(200)
    first, last = window.timeline.span
    assert (
        45_000 < sum(window.timeline.history[frame].display_list.nbytes for frame in range(first, last + 1)) <= 50_000
    )


def test_rewinding_leaves_stored_data_alone_until_the_game_next_writes(open_window, notebook, tmp_path):
    saved = tmp_path / "saved.json"
    window = open_window(notebook, storage=saved)
    tap_three_times(window)
    window.timeline.go_to(25)
    window.do("pause")
    window.play(100)
    assert window.top.storage["taps"] == 1 and json.loads(saved.read_text())["values"] == {"taps": 3}
    window.tap(40, 100)
    assert json.loads(saved.read_text())["values"] == {"taps": 2}


def test_a_game_that_cannot_repeat_itself_is_rewound_with_a_warning(open_window, notebook):
    write(notebook, "import time\n" + NOTEBOOK.replace("{self.frames}", "{time.process_time_ns()}"))
    window = open_window(notebook)
    window.play(20)
    window.timeline.go_to(10)
    window.do("pause")
    window.play(0)
    assert window.timeline.live and window.timeline.head == 10 and window.app.exit_code == 0
    assert window.says("did not play the same way") and window.says("wall clock")


def test_a_replay_plays_at_its_speed_and_stops_at_the_end(open_window, recording):
    window = open_window(Playback(recording))
    window.play(20)
    window.do("faster")
    window.play(20)
    assert window.timeline.head == 60
    window.play(60)
    assert window.timeline.paused and len(window.top.taps) == 3 and window.says("The recording ends here")
    window.do("pause")
    window.play(3)
    assert window.timeline.position < 10 and window.app.exit_code == 0


def test_a_replay_can_be_sought_anywhere(open_window, recording, monkeypatch):
    monkeypatch.setattr(history, "FRAMES", 10)
    window = open_window(Playback(recording))
    for frame in (100, 95, 3, 41, 120, 0, 119):
        window.timeline.go_to(frame)
        window.play(5)
        assert window.timeline.record.frame == frame and (not frame or window.says(f"{frame} ["))
    assert window.timeline.replaying


@pytest.mark.parametrize("back", [0, 15])
def test_the_mouse_takes_over_a_replay(open_window, recording, back):
    before = recording.read_bytes()
    window = open_window(Playback(recording))
    window.play(60 + back)
    window.timeline.step_by(-back)
    window.tap(99, 100)
    window.play(100)
    assert window.top.taps == [(10, 100), (99, 100)] and window.timeline.live
    window.do("save")
    assert Simulator.replay(next(Path("pocketsim-results").iterdir())).top.taps == window.top.taps
    assert recording.read_bytes() == before and not list(Path(os.environ["POCKETSIM_DATA"]).iterdir())


def test_a_divergence_pauses_the_replay_at_its_frame(open_window, notebook, recording):
    write(notebook, NOTEBOOK.replace("round(touch.x)", "min(round(touch.x), 10)"))
    window = open_window(Playback(recording))
    window.play(100)
    assert window.timeline.position == 80 and window.says("diverges at frame 80") and window.app.exit_code == 1
    window.do("pause")
    window.play(100)
    assert window.timeline.position == 120


def test_a_crash_shows_on_the_phone_and_prints_a_command_that_repeats_it(open_window, tmp_path, capsys):
    window = open_window(write(tmp_path / "it's $mine.py", NOTEBOOK))
    window.play(9)
    window.tap(310, 100)
    window.tap(10, 100)
    assert window.says("ZeroDivisionError") and window.says("self.size = 10 / (touch.x < 300)")
    assert window.says("it's $mine.py, line 25, in on_click") and not window.app.finished and window.app.exit_code == 1
    *command, path = shlex.split(capsys.readouterr().err.splitlines()[-1], posix=os.name != "nt")
    assert command == ["pocketsim", "replay"]
    with pytest.raises(ZeroDivisionError):
        Simulator.replay(path.strip('"'))


def test_an_exception_in_on_terminate_fails_the_command(open_window, notebook, capsys):
    window = open_window(write(notebook, NOTEBOOK.replace("on_update(self):", "on_terminate(self):\n        1 / 0")))
    window.app.close()
    assert window.app.exit_code == 1 and "1 / 0" in capsys.readouterr().err


def test_rewinding_gets_away_from_a_crash(open_window, notebook):
    window = open_window(notebook)
    tap_three_times(window)
    window.tap(310, 100)
    window.do("back")
    assert window.says("60 [") and not window.says("ZeroDivisionError")
    window.tap(40, 100)
    window.play(2)
    assert len(window.top.taps) == 4 and window.app.exit_code == 0


def test_play_continues_after_a_fix_even_if_the_first_fix_had_a_typo(open_window, notebook):
    window = open_window(notebook)
    tap_three_times(window)
    window.tap(310, 100)
    write(notebook, FIXED.replace("def on_update(self):", "def on_update(self)"))
    window.wait_until(lambda: isinstance(window.timeline.error, SyntaxError))
    assert window.says("SyntaxError") and window.says("game.py, line 8")
    window.do("save")
    write(notebook, FIXED)
    window.wait_until(lambda: window.timeline.live)
    assert (window.top.frames, window.top.taps) == (61, [(10, 100), (20, 100), (30, 100), (310, 100)])
    assert [Simulator.replay(path, verify=False).frame for path in Path("pocketsim-results").iterdir()] == [61, 61]


def test_a_watched_game_that_cannot_start_waits_to_be_fixed(open_window, notebook):
    write(notebook, "from engine import Sprite\nship = Sprite('ship')\n" + NOTEBOOK)
    window = open_window(notebook, WATCHING)
    assert window.says("ship") and not window.app.finished
    write_picture(notebook.parent / "assets" / "ship.png")
    window.wait_until(lambda: window.timeline.live)
    window.play(5)
    assert window.top.frames == 5


def test_a_watched_game_that_did_not_load_gets_its_saved_values_once_fixed(open_window, notebook):
    first = open_window(notebook, storage=Path("saved.json"))
    first.tap(10, 100)
    first.app.close()
    window = open_window(write(notebook, "game = ("), WATCHING, storage=Path("saved.json"))
    write(notebook, NOTEBOOK)
    window.wait_until(lambda: window.timeline.live)
    assert dict(window.top.storage) == {"taps": 1}


def test_saving_art_in_another_folder_redraws_the_rewound_frame_and_keeps_the_future(open_window, notebook, tmp_path):
    source = NOTEBOOK.replace('canvas.clear("navy")', 'canvas.draw(Sprite("sky", fullscreen=True))')
    write(notebook, "from engine import Sprite\n" + source.replace("Game(Notebook)", "Game(Notebook, assets='../art')"))
    write_picture(tmp_path / "art" / "sky.png", color="red")
    window = open_window(notebook, WATCHING)
    tap_three_times(window)
    window.timeline.go_to(30)
    write_picture(tmp_path / "art" / "sky.png", color="lime")
    window.wait_until(lambda: tuple(window.pixels()[500, 350]) == (0, 255, 0))
    assert (window.timeline.position, window.timeline.head, window.timeline.paused) == (30, 60, True)


def test_what_a_game_writes_beside_itself_is_no_reason_to_reload(open_window, notebook, capsys):
    window = open_window(notebook, WATCHING)
    for name in ("scores.json", "log.txt", ".game.py.swp", "run.jsonl", "pocketsim-results/shot.png"):
        write(notebook.parent / name, "x")
    write(notebook.parent / "assets" / "level.txt", "x")
    window.wait_until(lambda: window.app.notices.shown)
    assert capsys.readouterr().out == "Reloading: level.txt changed\n"


def test_a_typo_saved_while_rewound_does_not_lose_the_rewound_frame(open_window, notebook):
    window = open_window(notebook, WATCHING)
    tap_three_times(window)
    window.timeline.go_to(30)
    for broken in ("def on_update(self)", "def on_update(self):\n        1 / (self.frames - 45)"):
        write(notebook, NOTEBOOK.replace("def on_update(self):", broken))
        window.wait_until(lambda: window.timeline.error)
        write(notebook, NOTEBOOK)
        window.wait_until(lambda: not window.timeline.error)
        assert (window.timeline.position, window.timeline.head, window.timeline.paused) == (30, 60, True)
        assert window.says("30 [(10, 100)]")


@pytest.mark.parametrize("name", ["level.tmx", "maps/level.tmj", "tiles.tsx", "coin.tx", "fire.pex", "fire.plist"])
def test_saving_a_map_or_a_particle_file_reloads(open_window, notebook, name):
    window = open_window(notebook, WATCHING)
    first = window.top
    write(notebook.parent / name, "x")
    window.wait_until(lambda: window.top is not first)
    assert window.says(f"{Path(name).name} changed")


def test_saving_a_tileset_outside_the_games_folder_reloads(open_window, notebook, tmp_path):
    tileset = '<tileset name="t" tilewidth="8" tileheight="8"><image source="t.png"/></tileset>'
    write_picture(write(tmp_path / "tiles" / "t.tsx", tileset).with_suffix(".png"), (8, 8))
    level = """<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" source="../tiles/t.tsx"/></map>"""
    write(notebook.parent / "level.tmx", level)
    write(notebook, "from engine import load_map\n" + NOTEBOOK.replace("10 / (touch.x < 300)", "load_map('level')"))
    window = open_window(notebook, WATCHING)
    window.tap(10, 100)
    write(tmp_path / "tiles" / "t.tsx", tileset.replace('"t"', '"grass"'))
    window.wait_until(lambda: window.says("t.tsx changed"))


def test_an_endless_loop_shows_its_line_and_saves_a_recording(open_window, notebook, monkeypatch):
    monkeypatch.setattr(watchdog.DEFAULT_TIMEOUT, "seconds", 0.3)
    write(notebook, NOTEBOOK.replace("self.size = 10 / (touch.x < 300)", "while touch.x > 300:\n            pass"))
    window = open_window(notebook)
    window.tap(10, 100)
    window.tap(310, 100)
    assert window.says("The game is stuck") and window.says("while touch.x > 300:") and window.app.exit_code == 1
    (saved,) = Path("pocketsim-results").iterdir()
    write(notebook, FIXED)
    assert Simulator.replay(saved).top.taps == [(10, 100), (310, 100)]
    window.wait_until(lambda: window.timeline.live)
    assert window.top.taps == [(10, 100), (310, 100)]


LEVELS = """
from engine import Event, Game, Layer


class Menu(Layer):
    def on_click(self):
        self.stack += Level(3)


class Level(Layer):
    event_filter = Event.ALL

    def __init__(self, number):
        self.number, self.frames = number, 0

    def on_update(self):
        self.frames += 1

    def on_click(self):
        self.storage["stars"] = self.storage.get("stars", 0) + 1
        self.stack += Pause()

    def on_render(self, canvas):
        canvas.text(f"{self.frames}", 10, 10)

    def on_terminate(self):
        self.storage["ended"] = True


class Pause(Layer):
    event_filter = Event.INPUT


game = Game(Menu)
"""


@pytest.fixture
def levels(open_window, notebook, tmp_path):
    """A window 200 frames into a level, under a pause overlay, with a star stored."""
    window = open_window(write(notebook, LEVELS), storage=tmp_path / "saved.json")
    window.tap(10, 10)
    window.tap(10, 10)
    window.play(198)
    return window


def test_a_long_reload_shows_its_time_left_and_enter_restarts_at_the_current_layer(levels, monkeypatch):
    monkeypatch.setattr(timeline, "SEEK_SLICE_SECONDS", 0)
    levels.do("reload")
    levels.controls.key_down("enter")
    assert levels.says("Catching up") and not levels.says("left")
    levels.app.tick(levels.app.now)
    seek = levels.timeline.state
    seek.timed_frames, seek.timed_seconds = 10, 5
    assert levels.says("1:40 left") and levels.says("Enter: restart at Level")
    levels.controls.key_down("enter")
    assert levels.timeline.live and levels.device.layer_names == ["Level"]
    assert (levels.top.number, levels.top.frames, dict(levels.top.storage)) == (3, 0, {"stars": 1})
    levels.tap(10, 10)
    assert json.loads(Path("saved.json").read_text())["values"] == {"stars": 2}
    assert Simulator.replay(levels.timeline.recording()).storage["stars"] == 2


def test_a_reload_checks_only_its_last_frames_and_a_saved_recording_says_so(levels, monkeypatch):
    monkeypatch.setattr(timeline, "CHECKED_FRAMES", 50)
    levels.do("reload")
    levels.play(0)
    levels.do("save")
    assert levels.timeline.session.recorder.unchecked == 60 and levels.says("60 frames") and levels.says("--update")


@pytest.mark.parametrize("game", ["gems", "quest", "cavern", "hopper"])
def test_frames_that_were_skipped_do_not_change_the_game(open_window, monkeypatch, game):
    monkeypatch.setattr(history, "FRAMES", 60)
    monkeypatch.setattr(timeline, "CHECKED_FRAMES", 30)
    window = open_window(Playback(Path(__file__).parents[2] / "games" / game / "playthrough.jsonl", verify=False))
    window.timeline.go_to(300)
    window.do("reload")
    window.play(0)
    expected = Playback(window.timeline.state.playback.recording, verify=False)
    expected.advance(240)
    while expected.frame < 300:
        shown, wanted = window.timeline.history[expected.frame].display_list, expected.session.device.display_list
        assert [item.name for item in drawn_items(shown)] == [item.name for item in drawn_items(wanted)]
        expected.advance(20)


def test_a_rewind_keeps_every_checksum(levels, monkeypatch):
    monkeypatch.setattr(timeline, "CHECKED_FRAMES", 50)
    monkeypatch.setattr(history, "FRAMES", 100)
    levels.do("back", "pause")
    levels.play(0)
    playback = Playback(levels.timeline.recording())
    playback.advance()
    assert playback.checked == 199


@pytest.mark.parametrize("by", ["mouse", "keys"])
def test_the_device_picker_relaunches_the_game_with_its_storage(levels, by):
    levels.app.stage.fit_device((1440, 810))
    wanted = device_names().index("iphone-15")
    if by == "mouse":
        levels.click(levels.control("devices").center)
        levels.click(levels.control(("device", wanted)).center)
    else:
        levels.controls.key_down("d", ["ctrl"])
        for key in ["down"] * wanted + ["enter"]:
            levels.controls.key_down(key)
    assert (levels.device.name, levels.device.layer_names, levels.timeline.head) == ("iPhone 15", ["Menu"], 0)
    assert dict(levels.top.storage) == {"stars": 1, "ended": True}
    assert 700 < levels.app.stage.wanted_size[1] <= 810
    levels.tap(380, 840)
    levels.tap(380, 840)
    assert json.loads(Path("saved.json").read_text())["values"] == {"stars": 2, "ended": True}


def test_a_reload_survives_a_record_file_that_cannot_be_replaced(open_window, notebook, monkeypatch):
    window = open_window(notebook, Settings(mute=True, record=Path("out/run.jsonl")))
    window.tap(10, 100)
    with monkeypatch.context() as as_on_windows:  # while another program has it open
        for owner in (os, Path):
            as_on_windows.setattr(owner, "replace", Mock(side_effect=PermissionError(13, "Access is denied")))
        window.do("reload")
        window.play(0)
    window.tap(20, 100)
    assert Simulator.replay("out/run.jsonl", verify=False).top.taps == [(10, 100), (20, 100)]
    window.do("reload")
    shutil.rmtree("out")
    write(Path("out"), "in the way")
    window.play(0)
    assert window.timeline.live and window.says("Cannot write")


MOVES = st.one_of(
    st.tuples(st.just("do"), st.sampled_from(["back", "back_far", "forward", "pause", "reload", "relaunch"])),
    st.tuples(st.just("tap"), st.sampled_from([10, 310]), st.just(100)),
    st.tuples(st.just("play"), st.integers(0, 30)),
)


@settings(max_examples=30)
@given(st.booleans(), st.lists(MOVES, min_size=4, max_size=14))
def test_in_any_order_of_moves_the_recording_is_the_game_that_was_played(tmp_path, notebook, recording, replay, moves):
    window = Harness(Playback(recording) if replay else notebook)
    for name, *arguments in moves:
        getattr(window, name)(*arguments)
        first, last = window.timeline.span
        assert first <= window.timeline.position <= last
    window.play(0)
    assert window.timeline.record.frame == window.timeline.position
    if not window.timeline.error:
        assert window.timeline.history[window.timeline.history.first].state == "active"
        again = Simulator.replay(window.timeline.recording(), verify=window.timeline.recording().length > 0)
        assert (again.frame, again.top.taps) == (window.timeline.head, window.top.taps)
    window.app.close()


def test_a_replay_on_another_device_stays_there_when_it_is_rewound_or_reloaded(recording):
    line = timeline.Timeline(Playback(recording, device="ipad"), Mock())
    line.launch()
    for move in (lambda: line.go_to(100), line.reload, lambda: line.go_to(50), line.take_over):
        move()
        while isinstance(line.state, timeline.Seeking):
            line.advance(1)
        assert line.session.device.name == "iPad"
    assert line.live and line.head == 50
    line.close()
