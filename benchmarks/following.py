"""Makes ordinary edits to real games, and counts how `--update` deals with a recording of each.

The games are release 0.2's, from git history, so that the edits keep applying, and towers from the sample data. An
accepted update is judged apart from the follower: by replaying the new file, and comparing what the player achieved.
"""

from __future__ import annotations

import os
import shutil
import tempfile
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks import release
from benchmarks.harness import Table
from benchmarks.results import ROOT
from simulator import Simulator
from simulator.replay.update import UpdateError, update_recording

TOWERS = ROOT.parent / "shared" / "data" / "towers"
VERDICTS = ("followed", "rightly refused", "wrongly refused", "wrongly accepted")


class Edit(NamedTuple):
    """One change to a game's source. `breaks` says that the recorded journey can no longer be made."""

    name: str
    file: str
    old: str
    new: str
    breaks: bool = False


def tap_each(sim: Simulator, *names: str) -> None:
    for name in names:
        sim.tap(name)
        sim.wait(0.4)


def play_gems(sim: Simulator) -> None:
    tap_each(sim, "Help", "Back", "Scores", "Back", "Play")
    for _ in range(2):
        sim.swipe(*sim.wait_for(sim.top.find_move, timeout=10))
    sim.wait(3)


def play_hopper(sim: Simulator) -> None:
    tap_each(sim, "Settings", "Vibration", "Volume", "Done", "Meadow", "Jump", "Pause")


def play_cavern(sim: Simulator) -> None:
    tap_each(sim, ">", ">", "<", "<", "Fly", "Tap to launch", "II")


def play_quest(sim: Simulator) -> None:
    tap_each(sim, "New game")
    sim.wait(1)


def play_towers(sim: Simulator) -> None:
    tap_each(sim, "Shop", "Back", "Play")
    sim.wait(0.5)
    sim.drag("card0", (105, 250), seconds=0.5)
    tap_each(sim, "Next", "Next", "Start", "Pause", "Quit")


def what_gems_achieved(sim: Simulator) -> object:
    return sim.storage.get("game", {}).get("gems")


def what_hopper_achieved(sim: Simulator) -> object:
    return sim.storage.get("vibration"), round(sim.storage.get("volume", -1), 1)


def what_towers_achieved(sim: Simulator) -> object:
    return [tower["cell"] for tower in sim.storage.get("run", {}).get("towers", ())], sim.storage.get("taught")


def shown(sim: Simulator) -> object:
    return type(sim.top).__name__


