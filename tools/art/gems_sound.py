"""The effects and the music of games/gems: glassy bells over a slow progression in A minor."""

from __future__ import annotations

from pathlib import Path

from tools.art.synth import Samples, band, echo, envelope, hertz, loop, melody, mix, noise, save, tone

STEP = 0.3  # seconds to a quaver; a bar has eight
CHORDS = [
    "A3 E4 A4 C5",
    "F3 C4 F4 A4",
    "C4 E4 G4 C5",
    "G3 D4 G4 B4",
    "A3 E4 A4 C5",
    "F3 C4 F4 A4",
    "D4 F4 A4 D5",
    "E3 B3 E4 G#4",
]
TUNE = """
    E5 - - A5 - - B5 C6 | A5 - - - . . F5 A5 | G5 - - E5 - - G5 C6 | B5 - - - . . . . |
    C6 - - B5 - - A5 E5 | F5 - - A5 - - C6 - | D6 - - A5 - - F5 - | E5 - - - G#5 - B5 -
"""


def bell(pitch: float, seconds: float) -> Samples:
    ring = seconds + 0.25
    partials = ((1, 1), (2, 0.35), (3.01, 0.14), (4.2, 0.07))
    return mix(*(level * envelope(tone(pitch * ratio, ring), decay=ring / 3 / ratio) for ratio, level in partials))


def pad(pitch: float, seconds: float) -> Samples:
    voices = mix(*(tone(pitch / 2 * detune, seconds + 0.6, "triangle") for detune in (0.997, 1.003)))
    return envelope(voices, attack=0.5, release=0.9)


def theme() -> Samples:
    chords = [chord.split() for chord in CHORDS * 2]
    arpeggio = " ".join(chord[index] for chord in chords for index in (0, 1, 2, 3, 2, 1, 2, 1))
    pads = " ".join("+".join(chord[:3]) for chord in chords)
    bells = mix(0.4 * melody(arpeggio, STEP, bell), (64 * STEP, 0.5 * melody(TUNE, STEP, bell)))
    return loop(mix(echo(bells, STEP * 1.5), 0.1 * band(melody(pads, 8 * STEP, pad), high=900)), 128 * STEP)


def save_all(folder: Path) -> None:
    whoosh = envelope(noise(0.6, low=900, high=4000), attack=0.3, release=0.3)
    rumble = envelope(mix(tone(150, 0.5, to=40), noise(0.5, high=1400)), decay=0.13)
    effects = {
        "tick": (envelope(tone(1400, 0.05), decay=0.012), 0.3),
        "swap": (envelope(tone(420, 0.11, to=760), attack=0.03, release=0.06), 0.3),
        "bump": (melody("E3 C3", 0.07, lambda pitch, seconds: envelope(tone(pitch, seconds, "triangle"))), 0.45),
        "blast": (rumble, 0.8),
        "shuffle": (mix(0.3 * whoosh, melody("A4 E5 C5 A5 E5 C6 A5 E6", 0.06, bell)), 0.5),
        "win": (echo(melody("C5 E5 G5 C6 . G5 C6+E6+G5 - -", 0.1, bell), 0.15, repeats=2), 0.7),
        "lose": (melody("E5 C5 B4 A4+E4+A3 - -", 0.2, bell), 0.6),
    }
    for number, note in enumerate(["A4", "C5", "D5", "E5", "G5", "A5"], 1):  # a cascade climbs the scale
        effects[f"match{number}"] = (mix(bell(hertz(note), 0.1), (0.05, bell(hertz(note) * 1.5, 0.1))), 0.55)
    for name, (sound, peak) in effects.items():
        save(folder / f"{name}.wav", sound, peak)
    save(folder / "theme.ogg", theme(), 0.7)
