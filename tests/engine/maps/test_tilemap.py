"""Tile maps, and the camera that scrolls over them."""

import numpy as np
import pytest

from engine import Camera, PocketsimError, Rect, TileMap
from simulator.pipeline import pack
from tests.engine.assets.samples import BLUE, GREEN, RED, atlas, flat, noise, put
from tests.engine.assets.stage import picture, stage
from tests.release.pinned import read_lines

TILES = {"a": noise(16, 16, 1, opaque=True), "b": noise(16, 16, 2, opaque=True)}
NAMES = {"a": "a", "b": "b"}


@pytest.fixture
def art(tmp_path):
    for name, pixels in TILES.items():
        put(tmp_path / f"{name}.png", pixels)
    return tmp_path


def scrolling(folder, make_map, **options):
    """A simulator that shows a map through a camera, with the two of them."""
    made = []

    def make():
        tiles = make_map()
        made.extend([tiles, Camera(bounds=tiles.rect)])
        return [draw]

    def draw(canvas):
        with made[1].view(canvas):
            canvas.draw(made[0])

    return stage(folder, make, **options), *made


def test_the_screen_is_the_cameras_part_of_the_whole_map(art):
    rows = np.random.default_rng(0).choice(["a", "b"], (50, 40))
    whole = np.vstack([np.hstack([TILES[key] for key in row]) for row in rows])[..., :3]
    sim, _, camera = scrolling(art, lambda: TileMap(rows, NAMES))
    for point, (left, top) in {(-50, 0): (0, 0), (333.4, 301): (173, 61), (9e3, 9e3): (320, 320)}.items():
        camera.follow(point)
        sim.step()
        assert np.array_equal(sim.screenshot(), whole[top : top + 480, left : left + 320])
    sim.rotate("landscape")
    assert np.array_equal(sim.screenshot(), whole[-320:, -480:])


def test_only_what_is_in_view_is_drawn(art):
    sim, _, camera = scrolling(art, lambda: TileMap(["ab" * 150] * 300, NAMES))
    for place, zoom, count in (((0, 0), 1, 20 * 30), ((2001, 2001), 1, 21 * 31), ((2001, 2001), 2, 11 * 16)):
        camera.follow(place)
        camera.zoom = zoom
        sim.step()
        assert sum(len(batch.primitives) for batch in sim.session.current_frame().passes[-1].batches) == count


@pytest.mark.parametrize("smooth", [False, True])
@pytest.mark.parametrize(("size", "device"), [(None, "iphone"), (320 / 7, "iphone"), (100 / 3, "iphone-4")])
def test_no_seam_opens_and_no_neighbour_bleeds_at_any_zoom(tmp_path, size, smooth, device):
    sheet = flat(32, 32, GREEN)
    sheet[8:24, 8:24] = (255, 0, 0, 128)  # translucent, so that an overlap would show as well as a gap
    put(tmp_path / "sheet.png", sheet)
    atlas(tmp_path / "sheet.json", "sheet.png", wall=(8, 8, 16, 16))
    rows = ["#" * 4000] * 60
    sim, tiles, camera = scrolling(
        tmp_path, lambda: TileMap(rows, {"#": "wall"}, size=size, smooth=smooth), device=device
    )
    for x, y, zoom in np.random.default_rng(0).uniform((0, 0, 0.6), (tiles.rect.width, 900, 2), (12, 3)).tolist():
        camera.x, camera.y, camera.zoom = x, y, zoom
        sim.step()
        assert (sim.screenshot() == (128, 0, 0)).all()


def test_a_large_picture_reaches_into_view_and_overlaps_in_reading_order(tmp_path):
    put(tmp_path / "grass.png", flat(16, 16, GREEN))
    put(tmp_path / "tree.png", flat(40, 40, BLUE))

    def make():
        tiles = TileMap(["T  ", "  g"], {"g": "grass", "T": "tree"})
        return [lambda canvas: shifted(canvas, tiles)]

    def shifted(canvas, tiles):
        with canvas.transform(-20, -20):
            canvas.draw(tiles)

    loose = picture(tmp_path, make)
    assert [tuple(loose[0, x]) for x in (0, 15)] == [BLUE[:3], GREEN[:3]]
    pack(tmp_path)
    assert np.array_equal(picture(tmp_path, make), loose)


