"""Decoding a 1024×1024 PVRTC texture, beside texture2ddecoder's C++.

`python -m benchmarks.pvrtc FILE...` prints the encoder's PSNR on pictures instead.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import PIL.Image

from benchmarks.harness import Row, check, interleave
from engine.assets import pvrtc
from engine.assets.image import Pixels, premultiply
from engine.assets.loading import load_image
from simulator.pipeline.pvrtc_encoder import encode

SIDE = 1024


def run() -> Iterator[Row]:
    # Encoded art, since random blocks would slow the peer's branches unfairly. The blocks of a square
    # texture, repeated, are that texture tiled.
    coarse = np.random.default_rng(0).integers(0, 256, (24, 24, 4), np.uint8)
    coarse[..., 3] = np.where(coarse[..., 3] < 64, 0, 255)
    art = np.array(PIL.Image.fromarray(coarse).resize((SIDE // 4, SIDE // 4), PIL.Image.Resampling.BICUBIC))
    for bits in (4, 2):
        yield _compare(encode(art, bits) * 16, bits)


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


def print_quality(paths: list[str]) -> None:
    for path in paths:
        image = load_image(path)
        side = max(1 << (max(image.width, image.height) - 1).bit_length(), 16)
        page = np.pad(image.pixels, ((0, side - image.height), (0, side - image.width), (0, 0)), "edge")
        figures = []
        for bits in (4, 2):
            decoded = pvrtc.decode(encode(page, bits), side, side, bits)[: image.height, : image.width]
            figures.append(f"{psnr(image.pixels, decoded):.1f} dB at {bits} bits")
        print(f"{Path(path).name} ({image.width}×{image.height}): {', '.join(figures)}")


if __name__ == "__main__":
    print_quality(sys.argv[1:])
