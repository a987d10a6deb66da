"""The brief plays that find what a game reads, and prove that it runs from the packed files."""

import os
import shutil
import subprocess
import sys
import venv

import pytest

from simulator.session.loader import find_game
from simulator.web.errors import ExportError
from simulator.web.export.game_archive import pack_game
from tests.spies import write, write_picture

pytestmark = pytest.mark.slow

GAME = """
    import importlib
    from pathlib import Path
    from engine import Game, Layer, Sprite

    HERE = Path(__file__).parent

    class Play(Layer):
        def on_update(self):
            if self.device.frame == 30:
                {}

    game = Game(Play)
"""


def pack(folder, code, **options):
    write(folder / "game.py", GAME.format(code))
    return pack_game(find_game(folder), ["engine"], **options)


def test_what_the_game_reads_by_a_computed_name_is_packed(tmp_path):
    for name in ("words", "forest.py", "deploy.py", "config.json"):
        write(tmp_path / name, "{}")
    write_picture(tmp_path / "art" / "ship.png")
    code = "open('sdrow'[::-1]).close(); importlib.import_module('tserof'[::-1]); Sprite('pihs/tra'[::-1])"
    packed = pack(tmp_path, code)
    assert set(packed.files) == {"game.py", "words", "forest.py", "art/ship.png"}
    assert "deploy.py" in "".join(packed.notes)


@pytest.mark.parametrize("may_crash", [False, True])
def test_a_game_that_needs_a_file_that_is_left_out_is_refused(tmp_path, may_crash):
    write(tmp_path / "config.json", "{}")
    write(tmp_path / ".gitignore", "config.json")
    with pytest.raises(ExportError, match=r"(?s)packed files alone.*ignored by git.*--include config.json"):
        pack(tmp_path, "(HERE / 'config.json').read_text()", may_crash=may_crash)


def test_a_game_that_reads_a_file_by_its_full_path_is_refused(tmp_path):
    words = write(tmp_path / "words.txt", "")
    with pytest.raises(ExportError, match="A browser has no such path"):
        pack(tmp_path, f"open({str(words)!r}).close()")


def test_a_game_that_crashes_is_packed_only_for_development(tmp_path):
    with pytest.raises(ExportError, match="ZeroDivisionError") as caught:
        pack(tmp_path, "1 / 0")
    assert caught.value.exit_code == 1
    assert set(pack(tmp_path, "1 / 0", may_crash=True).files) == {"game.py"}


def test_packed_art_replaces_the_loose_art_that_it_is_up_to_date_with(tmp_path):
    for name in ("ship", "rock"):
        write_picture(tmp_path / "game" / "assets" / f"{name}.png")
    pack(tmp_path / "game", "Sprite('ship'); Sprite('rock')")
    subprocess.run([sys.executable, "-m", "simulator", "pack", tmp_path / "game"], check=True)
    write_picture(tmp_path / "game" / "assets" / "rock.png", color="blue")
    files = set(pack(tmp_path / "game", "Sprite('ship'); Sprite('rock')").files)
    assert {name for name in files if "/packed/" not in name} == {"game.py", "assets/rock.png"}
    assert "assets/ship.png" in pack(tmp_path / "game", "list(HERE.glob('assets/*.png'))").files


def test_a_virtual_environment_may_lie_in_the_games_folder(tmp_path, monkeypatch):
    venv.create(tmp_path / ".venv", symlinks=os.name != "nt")
    (packages,) = (tmp_path / ".venv").rglob("site-packages")
    write(packages / "words" / "__init__.py", "def read(): return open(__file__ + '.txt').read()")
    write(packages / "words" / "__init__.py.txt", "hello")
    monkeypatch.setattr(sys, "executable", shutil.which("python", path=next((tmp_path / ".venv").glob("[bS]*"))))
    write(tmp_path / "game.py", GAME.format("import words; words.read()"))
    assert set(pack_game(find_game(tmp_path), ["engine", "words"]).files) == {"game.py"}
