import base64
import gzip
import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Camera, Rect, Sprite, load_map
from engine.errors import AssetError, InvalidValueError, PocketsimWarning, UsageError
from simulator import HardwareLimitError
from tests.engine.assets.samples import BLUE, GREEN, RED, encoded, flat, put
from tests.engine.assets.stage import picture, stage
from tests.engine.maps.tiled.maps import (
    FLIP_X,
    TILES,
    TILESET,
    chunked_layer,
    encoded_cells,
    layer,
    save,
    tile_pixels,
    tmx,
    viewing,
)

CELLS = [[1, 0], [6, 3 | FLIP_X]]
TYPED = '<tile id="0" type="wall"/><tile id="1" class="coin"><properties><property name="worth" type="int" value="5"/></properties></tile>'  # noqa: E501


def numbers(tiles, width=2, height=2):
    return [[(tile.gid if (tile := tiles[x, y]) else 0) for x in range(width)] for y in range(height)]


def shown(sim):
    sim.step()
    return sim.screenshot()[..., :3]


@pytest.mark.parametrize(
    "form", [(None, None), ("csv", None), ("base64", None), ("base64", "zlib"), ("base64", "gzip")]
)
def test_every_encoding(tmp_path, form):
    assert numbers(load_map(save(tmp_path, tmx(layer(CELLS, "Ground", *form)))).layers["Ground"]) == CELLS


