"""`simulator.run(game)`: the window, opened from Python."""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from types import FrameType

from engine.assets.names import is_code
from engine.files import PathLike
from engine.geometry.vectors import Point
from engine.host import context
from engine.runtime.game import Game
from simulator.session.loader import GameFile, find_game
from simulator.session.session import Session


def run(
    game: Game | PathLike,
    device: PathLike = "iphone",
    *,
    orientation: str | None = None,
    scale: float | None = None,
    seed: int = 0,
    limits: str = "strict",
    start: str | None = None,
    now: datetime | str | None = None,
    language: str | None = None,
    keys: Mapping[str, Point] | None = None,
    watch: bool = False,
    mute: bool = False,
) -> None:
    """Play a game in the window, as `pocketsim run` does, until that is closed. A failure ends the program.

    In a game's own file it needs no `__main__` guard: it does nothing while pocketsim is loading that file.
    """
    caller = inspect.stack(0)[1].frame
    if context.running.get():
        if isinstance(game, Game):
            caller.f_globals["game"] = game  # which the loader looks for, and `run(Game(Play))` never names
        return

    # Imported only now, since a game that calls this is also loaded in a browser.
    from simulator.cli.options import check_common
    from simulator.cli.reporting import reporting
    from simulator.window.app import Settings
    from simulator.window.input.key_fingers import named_keys
    from simulator.window.platform.native import show
    from simulator.window.platform.system_settings import live_settings

    with reporting():
        check_common(scale, None)
        file = _file_that_makes(game, caller) if isinstance(game, Game) else find_game(game)
        script = file or _script_of(caller)
        session = Session(
            file or game,
            device=device,
            orientation=orientation,
            seed=seed,
            limits=limits,
            start=start,
            settings=live_settings(now=now, language=language),
            storage=script.user_store() if script else None,
        )
        code = show(session, Settings(scale=scale, keys=named_keys((keys or {}).items()), watch=watch, mute=mute))
    if code:
        sys.exit(code)


def _script_of(caller: FrameType) -> GameFile | None:
    path = Path(caller.f_globals.get("__file__") or "")
    return find_game(path) if is_code(path) and path.is_file() else None


def _file_that_makes(game: Game, caller: FrameType) -> GameFile | None:
    """The caller's file, if loading it gives this game. Recordings, rewinding and reloading launch it from there."""
    script = _script_of(caller)
    if script is None:
        return None
    is_named = caller.f_globals.get("game") is game
    for statement in ast.parse(script.path.read_bytes()).body:
        is_this_call = statement.lineno <= caller.f_lineno <= (statement.end_lineno or 0)
        if (isinstance(statement, ast.Expr) and is_this_call) or (is_named and _names_game(statement)):
            return script
    return None


def _names_game(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return any((alias.asname or alias.name) in ("game", "*") for alias in statement.names)
    return isinstance(statement, (ast.Assign, ast.AnnAssign)) and any(
        isinstance(node, ast.Name) and node.id == "game" and isinstance(node.ctx, ast.Store)
        for node in ast.walk(statement)
    )