def test_cells_are_read_found_and_changed(art):
    text = "\ufeff\r\n    ab\r\n    b P\r\n"
    sim = stage(art, lambda: [TileMap(text, NAMES | {"P": None})])
    (tiles,) = sim.top.things
    assert (tiles.columns, tiles.rows, tiles.rect) == (3, 2, Rect(0, 0, 48, 32))
    assert [tiles.at(point) for point in ((15.9, 0), (16, 0), (20, 20), (40, 0), (-1, 0))] == ["a", "b", *[None] * 3]
    assert (tiles.find("b"), tiles.center(*tiles.find("P"))) == ([(1, 0), (0, 1)], (40, 24))
    sim.step()
    tiles[0, 0], tiles[1, 1] = None, "a"
    sim.step()
    assert not sim.screenshot()[:16, :16].any()
    assert np.array_equal(sim.screenshot()[16:32, 16:32], TILES["a"][..., :3])


def test_a_recording_notices_other_cells_pictures_or_sizes(art):
    def recording(*arguments, **options):
        sim = stage(art, lambda: [TileMap(*arguments, **options)])
        sim.step()
        lines = read_lines(sim.save_recording(art / "run.jsonl", overwrite=True))
        return lines[-1]["checks"]

    others = recording("ba", NAMES), recording("ab", {"a": "b", "b": "a"}), recording("ab", NAMES, size=17)
    assert recording("ab", NAMES) == recording("ab", NAMES) not in others


def test_retina_tiles_keep_their_size_in_points(art):
    put(art / "a@2x.png", flat(32, 32, RED))
    screen = picture(art, lambda: [TileMap("aa", NAMES)], device="iphone-4")
    assert (screen[:32, :64] == RED[:3]).all() and screen.any(axis=2).sum() == 32 * 64


def test_a_camera_turns_touches_into_the_world_and_centres_a_small_one(art):
    sim, _, camera = scrolling(art, lambda: TileMap(["a" * 100] * 5, NAMES))
    camera.zoom = 2
    camera.follow((1000, 0), 0.5)
    assert camera.rect == Rect(420, -80, 160, 240)
    assert (camera.to_world((160, 240)), camera.to_screen((500, 40))) == ((500, 40), (160, 240))
    camera.zoom = 0
    with pytest.raises(PocketsimError, match="zoom is 0"):
        sim.step()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: TileMap("ab\nax", NAMES), "'x' at column 1, row 1"),
        (lambda: TileMap("a", {"a": None}), "at least one picture"),
        (lambda: TileMap("a", ["a"]), "each key's picture"),
        (lambda: TileMap("a", NAMES, size=-1), "size is -1"),
        (lambda: TileMap("a", NAMES)[0.5, 0], "two whole numbers"),
        (lambda: TileMap("a", NAMES).__setitem__((1, 0), "a"), "outside this map of 1×1"),
    ],
)
def test_mistakes_name_the_mend(art, make, message):
    with pytest.raises(PocketsimError, match=message):
        stage(art, make)


def test_a_rectangle_slides_along_solid_cells_at_any_speed(art):
    tiles = stage(art, lambda: [TileMap(["   a", " b  ", "aaaa"], NAMES)]).top.things[0]
    moved = tiles.move((0, 0, 8, 8), (4, 5000))
    assert (moved.rect, moved.floor, moved.wall) == ((4, 24, 8, 8), True, False)
    assert tiles.move((0, 20, 8, 8), (30, 0)).rect.x == 8
    assert tiles.move((0, 20, 8, 8), (30, 0), solid="a").rect.x == 30
    assert tiles.move((20, 24, 8, 8), (0, -24), one_way="b").rect.y == 0
    assert tiles.move((20, 0, 8, 8), (0, 24), one_way="b").rect.y == 8
    with pytest.raises(PocketsimError, match="'z' is not one of this map's tiles"):
        tiles.move((0, 0, 8, 8), (1, 1), solid="z")


@pytest.mark.parametrize(
    ("text", "rows", "first"),
    [
        ("   \n   \na a\naaa", 4, (0, 2)),
        ("\n       \n    a a\n       \n    ", 3, (0, 1)),
        (" \r\n    a a\r\n\r\n    aaa\r\n\r\n", 3, (0, 0)),
        ("\na a\n        ", 1, (0, 0)),
    ],
)
def test_a_row_of_spaces_counts_and_the_blank_lines_around_a_map_do_not(art, text, rows, first):
    tiles = stage(art, lambda: [TileMap(text, NAMES)]).top.things[0]
    assert (tiles.rows, tiles.columns, tiles.find("a")[0]) == (rows, 3, first)
