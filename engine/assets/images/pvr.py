"""PVR textures, with the legacy header (versions 1 and 2) or that of version 3."""

from __future__ import annotations

import struct
from dataclasses import dataclass, replace

import numpy as np

from engine.assets.images import pvrtc
from engine.assets.images.image import Image
from engine.assets.images.pixel_formats import CHANNELS, LAYOUTS, is_power_of_two, twiddled, unpack
from engine.assets.limits import MIB, DecodeError, check_size, damaged, truncated

HEADER_BYTES = 52
MAX_METADATA_BYTES = 16 * MIB
V3_MAGIC = b"PVR\x03"
V3_HEADER = struct.Struct("<4sI8s9I")
V3_PREMULTIPLIED = 2
V3_ORIENTATION = 3
MIPMAPS = 0x100
TWIDDLED = 0x200
CUBE_MAP = 0x1000
VOLUME = 0x4000
ALPHA = 0x8000
BOTTOM_FIRST = 0x10000

LEGACY_TYPES = {
    0x10: "rgba4444",
    0x11: "rgba5551",
    0x12: "rgba8888",
    0x13: "rgb565",
    0x15: "rgb888",
    0x16: "i8",
    0x17: "ai88",
    0x18: "pvrtc2",
    0x19: "pvrtc4",
    0x1A: "bgra8888",
    0x1B: "a8",
    0x00: "argb4444",
    0x01: "argb1555",
    0x0C: "pvrtc2",
    0x0D: "pvrtc4",
}
LEGACY_OTHERS = {0x1C: "PVRTC-II", 0x1D: "PVRTC-II", 0x36: "ETC1"} | {0x20 + n: f"DXT{n + 1}" for n in range(5)}
V3_OTHERS = {4: "PVRTC-II", 5: "PVRTC-II", 6: "ETC1"} | {7 + n: f"DXT{n + 1}" for n in range(5)}
V3_OTHERS |= dict.fromkeys(range(22, 25), "ETC2") | dict.fromkeys(range(27, 51), "ASTC")
PVRTC_BITS = {"pvrtc2": 2, "pvrtc4": 4}


@dataclass
class PvrHeader:
    """What either version of the header says."""

    format: str
    width: int
    height: int
    levels: int  # counts level 0
    start: int  # of the pixels
    layout: tuple[str, tuple[int, ...]] | None  # None for PVRTC
    has_alpha: bool = True
    premultiplied: bool = False
    bottom_first: bool = False
    twiddled: bool = False

    def level_bytes(self, level: int) -> int:
        """The length of one mipmap level."""
        width = max(self.width >> level, 1)
        height = max(self.height >> level, 1)
        if self.layout:
            return width * height * sum(self.layout[1]) // 8
        width, height = pvrtc.padded_size(width, height, PVRTC_BITS[self.format])
        return width * height * PVRTC_BITS[self.format] // 8

    @property
    def end(self) -> int:
        """The offset just past the last level."""
        return self.start + sum(self.level_bytes(level) for level in range(self.levels))


def is_pvr(data: bytes) -> bool:
    """Version 1 has no magic number, only its header's length; so has a version 2 file that is cut short."""
    return data.startswith((V3_MAGIC, b"\x03RVP", b"\x2c\0\0\0", b"\x34\0\0\0"))


def most_bytes(head: bytes) -> int:
    """How long the file that begins with `head` should be."""
    return _header(head).end


def decode_pvr(data: bytes) -> Image:
    """The largest level. Premultiplied pixels are left as they are."""
    header = _header(data)
    if len(data) < header.end:
        raise truncated(
            f"{header.width}×{header.height} in {header.format} needs {header.end} bytes, and it has {len(data)}"
        )
    level = memoryview(data)[header.start : header.start + header.level_bytes(0)]
    if header.layout:
        pixels = unpack(level, header.width, header.height, *header.layout)
        if header.twiddled:
            pixels = pixels.reshape(-1, 4)[twiddled(header.width, header.height)]
    else:
        pixels = pvrtc.decode(level, header.width, header.height, PVRTC_BITS[header.format], header.has_alpha)
    right_first, bottom_first = _orientation(data[HEADER_BYTES : header.start])
    pixels = pixels[:: -1 if bottom_first or header.bottom_first else 1, :: -1 if right_first else 1]
    return Image(np.ascontiguousarray(pixels), header.format, "pvr", header.levels, premultiplied=header.premultiplied)


