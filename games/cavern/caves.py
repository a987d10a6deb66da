"""The caves. After changing a wall, draw the rock again with `python -m tools.art.cavern`.

#  rock       S  start      G  gate       *  crystal
x  rotor      f  fire vent, on the floor of its cell
-  |  an urchin that drifts across or up and down
<  >  ^  v  wind
"""

from __future__ import annotations

from typing import NamedTuple

from engine import Rect, Vec

CELL = 64
BOUNDS = Rect(0, 0, 1024, 1024)
BEDROCK = "#07070f"  # the colour of the rock that no light reaches


class Cave(NamedTuple):
    name: str
    hint: str
    haze: str  # the colour of its depths
    glow: str  # and of what shines in it
    par: float  # seconds, for three stars
    plan: str

    @property
    def rock(self) -> str:
        return f"caves/{self.name.lower().replace(' ', '_')}"

    def places(self, marks: str) -> list[Vec]:
        """The middle of each cell that holds one of these marks."""
        places = []
        for y, row in enumerate(self.plan.split()):
            for x, mark in enumerate(row):
                if mark in marks:
                    places.append(Vec(x + 0.5, y + 0.5) * CELL)
        return places

    def stars(self, seconds: float | None) -> int:
        if seconds is None:
            return 0
        if seconds <= self.par:
            return 3
        if seconds <= self.par * 1.5:
            return 2
        return 1


CAVES = [
    Cave("Moss Hollow", "Every crystal, and then the gate.", "#2b8f86", "#9dffb0", 23, """
        ################
        ################
        ##...#####...###
        #.....###..*..##
        #..S...*......##
        ##....####....##
        ###########..###
        ####..#####.*.##
        ##..*..#####...#
        #.......###....#
        #...##......*.##
        #.*.###.....####
        #....###########
        ##....*....G.###
        ####.....#...###
        ################
    """),
    Cave("Urchin Grotto", "Urchins sting. Let them pass.", "#2f62c4", "#7fe3ff", 33, """
        ################
        #...###.....####
        #.S...*..|...*.#
        #...###.....#..#
        ##############.#
        ##...###.....#.#
        #..*..#...*..#.#
        #..-.....-.....#
        #.....#......*.#
        ##.####.....####
        #...############
        #.*.##.....##..#
        #...#...|...#.G#
        ##....|.*.|....#
        ####.......#.*.#
        ################
    """),
    Cave("Windpipe", "Ride the wind: the dust shows it.", "#7a48c2", "#ff9df0", 38, """
        ################
        #.*.>>>>>>.*...#
        #...######...-.#
        #^###...####...#
        #^##..*..####v##
        #^##..|..#...v.#
        #^##.....#.*...#
        #.###.####..-..#
        #*......G#.....#
        #...##...###v###
        ##^#########v###
        ##^###.....#..*#
        #...<...|......#
        #.S.#.*...<<...#
        #...##....######
        ################
    """),
    Cave("Old Works", "Go round with the rotors.", "#a8803a", "#ffe08a", 55, """
        ################
        #...##...###...#
        #.S....x..*..x.#
        #...##...###..*#
        #######.#####.##
        #*..###.#####.##
        #.x....*.###...#
        #...##...###.-.#
        ##.#########*..#
        ##.###...####.##
        #...##.G.###...#
        #.-.##...###.x.#
        #*..###.####...#
        ##.###...####.##
        ##...*.|...<<.*#
        ################
    """),
    Cave("Furnace", "A vent glows before it burns.", "#c2412a", "#ffb25e", 55, """
        ################
        #...#....##...*#
        #.S...*......x.#
        #...#.f.f##....#
        ##############v#
        #*..###...####v#
        #.x.....*...#..#
        #...##f...f...*#
        ##.#############
        #...###...###.*#
        #.-..>>.x.>>...#
        #*..###..*###-.#
        #############..#
        #...#.....*....#
        #.G...f.f...f.*#
        ################
    """),
]  # fmt: skip
