"""A sound's size and limits, and the two libraries that decode its samples."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.limits import MIB, DecodeError, damaged

Samples = NDArray[np.int16]

MAX_BYTES = 256 * MIB  # of a file, and of its samples: 25 minutes of CD sound
MAX_CHANNELS = 8
MIN_RATE = 1_000
MAX_RATE = 384_000
UNKNOWN_LENGTH = (1 << 63) - 1  # libsndfile's count of frames when it cannot find the end
MP3_DELAY = 529  # frames of silence that every MP3 decoder begins with

EXPORT_AGAIN = "Export it again as WAV, AIFF, OGG, MP3 or CAF."
AAC = "is AAC, which pocketsim cannot decode. Convert it to WAV, OGG or MP3, as with `ffmpeg -i FILE sound.wav`."


@dataclass(frozen=True)
class SoundHeader:
    """A sound's size, checked against the limits, and a function that decodes its samples."""

    frames: int
    rate: int
    channels: int
    decode: Callable[[], Samples]

    def __post_init__(self) -> None:
        if not MIN_RATE <= self.rate <= MAX_RATE:
            raise damaged(f"its sample rate, {self.rate} Hz, is outside {MIN_RATE} to {MAX_RATE}")
        if not 1 <= self.channels <= MAX_CHANNELS:
            raise DecodeError(f"has {self.channels} channels, not 1 to {MAX_CHANNELS}. Export it as mono or stereo.")
        if self.frames <= 0:
            raise DecodeError(f"holds no sound: it is empty or cut short. {EXPORT_AGAIN}")
        if self.frames * self.channels * 2 > MAX_BYTES:
            raise DecodeError(
                f"claims {self.frames / self.rate / 60:,.0f} minutes of sound, more than the {MAX_BYTES // MIB} MiB "
                "that one may take when decoded. Shorten it, or lower its sample rate."
            )


def pcm_header(data: memoryview, rate: int, channels: int, subtype: str | None, endian: str) -> SoundHeader:
    """Raw samples of one of soundfile's subtypes. Measuring them does not import it, which would slow every launch."""
    if subtype is None:
        raise damaged("its samples have an impossible size")
    width = {"FLOAT": 4, "DOUBLE": 8, "PCM_U8": 1, "PCM_S8": 1}.get(subtype) or int(subtype[4:]) // 8
    frames = len(data) // (width * max(channels, 1))
    layout = {"format": "RAW", "subtype": subtype, "endian": endian, "samplerate": rate, "channels": channels}
    return SoundHeader(frames, rate, channels, lambda: _decode(data, frames, **layout))


def soundfile_header(data: bytes) -> SoundHeader:
    """Any file that libsndfile reads."""
    with _opened(data) as file:
        frames = file.frames
        rate = file.samplerate
        channels = file.channels
    if frames == UNKNOWN_LENGTH:
        raise damaged("it is cut short")
    return SoundHeader(frames, rate, channels, lambda: _decode(data, frames))


def mp3_header(data: bytes) -> SoundHeader:
    """An MP3 that does not state its length goes to miniaudio, since libsndfile would guess, and stop at its guess."""
    tag = max(data.find(name, 4, 40) for name in (b"Xing", b"Info"))
    if tag >= 0 and len(data) >= tag + 16 and data[tag + 7] & 3 == 3:
        size = int.from_bytes(data[tag + 12 : tag + 16], "big")
        if len(data) < size * 0.9:  # some encoders count their tags in
            raise damaged(f"it is cut short, with {len(data):,} of its {size:,} bytes of sound")
    if tag >= 0 or data[1] & 6 != 2:  # it has a length, or is not Layer III
        return soundfile_header(data)
    import miniaudio

    try:
        info = miniaudio.mp3_get_info(data)
    except miniaudio.MiniaudioError:
        raise damaged("none of its sound can be decoded") from None

    def decode() -> Samples:
        samples = np.array(miniaudio.mp3_read_s16(data).samples, np.int16)
        return samples.reshape(-1, info.nchannels)[MP3_DELAY:]

    return SoundHeader(info.num_frames - MP3_DELAY, info.sample_rate, info.nchannels, decode)


def _decode(data: bytes | memoryview, frames: int, **layout: Any) -> Samples:
    with _opened(data, **layout) as file:
        is_whole = layout.get("subtype", "").startswith("PCM")
        samples = file.read(frames, dtype="int16" if is_whole else "float32", always_2d=True)
    if len(samples) == 0:
        raise damaged("none of its sound can be decoded")
    if is_whole:
        return samples
    # libsndfile would let what is louder than full scale wrap around, as lossy codecs' output can be.
    return np.rint(np.nan_to_num(samples.clip(-1, 32767 / 32768)) * 32768).astype(np.int16)


@contextmanager
def _opened(data: bytes | memoryview, **layout: Any) -> Iterator[Any]:
    try:
        import soundfile
    except (ImportError, OSError) as error:
        raise DecodeError(f"needs soundfile and libsndfile ({error}). Install them.") from None
    try:
        with soundfile.SoundFile(_Memory(data), **layout) as file, np.errstate(invalid="ignore"):
            yield file
    except soundfile.SoundFileError:
        raise DecodeError(f"uses a codec that is not supported, or is cut short or corrupt. {EXPORT_AGAIN}") from None


class _Memory(io.BytesIO):
    """Bytes for libsndfile, whose seeks in a damaged file must not raise within its callback."""

    def seek(self, offset: int, whence: int = 0, /) -> int:
        try:
            return super().seek(offset, whence)
        except (ValueError, OverflowError):
            return self.tell()
