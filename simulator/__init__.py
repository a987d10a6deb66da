"""A simulated early iPhone: `Simulator` for tests, and `run` for the window."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any


def _prefer_our_engine() -> None:
    """A game called engine.py in the working folder would otherwise hide the package of that name."""
    spec = None if "engine" in sys.modules else find_spec("engine")
    if spec is not None and spec.submodule_search_locations is None:
        from importlib.machinery import PathFinder
        from importlib.util import module_from_spec
        from pathlib import Path

        ours = PathFinder.find_spec("engine", [str(Path(__file__).parent.parent)])
        if ours and ours.loader:
            sys.modules["engine"] = module_from_spec(ours)
            ours.loader.exec_module(sys.modules["engine"])


_prefer_our_engine()

# Imported on first use, so that `pocketsim --help` and unrelated pytest runs stay quick.
_LATER = {
    "DivergenceError": "simulator.replay.playback",
    "Finger": "simulator.driver.gestures",
    "Finding": "simulator.driver.audit",
    "FrameStats": "simulator.render.stats",
    "GameError": "simulator.session.loader",
    "ProfileError": "simulator.device.profile",
    "RecordingError": "simulator.recording.format",
    "ScreenshotError": "simulator.driver.screenshots",
    "DrawnItem": "engine.frame.items",
    "__version__": "engine",
    "HardwareLimitError": "simulator.device.services.textures",
    "Simulator": "simulator.driver.simulator",
    "TargetError": "simulator.driver.queries",
    "run": "simulator.cli.from_python",
}

if TYPE_CHECKING:
    from engine.frame.items import DrawnItem
    from simulator.cli.from_python import run
    from simulator.device.profile import ProfileError
    from simulator.device.services.textures import HardwareLimitError
    from simulator.driver.audit import Finding
    from simulator.driver.gestures import Finger
    from simulator.driver.queries import TargetError
    from simulator.driver.screenshots import ScreenshotError
    from simulator.driver.simulator import Simulator
    from simulator.recording.format import RecordingError
    from simulator.render.stats import FrameStats
    from simulator.replay.playback import DivergenceError
    from simulator.session.loader import GameError
else:

    def __getattr__(name: str) -> Any:
        if name not in _LATER:
            raise AttributeError(f"module 'simulator' has no attribute {name!r}")
        return getattr(import_module(_LATER[name]), name)


__all__ = [
    "DivergenceError",
    "DrawnItem",
    "Finding",
    "Finger",
    "FrameStats",
    "GameError",
    "HardwareLimitError",
    "ProfileError",
    "RecordingError",
    "ScreenshotError",
    "Simulator",
    "TargetError",
    "run",
]
