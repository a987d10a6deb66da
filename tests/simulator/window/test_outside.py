"""The window's real network, against a server on loopback, and what it does with links and shared things."""

import webbrowser

import pytest

from simulator import Simulator
from simulator.recording.reader import read_recording
from simulator.replay.playback import Playback
from simulator.tools.trace import write_trace
from tests.loopback import loopback_server, scores_game
from tests.spies import write


@pytest.fixture
def server():
    with loopback_server() as server:
        yield server


@pytest.fixture
def open_scores(open_window, tmp_path, server):
    def open_scores(**options):
        return open_window(write(tmp_path / "game.py", scores_game(server.url, **options)))

    return open_scores


def shown(window, count):
    """Waits with the game's clock still, so that a loaded machine cannot time a request out."""
    connection = window.app.outside.connection
    window.wait_until(lambda: all(sent.response for sent in connection._sent))
    window.play(4)
    assert len(window.top.shown) == count
    return window.top.shown


def test_a_score_is_posted_once_whatever_is_replayed(open_scores, open_window, server, tmp_path):
    window = open_scores()
    shown(window, 1)
    window.tap(80, 325)
    assert shown(window, 2) == ["200 [0]", "200 [1]"]
    method, _, body, headers = server.seen[1]
    assert (method, body) == ("POST", b'{"points": 7}')
    assert (headers["X-Key"], headers["Content-Type"]) == ("opensesame", "application/json")
    window.do("reload")
    assert shown(window, 2) == ["200 [0]", "200 [1]"]
    path = tmp_path / "run.jsonl"
    window.timeline.recording().save(path)
    open_window(Playback(path)).play(20)
    assert Simulator.replay(path, verify=False).top.shown == window.top.shown
    assert not write_trace(path, tmp_path / "trace.html").exceptions
    assert len(server.seen) == 2


@pytest.mark.parametrize("is_answered_first", [False, True])
@pytest.mark.parametrize("how", ["reload", "rewind"])
def test_a_request_in_flight_is_sent_once_and_answered(open_scores, server, how, is_answered_first):
    window = open_scores(path="/held")
    shown(window, 1)
    window.tap(80, 325)
    window.play(10)
    in_flight = window.timeline.head - 2
    if is_answered_first:
        server.release.set()
        shown(window, 2)
    if how == "rewind":
        window.timeline.go_to(in_flight)
        window.timeline.take_over()
    else:
        window.do("reload")
    window.play(0)
    server.release.set()
    assert shown(window, 2)[1] == "200 [1]"
    assert len(server.seen) == 2
    playback = Playback(window.timeline.recording())
    playback.advance()
    assert playback.session.device.layers[-1].shown == window.top.shown


def test_a_request_that_an_edit_adds_is_not_sent_but_fails(open_scores, server, tmp_path):
    window = open_scores()
    shown(window, 1)
    write(tmp_path / "game.py", scores_game(server.url, first="/other"))
    window.do("reload")
    assert "was not sent" in shown(window, 1)[0]
    assert len(server.seen) == 1


@pytest.mark.parametrize(
    ("first", "start"), [("/missing", "404 "), ("/large", "0 The reply is over"), ("/binary", "200 \0")]
)
def test_other_replies(open_scores, first, start):
    assert shown(open_scores(first=first), 1)[0].startswith(start)


def test_a_server_that_is_down_or_silent(open_window, tmp_path, server):
    with loopback_server() as closed:
        pass
    assert shown(open_window(write(tmp_path / "down.py", scores_game(closed.url))), 1) == ["0 There is no connection."]
    source = scores_game(server.url, first="/held").replace("then=self.show)", "then=self.show, timeout=0.2)", 1)
    assert "in time" in shown(open_window(write(tmp_path / "silent.py", source)), 1)[0]


def test_the_inspector_lists_requests_and_makes_the_network_slow_or_absent(open_scores, server):
    window = open_scores()
    shown(window, 1)
    window.do("inspector")
    window.play(20)
    assert window.says("GET /scores") and window.says("200, ")
    window.click(window.control("slow network").center)
    window.tap(80, 325)
    shown(window, 1)
    assert window.says("waiting")
    window.play(180)
    shown(window, 2)
    window.click(window.control("no network").center)
    window.play()
    window.tap(80, 325)
    assert shown(window, 3)[2] == "0 There is no connection."
    assert len(server.seen) == 2


def test_links_and_recordings_leave_only_in_live_play(open_window, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    source = """
        from engine import Game, Layer

        class Links(Layer):
            def on_click(self):
                self.device.share("I scored 7", "http://127.0.0.1:9/")
                self.device.share_recording()
                self.device.open_url("http://127.0.0.1:9/help")

        game = Game(Links)
    """
    window = open_window(write(tmp_path / "game.py", source))
    copied = []
    window.app.outside.copy = copied.append
    window.play(5)
    window.tap(100, 100)
    window.wait_until(lambda: opened)
    assert window.says("your saved game")
    window.do("reload")
    window.play(5)
    assert (opened, copied) == (["http://127.0.0.1:9/help"], ["I scored 7 http://127.0.0.1:9/"])
    [path] = tmp_path.glob("*/*.jsonl")
    replayed = Simulator.replay(path)
    times = read_recording(path).header.frame_times
    assert (times.first, len(times.milliseconds)) == (1, replayed.frame)
