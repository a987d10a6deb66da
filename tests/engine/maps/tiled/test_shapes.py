import json

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from engine import AssetError, Rect, load_map
from tests.engine.maps.tiled.maps import DIAGONAL, FLIP_X, FLIP_Y, layer, save, tmx
from tests.spies import play, spy

quick = settings(max_examples=30, deadline=None, derandomize=True, phases=[Phase.generate])


def polygon(points, tag="polygon"):
    return f'<object x="0" y="0"><{tag} points="{points}"/></object>'


def tile(id, objects, kind=""):
    return f'<tile id="{id}" type="{kind}"><objectgroup>{objects}</objectgroup></tile>'


# Tile 1 has no shapes.
TILES = (
    tile(1, polygon("0,8 8,0 8,8"))
    + tile(2, polygon("0,8 8,4 8,8"))
    + tile(3, polygon("0,4 8,0 8,8 0,8"))
    + tile(4, polygon("-0.03,7.9 8.1,-0.2 7.9,8.1"))  # a slope drawn by hand
    + tile(5, polygon("5,8 8,0 8,8"))
    + tile(6, '<object x="0" y="2" width="8" height="1"/>', "ledge")
    + tile(7, polygon("0,8 8,0", "polyline"), "ledge")
)
KEYS = {" ": 0, "#": 1, "/": 2, "\\": 2 | FLIP_X, "a": 3, "b": 4, "B": 4 | FLIP_X, "A": 3 | FLIP_X}
KEYS |= {"h": 5, "H": 5 | FLIP_X, "s": 6, "S": 6 | FLIP_X, "-": 7, "r": 8, "c": 2 | FLIP_Y}


def load(path):
    sim = play(spy(add=lambda layer, _: setattr(layer, "level", load_map(path))))
    return sim.top.level.layers["Ground"]


def ground_of(folder, rows, tiles=TILES):
    gids = [[KEYS.get(key, key) for key in row] for row in rows]
    return load(save(folder, tmx(layer(gids), len(gids[0]), len(gids), tiles=tiles)))


@pytest.fixture(scope="module")
def hills(tmp_path_factory):
    rows = [
        "                              ",
        "                              ",
        "    /\\      ab#BA     hH      ",
        "   /##\\/\\ ab#####BA  h##H     ",
        "##############################",
    ]
    return ground_of(tmp_path_factory.mktemp("hills"), rows)


def overlap(ground, rect):
    """How deep the rectangle is in any shape, by separating axes."""
    deepest = 0
    corners = np.array([rect.at(x, y) for x in (0, 1) for y in (0, 1)])
    for cell in ground.find(within=rect.inset(-1)):
        for shape in ground[cell].shapes or [[(0, 0), (8, 0), (8, 8), (0, 8)]]:
            points = np.array(shape) + np.multiply(cell, 8)
            sides = np.roll(points, 1, axis=0) - points
            axes = np.vstack([np.eye(2), sides[:, ::-1] * (1, -1) / np.hypot(*sides.T)[:, None]]).T
            ours = corners @ axes
            theirs = points @ axes
            deepest = max(deepest, np.minimum(ours.max(0) - theirs.min(0), theirs.max(0) - ours.min(0)).min())
    return deepest


@settings(quick, max_examples=12)
@given(
    speed=st.sampled_from([1, 2, 4, 8]) | st.floats(1, 40),
    width=st.sampled_from([4, 8]) | st.floats(0.5, 14),
    fall=st.sampled_from([0.01, 0.25, 30]),
    backwards=st.booleans(),
)
def test_a_body_crosses_hills_at_its_speed_and_never_leaves_the_floor(hills, speed, width, fall, backwards):
    rect = Rect(224 if backwards else 0, 22, width, 10)
    dx = -speed if backwards else speed
    while 0 <= rect.x + dx <= 224:
        moved = hills.move(rect, (dx, fall), shapes=True)
        assert (moved.floor, moved.wall, moved.ceiling) == (True, False, False)
        assert moved.rect.x == pytest.approx(rect.x + dx, abs=1e-5)
        rect = moved.rect
        assert overlap(hills, rect) < 1e-5 < overlap(hills, rect._replace(y=rect.y + 0.001))


