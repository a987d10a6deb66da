"""The device's clock, and the standard modules through which a game reads it."""

import copy
import datetime as real
import os
import pickle
import time
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InvalidValueError
from simulator import Simulator
from simulator.device.moments import checked_moment
from tests.spies import write

UTC = real.UTC
BERLIN = ZoneInfo("Europe/Berlin")
START = real.datetime(2027, 1, 1, 9, 41, tzinfo=UTC)
GAME = """
import datetime, importlib, time
import time as renamed
from time import *
import time
from datetime import date, timedelta, timezone
from datetime import datetime as DateTime
from engine import Game, Layer

LOADED = time.time()

class Play(Layer):
    clock = time.time
    def on_update(self, dt):
        {update}
    def on_render(self, canvas):
        canvas.text(f"{{DateTime.now()}} {{monotonic()}} {{self.device.now.tzname()}}", 10, 10)
    def value(self, code):
        return eval(code)

game = Game(Play)
"""


@pytest.fixture
def play(tmp_path, launch):
    return lambda update="pass", **options: launch(write(tmp_path / "game.py", GAME.format(update=update)), **options)


@pytest.fixture
def elsewhere():
    """Puts the computer in another time zone."""
    if not hasattr(time, "tzset"):
        yield
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(os.environ, "TZ", "Pacific/Chatham")
        time.tzset()
        yield
    time.tzset()


def test_it_runs_with_simulated_time_from_a_fixed_start(play):
    sim = play()
    assert sim.now == sim.top.device.now == START
    assert START.timestamp() == sim.module.LOADED
    sim.wait(1.5)
    assert sim.now == sim.top.device.now == START + real.timedelta(seconds=1.5)


def test_every_way_to_read_it_gives_the_devices_time_and_zone(play, elsewhere):
    now = real.datetime(2027, 7, 1, 0, 30, tzinfo=BERLIN)
    stamp = now.timestamp()
    local = now.replace(tzinfo=None)
    expected = {
        "time.time(), renamed.time(), self.clock(), time_ns()": (stamp, stamp, stamp, int(stamp) * 10**9),
        "importlib.import_module('time').time(), __import__('time').time()": (stamp, stamp),
        "DateTime.now(), datetime.datetime.today(), DateTime.now(timezone.utc)": (local, local, now),
        "DateTime.utcnow()": real.datetime(2027, 6, 30, 22, 30),
        "date.today(), date.fromtimestamp(time.time())": (local.date(), local.date()),
        "DateTime.fromtimestamp(time.time())": local,
        "DateTime.now().timestamp(), DateTime(2027, 7, 1, 0, 30).timestamp()": (stamp, stamp),
        "(DateTime.now() + timedelta(hours=1)).timestamp()": stamp + 3600,
        "DateTime.fromisoformat('2027-07-01T00:30').astimezone().isoformat()": now.isoformat(),
        "self.device.now.astimezone().isoformat()": now.isoformat(),
        "tuple(localtime()), gmtime()[:5]": ((2027, 7, 1, 0, 30, 0, 3, 182, 1), (2027, 6, 30, 22, 30)),
        "mktime(localtime()), mktime((2026, 19, 1, 0, 30, 0, 0, 0, -1))": (stamp, stamp),
        "strftime('%d %H:%M %z %Z %%Z %s')": f"01 00:30 +0200 CEST %Z {stamp:.0f}",
        "ctime(), asctime()": ("Thu Jul  1 00:30:00 2027",) * 2,
        "time.timezone, time.altzone, time.tzname": (-3600, -7200, ("CET", "CEST")),
    }
    sim = play(now=now)
    assert {code: sim.top.value(code) for code in expected} == expected


def test_its_values_behave_as_the_standard_ones(play):
    sim = play()
    now = sim.top.value("DateTime.now()")
    module = sim.module
    assert isinstance(now, real.datetime) and isinstance(now, module.date)
    assert isinstance(START, module.DateTime) and issubclass(real.datetime, module.date)
    assert not isinstance(START.date(), module.DateTime)
    assert pickle.loads(pickle.dumps(now)) == copy.deepcopy(now) == now
    assert repr(now) == repr(START.replace(tzinfo=None))
    assert {START: 1}[sim.top.device.now] == 1
    assert sim.top.value("date.today() - date(2026, 12, 30)").days == 2

    class Birthday(module.date):
        pass

    assert type(Birthday.today()) is Birthday and not isinstance(START, Birthday)


