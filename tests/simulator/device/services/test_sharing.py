import pytest

from engine import Game, InvalidValueError, Layer
from simulator import DivergenceError, Simulator
from tests.spies import write

GAME = """
    from engine import Game, Layer

    class Links(Layer):
        def on_click(self):
            self.device.open_url("http://127.0.0.1:9/help")
            self.device.share("I scored 7", "mailto:ann@localhost")
            self.device.share_recording()

    game = Game(Links)
"""


def test_what_left_is_listed_and_checked_in_a_replay(tmp_path):
    game = write(tmp_path / "game.py", GAME)
    sim = Simulator(game)
    sim.tap(100, 100)
    assert sim.opened_urls == ["http://127.0.0.1:9/help"]
    assert sim.shared == [("I scored 7", "mailto:ann@localhost")]
    assert sim.shared_recordings == 1
    path = sim.save_recording(tmp_path / "run.jsonl")
    assert Simulator.replay(path).shared == sim.shared
    write(game, GAME.replace("help", "shop"))
    with pytest.raises(DivergenceError, match="the link"):
        Simulator.replay(path)


@pytest.mark.parametrize("url", ["file:///tmp/x", "javascript:alert(1)", " http://localhost", "localhost", "tel:1"])
def test_other_schemes_are_refused(url):
    sim = Simulator(Game(Layer))
    with pytest.raises(InvalidValueError, match="http:// or https:// or mailto:"):
        sim.top.device.open_url(url)
    with pytest.raises(InvalidValueError, match="share cannot take"):
        sim.top.device.share("Look", url)
    assert sim.opened_urls == sim.shared == []
