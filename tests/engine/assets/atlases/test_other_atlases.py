"""Several pages, polygons, pivots, durations, libGDX's format, and formats that are not read."""

import json
import plistlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import CollisionMap, Sprite, load_atlas
from engine.assets.library import AssetLibrary
from engine.errors import AssetError, PocketsimWarning
from simulator.pipeline import pack
from tests.engine.assets.samples import BLUE, CLEAR, GREEN, RED, flat, hero, noise, put
from tests.engine.assets.stage import picture, stage
from tests.engine.assets.test_fuzz import mutated, try_atlas

OLDER = """
first.png
size: 16,8
format: RGBA8888
filter: Linear,Linear
repeat: none
hero/up
  rotate: false
  xy: 2, 1
  size: 4, 3
  orig: 10, 8
  offset: 1, 3
  index: -1

second.png
format: RGBA8888
walk
  rotate: true
  xy: 1, 2
  size: 4, 3
  orig: 10, 8
  offset: 1, 3
  index: 2
"""
NEWER = "first.png\r\nsize:16,8\r\nhero/up\r\nbounds:2,1,4,3\r\noffsets:1,3,10,8\r\n\r\n"
NEWER += "second.png\r\nsize:8,8\r\nwalk\r\nindex:2\r\nbounds:1,2,4,3\r\noffsets:1,3,10,8\r\nrotate:90\r\n"


def area(x, y, w, h):
    return {"x": x, "y": y, "w": w, "h": h}


@pytest.mark.parametrize(
    ("text", "turns"),
    [(OLDER, 1), (NEWER, 1), (NEWER.replace(":90", ":180"), 2), (NEWER.replace(":90", ":270"), 3)],
    ids=["older", "newer", "180", "270"],
)
def test_libgdx_and_spine(tmp_path, text, turns):
    whole, first = hero()
    second, stored = flat(8, 8, GREEN), np.rot90(whole[2:5, 1:5], turns)
    second[2:, 1:][: stored.shape[0], : stored.shape[1]] = stored
    put(tmp_path / "first.png", first)
    put(tmp_path / "second.png", second)
    frames = load_atlas(put(tmp_path / "kit.atlas", text))
    assert list(frames) == ["hero/up", "walk_2"]
    assert all(np.array_equal(frame.pixels, whole) for frame in frames.values())
    put(tmp_path / "loose.png", whole)
    drawn = [picture(tmp_path, lambda name=name: [Sprite(name, 20, 20)]) for name in ("loose", "kit/walk_2")]
    assert np.array_equal(*drawn)


@pytest.mark.parametrize("text", [OLDER, NEWER], ids=["older", "newer"])
@given(st.data())
def test_a_changed_libgdx_atlas_loads_or_is_refused(tmp_path_factory, text, data):
    folder = tmp_path_factory.getbasetemp() / "libgdx"
    for name in ("first.png", "second.png"):
        put(folder / name, noise(16, 8))
    try_atlas(folder, data.draw(mutated(text.encode())))


def test_a_game_is_charged_only_for_the_pages_that_it_uses(tmp_path):
    textures = []
    for index, (name, colour) in enumerate({"ruby": RED, "jade": GREEN}.items()):
        put(tmp_path / f"gems-{index}.png", flat(8 << index, 8, colour))
        textures.append({"image": f"old{index}.png", "frames": [{"filename": name, "frame": area(0, 0, 4, 4)}]})
    frames = load_atlas(put(tmp_path / "gems.json", json.dumps({"textures": textures, "meta": {}})))
    assert {name: tuple(frame.pixels[0, 0]) for name, frame in frames.items()} == {"ruby": RED, "jade": GREEN}
    with stage(tmp_path, lambda: [Sprite("jade")]) as sim:
        sim.step()
        assert sim.texture_bytes == 16 * 8 * 4


def wedges(folder, kind, side=32):
    """Two triangles that share one rectangle. The lower is stored turned."""
    rows, columns = np.mgrid[:32, :32]
    sheet = flat(side, 32, CLEAR)
    sheet[:, :32][rows + columns < 26], sheet[:, :32][rows + columns > 36] = RED, GREEN
    put(folder / "wedges.png", sheet)
    outlines = {"upper": [[0, 0], [30, 0], [0, 30]], "lower": [[32, 32], [2, 32], [32, 2]]}
    if kind == "json":
        shared = {"frame": area(0, 0, 32, 32), "triangles": [[0, 1, 2]]}
        frames = {name: shared | {"verticesUV": uv, "rotated": name == "lower"} for name, uv in outlines.items()}
        return put(folder / "wedges.json", json.dumps({"frames": frames}))
    shared = {"textureRect": "{{0,0},{32,32}}", "triangles": "0 1 2"}
    frames = {
        name: shared | {"verticesUV": " ".join(map(str, np.ravel(uv))), "textureRotated": name == "lower"}
        for name, uv in outlines.items()
    }
    return put(folder / "wedges.plist", plistlib.dumps({"frames": frames}))


