"""Makes docs/examples.md and a picture of each example: `python -m tools.gallery [NAME...]`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

import PIL.Image

from engine import Vec, stroke_shape
from simulator import Simulator
from simulator.session.loader import bundled_examples, find_game, summary_of

DOCS = Path(__file__).parents[1] / "docs"
PICTURES = DOCS / "pictures" / "examples"
PICTURE_SIZE = (200, 300)
COLUMNS = 3
INTRODUCTION = """\
# Examples

Each example is one short program that shows one idea. They come with pocketsim and use the
[starter art](starter-art.md), so you can play one, read it, and make it the start of your own game. Physics needs
another package, and has its example on [its own page](physics.md).

```sh
pocketsim examples                                 # list them
pocketsim run examples/fireworks                   # play one
pocketsim new my_game --from examples/fireworks    # copy one, with a test
```

A name such as `examples/fireworks` works wherever a command or a test takes a game. `--from` also takes a whole bundled
game, such as `gems`, and copies it with its art. The copy gets its own title and `id`, so it shares no saved games with
the original. An example that has a map or translations keeps them in a folder `NAME_files`, which is copied too.

<!-- `python -m tools.gallery` writes this page. -->
"""


def tap_around(sim: Simulator) -> None:
    for across, down in ((0.2, 0.25), (0.8, 0.3), (0.25, 0.75), (0.75, 0.8), (0.5, 0.56)):
        sim.tap(sim.viewport.at(across, down))
    sim.wait(0.35)


def tap_right(sim: Simulator) -> None:
    sim.tap(sim.viewport.at(0.75, 0.6))
    sim.wait(0.5)


def drag_up(sim: Simulator) -> None:
    sim.drag(sim.viewport.at(0.3, 0.7), sim.viewport.at(0.55, 0.45), seconds=0.4)
    sim.wait(0.2)


def carry(sim: Simulator) -> None:
    sim.drag(sim.viewport.at(0.3, 0.7), sim.viewport.at(0.55, 0.65), seconds=0.3)
    sim.wait(0.6)


def read_on(sim: Simulator) -> None:
    sim.tap(sim.viewport.center)
    sim.wait(1)


def paint(sim: Simulator) -> None:
    for shape, x, y in (("heart", 30, 70), ("star", 160, 150), ("spiral", 50, 290)):
        sim.stroke(stroke_shape(shape, x, y, size=135))


def cast(sim: Simulator) -> None:
    sim.stroke(stroke_shape("heart", *(sim.viewport.center - (110, 110)), size=220))
    sim.wait(0.3)


def steer(sim: Simulator) -> None:
    sim.key_down("right")
    sim.wait(0.2)
    sim.press("space")
    sim.wait(0.1)


def turn_card(sim: Simulator) -> None:
    sim.pinch(sim.viewport.center, 1.4, degrees=25)


def slide(sim: Simulator) -> None:
    sim.swipe(sim.viewport.center, sim.viewport.center + Vec(100, 0))
    sim.wait(0.3)


def roll(sim: Simulator) -> None:
    sim.tilt(0.7, -0.4, -0.5)
    sim.wait(0.5)


def design(sim: Simulator) -> None:
    sim.tap("Spin")
    sim.wait(0.1)


def plant(sim: Simulator) -> None:
    for name, x, y in (("tree", 70, 140), ("tree", 240, 190), ("crate", 90, 280), ("hero", 180, 270)):
        sim.drag(name, (x, y), seconds=0.2)
    sim.wait(0.3)


def travel(sim: Simulator) -> None:
    sim.tap("Day")
    sim.wait(0.6)


def walk(sim: Simulator) -> None:
    sim.tap(sim.viewport.at(0.5, 0.5))
    sim.wait(0.3)


def translate(sim: Simulator) -> None:
    for _ in range(4):
        sim.tap("starter/gem")
    sim.tap("Deutsch")
    sim.wait(0.5)


def ask_weather(sim: Simulator) -> None:
    sim.route("*/forecast?*", json={"current": {"temperature_2m": 21.4, "cloud_cover": 40}})
    sim.tap("Lima")
    sim.wait_for("Lima: 21 °C")


def answer(sim: Simulator) -> None:
    sim.tap("Fly")
    sim.wait(0.1)


# What a player does in each example, in the gallery's order. The tests play these too.
DEMONSTRATIONS: dict[str, dict[str, Callable[[Simulator], None]]] = {
    "Drawing and moving": {
        "sprites": tap_around,
        "animation": tap_right,
        "tweens": tap_right,
        "groups": drag_up,
        "shapes": drag_up,
        "dialogue": read_on,
        "fireworks": tap_around,
        "fire": carry,
        "swarm": drag_up,
        "water": tap_right,
        "torch": drag_up,
        "collision": drag_up,
    },
    "Input": {
        "fingers": paint,
        "gestures": turn_card,
        "swipes": slide,
        "spells": cast,
        "tilt": roll,
        "joystick": steer,
    },
    "Controls and screens": {
        "controls": design,
        "scrolling": drag_up,
        "dragging": plant,
        "layout": tap_right,
        "screens": travel,
        "cutscene": answer,
    },
    "Worlds": {"platformer": steer, "maze": walk, "camera": drag_up},
    "Sound, storage and the world outside": {
        "xylophone": tap_right,
        "saving": tap_around,
        "clock": tap_right,
        "languages": translate,
        "weather": ask_weather,
    },
}
PLAYS = {name: play for section in DEMONSTRATIONS.values() for name, play in section.items()}


def table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def page() -> str:
    """The text of the gallery page. Each table is one row of examples, with their names as its heading."""
    text = INTRODUCTION
    for title, section in DEMONSTRATIONS.items():
        text += f"\n## {title}\n"
        for start in range(0, len(section), COLUMNS):
            names = list(section)[start : start + COLUMNS]
            text += "\n" + table_row([f"[{name}](../games/examples/{name}.py)" for name in names])
            text += table_row(["---"] * len(names))
            text += table_row([f"![The {name} example](pictures/examples/{name}.webp)" for name in names])
            text += table_row([summary_of(find_game(f"examples/{name}")) for name in names])
    return text


def write_picture(name: str) -> None:
    """Play an example on a sharp screen, and save a small picture of its last frame."""
    with Simulator(f"examples/{name}", device="iphone-4") as sim:
        sim.step()
        PLAYS[name](sim)
        picture = PIL.Image.fromarray(sim.screenshot()).convert("RGB")
    picture.resize(PICTURE_SIZE, PIL.Image.Resampling.LANCZOS).save(PICTURES / f"{name}.webp", quality=85)


def main(names: list[str] | None = None) -> None:
    """Write the page, and the pictures of the examples called `names`, or of all."""
    PICTURES.mkdir(parents=True, exist_ok=True)
    for name in names or [example.removeprefix("examples/") for example in bundled_examples()]:
        write_picture(name)
    (DOCS / "examples.md").write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])
