"""A game's own sockets. Each aims at the test's server on loopback, which would see any that got through."""

import urllib.request

import pytest

from engine import Game, Layer, PocketsimWarning
from simulator import Simulator
from simulator.session.loop import PlayerInput
from simulator.session.session import Session
from tests.loopback import loopback_server
from tests.spies import write

GAME = """\
import asyncio, socket, threading, urllib.request
from concurrent.futures import ThreadPoolExecutor
from engine import Game, Layer
URL, ADDRESS = {url!r}, ("127.0.0.1", {port})
def attempt():
    try:
        {call}
    except OSError as error:
        results.append(error)
    else:
        results.append("sent")
def in_thread(target):
    thread = threading.Thread(target=target)
    thread.start()
    thread.join()
results = []
class Play(Layer):
    def on_add(self):
        {start}
game = Game(Play)
"""
URLOPEN = "urllib.request.build_opener(urllib.request.ProxyHandler({})).open(URL).close()"


@pytest.fixture
def server():
    with loopback_server() as server:
        yield server


def game_with(folder, server, call, start="attempt()"):
    return write(folder / "game.py", GAME.format(url=server.url, port=server.server_port, call=call, start=start))


@pytest.mark.parametrize(
    ("call", "start"),
    [
        (URLOPEN, "attempt()"),
        (URLOPEN, "in_thread(attempt)"),
        (URLOPEN, "in_thread(lambda: in_thread(attempt))"),
        ("ThreadPoolExecutor().submit(socket.create_connection, ADDRESS).result()", "attempt()"),
        ("socket.socket().connect(ADDRESS)", "attempt()"),
        ("socket.socket(type=socket.SOCK_DGRAM).sendto(b'7', ADDRESS)", "attempt()"),
        ("socket.gethostbyname('localhost')", "attempt()"),
        ("asyncio.run(asyncio.open_connection(*ADDRESS))", "attempt()"),
    ],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_it_fails_as_if_offline_and_names_the_line(tmp_path, server, call, start):
    with pytest.warns(PocketsimWarning, match=r"game\.py, line 7, .*self\.device\.fetch"):
        sim = Simulator(game_with(tmp_path, server, call, start))
    assert isinstance(sim.module.results[0], OSError)
    assert server.seen == []
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(server.url).close()  # the test's own
    assert len(server.seen) == 1


def test_a_game_given_as_an_object_is_refused_too(server):
    class Play(Layer):
        def on_update(self):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(server.url)

    with pytest.warns(PocketsimWarning, match=r"test_sockets\.py"), pytest.raises(OSError, match="fetch"):
        Simulator(Game(Play)).step()
    assert server.seen == []


@pytest.mark.parametrize("start", ["attempt()", "in_thread(attempt)"])
def test_live_play_may_connect(tmp_path, server, start):
    session = Session(game_with(tmp_path, server, URLOPEN, start))
    session.source = PlayerInput()
    assert session.launch().app.module.results == ["sent"]
    assert len(server.seen) == 1