def _header(data: bytes) -> PvrHeader:
    if data.startswith(b"\x03RVP"):
        raise _unsupported("big-endian")
    if len(data) < (44 if data[0] == 44 else HEADER_BYTES):
        raise truncated("it ends within its PVR header")
    header = _version_3(data) if data.startswith(V3_MAGIC) else _legacy(data)
    check_size(header.width, header.height)
    size = f"{header.width}×{header.height}"
    if header.levels > max(header.width, header.height).bit_length():
        raise damaged(f"a {size} texture cannot have {header.levels} mipmap levels")
    if (header.twiddled or not header.layout) and not all(map(is_power_of_two, (header.width, header.height))):
        kind = "twiddled" if header.layout else "PVRTC"
        raise DecodeError(
            f"is {size}, but the sides of a {kind} texture are powers of two. Pad it and export it again."
        )
    return header


def _legacy(data: bytes) -> PvrHeader:
    start, height, width, mipmaps, flags, length, _, _, _, _, alpha_mask = struct.unpack_from("<11I", data)
    surfaces = 1
    if start == HEADER_BYTES:
        tag, surfaces = struct.unpack_from("<4sI", data, 44)
        if tag != b"PVR!":
            raise damaged("its header lacks the tag 'PVR!'")
    _check_flat(cube=bool(flags & CUBE_MAP), layers=surfaces > 1 or bool(flags & VOLUME))
    code = flags & 0xFF
    if code not in LEGACY_TYPES:
        raise _unsupported(f"in {LEGACY_OTHERS.get(code, f'the pixel format {code:#x}')}")
    name = LEGACY_TYPES[code]
    header = PvrHeader(
        name,
        width,
        height,
        mipmaps + 1,
        start,
        LAYOUTS.get(name),
        has_alpha=bool(alpha_mask or flags & ALPHA),
        bottom_first=bool(flags & BOTTOM_FIRST),
        twiddled=bool(flags & TWIDDLED),
    )
    most = max(width, height).bit_length()
    if 0 < mipmaps <= most and (mipmaps == most or not flags & MIPMAPS):
        # Some writers count level 0 too. The phone's loaders never notice, since they go by the data's length.
        fewer = replace(header, levels=mipmaps)
        return fewer if fewer.end == start + length else header
    return header


def _version_3(data: bytes) -> PvrHeader:
    _, flags, code, _, kind, height, width, depth, surfaces, faces, levels, metadata = V3_HEADER.unpack_from(data)
    _check_flat(cube=faces > 1, layers=depth > 1 or surfaces > 1)
    if metadata > MAX_METADATA_BYTES:
        raise DecodeError(f"claims {metadata / MIB:.0f} MiB of metadata; the limit is {MAX_METADATA_BYTES // MIB} MiB.")
    number = int.from_bytes(code, "little")
    if number < 4:
        name = "pvrtc2" if number < 2 else "pvrtc4"
        layout = None
    elif number < 2**32:
        raise _unsupported(f"in {V3_OTHERS.get(number, f'the compressed format {number}')}")
    else:
        name, layout = _channels(code, kind)
    header = PvrHeader(name, width, height, max(levels, 1), HEADER_BYTES + metadata, layout)
    header.has_alpha = number not in (0, 2)
    header.premultiplied = bool(flags & V3_PREMULTIPLIED)
    return header


def _channels(code: bytes, kind: int) -> tuple[str, tuple[str, tuple[int, ...]]]:
    """A version 3 layout, and the format that the GPU would hold it in: its channels may come in any order."""
    letters = code[:4].rstrip(b"\0").decode("latin-1").replace("i", "l")
    bits = tuple(code[4:].rstrip(b"\0"))
    unsigned = kind < 12 and kind % 2 == 0
    if unsigned and len(letters) == len(bits) and set(letters) <= set(CHANNELS):
        for name, layout in sorted(LAYOUTS.items(), key=lambda item: item[1][0] != letters):
            if sorted(zip(*layout, strict=True)) == sorted(zip(letters, bits, strict=True)):
                return name, (letters, bits)
    spelt = letters + "".join(map(str, bits))
    raise _unsupported(f"in the pixel format {spelt!a}{'' if unsigned else ' with signed or float channels'}")


def _orientation(metadata: bytes) -> tuple[bool, bool]:
    """Whether columns are stored right first, and rows bottom first."""
    start = 0
    while start + 12 <= len(metadata):
        owner, key, length = struct.unpack_from("<4sII", metadata, start)
        if owner == V3_MAGIC and key == V3_ORIENTATION:
            axes = metadata[start + 12 : start + 12 + length]
            return any(axes[:1]), any(axes[1:2])
        start += 12 + length
    return False, False


def _check_flat(cube: bool, layers: bool) -> None:
    if cube or layers:
        kind = "a cube map" if cube else "a volume or an array of textures"
        raise DecodeError(f"is {kind}, which is not supported: a sprite is one flat picture. Export one face or layer.")


def _unsupported(what: str) -> DecodeError:
    return DecodeError(
        f"is {what}, which is not supported on an early iPhone. Export it as PVRTC, RGBA8888, RGBA4444 or PNG."
    )
