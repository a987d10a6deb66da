import numpy as np
import PIL.Image
import pytest

from simulator import Simulator
from tests.engine.collision.scenes import RING

GAME = """
from engine import Game, Layer, Sprite

class Play(Layer):
    def on_add(self):
        self.ring = Sprite("ring", 40.3, 40.3, rotation=25, scale=(1, 0.7))
        self.hits = []

    def on_click(self, touch):
        self.hits.append(self.ring.contains(touch))

    def on_render(self, canvas):
        canvas.draw(self.ring)

game = Game(Play)
"""


@pytest.fixture
def game(tmp_path):
    PIL.Image.fromarray(RING.pixels).save(tmp_path / "ring.png")
    (tmp_path / "hoop.py").write_text(GAME)
    return tmp_path / "hoop.py"


@pytest.mark.parametrize(("device", "scale"), [("iphone", 1), ("iphone-4", 2)])
def test_a_sprite_is_solid_on_the_devices_own_pixels(game, device, scale):
    with Simulator(game, device=device) as sim:
        sim.step()
        side, ring = 80 * scale, sim.top.ring
        solid = [[ring.contains((x / scale, y / scale)) for x in range(side)] for y in range(side)]
        assert np.any(solid)
        assert np.array_equal(solid, sim.screenshot()[:side, :side, 0] >= 128)


def test_the_next_launch_sees_an_edited_mask(game):
    def centre_is_hit():
        with Simulator(game) as sim:
            sim.tap(40, 40)
            return sim.top.hits

    assert centre_is_hit() == [False]
    for paint, hit in (("white", True), ("black", False)):
        PIL.Image.new("RGB", (64, 64), paint).save(game.with_name("ring.mask.png"))
        assert centre_is_hit() == [hit]
