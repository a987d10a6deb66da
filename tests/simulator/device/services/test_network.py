"""Requests in tests, recordings and the tools. Nothing here leaves the process."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Event, Game, InvalidValueError, Layer, PocketsimError, PocketsimWarning, Timer
from simulator import DivergenceError, Simulator
from simulator.recording.format import RecordingError
from simulator.recording.reader import read_recording
from simulator.tools.audit import audit_game
from simulator.tools.codegen.generate import generate_test
from simulator.tools.monkey.run import run_monkey
from tests.loopback import scores_game
from tests.spies import write

URL = "http://127.0.0.1:9/scores"
OFFLINE = "0 There is no connection."


class Idle(Layer):
    def on_render(self, canvas):
        canvas.clear("black")


class Cover(Layer):
    event_filter = Event.UPDATE


@pytest.fixture
def game(tmp_path):
    return write(tmp_path / "game.py", scores_game())


@pytest.fixture
def sim():
    with Simulator(Game(Idle)) as sim:
        yield sim


def reply_to(sim, url=URL, **options):
    replies = []
    sim.top.device.fetch(url, then=replies.append, **options)
    return sim.wait_for(lambda: replies, timeout=20)[0]


def test_a_route_serves_a_request_made_at_launch_after_its_delay(game):
    sim = Simulator(game)
    sim.route("*/scores", json=[1], delay=0.5)
    sim.step(29)
    assert sim.top.shown == []
    sim.step()
    assert sim.top.shown == ["200 [1]"]
    sim.tap("Post")
    assert [(request.method, request.url) for request in sim.requests] == [("GET", URL), ("POST", URL)]
    assert sim.requests[-1].json() == {"points": 7}


def test_the_latest_route_wins_but_those_that_serve_once_come_first(sim):
    sim.route("*", status=500, once=True)
    sim.route("*", status=404)
    sim.route(URL, body="ünï")
    sim.route("*", method="post", status=201)
    assert [reply_to(sim).status for _ in range(2)] == [500, 200]
    assert reply_to(sim).text == "ünï"
    assert reply_to(sim, body="x").status == 201
    missing = reply_to(sim, "http://127.0.0.1:9/other")
    assert (missing.ok, missing.status, missing.error) == (False, 404, None)
    with pytest.raises(ValueError, match=r"Check response\.ok first"):
        missing.json()


def test_the_warning_for_no_route_shows_one_that_works(sim):
    url = "http://[::1]:9/top?page=2"
    with pytest.warns(PocketsimWarning, match="has no route") as caught:
        response = reply_to(sim, url)
    assert (response.ok, response.status, response.error) == (False, 0, "There is no connection.")
    exec(str(caught[0].message).partition("write: ")[2].replace("{...}", "[3]"))
    assert reply_to(sim, url).json() == [3]


def test_going_offline_fails_the_requests_on_their_way_and_later_ones(game):
    sim = Simulator(game)
    sim.route("*", json=[], delay=1)
    sim.step(5)
    sim.set_online(False)
    assert sim.top.device.online is False
    sim.tap("Post")
    sim.wait(0.1)
    sim.set_online(True)
    sim.tap("Post")
    sim.wait(1)
    assert sim.top.shown == [OFFLINE, OFFLINE, "200 []"]


def test_a_slow_reply_times_out_and_a_large_one_fails(sim):
    sim.route("*", delay=1)
    sim.set_network_delay(2)
    assert "in time" in reply_to(sim, timeout=2).error
    assert sim.frame == 120
    sim.route("*", body=bytes(2**20 + 1))
    assert "1,048,576 bytes" in reply_to(sim).error


def test_then_belongs_to_its_layer(sim):
    sim.route("*")
    layer = sim.top
    calls = []
    layer.device.fetch(URL, then=lambda response: Timer(0.1, lambda: calls.append("timer")))
    layer.stack.push(Cover())
    sim.top.device.fetch(URL, then=calls.append)
    layer.stack.replace(Cover())
    sim.wait(1)
    assert calls == []
    layer.stack.pop()
    sim.wait(0.2)
    assert calls == ["timer"]


def test_a_reply_does_not_reach_the_next_launch(game, tmp_path):
    sim = Simulator(game)
    sim.route("*", body="first", delay=0.5)
    sim.step(29)
    sim.route("*", body="second", delay=0.5)
    sim.relaunch()
    sim.wait(1)
    assert sim.top.shown == ["200 second"]
    assert Simulator.replay(sim.save_recording(tmp_path / "run.jsonl")).top.shown == ["200 second"]


@pytest.mark.parametrize(
    ("url", "options", "message"),
    [
        ("/scores", {}, "must begin with http:// or https://"),
        ("file:///etc/hostname", {}, "must begin with"),
        ("http://", {}, "no valid host"),
        ("http://127.0.0.1:port/", {}, "no valid host"),
        ("http://me:secret@127.0.0.1/", {}, "headers="),
        (URL + "\r\nHost: x", {}, "control character"),
        (URL, {"method": "PSOT"}, "Did you mean 'POST'"),
        (URL, {"json": {"a": float("nan")}}, "finite numbers"),
        (URL, {"json": {}, "body": ""}, "Give one"),
        (URL, {"body": {"a": 1}}, "use json="),
        (URL, {"body": bytes(2**20 + 1)}, "The limit"),
        (URL, {"headers": {"Key": "secret\nOther: 1"}}, "one line of ASCII"),
        (URL, {"headers": {"Key: secret": ""}}, "no colon"),
        (URL, {"timeout": 0}, "above 0"),
        (URL, {"then": 3}, "takes a function"),
    ],
)
def test_a_bad_request_is_refused_without_showing_a_secret(sim, url, options, message):
    with pytest.raises(PocketsimError, match=message) as caught:
        sim.top.device.fetch(url, **options)
    assert "secret" not in str(caught.value)
    assert sim.requests == []


def record(game, path, body="[1]"):
    with Simulator(game) as sim:
        sim.route("*", body=body, delay=0.2)
        sim.wait(0.5)
        sim.tap("Post")
        sim.wait(0.5)
        return sim.save_recording(path, overwrite=True), sim.top.shown


def test_a_replay_has_the_replies_and_no_headers(game, tmp_path):
    path, shown = record(game, tmp_path / "run.jsonl")
    assert Simulator.replay(path).top.shown == shown == ["200 [1]"] * 2
    details = [str(line) for line in read_recording(path).lines()]
    assert "sesame" not in "".join(details)
    game.write_text(game.read_text().replace("sesame", "barley"))
    Simulator.replay(path)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("+= 7", "+= 8", "points"), ("'/scores', json", "'/top', json", "/top"), ("json=", "method='PUT', json=", "PUT")],
)
def test_a_changed_request_is_a_divergence(game, tmp_path, old, new, words):
    path, _ = record(game, tmp_path / "run.jsonl")
    game.write_text(game.read_text().replace(old, new))
    with pytest.raises(DivergenceError, match=f"(?s)the request.*{words}"):
        Simulator.replay(path)


@pytest.mark.filterwarnings("error")
def test_another_device_gets_the_recorded_replies(game, tmp_path):
    path, shown = record(game, tmp_path / "run.jsonl")
    assert Simulator.replay(path, device="iphone-15").top.shown == shown


def test_an_edited_game_still_gets_its_replies_unverified(game, tmp_path):
    path, shown = record(game, tmp_path / "run.jsonl")
    later = "Timer(0.4, lambda: self.device.fetch(URL + '/scores?v=2', then=self.show))"
    source = game.read_text().replace("self.device.fetch(URL + '/scores', then=self.show)", later)
    game.write_text(source.replace("import Button", "import Timer, Button"))
    assert Simulator.replay(path, verify=False).top.shown == shown


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.binary(max_size=20) | st.text(max_size=20).map(str.encode))
def test_any_body_comes_back_the_same(body):
    with Simulator(Game(Idle)) as sim:
        sim.route("*", body=body)
        assert reply_to(sim).body == body


@pytest.mark.parametrize("damage", [{"status": -1}, {"base64": "é"}, {"body": 3}, {"headers": {}}, {"url": None}])
def test_a_damaged_reply_is_named(game, tmp_path, damage):
    path, _ = record(game, tmp_path / "run.jsonl")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    path.write_text("\n".join(json.dumps(line | damage if line.get("event") == "reply" else line) for line in lines))
    with pytest.raises(RecordingError, match=r"line \d"):
        read_recording(path)


@pytest.mark.filterwarnings("error")
def test_codegen_writes_the_routes(game, tmp_path):
    with Simulator(game) as sim:
        sim.route("*", json={"top": [1]}, delay=0.3)
        sim.wait(1)
        for options in ({"body": '"""\n\\ raise SystemExit'}, {"status": 0}, {"body": b"\xff", "status": 503}):
            sim.route("*", **options)
            sim.tap("Post")
            sim.wait(0.5)
        sim.set_online(False)
        sim.tap("Post")
        sim.wait(0.5)
        path = sim.save_recording(tmp_path / "run.jsonl")
    generate_test(path, tmp_path / "test_run.py")  # which runs what it writes
    source = (tmp_path / "test_run.py").read_text(encoding="utf-8")
    assert f'sim.route("{URL}", json={{"top": [1]}}, delay=0.3)' in source
    assert source.count("sim.route(") == 4
    assert "sim.set_online(False)" in source and "sim.send" not in source


