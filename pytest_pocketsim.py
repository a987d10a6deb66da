"""The pytest entry point. Every pytest run loads it, so it imports the simulator only for tests that use it."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from simulator.driver.launcher import Launcher

# Older versions of pytest have no wrappers of the new style, and must still start with pocketsim installed.
_wrapper = pytest.hookimpl(hookwrapper=True)

_AXES = {
    "device": "on these names from `pocketsim devices`, YAML profiles or `classic`, or on `all`",
    "orientation": "in these orientations, or in `all`",
    "language": "in these languages, such as en-US and ja",
}
# A header, whole or cut short; or a line that only a recording has. Other files may quote either inside a string.
_SIGNATURE = re.compile(
    rb'(?<!\\)"format"\s*:\s*"pocketsim-rec|\{\s*"frame"\s*:\s*\d+\s*,\s*"checks"\s*:\s*"[-0-9a-f]*"', re.IGNORECASE
)
_FIRST_OBJECT = re.compile(
    rb'(?<!\\)"(format|version|checksum|frame)"|^(?!.*\}\s*$)', re.IGNORECASE
)  # ours, or cut short
_SNIFFED_BYTES = 1 << 18


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("pocketsim")
    for axis, values in _AXES.items():
        text = f"Run each test that uses `launch` {values}. Separate them by commas."
        group.addoption(f"--pocketsim-{axis}", action="append", metavar="NAMES", help=text)
        parser.addini(f"pocketsim_{axis}", text, type="linelist")
    group.addoption(
        "--pocketsim-update-screenshots", action="store_true", help="Store each screenshot that is new or has changed."
    )
    group.addoption(
        "--pocketsim-update-recordings", action="store_true", help="Rewrite the checksums of recordings that differ."
    )
    group.addoption(
        "--pocketsim-browser", action="store_true", help="Verify each recording in the exported game too, in a browser."
    )
    group.addoption("--pocketsim-browser-program", metavar="PROGRAM", help="Chromium, Chrome or Edge, if not on PATH.")
    parser.addini("pocketsim_packages", "For --pocketsim-browser: as `export --package`, one a line.", type="linelist")
    parser.addini("pocketsim_include", "For --pocketsim-browser: as `export --include`, one a line.", type="linelist")
    parser.addini("pocketsim_runtime", "For --pocketsim-browser: as `export --runtime`.", default="")
    text = "Fail a test whose game spends this many seconds of processor time in one frame. 0 turns it off."
    parser.addini("pocketsim_frame_timeout", text, default="10")
    text = "The folder for the recordings, traces and screenshots of failing tests."
    group.addoption("--pocketsim-output", metavar="FOLDER", help=text)
    parser.addini("pocketsim_output", text, default="")


def pytest_configure(config: pytest.Config) -> None:
    for axis in _AXES:
        if config.getoption(f"pocketsim_{axis}"):
            _matrix(config, axis)  # so that a wrong name is one error, not one for each file
    if config.getoption("pocketsim_browser") or config.getoption("pocketsim_browser_program"):
        from simulator.web.pytest_plugin import BrowserReplays

        config.pluginmanager.register(BrowserReplays(config))
    if config.getoption("pocketsim_update_screenshots"):
        from simulator.driver.screenshots import UPDATE_VARIABLE

        patch = pytest.MonkeyPatch()
        patch.setenv(UPDATE_VARIABLE, "1")
        config.add_cleanup(patch.undo)


@pytest.fixture
def pocketsim_device() -> str:
    """The device that `launch` uses. Parametrise or override it, or pass --pocketsim-device."""
    return "iphone"


@pytest.fixture
def pocketsim_orientation() -> str | None:
    """The orientation that `launch` uses. Parametrise or override it, or pass --pocketsim-orientation."""
    return None


@pytest.fixture
def pocketsim_language() -> str:
    """The language that `launch` uses. Parametrise or override it, or pass --pocketsim-language."""
    return "en-US"


@pytest.fixture
def launch(
    request: pytest.FixtureRequest, pocketsim_device: str, pocketsim_orientation: str | None, pocketsim_language: str
) -> Iterator[Launcher]:
    """`launch(game, **options)` returns a Simulator, which is closed after the test."""
    from simulator.testing.plugin import launcher_for

    launcher = launcher_for(request, pocketsim_device, pocketsim_orientation, pocketsim_language)
    yield launcher
    launcher.close()


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    for axis in _AXES:
        name = f"pocketsim_{axis}"
        if name in metafunc.fixturenames and not _chooses_its_own(metafunc, name):
            values = _matrix(metafunc.config, axis)
            if values:
                metafunc.parametrize(name, values, ids=[Path(value).stem for value in values])


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() != ".jsonl" or not _is_recording(file_path):
        return None
    from simulator.testing.plugin import is_a_result
    from simulator.testing.recording_items import RecordingFile

    if is_a_result(file_path, parent.session):
        return None
    return RecordingFile.from_parent(parent, path=file_path)


def pytest_collection_finish(session: pytest.Session) -> None:
    _share_new_simulators(session.config.add_cleanup)


@_wrapper
def pytest_fixture_setup(request: pytest.FixtureRequest) -> Generator[None, Any, None]:
    yield
    if request.scope != "function":
        _share_new_simulators(request.addfinalizer)


@_wrapper
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, Any, None]:
    is_used = _simulator_is_loaded() or "pocketsim_device" in getattr(item, "fixturenames", ())
    if is_used:
        from simulator.testing.plugin import running
    with running(item) if is_used else nullcontext():
        yield
    if _simulator_is_loaded():
        from simulator.testing.isolation import end_test

        end_test()


@_wrapper
def pytest_runtest_call(item: pytest.Item) -> Generator[None, Any, None]:
    if "launch" not in getattr(item, "fixturenames", ()) or "simulator.testing.plugin" not in sys.modules:
        yield
        return
    from simulator.testing.plugin import watchdog_for

    watchdog = watchdog_for(item)
    outcome = None
    try:
        with watchdog:
            outcome = yield
            outcome.get_result()  # the watchdog turns its own interrupt into an error on the way out
    except BaseException as error:
        if outcome is None:
            raise
        if error is not outcome.excinfo[1]:
            outcome.force_exception(error)


@_wrapper
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    if not _simulator_is_loaded():
        yield
        return
    from simulator.testing.plugin import without_our_frames, write_artifacts

    if call.excinfo:
        call.excinfo = without_our_frames(item, call.excinfo)
    outcome = yield  # only now is the failure of a unittest.TestCase known
    if call.excinfo and outcome.excinfo is None and outcome.get_result().failed:
        write_artifacts(item, call.excinfo.value, outcome.get_result())


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """Say what recordings covered, and list failures' files if the tracebacks that hold them are not shown."""
    verified = []
    for report in terminalreporter.getreports("passed"):
        for name, message in report.user_properties:
            if name in ("pocketsim_updated", "pocketsim_note"):
                terminalreporter.write_line(message)
            elif name == "pocketsim_verified":
                verified.append(message)
    if verified:
        from engine.errors import plural

        terminalreporter.write_line(
            f"Verified {plural(sum(verified), 'frame')} in {plural(len(verified), 'recording')}."
        )
    options = terminalreporter.config.option
    if getattr(options, "tbstyle", "") in ("no", "line") or getattr(options, "showcapture", "all") != "all":
        for report in [*terminalreporter.getreports("failed"), *terminalreporter.getreports("error")]:
            for _, text in report.get_sections("pocketsim"):
                terminalreporter.write_sep("-", f"pocketsim: {report.nodeid}")
                terminalreporter.write_line(text)