@pytest.mark.parametrize("kind", ["plist", "json"])
def test_polygon_packed_frames_hold_nothing_of_each_other(tmp_path, kind):
    frames = load_atlas(wedges(tmp_path, kind))
    for name, colour in (("upper", RED), ("lower", GREEN)):
        assert set(map(tuple, frames[name].pixels.reshape(-1, 4).tolist())) == {colour, CLEAR}
        assert CollisionMap.from_image(frames[name]).count == 351
    assert tuple(frames["lower"].pixels[0, 31]) == GREEN
    with stage(tmp_path, lambda: [Sprite("upper", 16, 16), Sprite("lower", 100, 100)]) as sim:
        sim.step()
        assert not sim.screenshot()[:32, :32, 1].any() and sim.texture_bytes == 32 * 32 * 4
    put(tmp_path / "wedges.mask.png", flat(32, 32, (255,) * 4))
    assert CollisionMap.from_image(load_atlas(tmp_path / f"wedges.{kind}")["upper"]).count == 465


def test_repacking_keeps_polygons_apart(tmp_path):
    before = load_atlas(wedges(tmp_path, "json", side=1100))["lower"].pixels
    pack(tmp_path)
    after = AssetLibrary(tmp_path).frame("lower")
    assert after.image.path.parent.name == "packed" and np.array_equal(after.pixels, before)


SLICE = {"keys": [{"frame": 0, "bounds": area(1, 2, 2, 2), "pivot": {"x": 1, "y": 6}}]}
ONE = {"frame": area(0, 0, 8, 8)}
PIVOTS = {
    "texturepacker": json.dumps({"frames": {"a2": ONE | {"pivot": {"x": 0.25, "y": 1}}}}),
    "pixi": json.dumps({"frames": {"a2": ONE | {"anchor": {"x": 0.25, "y": 1}}}}),
    "aseprite": json.dumps({"frames": {"a1": ONE, "a2": ONE}, "meta": {"slices": [SLICE]}}),
    "cocos2d": plistlib.dumps({"frames": {"a2": {"frame": "{{0,0},{8,8}}", "anchor": "{0.25,0}"}}}),
    "animate": """<TextureAtlas><SubTexture name="a1" x="0" y="0" width="8" height="8" pivotX="2" pivotY="8"/>
        <SubTexture name="a2" x="0" y="0" width="8" height="8"/></TextureAtlas>""",
}


@pytest.mark.parametrize("tool", PIVOTS)
def test_pivots_are_fractions_from_the_top_left(tmp_path, tool):
    put(tmp_path / "sheet.png", flat(8, 8))
    assert load_atlas(put(tmp_path / "sheet.json", PIVOTS[tool]))["a2"].pivot == (0.25, 1)


def test_pivots_and_durations_survive_repacking_and_bad_ones_are_ignored(tmp_path):
    put(tmp_path / "sheet.png", flat(1100, 8, BLUE))
    frames = {"a": ONE | {"duration": 250, "pivot": {"x": 0, "y": 1}}, "b": ONE | {"duration": "x", "pivot": 3}}
    put(tmp_path / "sheet.json", json.dumps({"frames": frames}))
    with pytest.warns(PocketsimWarning, match="the pivot 3"):
        pack(tmp_path)
    found = [AssetLibrary(tmp_path).frame(name) for name in "ab"]
    assert [(frame.pivot, frame.duration) for frame in found] == [((0, 1), 0.25), (None, None)]


UNSUPPORTED = {
    "a SpriteKit atlas": plistlib.dumps({"images": [{"path": "a.png", "subimages": []}]}),
    "an EaselJS sprite sheet": '{"images": ["a.png"], "frames": [[0, 0, 4, 4]]}',
    "an Egret atlas": '{"file": "a.png", "frames": {"a": {"x": 0, "y": 0, "w": 4, "h": 4}}}',
    "an old-style text plist": "{ frames = { }; }",
    "a DragonBones atlas": '{"imagePath": "a.png", "SubTexture": []}',
    "an Adobe Animate texture atlas": '{"ATLAS": {"SPRITES": []}, "meta": {}}',
    "TexturePacker's generic XML": '<TextureAtlas><sprite n="a"/></TextureAtlas>',
    "TexturePacker's sheet for Unity": "#\n:format=40300\n:texture=a.png\n",
}


@pytest.mark.parametrize("format", UNSUPPORTED)
def test_another_tools_atlas_is_named(tmp_path, format):
    path = put(tmp_path / "sheet.json", UNSUPPORTED[format])
    with pytest.raises(AssetError, match=f"is {format}, which is not supported"):
        load_atlas(path)
    index = AssetLibrary(tmp_path).atlases
    assert index.read(path) is None and path in index.broken


def test_a_games_own_data_with_frames_is_no_atlas(tmp_path):
    path = put(tmp_path / "moves.json", '{"frames": {"idle": [1, 2], "run": {"speed": 3}}}')
    index = AssetLibrary(tmp_path).atlases
    assert index.read(path) is None and not index.broken


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"frames": {"a": ONE | {"pivot": "n/a"}}}),
        json.dumps({"frames": {"a": ONE | {"pivot": {"x": "n/a", "y": 1}}}}),
        plistlib.dumps({"frames": {"a": {"frame": "{{0,0},{8,8}}", "anchor": "n/a"}}}),
        '<TextureAtlas><SubTexture name="a" x="0" y="0" width="8" height="8" pivotX="n/a" pivotY="8"/></TextureAtlas>',
    ],
)
def test_a_pivot_that_is_not_numbers_gives_a_warning(tmp_path, text):
    put(tmp_path / "sheet.png", flat(8, 8, BLUE))
    with pytest.warns(PocketsimWarning, match=r"sheet\.json gives the frame 'a' the pivot .*n/a"):
        assert load_atlas(put(tmp_path / "sheet.json", text))["a"].pivot is None
