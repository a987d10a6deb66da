"""Probes must count the right lines and change nothing else."""

import ast
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.tools.monkey.explore.coverage import Probes, measure

SOURCE = '''\
"""A module."""
from __future__ import annotations
import enum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import missing

class Kind(enum.Enum):
    """Kinds."""
    A = 1

class Pair(NamedTuple):
    x: int = 0

def stub():
    """Does nothing."""

def f(a, b):
    """A function."""
    global calls
    calls = [a and b, a or b, a if b else -a, (lambda: a * 2)(), f"{a or 'none'}"]
    for n in range(a):
        if n == b:
            return "early", calls
        elif n > 5 and b:
            break
    else:
        calls.append("else")
    try:
        match b:
            case 1 | "one":
                calls.append(1 // (a - 1))
    except ZeroDivisionError:
        calls.append("caught")
    return "late", calls
'''


def probed(path):
    probes, module = Probes(), {"__name__": __name__}
    probes.execute(path.read_bytes(), str(path), module)
    return probes, module


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "game.py"
    path.write_text(SOURCE)
    return path


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(0, 8), st.integers(0, 8))
def test_probed_code_gives_the_same_results(path, a, b):
    plain = {"__name__": __name__}
    exec(SOURCE, plain)
    _, module = probed(path)
    assert module["f"](a, b) == plain["f"](a, b)
    assert (module["__doc__"], module["f"].__doc__, len(module["Kind"])) == ("A module.", "A function.", 1)


def test_lines_after_an_early_return_and_functions_never_called_are_not_counted(path):
    probes, module = probed(path)
    hit = set(probes.take())
    at_import = measure(hit, path.parent)
    assert at_import.never_run == ["game.py:16 stub", "game.py:19 f"]
    module["f"](1, 0)
    after = measure(hit | set(probes.take()), path.parent)
    assert after.never_run == ["game.py:16 stub"]
    assert after.lines_run - at_import.lines_run == 5  # global, calls, for, if and return
    assert after.lines - after.lines_run == 8


def test_each_further_condition_of_a_gate_is_a_new_probe(tmp_path):
    (tmp_path / "gate.py").write_text("def f(a, b, c):\n    return a == 1 and b == 2 and c == 3\n")
    probes, module = probed(tmp_path / "gate.py")
    counts = []
    for guess in [(0, 0, 0), (0, 2, 3), (1, 0, 3), (1, 2, 0)]:
        module["f"](*guess)
        counts.append(len(probes.take()))
    assert counts == [2, 1, 2, 3]  # the first has the module's own


def test_a_real_module_can_be_probed():
    _, module = probed(Path(ast.__file__))
    assert module["unparse"](ast.parse("x=[1,2]")) == "x = [1, 2]"
