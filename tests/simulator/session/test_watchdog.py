"""The watchdog, on frames that never end and on frames that are only slow."""

import gc
import io
import os
import signal
import sys
import threading
import time
import traceback
import weakref

import pytest

from simulator import Simulator
from simulator.session import watchdog
from simulator.session.session import Session
from simulator.session.watchdog import DEFAULT_TIMEOUT, StuckFrameError, frame_timeout

GAME = """\
import os, pdb, time
from engine import Game, Layer

def work(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass

class Play(Layer):
    def {handler}(self):
{body}

game = Game(Play)
"""


def game(tmp_path, body, handler="on_click"):
    path = tmp_path / "game.py"
    path.write_text(GAME.format(handler=handler, body="\n".join(f"        {line}" for line in body.splitlines())))
    return path


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("while True: pass", "while True: pass"),
        ("n = 1\nwhile n:\n  for _ in range(50):\n    work(0.0001)", "while n:"),
        ("while 1:\n  try: work(0.001)\n  except Exception: pass", "while 1:"),
        ("for n in iter(int, 1):\n  for _ in range(9): pass", "for n in iter(int, 1):"),
        ("while True:\n  time.sleep(0.01)", "while True:"),
    ],
)
def test_an_endless_loop_raises_at_its_own_line(tmp_path, body, line):
    with Simulator(game(tmp_path, body)) as sim, pytest.raises(StuckFrameError) as caught, frame_timeout(0.1):
        sim.tap(5, 5)
    last = traceback.extract_tb(caught.value.__traceback__)[-1]
    assert (last.name, last.line) == ("on_click", line)


def test_a_launch_is_watched_and_one_timeout_serves_many_games(tmp_path):
    with frame_timeout(0.05):
        for _ in range(2):
            with pytest.raises(StuckFrameError):
                Simulator(game(tmp_path, "while True: pass", "on_add"))


def test_a_session_is_watched_by_default_unless_the_timeout_is_zero(tmp_path, monkeypatch):
    monkeypatch.setattr(DEFAULT_TIMEOUT, "seconds", 0.05)
    with pytest.raises(StuckFrameError):
        Session(game(tmp_path, "while True: pass", "on_update")).launch().step()
    with frame_timeout(0):
        Session(game(tmp_path, "work(0.4)", "on_update")).launch().step()


def test_the_thread_ends_when_no_game_runs(tmp_path):
    Session(game(tmp_path, "pass")).launch().close()
    for thread in threading.enumerate():
        if thread.name == "pocketsim watchdog":
            thread.join(10)
            assert not thread.is_alive()


def test_a_layer_that_was_sampled_is_not_kept_alive(tmp_path):
    body = "work(0.15)\nself.stack.replace(Layer())"
    with Simulator(game(tmp_path, body, "on_update")) as sim, frame_timeout(1) as timeout:
        layer = weakref.ref(sim.top)
        sim.step(3)
        gc.collect()
        assert timeout.slowest > 0
        assert layer() is None


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the system cannot fork")
def test_a_forked_child_is_watched(tmp_path):
    with Simulator(game(tmp_path, "while True: pass")) as sim, frame_timeout(0.1):
        sim.step()
        child = os.fork()
        if not child:
            signal.alarm(20)
            try:
                sim.tap(5, 5)
            finally:
                os._exit(7 if sys.exc_info()[0] is StuckFrameError else 1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


def test_many_slow_frames_and_time_between_frames_are_not_faults(tmp_path):
    with Simulator(game(tmp_path, "work(0.04)", "on_update")) as sim, frame_timeout(0.2) as watchdog:
        sim.step(8)
        sim.module.work(0.3)
    assert sim.frame == 8
    assert watchdog.slowest < 0.2


def test_a_frame_that_loads_has_longer(tmp_path):
    with frame_timeout(0.3), Simulator(game(tmp_path, "work(0.4)", "on_add")) as sim:
        assert sim.layer_names == ["Play"]


def test_a_breakpoint_is_not_a_fault(tmp_path):
    class SlowTypist(io.StringIO):
        def readline(self):
            time.sleep(1)
            return "continue\n"

    body = "pdb.Pdb(stdin=self.keys, stdout=self.keys, nosigint=True, readrc=False).set_trace()\nself.went_on = True"
    with Simulator(game(tmp_path, body)) as sim, frame_timeout(0.15):
        sim.top.keys = SlowTypist()
        sim.tap(5, 5)
        assert sim.top.went_on


@pytest.fixture
def without_threads(monkeypatch):
    """As in a browser, where the page sends the signals."""
    if not hasattr(signal, "setitimer"):
        pytest.skip("needs interval timers")
    monkeypatch.setattr(watchdog, "_HAS_THREADS", False)
    handler = signal.getsignal(signal.SIGALRM)
    assert watchdog.listen_for_signals() == signal.SIGALRM
    timer = signal.setitimer(signal.ITIMER_REAL, 0.005, 0.005)
    yield
    signal.setitimer(signal.ITIMER_REAL, *timer)
    signal.signal(signal.SIGALRM, handler)


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n  for _ in range(5):\n    work(0.0001)",
        "while True:\n  try: time.sleep(0.001)\n  except: pass",
    ],
)
def test_signals_end_an_endless_loop_where_there_are_no_threads(tmp_path, without_threads, body):
    with Simulator(game(tmp_path, body)) as sim, pytest.raises(StuckFrameError) as caught, frame_timeout(0.1):
        sim.tap(5, 5)
    assert traceback.extract_tb(caught.value.__traceback__)[-1].line.startswith("while True:")


def test_a_signal_that_comes_during_a_sample_is_ignored(tmp_path, without_threads, monkeypatch):
    """Finding the loop parses the game's source, which can take longer than the time between signals."""
    searches = []
    find_loop = watchdog._loop_around

    def interrupted_search(*arguments):
        searches.append(arguments)
        signal.raise_signal(signal.SIGALRM)
        return find_loop(*arguments)

    monkeypatch.setattr(watchdog, "_loop_around", interrupted_search)
    with Simulator(game(tmp_path, "while True: pass")) as sim, pytest.raises(StuckFrameError), frame_timeout(0.1):
        sim.tap(5, 5)
    assert len(searches) == 1


def test_signals_leave_a_long_run_of_short_frames_alone(tmp_path, without_threads):
    with Simulator(game(tmp_path, "work(0.001)", handler="on_update")) as sim, frame_timeout(0.5):
        sim.step(800)
    assert sim.frame >= 800
