"""Changing from the reference rasteriser to the compiled one, each time in a new process."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.simulator.render.software.test_rasterisers import RELEASE_DIGEST

START = """
import sys
from simulator.render.software import rasteriser as software
from tests.simulator.render import scenes
"""
DRAW = f"""{START}
software.expect_many_frames()
assert scenes.digest(software.rasterise) == {RELEASE_DIGEST}
compiled = sys.modules.get("simulator.render.software.compiled")
if compiled and compiled.ENABLED:
    print("cached" if compiled._kernel(scenes.QUAD).stats.cache_hits else "compiled")
"""


def run(script, folder=ROOT, **variables):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment = {**inherited, "PYTHONPATH": f"{folder}{os.pathsep}{ROOT}", **variables}
    result = subprocess.run([sys.executable, "-c", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout.strip()


@pytest.fixture
def fresh(tmp_path):
    """A copy of the packages that has no cache yet."""
    pytest.importorskip("numba", exc_type=ImportError)
    for package in ("engine", "simulator"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


def test_numba_is_loaded_only_once_the_reference_has_cost_as_much():
    pytest.importorskip("numba")
    script = f"""{START}
import itertools
software.perf_counter = itertools.count(0, 0.3).__next__
software.SECONDS_TO_LOAD = software.SECONDS_TO_COMPILE = 1
for _ in range(5):
    software.rasterise(scenes.scene([scenes.quad()]))
    print("numba" in sys.modules, "pyglet" in sys.modules)
"""
    assert run(script, NUMBA_DISABLE_JIT="1").splitlines() == ["False False"] * 4 + ["True False"]


def test_everything_is_drawn_without_numba():
    assert run(f"import sys; sys.modules['numba'] = None\n{DRAW}") == ""


@pytest.mark.slow
def test_it_compiles_once_and_repairs_a_damaged_cache(fresh):
    assert [run(DRAW, fresh), run(DRAW, fresh)] == ["compiled", "cached"]
    for file in fresh.rglob("*.nb[ic]"):
        file.write_bytes(b"damaged")
    assert [run(DRAW, fresh), run(DRAW, fresh)] == ["compiled", "cached"]


@pytest.mark.slow
def test_a_generic_cpu_gives_the_same_bytes_and_needs_no_writable_cache(fresh):
    """Two things in one test, since each costs a compilation."""
    blocked = fresh / "simulator/render/software/__pycache__"
    blocked.touch()  # unlike a folder's permissions, a file in its place stops root too
    assert run(DRAW, fresh, NUMBA_CPU_NAME="generic", HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "compiled"
    assert not list(fresh.rglob("*.nbi"))
