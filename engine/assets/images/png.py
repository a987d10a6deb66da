"""PNG, ordinary or crushed by Xcode (CgBI).

Pillow decodes a copy that holds only the chunks that decide the pixels. It cannot open CgBI, refuses a file for
its metadata, and shows a stream that ends early as black rows.
"""

from __future__ import annotations

import struct
import zlib

import numpy as np
import PIL.Image

from engine.assets.images.image import Image
from engine.assets.images.pillow_formats import open_image, to_rgba
from engine.assets.limits import check_size, damaged, truncated

SIGNATURE = b"\x89PNG\r\n\x1a\n"
GREY = 0
RGB = 2
PALETTE = 3
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, 4: 2, 6: 4}
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))


def decode_png(data: bytes) -> Image:
    """A CgBI file's pixels are left premultiplied."""
    chunks = _chunks(data)
    if len(chunks.get(b"IHDR", b"")) != 13:
        raise damaged("it has no IHDR chunk")
    width, height, depth, kind, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    check_size(width, height)
    if kind not in CHANNELS or depth not in (1, 2, 4, 8, 16) or interlaced > 1:
        raise damaged(f"PNG has no colour type {kind} at {depth} bits with interlace method {interlaced}")
    if kind == PALETTE and not chunks.get(b"PLTE"):
        raise damaged("its palette is missing")
    crushed = b"CgBI" in chunks
    length = _filtered_length(width, height, depth * CHANNELS[kind], interlaced)
    stream = zlib.compress(_inflate(chunks.get(b"IDAT", b""), length, crushed), 0)
    chunks[b"IDAT"] = stream
    names = (b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND") if kind == PALETTE else (b"IHDR", b"IDAT", b"IEND")
    plain = SIGNATURE + b"".join(_chunk(name, chunks[name]) for name in names if name in chunks)
    with open_image(plain, "PNG") as picture:
        pixels = to_rgba(picture)
        # Pillow matches a transparent colour only at 8 bits.
        if kind in (GREY, RGB) and len(chunks.get(b"tRNS", b"")) == 2 * CHANNELS[kind]:
            key = np.frombuffer(chunks[b"tRNS"], ">u2").astype(np.int64)
            if depth < 16:
                same = pixels[..., :3] == key * (255 // (2**depth - 1))
            elif kind == GREY:
                same = np.asarray(picture)[..., None] == key
            else:
                low_bytes = PIL.Image.frombytes("RGB", picture.size, stream, "zip", "RGB;16L", interlaced)
                same = (pixels[..., :3] == key >> 8) & (np.asarray(low_bytes) == key & 255)
            pixels[same.all(axis=2), 3] = 0
    return Image(pixels[..., [2, 1, 0, 3]] if crushed else pixels, premultiplied=crushed)


def _chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack(">I4s", len(body), name) + body + struct.pack(">I", zlib.crc32(body, zlib.crc32(name)))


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
            return {name: b"".join(bodies) for name, bodies in parts.items()} | {name: b""}
        if name in (b"CgBI", b"IHDR", b"PLTE", b"tRNS", b"IDAT"):
            if name != b"CgBI" and zlib.crc32(data[start + 4 : end - 4]) != int.from_bytes(data[end - 4 : end], "big"):
                raise damaged(f"its {name.decode()} chunk fails its checksum")
            parts.setdefault(name, []).append(data[start + 8 : end - 4])
        start = end


def _filtered_length(width: int, height: int, bits: int, interlaced: int) -> int:
    total = 0
    for x, y, across, down in ADAM7 if interlaced else ((0, 0, 1, 1),):
        columns = len(range(x, width, across))
        rows = len(range(y, height, down))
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
