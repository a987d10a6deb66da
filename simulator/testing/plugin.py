"""The workings of the pytest plugin, imported only by a run that uses the simulator."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType
from typing import Any

import pytest

from engine.errors import PocketsimError
from engine.orientation import ORIENTATIONS, one_orientation
from simulator.device.profile import device_names, load_profile
from simulator.driver import screenshots
from simulator.driver.playback import Playback
from simulator.driver.report import describe
from simulator.testing.evidence import Evidence, sessions_in
from simulator.testing.launcher import Launcher
from simulator.testing.results import Results

_LAUNCHER = pytest.StashKey[Launcher]()
_LEFT_EVIDENCE = pytest.StashKey[bool]()
_SETTLED = pytest.StashKey[set[Path]]()
_PLUMBING = {"engine", "simulator", contextlib.__name__, importlib.__name__}


def matrix(axis: str, names: list[str]) -> list[str]:
    """The devices or orientations asked for, checked."""
    everything = device_names() if axis == "device" else list(ORIENTATIONS)
    names = [one for name in names for one in (everything if name.lower() == "all" else [name])]
    try:
        if axis == "orientation":
            names = [one_orientation(name.lower(), flat=True) for name in names]
        else:
            for name in names:
                load_profile(name)
    except PocketsimError as error:
        raise pytest.UsageError(f"--pocketsim-{axis}: {error}") from None
    return list(dict.fromkeys(names))


def launcher_for(request: pytest.FixtureRequest, device: str, orientation: str | None) -> Launcher:
    folders = [request.path.parent, request.config.rootpath]
    request.node.stash[_LAUNCHER] = launcher = Launcher(folders, device, orientation)
    return launcher


@contextlib.contextmanager
def running(item: pytest.Item) -> Iterator[None]:
    results = _results(item)
    results.clear()
    settled = item.config.stash.setdefault(_SETTLED, set())
    token = screenshots.places.set(screenshots.Places(item.path, results.file, settled))
    try:
        yield
    finally:
        screenshots.places.reset(token)
        if _LAUNCHER in item.stash:  # pytest keeps every item to the end of the run
            del item.stash[_LAUNCHER]


def without_our_frames(item: pytest.Item, failure: pytest.ExceptionInfo[Any]) -> pytest.ExceptionInfo[Any]:
    """Leave the test's frames and the game's, and those of ours in which an unforeseen error arose."""
    error, calls = failure.value, [failure.tb]
    while calls[-1].tb_next:
        calls.append(calls[-1].tb_next)
    theirs = [call for call in calls if call.tb_frame.f_globals.get("__name__", "").split(".")[0] not in _PLUMBING]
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


def leave_evidence(item: pytest.Item, error: BaseException, report: pytest.TestReport) -> None:
    if item.stash.get(_LEFT_EVIDENCE, False) and report.when == "teardown":
        return
    sessions = _sessions(item, error)
    summary = getattr(getattr(report.longrepr, "reprcrash", None), "message", None) or report.longreprtext
    evidence = Evidence(_results(item), item.nodeid, summary)
    for number, session in enumerate(sessions, 1):
        evidence.leave(session, f"-{number}" if len(sessions) > 1 else "")
    if evidence.lines:
        item.stash[_LEFT_EVIDENCE] = True
        report.sections.append(("pocketsim", "\n".join(evidence.lines)))
        properties = [(f"pocketsim_{kind}", str(path)) for kind, path in evidence.files]
        report.user_properties += properties
        item.user_properties += properties  # JUnit reads them from the teardown's report


def _sessions(item: pytest.Item, error: BaseException) -> list[Any]:
    launched = item.stash[_LAUNCHER].simulators if _LAUNCHER in item.stash else []
    on_self = getattr(getattr(item, "instance", None), "__dict__", {})
    return sessions_in([*(getattr(item, "funcargs", None) or {}).values(), *on_self.values(), *launched], error)


def _results(item: pytest.Item) -> Results:
    config = item.config
    if chosen := config.getoption("pocketsim_output"):
        return Results(config.invocation_params.dir / chosen, item.nodeid)
    return Results(config.rootpath / config.getini("pocketsim_output"), item.nodeid)


class RecordingFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield Replay.from_parent(self, name="replay")


class Replay(pytest.Item):
    """Passes if the game still draws every frame as it was recorded."""

    def runtest(self) -> None:
        playback = Playback(self.path)
        try:
            playback.advance()
        finally:
            playback.session.close()

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        return describe(excinfo.value)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"replay of {self.path.name}"
