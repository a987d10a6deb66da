"""The monkey, on games with planted faults and on games with none."""

import runpy
from pathlib import Path

import PIL.Image
import pytest

from engine import Game, Layer, PocketsimError
from simulator import Simulator
from simulator.driver.launcher import Launcher
from simulator.testing.monkey import run_monkey
from simulator.tools.monkey.rounds import wander

PLANTED = Path(__file__).parent.with_name("planted")


def game(tmp_path, body, more=""):
    path = tmp_path / "game.py"
    path.write_text(f"from engine import *\nimport os, sys\n{more}\nclass Play(Layer):\n{body}\ngame = Game(Play)\n")
    return path


def verbs(fault):
    return [step.method for step in fault.steps if step.is_gesture]


@pytest.mark.parametrize("seed", [0, 100, 200])
@pytest.mark.parametrize(
    ("name", "error", "fewest"),
    [("menus", KeyError, 4), ("turning", KeyError, 3), ("two_fingers", ZeroDivisionError, 2)],
)
def test_a_planted_fault_is_found_and_shrunk_to_a_recording_and_a_test(tmp_path, name, error, fewest, seed):
    fault = run_monkey(PLANTED / f"{name}.py", seed=seed).fault
    assert fault.gestures == fewest
    fault.write_recording(tmp_path / "found.jsonl")
    fault.write_test(tmp_path / "test_found.py")
    with pytest.raises(error):
        Simulator.replay(tmp_path / "found.jsonl")
    with pytest.raises(error):
        runpy.run_path(str(tmp_path / "test_found.py"))["test_found"](Launcher([tmp_path]))
    if name == "menus":
        assert [step.args for step in fault.steps] == [("Options",), ("Sound",), ("Mixer",), ("Reset",)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("  def on_shake(self): 1 / 0", ["shake"]),
        ("  def on_memory_warning(self): sys.exit()", ["memory_warning"]),
        ("  def on_pinch(self, pinch): assert pinch.scale > 0.6", ["pinch"]),
        ("  def on_accelerate(self, a): assert not -2.05 < a.x < -1.15", ["tilt"]),  # a shake goes further
        ("  stroke_templates = {'w': [(0, 0), (1, 3), (2, 1), (3, 3), (4, 0), (0, 0)]}\n"
         "  def on_stroke(self, stroke): assert stroke.score < 0.85", ["stroke"]),
        ("  def on_add(self): self.device.keyboard.show()\n  def on_text(self, text): text.encode('ascii')", ["type"]),
        ("  def on_add(self): Timer(5, lambda: 1 / 0)", []),
        ("  def on_add(self): 1 / 0", []),
    ],
)  # fmt: skip
def test_each_kind_of_input_is_tried_and_blamed_alone(tmp_path, body, expected):
    assert verbs(run_monkey(game(tmp_path, body)).fault) == expected


def test_a_broken_hardware_limit_is_a_fault(tmp_path):
    PIL.Image.new("RGB", (1200, 8)).save(tmp_path / "wide.png")
    path = game(tmp_path, "  def on_long_press(self): Sprite('wide')")
    assert "wide.png is 1200×8" in run_monkey(path).fault.error
    assert not run_monkey(path, frames=1500, limits="off").fault


@pytest.mark.parametrize("device", ["iphone", "iphone-4", "ipod-touch"])
def test_it_plays_on_through_endings_and_the_background(tmp_path, device):
    body = """
  def on_click(self): self.stack.replace(Over())
  def on_render(self, canvas): print("noise")
"""
    more = "class Over(Layer):\n  def on_click(self): self.stack -= self\nclass Unused(Layer): pass"
    report = run_monkey(game(tmp_path, body, more), frames=3000, device=device)
    assert (report.fault, report.layers, report.unreached) == (None, {"Play", "Over"}, {"Unused"})
    assert 3000 <= report.frames < 3400
    assert report.gestures > 100


def test_it_finds_a_speck_that_blind_taps_would_miss():
    class Speck(Layer):
        def on_render(self, canvas):
            canvas.rect((201, 77, 2, 2), "white")

        def on_click(self, touch):
            assert not (201 <= touch.x <= 203 and 77 <= touch.y <= 79)

    assert verbs(run_monkey(Game(Speck), frames=300).fault) == ["tap"]


def test_shrinking_keeps_to_the_fault_that_was_found(tmp_path):
    body = """
  taps = 0
  def on_click(self):
    self.taps += 1
    if self.taps == 3: raise KeyError
    if self.device.time < 0.1: raise ValueError
"""
    faults = [run_monkey(game(tmp_path, body), seed=seed).fault for seed in range(8)]
    late = [fault for fault in faults if "KeyError" in fault.error]
    assert late
    assert all(2 <= fault.gestures <= 3 for fault in late)


def test_a_fault_that_does_not_repeat_is_said_to_be_so(tmp_path):
    mark = str(tmp_path / "once")
    body = f"  def on_click(self):\n    if not os.path.exists({mark!r}): os.mkdir({mark!r}); 1 / 0"
    fault = run_monkey(game(tmp_path, body)).fault
    assert not fault.repeats
    assert "ZeroDivisionError" in fault.error


def test_the_report_does_not_depend_on_the_count_of_cores():
    one, two = (run_monkey(PLANTED / "two_fingers.py", seed=0, jobs=jobs) for jobs in (1, 2))
    assert (one.frames, one.gestures, one.fault.steps) == (two.frames, two.gestures, two.fault.steps)


def test_a_game_that_kills_its_process_is_one_error(tmp_path):
    with pytest.raises(PocketsimError, match="--jobs 1"):
        run_monkey(game(tmp_path, "  def on_click(self): os._exit(3)"), jobs=2)


@pytest.mark.parametrize("options", [{"frames": 0}, {"jobs": 0}, {"device": "nokia"}, {"start": "X"}, {"storage": "a"}])
def test_bad_options_are_errors_and_not_faults(options):
    with pytest.raises(PocketsimError):
        run_monkey(PLANTED / "menus.py", **options)


CARD = """
class Card(Control):
    def identity(self): return "card"
    def draw(self, canvas): canvas.rect(self.place(canvas, (20, 400, 50, 60)), "white")
    def on_touch_moved(self, point): pass
    def on_touch_ended(self, point): assert point not in Rect(160, 40, 140, 160)
"""


def test_a_control_of_the_games_own_is_dragged_to_a_place(tmp_path):
    fault = run_monkey(game(tmp_path, "  def on_render(self, canvas): canvas.draw(Card())", CARD), frames=3000).fault
    assert verbs(fault) == ["drag"]


def test_a_button_that_has_ended_the_game_is_avoided(tmp_path):
    body = """
  def on_render(self, canvas):
    canvas.draw(Button("Quit", lambda: self.count("quit") or self.leave(), rect=(0, 0, 99, 99)))
    canvas.draw(Button("Stay", lambda: self.count("stay"), rect=(0, 200, 99, 99)))
  def leave(self): self.stack -= self
  def count(self, key): self.storage[key] = self.storage.get(key, 0) + 1
"""
    sim = Simulator(game(tmp_path, body))
    for _ in wander(sim.session, 1500):
        pass
    assert 1 <= sim.storage["quit"] < sim.storage["stay"] / 2
