"""The town and the overworld, a letter to a cell."""

TOWN = """
TTTTTTTTTT==TTTTTTTTTT
TTTTCTTTTT==TTTTCTTTTT
TT.....*ff>>ff*.....TT
T..xxx....@=....xxx..T
T..xIx.C..==..C.xSx..T
T.*.=h....==....m=.*.T
T...====++++++====...T
TC.....++++++++.....CT
T..~~..+++B++++..xxx.T
T.~~~~.++++e+++..xHx.T
T.~~~~c.++++++=====k.T
TT.~~....++++....o..TT
TTT....C......C....TTT
TTTTT*....**....*TTTTT
TTTTTTTTTTTTTTTTTTTTTT
"""

OVERWORLD = """
PPPPPPPPPPPPPPPPPPPP~~~^A^A^^A^A^^A^A^^A^A^^
PPPPPPPPPPPPPPPPPPPP~~~^^A^%%%%%%%%%%%%^^A^A
PPPPPPPPPPPPPPPPPPP~~~~A^%%%%%%%%%%%%%%%%^A^
PPPPP.*.*.PPPPPPPPP~~~^^A%%%%%%:XXX:%%%%%%^A
PPPP...Z...PPPP.1PP~~~A^^%%%%%::XDX::%%%%A^^
PPPP..===..PPP...PP~~~^A^^%%%%:::::::%%%^^A^
PPPPP..=...PPP.t.PPP~~~^A^^%%%%%:::%%%%^A^^A
PPPPP..=t.......PPPP~~~A^^A^:%%%:::%%::^^A^^
PPPP...==.......PPPP~~~^A::y:::::::::::y:^A^
PPP.....=====...PPPP~~~^::::i::::::::%%:::^A
PPP..b.P....=...PPP~~~A^:4:%%%:::::i:%%%::A^
PPP...PPPP..=t..PPP~~~^A^::%%%%:::::::%::y^^
PPPPPPPPPP..=...PP.~~~.^A^y:%%:::::y:::::^A^
PPPPPPPPP..==..PP..~~~..^^A::::::i::::^A^^^A
TPPTPPP...==..P....~~~...A^^A^A::::^A^^A^A^^
TTPT..P...=.......~~~..o..^A^^A^XGX^^A^.^.TT
TT........=..*....~~~......:.::::::::.....TT
T...T..s..=.......~~~..T......::::....b..TTT
TT........=!......~~~...........=?........TT
T.*...============###============....T..2.TT
T.....=...........~~~...b..=..........T..TTT
TT....=..s....o...~~~......=....~~~~~.....TT
T.....=...........~~~~..t..=..~~~~~~~~~~...T
TC.*..=......T.....~~~~....=.~~~~~...~~~~.TT
T.....=.......s.....~~~~...=.~~~~..V..~~~~.T
TT....@....C.........~~~~..=g####===..~~~~TT
Tfffff>ffffffTT..3...~~~~~...~~~~~...~~~~~.T
TT....=.....TT......T.~~~~~~~~~~~~~~~~~~~TTT
TT.xxx=xxx...TTTTTTTTT..~~~~~~~~~~~~~~~TTTTT
TC.xSx=xHx.CTTTTTTTTTTTT..~~~~~~~~~~~TTTTTTT
T...=====...TTTTTTTTTTTTTTT........TTTTTTTTT
"""

# Each kind of ground, bottom first: the letters that lie on it, and its frames of animation. The rest is grass.
GROUND = {
    "moss": ("P", 1), "path": ("=#@>gk", 1), "paving": ("+Be", 1), "ash": (":%^AyXGiD4", 1),
    "water": ("~#", 3), "lava": ("%", 3), "planks": ("#", 1),
}  # fmt: skip

# The hero arrives at @ and leaves at >. An x or X is the part of a building beside its own cell.
ROAMERS = {"s": "slime", "t": "toadstool", "b": "bat", "i": "imp"}
WALKABLE = {*".=+:#@>", *ROAMERS}

FIXTURES = {
    "T": "oak", "C": "cherry", "P": "pine", "y": "snag", "^": "crag", "A": "peak", "o": "boulder", "*": "bush",
    "f": "fence", "!": "sign", "?": "sign", "H": "cottage", "I": "inn", "S": "shop", "B": "beacon", "G": "seal?",
    "Z": "storm_shrine?", "V": "lake_shrine?", "1": "chest", "2": "chest", "3": "chest", "4": "chest",
    "e": "elder?", "h": "healer?", "m": "merchant?", "k": "smith?", "c": "child?", "g": "golem?", "D": "dragon?",
}  # fmt: skip

# Once the hero has found this, the fixture takes another picture, or none, and its cell another letter.
CHANGES = {
    "g": ("golem", "", "="), "G": ("seal", "arch", ":"), "D": ("dragon", "hoard", "X"), "B": ("dragon", "blaze?", "x"),
    **{key: (f"chest {key}", "opened", "x") for key in "1234"},
}  # fmt: skip
