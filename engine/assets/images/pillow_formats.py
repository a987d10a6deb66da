"""The image formats that Pillow decodes, opened within our limits and with our errors."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import PIL.Image
from PIL import ImageOps

from engine.assets.images.image import Image, Pixels
from engine.assets.limits import MAX_PIXELS, DecodeError, check_size, damaged, truncated

SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "BMP": rb"BM",
    "WEBP": rb"RIFF....WEBP",
    "TIFF": rb"II\*\0|MM\0\*",  # what Particle Designer embeds
    # TGA has no magic number, only a plausible header: palette flag, image type and bits per pixel.
    "TGA": rb".[\0\1][\1\2\3\x09\x0a\x0b].{13}[\1\x08\x0f\x10\x18\x20]",
}


def pillow_format(data: bytes) -> str | None:
    """Pillow's name for the format of `data`, if it is one that we read."""
    return next((name for name, pattern in SIGNATURES.items() if re.match(pattern, data, re.DOTALL)), None)


def decode_with_pillow(data: bytes, format: str) -> Image:
    """The first frame, turned upright by its EXIF orientation."""
    with open_image(data, format) as picture:
        return Image(to_rgba(ImageOps.exif_transpose(picture) or picture), container=format.lower())


def to_rgba(picture: PIL.Image.Image) -> Pixels:
    """8-bit RGBA. Pillow would clip 16-bit grey instead of scaling it."""
    if picture.mode.startswith("I"):
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    return np.array(picture.convert("RGBA"))


@contextmanager
def open_image(data: bytes, format: str) -> Iterator[PIL.Image.Image]:
    """Open an image whose size is within the limits. Whatever fails within the block becomes a `DecodeError`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about odd metadata, or a size that is checked here
            picture = PIL.Image.open(io.BytesIO(data), formats=[format])
            check_size(*picture.size)
            yield picture
    except DecodeError:
        raise
    except PIL.Image.DecompressionBombError:
        raise DecodeError(f"claims more than {MAX_PIXELS:,} pixels, the limit for any image. Scale it down.") from None
    except PIL.UnidentifiedImageError:
        raise DecodeError(
            f"is a {format} image that is cut short, or of a variant that is not supported. Export it again as PNG."
        ) from None
    except Exception as error:  # Pillow has no one class for bad input
        if "truncated" in str(error).lower():
            raise truncated(f"it ends before the {format} does") from None
        if "unsupported" in str(error).lower():
            raise DecodeError(f"is a {format} variant that is not supported ({error}). Export it as PNG.") from None
        raise damaged(f"it cannot be read as a {format} ({error})") from None