NUMBER = st.integers(-24, 24) | st.floats(-40, 40) | st.sampled_from([-1e5, 1e5])


@pytest.fixture(scope="module")
def caves(tmp_path_factory):
    """A closed room of shapes that are turned every way, with its middle free."""
    random = np.random.default_rng(5)
    gids = random.integers(1, 9, (12, 12)) | random.integers(8, size=(12, 12)) << 29
    gids[random.random((12, 12)) < 0.65] = 0
    gids[5:7, 5:7] = 0
    return ground_of(tmp_path_factory.mktemp("caves"), np.pad(gids, 1, constant_values=1).tolist())


@quick
@given(st.lists(st.tuples(NUMBER, NUMBER), min_size=8, max_size=16), st.sampled_from([0.5, 3, 4, 8]))
def test_a_body_never_enters_a_shape_or_leaves_a_closed_room(caves, motions, side):
    rect = Rect(52, 52, side, side)
    for motion in motions:
        rect = caves.move(rect, motion, shapes=True).rect
        assert overlap(caves, rect) < 1e-5
        assert 7.99 < min(rect.x, rect.y) <= max(rect.right, rect.bottom) < 104.01


@pytest.fixture(scope="module")
def blocks(tmp_path_factory):
    gids = (np.random.default_rng(2).random((8, 8)) < 0.3).astype(int)
    gids[3, 3] = 0
    return ground_of(tmp_path_factory.mktemp("blocks"), np.pad(gids, 1, constant_values=1).tolist())


@quick
@given(
    st.lists(st.tuples(st.integers(-12, 12), st.integers(-12, 12)), min_size=8, max_size=16), st.sampled_from([4, 8])
)
def test_whole_cells_stop_it_where_a_plain_move_does(blocks, motions, side):
    rect = Rect(32, 32, side, side)
    for motion in motions:
        plain = blocks.move(rect, motion)
        assert blocks.move(rect, motion, shapes=True).rect == pytest.approx(plain.rect)
        rect = plain.rect


@pytest.mark.parametrize("motion", [(5e-324, 0), (0, -5e-324), (1e-320, 1e-320), (-1e-99, 1e-300)])
@pytest.mark.parametrize("top", [0, 24], ids=["in the air", "on a slope"])
def test_a_motion_that_friction_has_all_but_ended_moves_nothing(hills, motion, top):
    assert hills.move((24, top, 4, 4), motion, shapes=True).rect == pytest.approx((24, top, 4, 4))


def test_it_rests_on_a_slope_and_jumps_off_it(hills):
    landed = hills.move((24, -500, 4, 4), (0, 1e6), shapes=True)
    assert (landed.rect, landed.floor, landed.cells) == (pytest.approx((24, 24, 4, 4)), True, [(3, 3)])
    assert hills.move(landed.rect, (0, 5), shapes=True).rect == pytest.approx(landed.rect)
    jumped = hills.move(landed.rect, (-1, -0.5), shapes=True)
    assert (jumped.rect, jumped.floor) == (pytest.approx((23, 23.5, 4, 4)), False)
    assert hills.move((24, 0, 4, 4), (0, 99)).rect.bottom == 24


@pytest.mark.parametrize("speed", [0.1, 3])
def test_a_steep_slope_is_a_wall_that_it_slides_down(tmp_path, speed):
    ground = ground_of(tmp_path, ["   ", " s#", "###"])
    rect = Rect(8, 12, 4, 4)
    for _ in range(40):
        moved = ground.move(rect, (speed, 0.2), shapes=True)
        rect = moved.rect
    assert (rect, moved.right, moved.floor) == (pytest.approx((9, 12, 4, 4)), True, True)
    assert ground.move((11, 0, 4, 4), (0, 50), shapes=True).rect == pytest.approx(rect)


