"""Saves a screenshot."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from engine.errors import InvalidValueError
from engine.files import PathLike, atomic_open

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


def picture_format(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise InvalidValueError(f"Cannot save a picture as {path}. End its name with .png or .jpg.")
    return _FORMATS[suffix]


def save_picture(path: PathLike, pixels: NDArray[np.uint8]) -> None:
    kind = picture_format(path)
    with atomic_open(path) as file:
        PIL.Image.fromarray(pixels).save(file, kind)
