"""The part of pocketsim that goes to the browser, and building each archive only when its own inputs change."""

import ast
import io
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from simulator.web.export import archives, compiling, libraries, runtime

ROOT = Path(libraries.__file__).parents[3]
IN_THE_SITE = {*sys.stdlib_module_names, "numpy", "uharfbuzz", *libraries.PURE_PYTHON, "engine", "simulator"}
# Imported within functions that a page never calls: they open the window, or draw and count a frame without a GPU.
DESKTOP_ONLY = ("simulator/window/", "simulator/cli/", "simulator/render/")


@pytest.fixture(scope="module")
def shipped():
    return libraries.our_files()


def imported_names(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def files_run_by(name):
    parts = name.split(".")
    for length in range(1, len(parts) + 1):
        stem = "/".join(parts[:length])
        yield from (file for file in (f"{stem}.py", f"{stem}/__init__.py") if (ROOT / file).is_file())


def running_nodes(node):
    """All below a node, but for what only a type checker reads."""
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield child
            yield from running_nodes(child)


def test_every_module_that_a_shipped_module_imports_is_shipped(shipped):
    missing = set()
    for path, source in shipped.items():
        if path.startswith("simulator/") and path.endswith(".py"):
            tree = ast.parse(source)
            at_load = {file for name in imported_names(tree.body) for file in files_run_by(name)}
            later = {file for name in imported_names(running_nodes(tree)) for file in files_run_by(name)}
            needed = at_load | {file for file in later if not file.startswith(DESKTOP_ONLY)}
            missing |= {f"{path} imports {file}" for file in needed - shipped.keys()}
    assert missing == set()


def test_the_page_starts_with_only_the_libraries_that_a_site_has(shipped):
    waiting = [*files_run_by("simulator.web.host.game"), *files_run_by("simulator.replay.playback")]
    seen = set(waiting)
    foreign = set()
    while waiting:
        path = waiting.pop()
        for name in imported_names(ast.parse(shipped[path]).body):
            if name.partition(".")[0] not in IN_THE_SITE:
                foreign.add(f"{path} imports {name}")
            new = set(files_run_by(name)) - seen
            seen |= new
            waiting += new
    assert "engine/layers/layer.py" in seen
    assert foreign == set()


def test_fonts_and_profiles_are_shipped_and_the_desktops_tools_are_not(shipped):
    assert "engine/text/fonts/Roboto-Regular.ttf" in shipped
    assert any(path.startswith("simulator/device_profiles/") for path in shipped)
    assert not [path for path in shipped if path.startswith(("simulator/window/", "simulator/web/export/"))]


@pytest.fixture
def runtime_files(monkeypatch, tmp_path):
    """A tiny runtime, with an empty cache and no Node.js."""
    monkeypatch.setenv("POCKETSIM_CACHE", str(tmp_path))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(libraries, "PURE_PYTHON", {})
    wheels = dict.fromkeys(runtime.WHEELS, archives.pack({"numpy/__init__.py": b""}))
    return wheels | {"python_stdlib.zip": archives.pack({"os.py": b""})}


def test_a_change_to_pocketsim_builds_only_its_own_archive_again(runtime_files, monkeypatch):
    ours = {"engine/text/fonts/LICENSE": b"", "engine/__init__.py": b"first = 1"}
    monkeypatch.setattr(libraries, "our_files", lambda: ours)
    before = libraries.build_libraries(runtime_files, lambda line: None).archives

    ours["engine/__init__.py"] = b"second = 2"
    said = []
    after = libraries.build_libraries(runtime_files, said.append).archives
    assert said == ["Preparing pocketsim for the browser (once)"]
    assert [name for name in after if after[name] != before[name]] == ["pocketsim.tar.zst"]


def test_only_the_modules_that_changed_are_compiled_again(runtime_files, monkeypatch):
    asked = []

    def compile_with_node(node, part, runtime_files, packages):
        asked.append(sorted(packages))
        return {f"packages/{name}": b"compiled " + source for name, source in packages.items()}

    monkeypatch.setattr(compiling, "_compile", compile_with_node)
    ours = {"engine/a.py": b"one", "engine/b.py": b"one", "engine/font.ttf": b""}
    compiling.compiled_archives("pocketsim", ours, runtime_files, print)
    built = compiling.compiled_archives("pocketsim", ours | {"engine/b.py": b"two"}, runtime_files, print)
    assert asked == [["engine/a.py", "engine/b.py"], ["engine/b.py"]]
    with tarfile.open(fileobj=io.BytesIO(archives.zstd.decompress(built["packages"]))) as archive:
        assert archive.extractfile("site-packages/engine/a.pyc").read() == b"compiled one"
        assert archive.extractfile("site-packages/engine/b.pyc").read() == b"compiled two"


def test_exports_at_the_same_time_build_an_archive_once(runtime_files):
    said = []

    def build(_):
        return compiling.compiled_archives("pocketsim", {"big.py": bytes(1 << 20)}, runtime_files, said.append)

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(build, range(4)))
    assert said == ["Preparing pocketsim for the browser (once)"]
    assert all(result == results[0] for result in results)


def test_a_cache_that_cannot_be_written_costs_only_time(runtime_files, tmp_path):
    (tmp_path / "web").write_text("a file where the folder should be")
    assert "packages" in compiling.compiled_archives("pocketsim", {"a.py": b""}, runtime_files, print)


def test_the_starter_art_is_left_to_the_games_that_name_it(shipped):
    assert [name for name in shipped if name.endswith((".png", ".wav", ".ogg"))] == []
