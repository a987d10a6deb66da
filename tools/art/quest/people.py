"""The apprentice and the townsfolk, put together from rows of letters."""

from __future__ import annotations

from .pixels import BLUE, CREAM, GOLD, INK, JELLY, LEAF, RED, STONE, VIOLET, WOOD, Named, Pixels, Ramp

SKIN = ("#634", "#d97", "#fca", "#fca", "#fdc")

# L, M and D are the clothes from light to dark, h is hair, s and S skin, e eyes, r and R a scarf, g gold, w white.
HAT = "........LM.... ......LLMD.... .....LLMMD.... ....LLMMMMD... ....ggggggg... .LLLMMMMMMMDD. ..DDDDDDDDDD.."
HOOD = ".....LLMM..... ....LLMMMD.... ...LLMMMMMD... ..LLMhhhhMMD.."
HAIR = ".....hhhh..... ...hhhhhhhh... ...hhhhhhhh..."
CAP = ".....LLMM.w... ...LLMMMMww... ..DDDDDDDDDD.."
FACES = {
    "down": "...hssssssh... ...hSeSSeSh... ...hSeSSeSh... ....SSSSSS....",
    "up": "...hhhhhhhh... ...hhhhhhhh... ...hhhhhhhh... ....hhhhhh....",
    "side": "...hhhsssss... ...hhhSSeSS... ...hhsSSeSS... ....hSSSSS....",
}
BODIES = {
    "down": "...RRRRRRrr... ..LMMMMRrMMD.. ..SLMMMrMMDS.. ...LMMMMMMD... ...LMMMMMDD...",
    "up": "...RRRRRRrr... ..LMMRrMMMMD.. ..SLMRrMMMDS.. ...LMrMMMMD... ...LMMMMMDD...",
    "side": "..RRRRRRRr.... .Rr.LMDDMD.... ....LMDSMD.... ....LMMMMD.... ...LLMMMMDD...",
}
BEARD = "...hssssssh... ...hSeSSeSh... ...hSeSSeSh... ...hhhSShhh... ...LhhhhhhD... ..LMMhhhhMMD.. ..SLMMhhMMDS.."
STRIDES = ["....bb..bb....", "....bb........", "....bb..bb....", "........bb...."]
SIDE_STRIDES = [".....bbbb.....", "...bb....bb...", ".....bbbb.....", "....bb..bb...."]


def person(parts: str, clothes: Ramp, hair: str, scarf: Ramp = RED, lift: int = 0) -> Pixels:
    figure = Pixels(16, 23)
    rows = parts.split()
    colors = {"L": clothes[3], "M": clothes[2], "D": clothes[1], "h": hair, "s": SKIN[1], "S": SKIN[2], "e": INK}
    colors |= {"R": scarf[3], "r": scarf[2], "g": GOLD[3], "w": CREAM[4], "b": WOOD[2]}
    figure.dots(1, 20 - len(rows) - lift, rows, colors)
    figure.outline()
    figure.shadow(8, 20, 6.5, 2.5)
    return figure


def fighter(frame: int, casting: bool) -> Pixels:
    """The apprentice at the size of a battle."""
    mage = Pixels(52, 58)
    bob = frame
    hand, tip = ((35, 34), (44, 17)) if casting else ((33, 40 + bob), (36, 19 + bob))
    mage.solid(mage.limb((17, 34 + bob, 2), (10, 36 - bob, 2.2), (4, 34 + bob * 3, 1.2)), RED)
    mage.solid(mage.oval(17, 54, 3.5, 2) | mage.oval(26, 54, 3.5, 2), WOOD)
    robe = mage.shape((16, 33), (26, 33), (31, 53), (10, 53))
    mage.solid(robe, BLUE)
    mage.fill(robe & (mage.y > 50) & (mage.y < 52), GOLD[2])
    foot = 2 * hand[0] - tip[0] + 1, hand[1] + 14
    mage.solid(mage.limb((*foot, 1), (*tip, 1.1)), WOOD)
    mage.solid(mage.oval(*tip, 3.4 + casting), GOLD if casting else JELLY, grain=0.2)
    mage.solid(mage.limb((22, 38 + bob, 2.5), (hand[0] - 3, hand[1] + 1, 3)), BLUE)
    mage.solid(mage.oval(*hand, 2), SKIN)
    mage.solid(mage.oval(19, 27 + bob, 7.5, 6), WOOD)
    mage.solid(mage.oval(23, 27.5 + bob, 6, 5.5), SKIN, edge=False)
    mage.dots(22, 26 + bob, ["e...e", "e...e", "e...e"], {"e": INK})
    mage.solid(mage.limb((16, 33.5 + bob, 1.8), (26, 34 + bob, 1.8)), RED)
    mage.solid(mage.oval(21, 21.5 + bob, 14, 3), BLUE)
    crown = mage.limb((21, 19 + bob, 7), (19, 10 + bob, 3.6), (15, 5 + bob, 2), (10, 6 + bob * 2, 1))
    crown &= mage.y < 21 + bob
    mage.solid(crown, BLUE)
    mage.fill(crown & (mage.y > 18 + bob), GOLD[3])
    mage.shadow(21, 55, 15, 3)
    return mage


def walkers() -> Named:
    for way, face in FACES.items():
        for frame, feet in enumerate(SIDE_STRIDES if way == "side" else STRIDES):
            yield f"hero/{way}{frame}", person(f"{HAT} {face} {BODIES[way]} {feet}", BLUE, WOOD[2], lift=frame % 2)
    hem = "...LMMMMMMD... ...LMMMMMDD..."
    plain = f"{FACES['down']} {BODIES['down']}"
    folk = {
        "elder": (f"{HOOD} {BEARD} {hem}", VIOLET, STONE[4], RED),
        "healer": (f"{HOOD} {plain}", CREAM[:1] + CREAM[2:], GOLD[2], RED),
        "merchant": (f"{CAP} {plain}", LEAF[1:], WOOD[1], GOLD),
        "smith": (f"{HAIR} {BEARD} {hem}", STONE, "#c53", RED),
        "child": (f"{HAIR} {plain[:-30]} {hem[15:]}", GOLD, "#435", JELLY),
    }
    for role, (parts, clothes, hair, scarf) in folk.items():
        rows = [*parts.split(), STRIDES[0]]
        yield f"{role}0", person(" ".join(rows), clothes, hair, scarf)
        yield f"{role}1", person(" ".join(rows[:-3] + rows[-2:]), clothes, hair, scarf)


def fighters() -> Named:
    for frame in range(2):
        yield f"battle/hero{frame}", fighter(frame, casting=False)
    yield "battle/cast", fighter(0, casting=True)
