"""Composes the one sound of games/touchlab: `python -m tools.art.touchlab`."""

from __future__ import annotations

from pathlib import Path

from tools.art.synth import envelope, melody, save, tone

ASSETS = Path(__file__).parents[2] / "games" / "touchlab" / "assets"


def main(folder: Path = ASSETS) -> None:
    save(folder / "beep.wav", melody("E5 B5 -", 0.07, lambda pitch, seconds: envelope(tone(pitch, seconds))), 0.5)


if __name__ == "__main__":
    main()
