"""The game's pixel font, as a BMFont, and the title set in it."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

from .pixels import FIRE, GOLD, INK, Mask, Pixels, grown

# Bitmap fonts are filtered, so this one is stored at four texels to a pixel: sharp at twice and at four times its size.
TEXELS = 4
PAGE = (512, 512)

# Each glyph's rows from the top, five pixels to a base-32 digit.
GLYPHS = {
    "A": "ehhvhhh", "B": "uhhuhhu", "C": "ehggghe", "D": "uhhhhhu", "E": "vgguggv", "F": "vgguggg", "G": "ehgnhhe",
    "H": "hhhvhhh", "I": "s88888s", "J": "2222iic", "K": "hikokih", "L": "ggggggu", "M": "hrllhhh", "N": "hpljhhh",
    "O": "ehhhhhe", "P": "uhhuggg", "Q": "ehhhlid", "R": "uhhukih", "S": "fgge11u", "T": "v444444", "U": "hhhhhhe",
    "V": "hhhhaa4", "W": "hhhllrh", "X": "hha4ahh", "Y": "hha4444", "Z": "v1248gv",
    "a": "00c2eie", "b": "ggsiiis", "c": "00eggge", "d": "22eiiie", "e": "00ciuge", "f": "48s8888",
    "g": "00eiiie2c", "h": "ggsiiii", "i": "g0ggggg", "j": "80888888g", "k": "ggikoki", "l": "gggggg8", "m": "00ullll",
    "n": "00siiii", "o": "00ciiic", "p": "00siiisgg", "q": "00eiiie22", "r": "00koggg", "s": "00egc2s", "t": "08s8884",
    "u": "00iiiie", "v": "00hhaa4", "w": "00hllla", "x": "00ha4ah", "y": "00iiiie2c", "z": "00u2cgu",
    "0": "ciiiiic", "1": "8o8888s", "2": "ci248gu", "3": "s22c22s", "4": "iiiu222", "5": "ugs22ic", "6": "cggsiic",
    "7": "u224488", "8": "ciiciic", "9": "ciie22c",
    ".": "000000g", ",": "0000008g", "!": "ggggg0g", "?": "ci24808", "'": "gg", ":": "00g000g", "-": "000s",
    "+": "008s8", "/": "44888gg", "%": "pq248bj", "(": "8ggggg8", ")": "g88888g",
}  # fmt: skip


def glyph(letter: str) -> Mask:
    rows = [[int(digit, 32) >> bit & 1 for bit in range(4, -1, -1)] for digit in GLYPHS[letter].ljust(9, "0")]
    bits = np.array(rows, bool)
    return bits[:, : np.flatnonzero(bits.any(axis=0))[-1] + 1]


def write_font(path: Path) -> None:
    """White letters with a dark outline, which stays dark whatever colour the text is."""
    page = Image.new("RGBA", PAGE)
    x = 0
    y = 0
    lines = [
        f'info face="{path.stem}" size={8 * TEXELS}',
        f"common lineHeight={11 * TEXELS} base={8 * TEXELS} pages=1",
        f'page id=0 file="{path.stem}.png"',
        f"char id=32 x=0 y=0 width=0 height=0 xoffset=0 yoffset=0 xadvance={3 * TEXELS} page=0",
    ]
    for letter in GLYPHS:
        ink = np.pad(glyph(letter), 1)
        cell = Pixels(*ink.shape[::-1])
        cell.fill(grown(ink) | np.roll(ink, (1, 1), (0, 1)), INK)
        cell.fill(ink, "#fff")
        width = cell.width * TEXELS
        height = cell.height * TEXELS
        x, y = (x, y) if x + width <= PAGE[0] else (0, y + height + 2)
        page.paste(cell.image().resize((width, height), Image.Resampling.NEAREST), (x, y))
        place = f"x={x} y={y} width={width} height={height} xoffset={-TEXELS} yoffset=0 xadvance={width - TEXELS}"
        lines.append(f"char id={ord(letter)} {place} page=0")
        x += width + 2
    page.crop((0, 0, PAGE[0], 1 << (y + height).bit_length())).save(path.with_suffix(".png"), optimize=True)
    path.write_text("\n".join(lines) + "\n", newline="\n")


def logo(word: str) -> Pixels:
    """Each stroke of the font's letters, drawn again with a broad pen."""
    title = Pixels(len(word) * 26 + 6, 40)
    step = 4
    ink = np.zeros(title.x.shape, bool)
    for index, letter in enumerate(word):
        dots = {(int(x), int(y)) for y, x in np.argwhere(glyph(letter))}
        for x, y in dots:
            for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
                cuts_corner = dx and dy and ((x + dx, y) in dots or (x, y + dy) in dots)
                if (x + dx, y + dy) in dots and not cuts_corner:
                    left = 8 + index * 26 + x * step
                    top = 6 + y * step
                    ink |= title.limb((left, top, 2.9), (left + dx * step, top + dy * step, 2.9))
    side = np.any([np.roll(ink, down, 0) for down in range(4)], axis=0)
    title.fill(grown(side), INK)
    title.fill(side, FIRE[0])
    title.tones(ink, 1.1 - title.y / 34, [FIRE[1], FIRE[2], FIRE[3], GOLD[3], FIRE[4]], 0.6)
    title.fill(ink & ~np.roll(ink, 1, 0), "#fff")
    return title
