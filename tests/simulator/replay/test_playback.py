import pytest

from engine import Game, Layer, PocketsimError, PocketsimWarning
from simulator import DivergenceError, RecordingError, Simulator
from simulator.replay.playback import Playback
from tests.simulator.recording.takes import COUNTER, VERSION_1, command, lines_of, record, rewrite, write_game

CRASHES = COUNTER.replace("self.clicks += 1", "1 / 0")


def differing_from(frame):
    return COUNTER.replace("self.frames, 10", f"self.frames, 10 + (self.frames >= {frame})")


def crash(sim):
    sim.step(70)
    with pytest.raises(ZeroDivisionError):
        sim.tap(100, 100)


def test_a_replay_ends_where_the_recording_did_and_can_be_played_on(tmp_path):
    sim = Simulator.replay(record(tmp_path))
    assert (sim.frame, sim.texts) == (150, ["1 clicks"])
    sim.tap(5, 5)
    assert Simulator.replay(sim.save_recording(tmp_path / "longer.jsonl")).texts == ["2 clicks"]


@pytest.mark.parametrize("frame", [1, 59, 60, 61, 120, 121, 150])
@pytest.mark.parametrize("stride", [1, 7, None])
def test_the_first_frame_that_differs_is_named_as_soon_as_it_is_played(tmp_path, frame, stride):
    path = record(tmp_path)
    write_game(tmp_path, differing_from(frame))
    playback = Playback(path)
    with pytest.raises(DivergenceError, match=f"(?s)diverges at frame {frame} .* changed .*: game.py") as caught:
        while not playback.done:
            playback.advance(stride)
    assert (caught.value.frame, playback.checked) == (frame, frame - 1)
    assert playback.frame < frame + (stride or 60)
    playback.advance()
    assert (playback.frame, playback.done) == (150, True)


def test_it_does_not_vouch_for_files_that_the_recording_does_not_list(tmp_path):
    header, *body = lines_of(path := record(tmp_path))
    rewrite(path, [header | {"files": {}}, *body])
    write_game(tmp_path, differing_from(9))
    with pytest.raises(DivergenceError, match="may have changed"):
        Simulator.replay(path)


def test_unverified_the_input_plays_on_a_changed_game(tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, COUNTER.replace("+= 1", "+= 5"))
    playback = Playback(path, verify=False)
    playback.advance()
    assert playback.session.device.layers[0].clicks == 5
    assert playback.summary() == "Replayed 150 frames (2.5 s), none verified."


def test_checksums_of_an_unknown_version_replay_only_unverified(tmp_path):
    header, *body = lines_of(path := record(tmp_path))
    rewrite(
        path, [header | {"checksum": 99}, *(line | {"checks": "new!"} if "checks" in line else line for line in body)]
    )
    with pytest.warns(PocketsimWarning, match="unverified"), pytest.raises(RecordingError, match="unknown version 99"):
        Simulator.replay(path)
    sim = Simulator.replay(path, verify=False)
    assert (sim.frame, sim.texts) == (150, ["1 clicks"])


def test_a_deleted_line_of_checks_skips_only_its_second(tmp_path):
    lines = lines_of(path := record(tmp_path))
    playback = Playback(rewrite(path, [line for line in lines if line.get("frame") != 120]))
    playback.advance()
    assert playback.summary() == "Replayed 150 frames (2.5 s), 90 verified."


def test_a_moved_game_must_be_pointed_to(tmp_path):
    path = record(tmp_path)
    moved = (tmp_path / "game.py").rename(tmp_path / "moved.py")
    with pytest.raises(PocketsimError, match=r"game.py, which is not there now.*--game"):
        Simulator.replay(path)
    assert Simulator.replay(path, game=moved).frame == 150


def test_a_game_object_must_be_given_again(tmp_path):
    game = Game(Layer)
    sim = Simulator(game)
    sim.step(4)
    path = sim.save_recording(tmp_path / "a.jsonl")
    with pytest.raises(PocketsimError, match="Game object"):
        Simulator.replay(path)
    assert Simulator.replay(path, game=game).frame == 4


