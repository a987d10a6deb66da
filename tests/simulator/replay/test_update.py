"""Accepting a change."""

import shutil

import pytest

from engine import PocketsimWarning
from simulator import Simulator
from simulator.replay.playback import Playback
from simulator.replay.update import UpdateError, update_recording
from tests.simulator.recording.takes import COUNTER, SAMPLER, VERSION_1, lines_of, record, write_game
from tests.systems import symlink

pytestmark = pytest.mark.filterwarnings("error::engine.PocketsimWarning")

CHANGED = COUNTER.replace("clicks += 1", "clicks += 2")


def verified(path):
    playback = Playback(path)
    playback.advance()
    return playback.checked


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_input_and_comments_stay_as_they_were_typed(tmp_path, encoding, newline):
    write_game(tmp_path)
    typed = [
        "# Zoë's tap",
        '{"format": "pocketsim-recording", "version": 1, "game": "./game.py", "device": "ipad"}',
        "",
        "// after a second",
        '{"frame": 60, "event": "down", "finger": 0, "x": 10.50, "y": 9}',
        '{"Frame": 61.0, "Event": "Up", "Finger": 0}',
        "# and wait",
        '{"frame": 130, "checks": ""}',
        "# the end",
    ]
    (path := tmp_path / "tap.jsonl").write_bytes(newline.join(typed).encode(encoding))
    update_recording(path)
    lines = path.read_bytes().decode().split(newline)
    assert [line[:12] if line.startswith('{"frame":') and "checks" in line else line for line in lines[2:]] == [
        '{"frame":60,', *typed[2:6], '{"frame":120', "# and wait", '{"frame":130', "# the end", "",
    ]  # fmt: skip
    assert lines[0] == typed[0] and '"game":"./game.py","device":"ipad"' in lines[1]
    assert verified(path) == 130


def test_a_recording_that_verifies_is_not_touched(tmp_path):
    before = (path := record(tmp_path)).read_bytes()
    write_game(tmp_path, f"{COUNTER}\n    # a comment")
    assert not update_recording(path).is_written
    assert path.read_bytes() == before


def test_an_updated_recording_is_the_one_that_recording_anew_gives(tmp_path):
    path = record(tmp_path / "old")
    write_game(tmp_path / "old", CHANGED)
    assert '"1 clicks" became "2 clicks"' in update_recording(path).message
    assert lines_of(path) == lines_of(record(tmp_path / "new", CHANGED))


def test_version_1_is_upgraded(tmp_path):
    path = shutil.copytree(SAMPLER, tmp_path / "sampler") / VERSION_1.name
    before = lines_of(path)
    assert "Upgraded" in update_recording(path).message
    header, *after = lines_of(path)
    assert (header["version"], header["checksum"], verified(path)) == (2, 3, before[-1]["frame"])
    assert [line for line in after if "event" in line] == [line for line in before if "event" in line]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (COUNTER.replace("self.clicks += 1", "1 / 0"), r"(?s)crashes at frame 72.*ZeroDivisionError"),
        (COUNTER.replace("self.clicks += 1", "1 / 0").replace(", 10)", ", 11 + self.frames // 65)"), "crashes"),
        (
            COUNTER.replace("clicks += 1", "clicks = __import__('time').process_time_ns()"),
            r"(?s)differently each time.*reads the clock",
        ),
    ],
    ids=["crash", "crash after a change", "nondeterministic"],
)
def test_it_refuses_and_leaves_the_file_alone(tmp_path, source, words):
    before = (path := record(tmp_path)).read_bytes()
    write_game(tmp_path, source)
    with pytest.raises(UpdateError, match=words):
        update_recording(path)
    assert path.read_bytes() == before and len(list(tmp_path.iterdir())) == 2


MENU = COUNTER.replace("self.clicks += 1", "self.stack += Shop()") + "\n    class Shop(Layer): pass"


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (MENU, CHANGED, "stays in Play, where it went to Play > Shop at frame 72"),
        (CHANGED, MENU, "goes to Play > Shop at frame 72, where it stayed"),
        (COUNTER, COUNTER.replace("self.clicks += 1", "self.stack -= self"), "ends at frame 72 of 150"),
    ],
    ids=["a layer is missed", "a layer is new", "the game ends"],
)
def test_input_that_leads_elsewhere_is_refused_unless_forced(tmp_path, monkeypatch, before, after, words):
    monkeypatch.chdir(tmp_path)
    recorded = (path := record(tmp_path, before)).read_bytes()
    write_game(tmp_path, after)
    with pytest.raises(UpdateError, match=words):
        update_recording(path)
    assert path.read_bytes() == recorded
    with pytest.warns(PocketsimWarning, match=words):
        update_recording(path, force=True)
    assert Simulator.replay(path).frame <= 150


def test_the_same_layers_at_another_time_are_no_warning(tmp_path):
    path = record(tmp_path, MENU)
    write_game(tmp_path, MENU.replace("self.stack += Shop()", "Timer(0.2, lambda: self.stack.push(Shop()))"))
    assert update_recording(path).is_written


def test_a_moved_game_is_remembered_and_a_link_is_written_through(tmp_path):
    path = record(tmp_path)
    symlink(tmp_path / "link.jsonl", path)
    moved = write_game(tmp_path, CHANGED).rename(tmp_path / "moved.py")
    update_recording(tmp_path / "link.jsonl", game=moved)
    assert (tmp_path / "link.jsonl").is_symlink() and verified(path) == 150
