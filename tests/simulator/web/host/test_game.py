"""The host, on the desktop's Python, with a stand-in for the page."""

import json
import warnings

import pytest

from engine.assets.images import predecoded
from engine.errors import PocketsimError, PocketsimWarning
from simulator import Simulator
from simulator.replay.playback import Playback
from simulator.session.loader import find_game
from simulator.web.export import archives
from simulator.web.export.game_archive import pack_game
from simulator.web.host.game import BrowserGame
from simulator.web.host.recording import BATCH_FRAMES, MAX_WAITING_FRAMES
from tests.simulator.web.host.pages import Page
from tests.simulator.web.sites import facts, write_probe
from tests.spies import write

PHONE = {"width": 320, "height": 640, "density": 2.625, "insets": [20, 0, 0, 0], "angle": 0, "handheld": True}


@pytest.fixture
def probe(tmp_path):
    return write_probe(tmp_path / "probe")


@pytest.fixture
def visit(probe, tmp_path, monkeypatch):
    """Packs the probe as it is now, and launches it. Returns the host and its page."""
    monkeypatch.setattr(predecoded, "images", {})
    monkeypatch.setattr(warnings, "formatwarning", warnings.formatwarning)

    def visit(saved=None, has_motion=True):
        packed = pack_game(find_game(probe), ["engine", "simulator"], may_crash=True)
        for name, data in archives.unpack(packed.archive).items():
            (tmp_path / "app" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "app" / name).write_bytes(data)
        page = Page(saved)
        known = {"page": PHONE, "seed": 1, "max_texture_size": 4096, "has_motion": has_motion, "has_vibration": False}
        known["save"] = {"id": "probe", "title": "Probe", "source": "0", "address": "/"}
        host = BrowserGame((tmp_path / "app").as_posix(), page, json.dumps(known))
        host.launch()
        if not page.messages:
            host.advance(1)
        return host, page

    return visit


def events_of(host):
    lines = map(json.loads, host.recording().splitlines())
    return [{key: value for key, value in line.items() if key != "frame"} for line in lines if "event" in line]


def test_a_session_verifies_beside_the_original_game(visit, probe):
    host, page = visit()
    host.pointer("down", 7, 100, 200)
    host.advance(70)
    host.resize(json.dumps(PHONE | {"width": 640, "height": 300, "angle": 90}))
    host.motion(-0.8, -0.6, 0, 0, 0, 0)
    host.advance(1)
    host.pointer("up", 7, 100, 200)
    host.set_hidden(True)
    host.set_hidden(False)
    shown = facts(host.texts())
    assert (shown["screen"], shown["down"], shown["cancelled"]) == ("landscape_right 682x320", "0.6,0.8", "1")
    assert shown["assets"] == facts(Simulator(probe).texts)["assets"]
    assert page.sounds == [("play", "assets/tune.ogg", True), ("play", "assets/pop.wav", False)]

    playback = Playback(write(probe / "session.jsonl", host.recording()))
    playback.advance()
    assert playback.checked == host.frame == 74
    assert playback.recording.header.files == playback.session.recorder.header().files
    assert host.replay(host.recording(), False, -1)["verified"] == 74


def test_frames_are_recorded_between_steps_or_once_too_many_wait(visit, probe):
    host, _ = visit()
    host.catch_up()
    host.pointer("down", 1, 100, 200)
    assert [host.advance(1) for _ in range(BATCH_FRAMES)] == [False] * (BATCH_FRAMES - 1) + [True]
    host.catch_up()
    assert not host.advance(MAX_WAITING_FRAMES + 1)

    playback = Playback(write(probe / "session.jsonl", host.recording()))
    playback.advance()
    assert playback.checked == host.frame


def test_a_save_that_nests_too_deeply_is_set_aside(visit):
    deep = '{"version": 1, "values": {"a": ' + "[" * 5000 + "]" * 5000 + "}}"
    with pytest.warns(PocketsimWarning, match="more than 256 deep"):
        host, page = visit({"pocketsim/id/probe": deep})
    assert facts(host.texts())["visits"] == "1" and deep in page.saved.values()


def test_a_replay_does_not_pass_without_its_checksums(visit):
    host, _ = visit()
    host.advance(130)
    lines = host.recording().splitlines(keepends=True)
    assert len(host.replay("".join(lines), True, -1)["milliseconds"]) == 131
    with_a_gap = "".join(line for line in lines if json.loads(line).get("frame") != 120)
    assert host.replay(with_a_gap, False, 60)["verified"] == 60
    with pytest.raises(PocketsimError, match="no checksums for 60 frames"):
        host.replay(with_a_gap, False, -1)


def test_a_step_gets_one_move_for_each_finger_and_only_changed_readings(visit):
    host, _ = visit()
    for kind, id, x in [("down", 1, 10), ("down", 2, 50), ("move", 1, 11), ("move", 2, 51), ("move", 1, 12)]:
        host.pointer(kind, id, x, 100)
    host.pointer("up", 1, 13, 100)
    host.pointer("down", 1, 90, 100)
    for x in (0.50001, 0.49999):
        host.motion(x, 0, 0, 0, 0, 0)
        host.resize(json.dumps(PHONE))
        host.advance(1)
    assert [(event["event"], event.get("finger"), event.get("x")) for event in events_of(host)] == [
        ("down", 0, 10), ("down", 1, 50), ("move", 0, 13), ("move", 1, 51), ("up", 0, None), ("down", 2, 90),
        ("tilt", None, 0.5),
    ]  # fmt: skip


def test_the_lines_that_are_taken_add_up_to_the_recording(visit):
    host, _ = visit()
    taken = ""
    for _ in range(3):
        host.pointer("down", 1, 100, 100)
        host.advance(50)
        recording = host.recording()
        taken += host.take_lines()
    assert host.header() + taken + host.last_line() == recording