def test_a_crash_comes_again_and_passes_once_it_is_fixed(tmp_path):
    playback = Playback(path := record(tmp_path, CRASHES, crash))
    with pytest.raises(ZeroDivisionError):
        playback.advance()
    assert (playback.frame, playback.checked, playback.done, playback.was_cut_short()) == (72, 71, True, True)
    write_game(tmp_path)
    assert Simulator.replay(path).texts == ["1 clicks"]


def test_a_divergence_is_not_hidden_by_the_crash_that_follows_it(tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, differing_from(65).replace("self.clicks += 1", "1 / 0"))
    with pytest.raises(DivergenceError, match=r"frame 65 .* at frame 72 it raised ZeroDivisionError"):
        Simulator.replay(path)


def test_a_game_that_ends_early_diverges_there(tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, COUNTER.replace("self.clicks += 1", "self.stack -= self"))
    with pytest.raises(DivergenceError, match=r"frame 72 .*the game ended"):
        Simulator.replay(path)
    playback = Playback(path, verify=False)
    playback.advance()
    assert playback.summary() == "Replayed 72 of 150 frames (1.2 s), none verified. The game ended."


def test_one_that_draws_nothing_and_ends_early_diverges_too(tmp_path):
    path = record(tmp_path, "class Play(Layer): pass")
    write_game(tmp_path, "class Play(Layer):\n    def on_click(self): self.stack -= self")
    with pytest.raises(DivergenceError, match=r"(?s)frame 72 .*the game ended"):
        Simulator.replay(path)


def test_a_look_before_the_first_frame_is_replayed_and_takes_no_frame(tmp_path):
    source = "class Play(Layer):\n    def on_render(self, canvas): canvas.text(self.random.random(), 0, 0)"
    seen = []
    sim = Simulator.replay(record(tmp_path, source, lambda sim: seen.extend(sim.texts)), verify=False)
    assert (sim.frame, sim.texts) == (0, seen)


def test_taking_over_cuts_the_recording_at_that_frame(tmp_path):
    playback = Playback(record(tmp_path))
    playback.advance(70)
    playback.close()
    playback.session.step(30)
    sim = Simulator.replay(playback.session.save_recording(tmp_path / "other.jsonl"))
    assert (sim.frame, sim.texts) == (100, ["0 clicks"])


def test_a_replay_starts_from_the_recorded_storage_and_leaves_the_saved_game_alone(tmp_path):
    source = COUNTER.replace("self.clicks += 1", "self.clicks = self.storage['n'] = self.storage.get('n', 0) + 1")
    saved = tmp_path / "saved.json"
    record(tmp_path / "first", source, storage=saved)
    path = record(tmp_path / "second", source, storage=saved)
    before = saved.read_bytes()
    with Simulator.replay(path) as sim:
        assert sim.texts == ["2 clicks"]
    assert saved.read_bytes() == before


def test_the_command_exits_1_on_a_divergence_and_2_on_bad_input(tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, differing_from(99))
    diverged = command("replay", path, "--headless")
    assert diverged.returncode == 1 and "diverges at frame 99" in diverged.stderr
    damaged = command("replay", rewrite(path, [*lines_of(path), {"frame": 10**9, "event": "shake"}]), "--headless")
    assert damaged.returncode == 2 and "line 7" in damaged.stderr and "Traceback" not in damaged.stderr


@pytest.mark.parametrize(("checksums", "verified"), [("copy", 150), ("skip", 90)])
def test_a_fast_forward_can_be_played_on_and_saved(tmp_path, checksums, verified):
    playback = Playback(record(tmp_path), checksums=checksums)
    playback.advance(100)
    playback.close()
    playback.session.step(50)
    again = Playback(playback.session.recorder.snapshot())
    again.advance()
    assert (playback.checked, again.checked, playback.session.recorder.unchecked) == (0, verified, 150 - verified)


def test_a_fast_forward_can_verify_its_last_seconds(tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, differing_from(5))
    with pytest.raises(DivergenceError) as caught:
        Playback(path, checksums="copy", check_from=120).advance()
    assert caught.value.frame == 121


def test_a_version_1_recording_is_saved_again_as_version_3(tmp_path):
    path = Simulator.replay(VERSION_1, verify=False).save_recording(tmp_path / "again.jsonl")
    playback = Playback(path)
    playback.advance()
    assert (lines_of(path)[0]["checksum"], playback.checked) == (3, playback.length)
