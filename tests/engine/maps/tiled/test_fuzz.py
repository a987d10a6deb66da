"""Whatever is done to a map, it loads and draws, or raises AssetError."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import AssetError
from tests.engine.assets.samples import put
from tests.engine.assets.test_fuzz import mutated
from tests.engine.maps.tiled.maps import TILESET, chunked_layer, layer, save, tmx, viewing

pytestmark = pytest.mark.filterwarnings("error", "ignore:.*no tileset has it")

SETTINGS = """<tileoffset x="1" y="2"/><tile id="1" type="coin"><animation><frame tileid="2" duration="9"/>
    <frame tileid="3" duration="9"/></animation><properties><property name="a" type="int" value="1"/></properties>
    </tile>"""
OBJECTS = """<objectgroup offsetx="1" opacity="1"><object id="1" gid="2" x="1" y="9" width="3" height="3" rotation="5"/>
    <object x="1" y="2"><polygon points="0,0 1,2 3,4"/></object><object template="a.tx" x="0" y="0"/>
    <object width="9" height="9" rotation="0"><text pixelsize="9" wrap="1">Hi</text></object></objectgroup>"""
IMAGE = '<imagelayer repeatx="1" offsety="2" parallaxx="2"><image source="tiles.png" trans="ff00ff"/></imagelayer>'
BODY = f'<group tintcolor="#102030">{layer([[1, 2], [3, 4]], "A", "base64", "zlib")}</group>{OBJECTS}{IMAGE}'
XML = {
    "orthogonal": tmx(BODY, tiles=SETTINGS),
    "isometric": tmx(layer([[1, 2], [3, 4]]) + OBJECTS, tiles=SETTINGS, orientation="isometric"),
    "hexagonal": tmx(chunked_layer({(-1, 0): [[1, 2]]}), orientation="hexagonal", hexsidelength=4, infinite=1),
}
TILE = {"id": 0, "image": "tiles.png", "x": 1, "width": 4, "height": 4, "animation": [{"tileid": 0, "duration": 5}]}
THINGS = [
    {"gid": 1, "x": 1, "width": 2},
    {"polyline": [{"x": 0, "y": 1}]},
    {"text": {"text": "Hi"}},
    {"template": "a.tx"},
]
TREE = {
    "width": 1, "height": 2, "tilewidth": 8, "tileheight": 8,
    "properties": [{"name": "a", "type": "float", "value": 1}],
    "tilesets": [{"firstgid": 1, "tilerendersize": "grid", "tiles": [TILE]}, {"firstgid": 9, "source": "a.tsx"}],
    "layers": [
        {"type": "tilelayer", "data": [1, 9], "x": 0},
        {"type": "group", "layers": [{"type": "objectgroup", "objects": THINGS}]},
        {"type": "tilelayer", "chunks": [{"x": 0, "y": 0, "width": 1, "height": 1, "data": [1]}]},
    ],
}  # fmt: skip
WORDS = ["", "0", "-1", "0.001", "1e9", "nan", "4294967295", "8000000", "-8000000", "16384", "x", "..", "/", "a.tsx"]
LEAVES = st.none() | st.booleans() | st.integers(-9, 2**33) | st.floats() | st.sampled_from(WORDS)
VALUES = LEAVES | st.lists(LEAVES, max_size=2) | st.dictionaries(st.sampled_from(["x", "id", "0"]), LEAVES)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    put(folder / "a.tsx", TILESET.format(""))
    put(folder / "a.tx", '<template><tileset firstgid="1" source="a.tsx"/><object gid="1"/></template>')
    return folder


def try_map(folder, content):
    with suppress(AssetError), viewing(save(folder, content)) as sim:
        sim.step(2)
        level = sim.top.map
        assert min(level.rect.size) >= 0 and all(min(each.rect.size) >= 0 for each in level.objects)
        assert level.cell((0, 0))
        return True


def test_the_seeds_are_valid(folder):
    assert all(try_map(folder, content) for content in (*XML.values(), json.dumps(TREE)))


@pytest.mark.parametrize("kind", XML)
@settings(max_examples=50)
@given(st.data())
def test_xml(folder, kind, data):
    text = XML[kind]
    try_map(folder, data.draw(mutated(text.encode())))
    for _ in range(2):
        spot = data.draw(st.sampled_from(list(re.finditer(r'(?<==")[^"]*', text))[3:]))
        text = text[: spot.start()] + data.draw(st.sampled_from(WORDS)) + text[spot.end() :]
    try_map(folder, text)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@settings(max_examples=120)
@given(st.data())
def test_json_values_of_any_type(folder, data):
    tree = json.loads(json.dumps(TREE))
    found = list(places(tree))
    node, key = found[data.draw(st.integers(0, len(found) - 1))]
    node[key] = data.draw(VALUES)
    try_map(folder, json.dumps(tree))
