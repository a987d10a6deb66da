"""Images decoded ahead of time, for a host that has no Pillow: the browser."""

from __future__ import annotations

import struct
import zlib

import numpy as np

from engine.assets.images.image import Image

HEADER = struct.Struct("<II?8s")  # width, height, premultiplied, container

images: dict[str, bytes] = {}  # from `pack_image`, by the `content_digest` of the original; empty on a desktop


def pack_image(image: Image) -> bytes:
    """Serialise an image in a form that needs only numpy and zlib to read."""
    # Differences between neighbouring pixels compress about as well as PNG's filters.
    differences = np.diff(image.pixels, axis=1, prepend=np.uint8(0))
    header = HEADER.pack(image.width, image.height, image.premultiplied, image.container.encode())
    return header + zlib.compress(differences.tobytes())


def unpack_image(data: bytes) -> Image:
    """The inverse of `pack_image`."""
    width, height, premultiplied, container = HEADER.unpack_from(data)
    differences = np.frombuffer(zlib.decompress(data[HEADER.size :]), np.uint8).reshape(height, width, 4)
    pixels = differences.cumsum(axis=1, dtype=np.uint8)
    return Image(pixels, container=container.rstrip(b"\0").decode(), premultiplied=premultiplied)