def test_zstd_is_read_where_python_has_it(tmp_path):
    raw = np.array(CELLS, "<u4").tobytes()
    frame = b"\x28\xb5\x2f\xfd\x20\x10" + (len(raw) << 3 | 1).to_bytes(3, "little") + raw
    data = f'<data encoding="base64" compression="zstd">{base64.b64encode(frame).decode()}</data>'
    path = save(tmp_path, tmx(f'<layer name="Ground">{data}</layer>'))
    if sys.version_info >= (3, 14):
        assert numbers(load_map(path).layers["Ground"]) == CELLS
    else:
        with pytest.raises(AssetError, match=r"level\.tmx .*'Ground' with zstd.*3\.14.*Tile Layer Format"):
            load_map(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_map_as_editors_save_it(tmp_path, encoding):
    text = tmx(layer(CELLS, "Forêt")).replace("\n", "\r\n").replace('"tiles.png"', '"C:\\Users\\art\\tiles.png"')
    assert numbers(load_map(save(tmp_path, text.encode(encoding))).layers["Forêt"]) == CELLS


def test_a_gzipped_map_with_the_first_tileds_doctype(tmp_path):
    text = tmx(layer(CELLS)).replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map')
    assert numbers(load_map(save(tmp_path, gzip.compress(text.encode()), "level.tmx.gz")).layers["Ground"]) == CELLS


def test_json_from_before_tiled_1_2(tmp_path):
    tileset = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "tiles.png", "tiles": {"0": {"type": "wall"}}}
    tileset |= {"tileproperties": {"5": {"depth": 3}}, "tilepropertytypes": {"5": {"depth": "int"}}}
    layers = [{"type": "tilelayer", "name": "A", "width": 2, "height": 2, "data": np.ravel(CELLS).tolist()}]
    tree = {"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8, "tilesets": [tileset], "layers": layers}
    tree |= {"properties": {"sky": "#ff102030"}, "propertytypes": {"sky": "color"}}
    level = load_map(save(tmp_path, json.dumps(tree), "level.json"))
    assert level.properties == {"sky": (16, 32, 48, 255)}
    assert (level.layers["A"][0, 0].type, level.layers["A"][0, 1].properties) == ("wall", {"depth": 3})


def test_typed_properties(tmp_path):
    properties = """<properties>
        <property name="old" value="12"/><property name="lives" type="int" value="-3"/>
        <property name="gravity" type="float" value="9.5"/><property name="dark" type="bool" value="false"/>
        <property name="fog" type="color" value="#80ff0000"/><property name="unset" type="color" value=""/>
        <property name="next" type="file" value="two.tmx"/><property name="door" type="object" value="7"/>
        <property name="story">one\ntwo</property>
        <property name="boss" type="class"><properties><property name="hp" type="int" value="9"/></properties>
        </property>
        <property name="waves" type="list"><item type="int" value="1"/><item value="x"/></property>
    </properties>"""
    assert load_map(save(tmp_path, tmx(properties))).properties == {
        "old": "12", "lives": -3, "gravity": 9.5, "dark": False, "fog": (255, 0, 0, 128), "unset": None,
        "next": "two.tmx", "door": 7, "story": "one\ntwo", "boss": {"hp": 9}, "waves": [1, "x"],
    }  # fmt: skip


def test_objects_are_in_the_maps_coordinates(tmp_path):
    objects = """<group offsetx="100"><objectgroup name="Things" offsety="50">
        <object id="1" name="start" type="spawn" x="3" y="4"><point/></object>
        <object id="2" class="zone" x="10" y="10" width="6" height="2" rotation="90"/>
        <object id="3" name="path" x="5" y="5"><polyline points="0,0 4,-3"/></object>
        <object id="4" gid="2" x="16" y="16"/>
    </objectgroup></group>"""
    level = load_map(save(tmp_path, tmx(objects, tiles=TYPED)))
    start, zone, path, coin = level.objects
    assert (start.shape, start.rect, start.points) == ("point", (103, 54, 0, 0), [])
    assert (zone.type, zone.rect) == ("zone", (108, 60, 2, 6))
    assert (path.points, path.rect) == ([(105, 55), (109, 52)], (105, 52, 4, 3))
    assert (coin.type, coin.rect, coin.properties) == ("coin", (116, 58, 8, 8), {"worth": 5})
    assert [level.find("start"), level.find("zone"), level.find(3), *level.find_all("coin")] == level.objects
    with pytest.raises(InvalidValueError, match=r"no object 'strat'\. Did you mean 'start'"):
        level.find("strat")
    with pytest.raises(KeyError, match=r"no layer 'things'\. Did you mean 'Things'"):
        level.layers["things"]


@pytest.mark.parametrize("suffix", ["tx", "tj"])
def test_an_object_overrides_its_template(tmp_path, suffix):
    put(tmp_path / "sets/a.tsx", TILESET.format("").replace("tiles.png", "../tiles.png"))
    shared = {"name": "bat", "type": "enemy", "gid": 3, "width": 8, "height": 8}
    properties = [{"name": name, "type": "int", "value": 1} for name in ("hp", "speed")]
    tileset = {"firstgid": 1, "source": "../sets/a.tsx"}
    put(tmp_path / "kinds/bat.tj", json.dumps({"object": shared | {"properties": properties}, "tileset": tileset}))
    put(
        tmp_path / "kinds/bat.tx",
        """<template><tileset firstgid="1" source="../sets/a.tsx"/>
        <object name="bat" type="enemy" gid="3" width="8" height="8"><properties>
        <property name="hp" type="int" value="1"/><property name="speed" type="int" value="1"/>
        </properties></object></template>""",
    )
    own = '<properties><property name="hp" type="int" value="7"/></properties>'
    body = f'<objectgroup><object template="kinds/bat.{suffix}" x="2" y="20" width="16">{own}</object></objectgroup>'
    (bat,) = load_map(save(tmp_path, tmx(body, tilesets='<tileset firstgid="40" source="sets/a.tsx"/>'))).objects
    assert (bat.name, bat.type, bat.rect, bat.properties) == ("bat", "enemy", (2, 12, 16, 8), {"hp": 7, "speed": 1})
    assert bat.tile.gid == 42 and np.array_equal(bat.tile.image.pixels[..., :3], tile_pixels(3))


def test_cells_can_be_read_found_and_set(tmp_path):
    with viewing(save(tmp_path, tmx(layer([[1, 2], [0, 2 | FLIP_X]]), tiles=TYPED)), "level") as sim:
        before, level = shown(sim), sim.top.map
        ground = level.layers["Ground"]
        assert ground.find("coin") == ground.find("worth") == ground.find(ground[1, 0]) == [(1, 0), (1, 1)]
        assert ground.find(within=(7, 0, 1, 8)) == [(0, 0)] and ground.at((9, 9)).flip_x and ground[-1, 99] is None
        ground[1, 0], ground[0, 1], ground[0, 0] = None, level.tile("coin"), level.tile("ground", 7)
        after = shown(sim)
        assert before[:8, 8:16].any() and not after[:8, 8:16].any()
        assert np.array_equal(after[:16, :8], np.vstack([tile_pixels(8), tile_pixels(2)]))
        for cell, tile, message in (((2, 0), 1, "outside this map of 2×2"), ((0, 0), 9, "not a tile of this map")):
            with pytest.raises(InvalidValueError, match=message):
                ground[cell] = tile
        with pytest.raises(UsageError, match="whole numbers"):
            ground[0.5, 1]
        assert numbers(load_map("level").layers["Ground"])[0] == [1, 2]


@given(
    st.sampled_from(["orthogonal", "isometric", "staggered", "hexagonal"]), st.sampled_from("xy"),
    st.sampled_from(["odd", "even"]), st.tuples(st.integers(-9, 9), st.integers(-9, 9)),
)  # fmt: skip
def test_a_cell_holds_the_points_near_its_centre(tmp_path_factory, orientation, axis, index, cell):
    settings = {"orientation": orientation, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 4}
    level = load_map(save(tmp_path_factory.getbasetemp() / "cells", tmx(layer(CELLS, offsetx=-5), **settings)))
    for grid in (level, level.layers["Ground"]):
        for near in ((0, 0), (3.5, 0), (-3.5, 0), (0, 3.5), (0, -3.5), (1.9, 1.9), (-1.9, -1.9)):
            assert grid.cell(grid.center(cell) + near) == cell


@given(st.tuples(*[st.integers(-20, 120)] * 2, *[st.integers(1, 120)] * 2))
def test_find_within_gives_the_cells_that_a_rectangle_overlaps(tmp_path_factory, rect):
    gids = np.arange(144).reshape(12, 12) % 5
    level = load_map(save(tmp_path_factory.getbasetemp() / "find", tmx(layer(gids, offsetx=3), 12, 12, tiles=TYPED)))
    ground = level.layers["Ground"]
    expected = [cell for cell in ground.find("coin") if Rect.around(ground.center(cell), 8, 8).overlaps(rect)]
    assert ground.find("coin", within=rect) == expected


def test_a_rectangle_moves_through_the_tiles_that_are_not_solid(tmp_path):
    level = load_map(save(tmp_path, tmx(layer([[0], [2], [0], [1]], offsety=-4), 1, 4, tiles=TYPED)))
    ground, box = level.layers["Ground"], (1, 0, 4, 4)
    assert ground.move(box, (0, 999)).rect.bottom == 8
    assert ground.move(box, (0, 999), solid="wall").rect.bottom == 24
    assert ground.move((1, 18, 4, 4), (0, -18), one_way="coin").rect.top == 0
    assert ground.move(box, (0, 999), solid="wall", one_way="coin").cells == [(0, 1)]
    with pytest.raises(UsageError, match="orthogonal"):
        load_map(save(tmp_path, tmx(layer(CELLS), orientation="isometric"))).layers["Ground"].move(box, (1, 1))


def test_animated_tiles_and_objects_follow_the_layers_clock(tmp_path):
    animation = (
        '<tile id="0"><animation><frame tileid="1" duration="100"/><frame tileid="2" duration="50"/></animation></tile>'
    )
    body = layer([[1]]) + '<objectgroup><object gid="1" x="8" y="8"/></objectgroup>'
    with viewing(save(tmp_path, tmx(body, 1, 1, tiles=animation))) as sim:
        for gid in [2] * 5 + [3] * 3 + [2] * 2:
            assert np.array_equal(shown(sim)[:8, :16], np.hstack([tile_pixels(gid)] * 2))


def test_parallax_applies_under_a_camera(tmp_path):
    body = f'<group parallaxx="0.5">{layer([[1]], parallaxy=0)}</group>'
    path = save(tmp_path, tmx(body, 1, 1, parallaxoriginx=160, parallaxoriginy=240))

    def through_a_camera():
        level, camera = load_map(path), Camera(160 - 40, 240 - 30)

        def draw(canvas):
            with camera.view(canvas):
                canvas.draw(level)

        return [draw]

    assert np.array_equal(picture(tmp_path, through_a_camera)[:8, 20:28, :3], tile_pixels(1))


def test_image_layers_repeat_and_are_tinted(tmp_path):
    put(tmp_path / "sky.png", flat(6, 4, (200, 200, 200, 255)))
    body = '<imagelayer repeatx="1" offsetx="3" offsety="2" tintcolor="#ff8000"><image source="sky.png"/></imagelayer>'
    with viewing(save(tmp_path, tmx(body))) as sim:
        screen = shown(sim)
    assert (screen[2:6] == (200, 100, 0)).all() and not screen[6:].any() and not screen[:2].any()


def test_tiles_cut_from_an_image_or_fitted_to_the_cell_or_embedded(tmp_path):
    embedded = base64.b64encode(encoded(flat(16, 32, GREEN))).decode()
    tilesets = f"""<tileset firstgid="1" tilerendersize="grid" fillmode="preserve-aspect-fit">
        <tile id="0" x="8" y="8" width="8" height="8"><image source="tiles.png"/></tile>
        <tile id="1"><image format="png"><data encoding="base64">{embedded}</data></image></tile></tileset>"""
    with viewing(save(tmp_path, tmx(layer([[1, 2]]), 2, 1, tilesets))) as sim:
        screen = shown(sim)
    assert np.array_equal(screen[:8, :8], tile_pixels(6))
    assert screen[4, 8:17, 1].tolist() == [0, 0, 255, 255, 255, 255, 0, 0, 0]


def test_text_objects_are_drawn_and_any_object_can_be_hidden(tmp_path):
    body = """<objectgroup><object x="0" y="20" width="90" height="20"><text color="#ffffff">Keep out</text></object>
        <object name="key" gid="1" x="0" y="8"/></objectgroup>"""
    with viewing(save(tmp_path, tmx(body))) as sim:
        assert shown(sim)[:8].any() and sim.texts == ["Keep out"]
        sim.top.map.find("key").visible = False
        assert not shown(sim)[:8].any()


@pytest.mark.parametrize(("size", "colour"), [((64, 32), BLUE), ((62, 32), RED)], ids=["same layout", "other layout"])
def test_a_retina_device_takes_a_tileset_of_twice_the_size(tmp_path, size, colour):
    path = save(tmp_path, tmx(layer([[8]]), 1, 1))
    put(tmp_path / "tiles.png", flat(32, 16, RED))
    put(tmp_path / "tiles-hd.png", flat(*size, BLUE))
    with viewing(path, device="iphone-4") as sim:
        screen = shown(sim)
    assert (screen[:16, :16] == colour[:3]).all() and not screen[16:].any()


def test_a_tileset_is_one_texture_within_the_devices_limits(tmp_path):
    path = save(tmp_path, tmx(layer(CELLS)))
    with stage(tmp_path, lambda: [load_map("level"), load_map(path), Sprite("tiles")]) as sim:
        sim.step()
        assert sim.texture_bytes == TILES.nbytes
        assert {path, tmp_path / "tiles.png"} <= sim.session.device.runtime.library.used
    put(tmp_path / "tiles.png", flat(2048, 8))
    with pytest.raises(HardwareLimitError, match=r"tiles\.png is 2048×8"):
        viewing(path).step()


def test_a_frame_holds_as_much_of_a_huge_map_as_of_a_small_one(tmp_path):
    def quads(side, far):
        chunks = {(0, 0): [[1] * side] * side, (far, far): [[2]]}
        things = "".join(
            f'<object gid="1" x="{x * 64}" y="{y * 64}"/>' for x in range(side // 4) for y in range(side // 4)
        )
        with viewing(
            save(tmp_path, tmx(f"{chunked_layer(chunks)}<objectgroup>{things}</objectgroup>", infinite=1))
        ) as sim:
            sim.step()
            return sum(len(batch.primitives) for batch in sim.session.current_frame().passes[-1].batches)

    assert quads(84, 100) == quads(200, 500_000) < 6000


def test_an_infinite_map_keeps_tileds_numbers_for_its_cells(tmp_path):
    level = load_map(save(tmp_path, tmx(chunked_layer({(-2, -17): CELLS}), infinite=1)))
    ground = level.layers["Ground"]
    assert (level.rect, ground.find(), level.center((-2, -17))) == (
        (0, 0, 128, 256), [(-2, -17), (-2, -16), (-1, -16)], (116, 124),
    )  # fmt: skip
    ground[4000, -4000] = 5
    assert ground[4000, -4000].id == 4


def test_a_number_that_no_tileset_has_is_a_warning(tmp_path):
    with pytest.warns(PocketsimWarning, match=r"level\.tmx uses tile 50 in the layer 'Ground'"):
        load_map(save(tmp_path, tmx(layer([[1, 50]]), 2, 1)))


BOMB = f'<layer><data encoding="base64" compression="zlib">{encoded_cells(np.zeros(1 << 20), "base64", "zlib")}</data></layer>'  # noqa: E501
BAD = {
    "needs the picture gone.png": tmx(layer(CELLS)).replace("tiles.png", "gone.png"),
    "the file is tiles.png; names are case-sensitive": tmx(layer(CELLS)).replace("tiles.png", "Tiles.png"),
    "needs the tileset a.tsx": tmx("", tilesets='<tileset source="a.tsx"/>'),
    "is not a Tiled tileset": tmx("", tilesets='<tileset source="level.tmx"/>'),
    "needs the template b.tx": tmx('<objectgroup><object template="b.tx"/></objectgroup>'),
    "is not a Tiled map": '{"frames": {}}',
    "not well formed": tmx(layer(CELLS))[:-9],
    "'Ground' is 3×2, but holds 4 cells": tmx(layer(CELLS).replace('width="2"', 'width="3"')),
    "is 2×2, but holds more than 4 cells": tmx(BOMB),
    "something other than tile numbers": tmx(layer([["x"]])),
    "orientation 'oblique', which is not supported": tmx("", orientation="oblique"),
    "'lzma', which is not supported": tmx(BOMB.replace("zlib", "lzma")),
    "more than 67,108,864 cells": tmx(BOMB, 90000, 90000),
    "more than 1,024 layers": tmx("<objectgroup/>" * 1025),
    "more than 32 deep": tmx("<group>" * 5000 + "</group>" * 5000),
    "XML entities": '<!DOCTYPE map [<!ENTITY a "b">]><map/>',
    "the tilewidth of the map is 0": tmx("", tilewidth=0),
    "the int property 'n' of the map is 'many'": tmx('<properties><p name="n" type="int" value="many"/></properties>'),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_map_is_named_with_the_cause(tmp_path, cause):
    with pytest.raises(AssetError, match=rf"level\.tmx.*{cause}"):
        load_map(save(tmp_path, BAD[cause]))
