"""The pictures of games/gems: an atlas of gems and icons, a bitmap font, the board, the sky and the logo."""

from __future__ import annotations

import json
import string
from pathlib import Path

import numpy as np

from tools.art.gems_stones import MIDDLE, SIDE, STONES, cut, gem, prism, sparkle
from tools.art.paint import SCALES, Picture, ramp, ring

SHEET = 256
PITCH = 38
INK = "#1b0b45"


def ice() -> Picture:
    picture = Picture(SIDE, SIDE)
    block = picture.box(1.5, 1.5, 37, 37, 6)
    picture.fill(block, picture.linear((0, 0), (30, 40), "#e6faffe0", "#8fd3f5b8", "#6ab0e8c8"))
    picture.fill(block * (np.abs((picture.x + picture.y) % 26 - 16) < 2.5), "white", 0.3)
    picture.fill(block - picture.box(3, 3, 34, 34, 4.5), "white", 0.8)
    return picture


def cursor() -> Picture:
    picture = Picture(SIDE, SIDE)
    outer = picture.box(1, 1, 38, 38, 8)
    picture.fill(outer, picture.radial(MIDDLE, 26, "#ffffffd0", "#ffffff48"))
    picture.fill(outer - picture.box(3, 3, 34, 34, 6), "white")
    return picture


def flash() -> Picture:
    picture = Picture(SIDE, SIDE)
    picture.fill(1, picture.radial(MIDDLE, 19.5, "white", "#ffffffe0", "#ffffff60", "#ffffff00"))
    return picture


def shard() -> Picture:
    picture = Picture(SIDE, SIDE)
    picture.fill(1, picture.radial(MIDDLE, 10, "#ffffffb0", "#ffffff30", "#ffffff00"))
    picture.fill(picture.polygon(ring(MIDDLE, 10, 4, inner=3)), "white")
    return picture


def button(name: str) -> Picture:
    picture = Picture(SIDE, SIDE)
    picture.fill(picture.circle((20, 21), 18), "#3d2080")
    picture.fill(picture.circle((20, 19.5), 18), picture.linear((0, 2), (0, 38), "#9a6bff", "#6a35d6"))
    house = [(20, 9), (31, 19.5), (27.5, 19.5), (27.5, 28), (22.5, 28), (22.5, 21.5)]
    house += [(40 - x, y) for x, y in reversed(house)]
    bars = picture.box(13, 11.5, 5, 16, 1.5) + picture.box(22, 11.5, 5, 16, 1.5)
    picture.fill(bars if name == "pause" else picture.polygon(house), "white")
    return picture


def panel(width: int, height: int) -> Picture:
    picture = Picture(width, height, 4)
    outer = picture.box(0, 0, width, height, 13)
    picture.fill(outer, picture.linear((0, 0), (0, height), "#1c1048dc", "#0b0622dc"))
    rim = picture.linear((0, 0), (width / 3, height), "#b79bff", "#5a35b8", "#8a5ff0")
    picture.fill(outer - picture.box(1.5, 1.5, width - 3, height - 3, 11.5), rim)
    return picture


def tray() -> Picture:
    picture = panel(8 * PITCH + 10, 8 * PITCH + 10)
    for x, y in np.ndindex(8, 8):
        picture.fill(picture.box(6 + x * PITCH, 6 + y * PITCH, 36, 36, 7), "#a68bff", 0.16 if (x + y) % 2 else 0.07)
    return picture


def ribbon() -> Picture:
    picture = Picture(8 * PITCH + 6, 56, 2)
    ends = np.clip((155 - np.abs(picture.x - 155)) / 50, 0.25, 1)
    picture.fill(picture.box(0, 1, 310, 54) * ends**0.4, "#140a3af0")
    picture.fill((picture.box(0, 1, 310, 54) - picture.box(0, 2.5, 310, 51)) * ends, "#ffd75e")
    return picture


def sky() -> Picture:
    """Square, so that either orientation can show its middle."""
    picture = Picture(512, 512, 4)
    generator = np.random.default_rng(5)
    picture.fill(1, picture.linear((200, 0), (300, 512), "#0c0a35", "#25125e", "#4a1a78", "#8a2a7c"))
    picture.fill(picture.noise(190, octaves=5, seed=2) ** 3, "#1fa7e0", 0.42)
    picture.fill(picture.noise(150, octaves=5, seed=9) ** 4, "#ff5fb0", 0.3)
    stars = np.zeros_like(picture.x)
    stars[tuple(generator.integers(0, 2048, (2, 420)))] = generator.random(420) ** 3
    picture.fill(picture.blur(stars, 0.5) * 36 + picture.blur(stars, 2) * 120, "#fff4ff")
    for tallest, dark, light in ((150, "#3b1768", "#7b3fb5"), (95, "#1d0c42", "#51299a"), (50, "#0d0626", "#2c1866")):
        for x in generator.permutation(np.arange(0, 530, 24)):
            height = tallest * generator.uniform(0.5, 1) * (0.75 + abs(x - 256) / 256)
            half = generator.uniform(11, 19)
            lean = generator.uniform(-0.22, 0.22) * height
            tip = (x + lean, 512 - height)
            shoulder = 512 - height + half * 1.5
            for side, colors in ((-1, (light, dark)), (1, (dark, dark))):
                face = [tip, (x + lean * 0.85 + side * half, shoulder), (x + side * half, 520), (x, 520)]
                picture.fill(picture.polygon(face), ramp(generator.uniform(0, 0.6), *colors))
    return picture


