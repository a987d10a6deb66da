import pytest

from simulator.window import time_machine
from tests.simulator.window.desk import NOTEBOOK, Desk
from tests.spies import write


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """The window leaves its recordings under the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def notebook(tmp_path):
    """A game that notes its taps, and crashes at one near the right edge."""
    return write(tmp_path / "notebook" / "game.py", NOTEBOOK)


@pytest.fixture
def open_desk(monkeypatch):
    monkeypatch.setattr(time_machine, "SLICE_SECONDS", 60)  # a busy machine must not drop a step
    desks = []

    def open_desk(*arguments, **options):
        desks.append(Desk(*arguments, **options))
        return desks[-1]

    yield open_desk
    for desk in desks:
        desk.app.close()
