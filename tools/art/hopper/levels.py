"""Writes the three levels as Tiled maps, from plans in text.

`#` is ground, `=` a plank, `^` thorns, `M` a mushroom, `*` a star, `S` the start, `C` the carrot, and each run of `b` a
beetle's path. `uu` is a slope up by one tile, and `dd` a slope down.
"""

from __future__ import annotations

import re
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

CELL = 32
SLOPE_FOOT = 15
SLOPE_TOP = 16
UNDER_SLOPE = 17  # holds the turf that hangs below a slope's foot
SHAPES = {SLOPE_FOOT: "0,32 32,16 32,32", SLOPE_TOP: "0,16 32,0 32,32 0,32"}
MIRRORED = 0x80000000  # Tiled's flag for a tile that is flipped from left to right
GROUND = (*range(8), SLOPE_FOOT, SLOPE_TOP, UNDER_SLOPE)
TYPES = {8: "plank", 9: "thorns", 10: "mushroom", 14: "star"} | dict.fromkeys(GROUND, "ground")
MARKS = {"=": 8, "^": 9, "M": 10}
PLANTS = (11, 12, 11, 13)

LEVELS = {
    "meadow": (
        {"sky": "#ff4fb4f5", "haze": "#ffd9f6ff", "far": "#ff9fdcc8", "near": "#ff6fc58f", "water": "#ff2f9be8"},
        """
        ..............................................
        ..............................................
        ..............................................
        ..............................................
        ..................*...........................
        .................===...............*..........
        ........*.........................===.........
        ..............===..........................C..
        ...S.uu###dd.............bbbb.uu##dd...uu#####
        #############..#######..#######################
        #############..#######..#######################
        #############..#######..#######################
        """,
    ),
    "sunset_ridge": (
        {"sky": "#ff7a6fd8", "haze": "#ffffc98f", "far": "#ffe39a9c", "near": "#ffb0729c", "water": "#ff6a68d0"},
        """
        ..........................................................
        ..........................................................
        ...................*......................................
        ..........................................*...............
        .....................####...............====..............
        .....................####...........==....................
        .........*...........####ddbbbb.........................C.
        .....................##########..==...................####
        ..S.....^^...bbb...M.##########.........^..bbbb..M....####
        ##################################..################..####
        ##################################..################..####
        ##################################..################..####
        """,
    ),
    "moonlit_marsh": (
        {"sky": "#ff171a52", "haze": "#ff4a63b0", "far": "#ff35488f", "near": "#ff263873", "water": "#ff2c62c4"},
        """
        ..................................................................
        ..................................................................
        .................................*................................
        ...............*..................................................
        ..............===...................bbbb................*.........
        ...................................######..==..................C..
        ...........==......==..............######......==.............####
        ..S...........................M....######..........bbb...^....####
        #####..##...............^....###...######.........#########...####
        #####..##.............#####..###...######.........#########.M.####
        #####..##.............#####..###...######.........################
        #####..##.............#####..###...######.........################
        """,
    ),
}


def write(assets: Path) -> None:
    tileset = _element(
        None, "tileset", version="1.10", name="tiles", tilewidth=CELL, tileheight=CELL, tilecount=24, columns=8
    )
    _element(tileset, "image", source="tiles.png", width=256, height=96)
    for index, kind in sorted(TYPES.items()):
        tile = _element(tileset, "tile", id=index, type=kind)
        if index in SHAPES:
            shapes = _element(tile, "objectgroup", draworder="index")
            _element(_element(shapes, "object", id=1, x=0, y=0), "polygon", points=SHAPES[index])
    _save(assets / "tiles.tsx", tileset)
    for name, (colors, plan) in LEVELS.items():
        rows = plan.split()
        _save(assets / f"{name}.tmx", _map(colors, [row[: len(rows[0])] for row in rows]))


def _map(colors: dict[str, str], rows: list[str]) -> Element:
    size = {"width": len(rows[0]), "height": len(rows)}
    root = _element(
        None, "map", version="1.10", orientation="orthogonal", renderorder="right-down", **size, tilewidth=CELL,
        tileheight=CELL, backgroundcolor=colors["sky"], nextlayerid=5,
    )  # fmt: skip
    properties = _element(root, "properties")
    for name, color in colors.items():
        _element(properties, "property", name=name, type="color", value=color)
    _element(root, "tileset", firstgid=1, source="tiles.tsx")
    sky = _element(
        root, "imagelayer", id=1, name="Clouds", offsety=-84, parallaxx=0.15, parallaxy=0.3, repeatx=1, opacity=0.8
    )
    _element(sky, "image", source="clouds.png", width=512, height=128)
    for number, (name, tile_at) in enumerate({"Plants": _plant, "Ground": _ground}.items(), 2):
        lines = [",".join(str(tile_at(rows, x, y) + 1) for x in range(len(rows[0]))) for y in range(len(rows))]
        _element(_element(root, "layer", id=number, name=name, **size), "data", encoding="csv").text = (
            "\n" + ",\n".join(lines) + "\n"
        )
    things = _element(root, "objectgroup", id=4, name="Things")
    for y, row in enumerate(rows):
        for found in re.finditer(r"b+|[SC*]", row):
            x = found.start() * CELL
            place = {"id": len(things) + 1, "y": (y + 1) * CELL}
            if found[0] == "*":
                _element(things, "object", gid=15, x=x, width=CELL, height=CELL, **place)
            elif found[0] in "SC":
                kind = "start" if found[0] == "S" else "carrot"
                _element(_element(things, "object", type=kind, x=x + CELL // 2, **place), "point")
            else:
                path = _element(things, "object", type="beetle", x=x + CELL // 2, **place)
                _element(path, "polyline", points=f"0,0 {(len(found[0]) - 1) * CELL},0")
    root.set("nextobjectid", str(len(things) + 1))
    return root


def _ground(rows: list[str], x: int, y: int) -> int:
    def is_open(x: int, y: int) -> bool:
        return 0 <= x < len(rows[0]) and rows[y][x] not in "#ud"

    if rows[y][x] in "ud":
        return _slope(rows[y], x)
    if rows[y][x] != "#":
        return MARKS.get(rows[y][x], -1)
    if rows[y - 1][x] in "ud":
        above = _slope(rows[y - 1], x)
        if above & ~MIRRORED == SLOPE_FOOT:
            return UNDER_SLOPE | (above & MIRRORED)
    return is_open(x - 1, y) + 2 * is_open(x + 1, y) + 4 * is_open(x, y - 1)


def _slope(row: str, x: int) -> int:
    """A slope down is a slope up, mirrored."""
    is_first = row[x - 1] != row[x]
    if row[x] == "u":
        return SLOPE_FOOT if is_first else SLOPE_TOP
    return MIRRORED | (SLOPE_TOP if is_first else SLOPE_FOOT)


def _plant(rows: list[str], x: int, y: int) -> int:
    scatter = (7 * x * x + 3 * x + 5 * y) % 11
    on_ground = y + 1 < len(rows) and rows[y + 1][x] == "#" and rows[y][x] in ".b"
    return PLANTS[scatter % 4] if on_ground and scatter < 7 else -1


def _element(parent: Element | None, tag: str, **attributes: object) -> Element:
    texts = {name: str(value) for name, value in attributes.items()}
    return Element(tag, texts) if parent is None else SubElement(parent, tag, texts)


def _save(path: Path, root: Element) -> None:
    indent(root, " ")
    path.write_bytes(tostring(root, "UTF-8", xml_declaration=True) + b"\n")
