"""Decoded samples as a source for pyglet's player. Importing this module opens the audio device."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglet import media

from simulator.device.audio.files import load_audio


class SampleSource(media.Source):
    """16-bit samples, frames by channels. A loop wraps here, since `Player.loop` leaves a gap at each repeat."""

    def __init__(self, samples: NDArray[np.int16], rate: int, loop: bool) -> None:
        self.audio_format = media.codecs.AudioFormat(samples.shape[1], 16, rate)
        self._duration = None if loop else len(samples) / rate
        self._samples = samples
        self._rate = rate
        self._loop = loop
        self._position = 0

    def is_precise(self) -> bool:
        """Whether each packet has exactly the size asked for, until the end."""
        return True

    def seek(self, timestamp: float) -> None:
        """Go to a time, in seconds."""
        self._position = int(timestamp * self._rate)

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0) -> Any:
        """The next packet, or None at the end."""
        start = self._position
        stop = self._position + int(num_bytes) // self.audio_format.bytes_per_frame
        part = self._samples[np.arange(start, stop) % len(self._samples)] if self._loop else self._samples[start:stop]
        self._position += len(part)
        return media.codecs.AudioData(part.tobytes(), part.nbytes) if len(part) else None


def player_for(path: Path, loop: bool) -> Any:
    """A paused player of a sound file, or None if it holds no samples."""
    audio = load_audio(path)
    if not len(audio.samples):
        return None
    player = media.Player()
    player.queue(SampleSource(audio.samples[:, :2], audio.rate, loop))
    return player