def test_codegen_tells_apart_the_replies_to_one_address(game, tmp_path):
    again = "len(self.shown) < 2 and self.device.fetch(URL + '/scores', then=self.show)\n        self.shown.append"
    game.write_text(game.read_text().replace("self.shown.append", again))
    with Simulator(game) as sim:
        for number in range(3):
            sim.route("*", json=[number], once=True)
        sim.wait(1)
        path = sim.save_recording(tmp_path / "run.jsonl")
    generate_test(path, tmp_path / "test_run.py")
    assert (tmp_path / "test_run.py").read_text().count("once=True") == 3


@pytest.mark.filterwarnings("error")
def test_the_audit_repeats_the_replies_on_each_device(game, tmp_path):
    path, _ = record(game, tmp_path / "run.jsonl")
    game.write_text(game.read_text().replace("self.shown.append", "assert response.ok; self.shown.append"))
    assert not audit_game(None, read_recording(path), devices=["iphone-15"]).errors


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*has no route")
@pytest.mark.parametrize("fault", ["response.status < 500", "self.points - 7 * len(self.shown) < 14"])
def test_the_monkey_tries_failed_and_slow_replies(game, fault):
    game.write_text(game.read_text().replace("self.shown.append", f"assert {fault}; self.shown.append"))
    report = run_monkey(game, frames=6000)
    assert "AssertionError" in report.fault.error
    assert "sim.route(" in repr(report.fault) or "sim.set_network_delay(" in repr(report.fault)


@pytest.mark.parametrize("options", [{"status": 42}, {"delay": -1}, {"delay": "1"}, {"method": "GRAB"}])
def test_a_bad_route_is_refused(sim, options):
    with pytest.raises(InvalidValueError):
        sim.route("*", **options)
