"""`pytest --pocketsim-browser`: each recording that passes on this computer is verified in a browser as well."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path
from typing import Any

import pytest

from engine.errors import PocketsimError, plural
from engine.files import shell_path
from simulator.driver.screenshots import current_paths
from simulator.recording.reader import read_recording
from simulator.replay.playback import recorded_game
from simulator.testing.recording_items import Replay
from simulator.web.errors import BrowserReplayError
from simulator.web.replay import BrowserReplayer

_VERIFIED = "pocketsim_verified_in_browser"


class BrowserReplays:
    """The hooks, which are registered only when the option is given."""

    def __init__(self, config: pytest.Config) -> None:
        runtime = config.getini("pocketsim_runtime")
        packages = config.getini("pocketsim_packages")
        try:
            self._replayer = BrowserReplayer(
                config.getoption("pocketsim_browser_program"),
                runtime_folder=config.rootpath / runtime if runtime else None,
                packages=[str(config.rootpath / name) if name.endswith(".whl") else name for name in packages],
                include=config.getini("pocketsim_include"),
            )
        except PocketsimError as error:
            raise pytest.UsageError(f"--pocketsim-browser: {error}") from None
        config.add_cleanup(self._replayer.close)

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> None:
        if not isinstance(item, Replay):
            return
        recording = read_recording(item.path)
        with tempfile.TemporaryDirectory() as folder:
            screen = Path(folder, "browser.png")
            try:
                result = self._replayer.replay(recording, recorded_game(recording), screenshot=screen)
            except BrowserReplayError as error:
                paths = current_paths.get()
                if paths and screen.exists():
                    kept = shutil.copy(screen, paths.result(screen.name))
                    raise BrowserReplayError(f"{error}\nThe browser's last frame is in {shell_path(kept)}") from None
                raise
        item.user_properties.append((_VERIFIED, result.verified))

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        reports = terminalreporter.getreports("passed")
        counts = [count for report in reports for name, count in report.user_properties if name == _VERIFIED]
        terminalreporter.write_line(
            f"In a browser, verified {plural(sum(counts), 'frame')} in {plural(len(counts), 'recording')}."
        )
