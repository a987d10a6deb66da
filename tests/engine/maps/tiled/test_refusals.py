"""Files that are too large, or are not maps, are refused with the cause."""

import json

import pytest

from engine import AssetError, load_map
from engine.maps.tiled import objects, reader
from simulator import HardwareLimitError
from tests.engine.assets.samples import flat, put
from tests.engine.assets.stage import stage
from tests.engine.maps.tiled.maps import TILESET, layer, save, tmx, viewing


def things(text):
    return tmx(f"<objectgroup>{text}</objectgroup>")


def in_json(*layers):
    return json.dumps({"width": 1, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": layers})


LARGE_LAYER = '<layer width="4096" height="4096"><data encoding="csv">1</data></layer>'
THIN_CHUNK = '<layer><data encoding="csv"><chunk width="1" height="8000000">1</chunk></data></layer>'
TOO_LARGE = {
    "131,072 objects": lambda: in_json({"type": "objectgroup", "objects": [{}] * 140_000}),
    "2,097,152 XML elements": lambda: tmx("<a/>" * 2_100_000),
    "65,536 XML elements that are not Tiled's": lambda: tmx("<a/>" * 70_000),
    "2,097,152 lists and dictionaries": lambda: '{"layers": [' + "[]," * 2_100_000 + "[]]}",
    "524,288 points": lambda: things(f'<object><polygon points="{"1,2 " * 1_000_000}"/></object>'),
    "524,288 points in polygons": lambda: things('<object template="wall.tx"/>' * 5000),
    "131,072 tiles with settings": lambda: tmx("", tiles='<tile id="1"/>' * 140_000),
    "the limit is 10,000": lambda: things(f"<object><text>{'a' * 10_001}</text></object>"),
    "tileoffset .-60000, 0.": lambda: tmx("", tiles='<tileoffset x="-60000"/>'),
    "67,108,864 cells": lambda: tmx(LARGE_LAYER * 5),
    "67,108,864 cells, which": lambda: tmx(THIN_CHUNK),
    "groups or properties more than 32 deep": lambda: '{"layers": [' * 5000 + "]}" * 5000,
}


@pytest.mark.parametrize("cause", TOO_LARGE)
def test_too_much_is_refused_before_any_cell_or_object_is_read(tmp_path, monkeypatch, cause):
    monkeypatch.delattr(objects.ObjectReader, "read")
    monkeypatch.delattr(reader, "read_cells")
    put(tmp_path / "wall.tx", f'<template><object><polygon points="{"1,2 " * 1000}"/></object></template>')
    with pytest.raises(AssetError, match=rf"level\.tmx .*{cause}"):
        load_map(save(tmp_path, TOO_LARGE[cause]()))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("all.world", '{"type": "world", "maps": []}', "is a Tiled world"),
        ("all.json", '{"patterns": []}', "is a Tiled world"),
        ("all.ldtk", '{"defs": {}, "levels": []}', "is an LDtk project"),
        ("all.json", '{"layerInstances": []}', "is an LDtk level"),
        ("all.json", '{"ogmoVersion": "3", "layers": []}', "is an Ogmo Editor level"),
        ("all.tsx", TILESET, "is a Tiled tileset"),
        ("all.tscn", "[gd_scene format=3]", "is a Godot scene"),
        ("all.tmj", '{"layers": [],\n}', "has a comma before a closing bracket"),
        ("all.tmj", "```json\n{}\n```", "is wrapped in a Markdown code fence"),
        ("all.tmj", "// level one\n" + in_json(), "has a comment on line 1"),
        ("all.tmj", '\n{\n/* one */ "layers": []}', "has a comment on line 3"),
    ],
)
def test_another_kind_of_file_is_named(tmp_path, name, content, cause):
    put(tmp_path / name, content)
    for asked in ("all", name):
        with pytest.raises(AssetError, match=f"{name} {cause}"):
            stage(tmp_path, lambda asked=asked: [load_map(asked)])


def test_the_advice_for_a_large_tileset_with_a_transparent_colour_can_be_followed(tmp_path):
    tileset = TILESET.replace('"tiles.png"', '"tall.png" trans="ff00ff"')
    path = save(tmp_path, tmx(layer([[1]]), 1, 1, tileset.format("")))
    put(tmp_path / "tall.png", flat(48, 1200))
    with pytest.raises(HardwareLimitError, match=r"transparent colour.*`--device iphone-3gs`") as caught:
        viewing(path)
    assert "--fit" not in str(caught.value)
    with viewing(path, device="iphone-3gs") as sim:
        sim.step()
        assert sim.screenshot()[0, 0, :3].any()
