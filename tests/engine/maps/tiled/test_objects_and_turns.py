"""Whatever loads is drawn, and lies where Tiled puts it."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import AssetError, Sprite, load_map
from simulator.device.profile import load_profile
from simulator.pipeline.map_drawing import drawing_problems
from tests.engine.assets.stage import picture
from tests.engine.maps.tiled.maps import TILESET, attributes, layer, photograph, save, tmx

ACROSS = {"left": 0, "justify": 0, "center": 50, "right": 100}
DOWN = {"top": 0, "center": 50, "bottom": 100}


@pytest.mark.parametrize("halign", ACROSS)
@pytest.mark.parametrize("valign", DOWN)
def test_text_is_drawn_in_every_alignment(tmp_path, halign, valign):
    text = f'<text color="#ffffff" halign="{halign}" valign="{valign}">H</text>'
    path = save(tmp_path, tmx(f'<objectgroup><object width="100" height="100">{text}</object></objectgroup>'))
    rows, columns = np.nonzero(picture(tmp_path, lambda: [load_map(path)])[..., 0])
    assert (columns.mean(), rows.mean()) == pytest.approx((ACROSS[halign], DOWN[valign]), abs=14)


NUMBERS = st.sampled_from([None, None, 0, 1e-320, 0.01, -5, 8, 300, -8_000_000, 8_000_000])
SHAPES = [
    "",
    "<point/>",
    "<ellipse/>",
    '<polygon points=""/>',
    '<polygon points="0,0 0,0"/>',
    '<polyline points="1,1"/>',
]
TEXTS = [
    "<text/>",
    '<text wrap="1" pixelsize="9999" valign="center">a b\n\tc</text>',
    '<text halign="x">\u202e😀</text>',
]


@settings(max_examples=150)
@given(
    numbers=st.fixed_dictionaries(dict.fromkeys(["x", "y", "width", "height", "rotation", "opacity"], NUMBERS)),
    gid=st.sampled_from([None, None, 1, 0xE0000001]),
    shape=st.sampled_from(SHAPES + TEXTS * 2),
    offset=NUMBERS,
    orientation=st.sampled_from(["orthogonal", "isometric"]),
)
def test_any_object_that_loads_is_drawn(tmp_path_factory, numbers, gid, shape, offset, orientation):
    folder = tmp_path_factory.mktemp("map")
    thing = f"<object {attributes(gid=gid, **numbers)}>{shape}</object>"
    path = save(
        folder, tmx(f"<objectgroup {attributes(offsetx=offset)}>{thing}</objectgroup>", orientation=orientation)
    )
    try:
        assert drawing_problems(path, folder, load_profile("iphone")) == []
    except AssetError as error:
        assert "the limit is ±8,388,608" in str(error)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (0x0, (0, False, False)), (0x8, (0, True, False)), (0x4, (0, False, True)), (0xC, (0, True, True)),
        (0xA, (90, False, False)), (0x6, (270, False, False)), (0x2, (90, False, True)), (0xE, (90, True, False)),
    ],
)  # fmt: skip
def test_a_sprite_made_of_a_tile_looks_like_its_cell(tmp_path, flags, expected):
    path = save(tmp_path, tmx(layer([[flags << 28 | 1]]), 1, 1))

    def make():
        level = load_map(path)
        tile = level.layers["Ground"][0, 0]
        assert (tile.rotation, tile.flip_x, tile.flip_y) == expected
        return [level, Sprite(tile.image, 12, 4, rotation=tile.rotation, flip_x=tile.flip_x, flip_y=tile.flip_y)]

    screen = picture(tmp_path, make)
    assert np.array_equal(screen[:8, :8], screen[:8, 8:16])


def test_a_hexagon_turns_by_sixths(tmp_path):
    path = save(tmp_path, tmx(layer([[0x20000001, 0x10000001, 0x30000001]]), 3, 1, orientation="hexagonal"))
    ground = load_map(path).layers["Ground"]
    assert [ground[column, 0].rotation for column in range(3)] == [60, 120, 180]


@pytest.mark.parametrize(("height", "side", "top", "drawn_height"), [(35, 17, 520, 35), (32, 15, 460, 31)])
def test_hexagons_of_odd_sizes_lie_as_in_current_tiled(tmp_path, height, side, top, drawn_height):
    options = {"orientation": "hexagonal", "tilewidth": 32, "tileheight": height, "hexsidelength": side}
    level = load_map(save(tmp_path, tmx("", 1, 21, **options)))
    assert level.center((0, 20)).y == top + drawn_height / 2
    assert level.cell(level.center((0, 20))) == (0, 20)


def test_an_object_layers_offset_moves_only_its_objects(tmp_path):
    things = '<objectgroup offsetx="-5" offsety="-7"><object name="a" x="8" y="8"/></objectgroup>'
    path = save(tmp_path, tmx(layer([[1, 2], [3, 4]]) + things))
    level = load_map(path)
    assert (level.rect, level.center((0, 0)), level.find("a").position) == ((0, 0, 16, 16), (4, 4), (3, 1))
    assert photograph(path).shape == (16, 16, 3)


def test_lists_within_a_class_are_the_same_in_json_and_tmx(tmp_path):
    items = '<item type="int" value="1"/><item type="color" value="#ffff0000"/>'
    member = f'<properties><property name="drops" type="list">{items}</property></properties>'
    in_tmx = tmx(f'<properties><property name="loot" type="class">{member}</property></properties>', tilesets=TILESET)
    drops = [{"type": "int", "value": 1}, {"type": "color", "value": "#ffff0000"}]
    in_json = {"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": []}
    in_json["properties"] = [{"name": "loot", "type": "class", "value": {"drops": drops}}]
    for path in (save(tmp_path, in_tmx), save(tmp_path, json.dumps(in_json), "level.tmj")):
        assert load_map(path).properties == {"loot": {"drops": [1, (255, 0, 0, 255)]}}
