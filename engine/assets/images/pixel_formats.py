"""The uncompressed pixel formats, and the twiddled order in which PowerVR chips keep things."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Pixels

# Channel letters ("l" is grey) and their bits. Channels of 8 bits are bytes in this order;
# the others fill 16 bits, the first at the top.
LAYOUTS: dict[str, tuple[str, tuple[int, ...]]] = {
    "rgba8888": ("rgba", (8, 8, 8, 8)),
    "bgra8888": ("bgra", (8, 8, 8, 8)),
    "rgb888": ("rgb", (8, 8, 8)),
    "rgba4444": ("rgba", (4, 4, 4, 4)),
    "argb4444": ("argb", (4, 4, 4, 4)),
    "rgba5551": ("rgba", (5, 5, 5, 1)),
    "argb1555": ("argb", (1, 5, 5, 5)),
    "rgb565": ("rgb", (5, 6, 5)),
    "ai88": ("la", (8, 8)),
    "a8": ("a", (8,)),
    "i8": ("l", (8,)),
}
CHANNELS = {"r": slice(0, 1), "g": slice(1, 2), "b": slice(2, 3), "a": slice(3, 4), "l": slice(0, 3)}


def widened(bits: int, to: int = 8) -> NDArray[np.uint8]:
    """Every value of a channel, widened by repeating its top bits."""
    return np.array([int((f"{value:0{bits}b}" * to)[:to], 2) for value in range(1 << bits)], np.uint8)


def unpack(data: memoryview, width: int, height: int, letters: str, bits: tuple[int, ...]) -> Pixels:
    """Rows with no padding, as RGBA. A missing channel is 255."""
    pixels = np.full((height, width, 4), 255, np.uint8)
    if set(bits) == {8}:
        stored = np.frombuffer(data, np.uint8).reshape(height, width, len(bits))
        for index, letter in enumerate(letters):
            pixels[..., CHANNELS[letter]] = stored[..., index : index + 1]
        return pixels
    words = np.frombuffer(data, "<u2").reshape(height, width, 1)
    shift = 16
    for letter, count in zip(letters, bits, strict=True):
        shift -= count
        pixels[..., CHANNELS[letter]] = widened(count)[(words >> shift) & ((1 << count) - 1)]
    return pixels


def twiddled(width: int, height: int) -> NDArray[np.int32]:
    """Where each cell of a grid is stored, by row and column. The sides are powers of two."""
    shared = min(width, height).bit_length() - 1

    def spread(length: int, first_bit: int) -> NDArray[np.int32]:
        values = np.arange(length, dtype=np.int32)
        result = values >> shared << 2 * shared
        for bit in range(shared):
            result |= (values >> bit & 1) << 2 * bit + first_bit
        return result

    return spread(height, 0)[:, None] | spread(width, 1)


def is_power_of_two(length: int) -> bool:
    """Whether a side is 1, 2, 4 and so on."""
    return length & (length - 1) == 0
