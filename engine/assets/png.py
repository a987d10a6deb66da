"""PNG, ordinary or crushed by Xcode (CgBI).

Pillow undoes the filters. The chunks are read here, since it cannot open CgBI, shows a stream that ends
early as black rows, and misses the transparent colour of some depths.
"""

from __future__ import annotations

import struct
import zlib

import numpy as np
import PIL.Image

from engine.assets.image import Image, Pixels
from engine.assets.reading import check_size, damaged, truncated

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
# Pillow's mode and raw mode for each colour type and depth. 16-bit samples give their high byte.
MODES = {
    (GREY, 1): ("1", "1"), (GREY, 2): ("L", "L;2"), (GREY, 4): ("L", "L;4"), (GREY, 8): ("L", "L"),
    (GREY, 16): ("L", "L;16B"), (RGB, 8): ("RGB", "RGB"), (RGB, 16): ("RGB", "RGB;16B"),
    (PALETTE, 1): ("P", "P;1"), (PALETTE, 2): ("P", "P;2"), (PALETTE, 4): ("P", "P;4"), (PALETTE, 8): ("P", "P"),
    (GREY_ALPHA, 8): ("LA", "LA"), (GREY_ALPHA, 16): ("RGBA", "LA;16B"),
    (RGBA, 8): ("RGBA", "RGBA"), (RGBA, 16): ("RGBA", "RGBA;16B"),
}  # fmt: skip
LOW_BYTES = {"L": "L;16", "RGB": "RGB;16L"}
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))


def decode_png(data: bytes) -> Image:
    chunks = _chunks(data)
    if len(chunks.get(b"IHDR", b"")) != 13:
        raise damaged("it has no IHDR chunk")
    width, height, depth, kind, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    check_size(width, height)
    if (kind, depth) not in MODES or interlaced > 1:
        raise damaged(f"PNG has no colour type {kind} at {depth} bits with interlace method {interlaced}")
    crushed = b"CgBI" in chunks
    length = _filtered_length(width, height, depth * CHANNELS[kind], interlaced)
    stream = zlib.compress(_inflate(chunks.get(b"IDAT", b""), length, crushed), 0)
    mode, raw_mode = MODES[kind, depth]

    def unfilter(raw_mode: str) -> Pixels:
        try:
            picture = PIL.Image.frombytes(mode, (width, height), stream, "zip", raw_mode, interlaced)
        except ValueError:
            raise damaged("a row has an unknown filter") from None
        return np.array(picture if mode in ("P", "RGBA") else picture.convert("RGBA"))

    pixels = unfilter(raw_mode)
    transparent = chunks.get(b"tRNS", b"")
    if kind == PALETTE:
        return Image(_palette(chunks.get(b"PLTE", b""), transparent)[pixels])
    if kind in (GREY, RGB) and len(transparent) == 2 * CHANNELS[kind]:
        key = np.frombuffer(transparent, ">u2").astype(int)
        if depth == 16:
            same = (pixels[..., :3] == key >> 8) & (unfilter(LOW_BYTES[mode])[..., :3] == key & 255)
        else:
            same = pixels[..., :3] == key * (255 // (2**depth - 1))
        pixels[same.all(axis=2), 3] = 0
    if crushed:
        pixels[..., :3] = pixels[..., 2::-1]
    return Image(pixels, premultiplied=crushed)


def _chunks(data: bytes) -> dict[bytes, bytes]:
    """The chunks that decide the pixels, with those of one type joined."""
    if not SIGNATURE.startswith(data[:8]):
        raise damaged("its PNG signature was altered, as by a transfer in text mode")
    parts: dict[bytes, list[bytes]] = {}
    start = len(SIGNATURE)
    while True:
        end = start + 12 + int.from_bytes(data[start : start + 4], "big")
        if end > len(data):
            raise truncated(f"it ends at byte {len(data)}, before the PNG does")
        name = data[start + 4 : start + 8]
        if name == b"IEND":
            return {name: b"".join(bodies) for name, bodies in parts.items()}
        if name in (b"CgBI", b"IHDR", b"PLTE", b"tRNS", b"IDAT"):
            if name != b"CgBI" and zlib.crc32(data[start + 4 : end - 4]) != int.from_bytes(data[end - 4 : end], "big"):
                raise damaged(f"its {name.decode()} chunk fails its checksum")
            parts.setdefault(name, []).append(data[start + 8 : end - 4])
        start = end


def _filtered_length(width: int, height: int, bits: int, interlaced: int) -> int:
    total = 0
    for x, y, across, down in ADAM7 if interlaced else ((0, 0, 1, 1),):
        columns, rows = len(range(x, width, across)), len(range(y, height, down))
        if columns:
            total += rows * (1 + (columns * bits + 7) // 8)
    return total


def _inflate(stream: bytes, length: int, raw: bool) -> bytes:
    """Exactly `length` bytes: more are never unpacked, and nothing is asked of what follows them."""
    try:
        rows = zlib.decompressobj(-15 if raw else 15).decompress(stream, length)
    except zlib.error:
        raise damaged("its pixels cannot be unpacked") from None
    if len(rows) < length:
        raise truncated(f"it holds {len(rows)} of its {length} bytes of pixels")
    return rows


def _palette(colours: bytes, alphas: bytes) -> Pixels:
    if not colours or len(colours) % 3 or len(colours) > 768:
        raise damaged("its palette is missing or incomplete")
    table = np.zeros((256, 4), np.uint8)
    table[: len(colours) // 3, :3] = np.frombuffer(colours, np.uint8).reshape(-1, 3)
    table[:, 3] = np.frombuffer(alphas[:256].ljust(256, b"\xff"), np.uint8)
    return table
