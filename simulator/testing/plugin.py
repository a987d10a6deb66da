"""The implementation of the pytest plugin, imported only by a run that uses the simulator."""

from __future__ import annotations

import contextlib
import importlib
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Any

import pytest

from engine.assets.folders import RESULTS
from engine.errors import PocketsimError
from engine.geometry.orientation import ORIENTATIONS, one_orientation
from simulator.device.profile import expand_devices, load_profile
from simulator.device.services.language import DEFAULT_LANGUAGE, language_tag
from simulator.driver import screenshots
from simulator.driver.launcher import Launcher
from simulator.replay.divergence import DivergenceError
from simulator.session.watchdog import StuckFrameError, frame_timeout
from simulator.testing.artifacts import Artifacts, Results, left_by_a_test, sessions_in

_LAUNCHER = pytest.StashKey[Launcher]()
_HAS_ARTIFACTS = pytest.StashKey[bool]()
_CONFIRMED = pytest.StashKey[set[Path]]()
_HIDDEN_PACKAGES = {"engine", "simulator", contextlib.__name__, importlib.__name__}


def matrix(axis: str, names: list[str]) -> list[str]:
    """The devices, orientations or languages asked for, checked."""
    try:
        if axis == "orientation":
            names = [one for name in names for one in (ORIENTATIONS if name.lower() == "all" else [name])]
            names = [one_orientation(name.lower(), flat=True) for name in names]
        elif axis == "language":
            if "all" in map(str.lower, names):
                raise PocketsimError("There is no list of all languages. Name those of the game, as in en,de,ja.")
            names = [language_tag(name) for name in names]
        else:
            names = expand_devices(names)
            for name in names:
                load_profile(name)
    except PocketsimError as error:
        raise pytest.UsageError(f"--pocketsim-{axis}: {error}") from None
    return list(dict.fromkeys(names))


def is_a_result(path: Path, session: pytest.Session) -> bool:
    """Whether a recording is a saved session or a failing test's, and not one that the command line asks for."""
    if session.isinitpath(path):
        return False
    for folder in path.parents:
        if session.isinitpath(folder):
            break
        if folder.name == RESULTS:
            return True
    return left_by_a_test(path)


def launcher_for(
    request: pytest.FixtureRequest, device: str, orientation: str | None, language: str = DEFAULT_LANGUAGE
) -> Launcher:
    """The value of a test's `launch` fixture."""
    folders = [request.path.parent, request.config.rootpath]
    launcher = Launcher(folders, device, orientation, language)
    request.node.stash[_LAUNCHER] = launcher
    return launcher


@contextlib.contextmanager
def running(item: pytest.Item) -> Iterator[None]:
    """Around a test: clear its old results, and tell `assert_screenshot` where its files are."""
    results = _results(item)
    results.clear()
    confirmed = item.config.stash.setdefault(_CONFIRMED, set())
    token = screenshots.current_paths.set(screenshots.ScreenshotPaths(item.path, results.file, confirmed))
    try:
        yield
    finally:
        screenshots.current_paths.reset(token)
        if _LAUNCHER in item.stash:  # pytest keeps every item to the end of the run
            del item.stash[_LAUNCHER]


def watchdog_for(item: pytest.Item) -> contextlib.AbstractContextManager[object]:
    """What fails the test if one frame of its game does not end."""
    setting = item.config.getini("pocketsim_frame_timeout")
    try:
        seconds = float(setting)
    except ValueError:
        raise pytest.UsageError(f"pocketsim_frame_timeout is {setting!r}. It takes seconds, or 0 for none.") from None
    return frame_timeout(seconds)


def without_our_frames(item: pytest.Item, failure: pytest.ExceptionInfo[Any]) -> pytest.ExceptionInfo[Any]:
    """Leave the test's frames and the game's, and those of ours in which an unforeseen error arose."""
    error = failure.value
    calls = [failure.tb]
    while calls[-1].tb_next:
        calls.append(calls[-1].tb_next)
    theirs = [
        call for call in calls if call.tb_frame.f_globals.get("__name__", "").split(".")[0] not in _HIDDEN_PACKAGES
    ]
    if theirs and not isinstance(error, PocketsimError):
        theirs += calls[calls.index(theirs[-1]) + 1 :]
    is_about_a_game = isinstance(error, PocketsimError) or _sessions(item, error)
    if theirs in (calls, []) or item.config.getoption("fulltrace") or not is_about_a_game:
        return failure
    chain = None
    for call in reversed(theirs):
        chain = TracebackType(chain, call.tb_frame, call.tb_lasti, call.tb_lineno)
    assert chain
    return pytest.ExceptionInfo.from_exc_info((failure.type, error, chain))


def write_artifacts(item: pytest.Item, error: BaseException, report: pytest.TestReport) -> None:
    """Write a failing test's recordings, screens and traces, and list them in its report."""
    if item.stash.get(_HAS_ARTIFACTS, False) and report.when == "teardown":
        return
    summary = getattr(getattr(report.longrepr, "reprcrash", None), "message", None) or report.longreprtext
    artifacts = Artifacts(_results(item), item.nodeid, summary, error)
    if isinstance(error, DivergenceError):
        artifacts.write_divergence(error)
    else:
        sessions = _sessions(item, error)
        took_too_long = _took_too_long(error)
        for number, session in enumerate(sessions, 1):
            artifacts.write(session, f"-{number}" if len(sessions) > 1 else "", with_trace=not took_too_long)
    if artifacts.lines:
        item.stash[_HAS_ARTIFACTS] = True
        report.sections.append(("pocketsim", "\n".join(artifacts.lines)))
        properties = [(f"pocketsim_{kind}", str(path)) for kind, path in artifacts.files]
        report.user_properties += properties
        item.user_properties += properties  # JUnit reads them from the teardown's report


def _took_too_long(error: BaseException) -> bool:
    """If so, playing the recording again for a trace would take too long as well."""
    modules = {frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__)}
    is_stuck = isinstance(error, StuckFrameError) or isinstance(error.__context__, StuckFrameError)
    return is_stuck or "pytest_timeout" in modules


def _sessions(item: pytest.Item, error: BaseException) -> list[Any]:
    launched = item.stash[_LAUNCHER].simulators if _LAUNCHER in item.stash else []
    on_self = getattr(getattr(item, "instance", None), "__dict__", {})
    return sessions_in([*(getattr(item, "funcargs", None) or {}).values(), *on_self.values(), *launched], error)


def _results(item: pytest.Item) -> Results:
    return Results(_output_folder(item.config), item.nodeid)


def _output_folder(config: pytest.Config) -> Path:
    if chosen := config.getoption("pocketsim_output"):
        return config.invocation_params.dir / str(chosen)
    return config.rootpath / str(config.getini("pocketsim_output") or RESULTS)
