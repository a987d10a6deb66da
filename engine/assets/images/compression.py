"""The gzip and CCZ wrappers around a texture, unpacked no further than the texture's header can justify."""

from __future__ import annotations

import struct
import zlib

from engine.assets.images.pvr import HEADER_BYTES, is_pvr, most_bytes
from engine.assets.limits import MAX_IMAGE_BYTES, MIB, DecodeError, damaged, truncated

SIGNATURES = (b"\x1f\x8b", b"CCZ", b"x\x9c", b"x\xda", b"x\x5e")  # gzip, CCZ and zlib
CCZ_HEADER = struct.Struct(">4sHHII")
MAX_OTHER_BYTES = 32 * MIB  # most other formats are compressed already, so a wrapper gains little on them


def decompress(data: bytes) -> bytes:
    """The content of a file that begins with one of `SIGNATURES`."""
    if data.startswith(b"\x1f\x8b"):
        return _inflate(data, 16 + zlib.MAX_WBITS)
    if not data.startswith(b"CCZ"):
        return _inflate(data, zlib.MAX_WBITS)
    if data.startswith(b"CCZp"):
        raise DecodeError("is an encrypted CCZ file, which is not supported. Export it without content protection.")
    if len(data) < CCZ_HEADER.size:
        raise truncated("it ends within its CCZ header")
    magic, method, version, _, length = CCZ_HEADER.unpack_from(data)
    if magic != b"CCZ!" or method != 0 or version > 2:
        raise DecodeError(
            f"is a CCZ file of version {version} and method {method}; "
            "only zlib (method 0) up to version 2 is supported. Export it as a plain .pvr."
        )
    if length > MAX_IMAGE_BYTES:
        raise DecodeError(f"claims to unpack to {length / MIB:.0f} MiB; the limit is {MAX_IMAGE_BYTES // MIB} MiB.")
    return _inflate(data[CCZ_HEADER.size :], zlib.MAX_WBITS)


def _inflate(stream: bytes, window: int) -> bytes:
    try:
        head = zlib.decompressobj(window).decompress(stream, HEADER_BYTES)
        limit = most_bytes(head) + MIB if len(head) == HEADER_BYTES and is_pvr(head) else MAX_OTHER_BYTES
        inflater = zlib.decompressobj(window)
        content = inflater.decompress(stream, limit + 1)
    except zlib.error:
        raise damaged("its compressed data cannot be unpacked") from None
    if len(content) > limit:
        raise DecodeError(
            f"unpacks to more than {limit / MIB:.0f} MiB, the limit for what its header describes. "
            "It is damaged or a compression bomb: export it again."
        )
    if not inflater.eof:
        raise truncated("its compressed data ends early")
    return content
