"""Passes as the graphics card draws them, and as one buffer for `renderer.js`, which makes the WebGL calls.

The buffer is little-endian 32-bit words: the number of passes; for each pass a `PASS`, a key for each of its textures
and a `BATCH` for each batch; and then every batch's records.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from engine.frame.passes import (
    QUAD,
    SMOOTH,
    SOLID,
    Batch,
    Drawing,
    KeptTarget,
    Pass,
    Sampled,
    Target,
    Texture,
    is_any_resampled,
)
from engine.frame.placement import PixelBox, pixel_clip

# OpenGL's names for the equation, the source's and the target's factors for colour, and the same two for alpha.
BLEND_STATES = {
    "normal": ("FUNC_ADD", "ONE", "ONE_MINUS_SRC_ALPHA", "ONE", "ONE_MINUS_SRC_ALPHA"),
    "additive": ("FUNC_ADD", "ONE", "ONE", "ONE", "ONE"),
    "multiply": ("FUNC_ADD", "DST_COLOR", "ONE_MINUS_SRC_ALPHA", "ONE", "ONE_MINUS_SRC_ALPHA"),
    "screen": ("FUNC_ADD", "ONE", "ONE_MINUS_SRC_COLOR", "ONE", "ONE_MINUS_SRC_ALPHA"),
    "destination_in": ("FUNC_ADD", "ZERO", "SRC_ALPHA", "ZERO", "SRC_ALPHA"),
    "destination_out": ("FUNC_ADD", "ZERO", "ONE_MINUS_SRC_ALPHA", "ZERO", "ONE_MINUS_SRC_ALPHA"),
    "add_white": ("FUNC_ADD", "ONE_MINUS_DST_ALPHA", "ONE", "ZERO", "ONE"),
    "remove_white": ("FUNC_REVERSE_SUBTRACT", "ONE_MINUS_DST_ALPHA", "ONE", "ZERO", "ONE"),
}
PROGRAMS = ("quads", "nearest_quads", "triangles")
QUADS, NEAREST_QUADS, TRIANGLES = range(len(PROGRAMS))
MANY_QUADS = 256  # with fewer, finding out that a batch needs no filtering would cost more than it saves
QUAD_CORNERS = (0, 1, 3, 3, 2, 0)  # a quad's two triangles. A corner's first bit is across, and its second down
RECORDS_A_CALL = 16_383  # so that a corner's index has 16 bits, and is never 65,535, which restarts a primitive
ROW_TEXELS = 256  # the width of the texture that records are uploaded to, in texels of four words

PASS = struct.Struct("<2I4B2I")  # width, height, background, the number of textures and the number of batches
BATCH = struct.Struct("<8I6f")  # program, blend, first word among the records, count, clip and matrix
NO_TEXTURE = 0  # as a key. A texture's is positive, and -1 - i stands for the target of pass i

_BLEND_NUMBERS = {name: number for number, name in enumerate(BLEND_STATES)}
_LARGEST = 1e30  # a float of 32 bits holds this


class GPUBatch(NamedTuple):
    """A batch, with its state as the graphics card takes it."""

    batch: Batch
    program: int  # an index into PROGRAMS
    blend: int  # an index into BLEND_STATES
    clip: PixelBox  # never empty
    matrix: list[float]  # to pixels


def gpu_batches(render_pass: Pass) -> list[GPUBatch]:
    """What OpenGL, WebGL and the trace all draw for a pass."""
    scale = render_pass.scale
    result = []
    for batch in render_pass.batches if render_pass.is_opaque else _multiplying_over_white(render_pass):
        clip = pixel_clip(batch.clip, scale, render_pass.target.size)
        if clip[0] < clip[2] and clip[1] < clip[3]:
            matrix = [number * scale for number in batch.matrix]
            if not math.hypot(*matrix) < _LARGEST:
                matrix = [max(-_LARGEST, min(number, _LARGEST)) for number in matrix]
            program = _program(batch.primitives, matrix)
            result.append(GPUBatch(batch, program, _BLEND_NUMBERS[batch.blend], clip, matrix))
    return result


def _program(primitives: NDArray[np.void], matrix: list[float]) -> int:
    """The cheapest that draws them. Crisp quads need no filtering, nor do those with a texel to each pixel."""
    if primitives.itemsize != QUAD.itemsize:
        return TRIANGLES
    if len(primitives) < MANY_QUADS:
        return QUADS
    is_smooth = primitives["flags"] & (SMOOTH | SOLID) == SMOOTH
    needs_filter = np.count_nonzero(is_smooth) and is_any_resampled(primitives, matrix, among=is_smooth)
    return QUADS if needs_filter else NEAREST_QUADS


def _multiplying_over_white(render_pass: Pass) -> Iterator[Batch]:
    """Multiplying has one term too many for a blend state, unless the target is opaque or has white behind it.

    So white is put behind the target for such a batch, and taken away after it.
    """
    white = np.zeros(1, QUAD)
    white["width"] = render_pass.target.size[0] / render_pass.scale + 1
    white["height"] = render_pass.target.size[1] / render_pass.scale + 1
    white["color"] = 255
    white["flags"] = SOLID
    for batch in render_pass.batches:
        if batch.blend == "multiply":
            yield Batch(white, "add_white", clip=batch.clip)
            yield batch
            yield Batch(white, "remove_white", clip=batch.clip)
        else:
            yield batch


class Records:
    """The primitives of a frame's batches, end to end, as the vertex shader reads them."""

    def __init__(self) -> None:
        self._parts: list[Any] = []  # arrays and bytes
        self._size = 0

    def add(self, batch: Batch) -> int:
        """The batch's first word, which is a multiple of four, so that a quad is whole texels."""
        first = self._size // 4
        records = np.ascontiguousarray(batch.primitives)
        padding = bytes(-records.nbytes % 16)
        self._parts += records, padding
        self._size += records.nbytes + len(padding)
        return first

    def joined(self, head: Sequence[bytes] = ()) -> bytes:
        """After `head`, and padded to one or more whole rows of the texture."""
        row = ROW_TEXELS * 16
        return b"".join([*head, *self._parts, bytes(row - self._size % row)])


