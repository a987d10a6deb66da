"""With no file changed, a divergence names the line that made the game play differently."""

import sys

import pytest

from simulator import DivergenceError, Simulator
from tests.simulator.recording.takes import lines_of, record, rewrite

GAME = """
import datetime, logging, os, random, sys, time, uuid
from time import perf_counter
import numpy as np

class Rock:
    pass

class Play(Layer):
    def on_add(self):
        self.rocks, self.names, self.cells = {Rock(), Rock()}, {"a", "b"}, {(0, 1), (2, 3)}
        logging.getLogger("game").warning(time.strftime("%M:%S", time.gmtime(90)))
        random.Random(1), np.random.default_rng(2), random.random(), [cell for cell in self.cells], sorted(self.names)

    def on_click(self):
        LINE
"""


def cause(folder, line):
    """The checksum is spoilt, so that the test does not depend on the game really playing differently."""
    *lines, last = lines_of(path := record(folder, GAME.replace("LINE", line)))
    rewrite(path, [*lines, last | {"checks": "0" * 8}])
    with pytest.raises(DivergenceError) as caught:
        Simulator.replay(path)
    return caught.value.cause


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("time.process_time()", "reads the clock"),
        ("sys.modules['time'].time()", "reads the clock"),
        ("sys.modules['time'].perf_counter()", "reads the clock"),
        ("sys.modules['datetime'].datetime.now()", "reads the clock"),
        ("sys.modules['datetime'].date.today()", "reads the clock"),
        ("sys.modules['time'].strftime('%H:%M')", "reads the clock"),
        ("random.Random(hash('level'))", "uses hash() or id()"),
        ("random.Random()", "makes an unseeded random generator"),
        ("random.seed()", "makes an unseeded random generator"),
        ("np.random.default_rng()", "takes random numbers from the system"),
        ("uuid.uuid4()", "takes random numbers from the system"),
        ("for rock in list(self.rocks): pass", "loops over a set of objects"),
        ("[name for name in self.names]", "loops over a set of strings"),
    ],
)
def test_the_line_is_named(tmp_path, line, words):
    hooks = sys.gettrace(), sys.getprofile()
    text = cause(tmp_path, line)
    assert f"game.py, line 17, {words}" in text and text.endswith(line) and text.count("game.py") == 1
    assert (sys.gettrace(), sys.getprofile()) == hooks


def test_the_devices_clock_is_not_blamed(tmp_path):
    line = "time.time(), perf_counter(), datetime.datetime.now(), datetime.date.today(), time.strftime('%H')"
    assert ", line" not in cause(tmp_path, line)


def test_with_no_such_line_the_likely_causes_are_listed(tmp_path):
    text = cause(tmp_path, "pass")
    assert "files are as recorded" in text and "set of strings or of objects" in text and ", line" not in text
