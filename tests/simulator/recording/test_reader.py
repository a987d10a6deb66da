import json
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import PocketsimError, PocketsimWarning
from simulator import Simulator
from simulator.recording.format import MAX_FRAME, RecordingError
from simulator.recording.reader import LineChecker, parse_header, read_recording
from tests.simulator.recording.takes import VERSION_1, lines_of, record, rewrite, write_game
from tests.spies import write

HEADER = {"format": "pocketsim-recording", "version": 1, "game": "game.py"}


def contents(path):
    recording = read_recording(path)
    return recording.header.storage, recording.length, list(recording.lines())


def test_a_recording_can_be_written_by_hand(tmp_path):
    write_game(tmp_path)
    path = write(
        tmp_path / "tap.jsonl",
        """
        # One tap
        {"format": "pocketsim-recording", "version": 1, "game": "game.py", "device": "ipad"}

        {"frame": 3, "event": "down", "finger": 0, "x": 700, "y": 900}
        {"Frame": 4.0, "Event": "Up", "Finger": 0}
        {"frame": 30, "checks": ""}
        """,
    )
    sim = Simulator.replay(path)
    assert (sim.frame, sim.texts, sim.viewport.size) == (30, ["1 clicks"], (768, 1024))


def test_a_profile_is_found_beside_the_recording(tmp_path):
    write(tmp_path / "wide.yaml", "extends: iphone\nwidth: 400")
    assert read_recording(rewrite(tmp_path / "a.jsonl", [HEADER | {"device": "wide.yaml"}])).header.profile.width == 400


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\n"), ("utf-8", "\r"), ("utf-8", " \n\n")],
)
def test_it_reads_what_editors_save(tmp_path, encoding, newline):
    lines = [json.dumps(line, ensure_ascii=False) for line in lines_of(VERSION_1)]
    assert "ë" in "".join(lines)
    (tmp_path / "a.jsonl").write_bytes(newline.join(lines).encode(encoding))
    assert contents(tmp_path / "a.jsonl") == contents(VERSION_1)


@pytest.mark.parametrize("ending", ["", "\n", "\0\0\0"])
def test_a_last_line_cut_anywhere_replays_what_is_whole(tmp_path, ending):
    path = record(tmp_path)
    whole = path.read_text()
    last = '{"frame":150,"event":"text","text":"a}\\"b"}'
    for length in range(1, len(last)):
        path.write_text(whole + last[:length] + ending)
        with pytest.warns(PocketsimWarning, match="line 7: the last line is cut off") as caught:
            assert Simulator.replay(path, verify=False).frame == 150
        assert len(caught) == 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"frame": 9, "event": "shake"', "not valid JSON"),
        ('{"frame": 9 "event": "shake"}', r"not valid JSON \(Expecting ',' delimiter: column 13\)"),
        ('{"frame": 9, "event": "shake"}{"frame": 9, "event": "lock"}', "not valid JSON"),
        ("<<<<<<< HEAD", "git conflict marker"),
        ("```json", "Markdown code fence"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
        ("[9]", "one JSON object"),
        ({"frame": 9, "event": "shak"}, "Unknown event 'shak'. Did you mean 'shake'"),
        ({"frame": 9, "event": "down", "finger": 0, "x": 1}, "needs y"),
        ({"frame": 9, "event": "down", "finger": 0, "x": 1, "y": float("nan")}, "finite number"),
        ({"frame": 9, "event": "rotate", "orientation": "left"}, "Unknown orientation"),
        ({"frame": 9, "event": "photo", "image": "AAAA"}, "not a PNG"),
        ({"frame": 9, "event": "shake", "checks": "0000"}, "no 'checks'"),
        ({"frame": 9}, "either an"),
        ({"event": "shake"}, 'needs a "frame"'),
        ({"frame": -1, "event": "shake"}, 'needs a "frame"'),
        ({"frame": 9.5, "event": "shake"}, 'needs a "frame"'),
        ({"frame": 4, "event": "shake"}, "out of order: 4 comes after 5"),
        ({"frame": MAX_FRAME, "event": "shake"}, "a day of play"),
        ({"frame": 10**30, "checks": ""}, "a day of play"),
        ({"frame": 9, "checks": "12345"}, "checks are damaged"),
        ({"frame": 9, "checks": 1234}, "checks are damaged"),
        ({"frame": 9, "checks": "0000" * 10}, "checks are damaged"),
        ({"frame": 9, "checks": "0000" * 5}, "Frame 5 has two checksums"),
        ({"frame": 9, "checks": "", "detail": "eJwLAAAA"}, '"detail" is damaged'),
        ({"frame": 9, "checks": "", "layers": {"x": ["Play"]}}, '"layers" are damaged'),
        (HEADER, "second header"),
    ],
)
def test_a_bad_line_is_named_before_anything_plays(tmp_path, line, words):
    path = rewrite(tmp_path / "a.jsonl", [HEADER, {"frame": 5, "checks": "0000"}, line, {"frame": 99, "checks": ""}])
    with pytest.raises(RecordingError, match=rf"a\.jsonl, line 3: .*{words}"):
        read_recording(path)


