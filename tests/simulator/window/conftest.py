import pytest

from simulator.replay import timeline
from tests.simulator.window.harness import NOTEBOOK, Harness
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
def open_window(monkeypatch):
    monkeypatch.setattr(timeline, "SLICE_SECONDS", 60)  # a busy machine must not drop a step
    windows = []

    def open_window(*arguments, **options):
        windows.append(Harness(*arguments, **options))
        return windows[-1]

    yield open_window
    for window in windows:
        window.app.close()
