"""What a failing test saw. A replay of its input may not see the same, since a test can also change a layer."""

from __future__ import annotations

import traceback
from dataclasses import dataclass

from simulator.device.device import Device
from simulator.session.error_report import game_frames, is_library_file, is_our_file
from simulator.session.namespace import Namespace


@dataclass(frozen=True)
class Failure:
    """A test's message, with its exception and its device as it was left, where those are known."""

    message: str
    error: BaseException | None = None
    device: Device | None = None

    def calls(self) -> tuple[list[traceback.FrameSummary], list[traceback.FrameSummary]]:
        """The exception's lines in the test, and those in the game, each outermost first."""
        if self.error is None:
            return [], []
        frames = [frame for frame, _ in traceback.walk_tb(self.error.__traceback__)]
        in_game = game_frames(self.error)
        in_test: list[traceback.FrameSummary] = []
        called_directly: list[traceback.FrameSummary] = []  # as by `play.fire()` in the test
        for frame, call in zip(frames, traceback.extract_tb(self.error.__traceback__), strict=True):
            if call in in_game or is_our_file(call.filename) or is_library_file(call.filename):
                continue
            is_the_games = frame.f_globals.get("__name__", "").startswith(Namespace.PREFIX)
            (called_directly if is_the_games else in_test).append(call)
        return in_test, called_directly + in_game
