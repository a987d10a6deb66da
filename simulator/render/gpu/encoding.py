"""A frame as one buffer for the shaders, and for `renderer.js`, which makes the WebGL calls.

The buffer is little-endian 32-bit words, padded to whole rows of the texture that it is uploaded to:

- the header: width, height, background (R, G, B, 0), the number of textures and the number of batches;
- a key for each of the frame's textures;
- for each batch, a `BATCH`;
- each batch's records as the display list has them, from a multiple of four words.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from itertools import count
from weakref import WeakKeyDictionary

from engine.frame.display_list import QUAD, DisplayList, Texture

BLEND_ORDER = ("normal", "additive", "multiply", "screen")
ROW_TEXELS = 256  # of four words each
HEADER = struct.Struct("<2I3Bx2I")
# Whether it holds triangles, its index in BLEND_ORDER, its first word and its count; its matrix and clip in pixels.
BATCH = struct.Struct("<4I10f")
LIMIT = 1e30  # a float of 32 bits holds this

_NO_CLIP = (0, 0, LIMIT, LIMIT)


def pack_frame(frame: DisplayList, keys: Sequence[int] = ()) -> bytes:
    """The buffer, with these keys for the frame's textures."""
    batches = frame.batches
    scale = frame.scale
    head = [
        HEADER.pack(*frame.pixel_size, *frame.background, len(keys), len(batches)),
        struct.pack(f"<{len(keys)}I", *keys),
    ]
    body: list[bytes] = []
    size = HEADER.size + 4 * len(keys) + BATCH.size * len(batches)
    for primitives, blend, matrix, clip in batches:
        padding = -size % 16
        numbers = [max(-LIMIT, min(number * scale, LIMIT)) for number in (*matrix, *(clip or _NO_CLIP))]
        is_triangles = primitives.itemsize != QUAD.itemsize
        head.append(
            BATCH.pack(is_triangles, BLEND_ORDER.index(blend), (size + padding) // 4, len(primitives), *numbers)
        )
        body += bytes(padding), primitives.tobytes()
        size += padding + primitives.nbytes
    return b"".join([*head, *body, bytes(-size % (ROW_TEXELS * 16))])


class FrameEncoder:
    """Encodes frames for one `Renderer` of renderer.js, which asks for the texels of each key that it does not know."""

    def __init__(self) -> None:
        self._keys: WeakKeyDictionary[Texture, tuple[int, int]] = WeakKeyDictionary()  # revision and key
        self._new_keys = count(1)
        self._latest: tuple[list[int], Sequence[Texture]] = [], ()

    def encode(self, frame: DisplayList) -> bytes:
        """The frame's buffer. A texture gets a new key with each revision."""
        keys = [self._key(texture) for texture in frame.textures]
        self._latest = keys, frame.textures
        return pack_frame(frame, keys)

    def texture(self, key: int) -> tuple[int, int, memoryview]:
        """The width, height and premultiplied RGBA bytes of one of the latest frame's textures."""
        keys, textures = self._latest
        texels = textures[keys.index(key)].texels
        return texels.shape[1], texels.shape[0], texels.reshape(-1).data

    def _key(self, texture: Texture) -> int:
        known = self._keys.get(texture)
        if known is None or known[0] != texture.revision:
            known = self._keys[texture] = texture.revision, next(self._new_keys)
        return known[1]
