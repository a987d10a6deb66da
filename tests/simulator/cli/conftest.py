"""`pocketsim`, called as the shell would but in this process."""

import shlex
import sys

import pytest

from simulator.cli.main import main


@pytest.fixture
def pocketsim(tmp_path, monkeypatch, capsys):
    """Takes a command line, and returns the exit code, the output and the errors."""
    monkeypatch.chdir(tmp_path)

    def pocketsim(line):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["pocketsim", *shlex.split(line.removeprefix("pocketsim "))])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code or 0, *capsys.readouterr()

    return pocketsim