def test_set_clock_takes_no_frame_and_survives_a_relaunch(play):
    sim = play("self.storage['day'] = date.today().isoformat()")
    sim.step(30)
    uptime = sim.top.value("monotonic()")
    sim.set_clock("2020-02-29 12:00")
    noon = real.datetime(2020, 2, 29, 12, tzinfo=UTC)
    assert (sim.frame, sim.now, sim.top.device.now) == (30, noon, noon)
    sim.relaunch()
    sim.step(59)
    assert sim.now == noon + real.timedelta(seconds=1)
    assert sim.storage["day"] == "2020-02-29"
    assert sim.top.value("monotonic()") == uptime + 1


def test_summer_time_begins_and_ends(play):
    sim = play(now="2027-03-28 01:59:59 Europe/Berlin")
    sim.wait(1)
    assert sim.now.isoformat() == "2027-03-28T03:00:00+02:00"
    sim.set_clock("2027-10-31 02:59:59")
    sim.wait(1)
    assert sim.top.device.now.isoformat() == "2027-10-31T02:00:00+01:00"
    assert sim.top.value("DateTime.now().timestamp()") == sim.top.value("mktime(localtime())") == sim.now.timestamp()


def test_a_recording_verifies_on_a_computer_in_another_zone(play, tmp_path, request):
    sim = play(now="2027-03-28T01:59:59[Europe/Berlin]")
    sim.wait(2)
    sim.set_clock("2028-01-01T00:00[Asia/Tokyo]")
    sim.wait(1)
    request.getfixturevalue("elsewhere")
    with Simulator.replay(sim.save_recording(tmp_path / "run.jsonl")) as again:
        assert again.texts == sim.texts == ["2028-01-01 00:00:01 1003.0 JST"]


def test_two_simulators_have_a_clock_each(play):
    one = play(now="2030-01-01")
    other = play(now="2040-01-01")
    assert [sim.top.value("date.today().year") for sim in (one, other, one)] == [2030, 2040, 2030]


@pytest.mark.parametrize(
    "wait",
    [
        "sleep(30)",
        "while time.time() < start + 30: pass",
        "while self.device.now.timestamp() < start + 30: sleep(0.001)",
        "while not self.value(f'time.time() >= {start + 30}'): pass",
    ],
)
def test_a_wait_ends_and_the_clock_keeps_the_time_waited(play, tmp_path, wait):
    sim = play(f"start = time.time()\n        if self.device.frame == 2:\n            {wait}")
    sim.step(3)
    assert 30 < (sim.now - START).total_seconds() < 30.2
    with Simulator.replay(sim.save_recording(tmp_path / "run.jsonl")) as again:
        assert again.now == sim.now


def test_a_wait_that_is_no_while_loop_ends_too(play):
    sim = play("end = time.time() + 1; any(now > end for now in iter(time.time, None))")
    sim.step()
    assert 1 < (sim.now - START).total_seconds() < 1.1


@pytest.mark.parametrize("update", ["[time.time() for sprite in range(2000)]", "sleep(0.01)"])
def test_many_readings_or_a_short_sleep_do_not_speed_the_clock_up(play, update):
    sim = play(update)
    sim.step(6)
    assert sim.texts[0].startswith("2027-01-01 09:41:00.1")
    assert (sim.now - START).total_seconds() <= 0.11


@pytest.mark.parametrize(
    ("now", "message"),
    [
        ("tomorrow", "ISO text such as"),
        ("2027-02-30", "out of range|must be in range"),
        ("2027-01-01 12:00 Europe/Berln", "Did you mean 'Europe/Berlin'"),
        ("9999-12-31", "from 1900 to 8999"),
        (1_800_000_000, "takes a datetime"),
    ],
)
def test_a_bad_time_is_refused(play, now, message):
    with pytest.raises(InvalidValueError, match=message):
        play(now=now)
    with pytest.raises(InvalidValueError, match=message):
        play().set_clock(now)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("0123456789-:TZ+ []/.Europe", max_size=30) | st.from_regex(r"\d{4}-0\d-1\d[T ]0\d:\d\d(Z|\[UTC\])?"))
def test_any_text_is_refused_or_has_a_lasting_form(text):
    try:
        checked = checked_moment(text)
    except InvalidValueError:
        return
    assert checked_moment(checked) == checked
