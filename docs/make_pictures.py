"""Makes the manual's pictures, each from the example that it stands under.

Run `make pictures`, or `python -m docs.make_pictures NAME...` from the repository's root for some of them.
"""

from __future__ import annotations

import os
import re
import sys
import tempfile
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

from engine import Game
from simulator import Simulator

DOCS = Path(__file__).resolve().parent
PICTURES = DOCS / "pictures"
GAP = 16  # pixels between the screens of one picture

Screens = Iterator[np.ndarray]
SCRIPTS: dict[str, Callable[[Any], Screens]] = {}


def picture(script: Callable[[Any], Screens]) -> Callable[[Any], Screens]:
    """Registers a script. It gets the page's code up to the picture as a module, and yields the screens to show."""
    SCRIPTS[script.__name__.replace("_", "-")] = script
    return script


def still(layer: str, seconds: float = 0.1, top: int = 0, bottom: int = 480) -> Callable[[Any], Screens]:
    """A script that shows a layer after a time, between two heights."""

    def script(page: Any) -> Screens:
        sim = Simulator(Game(getattr(page, layer)))
        sim.wait(seconds)
        yield sim.screenshot()[top:bottom]

    return script


SCRIPTS.update(
    {
        "animation": still("Level", 0.5, bottom=350),
        "graphics-batch": still("Sparks", 0.9, top=90, bottom=390),
        "graphics-composite": still("Cave", top=120, bottom=360),
        "graphics-mesh": still("Sea", top=350),
        "graphics-shapes": still("Card"),
        "graphics-sprites": still("Fleet", top=90, bottom=300),
        "text": still("Card", bottom=290),
        "text-markup": still("Shop", top=190, bottom=290),
        "text-outline": still("Banner", top=20, bottom=130),
        "tutorial-2": still("Play", 2),
    }
)


@picture
def tutorial_3(page: Any) -> Screens:
    sim = Simulator(page.game)
    sim.tap("starter/ship")
    sim.wait(4)
    yield sim.screenshot()


@picture
def tutorial_4(page: Any) -> Screens:
    sim = Simulator(page.game)
    sim.wait_for("Play")
    yield sim.screenshot()
    sim.tap("Play")
    sim.tap("starter/ship")
    sim.wait(4)
    yield sim.screenshot()
    sim.tap("Pause")
    sim.wait(0.5)
    yield sim.screenshot()


@picture
def layers_pause(page: Any) -> Screens:
    sim = Simulator(page.game)
    sim.wait(3)
    yield sim.screenshot()[:300]
    sim.tap(160, 240)
    sim.step()
    yield sim.screenshot()[:300]


@picture
def particles(page: Any) -> Screens:
    sim = Simulator(Game(page.Rocket))
    sim.wait(1)
    sim.tap(160, 190)
    sim.wait(0.35)
    yield sim.screenshot()[110:460]


@picture
def controls_buttons(page: Any) -> Screens:
    sim = Simulator(Game(page.Title))
    sim.wait_for("Play")
    yield sim.screenshot()
    sim.tap("Play")
    sim.wait(0.5)
    yield sim.screenshot()


@picture
def controls_settings(page: Any) -> Screens:
    sim = Simulator(Game(page.Settings))
    sim.step()
    yield sim.screenshot()
    sim.drag("Volume", (190, 60))
    sim.tap("Vibration")
    sim.tap("Name")
    sim.type("Ada")
    sim.wait(1)
    yield sim.screenshot()


@picture
def controls_scroll(page: Any) -> Screens:
    sim = Simulator(Game(page.Levels))
    sim.step()
    sim.drag((160, 420), (160, 90))
    yield sim.screenshot()


@picture
def screens_fits(page: Any) -> Screens:
    for fit in ("expand", "letterbox", "integer"):
        sim = Simulator(Game(page.Outline, size=(144, 192), fit=fit), "iphone-5")
        sim.step()
        yield np.asarray(PIL.Image.fromarray(sim.screenshot()).reduce(3))


@picture
def maps(page: Any) -> Screens:
    sim = Simulator(Game(page.Play, size=(48, 72), assets=Path.cwd()))
    for seconds in (0.05, 1):
        sim.wait(seconds)
        yield np.asarray(PIL.Image.fromarray(sim.screenshot()).reduce(2))


@picture
def physics(page: Any) -> Screens:
    sim = Simulator(page.game)
    for x in (100, 135, 170, 205, 118, 152, 188, 135, 170, 150, 215):
        sim.tap(x, 310)
        sim.wait(0.6)
    yield sim.screenshot()[290:]


def run_page_up_to(name: str) -> types.ModuleType:
    """Runs the code that comes before a picture on its page, in the working folder."""
    link = f"(pictures/{name}.png)"
    texts = [page.read_text(encoding="utf-8") for page in DOCS.glob("*.md")]
    before = next(text.partition(link)[0] for text in texts if link in text)
    module = types.ModuleType("page")
    module.__file__ = str(Path("page.py").resolve())
    sys.modules["page"] = module
    for block in re.findall(r"^```python\n(.*?)^```", before, re.MULTILINE | re.DOTALL):
        exec(block, vars(module))
    return module


def side_by_side(screens: list[np.ndarray]) -> PIL.Image.Image:
    height, width = screens[0].shape[:2]
    sheet = PIL.Image.new("RGB", (len(screens) * (width + GAP) - GAP, height), "white")
    for index, screen in enumerate(screens):
        sheet.paste(PIL.Image.fromarray(screen), (index * (width + GAP), 0))
    return sheet


def make(name: str, folder: Path = PICTURES) -> Path:
    """Writes one picture, in a palette to keep it small."""
    previous = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            screens = list(SCRIPTS[name](run_page_up_to(name)))
        finally:
            os.chdir(previous)
    path = folder / f"{name}.png"
    side_by_side(screens).quantize(256, PIL.Image.Quantize.MAXCOVERAGE).save(path, optimize=True)
    return path


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    for name in sys.argv[1:] or SCRIPTS:
        path = make(name)
        print(f"Saved {path}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
