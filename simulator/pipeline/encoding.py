"""Pixels to the bytes of a PNG or PVR file."""

from __future__ import annotations

import gzip
import io
import struct
import zlib

import numpy as np
import PIL.Image
from numpy.typing import NDArray

from engine.assets.images import pvr
from engine.assets.images.compression import CCZ_HEADER
from engine.assets.images.image import Pixels
from engine.assets.images.pixel_formats import LAYOUTS, is_power_of_two, widened
from engine.errors import InvalidValueError, choose
from simulator.pipeline import pvrtc_encoder
from simulator.session.observers import Progress, no_progress

SHORT_NAMES = {"8888": "rgba8888", "4444": "rgba4444", "5551": "rgba5551", "565": "rgb565", "pvrtc": "pvrtc4"}
FORMATS = (*SHORT_NAMES.values(), "pvrtc2")
TYPE_CODES = {name: code for code, name in pvr.LEGACY_TYPES.items() if code >= 0x10}  # those of OpenGL ES


def format_named(name: object) -> str:
    """A pixel format's full name, from that or its short one."""
    folded = str(name).lower()
    return folded if folded in FORMATS else SHORT_NAMES.get(choose("format", folded, [*SHORT_NAMES, "pvrtc2"]), folded)


def png_bytes(values: Pixels | NDArray[np.bool_]) -> bytes:
    """RGBA pixels, or a mask as black and white in 8-bit grey, which every paint program can paint on."""
    file = io.BytesIO()
    PIL.Image.fromarray(values.astype(np.uint8) * np.uint8(255) if values.ndim == 2 else values).save(file, "PNG")
    return file.getvalue()


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    """Pillow weighs colours by their alpha, so edges do not darken."""
    return np.array(PIL.Image.fromarray(pixels).resize((width, height), PIL.Image.Resampling.HAMMING))


def pvr_bytes(name: str, pixels: Pixels, format: str, mipmaps: bool = False, progress: Progress = no_progress) -> bytes:
    """A texture with the legacy header, which every iPhone's tools read, in the wrapper that `name` ends with."""
    height, width = pixels.shape[:2]
    if format not in LAYOUTS and not (is_power_of_two(width) and is_power_of_two(height)):
        raise InvalidValueError(
            f"{name} would be {width}×{height}, but PVRTC's sides are powers of two. "
            "Resize the picture, or run `pocketsim pack --format pvrtc` on its folder, which pads it."
        )
    if format == "rgb565":
        pixels = pixels | np.array((0, 0, 0, 255), np.uint8)
    count = max(width, height).bit_length() if mipmaps else 1
    levels = [pixels, *(resized(pixels, max(width >> n, 1), max(height >> n, 1)) for n in range(1, count))]
    total = sum(level.size for level in levels)
    done = 0
    data = b""
    for level in levels:

        def advance(share: float, done: int = done, size: int = level.size) -> None:
            progress(done + share * size, total, f"Compressing {name}")

        data += (
            _packed(level, format)
            if format in LAYOUTS
            else pvrtc_encoder.encode(level, pvr.PVRTC_BITS[format], advance)
        )
        done += level.size

    if format in LAYOUTS:
        bits = sum(LAYOUTS[format][1])
        masks = _masks(format)
    else:
        bits = pvr.PVRTC_BITS[format]
        masks = [0, 0, 0, int(pixels[..., 3].min() < 255)]
    flags = TYPE_CODES[format] | (pvr.MIPMAPS if count > 1 else 0) | (pvr.ALPHA if masks[3] else 0)
    header = struct.pack(
        "<11I4sI", pvr.HEADER_BYTES, height, width, count - 1, flags, len(data), bits, *masks, b"PVR!", 1
    )
    return _wrapped(header + data, name.lower())


def _shifts(bits: tuple[int, ...]) -> list[int]:
    """Where each channel lies in a little-endian word."""
    return [8 * i if bits[i] == 8 else 16 - sum(bits[: i + 1]) for i in range(len(bits))]


def _masks(format: str) -> list[int]:
    bits = LAYOUTS[format][1]
    return [*(((1 << count) - 1) << shift for count, shift in zip(bits, _shifts(bits), strict=True)), 0][:4]


def _packed(pixels: Pixels, format: str) -> bytes:
    """Each channel takes its nearest level, undithered, so that a picture converted twice stays the same."""
    bits = LAYOUTS[format][1]
    if bits[0] == 8:
        return pixels.tobytes()
    words = np.zeros(pixels.shape[:2], "<u2")
    for channel, (count, shift) in enumerate(zip(bits, _shifts(bits), strict=True)):
        nearest = np.abs(np.arange(256)[:, None] - widened(count)).argmin(axis=1).astype(np.uint16)
        words |= nearest[pixels[..., channel]] << shift
    return words.tobytes()


def _wrapped(data: bytes, name: str) -> bytes:
    if name.endswith(".ccz"):
        return CCZ_HEADER.pack(b"CCZ!", 0, 2, 0, len(data)) + zlib.compress(data, 9)
    return gzip.compress(data, mtime=0) if name.endswith(".gz") else data
