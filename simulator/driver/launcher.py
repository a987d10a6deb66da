"""`Launcher`: what the `launch` fixture hands to a test."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from engine.files import PathLike
from engine.runtime.game import Game
from simulator.device.profile import profile_from_values
from simulator.device.services.language import DEFAULT_LANGUAGE
from simulator.driver.simulator import Simulator
from simulator.session.loader import GameError, find_game


class Launcher:
    """Makes simulators and closes them. A relative path is tried in each of `folders`, then in the working one."""

    def __init__(
        self,
        folders: Sequence[Path],
        device: PathLike = "iphone",
        orientation: str | None = None,
        language: str = DEFAULT_LANGUAGE,
    ) -> None:
        self._folders = folders
        self._device = device
        self._orientation = orientation
        self._language = language
        self.simulators: list[Simulator] = []

    def __call__(
        self, game: Game | PathLike, device: PathLike | Mapping[str, Any] | None = None, **options: Any
    ) -> Simulator:
        """Takes what `Simulator` takes. `device` may also be all of a profile's values."""
        options.setdefault("orientation", self._orientation)
        options.setdefault("language", self._language)
        self.simulators.append(Simulator(self._game(game), self._profile(device or self._device), **options))
        return self.simulators[-1]

    def __repr__(self) -> str:
        return f"<launch on {self._device}{f' in {self._orientation}' if self._orientation else ''}>"

    def close(self) -> None:
        with ExitStack() as closing:
            for simulator in self.simulators:
                closing.callback(simulator.close)

    def _game(self, game: Game | PathLike) -> Game | PathLike:
        if isinstance(game, (str, os.PathLike)):
            for folder in self._folders:
                with suppress(GameError):  # a folder of tests may bear the name of the game that they test
                    path = find_game(os.path.normpath(folder / game)).path
                    if not (path.stem.startswith("test_") or path.stem == "__init__") or path.name == Path(game).name:
                        return path
        return game

    def _profile(self, device: PathLike | Mapping[str, Any]) -> Any:
        if isinstance(device, Mapping):
            return profile_from_values(dict(device), "device")
        return next((folder / device for folder in self._folders if os.path.isfile(folder / device)), device)
