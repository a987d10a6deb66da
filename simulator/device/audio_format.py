"""What every reader of sound files shares: the facts that a header gives, and the limits on them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.int16]

MAX_BYTES = 256 << 20  # of a file, and of its samples: 25 minutes of CD sound
MAX_CHANNELS = 8
MIN_RATE, MAX_RATE = 1_000, 384_000
MAX_CHUNKS = 1_000  # real files have a handful

EXPORT_AGAIN = "Export it again as WAV, AIFF, OGG, MP3 or CAF."
AAC = "is AAC, which pocketsim cannot decode. Convert it to WAV, OGG or MP3, as with `ffmpeg -i FILE sound.wav`."


class BadSoundError(Exception):
    """What is wrong with a file, as the rest of a sentence that begins with its name."""


def damaged(cause: str) -> BadSoundError:
    return BadSoundError(f"is damaged: {cause}. {EXPORT_AGAIN}")


@dataclass(frozen=True)
class Header:
    """A sound's size, known to be sane, and the way to its samples."""

    frames: int
    rate: int
    channels: int
    decode: Callable[[], Samples]

    def __post_init__(self) -> None:
        if not MIN_RATE <= self.rate <= MAX_RATE:
            raise damaged(f"its sample rate, {self.rate} Hz, is outside {MIN_RATE} to {MAX_RATE}")
        if not 1 <= self.channels <= MAX_CHANNELS:
            raise BadSoundError(f"has {self.channels} channels, not 1 to {MAX_CHANNELS}. Export it as mono or stereo.")
        if self.frames <= 0:
            raise BadSoundError(f"holds no sound: it is empty or cut short. {EXPORT_AGAIN}")
        if self.frames * self.channels * 2 > MAX_BYTES:
            raise BadSoundError(
                f"claims {self.frames / self.rate / 60:,.0f} minutes of sound, more than the {MAX_BYTES >> 20} MiB "
                "that one may take when decoded. Shorten it, or lower its sample rate."
            )


def from_floats(samples: NDArray[np.floating]) -> Samples:
    """Clip what is louder than full scale, as lossy codecs' output can be, rather than let it wrap."""
    with np.errstate(invalid="ignore"):
        scaled = np.nan_to_num(samples.clip(-1, 32767 / 32768), copy=False)
    scaled *= 32768
    return np.rint(scaled, out=scaled).astype(np.int16)


def pcm_header(data: memoryview, rate: int, channels: int, width: int, kind: str, order: str) -> Header:
    """Interleaved samples of `width` bytes. `kind` is i, u or f and `order` < or >, as in numpy."""
    if width not in ((4, 8) if kind == "f" else (1, 2, 3, 4)):
        raise damaged(f"no such samples take {width} bytes")
    frames = len(data) // (width * max(channels, 1))

    def decode() -> Samples:
        raw = np.frombuffer(data, np.uint8, frames * channels * width).reshape(frames, channels, width)
        if kind == "f":
            return from_floats(raw.view(f"{order}f{width}")[..., 0])
        if width == 1:
            return (raw[..., 0] ^ (0x80 if kind == "u" else 0)).view(np.int8).astype(np.int16) << 8
        top_two = raw[..., -2:] if order == "<" else raw[..., :2]
        return np.ascontiguousarray(top_two).view(f"{order}i2")[..., 0].astype(np.int16)

    return Header(frames, rate, channels, decode)
