"""Makes the manual's pictures, each from the example that it stands under.

Run `make pictures`, or `python -m docs.make_pictures NAME...` from the repository's root for some of them.
"""

from __future__ import annotations

import html
import io
import os
import re
import subprocess
import sys
import tempfile
import types
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image

from benchmarks.display import display
from docs.make_animation import PLAYTHROUGHS, filming
from engine import Game
from simulator import Simulator
from simulator.replay.playback import Playback
from tests.simulator.web.chromium import chromium

DOCS = Path(__file__).resolve().parent
PICTURES = DOCS / "pictures"
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
POCKETSIM = [sys.executable, "-m", "simulator"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(DOCS.parent)}
GAP = 16  # pixels between the screens of one picture
MAX_TRUE_COLOR_BYTES = 90_000  # a larger picture gets a palette, in which gradients show bands
TERMINAL = '<meta charset="utf-8"><body style="margin: 16px; background: #1b1f2a; color: #dde3ee"><pre>{}</pre>'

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
        "text": still("Card", bottom=180),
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
    sim.wait(3.5)
    yield sim.screenshot()[50:450]
    sim.tap(160, 240)
    sim.step()
    yield sim.screenshot()[50:450]


@picture
def particles(page: Any) -> Screens:
    sim = Simulator(Game(page.Rocket))
    sim.wait(1)
    sim.tap(160, 130)
    sim.wait(0.3)
    yield sim.screenshot()[30:460]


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
    sim = Simulator(Game(page.Play, size=(160, 160), assets=Path.cwd()), "iphone-4")
    for seconds in (0.05, 1):
        sim.wait(seconds)
        yield np.asarray(PIL.Image.fromarray(sim.screenshot()).reduce(2))[80:400]


@picture
def physics(page: Any) -> Screens:
    sim = Simulator(page.game)
    for x in (100, 135, 170, 205, 118, 152, 188, 135, 170, 150, 215):
        sim.tap(x, 310)
        sim.wait(0.6)
    yield sim.screenshot()[290:]


def save_tutorial_game(step: int) -> str:
    """Writes raid.py as it is after a step of the tutorial."""
    section = (DOCS / "tutorial.md").read_text(encoding="utf-8").partition(f"\n## {step}. ")[2]
    Path("raid.py").write_text(PYTHON_BLOCK.findall(section)[0], encoding="utf-8")
    return "raid.py"


def in_browser(file: str, width: int, height: int, fragment: str = "") -> np.ndarray:
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": width, "height": height})
        tab.goto(Path(file).resolve().as_uri() + fragment)
        tab.wait_for_timeout(3000)  # the trace unpacks its frames after it has loaded
        return np.asarray(PIL.Image.open(io.BytesIO(tab.screenshot(full_page=True))).convert("RGB"))


@picture
def trace(page: Any) -> Screens:
    sim = Simulator(save_tutorial_game(4))
    sim.tap("Play")
    sim.wait(3)
    sim.tap("starter/ship")
    frame = sim.frame - 1
    sim.wait(1)
    sim.tap("Pause")
    sim.wait(1)
    sim.save_recording("run.jsonl")
    subprocess.run([*POCKETSIM, "trace", "run.jsonl"], check=True, env=ENVIRONMENT)
    yield in_browser("run.html", 1200, 720, f"#{frame}")


@picture
def audit(page: Any) -> Screens:
    options = ["--device", "iphone,iphone-5,iphone-x,iphone-15", "--orientation", "portrait", "--frames", "300"]
    subprocess.run([*POCKETSIM, "audit", save_tutorial_game(3), *options], env=ENVIRONMENT)  # it exits 1 on a finding
    yield in_browser("audit.html", 1060, 760)


@picture
def profile(page: Any) -> Screens:
    Path("slow.py").write_text(PYTHON_BLOCK.findall((DOCS / "performance.md").read_text("utf-8"))[0], "utf-8")
    arguments = ["profile", "slow.py", "--frames", "300"]
    report = subprocess.check_output([*POCKETSIM, *arguments], env=ENVIRONMENT, encoding="utf-8")
    text = f"$ pocketsim {' '.join(arguments)}\n{report}"
    Path("profile.html").write_text(TERMINAL.format(html.escape(text)), "utf-8")
    yield in_browser("profile.html", 920, 300)


@picture
def inspector(page: Any) -> Screens:
    with display(), filming(Playback(PLAYTHROUGHS / "hopper" / "playthrough.jsonl"), with_inspector=True) as film:
        film.skip_to(420)
        film.wait(66)
    yield film.pictures[-1]


def run_page_up_to(name: str) -> types.ModuleType:
    """Runs the code that comes before a picture on its page, in the working folder."""
    link = f"(pictures/{name}.png)"
    texts = [page.read_text(encoding="utf-8") for page in DOCS.glob("*.md")]
    before = next(text.partition(link)[0] for text in texts if link in text)
    module = types.ModuleType("page")
    module.__file__ = str(Path("page.py").resolve())
    sys.modules["page"] = module
    for block in PYTHON_BLOCK.findall(before):
        exec(block, vars(module))
    return module


def side_by_side(screens: list[np.ndarray]) -> PIL.Image.Image:
    height, width = screens[0].shape[:2]
    sheet = PIL.Image.new("RGB", (len(screens) * (width + GAP) - GAP, height), "white")
    for index, screen in enumerate(screens):
        sheet.paste(PIL.Image.fromarray(screen), (index * (width + GAP), 0))
    return sheet


def make(name: str, folder: Path = PICTURES) -> Path:
    """Writes one picture."""
    previous = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            screens = list(SCRIPTS[name](run_page_up_to(name)))
        finally:
            os.chdir(previous)
    path = folder / f"{name}.png"
    sheet = side_by_side(screens)
    sheet.save(path, optimize=True)
    if path.stat().st_size > MAX_TRUE_COLOR_BYTES:
        sheet.quantize(256, PIL.Image.Quantize.MEDIANCUT, kmeans=4).save(path, optimize=True)
    return path


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    for name in sys.argv[1:] or SCRIPTS:
        path = make(name)
        print(f"Saved {path}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
