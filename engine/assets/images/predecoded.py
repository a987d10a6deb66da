"""Images decoded ahead of time, for a host that has no Pillow: the browser."""

from __future__ import annotations

import struct
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np

from engine.assets.images.image import Image

HEADER = struct.Struct("<II?8s")  # width, height, premultiplied, container

# Files from `pack_image`, by the `content_digest` of what the game's own file holds. It is empty on a desktop.
images: dict[str, Path] = {}


def pack_image(image: Image) -> bytes:
    """Serialise an image in a form that needs only numpy and zlib to read."""
    # Differences between rows compress nearly as well as PNG's filters.
    differences = np.diff(image.pixels, axis=0, prepend=np.uint8(0))
    header = HEADER.pack(image.width, image.height, image.premultiplied, image.container.encode())
    return header + zlib.compress(differences.tobytes())


def unpack_image(data: bytes) -> Image:
    """The inverse of `pack_image`."""
    width, height, premultiplied, container = HEADER.unpack_from(data)
    differences = bytearray(zlib.decompress(memoryview(data)[HEADER.size :], bufsize=height * width * 4))
    pixels = np.frombuffer(differences, np.uint8).reshape(height, width, 4)
    for above, row in pairwise(pixels):  # several times as fast as cumsum
        row += above
    pixels.flags.writeable = False  # so that the image need not copy them
    return Image(pixels, container=container.rstrip(b"\0").decode(), premultiplied=premultiplied)
