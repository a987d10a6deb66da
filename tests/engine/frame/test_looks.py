"""Looks and contents say what an item is, whatever way it is packed or cached."""

import numpy as np
import pytest

from engine import Mesh, NineSlice, Sprite
from engine.frame.items import ItemTable
from engine.frame.looks import Borders, Outline, Typeface
from tests.engine.collision.scenes import RING, SQUARE, frame_of
from tests.engine.graphics.pictures import packed_flag
from tests.engine.graphics.test_painter import FONT
from tests.spies import drawing, drawn_items, write, write_picture

CORNERS = [(0, 0), (9, 0), (0, 9)]


@pytest.mark.parametrize("rotated", [False, True])
def test_sprites_panels_and_meshes_give_their_untrimmed_picture(rotated):
    art = packed_flag(rotated)
    frame = frame_of(Sprite(art, 50, 50), NineSlice(art, (0, 0, 60, 60), 1), Mesh(art, CORNERS, [(0, 1, 2)]))
    looks = [item.look for item in drawn_items(frame)]
    assert [look.pictures for look in looks] == [(art,)] * 3
    assert [look.is_plain_sprite for look in looks] == [True, False, False]
    assert looks[1].details == Borders(1, 1, 1, 1)


def test_a_text_gives_its_font_and_a_bitmap_fonts_pages(tmp_path):
    write_picture(tmp_path / "blocks.png", (8, 8))
    write(tmp_path / "blocks.fnt", FONT)

    def draw(canvas):
        canvas.text("A", font="blocks")
        canvas.text("AA", font="blocks")
        canvas.text("A", bold=True)

    one, two, bundled = (item.look for item in drawn_items(drawing(draw, assets=tmp_path).session.current_frame()))
    assert (one.details, bundled.details) == (Typeface("blocks", False), Typeface(None, True))
    assert one.pictures == two.pictures and bundled.pictures == ()
    assert [page.pixels.shape for page in one.pictures] == [(8, 8, 4)]


def test_a_shape_gives_its_edge_as_it_shows():
    def draw(canvas):
        canvas.rect((0, 0, 20, 10), radius=99, outline=1.25)
        canvas.circle((9, 9), 4, outline=5)

    assert [item.look.details for item in drawn_items(frame_of(draw))] == [Outline(5, 1.25), Outline(4, 0)]


def test_a_content_is_as_it_was_when_it_was_drawn():
    mesh = Mesh(None, CORNERS, [(0, 1, 2)])
    frames = [frame_of(mesh)]
    mesh.vertices[1, 0] = 20
    frames.append(frame_of(Sprite(SQUARE), mesh, lambda canvas: canvas.polyline(CORNERS, width=3)))
    (_, before), (_, after), (row, line) = ItemTable(frames).contents
    assert [np.frombuffer(content.vertices)[2] for content in (before, after)] == [9, 20]
    assert (row, line.filled, line.width) == (3, False, 3)


def test_a_function_is_called_once_for_each_look():
    frame = frame_of(Sprite(SQUARE), Sprite(RING), Sprite(SQUARE, 5))
    calls = []

    def width(look):
        calls.append(look)
        return look.pictures[0].width

    for _ in range(2):
        assert ItemTable([frame]).per_look(width).tolist() == [SQUARE.width, RING.width, SQUARE.width]
    assert len(calls) == 2
