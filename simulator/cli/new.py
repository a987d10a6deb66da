"""`pocketsim new`."""

from __future__ import annotations

import ast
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

from engine.assets.folders import files_under
from engine.errors import InvalidValueError, PocketsimError, did_you_mean
from engine.files import expand_home, shell_path

TEMPLATE = Path(__file__).with_name("template")
TITLE = "New game"  # as the template has it
ID = "new-game"


def new(
    name: Annotated[str, typer.Argument(help="The folder to make. Its name is the game's title.")],
    original: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help="Copy an example, such as examples/fireworks, or a bundled game."),
    ] = None,
) -> None:
    """Start a game: a small playable one, with its art and tests."""
    folder = _checked_folder(name)
    _write_new(folder, _files(folder.name, original))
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


def _files(title: str, original: str | None) -> dict[str, bytes]:
    """The files of the template or of a bundled game, with the title set in them as text."""
    if original is None:
        texts = TEMPLATE
        files = {f"assets/{path.name}": path.read_bytes() for path in sorted((TEMPLATE / "assets").iterdir())}
        title_code = _title_code(title)
        game = (TEMPLATE / "game.py").read_text(encoding="utf-8").replace(f'id="{ID}"', f'id="{_new_id(title)}"')
        files["game.py"] = game.replace(f'"{TITLE}"', title_code).encode()
    else:
        texts = TEMPLATE / "copy"
        files = _bundled_files(original)
        files["game.py"] = _renamed(files["game.py"].decode(), title).encode()
    # pytest refuses two test files of one name, so each game's has its own.
    test = "_".join(["test", *(re.findall(r"[^\W_]+", title.lower()[:40]) or ["game"])]) + ".py"
    heading = re.sub(r"[\\`*\[\]<>&#~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", title)
    readme = (texts / "README.md").read_text(encoding="utf-8").replace("ORIGINAL", original or "")
    return files | {
        test: (texts / "test_game.py").read_bytes(),
        "README.md": readme.replace("test_game.py", test).replace(TITLE, heading, 1).encode(),
        ".gitignore": (TEMPLATE / "gitignore").read_bytes(),
    }


def _bundled_files(name: str) -> dict[str, bytes]:
    """An example as game.py, with its folder of files if it has one, or all the files of a bundled game."""
    # Imported here to keep `pocketsim --help` quick to start.
    from simulator.session.loader import EXAMPLES, GameError, bundled_examples, bundled_games, find_bundled

    game = find_bundled(name) or find_bundled(EXAMPLES + name)
    if game is None:
        hint = did_you_mean(name, [*bundled_games(), *bundled_examples()])
        raise GameError(
            f"--from {name!r} is not an example or a bundled game.{hint} "
            "`pocketsim examples` and `pocketsim games` list them."
        )
    is_example = game.reference not in bundled_games()
    folder = game.folder / f"{game.path.stem}_files" if is_example else game.folder
    files = {path.relative_to(game.folder).as_posix(): path.read_bytes() for path in files_under(folder)}
    return files | {"game.py": game.path.read_bytes()}


def _renamed(source: str, title: str) -> str:
    """A bundled game's source, with another title and an id of its own in its `game = Game(…)`."""
    for statement in ast.parse(source).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id="game")], value=ast.Call() as call):
                kept = [*call.args, *(keyword for keyword in call.keywords if keyword.arg not in ("title", "id"))]
                arguments = [ast.get_source_segment(source, argument) for argument in kept]
                arguments += [f"title={_title_code(title)}", f'id="{_new_id(title)}"']
                lines = source.split("\n")
                lines[statement.lineno - 1 : statement.end_lineno] = [
                    "# The id names the players' saved games: keep it once you have published.",
                    "game = Game(",
                    *(f"    {argument}," for argument in arguments),
                    ")",
                ]
                return "\n".join(lines)
    raise PocketsimError("The bundled game has no line such as `game = Game(Play)`. Install pocketsim again.")


def _title_code(title: str) -> str:
    return json.dumps(unicodedata.normalize("NFC", title), ensure_ascii=False)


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
            for place in sorted({parent for name in files for parent in (folder / name).parents}):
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
