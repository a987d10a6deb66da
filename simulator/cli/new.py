"""`pocketsim new`."""

from __future__ import annotations

import json
import os
import re
import secrets
import shutil
import sys
import sysconfig
import unicodedata
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from engine.errors import InvalidValueError, PocketsimError
from engine.files import expand_home, shell_path

TEMPLATE = Path(__file__).with_name("template")
TITLE = "New game"  # as the template has it
ID = "new-game"


def new(name: Annotated[str, typer.Argument(help="The folder to make. Its name is the game's title.")]) -> None:
    """Start a game: a small playable one, with its art and tests."""
    folder = _checked_folder(name)
    _write_new(folder, _files(folder.name))
    path = shell_path(folder)
    print(f"Made {folder}. Its code is in game.py.\n")
    print(f"Play it:  {_command('pocketsim', 'simulator')} run {path}")
    print(f"Test it:  {_command('pytest', 'pytest')} {path}")
    if not find_spec("pytest"):
        print(f"\nThe tests need pytest:  {_command('pip', 'pip')} install pytest")


def _checked_folder(name: str) -> Path:
    folder = Path(os.path.abspath(expand_home(name)))
    if not name.strip() or not folder.name:
        problem = "it is empty"
    elif any(unicodedata.category(character) in ("Cc", "Cs") for character in name + folder.name):
        problem = "it holds a character that is not text"
    elif "[" in name or "::" in name:
        problem = "pytest cannot run a folder with [ or :: in its path"
    elif folder.name.lower() in ("engine", "simulator"):
        problem = f"it could hide pocketsim's own {folder.name.lower()} package from Python"
    elif folder.suffix.lower() == ".py":
        problem = "it names the game's folder, not a Python file"
    else:
        return folder
    raise InvalidValueError(
        f"A game cannot be called {name!r}: {problem}. Choose a name such as: pocketsim new my_game"
    )


def _files(title: str) -> dict[str, bytes]:
    """The template's files, with the title set in them as text."""
    files = {f"assets/{path.name}": path.read_bytes() for path in sorted((TEMPLATE / "assets").iterdir())}
    # pytest refuses two test files of one name, so each game's has its own.
    test = "_".join(["test", *(re.findall(r"[^\W_]+", title.lower()[:40]) or ["game"])]) + ".py"
    game, tests, readme, ignored = (
        (TEMPLATE / name).read_text(encoding="utf-8") for name in ("game.py", "test_game.py", "README.md", "gitignore")
    )
    heading = re.sub(r"[\\`*\[\]<>&#~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", title)
    game = game.replace(f'id="{ID}"', f'id="{_new_id(title)}"')
    texts = {
        "game.py": game.replace(f'"{TITLE}"', json.dumps(unicodedata.normalize("NFC", title), ensure_ascii=False)),
        test: tests,
        "README.md": readme.replace("test_game.py", test).replace(TITLE, heading, 1),
        ".gitignore": ignored,
    }
    return files | {name: text.encode() for name, text in texts.items()}


def _new_id(title: str) -> str:
    """Partly random, since a host such as itch.io keeps the saves of many people's games side by side."""
    words = re.findall(r"[a-z0-9]+", title.lower()[:30]) or ["game"]
    return "-".join([*words, secrets.token_hex(4)])


def _write_new(folder: Path, files: dict[str, bytes]) -> None:
    """All or nothing, and only into a folder that is missing or holds nothing but hidden files, such as .git."""
    try:
        if os.path.lexists(folder) and not (folder.is_dir() and all(name[0] == "." for name in os.listdir(folder))):
            raise PocketsimError(f"{folder} exists already, and nothing is overwritten. Choose another name.")
        with ExitStack() as undo:
            for place in [*reversed((folder / "assets").parents), folder / "assets"]:
                if not place.exists():
                    place.mkdir()
                    undo.callback(place.rmdir)
            for name, data in files.items():
                if not os.path.lexists(folder / name):  # the user's own .gitignore stays
                    with (folder / name).open("xb") as file:
                        undo.callback((folder / name).unlink)
                        file.write(data)
            undo.pop_all()
    except OSError as error:
        raise PocketsimError(f"Cannot make {folder}: {error.strerror}. Choose another name or place.") from None


def _command(program: str, module: str) -> str:
    """The program's name if the shell would find this Python's own, as it does not in an inactive environment."""
    found = shutil.which(program)
    ours = shutil.which(program, path=sysconfig.get_path("scripts"))
    if found and ours and os.path.samefile(found, ours):
        return program
    python = shell_path(Path(sys.executable))
    return f"{python if os.sep in python else os.path.join('.', python)} -m {module}"


COMMANDS = (new,)
