"""Fixtures for the whole suite."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.xvfb import xvfb

pytest_plugins = ["pytester"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


def pytest_collection_modifyitems(config, items):
    """A browser test that times out ends its process, since an exception leaves Playwright waiting for ever."""
    if config.pluginmanager.hasplugin("timeout"):
        for item in items:
            if item.get_closest_marker("browser"):
                item.add_marker(pytest.mark.timeout(method="thread"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so a skip there is a failure."""
    report = yield
    is_excused = os.environ.get("POCKETSIM_NO_SAMPLE_DATA") and "../shared" in str(report.longrepr)
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail") and not is_excused:
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def private_user_data(tmp_path_factory, monkeypatch):
    """Keep saved games out of the user's own data folder."""
    monkeypatch.setenv("POCKETSIM_DATA", str(tmp_path_factory.mktemp("user-data")))


@pytest.fixture
def pytester(request, monkeypatch, tmp_path_factory):
    """An in-process pytest forgets each module that it imports, and libraries break when they are imported twice."""

    def forget_only_the_tests_own_modules(_):
        scratch = str(tmp_path_factory.getbasetemp())
        for name, module in list(sys.modules.items()):
            members = getattr(module, "__dict__", {})  # Pyodide's JavaScript modules have none
            if scratch in str(members.get("__file__") or members.get("__path__")) and name not in before:
                del sys.modules[name]
        sys.modules.update(before)

    before = dict(sys.modules)
    monkeypatch.setattr("_pytest.pytester.SysModulesSnapshot.restore", forget_only_the_tests_own_modules)
    return request.getfixturevalue("pytester")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real textures, sounds and strokes, which is not part of the repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the sample data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def display():
    """The name of a private X display, for DISPLAY."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with xvfb() as name:
        yield name
