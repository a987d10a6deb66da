import io
import pathlib
import platform
import shutil
import subprocess
import sys
import tempfile
import tracemalloc

import numpy as np
import pytest

from engine import PocketsimWarning
from simulator import Simulator
from simulator.recording import detail, recorder
from simulator.recording.format import RecordingError
from simulator.recording.reader import read_recording
from simulator.replay.playback import Playback
from simulator.session.session import Session
from tests.simulator.recording.takes import COUNTER, lines_of, record, write_game
from tests.spies import write


def test_the_file_is_a_header_then_events_and_a_line_of_checks_each_second(tmp_path):
    header, *body = lines_of(record(tmp_path, seed=4, storage={"best": 9}, device="iphone-3gs"))
    assert (header["version"], header["game"], header["seed"], header["storage"]) == (2, "game.py", 4, {"best": 9})
    assert (header["device"]["name"], list(header["files"])) == ("iPhone 3GS", ["game.py"])
    assert (header["system"]["python"], header["system"]["numpy"]) == (platform.python_version(), np.__version__)
    assert [(line["frame"], line.get("event") or len(line["checks"])) for line in body] == [
        (60, 480), (70, "down"), (71, "up"), (120, 480), (150, 240),
    ]  # fmt: skip


def test_the_game_is_found_relative_to_the_file(tmp_path):
    sim = Simulator(write_game(tmp_path / "old" / "src"))
    sim.step(3)
    sim.save_recording(tmp_path / "old" / "tests" / "a.jsonl")
    shutil.move(tmp_path / "old", tmp_path / "new")
    assert Simulator.replay(tmp_path / "new" / "tests" / "a.jsonl").top.frames == 3


def test_saving_on_the_way_changes_nothing(tmp_path):
    def script(sim):
        for frames in (1, 59, 10):
            sim.step(frames)
            assert Simulator.replay(sim.save_recording(tmp_path / "so-far.jsonl")).frame == sim.frame
        sim.tap(100, 100)
        sim.step(78)

    assert record(tmp_path / "a", script=script).read_bytes() == record(tmp_path / "b").read_bytes()


def test_nothing_overwrites_a_recording_unasked(tmp_path):
    path = record(tmp_path)
    sim = Simulator(tmp_path)
    with pytest.raises(RecordingError, match="exists already"):
        sim.save_recording(path)
    assert read_recording(path).length == 150
    assert read_recording(sim.save_recording(path, overwrite=True)).length == 0


def test_a_process_that_dies_leaves_all_up_to_the_event_that_killed_it(tmp_path):
    write_game(tmp_path, COUNTER.replace("self.clicks += 1", "__import__('os')._exit(9)"))
    script = """if True:
        from pathlib import Path
        from simulator.session.session import Session
        session = Session("game.py").launch()
        session.recorder.stream_to(Path("run.jsonl"))
        session.step(130)
        session.send("down", finger=0, x=5, y=5)
        session.send("up", finger=0)
        session.step()
    """
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, timeout=120).returncode == 9
    assert [(line["frame"], line.get("event")) for line in lines_of(tmp_path / "run.jsonl")[1:]] == [
        (60, None), (120, None), (130, "down"), (130, "up"),
    ]  # fmt: skip


@pytest.mark.parametrize("frames_before", [None, 0, 75])
def test_a_streamed_file_ends_up_as_a_saved_one(tmp_path, frames_before):
    write(tmp_path / "later.py", "")
    session = Session(write_game(tmp_path, COUNTER.replace("self.clicks += 1", "import later")))
    if frames_before is not None:
        session.launch().step(frames_before)
    session.recorder.stream_to(tmp_path / "live.jsonl")
    if frames_before is None:
        session.launch()
    Simulator.from_session(session).tap(5, 5)
    session.step(70)
    saved = session.save_recording(tmp_path / "saved.jsonl")
    session.close()
    assert (tmp_path / "live.jsonl").read_text() == saved.read_text()
    assert list(read_recording(saved).header.files) == ["game.py", "later.py"]


class FullFile(io.BytesIO):
    def write(self, data):
        raise OSError(28, "No space left on device")


def test_a_full_disk_does_not_end_the_game(tmp_path, monkeypatch):
    session, real_open = Session(write_game(tmp_path)).launch(), pathlib.Path.open
    monkeypatch.setattr(
        pathlib.Path,
        "open",
        lambda path, mode="r", **more: FullFile() if mode == "ab" else real_open(path, mode, **more),
    )
    session.recorder.stream_to(tmp_path / "live.jsonl")
    with pytest.warns(PocketsimWarning, match="No space left") as caught:
        session.step(130)
    assert len(caught) == 1
    assert Simulator.replay(session.save_recording(tmp_path / "saved.jsonl")).frame == 130


