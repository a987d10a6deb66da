"""Extra packages."""

import pytest

from simulator.web.errors import ExportError
from simulator.web.export import archives, runtime
from simulator.web.export.wheels import load_packages

WHEEL = {
    "maze/__init__.py": b"",
    "maze/__init__.pyi": b"",
    "maze/tests/test_maze.py": b"",
    "maze-1.0.data/purelib/maze_extra.py": b"",
    "maze-1.0.data/scripts/maze": b"",
    "maze-1.0.dist-info/licenses/LICENSE": b"",
}


@pytest.mark.parametrize("tag", ["py3-none-any", "py2.py3-none-any", f"cp311-abi3-{runtime.PLATFORM}"])
def test_a_pure_or_wasm_wheel_is_installed_without_its_tests(tmp_path, tag):
    path = tmp_path / f"maze-1.0-{tag}.whl"
    path.write_bytes(archives.pack(WHEEL))
    installed = load_packages([str(path)])
    assert set(installed) == {"maze/__init__.py", "maze_extra.py", "maze-1.0.dist-info/licenses/LICENSE"}


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("maze-1.0-cp314-cp314-manylinux_2_28_x86_64.whl", "for another platform"),
        ("maze-1.0-cp312-cp312-pyodide_2024_0_wasm32.whl", "for another platform"),
        ("maze.whl", "a wheel has a name such as"),
        ("absent-1.0-py3-none-any.whl", "cannot read"),
        ("damaged-1.0-py3-none-any.whl", "is damaged"),
        ("--index-url=elsewhere", "neither a requirement"),
    ],
)
def test_a_package_that_cannot_be_used_is_refused(tmp_path, monkeypatch, name, complaint):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "damaged-1.0-py3-none-any.whl").write_text("not a zip")
    with pytest.raises(ExportError, match=complaint):
        load_packages([name])


@pytest.fixture
def index(tmp_path, monkeypatch):
    """Adds a wheel to the only place where pip looks."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))

    def add(name, *dependencies, version="1.0"):
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", "Provides-Extra: more"]
        lines += [f"Requires-Dist: {dependency}" for dependency in dependencies]
        files = {
            f"{name}.py": version.encode(),
            f"{name}-{version}.dist-info/METADATA": "\n".join(lines).encode(),
            f"{name}-{version}.dist-info/WHEEL": b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
        (tmp_path / f"{name}-{version}-py3-none-any.whl").write_bytes(archives.pack(files))

    return add


@pytest.mark.slow
def test_dependencies_are_those_of_the_browser_and_not_of_this_computer(index):
    index(
        "maze",
        "web<2; sys_platform == 'emscripten'",
        "desktop; sys_platform != 'emscripten'",
        "backport; python_version < '3.14'",
        "optional; extra == 'more'",
        "numpy>=2",
    )
    index("web")
    index("web", version="2.0")
    index("optional")
    installed = load_packages(["maze[more]"])
    assert {name for name in installed if name.endswith(".py")} == {"maze.py", "web.py", "optional.py"}
    assert installed["web.py"] == b"1.0"


def test_a_package_must_accept_the_sites_numpy():
    with pytest.raises(ExportError, match="numpy<2 is needed, and the site has version 2"):
        load_packages(["numpy<2"])
