"""The clock of a game that is passed as an object."""

import datetime
import importlib
import sys
import time
from datetime import date

import pytest

from engine import Game, Layer
from simulator import Simulator
from tests.spies import write


class Daily(Layer):
    def on_update(self):
        self.seen = date.today(), datetime.datetime.now().year, time.gmtime().tm_year

    def on_click(self):
        raise ValueError("clicked")


def test_each_launch_reads_its_own_devices_clock():
    sims = [Simulator(Game(Daily), now=f"{year}-03-04") for year in (2030, 2040)]
    for sim in sims:
        sim.step()
    assert [sim.top.seen for sim in sims] == [(date(year, 3, 4), year, year) for year in (2030, 2040)]


def test_the_test_around_it_keeps_the_real_modules_even_after_a_crash():
    sim = Simulator(Game(Daily))
    with pytest.raises(ValueError, match="clicked"):
        sim.tap(5, 5)
    assert time is sys.modules["time"] and date is sys.modules["datetime"].date


def test_so_do_the_modules_beside_it_but_not_a_library(tmp_path, monkeypatch):
    source = """
from clocked_library import stamp as library_stamp
from clocked_rules import stamp
from engine import Game, Layer

class Play(Layer):
    def on_add(self):
        self.stamps = stamp(), library_stamp()

game = Game(lambda: Play())
"""
    stamp = "from time import time\n\ndef stamp():\n    return time()\n"
    write(tmp_path / "game" / "clocked_game.py", source)
    write(tmp_path / "game" / "clocked_rules.py", stamp)
    write(tmp_path / "library" / "clocked_library.py", stamp)
    monkeypatch.syspath_prepend(tmp_path / "game")
    monkeypatch.syspath_prepend(tmp_path / "library")
    try:
        own, librarys = Simulator(importlib.import_module("clocked_game").game, now="1970-01-02").top.stamps
    finally:
        for name in ("clocked_game", "clocked_rules", "clocked_library"):
            sys.modules.pop(name, None)
    assert own == 24 * 3600 and librarys > 1e9
