"""Where a game keeps its art, and its design size, found without running it."""

from __future__ import annotations

import ast
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from engine.assets.library import AssetLibrary
from engine.errors import InvalidValueError, choose
from engine.files import PathLike
from engine.geometry.screen_mapping import FITS, checked_size
from simulator.device.profile import Profile
from simulator.session.loader import GameError, find_game


class GameArt(NamedTuple):
    """A folder of art, and the settings of its game that decide which scale of it a device uses."""

    folder: Path
    size: Any = None
    fit: Any = "expand"
    notes: tuple[str, ...] = ()

    def library(self, profile: Profile) -> AssetLibrary:
        """The library that the game would have on a device."""
        if self.size is None:
            return AssetLibrary(self.folder, profile.scale)
        mapping = profile.mapping("portrait", checked_size(self.size), choose("fit", self.fit, FITS))
        return AssetLibrary(self.folder, mapping.scale, sized=True)


def game_art(game_or_folder: PathLike | GameArt) -> GameArt:
    """The game's own folder, or the one that its `Game(assets=…)` names. Any other folder stands for itself."""
    if isinstance(game_or_folder, GameArt):
        return game_or_folder
    given = Path(game_or_folder)
    try:
        game = find_game(given.absolute() if given.is_dir() else game_or_folder)
    except GameError:
        if given.is_dir():
            return GameArt(given)
        raise
    folder = given if given.is_dir() else game.folder
    settings = _game_settings(game.path)
    if isinstance(settings.get("assets"), ast.expr):
        if not given.is_dir():
            raise InvalidValueError(f"{game.path} computes its assets' folder as it runs. Give that folder instead.")
    elif settings.get("assets") is not None:
        folder /= str(settings["assets"])
        if not folder.is_dir():
            raise InvalidValueError(f"{game.path} keeps its art in {folder}, which is not a folder. Make it.")
    size = settings.get("size")
    fit = settings.get("fit", "expand")
    if isinstance(size, ast.expr) or isinstance(fit, ast.expr):
        note = f"{game.path.name} computes its size or fit as it runs, so art is chosen for the device's own scale."
        return GameArt(folder, notes=(note,))
    return GameArt(folder, size, fit)


def _game_settings(path: Path) -> dict[str | None, Any]:
    """The keywords of `Game(…)`: values where they are literals or the module's constants, otherwise syntax."""
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError):
        return {}  # its art can still be checked
    constants: dict[str, Any] = {}

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.Name):
            return constants.get(node.id, node)
        if isinstance(node, ast.Tuple | ast.List):
            items = tuple(map(value, node.elts))
            return node if any(isinstance(item, ast.expr) for item in items) else items
        with suppress(ValueError, TypeError):
            return ast.literal_eval(node)
        return node

    for statement in tree.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            assigned = value(statement.value)
            for target in statement.targets if isinstance(statement, ast.Assign) else [statement.target]:
                unpacks = isinstance(target, ast.Tuple) and isinstance(assigned, tuple)
                pairs = zip(getattr(target, "elts", ()), assigned, strict=False) if unpacks else [(target, assigned)]
                constants |= {name.id: item for name, item in pairs if isinstance(name, ast.Name)}
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    games = (call for call in calls if getattr(call.func, "id", getattr(call.func, "attr", None)) == "Game")
    return {keyword.arg: value(keyword.value) for call in games for keyword in call.keywords}
