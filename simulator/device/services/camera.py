"""The camera: a picture file as an event that a recording can hold, and back."""

from __future__ import annotations

import base64
import io

import numpy as np
import PIL.Image

from engine.assets.images.image import Image
from engine.assets.images.loading import load_image
from engine.errors import AssetError
from engine.files import PathLike
from simulator.device.profile import Profile

MAX_SIDE = 1024  # keeps recordings small


def encode_photo(path: PathLike, profile: Profile) -> str:
    """A picture too large for a texture is scaled down, as the phone's picker does."""
    image = load_image(path)
    picture = PIL.Image.fromarray(image.pixels)
    limit = min(MAX_SIDE, profile.max_texture_size)
    is_large = max(picture.size) > limit
    picture.thumbnail((limit, limit))
    buffer = io.BytesIO()
    if is_large and image.pixels[..., 3].all():
        picture.convert("RGB").save(buffer, "JPEG", quality=90)
    else:
        picture.save(buffer, "PNG")
    return base64.b64encode(buffer.getvalue()).decode()


def decode_photo(text: str) -> Image:
    """The inverse of `encode_photo`."""
    try:
        picture = PIL.Image.open(io.BytesIO(base64.b64decode(text, validate=True)), formats=["PNG", "JPEG"])
        if max(picture.size) > MAX_SIDE:
            raise ValueError(f"it is over {MAX_SIDE} pixels across")
        return Image(np.array(picture.convert("RGBA")))
    except (ValueError, OSError, SyntaxError, PIL.Image.DecompressionBombError) as error:
        raise AssetError(f"The photo is not a PNG or JPEG in base64: {error}.") from None