def test_it_fits_a_passage_of_its_own_height_and_stops_under_a_sloping_ceiling(tmp_path):
    ground = ground_of(tmp_path, ["  #  ", "    c", "#####"])
    moved = ground.move((0, 8, 4, 8), (99, 1), shapes=True)
    assert (moved.rect, moved.right) == ((28, 8, 4, 8), True)


def test_one_way_shapes_stop_only_what_comes_from_above(tmp_path):
    ground = ground_of(tmp_path, ["    r", "-  r ", "#####"])

    def move(rect, motion):
        return ground.move(rect, motion, one_way="ledge", shapes=True).rect[:2]

    assert move((2, 12, 4, 4), (0, -12)) == (2, 0)
    assert move((2, 0, 4, 4), (0, 99)) == (2, 6)
    assert move((10, 8, 4, 8), (-8, 1)) == (2, 8)
    assert move((18, 12, 4, 4), (14, 1)) == pytest.approx((32, 0))
    assert move((36, 12, 4, 4), (-20, 1)) == (16, 12)


@pytest.mark.parametrize("flags", range(8))
def test_shapes_turn_with_their_tile(tmp_path, flags):
    gid = 3 | flags << 29
    expected = np.array([(0, 8), (8, 4), (8, 8)])
    expected = expected[:, ::-1] if gid & DIAGONAL else expected  # in the order that Tiled's manual gives
    expected = np.abs(expected - (8 * bool(gid & FLIP_X), 8 * bool(gid & FLIP_Y)))
    assert np.array(ground_of(tmp_path, [[gid]])[0, 0].shapes).tolist() == [expected.tolist()]


@pytest.mark.parametrize(
    ("objects", "area"),
    [
        (polygon("0,0 2,0 2,6 6,6 6,0 8,0 8,8 0,8"), 40),
        ('<object x="0" y="0" width="8" height="4"><ellipse/></object>', 24.49),
        ('<object x="0" y="0" width="8" height="4"><capsule/></object>', 28.25),
        ('<object x="4" y="0" width="4" height="3" rotation="45"/>', 12),
        ('<object x="4" y="4"><point/></object>', 0),
    ],
)
def test_every_kind_of_object_becomes_convex_shapes(tmp_path, objects, area):
    total = 0
    for shape in ground_of(tmp_path, ["#"], tile(0, objects))[0, 0].shapes:
        x, y = np.transpose(shape)
        total += abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert total == pytest.approx(area, abs=0.01)


def test_a_large_tiles_shapes_reach_beyond_its_cell_in_json_too(tmp_path):
    shapes = {"objects": [{"x": 20, "y": 2, "width": 10, "height": 3}]}
    tileset = {"firstgid": 1, "tiles": [{"id": 0, "image": "tiles.png", "objectgroup": shapes}]}
    ground = {"type": "tilelayer", "name": "Ground", "width": 1, "height": 2, "data": [0, 1], "offsetx": 100}
    level = {"orientation": "orthogonal", "width": 1, "height": 2, "tilewidth": 8, "tileheight": 8}
    path = save(tmp_path, json.dumps(level | {"tilesets": [tileset], "layers": [ground]}), "level.tmj")
    moved = load(path).move((124, -50, 2, 2), (0, 99), shapes=True)
    assert (moved.rect.bottom, moved.cells) == (2, [(0, 1)])


def test_a_damaged_shape_is_named_when_it_is_used(tmp_path):
    ground = ground_of(tmp_path, ["#"], tile(0, polygon("0,0 x,1 2,2")))
    with pytest.raises(AssetError, match=r"level\.tmx.*collision shape"):
        ground.move((0, 0, 1, 1), (1, 1), shapes=True)
