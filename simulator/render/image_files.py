"""Saves a rendered screen as a PNG or a JPEG. It needs Pillow, which a browser lacks."""

from __future__ import annotations

import zlib
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.PngImagePlugin
from numpy.typing import NDArray

from engine.errors import InvalidValueError
from engine.files import PathLike, atomic_open

# A PNG notes how its text was rasterised, so that a mismatch with an older reference can be explained.
TEXT_KEY = "pocketsim text"
TEXT_VERSION = "2"
LARGE_BYTES = 3_000_000  # of pixels
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def image_format(path: PathLike) -> str:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise InvalidValueError(f"Cannot save a picture as {path}. End its name with .png or .jpg.")
    return _FORMATS[suffix]


def save_image(path: PathLike, pixels: NDArray[np.uint8]) -> None:
    """Write RGB pixels as a PNG or a JPEG."""
    kind = image_format(path)
    notes = PIL.PngImagePlugin.PngInfo()
    notes.add_text(TEXT_KEY, TEXT_VERSION)
    # A modern phone's screenshot would otherwise take longer to compress than to draw, and be little smaller.
    strategy = zlib.Z_RLE if pixels.size > LARGE_BYTES else -1
    with atomic_open(path) as file:
        PIL.Image.fromarray(pixels).save(file, kind, pnginfo=notes, compress_type=strategy)
