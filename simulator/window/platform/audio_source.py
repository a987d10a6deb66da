"""Decoded samples as a source for pyglet's player. Importing this module opens the audio device."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pyglet import media

from simulator.device.audio.files import load_audio


class SampleSource(media.Source):
    """Plays 16-bit samples, frames by channels, in stereo.

    Pitch and pan are applied here, since only some of pyglet's drivers have them. So is looping, since `Player.loop`
    leaves a gap at each repeat.
    """

    def __init__(self, samples: NDArray[np.int16], rate: int, loop: bool) -> None:
        self.audio_format = media.codecs.AudioFormat(2, 16, rate)
        self._samples = samples
        self._rate = rate
        self._loop = loop
        self._position = 0.0
        self.tune(1, 0)

    def tune(self, pitch: float, pan: float) -> None:
        """Set the speed and the balance of the packets to come. Panning turns down the far side, as audio.js does."""
        self._pitch = pitch
        self._balance = np.array([min(1 - pan, 1), min(1 + pan, 1)])
        self._duration = None if self._loop else len(self._samples) / self._rate / pitch

    def is_precise(self) -> bool:
        """Whether each packet has exactly the size asked for, until the end."""
        return True

    def seek(self, timestamp: float) -> None:
        """Go to a time, in seconds."""
        self._position = int(timestamp * self._rate) * self._pitch

    def get_audio_data(self, num_bytes: int, compensation_time: float = 0) -> Any:
        """The next packet, or None at the end."""
        pitch = self._pitch  # the game's thread may change it
        length = len(self._samples)
        positions = self._position + np.arange(int(num_bytes) // self.audio_format.bytes_per_frame) * pitch
        if not self._loop:
            positions = positions[positions < length]
        if not len(positions):
            return None
        self._position += len(positions) * pitch
        indices = positions.astype(np.int64)
        mode: Literal["wrap", "clip"] = "wrap" if self._loop else "clip"
        before = self._samples.take(indices % length, axis=0)
        after = self._samples.take(indices % length + 1, axis=0, mode=mode)
        fractions = (positions - indices)[:, None]
        mixed = (before * (1 - fractions) + after * fractions) * self._balance
        part = np.rint(mixed).astype(np.int16)
        return media.codecs.AudioData(part.tobytes(), part.nbytes)


def source_for(path: Path, loop: bool) -> SampleSource | None:
    """The source of a sound file, or None if it holds no samples."""
    audio = load_audio(path)
    if not len(audio.samples):
        return None
    return SampleSource(np.ascontiguousarray(audio.samples[:, :2]), audio.rate, loop)


def player_for(source: SampleSource) -> Any:
    """A paused player."""
    player = media.Player()
    player.queue(source)
    return player
