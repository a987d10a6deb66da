"""Converts sounds to formats that every browser plays: WAV for short ones, and MP3 for long ones."""

from __future__ import annotations

import io
from typing import NamedTuple

import numpy as np
import soundfile

from simulator.device.audio.files import DecodedSound

MAX_WAV_BYTES = 128 << 10
MARGIN_SECONDS = 0.25
_MP3_RATES = (32000, 44100, 48000)
_MP3_DELAY = 1105  # samples of silence that the encoder and the decoder put first
_BLOCK = 1 << 14  # libsndfile's encoders can overflow the stack on a long buffer


class BrowserSound(NamedTuple):
    """An encoded sound, and where the original lies within it. All times are in seconds."""

    data: bytes
    suffix: str
    duration: float
    margin: float = 0  # before and after the original
    delay: float = 0  # more at the start, from a decoder that does not trim it


def convert(audio: DecodedSound) -> BrowserSound:
    """Encode a sound so that it can loop without a gap.

    MP3 pads both ends by an amount that depends on the decoder. So the sound's end is put before its start, and its
    start after its end: any stretch of the original's length then loops seamlessly, wherever it begins.
    """
    samples = audio.samples[:, :2] / np.float32(32768)
    rate = audio.rate
    if samples.size * 2 <= MAX_WAV_BYTES and 8000 <= rate <= 96000:
        return BrowserSound(_encode(audio.samples[:, :2], rate, "WAV"), ".wav", audio.duration)
    if rate not in _MP3_RATES:
        length = max(round(audio.duration * 44100), 1)
        samples = np.fft.irfft(np.fft.rfft(samples, axis=0), length, axis=0) * (length / len(samples))
        rate = 44100
    margin = round(MARGIN_SECONDS * rate)
    padded = np.pad(samples, ((margin, margin), (0, 0)), "wrap").clip(-1, 1)
    return BrowserSound(_encode(padded, rate, "MP3"), ".mp3", len(samples) / rate, margin / rate, _MP3_DELAY / rate)


def _encode(samples: np.ndarray, rate: int, kind: str) -> bytes:
    buffer = io.BytesIO()
    with soundfile.SoundFile(buffer, "w", rate, samples.shape[1], format=kind) as file:
        for start in range(0, len(samples), _BLOCK):
            file.write(samples[start : start + _BLOCK])
    return buffer.getvalue()
