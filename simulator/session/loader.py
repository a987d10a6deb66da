"""Finds a game by its path or name, and loads it for each launch."""

from __future__ import annotations

import ast
import inspect
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from engine.assets.folders import files_under
from engine.assets.names import is_code
from engine.errors import InvalidValueError, PocketsimError, choose, did_you_mean
from engine.files import PathLike, expand_home
from engine.layers.layer import Layer
from engine.runtime.game import Game
from engine.runtime.runtime import Runtime
from simulator.device.bundle import bundled_folder
from simulator.device.launch_options import Start, StartSpec, parse_start
from simulator.device.randomness import GlobalRandom
from simulator.device.services.save_file import UserSaveFile
from simulator.session.imported_clocks import ImportedClocks
from simulator.session.namespace import Execute, Namespace, execute_source, forget_aliases

MAX_FINGERPRINTS = 500
EXAMPLES = "examples/"  # begins the name by which an example is asked for
_EXAMPLE = "example-"  # begins the name of its GameFile, after which files are named
_MAKES_GAME = re.compile(rb"^(\xef\xbb\xbf)?(game\s*[:=]|from \S+ import .*\bgame\b)", re.MULTILINE)


class GameError(PocketsimError):
    """A game cannot be found, or its module holds none."""


@dataclass(frozen=True)
class GameFile:
    """A game on disk."""

    path: Path  # of the module that holds `game`
    name: str
    bundled: bool = False

    @property
    def folder(self) -> Path:
        """The folder that holds its code."""
        return self.path.parent

    @property
    def reference(self) -> Path | str:
        """How a recording names it: a bundled game or example by name, and any other by its path."""
        return self.name.replace(_EXAMPLE, EXAMPLES) if self.bundled else self.path

    def user_store(self) -> UserSaveFile:
        """Where the window keeps its storage."""
        return UserSaveFile(self.name, self.path, self.bundled)


def bundled_games() -> list[str]:
    """The names of the games that ship with pocketsim."""
    return sorted(path.parent.name for path in bundled_folder("games").glob("*/game.py"))


def bundled_examples() -> list[str]:
    """The names of the examples that ship with pocketsim, such as "examples/fireworks"."""
    return sorted(EXAMPLES + path.stem for path in (bundled_folder("games") / EXAMPLES).glob("*.py"))


def find_bundled(name: str) -> GameFile | None:
    """The bundled game or example of this name, whatever the working folder holds."""
    if name in bundled_games():
        return _game_at(bundled_folder("games") / name)
    if name in bundled_examples():
        return _game_at(bundled_folder("games") / f"{name}.py")
    return None


def summary_of(game: GameFile) -> str:
    """The first line of the game's docstring."""
    return (ast.get_docstring(ast.parse(game.path.read_bytes())) or "").partition("\n")[0]


def find_game(game: PathLike) -> GameFile:
    """Find a game, trying a file, a folder, the name of a bundled game or a dotted module, in that order."""
    if not isinstance(game, (str, os.PathLike)):
        fix = f"Pass Game({game.__name__})." if isinstance(game, type) else "Pass a path, a name or a Game."
        raise GameError(f"{game!r} is not a game. {fix}")
    text = os.fspath(game)
    path = expand_home(game)
    # A folder of other things, such as results, does not hide the bundled game of its name.
    if os.path.isfile(path) or (os.path.isdir(path) and (text not in bundled_games() or _sources_in(path))):
        return _game_at(path)
    if os.path.isfile(f"{path}.py"):
        return _game_at(Path(f"{path}.py"))
    if bundled := find_bundled(text):
        return bundled
    if not is_code(text) and (module := _find_module(text)):
        return _game_at(module)
    nearby = [entry.name for entry in _sources_in(path.parent)] if os.path.isdir(path.parent) else []
    hint = did_you_mean(path.name, [*bundled_games(), *nearby])
    if text.startswith(EXAMPLES) or EXAMPLES + text in bundled_examples():
        hint = did_you_mean(text, bundled_examples()) or hint
    raise GameError(
        f"There is no game at {text!r}.{hint} Give a file, a folder, a dotted module, a name from "
        f"`pocketsim examples`, or a bundled game: {', '.join(bundled_games())}."
    )


def _sources_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.[pP][yY]") if path.is_file())


def _game_at(path: Path) -> GameFile:
    path = path.resolve()
    if path.is_dir():
        path = _main_file_in(path)
    elif path.suffix and not is_code(path):
        is_recording = path.suffix.lower() == ".jsonl"
        fix = "Use `pocketsim replay` for a recording." if is_recording else "A game is a .py file."
        raise GameError(f"{path} is not Python source. {fix}")
    if path.parent == bundled_folder("games") / EXAMPLES:
        return GameFile(path, _EXAMPLE + path.stem, bundled=True)
    named_by_folder = path.stem in ("game", "main", "__init__", "__main__")
    is_bundled = path.name == "game.py" and path.parent.parent == bundled_folder("games")
    return GameFile(path, path.parent.name if named_by_folder else path.stem, is_bundled)


def _main_file_in(folder: Path) -> Path:
    """The file that makes the folder's game. One with a usual name comes before the others."""
    names = ("game.py", "main.py", "__init__.py", f"{folder.name}.py", "__main__.py")
    usual = [folder / name for name in names if (folder / name).is_file()]
    found = [file for file in usual if _MAKES_GAME.search(file.read_bytes())]
    if found:
        return found[0]
    found = [file for file in _sources_in(folder) if _MAKES_GAME.search(file.read_bytes())]
    if len(found) > 1:
        raise GameError(f"{folder} holds several games: {', '.join(file.name for file in found)}. Name one of them.")
    if found:
        return found[0]
    if usual:
        return usual[0]
    raise GameError(f"{folder} holds no game. It needs a game.py with a line such as: game = Game(Play).")


