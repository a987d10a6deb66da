"""Decoding a 1024×1024 PVRTC texture, beside texture2ddecoder's C++; and the encoder's PSNR."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import PIL.Image

from benchmarks.harness import Row, Table, check, interleave
from engine.assets.images import pvrtc
from engine.assets.images.image import Pixels, premultiply
from engine.assets.images.loading import load_image
from simulator.device.services.texture_rules import next_power_of_two
from simulator.pipeline.pvrtc_encoder import encode

SIDE = 1024
SAMPLES = Path(__file__).parents[2] / "shared" / "data" / "assets"  # real games' art, which is not in the repository
ORIGINAL = "pvr/test_image.png"
OTHERS = (
    "png/Default.png", "png/cgbi-image.png", "pvr/logo_rect.pvr.gz", "atlas/plist3/lostgarden.png",
    "atlas/sparrow/atlas.png", "atlas/json-array/texture.png", "font/xml/desyrel.png",
)  # fmt: skip


def run() -> Iterator[Row | Table]:
    # Encoded art, since random blocks would slow the peer's branches unfairly. The blocks of a square
    # texture, repeated, are that texture tiled.
    coarse = np.random.default_rng(0).integers(0, 256, (24, 24, 4), np.uint8)
    coarse[..., 3] = np.where(coarse[..., 3] < 64, 0, 255)
    art = np.array(PIL.Image.fromarray(coarse).resize((SIDE // 4, SIDE // 4), PIL.Image.Resampling.BICUBIC))
    for bits in (4, 2):
        yield _compare(encode(art, bits) * 16, bits)
    headings = ["Picture", "Size", "Alpha", "4 bits a pixel", "2 bits a pixel"]
    yield Table("psnr", [headings, *_on_samples(), quality("generated blotches", art)])


def _compare(data: bytes, bits: int) -> Row:
    import texture2ddecoder

    def ours() -> Pixels:
        return pvrtc.decode(data, SIDE, SIDE, bits)

    def theirs() -> bytes:
        return texture2ddecoder.decode_pvrtc(data, SIDE, SIDE, bits == 2)

    check(ours()[..., [2, 1, 0, 3]].tobytes() == theirs(), "both decoders gave the same pixels")
    work = f"Decode {SIDE}×{SIDE} PVRTC, {bits} bits"
    return Row(work, "texture2ddecoder", *interleave(ours, theirs), at_most=3)


def psnr(original: Pixels, decoded: Pixels) -> float:
    """Over premultiplied RGBA, which is what gets drawn."""
    error = np.mean((premultiply(original).astype(float) - premultiply(decoded)) ** 2)
    return float(10 * np.log10(255**2 / max(error, 1e-9)))


def quality(name: str, pixels: Pixels) -> list[str]:
    """A line of the table. The files are read back by the independent decoder."""
    import texture2ddecoder

    height, width = pixels.shape[:2]
    side = max(next_power_of_two(max(width, height)), 16)
    page = np.pad(pixels, ((0, side - height), (0, side - width), (0, 0)), "edge")
    line = [name, f"{width}×{height}", "yes" if pixels[..., 3].min() < 255 else "no"]
    for bits in (4, 2):
        decoded = np.frombuffer(texture2ddecoder.decode_pvrtc(encode(page, bits), side, side, bits == 2), np.uint8)
        line.append(f"{psnr(pixels, decoded.reshape(side, side, 4)[:height, :width, [2, 1, 0, 3]]):.1f} dB")
    return line


def _on_samples() -> Iterator[list[str]]:
    if SAMPLES.is_dir():
        source = load_image(SAMPLES / ORIGINAL).pixels
        yield quality(f"`{ORIGINAL}`", source)
        shipped = [load_image(SAMPLES / f"pvr/test_image_pvrtc{bits}bpp.pvr").pixels for bits in (4, 2)]
        yield [
            "the same, in the PVRTC files that cocos2d shipped",
            "",
            "",
            *(f"{psnr(source, s):.1f} dB" for s in shipped),
        ]
        for name in OTHERS:
            yield quality(f"`{name}`", load_image(SAMPLES / name).pixels)
