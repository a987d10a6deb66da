"""A tile item describes its cells by place and picture."""

import numpy as np
import pytest

from engine import Rect, TileMap
from engine.frame.items import ItemTable
from tests.engine.collision.scenes import SQUARE, frame_of
from tests.engine.maps.tiled.maps import layer, save, tile_pixels, tmx, viewing
from tests.spies import drawn_items


def content_of(frame):
    [(_, content)] = ItemTable([frame]).contents
    return content


def corners(cells):
    return list(zip(cells.x.tolist(), cells.y.tolist(), strict=True))


@pytest.fixture
def sim(tmp_path):
    """A Tiled map of one row of 200 cells, of which the first and the last are filled."""
    with viewing(save(tmp_path, tmx(layer([[1, *[0] * 198, 2]]), width=200, height=1))) as sim:
        sim.step()
        yield sim


def test_any_rectangle_can_be_asked_for(sim):
    snapshot, view = content_of(sim.session.current_frame())
    assert corners(snapshot.cells(view)) == [(0, 0)]
    assert corners(snapshot.cells(Rect(8, 0, 1584, 8))) == []  # it only touches both
    far = snapshot.cells(Rect(1599, 7, 50, 50))
    assert far.edges.T.tolist() == [[1592, 0, 1600, 8]]
    [picture] = far.tiles[far.indices[0]].look.pictures
    np.testing.assert_array_equal(picture.pixels[..., :3], tile_pixels(2))


def test_a_snapshot_lasts_until_a_cell_changes_and_is_not_changed_by_that(sim):
    before = content_of(sim.session.current_frame())
    sim.top.corner = 3, 0
    sim.step()
    assert content_of(sim.session.current_frame()).snapshot is before.snapshot
    sim.top.map.layers["Ground"][1, 0] = 3
    sim.step()
    after = content_of(sim.session.current_frame())
    assert corners(before.snapshot.cells(before.view)) == [(0, 0)]
    assert corners(after.snapshot.cells(after.view)) == [(0, 0), (8, 0)]


def test_a_frame_keeps_a_tile_map_as_it_was_drawn():
    tiles = TileMap(["# "], {"#": SQUARE})
    frame = frame_of(tiles)
    tiles[1, 0] = "#"
    snapshot, view = content_of(frame)
    assert corners(snapshot.cells(view)) == [(0, 0)]
    assert [len(batch.primitives) for batch in frame.passes[-1].batches] == [1]


def test_an_item_is_around_the_cells_in_view_and_absent_without_any(sim):
    assert [item.bounds for item in drawn_items(sim.session.current_frame())] == [(0, 0, 8, 8)]
    sim.top.corner = 20, 0  # the first tile is still among those that are packed
    sim.step()
    assert drawn_items(sim.session.current_frame()) == []
