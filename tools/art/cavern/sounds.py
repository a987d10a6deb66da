"""The effects, the engine's hum, and a slow piece in D minor."""

from __future__ import annotations

from pathlib import Path

from tools.art.synth import Samples, echo, envelope, hertz, loop, melody, mix, noise, save, tone

STEP = 0.3
CHORDS = ("D3+A3+F4", "Bb2+F3+D4", "F3+C4+A4", "C3+G3+E4", "D3+A3+F4", "Bb2+F3+D4", "G2+D3+Bb3", "A2+E3+C#4")
DROPS = """
    D5 . A4 . F5 . E5 D5 . . A4 . . . . . | D5 . Bb4 . F5 . G5 F5 . . D5 . . . . .
    C5 . F5 . A5 . G5 F5 . . C5 . . . . . | E5 . G5 . E5 . D5 C5 . . G4 . . . . .
    A5 . F5 . D5 . F5 A5 . . D6 . . . . . | Bb5 . F5 . D5 . F5 Bb5 . . A5 . F5 . . .
    G5 . D5 . Bb4 . D5 G5 . . F5 . D5 . . . | E5 . C#5 . A4 . C#5 E5 . . A5 . . . . .
"""


def write(assets: Path) -> None:
    for index, note in enumerate(("D5", "F5", "G5", "A5", "C6")):
        save(assets / f"sounds/crystal{index}.ogg", echo(bell(hertz(note), 0.1), 0.13), 0.55)
    effects = {
        "bump": mix(envelope(tone(130, 0.18, to=55), decay=0.06), envelope(noise(0.1, high=900), decay=0.025)),
        "hurt": mix(
            envelope(tone(420, 0.3, "saw", to=90), decay=0.1) * 0.5, envelope(noise(0.3, high=3000), decay=0.07)
        ),
        "wreck": echo(mix(envelope(noise(1, high=700), decay=0.3), envelope(tone(110, 1, to=30), decay=0.3)), 0.2),
        "open": echo(melody("D5 A5 D6 E6 A6", 0.08, bell), 0.2),
        "escape": echo(melody("D5 F#5 A5 D6 . A5 D5+F#5+D6", 0.11, bell), 0.22),
    }
    for name, sound in effects.items():
        save(assets / f"sounds/{name}.ogg", sound, 0.7)
    # Whole cycles, in a format with no padding, so that it loops without a click.
    save(assets / "sounds/hum.wav", noise(1, low=80, high=520) + tone(73, 1, "triangle") * 0.25, 0.5)
    save(assets / "sounds/theme.ogg", theme(), 0.6)


def bell(pitch: float, seconds: float) -> Samples:
    partials = ((1, 1, 0.3), (2, 0.3, 0.15), (4.2, 0.12, 0.05))
    return mix(*(envelope(tone(pitch * ratio, seconds + 0.7), decay=decay) * level for ratio, level, decay in partials))


def pad(pitch: float, seconds: float) -> Samples:
    voices = (tone(pitch * detune, seconds + 1.5, "triangle") for detune in (0.997, 1.003))
    return envelope(mix(*voices), attack=1.5, release=2)


def pluck(pitch: float, seconds: float) -> Samples:
    return envelope(tone(pitch, 0.6, "triangle"), attack=0.01, decay=0.18)


def theme() -> Samples:
    chords = melody(" ".join(CHORDS), STEP * 16, pad)
    pulse = " ".join(" ".join([chord.split("+")[index] for index in (0, 1, 2, 1)] * 4) for chord in CHORDS)
    drops = echo(melody(DROPS, STEP, bell), STEP * 1.5, 0.4, 5)
    return loop(mix(chords * 0.16, melody(pulse, STEP, pluck) * 0.22, drops * 0.45), STEP * 16 * len(CHORDS))
