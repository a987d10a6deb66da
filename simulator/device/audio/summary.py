"""A coarse summary of a sound, which tells another sound from the same one saved in another format."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from simulator.device.audio.files import DecodedSound

Floats = NDArray[np.float64]

# Recordings hold summaries, so these four cannot change.
SLICES = 32
BAND_EDGES = (30, 250, 700, 1800, 3600, 9000)  # in hertz. Lossy formats drop what lies above
PITCH_BELOW = 3600  # hertz, which every sample rate in use can hold
WINDOW_SECONDS = (0.05, 0.2)  # the shortest and the longest stretch whose spectrum stands for a slice

_BLOCK_SECONDS = 0.002
_QUIET_END = 0.01  # the share of the energy at either end that counts as silence, as encoders pad with that
_LEVELS = 2 + len(BAND_EDGES) - 1  # of the two channels and of the bands
_SIZE = 3 + SLICES * (_LEVELS + 2)

SECONDS_TOLERANCE = 0.06
PADDING_TOLERANCE = 0.2  # seconds
LEVEL_TOLERANCE = 0.15  # of the loudest level
PITCH_TOLERANCE = 0.04  # octaves, which is half a semitone
NOISE_TOLERANCE = 0.25  # more for each octave that the spectrum spreads over, since codecs keep noise only roughly


class SoundIdentity(NamedTuple):
    """What a sound's file holds. The summary takes decoding, so it is worked out only if it is needed."""

    digest: str  # of the file's exact content
    summarise: Callable[[], bytes]


def summarise(audio: DecodedSound) -> bytes:
    """Its length, where it begins and ends to be heard, and the loudness and pitch of each of 32 slices between."""
    channels = audio.samples[:, [0, min(1, audio.samples.shape[1] - 1)]].T.astype(np.float32, order="C")
    block = max(round(_BLOCK_SECONDS * audio.rate), 1)
    channels = np.pad(channels / 32768, ((0, 0), (0, block - channels.shape[1] % block)))
    blocks = channels.reshape(2, -1, block)
    energy = np.pad(np.einsum("cbs,cbs->cb", blocks, blocks).cumsum(axis=1, dtype=np.float64), ((0, 0), (1, 0)))
    total = energy.sum(axis=0)
    start, end = np.searchsorted(total, [total[-1] * _QUIET_END, total[-1] * (1 - _QUIET_END)]) * block

    shortest, longest = (round(seconds * audio.rate) + 1 for seconds in WINDOW_SECONDS)
    step = (end - start) / SLICES
    width = max(round(2 * step), shortest)
    centres = start + step * (np.arange(SLICES) + 0.5)
    block_edges = np.arange(energy.shape[1]) * block
    levels = []
    for channel in energy:
        within = np.interp(centres + width / 2, block_edges, channel)
        within -= np.interp(centres - width / 2, block_edges, channel)
        levels.append(np.sqrt(np.maximum(within, 0) / width))
    spectra = _spectra(channels, audio.rate, centres, min(width, longest))
    seconds = [audio.duration, start / audio.rate, end / audio.rate]
    return np.concatenate([seconds, *levels, *spectra]).astype("<f2").tobytes()


def _spectra(channels: NDArray[np.float32], rate: int, centres: Floats, width: int) -> list[Floats]:
    """For each slice: the level of each band, then the mean and the spread of its pitch in octaves about 440 Hz."""
    positions = (centres[:, None] + np.arange(width) - width / 2).astype(np.intp)
    is_inside = (positions >= 0) & (positions < channels.shape[1])
    windows = channels.take(positions, axis=1, mode="clip") * is_inside * np.hanning(width)
    size = 1 << (width - 1).bit_length()
    power = (np.abs(np.fft.rfft(windows, size)) ** 2).mean(axis=0) * (16 / 3 / width / size)
    octaves = np.log2(np.maximum(np.fft.rfftfreq(size, 1 / rate), 1) / 440)

    def below(hertz: float) -> Floats:
        """A soft edge, so that a tone on it falls the same way at any sample rate."""
        return np.clip((math.log2(hertz / 440) - octaves) * 4 + 0.5, 0, 1)

    rows = [np.sqrt(power @ (below(high) - below(low))) for low, high in pairwise(BAND_EDGES)]
    weights = power * (below(PITCH_BELOW) - below(BAND_EDGES[0])) + 1e-30
    weights /= weights.sum(axis=1, keepdims=True)
    pitch = weights @ octaves
    spread = np.sqrt(np.maximum(weights @ octaves**2 - pitch**2, 0))
    return [*rows, pitch, spread]


def sound_distance(one: bytes, other: bytes) -> float:
    """How far apart two summaries are. Up to 1, they are of the same sound."""
    if not len(one) == len(other) == 2 * _SIZE:
        return math.inf
    both = np.frombuffer(one + other, "<f2").astype(np.float64).reshape(2, _SIZE)
    seconds = both[:, :3]
    rows = both[:, 3:].reshape(2, -1, SLICES)
    levels = rows[:, :_LEVELS]
    pitch = rows[:, _LEVELS]
    spread = rows[:, _LEVELS + 1]

    allowed_seconds = np.array([PADDING_TOLERANCE, SECONDS_TOLERANCE, SECONDS_TOLERANCE]) + seconds.max() / 200
    loudest = max(levels.max(), 1e-3)
    has_pitch = np.linalg.norm(levels[:, 2:-1], axis=1).min(axis=0) > loudest / 4
    allowed_pitch = PITCH_TOLERANCE + NOISE_TOLERANCE * spread.max(axis=0)
    distances = [
        np.abs(seconds[0] - seconds[1]) / allowed_seconds,
        np.abs(levels[0] - levels[1]).ravel() / (LEVEL_TOLERANCE * loudest),
        np.abs(pitch[0] - pitch[1]) / allowed_pitch * has_pitch,
    ]
    return float(np.concatenate(distances).max())
