"""Makes each game's home-screen icon from its own art: `python -m tools.art.icons`."""

from __future__ import annotations

from pathlib import Path

from PIL import Image

from engine import load_atlas
from tools.art.paint import Picture

GAMES = Path(__file__).parents[2] / "games"
SIDE = 512
HEIGHT = 336  # of the subject, which stays inside a round mask


def frame(atlas: str, name: str) -> Image.Image:
    picture = Image.fromarray(load_atlas(GAMES / atlas)[name].pixels)
    return picture.crop(picture.getchannel("A").getbbox())


def fingertip() -> Image.Image:
    picture = Picture(HEIGHT, HEIGHT, 2)
    middle = (HEIGHT / 2, HEIGHT / 2)
    for radius, alpha in ((166, 0.25), (118, 0.5)):
        picture.fill(picture.circle(middle, radius) - picture.circle(middle, radius - 14), "#4fd8ff", alpha)
    picture.fill(picture.circle(middle, 68), "#4fd8ff")
    return picture.image()


def save(game: str, subject: Image.Image, glow: str, edge: str, *, crisp: bool = False) -> None:
    background = Picture(SIDE, SIDE, 1)
    background.fill(1, background.radial((SIDE / 2, SIDE / 2), SIDE * 0.7, glow, edge))
    zoom = HEIGHT // max(subject.size) if crisp else HEIGHT / max(subject.size)
    size = round(subject.width * zoom), round(subject.height * zoom)
    subject = subject.resize(size, Image.Resampling.NEAREST if crisp else Image.Resampling.LANCZOS)
    icon = background.image()
    icon.alpha_composite(subject, ((SIDE - subject.width) // 2, (SIDE - subject.height) // 2))
    icon.convert("RGB").save(GAMES / game / "icon.png", optimize=True)


if __name__ == "__main__":
    save("gems", frame("gems/assets/sprites@3x.json", "ruby"), "#6a35d6", "#0d0826")
    save("quest", frame("quest/assets/scenes-1.json", "battle/hero0.png"), "#f9a050", "#442255", crisp=True)
    save("cavern", frame("cavern/assets/sprites-1.json", "ship.png"), "#2a5a8a", "#07070f")
    save("touchlab", fingertip(), "#16213a", "#0b1222")