def _find_module(dotted: str) -> Path | None:
    """Where a module lies, without running it or its packages."""
    parts = dotted.split(".")
    if not all(part.isidentifier() for part in parts) or parts[0] in sys.stdlib_module_names:
        return None
    places = [os.getcwd(), *sys.path]
    origin = None
    for part in parts:
        spec = PathFinder.find_spec(part, places)
        if spec is None:
            return None
        places = list(spec.submodule_search_locations or [])
        origin = spec.origin
    return Path(places[0] if places else str(origin))


class InstalledGame:
    """What the device launches: a game's file, run afresh each time, or a Game object as it is."""

    def __init__(self, game: Game | GameFile | PathLike, start: StartSpec = None) -> None:
        self.source = game if isinstance(game, (Game, GameFile)) else find_game(game)
        self.file = self.source if isinstance(self.source, GameFile) else None
        self.folder = self.source.folder
        self.start = start
        self.execute: Execute = execute_source
        """Runs each of the game's modules. A tool may replace it before the launch, to instrument them."""
        self.module: ModuleType | None = None
        self.namespace: Namespace | None = None
        self._clocks = ImportedClocks(game) if isinstance(game, Game) else None

    def enter(self) -> None:
        """The game's code is about to run."""
        if self._clocks:
            self._clocks.replace()

    def leave(self) -> None:
        """Control goes back to the program around the game."""
        forget_aliases()
        if self._clocks:
            self._clocks.restore()

    def load(self, runtime: Runtime, randomness: GlobalRandom) -> tuple[Game, Sequence[Callable[[], Layer] | Layer]]:
        """Run the game's module afresh. Returns the game and the layers to start with."""
        if isinstance(self.source, Game):
            game = self.source
            randomness.use_python()
            randomness.use_numpy()
            self.module = sys.modules.get(getattr(game.layers[0], "__module__", ""))
            modules = [self.module] if self.module else []
        else:
            self.unload()
            self.namespace = Namespace(self.source.path, randomness, self.execute)
            runtime.package = self.namespace.name
            self.module = self.namespace.run()
            game = _game_in(self.module, self.source.path)
            modules = self.namespace.modules()
        start = parse_start(self.start)
        if start is None:
            return game, game.layers
        return game, [_starting_layer(start, game, modules)]

    def unload(self) -> None:
        """Release the modules of the latest launch."""
        if self.namespace:
            self.namespace.close()

    def abandon(self) -> None:
        """As `unload`, for a finalizer: the modules are released when another game is loaded."""
        if self.namespace:
            self.namespace.abandon()

    def fingerprints(self, used: Iterable[Path]) -> dict[str, str]:
        """A digest of the game's source, as it was run, and of its assets."""
        digests = dict(self.namespace.digests) if self.namespace else {}
        assets = [path for path in files_under(self.folder / "assets") if path.suffix] if self.file else []
        for path in [*sorted(used), *sorted(assets)]:
            if len(digests) < MAX_FINGERPRINTS and path not in digests and path.is_file():
                digests[path] = digest_of(path)
        inside = {path: digest for path, digest in digests.items() if path.is_relative_to(self.folder)}
        return {path.relative_to(self.folder).as_posix(): digest for path, digest in sorted(inside.items())}


def digest_of(path: Path) -> str:
    """A file's digest, as a recording holds it."""
    return Namespace.digest(path.read_bytes())


def _game_in(module: ModuleType, path: Path) -> Game:
    game = getattr(module, "game", None)
    if isinstance(game, Game):
        return game
    layers = [value.__name__ for value in layer_classes([module]) if value.__module__ == module.__name__]
    example = layers[-1] if layers else "Play"
    problem = "has no `game`" if game is None else f"has a `game` that is a {type(game).__name__}, not a Game"
    raise GameError(f"{path} {problem}. End it with a line such as: game = Game({example})")


def layer_classes(modules: Iterable[ModuleType]) -> list[type[Layer]]:
    """The layer classes that these modules define or import."""
    values = [value for module in modules for value in vars(module).values()]
    return [value for value in values if isinstance(value, type(Layer))]


def _starting_layer(start: Start, game: Game, modules: list[ModuleType]) -> Callable[[], Layer]:
    cls = start.layer
    if isinstance(cls, str) or any(module.__name__.startswith(Namespace.PREFIX) for module in modules):
        known = layer_classes(modules)
        known += [layer for layer in game.layers if isinstance(layer, type)]
        classes = {cls.__name__: cls for cls in known if not cls.__module__.startswith("engine.")}
        cls = classes[choose("layer", start.name, classes)]
    signature = inspect.signature(cls.__init__)
    try:
        signature.bind(None, *start.args, **start.kwargs)
    except TypeError as error:
        parameters = list(signature.parameters)[1:]  # without self
        raise InvalidValueError(
            f"Cannot start at {start}: {error}. It takes {start.name}({', '.join(parameters)}); "
            f'give its arguments as in "{start.name}(3)".'
        ) from None
    return partial(cls, *deepcopy(start.args), **deepcopy(start.kwargs))  # a relaunch gets them unchanged
