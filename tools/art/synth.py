"""A small synthesiser. A sound is a mono float array from -1 to 1, at `RATE` samples a second."""

from __future__ import annotations

import re
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

RATE = 22050
Samples = NDArray[np.float64]
Voice = Callable[[float, float], Samples]
"""An instrument: (hertz, seconds) -> one note."""

# Each takes the phase in cycles.
WAVES: dict[str, Callable[[Samples], Samples]] = {
    "sine": lambda phase: np.sin(2 * np.pi * phase),
    "triangle": lambda phase: 4 * np.abs((phase + 0.75) % 1 - 0.5) - 1,
    "square": lambda phase: np.where(phase % 1 < 0.5, 1.0, -1.0),
    "pulse": lambda phase: np.where(phase % 1 < 0.25, 1.0, -1 / 3),
    "saw": lambda phase: 2 * ((phase + 0.5) % 1) - 1,
}


def hertz(note: str) -> float:
    """The pitch of a note such as "A4", "F#3" or "Bb5"."""
    parts = re.fullmatch(r"([A-G])([#b]?)(\d)", note)
    if not parts:
        raise ValueError(f"{note!r} is not a note. Write a letter, an optional # or b, and an octave: F#4.")
    semitones = "C D EF G A B".index(parts[1]) + {"#": 1, "b": -1, "": 0}[parts[2]] + 12 * int(parts[3])
    return float(440 * 2 ** ((semitones - 57) / 12))


def tone(pitch: float, seconds: float, wave: str = "sine", *, to: float | None = None) -> Samples:
    """A steady tone, or one that glides to the pitch `to`."""
    pitches = np.geomspace(pitch, to or pitch, round(seconds * RATE))
    return WAVES[wave](np.cumsum(pitches) / RATE)


def noise(seconds: float, *, low: float = 0, high: float = RATE, seed: int = 0) -> Samples:
    """Hiss between two frequencies. It loops without a click."""
    hiss = band(np.random.default_rng(seed).uniform(-1, 1, round(seconds * RATE)), low, high)
    return np.asarray(hiss / np.abs(hiss).max())


def band(sound: Samples, low: float = 0, high: float = RATE) -> Samples:
    """Keeps the frequencies from `low` to `high`, with gentle slopes."""
    frequencies = np.fft.rfftfreq(len(sound), 1 / RATE) + 1e-6
    gain = 1 / np.sqrt((1 + (frequencies / high) ** 4) * (1 + (low / frequencies) ** 4))
    return np.asarray(np.fft.irfft(np.fft.rfft(sound) * gain, len(sound)))


def envelope(sound: Samples, *, attack: float = 0.004, decay: float = np.inf, release: float = 0.02) -> Samples:
    """Fades in over `attack` seconds and out over `release`, and loses two thirds in every `decay`."""
    time = np.arange(len(sound)) / RATE
    edges = np.minimum(time / attack, 1) * np.minimum(time[::-1] / release, 1)
    return np.asarray(sound * edges * np.exp(-time / decay))


def mix(*sounds: Samples | tuple[float, Samples]) -> Samples:
    """Plays sounds together. A pair (seconds, sound) starts that much later."""
    placed = [(round(part[0] * RATE), part[1]) if isinstance(part, tuple) else (0, part) for part in sounds]
    total = np.zeros(max(start + len(sound) for start, sound in placed))
    for start, sound in placed:
        total[start : start + len(sound)] += sound
    return total


def melody(notes: str, step: float, voice: Voice) -> Samples:
    """Plays "C4 E4 - . C4+E4+G4", a word every `step` seconds: "-" holds, "." rests, "+" joins a chord."""
    words = notes.replace("|", " ").split()  # bar lines are only for the reader
    played = []
    for index, word in enumerate(words):
        if word not in ("-", "."):
            steps = next(count for count, later in enumerate([*words[index + 1 :], "."], 1) if later != "-")
            played += [(index * step, voice(hertz(note), steps * step)) for note in word.split("+")]
    return mix(np.zeros(round(len(words) * step * RATE)), *played)


def echo(sound: Samples, delay: float, strength: float = 0.3, repeats: int = 3) -> Samples:
    return mix(*((delay * count, sound * strength**count) for count in range(repeats + 1)))


def loop(sound: Samples, seconds: float) -> Samples:
    """Exactly `seconds` long, with whatever rings on past the end folded over the start."""
    length = round(seconds * RATE)
    return np.asarray(np.pad(sound, (0, -len(sound) % length)).reshape(-1, length).sum(axis=0))


def save(path: Path, sound: Samples, peak: float = 0.8) -> None:
    """Writes 16-bit WAV or Ogg Vorbis, by the suffix, scaled so that the loudest sample is `peak`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scaled = sound * peak / np.abs(sound).max()
    if path.suffix == ".ogg" and _holds(path, scaled):
        return
    _write(path, scaled, path.suffix[1:])


def _write(target: object, sound: Samples, kind: str) -> None:
    with soundfile.SoundFile(target, "w", RATE, 1, format=kind) as file:
        for start in range(0, len(sound), RATE):  # libsndfile's Vorbis encoder overflows its stack on one long write
            file.write(sound[start : start + RATE])


def _holds(path: Path, sound: Samples) -> bool:
    """Every Ogg stream gets a random serial number, so writing the same sound again would change the file."""
    if not path.exists():
        return False
    encoded = BytesIO()
    _write(encoded, sound, "ogg")
    encoded.seek(0)
    return np.array_equal(soundfile.read(encoded)[0], soundfile.read(path)[0])
