"""A simulated iPhone: `Simulator` for tests, and `run` for the window."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any


def _prefer_our_engine() -> None:
    """A game called engine.py in the working folder would otherwise hide the package of that name."""
    spec = None if "engine" in sys.modules else find_spec("engine")
    if spec is not None and spec.submodule_search_locations is None:
        ours = PathFinder.find_spec("engine", [str(Path(__file__).parent.parent)])
        if ours and ours.loader:
            sys.modules["engine"] = module_from_spec(ours)
            ours.loader.exec_module(sys.modules["engine"])


_prefer_our_engine()

# Each public name, and the module that defines it. It is imported on first use, so that `pocketsim --help` and
# unrelated pytest runs stay quick. __init__.pyi shows the same names to editors and type checkers.
_MODULES = {
    "DivergenceError": "simulator.replay.playback",
    "DrawnItem": "engine.frame.items",
    "Finding": "simulator.driver.audit",
    "Finger": "simulator.driver.gestures",
    "FrameStats": "simulator.render.stats",
    "GameError": "simulator.session.loader",
    "HardwareLimitError": "simulator.device.services.textures",
    "ProfileError": "simulator.device.profile",
    "RecordingError": "simulator.recording.format",
    "ScreenshotError": "simulator.driver.screenshots",
    "Simulator": "simulator.driver.simulator",
    "TargetError": "simulator.driver.queries",
    "run": "simulator.cli.from_python",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("engine").__version__
    if name not in _MODULES:
        raise AttributeError(f"module 'simulator' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
