"""The effects, and a bouncing tune in G major."""

from __future__ import annotations

from pathlib import Path

from tools.art.synth import Samples, echo, envelope, loop, melody, mix, noise, save, tone

STEP = 0.17
TUNE = """
    G4 . B4 D5 . B4 G4 . | A4 . C5 E5 - . D5 . | B4 . D5 G5 . F#5 E5 D5 | A4 - B4 A4 - . . .
    G4 . B4 D5 . B4 G4 . | C5 . E5 G5 - . E5 . | D5 . B4 G4 A4 . F#4 A4 | G4 - - . . . . .
    E5 . E5 C5 . E5 G5 . | D5 . D5 B4 . D5 G5 . | C5 . C5 A4 . B4 C5 E5 | D5 - - . F#4 . A4 .
    G4 . B4 D5 . B4 G4 . | C5 . E5 G5 - . A5 . | G5 . D5 B4 C5 . A4 F#4 | G4 - - . . . . .
"""
CHORDS = {"G": ("G2", "B3+D4"), "A": ("A2", "C4+E4"), "C": ("C3", "E3+G3"), "D": ("D3", "F#3+A3")}
BARS = "GAGDGCDGCGADGCDG"


def write(assets: Path) -> None:
    effects = {
        "hop": envelope(tone(280, 0.14, "triangle", to=620), decay=0.08),
        "bounce": envelope(tone(150, 0.3, "triangle", to=900), decay=0.2),
        "collect": echo(melody("B5 E6 G6", 0.055, marimba), 0.1),
        "ouch": mix(
            envelope(tone(520, 0.35, "triangle", to=110), decay=0.2), envelope(noise(0.3, high=1800), decay=0.08)
        ),
        "win": echo(melody("G4 B4 D5 G5 . D5 G4+B4+G5", 0.1, marimba), 0.2),
    }
    for name, sound in effects.items():
        save(assets / f"sounds/{name}.ogg", sound, 0.6)
    backing = " ".join(f"{CHORDS[bar][0]} . {CHORDS[bar][1]} . " * 2 for bar in BARS)
    theme = mix(melody(TUNE, STEP, marimba), melody(backing, STEP, marimba) * 0.45)
    save(assets / "sounds/theme.ogg", loop(theme, STEP * 8 * len(BARS)), 0.55)


def marimba(pitch: float, seconds: float) -> Samples:
    return mix(envelope(tone(pitch, seconds + 0.3), decay=0.16), envelope(tone(pitch * 4, 0.1), decay=0.025) * 0.3)