def test_a_full_temporary_folder_warns_once_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **options: FullFile())
    sim = Simulator(write_game(tmp_path))
    with pytest.warns(PocketsimWarning, match="temporary folder: No space left.*goes on") as caught:
        for number in range(1000):
            sim.send("text", text=f"{number:0300}")
            sim.step(number % 100 == 0)
        sim.step()
    assert len(caught) == 1
    lines = lines_of(sim.save_recording(tmp_path / "saved.jsonl"))
    assert [int(line["text"]) for line in lines if "text" in line] == list(range(1000))


def test_a_file_that_cannot_be_replaced_is_streamed_into(tmp_path, monkeypatch):
    """As on Windows, while another program reads it."""

    def refuse(*arguments):
        raise PermissionError(13, "Access is denied")

    session, live = Session(write_game(tmp_path)).launch(), write(tmp_path / "live.jsonl", "an earlier run" * 999)
    with monkeypatch.context() as patch:
        patch.setattr(pathlib.Path, "replace", refuse)
        patch.setattr("os.replace", refuse)
        patch.setattr("time.sleep", lambda seconds: None)
        session.recorder.stream_to(live)
    session.step(70)
    session.close()
    assert Simulator.replay(live).frame == 70


def test_a_snapshot_replays_from_memory_while_the_session_goes_on(tmp_path):
    sim = Simulator(write_game(tmp_path))
    for _ in range(200):  # more lines than one chunk of the spool
        sim.tap(100, 100)
    snapshot = sim.session.recorder.snapshot()
    sim.tap(100, 100)
    for _ in "twice", "over":
        playback = Playback(snapshot)
        playback.advance()
        assert (playback.checked, playback.session.device.layers[0].clicks) == (400, 200)


def test_lines_taken_piece_by_piece_add_up_to_the_file(tmp_path):
    sim, text = Simulator(write_game(tmp_path)), ""
    for _ in range(5):
        sim.tap(100, 100)
        sim.step(25)
        text += sim.session.recorder.take_lines()
    text += sim.session.recorder.last_line()
    assert text == sim.save_recording(tmp_path / "run.jsonl").read_text().partition("\n")[2]


def test_a_busy_game_keeps_a_fixed_share_of_its_frames_and_effects(tmp_path):
    source = """
        class Play(Layer):
            def on_render(self, canvas):
                self.storage["at"] = [self.random.random() for _ in range(5)]
                for index in range(12):
                    name = "".join(self.random.choices("abcdef", k=2))
                    canvas.text(name, self.random.uniform(0, 300), self.random.uniform(0, 400))
    """
    path = record(tmp_path, source, lambda sim: sim.step(1800))
    for line in read_recording(path).checks_lines():
        kept = detail.Detail.decode(line.detail)
        assert line.frame in kept.keyframes and len(kept.keyframes) <= 4
        assert sum(effects is not None for effects in kept.effects.values()) == 3
    assert path.stat().st_size < 30 * 2000


def test_it_stops_at_the_limit_that_the_reader_keeps(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "MAX_FRAME", 60)
    with pytest.warns(PocketsimWarning, match="a day of play"):
        assert read_recording(record(tmp_path)).length == 60


def test_a_long_session_is_not_kept_in_memory():
    from simulator.device.events import make_event

    spooling, events = (
        recorder.Recorder(lambda: None, Simulator("touchlab").session.device.speaker),
        [make_event("text", {"text": "x" * 500})],
    )
    tracemalloc.start()
    for _ in range(24_000):
        spooling.add_events(events)
        spooling.add_frame(None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4_000_000  # of 12 MB


BUSY = """
from engine import Game, Layer

class Busy(Layer):
    frames = 0

    def on_update(self):
        self.frames += 1

    def on_render(self, canvas):
        for index in range(300):
            canvas.rect((index, self.frames, 4, 4))
        canvas.text("ready" if self.frames < 40 else "go")

game = Game(Busy)
"""


def test_live_play_spreads_its_checksums_over_the_second_and_records_the_same(tmp_path, monkeypatch):
    (tmp_path / "game.py").write_text(BUSY, encoding="utf-8")
    batches = []
    take = recorder._distinct_scenes
    monkeypatch.setattr(recorder, "_distinct_scenes", lambda *args: batches.append(len(args[0])) or take(*args))

    def play(name):
        batches.clear()
        with Simulator(tmp_path / "game.py") as sim:
            sim.step(120)
            return sim.save_recording(tmp_path / name).read_bytes()

    spread = play("spread.jsonl")
    assert max(batches) <= 15
    assert batches[-1] == 1
    monkeypatch.setattr(recorder, "LIVE_BATCH_BYTES", 10**9)
    assert play("whole.jsonl") == spread
    assert max(batches) > 30