class TextureKeys:
    """The keys of what one frame's passes sample, given the key of each lasting texture."""

    def __init__(self, key_of: Callable[[Texture | KeptTarget], int]) -> None:
        self._key_of = key_of
        self._drawn: dict[Target, int] = {}
        self._passes = 0

    def key(self, texture: Sampled) -> int:
        """Its key in the current pass."""
        if isinstance(texture, Target):
            return self._drawn.get(texture, NO_TEXTURE)
        return self._key_of(texture)

    def end_pass(self, render_pass: Pass) -> None:
        """Let the later passes sample this one's target."""
        self._passes += 1
        self._drawn[render_pass.target] = -self._passes


def pack_frame(drawing: Drawing, key_of: Callable[[Texture | KeptTarget], int] = lambda _: NO_TEXTURE) -> bytes:
    """The buffer for `renderer.js`."""
    head = [struct.pack("<I", len(drawing.passes))]
    records = Records()
    keys = TextureKeys(key_of)
    for render_pass in drawing.passes:
        target = render_pass.target
        textures = render_pass.textures
        batches = gpu_batches(render_pass)
        head.append(PASS.pack(*target.size, *target.background, len(textures), len(batches)))
        head.append(struct.pack(f"<{len(textures)}i", *map(keys.key, textures)))
        for batch, program, blend, clip, matrix in batches:
            head.append(BATCH.pack(program, blend, records.add(batch), len(batch.primitives), *clip, *matrix))
        keys.end_pass(render_pass)
    return records.joined(head)


class FrameEncoder:
    """Encodes frames for one `Renderer` of renderer.js, which asks for the content of each key that it lacks."""

    def __init__(self) -> None:
        self._keys: WeakKeyDictionary[Texture | KeptTarget, tuple[int, int]] = WeakKeyDictionary()  # revision and key
        self._textures: WeakValueDictionary[int, Texture | KeptTarget] = WeakValueDictionary()
        self._new_keys = count(1)
        self._latest: Drawing | None = None  # keeps its textures alive while the renderer may ask for them

    def encode(self, frame: Drawing) -> bytes:
        """The frame's buffer."""
        self._latest = frame
        return pack_frame(frame, self.key)

    def texture(self, key: int) -> tuple[int, int, memoryview] | tuple[memoryview]:
        """A texture's width, height and premultiplied RGBA bytes, or else only the buffer that draws a kept target."""
        texture = self._textures[key]
        if isinstance(texture, KeptTarget):
            return (memoryview(pack_frame(texture, self.key)),)
        texels = texture.texels
        return texels.shape[1], texels.shape[0], texels.reshape(-1).data

    def key(self, texture: Texture | KeptTarget) -> int:
        """A texture gets a new key with each revision."""
        known = self._keys.get(texture)
        if known is not None:
            if known[0] == texture.revision:
                return known[1]
            del self._textures[known[1]]
        key = next(self._new_keys)
        self._keys[texture] = texture.revision, key
        self._textures[key] = texture
        return key
