"""The camera: a picture file as an event that a recording can hold, and back."""

from __future__ import annotations

import base64
import io

import numpy as np

from engine.assets.images.image import Image
from engine.assets.images.loading import load_image
from engine.errors import AssetError
from engine.files import PathLike
from simulator.device.profile import Profile
from simulator.device.service import Data, EventType, Service

MAX_SIDE = 1024  # keeps recordings small


class _PhotoEvent(EventType):
    def detail(self, data: Data) -> str:
        return ""


class PhotoCamera(Service):
    """Hands the game a picture."""

    name = "camera"
    events = (_PhotoEvent("photo", {"image": str}, handlers=("on_photo",), hardware="camera"),)

    def photo(self, image: str) -> None:
        """A photo is taken. `image` is a PNG or JPEG in base64."""
        if self.device.active and self.device.sensors.has("camera"):
            self.tell("on_photo", decode_photo(image))


def encode_photo(path: PathLike, profile: Profile) -> str:
    """A picture too large for a texture is scaled down, as the phone's picker does."""
    import PIL.Image  # a browser has no Pillow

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
    import PIL.Image  # a browser has no Pillow

    try:
        picture = PIL.Image.open(io.BytesIO(base64.b64decode(text, validate=True)), formats=["PNG", "JPEG"])
        if max(picture.size) > MAX_SIDE:
            raise ValueError(f"it is over {MAX_SIDE} pixels across")
        return Image(np.array(picture.convert("RGBA")))
    except (ValueError, OSError, SyntaxError, PIL.Image.DecompressionBombError) as error:
        raise AssetError(f"The photo is not a PNG or JPEG in base64: {error}.") from None
