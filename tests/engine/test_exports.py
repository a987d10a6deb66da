"""`engine` loads each of its names on first use."""

import subprocess
import sys

import pytest

import engine

EACH_NAME_FIRST = """
import sys, engine
for name in engine.__all__:
    for module in [module for module in sys.modules if module.split(".")[0] == "engine"]:
        del sys.modules[module]
    exec(f"from engine import {name}")
"""


@pytest.mark.slow
def test_any_name_can_be_the_first_that_a_game_imports():
    done = subprocess.run([sys.executable, "-c", EACH_NAME_FIRST], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_completion_offers_every_name_and_a_wrong_one_is_an_import_error():
    assert set(engine.__all__) <= set(dir(engine))
    with pytest.raises(ImportError, match="Sprit"):
        from engine import Sprit  # noqa: F401