GAMES: dict[str, tuple[Callable[[Simulator], None], Callable[[Simulator], object], list[Edit]]] = {
    "gems": (
        play_gems,
        what_gems_achieved,
        [
            Edit("the menu moves", "game.py", "((0, 100), (0, -156))", "((40, 60), (0, -186))"),
            Edit("a new menu item", "game.py", '"Help":', '"Shop": print,\n            "Help":'),
            Edit("Back moves", "scores.py", "rect=(-70, self.card.bottom + 8, 140, 44)", "rect=(-150, -230, 90, 44)"),
            Edit("other colours", "stage.py", '"#7a45e6"', '"#22aa66"'),
            Edit("longer transitions", "stage.py", "transition_off = 0.2", "transition_off = 1.1"),
            Edit(
                "the board moves",
                "play.py",
                "center + self.hud.layout.board",
                "center + self.hud.layout.board - (0, 45)",
            ),
            Edit("Help is removed", "game.py", '"Help": lambda: self.stack.push(Help()),', "", breaks=True),
            Edit("Scores opens Credits", "game.py", "push(Scores())", "push(Credits())", breaks=True),
        ],
    ),
    "hopper": (
        play_hopper,
        what_hopper_achieved,
        [
            Edit("two settings swap", "game.py", "for down in (24, 76)", "for down in (76, 24)"),
            Edit("narrower controls", "game.py", "down, 272, 44", "down, 230, 44"),
            Edit("larger buttons", "play.py", "Rect.around(center, 120, 48)", "Rect.around(center, 170, 56)"),
            Edit("Pause moves", "play.py", 'anchor="top_right"', 'anchor="top"'),
            Edit("a slower dialog", "game.py", "True, 0.2", "True, 1.5"),
            Edit("the first card is low in the list", "game.py", "16 + row * ROW", "16 + (2 - row) * ROW"),
            Edit("a setting is renamed", "game.py", 'Toggle("Vibration"', 'Toggle("Haptics"', breaks=True),
            Edit("the first level is locked", "game.py", "safe_area, True", "safe_area, False", breaks=True),
        ],
    ),
    "cavern": (
        play_cavern,
        shown,
        [
            Edit("the card moves", "game.py", "safe.at(0.5, 0.67)", "safe.at(0.5, 0.45)"),
            Edit("the arrows move", "game.py", "row.moved(106, 0)", "row.moved(106, -150)"),
            Edit("pause moves", "flight.py", 'anchor="top_right"', 'anchor="bottom_left"'),
            Edit("an arrow skips a cave", "game.py", "self.show(self.number + 1)", "self.show(self.number + 2)", True),
        ],
    ),
    "quest": (
        play_quest,
        shown,
        [
            Edit("the buttons move", "title.py", "(165, 228, 150, 46)", "(20, 120, 150, 46)"),
            Edit("longer fades", "scene.py", "transition_off = 0.8", "transition_off = 2.5"),
            Edit("a question is added", "title.py", 'if "hero" in self.storage:', "if True:", breaks=True),
        ],
    ),
    "towers": (
        play_towers,
        what_towers_achieved,
        [
            Edit("the menu is reversed", "menus.py", "zip(keys, centered(rest", "zip(keys[::-1], centered(rest"),
            Edit("longer transitions", "kit/ui.py", "transition_off = 0.35", "transition_off = 1.2"),
            Edit("the hand spreads", "battle.py", "safe.center.x + 58 * k", "safe.center.x + 40 * k"),
            Edit("Next moves", "battle.py", "box.center.x - 50, box.bottom - 54", "box.x, box.bottom + 20"),
            Edit("archers hit harder", "world.py", "cost=2, damage=7", "cost=3, damage=11"),
            Edit("archers cost too much", "world.py", "cost=2, damage=7", "cost=99, damage=7", breaks=True),
            Edit(
                "a tutorial step is added",
                "battle.py",
                '("t_go",',
                '("t_mana", lambda: Rect(0, 0, 60, 32), None), ("t_go",',
                breaks=True,
            ),
        ],
    ),
}


def verdicts(source: Path, name: str) -> Iterator[tuple[Edit, str]]:
    """Record one game, and try each of its edits on a copy."""
    play, achieved, edits = GAMES[name]
    game = shutil.copytree(source, name, copy_function=shutil.copyfile)
    with Simulator(game) as sim:
        play(sim)
        wanted = achieved(sim)
        path = sim.save_recording(f"{name}.jsonl")
    recorded = path.read_bytes()
    for edit in edits:
        file = Path(game, edit.file)
        original = file.read_text(encoding="utf-8")
        assert edit.old in original, edit
        file.write_text(original.replace(edit.old, edit.new), encoding="utf-8")
        try:
            update_recording(path)
        except UpdateError:
            yield edit, "rightly refused" if edit.breaks else "wrongly refused"
        else:
            with Simulator.replay(path) as sim:
                is_right = achieved(sim) == wanted and not edit.breaks
            yield edit, "followed" if is_right else "wrongly accepted"
        file.write_text(original, encoding="utf-8")
        path.write_bytes(recorded)


def run() -> Iterator[Table]:
    games = release.checkout("3dd28d7") / "games"
    lines = [["game", "edits", *VERDICTS, "which were wrong"]]
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        os.chdir(folder)
        for name in GAMES:
            results = list(verdicts(TOWERS if name == "towers" else games / name, name))
            counts = Counter(verdict for _, verdict in results)
            wrong = [edit.name for edit, verdict in results if verdict.startswith("wrongly")]
            lines.append([name, str(len(results)), *(str(counts[verdict]) for verdict in VERDICTS), "; ".join(wrong)])
        os.chdir(ROOT)
    yield Table("following", lines)
