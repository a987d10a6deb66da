import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import RecordingError, Simulator
from simulator.recording.format import ChecksLine
from simulator.recording.recording import Recording, require_checksums
from simulator.replay.playback import Playback
from tests.simulator.recording.takes import COUNTER, lines_of, record, rewrite, write_game


def without(frame):
    return lambda body: [line for line in body if line["frame"] != frame]


def with_checks(change):
    return lambda body: [change(line) if "checks" in line else line for line in body]


DAMAGE = {
    "start": (without(60), "60 frames, the first of which is frame 1"),
    "middle": (without(120), "60 frames, the first of which is frame 61"),
    "end": (lambda body: [*body[:-1], {"frame": 150, "checks": ""}], "30 frames, the first of which is frame 121"),
    "input after the end": (lambda body: [*body, {"frame": 150, "event": "shake"}], "1 frame, the first"),
    "blanked": (with_checks(lambda line: line | {"checks": ""}), "no frame is verified"),
    "bare": (with_checks(lambda line: {"frame": line["frame"], "checks": ""}), "no frame is verified"),
    "dashes": (with_checks(lambda line: line | {"checks": "-" * len(line["checks"])}), "149 frames"),
    "a crash alone": (lambda body: [{"frame": 150, "checks": "-" * 8}], "149 frames"),
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_recording_that_lacks_checksums_plays_only_unverified(tmp_path, name):
    damage, words = DAMAGE[name]
    header, *body = lines_of(path := record(tmp_path))
    rewrite(path, [header, *damage(body)])
    with pytest.raises(RecordingError, match=words):
        Simulator.replay(path)
    assert Simulator.replay(path, verify=False).frame >= 150


def test_an_incomplete_recording_of_a_crash_still_shows_the_crash(tmp_path):
    def crash(sim):
        sim.step(70)
        with pytest.raises(ZeroDivisionError):
            sim.tap(100, 100)

    header, *body = lines_of(path := record(tmp_path, COUNTER.replace("self.clicks += 1", "1 / 0"), crash))
    gap = rewrite(tmp_path / "gap.jsonl", [header, *without(60)(body)])
    with pytest.raises(ZeroDivisionError):
        Simulator.replay(gap)
    write_game(tmp_path)
    with pytest.raises(RecordingError, match="60 frames"):
        Simulator.replay(gap)
    playback = Playback(path)
    playback.advance()
    playback.require_checksums()
    assert "71 verified. The last frame crashed" in playback.summary()


def test_it_passes_just_when_no_second_is_missing(tmp_path):
    header = Playback(record(tmp_path)).recording.header

    @settings(derandomize=True, max_examples=50, deadline=None)
    @given(st.sets(st.integers(1, 6), min_size=1))
    def check(seconds):
        recording = Recording(header, [ChecksLine(60 * second, ["0" * 8] * 60) for second in sorted(seconds)])
        if missing := max(seconds) - len(seconds):
            with pytest.raises(RecordingError, match=f"for {60 * missing} frames"):
                require_checksums(recording, recording.length)
        else:
            require_checksums(recording, recording.length)

    check()
