"""Chip-style effects, and five tunes."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from tools.art.synth import Samples, Voice, band, echo, envelope, loop, melody, mix, noise, save, tone

CHORDS = {
    "C": "C3 G3 E4", "Dm": "D3 A3 F4", "D": "D3 A3 F#4", "Em": "E3 B3 G4", "E": "E3 B3 G#4", "F": "F3 C4 A4",
    "G": "G2 D3 B3", "Gm": "G2 D3 Bb3", "Am": "A2 E3 C4", "A": "A2 E3 C#4", "Bb": "Bb2 F3 D4", "Eb": "Eb3 Bb3 G4",
}  # fmt: skip

# Seconds to a quaver, whether it has drums, then a chord and eight quavers of tune to each bar.
TUNES = {
    "theme": (0.3, False, "Am F C G Am F G Am", """
        A4 - - E5 E5 - D5 C5 | C5 - - A4 A4 - - . | G4 - C5 D5 E5 - G5 E5 | D5 - - - - - . . |
        A4 - - E5 E5 - G5 A5 | A5 - - F5 C5 - - . | D5 - E5 D5 B4 - G4 B4 | A4 - - - - - . ."""),
    "town": (0.25, False, "C Am F G C Am G C", """
        E5 - G5 - C5 - D5 E5 | C5 - A4 - - - . E5 | F5 - A5 - G5 F5 E5 C5 | D5 - - - G4 - . . |
        E5 - G5 - C6 - B5 G5 | A5 - E5 - - - C5 E5 | D5 - G5 F5 E5 - D5 - | C5 - - - - - . ."""),
    "field": (0.19, True, "G D Em C G D C D Em C G D C D G G", """
        G4 - - D5 D5 - B4 D5 | A4 - - F#4 A4 - D5 - | E5 - - B4 E5 F#5 G5 - | E5 - - - C5 - . . |
        G4 - - D5 D5 - G5 - | F#5 - E5 D5 A4 - - . | C5 - E5 G5 E5 - C5 E5 | D5 - - - - - . . |
        B5 - - A5 G5 - E5 - | G5 - - E5 C5 - E5 G5 | D5 - - B4 D5 - G5 - | A5 - - - F#5 - D5 - |
        E5 - G5 - C6 - B5 A5 | A5 - F#5 - D5 E5 F#5 - | G5 - - D5 B4 - D5 - | G4 - - - - - . ."""),
    "battle": (0.15, True, "Am Am F G Am Am F E", """
        A4 . A4 C5 E5 - A4 . | G5 - E5 - D5 E5 C5 - | F5 . F5 E5 C5 - A4 C5 | D5 - B4 - G4 A4 B4 - |
        A4 . A4 C5 E5 - A5 . | C6 - B5 A5 E5 - G5 - | A5 - F5 - C5 D5 E5 F5 | E5 - G#5 - B5 - G#5 E5"""),
    "boss": (0.14, True, "Dm Dm Eb Dm Bb Gm A A", """
        D4 - - A4 G#4 A4 F4 - | D5 - C#5 D5 F5 - D5 - | Eb5 - - Bb4 G4 Bb4 Eb5 G5 | F5 - E5 - D5 - A4 - |
        Bb4 - D5 - F5 - Bb5 - | G5 - D5 - Bb4 D5 G5 - | A5 - G5 - E5 - C#5 - | A4 C#5 E5 G5 A5 - C#6 -"""),
}  # fmt: skip


def voice(wave: str, decay: float, octave: float = 1) -> Voice:
    return lambda pitch, seconds: envelope(tone(pitch * octave, seconds, wave), decay=decay)


def hiss(seconds: float, low: float, high: float, attack: float = 0.004) -> Samples:
    return envelope(noise(seconds, low=low, high=high), attack=attack, decay=seconds / 3)


def glide(start: float, end: float, seconds: float, wave: str = "square") -> Samples:
    return envelope(tone(start, seconds, wave, to=end), decay=seconds / 2)


def tune(step: float, drums: bool, chords: str, notes: str) -> Samples:
    bars = [CHORDS[name].split() for name in chords.split()]
    broken = " ".join(bar[index] for bar in bars for index in (0, 1, 2, 1, 0, 1, 2, 1))
    bass = " ".join(("{0} . {0} {0} {1} . {0} {1}" if drums else "{0} - - - {1} - - -").format(*bar) for bar in bars)
    parts = [
        echo(melody(notes, step, voice("pulse" if drums else "triangle", 0.7)), step * 1.5, 0.25)
        * (0.5 if drums else 0.9),
        melody(broken, step, voice("square", 0.1, 2)) * 0.1,
        melody(bass, step, voice("triangle", 0.8, 0.5)) * 0.6,
    ]
    if drums:
        kick = glide(150, 45, 0.1, "sine") * 0.7
        hat = hiss(0.04, 5000, 10000) * 0.2
        snare = hiss(0.12, 900, 6000) * 0.5
        parts.append(mix(*((beat * step, (kick, hat, snare, hat)[beat % 4]) for beat in range(8 * len(bars)))))
    return band(loop(mix(*parts), 8 * step * len(bars)), 30, 5000)


def jingle(notes: str, step: float, wave: str = "pulse") -> Samples:
    return echo(melody(notes, step, voice(wave, 0.25)), 0.09, repeats=2)


def write_sounds(folder: Path) -> None:
    effects = {
        "tap": glide(660, 880, 0.05),
        "talk": glide(420, 380, 0.03, "triangle"),
        "coin": jingle("B5 E6 - -", 0.06),
        "learn": jingle("C5 E5 G5 C6 E6 G6 - -", 0.07, "triangle"),
        "encounter": mix(jingle("A5 Eb5 A4 Eb4 A5 Eb5 A4 Eb4", 0.045), hiss(0.6, 400, 3000, 0.3)),
        "fire": mix(hiss(0.55, 80, 1400, 0.05), glide(220, 60, 0.3, "saw") * 0.3),
        "bolt": mix(hiss(0.15, 2000, 9000), glide(1800, 90, 0.2, "saw") * 0.5, (0.06, hiss(0.5, 40, 400))),
        "frost": mix(jingle("E7 B6 G7 D7 B7", 0.04, "sine"), hiss(0.3, 5000, 10000) * 0.5),
        "ward": mix(glide(260, 780, 0.35, "triangle"), glide(392, 1170, 0.35, "sine")),
        "mend": jingle("G5 B5 D6 G6 -", 0.07, "sine"),
        "fizzle": glide(240, 110, 0.18, "pulse"),
        "warning": jingle("E6 . E6", 0.05, "square"),
        "block": mix(jingle("A6+E7 -", 0.1, "sine"), hiss(0.06, 2000, 8000)),
        "hurt": mix(glide(300, 60, 0.22), hiss(0.16, 200, 2500)),
        "roar": mix(glide(130, 50, 1, "saw") * (1 + 0.6 * tone(27, 1)), hiss(1, 100, 900, 0.1)),
        "victory": jingle("G4 C5 E5 G5 - E5 C5+G5+C6 - - -", 0.09),
        "defeat": jingle("E4 - Eb4 - D4 - A3 - - -", 0.11, "triangle"),
    }
    for name, sound in effects.items():
        save(folder / "sounds" / f"{name}.ogg", np.asarray(sound), 0.25 if name in ("tap", "talk", "warning") else 0.6)
    for name, score in TUNES.items():
        save(folder / "music" / f"{name}.ogg", tune(*score), 0.45)
