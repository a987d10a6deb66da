"""A game's source files, found by following its imports, and the imports that cannot run in a browser."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from simulator.web.errors import ExportError

_BROWSER_MODULES = frozenset({"js", "pyodide", "pyodide_js", "compression", "annotationlib", "tomllib"})
_NO_PROCESSES = "a browser cannot start processes"
_NO_SOCKETS = "a browser has no sockets"
# Standard modules that the browser's Python lacks, or that it imports but cannot use.
_UNAVAILABLE = {
    **dict.fromkeys(("tkinter", "turtle", "idlelib", "curses", "readline", "tty", "pty"), "a browser has no such UI"),
    **dict.fromkeys(("subprocess", "multiprocessing"), _NO_PROCESSES),
    **dict.fromkeys(("socket", "socketserver", "ssl", "ftplib", "imaplib", "poplib", "smtplib"), _NO_SOCKETS),
    **dict.fromkeys(("urllib.request", "http.client", "http.server"), _NO_SOCKETS),
    **dict.fromkeys(("threading", "concurrent"), "a browser's Python cannot start threads"),
    **dict.fromkeys(
        ("dbm", "ensurepip", "grp", "msvcrt", "pwd", "resource", "syslog", "venv", "winreg", "winsound"),
        "the browser's Python does not have it",
    ),
    **dict.fromkeys(
        ("aifc", "asynchat", "asyncore", "audioop", "cgi", "cgitb", "chunk", "crypt", "distutils", "imghdr", "imp",
         "lib2to3", "mailcap", "nntplib", "ossaudiodev", "pipes", "sndhdr", "sunau", "telnetlib", "uu", "xdrlib"),
        "it was removed before Python 3.14, which the browser runs",
    ),
    **dict.fromkeys(("PIL", "soundfile", "numba", "pyglet", "pygame"), "it has no build for the browser"),
    **dict.fromkeys(
        ("simulator.pipeline", "simulator.testing", "simulator.window"),
        "it is one of the desktop's tools",
    ),
}  # fmt: skip
_IMPORT_GUARDS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_IMPORTS_BY_NAME = {"import_module", "__import__", "iter_modules"}


class Import(NamedTuple):
    """One imported module. An optional one is guarded by `try`, or by a test of the platform."""

    module: str
    file: Path
    line: int
    optional: bool


class Sources:
    """The files that running `main` can import, with the names and strings that they mention.

    `others` are the game's remaining Python files. They count only if it imports modules by name at run time.
    """

    def __init__(self, main: Path, others: Iterable[Path] = ()) -> None:
        self._folder = self.root = main.parent
        while (self.root / "__init__.py").is_file() and self.root.name.isidentifier():
            self.root = self.root.parent
        self.files: set[Path] = set()
        self.names: set[str] = set()
        self.strings: set[str] = set()
        self._imports: list[Import] = []
        self._add(main)
        self._add_local(self.root, self._folder.relative_to(self.root).parts)
        if self.names & _IMPORTS_BY_NAME:
            certain = list(self._imports)
            for path in others:
                self._add(path)
            self._imports = certain  # a build script beside the game may import anything

    def check_imports(self, packages: Iterable[str]) -> None:
        """Raise an error that lists each import that would fail. `packages` are the top-level names on offer."""
        available = {*packages, *sys.stdlib_module_names, *_BROWSER_MODULES}
        faults = []
        for module, file, line, optional in self._imports:
            top = module.partition(".")[0]
            reason = _UNAVAILABLE.get(top) or _UNAVAILABLE.get(".".join(module.split(".")[:2]))
            if top in packages and top != "simulator":
                reason = None
            elif reason is None and top not in available:
                reason = "it is not in the site. If it is pure Python or has a wasm wheel, add it with --package"
            if reason and not optional:
                name = top if top in _UNAVAILABLE or top not in available else ".".join(module.split(".")[:2])
                faults.append(f"  {file.relative_to(self.root).as_posix()}, line {line}: {name}: {reason}.")
        if faults:
            fix = "An import that the game can do without may stand in `try: ... except ImportError:`."
            raise ExportError("\n".join(["These imports cannot run in a browser:", *dict.fromkeys(faults), fix]))

    def _add(self, file: Path) -> None:
        if file in self.files:
            return
        self.files.add(file)
        tree = ast.parse(file.read_bytes(), str(file))
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.strings.add(node.value)
            self.names.update(name for key in ("id", "attr", "name") if isinstance(name := getattr(node, key, 0), str))
        for statement, optional in _imports_in(tree, False):
            for module in _modules_of(statement):
                parts = tuple(module.split("."))
                if level := getattr(statement, "level", 0):
                    self._add_local(file.parents[min(level, len(file.parents)) - 1], parts)
                elif not self._add_sibling(parts):
                    self._imports.append(Import(module, file, statement.lineno, optional))

    def _add_sibling(self, parts: tuple[str, ...]) -> bool:
        if parts[0] in ("engine", "simulator"):
            return False
        own_package = self._folder.relative_to(self.root).parts[:1]
        return self._add_local(self.root if parts[:1] == own_package else self._folder, parts)

    def _add_local(self, folder: Path, parts: tuple[str, ...]) -> bool:
        """Add the module at `parts` and the packages on the way to it. Returns whether there was any."""
        found = bool(parts) and any((folder / parts[0]).glob("*.py"))  # a folder of modules needs no __init__.py
        for part in parts:
            folder /= part
            for file in (folder / "__init__.py", folder.with_name(f"{part}.py")):
                if file.is_file():
                    self._add(file)
                    found = True
                    break
        return found


def _modules_of(statement: ast.Import | ast.ImportFrom) -> list[str]:
    """In `from a import b`, b may be a module too."""
    prefix = f"{statement.module}." if isinstance(statement, ast.ImportFrom) and statement.module else ""
    return [prefix + alias.name for alias in statement.names]


def _imports_in(node: ast.AST, optional: bool) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        yield node, optional
        return
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.If):
        test = ast.unparse(node.test)
        if test in ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING"):
            children = list(node.orelse)
        optional = optional or "sys.platform" in test
    elif isinstance(node, ast.Try):
        optional = optional or any(not handler.type or _is_guard(handler.type) for handler in node.handlers)
    elif isinstance(node, ast.With):
        optional = optional or any(_is_guard(item) for item in node.items)
    for child in children:
        yield from _imports_in(child, optional)


def _is_guard(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Name) and part.id in _IMPORT_GUARDS for part in ast.walk(node))
