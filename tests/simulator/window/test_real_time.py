"""In live play the device's clock follows the real one, by corrections that are recorded."""

from datetime import UTC, datetime, timedelta

import pytest

from simulator import Simulator
from simulator.device.profile import load_profile
from simulator.device.services.clock import WallClock
from simulator.recording.format import EventLine
from tests.spies import write

START = datetime(2031, 5, 1, 12, tzinfo=UTC)
GAME = """
import time
from engine import Game, Layer

class Play(Layer):
    def on_resume(self):
        self.resumed = self.device.now
    def on_click(self):
        time.sleep(3)
    def on_render(self, canvas):
        canvas.text(time.ctime(), 10, 10)

game = Game(Play)
"""


class RealTime:
    """Stands still unless it is slept through."""

    seconds = START.timestamp()

    def sleep(self, seconds):
        self.seconds += seconds


@pytest.fixture
def real():
    return RealTime()


@pytest.fixture
def live(open_window, tmp_path, real):
    game = write(tmp_path / "game.py", GAME)
    clock = WallClock(lambda: real.seconds, real.sleep)
    return lambda now=START: open_window(game, wall_clock=clock, now=now)


def elapsed(window, since=START):
    return round((window.device.clock.peek() - since).total_seconds())


def corrections(window):
    events = [line.event for line in window.timeline.recording().lines() if isinstance(line, EventLine)]
    return [round(event.data["seconds"]) for event in events if event.kind == "correct_clock"]


def test_a_suspension_is_corrected_before_the_game_resumes_and_replays(live, real, tmp_path):
    window = live()
    window.do("lock")
    window.play(3)
    assert corrections(window) == []
    real.sleep(7200)
    window.do("lock")
    window.play(3)
    assert corrections(window) == [7200]
    assert abs(window.top.resumed - START - timedelta(hours=2)) < timedelta(seconds=0.1)
    window.timeline.recording().save(tmp_path / "run.jsonl")
    with Simulator.replay(tmp_path / "run.jsonl") as sim:
        assert sim.now == window.device.clock.peek()


def test_a_given_time_keeps_its_distance_from_the_real_one(live, real):
    earlier = START - timedelta(days=400)
    window = live(earlier)
    real.sleep(30)
    window.play(2)
    assert elapsed(window, earlier) == 30


def test_sleeping_takes_real_time_and_needs_no_correction(live, real):
    window = live()
    window.tap(100, 100)
    window.play(3)
    assert (real.seconds - START.timestamp(), elapsed(window), corrections(window)) == (3, 3, [])


def test_the_inspector_skips_an_hour_or_a_day_which_a_rewind_undoes(live, real):
    window = live()
    window.do("inspector")
    window.play(10)
    for label in ("Skip an hour", "Skip a day"):
        window.click(window.control(label).center)
        window.play(2)
    assert window.says("Fri 2 May 2031, 13:00:00 UTC")
    real.sleep(10)
    window.play(2)
    assert elapsed(window) == 25 * 3600 + 10
    window.timeline.go_to(5)
    window.do("pause")
    window.play(0)
    window.play(3)
    assert elapsed(window) == 10


def test_another_device_goes_on_from_the_same_time(live, real):
    window = live()
    window.timeline.send("skip_time", seconds=3600)
    window.play(2)
    window.app.perform("switch_device", load_profile("iphone-4"))
    real.sleep(10)
    window.play(2)
    assert elapsed(window) == 3610
