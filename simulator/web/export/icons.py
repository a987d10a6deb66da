"""The home-screen icons: the game's own picture, or else the first letter of its title."""

from __future__ import annotations

import colorsys
import io
import zlib
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import engine
from engine.assets.images.loading import load_image

SIZES = (180, 192, 512)  # iOS takes the first, and Android the others
_FONT = Path(engine.__file__).parent / "text" / "fonts" / "Roboto-Bold.ttf"


def make_icons(picture: Path | None, title: str) -> dict[int, bytes]:
    """An opaque square PNG of each size. iOS would show transparent pixels as black."""
    icon = _background(title)
    if picture is None:
        letter = next((character for character in title.upper() if character.isalnum() and character < "ԯ"), "•")
        ImageDraw.Draw(icon).text((256, 256), letter, "white", ImageFont.truetype(_FONT, 300), anchor="mm")
    else:
        art = Image.fromarray(load_image(picture).pixels)
        factor = 512 / max(art.size)
        resampling = Image.Resampling.NEAREST if factor >= 4 else Image.Resampling.LANCZOS  # pixel art stays crisp
        art = art.resize((max(round(art.width * factor), 1), max(round(art.height * factor), 1)), resampling)
        icon.paste(art, ((512 - art.width) // 2, (512 - art.height) // 2), art)
    return {size: _png(icon.resize((size, size), Image.Resampling.LANCZOS)) for size in SIZES}


def _background(title: str) -> Image.Image:
    hue = zlib.crc32(title.encode(errors="replace")) / 2**32
    top, bottom = (
        Image.new("RGB", (512, 512), tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue, 0.65, value)))
        for value in (0.75, 0.4)
    )
    return Image.composite(bottom, top, Image.linear_gradient("L").resize((512, 512)))


def _png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()
