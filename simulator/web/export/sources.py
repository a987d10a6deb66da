"""A game's source files, found by following its imports, and the imports that cannot run in a browser."""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from simulator.web.errors import ExportError
from simulator.web.export.mentions import module_patterns, opened_names, opens_computed_name, path_patterns

_BROWSER_MODULES = frozenset({"js", "pyodide", "pyodide_js", "compression", "annotationlib", "tomllib"})
_NO_PROCESSES = "a browser cannot start processes"
_NO_SOCKETS = "a browser has no sockets; for HTTP, use self.device.fetch"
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
        (
            "aifc",
            "asynchat",
            "asyncore",
            "audioop",
            "cgi",
            "cgitb",
            "chunk",
            "crypt",
            "distutils",
            "imghdr",
            "imp",
            "lib2to3",
            "mailcap",
            "nntplib",
            "ossaudiodev",
            "pipes",
            "sndhdr",
            "sunau",
            "telnetlib",
            "uu",
            "xdrlib",
        ),
        "it was removed before Python 3.14, which the browser runs",
    ),
    **dict.fromkeys(
        (
            "asyncio.windows_events",
            "asyncio.windows_utils",
            "encodings.mbcs",
            "encodings.oem",
            "msilib",
            "nis",
            "nt",
            "pydoc_data",
            "smtpd",
            "spwd",
            "turtledemo",
        ),
        "the browser's Python does not have it",
    ),
    **dict.fromkeys(("numpy.distutils", "numpy.f2py", "numpy.typing.mypy_plugin"), "it is one of numpy's build tools"),
    **dict.fromkeys(("PIL", "soundfile", "numba", "pyglet", "pygame"), "it has no build for the browser"),
    **dict.fromkeys(
        ("simulator.pipeline", "simulator.testing", "simulator.tools", "simulator.window"),
        "it is one of the desktop's tools",
    ),
}
_IMPORT_GUARDS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_IMPORTS_BY_NAME = {
    "import_module",
    "__import__",
    "iter_modules",
    "walk_packages",
    "run_path",
    "run_module",
    "spec_from_file_location",
    "exec",
}


class Import(NamedTuple):
    """One imported module. An optional one is guarded by `try`, or by a test of the platform."""

    module: str
    file: Path
    line: int
    optional: bool


class Sources:
    """The files that running `main` can import, with the names and strings that they mention.

    A file that `allows` refuses is not read. It is among the `withheld` if the game cannot run without it.
    """

    def __init__(self, main: Path, allows: Callable[[Path], bool] = lambda path: True) -> None:
        self._allows = allows
        self._folder = main.parent
        self.root = main.parent
        while (self.root / "__init__.py").is_file() and self.root.name.isidentifier():
            self.root = self.root.parent
        self.files: set[Path] = set()
        self.names: set[str] = set()
        self.strings: set[str] = set()
        self.paths: set[str] = set()  # glob patterns
        self.opens_computed_names = False
        self.opened_names: set[str] = set()  # glob patterns, without folders
        self.withheld: set[Path] = set()
        self._imports: list[Import] = []
        self._add(main, optional=False)
        self._add_local(self.root, self._folder.relative_to(self.root).parts, optional=False)

    @property
    def imports_by_name(self) -> bool:
        """Whether the game may import modules that its code does not spell out."""
        return not self.names.isdisjoint(_IMPORTS_BY_NAME)

    def add(self, file: Path) -> None:
        """Add a module that the game may import by name, and those that it imports."""
        certain = list(self._imports)
        self._add(file, optional=True)
        self._imports = certain  # a script that only fits the name may import anything

    def check_imports(self, packages: Iterable[str]) -> None:
        """Raise an error that lists each import that would fail. `packages` are the top-level names on offer."""
        available = {*packages, *sys.stdlib_module_names, *_BROWSER_MODULES}
        faults = []
        for module, file, line, optional in self._imports:
            top = module.partition(".")[0]
            name = next((name for name in _UNAVAILABLE if f"{module}.".startswith(f"{name}.")), top)
            reason = _UNAVAILABLE.get(name)
            if name in packages:
                reason = None
            elif reason is None and top not in available:
                reason = "it is not in the site. If it is pure Python or has a wasm wheel, add it with --package"
            if reason and not optional:
                faults.append(f"  {file.relative_to(self.root).as_posix()}, line {line}: {name}: {reason}.")
        if faults:
            fix = "An import that the game can do without may stand in `try: ... except ImportError:`."
            raise ExportError("\n".join(["These imports cannot run in a browser:", *dict.fromkeys(faults), fix]))

    def _add(self, file: Path, optional: bool) -> None:
        if file in self.files:
            return
        if not self._allows(file):
            if not optional:
                self.withheld.add(file)
            return
        self.files.add(file)
        tree = ast.parse(file.read_bytes(), str(file))
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self.strings.add(node.value)
            for key in ("id", "attr", "name", "module"):
                name = getattr(node, key, None)
                if isinstance(name, str):
                    self.names.update(name.split("."))
        self.paths.update(path_patterns(tree))
        self.opens_computed_names |= opens_computed_name(tree)
        self.opened_names.update(opened_names(tree))
        for statement, is_guarded in _imports_in(tree, False):
            for module in _modules_of(statement):
                parts = tuple(module.split("."))
                if level := getattr(statement, "level", 0):
                    self._add_local(file.parents[min(level, len(file.parents)) - 1], parts, optional or is_guarded)
                elif not self._add_sibling(parts, optional or is_guarded):
                    self._imports.append(Import(module, file, statement.lineno, is_guarded))
        for pattern in module_patterns(tree):
            self._add_matching(pattern.split("."))

    def _add_matching(self, parts: list[str]) -> None:
        start = self._start_of(parts)
        for ending in (".py", "/__init__.py"):
            for file in sorted(start.glob("/".join(parts) + ending)):
                packages = (folder / "__init__.py" for folder in file.parents if start in folder.parents)
                for module in (file, *filter(Path.is_file, packages)):
                    self.add(module)

    def _start_of(self, parts: Sequence[str]) -> Path:
        own_package = self._folder.relative_to(self.root).parts[:1]
        return self.root if tuple(parts[:1]) == own_package else self._folder

    def _add_sibling(self, parts: tuple[str, ...], optional: bool) -> bool:
        if parts[0] in ("engine", "simulator"):
            return False
        return self._add_local(self._start_of(parts), parts, optional)

    def _add_local(self, folder: Path, parts: tuple[str, ...], optional: bool) -> bool:
        """Add the module at `parts` and the packages on the way to it. Returns whether there was any."""
        found = bool(parts) and any((folder / parts[0]).glob("*.py"))  # a folder of modules needs no __init__.py
        for part in parts:
            folder /= part
            for file in (folder / "__init__.py", folder.with_name(f"{part}.py")):
                if file.is_file():
                    self._add(file, optional)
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