def _simulator_is_loaded() -> bool:
    return "simulator.session.session" in sys.modules


def _share_new_simulators(add_finalizer: Callable[[Callable[[], None]], object]) -> None:
    if _simulator_is_loaded():
        from simulator.testing.isolation import share_new_simulators

        share_new_simulators(add_finalizer)


def _matrix(config: pytest.Config, axis: str) -> list[str]:
    """A profile's path is relative to the working folder in an option, and to the root folder in a setting."""
    option = config.getoption(f"pocketsim_{axis}")
    names = [name.strip() for line in option or config.getini(f"pocketsim_{axis}") for name in line.split(",")]
    if not any(names):
        return []
    from simulator.testing.plugin import matrix

    folder = config.invocation_params.dir if option else config.rootpath
    return matrix(axis, [str(folder / name) if os.path.isfile(folder / name) else name for name in names if name])


def _chooses_its_own(metafunc: pytest.Metafunc, name: str) -> bool:
    """Whether the test parametrises this fixture, or its suite overrides it."""
    for mark in metafunc.definition.iter_markers("parametrize"):
        names = mark.args[0] if mark.args else mark.kwargs.get("argnames", ())
        if name in (re.findall(r"\w+", names) if isinstance(names, str) else names):
            return True
    return len(getattr(metafunc, "_arg2fixturedefs", {}).get(name, ())) > 1  # pytest has no public way to ask


def _is_recording(path: Path) -> bool:
    """Whether it has a recording's header or lines, however damaged the rest is."""
    try:
        with path.open("rb") as file:
            start = file.read(_SNIFFED_BYTES)
    except OSError:
        return False
    start = start.replace(b"\0", b"")  # only ASCII counts, and this reads it from UTF-16 too
    first = next((line for line in start.splitlines() if re.match(rb"[^#/{]*\{", line)), b"")
    return bool(_SIGNATURE.search(start) and _FIRST_OBJECT.search(first))