def test_storage_is_kept_and_a_damaged_one_is_set_aside(visit):
    _, page = visit()
    assert facts(visit(page.saved)[0].texts())["visits"] == "2"
    for damaged in ("{", "[]", '{"values": 3}', '{"values": {"a": NaN}}'):
        with pytest.warns(PocketsimWarning, match="saved game .* is damaged"):
            host, page = visit({"pocketsim/id/probe": damaged})
        assert facts(host.texts())["visits"] == "1" and page.saved["pocketsim/id/probe.damaged-1"] == damaged
        assert len(page.notices) == 1 and "damaged" in page.notices[0]


@pytest.mark.parametrize(
    ("line", "shown"),
    [("1 / 0", "ZeroDivisionError"), ("__import__('sys').exit()", "SystemExit"), ("Sound('bad')", "bad.wav")],
)
@pytest.mark.filterwarnings("ignore::engine.errors.PocketsimWarning")
def test_an_exception_at_launch_shows_the_games_line(visit, probe, line, shown):
    write(probe / "assets" / "bad.wav", "not a sound")
    source = (probe / "game.py").read_text()
    (probe / "game.py").write_text(source.replace("self.tune.play()", line))
    host, page = visit()
    assert 'File "game.py", line' in page.messages[0] and line in page.messages[0] and shown in page.messages[0]
    assert host.texts() == []


def test_a_game_that_ends_says_so_once_and_can_be_played_again(visit, probe):
    source = (probe / "game.py").read_text()
    (probe / "game.py").write_text(source.replace("self.tune.play()", "self.stack -= self"))
    host, page = visit()
    host.advance(5)
    assert page.messages == ["ended"]
    host.relaunch()
    host.advance(5)
    assert page.messages == ["ended", "ended"]
    assert json.loads(page.load("pocketsim/id/probe"))["values"] == {"visits": 2}


def test_a_change_inside_a_stored_list_just_before_a_crash_is_saved(visit, probe):
    source = """
        from engine import Game, Layer

        class Play(Layer):
            def on_update(self, dt):
                if "bag" in self.storage:  # which it is not when the export plays it
                    self.storage["bag"].append("key")
                    assert len(self.storage["bag"]) < 3

        game = Game(Play)
    """
    write(probe / "game.py", source)
    host, page = visit({"pocketsim/id/probe": '{"version": 1, "values": {"bag": []}}'})
    host.advance(5)
    assert "AssertionError" in page.messages[0]
    assert json.loads(page.saved["pocketsim/id/probe"])["values"] == {"bag": ["key"] * 3}


def test_a_change_of_height_waits_for_the_fingers_to_lift(visit):
    host, page = visit()
    host.pointer("down", 1, 100, 100)
    host.advance(1)
    host.resize(json.dumps(PHONE | {"height": 700}))
    host.pointer("move", 1, 120, 100)
    host.advance(1)
    assert page.box[3] == 640
    host.pointer("up", 1, 120, 100)
    host.advance(1)
    shown = facts(host.texts())
    assert (shown["screen"], page.box[3]) == ("portrait 320x700", 700) and "cancelled" not in shown


FORM = """
    from engine import Game, Layer, TextField

    class Form(Layer):
        def on_add(self):
            self.field = TextField("Name", "Zo", self.changed, rect=(10, 500, 300, 44), limit=6)

        def changed(self, value):
            self.field.value = value.replace("_", "")

        def on_render(self, canvas):
            canvas.draw(self.field)
            canvas.text(f"name={self.field.value}", 10, 40)
            canvas.text(f"covered={self.device.keyboard.rect.height:.0f}", 10, 60)

    game = Game(Form, size=(320, 480))
"""


def tap(host, x, y):
    host.pointer("down", 1, x, y)
    host.pointer("up", 1, x, y)
    host.advance(1)


@pytest.mark.filterwarnings("ignore:.*none of its fonts can draw")
def test_a_field_follows_the_pages_text_through_limits_and_corrections_and_replays(visit, probe):
    write(probe / "game.py", FORM)
    host, page = visit()
    tap(host, 290, 520)
    assert page.typing == ("Zo", "Name")
    host.cover(340)
    for typed, kept in [
        ("Zo¨", "Zo¨"),
        ("Zoë", "Zoë"),
        ("Zoë_ teh", "Zoë te"),
        ("Zoë the", "Zoë th"),
        ("Zoë 👍🏽", "Zoë 👍🏽"),
        ("Zoë 👍", "Zoë 👍"),
        ("", ""),
    ]:
        host.edit_text(typed)
        host.advance(5)
        assert (facts(host.texts())["name"], page.typing[0]) == (kept, kept)
    assert facts(host.texts())["covered"] == "300"
    tap(host, 100, 500)  # where the drawn keyboard has a letter
    host.edit_text("a")
    host.press_text_key("\n")
    host.advance(30)
    assert (facts(host.texts()), page.typing) == ({"name": "a", "covered": "0"}, None)

    playback = Playback(write(probe / "session.jsonl", host.recording()))
    playback.advance()
    assert playback.checked == host.frame
    assert {"event": "system_keyboard", "height": 300} in events_of(host)


def test_a_layer_gets_each_edit_as_backspaces_and_characters(visit):
    host, page = visit()
    host.edit_text("ignored")
    tap(host, 10, 400)
    assert page.typing == ("", None)
    host.press_text_key("\b")
    for text in ("a", "ab", "aé"):
        host.edit_text(text)
        host.advance(1)
    assert facts(host.texts())["typed"] == r"'\x08''a''b''\x08''é'"
