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
    installed = load_packages([str(path)], {})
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
        load_packages([name], {})
