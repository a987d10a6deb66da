"""Where a game keeps its art, found without running it."""

from __future__ import annotations

import ast
from pathlib import Path

from engine.errors import InvalidValueError
from engine.files import PathLike
from simulator.driver.loader import GameError, find_game


def art_folder(game_or_folder: PathLike) -> Path:
    """The game's own folder, or the one that its `Game(assets=…)` names. Any other folder stands for itself."""
    given = Path(game_or_folder)
    try:
        game = find_game(given.absolute() if given.is_dir() else game_or_folder)
    except GameError:
        if given.is_dir():
            return given
        raise
    folder = given if given.is_dir() else game.folder
    named = _assets_argument(game.path)
    if isinstance(named, ast.Constant):
        if named.value is not None:
            folder /= str(named.value)
            if not folder.is_dir():
                raise InvalidValueError(f"{game.path} keeps its art in {folder}, which is not a folder. Make it.")
    elif named is not None and not given.is_dir():
        raise InvalidValueError(f"{game.path} works out its assets' folder as it runs. Give that folder instead.")
    return folder


def _assets_argument(path: Path) -> ast.expr | None:
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None  # its art can still be checked
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    games = (call for call in calls if getattr(call.func, "id", getattr(call.func, "attr", None)) == "Game")
    return next((keyword.value for call in games for keyword in call.keywords if keyword.arg == "assets"), None)
