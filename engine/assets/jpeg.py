"""JPEG, through Pillow, turned upright as its camera asks."""

from __future__ import annotations

import io
import warnings

import numpy as np
from PIL import ImageOps, JpegImagePlugin

from engine.assets.image import Image
from engine.assets.reading import Unreadable, check_size, damaged, truncated


def decode_jpeg(data: bytes) -> Image:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about odd EXIF data, which does not stop the picture
            picture = JpegImagePlugin.JpegImageFile(io.BytesIO(data))
            check_size(*picture.size)
            upright = ImageOps.exif_transpose(picture) or picture
            return Image(np.array(upright.convert("RGBA")), container="jpeg")
    except Unreadable:
        raise
    except Exception as error:  # Pillow has no one class for bad input
        if "truncated" in str(error).lower():
            raise truncated("it ends before the JPEG does") from None
        raise damaged(f"it cannot be read as a JPEG ({error})") from None
