"""Tells from a module's source, without running it, whether it makes a `game` with the engine's `Game`."""

from __future__ import annotations

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from engine import Game

MAX_SOURCE_BYTES = 4_000_000
_GAME_CLASS = (["engine", "Game"], [*Game.__module__.split("."), "Game"])
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_MAX_NAME_PARTS = 8  # `a = a.b` would otherwise be followed for ever
_MAX_NAMES = 3000  # to follow, so that no source takes long to refuse


def makes_a_game(path: Path) -> bool:
    """Whether the module's `game` comes from `Game`: directly, or through its functions, classes and imports."""
    try:
        return _Search(path).finds_game(path, ["game"])
    except (RecursionError, MemoryError):
        return False


class _Search:
    """Follows names to where they are bound. A name is the list of its dotted parts."""

    def __init__(self, main: Path) -> None:
        self._roots = [main.parent]
        while (self._roots[-1] / "__init__.py").is_file() and self._roots[-1].name.isidentifier():
            self._roots.append(self._roots[-1].parent)
        self._roots += [Path(folder) for folder in (os.getcwd(), *sys.path)]
        self._seen: set[tuple[object, ...]] = set()
        self._modules: dict[Path, list[ast.AST] | None] = {}

    def finds_game(self, path: Path, name: list[str]) -> bool:
        """Whether this global name of a module leads to `Game`."""
        if (path, *name) in self._seen or len(name) > _MAX_NAME_PARTS or len(self._seen) > _MAX_NAMES:
            return False
        self._seen.add((path, *name))
        try:
            if path not in self._modules:
                self._modules[path] = _top_level_of(path)
        except (SyntaxError, ValueError):
            return b"Game(" in path.read_bytes()  # it cannot run, and the launch reports the line
        return any(self._binds_game(path, node, name) for node in self._modules[path] or ())

    def _binds_game(self, path: Path, node: ast.AST, name: list[str]) -> bool:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            return self._imports_game(path, node, name)
        if isinstance(node, _DEFINITIONS):
            is_bound = node.name == name[0] or _declares_global(node, name[0])
            return is_bound and self._uses_game(path, node)
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.NamedExpr)) and node.value:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if any(name[0] in _names_bound_by(target) for target in targets):
                members = name[1:] if _dotted(node.value) else []  # of what it is another name for
                return any(self.finds_game(path, source + members) for source in _sources_of(node.value))
        if name == ["game"] and (argument := _passed_to_run(node)):
            return any(self.finds_game(path, source) for source in _sources_of(argument))
        return False

    def _uses_game(self, path: Path, definition: ast.AST) -> bool:
        nodes = list(ast.walk(definition))
        imports = [node for node in nodes if isinstance(node, (ast.Import, ast.ImportFrom))]
        for name in filter(None, map(_dotted, nodes)):
            if self.finds_game(path, name) or any(self._imports_game(path, node, name) for node in imports):
                return True
        return False

    def _imports_game(self, path: Path, node: ast.Import | ast.ImportFrom, name: list[str]) -> bool:
        package = node.module.split(".") if isinstance(node, ast.ImportFrom) and node.module else []
        level = node.level if isinstance(node, ast.ImportFrom) else 0
        for alias in node.names:
            if alias.asname == name[0]:
                full_name = [*package, *alias.name.split("."), *name[1:]]
            elif alias.asname is None and alias.name.partition(".")[0] in ("*", name[0]):
                full_name = [*package, *name]
            else:
                continue
            if level:
                folders = list(path.parents)[level - 1 : level]
                is_found = any(self._is_in_folder(folder, full_name, 0) for folder in folders)
            elif full_name[0] in ("engine", "simulator"):
                is_found = full_name in _GAME_CLASS
            else:
                is_found = any(self._is_in_folder(folder, full_name, 1) for folder in self._roots)
            if is_found:
                return True
        return False

    def _is_in_folder(self, folder: Path, full_name: list[str], fewest_parts: int) -> bool:
        """Try each way of splitting the name into a module and a name in it."""
        for count in range(fewest_parts, len(full_name)):
            place = folder.joinpath(*full_name[:count])
            for file in (place / "__init__.py", Path(f"{place}.py")):
                if os.path.isfile(file) and self.finds_game(file, full_name[count:]):
                    return True
        return False


def _top_level_of(path: Path) -> list[ast.AST] | None:
    """The nodes that run when the module is imported. None if it cannot be read."""
    try:
        if path.stat().st_size > MAX_SOURCE_BYTES:
            return None
        source = path.read_bytes()
    except OSError:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the launch gives them
        return list(_run_on_import(ast.parse(source)))


def _run_on_import(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, (ast.stmt, ast.NamedExpr)):
        yield node
    if isinstance(node, ast.If) and ast.unparse(node.test) in ("__name__ == '__main__'", "'__main__' == __name__"):
        for child in node.orelse:
            yield from _run_on_import(child)
    elif not isinstance(node, _DEFINITIONS):
        for part in ast.iter_child_nodes(node):
            yield from _run_on_import(part)


def _passed_to_run(node: ast.AST) -> ast.expr | None:
    """The game in a statement such as `simulator.run(Game(Play))`, which makes it the module's `game`."""
    if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
        return None
    call = node.value
    if _dotted(call.func)[-1:] != ["run"]:
        return None
    named = [keyword.value for keyword in call.keywords if keyword.arg == "game"]
    return next(iter([*call.args, *named]), None)


def _declares_global(definition: ast.AST, name: str) -> bool:
    return any(isinstance(node, ast.Global) and name in node.names for node in ast.walk(definition))


def _names_bound_by(target: ast.expr) -> list[str]:
    return [node.id for node in ast.walk(target) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _sources_of(value: ast.AST) -> Iterator[list[str]]:
    """The names that a value may be, or be made by. What is merely passed to a call is not among them."""
    if name := _dotted(value):
        yield name
    elif isinstance(value, ast.Call):
        yield from _sources_of(value.func)
        if _dotted(value.func)[-1:] == ["partial"] and value.args:
            yield from _sources_of(value.args[0])
    else:
        for child in ast.iter_child_nodes(value):
            yield from _sources_of(child)


def _dotted(node: ast.AST) -> list[str]:
    """The parts of a name such as `engine.Game`. Empty for any other node."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute) and (owner := _dotted(node.value)):
        return [*owner, node.attr]
    return []
