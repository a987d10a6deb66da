"""`Crash`: an exception from a game, reduced to what tells it from another."""

from __future__ import annotations

import os
from typing import NamedTuple

from simulator.session.error_report import describe, game_frames
from simulator.session.loader import GameError

LONGEST_SUMMARY = 60


class Crash(NamedTuple):
    """An exception from a game."""

    identity: tuple[object, ...]  # its type and the game's line: the same for two runs that broke in the same way
    text: str
    summary: str


def crash_of(error: BaseException) -> Crash:
    """Raises `error` again if it means that there is no game to play."""
    if isinstance(error, GameError) or (isinstance(error, SyntaxError) and os.path.isfile(error.filename or "")):
        raise error
    where = [(frame.filename, frame.lineno) for frame in game_frames(error)[-1:]]
    summary = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    summary = summary if len(summary) <= LONGEST_SUMMARY else f"{summary[: LONGEST_SUMMARY - 1]}…"
    return Crash((type(error).__name__, *where), describe(error), summary)
