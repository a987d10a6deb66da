from dataclasses import replace

import numpy as np
import PIL.Image

from engine.assets.images.loading import load_image
from engine.graphics.sprites.batch import SpriteBatch
from engine.graphics.sprites.sprite import Sprite
from simulator.render.software.rasteriser import rasterise
from simulator.window.views.collision_overlay import COLOR, collision_overlay
from tests.engine.collision.scenes import RING, SQUARE, frame_of, white


def changed(frame):
    return (rasterise(collision_overlay(frame)) != rasterise(frame)).any(axis=2)


def test_maps_lie_exactly_on_their_sprites_under_transforms_and_clips():
    def scrolled(canvas):
        with canvas.clip((0, 0, 100, 160)), canvas.transform(x=30, y=50):
            canvas.draw(Sprite(RING, 60, 60, rotation=20, smooth=False))

    frame = frame_of(Sprite(RING, 40, 40), scrolled, SpriteBatch(RING, 2, x=120, y=30))
    assert np.array_equal(changed(frame), rasterise(frame).any(axis=2))


def test_the_mask_is_shown_rather_than_the_picture_even_on_a_clear_sprite(tmp_path):
    PIL.Image.new("RGB", (8, 8), "white").save(tmp_path / "rock.png")
    PIL.Image.fromarray(np.eye(8, dtype=bool)).save(tmp_path / "rock.mask.png")
    frame = frame_of(Sprite(load_image(tmp_path / "rock.png"), 4, 4, alpha=0))
    assert np.argwhere(changed(frame)).tolist() == [[step, step] for step in range(8)]
    assert tuple(rasterise(collision_overlay(frame))[3, 3]) == COLOR


def test_a_backdrop_is_only_outlined_and_what_is_in_front_hides_a_map():
    backdrop = Sprite(white(np.ones((160, 160), bool)), 80, 80, color="navy")
    frame = frame_of(backdrop, Sprite(SQUARE, 50, 50), lambda canvas: canvas.rect((40, 40, 20, 20), "green"))
    assert changed(frame)[0].all() and not changed(frame)[1:-1, 1:-1].any()


def test_shapes_and_text_have_no_maps():
    frame = frame_of(lambda canvas: canvas.text("Hi", 5, 5), lambda canvas: canvas.circle((50, 50), 9, "red"))
    assert collision_overlay(frame) is frame
    assert len(collision_overlay(frame_of()).quads) == 0


def test_each_layer_still_owns_its_quads():
    frame = replace(frame_of(*(Sprite(SQUARE) for _ in range(3))), owners=[(0, "below"), (2, "above")])
    assert collision_overlay(frame).owners == [(0, "below"), (4, "above")]