def test_a_damaged_last_line_is_not_taken_for_a_cut_one(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps(HEADER) + '\n{"frame": 9, "event": shake}')
    with pytest.raises(RecordingError, match="line 2: This is not valid JSON"):
        read_recording(tmp_path / "a.jsonl")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 3, "novelty": 1}, "version is 3, and this pocketsim reads 1 to 2. Upgrade"),
        ({"format": "other"}, "not a recording"),
        ({"sed": 1}, "Did you mean 'seed'"),
        ({"seed": "one"}, "seed is 'one'. It takes a whole number"),
        ({"bundled": "false"}, "true or false"),
        ({"device": "pixel"}, "Unknown device"),
        ({"device": "x" * 5000}, "device"),
        ({"device": {"width": 320}}, "lacks name"),
        ({"storage": {"best": float("inf")}}, "finite"),
    ],
)
def test_a_bad_header_is_explained(tmp_path, change, words):
    with pytest.raises(RecordingError, match=f"line 1: .*{words}"):
        read_recording(rewrite(tmp_path / "a.jsonl", [HEADER | change]))


@pytest.mark.parametrize(
    ("data", "words"),
    [(b"", "no whole header"), (b'{"format": "pock', "no whole header"), (b"\x89PNG\r\n", "line 1"), (None, "Cannot")],
)
def test_a_file_that_is_no_recording(tmp_path, data, words):
    if data is not None:
        (tmp_path / "a.jsonl").write_bytes(data)
    with pytest.raises(RecordingError, match=words):
        read_recording(tmp_path / "a.jsonl")
    with pytest.raises(RecordingError, match="not a plain file"):
        read_recording(tmp_path)


def opens_or_is_refused(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", PocketsimWarning)
        try:
            recording = read_recording(path)
        except PocketsimError as error:
            assert isinstance(error, RecordingError) and str(path) in str(error)
        else:
            frames = [line.frame for line in recording.lines()]
            assert frames == sorted(frames) and max(frames, default=0) <= recording.length <= MAX_FRAME


@settings(max_examples=250)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=4)), min_size=1, max_size=3))
def test_damaged_bytes_open_or_are_refused(tmp_path_factory, edits):
    data, path = bytearray(VERSION_1.read_bytes()), tmp_path_factory.getbasetemp() / "bytes.jsonl"
    for place, length, new in edits:
        start = int(place * len(data))
        data[start : start + length] = new
    path.write_bytes(data)
    opens_or_is_refused(path)


def test_any_field_with_any_value_opens_or_is_refused(tmp_path):
    header, *body = lines_of(VERSION_1)
    kinds = {line.get("event"): line for line in body}.values()
    for value in [None, True, -1, 1.5, 10**400, float("nan"), "", "\0", "\ud800", [], [[1]], {}, {"a": {}}]:
        files = [[header | {key: value}] for key in header]
        files += [[header | {"device": header["device"] | {key: value}}] for key in header["device"]]
        files += [[HEADER, line | {key: value}] for line in kinds for key in line]
        for lines in files:
            opens_or_is_refused(rewrite(tmp_path / "a.jsonl", lines))


def test_a_file_can_be_replaced_while_it_plays(tmp_path):
    recording = read_recording(path := record(tmp_path))
    lines = recording.lines()
    first = next(lines)
    path.write_text("something else")
    assert [first, *lines][-1].frame == recording.length == 150


def test_a_recording_can_be_checked_piece_by_piece(tmp_path):
    header, *body = record(tmp_path).read_text().splitlines(keepends=True)
    checker = LineChecker(parse_header(header))
    assert [line.frame for text in body for line in checker.check(text)] == [60, 70, 71, 120, 150]
    with pytest.raises(RecordingError, match="out of order"):
        checker.check(body[1])
    with pytest.raises(RecordingError, match="all of a profile's values"):
        parse_header(json.dumps(HEADER | {"device": "/etc/wide.yaml"}))