def logo() -> Picture:
    picture = Picture(240, 150, 4)
    picture.fill(1, picture.radial((120, 62), 62, "#9fdcffb0", "#7a8cff40", "#7a45e600"))
    for kind, x, y, size in (("ruby", 70, 58, 1.4), ("emerald", 170, 57, 1.4), ("sapphire", 120, 45, 2.6)):
        outline, shades = STONES[kind]
        cut(picture, [(x + (px - 20) * size, y + (py - 20) * size) for px, py in outline], shades)
    letters, border = (picture.text("GEMS", (120, 106), 72, outline=width) for width in (0, 5))
    picture.glow(border, "#05010f", 2.5, 0.8, offset=(0, 4))
    picture.fill(border, INK)
    picture.fill(np.roll(letters, 10, axis=0), "#a8480a")
    picture.fill(letters, picture.linear((0, 80), (0, 132), "#fffbe0", "#ffe373", "#ffb52e", "#ff9422"))
    picture.fill(letters * (1 - np.roll(letters, 5, axis=0)), "white", 0.9)
    for point, radius in (((36, 86), 9), ((205, 124), 7), ((150, 14), 6)):
        sparkle(picture, point, radius)
    return picture


def glyph(character: str) -> Picture:
    picture = Picture(40, 38)
    if character == "✓":
        face, border = (picture.line([(9, 19), (17, 27), (31, 9)], width) for width in (6, 11))
    else:
        face, border = (picture.text(character, (20, 18), 32, outline=width) for width in (0, 2.5))
    picture.fill(np.maximum(border, np.roll(border, 12, axis=0)), INK)
    picture.fill(face, "#5dff9d" if character == "✓" else picture.linear((0, 12), (0, 30), "white", "#dcd2d8"))
    return picture


def save_atlas(path: Path, pictures: dict[str, Picture]) -> None:
    sheet = Picture(SHEET, SHEET)
    step = SIDE + 2
    places = {name: (index % 6 * step + 2, index // 6 * step + 2) for index, name in enumerate(pictures)}
    for name, (x, y) in places.items():
        sheet.paste(pictures[name], x, y)
    sheet.save(path.with_suffix(".png"), up_to=3)
    for scale, tag in SCALES:
        frames = {
            name: {"frame": {"x": x * scale, "y": y * scale, "w": SIDE * scale, "h": SIDE * scale}}
            for name, (x, y) in places.items()
        }
        atlas = {"frames": frames, "meta": {"image": f"{path.name}{tag}.png"}}
        path.with_name(f"{path.name}{tag}.json").write_text(json.dumps(atlas) + "\n", encoding="utf-8")


def save_font(path: Path) -> None:
    """A BMFont of capitals, which stand for the small letters too."""
    sheet = Picture(SHEET, SHEET)
    x = 1
    y = 1
    rows = [(" ", 0, 0, 0, 0, 9)]  # the character, its box on the sheet, and the pen's advance
    for character in string.ascii_uppercase + string.digits + "+,!✓":
        picture = glyph(character)
        columns = np.flatnonzero(picture.pixels[..., 3].any(axis=0)) // picture.detail
        left = int(columns[0])
        width = int(columns[-1] - columns[0]) + 1
        if x + width >= SHEET:
            x = 1
            y = y + picture.height + 2
        picture.pixels = picture.pixels[:, left * picture.detail : (left + width) * picture.detail]
        sheet.paste(picture, x, y)
        rows += [(case, x, y, width, picture.height, width - 3) for case in sorted({character, character.lower()})]
        x += width + 2
    sheet.save(path.with_name(f"{path.name}_sheet.png"), up_to=3)
    for scale, tag in SCALES:
        lines = [
            f'info face="{path.name}" size={32 * scale}',
            f"common lineHeight={38 * scale} base={30 * scale} scaleW={SHEET * scale} scaleH={SHEET * scale} pages=1",
            f'page id=0 file="{path.name}_sheet{tag}.png"',
        ]
        for character, *lengths in rows:
            sizes = "x={} y={} width={} height={} xadvance={}".format(*(length * scale for length in lengths))
            lines.append(f"char id={ord(character)} {sizes} xoffset={-scale} yoffset=0 page=0")
        path.with_name(f"{path.name}{tag}.fnt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def save_all(folder: Path) -> None:
    powers = ("", "row", "column", "bomb")
    small = {f"{kind}_{power}".rstrip("_"): gem(kind, power) for kind in STONES for power in powers}
    small |= {draw.__name__: draw() for draw in (prism, ice, cursor, flash, shard)}
    save_atlas(folder / "sprites", small | {name: button(name) for name in ("pause", "home")})
    save_font(folder / "display")
    tray().save(folder / "tray.png", up_to=3)
    panel(314, 112).save(folder / "panel_wide.png", up_to=3)
    panel(156, 214).save(folder / "panel_tall.png", up_to=3)
    ribbon().save(folder / "ribbon.png", up_to=3)
    logo().save(folder / "logo.png", up_to=3)
    sky().save(folder / "sky.jpg")
