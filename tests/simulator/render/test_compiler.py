"""Compiling and caching the rasteriser, each time in a new process."""

import os
import shutil
import subprocess
import sys

import pytest

from simulator.render.software import rasterise
from tests.conftest import ROOT
from tests.simulator.render.scenes import digest

NOTICE = "pocketsim: compiling the rasteriser for this CPU, which takes a few seconds.\n"
DRAW = """
import sys
from simulator.render.software import __file__, rasterise
from tests.simulator.render.scenes import digest
assert __file__.startswith(sys.argv[1]) and "numba" not in sys.modules
print(digest(rasterise))
assert "pyglet" not in sys.modules
"""


@pytest.fixture
def draw(tmp_path):
    """Draws with a copy of the packages that has no cache yet, checks the pixels, and returns stderr."""
    for package in ("engine", "simulator"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}

    def draw(**variables):
        environment = {**inherited, "PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}", **variables}
        command = [sys.executable, "-c", DRAW, str(tmp_path)]
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.stdout == f"{digest(rasterise)}\n", result.stderr
        assert result.returncode == 0, result.stderr
        return result.stderr

    return draw


def test_it_compiles_once_and_mends_a_damaged_cache(draw, tmp_path):
    assert draw() == NOTICE
    assert draw(NUMBA_DISABLE_JIT="1") == ""
    for file in tmp_path.rglob("*place_quads*.nb[ic]"):
        file.write_bytes(b"damaged")
    assert draw() == NOTICE
    assert draw() == ""


def test_a_generic_cpu_gives_the_same_bytes_and_needs_no_writable_cache(draw, tmp_path):
    """Two things in one test, since each costs a compilation."""
    blocked = tmp_path / "simulator/render/__pycache__"
    blocked.touch()  # unlike a folder's permissions, a file in its place stops root too
    assert draw(NUMBA_CPU_NAME="generic", HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == NOTICE
    assert not list(tmp_path.rglob("*.nbi"))
