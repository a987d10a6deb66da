import json
import os
import subprocess
import sys

import numpy as np
import pytest

from engine import Layer, PocketsimWarning
from tests.spies import play

VERSION_1 = '{"format": "pocketsim-storage", "version": 1, "values": {"best": 12, "names": ["Zoë"]}}'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.json"


def test_storage_stays_in_memory_in_tests():
    sim = play(Layer)
    sim.top.storage["best"] = 3
    sim.relaunch()
    assert (sim.storage, play(Layer).storage) == ({"best": 3}, {})
    assert os.listdir(os.environ["POCKETSIM_DATA"]) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_1_file_opens_whole(path, encoding):
    path.write_text(VERSION_1.replace('"values"', '\r\n"Values"'), encoding)
    assert play(Layer, storage=path).storage == {"best": 12, "names": ["Zoë"]}


def test_an_assignment_is_saved_in_its_frame_and_a_change_in_place_within_a_second(path):
    sim = play(Layer, storage=path)
    names = sim.top.storage.setdefault("names", [])
    sim.step()
    assert json.loads(path.read_text()) == {"format": "pocketsim-storage", "version": 1, "values": {"names": []}}
    names.append("Zoë")
    sim.wait(1)
    assert play(Layer, storage=path).storage == {"names": ["Zoë"]}


def test_a_value_is_the_same_before_and_after_a_relaunch():
    sim = play(Layer)
    sim.storage["place"] = (np.int64(1), np.float32(0.5))
    before = sim.storage["place"]
    sim.relaunch()
    assert before == sim.storage["place"] == [1, 0.5]


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({1, 2}, r"\['a'\] is a set"),
        ({1: 2}, "keys must be text"),
        ([float("nan")], "finite"),
        pytest.param(10**5000, r"\['a'\] is a number of more than 4,300 digits", id="huge"),
        pytest.param((0, -(10**4300)), r"\['a'\]\[1\] is a number of more", id="huge inside"),
    ],
)
def test_what_cannot_be_stored_fails_on_its_own_line(value, message):
    with pytest.raises((TypeError, ValueError), match=message):
        play(Layer).storage["a"] = value


@pytest.mark.parametrize("content", ["", VERSION_1[:50], "[1]"])
def test_a_damaged_file_is_set_aside_and_never_overwritten(path, content):
    for _ in range(2):
        path.write_text(content, "utf-8")
        with pytest.warns(PocketsimWarning, match=r"kept as saved\.json\.damaged-\d"):
            sim = play(Layer, storage=path)
        sim.storage["best"] = 1
        sim.step()
    assert [aside.read_text("utf-8") for aside in path.parent.glob("*.damaged-*")] == [content] * 2
    assert play(Layer, storage=path).storage == {"best": 1}


def test_a_failed_write_leaves_the_old_file_and_the_game_goes_on(path, monkeypatch):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    path.write_text(VERSION_1, "utf-8")
    sim = play(Layer, storage=path)
    monkeypatch.setattr(os, "fsync", full_disk)
    sim.storage["best"] = 13
    with pytest.warns(PocketsimWarning, match="No space left.*not saved"):
        sim.step()
    assert set(os.listdir(path.parent)) <= {path.name, f".{path.name}.lock"}
    assert (path.read_text("utf-8"), sim.running) == (VERSION_1, True)


def test_the_longest_number_comes_back(path):
    with play(Layer, storage=path) as sim:
        sim.storage["gold"] = 10**4300 - 1
        sim.step(61)
    assert play(Layer, storage=path).storage["gold"] == 10**4300 - 1


def test_a_value_that_cannot_be_stored_does_not_cost_the_others(path):
    sim = play(Layer, storage=path)
    sim.storage.setdefault("bag", []).append({"a set"})
    sim.storage["best"] = 3
    with pytest.raises(TypeError, match="is a set"):
        sim.close()
    assert json.loads(path.read_text())["values"] == {"best": 3}


@pytest.mark.slow
def test_a_script_that_never_closes_its_simulator_saves_as_it_exits(path):
    script = (
        "import sys; from engine import *; from simulator import Simulator\n"
        "sim = Simulator(Game(Layer), storage=sys.argv[1]); bag = sim.storage['bag'] = []; sim.step()\n"
        "bag.append('key'); sim.step(); del sim; import gc; gc.collect()"
    )
    subprocess.run([sys.executable, "-W", "error", "-c", script, path], check=True)
    assert json.loads(path.read_text())["values"] == {"bag": ["key"]}


@pytest.mark.parametrize("handler", ["on_add", "on_update"])
def test_the_changes_just_before_a_crash_are_saved(path, handler):
    def crash(self, *arguments):
        self.storage["bag"].append("key")
        self.storage["best"] = 2
        raise ZeroDivisionError

    path.write_text('{"version": 1, "values": {"bag": []}}')
    with pytest.raises(ZeroDivisionError):
        play(type("Play", (Layer,), {handler: crash}), storage=path).step()
    assert json.loads(path.read_text())["values"] == {"bag": ["key"], "best": 2}
