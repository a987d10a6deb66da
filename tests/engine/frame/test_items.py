"""The table of drawn items."""

import numpy as np
import pytest

from engine import Group, Mesh, Sprite, SpriteBatch, TileMap
from engine.frame.items import ItemTable
from tests.engine.collision.scenes import SQUARE, frame_of
from tests.engine.graphics.pictures import opaque, packed_flag
from tests.spies import drawn_items


def test_each_thing_is_one_item_in_order():
    frame = frame_of(
        TileMap(["##"], {"#": SQUARE}),
        lambda canvas: (canvas.text("Play", 9, 9), canvas.rect((0, 0, 9, 9), radius=3)),
        Mesh(None, [(0, 0), (9, 0), (0, 9)], [(0, 1, 2)]),
        SpriteBatch(SQUARE, 2, x=5, y=5, blend="screen"),
    )
    found = [(item.kind, item.name, item.blend) for item in drawn_items(frame)]
    assert found == [
        ("tiles", "tile map", "normal"), ("text", "Play", "normal"), ("shape", "rect", "normal"),
        ("mesh", "mesh", "normal"), ("sprite", "image", "screen"), ("sprite", "image", "screen"),
    ]  # fmt: skip


def test_an_item_lands_after_transforms_clips_and_alpha():
    def draw(canvas):
        with canvas.clip((0, 0, 52, 99)), canvas.transform(50, 20, rotation=90, scale=2, alpha=0.5):
            canvas.draw(Sprite(SQUARE, 10, 0, color="red"))

    [item] = drawn_items(frame_of(draw))
    assert (item.transform, item.bounds, item.rect) == ((0, 8, -8, 0, 54, 36), (46, 36, 8, 8), (46, 36, 6, 8))
    assert item.color == (255, 0, 0, 128)


def test_what_is_clear_or_out_of_view_is_listed_only_on_request():
    frame = frame_of(Sprite(SQUARE, -9), Group(Sprite(SQUARE, 5, 5), alpha=0), Sprite(SQUARE, visible=False))
    assert (len(drawn_items(frame)), len(drawn_items(frame, hidden=True))) == (0, 2)


@pytest.mark.parametrize("rotated", [False, True])
def test_packing_leaves_the_transform_exactly_as_it_was(rotated):
    packed = packed_flag(rotated)
    loose, trimmed = (
        ItemTable([frame_of(Sprite(art, 50.3, 40, rotation=31, scale=1.37, flip_x=True))]).transform
        for art in (opaque(packed.pixels[..., :3]), packed)
    )
    np.testing.assert_array_equal(loose, trimmed)


def test_many_frames_give_the_rows_of_each():
    batch = SpriteBatch(SQUARE, 3, x=20)
    batch.scales, batch.visible = [1, 2, 3], [True, False, True]
    frames = [frame_of(Group(batch, x=5, alpha=0.5)), frame_of(), frame_of(Sprite(SQUARE, scale=2), batch)]
    together, apart = ItemTable(frames), [ItemTable([frame]) for frame in frames]
    assert together.ends == [2, 2, 5] and together.transform[0].tolist() == [4, 12, 8, 4, 12]
    for name, axis in (("transform", 1), ("clip", 1), ("bounds", 1), ("color", 0), ("box", 1)):
        np.testing.assert_array_equal(getattr(together, name), np.concatenate([getattr(t, name) for t in apart], axis))
