"""Keys in recordings, codegen, the trace and the monkey."""

import pytest
from typer.testing import CliRunner

from simulator import Simulator
from simulator.cli.main import app
from simulator.tools.trace.event_log import EventLog

GAME = """
from engine import Button, Game, Layer


class Ship(Layer):
    def on_add(self):
        self.x = 100
        self.shots = 0

    def shoot(self):
        self.shots += 1

    def on_update(self):
        if "right" in self.device.keys:
            self.x += 1

    def on_key_down(self, key):
        if key == "k" and self.x > 110:
            raise RuntimeError("planted")

    def on_render(self, canvas):
        canvas.text(f"x {self.x} shots {self.shots}", 10, 10)
        canvas.draw(Button("Fire", self.shoot, key="space"))


game = Game(Ship)
"""


@pytest.fixture
def game(tmp_path):
    path = tmp_path / "ship.py"
    path.write_text(GAME)
    return path


def test_keys_replay_and_become_a_test(game, tmp_path):
    with Simulator(game) as sim:
        sim.step(20)
        sim.press("right", seconds=0.5)
        sim.step(20)
        sim.press("space")
        sim.step(20)
        recording = sim.save_recording(tmp_path / "play.jsonl")
    assert "x 130 shots 1" in Simulator.replay(recording).texts
    assert CliRunner().invoke(app, ["codegen", str(recording), "-o", str(tmp_path / "test_ship.py")]).exit_code == 0
    written = (tmp_path / "test_ship.py").read_text()
    assert 'sim.press("right", seconds=0.5)' in written
    assert 'sim.press("space")' in written


def test_the_trace_says_who_has_a_key(game):
    with Simulator(game) as sim:
        sim.step()
        log = EventLog(sim.session.device)
        sim.key_down("space")
        log.finish_frame()
    assert "Its Button “Fire” has the key" in str(log.routes)


def test_the_monkey_finds_a_fault_that_needs_keys(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, ["monkey", str(game), "--frames", "12000"])
    assert result.exit_code == 1
    assert "planted" in result.output
