"""Plays a game briefly in a process of its own, to see which files it reads and whether it runs without the others."""

from __future__ import annotations

import inspect
import json
import os
import site
import subprocess
import sys
import tempfile
import zoneinfo
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType
from typing import Any

from simulator.session.error_report import describe, exit_code
from simulator.session.loader import GameFile
from simulator.session.namespace import Namespace
from simulator.session.session import Session
from simulator.web.errors import ExportError

FRAMES = 60
_TIMEOUT_SECONDS = 300
_SETTINGS = ("title", "id", "size", "orientations", "assets")


@dataclass(frozen=True)
class TrialPlay:
    """What came of a brief play."""

    error: str | None = None
    exit_code: int = 1  # that the error calls for
    settings: dict[str, Any] = field(default_factory=dict)  # the keywords of its `Game`, if it got that far
    modules: frozenset[Path] = frozenset()  # the game's own that were imported
    opened: frozenset[Path] = frozenset()  # by the game's code
    assets: frozenset[Path] = frozenset()  # that the engine found for it
    inspected: frozenset[Path] = frozenset()  # all that the engine opened, if only to see what kind of file it is


def play(main: Path, absent: Iterable[Path] = ()) -> TrialPlay:
    """Play the game whose script is `main`, with no input. It cannot open the files in `absent`."""
    with tempfile.TemporaryDirectory(prefix="pocketsim-") as folder:
        report = Path(folder, "report.json")
        request = {"main": str(main), "absent": [str(path) for path in absent], "report": str(report)}
        process = run_module(__name__, request, Path(folder))
        if not report.exists():
            return TrialPlay(
                f"Python ended with status {process.returncode}.\n{process.stderr.decode(errors='replace')}"
            )
        found = json.loads(report.read_bytes())
    files: dict[str, Any] = {kind: frozenset(map(Path, paths)) for kind, paths in found.pop("files").items()}
    return TrialPlay(**found, **files)


def play_packed(files: Mapping[str, bytes], main: str, originals: Iterable[Path]) -> str | None:
    """Play a game from `files` alone, with its `originals` out of reach. Returns its error, if any."""
    with packed_copy(files) as folder:
        error = play(folder / main, originals).error
        return error and error.replace(os.path.join(folder, ""), "").replace(str(folder), "the game's folder")


@contextmanager
def packed_copy(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A folder that holds `files`, alone in a temporary one."""
    with tempfile.TemporaryDirectory(prefix="pocketsim-") as temporary:
        folder = Path(temporary).resolve() / "game"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        yield folder


def run_module(module: str, request: dict[str, Any], folder: Path) -> subprocess.CompletedProcess[bytes]:
    """Run a module of ours that plays the game `request["main"]`. It starts in `folder`, and reads the request."""
    # Not the working folder, from which it could import a module that was left out.
    search_path = [entry for entry in map(os.path.abspath, sys.path) if entry != os.getcwd()]
    search_path.append(str(Path(__file__).parents[3]))
    try:
        return subprocess.run(
            [sys.executable, "-B", "-m", module],
            input=json.dumps(request).encode(),
            capture_output=True,
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path)},
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise ExportError(f"{request['main']} did not play {FRAMES} frames in {_TIMEOUT_SECONDS} seconds.") from None


class FileWatcher:
    """An audit hook that notes the files that are read, and hides those that a browser would not have."""

    def __init__(self, absent: Iterable[str]) -> None:
        self._absent = set(absent)
        self._written: set[str] = set()
        self.opened: set[str] = set()
        self.inspected: set[str] = set()

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "sqlite3.connect") or not isinstance(arguments[0], str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if path in self._absent:
            raise FileNotFoundError(2, "A browser has no such path. Name the file from the game's folder", path)
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC):
            self._written.add(path)
        elif path not in self._written and (readers := self._readers(inspect.currentframe())) is not None:
            readers.add(path)

    def _readers(self, frame: FrameType | None) -> set[str] | None:
        """Where to note a file, by who asked for it. What an import reads belongs to the module that is imported."""
        while frame:
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package.startswith(Namespace.PREFIX):
                return self.opened
            if package == "engine":
                return self.inspected
            is_import = frame.f_code.co_filename.startswith("<frozen importlib") and frame.f_code.co_name != "get_data"
            if is_import or package in ("simulator", "linecache"):
                return None
            frame = frame.f_back
        return None


def _main() -> None:
    request = json.load(sys.stdin)
    main = Path(request["main"])
    os.chdir(main.parent)
    watcher = FileWatcher(request["absent"])
    sys.addaudithook(watcher)
    report: dict[str, Any] = {"files": {}}
    session = Session(GameFile(main, main.stem), device="iphone-4", limits="off", record=False)
    with closing(session):
        try:
            session.launch().step(FRAMES)
        except (Exception, SystemExit) as failure:
            report.update(error=describe(failure), exit_code=exit_code(failure))
        if game := session.device.game:
            report["settings"] = {name: getattr(game, name) for name in _SETTINGS}
        runtime = session.device.runtime
        found: dict[str, Iterable[Path | str]] = {
            "modules": session.app.namespace.digests if session.app.namespace else (),
            "opened": watcher.opened,
            "assets": runtime.library.used if runtime else (),
            "inspected": watcher.inspected,
        }
    libraries = tuple(os.path.join(folder, "") for folder in _library_folders(main))
    for kind, paths in found.items():
        files = (os.path.abspath(path) for path in list(paths) if os.path.isfile(path))
        report["files"][kind] = [file for file in files if not file.startswith(libraries)]
    Path(request["report"]).write_text(json.dumps(report, default=str), "utf-8")


def _library_folders(main: Path) -> list[Path]:
    """Where Python and its packages keep files of their own, such as our fonts and the rules of time zones."""
    modules = (module for name, module in list(sys.modules.items()) if not name.startswith(Namespace.PREFIX))
    files = [getattr(module, "__dict__", {}).get("__file__") for module in modules]
    packages = {Path(file).parent for file in files if file}
    packages.update(map(Path, zoneinfo.TZPATH))
    # Below the game's folder, a module is the game's own, unless a virtual environment or pocketsim lies there.
    ours = Path(__file__).parents[3]
    installed = [*map(Path, site.getsitepackages()), Path(os.__file__).parent, ours / "engine", ours / "simulator"]
    folders = []
    for folder in packages:
        is_installed = any(folder.is_relative_to(place) and not main.is_relative_to(place) for place in installed)
        if not main.is_relative_to(folder) and (is_installed or main.parent not in folder.parents):
            folders.append(folder)
    return folders


if __name__ == "__main__":
    _main()
