import numpy as np
import pytest

from engine import InvalidValueError, Sprite, SpriteBatch
from tests.engine.graphics.pictures import FLAG, look, opaque, packed_flag, showing, soft_disc

PICTURES = [opaque(FLAG), soft_disc(), packed_flag(True)]
POSITIONS = [(40, 40), (120, 60), (70, 150), (200, 200)]
SCALES = [(1, 3), (2, 1), (-2, 0.5), (1, 1)]


def batch():
    made = SpriteBatch(PICTURES, 4, rotation=20)
    made.positions = POSITIONS
    made.scales = SCALES
    return made


def sprites(frames):
    members = zip(frames, POSITIONS, SCALES, strict=True)
    return [Sprite(PICTURES[frame], x, y, scale=scale, rotation=20) for frame, (x, y), scale in members]


def test_members_look_and_collide_as_sprites_with_their_pictures_and_scales():
    sim = showing(batch)
    for frames in ([0, 1, 2, 1], [2, 2, 0, 0]):
        sim.top.thing.frames[:] = frames
        twin = showing(lambda frames=frames: sprites(frames))
        np.testing.assert_array_equal(look(sim), look(twin))
        items = [each.session.device.scene.items[1:] for each in (sim, twin)]
        assert [item.name for item in items[0]] == [item.name for item in items[1]]
        np.testing.assert_allclose(*([item.transform for item in each] for each in items), atol=1e-3)
        for x, y in np.random.default_rng(1).normal(POSITIONS * 15, 14).tolist():
            probe = Sprite(PICTURES[1], x, y, scale=0.3)
            hits = [index for index, sprite in enumerate(twin.top.thing) if probe.collides(sprite)]
            assert probe.collides(sim.top.thing) == hits


def test_scales_keep_the_shape_that_they_were_given():
    made = batch()
    made.resize(5)
    assert made.scales.tolist() == [*map(list, SCALES), [1, 1]]
    made.scales = 2
    assert made.scales.tolist() == [2] * 5


@pytest.mark.parametrize("frame", [3, -1])
def test_a_visible_member_needs_a_picture(frame):
    sim = showing(batch)
    sim.top.thing.frames[1] = frame
    sim.top.thing.visible[1] = False
    sim.step()
    sim.top.thing.visible[1] = True
    with pytest.raises(InvalidValueError, match=rf"frames\[1\] is {frame}.*from 0 to 2"):
        sim.step()
